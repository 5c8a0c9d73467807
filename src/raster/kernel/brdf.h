// The light that leaves a surface, by the material model of glTF 2.0 and its extensions.
//
// The base is a mix of a metal and a non-metal. Each mirrors a GGX lobe, and what the non-metal
// does not mirror is scattered or let through. Sheen lies over that, and the clearcoat over all. No
// energy is lost or made: in an even environment, a white material of any kind vanishes.
//
// Some vectors of pixels go through each stage before the next, so that their long chains of square
// roots and divisions overlap.
#ifndef CLV_RASTER_KERNEL_BRDF_H
#define CLV_RASTER_KERNEL_BRDF_H

#include "raster/kernel/environment.h"
#include "raster/kernel/lights.h"
#include "raster/kernel/material.h"
#include "raster/kernel/thin_film.h"

// LANES points of one material, in view space.
typedef struct lit_points {
    // The caller gives these. The directions may have any length, and are for the side that is
    // seen.
    points normal, toward_eye;
    points tangent; // For CLV_USES_TANGENTS, like the next.
    floats handedness;
    receiver place; // Its position, if the illumination needs positions.
    ints back;      // For CLV_HAS_VOLUME.
    material_values material;

    floats facing; // normal . toward_eye, from 0 to 1.
    glossy_lobe lobe;
    rgb diffuse_light, glossy_light;
    openness open; // Of the environment, unless the studio is alone.
    points clearcoat_normal;
    stretch anisotropy;
    rgb film; // Its reflectance, over the metal and the non-metal together.

    // The results. The second is for CLV_HAS_TRANSMISSION.
    rgb radiance, transmittance;
} lit_points;

INLINE rgb lesser(rgb a, rgb b)
{
    return (rgb){min_floats(a.r, b.r), min_floats(a.g, b.g), min_floats(a.b, b.b)};
}

// A level's light scales what was gathered from all round, but for the ambient lights' part in it.
INLINE rgb in_level_light(const clv_brdf *brdf, const clv_illumination *light, rgb gathered)
{
    if (!(brdf->features & CLV_HAS_LEVEL_LIGHT))
        return gathered;
    rgb ambient = lesser(gathered, all_rgb(light->ambient));
    rgb rest = {gathered.r - ambient.r, gathered.g - ambient.g, gathered.b - ambient.b};
    return rgb_sum(rgb_product(rest, all_rgb(brdf->level_light)), ambient);
}

// Directions -------------------------------------------------------------------------------------

// A smooth or a mapped normal may point away from the eye, and is then taken as its mirror image.
INLINE floats facing_of(points normal, points toward_eye)
{
    return min_floats(magnitude(dot(normal, toward_eye)), all_floats(1));
}

INLINE points from_tangent_space(points vector, points tangent, points bitangent, points normal)
{
    return normalize(
        plus(plus(times(tangent, vector.x), times(bitangent, vector.y)), times(normal, vector.z)));
}

// The environment has only round lobes. A stretched one is the round lobe of a normal that is bent
// along the stretch (McAuley, 2015).
static void stretch_lobe(lit_points *at, points tangent, points bitangent)
{
    const material_values *own = &at->material;
    points along = plus(times(tangent, own->anisotropy_direction[0]),
                        times(bitangent, own->anisotropy_direction[1]));
    points across = normalize(cross(at->normal, along));
    floats alpha = alpha_for_lights(own->roughness);
    at->anisotropy =
        (stretch){cross(across, at->normal), across,
                  lerp(alpha, all_floats(1), own->anisotropy * own->anisotropy), alpha};
    points bent = minus(at->toward_eye, times(across, dot(across, at->toward_eye)));
    floats kept = 1 - own->anisotropy * (1 - own->roughness);
    kept *= kept;
    kept *= kept;
    at->lobe = lobe_of(normalize(plus(times(bent, 1 - kept), times(at->normal, kept))),
                       at->toward_eye, own->roughness);
}

