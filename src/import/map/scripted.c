// Making a texture from one of Quake 3's shaders.
#include "import/map/map.h"

#include <stdio.h>

static bool find_image(clv_map *map, clv_script_word image, clv_path *found)
{
    clv_path name;
    snprintf(name.text, sizeof name.text, "%.*s", image.length, image.length ? image.text : "");
    *found->text = 0;
    return !image.length || clv_library_find_game_image(map->load, &map->library, name.text, found);
}

bool clv_map_load_script_image(clv_map *map, clv_script_word image, clv_texture_id *id)
{
    clv_path path;
    *id = CLV_NONE;
    return find_image(map, image, &path) &&
           (!*path.text || clv_load_texture(map->load, path.text, id));
}

static clv_map_contents contents_of(const clv_script *script)
{
    uint32_t parameters = script->parameters;
    return parameters & CLV_SCRIPT_SKY                ? CLV_MAP_CONTENTS_SKY
           : parameters & CLV_SCRIPT_LAVA             ? CLV_MAP_CONTENTS_LAVA
           : parameters & CLV_SCRIPT_SLIME            ? CLV_MAP_CONTENTS_SLIME
           : parameters & CLV_SCRIPT_WATER            ? CLV_MAP_CONTENTS_WATER
           : parameters & CLV_SCRIPT_FOG              ? CLV_MAP_CONTENTS_MIST
           : script->base.blend != CLV_STAGE_REPLACES ? CLV_MAP_CONTENTS_GLASS
           : script->base.tests_alpha                 ? CLV_MAP_CONTENTS_CUTOUT
                                                      : CLV_MAP_CONTENTS_SOLID;
}

// A volume of fog is shown by its surface alone, as a veil.
static void replace_fog(clv_script *script)
{
    clv_color color = script->fog_color;
    script->base = (clv_script_stage){
        .blend = CLV_STAGE_COVERS, .color = {color.r, color.g, color.b, 0.5F}, .scale = {1, 1}};
    script->glow = (clv_script_word){0};
    script->has_lightmap = script->has_vertex_light = false;
}

static bool is_drawn(const clv_script *script)
{
    return !(script->parameters & CLV_SCRIPT_NO_DRAW) &&
           (script->stage_count || script->parameters & (CLV_SCRIPT_SKY | CLV_SCRIPT_FOG));
}

// A .map aligns a texture by the size of the picture that the editor shows.
static bool measure(clv_map *map, clv_map_texture *texture)
{
    clv_texture_id shown = CLV_NONE;
    if (!map->is_compiled && !clv_map_load_script_image(map, texture->script->editor_image, &shown))
        return false;
    const clv_texture *image =
        clv_scene_texture(map->load->scene, shown != CLV_NONE ? shown : texture->lit);
    texture->width = image->levels[0].width;
    texture->height = image->levels[0].height;
    return true;
}

bool clv_map_load_scripted(clv_map *map, const clv_script *given, clv_map_texture *texture)
{
    clv_script *script = clv_alloc_copy(map->load->context, given, 1, sizeof *given);
    if (!script || !clv_map_push(map, kept_scripts, script)) {
        clv_free(map->load->context, script);
        return clv_fail_memory(map->load->error);
    }
    if (script->parameters & CLV_SCRIPT_FOG)
        replace_fog(script);
    texture->script = script;
    texture->contents = contents_of(script);
    texture->is_tool = !is_drawn(script);
    if (texture->is_tool)
        return true;
    bool is_plain = !script->base.image_count && !(script->parameters & CLV_SCRIPT_SKY);
    if (!(is_plain ? clv_map_flat_texture(map, 255, &texture->lit)
                   : clv_map_load_script_image(map, script->base.images[0], &texture->lit)))
        return false;
    return texture->lit == CLV_NONE ||
           (clv_map_load_script_image(map, script->glow, &texture->fullbright) &&
            measure(map, texture));
}

// Preloading -------------------------------------------------------------------------------------

static bool list_path(clv_map *map, const clv_path *path, clv_names *paths)
{
    return !*path->text ||
           clv_names_set(map->load->context, paths, (uint32_t)paths->entries.count, path->text) ||
           clv_fail_memory(map->load->error);
}

bool clv_map_list_images(clv_map *map, const char *name, clv_names *paths)
{
    clv_script script;
    clv_path path;
    if (!clv_scripts_find(&map->scripts, clv_texture_key_of(name).text, &script))
        return clv_map_is_tool(name) ||
               (clv_map_find_image(map, name, &path) && list_path(map, &path, paths));
    if (!is_drawn(&script) || script.parameters & CLV_SCRIPT_FOG)
        return true;
    for (int i = 0; i < script.base.image_count; i++)
        if (!find_image(map, script.base.images[i], &path) || !list_path(map, &path, paths))
            return false;
    return find_image(map, script.glow, &path) && list_path(map, &path, paths);
}
