// Where a compiled level's brush entities stand when a game for one player starts.
#include "import/bsp/reader.h"

enum { STARTS_OPEN = 1, NOT_ON_NORMAL_SKILL = 512 };

// Of the walls of Quake 2 and Half-Life that something must switch on.
enum { WAITS_FOR_TRIGGER = 1, STARTS_ON = 4 };

// Quake 3's levels are made for a free-for-all, and have props for other kinds of match.
static bool is_for_other_matches(const clv_map_document *document, uint32_t entity)
{
    const char *only = clv_map_text(document, entity, "gametype");
    return clv_map_number(document, entity, "notfree", 0) != 0 || (*only && !strstr(only, "ffa")) ||
           strstr(clv_map_text(document, entity, "!gametype"), "ffa");
}

static bool is_absent(const clv_map *map, uint32_t entity, int64_t flags)
{
    const clv_map_document *document = &map->document;
    switch (map->game) {
    case CLV_GAME_QUAKE:
        return flags & NOT_ON_NORMAL_SKILL ||
               clv_map_is_class(document, entity, "func_episodegate");
    case CLV_GAME_QUAKE_2:
        return flags & NOT_ON_NORMAL_SKILL ||
               ((flags & (WAITS_FOR_TRIGGER | STARTS_ON)) == WAITS_FOR_TRIGGER &&
                clv_map_is_class(document, entity, "func_wall|func_object|func_explosive"));
    case CLV_GAME_HALF_LIFE:
        return flags & WAITS_FOR_TRIGGER && clv_map_is_class(document, entity, "func_wall_toggle");
    default:
        return is_for_other_matches(document, entity);
    }
}

// To the games, a key of 0 is no key at all.
static double number_or(const clv_map *map, uint32_t entity, const char *key, double usual)
{
    double value = clv_map_number(&map->document, entity, key, 0);
    return value != 0 ? value : usual;
}

// A door slides by its own size, less the lip that stays in view.
static clv_vec3 travel_of_door(const clv_map *map, uint32_t entity, clv_vec3 size)
{
    enum { UP = -1, DOWN = -2 };
    clv_vec3 angles;
    if (!clv_map_vector(&map->document, entity, "angles", &angles))
        angles.y = clv_map_number(&map->document, entity, "angle", 0);
    clv_vec3 way = angles.y == UP     ? (clv_vec3){0, 0, 1}
                   : angles.y == DOWN ? (clv_vec3){0, 0, -1}
                                      : clv_map_heading(angles.y, -angles.x);
    bool is_half_life = map->game == CLV_GAME_HALF_LIFE;
    double lip = number_or(map, entity, "lip", is_half_life ? 0 : 8) + (is_half_life ? 2 : 0);
    return clv_scale(way, fabs(way.x) * size.x + fabs(way.y) * size.y + fabs(way.z) * size.z - lip);
}

// A lift is built at the top, and waits at the bottom unless something must trigger it.
static double drop_of_lift(const clv_map *map, uint32_t entity, clv_vec3 size)
{
    if (map->game != CLV_GAME_QUAKE_3 && *clv_map_text(&map->document, entity, "targetname"))
        return 0;
    double lip = map->game >= CLV_GAME_QUAKE_2 ? number_or(map, entity, "lip", 8) : 8;
    return number_or(map, entity, "height", size.z - lip);
}

// A train goes to the first corner of its path, each game by another point of its box.
static void place_train(const clv_map *map, uint32_t entity, clv_box box, clv_vec3 *origin)
{
    const clv_map_document *document = &map->document;
    uint32_t corner = clv_names_find(&map->targets, clv_map_text(document, entity, "target"));
    clv_vec3 start;
    if (!clv_map_vector(document, corner, "origin", &start))
        return;
    *origin = map->game == CLV_GAME_QUAKE_3     ? start
              : map->game == CLV_GAME_HALF_LIFE ? clv_sub(start, clv_box_centre(box))
                                                : clv_sub(start, box.min);
}

void clv_bsp_spawn(clv_bsp_reader *reader, uint32_t entity, const clv_bsp_model *model)
{
    const clv_map *map = &reader->map;
    const clv_map_document *document = &map->document;
    clv_entity_properties *properties = &map->properties[entity];
    int64_t flags = (int64_t)clv_map_number(document, entity, "spawnflags", 0);
    clv_box box = clv_box_grow(model->box, 1); // As the games do on loading it.
    clv_vec3 size = clv_sub(box.max, box.min), origin;
    clv_map_vector(document, entity, "origin", &origin);
    if (flags & STARTS_OPEN && clv_map_is_class(document, entity, "func_door|func_water"))
        origin = clv_add(origin, travel_of_door(map, entity, size));
    else if (clv_map_is_class(document, entity, "func_plat"))
        origin.z -= drop_of_lift(map, entity, size);
    else if (clv_map_is_class(document, entity, "func_train"))
        place_train(map, entity, box, &origin);
    properties->shift = origin;
    properties->is_hidden |= is_absent(map, entity, flags);
}