INLINE void orient(uint32_t features, bool studio_alone, const material_values *own, lit_points *at)
{
    points normal = normalize(at->normal), tangent = normal, bitangent = normal;
    if (!studio_alone)
        at->place.normal = normal;
    if (features & CLV_USES_TANGENTS) {
        tangent = normalize(minus(at->tangent, times(normal, dot(normal, at->tangent))));
        bitangent = times(cross(normal, tangent), at->handedness);
    }
    if (features & CLV_HAS_CLEARCOAT)
        at->clearcoat_normal =
            features & CLV_HAS_CLEARCOAT_MAP
                ? from_tangent_space(own->clearcoat_bump, tangent, bitangent, normal)
                : normal;
    at->normal = features & CLV_HAS_NORMAL_MAP
                     ? from_tangent_space(own->bump, tangent, bitangent, normal)
                     : normal;
    at->toward_eye = normalize(at->toward_eye);
    at->facing = facing_of(at->normal, at->toward_eye);
    if (features & CLV_HAS_ANISOTROPY)
        stretch_lobe(at, tangent, bitangent);
    else
        at->lobe = lobe_of(at->normal, at->toward_eye, own->roughness);
}

// The base ---------------------------------------------------------------------------------------

// A GGX lobe summed over the hemisphere: the second factor of the split-sum approximation. Both are
// fits to the integral, within 0.03 and 0.05.
typedef struct lobe_sums {
    floats schlick; // The mean weight of Schlick's approximation.
    floats masked;  // The share of the light that meets a second microfacet.
} lobe_sums;

INLINE lobe_sums sums_of(floats facing, floats roughness)
{
    floats grazing = 1 - facing, alpha = roughness * roughness;
    return (lobe_sums){fifth_power(grazing) / (1 + 20 * alpha * roughness),
                       alpha * (0.436F + 0.3F * alpha + grazing * (0.3185F - 0.757F * alpha))};
}

// The share of the environment's light that is mirrored. What is masked is mirrored once more.
INLINE floats albedo_of(lobe_sums sums, floats f0, floats f90)
{
    return lerp(f0, f90, sums.schlick) * (1 - sums.masked * (1 - f0));
}

INLINE rgb albedos_of(lobe_sums sums, rgb f0, floats f90)
{
    return (rgb){albedo_of(sums, f0.r, f90), albedo_of(sums, f0.g, f90),
                 albedo_of(sums, f0.b, f90)};
}

// How the base reflects.
typedef struct reflectance {
    rgb non_metal, metal; // What each mirrors of the environment.
    rgb f0;               // The non-metal's, like the next.
    floats f90, masked;
} reflectance;

static void add_film(const clv_brdf *brdf, lit_points *at, reflectance *base)
{
    const material_values *own = &at->material;
    thin_film film = thin_film_of(brdf->film_ior, own->film_thickness, at->facing);
    rgb non_metal = rgb_times(film_reflectance(&film, &own->f0), own->specular);
    rgb metal = film_reflectance(&film, &own->color);
    base->non_metal = rgb_lerp(base->non_metal, non_metal, own->iridescence);
    base->metal = rgb_lerp(base->metal, metal, own->iridescence);
    at->film = rgb_lerp(non_metal, metal, own->metallic);
}

// The first two are the light that a perfect mirror would give, parted by Schlick's weight. `again`
// times as much is masked, and mirrored once more.
INLINE rgb highlight_of(rgb head_on, rgb grazing, rgb f0, floats f90, floats again)
{
    rgb once = rgb_sum(rgb_product(head_on, f0), rgb_times(grazing, f90));
    return rgb_sum(once, rgb_times(rgb_product(once, f0), again));
}

