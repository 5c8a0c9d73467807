#include "raster/lighting.h"

#include "raster/isa/scalar.h"

#include "raster/kernel/brdf.h"
#include "raster/kernel/tone.h"

static rgb rgb_of(clv_color color)
{
    return (rgb){{color.r}, {color.g}, {color.b}};
}

static void find_material(const clv_shading *shading, const clv_detail_map *details,
                          const clv_lit_point *point, material_values *own)
{
    const clv_brdf *brdf = &shading->brdf;
    const clv_color *texels = point->texels;
    start_material(brdf, own);
    if (shading->vertex_colors)
        own->color = rgb_product(own->color, decoded(rgb_of(point->vertex_color)));
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        if (shading->maps[slot].source == CLV_TEXELS_STORED)
            apply_texel(brdf, slot, &clv_no_transform, rgb_of(texels[slot]), (floats){1}, own);
    for (uint32_t i = 0; i < shading->detail_count; i++) {
        clv_slot slot = details[i].slot;
        apply_texel(brdf, slot, &details[i], rgb_of(texels[slot]), (floats){texels[slot].a}, own);
    }
}

clv_color clv_lit_color(const clv_shading *shading, const clv_detail_map *details,
                        const clv_illumination *light, const clv_lit_point *point, float alpha)
{
    floats side = {point->from_behind ? -1 : 1};
    lit_points at = {.normal = times(all_points(point->normal), side),
                     .toward_eye = all_points(point->toward_eye),
                     .tangent = times(all_points(point->tangent.direction), side),
                     .handedness = point->tangent.handedness < 0 ? -side : side,
                     .place.position = all_points(point->position),
                     .back = side < 0};
    find_material(shading, details, point, &at.material);
    shade_points(&shading->brdf, light, &at, 1);
    rgb color = tone_mapped(at.radiance, light->tonemap);
    if (!clv_shading_is_glass(shading)) {
        color = encoded(color);
        return (clv_color){color.r[0], color.g[0], color.b[0], alpha};
    }
    glass pane = glass_of(color, at.transmittance, (floats){alpha});
    floats cover = {0};
    color = grey(cover);
    put_glass_over(&pane, &color, &cover);
    color = saturate(rgb_times(color, 1 / cover));
    return (clv_color){color.r[0], color.g[0], color.b[0], cover[0]};
}

clv_color clv_with_dynamic_light(const clv_illumination *light, const clv_lit_point *point,
                                 clv_color baked)
{
    const float full = 128.0F / 255;
    floats side = {point->from_behind ? -1 : 1};
    receiver at = {.position = all_points(point->position),
                   .normal = times(all_points(point->normal), side)};
    rgb sum = saturate(rgb_sum(rgb_product(rgb_of(baked), rgb_of(baked)),
                               rgb_times(matte_light(light, &at), all_floats(full * full))));
    return (clv_color){sqrtf(sum.r[0]), sqrtf(sum.g[0]), sqrtf(sum.b[0]), baked.a};
}
