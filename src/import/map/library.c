#include "import/map/library.h"

#include "import/access.h"
#include "import/map/document.h"
#include "import/map/wal.h"
#include "import/text.h"

#include <stdio.h>

enum { MOST_LISTED = 256 };

// For the files that need not lie in the map's own folders: WADs, and those that the caller names.
static bool read_anywhere(clv_load *load, const char *path, clv_bytes *file)
{
    *file = (clv_bytes){0};
    if (load->memory)
        return clv_load_read(load, path, file);
    return clv_scene_note_file(load->scene, path, load->error) &&
           clv_read_ordinary_file(load->context, path, file, load->error);
}

// Takes the next path from a list that ';' parts. False at its end.
static bool next_listed(const char **list, clv_path *path)
{
    *list += strspn(*list, "; \t");
    size_t length = strcspn(*list, ";"), kept = CLV_MIN(length, sizeof path->text - 1);
    while (kept && (*list)[kept - 1] == ' ')
        kept--;
    memcpy(path->text, *list, kept);
    path->text[kept] = 0;
    *list += length;
    return length > 0;
}

// Turns the failure to read a file that the map can do without into a warning.
static bool forgive(clv_load *load)
{
    clv_error cause = *load->error;
    return cause.code != CLV_ERROR_MEMORY &&
           clv_load_warn(load, CLV_WARN_MISSING_FILE, "%s", cause.message);
}

// Folders ----------------------------------------------------------------------------------------

static bool add_folder(clv_load *load, clv_library *library, const char *path)
{
    clv_path identity;
    clv_access_identify_folder(path, &identity);
    if (clv_names_find(&library->folder_identities, identity.text) != CLV_NONE)
        return true;
    if (!clv_names_set(load->context, &library->folder_identities, (uint32_t)library->folders.count,
                       identity.text))
        return clv_fail_memory(load->error);
    char *copy = clv_string_copy(load->context, path);
    if (copy && clv_array_push(load->context, &library->folders, copy))
        return true;
    clv_free(load->context, copy);
    return clv_fail_memory(load->error);
}

static bool may_search(const clv_load *load, const char *folder)
{
    clv_path inside;
    return snprintf(inside.text, sizeof inside.text, "%s/*", folder) < (int)sizeof inside.text &&
           clv_access_allows(load->access, inside.text);
}

// Takes the nearest folder of this name that the map may read.
static bool add_listed_folder(clv_load *load, clv_library *library, const char *name)
{
    clv_path found;
    for (int steps = 0; steps <= CLV_MOST_FOLDERS_UP; steps++)
        if (clv_find_above(load, steps, name, &found) && may_search(load, found.text))
            return add_folder(load, library, found.text);
    return true;
}

static bool open_folders(clv_load *load, clv_library *library, const char *list)
{
    for (const char *const *path = load->def->texture_folders; path && *path; path++) {
        if (!load->memory && !clv_path_is_folder(*path))
            return clv_fail(load->error, CLV_ERROR_IO, "%s: is not a folder of textures", *path);
        if (!add_folder(load, library, *path))
            return false;
    }
    clv_path name, found;
    for (int count = 0; count < MOST_LISTED && next_listed(&list, &name); count++)
        if (!add_listed_folder(load, library, name.text))
            return false;
    for (int steps = 0; steps <= CLV_MOST_FOLDERS_UP; steps++)
        if (clv_find_above(load, steps, "textures", &found) &&
            !add_folder(load, library, found.text))
            return false;
    return true;
}

// WADs -------------------------------------------------------------------------------------------

// A WAD that is named again is not read again, but takes the later place.
static bool move_to_end(clv_library *library, const char *identity)
{
    clv_library_wad *wads = library->wads.items;
    for (size_t i = 0, count = library->wads.count; i < count; i++)
        if (!strcmp(wads[i].identity, identity)) {
            clv_library_wad moved = wads[i];
            memmove(wads + i, wads + i + 1, (count - 1 - i) * sizeof *wads);
            wads[count - 1] = moved;
            return true;
        }
    return false;
}

static bool add_wad(clv_load *load, clv_library *library, const char *path)
{
    clv_path identity;
    clv_access_identify(NULL, path, &identity);
    if (move_to_end(library, identity.text))
        return true;
    clv_bytes file;
    clv_library_wad entry = {0};
    if (read_anywhere(load, path, &file) &&
        clv_wad_open(file.bytes, file.size, &entry.wad, load->error)) {
        entry.path = clv_string_copy(load->context, path);
        entry.identity = clv_string_copy(load->context, identity.text);
        if (entry.path && entry.identity && clv_array_push(load->context, &library->wads, entry))
            return true;
        (void)clv_fail_memory(load->error);
    }
    clv_free(load->context, file.bytes);
    clv_free(load->context, entry.path);
    clv_free(load->context, entry.identity);
    clv_error_prefix(load->error, "%s", path);
    return false;
}

