#include "compiled/junction.h"

#include "base/sort.h"
#include "compiled/corner.h"

// The budget for new vertices, each of which adds a triangle.
enum { STOPS_A_TRIANGLE = 8, LEAST_STOPS = 100000 };

// A corner on an edge, which becomes a new vertex. Both triangles at an edge measure it from the
// same end, so they agree on every bit.
typedef struct stop {
    double fraction;
    uint32_t corner;
    uint32_t from, to; // The edge's vertices.
} stop;

// The stops on one side of a triangle: a range of `route`.
typedef struct side {
    uint32_t first, count;
    bool from_input; // Not made by triangulation.
} side;

typedef struct closing {
    clv_context *context;
    clv_merged_mesh *merged;
    clv_corners corners;
    uint32_t edge[2];          // The vertices of the edge that is being searched.
    CLV_ARRAY(stop) stops;     // Stop n is vertex n past the merged mesh's own.
    CLV_ARRAY(uint32_t) route; // The stops of one triangle, in order round it.
    CLV_ARRAY(uint32_t) spare;
    CLV_ARRAY(clv_triangle) triangles;
    CLV_ARRAY(uint8_t) input_edges;
} closing;

static uint32_t corner_of(const closing *job, uint32_t vertex)
{
    uint32_t own_count = job->merged->geometry.vertex_count;
    return vertex < own_count ? job->corners.of_vertex[vertex]
                              : job->stops.items[vertex - own_count].corner;
}

static bool has_three_corners(const closing *job, const clv_triangle *triangle)
{
    uint32_t a = corner_of(job, triangle->corners[0]), b = corner_of(job, triangle->corners[1]),
             c = corner_of(job, triangle->corners[2]);
    return a != b && b != c && c != a;
}

static bool add_stop(void *data, uint32_t corner, double fraction)
{
    closing *job = data;
    return clv_array_push(job->context, &job->route, (uint32_t)job->stops.count) &&
           clv_array_push(job->context, &job->stops,
                          (stop){fraction, corner, job->edge[0], job->edge[1]});
}

static int by_fraction(void *stops, uint32_t a, uint32_t b)
{
    const stop *all = stops;
    return (all[a].fraction > all[b].fraction) - (all[a].fraction < all[b].fraction);
}

static bool find_stops(closing *job, uint32_t from, uint32_t to, side *found)
{
    bool backwards = corner_of(job, from) > corner_of(job, to);
    job->edge[backwards] = from;
    job->edge[!backwards] = to;
    if (!clv_corners_on_edge(&job->corners, corner_of(job, job->edge[0]),
                             corner_of(job, job->edge[1]), add_stop, job) ||
        !clv_array_reserve(job->context, &job->spare, job->route.count))
        return false;
    found->count = (uint32_t)job->route.count - found->first;
    if (found->count < 2)
        return true;
    uint32_t *stops = job->route.items + found->first;
    clv_sort_indices(stops, job->spare.items, found->count, by_fraction, job->stops.items);
    for (uint32_t low = 0, high = found->count - 1; backwards && low < high; low++, high--) {
        uint32_t swapped = stops[low];
        stops[low] = stops[high];
        stops[high] = swapped;
    }
    return true;
}

static bool keep_triangle(closing *job, clv_triangle triangle, uint8_t input_edges)
{
    return clv_array_push(job->context, &job->triangles, triangle) &&
           clv_array_push(job->context, &job->input_edges, input_edges);
}

// Cuts from the middle stop of the busiest side to the opposite corner, and does the same to both
// halves. Unlike a fan from one corner, this makes no triangle of three points in a line.
// NOLINTNEXTLINE(misc-no-recursion): each call halves the busiest side.
static bool split_triangle(closing *job, clv_triangle triangle, const side sides[3])
{
    // A sliver may have one corner twice by now. Its neighbours meet without it.
    if (!has_three_corners(job, &triangle))
        return true;
    int k = sides[1].count > sides[0].count;
    k = sides[2].count > sides[k].count ? 2 : k;
    side busiest = sides[k];
    if (!busiest.count)
        return keep_triangle(
            job, triangle,
            (uint8_t)(sides[0].from_input + 2 * sides[1].from_input + 4 * sides[2].from_input));

    uint32_t half = busiest.count / 2;
    uint32_t middle = job->merged->geometry.vertex_count + job->route.items[busiest.first + half];
    uint32_t start = triangle.corners[k], end = triangle.corners[(k + 1) % 3],
             apex = triangle.corners[(k + 2) % 3];
    side before = {busiest.first, half, true}, cut = {0};
    side after = {busiest.first + half + 1, busiest.count - half - 1, true};
    return split_triangle(job, (clv_triangle){{start, middle, apex}, triangle.part},
                          (side[]){before, cut, sides[(k + 2) % 3]}) &&
           split_triangle(job, (clv_triangle){{middle, end, apex}, triangle.part},
                          (side[]){after, sides[(k + 1) % 3], cut});
}

