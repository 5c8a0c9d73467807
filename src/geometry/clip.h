// The arithmetic of cutting a convex polygon, shared so that the builder and those who later clip
// its fragments get the same corners.
#ifndef CLV_GEOMETRY_CLIP_H
#define CLV_GEOMETRY_CLIP_H

#include "base/geometry.h"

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

#endif
