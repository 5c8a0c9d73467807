// The distinct corners of the polygons whose junctions are to be closed, and a search for those
// that lie on an edge.
#ifndef CLV_COMPILED_CORNER_H
#define CLV_COMPILED_CORNER_H

#include "compiled/merged_mesh.h"

typedef struct clv_corner {
    clv_vec3f position;
    // How far away another corner or an edge still counts as touching it. It is less for a corner
    // of a small triangle, so that fine detail in a large scene keeps its shape.
    float reach;
    float limit;        // At most `reach`: that of its scale, which only rounding may exceed.
    uint32_t welded_to; // Itself, or an earlier corner that has taken its place.
} clv_corner;

// Corners are sorted by position, so nothing about them depends on the order of the input.
typedef struct clv_corners {
    CLV_ARRAY(clv_corner) all;
    uint32_t *of_vertex; // Each vertex's corner after welding, or CLV_NONE if it takes no part.
    clv_bvh hierarchy;
    double epsilon; // The largest reach.
    // Falls with each corner that a search looks at. Once it is negative, searches find nothing.
    int64_t effort_left;
} clv_corners;

// Finds the corners, and welds those that touch. False when memory runs out. Free them either way.
bool clv_corners_gather(clv_context *context, const clv_merged_mesh *merged, clv_corners *corners);
void clv_corners_free(clv_context *context, clv_corners *corners);

// Hears of a corner that lies `fraction` of the way along an edge. False stops the search.
typedef bool clv_corner_visitor(void *data, uint32_t corner, double fraction);

// Visits, in a fixed order, the corners that touch the edge between two others. False if it was
// stopped.
bool clv_corners_on_edge(clv_corners *corners, uint32_t from, uint32_t to,
                         clv_corner_visitor *visit, void *data);

#endif
