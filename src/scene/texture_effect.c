#include "scene/texture_effect.h"

#include "base/image.h"
#include "base/sort.h"
#include "scene/scene.h"

#include <cleave/level.h>

// Keeping effects --------------------------------------------------------------------------------

static bool is_stored(const clv_scene *scene, clv_texture_id id)
{
    return clv_assets_find(&scene->textures, id) && clv_scene_texture(scene, id);
}

static bool are_stored(const clv_scene *scene, const clv_texture_id *ids, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (!is_stored(scene, ids[i]))
            return false;
    return true;
}

static bool are_in_range(const float *numbers, int count)
{
    for (int i = 0; i < count; i++)
        if (!(fabsf(numbers[i]) <= CLV_LARGEST_EFFECT_NUMBER))
            return false;
    return true;
}

static bool is_sound_sky(const clv_scene *scene, const clv_texture_effect *effect)
{
    for (uint32_t i = 0; i < effect->cloud_count; i++) {
        const clv_cloud_layer *cloud = &effect->clouds[i];
        if (!is_stored(scene, cloud->texture) || cloud->blend > CLV_CLOUD_MULTIPLY ||
            !are_in_range(cloud->scale, 2) || !are_in_range(cloud->scroll, 2))
            return false;
    }
    return effect->cloud_count <= CLV_MAX_CLOUDS && effect->cloud_height >= 0 &&
           are_in_range(&effect->cloud_height, 1) &&
           (effect->side_count == 0 || effect->side_count == CLV_SKY_SIDES) &&
           are_stored(scene, effect->sides, effect->side_count);
}

bool clv_are_style_patterns(const char *text)
{
    return !text || !text[strspn(text, ",abcdefghijklmnopqrstuvwxyz")];
}

static bool has_sound_lights(const clv_texture *texture, const clv_texture_effect *effect)
{
    uint32_t texels = (uint32_t)(texture->levels[0].width * texture->levels[0].height);
    for (uint32_t i = 0; i < effect->light_count; i++)
        if (effect->lights[i].texel >= texels ||
            (i && effect->lights[i].texel < effect->lights[i - 1].texel))
            return false;
    return clv_are_style_patterns(effect->patterns);
}

static bool is_sound(const clv_scene *scene, const clv_texture *texture,
                     const clv_texture_effect *effect)
{
    return texture && effect->frame_count <= CLV_MAX_FRAMES &&
           are_stored(scene, effect->frames, effect->frame_count) &&
           are_in_range(&effect->frame_rate, 1) && are_in_range(effect->scroll, 2) &&
           are_in_range(&effect->warp, 1) && is_sound_sky(scene, effect) &&
           has_sound_lights(texture, effect);
}

static void free_effect(clv_context *context, void *object)
{
    const clv_texture_effect *effect = &((clv_shared_effect *)object)->def;
    clv_free(context, effect->frames);
    clv_free(context, effect->sides);
    clv_free(context, effect->clouds);
    clv_free(context, effect->lights);
    clv_free(context, effect->patterns);
}

static clv_shared_effect *copy_effect(clv_context *context, const clv_texture_effect *effect)
{
    clv_shared_effect *kept = clv_shared_create(context, sizeof *kept, free_effect);
    if (!kept)
        return NULL;
    clv_texture_effect *copy = &kept->def;
    *copy = *effect;
    copy->frames = clv_alloc_copy(context, copy->frames, copy->frame_count, sizeof *copy->frames);
    copy->sides = clv_alloc_copy(context, copy->sides, copy->side_count, sizeof *copy->sides);
    copy->clouds = clv_alloc_copy(context, copy->clouds, copy->cloud_count, sizeof *copy->clouds);
    copy->lights = clv_alloc_copy(context, copy->lights, copy->light_count, sizeof *copy->lights);
    copy->patterns = clv_string_copy(context, copy->patterns);
    if (copy->frames && copy->sides && copy->clouds && copy->lights && copy->patterns)
        return kept;
    clv_release(kept);
    return NULL;
}

bool clv_texture_replace(clv_scene *scene, clv_texture_id id, const clv_texture *texture,
                         const clv_texture_effect *effect, clv_error *error)
{
    if (effect && !is_sound(scene, texture, effect))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a texture's effect has a bad id or number");
    const clv_shared_effect *kept = effect ? copy_effect(scene->context, effect) : NULL;
    if (effect && !kept)
        return clv_fail_memory(error);
    clv_asset *asset = clv_assets_find(&scene->textures, id);
    clv_asset_replace(asset, texture);
    asset->effect = kept;
    return true;
}

