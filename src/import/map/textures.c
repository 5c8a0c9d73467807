// Finding each texture that a map draws, and adding it to the scene.
#include "import/map/map.h"
#include "import/map/wal.h"
#include "import/text.h"

#include <stdio.h>

enum { NAMES_A_WARNING = 12, LONGEST_NAME_SHOWN = 64 };

// For the writers that can only lay a sky on its faces, where it must not look like a wall.
enum { SKY_MAGNIFICATION = 4 };

enum { QUAKE_FRAME_RATE = 5, HALF_LIFE_FRAME_RATE = 10 };

// Names ------------------------------------------------------------------------------------------

clv_texture_key clv_texture_key_of(const char *name)
{
    clv_texture_key key = {"\"\""}; // The empty name needs a key too.
    for (size_t i = 0; name[i] && i < CLV_LONGEST_TEXTURE_NAME; i++) {
        key.text[i] = (char)(name[i] == '\\' ? '/' : clv_lower_case(name[i]));
        key.text[i + 1] = 0;
    }
    return key;
}

bool clv_map_is_tool(const char *name)
{
    const char *base = clv_path_base(name);
    size_t length = strlen(base);
    if (length > 4 && strchr("*!", *base) && clv_same_word(base + length - 4, "skip"))
        return true;
    if (clv_map_matches(name, "common/*"))
        return !clv_map_matches(base, "black|white|mirror*|terrain*");
    return clv_map_matches(base, "clip|skip|trigger|hint|hintskip|origin|caulk|invisible|nodraw|"
                                 "null|bevel|aaatrigger|contentwater|contentempty|playerclip|"
                                 "monsterclip|weapclip|areaportal");
}

static clv_map_contents contents_of(const clv_map *map, const char *name)
{
    bool has_flags = map->is_compiled && map->game >= CLV_GAME_QUAKE_2;
    const char *base = clv_path_base(name);
    if (*base == '{')
        return CLV_MAP_CONTENTS_CUTOUT;
    if (!has_flags && (clv_map_matches(base, "sky*") || clv_map_matches(name, "skies/*")))
        return CLV_MAP_CONTENTS_SKY;
    if (map->game == CLV_GAME_HALF_LIFE && clv_map_matches(base, "water*"))
        return CLV_MAP_CONTENTS_WATER;
    if (*base != '*' && *base != '!')
        return CLV_MAP_CONTENTS_SOLID;
    return clv_map_matches(base + 1, "lava*")    ? CLV_MAP_CONTENTS_LAVA
           : clv_map_matches(base + 1, "slime*") ? CLV_MAP_CONTENTS_SLIME
           : clv_map_matches(base + 1, "tele*")  ? CLV_MAP_CONTENTS_TELEPORTER
                                                 : CLV_MAP_CONTENTS_WATER;
}

static const char *keep_name(clv_map *map, const char *name)
{
    const char *kept = clv_names_set(map->load->context, &map->kept_names,
                                     (uint32_t)map->kept_names.entries.count, name);
    if (!kept)
        (void)clv_fail_memory(map->load->error);
    return kept;
}

bool clv_map_chain_frames(clv_map *map, const char *name, const char *next)
{
    clv_texture_key key = clv_texture_key_of(name);
    uint32_t id = (uint32_t)map->kept_names.entries.count;
    return clv_index_find(&map->next_frames, key.text) != CLV_NONE ||
           (keep_name(map, next) &&
            (clv_index_add(map->load->context, &map->next_frames, key.text, id) ||
             clv_fail_memory(map->load->error)));
}

// Pictures ---------------------------------------------------------------------------------------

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

bool clv_map_flat_texture(clv_map *map, uint8_t grey, clv_texture_id *id)
{
    clv_texture_id *known = grey ? &map->white : &map->black;
    uint8_t pixel[4] = {grey, grey, grey, 255};
    bool ok = *known != CLV_NONE || add_image(map, grey ? "white" : "black",
                                              &(clv_image){pixel, 1, 1, 4, CLV_RGBA}, known);
    *id = *known;
    return ok;
}

static bool add_sky(clv_map *map, const clv_indexed_image *indexed, clv_map_texture *texture)
{
    clv_image image;
    if (!clv_image_allocate(map->load->context, indexed->height, indexed->height, &image,
                            map->load->error))
        return false;
    texture->width = texture->height = image.height * SKY_MAGNIFICATION;
    bool ok = true;
    for (int part = CLV_SKY_BOTH; ok && part >= CLV_SKY_BACK; part--) {
        clv_texels_sky(indexed, (clv_sky_part)part, &image);
        ok = add_image(map, texture->name, &image,
                       part == CLV_SKY_BOTH ? &texture->lit : &texture->sky_layers[part]);
    }
    clv_image_free(map->load->context, &image);
    return ok;
}

