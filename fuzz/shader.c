// Quake 3's shader scripts, and the textures and skies that are made of them.
#include "level.h"

#include "import/map/map.h"

static bool use_shader(clv_map *map, const char *name)
{
    clv_map_surface surface;
    clv_texture_id shown[2];
    return clv_map_surface_of(map, map->world, &(clv_map_side){.texture = name}, &surface) &&
           (surface.texture == CLV_NONE || clv_map_shown_textures(map, &surface, shown));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char world[] = "{ \"classname\" \"worldspawn\" }";
    fuzz_level level;
    fuzz_level_begin(&level, bytes, size);
    clv_context *context = level.load.context;
    clv_map map = clv_map_begin(&level.load);
    char *text = clv_string_copy(context, level.file.bytes);
    bool ok = text && clv_scripts_add(context, &map.scripts, text) &&
              clv_map_read_entities(&map, (clv_bytes){world, strlen(world)}) &&
              clv_map_open_library(&map, false);
    map.game = CLV_GAME_QUAKE_3;
    for (size_t i = 0; ok && i < map.scripts.names.entries.count; i++)
        ok = use_shader(&map, map.scripts.names.entries.items[i].text);
    fuzz_require(ok && clv_map_gather_quake3_lights(&map), &level.error);
    clv_map_free(&map);
    fuzz_level_end(&level);
    return 0;
}
