#include "support/bytes.h"

#include "support/fixture.h"
#include "support/test.h"

#include <stdio.h>

static bool append(void *user, const void *more, size_t count, clv_error *error)
{
    (void)error;
    test_bytes *bytes = user;
    if (bytes->size + count >= bytes->capacity) {
        bytes->capacity = 2 * (bytes->size + count) + 1;
        char *moved = test_lend(bytes->capacity);
        if (bytes->size)
            memcpy(moved, bytes->data, bytes->size);
        bytes->data = moved;
    }
    memcpy(bytes->data + bytes->size, more, count);
    bytes->size += count;
    bytes->data[bytes->size] = '\0';
    return true;
}

clv_writer test_writer(test_bytes *bytes)
{
    return (clv_writer){append, bytes};
}

test_bytes test_read(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    test_bytes bytes = {0};
    char block[4096];
    for (size_t count = sizeof block; count == sizeof block;) {
        count = fread(block, 1, sizeof block, file);
        append(&bytes, block, count, NULL);
    }
    ck_assert_int_eq(ferror(file), 0);
    fclose(file);
    return bytes;
}

bool test_same_bytes(test_bytes a, test_bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

static bool discard(void *user, const void *bytes, size_t count, clv_error *error)
{
    (void)user, (void)bytes, (void)count, (void)error;
    return true;
}

clv_writer test_null_writer(void)
{
    return (clv_writer){discard, NULL};
}
