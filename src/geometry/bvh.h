// A binary bounding-volume hierarchy (BVH) over boxes.
#ifndef CLV_GEOMETRY_BVH_H
#define CLV_GEOMETRY_BVH_H

#include "base/memory.h"
#include "base/vector.h"

enum { CLV_BVH_DEPTH = 64 }; // No hierarchy is deeper.

// Nodes are stored depth first, so the first child follows its parent.
typedef struct clv_bvh_node {
    clv_boxf box;
    uint32_t first, count; // A range of the hierarchy's order. With at most its leaf size, a leaf.
    uint32_t second_child;
} clv_bvh_node;

// The caller fills in all but `nodes`, and frees that.
typedef struct clv_bvh {
    clv_context *context;
    const clv_boxf *boxes; // One a thing.
    uint32_t *order;       // Receives the things' indices, so that each cluster is a range of it.
    uint32_t leaf_size;    // A cluster of at most this many things is a leaf.
    CLV_ARRAY(clv_bvh_node) nodes;
} clv_bvh;

// Appends the hierarchy of `count` things from `first` on, root first. No things add no cluster.
// False when memory runs out.
bool clv_bvh_add_range(clv_bvh *clustering, uint32_t first, uint32_t count);

#endif
