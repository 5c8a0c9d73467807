#include "frame/outline/outline.h"

#include "frame/outline/strokes.h"

bool clv_outline_strokes(const clv_sketch *sketch, const clv_outline *style, clv_glass glass,
                         clv_strokes *shown, clv_error *error)
{
    clv_strokes edges = {0};
    glass = style->lines_only ? CLV_GLASS_UNSEEN : glass;
    bool with_lines = glass != CLV_GLASS_TINTS;
    bool ok =
        (clv_find_edges(sketch, style, &edges) || clv_fail_memory(error)) &&
        clv_trace_strokes(sketch, &edges, glass, style->dash_hidden, shown, error) &&
        (!with_lines || clv_trace_strokes(sketch, &sketch->lines, glass, false, shown, error)) &&
        (clv_chain_strokes(sketch->context, shown) || clv_fail_memory(error));
    clv_array_free(sketch->context, &edges);
    return ok;
}

typedef struct inker {
    clv_context *context;
    clv_snapshot *snapshot;
    clv_outlines *outlines;
    uint32_t paints[2]; // For opaque and for translucent strokes.
} inker;

// Starts an item unless the last one, which must be this shot's, has the same width and paint.
static bool choose_item(const inker *job, const clv_stroke *stroke, clv_range *items)
{
    clv_snapshot *snapshot = job->snapshot;
    bool translucent = stroke->color >> 24 < 255;
    uint32_t paint = job->paints[translucent];
    const clv_draw_item *last =
        items->count ? &snapshot->items.items[snapshot->items.count - 1] : NULL;
    if (last && last->size[0] == stroke->width && last->look.sides[0] == paint)
        return true;
    clv_draw_item item = {
        .item = {.transform = clv_affine_identity(),
                 .submission = (uint32_t)snapshot->items.count,
                 .node = CLV_NONE,
                 .material = CLV_NONE,
                 .mesh = CLV_NONE,
                 .layer = CLV_LAYER_UI,
                 .pass_class = translucent ? CLV_CLASS_BLENDED : CLV_CLASS_OPAQUE},
        .look = {{paint, paint}},
        .topology = CLV_LINES,
        .instance = CLV_NONE,
        .part = CLV_NONE,
        .to_world = clv_affine_identity(),
        .size = {stroke->width, stroke->width}};
    items->count++;
    return clv_array_push(job->context, &snapshot->items, item);
}

// Adds the part of a stroke between two distances from its start.
static bool add_line(const inker *job, const clv_stroke *stroke, double from, double to)
{
    clv_outlines *outlines = job->outlines;
    clv_draw_item *item = &job->snapshot->items.items[job->snapshot->items.count - 1];
    double length = clv_flat_distance(stroke->ends[0], stroke->ends[1]);
    for (int k = 0; k < 2; k++) {
        double share = length > 0 ? (k ? to : from) / length : 0;
        clv_vec3 at = clv_lerp(stroke->ends[0], stroke->ends[1], share);
        if (!clv_array_push(job->context, &outlines->positions,
                            (clv_vec3f){(float)at.x, (float)at.y, 0}) ||
            !clv_array_push(job->context, &outlines->colors, stroke->color) ||
            !clv_array_push(job->context, &outlines->corners, item->geometry.vertex_count++))
            return false;
    }
    item->item.primitive_count++;
    return true;
}

// `phase` is how far the pattern has come. A dash is shortened by the caps that it will get.
static bool add_dashes(const inker *job, const clv_stroke *stroke, double *phase)
{
    double unit = CLV_MAX(stroke->width, 1), period = (CLV_DASH_INK + CLV_DASH_GAP) * unit;
    double length = clv_flat_distance(stroke->ends[0], stroke->ends[1]);
    int count = (int)((*phase + length) / period) + 1;
    for (int i = 0; i < count; i++) {
        double start = i * period - *phase;
        double from = CLV_MAX(start + stroke->width / 2, 0);
        double to = CLV_MIN(start + CLV_DASH_INK * unit - stroke->width / 2, length);
        if (from < to && !add_line(job, stroke, from, to))
            return false;
    }
    *phase += length - (count - 1) * period;
    return true;
}

// A line that something hides stops there, so its cap is taken off again.
static bool add_solid(const inker *job, const clv_stroke *stroke)
{
    double length = clv_flat_distance(stroke->ends[0], stroke->ends[1]);
    double cap = stroke->band == CLV_NONE ? 0 : CLV_MIN(stroke->width / 2, length * 0.49);
    return add_line(job, stroke, stroke->capped[0] ? 0 : cap,
                    length - (stroke->capped[1] ? 0 : cap));
}

