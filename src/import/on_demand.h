// Libraries that are loaded only when a file needs them, since each linked one slows every start.
//
//     #define ZIP_FUNCTIONS(F) F(zip_fread) F(zip_fclose)
//     CLV_LIBRARY(libzip, "libzip", ZIP_FUNCTIONS)
//
// defines the struct `libzip`, which has a pointer with the name and the type of each function, and
// libzip_load(&functions, error), which fills one in. Nothing is to be freed, and the file is read
// only the first time.
#ifndef CLV_IMPORT_ON_DEMAND_H
#define CLV_IMPORT_ON_DEMAND_H

#include "base/error.h"

// `name` is a word of ON_DEMAND in mk/libraries.mk, or the file name of a module that is installed
// beside the helper program. A copy of a library in that folder comes before the system's.
// `functions` gets a pointer for each of `symbols`, which ends with NULL. A library that is missing
// gives CLV_ERROR_UNSUPPORTED.
bool clv_load_on_demand(const char *name, const char *const *symbols, void *functions,
                        clv_error *error);

// NOLINTBEGIN(bugprone-macro-parentheses): these are declarations.
#define CLV_LIBRARY_POINTER(function) __typeof__(function) *function;
#define CLV_LIBRARY_SYMBOL(function) #function,
#define CLV_LIBRARY(type, name, FUNCTIONS)                                                         \
    typedef struct type {                                                                          \
        FUNCTIONS(CLV_LIBRARY_POINTER)                                                             \
    } type;                                                                                        \
    static inline bool type##_load(type *functions, clv_error *error)                              \
    {                                                                                              \
        static const char *const symbols[] = {FUNCTIONS(CLV_LIBRARY_SYMBOL) NULL};                 \
        return clv_load_on_demand(name, symbols, functions, error);                                \
    }
// NOLINTEND(bugprone-macro-parentheses)

#endif
