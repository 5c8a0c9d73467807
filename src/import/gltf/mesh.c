// The primitives of glTF meshes.
#include "base/sort.h"
#include "import/gltf/gltf.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct primitive_assembler {
    clv_gltf *gltf;
    clv_context *context;
    clv_mesh_builder *builder;
    clv_gltf_primitive primitive;
    const clv_gltf_material *material;
    clv_indices
        source_vertices; // The file's vertex for each of the builder's; empty if they are the same.
} primitive_assembler;

static bool open_accessors(primitive_assembler *a)
{
    static const int least[] = {3, 3, 3, 2, 2, 3}, most[] = {3, 3, 4, 3, 3, 4};
    clv_gltf_primitive *p = &a->primitive;
    for (int set = 0; set <= a->material->uses_second; set++)
        snprintf(p->keys[CLV_GLTF_UV + set], sizeof *p->keys, "TEXCOORD_%" PRIu64,
                 a->material->placings[set].set);
    const json_t *attributes = json_object_get(p->json, "attributes");
    if (a->material->uses_tangents && json_object_get(attributes, "NORMAL"))
        strcpy(p->keys[CLV_GLTF_TANGENT], "TANGENT");
    for (int i = 0; i < CLV_GLTF_ATTRIBUTES; i++)
        if (!clv_gltf_accessor(a->gltf, attributes, p->keys[i], least[i], most[i],
                               &p->attributes[i]))
            return false;
    // Integer colours can only be fractions, though some programs forget to say so.
    p->attributes[CLV_GLTF_COLOR].normalized = true;
    if (!clv_gltf_accessor(a->gltf, p->json, "indices", 1, 1, &p->indices) ||
        !clv_gltf_decompress(a->gltf, p))
        return false;
    const clv_accessor *positions = &p->attributes[CLV_GLTF_POSITION];
    for (int i = 0; positions->width && i < CLV_GLTF_ATTRIBUTES; i++)
        if (!clv_accessor_check_count(a->gltf, &p->attributes[i], p->keys[i], positions->count))
            return false;
    return true;
}

// The usual list of indices, as far as they are valid. Returns how many it has copied.
static inline size_t copy_indices(const clv_accessor *indices, clv_scalar type,
                                  uint32_t vertex_count, clv_indices *corners)
{
    size_t count = clv_accessor_is_plain(indices, type) ? corners->count : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = clv_scalar_read_index(indices->data + i * indices->stride, type, false);
        if (vertex >= vertex_count)
            return i;
        corners->items[i] = vertex;
    }
    return count;
}

static bool read_corners(primitive_assembler *a, clv_mode kind, clv_indices *corners)
{
    const clv_accessor *indices = &a->primitive.indices;
    uint32_t vertex_count = a->primitive.attributes[CLV_GLTF_POSITION].count;
    size_t length = indices->width ? indices->count : vertex_count;
    size_t count = clv_mode_corner_count(kind, length);
    if (!clv_array_resize(a->context, corners, count))
        return clv_fail_memory(a->gltf->error);
    size_t corner = 0;
    if (kind == CLV_MODE_TRIANGLES)
        corner = copy_indices(indices, CLV_UINT16, vertex_count, corners) +
                 copy_indices(indices, CLV_UINT32, vertex_count, corners);
    for (; corner < count; corner++) {
        double vertex = (double)clv_mode_index_of_corner(kind, length, corner);
        clv_accessor_get(indices, (uint32_t)vertex, &vertex);
        if (!(vertex >= 0 && vertex < vertex_count))
            return clv_gltf_fail(a->gltf, "there is no vertex %.15g: it has %" PRIu32, vertex,
                                 vertex_count);
        corners->items[corner] = (uint32_t)vertex;
    }
    return count >= length ||
           clv_load_warn(a->gltf->load, CLV_WARN_BAD_GEOMETRY,
                         "dropped the corners after a mesh's last whole primitive");
}

// Many primitives may index one large array, so that each must read only its own vertices.
static bool pick_vertices(primitive_assembler *a, clv_indices *corners)
{
    size_t count = corners->count;
    if (count >= a->primitive.attributes[CLV_GLTF_POSITION].count)
        return true;
    uint64_t *pairs = clv_alloc(a->context, count, 2 * sizeof *pairs);
    bool ok = pairs && clv_array_reserve(a->context, &a->source_vertices, count);
    if (ok) {
        for (uint32_t corner = 0; corner < count; corner++)
            pairs[corner] = clv_keyed(corners->items[corner], corner);
        clv_sort_keyed(pairs, pairs + count, count);
        for (size_t i = 0; i < count; i++) {
            if (i == 0 || pairs[i] >> 32 != pairs[i - 1] >> 32)
                a->source_vertices.items[a->source_vertices.count++] = (uint32_t)(pairs[i] >> 32);
            corners->items[(uint32_t)pairs[i]] = (uint32_t)a->source_vertices.count - 1;
        }
    }
    clv_free(a->context, pairs);
    return ok || clv_fail_memory(a->gltf->error);
}

