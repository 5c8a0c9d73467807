// The boxes and the sides of snapped triangles.
#ifndef CLV_RASTER_KERNEL_EDGES_H
#define CLV_RASTER_KERNEL_EDGES_H

#include "raster/kernel/project.h"

// In subpixels. A sample on the left or the top is in, and one on the right or the bottom is out.
INLINE boxes boxes_of(const snapped *screen, boxes scissors)
{
    const ints *x = screen->x, *y = screen->y;
    return overlap(
        (boxes){min_ints(min_ints(x[0], x[1]), x[2]), min_ints(min_ints(y[0], y[1]), y[2]),
                max_ints(max_ints(x[0], x[1]), x[2]), max_ints(max_ints(y[0], y[1]), y[2])},
        (boxes){scissors.left * CLV_SUBPIXELS, scissors.top * CLV_SUBPIXELS,
                scissors.right * CLV_SUBPIXELS, scissors.bottom * CLV_SUBPIXELS});
}

// The pixels of the tile that may have a sample in the boxes.
INLINE boxes pixels_of(const clv_tile *tile, boxes box)
{
    // From where in a pixel its samples start, and where they end.
    int first = tile->samples > 1 ? 0 : HALF_PIXEL,
        last = tile->samples > 1 ? CLV_SUBPIXELS - 1 : HALF_PIXEL;
    int left = tile->rect.left * CLV_SUBPIXELS - (CLV_SUBPIXELS - 1);
    int top = tile->rect.top * CLV_SUBPIXELS - (CLV_SUBPIXELS - 1);
    return (boxes){(box.left - (left + last)) >> CLV_SUBPIXEL_BITS,
                   (box.top - (top + last)) >> CLV_SUBPIXEL_BITS,
                   (box.right - (left + first)) >> CLV_SUBPIXEL_BITS,
                   (box.bottom - (top + first)) >> CLV_SUBPIXEL_BITS};
}

INLINE lane_set holding_samples(const clv_tile *tile, boxes box)
{
    boxes pixels = pixels_of(tile, box);
    return lanes_of((pixels.left < pixels.right) & (pixels.top < pixels.bottom));
}

INLINE void store_boxes(const clv_tile *tile, boxes box, slot_edges *to, uint32_t slot)
{
    boxes pixels = pixels_of(tile, box);
    words first_block = (words)pixels.left / BLOCK_WIDTH, first_band = (words)pixels.top / LANES;
    store_ints(&to->left[slot], pixels.left + (tile->rect.left + COLUMN_ZERO));
    store_ints(&to->right[slot], pixels.right + (tile->rect.left + COLUMN_ZERO));
    store_ints(&to->top[slot], box.top);
    store_ints(&to->bottom[slot], box.bottom);
    store_ints(&to->first_block[slot], (ints)first_block);
    store_ints(&to->blocks[slot],
               (ints)((words)(pixels.right + (BLOCK_WIDTH - 1)) / BLOCK_WIDTH - first_block));
    store_ints(&to->first_band[slot], (ints)first_band);
    store_ints(&to->bands[slot], (ints)((words)(pixels.bottom + (LANES - 1)) / LANES - first_band));
}

INLINE ints role_of(ints ends_spans)
{
    return ends_spans ^ STARTS_SPANS;
}

// The box stands for a level side, which becomes the start of every span at 0.
INLINE ints side_ends_spans(const snapped *screen, int from)
{
    ints dy = screen->y[from == 2 ? 0 : from + 1] - screen->y[from];
    return ((dy < 0) ^ screen->clockwise) & (dy != 0);
}

// Starts each triangle at a corner from which one side starts spans, and the next ends them.
INLINE snapped turned(const snapped *screen)
{
    ints ends[3] = {side_ends_spans(screen, 0), side_ends_spans(screen, 1),
                    side_ends_spans(screen, 2)};
    ints once = ~ends[1] & ends[2], twice = ~ends[2] & ends[0];
    snapped found = {.clockwise = screen->clockwise};
    CLV_UNROLL
    for (int i = 0; i < 3; i++) {
        const ints *x = screen->x, *y = screen->y;
        found.x[i] = pick_ints(once, x[(i + 1) % 3], pick_ints(twice, x[(i + 2) % 3], x[i]));
        found.y[i] = pick_ints(once, y[(i + 1) % 3], pick_ints(twice, y[(i + 2) % 3], y[i]));
    }
    return found;
}

// An edge crosses a row of samples at a multiple of 1 / (256 dy) pixels. Half of that is taken off,
// which is more than all rounding can add. So the result is exact, and a sample that lies on the
// edge belongs to its right: the left half of the top-left rule.
INLINE void store_sides(const snapped *triangles, slot_edges *to, uint32_t slot)
{
    snapped screen = turned(triangles);
    store_ints(&to->sides[2].role[slot], role_of(side_ends_spans(&screen, 2)));
    CLV_UNROLL
    for (int edge = 0; edge < 3; edge++) {
        int next = edge == 2 ? 0 : edge + 1;
        ints dx = screen.x[next] - screen.x[edge], dy = screen.y[next] - screen.y[edge];
        ints rises = dy < 0, level = dy == 0;
        ints run = ((dx ^ rises) - rises) & ~level, drop = (dy ^ rises) - rises - level;
        ints x = (screen.x[edge] & ~level) + (HALF_PIXEL + (int32_t)CROSSING_SHIFT * CLV_SUBPIXELS);
        ints y = HALF_PIXEL - screen.y[edge];
        CLV_UNROLL
        for (int half = 0; half < HALVES; half++) {
            doubles per_row = 1 / widen_half(drop, half);
            doubles slope = widen_half(run, half) * per_row;
            doubles intercept =
                multiply_add(slope, widen_half(y, half),
                             multiply_add(per_row, all_doubles(-0.5), widen_half(x, half)));
            store_half(&to->sides[edge].slope[slot], half, slope);
            store_half(&to->sides[edge].intercept[slot], half, intercept / CLV_SUBPIXELS);
        }
    }
}

#endif
