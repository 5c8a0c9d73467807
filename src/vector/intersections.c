#include "vector/intersections.h"

#include "base/pool.h"

enum { BATCH = 512 };

// Two meshes of one curved surface, such as a shaft and its bore, cross each other all over. They
// are told by their vertex normals, which are within 6 degrees.
static const double same_surface_cosine = 0.9945;

typedef struct placed_triangle {
    uint32_t index, points[3];
    clv_vec3 corners[3], normal;
} placed_triangle;

// Where a triangle meets a plane.
typedef struct plane_crossing {
    clv_vec3 ends[2];
    uint32_t edge; // That it runs along, or CLV_NONE.
} plane_crossing;

typedef struct intersection_finder {
    const clv_edge_graph *graph;
    clv_screen_bvh index;
    clv_view_segments *batches;
    uint64_t step_limit, segment_limit;
    atomic_uint_least64_t steps, segments;
    atomic_bool out_of_memory;
} intersection_finder;

// Corner k + 2 is the apex of wing k.
static uint32_t point_of(const clv_edge_graph *graph, uint32_t triangle, int corner)
{
    return graph->wings.items[3 * (size_t)triangle + (corner + 1) % 3].apex;
}

static placed_triangle triangle_at(const clv_edge_graph *graph, uint32_t index)
{
    placed_triangle own = {.index = index};
    for (int k = 0; k < 3; k++) {
        own.points[k] = point_of(graph, index, k);
        own.corners[k] = clv_graph_point(graph, own.points[k]);
    }
    own.normal = clv_normalize(clv_cross(clv_sub(own.corners[1], own.corners[0]),
                                         clv_sub(own.corners[2], own.corners[0])));
    return own;
}

static bool shares_a_point(const clv_edge_graph *graph, const placed_triangle *own, uint32_t other)
{
    for (int k = 0; k < 3; k++) {
        uint32_t point = point_of(graph, other, k);
        if (point == own->points[0] || point == own->points[1] || point == own->points[2])
            return true;
    }
    return false;
}

static double height_over(const placed_triangle *plane, clv_vec3 point, double tolerance)
{
    double height = clv_dot(plane->normal, clv_sub(point, plane->corners[0]));
    return fabs(height) > tolerance ? height : 0;
}

// Whether the surface passes through a plane at an edge that lies in it, and no stroke says so yet.
static bool passes_at_edge(const clv_edge_graph *graph, uint32_t edge, const placed_triangle *plane,
                           double tolerance)
{
    const clv_winged_edge *shared = &graph->edges.items[edge];
    for (uint32_t at = shared->first_wing; !shared->is_outlined && at != CLV_NONE;
         at = graph->wings.items[at].next)
        if (height_over(plane, clv_graph_point(graph, graph->wings.items[at].apex), tolerance) < 0)
            return true;
    return false;
}

// An edge that lies in the plane belongs to the triangle that rises from it.
static bool cross_plane(const clv_edge_graph *graph, const placed_triangle *own,
                        const placed_triangle *plane, double tolerance, plane_crossing *crossing)
{
    double heights[3];
    int above = 0, below = 0;
    for (int k = 0; k < 3; k++) {
        heights[k] = height_over(plane, own->corners[k], tolerance);
        above += heights[k] > 0;
        below += heights[k] < 0;
    }
    if (!above || (!below && above > 1))
        return false;
    crossing->edge = CLV_NONE;
    for (int found = 0, k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        if (heights[k] == 0)
            crossing->ends[found++] = own->corners[k];
        else if (heights[next] != 0 && (heights[k] > 0) != (heights[next] > 0))
            crossing->ends[found++] = clv_lerp(own->corners[k], own->corners[next],
                                               heights[k] / (heights[k] - heights[next]));
        if (heights[k] == 0 && heights[next] == 0)
            crossing->edge = graph->wings.items[3 * (size_t)own->index + k].edge;
    }
    return crossing->edge == CLV_NONE || passes_at_edge(graph, crossing->edge, plane, tolerance);
}

// In the world, at a point of the triangle.
static clv_vec3 vertex_normal_at(const clv_edge_graph *graph, const placed_triangle *own,
                                 clv_vec3 at)
{
    const clv_graph_triangle *source = &graph->triangles.items[own->index];
    const clv_projected_item *item = &graph->scene->items.items[source->origin.item];
    const uint32_t *vertices = item->geometry->triangles[source->primitive].corners;
    clv_vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        double weight = clv_length(clv_cross(clv_sub(own->corners[(k + 1) % 3], at),
                                             clv_sub(own->corners[(k + 2) % 3], at)));
        sum = clv_add(sum, clv_scale(clv_widen(item->geometry->normals[vertices[k]]), weight));
    }
    return clv_normalize(clv_map_direction(&item->normals_to_world, clv_normalize(sum)));
}

