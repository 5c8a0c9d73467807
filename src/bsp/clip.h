// The arithmetic of cutting a convex polygon, shared so that the builder and those who later clip
// its fragments get the same corners.
#ifndef CLV_BSP_CLIP_H
#define CLV_BSP_CLIP_H

#include "bsp/tree.h"

static inline uint32_t clv_next_corner(uint32_t corner, uint32_t count)
{
    return corner + 1 < count ? corner + 1 : 0;
}

static inline uint32_t clv_previous_corner(uint32_t corner, uint32_t count)
{
    return (corner ? corner : count) - 1;
}

// Neighbouring corners, which may wrap round.
typedef struct clv_corner_run {
    uint32_t first, last, length;
} clv_corner_run;

// The corners that are not behind a plane, given their distances from it. Rounding can make a
// sliver cross a plane more than twice, so only the run round the foremost corner counts.
static inline clv_corner_run clv_kept_corners(const double *distances, uint32_t count)
{
    uint32_t foremost = 0;
    for (uint32_t i = 1; i < count; i++)
        foremost = distances[i] > distances[foremost] ? i : foremost;
    clv_corner_run run = {foremost, foremost, count && distances[foremost] >= 0};
    for (; run.length && run.length < count; run.length++) {
        uint32_t before = clv_previous_corner(run.first, count);
        uint32_t after = clv_next_corner(run.last, count);
        if (distances[after] >= 0)
            run.last = after;
        else if (distances[before] >= 0)
            run.first = before;
        else
            break;
    }
    return run;
}

// Orders points by x, then y, then z.
static inline bool clv_point_precedes(clv_vec3 a, clv_vec3 b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

// Where an edge meets a plane. Neighbours walk a shared edge in opposite directions, and only a
// fixed order of its ends gives both the same point.
static inline clv_vec3 clv_edge_crossing(clv_vec3 a, double a_distance, clv_vec3 b,
                                         double b_distance)
{
    bool from_a = clv_point_precedes(a, b);
    double start = from_a ? a_distance : b_distance, end = from_a ? b_distance : a_distance;
    return clv_lerp(from_a ? a : b, from_a ? b : a, start / (start - end));
}

// Copies what is not behind `plane` to `kept`, which has room for one more corner, and returns the
// number of its corners.
uint32_t clv_clip_polygon(const clv_vec3 *corners, uint32_t count, clv_plane plane, clv_vec3 *kept);

static inline clv_plane clv_plane_flip(clv_plane plane)
{
    return (clv_plane){clv_scale(plane.normal, -1), -plane.offset};
}

// The plane of a cut, turned so that what the cut keeps is in front.
static inline clv_plane clv_kept_side(const clv_tree *tree, clv_cut cut)
{
    clv_plane plane = clv_plane_widen(tree->planes[clv_cut_plane(cut)]);
    return clv_cut_keeps_back(cut) ? clv_plane_flip(plane) : plane;
}

static inline void clv_triangle_corners(const clv_geometry *geometry, uint32_t triangle,
                                        clv_vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = clv_widen(geometry->positions[geometry->triangles[triangle].corners[i]]);
}

static inline clv_vec3 clv_blend_corners(const clv_vec3 corners[3], const double weights[3])
{
    return clv_add(clv_add(clv_scale(corners[0], weights[0]), clv_scale(corners[1], weights[1])),
                   clv_scale(corners[2], weights[2]));
}

// Twice as long as the triangle's area.
static inline clv_vec3 clv_area_normal(const clv_vec3 corners[3])
{
    return clv_cross(clv_sub(corners[1], corners[0]), clv_sub(corners[2], corners[0]));
}

static inline bool clv_same_point(clv_vec3 a, clv_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Two corners in one place stay so in every view, and such a triangle never covers a sample.
static inline bool clv_is_collapsed(const clv_vec3 corners[3])
{
    return clv_same_point(corners[0], corners[1]) || clv_same_point(corners[1], corners[2]) ||
           clv_same_point(corners[2], corners[0]);
}

static inline double clv_longest_edge(const clv_vec3 corners[3])
{
    double longest = 0;
    for (uint32_t i = 0; i < 3; i++) {
        clv_vec3 edge = clv_sub(corners[clv_next_corner(i, 3)], corners[i]);
        longest = CLV_MAX(longest, clv_dot(edge, edge));
    }
    return sqrt(longest);
}

// The `own` tolerance that the tree's builder gave a triangle.
static inline double clv_tolerance_in(const clv_tree *tree, const clv_vec3 corners[3])
{
    if (tree->has_one_tolerance)
        return tree->scales.epsilon;
    return clv_tolerance_at(&tree->scales, clv_extent_of(corners, 3), clv_longest_edge(corners))
        .own;
}

// A needle is a triangle whose corners are in line, but for rounding. It may close a T-junction,
// and then faces whichever way the snapping of its corners makes it. So it has no plane, and is
// kept in a leaf.
static inline bool clv_is_needle(const clv_vec3 corners[3], double tolerance)
{
    double longest = clv_longest_edge(corners);
    return clv_length(clv_area_normal(corners)) <= longest * CLV_MIN(tolerance / 4, longest / 1024);
}

#endif
