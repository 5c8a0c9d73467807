#include "support/zip.h"

#include "support/fixture.h"
#include "support/test.h"

#include <zlib.h>

static void append(test_bytes *to, const void *bytes, size_t size)
{
    assert_ok(test_writer(to).write(to, bytes, size, &test_error));
}

static void append_number(test_bytes *to, size_t value, int size)
{
    for (int i = 0; i < size; i++)
        append(to, &(uint8_t){(uint8_t)(value >> 8 * i)}, 1);
}

test_bytes test_zip(const test_member *members)
{
    test_bytes file = {0}, directory = {0};
    size_t count = 0;
    for (const test_member *member = members; member->name; member++, count++) {
        size_t size = member->size ? member->size : strlen(member->bytes);
        uLongf packed_size = compressBound(size);
        Bytef *packed = test_lend(packed_size);
        ck_assert_int_eq(compress(packed, &packed_size, member->bytes, size), Z_OK);
        packed_size -= 6; // zlib's header has 2 bytes, and its checksum 4.

        test_bytes header = {0}; // What the member's two headers share.
        append(&header, "\x14\0\0\x08\x08\0\0\0\x21\0", 10);
        append_number(&header, crc32(0, member->bytes, (uInt)size), 4);
        append_number(&header, packed_size, 4);
        append_number(&header, member->stated_size ? member->stated_size : size, 4);
        append_number(&header, strlen(member->name), 4);

        append(&directory, "PK\1\2\x14\0", 6);
        append(&directory, header.data, header.size);
        append(&directory, (char[10]){0}, 10);
        append_number(&directory, file.size, 4);
        append(&directory, member->name, strlen(member->name));

        append(&file, "PK\3\4", 4);
        append(&file, header.data, header.size);
        append(&file, member->name, strlen(member->name));
        append(&file, packed + 2, packed_size);
    }
    size_t start = file.size;
    append(&file, directory.data, directory.size);
    append(&file, "PK\5\6\0\0\0\0", 8);
    append_number(&file, count << 16 | count, 4);
    append_number(&file, directory.size, 4);
    append_number(&file, start, 4);
    append_number(&file, 0, 2);
    return file;
}
