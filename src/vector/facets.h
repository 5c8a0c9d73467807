// Pairs the faces that meet along an edge in the picture. An edge with no twin is a contour, and
// coplanar neighbours that should look alike form a facet, which is found by union-find.
#ifndef CLV_VECTOR_FACETS_H
#define CLV_VECTOR_FACETS_H

#include "vector/visibility.h"

// Fills in `contours`, `facets`, `patches` and `sheets`, and gives the faces of a facet their mean
// colour. False when memory runs out.
bool clv_find_facets(clv_visibility *visibility);

#endif
