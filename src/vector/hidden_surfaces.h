// Hidden-surface removal in object space. Each face is cut along the boundaries that cross it: the
// contours of the surfaces in front, and the lines where surfaces pass through it. The number of
// surfaces in front changes only there (Appel, "The Notion of Quantitative Invisibility and the
// Machine Rendering of Solids", 1967). The cuts form a small BSP tree in the face's own plane, and
// a single point tells what occludes all of a leaf. Faces do not depend on each other.
#ifndef CLV_VECTOR_HIDDEN_SURFACES_H
#define CLV_VECTOR_HIDDEN_SURFACES_H

#include "vector/visibility.h"

// Fills in `visible` or, if that is too much work, sets `is_depth_sorted` and leaves it empty.
bool clv_remove_hidden_surfaces(clv_visibility *visibility, clv_error *error);

#endif
