// Going through the things in a hierarchy of boxes that lie near a box or a segment.
#ifndef CLV_VECTOR_SCREEN_BVH_H
#define CLV_VECTOR_SCREEN_BVH_H

#include "compiled/cluster.h"

// Builds the hierarchy of `count` boxes, and takes them over. False when memory runs out, which is
// also what NULL boxes mean. Free it either way.
bool clv_hierarchy_build(clv_context *context, const clv_boxf *boxes, uint32_t count,
                         clv_clustering *index);
void clv_hierarchy_free(clv_clustering *index);

typedef struct clv_search {
    const clv_clustering *index;
    clv_box box;
    clv_plane line;
    double reach; // From `line`; 0 if there is none.
    uint32_t stack[CLV_CLUSTER_DEPTH + 1], depth;
    uint32_t next, end; // What is left of the leaf in hand.
    uint64_t steps;     // The boxes that it has looked at.
} clv_search;

// For the things that meet `box` in x and y, and reach up to its least z.
void clv_search_box(clv_search *search, const clv_clustering *index, clv_box box);

// For those that reach up to z = `floor`, and come within `reach` of a segment in x and y.
void clv_search_segment(clv_search *search, const clv_clustering *index, const clv_vec3 ends[2],
                        double reach, double floor);

// False after the last.
bool clv_search_next(clv_search *search, uint32_t *thing);

#endif
