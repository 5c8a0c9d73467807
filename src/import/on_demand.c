#include "import/on_demand.h"

#include "import/installed.h"

#include <dlfcn.h>
#include <unistd.h>

// NULL for a module.
static const char *soname_of(const char *name)
{
    static const struct {
        const char *name, *soname;
    } libraries[] = {CLV_SONAMES};
    for (size_t i = 0; i < CLV_COUNT_OF(libraries); i++)
        if (strcmp(libraries[i].name, name) == 0)
            return libraries[i].soname;
    return NULL;
}

// A library stays in the process once it is there, so the dynamic linker is the only cache.
static bool open_library(const char *name, void **handle, clv_error *error)
{
    const int flags = RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE;
    const char *soname = soname_of(name), *file = soname ? soname : name;
    *handle = dlopen(file, flags | RTLD_NOLOAD);
    if (*handle)
        return true;
    clv_path path;
    bool is_bundled = clv_find_installed("library", file, R_OK, &path, soname ? NULL : error);
    if (!is_bundled && !soname)
        return false;
    *handle = dlopen(is_bundled ? path.text : soname, flags);
    return *handle || clv_fail(error, CLV_ERROR_UNSUPPORTED,
                               "it needs a library that cannot be loaded: %s", dlerror());
}

bool clv_load_on_demand(const char *name, const char *const *symbols, void *functions,
                        clv_error *error)
{
    void *handle;
    if (!open_library(name, &handle, error))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && symbols[i]; i++) {
        void *function = dlsym(handle, symbols[i]);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
        ok = function || clv_fail(error, CLV_ERROR_UNSUPPORTED,
                                  "it needs a version of %s that has %s()", name, symbols[i]);
    }
    dlclose(handle);
    return ok;
}
