// A material's numbers in linear light, and the features that the kernels must work out for it.
// A new texture slot is a row of base/material_tables.h, which gets it loaded and stored. It needs
// a case here only if some materials can skip it, or if it turns a feature on.
#include "frame/brdf.h"

#include "base/maths.h"

// Far above white, and low enough that no sum of light overflows.
static const double most_emission = 1e12;

static bool is_black(clv_color color)
{
    return color.r == 0 && color.g == 0 && color.b == 0;
}

bool clv_slot_matters(const clv_material *material, clv_slot slot)
{
    switch (slot) {
    case CLV_SLOT_EMISSIVE:
        return !is_black(material->emissive);
    case CLV_SLOT_METALLIC:
        return material->metallic > 0;
    case CLV_SLOT_TRANSMISSION:
        return material->transmission > 0;
    case CLV_SLOT_THICKNESS:
        return material->transmission > 0 && material->thickness > 0 &&
               material->attenuation_distance > 0;
    case CLV_SLOT_CLEARCOAT:
    case CLV_SLOT_CLEARCOAT_ROUGHNESS:
    case CLV_SLOT_CLEARCOAT_NORMAL:
        return material->clearcoat > 0;
    case CLV_SLOT_SHEEN_COLOR:
    case CLV_SLOT_SHEEN_ROUGHNESS:
        return !is_black(material->sheen_color);
    case CLV_SLOT_IRIDESCENCE:
    case CLV_SLOT_IRIDESCENCE_THICKNESS:
        return material->iridescence > 0;
    case CLV_SLOT_ANISOTROPY:
        return material->anisotropy > 0;
    default:
        return true;
    }
}

static void decode(clv_color color, double factor, double most, float linear[3])
{
    const float channels[3] = {color.r, color.g, color.b};
    for (int i = 0; i < 3; i++) {
        double own = channels[i] == 1 ? 1 : clv_srgb_decode(channels[i]);
        linear[i] = (float)CLV_MIN(own * factor, most);
    }
}

static void find_attenuation(const clv_material *material, double scale, clv_brdf *brdf)
{
    float remaining[3];
    decode(material->attenuation_color, 1, 1, remaining);
    double distances = material->thickness * scale / material->attenuation_distance;
    for (int i = 0; i < 3; i++)
        brdf->log_transmittance[i] = (float)CLV_MAX(
            clv_log2(CLV_MAX(remaining[i], 1e-30)) * CLV_MIN(distances, 1e12), -1e12);
}

static uint32_t features_of(const clv_material *material, const clv_brdf *brdf)
{
    bool is_tinted = brdf->f0[0] != brdf->f0[1] || brdf->f0[1] != brdf->f0[2] || brdf->f0[0] > 1;
    return (material->metallic > 0 ? CLV_HAS_METAL : 0) |
           (is_black(material->emissive) ? 0 : CLV_HAS_EMISSION) |
           (is_tinted ? CLV_HAS_SPECULAR : 0) |
           (clv_material_transmits(material) ? CLV_HAS_TRANSMISSION : 0) |
           (clv_material_absorbs(material) ? CLV_HAS_VOLUME : 0) |
           (material->clearcoat > 0 ? CLV_HAS_CLEARCOAT : 0) |
           (is_black(material->sheen_color) ? 0 : CLV_HAS_SHEEN) |
           (material->iridescence > 0 ? CLV_HAS_IRIDESCENCE : 0) |
           (material->anisotropy > 0 ? CLV_HAS_ANISOTROPY : 0);
}

// The last comes first, so that tangents follow the base's normal map if there is one.
static void note_maps(const clv_detail_map *details, uint32_t count, clv_brdf *brdf)
{
    while (count-- > 0) {
        clv_slot slot = details[count].slot;
        if (slot == CLV_SLOT_NORMAL || slot == CLV_SLOT_CLEARCOAT_NORMAL ||
            slot == CLV_SLOT_ANISOTROPY)
            brdf->tangent_set = details[count].map.uv_set;
        if (slot == CLV_SLOT_NORMAL)
            brdf->features |= CLV_HAS_NORMAL_MAP;
        if (slot == CLV_SLOT_CLEARCOAT_NORMAL)
            brdf->features |= CLV_HAS_CLEARCOAT_MAP;
        if (slot == CLV_SLOT_SPECULAR || slot == CLV_SLOT_SPECULAR_COLOR)
            brdf->features |= CLV_HAS_SPECULAR;
    }
}

clv_brdf clv_brdf_of(const clv_material *material, const clv_detail_map *details, uint32_t count,
                     double scale)
{
    const float steepest = 1e6F;
    clv_brdf brdf = {.roughness = material->roughness,
                     .metallic = material->metallic,
                     .normal_scale = (float)clv_clamp(material->normal_scale, -steepest, steepest),
                     .occlusion_strength = material->occlusion_strength,
                     .specular = material->specular,
                     .transmission = material->transmission,
                     .clearcoat = material->clearcoat,
                     .clearcoat_roughness = material->clearcoat_roughness,
                     .clearcoat_normal_scale =
                         (float)clv_clamp(material->clearcoat_normal_scale, -steepest, steepest),
                     .sheen_roughness = material->sheen_roughness,
                     .iridescence = material->iridescence,
                     .film_ior = CLV_MIN(material->iridescence_ior, 1000),
                     .film_thickness = {material->iridescence_thickness_min,
                                        material->iridescence_thickness_max},
                     .anisotropy = material->anisotropy};
    double ratio = (material->ior - 1.0) / (material->ior + 1.0);
    decode(material->color, 1, 1, brdf.color);
    decode(material->emissive, material->emissive_strength, most_emission, brdf.emission);
    decode(material->specular_color, ratio * ratio, most_emission, brdf.f0);
    decode(material->sheen_color, 1, 1, brdf.sheen_color);
    brdf.features = features_of(material, &brdf);
    note_maps(details, count, &brdf);
    if (brdf.features & CLV_HAS_VOLUME)
        find_attenuation(material, scale, &brdf);
    if (brdf.features & CLV_HAS_ANISOTROPY) {
        brdf.anisotropy_direction[0] = (float)clv_cos_degrees(material->anisotropy_angle);
        brdf.anisotropy_direction[1] = (float)clv_sin_degrees(material->anisotropy_angle);
    }
    return brdf;
}

static double weakest_channel(clv_color color)
{
    return CLV_MIN(color.r, CLV_MIN(color.g, color.b));
}

// Clear glass keeps a quarter. The deeper the tint, the more it keeps.
float clv_glass_clearing(const clv_material *material)
{
    return (float)(material->transmission * (0.35 + 0.4 * weakest_channel(material->color)));
}

// Clear glass turns a little grey, so that it shows on a white page.
clv_color clv_glass_as_opacity(const clv_material *material)
{
    clv_color color = material->color;
    float dimming = (float)(1 - 0.3 * material->transmission * weakest_channel(color));
    return (clv_color){color.r * dimming, color.g * dimming, color.b * dimming,
                       color.a * (1 - clv_glass_clearing(material))};
}