static bool close_triangle(closing *job, uint32_t index)
{
    clv_triangle triangle = job->merged->geometry.triangles[index];
    uint8_t input_edges = job->merged->input_edges[index];
    if (!has_three_corners(job, &triangle)) // As is one that takes no part.
        return keep_triangle(job, triangle, input_edges);
    side sides[3];
    job->route.count = 0;
    for (int k = 0; k < 3; k++) {
        sides[k] = (side){(uint32_t)job->route.count, 0, input_edges >> k & 1};
        if (sides[k].from_input &&
            !find_stops(job, triangle.corners[k], triangle.corners[(k + 1) % 3], &sides[k]))
            return false;
    }
    return split_triangle(job, triangle, sides);
}

static bool is_over_budget(const closing *job)
{
    size_t budget = LEAST_STOPS + (size_t)STOPS_A_TRIANGLE * job->merged->geometry.triangle_count;
    return job->stops.count > budget || job->corners.effort_left < 0;
}

static void append_vertex(clv_geometry *geometry, stop at, clv_vec3f position)
{
    uint32_t vertex = geometry->vertex_count++;
    geometry->positions[vertex] = position;
    clv_vertex_mix mix = {2, {at.from, at.to}, {1 - at.fraction, at.fraction}};
    clv_vertices_interpolate(geometry->attributes, vertex, geometry->attributes, &mix);
}

static bool update_vertices(const closing *job)
{
    clv_context *context = job->context;
    clv_geometry *geometry = &job->merged->geometry;
    size_t count = geometry->vertex_count + job->stops.count;
    clv_attribute_set attributes = clv_vertices_attributes(geometry->attributes);
    if (!clv_vertices_resize(context, geometry->attributes, attributes, count))
        return false;
    const clv_corner *corners = job->corners.all.items;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        if (job->corners.of_vertex[i] != CLV_NONE)
            geometry->positions[i] = corners[job->corners.of_vertex[i]].position;
    for (size_t i = 0; i < job->stops.count; i++)
        append_vertex(geometry, job->stops.items[i], corners[job->stops.items[i].corner].position);
    return true;
}

// The job is left with the old arrays, to free them.
static void swap_in_triangles(closing *job)
{
    clv_merged_mesh *merged = job->merged;
    clv_triangle *triangles = job->triangles.items;
    uint8_t *input_edges = job->input_edges.items;
    job->triangles.items = merged->geometry.triangles;
    job->input_edges.items = merged->input_edges;
    merged->geometry.triangles = triangles;
    merged->input_edges = input_edges;
    merged->geometry.triangle_count = (uint32_t)job->triangles.count;
    for (uint32_t part = 0, next = 0; part < merged->part_count; part++) {
        uint32_t first = next;
        while (next < job->triangles.count && triangles[next].part == part)
            next++;
        merged->parts[part] = (clv_part){first, next - first, 0};
    }
}

static bool close_mesh(closing *job)
{
    if (!clv_corners_gather(job->context, job->merged, &job->corners))
        return false;
    for (uint32_t i = 0; i < job->merged->geometry.triangle_count; i++) {
        if (!close_triangle(job, i))
            return false;
        if (is_over_budget(job)) {
            job->merged->has_open_junctions = true;
            return true;
        }
    }
    if (!update_vertices(job))
        return false;
    swap_in_triangles(job);
    return true;
}

bool clv_close_junctions(clv_context *context, clv_merged_mesh *merged)
{
    bool wanted = false;
    for (uint32_t i = 0; i < merged->part_count; i++)
        wanted |= merged->sources[i].mesh->close_junctions;
    if (!wanted)
        return true;
    closing job = {.context = context, .merged = merged};
    bool closed = close_mesh(&job);
    clv_corners_free(context, &job.corners);
    clv_array_free(context, &job.stops);
    clv_array_free(context, &job.route);
    clv_array_free(context, &job.spare);
    clv_array_free(context, &job.triangles);
    clv_array_free(context, &job.input_edges);
    return closed;
}
