#include "scene/animation/deformable_mesh.h"

#include "base/memory.h"
#include "base/sort.h"

static uint32_t *corner_at(const clv_mesh_corners *corners, uint32_t index)
{
    return corners->loose ? &corners->loose[index]
                          : &corners->geometry->triangles[index / 3].corners[index % 3];
}

uint32_t *clv_mesh_corners_copy(clv_context *context, const clv_mesh_corners *corners)
{
    uint32_t *copy = clv_alloc(context, corners->count, sizeof *copy);
    for (uint32_t i = 0; copy && i < corners->count; i++)
        copy[i] = *corner_at(corners, i);
    return copy;
}

// For each new vertex, the one that it was in the built mesh, and in the caller's arrays.
typedef struct vertex_origins {
    uint32_t *built, *given;
    uint32_t count;
} vertex_origins;

static uint32_t add_vertex(vertex_origins *origins, uint32_t built, uint32_t given)
{
    origins->built[origins->count] = built;
    origins->given[origins->count] = given;
    return origins->count++;
}

// A vertex for each distinct pair of those, in the caller's order.
static bool part_welded(clv_context *context, const clv_mesh_corners *corners,
                        const uint32_t *given_corners, vertex_origins *origins)
{
    size_t count = corners->count;
    uint64_t *pairs = clv_alloc(context, count, 2 * sizeof *pairs);
    uint32_t *latest = clv_alloc(context, corners->geometry->vertex_count, sizeof *latest);
    bool ok = pairs && latest;
    if (ok) {
        memset(latest, 0xFF, corners->geometry->vertex_count * sizeof *latest);
        for (uint32_t i = 0; i < count; i++)
            pairs[i] = clv_keyed(given_corners[i], i);
        clv_sort_keyed(pairs, pairs + count, count);
    }
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t *corner = corner_at(corners, (uint32_t)pairs[i]),
                 given = (uint32_t)(pairs[i] >> 32);
        if (latest[*corner] == CLV_NONE || origins->given[latest[*corner]] != given)
            latest[*corner] = add_vertex(origins, *corner, given);
        *corner = latest[*corner];
    }
    clv_free(context, pairs);
    clv_free(context, latest);
    return ok;
}

clv_deformation *clv_make_deformable(clv_context *context, const clv_mesh_corners *corners,
                                     const clv_mesh_def *def, const uint32_t *given_corners)
{
    uint32_t count = corners->count;
    vertex_origins origins = {clv_alloc(context, count, sizeof *origins.built),
                              clv_alloc(context, count, sizeof *origins.given), 0};
    bool ok = origins.built && origins.given, is_flat = clv_mesh_def_deforms_flat(def);
    for (uint32_t i = 0; ok && is_flat && i < count; i++)
        *corner_at(corners, i) = add_vertex(&origins, *corner_at(corners, i), given_corners[i]);
    ok = ok && (is_flat || part_welded(context, corners, given_corners, &origins)) &&
         clv_vertices_reorder(context, corners->geometry->attributes, origins.built, origins.count);
    clv_deformation *made = NULL;
    if (ok) {
        corners->geometry->vertex_count = origins.count;
        made = clv_deformation_create(context, def, corners->geometry, origins.given);
    }
    clv_free(context, origins.built);
    clv_free(context, origins.given);
    return made;
}
