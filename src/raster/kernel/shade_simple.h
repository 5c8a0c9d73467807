// Shading the simplest materials, in 16 bits.
#ifndef CLV_RASTER_KERNEL_SHADE_SIMPLE_H
#define CLV_RASTER_KERNEL_SHADE_SIMPLE_H

#include "raster/kernel/texture.h"

// Out of 65535.
INLINE floats headlight_at(const patch *at, floats per_total)
{
    const attribute *light = &at->surface->headlight;
    return keep_to_range(light, at->lane, rise_of(light, at, per_total));
}

INLINE bool is_emissive(const clv_shading *shading)
{
    return shading->emissive.r > 0 || shading->emissive.g > 0 || shading->emissive.b > 0;
}

INLINE bool alpha_varies(const clv_shading *shading)
{
    return shading->translucent && shading->alpha == CLV_ALPHA_BLEND;
}

// One colour, at most dimmed by the headlight and multiplied by a texture.
INLINE bool is_simple(const clv_shader *shader)
{
    const clv_shading *shading = &shader->shading;
    return !(shader->needs & (CLV_NEEDS_COLORS | CLV_NEEDS_TINTS)) && !is_emissive(shading) &&
           !shading->detail_count &&
           (shading->lighting == CLV_LIGHTING_NONE || shading->lighting == CLV_LIGHTING_HEADLIGHT);
}

// The same, with no texture and no fog.
INLINE bool is_plain(const clv_shader *shader)
{
    return is_simple(shader) && shader->shading.texture.source == CLV_TEXELS_NONE &&
           shader->fog.thickness == 0;
}

INLINE stamp_color base_color(const clv_shader *shader)
{
    return pack(all_shades(shader->shading.color));
}

// The high half of each lane, all ones, is the factor for alpha.
INLINE ints light_bits(floats headlight)
{
    return to_ints(headlight) | -(1 << 16);
}

INLINE ints plain_light(const clv_tile *tile, hit own, uint32_t stamp)
{
    patch at = patch_of(tile, own, 0, stamp);
    return light_bits(headlight_at(&at, per_total_at(&at)));
}

INLINE stamp_color dimmed(stamp_color color, ints light)
{
    return product(color, (stamp_color){twice((words)light), (shorts)light});
}

static void shade_plainly(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                          uint32_t count, stamp_color *colors)
{
    stamp_color base = base_color(list->shader);
    for (uint32_t i = 0; i < count; i++) {
        hit own = list->hits[ids[i] / BLOCK_STAMPS];
        colors[i] = list->shader->needs
                        ? dimmed(base, plain_light(tile, own, ids[i] % BLOCK_STAMPS))
                        : base;
    }
}

// One loop finds all that depends on the triangle, and keeps just that.
INLINE void shade_textured_with(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                                size_t count, stamp_color *colors, sampler map)
{
    const clv_shading *shading = &list->shader->shading;
    bool lit = shading->lighting == CLV_LIGHTING_HEADLIGHT, varies = alpha_varies(shading);
    packed_pixels pixels;
    pixels.whole = is_well_covered(list);
    size_t packed = 0;
    ints lights[GROUP_PATCHES];
    for (size_t i = 0; i < count; i++) {
        patch at = patch_at(tile, list, ids[i]);
        floats per_total = per_total_at(&at);
        packed = pack_lookup(&pixels, packed, i, lookup_at(&map, &at, per_total),
                             lanes_of_patch(list, ids[i]));
        lights[i] = lit ? light_bits(headlight_at(&at, per_total)) : ~(ints){0};
    }
    read_packed(&map, &pixels, packed);
    stamp_color base = base_color(list->shader);
    for (size_t i = 0; i < count; i++) {
        stamp_color texel = unpack_texels(&pixels, i);
        stamp_color color = product(dimmed(base, lights[i]),
                                    (stamp_color){texel.red_blue, texel.green_alpha | FULL_ALPHA});
        colors[i] =
            varies ? product(color, (stamp_color){alpha_of(texel), alpha_of(texel)}) : color;
    }
}

static void shade_textured(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                           uint32_t count, stamp_color *colors)
{
    sampler map = sampler_of(&list->shader->shading.texture, false);
    WITH_SAMPLER(shade_textured_with, map, tile, list, ids, count, colors);
}

#endif
