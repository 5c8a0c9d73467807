// Puts the faces in order from far to near, with few cuts, for a figure that has too much overlap
// for its hidden surfaces to be removed. Its time follows the faces and their crossings, and not
// how deep they lie.
//
//     depth_pyramid.c    drops what lies too deep to show
//     components.c       orders the facets, but for those that cross or cover each other in a cycle
//     depth_order.c      cuts and sorts each such component with a BSP tree
//     overlap_order.c    rejoins what was cut to no purpose, and finds layers that do not overlap
#ifndef CLV_VECTOR_PAINTERS_ORDER_H
#define CLV_VECTOR_PAINTERS_ORDER_H

#include "vector/visibility.h"

enum { CLV_CROWD_FACES = 1 << 18 };

// Fills in `visible` and `has_whole_sheets`. Lines are left out. A figure of more than
// `crowd_faces` is rejoined one component at a time, since the overlaps between them outgrow their
// number.
bool clv_find_painters_order(clv_visibility *visibility, size_t crowd_faces, clv_error *error);

#endif
