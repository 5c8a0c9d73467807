// Turning a caller's arrays into a mesh.
#include "base/image.h"
#include "geometry/normals/normals.h"
#include "scene/edit.h"
#include "scene/triangulate.h"

#include <inttypes.h>

typedef struct builder {
    clv_context *context;
    clv_mesh_def def; // With `index_count` filled in where there are no indices.
    clv_mesh *mesh;
    const clv_vec3f *positions;
    uint32_t max_corners; // Of the largest face.
    uint64_t max_primitives;
    uint32_t dropped;
    bool all_finite, lacks_normals;
} builder;

static void free_vertices(clv_context *context, const clv_geometry *geometry)
{
    clv_free(context, geometry->positions);
    clv_free(context, geometry->normals);
    clv_free(context, geometry->uvs[0]);
    clv_free(context, geometry->uvs[1]);
    clv_free(context, geometry->colors);
}

static void free_mesh(clv_context *context, void *object)
{
    clv_mesh *mesh = object;
    free_vertices(context, &mesh->geometry);
    clv_free(context, mesh->geometry.triangles);
    clv_free(context, mesh->input_edges);
    clv_free(context, mesh->corners);
    clv_free(context, mesh->name);
}

clv_mesh *clv_mesh_create(clv_context *context)
{
    return clv_shared_create(context, sizeof(clv_mesh), free_mesh);
}

void clv_mesh_measure(clv_mesh *mesh)
{
    const clv_geometry *geometry = &mesh->geometry;
    clv_box box = clv_box_empty();
    uint32_t common_bits = UINT32_MAX;
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        box = clv_box_include(box, clv_widen(geometry->positions[vertex]));
        if (geometry->colors)
            common_bits &= geometry->colors[vertex];
    }
    mesh->bounds = (clv_box){clv_add(box.min, mesh->origin), clv_add(box.max, mesh->origin)};
    mesh->has_vertex_alpha = common_bits >> 24 != 255;
}

static uint32_t corners_a_primitive(clv_topology topology)
{
    return topology == CLV_POLYGONS ? 3 : topology == CLV_LINES ? 2 : 1;
}

static bool count_faces(builder *b, clv_error *error)
{
    uint64_t corner_count = 0;
    for (uint32_t face = 0; face < b->def.face_count; face++) {
        uint32_t size = b->def.face_sizes[face];
        if (size < 3)
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "face %" PRIu32 " needs 3 corners, has %" PRIu32, face, size);
        if (size > CLV_MAX_CORNERS)
            return clv_fail(error, CLV_ERROR_LIMIT,
                            "a face of %" PRIu32 " corners is past the limit of %d", size,
                            CLV_MAX_CORNERS);
        corner_count += size;
        b->max_primitives += size - 2;
        b->max_corners = CLV_MAX(b->max_corners, size);
    }
    return corner_count == b->def.index_count ||
           clv_fail(error, CLV_ERROR_ARGUMENT,
                    "the faces have %" PRIu64 " corners in all, but %" PRIu32 " are given",
                    corner_count, b->def.index_count);
}

static bool count_primitives(builder *b, clv_error *error)
{
    if (b->def.face_sizes)
        return b->def.topology == CLV_POLYGONS
                   ? count_faces(b, error)
                   : clv_fail(error, CLV_ERROR_ARGUMENT, "only polygons have face_sizes");
    b->max_corners = corners_a_primitive(b->def.topology);
    b->max_primitives = b->def.index_count / b->max_corners;
    return b->def.index_count % b->max_corners == 0 ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "%" PRIu32 " corners are not a multiple of %" PRIu32,
                    b->def.index_count, b->max_corners);
}

static bool check_indices(const clv_mesh_def *def, clv_error *error)
{
    for (uint32_t i = 0; def->indices && i < def->index_count; i++)
        if (def->indices[i] >= def->vertex_count)
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "index %" PRIu32 " is %" PRIu32 ", but there are %" PRIu32 " vertices",
                            i, def->indices[i], def->vertex_count);
    return true;
}

static bool check_def(builder *b, clv_error *error)
{
    if (b->def.vertex_count && !b->def.positions)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a mesh with vertices needs positions");
    return clv_check_enum("topology", b->def.topology, CLV_SPRITES, error) &&
           clv_check_vector("origin", b->def.origin, error) &&
           clv_check_range("crease_angle", b->def.crease_angle, 0, 180, error) &&
           count_primitives(b, error) && clv_check_primitive_count(b->max_primitives, error) &&
           check_indices(&b->def, error);
}

static bool is_finite(const builder *b, uint32_t vertex)
{
    return clv_is_finite(clv_widen(b->positions[vertex]));
}

static void add_primitive(builder *b, clv_triangulator *triangulator, const uint32_t *vertices,
                          uint32_t count)
{
    for (uint32_t i = 0; !b->all_finite && i < count; i++)
        if (!is_finite(b, vertices[i])) {
            b->dropped++;
            return;
        }
    clv_mesh *mesh = b->mesh;
    if (count < 3)
        memcpy(mesh->corners + (size_t)count * mesh->primitive_count++, vertices,
               count * sizeof *vertices);
    else if (count == 3)
        clv_mesh_append_triangle(mesh, vertices[0], vertices[1], vertices[2], 7);
    else
        clv_triangulate(triangulator, b->positions, vertices, count, mesh);
}

