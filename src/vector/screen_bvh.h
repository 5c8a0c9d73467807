// A bounding-volume hierarchy over boxes in the picture, and its traversal by a box or a segment.
#ifndef CLV_VECTOR_SCREEN_BVH_H
#define CLV_VECTOR_SCREEN_BVH_H

#include "geometry/bvh.h"

// Builds the hierarchy of `count` boxes, and takes them over. False when memory runs out, which is
// also what NULL boxes mean. Free it either way.
bool clv_screen_bvh_build(clv_context *context, const clv_boxf *boxes, uint32_t count,
                          clv_bvh *index);

typedef struct clv_screen_query {
    const clv_bvh *index;
    clv_box box;
    clv_plane line;
    double radius; // From `line`; 0 if there is none.
    uint32_t stack[CLV_BVH_DEPTH + 1], depth;
    uint32_t next, end; // What is left of the leaf in hand.
    uint64_t steps;     // The boxes that it has looked at.
} clv_screen_query;

// For the boxes that meet `box` in x and y, and reach up to its least z.
void clv_screen_query_box(clv_screen_query *query, const clv_bvh *index, clv_box box);

// For those that reach up to z = `floor`, and come within `radius` of a segment in x and y.
void clv_screen_query_segment(clv_screen_query *query, const clv_bvh *index, const clv_vec3 ends[2],
                              double radius, double floor);

// False after the last.
bool clv_screen_query_next(clv_screen_query *query, uint32_t *found);

#endif
