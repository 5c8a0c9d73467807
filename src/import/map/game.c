#include "import/map/game.h"

#include "base/sort.h"
#include "import/access.h"
#include "import/text.h"

#include <dirent.h>
#include <stdio.h>

// A folder with more is a collection of levels, of which only the game's own packs are opened.
enum { MOST_PACKS_A_FOLDER = 64 };

static bool append(clv_load *load, clv_names *names, const char *text)
{
    return clv_names_set(load->context, names, (uint32_t)names->entries.count, text) ||
           clv_fail_memory(load->error);
}

// False if it does not fit.
static bool join(clv_path *path, const char *first, const char *second, const char *third)
{
    return snprintf(path->text, sizeof path->text, "%s%s%s", first, second, third) <
           (int)sizeof path->text;
}

void clv_game_free(clv_context *context, clv_game *game)
{
    clv_names_free(context, &game->packs);
}

// Folders ----------------------------------------------------------------------------------------

static void folder_above(const clv_load *load, int steps, clv_path *folder)
{
    clv_path_folder(load->file_path, folder);
    for (size_t end = strlen(folder->text); steps > 0 && end + 3 < sizeof folder->text; end += 3) {
        memcpy(folder->text + end, "../", 4);
        steps--;
    }
}

bool clv_find_above(const clv_load *load, int steps, const char *name, clv_path *found)
{
    clv_path folder;
    folder_above(load, steps, &folder);
    return clv_path_find(load, folder.text, name, found);
}

// The nth of the caller's folders, with a slash at its end. False past the last.
static bool callers_folder(const clv_load *load, int index, clv_path *folder)
{
    const char *const *lists[] = {load->def->texture_folders, load->def->allow};
    for (size_t i = 0; i < CLV_COUNT_OF(lists); i++)
        for (const char *const *path = lists[i]; path && *path; path++)
            if (index-- == 0)
                return join(folder, *path, "/", "");
    return false;
}

// The nth of those in which loose files are looked for.
static bool loose_folder(const clv_load *load, int index, clv_path *folder)
{
    if (index > CLV_MOST_FOLDERS_UP)
        return callers_folder(load, index - CLV_MOST_FOLDERS_UP - 1, folder);
    folder_above(load, index, folder);
    return true;
}

// How far above the level's folder is the one whose `maps` folder holds it; 0 if none is.
static int steps_to_game(const clv_load *load)
{
    clv_path folder, real;
    folder_above(load, 0, &folder);
    clv_access_identify_folder(folder.text, &real);
    char *slash;
    for (int steps = 1; steps <= CLV_MOST_FOLDERS_UP && (slash = strrchr(real.text, '/'));
         steps++) {
        if (clv_same_word(slash + 1, "maps"))
            return steps;
        *slash = 0;
    }
    return 0;
}

typedef bool name_filter(const char *name);

// The games read packs in alphabetical order, and a later one overrides an earlier one.
static int later_first(void *names, uint32_t a, uint32_t b)
{
    const clv_name *all = ((const clv_names *)names)->entries.items;
    const char *first = all[a].text, *second = all[b].text;
    size_t i = 0;
    while (first[i] && clv_lower_case(first[i]) == clv_lower_case(second[i]))
        i++;
    int order = (unsigned char)clv_lower_case(second[i]) - (unsigned char)clv_lower_case(first[i]);
    return order ? order : strcmp(second, first);
}

static bool append_sorted(clv_load *load, clv_names *unsorted, clv_names *sorted)
{
    size_t count = unsorted->entries.count;
    uint32_t *order = clv_alloc(load->context, count, 2 * sizeof *order);
    if (!order)
        return clv_fail_memory(load->error);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    clv_sort_indices(order, order + count, count, later_first, unsorted);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = append(load, sorted, unsorted->entries.items[order[i]].text);
    clv_free(load->context, order);
    return ok;
}

