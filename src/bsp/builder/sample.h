// An even sample of a node's shards, laid out for counting them against several planes at once.
#ifndef CLV_BSP_BUILDER_SAMPLE_H
#define CLV_BSP_BUILDER_SAMPLE_H

#include "bsp/builder/shard.h"

enum { CLV_MOST_SAMPLED = 1024, CLV_PLANE_BATCH = 8 };

// Four corners of a shard, some of which may be repeats.
typedef struct clv_quartet {
    clv_vec3f corners[4];
    bool continues; // The next one is of the same shard.
} clv_quartet;

// Empty when zeroed. Coordinates are in a typical shard's tolerances from `origin`, so floats do at
// any scale.
typedef struct clv_sample {
    CLV_ARRAY(clv_quartet) quartets;
    uint32_t count; // Of shards.
    clv_vec3 origin;
    double scale;
} clv_sample;

// A plane that has not been rounded yet.
typedef struct clv_candidate {
    clv_vec3 point;
    clv_vec3 normal; // Of unit length.
} clv_candidate;

// For each plane of a batch, how many shards reach in front of it, behind it, and both.
typedef struct clv_tallies {
    int32_t front[CLV_PLANE_BATCH], back[CLV_PLANE_BATCH], cut[CLV_PLANE_BATCH];
} clv_tallies;

// Takes at most `most` shards. False when memory runs out.
bool clv_sample_take(clv_context *context, clv_sample *sample, clv_shards shards, size_t most);

void clv_sample_count(const clv_sample *sample, const clv_candidate planes[CLV_PLANE_BATCH],
                      clv_tallies *tallies);

#endif
