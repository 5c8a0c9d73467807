// The convex polygon that a fragment stands for.
#ifndef CLV_BSP_FRAGMENT_H
#define CLV_BSP_FRAGMENT_H

#include "bsp/tree.h"
#include "geometry/clip.h"
#include "geometry/triangle.h"

// What made an edge: 0, 1 or 2 for the triangle's edge that leaves that corner, or this plus the
// index of a plane.
enum { CLV_EDGE_OF_CUT = 3 };

typedef struct clv_fragment_corner {
    clv_vec3 position;
    double weights[3]; // Of the triangle's corners.
    uint32_t edge;     // What made the edge that leaves this corner.
} clv_fragment_corner;

// Wound as its triangle is. Rounding can leave a sliver with fewer than three corners.
typedef struct clv_fragment_polygon {
    uint32_t count;
    clv_fragment_corner corners[CLV_MAX_FRAGMENT_CORNERS];
} clv_fragment_polygon;

// Clips a fragment's triangle by its cuts. The fragments on the two sides of a cut get the same new
// corners, bit for bit.
void clv_fragment_polygon_of(const clv_tree *tree, const clv_geometry *geometry, uint32_t fragment,
                             clv_fragment_polygon *polygon);

// The plane of a cut, turned so that what the cut keeps is in front.
static inline clv_plane clv_kept_side(const clv_tree *tree, clv_cut cut)
{
    clv_plane plane = clv_plane_widen(tree->planes[clv_cut_plane(cut)]);
    return clv_cut_keeps_back(cut) ? clv_plane_flip(plane) : plane;
}

// The `own` tolerance that the tree's builder gave a triangle.
static inline double clv_tolerance_in(const clv_tree *tree, const clv_vec3 corners[3])
{
    if (tree->has_one_tolerance)
        return tree->scales.epsilon;
    return clv_tolerance_at(&tree->scales, clv_extent_of(corners, 3), clv_longest_edge(corners))
        .own;
}

#endif
