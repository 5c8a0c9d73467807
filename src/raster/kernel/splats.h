// Crowds of points and sprites.
//
// A splat has one depth, so one sort puts a tile's splats in exact order, and each is blended as it
// comes. Translucent polygons have been collected by then. Those of a block are painted as the
// splats pass them, and only a splat that lies among them in depth has to be sorted sample by
// sample.
#ifndef CLV_RASTER_KERNEL_SPLATS_H
#define CLV_RASTER_KERNEL_SPLATS_H

#include "raster/kernel/flush.h"

#include <limits.h>

// Up to a batch of splats with one shader, from far to near.
typedef struct splat_batch {
    const clv_shader *shader;
    uint32_t count;
    bool is_flat; // Each has a single colour.
    VECTOR_ALIGNED uint32_t indices[CLV_BATCH_SIZE];
    boxes snapped[BATCH_VECTORS];      // In subpixels of the viewport.
    stamp_color colors[BATCH_VECTORS]; // If `is_flat`.
} splat_batch;

// Setting up -------------------------------------------------------------------------------------

// As a corner of a triangle is snapped.
INLINE ints snap_edge(words pixels, int side)
{
    floats from_centre =
        clamp_floats((floats)pixels - (float)side / 2, -CLV_GUARD_BAND, CLV_GUARD_BAND);
    return round_to_ints(from_centre * (float)CLV_SUBPIXELS) + side * HALF_PIXEL;
}

INLINE stamp_color flat_color(const clv_shading *shading, words vertex_color)
{
    shade color = all_shades(shading->color), emissive = all_shades(shading->emissive);
    CLV_UNROLL
    for (int channel = 0; channel < CHANNELS; channel++) {
        floats share = to_floats((ints)(vertex_color >> 8 * channel & 255)) / 255;
        if (channel < ALPHA)
            color.channel[channel] = color.channel[channel] * share + emissive.channel[channel];
        else if (alpha_varies(shading))
            color.channel[channel] *= share;
    }
    return pack(color);
}

// A sprite shows its texture once.
static void set_up_splat_attributes(const words sides[4], words vertex_color, surfaces *surface)
{
    const floats zero = {0}, one = all_floats(1);
    floats per_width = 1 / ((floats)sides[2] - (floats)sides[0]);
    floats per_height = 1 / ((floats)sides[3] - (floats)sides[1]);
    surface->total = (points){zero, zero, one};
    surface->uv[0][0] = surface->uv[1][0] =
        (attribute){{per_width, zero, zero},
                    (surface->origin_x + 0.5F - (floats)sides[0]) * per_width,
                    zero,
                    one};
    surface->uv[0][1] = surface->uv[1][1] =
        (attribute){{zero, per_height, zero},
                    (surface->origin_y + 0.5F - (floats)sides[1]) * per_height,
                    zero,
                    one};
    for (int channel = 0; channel < CHANNELS; channel++) {
        floats value = to_floats((ints)(vertex_color >> 8 * channel & 255)) / 255;
        surface->color[channel] = (attribute){{zero, zero, zero}, value, value, value};
    }
}

// Splats have no slack, so the sorter would give them the very order of their own sort.
INLINE void set_up_splats(clv_tile *tile, splat_batch *batch, uint32_t vector,
                          const clv_splat *splats, const clv_placed_part *parts)
{
    const clv_projection *projection = tile->rules->projection;
    const floats zero = {0};
    words sides[4], rest[4];
    load_columns(&splats->left, sizeof *splats, &batch->indices[(size_t)vector * LANES], sides);
    load_columns(&splats->inverse_depth, sizeof *splats, &batch->indices[(size_t)vector * LANES],
                 rest);
    boxes box = {snap_edge(sides[0], projection->width), snap_edge(sides[1], projection->height),
                 snap_edge(sides[2], projection->width), snap_edge(sides[3], projection->height)};
    batch->snapped[vector] = box;

    surfaces *surface = &tile->surfaces.items[vector];
    surface->origin_x = to_floats(max_ints(box.left >> CLV_SUBPIXEL_BITS, all_ints(0)));
    surface->origin_y = to_floats(max_ints(box.top >> CLV_SUBPIXEL_BITS, all_ints(0)));
    floats inverse_depth = (floats)rest[0];
    surface->depth = (depth_planes){.inverse_depth = {zero, zero, inverse_depth},
                                    .farthest = inverse_depth,
                                    .nearest = inverse_depth,
                                    .facing = {zero, zero, all_floats(1)},
                                    .triangle = rest[3]};
    for (int lane = 0; lane < LANES; lane++)
        surface->depth.submission[lane] = parts[rest[2][lane]].submission;
    tile->shapes[vector].ready = UINT32_MAX;
    if (batch->is_flat)
        batch->colors[vector] = flat_color(&batch->shader->shading, rest[1]);
    if (!batch->is_flat || is_cutout(batch->shader))
        set_up_splat_attributes(sides, rest[1], surface);
}

