#include "vector/outlines.h"

#include "vector/feature_edges.h"

bool clv_outline_strokes(const clv_projected_scene *scene, const clv_outline *style,
                         bool with_lines, clv_translucency translucency, clv_strokes *shown,
                         clv_error *error)
{
    clv_strokes edges = {0};
    translucency = style->lines_only ? CLV_TRANSLUCENT_IGNORED : translucency;
    bool ok =
        clv_find_feature_edges(scene, style, &edges, error) &&
        clv_remove_hidden_lines(scene, &edges, translucency, style->dash_hidden, shown, error) &&
        (!with_lines ||
         clv_remove_hidden_lines(scene, &scene->lines, translucency, false, shown, error)) &&
        (clv_chain_strokes(scene->context, shown) || clv_fail_memory(error));
    clv_array_free(scene->context, &edges);
    return ok;
}

// Adds the part of a stroke between two distances from its start.
static bool add_line(clv_context *context, clv_overlay_lines *lines, const clv_stroke *stroke,
                     double from, double to)
{
    double length = clv_distance2d(stroke->ends[0], stroke->ends[1]);
    clv_overlay_line line = {.color = stroke->color, .width = stroke->width};
    for (int k = 0; k < 2; k++) {
        double share = length > 0 ? (k ? to : from) / length : 0;
        clv_vec3 at = clv_lerp(stroke->ends[0], stroke->ends[1], share);
        line.ends[k] = (clv_vec3f){(float)at.x, (float)at.y, 0};
    }
    return clv_array_push(context, lines, line);
}

// `phase` is how far the pattern has come. A dash is shortened by the caps that it will get.
static bool add_dashes(clv_context *context, clv_overlay_lines *lines, const clv_stroke *stroke,
                       double *phase)
{
    double unit = CLV_MAX(stroke->width, 1), period = (CLV_DASH_LENGTH + CLV_DASH_GAP) * unit;
    double length = clv_distance2d(stroke->ends[0], stroke->ends[1]);
    int count = (int)((*phase + length) / period) + 1;
    for (int i = 0; i < count; i++) {
        double start = i * period - *phase;
        double from = CLV_MAX(start + stroke->width / 2, 0);
        double to = CLV_MIN(start + CLV_DASH_LENGTH * unit - stroke->width / 2, length);
        if (from < to && !add_line(context, lines, stroke, from, to))
            return false;
    }
    *phase += length - (count - 1) * period;
    return true;
}

// A line that something hides stops there, so its cap is taken off again.
static bool add_solid(clv_context *context, clv_overlay_lines *lines, const clv_stroke *stroke)
{
    double length = clv_distance2d(stroke->ends[0], stroke->ends[1]);
    double cap = stroke->line_face == CLV_NONE ? 0 : CLV_MIN(stroke->width / 2, length * 0.49);
    return add_line(context, lines, stroke, stroke->tips[0] == CLV_TIP_CUT ? cap : 0,
                    length - (stroke->tips[1] == CLV_TIP_CUT ? cap : 0));
}

// Each dash becomes a line of its own, so a few long edges can ask for any amount of memory.
static bool check_dashes(const clv_strokes *strokes, clv_error *error)
{
    double dashes = 0;
    for (size_t i = 0; i < strokes->count; i++) {
        const clv_stroke *stroke = &strokes->items[i];
        if (stroke->dashed)
            dashes += clv_distance2d(stroke->ends[0], stroke->ends[1]) /
                      ((CLV_DASH_LENGTH + CLV_DASH_GAP) * CLV_MAX(stroke->width, 1));
    }
    size_t most = clv_overlap_fragment_limit(strokes->count);
    return dashes <= (double)most || clv_fail(error, CLV_ERROR_LIMIT,
                                              "the hidden outlines need %.0f dashes, past the "
                                              "limit of %zu; a vector figure has no "
                                              "such limit",
                                              dashes, most);
}

static bool add_strokes(clv_context *context, clv_overlay_lines *lines, const clv_strokes *strokes)
{
    double phase = 0;
    for (size_t i = 0; i < strokes->count; i++) {
        const clv_stroke *stroke = &strokes->items[i];
        if (i && !clv_stroke_continues(stroke - 1, stroke))
            phase = 0;
        if (!(stroke->dashed ? add_dashes(context, lines, stroke, &phase)
                             : add_solid(context, lines, stroke)))
            return false;
    }
    return true;
}

bool clv_outline_overlay(clv_context *context, const clv_snapshot *snapshot,
                         const clv_camera_pass *camera_pass, clv_overlay_lines *lines,
                         clv_error *error)
{
    clv_projected_scene scene;
    clv_strokes strokes = {0};
    bool ok =
        (clv_projected_scene_make(&scene, context, snapshot, camera_pass) ||
         clv_fail_memory(error)) &&
        clv_outline_strokes(&scene, &snapshot->view.outline, snapshot->view.outline.lines_only,
                            CLV_TRANSLUCENT_TINTS, &strokes, error);
    clv_projected_scene_free(&scene);
    ok = ok && check_dashes(&strokes, error) &&
         (add_strokes(context, lines, &strokes) || clv_fail_memory(error));
    clv_array_free(context, &strokes);
    return ok;
}
