// Measures of one triangle.
#ifndef CLV_GEOMETRY_TRIANGLE_H
#define CLV_GEOMETRY_TRIANGLE_H

#include "base/geometry.h"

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
        clv_vec3 edge = clv_sub(corners[(i + 1) % 3], corners[i]);
        longest = CLV_MAX(longest, clv_dot(edge, edge));
    }
    return sqrt(longest);
}

// A needle is a triangle whose corners are in line, but for rounding. It may close a T-junction,
// and then faces whichever way the snapping of its corners makes it. So it has no plane, and is
// kept in a leaf.
static inline bool clv_is_needle(const clv_vec3 corners[3], double tolerance)
{
    double longest = clv_longest_edge(corners);
    return clv_length(clv_area_normal(corners)) <= longest * CLV_MIN(tolerance / 4, longest / 1024);
}

// The weights of the point of a triangle that is nearest to `point`.
void clv_nearest_weights(const clv_vec3 corners[3], clv_vec3 point, double weights[3]);

// The box round all the triangles.
clv_box clv_geometry_box(const clv_geometry *geometry);

#endif
