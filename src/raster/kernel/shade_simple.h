// Shading the simplest materials, in 16 bits.
#ifndef CLV_RASTER_KERNEL_SHADE_SIMPLE_H
#define CLV_RASTER_KERNEL_SHADE_SIMPLE_H

#include "raster/kernel/packing.h"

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

INLINE stamp_color textured(stamp_color base, ints light, stamp_color texel, bool varies)
{
    stamp_color color =
        product(dimmed(base, light), (stamp_color){texel.red_blue, texel.green_alpha | FULL_ALPHA});
    return varies ? product(color, (stamp_color){alpha_of(texel), alpha_of(texel)}) : color;
}

// For large triangles, whose values are the same in every lane.
INLINE void shade_whole_patches(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                                size_t count, stamp_color *colors, sampler map)
{
    bool lit = list->shader->shading.lighting == CLV_LIGHTING_HEADLIGHT;
    packed_pixels pixels;
    ints lights[GROUP_PATCHES];
    for (size_t i = 0; i < count; i++) {
        patch at = patch_at(tile, list, ids[i]);
        floats per_total = per_total_at(&at);
        set_lookup(&pixels, i, lookup_at(&map, &at, per_total));
        lights[i] = lit ? light_bits(headlight_at(&at, per_total)) : ~(ints){0};
    }
    read_packed(&map, &pixels, count * LANES);
    stamp_color base = base_color(list->shader);
    bool varies = alpha_varies(&list->shader->shading);
    for (size_t i = 0; i < count; i++)
        colors[i] = textured(base, lights[i], texels_in(&pixels, i), varies);
}

INLINE void interpolate_simply(lane_group group, const sampler *map, bool lit, pixel_uvs *uvs,
                               floats *light)
{
    interpolate_uvs(&group, group.surface->uv[map->uv_set], uvs);
    if (!lit)
        return;
    const attribute *own = &group.surface->headlight;
    floats unbounded = on_plane(&group, own_points(&group, &own->plane)) * group.per_total;
    set_floats(&group, light,
               min_floats(max_floats(unbounded, own_floats(&group, own->low)),
                          own_floats(&group, own->high)));
}

INLINE void shade_packed_patches(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                                 size_t count, stamp_color *colors, sampler map)
{
    bool lit = list->shader->shading.lighting == CLV_LIGHTING_HEADLIGHT;
    packed_patches packed;
    size_t vectors = (pack_pixels(&packed, list, ids, count) + LANES - 1) / LANES;
    packed_pixels pixels;
    ints lights[GROUP_PATCHES];
    for (size_t i = 0; i < vectors; i++) {
        pixel_vector at = pixel_vector_of(tile, &packed, i);
        pixel_uvs uvs;
        floats light = all_floats(UINT16_MAX);
        interpolate_simply(take_group(tile, &at, true), &map, lit, &uvs, &light);
        while (at.left)
            interpolate_simply(take_group(tile, &at, false), &map, lit, &uvs, &light);
        set_lookup(&pixels, i, lookup_from(&map, &uvs));
        lights[i] = light_bits(light);
    }
    read_packed(&map, &pixels, vectors * LANES);
    stamp_color base = base_color(list->shader);
    bool varies = alpha_varies(&list->shader->shading);
    for (size_t i = 0; i < vectors; i++)
        set_packed_texels(&pixels, i, textured(base, lights[i], texels_in(&pixels, i), varies));
    unpack_colors(&packed, pixels.red_blue, pixels.green_alpha, list, ids, count, colors);
}

static void shade_textured(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                           uint32_t count, stamp_color *colors)
{
    sampler map = sampler_of(&list->shader->shading.texture, false);
    if (LANES < 8 || is_well_covered(list))
        WITH_SAMPLER(shade_whole_patches, map, tile, list, ids, count, colors);
    else
        WITH_SAMPLER(shade_packed_patches, map, tile, list, ids, count, colors);
}

#endif
