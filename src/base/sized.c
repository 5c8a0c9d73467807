#include "base/sized.h"

#include "base/error.h"

#include <assert.h>

// Each of these structs holds a size_t or a pointer, and so has a whole number of them.
bool clv_size_is_known(size_t size, size_t own_size)
{
    return size > sizeof(size_t) && size % sizeof(size_t) == 0 && size <= own_size;
}

bool clv_sized_check_named(const char *type, size_t own_size, const void *callers, clv_error *error)
{
    enum { LARGEST_LIKELY = 1 << 16 }; // More is a struct that was never initialized.
    size_t size = callers ? *(const size_t *)callers : own_size;
    if (clv_size_is_known(size, own_size))
        return true;
    if (clv_size_is_known(size, LARGEST_LIKELY))
        return clv_fail(error, CLV_ERROR_UNSUPPORTED,
                        "a %s has a struct_size of %zu, but only %zu in cleave " CLV_VERSION
                        ": start it from %s_default(), or use a library as new as the headers",
                        type, size, own_size, type);
    return clv_fail(error, CLV_ERROR_ARGUMENT,
                    "a %s cannot have a struct_size of %zu: start it from %s_default()", type, size,
                    type);
}

void clv_sized_copy(void *to, const void *from)
{
    if (!to || !from)
        return;
    size_t to_size = *(const size_t *)to, from_size = *(const size_t *)from;
    size_t common = to_size < from_size ? to_size : from_size;
    assert(common > sizeof(size_t));
    memmove((size_t *)to + 1, (const size_t *)from + 1, common - sizeof(size_t));
}
