// Keeping the levels that wait to be baked.
#include "scene/level.h"

#include "base/image.h"
#include "scene/scene.h"
#include "scene/texture_effect.h"

#include <inttypes.h>

static bool is_finite(clv_vec3f vector)
{
    return clv_is_finite(clv_widen(vector));
}

static bool is_stored_texture(const clv_scene *scene, clv_texture_id id)
{
    return clv_assets_find(&scene->textures, id) && clv_scene_texture(scene, id);
}

static bool is_sound_light(const clv_level_light *light)
{
    double sum = (double)light->power + light->fade + light->cos_outer + light->cos_inner +
                 light->angle_scale + light->spread;
    return light->falloff <= CLV_FALLOFF_SUN && isfinite(sum) && is_finite(light->position) &&
           is_finite(light->direction) && is_finite(light->color);
}

static bool are_sound_light_options(const clv_scene *scene, const clv_light_options *options)
{
    for (int i = 0; i < 2; i++)
        if (options->slide[i] != CLV_NONE && !is_stored_texture(scene, options->slide[i]))
            return false;
    return isfinite((double)options->bounce + options->dirt + options->dirt_gain +
                    options->dirt_start + options->dirt_end) &&
           is_finite(options->slide_axes[0]) && is_finite(options->slide_axes[1]) &&
           is_finite(options->slide_axes[2]);
}

static bool are_sound_surface_options(const clv_surface_options *options)
{
    return isfinite((double)options->maximum + options->saturation) && options->uv_set < 2 &&
           clv_is_finite(clv_map_point(&options->placement, (clv_vec3){1, 1, 1}));
}

static bool is_sound_surface(const clv_scene *scene, const clv_level_surface *surface)
{
    if (!clv_assets_find(&scene->meshes, surface->mesh) ||
        !is_stored_texture(scene, surface->texture))
        return false;
    return clv_mesh_is_compiled(clv_scene_mesh(scene, surface->mesh)) &&
           is_finite(surface->minimum) && isfinite(surface->opacity);
}

static bool check(const clv_scene *scene, const clv_level *level, clv_error *error)
{
    bool sound = is_stored_texture(scene, level->lightmap) && is_finite(level->skylight) &&
                 is_finite(level->groundlight) &&
                 isfinite((double)level->dirt_depth + level->dirt_gain + level->dirt_angle +
                          level->minimum_dirt + level->bounce_color) &&
                 level->more_bounces < CLV_MOST_BOUNCES &&
                 isfinite((double)level->bounce + level->dirt + level->scale + level->gamma) &&
                 clv_are_style_patterns(level->patterns);
    for (uint32_t i = 0; sound && i < level->light_count; i++)
        sound = is_sound_light(&level->lights[i]) &&
                (!level->light_options || are_sound_light_options(scene, &level->light_options[i]));
    for (uint32_t i = 0; sound && i < level->surface_count; i++)
        sound = is_sound_surface(scene, &level->surfaces[i]) &&
                (!level->surface_options || are_sound_surface_options(&level->surface_options[i]));
    if (!sound)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a map's lighting has a bad id or number");
    return clv_image_check_size(level->width, level->height, error);
}

static void free_arrays(clv_context *context, const clv_level *level)
{
    clv_free(context, level->lights);
    clv_free(context, level->surfaces);
    clv_free(context, level->light_options);
    clv_free(context, level->surface_options);
    clv_free(context, level->styles);
    clv_free(context, level->patterns);
}

clv_light_options clv_light_options_default(const clv_level *level)
{
    return (clv_light_options){.channels = CLV_USUAL_CHANNEL,
                               .shadow_channels = CLV_USUAL_CHANNEL,
                               .sky = CLV_NONE,
                               .bounce = 1,
                               .dirt = level->dirt,
                               .dirt_gain = level->dirt_gain,
                               .slide = {CLV_NONE, CLV_NONE}};
}

clv_surface_options clv_surface_options_default(void)
{
    return (clv_surface_options){.channels = CLV_USUAL_CHANNEL,
                                 .model = CLV_NONE,
                                 .sky = CLV_NONE,
                                 .saturation = 1,
                                 .placement = clv_affine_identity()};
}

static bool copy_options(clv_context *context, const clv_level *level, clv_level *copy)
{
    clv_light_options *lights = clv_alloc(context, level->light_count, sizeof *lights);
    clv_surface_options *surfaces = clv_alloc(context, level->surface_count, sizeof *surfaces);
    for (uint32_t i = 0; lights && i < level->light_count; i++)
        lights[i] =
            level->light_options ? level->light_options[i] : clv_light_options_default(level);
    for (uint32_t i = 0; surfaces && i < level->surface_count; i++)
        surfaces[i] =
            level->surface_options ? level->surface_options[i] : clv_surface_options_default();
    copy->light_options = lights;
    copy->surface_options = surfaces;
    return lights && surfaces;
}

bool clv_level_add(clv_scene *scene, const clv_level *level, clv_error *error)
{
    if (!check(scene, level, error))
        return false;
    clv_context *context = scene->context;
    clv_level copy = *level;
    copy.lights = clv_alloc_copy(context, level->lights, level->light_count, sizeof *copy.lights);
    copy.surfaces =
        clv_alloc_copy(context, level->surfaces, level->surface_count, sizeof *copy.surfaces);
    copy.styles =
        level->styles ? clv_alloc_copy(context, level->styles, level->light_count, 1) : NULL;
    copy.patterns = clv_string_copy(context, level->patterns);
    if (copy_options(context, level, &copy) && copy.lights && copy.surfaces &&
        (copy.styles || !level->styles) && copy.patterns &&
        clv_array_push(context, &scene->levels, copy))
        return true;
    free_arrays(context, &copy);
    return clv_fail_memory(error);
}

static bool uses(const clv_level *level, clv_kind kind, uint32_t id)
{
    for (uint32_t i = 0; i < level->surface_count; i++)
        if (id == (kind == CLV_MESHES ? level->surfaces[i].mesh : level->surfaces[i].texture))
            return true;
    for (uint32_t i = 0; kind == CLV_TEXTURES && i < level->light_count; i++)
        if (id == level->light_options[i].slide[0] || id == level->light_options[i].slide[1])
            return true;
    return kind == CLV_TEXTURES && id == level->lightmap;
}

bool clv_check_unused_by_levels(const clv_scene *scene, clv_kind kind, uint32_t id,
                                clv_error *error)
{
    for (size_t i = 0; i < scene->levels.count; i++)
        if (uses(&scene->levels.items[i], kind, id))
            return clv_fail(error, CLV_ERROR_STATE,
                            "%s %" PRIu32 " is in use: a map waits to be baked with it",
                            kind == CLV_MESHES ? "mesh" : "texture", id);
    return true;
}

void clv_levels_truncate(clv_scene *scene, size_t count)
{
    while (scene->levels.count > count)
        free_arrays(scene->context, &scene->levels.items[--scene->levels.count]);
    if (count == 0)
        clv_array_free(scene->context, &scene->levels);
}
