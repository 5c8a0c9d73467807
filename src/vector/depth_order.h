// Sorts the faces with a BSP tree (Fuchs, Kedem and Naylor, 1980) that is traversed as it is built,
// and never kept. Planes stay planes in (x, y, inverse depth), so it is built there, where a plane
// along the view needs no order at all.
#ifndef CLV_VECTOR_DEPTH_ORDER_H
#define CLV_VECTOR_DEPTH_ORDER_H

#include "vector/visibility.h"

// Fills `sorted` with fragments of the faces, from far to near. The caller frees it either way.
bool clv_order_by_depth(const clv_visibility *visibility, clv_face_fragments *sorted,
                        clv_error *error);

#endif
