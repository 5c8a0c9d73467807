// Turning a plan's steps into batches, within one tile.
#ifndef CLV_TRAVERSE_TILED_WALK_H
#define CLV_TRAVERSE_TILED_WALK_H

#include "traverse/batch.h"

// Takes some of the plan's steps, by index, or with NULL the first `count`.
void clv_walk_tile(clv_walker *walker, const uint32_t *indices, size_t count);

#endif
