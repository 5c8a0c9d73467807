// Shared libraries that are loaded only when a file needs them. Every run would pay for linking
// one. The dynamic linker looks for them as for linked ones, so a run path finds bundled copies.
#ifndef CLV_BASE_LIBRARY_H
#define CLV_BASE_LIBRARY_H

#include "base/error.h"
#include "base/memory.h"

// Sets one function pointer at `functions` for each name. The library then stays loaded, so later
// calls are cheap. A missing one gives CLV_ERROR_UNSUPPORTED. Any thread may call it.
bool clv_load_functions(const char *soname, const char *const *names, size_t count, void *functions,
                        clv_error *error);

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration.
#define CLV_LIBRARY_MEMBER(function) __typeof__(function) *function;
#define CLV_LIBRARY_NAME(function) #function,

// Defines a struct of pointers, typed by the library's own header, and a function that fills it:
//     #define ZLIB_FUNCTIONS(X) X(compress) X(crc32)
//     CLV_LIBRARY(zlib, CLV_SONAME_z, ZLIB_FUNCTIONS)
//     zlib_library zlib;
//     return load_zlib(&zlib, error) && zlib.compress(...) == Z_OK;
// The build defines a soname for each of LOADED_LIBRARIES, in mk/build.mk.
#define CLV_LIBRARY(name, soname, FUNCTIONS)                                                       \
    typedef struct name##_library {                                                                \
        FUNCTIONS(CLV_LIBRARY_MEMBER)                                                              \
    } name##_library;                                                                              \
    static inline bool load_##name(name##_library *library, clv_error *error)                      \
    {                                                                                              \
        static const char *const names[] = {FUNCTIONS(CLV_LIBRARY_NAME)};                          \
        return clv_load_functions(soname, names, CLV_COUNT_OF(names), library, error);             \
    }

#endif