// Adds the lights to what is scattered, and returns their highlights.
static rgb add_lights(const clv_brdf *brdf, const clv_illumination *light, lit_points *at,
                      const reflectance *base)
{
    const material_values *own = &at->material;
    floats alpha = alpha_for_lights(own->roughness);
    rgb head_on = grey(all_floats(0)), grazing = head_on;
    for (uint32_t i = 0; i < light->light_count; i++) {
        incidence from;
        if (!find_incidence(light, i, &at->place, at->normal, at->toward_eye, &from))
            continue;
        floats mirrored =
            brdf->features & CLV_HAS_ANISOTROPY
                ? anisotropic_ggx(&from, at->normal, at->toward_eye, at->facing, &at->anisotropy)
                : ggx(&from, at->normal, at->facing, alpha);
        floats schlick = fifth_power(1 - facing_of(from.halfway, at->toward_eye));
        at->diffuse_light = rgb_sum(at->diffuse_light, from.light);
        head_on = rgb_sum(head_on, rgb_times(from.light, mirrored * (1 - schlick)));
        grazing = rgb_sum(grazing, rgb_times(from.light, mirrored * schlick));
    }
    floats again = base->masked / (1 - base->masked);
    rgb highlight =
        rgb_lerp(highlight_of(head_on, grazing, base->f0, base->f90, again),
                 highlight_of(head_on, grazing, own->color, all_floats(1), again), own->metallic);
    return brdf->features & CLV_HAS_IRIDESCENCE
               ? rgb_lerp(highlight, rgb_product(rgb_sum(head_on, grazing), at->film),
                          own->iridescence)
               : highlight;
}

// Beer's law. The light crosses the solid once, which the front face accounts for.
static rgb attenuation_of(const clv_brdf *brdf, const lit_points *at)
{
    floats thickness = (floats)((ints)at->material.thickness & ~at->back);
    return (rgb){power_of_two(thickness * brdf->log_transmittance[0]),
                 power_of_two(thickness * brdf->log_transmittance[1]),
                 power_of_two(thickness * brdf->log_transmittance[2])};
}

INLINE void shade_base(const clv_brdf *brdf, uint32_t features, const clv_illumination *light,
                       bool studio_alone, const material_values *own, lit_points *at)
{
    lobe_sums sums = sums_of(at->facing, own->roughness);
    reflectance base;
    base.masked = sums.masked;
    if (features & CLV_HAS_SPECULAR) {
        base.f90 = own->specular;
        base.f0 = rgb_times(saturate(own->f0), base.f90);
        base.non_metal = albedos_of(sums, base.f0, base.f90);
    } else {
        base.f90 = all_floats(brdf->specular);
        base.f0 = grey(all_floats(brdf->f0[0] * brdf->specular));
        base.non_metal = grey(albedo_of(sums, base.f0.r, base.f90));
    }
    base.metal =
        features & CLV_HAS_METAL ? albedos_of(sums, own->color, all_floats(1)) : base.non_metal;
    if (features & CLV_HAS_IRIDESCENCE)
        add_film(brdf, at, &base);

    floats entering =
        1 - (features & CLV_USES_EXTENSIONS ? greatest_channel(base.non_metal) : base.non_metal.r);
    rgb glossy = base.non_metal;
    if (features & CLV_HAS_METAL) {
        entering *= 1 - own->metallic;
        glossy = rgb_lerp(glossy, base.metal, own->metallic);
    }
    rgb diffuse = rgb_times(own->color, entering);
    if (features & CLV_HAS_TRANSMISSION) {
        at->transmittance = rgb_times(diffuse, own->transmission);
        diffuse = rgb_times(diffuse, 1 - own->transmission);
    }
    if (features & CLV_HAS_VOLUME)
        at->transmittance = rgb_product(at->transmittance, attenuation_of(brdf, at));
    rgb mirrored = rgb_product(glossy, studio_alone ? grey(at->glossy_light.r) : at->glossy_light);
    if (!studio_alone && light->light_count)
        mirrored = rgb_sum(mirrored, add_lights(brdf, light, at, &base));
    at->radiance =
        rgb_sum(rgb_product(diffuse, studio_alone ? grey(at->diffuse_light.r) : at->diffuse_light),
                mirrored);
}

