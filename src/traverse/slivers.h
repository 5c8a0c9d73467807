// Finding the triangles that only snapping would let show.
#ifndef CLV_TRAVERSE_SLIVERS_H
#define CLV_TRAVERSE_SLIVERS_H

#include "traverse/plan.h"

// Of these slots of a batch, those that are seen edge-on and fill no gap between other surfaces.
// Only samples in `rect` are considered.
uint64_t clv_stray_slivers(const clv_plan *plan, uint32_t placement, const clv_batch *batch,
                           clv_rect rect, uint64_t slots);

#endif
