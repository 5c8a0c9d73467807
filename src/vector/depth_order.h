// Sorts faces with a BSP tree (Fuchs, Kedem and Naylor, 1980) that is traversed as it is built, and
// never kept. Planes stay planes in (x, y, inverse depth), so it is built there, where a plane
// along the view needs no order at all.
#ifndef CLV_VECTOR_DEPTH_ORDER_H
#define CLV_VECTOR_DEPTH_ORDER_H

#include "vector/depth_pyramid.h"
#include "vector/visibility.h"

// What the sorts of one figure share. They may run at once, on different faces.
typedef struct clv_depth_sorting {
    const clv_depth_pyramid *pyramid;
    bool *lost_some; // By face: the pyramid hid a part of it, which was dropped.
    uint64_t step_limit, fragment_limit;
    atomic_uint_least64_t steps, fragments;
} clv_depth_sorting;

// False when memory runs out. The caller frees `lost_some`.
bool clv_depth_sorting_start(clv_depth_sorting *sorting, const clv_depth_pyramid *pyramid);

static inline bool clv_depth_sorting_is_over_limit(const clv_depth_sorting *sorting)
{
    return sorting->steps > sorting->step_limit || sorting->fragments > sorting->fragment_limit;
}

// Appends fragments of the faces, from far to near. It stops short once it is over the limit. False
// when memory runs out.
bool clv_order_by_depth(clv_depth_sorting *sorting, const uint32_t *faces, size_t count,
                        clv_face_fragments *sorted);

#endif