static bool add_indexed(clv_map *map, const clv_indexed_image *indexed, clv_texel_rule rule,
                        clv_map_texture *texture)
{
    clv_image image;
    if (!clv_image_allocate(map->load->context, indexed->width, indexed->height, &image,
                            map->load->error))
        return false;
    texture->width = image.width;
    texture->height = image.height;
    texture->is_indexed = true;
    clv_texels_lit(indexed, rule, &image);
    bool ok = add_image(map, texture->name, &image, &texture->lit);
    if (ok && rule.has_fullbrights && clv_texels_fullbright(indexed, rule, &image))
        ok = add_image(map, "fullbright", &image, &texture->fullbright);
    clv_image_free(map->load->context, &image);
    return ok;
}

// Sources: each leaves `texture->lit` as CLV_NONE if it finds nothing to use ----------------------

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
    const char *name = texture->name;
    *texture = *first;
    texture->name = name;
    return true;
}

static bool load_from_wads(clv_map *map, const char *key, clv_map_texture *texture)
{
    const clv_library_lump *found = clv_library_find_lump(&map->library, key);
    if (!found)
        return true;
    clv_indexed_image indexed;
    clv_error fault;
    if (!clv_wad_image(&found->lump, &indexed, &fault))
        return clv_load_warn(map->load, CLV_WARN_BAD_TEXTURE, "%s: texture \"%s\": %s", found->path,
                             found->lump.name, fault.message);
    bool is_quake = !indexed.palette, is_shared;
    if (is_quake &&
        !clv_library_palette_of(map->load, &map->library, CLV_QUAKE_PALETTE, &indexed.palette))
        return false;
    if (!indexed.palette) {
        texture->state = CLV_NO_PALETTE;
        return true;
    }
    texture->frame_rate = is_quake ? QUAKE_FRAME_RATE : HALF_LIFE_FRAME_RATE;
    if (!share(map, found->lump.bytes, texture, &is_shared))
        return false;
    if (is_shared)
        return true;
    bool is_sky = texture->contents == CLV_MAP_CONTENTS_SKY;
    if (is_quake && is_sky && indexed.width == 2 * indexed.height)
        return add_sky(map, &indexed, texture);
    clv_texel_rule rule = {texture->contents == CLV_MAP_CONTENTS_CUTOUT,
                           is_quake && !is_sky && !clv_is_liquid(texture->contents)};
    return add_indexed(map, &indexed, rule, texture);
}

static bool use_wal(clv_map *map, clv_wal *wal, clv_map_texture *texture)
{
    texture->flags = wal->flags;
    texture->content_bits = wal->contents;
    texture->width = wal->image.width; // It holds for an image that stands in, too.
    texture->height = wal->image.height;
    if ((*wal->next_frame && !(texture->next_frame = keep_name(map, wal->next_frame))) ||
        !clv_library_palette_of(map->load, &map->library, CLV_QUAKE_2_PALETTE, &wal->image.palette))
        return false;
    if (wal->image.palette)
        return add_indexed(map, &wal->image, (clv_texel_rule){.has_holes = true}, texture);
    texture->state = CLV_NO_WAL_PALETTE;
    return true;
}

static bool find_wal(clv_map *map, const char *name, clv_path *path)
{
    *path->text = 0;
    bool may_be_quake2 =
        map->is_compiled ? map->game == CLV_GAME_QUAKE_2 : map->game != CLV_GAME_QUAKE_3;
    return !may_be_quake2 || clv_library_find_wal(map->load, &map->library, name, path);
}

