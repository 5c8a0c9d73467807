// Lists the surfaces: a group for each depth layer and opacity, and in it a path for each colour.
#ifndef CLV_VECTOR_FILLS_H
#define CLV_VECTOR_FILLS_H

#include "vector/display_list.h"
#include "vector/visibility.h"

// Appends them with the points and strokes in their places among them. False when memory runs out.
bool clv_list_fills(const clv_visibility *visibility, clv_figure *figure);

#endif
