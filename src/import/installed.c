#include "import/installed.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The folder of the file that this code was mapped from. dladdr() would give a name as it was
// typed, which may be relative to a folder that the program has left.
static bool find_own_folder(clv_path *folder)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return false;
    const uintptr_t code = (uintptr_t)find_own_folder;
    const char *path = NULL;
    char line[sizeof folder->text + 128];
    while (!path && fgets(line, sizeof line, maps)) {
        char *rest;
        uintmax_t start = strtoumax(line, &rest, 16);
        if (*rest == '-' && start <= code && code < strtoumax(rest + 1, NULL, 16))
            path = strchr(line, '/');
    }
    fclose(maps);
    if (path)
        clv_path_folder(path, folder);
    return path != NULL;
}

static bool is_in(const char *origin, const char *place, const char *name, clv_path *path)
{
    int length = snprintf(path->text, sizeof path->text, "%s%s/%s", origin, place, name);
    return length > 0 && (size_t)length < sizeof path->text && access(path->text, X_OK) == 0;
}

bool clv_find_installed(const char *name, clv_path *path, clv_error *error)
{
    const char *chosen = secure_getenv("CLEAVE_LIBEXEC");
    if (chosen && *chosen)
        return (*chosen == '/' && is_in("", chosen, name, path)) ||
               clv_fail(
                   error, CLV_ERROR_UNSUPPORTED,
                   "it needs the program %s, but CLEAVE_LIBEXEC (%s) is not the full path of a "
                   "folder that has it",
                   name, chosen);
    clv_path own;
    bool knows_own = find_own_folder(&own);
    const char *home = "";
    for (const char *const *place = clv_helper_places; *place; place++) {
        bool is_absolute = **place == '/';
        if ((is_absolute || knows_own) && is_in(is_absolute ? "" : own.text, *place, name, path))
            return true;
        home = is_absolute ? *place : home;
    }
    return clv_fail(
        error, CLV_ERROR_UNSUPPORTED,
        "it needs the program %s, which is missing from %s: install cleave again, or set "
        "CLEAVE_LIBEXEC to the folder that has it",
        name, home);
}
