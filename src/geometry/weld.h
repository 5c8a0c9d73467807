// Finding the vertices that are equal, with -0 equal to 0.
#ifndef CLV_GEOMETRY_WELD_H
#define CLV_GEOMETRY_WELD_H

#include "base/geometry.h"

// Gives each vertex the first that has the same values of the attributes in `compared`. Like the
// next, it is false when memory runs out.
bool clv_find_equal_vertices(clv_context *context, const clv_geometry *geometry,
                             clv_attribute_set compared, uint32_t *firsts);

// Keeps only the first of such vertices, in their order, and makes the triangles use it.
bool clv_weld(clv_context *context, clv_geometry *geometry, clv_attribute_set compared);

// Makes each corner use vertex numbers[v] in place of v.
void clv_renumber_corners(clv_context *context, const clv_geometry *geometry,
                          const uint32_t *numbers);

#endif
