// Finding the pictures in a folder.
#include "cli/diff/diff.h"
#include "cli/output.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

bool diff_add_name(diff_results *results, const char *name, clv_error *error)
{
    if (results->count == results->capacity) {
        size_t capacity = 2 * results->capacity + 1;
        diff_result *items = reallocarray(results->items, capacity, sizeof *items);
        if (!items)
            return cli_fail_memory(error);
        results->items = items;
        results->capacity = capacity;
    }
    char *copy = strdup(name);
    if (!copy)
        return cli_fail_memory(error);
    results->items[results->count++] = (diff_result){.name = copy};
    return true;
}

void diff_free(diff_results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        free(results->items[i].name);
        free(results->items[i].problem);
    }
    free(results->items);
}

bool diff_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_picture(const char *name)
{
    static const char *const extensions[] = {"png", "jpg", "jpeg", "webp", "tga", "bmp"};
    for (size_t i = 0; i < CLI_COUNT_OF(extensions); i++)
        if (cli_has_extension(name, extensions[i]))
            return true;
    return false;
}

static const char *path_below_root(const FTSENT *entry)
{
    const FTSENT *top = entry;
    while (top->fts_level > FTS_ROOTLEVEL + 1)
        top = top->fts_parent;
    return entry->fts_path + top->fts_pathlen - top->fts_namelen;
}

static bool visit(FTS *walk, FTSENT *entry, const char *skipped, diff_results *results,
                  clv_error *error)
{
    bool is_root = entry->fts_level == FTS_ROOTLEVEL, is_folder = entry->fts_info == FTS_D;
    // Hidden files are such things as .git and the ._name.png that macOS leaves.
    if (!is_root && (entry->fts_name[0] == '.' ||
                     (is_folder && skipped && cli_same_file(entry->fts_path, skipped)))) {
        fts_set(walk, entry, FTS_SKIP);
        return true;
    }
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return cli_fail(error, "%s: cannot read: %s", entry->fts_path, strerror(entry->fts_errno));
    if (is_root && !is_folder && entry->fts_info != FTS_DP)
        return cli_fail(error, "%s: is not a folder; give two pictures or two folders",
                        entry->fts_path);
    // A link to nothing stands for a picture that is lost, which must not pass unseen.
    bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE;
    return !is_file || !is_picture(entry->fts_name) ||
           diff_add_name(results, path_below_root(entry), error);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const diff_result *)a)->name, ((const diff_result *)b)->name);
}

static void sort_without_repeats(diff_results *results)
{
    if (!results->count)
        return;
    qsort(results->items, results->count, sizeof *results->items, by_name);
    size_t kept = 1;
    for (size_t i = 1; i < results->count; i++) {
        if (by_name(&results->items[kept - 1], &results->items[i]) == 0)
            free(results->items[i].name);
        else
            results->items[kept++] = results->items[i];
    }
    results->count = kept;
}

bool diff_list_folder(const char *folder, const char *skipped, diff_results *results,
                      clv_error *error)
{
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, NULL);
    if (!walk)
        return cli_fail(error, "%s: cannot read: %s", folder, strerror(errno));
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));)
        ok = visit(walk, entry, skipped, results, error);
    if (ok && errno) // fts_read() clears it at the end of the walk.
        ok = cli_fail(error, "%s: cannot read: %s", folder, strerror(errno));
    fts_close(walk);
    sort_without_repeats(results);
    return ok;
}

bool diff_make_parents(const char *path, clv_error *error)
{
    char folder[PATH_MAX];
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return cli_fail(error, "%s: cannot make this folder: %s", folder, strerror(errno));
    }
    return true;
}

bool diff_join(char path[PATH_MAX], const char *folder, const char *name, const char *ending,
               clv_error *error)
{
    const char *slash = *folder && folder[strlen(folder) - 1] == '/' ? "" : "/";
    return snprintf(path, PATH_MAX, "%s%s%s%s", folder, slash, name, ending) < PATH_MAX ||
           cli_fail(error, "%s: the path is too long", name);
}
