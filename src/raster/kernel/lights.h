// Lighting: Lambert's law, and a highlight with the shape of the GGX distribution.
#ifndef CLV_RASTER_KERNEL_LIGHTS_H
#define CLV_RASTER_KERNEL_LIGHTS_H

#include "raster/kernel/lanes.h"
#include "raster/shader.h"

typedef struct lit_points {
    points position, normal, toward_eye;
} lit_points;

// The light that has arrived so far, by channel.
typedef struct light_sum {
    floats diffuse[3], highlight[3];
} light_sum;

// How much of a light reaches the points, and from where.
INLINE floats arriving(const clv_view_light *light, const lit_points *at, points *toward_light)
{
    if (light->type == CLV_DIRECTIONAL) {
        *toward_light = all_points(light->toward_light);
        return all_floats(1);
    }
    points away = minus(all_points(light->position), at->position);
    floats squared = max_floats(dot(away, away), all_floats(1e-30F));
    floats per_distance = 1 / square_root(squared);
    *toward_light = times(away, per_distance);
    floats fade = max_floats(1 - squared * light->inverse_range_squared, all_floats(0));
    if (light->type == CLV_SPOT) {
        floats cosine = dot(*toward_light, all_points(light->toward_light));
        fade *= clamp_floats((cosine - light->cos_outer) * light->per_cos, 0, 1);
    }
    fade *= fade;
    return light->unit_squared > 0 ? fade * (per_distance * per_distance * light->unit_squared)
                                   : fade;
}

typedef struct highlight_shape {
    float spread;
    float gain; // 0 for no highlight.
} highlight_shape;

// It peaks at what a dielectric's 4% reflectance gives.
INLINE highlight_shape highlight_of(float roughness)
{
    float width = CLV_MAX(roughness * roughness, 0.04F), spread = width * width;
    return (highlight_shape){spread, roughness < 1 ? 0.01F * (1 - spread) / spread : 0};
}

// The share of arriving light that a surface mirrors toward the eye. It is greatest where the
// normal is halfway between the light and the eye.
INLINE floats mirrored_share(highlight_shape shape, const lit_points *at, points toward_light)
{
    points halfway = plus(toward_light, at->toward_eye);
    floats along = dot(halfway, at->normal), length = dot(halfway, halfway) + 1e-12F;
    floats peak = length * shape.spread / (along * along * (shape.spread - 1) + length);
    return peak * peak * shape.gain;
}

INLINE void add_light(light_sum *sum, const clv_view_light *light, highlight_shape shape,
                      const lit_points *at)
{
    floats strength = all_floats(1);
    if (light->type != CLV_AMBIENT) {
        points toward_light;
        strength = arriving(light, at, &toward_light);
        strength *= max_floats(dot(at->normal, toward_light), all_floats(0));
        if (!lanes_of(strength != 0))
            return;
        if (shape.gain > 0) {
            floats mirrored = strength * mirrored_share(shape, at, toward_light);
            // Where no light arrives, the result must not depend on whether other lanes have some.
            mirrored = (floats)((ints)mirrored & (strength != 0));
            CLV_UNROLL
            for (int channel = 0; channel < 3; channel++)
                sum->highlight[channel] += mirrored * light->power[channel];
        }
    }
    CLV_UNROLL
    for (int channel = 0; channel < 3; channel++)
        sum->diffuse[channel] += strength * light->power[channel];
}

INLINE void apply_light_sum(const light_sum *sum, floats color[3])
{
    CLV_UNROLL
    for (int channel = 0; channel < 3; channel++)
        color[channel] =
            color[channel] * square_root(sum->diffuse[channel]) + sum->highlight[channel];
}

#endif
