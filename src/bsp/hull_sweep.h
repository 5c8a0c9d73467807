// A box, a sphere or a point that moves along a line, against a level's clipping hull.
//
// The hull says only where a box of one size, the player's, would overlap something. That is the
// whole answer for a box of that size, and a larger one has such a box in each of its corners.
// Anything smaller is stopped where no player could cover it, unless that is only a gap between the
// walls of the level's own tree.
#ifndef CLV_BSP_HULL_SWEEP_H
#define CLV_BSP_HULL_SWEEP_H

#include "bsp/box_sweep.h"

// The box is rounded by `radius`, so a sphere is one of no size. False if it meets nothing up to
// `end`. What starts in the solid can leave it.
bool clv_box_meets_hull(const clv_moving_box *box, double radius, const clv_volumes_def *def,
                        double end, clv_box_contact *contact);

#endif
