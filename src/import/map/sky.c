// A level's sky, which is a box of six pictures or layers of clouds, and its fog.
#include "import/map/map.h"

#include <stdio.h>

// The games' names for the sides, in the order of clv_sky.
static const char *const side_names[CLV_SKY_SIDES] = {"rt", "lf", "bk", "ft", "up", "dn"};

// Boxes ------------------------------------------------------------------------------------------

// Sides that are missing, as the bottom often is, are black. It adds none if all are.
static bool load_box(clv_map *map, const char *stem, clv_texture_id sides[CLV_SKY_SIDES],
                     bool *exists)
{
    clv_load *load = map->load;
    clv_names paths = {0};
    uint32_t path_of[CLV_SKY_SIDES];
    bool ok = true;
    for (int i = 0; ok && i < CLV_SKY_SIDES; i++) {
        clv_path name, found;
        snprintf(name.text, sizeof name.text, "%.1024s%s", stem, side_names[i]);
        ok = clv_library_find_game_image(load, &map->library, name.text, &found);
        path_of[i] = ok && *found.text ? (uint32_t)paths.entries.count : CLV_NONE;
        if (path_of[i] != CLV_NONE)
            ok = clv_names_set(load->context, &paths, path_of[i], found.text) ||
                 clv_fail_memory(load->error);
    }
    *exists = paths.entries.count > 0;
    ok = ok && clv_preload_textures(load, &paths);
    for (int i = 0; ok && *exists && i < CLV_SKY_SIDES; i++) {
        sides[i] = CLV_NONE;
        ok = (path_of[i] == CLV_NONE ||
              clv_load_texture(load, paths.entries.items[path_of[i]].text, &sides[i])) &&
             (sides[i] != CLV_NONE || clv_map_flat_texture(map, 0, &sides[i]));
    }
    clv_names_free(load->context, &paths);
    return ok;
}

static bool warn_of_box(clv_map *map, const char *name)
{
    return clv_load_warn(map->load, CLV_WARN_MISSING_TEXTURE,
                         "the skybox \"%.200s\" was not found: --allow the folder of its game",
                         name);
}

static bool find_world_box(clv_map *map, clv_texture_id *sky)
{
    static const char *const places[][2] = {{"gfx/env/", ""}, {"env/", ""}, {"gfx/env/", "_"},
                                            {"env/", "_"},    {"", ""},     {"", "_"}};
    const char *given = clv_map_text(&map->document, map->world, "sky|_sky|skyname|qlsky");
    const char *name = *given                            ? given
                       : map->game == CLV_GAME_QUAKE_2   ? "unit1_"
                       : map->game == CLV_GAME_HALF_LIFE ? "desert"
                                                         : "";
    for (size_t i = 0; *name && i < CLV_COUNT_OF(places); i++) {
        char stem[512];
        snprintf(stem, sizeof stem, "%s%.256s%s", places[i][0], name, places[i][1]);
        clv_texture_id sides[CLV_SKY_SIDES];
        bool exists;
        if (!load_box(map, stem, sides, &exists))
            return false;
        if (exists)
            return clv_map_add_effect(
                map, sides[4], &(clv_texture_effect){.sides = sides, .side_count = CLV_SKY_SIDES},
                sky);
    }
    return !*given || warn_of_box(map, given);
}

// Clouds -----------------------------------------------------------------------------------------

static bool add_quake_clouds(clv_map *map, const clv_map_texture *texture, clv_texture_id *sky)
{
    // A layer is 128 units wide. The sphere's radius is 378, and the layers move by 8 and 16.
    const float scale = 378.0F / 128, slow = 8.0F / 128, fast = 16.0F / 128;
    const clv_cloud_layer clouds[] = {
        {texture->sky_layers[0], CLV_CLOUD_OPAQUE, {scale, scale}, {slow, slow}},
        {texture->sky_layers[1], CLV_CLOUD_OVER, {scale, scale}, {fast, fast}}};
    return clv_map_add_effect(map, texture->lit,
                              &(clv_texture_effect){.clouds = clouds, .cloud_count = 2}, sky);
}

