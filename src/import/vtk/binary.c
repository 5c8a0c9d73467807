#include "import/vtk/binary.h"

#include "base/library.h"

#include <assert.h>
#include <inttypes.h>
#include <lz4.h>
#include <lzma.h>
#include <zlib.h>

#define LZ4_FUNCTIONS(F) F(LZ4_decompress_safe)
#define LZMA_FUNCTIONS(F) F(lzma_stream_buffer_decode)
CLV_LIBRARY(lz4, CLV_SONAME_lz4, LZ4_FUNCTIONS)
CLV_LIBRARY(lzma, CLV_SONAME_lzma, LZMA_FUNCTIONS)

enum { MOST_LZMA_MEMORY = 128 << 20 }; // Its strongest preset needs 65 MiB.

typedef struct array_reader {
    clv_vtk_encoding *encoding;
    clv_context *context;
    clv_error *error;
    clv_base64 source;
    bool is_raw;
    CLV_ARRAY(char) bytes, packed;
    CLV_ARRAY(uint64_t) packed_sizes;
    lz4_library lz4;
    lzma_library lzma;
} array_reader;

static bool fail_damaged(const array_reader *r)
{
    return clv_fail(r->error, CLV_ERROR_FORMAT, "an array is damaged or cut short");
}

static bool has_room(const array_reader *r, uint64_t size)
{
    return size <= (uint64_t)(r->source.end - r->source.at) || fail_damaged(r);
}

static bool take(array_reader *r, void *bytes, size_t size)
{
    if (!size)
        return true;
    assert(bytes);
    if (!has_room(r, size))
        return false;
    if (!r->is_raw)
        return clv_base64_read(&r->source, bytes, size) == size || fail_damaged(r);
    memcpy(bytes, r->source.at, size);
    r->source.at += size;
    return true;
}

static bool take_size(array_reader *r, uint64_t *size)
{
    char bytes[8] = {0};
    if (!take(r, bytes, clv_vtk_size(r->encoding->size_type)))
        return false;
    double value = clv_vtk_read_value(bytes, r->encoding->size_type, r->encoding->big_endian);
    *size = (uint64_t)CLV_MIN(value, 0x1p62);
    return true;
}

static bool reserve(array_reader *r, double size, clv_vtk_type type)
{
    clv_vtk_encoding *encoding = r->encoding;
    double count = size / (double)clv_vtk_size(type);
    if (count > (double)(encoding->most_values - encoding->value_count))
        return clv_fail(r->error, CLV_ERROR_LIMIT,
                        "its arrays unpack past the limit of %" PRIu64
                        " numbers for a file of its size",
                        encoding->most_values);
    encoding->value_count += (uint64_t)count;
    return clv_array_resize(r->context, &r->bytes, (size_t)size) || clv_fail_memory(r->error);
}

static bool unpack(const array_reader *r, char *bytes, size_t size)
{
    const char *packed = r->packed.items;
    size_t packed_size = r->packed.count, read = 0, written = 0;
    if (r->encoding->compressor == CLV_VTK_LZ4)
        return CLV_MAX(size, packed_size) <= INT32_MAX &&
               r->lz4.LZ4_decompress_safe(packed, bytes, (int)packed_size, (int)size) == (int)size;
    if (r->encoding->compressor == CLV_VTK_LZMA)
        return r->lzma.lzma_stream_buffer_decode(&(uint64_t){MOST_LZMA_MEMORY}, 0, NULL,
                                                 (const uint8_t *)packed, &read, packed_size,
                                                 (uint8_t *)bytes, &written, size) == LZMA_OK &&
               written == size;
    uLongf length = size;
    return uncompress((Bytef *)bytes, &length, (const Bytef *)packed, packed_size) == Z_OK &&
           length == size;
}

// The header has the count of blocks, their size, that of the last if it is shorter, and the packed
// size of each.
static bool read_blocks(array_reader *r, clv_vtk_type type)
{
    uint64_t count, size, last_size;
    int compressor = r->encoding->compressor;
    if (!take_size(r, &count) || !take_size(r, &size) || !take_size(r, &last_size) ||
        !has_room(r, count) || (compressor == CLV_VTK_LZ4 && !load_lz4(&r->lz4, r->error)) ||
        (compressor == CLV_VTK_LZMA && !load_lzma(&r->lzma, r->error)))
        return false;
    last_size = last_size ? last_size : size;
    if (count && !reserve(r, (double)(count - 1) * (double)size + (double)last_size, type))
        return false;
    if (!clv_array_resize(r->context, &r->packed_sizes, count))
        return clv_fail_memory(r->error);
    for (size_t i = 0; i < count; i++)
        if (!take_size(r, &r->packed_sizes.items[i]))
            return false;
    for (size_t i = 0; r->bytes.count && i < count; i++) {
        uint64_t packed_size = r->packed_sizes.items[i];
        if (!has_room(r, packed_size))
            return false;
        if (!clv_array_resize(r->context, &r->packed, packed_size))
            return clv_fail_memory(r->error);
        if (!take(r, r->packed.items, packed_size) || !packed_size ||
            !unpack(r, r->bytes.items + i * size, i + 1 < count ? size : last_size))
            return fail_damaged(r);
    }
    return true;
}

static bool read_stored(array_reader *r, clv_vtk_type type)
{
    uint64_t size;
    return take_size(r, &size) && has_room(r, size) && reserve(r, (double)size, type) &&
           take(r, r->bytes.items, r->bytes.count);
}

bool clv_vtk_read_binary(clv_vtk_encoding *encoding, clv_base64 source, bool is_raw,
                         clv_vtk_type type, clv_vtk_array *array)
{
    clv_context *context = encoding->load->context;
    array_reader r = {.encoding = encoding,
                      .context = context,
                      .error = encoding->load->error,
                      .source = source,
                      .is_raw = is_raw};
    size_t size = clv_vtk_size(type);
    bool ok =
        (encoding->compressor == CLV_VTK_STORED ? read_stored(&r, type) : read_blocks(&r, type)) &&
        (clv_array_resize(context, array, r.bytes.count / size) || clv_fail_memory(r.error));
    for (size_t i = 0; ok && i < r.bytes.count / size; i++)
        array->items[i] = clv_vtk_read_value(r.bytes.items + i * size, type, encoding->big_endian);
    clv_array_free(context, &r.bytes);
    clv_array_free(context, &r.packed);
    clv_array_free(context, &r.packed_sizes);
    return ok;
}
