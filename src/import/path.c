// Finding the files that other files name, which were often saved on another system.
#include "base/library.h"
#include "import/access.h"
#include "import/cache.h"
#include "import/memory_files.h"
#include "import/text.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

// Listings: each folder is listed once, since a model may miss thousands of names ----------------

#define UTF8PROC_FUNCTIONS(X) X(utf8proc_decompose) X(utf8proc_reencode)
CLV_LIBRARY(utf8proc, CLV_SONAME_utf8proc, UTF8PROC_FUNCTIONS)

// A name may grow threefold when it is decomposed.
enum { MOST_CODE_POINTS = 3 * NAME_MAX };

typedef struct entry_key {
    char text[4 * MOST_CODE_POINTS + 16];
} entry_key;

// Gives a name with its case folded and its accents decomposed, so that the spellings of Windows
// and macOS match. One that is ASCII, or is not UTF-8, stays as it is.
static const char *fold(const char *name, utf8proc_int32_t room[MOST_CODE_POINTS + 1])
{
    const char *at = name;
    while (*at && (unsigned char)*at < 0x80)
        at++;
    utf8proc_library library;
    if (!*at || !load_utf8proc(&library, NULL))
        return name;
    utf8proc_ssize_t count =
        library.utf8proc_decompose((const utf8proc_uint8_t *)name, 0, room, MOST_CODE_POINTS,
                                   UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
    bool is_folded =
        count >= 0 && count <= MOST_CODE_POINTS && library.utf8proc_reencode(room, count, 0) >= 0;
    return is_folded ? (const char *)room : name;
}

static entry_key key_of(uint32_t folder, const char *name)
{
    entry_key key;
    utf8proc_int32_t room[MOST_CODE_POINTS + 1];
    snprintf(key.text, sizeof key.text, "%" PRIx32 "/%.*s", folder, 4 * MOST_CODE_POINTS,
             fold(name, room));
    for (char *at = key.text; *at; at++)
        *at = (char)clv_lower_case(*at);
    return key;
}

static bool add_entry(clv_context *context, clv_listings *all, uint32_t folder, const char *name)
{
    entry_key key = key_of(folder, name);
    uint32_t id = clv_names_find(&all->keys, key.text);
    if (id != CLV_NONE)
        return strcmp(name, all->spellings.entries.items[id].text) > 0 ||
               clv_names_set(context, &all->spellings, id, name);
    id = (uint32_t)all->keys.entries.count;
    return clv_names_set(context, &all->spellings, id, name) &&
           clv_names_set(context, &all->keys, id, key.text);
}

static bool list(clv_context *context, clv_listings *all, uint32_t id, const char *path)
{
    DIR *folder = opendir(*path ? path : ".");
    if (!folder)
        return true;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));)
        ok = add_entry(context, all, id, entry->d_name);
    closedir(folder);
    return ok;
}

// How `folder` spells `name`, or NULL. Of several spellings it takes the least,
// since folders list their entries in no fixed order. A lack of memory is left in the load's cache.
static const char *find_spelling(const clv_load *load, const char *folder, const char *name)
{
    clv_listings *all = &load->cache->listings;
    clv_path identity;
    clv_access_identify_folder(folder, &identity);
    uint32_t id = clv_names_find(&all->folders, identity.text);
    if (id == CLV_NONE) {
        id = (uint32_t)all->folders.entries.count;
        all->lacked_memory |= !clv_names_set(load->context, &all->folders, id, identity.text) ||
                              !list(load->context, all, id, folder);
    }
    if (all->lacked_memory)
        return NULL;
    entry_key key = key_of(id, name);
    uint32_t entry = clv_names_find(&all->keys, key.text);
    return entry == CLV_NONE ? NULL : all->spellings.entries.items[entry].text;
}

// Paths ------------------------------------------------------------------------------------------

// Each tail of a name is tried a part at a time, which must not take long for any name.
enum { MOST_PARTS_SEARCHED = 32 };

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

const char *clv_path_base(const char *path)
{
    const char *base = path + strlen(path);
    while (base > path && !is_slash(base[-1]))
        base--;
    return base;
}

const char *clv_path_extension(const char *path)
{
    const char *dot = strrchr(clv_path_base(path), '.');
    return dot ? dot + 1 : "";
}

void clv_path_folder(const char *path, clv_path *folder)
{
    const char *slash = strrchr(path, '/');
    snprintf(folder->text, sizeof folder->text, "%.*s", slash ? (int)(slash - path) + 1 : 0, path);
}

bool clv_path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

// Respells the last part of `path`, which starts at `start`, as its folder has it.
static bool respell(const clv_load *load, clv_path *path, size_t start)
{
    clv_path folder;
    snprintf(folder.text, sizeof folder.text, "%.*s", (int)start, path->text);
    const char *spelling = find_spelling(load, folder.text, path->text + start);
    size_t room = sizeof path->text - start;
    return spelling && (size_t)snprintf(path->text + start, room, "%s", spelling) < room;
}

// Copies `path`, and respells each part from `start` on that does not exist as written.
static bool respell_parts(const clv_load *load, const char *path, size_t start, clv_path *respelt)
{
    snprintf(respelt->text, sizeof respelt->text, "%.*s", (int)start, path);
    for (const char *part = path + start; *part;) {
        size_t used = strlen(respelt->text), length = *part == '/' ? 1 : strcspn(part, "/");
        if (used + length >= sizeof respelt->text)
            return false;
        strncat(respelt->text, part, length);
        if (*part != '/' && !exists(respelt->text) && !respell(load, respelt, used))
            return false;
        part += length;
    }
    return true;
}