// False if they share no more than a point.
static bool intersect(const clv_edge_graph *graph, const placed_triangle *a,
                      const placed_triangle *b, double tolerance, clv_vec3 ends[2])
{
    plane_crossing crossings[2];
    if (!cross_plane(graph, b, a, tolerance, &crossings[0]) ||
        !cross_plane(graph, a, b, tolerance, &crossings[1]))
        return false;
    clv_vec3 along = clv_normalize(clv_cross(a->normal, b->normal));
    double from = -INFINITY, to = INFINITY;
    for (int i = 0; i < 2; i++) {
        double places[2];
        for (int k = 0; k < 2; k++)
            places[k] = clv_dot(clv_sub(crossings[i].ends[k], a->corners[0]), along);
        int low = places[1] < places[0];
        if (places[low] > from) {
            from = places[low];
            ends[0] = crossings[i].ends[low];
        }
        if (places[!low] < to) {
            to = places[!low];
            ends[1] = crossings[i].ends[!low];
        }
    }
    if (!(to - from > tolerance))
        return false;
    clv_vec3 middle = clv_lerp(ends[0], ends[1], 0.5);
    return fabs(clv_dot(vertex_normal_at(graph, a, middle), vertex_normal_at(graph, b, middle))) <
           same_surface_cosine;
}

static double tolerance_of(const clv_edge_graph *graph, const placed_triangle *own)
{
    return clv_graph_tolerance(graph, graph->triangles.items[own->index].origin,
                               clv_box_of_points(own->corners, 3).max);
}

// Nothing marks where a surface passes through such a part.
static bool is_invisible(const clv_projected_scene *scene, uint32_t item)
{
    const clv_shading *front = clv_front_shading_of(scene, item);
    return front->color.a == 0 && front->outline.edges == CLV_EDGES_NONE;
}

static void find_for_triangle(intersection_finder *job, uint32_t index, clv_view_segments *found)
{
    const clv_edge_graph *graph = job->graph;
    placed_triangle own = triangle_at(graph, index);
    clv_edge_origin origin = graph->triangles.items[index].origin;
    double tolerance = tolerance_of(graph, &own);
    clv_box box = clv_box_grow(clv_box_of_points(own.corners, 3), tolerance);
    clv_screen_query query;
    clv_screen_query_box(&query, &job->index, box);
    query.ceiling = (float)box.max.z;
    size_t before = found->count;
    for (uint32_t next; clv_screen_query_next(&query, &next);) {
        if (next <= index || shares_a_point(graph, &own, next))
            continue;
        clv_edge_origin theirs = graph->triangles.items[next].origin;
        if (is_invisible(graph->scene, origin.item) || is_invisible(graph->scene, theirs.item))
            continue;
        placed_triangle other = triangle_at(graph, next);
        clv_view_segment segment = {
            .origin = {clv_bolder_item(graph->scene, origin.item, theirs.item),
                       CLV_MIN(origin.magnitude, theirs.magnitude), origin.drawn && theirs.drawn}};
        if (graph->scene->items.items[origin.item].priority ==
                graph->scene->items.items[theirs.item].priority &&
            intersect(graph, &own, &other, fmin(tolerance, tolerance_of(graph, &other)),
                      segment.ends) &&
            !clv_array_push(graph->scene->context, found, segment))
            job->out_of_memory = true;
    }
    job->steps += query.steps;
    job->segments += found->count - before;
}

static bool is_over_limit(const intersection_finder *job)
{
    return job->steps > job->step_limit || job->segments > job->segment_limit;
}

static void find_batch(void *data, size_t batch, int worker)
{
    (void)worker;
    intersection_finder *job = data;
    size_t end = CLV_MIN((batch + 1) * BATCH, job->graph->triangles.count);
    for (size_t i = batch * BATCH; i < end && !job->out_of_memory && !is_over_limit(job); i++)
        find_for_triangle(job, job->index.order[i], &job->batches[batch]);
}

static bool index_triangles(intersection_finder *job)
{
    const clv_edge_graph *graph = job->graph;
    clv_boxf *boxes = clv_alloc(graph->scene->context, graph->triangles.count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < graph->triangles.count; i++) {
        clv_box box = clv_box_empty();
        for (int k = 0; k < 3; k++)
            box = clv_box_include(box, clv_graph_point(graph, point_of(graph, i, k)));
        boxes[i] = clv_box_narrow(box);
    }
    return clv_screen_bvh_build(graph->scene->context, boxes, (uint32_t)graph->triangles.count,
                                &job->index);
}

bool clv_add_intersections(const clv_edge_graph *graph, clv_view_segments *segments,
                           clv_error *error)
{
    clv_context *context = graph->scene->context;
    size_t count = graph->triangles.count, batch_count = (count + BATCH - 1) / BATCH;
    intersection_finder job = {.graph = graph,
                               .step_limit = clv_overlap_step_limit(count),
                               .segment_limit = clv_overlap_fragment_limit(count)};
    job.batches =
        index_triangles(&job) ? clv_alloc_zero(context, batch_count, sizeof *job.batches) : NULL;
    if (job.batches)
        clv_parallel_for(context, batch_count, find_batch, &job);
    bool has_memory = job.batches && !job.out_of_memory;
    for (size_t i = 0; job.batches && i < batch_count; i++) {
        for (size_t k = 0; has_memory && !is_over_limit(&job) && k < job.batches[i].count; k++)
            has_memory = clv_array_push(context, segments, job.batches[i].items[k]);
        clv_array_free(context, &job.batches[i]);
    }
    clv_free(context, job.batches);
    clv_screen_bvh_free(&job.index);
    return (has_memory || clv_fail_memory(error)) &&
           (!is_over_limit(&job) ||
            clv_fail(error, CLV_ERROR_LIMIT,
                     "too many faces pass through each other to outline where they meet: past the "
                     "limit of %llu fragments or %llu steps",
                     (unsigned long long)job.segment_limit, (unsigned long long)job.step_limit));
}