static inline clv_vec3 vector_at(const primitive_assembler *a, const clv_accessor *accessor,
                                 size_t vertex, double *fourth)
{
    size_t index = a->source_vertices.count ? a->source_vertices.items[vertex] : vertex;
    if (!fourth && clv_accessor_is_plain(accessor, CLV_FLOAT32)) {
        const uint8_t *at = accessor->data + index * accessor->stride;
        return (clv_vec3){clv_scalar_read(at, CLV_FLOAT32, false),
                          clv_scalar_read(at + 4, CLV_FLOAT32, false),
                          accessor->width > 2 ? clv_scalar_read(at + 8, CLV_FLOAT32, false) : 0};
    }
    double v[4] = {0, 0, 0, 1};
    clv_accessor_get(accessor, (uint32_t)index, v);
    if (fourth)
        *fourth = v[3];
    return (clv_vec3){v[0], v[1], v[2]};
}

static clv_uv uv_at(const primitive_assembler *a, int set, size_t vertex)
{
    clv_vec3 uv = vector_at(a, &a->primitive.attributes[CLV_GLTF_UV + set], vertex, NULL);
    const double(*rows)[3] = a->material->placings[set].rows;
    return (clv_uv){(float)(rows[0][0] * uv.x + rows[0][1] * uv.y + rows[0][2]),
                    (float)(rows[1][0] * uv.x + rows[1][1] * uv.y + rows[1][2])};
}

static clv_color color_at(const primitive_assembler *a, size_t vertex)
{
    double alpha;
    clv_vec3 linear = vector_at(a, &a->primitive.attributes[CLV_GLTF_COLOR], vertex, &alpha);
    return (clv_color){clv_encode_channel(linear.x), clv_encode_channel(linear.y),
                       clv_encode_channel(linear.z),
                       a->material->id == CLV_NONE ? 1 : (float)alpha};
}

static bool read_vertices(primitive_assembler *a)
{
    const clv_accessor *from = a->primitive.attributes;
    clv_mesh_builder *builder = a->builder;
    size_t counts[CLV_GLTF_ATTRIBUTES];
    for (int i = 0; i < CLV_GLTF_ATTRIBUTES; i++)
        counts[i] =
            from[i].count && a->source_vertices.count ? a->source_vertices.count : from[i].count;
    if (!clv_array_resize(a->context, &builder->positions, counts[CLV_GLTF_POSITION]) ||
        !clv_array_resize(a->context, &builder->normals, counts[CLV_GLTF_NORMAL]) ||
        !clv_array_resize(a->context, &builder->colors, counts[CLV_GLTF_COLOR]) ||
        !clv_array_resize(a->context, &builder->tangents, counts[CLV_GLTF_TANGENT]) ||
        !clv_array_resize(a->context, &builder->uvs, counts[CLV_GLTF_UV]) ||
        !clv_array_resize(a->context, &builder->second_uvs, counts[CLV_GLTF_SECOND_UV]))
        return clv_fail_memory(a->gltf->error);
    for (size_t i = 0; i < builder->positions.count; i++)
        builder->positions.items[i] = vector_at(a, &from[CLV_GLTF_POSITION], i, NULL);
    for (size_t i = 0; i < builder->normals.count; i++)
        builder->normals.items[i] = clv_narrow(vector_at(a, &from[CLV_GLTF_NORMAL], i, NULL));
    for (size_t i = 0; i < builder->colors.count; i++)
        builder->colors.items[i] = color_at(a, i);
    for (size_t i = 0; i < builder->uvs.count; i++)
        builder->uvs.items[i] = uv_at(a, 0, i);
    for (size_t i = 0; i < builder->second_uvs.count; i++)
        builder->second_uvs.items[i] = uv_at(a, 1, i);
    for (size_t i = 0; i < builder->tangents.count; i++) {
        double sign;
        clv_vec3f direction = clv_narrow(vector_at(a, &from[CLV_GLTF_TANGENT], i, &sign));
        builder->tangents.items[i] = (clv_tangent){direction, sign < 0 ? -1 : 1};
    }
    return true;
}