// The layers over it -----------------------------------------------------------------------------

// A layer keeps `share` of the light from all that lies under it, and adds its own.
INLINE void cover_with_layer(const clv_brdf *brdf, lit_points *at, floats share, rgb radiance)
{
    at->radiance = rgb_sum(rgb_times(at->radiance, 1 - share), radiance);
    if (brdf->features & CLV_HAS_TRANSMISSION)
        at->transmittance = rgb_times(at->transmittance, 1 - share);
}

static void add_sheen(const clv_brdf *brdf, const clv_illumination *light, lit_points *at)
{
    const material_values *own = &at->material;
    // A fit to the sheen's sum over the hemisphere.
    floats r = own->sheen_roughness, grazing = 1 - at->facing, squared = grazing * grazing;
    floats albedo = clamp_floats(r * (0.2644F - 0.1843F * r + grazing * (1.2848F * r - 0.6706F)) +
                                     squared * squared * (1.0898F + r * (0.5976F - 1.8669F * r)),
                                 0, 1);
    rgb gathered =
        rgb_times(rgb_product(in_level_light(brdf, light, diffuse_light(light, &at->normal)),
                              at->open.diffuse),
                  albedo);
    for (uint32_t i = 0; i < light->light_count; i++) {
        incidence from;
        if (find_incidence(light, i, &at->place, at->normal, at->toward_eye, &from))
            gathered =
                rgb_sum(gathered, rgb_times(from.light, charlie(&from, at->normal, at->facing, r)));
    }
    cover_with_layer(brdf, at, albedo * greatest_channel(own->sheen_color),
                     rgb_product(gathered, own->sheen_color));
}

static void add_clearcoat(const clv_brdf *brdf, const clv_illumination *light, lit_points *at)
{
    const material_values *own = &at->material;
    points normal = at->clearcoat_normal;
    floats facing = facing_of(normal, at->toward_eye), roughness = own->clearcoat_roughness;
    glossy_lobe lobe = lobe_of(normal, at->toward_eye, roughness);
    rgb gathered =
        rgb_product(in_level_light(brdf, light, glossy_light(light, &lobe)), at->open.glossy);
    for (uint32_t i = 0; i < light->light_count; i++) {
        incidence from;
        if (find_incidence(light, i, &at->place, normal, at->toward_eye, &from))
            gathered = rgb_sum(gathered, rgb_times(from.light, ggx(&from, normal, facing,
                                                                   alpha_for_lights(roughness))));
    }
    floats share =
        own->clearcoat * lerp(all_floats(0.04F), all_floats(1), sums_of(facing, roughness).schlick);
    cover_with_layer(brdf, at, share, rgb_times(gathered, share));
}

// All together -----------------------------------------------------------------------------------

INLINE rgb partly(rgb blocked, rgb open, rgb share)
{
    return (rgb){lerp(blocked.r, open.r, share.r), lerp(blocked.g, open.g, share.g),
                 lerp(blocked.b, open.b, share.b)};
}

// What blocks the environment is lit by it too. It is taken to be halfway between this surface's
// colour and a light grey, and to see some of the sky. That also keeps an interior from going
// black. An occlusion texture tells of the same blockers, so the darker holds.
static void shade_environment(const clv_shadows *shadows, lit_points *at)
{
    const float light_grey = 0.7F, blocker_sees = 0.6F;
    openness found = environment_visibility(&shadows->environment, &at->place, at->lobe.axis);
    at->open =
        (openness){lesser(at->open.diffuse, found.diffuse), lesser(at->open.glossy, found.glossy)};
    rgb albedo = rgb_lerp(at->material.color, grey(all_floats(light_grey)), all_floats(0.5F));
    rgb bounce =
        rgb_times(rgb_product(albedo, all_rgb(shadows->mean_radiance)), all_floats(blocker_sees));
    at->diffuse_light =
        partly(lesser(bounce, at->diffuse_light), at->diffuse_light, at->open.diffuse);
    at->glossy_light = partly(bounce, at->glossy_light, at->open.glossy);
}

