// Finding the vertices that are equal.
#ifndef CLV_GEOMETRY_NORMALS_WELD_H
#define CLV_GEOMETRY_NORMALS_WELD_H

#include "base/geometry.h"
#include "base/memory.h"

// Finds for each vertex the first that has the same position or, `in_full`, the same everything.
// False when memory runs out.
bool clv_weld(clv_context *context, const clv_geometry *geometry, bool in_full, uint32_t *first);

#endif