// Polygons among the splats ----------------------------------------------------------------------

// Holds every inverse depth that the sorter can find for a hit within its block.
static depth_window window_of(const clv_tile *tile, const depth_plane *plane, block_place where)
{
    float x = tile->pixel_x[where.column][0][0] - 0.5F - plane->origin_x;
    float y = tile->pixel_y[(size_t)where.band * BLOCK_STAMPS][0] - 0.5F - plane->origin_y;
    clv_vec3f slope = plane->inverse_depth;
    float across[2] = {x * slope.x, (x + BLOCK_WIDTH) * slope.x};
    float down[2] = {y * slope.y, (y + LANES) * slope.y};
    float least = CLV_MIN(across[0], across[1]) + slope.z + CLV_MIN(down[0], down[1]);
    float most = CLV_MAX(across[0], across[1]) + slope.z + CLV_MAX(down[0], down[1]);
    // What is not a number becomes the wider bound.
    least = CLV_MIN(CLV_MAX(least, plane->farthest), plane->nearest);
    most = CLV_MAX(CLV_MIN(most, plane->nearest), plane->farthest);
    float slack = 2 * (CLV_MAX(-least, most) * plane->slack_factor + plane->slack);
    return (depth_window){least - slack, most + slack};
}

// Lists a block's waiting hits in the sorter's `keys`, by the far ends of their windows.
static size_t list_waiting(clv_tile *tile, block_place where)
{
    sorter *sort = &tile->sorter;
    size_t count = 0;
    for (uint32_t index = sort->last_hit[where.block]; index != CLV_NONE;
         index = sort->earlier_hit.items[index]) {
        if (!make_room(tile, &sort->keys, 2 * count + 2))
            return 0;
        float least = window_of(tile, &sort->hits.items[index].plane, where).least;
        sort->keys.items[count++] = clv_keyed(clv_float_key(least), index);
    }
    if (count)
        clv_sort_keyed(sort->keys.items, sort->keys.items + count, count);
    return count;
}

// Makes some of the listed hits the block's only ones.
static void link_waiting(sorter *sort, uint32_t block, size_t first, size_t end)
{
    sort->last_hit[block] = CLV_NONE;
    for (size_t i = first; i < end; i++) {
        sort->earlier_hit.items[(uint32_t)sort->keys.items[i]] = sort->last_hit[block];
        sort->last_hit[block] = (uint32_t)sort->keys.items[i];
    }
}

// Paints the hits of a block that lie behind a splat and behind all the others, and moves the
// block's window on to the next. That takes in an eighth of what is left at least, which bounds the
// repeats.
static void advance_window(clv_tile *tile, block_place where, float inverse_depth)
{
    sorter *sort = &tile->sorter;
    uint32_t block = where.block;
    size_t count = list_waiting(tile, where), behind = 0;
    depth_window window = {INFINITY, NO_DEPTH};
    for (size_t i = 0; i < count; i++) {
        depth_window own =
            window_of(tile, &sort->hits.items[(uint32_t)sort->keys.items[i]].plane, where);
        if (own.least > window.most && window.most < inverse_depth) {
            behind = i;
            window.least = own.least;
        } else if (own.least > window.most && 8 * (i - behind) >= count - behind) {
            break;
        }
        window = (depth_window){CLV_MIN(own.least, window.least), CLV_MAX(own.most, window.most)};
    }
    if (window.most < inverse_depth) {
        behind = count;
        window = (depth_window){INFINITY, INFINITY};
    }
    tile->windows[block] = window;
    if (!behind)
        return;
    link_waiting(sort, block, behind, count);
    uint32_t waiting = sort->last_hit[block];
    link_waiting(sort, block, 0, behind);
    sort_block(tile, where);
    sort->last_hit[block] = waiting;
}

