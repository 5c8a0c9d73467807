#include "frame/overlay.h"

#include "frame/capture.h"

// One for opaque lines, and then one for translucent ones.
static bool add_shadings(clv_frame *frame)
{
    for (int translucent = 0; translucent < 2; translucent++) {
        clv_shading shading = {.color = {1, 1, 1, 1},
                               .alpha = translucent ? CLV_ALPHA_BLEND : CLV_ALPHA_IGNORE,
                               .vertex_colors = true,
                               .translucent = translucent,
                               .is_stroke = translucent};
        if (!clv_array_push(frame->context, &frame->snapshot.shadings, shading))
            return false;
    }
    return true;
}

// Starts an item unless the last of `items` has the same width and paint.
static bool choose_item(clv_frame *frame, const clv_overlay_line *line, clv_range *items)
{
    clv_snapshot *snapshot = &frame->snapshot;
    bool translucent = line->color >> 24 < 255;
    uint32_t shading = (uint32_t)snapshot->shadings.count - 2 + translucent;
    if (items->count) {
        const clv_draw_item *last = &snapshot->items.items[snapshot->items.count - 1];
        if (last->size[0] == line->width && last->faces.sides[0] == shading)
            return true;
    }
    clv_draw_item item = {
        .item = {.transform = clv_affine_identity(),
                 .submission = (uint32_t)snapshot->items.count,
                 .node = CLV_NONE,
                 .material = CLV_NONE,
                 .mesh = CLV_NONE,
                 .layer = CLV_LAYER_UI,
                 .pass_class = translucent ? CLV_CLASS_BLENDED : CLV_CLASS_OPAQUE},
        .faces = {{shading, shading}},
        .topology = CLV_LINES,
        .instance = CLV_NONE,
        .part = CLV_NONE,
        .to_world = clv_affine_identity(),
        .is_one_stroke = true,
        .size = {line->width, line->width}};
    items->count++;
    return clv_array_push(frame->context, &snapshot->items, item);
}

// To the last item.
static bool add_line(clv_frame *frame, const clv_overlay_line *line)
{
    clv_overlay_vertices *vertices = &frame->overlay;
    clv_draw_item *item = &frame->snapshot.items.items[frame->snapshot.items.count - 1];
    for (int k = 0; k < 2; k++)
        if (!clv_array_push(frame->context, &vertices->positions, line->ends[k]) ||
            !clv_array_push(frame->context, &vertices->colors, line->color) ||
            !clv_array_push(frame->context, &vertices->corners, item->geometry.vertex_count++))
            return false;
    item->item.primitive_count++;
    return true;
}

// The arrays may have moved, so the items of earlier overlays are pointed at them again.
static bool point_at_vertices(clv_frame *frame)
{
    clv_overlay_vertices *vertices = &frame->overlay;
    // A clv_geometry has one readable position past its last.
    if (!clv_array_push(frame->context, &vertices->positions, (clv_vec3f){0, 0, 0}))
        return false;
    vertices->positions.count--;
    size_t end = frame->snapshot.items.count, vertex = 0;
    for (size_t i = end - vertices->item_count; i < end; i++) {
        clv_draw_item *item = &frame->snapshot.items.items[i];
        item->geometry.positions = vertices->positions.items + vertex;
        item->geometry.colors = vertices->colors.items + vertex;
        item->corners = vertices->corners.items + vertex;
        vertex += item->geometry.vertex_count;
    }
    return true;
}

// A camera's passes are one range, so they are listed again, at the end, with the new one.
static bool add_pass(clv_frame *frame, clv_camera_pass *camera_pass, clv_range items, bool alone)
{
    clv_snapshot *snapshot = &frame->snapshot;
    uint32_t first = (uint32_t)snapshot->passes.count;
    for (uint32_t i = 0; !alone && i < camera_pass->passes.count; i++)
        if (!clv_array_push(frame->context, &snapshot->passes,
                            snapshot->passes.items[camera_pass->passes.first + i]))
            return false;
    clv_draw_pass pass = {.method = CLV_METHOD_ITEMS,
                          .opaque = true,
                          .translucent = true,
                          .screen = true,
                          .depth_role = CLV_DEPTH_IN_FRONT,
                          .layer = CLV_LAYER_UI,
                          .items = items};
    if (items.count && !clv_array_push(frame->context, &snapshot->passes, pass))
        return false;
    camera_pass->passes = clv_range_since(&snapshot->passes, first);
    return true;
}

bool clv_frame_add_overlay(clv_frame *frame, size_t camera_pass, const clv_overlay_lines *lines,
                           bool alone)
{
    clv_range items = {(uint32_t)frame->snapshot.items.count, 0};
    if (!add_shadings(frame))
        return false;
    for (size_t i = 0; i < lines->count; i++)
        if (!choose_item(frame, &lines->items[i], &items) || !add_line(frame, &lines->items[i]))
            return false;
    frame->overlay.item_count += items.count;
    return point_at_vertices(frame) &&
           add_pass(frame, &frame->snapshot.camera_passes.items[camera_pass], items, alone);
}
