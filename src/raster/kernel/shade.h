// From a shading state to colours. A triangle is shaded once a pixel, at its centre.
#ifndef CLV_RASTER_KERNEL_SHADE_H
#define CLV_RASTER_KERNEL_SHADE_H

#include "raster/kernel/shade_any.h"
#include "raster/kernel/shade_baked.h"
#include "raster/kernel/shade_lit.h"
#include "raster/kernel/shade_sky.h"

// For at most GROUP_PATCHES.
static void shade_patches(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                          uint32_t count, stamp_color *colors)
{
    if (list->shader->sky)
        shade_sky(tile, list, ids, count, colors);
    else if (list->shader->shading.lighting == CLV_LIGHTING_LIGHTS)
        shade_lit(tile, list, ids, count, colors);
    else if (is_plain(list->shader))
        shade_plainly(tile, list, ids, count, colors);
    else if (is_simple(list->shader) && list->shader->shading.texture.source == CLV_TEXELS_STORED)
        shade_textured(tile, list, ids, count, colors);
    else if (is_baked_wall(list->shader))
        shade_baked(tile, list, ids, count, colors);
    else
        shade_in_floats(tile, list, ids, count, colors);
    if (list->shader->fog.thickness > 0)
        apply_fog(tile, list, ids, count, colors);
}

// Cut-outs ---------------------------------------------------------------------------------------

INLINE bool is_cutout(const clv_shader *shader)
{
    return shader->shading.alpha == CLV_ALPHA_CUTOUT;
}

// Takes the holes of a cut-out away from the hits.
static void cut_holes(clv_tile *tile, hit_list *list)
{
    uint32_t count = list_patches(tile, list);
    // An alpha that equals the cutoff is kept, even if filtering has rounded it down.
    float least_kept = list->shader->shading.cutoff * (1 - 0x1p-12F);
    prepare(tile, list, list->shader->needs | CLV_NEEDS_WEIGHTS);
    for (uint32_t first = 0; first < count; first += GROUP_PATCHES) {
        shading_job job;
        start_shading(&job, tile, list, list->patches + first,
                      CLV_MIN(count - first, GROUP_PATCHES));
        for (uint32_t i = 0; i < job.group.count; i++) {
            const patch *at = &job.group.patches[i];
            lane_set holes = lanes_of(job.colors[i].channel[ALPHA] < least_kept);
            for (int sample = 0; sample < tile->samples; sample++)
                list->covered[at->index * tile->samples + sample] &= ~cell_bits(holes, at->stamp);
        }
    }
    drop_empty_hits(tile, list);
}

#endif
