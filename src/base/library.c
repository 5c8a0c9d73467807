#include "base/library.h"

#include <dlfcn.h>

bool clv_load_functions(const char *soname, const char *const *names, size_t count, void *functions,
                        clv_error *error)
{
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "needs a library that cannot be loaded: %s",
                        dlerror());
    size_t found = 0;
    for (void *function; found < count && (function = dlsym(library, names[found])); found++)
        memcpy((char *)functions + found * sizeof function, (void *)&function, sizeof function);
    dlclose(library);
    return found == count || clv_fail(error, CLV_ERROR_UNSUPPORTED,
                                      "needs a newer %s, which has %s()", soname, names[found]);
}
