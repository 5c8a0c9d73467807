// Undoes what cuts of the depth order it can. A piece has to follow only the earlier ones that it
// overlaps, so they are sorted topologically (Kahn, "Topological Sorting of Large Networks", 1962),
// in rounds that each take the facets which wait for nothing.
#ifndef CLV_VECTOR_OVERLAP_ORDER_H
#define CLV_VECTOR_OVERLAP_ORDER_H

#include "vector/visibility.h"

// Fills in `peeled` with all the faces, hidden or not, and a level for each round.
bool clv_figure_stack(clv_figure *figure, clv_error *error);

#endif
