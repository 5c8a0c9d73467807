// Making objects of an OBJ file's elements, whose corners index each attribute apart.
#include "import/obj/obj.h"

#include "import/formats.h"

// How many earlier vertices of a position a corner is compared with. A miss only repeats a vertex.
enum { MAX_SEARCH = 8 };

// A distinct corner of the run.
typedef struct obj_vertex {
    clv_obj_corner corner;
    uint32_t earlier; // The one before it that has the same position, or CLV_NONE.
} obj_vertex;

typedef struct obj_assembler {
    clv_load *load;
    clv_obj obj;
    clv_mtl_set materials;
    uint32_t *latest; // For each position, its last vertex, or CLV_NONE.
    CLV_ARRAY(obj_vertex) vertices;
    clv_mesh_builder builder;
    const char *object_name; // Where it lies in the file.
    clv_node_id object_node;
} obj_assembler;

// `vertices` has room for one more.
static uint32_t find_vertex(obj_assembler *a, clv_obj_corner corner)
{
    uint32_t *latest = &a->latest[corner.indices[CLV_OBJ_POSITION]], id = *latest;
    for (int tries = 0; id != CLV_NONE && tries < MAX_SEARCH; tries++) {
        if (memcmp(&a->vertices.items[id].corner, &corner, sizeof corner) == 0)
            return id;
        id = a->vertices.items[id].earlier;
    }
    a->vertices.items[a->vertices.count] = (obj_vertex){corner, *latest};
    return *latest = (uint32_t)a->vertices.count++;
}

static bool gather_corners(obj_assembler *a, const clv_obj_run *run)
{
    clv_context *context = a->load->context;
    clv_indices *corners = &a->builder.corners[run->topology];
    a->vertices.count = 0;
    if (!clv_array_resize(context, corners, run->corner_count) ||
        !clv_array_resize(context, &a->builder.face_sizes, run->face_count) ||
        !clv_array_reserve(context, &a->vertices, run->corner_count))
        return false;
    for (size_t i = 0; i < run->corner_count; i++)
        corners->items[i] = find_vertex(a, a->obj.corners.items[run->first_corner + i]);
    for (size_t i = 0; i < run->face_count; i++)
        a->builder.face_sizes.items[i] = a->obj.face_sizes.items[run->first_face + i];
    for (size_t i = 0; i < a->vertices.count; i++)
        a->latest[a->vertices.items[i].corner.indices[CLV_OBJ_POSITION]] = CLV_NONE;
    return true;
}

// In OBJ, v runs up the image.
static clv_uv place_uv(const clv_mtl_map *map, clv_uv uv)
{
    if (!map || !map->path)
        return (clv_uv){uv.u, 1 - uv.v};
    return (clv_uv){(float)(uv.u * map->scale[0] + map->offset[0]),
                    (float)(1 - (uv.v * map->scale[1] + map->offset[1]))};
}

static bool gather_attributes(obj_assembler *a, const clv_mtl *mtl)
{
    clv_context *context = a->load->context;
    const clv_obj *obj = &a->obj;
    clv_mesh_builder *builder = &a->builder;
    size_t count = a->vertices.count;
    bool glows = obj->uvs.count && mtl && mtl->maps[CLV_MTL_EMISSIVE].path;
    if (!clv_array_resize(context, &builder->positions, count) ||
        !clv_array_resize(context, &builder->colors, obj->colors.count ? count : 0) ||
        !clv_array_resize(context, &builder->normals, obj->normals.count ? count : 0) ||
        !clv_array_resize(context, &builder->uvs, obj->uvs.count ? count : 0) ||
        !clv_array_resize(context, &builder->second_uvs, glows ? count : 0))
        return false;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *at = a->vertices.items[i].corner.indices;
        uint32_t normal = at[CLV_OBJ_NORMAL];
        clv_uv uv = at[CLV_OBJ_UV] == CLV_NONE ? (clv_uv){0} : obj->uvs.items[at[CLV_OBJ_UV]];
        builder->positions.items[i] = obj->positions.items[at[CLV_OBJ_POSITION]];
        if (obj->colors.count)
            builder->colors.items[i] = obj->colors.items[at[CLV_OBJ_POSITION]];
        if (obj->normals.count)
            builder->normals.items[i] =
                normal == CLV_NONE ? (clv_vec3f){0} : obj->normals.items[normal];
        if (obj->uvs.count)
            builder->uvs.items[i] = place_uv(mtl ? clv_mtl_main_map(mtl) : NULL, uv);
        if (glows)
            builder->second_uvs.items[i] = place_uv(&mtl->maps[CLV_MTL_EMISSIVE], uv);
    }
    return true;
}

