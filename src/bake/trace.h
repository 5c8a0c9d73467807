// Rays through a level, which pass the holes of cut-outs and are tinted by glass. Directions have
// unit length.
#ifndef CLV_BAKE_TRACE_H
#define CLV_BAKE_TRACE_H

#include "bake/baker.h"
#include "scene/level.h"

// Where a ray starts, which decides what can stop it.
typedef struct clv_ray_source {
    const clv_baker *baker;
    uint32_t channels, model; // As in clv_surface_options.
    bool is_probe;
} clv_ray_source;

// The first opaque surface within `length`.
bool clv_trace_nearest(clv_ray_source source, clv_vec3 from, clv_vec3 direction, double length,
                       clv_triangle_hit *hit);

// The share of red, green and blue that gets through from a lamp at this distance.
clv_vec3 clv_trace_point_light(clv_ray_source source, clv_vec3 from, clv_vec3 direction,
                               double distance);

// The same from the sky of this number. CLV_NONE is any, or the void of a level that is not sealed.
clv_vec3 clv_trace_sky(clv_ray_source source, clv_vec3 from, clv_vec3 direction, uint32_t sky);

const clv_level_surface *clv_hit_surface(const clv_baker *baker, const clv_triangle_hit *hit);
clv_uv clv_hit_uv(const clv_baker *baker, const clv_triangle_hit *hit, int set);

// A packed texel's red, green and blue, from 0 to 1.
static inline clv_vec3 clv_texel_color(uint32_t rgba)
{
    return (clv_vec3){(rgba & 255) / 255.0, (rgba >> 8 & 255) / 255.0, (rgba >> 16 & 255) / 255.0};
}

// Point `index` of `count` that are spread evenly over the unit disc, as in a sunflower; z is 0.
clv_vec3 clv_disc_point(int index, int count);

// A rotation that takes the z axis to a direction.
clv_affine clv_turn_z_to(clv_vec3 z);

#endif
