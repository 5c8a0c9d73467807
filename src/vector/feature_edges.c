#include "vector/feature_edges.h"

#include "base/maths.h"
#include "base/numbering.h"
#include "vector/flat_shading.h"

#include <float.h>

// An edge that more triangles share is always a crease.
enum { MOST_WINGS = 16 };

// Sines and cosines within this count as equal, since positions are floats.
static const double slack = 1e-6;

// One triangle at an edge.
typedef struct edge_wing {
    uint32_t apex; // Its third point.
    uint32_t next; // At the same edge, or CLV_NONE.
} edge_wing;

typedef struct winged_edge {
    uint32_t first_wing, item;
    float magnitude; // The greater of its ends'.
    bool from_input, drawn;
} winged_edge;

typedef struct edge_finder {
    const clv_projected_scene *scene;
    const clv_outline *style;
    double least_smooth_cosine;
    clv_numbering points; // In view space.
    clv_numbering edge_keys;
    CLV_ARRAY(winged_edge) edges;
    CLV_ARRAY(edge_wing) wings;
} edge_finder;

static bool add_wing(edge_finder *job, const uint32_t points[3], int side, winged_edge like)
{
    clv_context *context = job->scene->context;
    uint32_t from = points[side], to = points[(side + 1) % 3], number;
    clv_key key = {
        {CLV_MIN(from, to), CLV_MAX(from, to), job->scene->items.items[like.item].priority}};
    if (!clv_number(context, &job->edge_keys, key, &number) ||
        (number == job->edges.count && !clv_array_push(context, &job->edges, like)))
        return false;
    winged_edge *shared = &job->edges.items[number];
    if (!clv_array_push(context, &job->wings,
                        (edge_wing){points[(side + 2) % 3], shared->first_wing}))
        return false;
    shared->first_wing = (uint32_t)job->wings.count - 1;
    shared->from_input |= like.from_input;
    shared->drawn |= like.drawn;
    return true;
}

static bool add_triangle(edge_finder *job, uint32_t index, uint32_t triangle)
{
    const clv_projected_item *item = &job->scene->items.items[index];
    clv_vec3 corners[3];
    bool from_behind;
    bool drawn =
        clv_triangle_in_view(job->scene, item, triangle, corners, &from_behind) != CLV_NONE;
    uint32_t points[3];
    for (int k = 0; k < 3; k++)
        if (!clv_number(job->scene->context, &job->points, clv_point_key(corners[k]), &points[k]))
            return false;
    if (points[0] == points[1] || points[1] == points[2] || points[2] == points[0])
        return true;
    double magnitudes[3];
    for (int k = 0; k < 3; k++)
        magnitudes[k] = clv_vertex_magnitude(item, item->geometry->triangles[triangle].corners[k]);
    for (int k = 0; k < 3; k++) {
        bool from_input = !item->input_edges || item->input_edges[triangle] >> k & 1;
        double magnitude = CLV_MAX(magnitudes[k], magnitudes[(k + 1) % 3]);
        if (!add_wing(job, points, k,
                      (winged_edge){CLV_NONE, index, (float)magnitude, from_input, drawn}))
            return false;
    }
    return true;
}

// A surface goes on smoothly across an edge if each wing has another that points the opposite way.
static bool is_sharp(const edge_finder *job, const clv_vec3 *spans, int count)
{
    for (int i = 0; i < count; i++) {
        bool continued = false;
        for (int k = 0; k < count; k++)
            continued |= k != i && -clv_dot(spans[i], spans[k]) >= job->least_smooth_cosine;
        if (!continued)
            return true;
    }
    return false;
}

// The surface folds back, with all of it on one side of the edge.
static bool is_silhouette(clv_vec3 sideways, const clv_vec3 *spans, int count)
{
    bool left = false, right = false;
    for (int i = 0; i < count; i++) {
        left |= clv_dot(spans[i], sideways) > slack;
        right |= clv_dot(spans[i], sideways) < -slack;
    }
    return count > 1 && left != right;
}

static bool is_outlined(const edge_finder *job, const winged_edge *shared, const clv_vec3 ends[2])
{
    if (shared->from_input && job->style->edges == CLV_EDGES_ALL)
        return true;
    clv_vec3 along = clv_normalize(clv_sub(ends[1], ends[0])), spans[MOST_WINGS];
    int count = 0;
    for (uint32_t at = shared->first_wing; at != CLV_NONE; at = job->wings.items[at].next) {
        if (count == MOST_WINGS)
            return shared->from_input;
        clv_vec3 out =
            clv_sub(clv_key_point(job->points.keys.items[job->wings.items[at].apex]), ends[0]);
        clv_vec3 span = clv_sub(out, clv_scale(along, clv_dot(out, along)));
        // A triangle of no area only closes a junction. Far from the eye, depths have fewer digits.
        if (clv_length(span) <= 1e-12 * clv_length(out) + 4 * DBL_EPSILON * fabs(ends[0].z))
            return false;
        spans[count++] = clv_normalize(span);
    }
    clv_vec3 ray = job->scene->camera_pass->frustum.orthographic ? (clv_vec3){0, 0, -1} : ends[0];
    return (shared->from_input && is_sharp(job, spans, count)) ||
           is_silhouette(clv_normalize(clv_cross(along, ray)), spans, count);
}

static bool add_stroke(const edge_finder *job, size_t number, clv_strokes *strokes)
{
    const winged_edge *shared = &job->edges.items[number];
    const clv_frustum *frustum = &job->scene->camera_pass->frustum;
    clv_stroke stroke = {.color = clv_quantize_color(job->style->color),
                         .width = job->style->width,
                         .item = shared->item,
                         .line_face = CLV_NONE,
                         .culled = !shared->drawn};
    for (int k = 0; k < 2; k++)
        stroke.ends[k] =
            clv_key_point(job->points.keys.items[job->edge_keys.keys.items[number].words[k]]);
    if ((stroke.culled && !job->style->dash_hidden) || !is_outlined(job, shared, stroke.ends) ||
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
    stroke.tolerance = clv_projected_tolerance(job->scene, frustum, shared->magnitude,
                                               CLV_MAX(stroke.ends[0].z, stroke.ends[1].z));
    return clv_array_push(job->scene->context, strokes, stroke);
}

bool clv_find_feature_edges(const clv_projected_scene *scene, const clv_outline *style,
                            clv_strokes *edges)
{
    edge_finder job = {.scene = scene,
                       .style = style,
                       .least_smooth_cosine = clv_cos_degrees(style->crease_angle) - slack};
    bool ok = true;
    for (uint32_t i = 0; ok && style->edges != CLV_EDGES_NONE && i < scene->items.count; i++) {
        const clv_projected_item *item = &scene->items.items[i];
        if (item->source->topology != CLV_POLYGONS || item->pass->depth_role != CLV_DEPTH_SHARED)
            continue;
        for (uint32_t k = 0; ok && k < item->primitives.count; k++)
            ok = add_triangle(&job, i, item->primitives.first + k);
    }
    for (size_t i = 0; ok && i < job.edges.count; i++)
        ok = add_stroke(&job, i, edges);
    clv_numbering_free(scene->context, &job.points);
    clv_numbering_free(scene->context, &job.edge_keys);
    clv_array_free(scene->context, &job.edges);
    clv_array_free(scene->context, &job.wings);
    return ok;
}
