// Undoes what cuts of the depth order it can. A fragment has to follow only the earlier ones that
// it overlaps, so they are sorted topologically (Kahn, "Topological Sorting of Large Networks",
// 1962), in rounds that each take the facets which wait for nothing.
#ifndef CLV_VECTOR_OVERLAP_ORDER_H
#define CLV_VECTOR_OVERLAP_ORDER_H

#include "vector/visibility.h"

// Fills in `visible` with all the faces, hidden or not, and a depth layer for each round.
bool clv_order_by_overlap(clv_visibility *visibility, clv_error *error);

#endif