static bool list_folder(clv_load *load, const char *folder, name_filter *wanted, clv_names *names)
{
    DIR *listing = load->memory ? NULL : opendir(*folder ? folder : ".");
    if (!listing)
        return true;
    clv_names unsorted = {0};
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));)
        ok = !wanted(entry->d_name) || append(load, &unsorted, entry->d_name);
    closedir(listing);
    ok = ok && append_sorted(load, &unsorted, names);
    clv_names_free(load->context, &unsorted);
    return ok;
}

// Packs ------------------------------------------------------------------------------------------

// Outside the level's own folders the file itself, and not just a link to it, must have a pack's
// name. What is no sound pack there counts as missing, since a warning would show that it exists.
static bool mount(clv_load *load, const char *path, const clv_pack **mounted)
{
    *mounted = clv_access_pack(load->access, path);
    if (*mounted || load->memory)
        return true;
    clv_path real;
    bool is_allowed = clv_access_locate(load->access, path, &real);
    if (!(is_allowed || clv_has_pack_extension(real.text)) ||
        !(clv_file_starts_with(path, "PACK") || clv_file_starts_with(path, "PK")))
        return true;
    if (!clv_scene_note_file(load->scene, path, load->error))
        return false;
    clv_error fault;
    clv_pack *pack = clv_pack_open(load->context, real.text, true, &fault);
    *mounted = pack;
    if (pack)
        return clv_access_mount(load, path, pack);
    if (fault.code == CLV_ERROR_MEMORY)
        return clv_fail_memory(load->error);
    return !is_allowed || clv_load_warn(load, CLV_WARN_MISSING_FILE, "%s: %s", path, fault.message);
}

static bool mount_folder(clv_load *load, clv_game *game, const char *folder)
{
    clv_names names = {0};
    bool ok = list_folder(load, folder, clv_has_pack_extension, &names);
    for (size_t i = 0, taken = 0; ok && i < names.entries.count; i++) {
        const char *name = names.entries.items[i].text;
        clv_path path;
        if ((names.entries.count > MOST_PACKS_A_FOLDER && !clv_starts_any_case(name, "pak")) ||
            !join(&path, folder, name, "") || clv_access_pack(load->access, path.text) ||
            taken++ >= MOST_PACKS_A_FOLDER)
            continue;
        const clv_pack *pack;
        ok = mount(load, path.text, &pack) && (!pack || append(load, &game->packs, path.text));
    }
    clv_names_free(load->context, &names);
    return ok;
}

static bool mount_packs(clv_load *load, clv_game *game)
{
    if (game->has_mounted_packs || !load->access)
        return true;
    game->has_mounted_packs = true;
    clv_path folder;
    folder_above(load, 0, &folder);
    bool ok = mount_folder(load, game, folder.text);
    int steps = steps_to_game(load);
    folder_above(load, steps, &folder);
    ok = ok && (!steps || mount_folder(load, game, folder.text));
    for (int i = 0; ok && callers_folder(load, i, &folder); i++)
        ok = mount_folder(load, game, folder.text);
    return ok;
}

static bool find_in_pack(const clv_load *load, const char *path, const char *stem,
                         const char *const *endings, clv_path *found)
{
    const clv_pack *pack = clv_access_pack(load->access, path);
    for (; pack && *endings; endings++) {
        clv_path name;
        uint32_t member =
            join(&name, stem, *endings, "") ? clv_pack_find(pack, name.text) : CLV_NONE;
        if (member != CLV_NONE && join(found, path, ":", clv_pack_name(pack, member)))
            return true;
    }
    *found->text = 0;
    return false;
}

// Finding files ----------------------------------------------------------------------------------

bool clv_game_find_packed(clv_load *load, clv_game *game, const char *stem,
                          const char *const *endings, clv_path *found)
{
    if (find_in_pack(load, load->file_path, stem, endings, found))
        return true;
    if (!mount_packs(load, game))
        return false;
    for (size_t i = 0; i < game->packs.entries.count; i++)
        if (find_in_pack(load, game->packs.entries.items[i].text, stem, endings, found))
            break;
    return true;
}