static bool fill_builder(primitive_assembler *a, bool is_skinned)
{
    uint64_t kind = CLV_MODE_TRIANGLES;
    if (!clv_gltf_size(a->gltf, a->primitive.json, "mode", &kind))
        return false;
    if (kind > CLV_MODE_FAN)
        return clv_gltf_fail(a->gltf, "%" PRIu64 " is not a mode", kind);
    a->primitive.mode = (clv_mode)kind;
    if (!open_accessors(a))
        return false;
    if (!clv_accessor_has_data(&a->primitive.attributes[CLV_GLTF_POSITION]))
        return clv_load_warn(a->gltf->load, CLV_WARN_BAD_GEOMETRY,
                             "left out a primitive that has no positions");
    clv_indices *corners = &a->builder->corners[clv_mode_topology(a->primitive.mode)];
    if (!read_corners(a, a->primitive.mode, corners))
        return false;
    if (!corners->count)
        return true;
    a->builder->is_faceted = !a->primitive.attributes[CLV_GLTF_NORMAL].width;
    if (!pick_vertices(a, corners) || !read_vertices(a))
        return false;
    return clv_gltf_read_deformation(a->gltf, &a->primitive, &a->source_vertices, is_skinned,
                                     a->builder);
}

static bool add_primitive(clv_gltf_reader *reader, const json_t *json, const char *name,
                          bool is_skinned)
{
    clv_gltf *gltf = &reader->gltf;
    primitive_assembler a = {
        gltf, gltf->load->context, &reader->builder,
        .primitive = {.json = json, .keys = {"POSITION", "NORMAL", "COLOR_0"}}};
    clv_gltf_entry material;
    clv_mesh_builder_clear(a.builder);
    bool ok = clv_gltf_material_of(reader, json, &material) &&
              clv_gltf_use_material(reader, material, &a.material) &&
              fill_builder(&a, is_skinned) &&
              clv_mesh_builder_finish(gltf->load, a.builder, name, a.material->id, &reader->parts);
    clv_array_free(a.context, &a.source_vertices);
    return ok;
}

// Primitives may share their accessors, so a small file can ask for more than there is memory for.
static bool check_total(const clv_gltf_reader *reader, const json_t *primitives)
{
    const clv_gltf *gltf = &reader->gltf;
    uint64_t total = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *json = json_array_get(primitives, i);
        const json_t *source = json_object_get(json, "indices");
        if (!json_is_number(source))
            source = json_object_get(json_object_get(json, "attributes"), "POSITION");
        uint64_t kind = CLV_MODE_TRIANGLES, length = 0;
        clv_gltf_entry accessor;
        if (!clv_gltf_follow(gltf, source, CLV_GLTF_ACCESSORS, &accessor) ||
            !clv_gltf_size(gltf, accessor.json, "count", &length) ||
            !clv_gltf_size(gltf, json, "mode", &kind))
            return true; // Reading it names the place.
        total += clv_mode_primitive_count((clv_mode)CLV_MIN(kind, CLV_MODE_FAN), length);
        if (!clv_check_room(gltf->load, total, "triangles"))
            return false;
    }
    return true;
}

static void note_deformation(const clv_gltf_reader *reader, clv_submesh part, clv_gltf_mesh *mesh)
{
    const clv_deformation *own = clv_scene_mesh(reader->gltf.load->scene, part.mesh)->deformation;
    if (own && own->joint_count)
        mesh->joints_needed = CLV_MAX(mesh->joints_needed, own->joints[own->joint_count - 1] + 1);
}

static bool add_mesh(clv_gltf_reader *reader, clv_gltf_entry entry, bool is_skinned,
                     clv_gltf_mesh *mesh)
{
    const json_t *primitives = NULL;
    if (!clv_gltf_array(&reader->gltf, entry.json, "primitives", &primitives) ||
        !check_total(reader, primitives))
        return false;
    char numbered[32];
    snprintf(numbered, sizeof numbered, "mesh%" PRIu32, entry.index);
    const char *name = clv_gltf_name(entry.json);
    *mesh = (clv_gltf_mesh){entry.json, .first = reader->parts.count};
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        if (!add_primitive(reader, primitive, name && *name ? name : numbered, is_skinned)) {
            clv_error_prefix(reader->gltf.error, "primitives[%zu]", i);
            return false;
        }
        size_t targets = json_array_size(json_object_get(primitive, "targets"));
        mesh->target_count = CLV_MAX(mesh->target_count, (uint32_t)targets);
    }
    mesh->count = reader->parts.count - mesh->first;
    for (size_t i = mesh->first; i < reader->parts.count; i++)
        note_deformation(reader, reader->parts.items[i], mesh);
    return true;
}

bool clv_gltf_use_mesh(clv_gltf_reader *reader, const json_t *node, bool is_skinned,
                       clv_gltf_mesh *mesh)
{
    *mesh = (clv_gltf_mesh){0};
    clv_gltf_entry entry;
    if (!clv_gltf_link(&reader->gltf, node, "mesh", CLV_GLTF_MESHES, &entry))
        return false;
    if (!entry.json)
        return true;
    clv_gltf_mesh *made = &reader->meshes[entry.index][is_skinned];
    if (!made->json && !add_mesh(reader, entry, is_skinned, made))
        return clv_gltf_blame(&reader->gltf, entry);
    *mesh = *made;
    return true;
}