// The studio is white, so one channel will do for all.
INLINE void gather_environment(const clv_illumination *light, bool studio_alone, floats occlusion,
                               lit_points *at)
{
    if (studio_alone) {
        at->diffuse_light.r = diffuse_studio(&light->studio, at->normal) * occlusion;
        at->glossy_light.r = glossy_studio(&light->studio, at->lobe.axis) * occlusion;
        return;
    }
    at->open = (openness){grey(occlusion), grey(occlusion)};
    at->diffuse_light = diffuse_light(light, &at->normal);
    at->glossy_light = glossy_light(light, &at->lobe);
    if (light->casts_shadows) {
        shade_environment(&light->shadows, at);
        return;
    }
    at->diffuse_light = rgb_times(at->diffuse_light, occlusion);
    at->glossy_light = rgb_times(at->glossy_light, occlusion);
}

// `features` restates the material's, as a constant if it can. If there is a `shared` material, the
// points need none of their own.
INLINE void shade_points_as(const clv_brdf *brdf, uint32_t features, const material_values *shared,
                            const clv_illumination *light, bool studio_alone, lit_points *first,
                            size_t count)
{
    lit_points *end = first + count;
    for (lit_points *at = first; at < end; at++)
        orient(features, studio_alone, shared ? shared : &at->material, at);
    for (lit_points *at = first; at < end; at++)
        gather_environment(light, studio_alone, shared ? all_floats(1) : at->material.occlusion,
                           at);
    for (lit_points *at = first; (features & CLV_HAS_LEVEL_LIGHT) && at < end; at++) {
        at->diffuse_light = in_level_light(brdf, light, at->diffuse_light);
        at->glossy_light = in_level_light(brdf, light, at->glossy_light);
    }
    for (lit_points *at = first; at < end; at++)
        shade_base(brdf, features, light, studio_alone, shared ? shared : &at->material, at);
    for (lit_points *at = first; (features & CLV_HAS_SHEEN) && at < end; at++)
        add_sheen(brdf, light, at);
    for (lit_points *at = first; (features & CLV_HAS_EMISSION) && at < end; at++)
        at->radiance =
            rgb_sum(at->radiance, rgb_times(at->material.emission, all_floats(light->exposure)));
    for (lit_points *at = first; (features & CLV_HAS_CLEARCOAT) && at < end; at++)
        add_clearcoat(brdf, light, at);
}

// The default case: no extension, in the studio alone.
INLINE bool is_basic(const clv_brdf *brdf, const clv_illumination *light)
{
    return !(brdf->features & CLV_USES_EXTENSIONS) && !light->environment && !light->light_count &&
           !light->has_ambient && !light->casts_shadows;
}

static void shade_points(const clv_brdf *brdf, const clv_illumination *light, lit_points *first,
                         size_t count)
{
    if (is_basic(brdf, light))
        shade_points_as(brdf, brdf->features & ~(uint32_t)CLV_USES_EXTENSIONS, NULL, light, true,
                        first, count);
    else
        shade_points_as(brdf, brdf->features, NULL, light, false, first, count);
}

// For a basic material with no features, no texture and no vertex colours. All that depends on it
// alone is then worked out once.
INLINE void shade_even_points(const clv_brdf *brdf, const clv_illumination *light,
                              lit_points *first, size_t count)
{
    const clv_brdf own = *brdf; // The compiler knows that no store changes a copy.
    material_values shared;
    start_base(&own, &shared);
    shade_points_as(&own, 0, &shared, light, true, first, count);
}

#endif
