// Culling boxes: against the view, and against what has been drawn.
#ifndef CLV_RASTER_KERNEL_BOXES_H
#define CLV_RASTER_KERNEL_BOXES_H

#include "raster/kernel/project.h"

// No surface's slack moves its depth by more than twice this share or, in an orthographic view, by
// more than this much.
#define MOST_SLACK 0x1p-10F

enum { BOX_CORNERS = 8 };

// In clip space. Lanes past the end of the list repeat its last box.
INLINE void find_corners(const clv_source *source, clv_box_list list, uint32_t first,
                         points corners[BOX_CORNERS])
{
    VECTOR_ALIGNED uint32_t indices[LANES];
    store_ints(indices,
               min_ints(lane_numbers() + (int32_t)first, all_ints((int32_t)list.count - 1)));
    words low[4], high[4]; // The first four of a box's six floats, and the last four.
    load_columns(list.items, list.item_size, indices, low);
    load_columns((const float *)list.items + 2, list.item_size, indices, high);
    CLV_UNROLL_LANES
    for (int i = 0; i < BOX_CORNERS; i++)
        corners[i] = to_clip_space(source, (points){(floats)(i & 1 ? high[1] : low[0]),
                                                    (floats)(i & 2 ? high[2] : low[1]),
                                                    (floats)(i & 4 ? high[3] : low[2])});
}

// With a pixel to spare, for snapping and for rounding.
INLINE boxes projected_pixels(const clv_projection *projection, const points corners[BOX_CORNERS])
{
    const float limit = 2 * CLV_GUARD_BAND;
    floats left = all_floats(INFINITY), top = left, right = -left, bottom = right;
    CLV_UNROLL_LANES
    for (int i = 0; i < BOX_CORNERS; i++) {
        floats inverse_w = 1 / w_of(projection, corners[i]);
        floats x = corners[i].x * inverse_w, y = corners[i].y * inverse_w;
        left = min_floats(x, left);
        top = min_floats(y, top);
        right = max_floats(x, right);
        bottom = max_floats(y, bottom);
    }
    float centre_x = (float)projection->width / 2, centre_y = (float)projection->height / 2;
    return (boxes){to_ints(clamp_floats(left + centre_x, -limit, limit)) - 1,
                   to_ints(clamp_floats(top + centre_y, -limit, limit)) - 1,
                   to_ints(clamp_floats(right + centre_x, -limit, limit)) + 2,
                   to_ints(clamp_floats(bottom + centre_y, -limit, limit)) + 2};
}

static void project_boxes(const clv_source *source, clv_box_list list, uint32_t first,
                          clv_rect rect, clv_screen_boxes *projected)
{
    const clv_projection *projection = source->projection;
    points corners[BOX_CORNERS];
    find_corners(source, list, first, corners);
    floats nearest = all_floats(INFINITY), farthest = -nearest;
    CLV_UNROLL_LANES
    for (int i = 0; i < BOX_CORNERS; i++) {
        nearest = min_floats(corners[i].z, nearest);
        farthest = max_floats(corners[i].z, farthest);
    }
    boxes whole = all_boxes(rect), seen = overlap(whole, projected_pixels(projection, corners));
    floats reference = all_floats((float)projection->reference);
    floats inverse_depth = projection->orthographic
                               ? reference - nearest + 4 * MOST_SLACK
                               : reference * (1 + 4 * MOST_SLACK) / nearest - 1;
    ints unseen = farthest < projection->near_depth;

    // A corner beside the eye or behind it has no trustworthy place on the screen.
    ints beside = nearest < farthest / 1024;
    if (!projection->orthographic && lanes_of(beside & ~unseen)) {
        floats margin = max_floats(farthest, -nearest) / 64;
        unseen |= beside & all_outside(projection, whole, corners, BOX_CORNERS, margin);
        seen = (boxes){pick_ints(beside, whole.left, seen.left),
                       pick_ints(beside, whole.top, seen.top),
                       pick_ints(beside, whole.right, seen.right),
                       pick_ints(beside, whole.bottom, seen.bottom)};
        inverse_depth = pick_floats(beside, all_floats(INFINITY), inverse_depth);
    }
    store_ints(projected->left, seen.left);
    store_ints(projected->top, seen.top);
    store_ints(projected->right, pick_ints(unseen, seen.left, seen.right));
    store_ints(projected->bottom, seen.bottom);
    store_ints(projected->inverse_depth, (ints)inverse_depth);
}

INLINE bool any_open(const clv_tile *tile, size_t first_cell, size_t end_cell)
{
    enum { CELL_WORDS = sizeof(byte_set) / sizeof(int32_t) };
    ints open = {0};
    const char *from = (const char *)&tile->open[first_cell];
    for (int left = (int)(end_cell - first_cell) * CELL_WORDS; left > 0; left -= LANES) {
        open |= load_ints(from) & (lane_numbers() < left);
        from += sizeof(ints);
    }
    return lanes_of(open == 0) != ALL_LANES;
}

static bool any_farther(const floats *depths, size_t first_cell, size_t end_cell,
                        float inverse_depth)
{
    for (size_t cell = first_cell; cell < end_cell; cell++) {
        const floats *depth = &depths[cell * BLOCK_STAMPS];
        floats farthest =
            min_floats(min_floats(depth[0], depth[1]), min_floats(depth[2], depth[3]));
        if (lanes_of(farthest <= inverse_depth))
            return true;
    }
    return false;
}

// A group keeps its samples open until it closes, but knows what hides them so far.
static bool any_open_in_groups(const clv_tile *tile, size_t first_cell, size_t end_cell,
                               float inverse_depth)
{
    for (size_t cell = first_cell; cell < end_cell; cell++) {
        byte_set open = tile->open[cell], taken = tile->sorter.taken[cell];
        if (open & ~taken)
            return true;
        for (uint32_t stamp = 0; open && stamp < BLOCK_STAMPS; stamp++)
            if (stamp_lanes(open, stamp) &
                lanes_of(tile->occluders.least[cell * BLOCK_STAMPS + stamp] <= inverse_depth))
                return true;
    }
    return false;
}

static bool is_hidden(const clv_tile *tile, clv_rect rect, float inverse_depth)
{
    rect = clv_rect_overlap(rect, tile->rect);
    if (tile->result != CLV_TILE_DONE || clv_rect_is_empty(rect))
        return true;
    bool per_sample = tile->rules->procedure == CLV_PER_SAMPLE;
    if (!tile->rules->culls || !(per_sample ? tile->occluders.cleared : tile->filled))
        return false;
    const floats *depths = per_sample ? tile->occluders.least : tile->depth;
    size_t first_column = (size_t)(rect.left - tile->rect.left) / BLOCK_WIDTH;
    size_t end_column = (size_t)(rect.right - 1 - tile->rect.left) / BLOCK_WIDTH + 1;
    size_t last_band = (size_t)(rect.bottom - 1 - tile->rect.top) / LANES;
    for (size_t band = (size_t)(rect.top - tile->rect.top) / LANES; band <= last_band; band++) {
        size_t first = (band * (size_t)tile->columns + first_column) * (size_t)tile->samples;
        size_t end = first + (end_column - first_column) * (size_t)tile->samples;
        if (tile->rules->procedure != CLV_NEAR_FIRST
                ? any_farther(depths, first, end, inverse_depth)
            : tile->sorter.mask_entries.count ? any_open_in_groups(tile, first, end, inverse_depth)
                                              : any_open(tile, first, end))
            return false;
    }
    return true;
}

#endif
