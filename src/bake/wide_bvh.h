// A four-wide BVH for the many millions of rays of a bake, collapsed from a BSP tree.
//
// Each subtree gets a tight box, and each node takes in its descendants until it has four children,
// so that a ray tries four boxes or four triangles at once, in floats. That is many times faster
// than a clv_ray_query. The price is that triangles overlap their neighbours by a hair, which light
// does not show.
//
// It is not made from a clv_bvh. Split by position alone, real levels baked up to a fifth more
// slowly, and some texels changed, since the order of the leaves decides between equal hits.
#ifndef CLV_BAKE_WIDE_BVH_H
#define CLV_BAKE_WIDE_BVH_H

#include "base/memory.h"
#include "bsp/tree.h"
#include "geometry/ray.h"

enum { CLV_BVH_WIDTH = 4 };

// An allocator need not align to a vector's size.
typedef float clv_wide_floats
    __attribute__((vector_size(CLV_BVH_WIDTH * sizeof(float)), aligned(4)));

// A child is a node's index or, with this bit, a leaf's.
#define CLV_LEAF_BIT 0x80000000U

typedef struct clv_wide_node {
    clv_wide_floats
        limits[2][3]; // Of each child's box: low and high, by axis. An unused one is empty.
    uint32_t children[CLV_BVH_WIDTH];
} clv_wide_node;

// Triangles, each as a corner and the two edges from it, by axis. An unused one has no area.
typedef struct clv_wide_leaf {
    clv_wide_floats corner[3], first[3], second[3];
    uint32_t triangles[CLV_BVH_WIDTH];
} clv_wide_leaf;

// Empty when zeroed. The first node is the root.
typedef struct clv_wide_bvh {
    CLV_ARRAY(clv_wide_node) nodes;
    CLV_ARRAY(clv_wide_leaf) leaves;
} clv_wide_bvh;

// No more nodes lie on a path: one for each node of the tree, and then the halving of a list.
enum { CLV_WIDE_BVH_DEPTH = CLV_MAX_TREE_DEPTH + 32 };

// False when memory runs out. Free it whatever the result.
bool clv_wide_bvh_build(clv_context *context, const clv_tree *tree, const clv_geometry *geometry,
                        clv_wide_bvh *bvh);
void clv_wide_bvh_free(clv_context *context, clv_wide_bvh *bvh);

// Finds the nearest hit that the ray accepts or, with `any`, the first that it comes across.
bool clv_wide_bvh_cast(const clv_wide_bvh *bvh, const clv_ray_segment *ray, bool any,
                       clv_triangle_hit *hit);

#endif