static bool is_supplied(const clv_load *load, const char *name)
{
    for (const char *const *path = load->def->wads; path && *path; path++)
        if (clv_same_word(clv_path_base(*path), clv_path_base(name)))
            return true;
    return false;
}

// Outside the map's own folders, a file that is no WAD counts as missing: a warning about it would
// show that it exists.
static bool may_be_wad(const clv_load *load, const char *path)
{
    return clv_access_allows(load->access, path) || clv_file_starts_with(path, "WAD2") ||
           clv_file_starts_with(path, "WAD3");
}

static bool find_wad(const clv_load *load, const clv_library *library, const char *name,
                     clv_path *found)
{
    if ((clv_path_resolve(load, load->file_path, name, found) && may_be_wad(load, found->text)) ||
        clv_load_find(load, load->file_path, name, found))
        return true;
    for (int steps = 0; steps <= CLV_MOST_FOLDERS_UP; steps++)
        if (clv_find_above(load, steps, name, found) && may_be_wad(load, found->text))
            return true;
    for (size_t i = 0; i < library->folders.count; i++)
        if (clv_path_find(load, library->folders.items[i], clv_path_base(name), found) &&
            may_be_wad(load, found->text))
            return true;
    // Half-Life keeps its WADs in the game's folder, and a mod may use those of the game itself.
    clv_path in_game;
    snprintf(in_game.text, sizeof in_game.text, "valve/%s", clv_path_base(name));
    for (int steps = 1; steps <= CLV_MOST_FOLDERS_UP; steps++)
        if ((clv_find_above(load, steps, clv_path_base(name), found) &&
             may_be_wad(load, found->text)) ||
            (clv_find_above(load, steps, in_game.text, found) && may_be_wad(load, found->text)))
            return true;
    for (const char *const *folder = load->def->allow; folder && *folder; folder++)
        if (clv_path_find(load, *folder, clv_path_base(name), found) &&
            may_be_wad(load, found->text))
            return true;
    return false;
}

static bool warn_of_wad(clv_load *load, const char *name)
{
    return clv_load_warn(load, CLV_WARN_MISSING_FILE,
                         "the WAD \"%s\" was not found: supply it with --wad", name);
}

bool clv_library_warn_of_missing_wads(clv_load *load, const clv_library *library)
{
    for (size_t i = 0; i < library->missing_wads.entries.count; i++)
        if (!warn_of_wad(load, library->missing_wads.entries.items[i].text))
            return false;
    return true;
}

static bool open_listed_wad(clv_load *load, clv_library *library, const char *name)
{
    if (!clv_load_note(load, load->file_path, name))
        return false;
    clv_path found;
    bool exists = find_wad(load, library, name, &found);
    if (is_supplied(load, name))
        return !exists || clv_scene_note_file(load->scene, found.text, load->error);
    if (exists)
        return add_wad(load, library, found.text) || forgive(load);
    clv_names *missing = &library->missing_wads;
    if (!library->lists_missing_wads)
        return warn_of_wad(load, name);
    return clv_names_set(load->context, missing, (uint32_t)missing->entries.count, name) ||
           clv_fail_memory(load->error);
}

static bool add_lump(clv_context *context, clv_library *library, clv_lump lump, const char *path)
{
    return clv_names_set(context, &library->lump_names, (uint32_t)library->lumps.count,
                         lump.name) &&
           clv_array_push(context, &library->lumps, (clv_library_lump){lump, path});
}

bool clv_library_embed(clv_load *load, clv_library *library, clv_lump lump)
{
    return add_lump(load->context, library, lump, load->path) || clv_fail_memory(load->error);
}

