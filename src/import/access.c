#include "import/access.h"

#include "import/memory_files.h"
#include "import/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; // As many as Linux follows.

// Both paths end in a slash, except that the current folder is spelt "".
typedef struct allowed_folder {
    char *spelt, *real;
} allowed_folder;

typedef struct mounted_pack {
    char *path;
    clv_pack *pack;
} mounted_pack;

struct clv_access {
    CLV_ARRAY(allowed_folder) folders; // The first is the input's own.
    CLV_ARRAY(mounted_pack) packs;
    const clv_access *lender; // Whose packs it reads in place of its own; or NULL.
    clv_memory_files *memory; // With it, the folders are as clv_memory_path() spells them.
    bool is_level, is_users_own;
};

// The rule ---------------------------------------------------------------------------------------

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_side_of_skybox(const char *path)
{
    static const char *const endings[] = {"rt.", "lf.", "bk.", "ft.", "up.", "dn."};
    const char *extension = clv_path_extension(path);
    for (size_t i = 0; *extension && i < CLV_COUNT_OF(endings); i++)
        if (extension - clv_path_base(path) >= 3 && clv_starts_any_case(extension - 3, endings[i]))
            return true;
    return false;
}

// These folders have common names, so only what a game would keep in them counts.
static bool is_game_file(const char *path)
{
    if (clv_starts_any_case(path, "env/") || clv_starts_any_case(path, "gfx/env/"))
        return is_side_of_skybox(path);
    if (clv_starts_any_case(path, "scripts/"))
        return clv_same_word(clv_path_extension(path), "shader");
    return clv_same_word(path, "pics/colormap.pcx");
}

// Whether `real` is under a `textures` folder of the input's own or of one of its ancestors, or is
// a game's file there. A link with such a name does not count, since a real path has none.
static bool is_shared_asset(const clv_access *access, const char *real)
{
    const char *home = access->folders.items[0].real;
    for (size_t i = 0; home[i] && home[i] == real[i]; i++)
        if (home[i] == '/' && (clv_starts_any_case(real + i + 1, "textures/") ||
                               (access->is_level && is_game_file(real + i + 1))))
            return true;
    return false;
}

// `real` ends in a slash, so that "/a/model2" is not taken to be in "/a/model".
static bool is_allowed(const clv_access *access, const char *real)
{
    for (size_t i = 0; i < access->folders.count; i++)
        if (starts_with(real, access->folders.items[i].real))
            return true;
    return is_shared_asset(access, real);
}

// A path that enters some other folder and comes back by ".." would show that the folder exists.
static bool may_climb_from(const clv_access *access, const char *real)
{
    for (size_t i = 0; i < access->folders.count; i++)
        if (starts_with(access->folders.items[i].real, real))
            return true;
    return is_allowed(access, real);
}

// The same rule for a load from memory, whose paths have no links and may stay relative.
static bool is_allowed_in_memory(const clv_access *access, const char *plain)
{
    for (size_t i = 0; i < access->folders.count; i++) {
        const char *folder = access->folders.items[i].real;
        if (starts_with(plain, folder) && plain[strlen(folder)] != '/' &&
            !starts_with(plain + strlen(folder), "../"))
            return true;
    }
    // What is left after the way up to an ancestor of the input's folder.
    const char *home = access->folders.items[0].real, *rest = plain;
    for (size_t i = 0; home[i] && home[i] == plain[i]; i++)
        rest = home[i] == '/' ? plain + i + 1 : rest;
    while (starts_with(rest, "../"))
        rest += strlen("../");
    const char *extension = clv_path_extension(plain);
    return access->is_users_own || clv_starts_any_case(rest, "textures/") ||
           (access->is_level && (is_game_file(rest) || clv_same_word(extension, "wad") ||
                                 clv_same_word(extension, "lmp")));
}

// Following links --------------------------------------------------------------------------------
// realpath() fails where a file is missing, and so would tell which outside files exist.

typedef struct path_walk {
    const clv_access *access;
    char *real; // Of a clv_path. It ends in a slash.
    size_t length;
    int links;
} path_walk;