// `in_order` has room for the largest face.
static void add_primitives(builder *b, clv_triangulator *triangulator, uint32_t *in_order)
{
    b->all_finite = true;
    for (uint32_t vertex = 0; vertex < b->def.vertex_count; vertex++)
        b->all_finite &= is_finite(b, vertex);
    for (uint32_t face = 0, first = 0; first < b->def.index_count; face++) {
        uint32_t count = b->def.face_sizes ? b->def.face_sizes[face] : b->max_corners;
        for (uint32_t i = 0; !b->def.indices && i < count; i++)
            in_order[i] = first + i;
        add_primitive(b, triangulator, b->def.indices ? b->def.indices + first : in_order, count);
        first += count;
    }
    if (b->def.topology == CLV_POLYGONS)
        b->mesh->primitive_count = b->mesh->geometry.triangle_count;
}

// Leaves the primitives indexing the caller's vertices.
static bool make_primitives(builder *b)
{
    clv_mesh *mesh = b->mesh;
    if (b->def.topology == CLV_POLYGONS) {
        mesh->geometry.triangles = clv_alloc(b->context, b->max_primitives, sizeof(clv_triangle));
        mesh->input_edges = clv_alloc(b->context, b->max_primitives, 1);
    } else {
        mesh->corners = clv_alloc(b->context, b->def.index_count, sizeof *mesh->corners);
    }
    clv_triangulator *triangulator = clv_triangulator_create(b->context, b->max_corners);
    uint32_t *in_order = clv_alloc(b->context, b->max_corners, sizeof *in_order);
    bool ready = (mesh->corners || (mesh->geometry.triangles && mesh->input_edges)) &&
                 triangulator && in_order;
    if (ready)
        add_primitives(b, triangulator, in_order);
    clv_free(b->context, triangulator);
    clv_free(b->context, in_order);
    return ready;
}

// Whatever happens, the mesh's old arrays are no longer its own, and the new ones are.
static bool allocate_vertices(const builder *b, uint32_t count)
{
    clv_geometry *geometry = &b->mesh->geometry;
    size_t padded = (size_t)count + 1;
    bool normals = b->def.topology == CLV_POLYGONS;
    geometry->vertex_count = count;
    geometry->positions = clv_alloc(b->context, padded, sizeof(clv_vec3f));
    geometry->normals = normals ? clv_alloc(b->context, padded, sizeof(clv_vec3f)) : NULL;
    geometry->uvs[0] = b->def.uvs ? clv_alloc(b->context, count, sizeof(clv_uv)) : NULL;
    geometry->uvs[1] = b->def.second_uvs ? clv_alloc(b->context, count, sizeof(clv_uv)) : NULL;
    geometry->colors = b->def.colors ? clv_alloc(b->context, count, sizeof(uint32_t)) : NULL;
    if (!geometry->positions || (normals && !geometry->normals) ||
        (b->def.uvs && !geometry->uvs[0]) || (b->def.second_uvs && !geometry->uvs[1]) ||
        (b->def.colors && !geometry->colors))
        return false;
    geometry->positions[count] = (clv_vec3f){0};
    if (normals)
        geometry->normals[count] = (clv_vec3f){0};
    return true;
}

// Zero for one that must be made.
static clv_vec3f read_normal(builder *b, uint32_t vertex)
{
    clv_vec3f given = b->def.normals ? ((const clv_vec3f *)b->def.normals)[vertex] : (clv_vec3f){0};
    double square = clv_dot(clv_widen(given), clv_widen(given));
    if (fabs(square - 1) < 1e-6)
        return given;
    if (isnormal(square))
        return clv_narrow(clv_normalize(clv_widen(given)));
    b->lacks_normals = true;
    return (clv_vec3f){0};
}

static clv_uv read_uv(const float *uvs, uint32_t vertex)
{
    const float *uv = uvs + 2 * (size_t)vertex;
    return (clv_uv){isfinite(uv[0]) ? uv[0] : 0, isfinite(uv[1]) ? uv[1] : 0};
}

static uint32_t to_byte(float channel)
{
    return (uint32_t)floor(clv_clamp(channel, 0, 1) * 255 + 0.5);
}

static void read_vertex(builder *b, uint32_t from, uint32_t to)
{
    clv_geometry *geometry = &b->mesh->geometry;
    geometry->positions[to] = b->positions[from];
    if (geometry->normals)
        geometry->normals[to] = read_normal(b, from);
    if (b->def.uvs)
        geometry->uvs[0][to] = read_uv(b->def.uvs, from);
    if (b->def.second_uvs)
        geometry->uvs[1][to] = read_uv(b->def.second_uvs, from);
    if (b->def.colors) {
        clv_color color = b->def.colors[from];
        geometry->colors[to] =
            clv_pack_rgba(to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(color.a));
    }
}

