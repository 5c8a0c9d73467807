// Finding each texture that a map draws, and adding it to the scene.
#include "import/textures.h"
#include "import/map/map.h"
#include "import/map/wad.h"
#include "import/text.h"

#include <stdio.h>

enum { LONGEST_NAME = 255, NAMES_A_WARNING = 12, LONGEST_NAME_SHOWN = 64 };

// The game projects its sky far away, so at the size of a wall's texels it would look like one.
enum { SKY_MAGNIFICATION = 4 };

typedef struct texture_key {
    char text[LONGEST_NAME + 1];
} texture_key;

static texture_key key_of(const char *name)
{
    texture_key key = {"\"\""}; // The empty name needs a key too.
    for (size_t i = 0; name[i] && i < LONGEST_NAME; i++) {
        key.text[i] = (char)clv_lower_case(name[i]);
        key.text[i + 1] = 0;
    }
    return key;
}

static bool is_tool(const char *name)
{
    const char *base = clv_path_base(name);
    size_t length = strlen(base);
    if (length > 4 && strchr("*!", *base) && !strcmp(base + length - 4, "skip"))
        return true;
    if (clv_map_matches(name, "common/*"))
        return !clv_map_matches(base, "black|white|mirror*|terrain*");
    return clv_map_matches(base, "clip|skip|trigger|hint|hintskip|origin|caulk|invisible|nodraw|"
                                 "null|bevel|aaatrigger|contentwater|contentempty|playerclip|"
                                 "monsterclip|weapclip|areaportal");
}

static clv_contents contents_of(const char *name)
{
    const char *base = clv_path_base(name);
    if (*base == '{')
        return CLV_MAP_CONTENTS_CUTOUT;
    if (clv_map_matches(base, "sky*") || clv_map_matches(name, "skies/*"))
        return CLV_MAP_CONTENTS_SKY;
    if (*base != '*' && *base != '!')
        return CLV_MAP_CONTENTS_SOLID;
    return clv_map_matches(base + 1, "lava*")    ? CLV_MAP_CONTENTS_LAVA
           : clv_map_matches(base + 1, "slime*") ? CLV_MAP_CONTENTS_SLIME
           : clv_map_matches(base + 1, "tele*")  ? CLV_MAP_CONTENTS_TELEPORTER
                                                 : CLV_MAP_CONTENTS_WATER;
}

// To the scene, a name that starts with '@' is that of a picture which it draws itself.
static bool add_image(const clv_map *map, const char *name, const clv_image *image,
                      clv_texture_id *id)
{
    clv_load *load = map->load;
    if (!clv_check_texels(load->scene, &load->cache->tally,
                          (uint64_t)image->width * (uint64_t)image->height, load->error))
        return false;
    *id = clv_texture_add(load->scene, name + strspn(name, "@"), image, load->error);
    return *id != CLV_NONE;
}

static bool use_grid(clv_map *map, clv_map_texture *texture)
{
    if (map->grid == CLV_NONE) {
        uint8_t pixels[CLV_GRID_SIDE][CLV_GRID_SIDE][4];
        clv_image image = {&pixels[0][0][0], CLV_GRID_SIDE, CLV_GRID_SIDE, sizeof *pixels,
                           CLV_RGBA};
        clv_texels_grid(&image);
        if (!add_image(map, "grid", &image, &map->grid))
            return false;
    }
    texture->lit = map->grid;
    texture->width = texture->height = CLV_GRID_SIDE;
    return true;
}

static bool add_indexed(clv_map *map, clv_indexed_image indexed, clv_map_texture *texture)
{
    clv_contents contents = texture->contents;
    bool is_quake = !indexed.palette;
    bool is_sky =
        is_quake && contents == CLV_MAP_CONTENTS_SKY && indexed.width == 2 * indexed.height;
    clv_texel_rule rule = {contents == CLV_MAP_CONTENTS_CUTOUT,
                           is_quake && contents != CLV_MAP_CONTENTS_SKY &&
                               !clv_is_liquid(contents)};
    if (is_quake)
        indexed.palette = map->library.palette;
    clv_image image;
    if (!clv_image_allocate(map->load->context, is_sky ? indexed.height : indexed.width,
                            indexed.height, &image, map->load->error))
        return false;
    texture->width = image.width * (is_sky ? SKY_MAGNIFICATION : 1);
    texture->height = image.height * (is_sky ? SKY_MAGNIFICATION : 1);
    if (is_sky)
        clv_texels_sky(&indexed, &image);
    else
        clv_texels_lit(&indexed, rule, &image);
    bool ok = add_image(map, texture->name, &image, &texture->lit);
    if (ok && rule.has_fullbrights && clv_texels_fullbright(&indexed, rule, &image))
        ok = add_image(map, "fullbright", &image, &texture->fullbright);
    clv_image_free(map->load->context, &image);
    return ok;
}

// Many names may lead to one picture. If an earlier texture made the same of `source`, this takes
// its result; otherwise the one being loaded is recorded as the first.
static bool share(clv_map *map, const void *source, clv_map_texture *texture, bool *is_shared)
{
    char key[64];
    snprintf(key, sizeof key, "%p %d", source, texture->contents);
    uint32_t known = clv_index_find(&map->texture_sources, key);
    *is_shared = known != CLV_NONE;
    if (!*is_shared)
        return clv_index_add(map->load->context, &map->texture_sources, key,
                             (uint32_t)map->textures.count) ||
               clv_fail_memory(map->load->error);
    const clv_map_texture *first = &map->textures.items[map->texture_sources.ids.items[known]];
    texture->lit = first->lit;
    texture->fullbright = first->fullbright;
    texture->width = first->width;
    texture->height = first->height;
    texture->contents = first->contents;
    return true;
}

