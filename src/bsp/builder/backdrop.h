// Backdrops: vast triangles, such as a floor, that pass through geometry of a finer scale.
//
// Their planes come first. Otherwise the model's planes would shred the floor, and could pass
// between it and a decal that its rounding has left a little way off it.
#ifndef CLV_BSP_BUILDER_BACKDROP_H
#define CLV_BSP_BUILDER_BACKDROP_H

#include "bsp/builder/shard.h"

// Gives the plane of the first backdrop among the shards. False if there is none.
bool clv_find_backdrop(const clv_geometry *geometry, const clv_scales *scales, clv_shards shards,
                       clv_planef *plane);

#endif
