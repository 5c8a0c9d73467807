// A physically based material at some pixels: its numbers, and what each texture does to them.
#ifndef CLV_RASTER_KERNEL_MATERIAL_H
#define CLV_RASTER_KERNEL_MATERIAL_H

#include "raster/kernel/maths.h"
#include "raster/shading.h"

// Only those that the material's features use mean anything.
typedef struct material_values {
    rgb color;
    floats alpha, roughness, metallic, occlusion;
    rgb emission;
    points bump; // A normal in tangent space.

    rgb f0;
    floats specular, transmission, thickness; // The last is a share of the whole.
    floats clearcoat, clearcoat_roughness;
    points clearcoat_bump;
    rgb sheen_color;
    floats sheen_roughness, iridescence, film_thickness;
    floats anisotropy, anisotropy_direction[2];
} material_values;

// Alpha leaves out the shading state's own.
INLINE void start_base(const clv_brdf *brdf, material_values *own)
{
    own->color = all_rgb(brdf->color);
    own->alpha = own->occlusion = all_floats(1);
    own->roughness = all_floats(brdf->roughness);
    own->metallic = all_floats(brdf->metallic);
}

INLINE void start_material(const clv_brdf *brdf, material_values *own)
{
    start_base(brdf, own);
    if (brdf->features & CLV_HAS_EMISSION)
        own->emission = all_rgb(brdf->emission);
    if (!(brdf->features & CLV_USES_EXTENSIONS))
        return;
    own->f0 = all_rgb(brdf->f0);
    own->specular = all_floats(brdf->specular);
    own->transmission = all_floats(brdf->transmission);
    own->thickness = all_floats(1);
    own->clearcoat = all_floats(brdf->clearcoat);
    own->clearcoat_roughness = all_floats(brdf->clearcoat_roughness);
    own->sheen_color = all_rgb(brdf->sheen_color);
    own->sheen_roughness = all_floats(brdf->sheen_roughness);
    own->iridescence = all_floats(brdf->iridescence);
    own->film_thickness = all_floats(brdf->film_thickness[1]);
    own->anisotropy = all_floats(brdf->anisotropy);
    own->anisotropy_direction[0] = all_floats(brdf->anisotropy_direction[0]);
    own->anisotropy_direction[1] = all_floats(brdf->anisotropy_direction[1]);
}

// A vector that a texel holds, along the tangent, the bitangent and the normal. Where the texture
// is turned or mirrored on the surface, so is the vector.
INLINE points tangent_vector(const clv_detail_map *map, rgb texel, float scale)
{
    const float(*rows)[3] = map->transform;
    float across = sqrtf(rows[0][0] * rows[0][0] + rows[0][1] * rows[0][1]);
    float down = sqrtf(rows[1][0] * rows[1][0] + rows[1][1] * rows[1][1]);
    float per_across = across > 0 ? scale / across : 0, per_down = down > 0 ? scale / down : 0;
    floats x = texel.r * 2 - 1, y = texel.g * 2 - 1;
    return (points){x * (rows[0][0] * per_across) - y * (rows[1][0] * per_down),
                    y * (rows[1][1] * per_down) - x * (rows[0][1] * per_across), texel.b * 2 - 1};
}

INLINE void turn_anisotropy(material_values *own, points by)
{
    floats *direction = own->anisotropy_direction, x = direction[0], y = direction[1];
    direction[0] = x * by.x - y * by.y;
    direction[1] = y * by.x + x * by.y;
}

// The texel is as it is stored, from 0 to 1. Only a detail slot has a `map`.
INLINE void apply_texel(const clv_brdf *brdf, clv_slot slot, const clv_detail_map *map, rgb texel,
                        floats alpha, material_values *own)
{
    switch (slot) {
    case CLV_SLOT_COLOR:
        own->color = rgb_product(own->color, decoded(texel));
        own->alpha *= alpha;
        break;
    case CLV_SLOT_EMISSIVE:
        own->emission = rgb_product(own->emission, decoded(texel));
        break;
    case CLV_SLOT_ROUGHNESS:
        own->roughness *= texel.g;
        break;
    case CLV_SLOT_METALLIC:
        own->metallic *= texel.b;
        break;
    case CLV_SLOT_OCCLUSION:
        own->occlusion = 1 + (texel.r - 1) * brdf->occlusion_strength;
        break;
    case CLV_SLOT_NORMAL:
        own->bump = tangent_vector(map, texel, brdf->normal_scale);
        break;
    case CLV_SLOT_SPECULAR:
        own->specular *= alpha;
        break;
    case CLV_SLOT_SPECULAR_COLOR:
        own->f0 = rgb_product(own->f0, decoded(texel));
        break;
    case CLV_SLOT_TRANSMISSION:
        own->transmission *= texel.r;
        break;
    case CLV_SLOT_THICKNESS:
        own->thickness = texel.g;
        break;
    case CLV_SLOT_CLEARCOAT:
        own->clearcoat *= texel.r;
        break;
    case CLV_SLOT_CLEARCOAT_ROUGHNESS:
        own->clearcoat_roughness *= texel.g;
        break;
    case CLV_SLOT_CLEARCOAT_NORMAL:
        own->clearcoat_bump = tangent_vector(map, texel, brdf->clearcoat_normal_scale);
        break;
    case CLV_SLOT_SHEEN_COLOR:
        own->sheen_color = rgb_product(own->sheen_color, decoded(texel));
        break;
    case CLV_SLOT_SHEEN_ROUGHNESS:
        own->sheen_roughness *= alpha;
        break;
    case CLV_SLOT_IRIDESCENCE:
        own->iridescence *= texel.r;
        break;
    case CLV_SLOT_IRIDESCENCE_THICKNESS:
        own->film_thickness =
            lerp(all_floats(brdf->film_thickness[0]), own->film_thickness, texel.g);
        break;
    case CLV_SLOT_ANISOTROPY:
        own->anisotropy *= texel.b;
        turn_anisotropy(own, tangent_vector(map, texel, 1));
        break;
    case CLV_SLOT_LIGHTMAP:
    case CLV_SLOT_COUNT:
        break;
    }
}

#endif