// Painting ---------------------------------------------------------------------------------------

INLINE stamp_color color_in_lane(const splat_batch *batch, uint32_t slot)
{
    const stamp_color *all = &batch->colors[slot / LANES];
    return (stamp_color){(shorts)all_words(((words)all->red_blue)[slot % LANES]),
                         (shorts)all_words(((words)all->green_alpha)[slot % LANES])};
}

// Whether a hit lies behind all that waits in its block, once what lies behind it has been painted.
INLINE bool comes_next(clv_tile *tile, hit own)
{
    const depth_window *window = &tile->windows[own.where.block];
    float inverse_depth =
        tile->surfaces.items[own.surface / LANES].depth.nearest[own.surface % LANES];
    if (inverse_depth > window->most)
        advance_window(tile, own.where, inverse_depth);
    return inverse_depth < window->least;
}

// The hit's patches have these colours or, if it is flat, all the first.
static void sort_splat(clv_tile *tile, hit_list *list, uint32_t index, const stamp_color *colors,
                       uint32_t patches, bool is_flat)
{
    sorter *sort = &tile->sorter;
    if (!make_room_for_hits(tile, 1, BLOCK_STAMPS))
        return;
    for (uint32_t i = 0; i < patches; i++)
        sort->colors.items[sort->colors.count + i] = colors[i];
    list_patches(tile, list);
    WITH_SAMPLES(keep_hits, tile, list, index, index + 1, is_flat);
}

// What a painted hit leaves besides its colour.
static void finish_splat(clv_tile *tile, const hit_list *list, uint32_t index)
{
    hit own = list->hits[index];
    depth_plane plane = depth_plane_of(tile, own);
    for (int sample = 0; list->shader->writes_depth && sample < tile->samples; sample++)
        apply_depth_to_cell(tile, own, list->covered[index * tile->samples + sample], CLV_TEST_NONE,
                            true, tile->samples, sample);
    for (uint32_t stamp = 0; tile->on_sample && stamp < BLOCK_STAMPS; stamp++)
        report_samples(tile, samples_of(tile, own.where, stamp, 1, 0),
                       stamp_lanes(list->covered[index], stamp), &plane, list->shader);
}

INLINE void paint_flat_splats(clv_tile *tile, const splat_batch *batch, mixing how, int samples)
{
    hit_list *list = &tile->pending;
    bool leaves_more = batch->shader->writes_depth || tile->on_sample;
    for (uint32_t i = 0; i < list->count; i++) {
        hit own = list->hits[i];
        stamp_color color = color_in_lane(batch, own.surface);
        if (!comes_next(tile, own)) {
            sort_splat(tile, list, i, &color, 1, true);
            continue;
        }
        for (int sample = 0; sample < samples; sample++) {
            size_t cell = (size_t)own.where.block * samples + sample;
            paint_flat_cell(&tile->color[cell * BLOCK_STAMPS], color,
                            list->covered[i * samples + sample], how);
        }
        if (leaves_more)
            finish_splat(tile, list, i);
    }
}

// A group of patches is shaded at once, and holds whole hits.
INLINE void paint_shaded_splats(clv_tile *tile, mixing how, int samples)
{
    hit_list *list = &tile->pending;
    bool leaves_more = list->shader->writes_depth || tile->on_sample;
    const patch_id *ids = list->patches;
    for (uint32_t left = list_patches(tile, list), count; left; left -= count, ids += count) {
        stamp_color colors[GROUP_PATCHES];
        count = CLV_MIN(left, GROUP_PATCHES);
        while (count < left && ids[count] / BLOCK_STAMPS == ids[count - 1] / BLOCK_STAMPS)
            count--;
        shade_patches(tile, list, ids, count, colors);
        for (uint32_t first = 0, end = 0; first < count; first = end) {
            uint32_t index = ids[first] / BLOCK_STAMPS;
            while (end < count && ids[end] / BLOCK_STAMPS == index)
                end++;
            if (!comes_next(tile, list->hits[index])) {
                sort_splat(tile, list, index, colors + first, end - first, false);
                continue;
            }
            for (uint32_t i = first; i < end; i++)
                blend_patch(tile, list, ids[i], colors[i], how, samples);
            if (leaves_more)
                finish_splat(tile, list, index);
        }
    }
}