static size_t count_slashes(const char *name)
{
    size_t count = 0;
    for (; *name; name++)
        count += is_slash(*name);
    return count;
}

// The caller's callback hears only of what the input may read.
static bool is_in_memory(const clv_load *load, const char *path)
{
    clv_bytes file;
    return clv_access_allows(load->access, path) &&
           clv_memory_file(load->memory, path, &file, NULL);
}

// What may not be read counts as missing, and leaves no trace of its spelling in `found`.
static bool find(const clv_load *load, const clv_access *access, const char *folder,
                 const char *name, clv_path *found)
{
    if (is_slash(*name))
        folder = "";
    size_t start = strlen(folder);
    bool needs_slash = start && folder[start - 1] != '/';
    int length =
        snprintf(found->text, sizeof found->text, "%s%s%s", folder, needs_slash ? "/" : "", name);
    if (length < 0 || (size_t)length >= sizeof found->text || !*name)
        return false;
    if (load->memory)
        return is_in_memory(load, found->text);
    if (exists(found->text) && clv_access_allows(access, found->text))
        return true;
    start += needs_slash;
    for (char *at = found->text + start; *at; at++)
        if (*at == '\\')
            *at = '/';
    clv_path respelt = *found;
    if (!(count_slashes(name) < MOST_PARTS_SEARCHED
              ? respell_parts(load, found->text, start, &respelt)
              : exists(respelt.text)) ||
        !clv_access_allows(access, respelt.text))
        return false;
    *found = respelt;
    return true;
}

static bool resolve(const clv_load *load, const clv_access *access, const char *referrer,
                    const char *name, clv_path *found)
{
    if (clv_access_find_packed(load->access, referrer, name, found))
        return true;
    clv_path folder, moved;
    clv_path_folder(referrer, &folder);
    if (find(load, access, folder.text, name, found))
        return true;
    if (strlen(name) >= sizeof moved.text)
        return false;
    size_t parts_left = count_slashes(name);
    for (const char *at = name; *at; at++)
        if (is_slash(at[0]) && parts_left-- <= MOST_PARTS_SEARCHED && !is_slash(at[1]) &&
            find(load, access, folder.text, at + 1, &moved)) {
            *found = moved;
            return true;
        }
    return false;
}

bool clv_path_find(const clv_load *load, const char *folder, const char *name, clv_path *found)
{
    // A callback cannot tell of folders, so a name with no extension is taken for one.
    return find(load, NULL, folder, name, found) ||
           (load->memory && *name && !*clv_path_extension(name));
}

bool clv_path_resolve(const clv_load *load, const char *referrer, const char *name, clv_path *found)
{
    return resolve(load, NULL, referrer, name, found);
}

bool clv_load_find(const clv_load *load, const char *referrer, const char *name, clv_path *found)
{
    return resolve(load, load->access, referrer, name, found);
}

bool clv_load_note(clv_load *load, const char *referrer, const char *name)
{
    clv_path path;
    if (!*name || load->memory)
        return true;
    if (!resolve(load, NULL, referrer, name, &path))
        return clv_scene_note_file(load->scene, path.text, load->error);
    return clv_scene_note_file(load->scene, path.text, load->error) &&
           (clv_access_allows(load->access, path.text) ||
            !clv_load_find(load, referrer, name, &path) ||
            clv_scene_note_file(load->scene, path.text, load->error));
}

// URIs -------------------------------------------------------------------------------------------

// -1 for what is not a digit.
static int hex_digit(char c)
{
    static const char digits[] = "0123456789abcdef";
    const char *at = c ? strchr(digits, clv_lower_case(c)) : NULL;
    return at ? (int)(at - digits) : -1;
}

static const char *skip_file_scheme(const char *uri)
{
    static const char *const schemes[] = {"file://localhost/", "file:///"};
    for (size_t i = 0; i < CLV_COUNT_OF(schemes); i++)
        if (clv_starts_any_case(uri, schemes[i]))
            return uri + strlen(schemes[i]) - 1;
    return uri;
}

size_t clv_percent_decode(const char *text, char *bytes, size_t room)
{
    size_t length = 0;
    for (const char *at = text; *at && length < room; at++) {
        bool is_escape = *at == '%' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0;
        bytes[length++] = (char)(is_escape ? hex_digit(at[1]) * 16 + hex_digit(at[2]) : *at);
        at += is_escape ? 2 : 0;
    }
    return length;
}

void clv_uri_unescape(const char *uri, clv_path *name)
{
    static const char spaces[] = " \t\r\n";
    size_t length = clv_percent_decode(skip_file_scheme(uri + strspn(uri, spaces)), name->text,
                                       sizeof name->text - 1);
    for (const char *end = uri + strlen(uri); length && strchr(spaces, *--end);)
        length--;
    name->text[length] = 0;
}

bool clv_load_find_uri(const clv_load *load, const char *uri, clv_path *found)
{
    clv_path name, as_written;
    clv_uri_unescape(uri, &name);
    if (resolve(load, load->access, load->path, name.text, found))
        return true;
    if (!resolve(load, load->access, load->path, skip_file_scheme(uri), &as_written))
        return false;
    *found = as_written;
    return true;
}

bool clv_load_note_uri(clv_load *load, const char *uri)
{
    clv_path name;
    clv_uri_unescape(uri, &name);
    const char *as_written = skip_file_scheme(uri);
    return clv_load_note(load, load->path, name.text) &&
           (strcmp(name.text, as_written) == 0 || clv_load_note(load, load->path, as_written));
}
