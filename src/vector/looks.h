// Chooses how each visible fragment is filled: with one colour, with gradients (gradients.c), or
// with an image (charts.c).
#ifndef CLV_VECTOR_LOOKS_H
#define CLV_VECTOR_LOOKS_H

#include "vector/display_list.h"
#include "vector/visibility.h"

// Fills in `looks`, and adds their paints to the figure. It may cut fragments. False when memory
// runs out.
bool clv_choose_looks(clv_visibility *visibility, clv_figure *figure);

#endif