INLINE void paint_splats(clv_tile *tile, const splat_batch *batch, int samples)
{
    mixing how = mixing_of(batch->shader);
    if (batch->is_flat && how == OVER)
        paint_flat_splats(tile, batch, OVER, samples);
    else if (batch->is_flat)
        paint_flat_splats(tile, batch, how, samples);
    else if (how == OVER)
        paint_shaded_splats(tile, OVER, samples);
    else
        paint_shaded_splats(tile, how, samples);
}

static void flush_splats(clv_tile *tile, const splat_batch *batch)
{
    hit_list *list = &tile->pending;
    if (!list->count)
        return;
    if (!tile->filled)
        fill(tile);
    tile->counts.covered = true;
    test_depth(tile, list);
    if (tile->occluders.cleared)
        test_occluders(tile, list);
    if (is_cutout(list->shader))
        cut_holes(tile, list);
    WITH_SAMPLES(paint_splats, tile, batch);
    clear_hits(list);
}

// Coverage ---------------------------------------------------------------------------------------

// The pixels of a block that lie in a rectangle of the tile's.
INLINE byte_set block_share(clv_rect pixels, int column, int band)
{
    int left = CLV_MAX(pixels.left - column * BLOCK_WIDTH, 0);
    int right = CLV_MIN(pixels.right - column * BLOCK_WIDTH, BLOCK_WIDTH);
    int top = CLV_MAX(pixels.top - band * LANES, 0),
        bottom = CLV_MIN(pixels.bottom - band * LANES, LANES);
    if (left >= right || top >= bottom)
        return 0;
    byte_set row = ((byte_set)1 << right) - ((byte_set)1 << left), each_row = ALL_PIXELS / 15;
    return row * each_row >> (LANES - bottom + top) * BLOCK_WIDTH << top * BLOCK_WIDTH;
}

// The pixels of the tile that have this sample in each box. One on its left or top is in.
INLINE boxes pixels_with_sample(const clv_tile *tile, boxes box, clv_sample_offset offset)
{
    clv_rect rect = tile->rect;
    int x = rect.left * CLV_SUBPIXELS + HALF_PIXEL + offset.x * (CLV_SUBPIXELS / 16) -
            (CLV_SUBPIXELS - 1);
    int y = rect.top * CLV_SUBPIXELS + HALF_PIXEL + offset.y * (CLV_SUBPIXELS / 16) -
            (CLV_SUBPIXELS - 1);
    return overlap((boxes){(box.left - x) >> CLV_SUBPIXEL_BITS, (box.top - y) >> CLV_SUBPIXEL_BITS,
                           (box.right - x) >> CLV_SUBPIXEL_BITS,
                           (box.bottom - y) >> CLV_SUBPIXEL_BITS},
                   all_boxes((clv_rect){0, 0, rect.right - rect.left, rect.bottom - rect.top}));
}

// Those of a block's pixels whose sample lies in the disc that fills a splat.
static byte_set within_disc(const clv_tile *tile, const splat_batch *batch, uint32_t slot,
                            int column, int band, clv_sample_offset offset, byte_set pixels)
{
    const boxes *box = &batch->snapped[slot / LANES];
    uint32_t lane = slot % LANES;
    // In half subpixels from its centre.
    int64_t radius = box->right[lane] - box->left[lane], step = (int64_t)2 * CLV_SUBPIXELS;
    int64_t left = step * (tile->rect.left + column * BLOCK_WIDTH) + step * (8 + offset.x) / 16 -
                   box->left[lane] - box->right[lane];
    int64_t top = step * (tile->rect.top + band * LANES) + step * (8 + offset.y) / 16 -
                  box->top[lane] - box->bottom[lane];
    for (byte_set rest = pixels; rest; rest &= rest - 1) {
        int bit = __builtin_ctzll(rest);
        int64_t x = left + step * (bit % BLOCK_WIDTH), y = top + step * (bit / BLOCK_WIDTH);
        pixels ^= (byte_set)(x * x + y * y > radius * radius) << bit;
    }
    return pixels;
}

