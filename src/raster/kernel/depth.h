// The depth buffer, which a tile has only if some pass needs one.
//
// It holds the least inverse depth that a surface can have, and is tested with the greatest. So of
// two surfaces that tie, the later passes.
#ifndef CLV_RASTER_KERNEL_DEPTH_H
#define CLV_RASTER_KERNEL_DEPTH_H

#include "raster/kernel/patch.h"

// Returns the samples of a hit's cell that pass. Like plain shading, it takes all four stamps.
INLINE byte_set apply_depth_to_cell(clv_tile *tile, hit own, byte_set covered, clv_depth_test test,
                                    bool writes, int samples, int sample)
{
    size_t first_stamp_index = ((size_t)own.where.block * samples + sample) * BLOCK_STAMPS;
    floats *depth = &tile->depth[first_stamp_index], inverse_depth[BLOCK_STAMPS];
    const floats *tested = writes ? depth : &tile->tested_depth[first_stamp_index];
    depth_plane plane = depth_plane_of(tile, own);
    byte_set failed = 0;
    CLV_UNROLL
    for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++) {
        depth_range range = range_at(&plane, samples_of(tile, own.where, stamp, samples, sample));
        inverse_depth[stamp] = range.least;
        if (test == CLV_TEST_NONE)
            continue;
        ints fails =
            test == CLV_TEST_NEARER ? range.most < tested[stamp] : tested[stamp] != NO_DEPTH;
        failed |= cell_bits(lanes_of(fails), stamp);
        // What passes only by its slack must not push the buffer back.
        inverse_depth[stamp] = max_floats(inverse_depth[stamp], tested[stamp]);
    }
    if (writes) {
        ints masks[BLOCK_STAMPS];
        masks_of(covered, masks);
        CLV_UNROLL
        for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++)
            depth[stamp] = pick_floats(masks[stamp], inverse_depth[stamp], depth[stamp]);
    }
    return covered & ~failed;
}

INLINE void apply_depth_to(clv_tile *tile, hit_list *list, clv_depth_test test, bool writes,
                           int samples)
{
    for (uint32_t i = 0, count = list->count; i < count; i++)
        for (int sample = 0; sample < samples; sample++) {
            byte_set *covered = &list->covered[i * samples + sample];
            *covered =
                apply_depth_to_cell(tile, list->hits[i], *covered, test, writes, samples, sample);
        }
    if (test != CLV_TEST_NONE)
        drop_empty_hits(tile, list);
}

// The loop that depth-buffered passes spend their time in.
static void test_and_write_depth(clv_tile *tile, hit_list *list)
{
    prepare(tile, list, DEPTH_NEEDS);
    WITH_SAMPLES(apply_depth_to, tile, list, CLV_TEST_NEARER, true);
}

static void test_depth(clv_tile *tile, hit_list *list)
{
    if (list->shader->test == CLV_TEST_NONE)
        return;
    prepare(tile, list, DEPTH_NEEDS);
    apply_depth_to(tile, list, list->shader->test, false, tile->samples);
}

// The surfaces must be ready, since their batch may be gone.
static void write_depth(clv_tile *tile, hit_list *list)
{
    apply_depth_to(tile, list, CLV_TEST_NONE, true, tile->samples);
}

#endif
