#include "import/image/png_inflate.h"

#include "base/library.h"
#include "base/vector.h"
#include "import/scalar.h"

#include <libdeflate.h>

#define DEFLATE_FUNCTIONS(X)                                                                       \
    X(libdeflate_alloc_decompressor)                                                               \
    X(libdeflate_free_decompressor) X(libdeflate_zlib_decompress_ex) X(libdeflate_crc32)
CLV_LIBRARY(deflate, CLV_SONAME_deflate, DEFLATE_FUNCTIONS)

enum {
    LEAST_BYTES = 1 << 18, // Loading the library costs what it saves on these.
    MOST_BYTES = 1 << 28,  // Each thread holds a whole picture's.
    FIELD_BYTES = 4,       // A chunk's length, type or CRC, or zlib's checksum.
    CHUNK_HEADER_BYTES = 2 * FIELD_BYTES,
    ZLIB_HEADER_BYTES = 2,
    BLOCK_HEADER_BYTES = 5,
    BLOCK_BYTES = UINT16_MAX,
};

static uint32_t field_at(const uint8_t *at)
{
    return (uint32_t)clv_scalar_read(at, CLV_UINT32, true);
}

// Joins the contents of the IDAT chunks, and returns their size: 0 if one is damaged.
static size_t join_chunks(const deflate_library *library, const clv_png_layout *png,
                          uint8_t *stream)
{
    size_t size = 0;
    for (const uint8_t *at = png->first_data - CHUNK_HEADER_BYTES;
         png->end - at >= CHUNK_HEADER_BYTES + FIELD_BYTES &&
         memcmp(at + FIELD_BYTES, "IDAT", FIELD_BYTES) == 0;) {
        const uint8_t *data = at + CHUNK_HEADER_BYTES;
        size_t length = field_at(at);
        if (length > (size_t)(png->end - data) - FIELD_BYTES ||
            library->libdeflate_crc32(0, at + FIELD_BYTES, FIELD_BYTES + length) !=
                field_at(data + length))
            return 0;
        memcpy(stream + size, data, length);
        size += length;
        at = data + length + FIELD_BYTES;
    }
    return size;
}

// Writes the rows, and their checksum after them.
static bool inflate_rows(clv_context *context, const clv_png_layout *png, uint8_t *rows)
{
    deflate_library library;
    if (!load_deflate(&library, NULL))
        return false;
    uint8_t *stream = clv_alloc(context, (size_t)(png->end - png->first_data), 1);
    struct libdeflate_decompressor *inflater = library.libdeflate_alloc_decompressor();
    size_t used;
    bool ok = stream && inflater &&
              library.libdeflate_zlib_decompress_ex(
                  inflater, stream, join_chunks(&library, png, stream), rows, png->row_bytes, &used,
                  NULL) == LIBDEFLATE_SUCCESS;
    if (ok)
        memcpy(rows + png->row_bytes, stream + used - FIELD_BYTES, FIELD_BYTES);
    if (inflater)
        library.libdeflate_free_decompressor(inflater);
    clv_free(context, stream);
    return ok;
}

// Moves the rows down, by a block at a time, to make room for the blocks' headers.
static void store_blocks(uint8_t *out, const uint8_t *rows, size_t left)
{
    while (left > 0) {
        size_t size = CLV_MIN(left, BLOCK_BYTES);
        left -= size;
        const uint8_t header[BLOCK_HEADER_BYTES] = {left == 0, (uint8_t)size, (uint8_t)(size >> 8),
                                                    (uint8_t)~size, (uint8_t)(~size >> 8)};
        memcpy(out, header, sizeof header);
        memmove(out + sizeof header, rows, size);
        out += sizeof header + size;
        rows += size;
    }
}

uint8_t *clv_png_inflate(clv_context *context, const clv_png_layout *png, size_t *size)
{
    if (png->row_bytes < LEAST_BYTES || png->row_bytes > MOST_BYTES)
        return NULL;
    size_t head = (size_t)(png->first_data - png->start);
    size_t framing =
        ZLIB_HEADER_BYTES + ((png->row_bytes - 1) / BLOCK_BYTES + 1) * BLOCK_HEADER_BYTES;
    size_t length = framing + png->row_bytes + FIELD_BYTES;
    *size = head + length + FIELD_BYTES;
    uint8_t *file = clv_alloc(context, *size, 1);
    if (!file || !inflate_rows(context, png, file + head + framing)) {
        clv_free(context, file);
        return NULL;
    }
    memcpy(file, png->start, head);
    for (int i = 0; i < FIELD_BYTES; i++)
        file[head - CHUNK_HEADER_BYTES + i] = (uint8_t)(length >> (24 - 8 * i));
    file[head] = 0x78; // Deflate, with a window of 32 kB.
    file[head + 1] = 0x01;
    store_blocks(file + head + ZLIB_HEADER_BYTES, file + head + framing, png->row_bytes);
    memset(file + head + length, 0, FIELD_BYTES);
    return file;
}