// An object that has groups is their parent.
static bool find_parent(obj_assembler *a, const clv_obj_run *run, clv_node_id *parent)
{
    *parent = a->load->node;
    if (!run->object.length || !run->group.length) {
        a->object_name = NULL; // Later groups of this object must come after this run.
        return true;
    }
    if (run->object.text != a->object_name) {
        char name[CLV_NAME_BYTES];
        clv_word_copy(run->object, name, sizeof name);
        clv_node node = clv_node_default();
        node.name = name;
        a->object_name = run->object.text;
        a->object_node = clv_node_add(a->load->scene, *parent, &node, a->load->error);
    }
    *parent = a->object_node;
    return *parent != CLV_NONE;
}

static bool add_run(obj_assembler *a, const clv_obj_run *run)
{
    char name[CLV_NAME_BYTES];
    clv_word_copy(run->group.length ? run->group : run->object, name, sizeof name);
    const clv_mtl *mtl;
    clv_node_id parent;
    clv_mesh_builder_clear(&a->builder);
    return clv_mtl_use(a->load, &a->materials, run->material, &mtl) &&
           find_parent(a, run, &parent) &&
           ((gather_corners(a, run) && gather_attributes(a, mtl)) ||
            clv_fail_memory(a->load->error)) &&
           clv_mesh_builder_add(a->load, &a->builder, parent, name, mtl ? mtl->id : CLV_NONE);
}

static bool add_cloud(obj_assembler *a)
{
    clv_mesh_builder *builder = &a->builder;
    builder->positions = a->obj.positions;
    builder->colors = a->obj.colors;
    a->obj.positions = (clv_points){0};
    a->obj.colors = (clv_colors){0};
    builder->origin = clv_choose_origin(&builder->positions);
    // Blender names a library for a cloud too, but then an empty one.
    return (!a->materials.materials.count ||
            clv_load_warn(a->load, CLV_WARN_MISSING_END,
                          "it may be cut short: it has materials, but no faces")) &&
           clv_mesh_builder_use_all(a->load, builder, CLV_POINTS) &&
           clv_mesh_builder_add(a->load, builder, a->load->node, NULL, CLV_NONE);
}

// Renaming a model and its library leaves the old name in `mtllib`.
static bool lacks_materials(const obj_assembler *a)
{
    bool names_any = false;
    for (size_t i = 0; i < a->obj.runs.count; i++)
        names_any |= a->obj.runs.items[i].material.length > 0;
    return names_any && !a->materials.materials.count;
}

static bool assemble(obj_assembler *a)
{
    const clv_obj *obj = &a->obj;
    for (size_t i = 0; i < obj->libraries.count; i++)
        if (!clv_mtl_read(a->load, obj->libraries.items[i], &a->materials))
            return false;
    if (!obj->runs.count)
        return add_cloud(a);
    if (lacks_materials(a) && !clv_mtl_read_namesake(a->load, &a->materials))
        return false;
    a->latest = clv_alloc(a->load->context, obj->positions.count, sizeof *a->latest);
    if (!a->latest)
        return clv_fail_memory(a->load->error);
    for (size_t i = 0; i < obj->positions.count; i++)
        a->latest[i] = CLV_NONE;
    a->builder.origin = clv_choose_origin(&obj->positions);
    for (size_t i = 0; i < obj->runs.count; i++)
        if (!add_run(a, &obj->runs.items[i]))
            return false;
    return clv_texture_batch_finish(a->load, &a->materials.textures);
}

bool clv_read_obj(clv_load *load, clv_bytes file)
{
    obj_assembler a = {.load = load};
    bool ok = clv_obj_parse(load, file, &a.obj) && assemble(&a);
    clv_obj_free(load->context, &a.obj);
    clv_mtl_free(load->context, &a.materials);
    clv_free(load->context, a.latest);
    clv_array_free(load->context, &a.vertices);
    clv_mesh_builder_free(load->context, &a.builder);
    return ok;
}
