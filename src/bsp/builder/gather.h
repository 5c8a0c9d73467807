// The first pass: a shard for each triangle, in an order that depends only on where they lie.
#ifndef CLV_BSP_BUILDER_GATHER_H
#define CLV_BSP_BUILDER_GATHER_H

#include "bsp/builder/shard.h"

// `box` holds the triangles, of which the collapsed ones are left out. Returns the block that holds
// the shards, or NULL when memory runs out. The caller frees it and, even after a failure,
// `shards->items`.
void *clv_gather_shards(clv_context *context, const clv_geometry *geometry, clv_box box,
                        const clv_scales *scales, clv_shards *shards);

#endif