static clv_cloud_blend cloud_blend_of(clv_stage_blend blend)
{
    switch (blend) {
    case CLV_STAGE_REPLACES:
        return CLV_CLOUD_OPAQUE;
    case CLV_STAGE_COVERS:
        return CLV_CLOUD_OVER;
    case CLV_STAGE_MULTIPLIES:
    case CLV_STAGE_MODULATES:
    case CLV_STAGE_DARKENS:
        return CLV_CLOUD_MULTIPLY;
    default:
        return CLV_CLOUD_ADD;
    }
}

static bool add_scripted_sky(clv_map *map, clv_map_texture *texture, clv_texture_id *sky)
{
    const clv_script *script = texture->script;
    clv_texture_id sides[CLV_SKY_SIDES];
    clv_cloud_layer clouds[CLV_MAX_CLOUDS];
    clv_texture_effect effect = {
        .sides = sides, .clouds = clouds, .cloud_height = CLV_MAX(script->cloud_height, 1)};
    char stem[512];
    bool has_box = script->sky_box.length;
    if (has_box) {
        snprintf(stem, sizeof stem, "%.*s_", script->sky_box.length, script->sky_box.text);
        if (!load_box(map, stem, sides, &has_box) || (!has_box && !warn_of_box(map, stem)))
            return false;
    }
    effect.side_count = has_box ? CLV_SKY_SIDES : 0;
    for (int i = 0; i < script->stage_count && effect.cloud_count < CLV_MAX_CLOUDS; i++) {
        const clv_script_stage *stage = &script->stages[i];
        clv_cloud_layer cloud = {CLV_NONE,
                                 stage->tests_alpha ? CLV_CLOUD_OVER : cloud_blend_of(stage->blend),
                                 {stage->scale[0], stage->scale[1]},
                                 {stage->scroll[0], stage->scroll[1]}};
        if (stage->image_count && !clv_map_load_script_image(map, stage->images[0], &cloud.texture))
            return false;
        if (cloud.texture != CLV_NONE)
            clouds[effect.cloud_count++] = cloud;
    }
    *sky = texture->lit;
    if (!clv_effect_is_sky(&effect))
        return true;
    texture->state = CLV_FOUND;
    return clv_map_add_effect(map, has_box ? sides[4] : clouds[0].texture, &effect, sky);
}

bool clv_map_make_sky(clv_map *map, uint32_t index, clv_texture_id *sky)
{
    clv_map_texture *texture = &map->textures.items[index];
    if (texture->script)
        return add_scripted_sky(map, texture, sky);
    if (!map->has_sought_sky_box && !find_world_box(map, &map->sky_box))
        return false;
    map->has_sought_sky_box = true;
    *sky = map->sky_box != CLV_NONE ? map->sky_box : texture->lit;
    if (map->sky_box != CLV_NONE)
        texture->state = CLV_FOUND; // It is never seen, so it is not missed.
    return map->sky_box != CLV_NONE || texture->sky_layers[0] == CLV_NONE ||
           add_quake_clouds(map, texture, sky);
}

// Fog --------------------------------------------------------------------------------------------

void clv_map_read_fog(const clv_map *map)
{
    enum { UNITS_A_DENSITY = 64 };
    double values[CLV_MAP_NUMBERS];
    int count = clv_map_numbers(&map->document, map->world, "fog|_fog", values);
    if (!(values[0] > 0))
        return;
    float color[3];
    for (int i = 0; i < 3; i++)
        color[i] = i + 1 < count ? (float)clv_clamp(values[i + 1], 0, 1) : 0.3F;
    clv_settings *settings = &map->load->settings;
    settings->fog_density = (float)(values[0] / UNITS_A_DENSITY);
    settings->fog_color = (clv_color){color[0], color[1], color[2], 1};
    settings->sky_fog =
        (float)clv_clamp(clv_map_number(&map->document, map->world, "skyfog|_skyfog", 0.5), 0, 1);
}
