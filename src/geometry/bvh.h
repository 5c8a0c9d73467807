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

// Empty when zeroed.
typedef struct clv_bvh {
    clv_context *context;
    const clv_boxf *boxes;         // One an item.
    uint32_t *order;               // The items' indices, so that each node has a range of them.
    uint32_t leaf_size;            // A node of at most this many items is a leaf.
    CLV_ARRAY(clv_bvh_node) nodes; // The root first. No items give no nodes.
} clv_bvh;

// Builds the hierarchy of `count` boxes, and takes them over. False when memory runs out, which is
// also what NULL boxes mean. Free it either way.
bool clv_bvh_build(clv_context *context, const clv_boxf *boxes, uint32_t count, uint32_t leaf_size,
                   clv_bvh *bvh);
void clv_bvh_free(clv_bvh *bvh);

// The same with a hierarchy for each of `tree_count` runs of the boxes, in order: tree i has those
// from starts[i] up to starts[i + 1]. roots[i] is its first node, unless it has no boxes.
bool clv_bvh_build_forest(clv_context *context, const clv_boxf *boxes, const uint32_t *starts,
                          uint32_t tree_count, uint32_t leaf_size, clv_bvh *bvh, uint32_t *roots);

static inline clv_boxf clv_boxf_union(clv_boxf a, clv_boxf b)
{
    return (clv_boxf){
        {CLV_MIN(a.min.x, b.min.x), CLV_MIN(a.min.y, b.min.y), CLV_MIN(a.min.z, b.min.z)},
        {CLV_MAX(a.max.x, b.max.x), CLV_MAX(a.max.y, b.max.y), CLV_MAX(a.max.z, b.max.z)}};
}

#endif
