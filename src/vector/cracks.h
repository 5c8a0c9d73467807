// Tells the borders of a surface from the cracks in it. CAD programs mesh each patch by itself, so
// where a fillet meets its neighbour the corners often miss each other a little, or one side has
// more of them. Both sides then look like borders, though the surface goes on.
#ifndef CLV_VECTOR_CRACKS_H
#define CLV_VECTOR_CRACKS_H

#include "vector/edge_graph.h"

// Takes edges that have one wing, and appends those parts of them that no other carries on
// smoothly. False when memory runs out.
bool clv_add_borders(const clv_edge_graph *graph, const uint32_t *edges, size_t count,
                     clv_view_segments *segments);

#endif