static bool append(path_walk *w, const char *text, size_t length)
{
    if (w->length + length >= sizeof(clv_path))
        return false;
    memcpy(w->real + w->length, text, length);
    w->length += length;
    w->real[w->length] = 0;
    return true;
}

static void cut(path_walk *w, size_t length)
{
    w->length = length;
    w->real[length] = 0;
}

static bool start_in_current_folder(path_walk *w)
{
    if (!getcwd(w->real, sizeof(clv_path)))
        return false;
    w->length = strlen(w->real);
    return w->length == 1 || append(w, "/", 1);
}

static bool climb(path_walk *w, bool is_trusted)
{
    if (!is_trusted && !may_climb_from(w->access, w->real))
        return false;
    const char *slash = memrchr(w->real, '/', w->length - 1);
    cut(w, slash ? (size_t)(slash - w->real) + 1 : 1);
    return true;
}

static bool follow(path_walk *w, const char *path, bool is_trusted);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_LINKS.
static bool descend(path_walk *w, const char *part, size_t length)
{
    size_t folder_length = w->length;
    if (!append(w, part, length))
        return false;
    clv_path target;
    ssize_t target_length = readlink(w->real, target.text, sizeof target.text - 1);
    if (target_length < 0)
        return append(w, "/", 1);
    target.text[target_length] = 0;
    cut(w, folder_length);
    // Only a link within the input's reach can have come with it.
    return ++w->links <= MAX_LINKS &&
           follow(w, target.text, !w->access || !is_allowed(w->access, w->real));
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_LINKS.
static bool follow(path_walk *w, const char *path, bool is_trusted)
{
    if (*path == '/') {
        *w->real = '/';
        cut(w, 1);
    }
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        bool is_dots = length <= 2 && strspn(path, ".") == length;
        if (is_dots ? length == 2 && !climb(w, is_trusted) : !descend(w, path, length))
            return false;
    }
    return true;
}

// The user's own spelling of a folder may take any route, so the walk starts at its end.
static bool follow_from_folder(path_walk *w, const char *path)
{
    const allowed_folder *best = NULL;
    for (size_t i = 0; i < w->access->folders.count; i++) {
        const allowed_folder *folder = &w->access->folders.items[i];
        if (starts_with(path, folder->spelt) && (*folder->spelt || *path != '/') &&
            (!best || strlen(folder->spelt) > strlen(best->spelt)))
            best = folder;
    }
    if (!best)
        return (*path == '/' || start_in_current_folder(w)) && follow(w, path, false);
    path += strlen(best->spelt);
    return append(w, best->real, strlen(best->real)) && follow(w, path + strspn(path, "/"), false);
}

bool clv_access_locate(const clv_access *access, const char *path, clv_path *real)
{
    if (access->memory) {
        clv_memory_path(path, false, real);
        return is_allowed_in_memory(access, real->text);
    }
    path_walk w = {.access = access, .real = real->text};
    if (!follow_from_folder(&w, path)) {
        cut(&w, 0);
        return false;
    }
    bool is_own_folder = strcmp(real->text, access->folders.items[0].real) == 0;
    cut(&w, CLV_MAX(w.length - 1, 1));
    return is_own_folder || is_allowed(access, real->text);
}

// The mounted pack that a path leads into, and the name in it; or NULL.
static const clv_pack *find_pack(const clv_access *access, const char *path, const char **name)
{
    if (access && access->lender)
        access = access->lender;
    for (size_t i = 0; access && i < access->packs.count; i++) {
        const mounted_pack *mounted = &access->packs.items[i];
        if (starts_with(path, mounted->path) && path[strlen(mounted->path)] == ':') {
            *name = path + strlen(mounted->path) + 1;
            return mounted->pack;
        }
    }
    return NULL;
}

bool clv_access_allows(const clv_access *access, const char *path)
{
    clv_path real;
    const char *name;
    return !access || find_pack(access, path, &name) || clv_access_locate(access, path, &real);
}

