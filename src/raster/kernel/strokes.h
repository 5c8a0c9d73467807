// Blending a translucent stroke once where its segments overlap. Of those that follow each other at
// a sample with nothing between, only the last counts.
//
// Each sample remembers its colour from before and after the last segment. If it has changed since,
// something has come between, so nothing else that paints needs to know of strokes.
#ifndef CLV_RASTER_KERNEL_STROKES_H
#define CLV_RASTER_KERNEL_STROKES_H

#include "raster/kernel/depth.h"
#include "raster/kernel/shade.h"

// Before a pass paints its first stroke on a tile. False when memory runs out.
static bool start_strokes(clv_tile *tile)
{
    if (tile->strokes.count)
        return true;
    size_t count = cell_count(tile) * BLOCK_STAMPS;
    if (!make_aligned_room(tile, &tile->strokes, count))
        return false;
    memset(tile->strokes.items, 0xFF, count * sizeof *tile->strokes.items);
    tile->strokes.count = count;
    return true;
}

INLINE uint32_t stroke_of(const clv_tile *tile, uint32_t triangle)
{
    return tile->rules->strokes[triangle / 2];
}

INLINE void blend_stroke(clv_tile *tile, size_t sample_stamp, stamp_color source, ints mask,
                         mixing how, uint32_t stroke)
{
    stroke_samples *last = &tile->strokes.items[sample_stamp];
    stamp_color *color = &tile->color[sample_stamp];
    ints again = mask & (last->stroke == (int32_t)stroke) &
                 ((ints)color->red_blue == (ints)last->after.red_blue) &
                 ((ints)color->green_alpha == (ints)last->after.green_alpha);
    blend(color, last->before, again, REPLACE);
    blend(&last->before, *color, mask, REPLACE);
    blend(color, source, mask, how);
    blend(&last->after, *color, mask, REPLACE);
    last->stroke = pick_ints(mask, all_ints((int32_t)stroke), last->stroke);
}

// The surfaces must have their ranks.
static void paint_strokes(clv_tile *tile, hit_list *list, mixing how)
{
    if (!start_strokes(tile))
        return;
    size_t samples = (size_t)tile->samples;
    list_patches(tile, list);
    for (uint32_t first = 0; first < list->patch_count; first += GROUP_PATCHES) {
        stamp_color colors[GROUP_PATCHES];
        uint32_t count = CLV_MIN(list->patch_count - first, GROUP_PATCHES);
        shade_patches(tile, list, list->patches + first, count, colors);
        for (uint32_t i = 0; i < count; i++) {
            size_t index = list->patches[first + i] / BLOCK_STAMPS;
            uint32_t stamp = list->patches[first + i] % BLOCK_STAMPS;
            hit own = list->hits[index];
            uint32_t stroke = stroke_of(tile, (uint32_t)depth_plane_of(tile, own).rank);
            for (size_t sample = 0; sample < samples; sample++)
                blend_stroke(tile, (own.where.block * samples + sample) * BLOCK_STAMPS + stamp,
                             colors[i],
                             mask_of(stamp_lanes(list->covered[index * samples + sample], stamp)),
                             how, stroke);
        }
    }
}

#endif
