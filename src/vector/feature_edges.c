#include "vector/feature_edges.h"

#include "vector/colors.h"
#include "vector/cracks.h"
#include "vector/intersections.h"

// An edge that more triangles share is always a crease.
enum { MOST_WINGS = 16 };

// A surface goes on smoothly across an edge if each wing has another that points the opposite way,
// and none that points aside.
static bool is_sharp(const clv_edge_graph *graph, const clv_vec3 *directions, int count)
{
    for (int i = 0; i < count; i++) {
        bool continued = false;
        for (int k = 0; k < count; k++) {
            double cosine = clv_dot(directions[i], directions[k]);
            continued |= k != i && -cosine >= graph->least_smooth_cosine;
            if (count > 2 && fabs(cosine) < graph->least_smooth_cosine)
                return true;
        }
        if (!continued)
            return true;
    }
    return false;
}

static bool is_outlined(const clv_edge_graph *graph, uint32_t edge)
{
    const clv_winged_edge *shared = &graph->edges.items[edge];
    clv_edges wanted = clv_edge_style_of(graph->scene, shared->origin.item)->edges;
    if (wanted == CLV_EDGES_NONE)
        return false;
    if (shared->bounds_cap || (shared->from_input && wanted == CLV_EDGES_ALL))
        return true;
    clv_vec3 directions[MOST_WINGS];
    int count = 0;
    for (uint32_t at = shared->first_wing; at != CLV_NONE; at = graph->wings.items[at].next) {
        if (count == MOST_WINGS)
            return shared->from_input;
        directions[count] = clv_wing_direction(graph, at);
        // A triangle of no area only closes a junction.
        if (clv_length(directions[count++]) == 0)
            return false;
    }
    clv_view_segment segment = clv_graph_segment(graph, edge);
    return (shared->from_input && is_sharp(graph, directions, count)) ||
           clv_is_silhouette(graph, segment.ends, directions, count);
}

static bool add_edges(clv_edge_graph *graph, clv_view_segments *segments)
{
    clv_context *context = graph->scene->context;
    CLV_ARRAY(uint32_t) borders = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < graph->edges.count; i++) {
        clv_winged_edge *edge = &graph->edges.items[i];
        edge->is_outlined = is_outlined(graph, i);
        if (!edge->is_outlined)
            continue;
        if (graph->wings.items[edge->first_wing].next == CLV_NONE && !edge->bounds_cap &&
            clv_edge_style_of(graph->scene, edge->origin.item)->edges != CLV_EDGES_ALL)
            ok = clv_array_push(context, &borders, i);
        else
            ok = clv_array_push(context, segments, clv_graph_segment(graph, i));
    }
    ok = ok && clv_add_borders(graph, borders.items, borders.count, segments);
    clv_array_free(context, &borders);
    return ok;
}

static bool add_stroke(const clv_projected_scene *scene, const clv_outline *style,
                       const clv_view_segment *segment, clv_strokes *strokes)
{
    const clv_frustum *frustum = &scene->camera_pass->frustum;
    const clv_edge_style *own = clv_edge_style_of(scene, segment->origin.item);
    clv_stroke stroke = {.ends = {segment->ends[0], segment->ends[1]},
                         .color = clv_quantize_color(own->color),
                         .width = own->width,
                         .item = segment->origin.item,
                         .line_face = CLV_NONE,
                         .culled = !segment->origin.drawn};
    if (own->edges == CLV_EDGES_NONE || (stroke.culled && !style->dash_hidden) ||
        !clv_screen_clip_segment(stroke.ends, clv_screen_near_plane(frustum)) ||
        !clv_screen_clip_segment(stroke.ends, clv_screen_far_plane(frustum)))
        return true;
    for (int side = 0; side < 4; side++)
        if (!clv_screen_clip_segment(stroke.ends, clv_screen_guard_plane(frustum, side)))
            return true;
    for (int k = 0; k < 2; k++)
        stroke.ends[k] = clv_screen_project(frustum, stroke.ends[k]);
    for (int side = 0; side < 4; side++)
        if (!clv_screen_clip_segment(stroke.ends, clv_screen_border(frustum, side, 0)))
            return true;
    stroke.tolerance = clv_projected_tolerance(scene, frustum, segment->origin.magnitude,
                                               CLV_MAX(stroke.ends[0].z, stroke.ends[1].z));
    return clv_array_push(scene->context, strokes, stroke);
}

bool clv_find_feature_edges(const clv_projected_scene *scene, const clv_outline *style,
                            clv_strokes *edges, clv_error *error)
{
    if (!scene->snapshot->has_outlines)
        return true;
    clv_edge_graph graph;
    clv_view_segments segments = {0};
    bool ok = ((clv_edge_graph_build(&graph, scene, style->crease_angle) &&
                add_edges(&graph, &segments)) ||
               clv_fail_memory(error)) &&
              clv_add_intersections(&graph, &segments, error);
    clv_edge_graph_free(&graph);
    for (size_t i = 0; ok && i < segments.count; i++)
        ok = add_stroke(scene, style, &segments.items[i], edges) || clv_fail_memory(error);
    clv_array_free(scene->context, &segments);
    return ok;
}
