#include "import/assimp/model.h"

#include <limits.h>

typedef struct decoder {
    clv_context *context;
    clv_assimp_model *model;
    clv_error *error;
} decoder;

#define REQUIRE(d, condition) ((condition) || clv_fail_answer((d)->error, "Assimp"))
#define APPEND(d, array, item)                                                                     \
    (clv_array_push((d)->context, &(d)->model->array, item) || clv_fail_memory((d)->error))

static bool add_image(decoder *d, clv_record record)
{
    uint64_t row_size = 4 * (uint64_t)record.index;
    bool is_sound = !row_size || (record.size && record.size % row_size == 0 &&
                                  record.index <= INT_MAX && record.size / row_size <= INT_MAX);
    return REQUIRE(d, is_sound) && APPEND(d, images, record);
}

static bool add_material(decoder *d)
{
    clv_assimp_range range = {d->model->properties.count, 0};
    return APPEND(d, materials, range);
}

static bool add_property(decoder *d, clv_record record)
{
    const char *body = record.body;
    const clv_wire_property *value = record.body;
    if (!d->model->materials.count || record.size <= sizeof *value || body[record.size - 1] ||
        value->number_count > CLV_WIRE_NUMBERS)
        return clv_fail_answer(d->error, "Assimp");
    clv_assimp_property property = {record.name, body + sizeof *value, value};
    d->model->materials.items[d->model->materials.count - 1].count++;
    return APPEND(d, properties, property);
}

static bool add_mesh(decoder *d, clv_record record)
{
    clv_assimp_mesh mesh = {.name = record.name, .material = record.index};
    return REQUIRE(d, mesh.material == CLV_NONE || mesh.material < d->model->materials.count) &&
           APPEND(d, meshes, mesh);
}

static bool count_items(clv_record record, size_t item_size, size_t *count)
{
    *count = record.size / item_size;
    return record.size % item_size == 0 && *count <= UINT32_MAX;
}

static bool set_attribute(const clv_assimp_mesh *mesh, clv_record record, size_t width,
                          const float **attribute)
{
    *attribute = record.body;
    return mesh->positions && record.size == mesh->vertex_count * width * sizeof(float);
}

static bool set_array(clv_assimp_mesh *mesh, clv_record record)
{
    if (record.index >= CLV_WIRE_SETS)
        return false;
    switch (record.type) {
    case CLV_WIRE_POSITIONS:
        if (mesh->positions)
            return false;
        mesh->positions = record.body;
        return count_items(record, sizeof(clv_vec3), &mesh->vertex_count);
    case CLV_WIRE_NORMALS:
        return set_attribute(mesh, record, 3, &mesh->normals);
    case CLV_WIRE_COLORS:
        return set_attribute(mesh, record, 4, &mesh->colors[record.index]);
    case CLV_WIRE_UVS:
        return set_attribute(mesh, record, 2, &mesh->uvs[record.index]);
    case CLV_WIRE_FACE_SIZES:
        mesh->face_sizes = record.body;
        return count_items(record, sizeof(uint32_t), &mesh->face_count);
    default:
        mesh->corners = record.body;
        return count_items(record, sizeof(uint32_t), &mesh->corner_count);
    }
}

static bool add_node(decoder *d, clv_record record)
{
    clv_assimp_node node = {.name = record.name, .parent = record.index, .transform = record.body};
    if (record.size < sizeof(clv_affine) ||
        (node.parent != CLV_NONE && node.parent >= d->model->nodes.count))
        return clv_fail_answer(d->error, "Assimp");
    node.meshes = (const uint32_t *)(node.transform + 1);
    node.mesh_count = (record.size - sizeof(clv_affine)) / sizeof(uint32_t);
    for (size_t i = 0; i < node.mesh_count; i++)
        if (node.meshes[i] >= d->model->meshes.count)
            return clv_fail(d->error, CLV_ERROR_FORMAT, "node \"%s\": there is no mesh %u",
                            node.name, node.meshes[i]);
    return APPEND(d, nodes, node);
}

static bool fits_mesh(const clv_assimp_mesh *mesh, const clv_record *record)
{
    if (record->type == CLV_WIRE_TARGET) {
        size_t head = sizeof(clv_wire_target), array = mesh->vertex_count * sizeof(clv_vec3f);
        return record->size == head || record->size == head + array ||
               (mesh->normals && record->size == head + 2 * array);
    }
    bool fits = !mesh->targets.count && record->size >= sizeof(clv_affine);
    for (size_t i = 0; fits && i < clv_bone_weight_count(record); i++)
        fits = clv_bone_weights(record)[i].vertex < mesh->vertex_count;
    return fits;
}