// The size and the time are for file systems that make up their inode numbers.
void clv_access_identify(const clv_access *access, const char *path, clv_path *identity)
{
    struct stat file;
    const char *name;
    if (find_pack(access, path, &name))
        snprintf(identity->text, sizeof identity->text, ":%s", path);
    else if (access && access->memory && clv_access_allows(access, path))
        clv_memory_path(path, false, identity);
    else if (clv_access_allows(access, path) && stat(path, &file) == 0)
        snprintf(identity->text, sizeof identity->text, "%jx %jx %jx %jx.%lx",
                 (uintmax_t)file.st_dev, (uintmax_t)file.st_ino, (uintmax_t)file.st_size,
                 (uintmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    else
        snprintf(identity->text, sizeof identity->text, "?%s", path);
}

void clv_access_identify_folder(const char *path, clv_path *identity)
{
    if (!realpath(*path ? path : ".", identity->text))
        snprintf(identity->text, sizeof identity->text, "?%s", path);
}

// Reading ----------------------------------------------------------------------------------------

bool clv_access_refuse(clv_error *error)
{
    return clv_fail(error, CLV_ERROR_IO,
                    "leads outside the model's own folders, and is not read without --allow DIR");
}

bool clv_access_read(clv_context *context, const clv_access *access, const char *path,
                     clv_bytes *file, clv_error *error)
{
    *file = (clv_bytes){0};
    if (!access)
        return clv_read_ordinary_file(context, path, file, error);
    const char *name;
    const clv_pack *pack = find_pack(access, path, &name);
    if (pack)
        return clv_pack_read(pack, name, file, error);
    clv_path real;
    if (!clv_access_locate(access, path, &real))
        return clv_access_refuse(error);
    if (!access->memory)
        return clv_read_without_links(context, real.text, file, error);
    clv_bytes contents;
    return clv_memory_file(access->memory, path, &contents, error) &&
           clv_copy_whole_file(context, contents, file, error);
}

bool clv_load_read(clv_load *load, const char *path, clv_bytes *file)
{
    *file = (clv_bytes){0};
    return clv_scene_note_file(load->scene, path, load->error) &&
           clv_access_read(load->context, load->access, path, file, load->error);
}

// Packs ------------------------------------------------------------------------------------------

bool clv_access_mount(clv_load *load, const char *path, clv_pack *pack)
{
    mounted_pack mounted = {clv_string_copy(load->context, path), pack};
    if (mounted.path && clv_array_push(load->context, &load->access->packs, mounted))
        return true;
    clv_free(load->context, mounted.path);
    clv_pack_close(pack);
    return clv_fail_memory(load->error);
}

const clv_pack *clv_access_pack(const clv_access *access, const char *path)
{
    for (size_t i = 0; access && i < access->packs.count; i++)
        if (strcmp(access->packs.items[i].path, path) == 0)
            return access->packs.items[i].pack;
    return NULL;
}

// Quake 3 takes whichever image it has, for a name with no extension or with another image's.
static uint32_t find_image(const clv_pack *pack, const char *name)
{
    static const char *const kinds[] = {"tga", "jpg", "png"};
    const char *extension = clv_path_extension(name);
    bool is_image = !*extension;
    for (size_t i = 0; i < CLV_COUNT_OF(kinds); i++)
        is_image |= clv_same_word(extension, kinds[i]);
    int stem = (int)(strlen(name) - strlen(extension)) - (*extension != 0);
    uint32_t member = CLV_NONE;
    for (size_t i = 0; is_image && member == CLV_NONE && i < CLV_COUNT_OF(kinds); i++) {
        clv_path other;
        if (snprintf(other.text, sizeof other.text, "%.*s.%s", stem, name, kinds[i]) <
            (int)sizeof other.text)
            member = clv_pack_find(pack, other.text);
    }
    return member;
}

static bool find_member(const mounted_pack *mounted, const char *folder, const char *name,
                        clv_path *found)
{
    clv_path joined, plain;
    if (snprintf(joined.text, sizeof joined.text, "%s%s", folder, name) >= (int)sizeof joined.text)
        return false;
    clv_memory_path(joined.text, false, &plain);
    name = plain.text + (*plain.text == '/');
    uint32_t member = clv_pack_find(mounted->pack, name);
    if (member == CLV_NONE)
        member = find_image(mounted->pack, name);
    return member != CLV_NONE &&
           snprintf(found->text, sizeof found->text, "%s:%s", mounted->path,
                    clv_pack_name(mounted->pack, member)) < (int)sizeof found->text;
}

bool clv_access_find_packed(const clv_access *access, const char *referrer, const char *name,
                            clv_path *found)
{
    const char *member;
    const clv_pack *pack = access && access->lender ? find_pack(access, referrer, &member) : NULL;
    if (!pack)
        return false;
    const mounted_pack *all = access->lender->packs.items, *own = all;
    while (own->pack != pack)
        own++;
    clv_path folder;
    clv_path_folder(member, &folder);
    if (find_member(own, folder.text, name, found))
        return true;
    for (size_t i = 0; i < access->lender->packs.count; i++)
        if (find_member(&all[i], "", name, found))
            return true;
    return find_member(own, folder.text, clv_path_base(name), found);
}

// The allowed folders ----------------------------------------------------------------------------

static bool add_folder(clv_load *load, const char *path)
{
    clv_path spelt, real;
    path_walk spelling = {.real = spelt.text}, w = {.real = real.text};
    size_t length = strlen(path);
    if (load->memory) {
        clv_memory_path(path, true, &real);
        spelt = real;
    } else if (!append(&spelling, path, length) ||
               (length && path[length - 1] != '/' && !append(&spelling, "/", 1)) ||
               (*path != '/' && !start_in_current_folder(&w)) || !follow(&w, path, true)) {
        return clv_fail(load->error, CLV_ERROR_IO, "the folder \"%s\" has no absolute path", path);
    }
    allowed_folder folder = {clv_string_copy(load->context, spelt.text),
                             clv_string_copy(load->context, real.text)};
    if (folder.spelt && folder.real &&
        clv_array_push(load->context, &load->access->folders, folder))
        return true;
    clv_free(load->context, folder.spelt);
    clv_free(load->context, folder.real);
    return clv_fail_memory(load->error);
}

static bool add_folders(clv_load *load, const char *const *paths)
{
    for (; paths && *paths; paths++)
        if ((load->memory || clv_path_is_folder(*paths)) && !add_folder(load, *paths))
            return false;
    return true;
}

bool clv_access_check_def(const clv_load_def *def, clv_error *error)
{
    for (const char *const *path = def->allow; path && *path; path++)
        if (!clv_path_is_folder(*path))
            return clv_fail(error, CLV_ERROR_IO, "--allow: \"%s\" is not a folder", *path);
    return true;
}

// An input that is a link has the link's folder, where its names are looked for. To give it the
// target's too would let whoever made the link choose any folder that holds a model.
bool clv_access_confine(clv_load *load, bool is_level)
{
    load->access = clv_alloc_zero(load->context, 1, sizeof *load->access);
    if (!load->access)
        return clv_fail_memory(load->error);
    load->access->is_level = is_level;
    load->access->memory = load->memory;
    clv_path home;
    clv_path_folder(load->file_path, &home);
    return add_folder(load, home.text) && add_folders(load, load->def->allow) &&
           add_folders(load, load->def->texture_folders);
}

bool clv_access_confine_packed(clv_load *load)
{
    load->file_path = load->includer->file_path;
    if (!clv_access_confine(load, false))
        return false;
    load->access->lender = load->includer->access;
    return true;
}

bool clv_access_trust(clv_load *load)
{
    if (!load->memory)
        return true;
    if (!clv_access_confine(load, false))
        return false;
    load->access->is_users_own = true;
    return true;
}

bool clv_access_is_confined(const clv_access *access)
{
    return access && !access->is_users_own;
}

void clv_access_free(clv_context *context, clv_access *access)
{
    if (!access)
        return;
    for (size_t i = 0; i < access->folders.count; i++) {
        clv_free(context, access->folders.items[i].spelt);
        clv_free(context, access->folders.items[i].real);
    }
    for (size_t i = 0; i < access->packs.count; i++) {
        clv_free(context, access->packs.items[i].path);
        clv_pack_close(access->packs.items[i].pack);
    }
    clv_array_free(context, &access->packs);
    clv_array_free(context, &access->folders);
    clv_free(context, access);
}
