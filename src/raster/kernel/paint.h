// Putting colour on a tile's samples.
#ifndef CLV_RASTER_KERNEL_PAINT_H
#define CLV_RASTER_KERNEL_PAINT_H

#include "raster/kernel/strokes.h"

INLINE void blend_patch(clv_tile *tile, const hit_list *list, patch_id id, stamp_color color,
                        mixing how, int samples)
{
    size_t index = id / BLOCK_STAMPS, block = list->hits[index].where.block;
    uint32_t stamp = id % BLOCK_STAMPS;
    CLV_UNROLL
    for (int sample = 0; sample < samples; sample++)
        blend(&tile->color[(block * samples + sample) * BLOCK_STAMPS + stamp], color,
              mask_of(covered_lanes(list, id, samples, sample)), how);
}

INLINE void paint_shaded(clv_tile *tile, hit_list *list, mixing how, int samples)
{
    list_patches(tile, list);
    for (uint32_t first = 0; first < list->patch_count; first += GROUP_PATCHES) {
        stamp_color colors[GROUP_PATCHES];
        uint32_t count = CLV_MIN(list->patch_count - first, GROUP_PATCHES);
        shade_patches(tile, list, list->patches + first, count, colors);
        for (uint32_t i = 0; i < count; i++)
            blend_patch(tile, list, list->patches[first + i], colors[i], how, samples);
    }
}

// Dimming the light to nothing outside the mask is cheaper than masking the colour that it gives.
INLINE void blend_dimmed(stamp_color *sample_stamp, stamp_color base, ints light, ints mask,
                         mixing how)
{
    if (how == REPLACE)
        blend(sample_stamp, dimmed(base, light), mask, how);
    else
        *sample_stamp = mix(*sample_stamp, dimmed(base, light & mask),
                            alpha_of(dimmed(base, ~(ints){0})) & (shorts)mask, how);
}

// Where most of a block is covered, plain shading is so cheap that doing all four stamps costs
// less than choosing among them.
INLINE bool fills_blocks(const clv_tile *tile, hit_list *list)
{
    return 2 * list_patches(tile, list) >= (LANES == 16 ? 5 : 4) * list->count;
}

INLINE void paint_plain_blocks(clv_tile *tile, const hit_list *list, mixing how, int samples)
{
    stamp_color base = base_color(list->shader);
    for (uint32_t i = 0, count = list->count; i < count; i++) {
        hit own = list->hits[i];
        ints lights[BLOCK_STAMPS], masks[BLOCK_STAMPS];
        CLV_UNROLL
        for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++)
            lights[stamp] = plain_light(tile, own, stamp);
        for (int sample = 0; sample < samples; sample++) {
            stamp_color *sample_stamps =
                &tile->color[((size_t)own.where.block * samples + sample) * BLOCK_STAMPS];
            masks_of(list->covered[i * samples + sample], masks);
            CLV_UNROLL
            for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++)
                blend_dimmed(&sample_stamps[stamp], base, lights[stamp], masks[stamp], how);
        }
    }
}

INLINE void paint_plain_patches(clv_tile *tile, const hit_list *list, mixing how, int samples)
{
    stamp_color base = base_color(list->shader);
    for (size_t i = 0, count = list->patch_count; i < count; i++) {
        patch_id id = list->patches[i];
        hit own = list->hits[id / BLOCK_STAMPS];
        ints light = plain_light(tile, own, id % BLOCK_STAMPS);
        stamp_color *first =
            &tile->color[(size_t)own.where.block * samples * BLOCK_STAMPS + id % BLOCK_STAMPS];
        CLV_UNROLL
        for (int sample = 0; sample < samples; sample++)
            blend_dimmed(first + (size_t)sample * BLOCK_STAMPS, base, light,
                         mask_of(covered_lanes(list, id, samples, sample)), how);
    }
}

// The commonest work of a depth buffer, at once: a plain, opaque colour under the headlight.
INLINE void test_and_paint_stamps(clv_tile *tile, hit own, stamp_color base, ints *masks,
                                  uint32_t first_stamp, uint32_t stamps)
{
    size_t first_stamp_index = (size_t)own.where.block * BLOCK_STAMPS + first_stamp;
    ints lights[BLOCK_STAMPS];
    floats inverse_depth[BLOCK_STAMPS], *depth = &tile->depth[first_stamp_index];
    CLV_UNROLL
    for (uint32_t i = 0; i < stamps; i++)
        lights[i] = plain_light(tile, own, first_stamp + i);
    depth_plane plane = depth_plane_of(tile, own);
    CLV_UNROLL
    for (uint32_t i = 0; i < stamps; i++) {
        depth_range range = range_at(&plane, samples_of(tile, own.where, first_stamp + i, 1, 0));
        inverse_depth[i] = range.least;
        masks[i] &= ~(range.most < depth[i]);
    }
    // A mask makes an inverse depth NaN, which the maximum passes over.
    CLV_UNROLL
    for (uint32_t i = 0; i < stamps; i++)
        depth[i] = max_floats((floats)((ints)inverse_depth[i] | ~masks[i]), depth[i]);
    CLV_UNROLL
    for (uint32_t i = 0; i < stamps; i++)
        blend_dimmed(&tile->color[first_stamp_index + i], base, lights[i], masks[i], REPLACE);
}

