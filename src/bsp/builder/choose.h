// Choosing a node's plane: candidates of several kinds compete on a sample of its shards.
#ifndef CLV_BSP_BUILDER_CHOOSE_H
#define CLV_BSP_BUILDER_CHOOSE_H

#include "bsp/builder/sample.h"

#include <cleave/compile.h>

// The next of a sequence of random numbers, by SplitMix64.
static inline uint64_t clv_next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

// What stays the same through a build.
typedef struct clv_chooser {
    clv_effort effort;
    // By the shards that a child gets: the cuts that it can be expected to need.
    float expected_cuts[CLV_MOST_SAMPLED + 1];
} clv_chooser;

void clv_chooser_start(clv_chooser *chooser, clv_effort effort, size_t shard_count);

// The choice depends only on the shards, the depth and the seed. `plane` is left alone if no
// candidate would do. `sample` is scratch space; false means that memory ran out.
bool clv_choose_plane(clv_context *context, const clv_chooser *chooser, clv_sample *sample,
                      clv_shards shards, uint32_t depth, uint64_t seed, clv_planef *plane);

#endif
