// Convex polygons in the picture. A point's x and y are pixels, and its z is its inverse depth (or,
// in an orthographic view, minus its depth): a number that rises toward the eye and is linear
// across any flat surface.
#ifndef CLV_VECTOR_SCREEN_POLYGON_H
#define CLV_VECTOR_SCREEN_POLYGON_H

#include "frame/frustum.h"

enum { CLV_SCREEN_CORNERS = 24 };

// Wound so that its area is positive.
typedef struct clv_screen_polygon {
    uint32_t count;
    clv_vec3 corners[CLV_SCREEN_CORNERS];
} clv_screen_polygon;

// From view space, for a point that is not nearer than the near plane.
clv_vec3 clv_screen_project(const clv_frustum *frustum, clv_vec3 point);

// What lies beyond the near plane, in view space.
clv_plane clv_screen_near_plane(const clv_frustum *frustum);
clv_plane clv_screen_far_plane(const clv_frustum *frustum);

// One of the four sides of the viewport, moved out by `margin` pixels.
clv_plane clv_screen_border(const clv_frustum *frustum, int side, double margin);

// One of the four sides of a guard band far round the viewport, in view space. What lies within it
// projects to coordinates that are small enough to keep their digits.
clv_plane clv_screen_guard_plane(const clv_frustum *frustum, int side);

// Twice the area of a triangle. Swapping `a` and `b` changes its sign and no other bit.
static inline double clv_orient2d(clv_vec3 from, clv_vec3 a, clv_vec3 b)
{
    return (a.x - from.x) * (b.y - from.y) - (a.y - from.y) * (b.x - from.x);
}

static inline double clv_distance2d(clv_vec3 a, clv_vec3 b)
{
    return clv_length((clv_vec3){b.x - a.x, b.y - a.y, 0});
}

// The line along an edge, with distances in pixels that are positive inside its polygon.
clv_plane clv_line2d(clv_vec3 from, clv_vec3 to);

static inline clv_plane clv_line2d_flip(clv_plane line)
{
    return (clv_plane){clv_scale(line.normal, -1), -line.offset};
}

// The line whose front starts `distance` further in.
static inline clv_plane clv_line2d_inset(clv_plane line, double distance)
{
    return (clv_plane){line.normal, line.offset - distance};
}

double clv_area2d(const clv_vec3 *corners, uint32_t count);

// Whether two convex polygons share more than a sliver of a thousandth of a pixel.
bool clv_polygons_overlap(const clv_vec3 *a, uint32_t a_count, const clv_vec3 *b, uint32_t b_count);

// Writes what lies in front of `plane`, up to `room` corners, and returns their number. Polygons
// that share an edge get the same new corner on it.
uint32_t clv_screen_clip_corners(const clv_vec3 *corners, uint32_t count, clv_plane plane,
                                 clv_vec3 *kept, uint32_t room);

// The same in place. False if no polygon is left.
bool clv_screen_clip(clv_screen_polygon *polygon, clv_plane plane);

// Keeps the part of a segment that lies in front of `plane`. False if there is none.
bool clv_screen_clip_segment(clv_vec3 ends[2], clv_plane plane);

#endif
