// Giving a surface's textures the motion that they have in the game.
#include "import/map/map.h"
#include "import/text.h"

#include <stdio.h>

enum { FRAMES_A_CYCLE = 10, QUAKE_2_FRAME_RATE = 2 };

// In repeats a second. Quake 2's liquids flow more slowly than its walls.
static const float liquid_flow = -0.5F, wall_flow = -1.6F;

// The still picture and its fullbright texels, for each frame.
typedef struct flip_book {
    clv_texture_id frames[2][CLV_MAX_FRAMES];
    uint32_t count;
    float rate;
} flip_book;

bool clv_map_add_effect(clv_map *map, clv_texture_id still, const clv_texture_effect *effect,
                        clv_texture_id *id)
{
    clv_scene *scene = map->load->scene;
    *id = clv_scene_adopt_texture(scene, clv_scene_name(scene, CLV_TEXTURES, still),
                                  clv_scene_texture(scene, still), map->load->error);
    return *id != CLV_NONE && clv_texture_set_effect(scene, *id, effect, map->load->error);
}

// Frames -----------------------------------------------------------------------------------------

// A frame that is missing ends the cycle. Its index is then CLV_NONE.
static bool add_frame(clv_map *map, const char *name, flip_book *book, uint32_t *index)
{
    if (!clv_map_try_texture(map, name, index))
        return false;
    if (*index == CLV_NONE)
        return true;
    book->frames[0][book->count] = map->textures.items[*index].lit;
    book->frames[1][book->count++] = map->textures.items[*index].fullbright;
    return true;
}

// "+0name" to "+9name" are one cycle, and "+aname" to "+jname" another.
static bool find_numbered_frames(clv_map *map, const char *name, flip_book *book)
{
    char other[CLV_LONGEST_TEXTURE_NAME + 1];
    snprintf(other, sizeof other, "%s", name);
    char *number = other + (clv_path_base(other) - other) + 1;
    int first = *number >= '0' && *number <= '9' ? '0' : 'a';
    if (clv_lower_case(*number) < first || clv_lower_case(*number) >= first + FRAMES_A_CYCLE)
        return true;
    for (uint32_t index = 0; index != CLV_NONE && book->count < FRAMES_A_CYCLE;) {
        *number = (char)(first + (int)book->count);
        if (!add_frame(map, other, book, &index))
            return false;
    }
    return true;
}

static bool find_chained_frames(clv_map *map, uint32_t first, flip_book *book)
{
    uint32_t index = first;
    const char *name = map->textures.items[first].name;
    while (name && book->count < CLV_MAX_FRAMES) {
        if (!add_frame(map, name, book, &index))
            return false;
        name = index == CLV_NONE ? NULL : map->textures.items[index].next_frame;
        if (name && clv_map_find_texture(map, name) == first)
            break;
    }
    return true;
}

static bool find_scripted_frames(clv_map *map, const clv_map_texture *texture, flip_book *book)
{
    const clv_script_stage *stage = &texture->script->base;
    book->rate = stage->frame_rate;
    for (int i = 0; i < stage->image_count; i++) {
        if (!clv_map_load_script_image(map, stage->images[i], &book->frames[0][book->count]))
            return false;
        book->frames[1][book->count] = texture->fullbright;
        book->count += book->frames[0][book->count] != CLV_NONE;
    }
    return true;
}

static bool find_frames(clv_map *map, uint32_t index, flip_book *book)
{
    clv_map_texture texture = map->textures.items[index];
    book->rate = texture.frame_rate;
    if (texture.script)
        return find_scripted_frames(map, &texture, book);
    if (texture.next_frame) {
        book->rate = QUAKE_2_FRAME_RATE;
        return find_chained_frames(map, index, book);
    }
    return *clv_path_base(texture.name) != '+' || find_numbered_frames(map, texture.name, book);
}

// Where only some frames glow, the others glow black. Gives one that glows, or CLV_NONE.
static bool fill_fullbright_frames(clv_map *map, flip_book *book, clv_texture_id *some)
{
    clv_texture_id *frames = book->frames[1];
    for (uint32_t i = 0; i < book->count && *some == CLV_NONE; i++)
        *some = frames[i];
    for (uint32_t i = 0; i < book->count && *some != CLV_NONE; i++)
        if (frames[i] == CLV_NONE && !clv_map_flat_texture(map, 0, &frames[i]))
            return false;
    return true;
}

// Surfaces ---------------------------------------------------------------------------------------

static clv_texture_effect flow_of(const clv_map_texture *texture, uint32_t motion)
{
    if (texture->script) {
        const clv_script_stage *stage = &texture->script->base;
        return (clv_texture_effect){.scroll = {stage->scroll[0], stage->scroll[1]},
                                    .warp = stage->warp};
    }
    bool warps = motion & CLV_MAP_WARPS;
    return (clv_texture_effect){.scroll = {!(motion & CLV_MAP_FLOWS) ? 0
                                           : warps                   ? liquid_flow
                                                                     : wall_flow,
                                           0},
                                .warp = warps ? CLV_LIQUID_WARP : 0};
}

static bool make_shown(clv_map *map, uint32_t index, uint32_t motion, clv_texture_id shown[2])
{
    flip_book book = {0};
    if (!find_frames(map, index, &book))
        return false;
    const clv_map_texture *texture = &map->textures.items[index];
    clv_texture_effect effect = flow_of(texture, motion);
    shown[0] = texture->lit;
    shown[1] = texture->fullbright;
    if (book.count > 1) {
        effect.frame_count = book.count;
        effect.frame_rate = book.rate;
        if (!fill_fullbright_frames(map, &book, &shown[1]))
            return false;
    } else if (effect.warp == 0 && effect.scroll[0] == 0 && effect.scroll[1] == 0) {
        return true;
    }
    for (int i = 0; i < (texture->script ? 1 : 2); i++) { // A script's glow stands still.
        effect.frames = book.frames[i];
        if (shown[i] != CLV_NONE && !clv_map_add_effect(map, shown[i], &effect, &shown[i]))
            return false;
    }
    return true;
}

bool clv_map_shown_textures(clv_map *map, const clv_map_surface *surface, clv_texture_id shown[2])
{
    bool is_sky = surface->contents == CLV_MAP_CONTENTS_SKY;
    uint32_t variant = is_sky ? CLV_MAP_MOTIONS : surface->motion;
    memcpy(shown, map->textures.items[surface->texture].shown[variant], 2 * sizeof *shown);
    if (shown[0] != CLV_NONE)
        return true;
    if (!(is_sky ? clv_map_make_sky(map, surface->texture, &shown[0])
                 : make_shown(map, surface->texture, surface->motion, shown)))
        return false;
    memcpy(map->textures.items[surface->texture].shown[variant], shown, 2 * sizeof *shown);
    return true;
}
