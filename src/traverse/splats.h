// The points and sprites of a pass that sorts samples, projected and binned by tile.
#ifndef CLV_TRAVERSE_SPLATS_H
#define CLV_TRAVERSE_SPLATS_H

#include "traverse/plan.h"

// Fills in the plan's `splats`, for square tiles that are counted row by row. False when memory
// runs out.
bool clv_bin_splats(clv_plan *plan, int tile_side);

#endif