INLINE void cover_splats(clv_tile *tile, const splat_batch *batch, int samples)
{
    hit_list *list = &tile->pending;
    boxes in_lanes[CLV_MAX_SAMPLES];
    for (uint32_t slot = 0; slot < batch->count; slot++) {
        uint32_t lane = slot % LANES;
        clv_rect pixels[CLV_MAX_SAMPLES], all = {INT_MAX, INT_MAX, 0, 0};
        for (int sample = 0; sample < samples; sample++) {
            boxes *own = &in_lanes[sample];
            if (!lane)
                *own = pixels_with_sample(tile, batch->snapped[slot / LANES],
                                          clv_sample_offset_of(samples, sample));
            pixels[sample] =
                (clv_rect){own->left[lane], own->top[lane], own->right[lane], own->bottom[lane]};
            all = clv_rect_union(all, pixels[sample]);
        }
        for (int band = all.top / LANES; band * LANES < all.bottom; band++) {
            if (list->count >= FULL_HITS)
                flush_splats(tile, batch);
            for (int column = all.left / BLOCK_WIDTH; column * BLOCK_WIDTH < all.right; column++) {
                byte_set covered[CLV_MAX_SAMPLES];
                for (int sample = 0; sample < samples; sample++)
                    covered[sample] = block_share(pixels[sample], column, band);
                for (int sample = 0; batch->shader->shading.is_round && sample < samples; sample++)
                    covered[sample] =
                        within_disc(tile, batch, slot, column, band,
                                    clv_sample_offset_of(samples, sample), covered[sample]);
                block_place where = where_of((uint32_t)(band * tile->columns + column),
                                             (uint32_t)column, (uint32_t)band);
                keep_hit(list, (hit){slot, where}, covered, samples);
            }
        }
    }
    flush_splats(tile, batch);
}

_Static_assert(FULL_HITS + MAX_COLUMNS <= MAX_HITS, "a list that is not full has room for a band");

// A tile's splats --------------------------------------------------------------------------------

// Takes the splats from the first of the keys on, as long as they have one shader.
static void fill_batch(const clv_tile *tile, splat_batch *batch, const uint64_t *keys, size_t count,
                       const clv_splat *splats, const clv_placed_part *parts)
{
    uint32_t shader = parts[splats[(uint32_t)keys[0]].part].faces.sides[0], slot = 0;
    for (; slot < CLV_MIN(count, CLV_BATCH_SIZE); slot++) {
        batch->indices[slot] = (uint32_t)keys[slot];
        if (parts[splats[batch->indices[slot]].part].faces.sides[0] != shader)
            break;
        __builtin_prefetch(&splats[(uint32_t)keys[CLV_MIN(slot + CLV_BATCH_SIZE, count - 1)]]);
    }
    for (batch->count = slot; slot % LANES; slot++)
        batch->indices[slot] = batch->indices[0];
    batch->shader = &tile->rules->shaders[shader];
    batch->is_flat = !(batch->shader->needs & (CLV_NEEDS_UVS | CLV_NEEDS_SECOND_UVS)) &&
                     batch->shader->fog.thickness == 0;
}

static void draw_splats(clv_tile *tile, const clv_splat *splats, uint32_t count,
                        const clv_placed_part *parts)
{
    assert(tile->rules->procedure == CLV_PER_SAMPLE);
    replay(tile);
    tile->surfaces.count = tile->first_surface = 0;
    tile->live_vectors = 0;
    if (!count || !make_room(tile, &tile->splat_keys, (size_t)2 * count) ||
        !make_aligned_room(tile, &tile->surfaces, BATCH_VECTORS))
        return;
    uint64_t *keys = tile->splat_keys.items;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = clv_keyed(clv_float_key(splats[i].inverse_depth), i);
    clv_sort_keyed(keys, keys + count, count);
    for (int block = 0; block < tile->columns * tile->bands; block++) {
        float limit = tile->sorter.last_hit[block] == CLV_NONE ? INFINITY : NO_DEPTH;
        tile->windows[block] = (depth_window){limit, limit};
    }

    splat_batch batch;
    for (uint32_t first = 0; first < count && tile->result == CLV_TILE_DONE; first += batch.count) {
        fill_batch(tile, &batch, keys + first, count - first, splats, parts);
        for (uint32_t vector = 0; vector * LANES < batch.count; vector++)
            set_up_splats(tile, &batch, vector, splats, parts);
        tile->pending.shader = batch.shader;
        WITH_SAMPLES(cover_splats, tile, &batch);
    }
    tile->counts.fragments += (uint64_t)2 * count; // As the triangles of quads.
}

#endif
