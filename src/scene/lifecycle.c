// The life of a scene, its settings, and finding things in it.
#include "base/sized.h"
#include "scene/edit.h"
#include "scene/entities.h"
#include "scene/level.h"
#include "scene/volumes.h"

clv_scene *clv_scene_create(clv_context *context, clv_error *error)
{
    clv_scene *scene = clv_alloc_zero(context, 1, sizeof *scene);
    if (!scene) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    scene->context = context;
    scene->settings = clv_settings_default();
    scene->first_removed = scene->first_dynamic = CLV_NONE;
    if (!clv_scene_add_builtin_layers(scene, error) || !clv_scene_add_root(scene, error)) {
        clv_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

// Shortens the arrays whose items own memory to the `kept` count of each kind.
static void release_assets(clv_scene *scene, const uint32_t *kept)
{
    while (scene->cameras.count > kept[CLV_CAMERAS])
        clv_free(scene->context, scene->cameras.items[--scene->cameras.count].texture);
    while (scene->entities.count > kept[CLV_ENTITIES])
        clv_free(scene->context, scene->entities.items[--scene->entities.count].def.text);
    clv_assets_truncate(scene->context, &scene->textures, &scene->names[CLV_TEXTURES],
                        kept[CLV_TEXTURES]);
    clv_assets_truncate(scene->context, &scene->meshes, &scene->names[CLV_MESHES],
                        kept[CLV_MESHES]);
}

void clv_scene_destroy(clv_scene *scene)
{
    if (!scene)
        return;
    clv_context *context = scene->context;
    clv_release(scene->compiled);
    clv_release(scene->environment);
    clv_levels_truncate(scene, 0);
    release_assets(scene, (const uint32_t[CLV_KINDS]){0});
    for (size_t id = 0; id < scene->nodes.count; id++)
        clv_node_free_animation(scene, (clv_node_id)id);
    while (scene->volume_nodes.count)
        clv_node_drop_volumes(scene, scene->volume_nodes.items[scene->volume_nodes.count - 1]);
    clv_array_free(context, &scene->volume_nodes);
    for (int kind = 0; kind < CLV_KINDS; kind++)
        clv_names_free(context, &scene->names[kind]);
    clv_array_free(context, &scene->textures);
    clv_array_free(context, &scene->materials);
    clv_array_free(context, &scene->meshes);
    clv_array_free(context, &scene->nodes);
    clv_array_free(context, &scene->lights);
    clv_array_free(context, &scene->cameras);
    clv_array_free(context, &scene->layers);
    clv_array_free(context, &scene->entities);
    clv_array_free(context, &scene->explode_keys);
    clv_array_free(context, &scene->warnings);
    clv_array_free(context, &scene->files);
    clv_free(context, scene);
}

// NULL for the kinds whose ids are indices.
static const clv_assets *assets_of(const clv_scene *scene, clv_kind kind)
{
    return kind == CLV_MESHES ? &scene->meshes : kind == CLV_TEXTURES ? &scene->textures : NULL;
}

uint32_t clv_scene_count(const clv_scene *scene, clv_kind kind)
{
    if (kind == CLV_MESHES || kind == CLV_TEXTURES)
        return assets_of(scene, kind)->next_id;
    return (unsigned)kind < CLV_KINDS ? (uint32_t)scene->names[kind].entries.count : 0;
}

const char *clv_scene_name(const clv_scene *scene, clv_kind kind, uint32_t id)
{
    const clv_assets *assets = assets_of(scene, kind);
    if (assets) {
        const clv_asset *asset = clv_assets_find(assets, id);
        return asset ? scene->names[kind].entries.items[clv_asset_index(assets, asset)].text : NULL;
    }
    bool exists =
        kind == CLV_NODES ? clv_node_exists(scene, id) : id < clv_scene_count(scene, kind);
    return exists ? scene->names[kind].entries.items[id].text : NULL;
}

uint32_t clv_scene_find(const clv_scene *scene, clv_kind kind, const char *name)
{
    if (!name || (unsigned)kind >= CLV_KINDS)
        return CLV_NONE;
    uint32_t index = clv_names_find(&scene->names[kind], name);
    const clv_assets *assets = assets_of(scene, kind);
    return assets && index != CLV_NONE ? assets->items[index].id : index;
}

bool clv_settings_get(const clv_scene *scene, clv_settings *settings)
{
    return clv_sized_write(clv_settings, settings, &scene->settings);
}

bool clv_settings_set(clv_scene *scene, const clv_settings *settings, clv_error *error)
{
    clv_settings def = settings ? scene->settings : clv_settings_default();
    if (!clv_sized_read(clv_settings, &def, settings, error) ||
        !clv_check_direction("up", def.up, error) ||
        !clv_check_color("background", def.background, error) ||
        !clv_check_size("environment_intensity", def.environment_intensity, error) ||
        !clv_check_range("environment_angle", def.environment_angle, -FLT_MAX, FLT_MAX, error) ||
        !clv_check_size("fog_density", def.fog_density, error) ||
        !clv_check_range("sky_fog", def.sky_fog, 0, 1, error) ||
        !clv_check_color("fog_color", def.fog_color, error) ||
        !clv_check_viewpoint(def.azimuth, def.elevation, def.zoom, error) ||
        !clv_check_id_or_none(scene, CLV_CAMERAS, def.start_camera, error))
        return false;
    scene->settings = def;
    return true;
}

void clv_scene_mark(const clv_scene *scene, clv_mark *mark)
{
    for (int kind = 0; kind < CLV_KINDS; kind++)
        mark->counts[kind] = clv_scene_count(scene, (clv_kind)kind);
    mark->nodes_made = scene->nodes_made;
    mark->geometry_version = scene->geometry_version;
    mark->compiled = scene->compiled;
    mark->settings = scene->settings;
    mark->level_count = scene->levels.count;
    mark->brush_count = scene->brush_count;
    mark->cutaway_count = scene->cutaway_count;
    mark->explode_key_count = scene->explode_keys.count;
    for (size_t id = 0; id < scene->layers.count; id++) {
        mark->passes[id][0] = scene->layers.items[id].opaque;
        mark->passes[id][1] = scene->layers.items[id].transparent;
    }
}

void clv_scene_roll_back(clv_scene *scene, const clv_mark *mark)
{
    clv_scene_roll_back_nodes(scene, mark);
    release_assets(scene, mark->counts);
    clv_levels_truncate(scene, mark->level_count);
    scene->brush_count = mark->brush_count;
    scene->cutaway_count = mark->cutaway_count;
    scene->explode_keys.count = CLV_MIN(scene->explode_keys.count, mark->explode_key_count);
    scene->lights.count = mark->counts[CLV_LIGHTS];
    scene->materials.count = mark->counts[CLV_MATERIALS];
    scene->layers.count = mark->counts[CLV_LAYERS];
    scene->warnings.count = mark->counts[CLV_WARNINGS];
    for (int kind = 0; kind < CLV_KINDS; kind++)
        if (kind != CLV_FILES && !assets_of(scene, (clv_kind)kind))
            clv_names_truncate(scene->context, &scene->names[kind], mark->counts[kind]);

    scene->settings = mark->settings;
    for (size_t id = 0; id < scene->layers.count; id++) {
        scene->layers.items[id].opaque = mark->passes[id][0];
        scene->layers.items[id].transparent = mark->passes[id][1];
    }
    scene->geometry_version =
        scene->compiled == mark->compiled ? mark->geometry_version : scene->geometry_version + 1;
}
