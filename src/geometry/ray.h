// A ray, and where it meets a triangle.
#ifndef CLV_GEOMETRY_RAY_H
#define CLV_GEOMETRY_RAY_H

#include "base/vector.h"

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

#endif