bool clv_texture_set_effect(clv_scene *scene, clv_texture_id id, const clv_texture_effect *effect,
                            clv_error *error)
{
    return clv_texture_replace(
        scene, id, is_stored(scene, id) ? clv_scene_texture(scene, id) : NULL, effect, error);
}

static bool holds(const clv_texture_id *ids, uint32_t count, clv_texture_id id)
{
    while (count && ids[count - 1] != id)
        count--;
    return count > 0;
}

bool clv_check_unused_by_effects(const clv_scene *scene, clv_texture_id id, clv_error *error)
{
    for (size_t i = 0; i < scene->textures.count; i++) {
        const clv_asset *owner = &scene->textures.items[i];
        if (!owner->effect || owner->id == id)
            continue;
        const clv_texture_effect *effect = &owner->effect->def;
        bool uses = holds(effect->frames, effect->frame_count, id) ||
                    holds(effect->sides, effect->side_count, id);
        for (uint32_t k = 0; k < effect->cloud_count; k++)
            uses |= effect->clouds[k].texture == id;
        if (uses)
            return clv_fail(error, CLV_ERROR_STATE,
                            "texture %u is in use: it is a frame or a part of texture %u", id,
                            owner->id);
    }
    return true;
}

bool clv_sort_styled_lights(clv_context *context, clv_styled_light *lights, size_t count)
{
    uint64_t *order = clv_alloc(context, count, 2 * sizeof *order);
    clv_styled_light *unsorted = clv_alloc_copy(context, lights, count, sizeof *lights);
    bool ok = order && unsorted;
    for (uint32_t i = 0; ok && i < count; i++)
        order[i] = clv_keyed(lights[i].texel, i);
    if (ok)
        clv_sort_keyed(order, order + count, count);
    for (size_t i = 0; ok && i < count; i++)
        lights[i] = unsorted[(uint32_t)order[i]];
    clv_free(context, order);
    clv_free(context, unsorted);
    return ok;
}

// Time -------------------------------------------------------------------------------------------

static bool moves(const clv_texture_effect *effect)
{
    for (uint32_t i = 0; i < effect->cloud_count; i++)
        if (effect->clouds[i].scroll[0] != 0 || effect->clouds[i].scroll[1] != 0)
            return true;
    return effect->frame_count > 1 || effect->scroll[0] != 0 || effect->scroll[1] != 0 ||
           effect->warp != 0 || effect->light_count;
}

bool clv_scene_has_moving_textures(const clv_scene *scene)
{
    for (size_t id = 0; id < scene->textures.count; id++)
        if (scene->textures.items[id].effect && moves(&scene->textures.items[id].effect->def))
            return true;
    return false;
}

uint32_t clv_step_at(double time, double rate, uint32_t count)
{
    const double nudge = 1e-6; // For a time, such as 0.7, that falls just short in binary.
    double step = fmod(floor(clv_clamp(time * rate, -1e15, 1e15) + nudge), count);
    return (uint32_t)(step < 0 ? step + count : step);
}

enum { NORMAL_LEVEL = 'm' - 'a' };

static void find_levels(const char *patterns, double time, uint8_t levels[CLV_LIGHT_STYLES])
{
    for (int style = 0; style < CLV_LIGHT_STYLES; style++) {
        uint32_t length = (uint32_t)strcspn(patterns, ",");
        levels[style] = NORMAL_LEVEL;
        if (length)
            levels[style] =
                (uint8_t)(patterns[clv_step_at(time, CLV_STYLE_STEPS_A_SECOND, length)] - 'a');
        patterns += length + (patterns[length] == ',');
    }
}

void clv_apply_light_styles(const clv_texture_effect *effect, double time, uint32_t *texels)
{
    uint8_t levels[CLV_LIGHT_STYLES];
    find_levels(effect->patterns, time, levels);
    for (const clv_styled_light *at = effect->lights, *end = at + effect->light_count; at < end;) {
        uint32_t texel = at->texel, sum[3] = {0};
        for (; at < end && at->texel == texel; at++)
            for (int channel = 0; channel < 3; channel++)
                sum[channel] =
                    CLV_MIN(sum[channel] + (uint32_t)at->color[channel] * levels[at->style],
                            255 * NORMAL_LEVEL);
        for (int channel = 0; channel < 3; channel++)
            sum[channel] = (sum[channel] + NORMAL_LEVEL / 2) / NORMAL_LEVEL;
        texels[texel] = clv_pack_rgba(sum[0], sum[1], sum[2], 255);
    }
}