// Each dash becomes a line of its own, so a few long edges can ask for any amount of memory.
static bool check_dashes(const clv_strokes *strokes, clv_error *error)
{
    double dashes = 0;
    for (size_t i = 0; i < strokes->count; i++) {
        const clv_stroke *stroke = &strokes->items[i];
        if (stroke->dashed)
            dashes += clv_flat_distance(stroke->ends[0], stroke->ends[1]) /
                      ((CLV_DASH_INK + CLV_DASH_GAP) * CLV_MAX(stroke->width, 1));
    }
    size_t most = clv_sketch_piece_limit(strokes->count);
    return dashes <= (double)most ||
           clv_fail(error, CLV_ERROR_LIMIT,
                    "the hidden outlines need %.0f dashes, past the limit of %zu; an SVG has no "
                    "such limit",
                    dashes, most);
}

static bool add_items(const inker *job, const clv_strokes *strokes, clv_range *items)
{
    *items = (clv_range){(uint32_t)job->snapshot->items.count, 0};
    double phase = 0;
    for (size_t i = 0; i < strokes->count; i++) {
        const clv_stroke *stroke = &strokes->items[i];
        if (i && !clv_stroke_continues(stroke - 1, stroke))
            phase = 0;
        if (!choose_item(job, stroke, items) ||
            !(stroke->dashed ? add_dashes(job, stroke, &phase) : add_solid(job, stroke)))
            return false;
    }
    return true;
}

// A shot's passes are one range, so they are listed again, at the end, with the new one.
static bool add_pass(const inker *job, clv_shot *shot, clv_range items, bool alone)
{
    clv_snapshot *snapshot = job->snapshot;
    uint32_t first = (uint32_t)snapshot->passes.count;
    for (uint32_t i = 0; !alone && i < shot->passes.count; i++)
        if (!clv_array_push(job->context, &snapshot->passes,
                            snapshot->passes.items[shot->passes.first + i]))
            return false;
    clv_draw_pass pass = {.method = CLV_METHOD_ITEMS,
                          .opaque = true,
                          .translucent = true,
                          .screen = true,
                          .depth_role = CLV_DEPTH_IN_FRONT,
                          .layer = CLV_LAYER_UI,
                          .items = items};
    if (items.count && !clv_array_push(job->context, &snapshot->passes, pass))
        return false;
    shot->passes = (clv_range){first, (uint32_t)snapshot->passes.count - first};
    return true;
}

static bool outline_shot(const inker *job, clv_shot *shot, const clv_outline *style,
                         clv_error *error)
{
    clv_sketch sketch;
    clv_strokes strokes = {0};
    bool ok =
        (clv_sketch_make(&sketch, job->context, job->snapshot, shot) || clv_fail_memory(error)) &&
        clv_outline_strokes(&sketch, style, CLV_GLASS_TINTS, &strokes, error);
    clv_sketch_free(&sketch);
    clv_range items;
    ok = ok && check_dashes(&strokes, error) &&
         ((add_items(job, &strokes, &items) && add_pass(job, shot, items, style->lines_only)) ||
          clv_fail_memory(error));
    clv_array_free(job->context, &strokes);
    return ok;
}

static bool add_paints(inker *job)
{
    for (int translucent = 0; translucent < 2; translucent++) {
        clv_paint paint = {.color = {1, 1, 1, 1},
                           .alpha = translucent ? CLV_ALPHA_BLEND : CLV_ALPHA_IGNORE,
                           .vertex_colors = true,
                           .translucent = translucent};
        job->paints[translucent] = (uint32_t)job->snapshot->paints.count;
        if (!clv_array_push(job->context, &job->snapshot->paints, paint))
            return false;
    }
    return true;
}

// The arrays have stopped moving, so the items from `first` on can point into them.
static bool point_at_vertices(const inker *job, size_t first)
{
    clv_outlines *outlines = job->outlines;
    if (!clv_array_push(job->context, &outlines->positions, (clv_vec3f){0, 0, 0}))
        return false;
    size_t vertex = 0;
    for (size_t i = first; outlines->corners.count && i < job->snapshot->items.count; i++) {
        clv_draw_item *item = &job->snapshot->items.items[i];
        item->geometry.positions = outlines->positions.items + vertex;
        item->geometry.colors = outlines->colors.items + vertex;
        item->corners = outlines->corners.items + vertex;
        vertex += item->geometry.vertex_count;
    }
    return true;
}

bool clv_outline_frame(clv_context *context, clv_snapshot *snapshot, const clv_outline *style,
                       clv_outlines *outlines, clv_error *error)
{
    if (style->edges == CLV_EDGES_NONE && !style->lines_only)
        return true;
    inker job = {.context = context, .snapshot = snapshot, .outlines = outlines};
    size_t first_item = snapshot->items.count;
    outlines->positions.count = outlines->colors.count = outlines->corners.count = 0;
    if (!add_paints(&job))
        return clv_fail_memory(error);
    for (size_t i = 0; i < snapshot->shots.count; i++)
        if (!snapshot->shots.items[i].draws_texture &&
            !outline_shot(&job, &snapshot->shots.items[i], style, error))
            return false;
    return point_at_vertices(&job, first_item) || clv_fail_memory(error);
}
