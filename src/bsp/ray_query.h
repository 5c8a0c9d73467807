// A ray or a moving sphere, tried against boxes and triangles in any order. It keeps the first
// triangle that it meets. query.h gives the rules.
#ifndef CLV_BSP_RAY_QUERY_H
#define CLV_BSP_RAY_QUERY_H

#include "bsp/query.h"

// Values of a ray's t. Empty if `start` is past `end`.
typedef struct clv_ray_interval {
    double start, end;
} clv_ray_interval;

// What decides whether two hits of a ray lie in the same place. All zero for a sphere's.
typedef struct clv_hit_plane {
    clv_tolerance tolerance;
    clv_vec3 normal;
    double rate; // The distance from the triangle's plane that a unit of t makes.
} clv_hit_plane;

typedef struct clv_ray_query {
    const clv_geometry *geometry;
    const clv_ray_segment *ray;
    const clv_affine *placement; // NULL for none.
    const clv_scales *scales;
    double radius;
    // The path, in the geometry's coordinates.
    clv_affine inverse; // Of `placement`.
    clv_vec3 origin, direction;
    clv_vec3 reach;     // How far the sphere reaches along each axis.
    clv_vec3 across[2]; // With `along`, these shear space so that the ray runs up an axis.
    clv_vec3 along;

    bool found;
    clv_triangle_hit hit;
    clv_hit_plane struck; // By `hit`.
    double end;           // No later t matters.
} clv_ray_query;

// False if the ray has no direction or `placement` flattens space: such a tracer meets nothing.
bool clv_ray_query_start(clv_ray_query *tracer, const clv_geometry *geometry,
                         const clv_scales *scales, const clv_affine *placement,
                         const clv_ray_segment *ray, double radius);

// The part of `stretch` in which the tracer may touch the box.
clv_ray_interval clv_ray_query_box(const clv_ray_query *tracer, const clv_boxf *box,
                                   clv_ray_interval stretch);

void clv_ray_query_triangle(clv_ray_query *tracer, uint32_t triangle);

// The weights of the point of a triangle that is nearest to `point`.
void clv_nearest_weights(const clv_vec3 corners[3], clv_vec3 point, double weights[3]);

// Tries the triangles of a tree. With `any`, it stops at the first hit that it comes across.
void clv_ray_query_tree(clv_ray_query *tracer, const clv_tree *tree, bool any);

// The part of `stretch` in which `start + t rate` is 0 or more.
static inline clv_ray_interval clv_ray_interval_where(clv_ray_interval stretch, double start,
                                                      double rate)
{
    if (rate == 0)
        return start >= 0 ? stretch : (clv_ray_interval){INFINITY, -INFINITY};
    double crossing = -start / rate;
    return rate > 0 ? (clv_ray_interval){CLV_MAX(crossing, stretch.start), stretch.end}
                    : (clv_ray_interval){stretch.start, CLV_MIN(crossing, stretch.end)};
}

static inline bool clv_ray_query_needs(const clv_ray_query *tracer, clv_ray_interval stretch)
{
    return stretch.start <= CLV_MIN(stretch.end, tracer->end);
}

#endif