static bool add_deformer(decoder *d, clv_record record)
{
    clv_assimp_model *model = d->model;
    clv_assimp_mesh *mesh =
        model->meshes.count ? &model->meshes.items[model->meshes.count - 1] : NULL;
    if (!mesh || !mesh->positions || !fits_mesh(mesh, &record))
        return clv_fail_answer(d->error, "Assimp");
    clv_assimp_range *range = record.type == CLV_WIRE_BONE ? &mesh->bones : &mesh->targets;
    if (!range->count++)
        range->first = model->deformers.count;
    return APPEND(d, deformers, record);
}

static bool add_keys(decoder *d, clv_record record)
{
    size_t count, key_size = record.type == CLV_WIRE_MORPH_KEYS ? sizeof(clv_wire_morph_key)
                             : record.index == CLV_ROTATION     ? 5 * sizeof(double)
                                                                : 4 * sizeof(double);
    return REQUIRE(d, d->model->animation.count && record.index <= CLV_SCALE &&
                          count_items(record, key_size, &count)) &&
           APPEND(d, animation, record);
}

static bool add_record(decoder *d, clv_record record)
{
    clv_assimp_model *model = d->model;
    switch (record.type) {
    case CLV_WIRE_SUMMARY:
        if (record.size != sizeof model->summary)
            return clv_fail_answer(d->error, "Assimp");
        memcpy(&model->summary, record.body, sizeof model->summary);
        return true;
    case CLV_WIRE_IMAGE:
        return add_image(d, record);
    case CLV_WIRE_MATERIAL:
        return add_material(d);
    case CLV_WIRE_PROPERTY:
        return add_property(d, record);
    case CLV_WIRE_MESH:
        return add_mesh(d, record);
    case CLV_WIRE_POSITIONS:
    case CLV_WIRE_NORMALS:
    case CLV_WIRE_COLORS:
    case CLV_WIRE_UVS:
    case CLV_WIRE_FACE_SIZES:
    case CLV_WIRE_CORNERS:
        return REQUIRE(d, model->meshes.count &&
                              set_array(&model->meshes.items[model->meshes.count - 1], record));
    case CLV_WIRE_NODE:
        return add_node(d, record);
    case CLV_WIRE_VISIBILITY:
        if (model->nodes.count)
            model->nodes.items[model->nodes.count - 1].visibility = record.index;
        return REQUIRE(d, model->nodes.count);
    case CLV_WIRE_WRITER:
        model->writer = record.name;
        return true;
    case CLV_WIRE_CAMERA:
        return REQUIRE(d, record.size == sizeof(clv_wire_camera)) && APPEND(d, cameras, record);
    case CLV_WIRE_LIGHT:
        return REQUIRE(d, record.size == sizeof(clv_wire_light)) && APPEND(d, lights, record);
    case CLV_WIRE_BONE:
    case CLV_WIRE_TARGET:
        return add_deformer(d, record);
    case CLV_WIRE_CLIP:
        return APPEND(d, animation, record);
    case CLV_WIRE_KEYS:
    case CLV_WIRE_MORPH_KEYS:
        return add_keys(d, record);
    default:
        return clv_fail_answer(d->error, "Assimp");
    }
}

// Of a damaged file Assimp may return faces that make no sense.
static bool check_faces(const clv_assimp_mesh *mesh, clv_error *error)
{
    size_t first = 0;
    for (size_t face = 0; face < mesh->face_count; face++) {
        uint32_t size = mesh->face_sizes[face];
        bool is_sound = size > 0 && size <= mesh->corner_count - first;
        for (uint32_t i = 0; is_sound && i < size; i++)
            is_sound = mesh->corners[first + i] < mesh->vertex_count;
        if (!is_sound)
            return clv_fail(error, CLV_ERROR_FORMAT,
                            "face %zu of mesh \"%s\" is damaged: the file may be cut short",
                            face + 1, mesh->name);
        first += size;
    }
    return first == mesh->corner_count || clv_fail_answer(error, "Assimp");
}

bool clv_assimp_decode(clv_context *context, clv_bytes records, clv_assimp_model *model,
                       clv_error *error)
{
    decoder d = {context, model, error};
    for (size_t at = 0; at < records.size;) {
        clv_record record;
        if (!REQUIRE(&d, clv_record_next(records, &at, &record) == CLV_RECORD_WHOLE) ||
            !add_record(&d, record))
            return false;
    }
    for (size_t i = 0; i < model->meshes.count; i++)
        if (!check_faces(&model->meshes.items[i], error))
            return false;
    return true;
}

void clv_assimp_model_free(clv_context *context, clv_assimp_model *model)
{
    clv_array_free(context, &model->images);
    clv_array_free(context, &model->cameras);
    clv_array_free(context, &model->lights);
    clv_array_free(context, &model->deformers);
    clv_array_free(context, &model->animation);
    clv_array_free(context, &model->materials);
    clv_array_free(context, &model->properties);
    clv_array_free(context, &model->meshes);
    clv_array_free(context, &model->nodes);
    clv_array_free(context, &model->projectors);
    clv_names_free(context, &model->projector_names);
}
