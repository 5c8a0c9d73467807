// Orders the facets from far to near without cutting any, and finds those for which no such order
// exists: the strongly connected components of the graph of what covers what (Snyder and Lengyel,
// "Visibility Sorting and Compositing without Splitting for Image Layer Decompositions", 1998).
//
// That graph grows with the overlap, so it is never built. As in Newell, Newell and Sancha, "A
// Solution to the Hidden Surface Problem" (1972), the facets are taken by their farthest depth, and
// each is compared only with those that are still waiting and within its own range of depths.
#ifndef CLV_VECTOR_COMPONENTS_H
#define CLV_VECTOR_COMPONENTS_H

#include "vector/depth_pyramid.h"
#include "vector/visibility.h"

typedef struct clv_component_run {
    uint32_t first_face, face_count;
    bool has_cycle; // Otherwise it is one facet, whose faces do not overlap.
} clv_component_run;

// Empty when zeroed.
typedef struct clv_components {
    CLV_ARRAY(clv_component_run) runs; // From far to near.
    CLV_ARRAY(uint32_t) faces;
} clv_components;

// Leaves out lines, and the faces that the pyramid hides. False when memory runs out.
bool clv_find_components(const clv_visibility *visibility, const clv_depth_pyramid *pyramid,
                         clv_components *components);

#endif
