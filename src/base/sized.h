// Taking and filling a caller's structs, which may be older and so smaller than the library's:
//     clv_view view = clv_view_default();
//     if (!clv_sized_read(clv_view, &view, callers_view, error))
// A caller's NULL passes, and nothing is copied. <cleave/base.h> has the rule of growth.
#ifndef CLV_BASE_SIZED_H
#define CLV_BASE_SIZED_H

#include <cleave/base.h>

// Whether the `struct_size` of a caller's `type` is one that this library can serve.
#define clv_sized_check(type, callers, error)                                                      \
    clv_sized_check_named(#type, sizeof(type), (const type *){callers}, error)

// These check, and then copy. A call that must fail before it does its work checks first, and ends
// with clv_sized_copy().
#define clv_sized_read(type, own, callers, error)                                                  \
    (clv_sized_check(type, callers, error) && (clv_sized_copy((type *){own}, callers), true))
#define clv_sized_write(type, callers, own)                                                        \
    (clv_sized_check(type, callers, NULL) && (clv_sized_copy(callers, (const type *){own}), true))

bool clv_sized_check_named(const char *type, size_t own_size, const void *callers,
                           clv_error *error);

// Whether some version of a struct, up to the library's own, could have this size.
bool clv_size_is_known(size_t size, size_t own_size);

// Copies the fields that both have, but not the size.
void clv_sized_copy(void *to, const void *from);

#endif
