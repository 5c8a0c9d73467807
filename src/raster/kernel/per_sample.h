// Exact order with no tree: CLV_PER_SAMPLE.
//
// The surfaces that hide come first, and go through a depth buffer that also remembers which of
// them is nearest at each sample. So a tie is settled as the sorter would, in whatever order they
// arrive. What lies before them is then collected, and sorted when the pass ends.
#ifndef CLV_RASTER_KERNEL_PER_SAMPLE_H
#define CLV_RASTER_KERNEL_PER_SAMPLE_H

#include "raster/kernel/collect.h"

static void clear_occluders(clv_tile *tile)
{
    for (size_t sample_stamp = 0, sample_stamps = cell_count(tile) * BLOCK_STAMPS;
         sample_stamp < sample_stamps; sample_stamp++)
        tile->occluders.least[sample_stamp] = all_floats(NO_DEPTH);
    tile->occluders.cleared = true;
}

// Copies the planes of the batch in hand, since its surfaces will be overwritten.
static bool remember_planes(clv_tile *tile)
{
    occluders *known = &tile->occluders;
    uint32_t vectors = (tile->batch->count + LANES - 1) / LANES;
    if (known->first_plane == CLV_NONE) {
        if (!within_budget(tile) || !make_aligned_room(tile, &known->planes, vectors))
            return false;
        known->first_plane = (uint32_t)known->planes.count * LANES;
        known->planes.count += vectors;
    }
    for (uint32_t vector = 0; vector < vectors; vector++)
        if (tile->shapes[vector].ready & CLV_NEEDS_RANK)
            known->planes.items[known->first_plane / LANES + vector] =
                tile->surfaces.items[tile->first_surface / LANES + vector].depth;
    return true;
}

// Of the lanes in which a surface is close to the occluder, returns those where it lies behind.
static lane_set lose_ties(const clv_tile *tile, hit own, size_t sample_stamp, sample_points at,
                          lane_set lanes)
{
    words indices = tile->occluders.plane[sample_stamp];
    depth_plane plane = depth_plane_of(tile, own);
    depth_range range = range_at(&plane, at);
    lane_set lost = 0;
    for (lane_set alike; lanes; lanes &= ~alike) {
        uint32_t index = indices[first_of(lanes)];
        alike = lanes & lanes_of(indices == index);
        depth_plane other =
            depth_plane_in(&tile->occluders.planes.items[index / LANES], index % LANES);
        depth_range others = range_at(&other, at);
        lane_set tied = alike & lanes_of(range.least <= others.most);
        if (tied && are_parallel(&plane, &other)) {
            lost |= plane.rank < other.rank ? tied : 0;
        } else if (tied) {
            floats middle = range.least + range.most, other_middle = others.least + others.most;
            lost |= tied & lanes_of(compare_shapes(&plane, &other) < 0 ? middle <= other_middle
                                                                       : middle < other_middle);
        }
    }
    return lost;
}

INLINE void test_patches(clv_tile *tile, hit_list *list, bool writes, int samples)
{
    occluders *known = &tile->occluders;
    uint32_t to_plane = known->first_plane - tile->first_surface;
    for (size_t i = 0, count = list->patch_count; i < count; i++) {
        uint32_t index = list->patches[i] / BLOCK_STAMPS, stamp = list->patches[i] % BLOCK_STAMPS;
        hit own = list->hits[index];
        depth_plane plane = depth_plane_of(tile, own);
        CLV_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            size_t sample_stamp =
                ((size_t)own.where.block * samples + sample) * BLOCK_STAMPS + stamp;
            byte_set *covered = &list->covered[index * samples + sample];
            sample_points at = samples_of(tile, own.where, stamp, samples, sample);
            depth_range range = range_at(&plane, at);
            floats least = known->least[sample_stamp];
            ints behind = range.most < least;
            ints shows = mask_of(stamp_lanes(*covered, stamp)) & ~behind;
            // No range is wider than this. Where there is no occluder, the sum is NaN.
            floats most = least + (magnitude(least) + 1) * (5 * MOST_SLACK);
            lane_set close = lanes_of(shows & (range.least <= most));
            if (close) {
                behind |= mask_of(lose_ties(tile, own, sample_stamp, at, close));
                shows &= ~behind;
            }
            *covered &= ~cell_bits(lanes_of(behind), stamp);
            if (writes) {
                known->least[sample_stamp] = pick_floats(shows, range.least, least);
                known->plane[sample_stamp] =
                    (words)pick_ints(shows, (ints)all_words(own.surface + to_plane),
                                     (ints)known->plane[sample_stamp]);
            }
        }
    }
}

// Keeps the samples of the hits that lie before their occluders.
static void test_occluders(clv_tile *tile, hit_list *list)
{
    prepare(tile, list, ORDER_NEEDS);
    list_patches(tile, list);
    WITH_SAMPLES(test_patches, tile, list, false);
    drop_empty_hits(tile, list);
}

// The same, and there the hits become the occluders.
static void replace_occluders(clv_tile *tile, hit_list *list)
{
    prepare(tile, list, ORDER_NEEDS);
    assert(list->shader->hides && !tile->sorter.hits.count);
    if (!tile->occluders.cleared)
        clear_occluders(tile);
    if (!remember_planes(tile)) {
        clear_hits(list);
        return;
    }
    list_patches(tile, list);
    WITH_SAMPLES(test_patches, tile, list, true);
    drop_empty_hits(tile, list);
}

// Waiting saves shading what is covered later, but only while the surfaces stay in the cache.
static void limit_deferred(clv_tile *tile)
{
    enum { MOST_BYTES = 1 << 20 };
    if (tile->deferred.surface_count * sizeof(surfaces) < MOST_BYTES)
        return;
    replay(tile);
    open_all_samples(tile);
}

// Paints all that waits in a block.
static void sort_block(clv_tile *tile, block_place where)
{
    for (int sample = 0; sample < tile->samples; sample++)
        tile->sorter.closing[where.block * tile->samples + sample] = ALL_PIXELS;
    finish_block(tile, where);
}

static void sort_all_blocks(clv_tile *tile)
{
    const sorter *sort = &tile->sorter;
    uint32_t block = 0;
    for (uint32_t band = 0; sort->hits.count && band < (uint32_t)tile->bands; band++)
        for (uint32_t column = 0; column < (uint32_t)tile->columns; column++, block++)
            if (sort->last_hit[block] != CLV_NONE && tile->result == CLV_TILE_DONE)
                sort_block(tile, where_of(block, column, band));
}

#endif