// The lowest id of a name is the one that is found, so the last WAD goes first.
static bool index_lumps(clv_context *context, clv_library *library)
{
    for (uint32_t wad = (uint32_t)library->wads.count; wad-- > 0;)
        for (uint32_t i = 0; i < library->wads.items[wad].wad.lump_count; i++) {
            clv_lump lump = clv_wad_lump(&library->wads.items[wad].wad, i);
            clv_library_palette *palette = &library->palettes[CLV_QUAKE_PALETTE];
            if (lump.kind == CLV_LUMP_PALETTE && !palette->is_known) {
                memcpy(palette->colors, lump.bytes, CLV_PALETTE_BYTES);
                palette->is_known = true;
            }
            if (lump.kind == CLV_LUMP_TEXTURE &&
                !add_lump(context, library, lump, library->wads.items[wad].path))
                return false;
        }
    return true;
}

static bool open_wads(clv_load *load, clv_library *library, const char *list)
{
    clv_path name;
    for (int count = 0; next_listed(&list, &name); count++) {
        if (count == MOST_LISTED)
            return clv_fail(load->error, CLV_ERROR_LIMIT, "lists more than the limit of %d WADs",
                            MOST_LISTED);
        if (!open_listed_wad(load, library, name.text))
            return false;
    }
    for (const char *const *path = load->def->wads; path && *path; path++)
        if (!add_wad(load, library, *path))
            return false;
    return index_lumps(load->context, library) || clv_fail_memory(load->error);
}

// The palette ------------------------------------------------------------------------------------

// Any 768 bytes pass for a palette. So outside the map's own folders, the file itself, and not just
// a link to it, must have a palette's name.
static bool read_found_palette(clv_load *load, const char *path, clv_bytes *file)
{
    clv_path real;
    if (clv_access_allows(load->access, path) || clv_access_locate(load->access, path, &real) ||
        !clv_same_word(clv_path_base(real.text), "palette.lmp"))
        return clv_load_read(load, path, file);
    return clv_scene_note_file(load->scene, path, load->error) &&
           clv_read_without_links(load->context, real.text, file, load->error);
}

static bool read_palette(clv_load *load, clv_library_palette *palette, const char *path,
                         bool is_supplied)
{
    clv_bytes file = {0};
    const uint8_t *colors = NULL;
    bool ok = (is_supplied ? read_anywhere : read_found_palette)(load, path, &file) &&
              ((colors = clv_palette_in(file.bytes, file.size)) ||
               clv_fail(load->error, CLV_ERROR_FORMAT, "a palette has %d bytes, not %zu",
                        CLV_PALETTE_BYTES, file.size));
    if (ok)
        memcpy(palette->colors, colors, CLV_PALETTE_BYTES);
    else
        clv_error_prefix(load->error, "%s", path);
    palette->is_known |= ok;
    clv_free(load->context, file.bytes);
    return ok;
}

static bool find_loose_palette(const clv_load *load, const clv_library *library, clv_path *found)
{
    static const char *const places[] = {"gfx/palette.lmp", "id1/gfx/palette.lmp"};
    if (clv_find_above(load, 0, "palette.lmp", found))
        return true;
    for (size_t i = 0; i < CLV_COUNT_OF(places); i++)
        for (int steps = 0; steps <= CLV_MOST_FOLDERS_UP; steps++)
            if (clv_find_above(load, steps, places[i], found))
                return true;
    for (size_t i = 0; i < library->wads.count; i++)
        if (clv_path_resolve(load, library->wads.items[i].path, "palette.lmp", found))
            return true;
    return false;
}

static bool find_palette(clv_load *load, clv_library *library, clv_palette_kind kind,
                         clv_path *found)
{
    if (kind == CLV_QUAKE_2_PALETTE)
        return clv_game_find_palette(load, &library->game, "pics/colormap.pcx", "baseq2", found);
    return find_loose_palette(load, library, found) ||
           clv_game_find_palette(load, &library->game, "gfx/palette.lmp", "id1", found);
}

bool clv_library_palette_of(clv_load *load, clv_library *library, clv_palette_kind kind,
                            const uint8_t **colors)
{
    clv_library_palette *palette = &library->palettes[kind];
    clv_path found;
    bool ok = palette->is_known || palette->was_sought ||
              (find_palette(load, library, kind, &found) &&
               (!*found.text || read_palette(load, palette, found.text, false) || forgive(load)));
    palette->was_sought = true;
    *colors = palette->is_known ? palette->colors : NULL;
    return ok;
}

static bool read_supplied_palettes(clv_load *load, clv_library *library)
{
    for (const char *const *path = load->def->palettes; path && *path; path++) {
        if (!read_palette(load, &library->palettes[CLV_QUAKE_PALETTE], *path, true))
            return false;
        library->palettes[CLV_QUAKE_2_PALETTE] = library->palettes[CLV_QUAKE_PALETTE];
    }
    return true;
}

