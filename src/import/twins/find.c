// Finding twins, however each was triangulated.
//
// Each position is hashed to a point of the plane modulo 2^64, and a face's fingerprint is its
// signed area there, by the shoelace formula. Inner edges cancel, so it depends only on the
// outline. It is negated for the reverse winding, and is 0 for a closed surface.
#include "import/twins/twins.h"

#include "base/numbering.h"

enum { ALL_EDGES = 7, FILTER_BITS_A_TRIANGLE = 32 };

// Consecutive triangles whose reverse may be there too.
typedef struct twin_face {
    uint64_t outline, look; // Fingerprints. The second includes colours and texture coordinates.
    uint32_t mesh, first, count;
    bool has_other_looks; // In the first face that has this outline.
} twin_face;

typedef struct twin_mesh {
    uint64_t *hashes;   // Of its vertices.
    uint64_t *outlines; // Of its triangles.
    uint64_t border;    // Their sum.
    bool meets_sheet;   // Some twin does not come of two solids that touch.
} twin_mesh;

typedef struct twin_finder {
    clv_context *context;
    clv_twin_search *searches;
    twin_mesh *meshes;
    uint64_t *filter; // A bit for each outline, by its top bits. Most faces get no further.
    int filter_shift;
    CLV_ARRAY(twin_face) faces;
    clv_numbering outlines;
    CLV_ARRAY(uint32_t) first_faces; // For each of those.
} twin_finder;

static inline uint64_t hash_position(const clv_mesh *mesh, uint32_t vertex)
{
    clv_key key = clv_point_key(clv_add(mesh->origin, clv_widen(mesh->geometry.positions[vertex])));
    return clv_hash_step(
        clv_hash_step(clv_hash_step(clv_hash_step(1, key.words[0]), key.words[1]), key.words[2]),
        0);
}

static inline uint64_t fingerprint(uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t y = clv_hash_step(a, 1);
    return (b - a) * (clv_hash_step(c, 1) - y) - (c - a) * (clv_hash_step(b, 1) - y);
}

static bool measure(twin_finder *finder, uint32_t index)
{
    const clv_mesh *mesh = finder->searches[index].mesh;
    const clv_geometry *geometry = &mesh->geometry;
    twin_mesh *own = &finder->meshes[index];
    uint64_t *hashes = own->hashes =
        clv_alloc(finder->context, geometry->vertex_count, sizeof *hashes);
    own->outlines = clv_alloc(finder->context, geometry->triangle_count, sizeof *own->outlines);
    bool ok = hashes && own->outlines;
    for (uint32_t i = 0; ok && i < geometry->vertex_count; i++)
        hashes[i] = hash_position(mesh, i);
    for (uint32_t i = 0; ok && i < geometry->triangle_count; i++) {
        const uint32_t *corners = geometry->triangles[i].corners;
        own->outlines[i] = fingerprint(hashes[corners[0]], hashes[corners[1]], hashes[corners[2]]);
        own->border += own->outlines[i];
    }
    return ok;
}

// Faces ------------------------------------------------------------------------------------------

// A polygon ends where each edge that triangulation made has been met in both directions.
static uint32_t polygon_size(const clv_mesh *mesh, const uint64_t *hashes, uint32_t first)
{
    uint64_t unpaired = 0;
    uint32_t end = first;
    do {
        const uint32_t *corners = mesh->geometry.triangles[end].corners;
        for (int k = 0; k < 3; k++)
            if (!(mesh->input_edges[end] >> k & 1))
                unpaired += fingerprint(0, hashes[corners[k]], hashes[corners[(k + 1) % 3]]);
    } while (++end < mesh->geometry.triangle_count && unpaired &&
             mesh->input_edges[end] != ALL_EDGES);
    return end - first;
}

typedef bool face_visitor(twin_finder *finder, twin_face face);

// A file of triangles may have split a quadrilateral one way and its twin the other, so each
// triangle is also tried with the one before it.
__attribute__((always_inline)) static inline bool visit_faces(twin_finder *finder, uint32_t index,
                                                              face_visitor *visit)
{
    const clv_mesh *mesh = finder->searches[index].mesh;
    const uint64_t *outlines = finder->meshes[index].outlines;
    for (uint32_t first = 0, count; first < mesh->geometry.triangle_count; first += count) {
        bool is_triangle = mesh->input_edges[first] == ALL_EDGES;
        count = is_triangle ? 1 : polygon_size(mesh, finder->meshes[index].hashes, first);
        uint64_t outline = 0;
        for (uint32_t i = first; i < first + count; i++)
            outline += outlines[i];
        if (!visit(finder, (twin_face){outline, 0, index, first, count, false}) ||
            (is_triangle && first && mesh->input_edges[first - 1] == ALL_EDGES &&
             !visit(finder,
                    (twin_face){outline + outlines[first - 1], 0, index, first - 1, 2, false})))
            return false;
    }
    return true;
}

static inline bool add_to_filter(twin_finder *finder, twin_face face)
{
    uint64_t bit = face.outline >> finder->filter_shift;
    finder->filter[bit / 64] |= (uint64_t)1 << bit % 64;
    return true;
}

