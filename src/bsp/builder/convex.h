// Finding the sets of shards that need no more planes.
#ifndef CLV_BSP_BUILDER_CONVEX_H
#define CLV_BSP_BUILDER_CONVEX_H

#include "bsp/builder/shard.h"

// The test is quadratic, so larger sets are split without it.
enum { CLV_MAX_CONVEX_SHARDS = 128 };

typedef enum clv_patch_shape {
    CLV_PATCH_OTHER,
    CLV_PATCH_WALL,   // Best split by the plane of `host`, which cuts none of them.
    CLV_PATCH_CONVEX, // As CLV_CONVEX_LEAF describes.
} clv_patch_shape;

typedef struct clv_patch {
    const clv_shard *host;                // Not a needle. NULL only for a convex patch.
    bool faces_in[CLV_MAX_CONVEX_SHARDS]; // By shard, for a convex patch that has a host.
} clv_patch;

clv_patch_shape clv_examine_patch(clv_shards shards, clv_patch *patch);

#endif
