// Shading any material, in floats.
//
// Each ingredient is applied to a whole group of patches before the next, so the processor has many
// independent patches in flight, and a shading state pays only for what it has.
#ifndef CLV_RASTER_KERNEL_SHADE_ANY_H
#define CLV_RASTER_KERNEL_SHADE_ANY_H

#include "raster/kernel/lights.h"
#include "raster/kernel/shade_simple.h"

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

// Without `placed`, their positions are left out.
INLINE void find_lit_points(const clv_projection *projection, const patch *at, floats per_total,
                            bool placed, lit_points *lit)
{
    const surfaces *surface = at->surface;
    lit->normal = normalize((points){interpolate(&surface->normal[0], at, per_total),
                                     interpolate(&surface->normal[1], at, per_total),
                                     interpolate(&surface->normal[2], at, per_total)});
    float per_pixel =
        (float)((projection->orthographic ? projection->unit : 1) / projection->scale);
    float left = surface->origin_x[at->lane] - (float)(projection->width - 1) / 2;
    float top = surface->origin_y[at->lane] - (float)(projection->height - 1) / 2;
    points aim = {(at->x + left) * per_pixel, (at->y + top) * -per_pixel, all_floats(-1)};
    lit->toward_eye = projection->orthographic ? all_points((clv_vec3f){0, 0, 1})
                                               : times(aim, -1 / square_root(dot(aim, aim)));
    if (!placed)
        return;
    depth_plane plane = depth_plane_in(&surface->depth, at->lane);
    floats inverse_depth = inverse_depth_at(&plane, at->x, at->y);
    float reference = (float)projection->reference;
    lit->position = projection->orthographic ? (points){aim.x, aim.y, inverse_depth - reference}
                                             : times(aim, reference / (inverse_depth + 1));
}

static void apply_lights(shading_job *job, bool placed)
{
    const clv_pass_rules *rules = job->tile->rules;
    const clv_projection projection = *rules->projection;
    const highlight_shape shape = highlight_of(job->shading->roughness);
    const clv_view_light *lights = rules->view_lights, *end = lights + rules->view_light_count;
    uint32_t count = job->group.count;
    lit_points lit[GROUP_PATCHES];
    for (uint32_t i = 0; i < count; i++)
        find_lit_points(&projection, &job->group.patches[i], job->group.per_total[i], placed,
                        &lit[i]);
    for (uint32_t i = 0; i < count; i++) {
        light_sum sum = {{{0}}, {{0}}};
        for (const clv_view_light *light = lights; light < end; light++)
            add_light(&sum, light, shape, &lit[i]);
        apply_light_sum(&sum, job->colors[i].channel);
    }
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
    else if (shading->lighting == CLV_LIGHTING_LIGHTS)
        apply_lights(&job, list->shader->needs & CLV_NEEDS_DEPTH);
    else if (shading->lighting == CLV_LIGHTING_LIGHTMAP)
        apply_map(&job, &shading->lightmap, ALPHA, 255.0F / 128);
    if (is_emissive(shading))
        apply_emissive(&job);

    floats opacity = all_floats(shading->color.a);
    for (uint32_t i = 0; i < count; i++) {
        shade color = job.colors[i];
        color.channel[ALPHA] = alpha_varies(shading) ? color.channel[ALPHA] * opacity : opacity;
        colors[i] = pack(color);
    }
}

#endif