static void test_and_paint_plain(clv_tile *tile, hit_list *list)
{
    stamp_color base = base_color(list->shader);
    ints masks[BLOCK_STAMPS];
    if (fills_blocks(tile, list)) {
        for (uint32_t i = 0, count = list->count; i < count; i++) {
            masks_of(list->covered[i], masks);
            test_and_paint_stamps(tile, list->hits[i], base, masks, 0, BLOCK_STAMPS);
        }
        return;
    }
    for (size_t i = 0, count = list->patch_count; i < count; i++) {
        uint32_t index = list->patches[i] / BLOCK_STAMPS, stamp = list->patches[i] % BLOCK_STAMPS;
        masks[0] = mask_of(covered_lanes(list, list->patches[i], 1, 0));
        test_and_paint_stamps(tile, list->hits[index], base, masks, stamp, 1);
    }
}

INLINE const attribute *headlight_of(const clv_tile *tile, uint32_t surface)
{
    return &tile->surfaces.items[surface / LANES].headlight;
}

// Whether each triangle of the list has a single colour.
static bool is_flat(const clv_tile *tile, const hit_list *list)
{
    if (!is_plain(list->shader))
        return false;
    for (uint32_t i = 0, last = CLV_NONE; list->shader->needs && i < list->count; i++) {
        if (list->hits[i].surface == last)
            continue;
        last = list->hits[i].surface;
        const attribute *light = headlight_of(tile, last);
        if (light->low[last % LANES] != light->high[last % LANES])
            return false;
    }
    return true;
}

INLINE void paint_flat_cell(stamp_color *sample_stamps, stamp_color color, byte_set covered,
                            mixing how)
{
    if (covered == ALL_PIXELS) {
        CLV_UNROLL
        for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++)
            sample_stamps[stamp] = mix(sample_stamps[stamp], color, alpha_of(color), how);
        return;
    }
    ints masks[BLOCK_STAMPS];
    masks_of(covered, masks);
    CLV_UNROLL
    for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++)
        blend(&sample_stamps[stamp], color, masks[stamp], how);
}

// With nothing to interpolate, a block is painted at once.
INLINE void paint_flat(clv_tile *tile, const hit_list *list, mixing how, int samples)
{
    stamp_color base = base_color(list->shader), color = base;
    for (uint32_t i = 0, last = CLV_NONE; i < list->count; i++) {
        if (list->hits[i].surface != last && list->shader->needs) {
            last = list->hits[i].surface;
            color =
                dimmed(base, light_bits(all_floats(headlight_of(tile, last)->low[last % LANES])));
        }
        for (int sample = 0; sample < samples; sample++) {
            size_t cell = (size_t)list->hits[i].where.block * samples + sample;
            paint_flat_cell(&tile->color[cell * BLOCK_STAMPS], color,
                            list->covered[i * samples + sample], how);
        }
    }
}

INLINE void paint_as(clv_tile *tile, hit_list *list, mixing how, int samples)
{
    if (is_flat(tile, list))
        paint_flat(tile, list, how, samples);
    else if (!is_plain(list->shader))
        paint_shaded(tile, list, how, samples);
    else if (fills_blocks(tile, list))
        paint_plain_blocks(tile, list, how, samples);
    else
        paint_plain_patches(tile, list, how, samples);
}

// The surfaces must be ready for the shader.
static void paint_hits(clv_tile *tile, hit_list *list)
{
    mixing how = mixing_of(list->shader);
    if (list->shader->shading.is_stroke) {
        paint_strokes(tile, list, how);
    } else if (how == REPLACE) {
        WITH_SAMPLES(paint_as, tile, list, REPLACE);
    } else if (how == OVER) {
        WITH_SAMPLES(paint_as, tile, list, OVER);
    } else {
        paint_shaded(tile, list, how, tile->samples);
    }
}

// A callback is for one sample a pixel.
static void report_samples(const clv_tile *tile, sample_points at, lane_set lanes,
                           const depth_plane *plane, const clv_shader *shader)
{
    floats inverse_depth = inverse_depth_at(plane, at.x - plane->origin_x, at.y - plane->origin_y);
    for (; lanes; lanes &= lanes - 1) {
        int lane = first_of(lanes);
        tile->on_sample(tile->sample_user, (int)at.x[lane], (int)at.y[lane], plane->rank,
                        inverse_depth[lane], !shader->shading.translucent);
    }
}

static void report_hits(clv_tile *tile, hit_list *list)
{
    uint32_t count = list_patches(tile, list);
    prepare(tile, list, ORDER_NEEDS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = list->patches[i] / BLOCK_STAMPS, stamp = list->patches[i] % BLOCK_STAMPS;
        depth_plane plane = depth_plane_of(tile, list->hits[index]);
        report_samples(tile, samples_of(tile, list->hits[index].where, stamp, 1, 0),
                       stamp_lanes(list->covered[index], stamp), &plane, list->shader);
    }
}

#endif