static uint32_t *corner_at(const clv_mesh *mesh, uint32_t corner)
{
    return mesh->corners ? &mesh->corners[corner]
                         : &mesh->geometry.triangles[corner / 3].corners[corner % 3];
}

// Copies the vertices that are in use, in their order.
static bool read_vertices(builder *b)
{
    uint32_t *numbers = clv_alloc_zero(b->context, b->def.vertex_count, sizeof *numbers);
    if (!numbers)
        return false;
    uint32_t corner_count = b->mesh->primitive_count * corners_a_primitive(b->def.topology);
    for (uint32_t corner = 0; corner < corner_count; corner++)
        numbers[*corner_at(b->mesh, corner)] = 1;
    uint32_t used = 0;
    for (uint32_t vertex = 0; vertex < b->def.vertex_count; vertex++)
        numbers[vertex] = numbers[vertex] ? used++ : CLV_NONE;

    bool allocated = allocate_vertices(b, used);
    for (uint32_t vertex = 0; allocated && vertex < b->def.vertex_count; vertex++)
        if (numbers[vertex] != CLV_NONE)
            read_vertex(b, vertex, numbers[vertex]);
    for (uint32_t corner = 0; used < b->def.vertex_count && corner < corner_count; corner++)
        *corner_at(b->mesh, corner) = numbers[*corner_at(b->mesh, corner)];
    clv_free(b->context, numbers);
    return allocated;
}

static bool take_smooth_vertices(const builder *b, const clv_smooth_vertices *vertices)
{
    clv_geometry old = b->mesh->geometry, *geometry = &b->mesh->geometry;
    bool allocated = allocate_vertices(b, (uint32_t)vertices->count);
    for (size_t i = 0; allocated && i < vertices->count; i++) {
        uint32_t source = vertices->items[i].source;
        geometry->positions[i] = old.positions[source];
        if (geometry->normals)
            geometry->normals[i] = vertices->items[i].normal;
        for (int set = 0; set < 2; set++)
            if (geometry->uvs[set])
                geometry->uvs[set][i] = old.uvs[set][source];
        if (geometry->colors)
            geometry->colors[i] = old.colors[source];
    }
    free_vertices(b->context, &old);
    return allocated;
}

static bool make_normals(const builder *b)
{
    clv_smooth_vertices vertices = {0};
    bool made = clv_make_normals(b->context, &b->mesh->geometry, b->def.crease_angle, &vertices) &&
                take_smooth_vertices(b, &vertices);
    clv_array_free(b->context, &vertices);
    return made;
}

static bool build(builder *b)
{
    b->mesh = clv_mesh_create(b->context);
    if (!b->mesh)
        return false;
    b->mesh->name = clv_string_copy(b->context, b->def.name);
    b->mesh->topology = b->def.topology;
    b->mesh->origin = b->def.origin;
    b->mesh->close_junctions = b->def.close_junctions;
    if (!b->mesh->name || !make_primitives(b) || !read_vertices(b) ||
        (b->lacks_normals && !make_normals(b)))
        return false;
    clv_mesh_measure(b->mesh);
    return true;
}

clv_mesh_id clv_scene_adopt_mesh(clv_scene *scene, const clv_mesh *mesh, clv_error *error)
{
    clv_mesh_id id = clv_scene_count(scene, CLV_MESHES);
    const char *name = mesh->name;
    if (!(clv_array_reserve(scene->context, &scene->meshes, (size_t)id + 1) ||
          clv_fail_memory(error)) ||
        !clv_scene_keep_name(scene, CLV_MESHES, id, &name, error))
        return CLV_NONE;
    scene->meshes.items[scene->meshes.count++] = clv_retain(mesh);
    return id;
}

static bool warn_of_dropped(clv_scene *scene, const builder *b, clv_error *error)
{
    static const char *const nouns[] = {"face", "line", "point", "sprite"};
    return !b->dropped ||
           clv_scene_warn(scene, error,
                          "mesh %" PRIu32 " \"%s\": dropped %" PRIu32
                          " %s%s with a coordinate that is not finite",
                          clv_scene_count(scene, CLV_MESHES), b->mesh->name, b->dropped,
                          nouns[b->def.topology], b->dropped == 1 ? "" : "s");
}

clv_mesh_id clv_mesh_add(clv_scene *scene, const clv_mesh_def *def, clv_error *error)
{
    builder b = {.context = scene->context, .def = clv_mesh_def_default()};
    clv_sized_copy(&b.def, def);
    b.positions = (const clv_vec3f *)b.def.positions;
    if (!b.def.indices)
        b.def.index_count = b.def.vertex_count;
    bool built = check_def(&b, error) && (build(&b) || clv_fail_memory(error)) &&
                 warn_of_dropped(scene, &b, error);
    clv_mesh_id id = built ? clv_scene_adopt_mesh(scene, b.mesh, error) : CLV_NONE;
    clv_release(b.mesh);
    return id;
}
