// Taking values from a file's bytes, without passing their end.
#ifndef CLV_COMPILED_FILE_CURSOR_H
#define CLV_COMPILED_FILE_CURSOR_H

#include "compiled/file/format.h"

typedef struct clv_file_cursor {
    const uint8_t *at, *end;
    clv_error *error; // Each function that fails fills it in.
} clv_file_cursor;

// For anything that has an `error`.
#define clv_fail_file(in, ...) clv_fail((in)->error, CLV_ERROR_FORMAT, __VA_ARGS__)

// Passes over `count` items of `size` bytes, and tells where they lie.
static inline bool clv_take_array(clv_file_cursor *in, size_t count, size_t size,
                                  clv_stored_array *array)
{
    size_t left = (size_t)(in->end - in->at), bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > left)
        return clv_fail_file(in, "%zu x %zu bytes are needed, but %zu are left", count, size, left);
    *array = (clv_stored_array){in->at, count, size};
    in->at += bytes;
    return true;
}

static inline bool clv_take(clv_file_cursor *in, void *value, size_t size)
{
    clv_stored_array bytes;
    if (!clv_take_array(in, 1, size, &bytes))
        return false;
    memcpy(value, bytes.items, size);
    return true;
}

// For any field but an array. A string points into the file's bytes.
static inline bool clv_take_field(clv_file_cursor *in, const clv_field *field, clv_section *section)
{
    uint8_t *member = (uint8_t *)section + field->offset;
    if (field->type != CLV_FIELD_TEXT)
        return clv_take(in, member, field->size) &&
               (field->type != CLV_FIELD_FLAG || *member <= 1 ||
                clv_fail_file(in, "a flag is %d, not 0 or 1", *member));
    const uint8_t *zero = memchr(in->at, 0, (size_t)(in->end - in->at));
    if (!zero)
        return clv_fail_file(in, "a name has no end");
    *(const char **)member = (const char *)in->at;
    in->at = zero + 1;
    return true;
}

#endif
