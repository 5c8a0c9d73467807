// Clipping a polygon by a plane, after Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974).
#ifndef CLV_GEOMETRY_CLIP_H
#define CLV_GEOMETRY_CLIP_H

#include "base/geometry.h"

static inline uint32_t clv_next_corner(uint32_t corner, uint32_t count)
{
    return corner + 1 < count ? corner + 1 : 0;
}

static inline clv_plane clv_plane_flip(clv_plane plane)
{
    return (clv_plane){clv_scale(plane.normal, -1), -plane.offset};
}

// Two neighbouring corners, with their distances in front of the plane.
typedef struct clv_clip_edge {
    uint32_t from, to;
    double from_distance, to_distance;
} clv_clip_edge;

// What the clipper needs of a polygon. The caller keeps the corners, with whatever they carry.
typedef struct clv_clip_calls {
    double (*distance)(void *polygon, uint32_t corner);
    void (*keep)(void *polygon, clv_clip_edge edge);  // The next corner is `edge.from`.
    void (*cross)(void *polygon, clv_clip_edge edge); // It is where the edge crosses the plane.
} clv_clip_calls;

// Goes round from corner `first`, and reports the corners of what is not behind the plane. It is
// always inlined, so that the calls are too.
__attribute__((always_inline)) static inline void
clv_clip_by_plane(clv_clip_calls calls, void *polygon, uint32_t first, uint32_t count)
{
    clv_clip_edge edge = {.to = first, .to_distance = count ? calls.distance(polygon, first) : 0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = clv_next_corner(edge.to, count);
        edge = (clv_clip_edge){edge.to, next, edge.to_distance, calls.distance(polygon, next)};
        if (edge.from_distance >= 0)
            calls.keep(polygon, edge);
        if ((edge.from_distance > 0 && edge.to_distance < 0) ||
            (edge.from_distance < 0 && edge.to_distance > 0))
            calls.cross(polygon, edge);
    }
}

// Orders points by x, then y, then z.
static inline bool clv_point_precedes(clv_vec3 a, clv_vec3 b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

// Neighbours walk a shared edge in opposite directions, and only a fixed order of its ends gives
// both the same crossing. This one starts from the lesser end, so that the parts on the two sides
// of the plane get the same point too.
static inline clv_vec3 clv_edge_crossing(clv_vec3 a, double a_distance, clv_vec3 b,
                                         double b_distance)
{
    bool from_a = clv_point_precedes(a, b);
    double start = from_a ? a_distance : b_distance, end = from_a ? b_distance : a_distance;
    return clv_lerp(from_a ? a : b, from_a ? b : a, start / (start - end));
}

// This one starts from the end that is kept. It is for clipping to a view, where the other end may
// be so far away that it would cost the result its digits.
static inline clv_vec3 clv_edge_crossing_from_front(clv_vec3 a, double a_distance, clv_vec3 b,
                                                    double b_distance)
{
    return a_distance > 0 ? clv_lerp(a, b, a_distance / (a_distance - b_distance))
                          : clv_lerp(b, a, b_distance / (b_distance - a_distance));
}

// Rounding can make a convex sliver cross a plane more than twice. This moves behind the plane all
// but the run of corners round the foremost, and returns the first of that run. Clipping then adds
// at most one corner.
uint32_t clv_keep_one_run(double *distances, uint32_t count);

// A cut adds at most one corner.
enum { CLV_MAX_FRAGMENT_CORNERS = 3 + CLV_MAX_CUTS };

// Copies what is not behind `plane` of a convex polygon to `kept`, which has room for one more
// corner, and returns the number of its corners. It has at most CLV_MAX_FRAGMENT_CORNERS.
uint32_t clv_clip_polygon(const clv_vec3 *corners, uint32_t count, clv_plane plane, clv_vec3 *kept);

#endif
