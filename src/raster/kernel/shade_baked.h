// Shading what fills the picture in a lit map, in 16 bits: a texture times a lightmap.
#ifndef CLV_RASTER_KERNEL_SHADE_BAKED_H
#define CLV_RASTER_KERNEL_SHADE_BAKED_H

#include "raster/kernel/dynamic_light.h"

INLINE bool is_baked_wall(const clv_shader *shader)
{
    const clv_shading *shading = &shader->shading;
    return shading->lighting == CLV_LIGHTING_LIGHTMAP && !shading->translucent &&
           shading->color.a == 1 && !(shader->needs & (CLV_NEEDS_COLORS | CLV_NEEDS_TINTS)) &&
           shading->texture.source == CLV_TEXELS_STORED && is_usual_lightmap(&shading->lightmap) &&
           (!is_emissive(shading) ||
            have_same_lookups(&shading->texture, &shading->emissive_texture));
}

// A lightmap's texels are so large that most patches lie between the same four.
INLINE stamp_color read_lightmap(const uint32_t *texels, const footprint *at)
{
    if (lanes_of(load_ints(at->left[0]) == (int32_t)at->left[0][0]) != ALL_LANES)
        return read_bilinear(texels, at);
    const uint32_t *upper = texels + at->left[0][0], *lower = texels + at->left[1][0];
    return filtered(at, (words[]){all_words(upper[0]), all_words(upper[1])},
                    (words[]){all_words(lower[0]), all_words(lower[1])});
}

// `light` is in 8.8 bits, where 128 leaves a colour as it is.
INLINE stamp_color lit_by(stamp_color color, stamp_color light)
{
    stamp_color half = product(color, light);
    return (stamp_color){saturated_sum(half.red_blue, half.red_blue),
                         saturated_sum(half.green_alpha, half.green_alpha) | FULL_ALPHA};
}

// The fullbright texels.
INLINE void add_emission(const clv_shading *shading, sampler map, packed_pixels *pixels,
                         size_t packed, size_t count, stamp_color *colors)
{
    clv_color emissive = {shading->emissive.r, shading->emissive.g, shading->emissive.b, 1};
    stamp_color strength = pack(all_shades(emissive));
    map.texels = shading->emissive_texture.texture->texels;
    read_packed(&map, pixels, packed);
    for (size_t i = 0; i < count; i++)
        colors[i] = mix(colors[i], product(strength, unpack_texels(pixels, i)), (shorts){0}, ADD);
}

INLINE void shade_baked_with(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                             size_t count, stamp_color *colors, sampler map)
{
    const clv_shading *shading = &list->shader->shading;
    const sampler lightmap = as_lightmap(sampler_of(&shading->lightmap, true));
    packed_pixels pixels;
    pixels.whole = is_well_covered(list);
    footprint lights[GROUP_PATCHES];
    size_t packed = 0;
    for (size_t i = 0; i < count; i++) {
        patch at = patch_at(tile, list, ids[i]);
        floats per_total = per_total_at(&at);
        packed = pack_lookup(&pixels, packed, i, lookup_at(&map, &at, per_total),
                             lanes_of_patch(list, ids[i]));
        lookup light = lookup_at(&lightmap, &at, per_total);
        find_footprint(&lightmap, NULL, &light, (ints){0}, &lights[i]);
    }
    read_packed(&map, &pixels, packed);
    stamp_color base = base_color(list->shader);
    bool is_dynamic = has_dynamic_light(list->shader);
    for (size_t i = 0; !is_dynamic && i < count; i++)
        colors[i] = lit_by(product(base, unpack_texels(&pixels, i)),
                           read_lightmap(lightmap.texels, &lights[i]));
    for (size_t i = 0; is_dynamic && i < count; i++) {
        patch at = patch_at(tile, list, ids[i]);
        colors[i] =
            lit_by(product(base, unpack_texels(&pixels, i)),
                   with_dynamic_light(tile, &at, read_lightmap(lightmap.texels, &lights[i])));
    }
    if (is_emissive(shading))
        add_emission(shading, map, &pixels, packed, count, colors);
}

static void shade_baked(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                        uint32_t count, stamp_color *colors)
{
    sampler map = sampler_of(&list->shader->shading.texture, false);
    WITH_SAMPLER(shade_baked_with, map, tile, list, ids, count, colors);
}

#endif
