// Brings the textures that move to the view's time: frames, flows, skies and light styles.
#include "base/maths.h"
#include "frame/capture.h"

// Doubles keep the fraction exact for years, which is all that a kernel's floats need.
static float fraction_of(double turns)
{
    return isfinite(turns) ? (float)(turns - floor(turns)) : 0;
}

// Light styles -----------------------------------------------------------------------------------

static void release_lightmap(const clv_styled_lightmap *lightmap)
{
    clv_release(lightmap->effect);
    clv_release(lightmap->texture);
}

void clv_frame_drop_lightmaps(clv_frame *frame, bool keeps_used)
{
    size_t kept = 0;
    for (size_t i = 0; i < frame->lightmaps.count; i++) {
        clv_styled_lightmap lightmap = frame->lightmaps.items[i];
        if (keeps_used && lightmap.is_used)
            frame->lightmaps.items[kept++] =
                (clv_styled_lightmap){lightmap.effect, lightmap.texture, false};
        else
            release_lightmap(&lightmap);
    }
    frame->lightmaps.count = kept;
}

// Its mipmaps stay those of the still picture.
static bool add_lightmap(const clv_capture *job, const clv_shared_effect *effect,
                         const clv_texture *still)
{
    clv_frame *frame = job->frame;
    if (!clv_array_reserve(job->context, &frame->lightmaps, frame->lightmaps.count + 1))
        return clv_fail_memory(job->error);
    clv_texture *copy =
        clv_texture_allocate(job->context, still->levels->width, still->levels->height, job->error);
    if (!copy)
        return false;
    memcpy(copy->texels, still->texels,
           (still->levels[still->level_count - 1].first_texel + 1) * sizeof *copy->texels);
    frame->lightmaps.items[frame->lightmaps.count++] =
        (clv_styled_lightmap){clv_retain(effect), copy, false};
    return true;
}

// The frame keeps its copy, so that each capture rewrites only the texels that have styles.
static bool apply_styles(const clv_capture *job, const clv_shared_effect *effect,
                         const clv_texture *still, clv_texture_map *map)
{
    clv_frame *frame = job->frame;
    size_t index = 0;
    while (index < frame->lightmaps.count && frame->lightmaps.items[index].effect != effect)
        index++;
    if (index == frame->lightmaps.count && !add_lightmap(job, effect, still))
        return false;
    clv_styled_lightmap *lightmap = &frame->lightmaps.items[index];
    if (!lightmap->is_used)
        clv_apply_light_styles(&effect->def, job->view.time, lightmap->texture->texels);
    lightmap->is_used = true;
    map->texture = lightmap->texture;
    return true;
}

// Skies ------------------------------------------------------------------------------------------

static bool hold_texture(const clv_capture *job, clv_texture_id id, const clv_texture **texture)
{
    *texture = clv_scene_texture(job->scene, id);
    return clv_capture_hold(job, *texture);
}

static bool add_sky(const clv_capture *job, const clv_texture_effect *effect,
                    const clv_affine *to_world, clv_shading *shading)
{
    clv_sky sky = {.cloud_count = effect->cloud_count, .cloud_height = effect->cloud_height};
    for (int axis = 0; axis < 3; axis++)
        sky.axes[axis] = clv_narrow(clv_normalize(clv_affine_column(to_world, axis)));
    for (uint32_t i = 0; i < effect->side_count; i++)
        if (!hold_texture(job, effect->sides[i], &sky.sides[i]))
            return false;
    for (uint32_t i = 0; i < effect->cloud_count; i++) {
        const clv_cloud_layer *cloud = &effect->clouds[i];
        sky.clouds[i] = (clv_sky_layer){.blend = (clv_cloud_blend)cloud->blend,
                                        .scale = {cloud->scale[0], cloud->scale[1]},
                                        .offset = {fraction_of(cloud->scroll[0] * job->view.time),
                                                   fraction_of(cloud->scroll[1] * job->view.time)}};
        if (!hold_texture(job, cloud->texture, &sky.clouds[i].texture))
            return false;
    }
    shading->is_sky = true;
    shading->sky = (uint32_t)job->snapshot->skies.count;
    return clv_capture_push(job, &job->snapshot->skies, sky);
}

// Shading states ---------------------------------------------------------------------------------

static bool apply_effect(const clv_capture *job, const clv_shared_effect *shared,
                         clv_texture_map *map)
{
    const clv_texture_effect *effect = &shared->def;
    double time = job->view.time;
    if (effect->light_count)
        return apply_styles(job, shared, map->texture, map);
    if (effect->frame_count)
        map->texture = clv_scene_texture(
            job->scene, effect->frames[clv_step_at(time, effect->frame_rate, effect->frame_count)]);
    map->flows = effect->warp != 0 || effect->scroll[0] != 0 || effect->scroll[1] != 0;
    map->flow =
        (clv_flow){{fraction_of(effect->scroll[0] * time), fraction_of(effect->scroll[1] * time)},
                   effect->warp,
                   fraction_of(time / (2 * CLV_PI))};
    return true;
}

bool clv_capture_effects(const clv_capture *job, const clv_material *material,
                         const clv_affine *to_world, clv_shading *shading)
{
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++) {
        if (shading->maps[slot].source != CLV_TEXELS_STORED)
            continue;
        clv_texture_id id = clv_material_sampler(material, slot)->texture;
        const clv_shared_effect *effect = clv_assets_find(&job->scene->textures, id)->effect;
        bool is_sky = effect && clv_effect_is_sky(&effect->def) && slot == CLV_SLOT_COLOR &&
                      shading->lighting == CLV_LIGHTING_NONE;
        if (effect && !(is_sky ? add_sky(job, &effect->def, to_world, shading)
                               : apply_effect(job, effect, &shading->maps[slot])))
            return false;
    }
    return true;
}
