// The lines along which surfaces pass through each other. Each of two triangles meets the other's
// plane in a segment, and they share what those have in common (Möller, "A Fast Triangle-Triangle
// Intersection Test", 1997).
#ifndef CLV_VECTOR_INTERSECTIONS_H
#define CLV_VECTOR_INTERSECTIONS_H

#include "base/error.h"
#include "vector/edge_graph.h"

// Appends them, but for those along an edge that `is_outlined`.
bool clv_add_intersections(const clv_edge_graph *graph, clv_view_segments *segments,
                           clv_error *error);

#endif
