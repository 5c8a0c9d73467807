// Directional, point and spot lights, and the microfacet distributions that mirror them.
#ifndef CLV_RASTER_KERNEL_LIGHTS_H
#define CLV_RASTER_KERNEL_LIGHTS_H

#include "raster/illumination.h"
#include "raster/kernel/shadows.h"

// One light at some points of a surface.
typedef struct incidence {
    points toward_light, halfway;
    floats cosine; // With the normal, and 0 or more.
    rgb light;     // What would leave the surface if it were white and matte.
} incidence;

// How much of a light reaches the points, and from where.
INLINE floats arriving(const clv_view_light *light, const points *position, points *toward_light)
{
    if (light->type == CLV_DIRECTIONAL) {
        *toward_light = all_points(light->toward_light);
        return all_floats(1);
    }
    points away = minus(all_points(light->position), *position);
    floats squared = max_floats(dot(away, away), all_floats(1e-30F));
    floats per_distance = 1 / square_root(squared);
    *toward_light = times(away, per_distance);
    floats fade = positive_part(1 - squared * light->inverse_range_squared);
    if (light->type == CLV_SPOT) {
        floats cosine = dot(*toward_light, all_points(light->toward_light));
        fade *= clamp_floats((cosine - light->cos_outer) * light->per_cos, 0, 1);
    }
    fade *= fade;
    return light->inverse_square ? fade * per_distance * per_distance : fade;
}

// False if none of it falls on any of the points. Every term that is made of the result is finite,
// so a lane that is dark gains exactly 0, as if the light had been skipped.
INLINE bool find_incidence(const clv_illumination *all, uint32_t index, const receiver *at,
                           points normal, points toward_eye, incidence *found)
{
    const clv_view_light *light = &all->lights[index];
    floats share = arriving(light, &at->position, &found->toward_light);
    found->cosine = clamp_floats(dot(normal, found->toward_light), 0, 1);
    share = clamp_floats(share * found->cosine, 0, 1e12F);
    if (!lanes_of(share != 0))
        return false;
    found->halfway = normalize(plus(found->toward_light, toward_eye));
    found->light = rgb_times(all_rgb(light->power), share);
    if (all->casts_shadows)
        found->light = rgb_product(found->light, light_visibility(&all->shadows.lights[index], at));
    return true;
}

// What the scene's lights make a white, matte surface give off.
INLINE rgb matte_light(const clv_illumination *all, const receiver *at)
{
    rgb sum = all_rgb(all->ambient);
    for (uint32_t i = 0; i < all->light_count; i++) {
        incidence from;
        if (find_incidence(all, i, at, at->normal, at->normal, &from))
            sum = rgb_sum(sum, from.light);
    }
    return sum;
}

// A light has no size, so a perfect mirror would show it in no pixel.
INLINE floats alpha_for_lights(floats roughness)
{
    return max_floats(roughness * roughness, all_floats(0.01F));
}

// The next three give pi times the distribution times the visibility. `facing` is normal . eye.

// GGX (Walter and others, 2007), with Smith's height-correlated masking (Heitz, 2014).
INLINE floats ggx(const incidence *from, points normal, floats facing, floats alpha)
{
    floats squared = alpha * alpha, along = clamp_floats(dot(normal, from->halfway), 0, 1);
    floats spread = along * along * (squared - 1) + 1;
    floats masking =
        from->cosine * square_root(lerp(facing * facing, all_floats(1), squared)) +
        facing * square_root(lerp(from->cosine * from->cosine, all_floats(1), squared));
    return 0.5F * squared / (spread * spread * max_floats(masking, all_floats(1e-6F)));
}

// The same, with alphas of their own along and across a direction in the surface.
typedef struct stretch {
    points along, across;
    floats alpha_along, alpha_across;
} stretch;

INLINE floats stretched_length(const stretch *by, points direction, floats cosine)
{
    points scaled = {dot(by->along, direction) * by->alpha_along,
                     dot(by->across, direction) * by->alpha_across, cosine};
    return square_root(dot(scaled, scaled));
}

INLINE floats anisotropic_ggx(const incidence *from, points normal, points toward_eye,
                              floats facing, const stretch *by)
{
    points scaled = {dot(by->along, from->halfway) / by->alpha_along,
                     dot(by->across, from->halfway) / by->alpha_across, dot(normal, from->halfway)};
    floats spread = max_floats(dot(scaled, scaled), all_floats(1));
    floats masking = from->cosine * stretched_length(by, toward_eye, facing) +
                     facing * stretched_length(by, from->toward_light, from->cosine);
    return 0.5F / (by->alpha_along * by->alpha_across * spread * spread *
                   max_floats(masking, all_floats(1e-6F)));
}

// The "Charlie" sheen (Estevez and Kulla, 2017), with the visibility of Neubelt and Pettineo
// (2013).
INLINE floats charlie(const incidence *from, points normal, floats facing, floats roughness)
{
    floats power = 1 / max_floats(roughness * roughness, all_floats(0.02F));
    floats along = dot(normal, from->halfway);
    floats sine_squared = clamp_floats(1 - along * along, 1e-9F, 1);
    floats masking = from->cosine + facing - from->cosine * facing;
    return (2 + power) * power_of_two(binary_logarithm(sine_squared) * power * 0.5F) /
           (8 * max_floats(masking, all_floats(1e-3F)));
}

#endif