// Like the next, it leaves `texture->lit` as CLV_NONE if it finds nothing to use.
static bool load_from_wads(clv_map *map, const char *key, clv_map_texture *texture)
{
    clv_lump lump;
    const clv_library_wad *holder = clv_library_find_lump(&map->library, key, &lump);
    if (!holder)
        return true;
    clv_indexed_image indexed;
    clv_error fault;
    if (!clv_wad_image(&holder->wad, &lump, &indexed, &fault))
        return clv_load_warn(map->load, CLV_WARN_BAD_TEXTURE, "%s: texture \"%s\": %s",
                             holder->path, lump.name, fault.message);
    bool is_shared;
    if (indexed.palette || map->library.has_palette)
        return share(map, lump.bytes, texture, &is_shared) &&
               (is_shared || add_indexed(map, indexed, texture));
    texture->state = CLV_NO_PALETTE;
    return true;
}

// Whether each texel is either solid or clear.
static bool has_only_holes(const clv_texture *texture)
{
    size_t count = (size_t)texture->levels[0].width * texture->levels[0].height;
    for (size_t i = 0; i < count; i++)
        if (texture->texels[i] >> 24 != 0 && texture->texels[i] >> 24 != 255)
            return false;
    return true;
}

static bool load_from_folders(clv_map *map, clv_map_texture *texture)
{
    clv_path path;
    if (!clv_library_find_image(map->load, &map->library, texture->name, &path))
        return false;
    if (!*path.text)
        return true;
    if (!clv_load_texture(map->load, path.text, &texture->lit))
        return false;
    if (texture->lit == CLV_NONE)
        return true;
    const clv_texture *stored = clv_scene_texture(map->load->scene, texture->lit);
    bool is_shared;
    if (!share(map, stored, texture, &is_shared))
        return false;
    if (is_shared)
        return true;
    texture->width = stored->levels[0].width;
    texture->height = stored->levels[0].height;
    if (stored->has_alpha && texture->contents == CLV_MAP_CONTENTS_SOLID)
        texture->contents =
            has_only_holes(stored) ? CLV_MAP_CONTENTS_CUTOUT : CLV_MAP_CONTENTS_GLASS;
    return true;
}

static bool load(clv_map *map, const char *key, clv_map_texture *texture)
{
    if (!load_from_wads(map, key, texture) ||
        (texture->lit == CLV_NONE && !load_from_folders(map, texture)))
        return false;
    if (texture->lit == CLV_NONE)
        return use_grid(map, texture);
    texture->state = CLV_FOUND;
    return true;
}

uint32_t clv_map_find_texture(const clv_map *map, const char *name)
{
    texture_key key = key_of(name);
    return clv_names_find(&map->texture_names, key.text);
}

uint32_t clv_map_load_texture(clv_map *map, const char *name)
{
    uint32_t index = clv_map_find_texture(map, name);
    if (index != CLV_NONE)
        return index;
    index = (uint32_t)map->textures.count;
    texture_key key = key_of(name);
    clv_map_texture texture = {.name = name,
                               .contents = contents_of(key.text),
                               .is_tool = is_tool(key.text),
                               .lit = CLV_NONE,
                               .fullbright = CLV_NONE,
                               .state = CLV_NOT_FOUND};
    bool ok = (texture.is_tool || load(map, key.text, &texture)) &&
              clv_map_push(map, textures, texture) &&
              (clv_names_set(map->load->context, &map->texture_names, index, key.text) ||
               clv_fail_memory(map->load->error));
    return ok ? index : CLV_NONE;
}

static bool warn_of_missing(const clv_map *map, const char *names)
{
    return clv_load_warn(map->load, CLV_WARN_MISSING_TEXTURE,
                         "textures not found, and drawn as a grid: %s; supply them "
                         "with --wad or --textures, or --allow their folder",
                         names);
}

bool clv_map_warn_of_textures(const clv_map *map)
{
    char names[NAMES_A_WARNING * (LONGEST_NAME_SHOWN + 4) + 1];
    int length = 0, listed = 0;
    bool lacks_palette = false;
    for (size_t i = 0; i < map->textures.count; i++) {
        const clv_map_texture *texture = &map->textures.items[i];
        lacks_palette |= texture->state == CLV_NO_PALETTE;
        if (texture->is_tool || texture->state != CLV_NOT_FOUND)
            continue;
        length += snprintf(names + length, sizeof names - length, "%s\"%.*s\"", listed ? ", " : "",
                           LONGEST_NAME_SHOWN, texture->name);
        if (++listed < NAMES_A_WARNING)
            continue;
        if (!warn_of_missing(map, names))
            return false;
        length = listed = 0;
    }
    return (!listed || warn_of_missing(map, names)) &&
           (!lacks_palette ||
            clv_load_warn(map->load, CLV_WARN_MISSING_FILE,
                          "WAD2 textures need a palette, and are drawn as a grid: "
                          "supply the game's palette.lmp with --palette"));
}
