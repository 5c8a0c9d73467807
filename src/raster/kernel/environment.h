// The environment's light, as a glossy and as a diffuse surface gathers it.
#ifndef CLV_RASTER_KERNEL_ENVIRONMENT_H
#define CLV_RASTER_KERNEL_ENVIRONMENT_H

#include "raster/illumination.h"
#include "raster/kernel/maths.h"

// The GGX lobe that a surface mirrors toward the eye. In direction d it weighs 1 / (1 - axis . d)²,
// so the nearer the axis is to unit length, the sharper the lobe.
typedef struct glossy_lobe {
    points axis;
    floats roughness;
} glossy_lobe;

INLINE glossy_lobe lobe_of(points normal, points toward_eye, floats roughness)
{
    floats alpha = roughness * roughness, squared = alpha * alpha;
    // This has the peak of the true lobe, which the horizon narrows. Even a mirror's is a little
    // wide, which smooths the edges of what it shows.
    floats sharpness = (0.9999F + 2 * squared) / (1 + 4 * squared);
    // A rough lobe leans from the mirror's direction toward the normal.
    floats lean = (alpha + squared) * 0.5F, mirrored = (1 - lean) * sharpness;
    floats along_normal = 2 * dot(normal, toward_eye) * mirrored + lean * sharpness;
    return (glossy_lobe){minus(times(normal, along_normal), times(toward_eye, mirrored)),
                         roughness};
}

// The studio -------------------------------------------------------------------------------------

// The share of a lobe that falls on a cap, from -1 for none to 1 for all. The lobe is what a Möbius
// map makes of an even spread over the sphere. Such a map takes caps to caps, so this is exact.
INLINE floats signed_share(const clv_sky_cap *cap, points axis, floats bluntness)
{
    floats inside = dot(axis, all_points(cap->axis)) - cap->cosine;
    return inside / square_root(inside * inside + bluntness);
}

INLINE floats glossy_studio(const clv_studio *studio, points axis)
{
    floats bluntness = max_floats(1 - dot(axis, axis), all_floats(1e-3F));
    floats sum = dot(axis, all_points(studio->gradient)) + studio->glossy_mean;
    CLV_UNROLL
    for (const clv_sky_cap *box = studio->soft_boxes; box < studio->soft_boxes + CLV_SOFT_BOXES;
         box++)
        sum += signed_share(box, axis, bluntness) * box->half_radiance;
    return sum;
}

// Lambert's law, rounded off by a parabola where the cap sinks below the horizon.
INLINE floats diffuse_cap(const clv_sky_cap *cap, points normal)
{
    floats height = dot(normal, all_points(cap->axis)); // Of its centre, in radii.
    floats risen = clamp_floats(height * 0.5F + 0.5F, 0, 1);
    return max_floats(height, risen * risen) * cap->diffuse;
}

INLINE floats diffuse_studio(const clv_studio *studio, points normal)
{
    floats sum = dot(normal, all_points(studio->gradient)) * (2.0F / 3) + studio->mean;
    CLV_UNROLL
    for (int i = 0; i < CLV_SOFT_BOXES; i++)
        sum += diffuse_cap(&studio->soft_boxes[i], normal);
    return sum;
}

// A picture --------------------------------------------------------------------------------------

// Where a direction of any length lies in an octahedral map, from 0 to 1.
typedef struct map_place {
    floats across, down;
} map_place;

INLINE map_place place_of(const clv_illumination *light, points direction)
{
    floats x = dot_row(light->to_environment[0], direction);
    floats y = dot_row(light->to_environment[1], direction);
    floats z = dot_row(light->to_environment[2], direction);
    floats half = 0.5F / (magnitude(x) + magnitude(y) + magnitude(z));
    floats folded = positive_part(-y);
    return (map_place){clamp_floats((x + negate_where(x < 0, folded)) * half + 0.5F, 0, 1),
                       clamp_floats((z + negate_where(z < 0, folded)) * half + 0.5F, 0, 1)};
}

INLINE rgb load_radiance(const clv_radiance *texels, ints index)
{
    VECTOR_ALIGNED uint32_t indices[LANES];
    words columns[4];
    store_ints(indices, index);
    load_columns(texels, sizeof *texels, indices, columns);
    return (rgb){(floats)columns[0], (floats)columns[1], (floats)columns[2]};
}

// Bilinear, in a picture that starts at `first`. A texel's centre has whole coordinates.
static rgb read_radiance(const clv_radiance *texels, ints first, ints stride, floats x, floats y)
{
    ints column = to_ints(x), row = to_ints(y), upper = first + row * stride + column,
         lower = upper + stride;
    floats across = x - to_floats(column);
    return rgb_lerp(
        rgb_lerp(load_radiance(texels, upper), load_radiance(texels, upper + 1), across),
        rgb_lerp(load_radiance(texels, lower), load_radiance(texels, lower + 1), across),
        y - to_floats(row));
}

INLINE rgb read_level(const clv_environment *map, map_place at, ints level)
{
    ints side = (ints)gather(map->sides, level);
    return read_radiance(map->texels, (ints)gather(map->first_texels, level), side + 2,
                         at.across * to_floats(side) + 0.5F, at.down * to_floats(side) + 0.5F);
}

static rgb glossy_picture(const clv_illumination *light, const glossy_lobe *lobe)
{
    map_place at = place_of(light, lobe->axis);
    floats level = clamp_floats(lobe->roughness, 0, 1) * (CLV_ENVIRONMENT_LEVELS - 1);
    ints finer = min_ints(to_ints(level), all_ints(CLV_ENVIRONMENT_LEVELS - 2));
    return rgb_times(rgb_lerp(read_level(light->environment, at, finer),
                              read_level(light->environment, at, finer + 1),
                              level - to_floats(finer)),
                     all_floats(light->environment_gain));
}

static rgb diffuse_picture(const clv_illumination *light, const points *normal)
{
    return rgb_times(read_level(light->environment, place_of(light, *normal),
                                all_ints(CLV_ENVIRONMENT_LEVELS - 1)),
                     all_floats(light->environment_gain));
}

// Either -----------------------------------------------------------------------------------------

INLINE rgb glossy_light(const clv_illumination *light, const glossy_lobe *lobe)
{
    return rgb_sum(light->environment ? glossy_picture(light, lobe)
                                      : grey(glossy_studio(&light->studio, lobe->axis)),
                   all_rgb(light->ambient));
}

// What leaves a white, matte surface.
INLINE rgb diffuse_light(const clv_illumination *light, const points *normal)
{
    return rgb_sum(light->environment ? diffuse_picture(light, normal)
                                      : grey(diffuse_studio(&light->studio, *normal)),
                   all_rgb(light->ambient));
}

#endif
