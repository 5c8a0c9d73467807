#include "vector/edge_graph.h"

#include "base/maths.h"

#include <float.h>

// Sines and cosines within this count as equal, since positions are floats.
static const double slack = 1e-6;

static bool add_wing(clv_edge_graph *graph, const uint32_t points[3], int side,
                     clv_winged_edge like)
{
    clv_context *context = graph->scene->context;
    uint32_t from = points[side], to = points[(side + 1) % 3], number;
    clv_key key = {{CLV_MIN(from, to), CLV_MAX(from, to),
                    graph->scene->items.items[like.origin.item].priority}};
    if (!clv_number(context, &graph->edge_keys, key, &number) ||
        (number == graph->edges.count && !clv_array_push(context, &graph->edges, like)))
        return false;
    clv_winged_edge *shared = &graph->edges.items[number];
    if (graph->wings.count >= CLV_NONE ||
        !clv_array_push(context, &graph->wings,
                        (clv_wing){number, points[(side + 2) % 3], shared->first_wing}))
        return false;
    shared->first_wing = (uint32_t)graph->wings.count - 1;
    shared->from_input |= like.from_input;
    shared->bounds_cap |= like.bounds_cap;
    if (shared->origin.item != like.origin.item)
        shared->origin.item = clv_bolder_item(graph->scene, shared->origin.item, like.origin.item);
    shared->origin.drawn |= like.origin.drawn;
    return true;
}

static bool add_triangle(clv_edge_graph *graph, uint32_t index, uint32_t triangle)
{
    const clv_projected_scene *scene = graph->scene;
    const clv_projected_item *item = &scene->items.items[index];
    clv_vec3 corners[3];
    bool from_behind;
    bool drawn = clv_triangle_in_view(scene, item, triangle, corners, &from_behind) != CLV_NONE;
    uint32_t points[3];
    for (int k = 0; k < 3; k++)
        if (!clv_number(scene->context, &graph->points, clv_point_key(corners[k]), &points[k]))
            return false;
    if (points[0] == points[1] || points[1] == points[2] || points[2] == points[0])
        return true;
    float magnitudes[3], most = 0;
    for (int k = 0; k < 3; k++) {
        magnitudes[k] =
            (float)clv_vertex_magnitude(item, item->geometry->triangles[triangle].corners[k]);
        most = CLV_MAX(most, magnitudes[k]);
    }
    for (int k = 0; k < 3; k++) {
        clv_winged_edge like = {
            .first_wing = CLV_NONE,
            .origin = {index, CLV_MAX(magnitudes[k], magnitudes[(k + 1) % 3]), drawn},
            .from_input = !item->input_edges || item->input_edges[triangle] >> k & 1};
        like.bounds_cap = like.from_input && item->source->is_outlined_cap;
        if (!add_wing(graph, points, k, like))
            return false;
    }
    return clv_array_push(scene->context, &graph->triangles,
                          (clv_graph_triangle){{index, most, drawn}, triangle});
}

bool clv_edge_graph_build(clv_edge_graph *graph, const clv_projected_scene *scene,
                          double crease_angle)
{
    *graph = (clv_edge_graph){.scene = scene,
                              .least_smooth_cosine = clv_cos_degrees(crease_angle) - slack};
    for (uint32_t i = 0; i < scene->items.count; i++) {
        const clv_projected_item *item = &scene->items.items[i];
        if (item->source->topology != CLV_POLYGONS || item->pass->depth_role != CLV_DEPTH_SHARED)
            continue;
        for (uint32_t k = 0; k < item->primitives.count; k++)
            if (!add_triangle(graph, i, item->primitives.first + k))
                return false;
    }
    return true;
}

void clv_edge_graph_free(clv_edge_graph *graph)
{
    clv_context *context = graph->scene->context;
    clv_numbering_free(context, &graph->points);
    clv_numbering_free(context, &graph->edge_keys);
    clv_array_free(context, &graph->edges);
    clv_array_free(context, &graph->wings);
    clv_array_free(context, &graph->triangles);
}

clv_view_segment clv_graph_segment(const clv_edge_graph *graph, uint32_t edge)
{
    const uint64_t *points = graph->edge_keys.keys.items[edge].words;
    return (clv_view_segment){
        {clv_graph_point(graph, points[0]), clv_graph_point(graph, points[1])},
        graph->edges.items[edge].origin};
}

clv_vec3 clv_wing_direction(const clv_edge_graph *graph, uint32_t wing)
{
    clv_view_segment edge = clv_graph_segment(graph, graph->wings.items[wing].edge);
    clv_vec3 along = clv_normalize(clv_sub(edge.ends[1], edge.ends[0]));
    clv_vec3 out = clv_sub(clv_graph_point(graph, graph->wings.items[wing].apex), edge.ends[0]);
    clv_vec3 span = clv_sub(out, clv_scale(along, clv_dot(out, along)));
    // Far from the eye, depths have fewer digits.
    return clv_length(span) <= 1e-12 * clv_length(out) + 4 * DBL_EPSILON * fabs(edge.ends[0].z)
               ? (clv_vec3){0, 0, 0}
               : clv_normalize(span);
}

bool clv_is_silhouette(const clv_edge_graph *graph, const clv_vec3 ends[2],
                       const clv_vec3 *directions, int count)
{
    clv_vec3 ray = graph->scene->camera_pass->frustum.orthographic ? (clv_vec3){0, 0, -1} : ends[0];
    clv_vec3 sideways = clv_normalize(clv_cross(clv_normalize(clv_sub(ends[1], ends[0])), ray));
    bool left = false, right = false;
    for (int i = 0; i < count; i++) {
        left |= clv_dot(directions[i], sideways) > slack;
        right |= clv_dot(directions[i], sideways) < -slack;
    }
    return count > 1 && left != right;
}

double clv_graph_tolerance(const clv_edge_graph *graph, clv_edge_origin origin, clv_vec3 at)
{
    const clv_frustum *frustum = &graph->scene->camera_pass->frustum;
    return clv_projected_tolerance(
        graph->scene, frustum, origin.magnitude,
        frustum->orthographic ? at.z : 1 / CLV_MAX(-at.z, frustum->near_distance));
}
