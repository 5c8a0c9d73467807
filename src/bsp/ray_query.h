// A ray, or a moving sphere or box, tried against bounds and triangles in any order. It keeps the
// first triangle that it meets, from either side, and allocates nothing.
//
// Of the hits at one distance, that is the last in input order. No ray slips between triangles that
// share an edge. A triangle that a sphere already overlaps at its start counts only if the sphere
// is moving further into it.
#ifndef CLV_BSP_RAY_QUERY_H
#define CLV_BSP_RAY_QUERY_H

#include "bsp/tree.h"
#include "geometry/ray.h"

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
    clv_vec3 half_size; // Of a box, whose corners are `radius` from its centre.
    bool is_box;
    // The path, in the geometry's coordinates.
    clv_affine inverse; // Of `placement`.
    clv_vec3 origin, direction;
    clv_vec3 reach;     // How far the sphere reaches along each axis.
    clv_vec3 across[2]; // With `along`, these shear space so that the ray runs up an axis.
    clv_vec3 along;

    bool found;
    clv_triangle_hit hit;
    clv_hit_plane plane; // Of `hit`.
    clv_vec3 box_normal; // Likewise, as in clv_box_contact. A box's hit has no weights.
    double end;          // No later t matters.
} clv_ray_query;

// The ray and the radius are in the coordinates that `placement` takes the geometry's to.
// False if the ray has no direction or `placement` flattens space: such a query meets nothing.
bool clv_ray_query_start(clv_ray_query *query, const clv_geometry *geometry,
                         const clv_scales *scales, const clv_affine *placement,
                         const clv_ray_segment *ray, double radius);

// Turns a sphere that has been started into the box within it that is aligned with the ray's
// coordinates.
void clv_ray_query_make_box(clv_ray_query *query, clv_vec3 half_size);

// The part of `interval` in which the query may touch the box.
clv_ray_interval clv_ray_query_box(const clv_ray_query *query, const clv_boxf *box,
                                   clv_ray_interval interval);

void clv_ray_query_triangle(clv_ray_query *query, uint32_t triangle);

// The same for a triangle that is not in the geometry, which may then be NULL.
void clv_ray_query_corners(clv_ray_query *query, const clv_vec3 corners[3], uint32_t triangle);

// Tries the triangles of a tree.
void clv_ray_query_tree(clv_ray_query *query, const clv_tree *tree);

// The part of `interval` in which `start + t rate` is 0 or more.
static inline clv_ray_interval clv_ray_interval_where(clv_ray_interval interval, double start,
                                                      double rate)
{
    if (rate == 0)
        return start >= 0 ? interval : (clv_ray_interval){INFINITY, -INFINITY};
    double crossing = -start / rate;
    return rate > 0 ? (clv_ray_interval){CLV_MAX(crossing, interval.start), interval.end}
                    : (clv_ray_interval){interval.start, CLV_MIN(crossing, interval.end)};
}

static inline bool clv_ray_query_needs(const clv_ray_query *query, clv_ray_interval interval)
{
    return interval.start <= CLV_MIN(interval.end, query->end);
}

#endif