bool clv_game_find_in_folder(clv_load *load, const char *folder, const char *stem,
                             const char *const *endings, clv_path *found)
{
    *found->text = 0;
    clv_path name, path;
    clv_path_folder(stem, &name);
    if (*name.text && !clv_path_find(load, folder, name.text, &path))
        return true;
    for (; *endings; endings++) {
        if (!join(&name, stem, *endings, "") || !clv_path_find(load, folder, name.text, &path))
            continue;
        if (clv_access_allows(load->access, path.text)) {
            *found = path;
            return true;
        }
        if (!clv_scene_note_file(load->scene, path.text, load->error))
            return false;
    }
    return true;
}

bool clv_game_find(clv_load *load, clv_game *game, const char *stem, const char *const *endings,
                   clv_path *found)
{
    *found->text = 0;
    stem += strspn(stem, "/\\");
    clv_path folder;
    for (int i = 0; !*found->text && loose_folder(load, i, &folder); i++)
        if (!clv_game_find_in_folder(load, folder.text, stem, endings, found))
            return false;
    return *found->text || clv_game_find_packed(load, game, stem, endings, found);
}

bool clv_game_find_palette(clv_load *load, clv_game *game, const char *name,
                           const char *base_folder, clv_path *found)
{
    const char *const as_it_is[] = {"", NULL};
    if (!clv_game_find(load, game, name, as_it_is, found))
        return false;
    clv_path first_pack, path;
    const clv_pack *pack;
    if (*found->text || !load->access || !join(&first_pack, base_folder, "/pak0.pak", "") ||
        !clv_find_above(load, steps_to_game(load) + 1, first_pack.text, &path))
        return true;
    if (!mount(load, path.text, &pack))
        return false;
    find_in_pack(load, path.text, name, as_it_is, found);
    return true;
}

// Scripts ----------------------------------------------------------------------------------------

static bool is_script(const char *name)
{
    return clv_same_word(clv_path_extension(name), "shader");
}

// A script hides any of the same name in a later place.
static bool add_script(clv_load *load, const char *path, clv_names *seen, clv_names *paths)
{
    clv_path name;
    join(&name, clv_path_base(path), "", "");
    for (char *at = name.text; *at; at++)
        *at = (char)clv_lower_case(*at);
    return clv_names_find(seen, name.text) != CLV_NONE || !clv_access_allows(load->access, path) ||
           (append(load, seen, name.text) && append(load, paths, path));
}

static bool list_loose_scripts(clv_load *load, const char *folder, clv_names *seen,
                               clv_names *paths)
{
    clv_path scripts, path;
    clv_names names = {0};
    bool ok = !clv_path_find(load, folder, "scripts", &scripts) ||
              list_folder(load, scripts.text, is_script, &names);
    for (size_t i = 0; ok && i < names.entries.count; i++)
        ok = !join(&path, scripts.text, "/", names.entries.items[i].text) ||
             add_script(load, path.text, seen, paths);
    clv_names_free(load->context, &names);
    return ok;
}

static bool list_packed_scripts(clv_load *load, const char *pack_path, clv_names *seen,
                                clv_names *paths)
{
    const clv_pack *pack = clv_access_pack(load->access, pack_path);
    bool ok = true;
    for (uint32_t member = 0; ok && pack && member < clv_pack_count(pack); member++) {
        const char *name = clv_pack_name(pack, member);
        clv_path path;
        if (clv_starts_any_case(name, "scripts") &&
            clv_path_base(name) == name + strlen("scripts/") && is_script(name) &&
            join(&path, pack_path, ":", name))
            ok = add_script(load, path.text, seen, paths);
    }
    return ok;
}

bool clv_game_list_scripts(clv_load *load, clv_game *game, clv_names *paths)
{
    clv_names seen = {0};
    clv_path folder;
    bool ok = mount_packs(load, game);
    for (int i = 0; ok && loose_folder(load, i, &folder); i++)
        ok = list_loose_scripts(load, folder.text, &seen, paths);
    ok = ok && list_packed_scripts(load, load->file_path, &seen, paths);
    for (size_t i = 0; ok && i < game->packs.entries.count; i++)
        ok = list_packed_scripts(load, game->packs.entries.items[i].text, &seen, paths);
    clv_names_free(load->context, &seen);
    return ok;
}