static clv_vec3 normal_of(const clv_geometry *geometry, uint32_t triangle)
{
    const uint32_t *corners = geometry->triangles[triangle].corners;
    clv_vec3 first = clv_widen(geometry->positions[corners[0]]);
    return clv_normalize(clv_cross(clv_sub(clv_widen(geometry->positions[corners[1]]), first),
                                   clv_sub(clv_widen(geometry->positions[corners[2]]), first)));
}

static uint64_t look_of(const clv_twin_search *search, twin_face face)
{
    const clv_geometry *geometry = &search->mesh->geometry;
    uint64_t look = 0;
    for (uint32_t i = face.first; i < face.first + face.count; i++) {
        uint64_t hashes[3];
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = geometry->triangles[i].corners[k];
            uint64_t uv = 0, color = geometry->colors ? geometry->colors[vertex] : UINT32_MAX;
            if (search->is_textured && geometry->uvs[0])
                memcpy(&uv, &geometry->uvs[0][vertex], sizeof uv);
            hashes[k] = clv_hash_step(clv_hash_step(hash_position(search->mesh, vertex), uv),
                                      color << 32 | search->material);
        }
        look += fingerprint(hashes[0], hashes[1], hashes[2]);
    }
    return look;
}

static bool add_face(twin_finder *finder, twin_face face)
{
    // Two halves of a tetrahedron share an outline too.
    const double least_flatness = 0.99;
    const clv_twin_search *search = &finder->searches[face.mesh];
    const clv_geometry *geometry = &search->mesh->geometry;
    if (face.count == 2 && search->mesh->input_edges[face.first] == ALL_EDGES &&
        !(clv_dot(normal_of(geometry, face.first), normal_of(geometry, face.first + 1)) >
          least_flatness))
        return true;
    face.look = look_of(search, face);
    uint32_t number;
    if (!clv_number(finder->context, &finder->outlines, (clv_key){{face.outline}}, &number) ||
        (number == finder->first_faces.count &&
         !clv_array_push(finder->context, &finder->first_faces, (uint32_t)finder->faces.count)) ||
        !clv_array_push(finder->context, &finder->faces, face))
        return false;
    twin_face *first = &finder->faces.items[finder->first_faces.items[number]];
    first->has_other_looks |= first->look != face.look;
    return true;
}

static inline bool add_if_reversed(twin_finder *finder, twin_face face)
{
    uint64_t bit = -face.outline >> finder->filter_shift;
    return !face.outline || !(finder->filter[bit / 64] >> bit % 64 & 1) || add_face(finder, face);
}

// Twins ------------------------------------------------------------------------------------------

static bool mark_if_twin(twin_finder *finder, const twin_face *face)
{
    uint32_t number = clv_number_find(&finder->outlines, (clv_key){{-face->outline}});
    if (number == CLV_NONE)
        return true;
    const twin_face *reverse = &finder->faces.items[finder->first_faces.items[number]];
    if (reverse->look == -face->look && !reverse->has_other_looks)
        return true;
    clv_twin_search *search = &finder->searches[face->mesh];
    if (!search->is_twin)
        search->is_twin =
            clv_alloc_zero(finder->context, search->mesh->geometry.triangle_count, sizeof(bool));
    if (!search->is_twin)
        return false;
    for (uint32_t i = face->first; i < face->first + face->count; i++) {
        search->twin_count += !search->is_twin[i];
        search->is_twin[i] = true;
    }
    twin_mesh *own = &finder->meshes[face->mesh];
    own->meets_sheet |=
        reverse->mesh == face->mesh || own->border || finder->meshes[reverse->mesh].border;
    return true;
}

static bool find(twin_finder *finder, uint32_t count)
{
    uint64_t triangles = 2;
    for (uint32_t i = 0; i < count; i++)
        triangles += finder->searches[i].mesh->geometry.triangle_count;
    finder->filter_shift = __builtin_clzll(triangles * FILTER_BITS_A_TRIANGLE);
    finder->filter = clv_alloc_zero(finder->context, (UINT64_MAX >> finder->filter_shift) / 64 + 1,
                                    sizeof *finder->filter);
    bool ok = finder->filter != NULL;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = measure(finder, i) && visit_faces(finder, i, add_to_filter);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = visit_faces(finder, i, add_if_reversed);
    for (size_t i = 0; ok && i < finder->faces.count; i++)
        ok = mark_if_twin(finder, &finder->faces.items[i]);
    for (uint32_t i = 0; ok && i < count; i++) {
        clv_twin_search *search = &finder->searches[i];
        if (!finder->meshes[i].meets_sheet &&
            search->twin_count < search->mesh->geometry.triangle_count)
            search->twin_count = 0;
    }
    return ok;
}

bool clv_find_twins(clv_context *context, clv_twin_search *meshes, size_t count)
{
    twin_finder finder = {context, meshes,
                          .meshes = clv_alloc_zero(context, count, sizeof(twin_mesh))};
    bool ok = finder.meshes && find(&finder, (uint32_t)count);
    for (size_t i = 0; finder.meshes && i < count; i++) {
        clv_free(context, finder.meshes[i].hashes);
        clv_free(context, finder.meshes[i].outlines);
    }
    clv_free(context, finder.meshes);
    clv_free(context, finder.filter);
    clv_array_free(context, &finder.faces);
    clv_numbering_free(context, &finder.outlines);
    clv_array_free(context, &finder.first_faces);
    return ok;
}
