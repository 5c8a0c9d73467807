// How close counts as touching. It follows the geometry that is judged, so that a small model keeps
// its detail on a vast floor. docs/builder.md gives the rules and their reasons.
#ifndef CLV_BSP_TOLERANCE_H
#define CLV_BSP_TOLERANCE_H

#include "base/geometry.h"

// What floats can do to a distance, over the coordinates in it: a corner is rounded in its mesh and
// in its merged mesh, and then there is the plane.
#define CLV_ROUNDING 2e-7

// The limit of a scale, over its radius.
#define CLV_LIMIT_A_RADIUS 4e-6

// Of its own size, the most that anything may be out by.
#define CLV_LARGEST_DISTORTION (1.0 / 512)

enum { CLV_OCTAVES = 48 };

// The scales of one geometry. Its triangles are counted by how far they reach from the origin, in
// octaves, and a long run of empty octaves parts one scale from the next. Most have only one.
typedef struct clv_scales {
    float epsilon;             // No tolerance is greater.
    float finest;              // The least limit of any triangle.
    int top_octave;            // The exponent of the greatest reach.
    float limits[CLV_OCTAVES]; // From that octave inwards.
} clv_scales;

// Of a triangle, or of anything else that is placed among triangles.
typedef struct clv_tolerance {
    float own;      // A corner this close to a plane counts as lying in it.
    float limit;    // What it meets is held to this, but for rounding.
    float rounding; // How far floats may have moved it along its normal. At most `own`.
} clv_tolerance;

// `box` is the one round the geometry.
clv_scales clv_scales_of(clv_context *context, const clv_geometry *geometry, clv_box box);

// The same with no look at the triangles, which are all taken to be of one scale.
clv_scales clv_single_scale(clv_box box);

// The limit of the scale of something whose coordinates are at most `extent` in magnitude.
float clv_limit_of_scale(const clv_scales *scales, clv_vec3 extent);

// Of something `size` across, whose coordinates are at most `extent` in magnitude. It faces no way,
// so its `rounding` is 0.
clv_tolerance clv_tolerance_at(const clv_scales *scales, clv_vec3 extent, double size);

clv_tolerance clv_triangle_tolerance(const clv_scales *scales, const clv_vec3 corners[3]);

// The greatest magnitude of each coordinate.
static inline clv_vec3 clv_extent_of(const clv_vec3 *points, uint32_t count)
{
    clv_vec3 extent = {0, 0, 0};
    for (const clv_vec3 *at = points; at < points + count; at++)
        extent = (clv_vec3){CLV_MAX(extent.x, fabs(at->x)), CLV_MAX(extent.y, fabs(at->y)),
                            CLV_MAX(extent.z, fabs(at->z))};
    return extent;
}

// Each coordinate is rounded by itself, so a level floor is exact in height however wide it is.
static inline double clv_rounding_along(clv_vec3 unit, clv_vec3 extent)
{
    return CLV_ROUNDING *
           (fabs(unit.x) * extent.x + fabs(unit.y) * extent.y + fabs(unit.z) * extent.z);
}

// Two parallel surfaces this close together lie in one plane.
static inline double clv_coplanar_within(clv_tolerance a, clv_tolerance b)
{
    float judged = CLV_MIN(CLV_MAX(a.own, b.own), CLV_MIN(a.limit, b.limit));
    return CLV_MAX(judged, CLV_MAX(a.rounding, b.rounding));
}

#endif
