// Where on a surface a texel's light is measured.
//
// A texel beyond its triangle's edge is measured where it truly lies, so that it agrees with the
// face next door. Only if a wall is in the way does it stay on the triangle's side of that wall.
#ifndef CLV_BAKE_SAMPLE_POINT_H
#define CLV_BAKE_SAMPLE_POINT_H

#include "bake/trace.h"

// Rays start this far above a surface, so that they do not strike it.
#define CLV_LIFT 0.25

// A triangle as it lies in the lightmap and in the world.
typedef struct clv_footprint {
    clv_vec3 texels[3]; // x and y, where a texel's centre is at whole numbers; z is 0.
    clv_vec3 corners[3], normals[3];
    clv_vec3 facing;       // Of unit length.
    clv_vec3 middle;       // As far as can be from its edges.
    clv_vec3 across, down; // The steps of one texel; zero for a sliver.
    clv_ray_source source; // For rays on its own channels.
} clv_footprint;

typedef struct clv_sample_point {
    clv_vec3 position; // Lifted.
    clv_vec3 normal;   // Smoothed.
} clv_sample_point;

clv_footprint clv_footprint_of(const clv_baker *baker, uint32_t triangle);

// The point that is (dx, dy) texels from the centre of a texel.
clv_sample_point clv_sample_point_at(const clv_baker *baker, const clv_footprint *footprint,
                                     uint32_t texel, double dx, double dy);

#endif
