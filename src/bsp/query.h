// Rays and moving spheres against a tree's triangles, from either side. None of these allocates.
#ifndef CLV_BSP_QUERY_H
#define CLV_BSP_QUERY_H

#include "bsp/tree.h"

typedef struct clv_triangle_hit {
    double distance; // In lengths of the ray's direction.
    uint32_t triangle;
    double weights[3]; // Of the triangle's corners, at the point that was touched.
    bool from_behind;  // The triangle's back was struck.
} clv_triangle_hit;

// Whether a hit counts. It may be asked in any order, and more than once about one triangle.
typedef bool clv_hit_filter(void *user, const clv_triangle_hit *hit);

// The points origin + t direction, for t from `start` to `end`, which may be infinite.
typedef struct clv_ray_segment {
    clv_vec3 origin, direction;
    double start, end;
    clv_hit_filter *accepts; // NULL accepts every hit.
    void *user;
} clv_ray_segment;

// Finds the nearest hit. Of those at one distance, it is the last in input order. No ray slips
// between triangles that share an edge.
bool clv_tree_cast(const clv_tree *tree, const clv_geometry *geometry, const clv_ray_segment *ray,
                   clv_triangle_hit *hit);

// Whether there is any hit: the quicker question, for shadows.
bool clv_tree_blocks(const clv_tree *tree, const clv_geometry *geometry,
                     const clv_ray_segment *ray);

// Finds the first triangle that a sphere touches as its centre follows the ray. One that it already
// overlaps at `start` counts only if the sphere is moving further into it.
//
// The ray and the radius are in the coordinates that `placement` takes the tree's to, so the tree
// may be stretched. NULL leaves it in place.
bool clv_tree_sweep(const clv_tree *tree, const clv_geometry *geometry, const clv_affine *placement,
                    const clv_ray_segment *ray, double radius, clv_triangle_hit *hit);

#endif