// The library ------------------------------------------------------------------------------------

bool clv_library_open(clv_load *load, const char *wads, const char *folders, clv_library *library)
{
    return open_folders(load, library, folders) && open_wads(load, library, wads) &&
           read_supplied_palettes(load, library);
}

void clv_library_free(clv_context *context, clv_library *library)
{
    for (size_t i = 0; i < library->wads.count; i++) {
        clv_free(context, library->wads.items[i].wad.bytes);
        clv_free(context, library->wads.items[i].path);
        clv_free(context, library->wads.items[i].identity);
    }
    for (size_t i = 0; i < library->folders.count; i++)
        clv_free(context, library->folders.items[i]);
    clv_array_free(context, &library->wads);
    clv_array_free(context, &library->lumps);
    clv_array_free(context, &library->folders);
    clv_game_free(context, &library->game);
    clv_names_free(context, &library->missing_wads);
    clv_names_free(context, &library->lump_names);
    clv_names_free(context, &library->folder_identities);
}

const clv_library_lump *clv_library_find_lump(const clv_library *library, const char *name)
{
    uint32_t id = clv_names_find(&library->lump_names, name);
    if (id == CLV_NONE) { // Tools drop the folder, and cut the name to leave room for a zero byte.
        char stored[CLV_WAD_NAME];
        snprintf(stored, sizeof stored, "%s", clv_path_base(name));
        id = clv_names_find(&library->lump_names, stored);
    }
    return id == CLV_NONE ? NULL : &library->lumps.items[id];
}

// Files ------------------------------------------------------------------------------------------

static const char *const image_endings[] = {".png",  ".tga", ".jpg",     ".jpeg",
                                            ".webp", ".bmp", "_fbr.png", NULL};

// Some file systems forbid '*', so it and '+' have other spellings. A NULL folder is the packs.
static bool find_spelling(clv_load *load, clv_library *library, const char *folder,
                          const char *name, const char *const *endings, clv_path *found)
{
    static const char *const spellings[][2] = {
        {"", ""}, {"*", "star_"}, {"*", "#"}, {"+", "plus_"}};
    const char *base = clv_path_base(name);
    for (size_t i = 0; !*found->text && i < CLV_COUNT_OF(spellings); i++) {
        if (!clv_starts_any_case(base, spellings[i][0]))
            continue;
        clv_path stem;
        snprintf(stem.text, sizeof stem.text, "%s%.*s%s%s", folder ? "" : "textures/",
                 (int)(base - name), name, spellings[i][1], base + strlen(spellings[i][0]));
        if (!(folder ? clv_game_find_in_folder(load, folder, stem.text, endings, found)
                     : clv_game_find_packed(load, &library->game, stem.text, endings, found)))
            return false;
    }
    return true;
}

static bool find_anywhere(clv_load *load, clv_library *library, const char *name,
                          const char *const *endings, clv_path *found)
{
    for (size_t i = 0; i < library->folders.count; i++)
        if (!find_spelling(load, library, library->folders.items[i], name, endings, found))
            return false;
    return find_spelling(load, library, NULL, name, endings, found);
}

static bool find_texture_file(clv_load *load, clv_library *library, const char *name,
                              const char *const *endings, clv_path *found)
{
    *found->text = 0;
    name += strspn(name, "/\\");
    const char *base = clv_path_base(name);
    return find_anywhere(load, library, name, endings, found) &&
           (base == name || find_anywhere(load, library, base, endings, found));
}

bool clv_library_find_image(clv_load *load, clv_library *library, const char *name, clv_path *found)
{
    return find_texture_file(load, library, name, image_endings, found);
}

bool clv_library_find_wal(clv_load *load, clv_library *library, const char *name, clv_path *found)
{
    return find_texture_file(load, library, name, (const char *[]){".wal", NULL}, found);
}

bool clv_library_find_game_image(clv_load *load, clv_library *library, const char *name,
                                 clv_path *found)
{
    const char *extension = clv_path_extension(name);
    bool has_extension = clv_map_matches(extension, "png|tga|jpg|jpeg|webp|bmp");
    clv_path stem;
    snprintf(stem.text, sizeof stem.text, "%.*s",
             (int)(strlen(name) - (has_extension ? strlen(extension) + 1 : 0)), name);
    const char *texture = clv_without_textures_folder(stem.text);
    return texture != stem.text
               ? clv_library_find_image(load, library, texture, found)
               : clv_game_find(load, &library->game, stem.text, image_endings, found);
}
