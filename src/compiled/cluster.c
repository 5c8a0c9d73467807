#include "compiled/cluster.h"

#include "base/pool.h"
#include "geometry/weld.h"

// The hierarchy ----------------------------------------------------------------------------------

typedef struct triangle_boxing {
    const clv_geometry *geometry;
    clv_boxf *boxes;
} triangle_boxing;

static void box_triangles(void *data, clv_slice slice)
{
    const triangle_boxing *job = data;
    const clv_vec3f *positions = job->geometry->positions;
    for (size_t i = slice.first; i < slice.end; i++) {
        const uint32_t *corners = job->geometry->triangles[i].corners;
        clv_vec3f a = positions[corners[0]], b = positions[corners[1]], c = positions[corners[2]];
        job->boxes[i] =
            clv_boxf_union(clv_boxf_union((clv_boxf){a, a}, (clv_boxf){b, b}), (clv_boxf){c, c});
    }
}

// `starts` has room for a number for each part twice over, and one more.
static bool build_hierarchy(clv_context *context, clv_merged_mesh *merged, uint32_t *starts)
{
    uint32_t count = merged->geometry.triangle_count, *roots = starts + merged->part_count + 1;
    triangle_boxing job = {&merged->geometry, clv_alloc(context, count, sizeof *job.boxes)};
    if (!job.boxes)
        return false;
    clv_parallel_slices(context, count, box_triangles, &job);
    for (uint32_t i = 0; i < merged->part_count; i++)
        starts[i] = merged->parts[i].first_triangle;
    starts[merged->part_count] = count;
    clv_bvh bvh;
    bool ok = clv_bvh_build_forest(context, job.boxes, starts, merged->part_count,
                                   CLV_CLUSTER_TRIANGLES, &bvh, roots);
    clv_free(context, job.boxes);
    merged->clustered = bvh.order;
    merged->clusters = bvh.nodes.items;
    merged->cluster_count = (uint32_t)bvh.nodes.count;
    clv_box bounds = clv_box_empty();
    for (uint32_t i = 0; ok && i < merged->part_count; i++) {
        merged->parts[i].root_cluster = roots[i];
        if (merged->parts[i].triangle_count)
            bounds = clv_box_union(bounds, clv_box_widen(merged->clusters[roots[i]].box));
    }
    merged->bounds = clv_box_narrow(bounds);
    return ok;
}

// Layout: input order often jumps about a model, which would cost drawing many cache misses -------

enum { TRIANGLES_AHEAD = 32 };

typedef struct cluster_layout {
    clv_merged_mesh *merged;
    uint32_t *numbers; // The new one of each vertex.
    uint32_t *sources; // And the other way round.
} cluster_layout;

static void copy_triangles(void *data, clv_slice slice)
{
    const clv_merged_mesh *merged = ((const cluster_layout *)data)->merged;
    for (size_t i = slice.first; i < slice.end; i++)
        merged->clustered_triangles[i] = merged->geometry.triangles[merged->clustered[i]];
}

// In the order in which the clusters first use them. Whether a vertex is new cannot be predicted,
// so this has no branch on it, and `sources` has room for one more.
static void number_vertices(const cluster_layout *job)
{
    const clv_geometry *geometry = &job->merged->geometry;
    uint32_t *numbers = job->numbers, *sources = job->sources, next = 0;
    memset(numbers, 0xFF, geometry->vertex_count * sizeof *numbers);
    clv_triangle *at = job->merged->clustered_triangles;
    for (const clv_triangle *end = at + geometry->triangle_count; at < end; at++) {
        const clv_triangle *ahead = at + CLV_MIN(end - at - 1, TRIANGLES_AHEAD);
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            __builtin_prefetch(&numbers[ahead->corners[k]]);
            uint32_t vertex = at->corners[k], number = numbers[vertex];
            sources[next] = vertex;
            numbers[vertex] = at->corners[k] = CLV_MIN(number, next);
            next += number == CLV_NONE;
        }
    }
    for (uint32_t vertex = 0; next < geometry->vertex_count; vertex++)
        if (numbers[vertex] == CLV_NONE)
            sources[next++] = vertex;
}

static bool lay_out(clv_context *context, clv_merged_mesh *merged)
{
    clv_geometry *geometry = &merged->geometry;
    size_t count = geometry->vertex_count;
    merged->clustered_triangles =
        clv_alloc(context, geometry->triangle_count, sizeof(clv_triangle));
    cluster_layout job = {merged, clv_alloc(context, count, sizeof *job.numbers),
                          clv_alloc(context, count + 1, sizeof *job.sources)};
    bool ok = merged->clustered_triangles && job.numbers && job.sources;
    if (ok) {
        clv_parallel_slices(context, geometry->triangle_count, copy_triangles, &job);
        number_vertices(&job);
        clv_renumber_corners(context, geometry, job.numbers);
    }
    ok = ok && clv_vertices_reorder(context, geometry->attributes, job.sources, count);
    clv_free(context, job.numbers);
    clv_free(context, job.sources);
    return ok;
}

bool clv_cluster_parts(clv_context *context, clv_merged_mesh *merged)
{
    uint32_t *starts = clv_alloc(context, 2 * (size_t)merged->part_count + 1, sizeof *starts);
    bool ok = starts && build_hierarchy(context, merged, starts) && lay_out(context, merged);
    clv_free(context, starts);
    return ok;
}
