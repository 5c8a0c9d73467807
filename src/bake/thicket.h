// A BSP tree, repacked for the many millions of rays of a bake.
//
// Each subtree gets a tight box, and each node takes in its descendants until it has four children,
// so that a ray tries four boxes or four triangles at once, in floats. That is many times faster
// than clv_tree_cast(). The price is that triangles overlap their neighbours by a hair, which light
// does not show.
#ifndef CLV_BAKE_THICKET_H
#define CLV_BAKE_THICKET_H

#include "base/memory.h"
#include "bsp/query.h"

enum { CLV_FORKS = 4 };

// An allocator need not align to a vector's size.
typedef float clv_four __attribute__((vector_size(CLV_FORKS * sizeof(float)), aligned(4)));

// A child is a fork's index or, with this bit, a tuft's.
#define CLV_TUFT_BIT 0x80000000U

typedef struct clv_packed_node {
    clv_four limits[2][3]; // Of each child's box: low and high, by axis. An unused one is empty.
    uint32_t children[CLV_FORKS];
} clv_packed_node;

// Triangles, each as a corner and the two edges from it, by axis. An unused one has no area.
typedef struct clv_tuft {
    clv_four corner[3], first[3], second[3];
    uint32_t triangles[CLV_FORKS];
} clv_tuft;

// Empty when zeroed. The first fork is the root.
typedef struct clv_thicket {
    CLV_ARRAY(clv_packed_node) forks;
    CLV_ARRAY(clv_tuft) tufts;
} clv_thicket;

// No more forks lie on a path: one for each node of the tree, and then the halving of a list.
enum { CLV_THICKET_DEPTH = CLV_MAX_TREE_DEPTH + 32 };

// False when memory runs out. Free the thicket whatever the result.
bool clv_thicket_build(clv_context *context, const clv_tree *tree, const clv_geometry *geometry,
                       clv_thicket *thicket);
void clv_thicket_free(clv_context *context, clv_thicket *thicket);

// Finds the nearest hit that the ray accepts or, with `any`, the first that it comes across.
bool clv_thicket_cast(const clv_thicket *thicket, const clv_ray_segment *ray, bool any,
                      clv_triangle_hit *hit);

#endif