static bool load_from_wal(clv_map *map, clv_map_texture *texture)
{
    clv_load *load = map->load;
    clv_path path;
    if (!find_wal(map, texture->name, &path))
        return false;
    if (!*path.text)
        return true;
    clv_bytes file;
    clv_wal wal;
    bool ok;
    if (clv_load_read(load, path.text, &file) &&
        clv_wal_open(file.bytes, file.size, &wal, load->error)) {
        texture->ignores_alpha = true;
        ok = use_wal(map, &wal, texture);
    } else {
        clv_error fault = *load->error;
        ok = fault.code != CLV_ERROR_MEMORY &&
             clv_load_warn(load, CLV_WARN_BAD_TEXTURE, "texture %s: %s", path.text, fault.message);
    }
    clv_free(load->context, file.bytes);
    return ok;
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

bool clv_map_find_image(clv_map *map, const char *name, clv_path *found)
{
    // Quake 3's models keep their pictures outside the folder of textures.
    return clv_library_find_image(map->load, &map->library, name, found) &&
           (*found->text || map->game != CLV_GAME_QUAKE_3 ||
            clv_library_find_game_image(map->load, &map->library, name, found));
}

static bool load_from_image(clv_map *map, clv_map_texture *texture)
{
    clv_path path;
    if (!clv_map_find_image(map, texture->name, &path) ||
        (*path.text && !clv_load_texture(map->load, path.text, &texture->lit)))
        return false;
    if (texture->lit == CLV_NONE)
        return true;
    const clv_texture *stored = clv_scene_texture(map->load->scene, texture->lit);
    if (texture->width == 0) {
        texture->width = stored->levels[0].width;
        texture->height = stored->levels[0].height;
    }
    // In the later games, only a shader or a flag gives alpha a meaning.
    texture->ignores_alpha |=
        map->scripts.bodies.count || (map->is_compiled && map->game >= CLV_GAME_QUAKE_2);
    if (!stored->has_alpha || texture->ignores_alpha || texture->contents != CLV_MAP_CONTENTS_SOLID)
        return true;
    bool is_shared;
    if (!share(map, stored, texture, &is_shared))
        return false;
    if (!is_shared)
        texture->contents =
            has_only_holes(stored) ? CLV_MAP_CONTENTS_CUTOUT : CLV_MAP_CONTENTS_GLASS;
    return true;
}

// Textures ---------------------------------------------------------------------------------------

static bool load_picture(clv_map *map, const char *key, clv_map_texture *texture)
{
    clv_script script;
    if (clv_scripts_find(&map->scripts, key, &script))
        return clv_map_load_scripted(map, &script, texture);
    texture->is_tool = clv_map_is_tool(key);
    return texture->is_tool || (load_from_wads(map, key, texture) &&
                                (texture->lit != CLV_NONE || load_from_wal(map, texture)) &&
                                (texture->lit != CLV_NONE || load_from_image(map, texture)));
}

uint32_t clv_map_find_texture(const clv_map *map, const char *name)
{
    clv_texture_key key = clv_texture_key_of(name);
    return clv_names_find(&map->texture_names, key.text);
}

uint32_t clv_map_load_texture(clv_map *map, const char *name)
{
    uint32_t index = clv_map_find_texture(map, name);
    if (index != CLV_NONE)
        return index;
    index = (uint32_t)map->textures.count;
    clv_texture_key key = clv_texture_key_of(name);
    clv_map_texture texture = {.name = name,
                               .contents = contents_of(map, key.text),
                               .lit = CLV_NONE,
                               .fullbright = CLV_NONE,
                               .state = CLV_NOT_FOUND,
                               .sky_layers = {CLV_NONE, CLV_NONE},
                               .frame_rate = QUAKE_FRAME_RATE};
    if (!load_picture(map, key.text, &texture))
        return CLV_NONE;
    uint32_t link = clv_index_find(&map->next_frames, key.text);
    if (link != CLV_NONE)
        texture.next_frame = map->kept_names.entries.items[map->next_frames.ids.items[link]].text;
    memset(texture.shown, 0xFF, sizeof texture.shown);
    if (texture.lit != CLV_NONE)
        texture.state = CLV_FOUND;
    bool ok = (texture.is_tool || texture.lit != CLV_NONE || use_grid(map, &texture)) &&
              clv_map_push(map, textures, texture) &&
              (clv_names_set(map->load->context, &map->texture_names, index, key.text) ||
               clv_fail_memory(map->load->error));
    return ok ? index : CLV_NONE;
}

bool clv_map_try_texture(clv_map *map, const char *name, uint32_t *index)
{
    *index = clv_map_find_texture(map, name);
    clv_path wal, image = {""};
    if (*index == CLV_NONE &&
        !clv_library_find_lump(&map->library, clv_texture_key_of(name).text)) {
        if (!find_wal(map, name, &wal) || (!*wal.text && !clv_map_find_image(map, name, &image)))
            return false;
        if (!*wal.text && !*image.text)
            return true;
    }
    if (*index == CLV_NONE &&
        (!(name = keep_name(map, name)) || (*index = clv_map_load_texture(map, name)) == CLV_NONE))
        return false;
    if (map->textures.items[*index].state != CLV_FOUND)
        *index = CLV_NONE;
    return true;
}

// Warnings ---------------------------------------------------------------------------------------

static bool warn_of_missing(const clv_map *map, const char *names)
{
    return clv_library_warn_of_missing_wads(map->load, &map->library) &&
           clv_load_warn(map->load, CLV_WARN_MISSING_TEXTURE,
                         "textures not found, and drawn as a grid: %s; supply them "
                         "with --wad or --textures, or --allow their folder",
                         names);
}

bool clv_map_warn_of_textures(const clv_map *map)
{
    char names[NAMES_A_WARNING * (LONGEST_NAME_SHOWN + 4) + 1];
    int length = 0, listed = 0;
    bool lacks_palette = false, lacks_wal_palette = false;
    for (size_t i = 0; i < map->textures.count; i++) {
        const clv_map_texture *texture = &map->textures.items[i];
        lacks_palette |= texture->state == CLV_NO_PALETTE;
        lacks_wal_palette |= texture->state == CLV_NO_WAL_PALETTE;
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
                          "Quake's textures need a palette, and are drawn as a grid: "
                          "supply the game's palette.lmp with --palette")) &&
           (!lacks_wal_palette ||
            clv_load_warn(map->load, CLV_WARN_MISSING_FILE,
                          "Quake 2's textures need a palette, and are drawn as a grid: "
                          "supply the game's colormap.pcx with --palette"));
}
