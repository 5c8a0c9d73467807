// A bounding-volume hierarchy over boxes in the picture, and its traversal by a box or a segment.
// It is a clv_bvh collapsed to four children a node, whose boxes are tested together. With a
// ceiling, a query for a box works in any space.
#ifndef CLV_VECTOR_SCREEN_BVH_H
#define CLV_VECTOR_SCREEN_BVH_H

#include "geometry/bvh.h"

enum { CLV_SCREEN_BVH_WIDTH = 4 };

// Empty when zeroed.
typedef struct clv_screen_bvh {
    clv_context *context;
    // The boxes' indices, with neighbours in the picture close together. Queries that are made in
    // this order find what they read still in the cache.
    uint32_t *order;
    CLV_ARRAY(struct clv_screen_node) nodes; // The root first.
} clv_screen_bvh;

// Builds the hierarchy of `count` boxes, and frees them. False when memory runs out, which is also
// what NULL boxes mean. Free it either way.
bool clv_screen_bvh_build(clv_context *context, const clv_boxf *boxes, uint32_t count,
                          clv_screen_bvh *index);
void clv_screen_bvh_free(clv_screen_bvh *index);

typedef struct clv_screen_query {
    const clv_screen_bvh *index;
    clv_box box;
    clv_plane line;
    double radius; // From `line`; 0 if there is none.
    float ceiling; // A box must reach down to this z. It starts infinite.
    uint32_t stack[CLV_BVH_DEPTH * CLV_SCREEN_BVH_WIDTH], depth;
    uint64_t steps; // The boxes that it has looked at.
} clv_screen_query;

// For the boxes that meet `box` in x and y, and reach up to its least z, once it is rounded to
// floats.
void clv_screen_query_box(clv_screen_query *query, const clv_screen_bvh *index, clv_box box);

// For those that reach up to z = `floor`, and come within `radius` of a segment in x and y.
void clv_screen_query_segment(clv_screen_query *query, const clv_screen_bvh *index,
                              const clv_vec3 ends[2], double radius, double floor);

// For those that reach up to z = `floor`, and may meet a convex polygon in x and y.
void clv_screen_query_polygon(clv_screen_query *query, const clv_screen_bvh *index,
                              const clv_vec3 *corners, uint32_t count, double floor);

// They come in the hierarchy's order. False after the last.
bool clv_screen_query_next(clv_screen_query *query, uint32_t *found);

#endif
