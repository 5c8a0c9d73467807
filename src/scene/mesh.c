// Turning a caller's arrays into a mesh.
#include "scene/mesh.h"
#include "base/image.h"
#include "base/pool.h"
#include "geometry/normals.h"
#include "geometry/triangulate.h"
#include "geometry/weld.h"
#include "scene/animation/deformable_mesh.h"
#include "scene/checks.h"

#include <assert.h>
#include <float.h>
#include <inttypes.h>

typedef struct builder {
    clv_context *context;
    clv_mesh_def def; // With `index_count` filled in where there are no indices.
    clv_mesh *mesh;
    const clv_vec3f *positions;
    uint32_t max_corners; // Of the largest face.
    uint64_t max_primitives;
    uint32_t dropped;
    bool all_finite;
} builder;

static void free_mesh(clv_context *context, void *object)
{
    clv_mesh *mesh = object;
    clv_vertices_free(context, mesh->geometry.attributes);
    clv_free(context, mesh->geometry.triangles);
    clv_free(context, mesh->input_edges);
    clv_free(context, mesh->source_triangles);
    clv_free(context, mesh->corners);
    clv_free(context, mesh->clusters.nodes);
    clv_free(context, mesh->clusters.order);
    clv_free(context, mesh->clusters.triangles);
    clv_deformation_destroy(context, mesh->deformation);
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
    uint32_t largest = 0;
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
        largest = CLV_MAX(largest, size);
    }
    b->max_primitives = corner_count - 2 * (uint64_t)b->def.face_count;
    b->max_corners = largest;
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
           check_indices(&b->def, error) && clv_deformation_check(&b->def, error);
}

static bool is_finite(const builder *b, uint32_t vertex)
{
    return clv_is_finite(clv_widen(b->positions[vertex]));
}

static bool are_finite(const float *numbers, size_t count)
{
    bool all = true;
    for (size_t i = 0; i < count; i++)
        all &= fabsf(numbers[i]) <= FLT_MAX;
    return all;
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
    clv_triangle_list list = {&mesh->geometry, mesh->input_edges};
    assert((count < 3) == (mesh->corners != NULL)); // Polygons have triangles instead.
    if (mesh->corners)
        memcpy(mesh->corners + (size_t)count * mesh->primitive_count++, vertices,
               count * sizeof *vertices);
    else if (count == 3)
        clv_append_triangle(list, vertices[0], vertices[1], vertices[2], 7);
    else
        clv_triangulate(triangulator, b->positions, vertices, count, list);
}

static void copy_triangles(void *data, clv_slice slice)
{
    const builder *b = data;
    const uint32_t *indices = b->def.indices;
    clv_triangle *triangles = b->mesh->geometry.triangles;
    for (uint32_t i = (uint32_t)slice.first, k = 3 * i; i < slice.end; i++, k += 3)
        triangles[i] = indices ? (clv_triangle){{indices[k], indices[k + 1], indices[k + 2]}, 0}
                               : (clv_triangle){{k, k + 1, k + 2}, 0};
    memset(b->mesh->input_edges + slice.first, 7, slice.end - slice.first);
}

