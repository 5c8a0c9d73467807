// Shading any material that is not physically based, in floats.
//
// Each ingredient is applied to a whole group of patches before the next, so the processor has many
// independent patches in flight, and a shading state pays only for what it has.
#ifndef CLV_RASTER_KERNEL_SHADE_ANY_H
#define CLV_RASTER_KERNEL_SHADE_ANY_H

#include "raster/kernel/dynamic_light.h"

static void gather_patches(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                           uint32_t count, patch_group *group)
{
    group->count = count;
    group->well_covered = is_well_covered(list);
    for (uint32_t i = 0; i < count; i++) {
        patch at = patch_at(tile, list, ids[i]);
        group->patches[i] = at;
        group->per_total[i] = per_total_at(&at);
        group->covered[i] = lanes_of_patch(list, ids[i]);
    }
}

typedef struct shading_job {
    const clv_tile *tile;
    const clv_shading *shading;
    bool has_dynamic_light;
    patch_group group;
    shade colors[GROUP_PATCHES]; // Alpha leaves out the shading state's own until the end.
} shading_job;

static void apply_vertex_colors(shading_job *job)
{
    for (uint32_t i = 0; i < job->group.count; i++) {
        const patch *at = &job->group.patches[i];
        CLV_UNROLL
        for (int channel = 0; channel < CHANNELS; channel++) {
            floats value = interpolate(&at->surface->color[channel], at, job->group.per_total[i]);
            bool is_linear = job->shading->linear_colors && channel != ALPHA;
            job->colors[i].channel[channel] *= is_linear ? srgb_encode(value) : value;
        }
    }
}

// Multiplies the first `channels` by a texture, and by `gain`.
INLINE void apply_map(shading_job *job, const clv_texture_map *map, int channels, float gain)
{
    stamp_color texels[GROUP_PATCHES];
    read_texels(job->tile, map, &job->group, map == &job->shading->lightmap, texels);
    for (uint32_t i = 0;
         map == &job->shading->lightmap && job->has_dynamic_light && i < job->group.count; i++)
        texels[i] = with_dynamic_light(job->tile, &job->group.patches[i], texels[i]);
    for (uint32_t i = 0; i < job->group.count; i++) {
        shade texel = unpack(texels[i]);
        CLV_UNROLL
        for (int channel = 0; channel < channels; channel++)
            job->colors[i].channel[channel] *= texel.channel[channel] * gain;
    }
}

// Applies all that alpha depends on.
static void start_shading(shading_job *job, const clv_tile *tile, const hit_list *list,
                          const patch_id *ids, uint32_t count)
{
    const clv_shading *shading = &list->shader->shading;
    job->tile = tile;
    job->shading = shading;
    job->has_dynamic_light = has_dynamic_light(list->shader);
    gather_patches(tile, list, ids, count, &job->group);
    shade plain = all_shades((clv_color){shading->color.r, shading->color.g, shading->color.b, 1});
    for (uint32_t i = 0; i < count; i++)
        job->colors[i] = plain;
    if (list->shader->needs & (CLV_NEEDS_COLORS | CLV_NEEDS_TINTS))
        apply_vertex_colors(job);
    if (shading->texture.source != CLV_TEXELS_NONE)
        apply_map(job, &shading->texture, CHANNELS, 1);
}

static void apply_headlight(shading_job *job)
{
    for (uint32_t i = 0; i < job->group.count; i++) {
        floats light =
            headlight_at(&job->group.patches[i], job->group.per_total[i]) * (1.0F / UINT16_MAX);
        CLV_UNROLL
        for (int channel = 0; channel < ALPHA; channel++)
            job->colors[i].channel[channel] *= light;
    }
}

// With no light to mirror, glass is only less opaque.
static void apply_clearing(shading_job *job, const clv_texture_map *map)
{
    stamp_color texels[GROUP_PATCHES];
    read_texels(job->tile, map, &job->group, false, texels);
    for (uint32_t i = 0; i < job->group.count; i++)
        job->colors[i].channel[ALPHA] *=
            1 - unpack(texels[i]).channel[RED] * job->shading->clearing;
}

static void apply_emissive(shading_job *job)
{
    const clv_texture_map *map = &job->shading->emissive_texture;
    stamp_color texels[GROUP_PATCHES];
    bool textured = map->source != CLV_TEXELS_NONE;
    if (textured)
        read_texels(job->tile, map, &job->group, false, texels);
    shade emissive = all_shades(job->shading->emissive);
    for (uint32_t i = 0; i < job->group.count; i++) {
        shade texel = textured ? unpack(texels[i]) : all_shades((clv_color){1, 1, 1, 1});
        CLV_UNROLL
        for (int channel = 0; channel < ALPHA; channel++)
            job->colors[i].channel[channel] += emissive.channel[channel] * texel.channel[channel];
    }
}

static void shade_in_floats(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                            uint32_t count, stamp_color *colors)
{
    const clv_shading *shading = &list->shader->shading;
    shading_job job;
    start_shading(&job, tile, list, ids, count);
    if (shading->lighting == CLV_LIGHTING_HEADLIGHT)
        apply_headlight(&job);
    else if (shading->lighting == CLV_LIGHTING_LIGHTMAP)
        apply_map(&job, &shading->lightmap, ALPHA, 255.0F / 128);
    if (is_emissive(shading))
        apply_emissive(&job);

    for (uint32_t i = 0; !alpha_varies(shading) && i < count; i++)
        job.colors[i].channel[ALPHA] = all_floats(1);
    if (shading->detail_count)
        apply_clearing(&job, &list->shader->details->map);
    for (uint32_t i = 0; i < count; i++) {
        shade color = job.colors[i];
        color.channel[ALPHA] *= shading->color.a;
        colors[i] = pack(color);
    }
}

#endif
