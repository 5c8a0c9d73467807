// Light styles: which of a level's lamps flicker, pulse or start off.
#include "import/map/map.h"

// The patterns that Quake, Quake 2 and Half-Life all give their first styles.
static const char *const usual_patterns[] = {
    "m",
    "mmnmmommommnonmmonqnmmo",
    "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
    "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
    "mamamamamama",
    "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
    "nmonqnmomnmomomno",
    "mmmaaaabcdefgmmmmaaaammmaamm",
    "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
    "aaaaaaaazzzzzzzz",
    "mmamammmmammamamaaamammma",
    "abcdefghijklmnopqrrqponmlkjihgfedcba",
};

// Compilers number the lamps that can be switched from here on.
enum { FIRST_SWITCHED = 32, STARTS_OFF = 1 };

uint8_t clv_map_style_of(const clv_map *map, uint32_t entity)
{
    double style = clv_map_number(&map->document, entity, "style|_style", 0);
    return style > 0 && style < CLV_LIGHT_STYLES - 1 ? (uint8_t)style : 0;
}

static bool join_patterns(clv_map *map)
{
    size_t size = 0;
    for (int style = 0; style < CLV_LIGHT_STYLES; style++)
        size += strlen(map->patterns[style]) + 1;
    char *at = map->joined_patterns = clv_alloc(map->load->context, size, 1);
    if (!at)
        return clv_fail_memory(map->load->error);
    for (int style = 0; style < CLV_LIGHT_STYLES; style++) {
        at = stpcpy(at, clv_map_style_moves(map, style) ? map->patterns[style] : "");
        *at++ = ',';
    }
    for (at--; at > map->joined_patterns && at[-1] == ',';)
        at--;
    *at = 0;
    return true;
}

bool clv_map_read_styles(clv_map *map)
{
    const clv_map_document *document = &map->document;
    for (size_t style = 0; style < CLV_LIGHT_STYLES; style++)
        map->patterns[style] = usual_patterns[style < CLV_COUNT_OF(usual_patterns) ? style : 0];
    for (uint32_t entity = 0; entity < document->entities.count; entity++) {
        uint8_t style = clv_map_style_of(map, entity);
        if (style < FIRST_SWITCHED || !clv_map_is_class(document, entity, "light*"))
            continue;
        const char *pattern = clv_map_text(document, entity, "pattern");
        if ((int64_t)clv_map_number(document, entity, "spawnflags", 0) & STARTS_OFF)
            map->patterns[style] = "a";
        else if (*pattern && !strchr(pattern, ',') && clv_are_style_patterns(pattern))
            map->patterns[style] = pattern;
    }
    return join_patterns(map);
}