// `in_order` has room for the largest face.
static void add_primitives(builder *b, clv_triangulator *triangulator, uint32_t *in_order)
{
    b->all_finite = are_finite((const float *)b->positions, 3 * (size_t)b->def.vertex_count);
    if (b->all_finite && b->max_corners == 3) { // The usual large mesh.
        clv_parallel_slices(b->context, b->max_primitives, copy_triangles, b);
        b->mesh->primitive_count = b->mesh->geometry.triangle_count = (uint32_t)b->max_primitives;
        return;
    }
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

static const void *given_array(const builder *b, clv_attribute attribute)
{
#define ROW(attribute, member, ...) b->def.member,
    const void *const arrays[] = {CLV_VERTEX_ATTRIBUTES(ROW)};
#undef ROW
    return arrays[attribute];
}

// Only polygons have normals.
static clv_attribute_set wanted_attributes(const builder *b)
{
    clv_attribute_set set = clv_attribute_bit(CLV_POSITIONS);
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (given_array(b, attribute) &&
            (attribute != CLV_NORMALS || b->def.topology == CLV_POLYGONS))
            set |= clv_attribute_bit(attribute);
    return set;
}

// Zero for one that must be made.
static clv_vec3f read_unit_vector(clv_vec3f given)
{
    double square = clv_dot(clv_widen(given), clv_widen(given));
    if (fabs(square - 1) < 1e-6)
        return given;
    return isnormal(square) ? clv_narrow(clv_normalize(clv_widen(given))) : (clv_vec3f){0};
}

static uint32_t to_byte(float channel)
{
    return (uint32_t)floor(clv_clamp(channel, 0, 1) * 255 + 0.5);
}

uint32_t clv_vertex_color(clv_color color)
{
    return clv_pack_rgba(to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(color.a));
}

typedef struct vertex_reading {
    const builder *b;
    const uint32_t *sources; // The caller's vertex for each of the mesh's.
} vertex_reading;

static void read_attribute(const vertex_reading *job, clv_attribute attribute, clv_slice slice)
{
    const void *given = given_array(job->b, attribute);
    const uint32_t *sources = job->sources + slice.first;
    void *values = clv_vertex_value(job->b->mesh->geometry.attributes, attribute, slice.first);
    size_t count = slice.end - slice.first, size = clv_attribute_size(attribute);
    switch (clv_attribute_kind_of(attribute)) {
    case CLV_KIND_FLOATS:
    case CLV_KIND_TANGENT:
        clv_attribute_gather(attribute, values, given, sources, count);
        for (float *number = values, *end = number + count * size / sizeof *end; number < end;
             number++)
            *number = isfinite(*number) ? *number : 0;
        break;
    case CLV_KIND_UNIT_VECTOR:
        for (size_t i = 0; i < count; i++)
            ((clv_vec3f *)values)[i] = read_unit_vector(((const clv_vec3f *)given)[sources[i]]);
        break;
    case CLV_KIND_COLOR:
        for (size_t i = 0; i < count; i++)
            ((uint32_t *)values)[i] = clv_vertex_color(((const clv_color *)given)[sources[i]]);
        break;
    }
}

static void read_attributes(void *data, clv_slice slice)
{
    const vertex_reading *job = data;
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (job->b->mesh->geometry.attributes[attribute])
            read_attribute(job, attribute, slice);
}

// Of lines, points or sprites.
static size_t loose_corner_count(const clv_mesh *mesh)
{
    return mesh->corners ? (size_t)mesh->primitive_count * corners_a_primitive(mesh->topology) : 0;
}

// Gives each vertex that is in use the next number, and the rest CLV_NONE. Returns their count.
static uint32_t number_used(const builder *b, uint32_t *numbers)
{
    const clv_mesh *mesh = b->mesh;
    for (size_t i = 0, count = loose_corner_count(mesh); i < count; i++)
        numbers[mesh->corners[i]] = 1;
    for (size_t i = 0, count = mesh->geometry.triangle_count; i < count; i++) {
        const uint32_t *corners = mesh->geometry.triangles[i].corners;
        numbers[corners[0]] = numbers[corners[1]] = numbers[corners[2]] = 1;
    }
    uint32_t used = 0;
    for (uint32_t vertex = 0, count = b->def.vertex_count; vertex < count; vertex++)
        numbers[vertex] = numbers[vertex] ? used++ : CLV_NONE;
    return used;
}

// Renumbers the corners, and inverts `numbers`: in place, since none is above its index.
static void drop_unused(const builder *b, uint32_t *numbers)
{
    const clv_mesh *mesh = b->mesh;
    for (size_t i = 0, count = loose_corner_count(mesh); i < count; i++)
        mesh->corners[i] = numbers[mesh->corners[i]];
    clv_renumber_corners(b->context, &mesh->geometry, numbers);
    for (uint32_t vertex = 0; vertex < b->def.vertex_count; vertex++)
        if (numbers[vertex] != CLV_NONE)
            numbers[numbers[vertex]] = vertex;
}

// Copies the vertices that are in use, in their order.
static bool read_vertices(builder *b)
{
    uint32_t *numbers = clv_alloc_zero(b->context, b->def.vertex_count, sizeof *numbers);
    if (!numbers)
        return false;
    uint32_t used = b->mesh->geometry.vertex_count = number_used(b, numbers);
    if (used < b->def.vertex_count)
        drop_unused(b, numbers);
    bool allocated =
        clv_vertices_resize(b->context, b->mesh->geometry.attributes, wanted_attributes(b), used);
    if (allocated)
        clv_parallel_slices(b->context, used, read_attributes, &(vertex_reading){b, numbers});
    clv_free(b->context, numbers);
    return allocated;
}

static bool lacks_normals(const clv_geometry *geometry)
{
    for (uint32_t i = 0; geometry->normals && i < geometry->vertex_count; i++)
        if (geometry->normals[i].x == 0 && geometry->normals[i].y == 0 &&
            geometry->normals[i].z == 0)
            return true;
    return geometry->triangles && !geometry->normals;
}

static bool make_vertices(builder *b)
{
    return read_vertices(b) &&
           (!lacks_normals(&b->mesh->geometry) ||
            clv_make_normals(b->context, &b->mesh->geometry, b->def.crease_angle));
}

static bool make_deformable_vertices(builder *b)
{
    clv_mesh *mesh = b->mesh;
    clv_mesh_corners corners = {&mesh->geometry, mesh->corners,
                                mesh->primitive_count * corners_a_primitive(mesh->topology)};
    uint32_t *given = clv_mesh_corners_copy(b->context, &corners);
    if (given && make_vertices(b))
        mesh->deformation = clv_make_deformable(b->context, &corners, &b->def, given);
    clv_free(b->context, given);
    return mesh->deformation != NULL;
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
    if (!b->mesh->name || !make_primitives(b) ||
        !(clv_mesh_def_deforms(&b->def) ? make_deformable_vertices(b) : make_vertices(b)))
        return false;
    clv_mesh_measure(b->mesh);
    return true;
}

clv_mesh *clv_mesh_build(clv_context *context, const clv_mesh_def *def, uint32_t *dropped,
                         clv_error *error)
{
    builder b = {.context = context, .def = *def, .positions = (const clv_vec3f *)def->positions};
    if (!b.def.indices)
        b.def.index_count = b.def.vertex_count;
    if (!check_def(&b, error) || !(build(&b) || clv_fail_memory(error))) {
        clv_release(b.mesh);
        return NULL;
    }
    *dropped = b.dropped;
    return b.mesh;
}
