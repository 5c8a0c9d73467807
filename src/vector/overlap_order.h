// Undoes what cuts of a depth order it can. A fragment has to follow only the earlier ones that it
// overlaps, so they are sorted topologically (Kahn, "Topological Sorting of Large Networks", 1962):
// a whole sheet at a time where one waits for nothing, or else a whole facet.
#ifndef CLV_VECTOR_OVERLAP_ORDER_H
#define CLV_VECTOR_OVERLAP_ORDER_H

#include "vector/visibility.h"

typedef enum clv_overlap_result {
    CLV_OVERLAP_SORTED,
    CLV_OVERLAP_TOO_HEAVY, // It would take too long, and nothing has changed.
    CLV_OVERLAP_NO_MEMORY,
} clv_overlap_result;

// Takes fragments from far to near, and gives each a round from 0 up, in its `depth_layer`. Those
// of one round do not overlap, and none is covered by an earlier round. `sheets` is by face.
clv_overlap_result clv_order_by_overlap(const clv_visibility *visibility, const uint32_t *sheets,
                                        clv_face_fragments *sorted);

#endif
