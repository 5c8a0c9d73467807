// The PNG writer. Strips of rows are deflated apart, on every core, and joined into one zlib
// stream as pigz does. The strips depend on the picture's size alone, so the bytes do not depend on
// the number of threads.
#include "export/png.h"

#include "base/image.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/stream.h"
#include "base/vector.h"

#include <cleave/export.h>
#include <zlib.h>

enum {
    STRIP_BYTES = 1 << 17,
    FILTER_UP = 2, // Each byte less the one above it: flat areas become runs of zeros.
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
    FLUSH_BYTES = 16, // What ending a strip on a byte may add to deflateBound().
};

typedef struct strip {
    uint8_t *packed; // NULL if memory ran out.
    size_t packed_size, plain_size;
    uLong adler;
} strip;

typedef struct encoder {
    clv_context *context;
    const clv_image *image;
    int channel_count, strip_rows;
    size_t row_bytes; // With the filter's byte.
    strip *strips;
    size_t strip_count;
} encoder;

static bool is_opaque(const clv_image *image)
{
    size_t alpha = clv_offsets_of(image->channels).a;
    uint8_t all[4];
    uint32_t common = UINT32_MAX;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            uint32_t pixel;
            memcpy(&pixel, clv_image_pixel(image, x, y), 4);
            common &= pixel;
        }
    }
    memcpy(all, &common, 4);
    return all[alpha] == 255;
}

static void filter_row(const encoder *png, int y, uint8_t *restrict out)
{
    static const uint8_t nothing[4];
    clv_channel_offsets at = clv_offsets_of(png->image->channels);
    const uint8_t *pixel = clv_image_pixel(png->image, 0, y);
    const uint8_t *above = y ? pixel - png->image->pitch : nothing;
    size_t above_step = y ? 4 : 0;
    bool has_alpha = png->channel_count == 4;
    *out++ = FILTER_UP;
    for (int left = png->image->width; left; left--, pixel += 4, above += above_step) {
        *out++ = (uint8_t)(pixel[at.r] - above[at.r]);
        *out++ = (uint8_t)(pixel[at.g] - above[at.g]);
        *out++ = (uint8_t)(pixel[at.b] - above[at.b]);
        if (has_alpha)
            *out++ = (uint8_t)(pixel[at.a] - above[at.a]);
    }
}

static void *zlib_allocate(void *context, uInt count, uInt size)
{
    return clv_alloc(context, count, size);
}

static void zlib_free(void *context, void *block)
{
    clv_free(context, block);
}

// Makes bare deflate blocks that end on a byte, and that end the stream only if `last`.
static void deflate_strip(clv_context *context, uint8_t *plain, bool last, strip *out)
{
    z_stream zlib = {.zalloc = zlib_allocate, .zfree = zlib_free, .opaque = context};
    if (deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        return;
    size_t capacity = deflateBound(&zlib, out->plain_size) + FLUSH_BYTES;
    out->packed = clv_alloc(context, capacity, 1);
    if (out->packed) {
        zlib.next_in = plain;
        zlib.avail_in = (uInt)out->plain_size;
        zlib.next_out = out->packed;
        zlib.avail_out = (uInt)capacity;
        deflate(&zlib, last ? Z_FINISH : Z_SYNC_FLUSH);
        out->packed_size = zlib.total_out;
        out->adler = adler32(1, plain, (uInt)out->plain_size);
    }
    deflateEnd(&zlib);
}

static void encode_strip(void *data, size_t index, int worker)
{
    (void)worker;
    const encoder *png = data;
    int top = (int)index * png->strip_rows;
    int rows = CLV_MIN(png->strip_rows, png->image->height - top);
    uint8_t *plain = clv_alloc(png->context, (size_t)rows, png->row_bytes);
    if (!plain)
        return;
    for (int row = 0; row < rows; row++)
        filter_row(png, top + row, plain + (size_t)row * png->row_bytes);
    png->strips[index].plain_size = (size_t)rows * png->row_bytes;
    deflate_strip(png->context, plain, index + 1 == png->strip_count, &png->strips[index]);
    clv_free(png->context, plain);
}

static void store_big_endian(uint8_t *to, uLong value)
{
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void write_chunk(clv_stream *stream, const char *type, const void *bytes, size_t count)
{
    uint8_t length[4], check[4];
    store_big_endian(length, count);
    store_big_endian(check, crc32(crc32(0, (const Bytef *)type, 4), bytes, (uInt)count));
    clv_stream_bytes(stream, length, 4);
    clv_stream_bytes(stream, type, 4);
    clv_stream_bytes(stream, bytes, count);
    clv_stream_bytes(stream, check, 4);
}

static bool write_chunks(const encoder *png, clv_mark_kind mark, clv_writer writer,
                         clv_error *error)
{
    clv_marker marker;
    clv_stream stream;
    clv_stream_open(&stream, clv_marker_begin(&marker, writer));
    clv_stream_text(&stream, "\x89PNG\r\n\x1A\n");
    uint8_t header[13] = {[8] = 8, [9] = png->channel_count == 4 ? COLOR_RGBA : COLOR_RGB};
    store_big_endian(header, (uLong)png->image->width);
    store_big_endian(header + 4, (uLong)png->image->height);
    write_chunk(&stream, "IHDR", header, sizeof header);

    write_chunk(&stream, "IDAT", "\x78\x01", 2); // zlib's header: deflate, 32 kB window, fastest.
    uLong adler = 1;
    for (size_t i = 0; i < png->strip_count; i++) {
        const strip *part = &png->strips[i];
        write_chunk(&stream, "IDAT", part->packed, part->packed_size);
        adler = adler32_combine(adler, part->adler, (z_off_t)part->plain_size);
    }
    uint8_t trailer[4];
    store_big_endian(trailer, adler);
    write_chunk(&stream, "IDAT", trailer, sizeof trailer);
    return clv_stream_finish(&stream, error) && clv_marker_end(&marker, mark, error);
}

bool clv_png_write_marked(clv_context *context, const clv_image *image, clv_mark_kind mark,
                          clv_writer writer, clv_error *error)
{
    if (!clv_image_check(image, error))
        return false;
    encoder png = {.context = context, .image = image, .channel_count = is_opaque(image) ? 3 : 4};
    png.row_bytes = 1 + (size_t)image->width * (size_t)png.channel_count;
    png.strip_rows = (int)(STRIP_BYTES / png.row_bytes) + 1;
    png.strip_count = (size_t)((image->height - 1) / png.strip_rows) + 1;
    png.strips = clv_alloc_zero(context, png.strip_count, sizeof *png.strips);
    if (!png.strips)
        return clv_fail_memory(error);

    clv_parallel_for(context, png.strip_count, encode_strip, &png);
    bool ok = true;
    for (size_t i = 0; i < png.strip_count; i++)
        ok = ok && png.strips[i].packed;
    ok = ok ? write_chunks(&png, mark, writer, error) : clv_fail_memory(error);

    for (size_t i = 0; i < png.strip_count; i++)
        clv_free(context, png.strips[i].packed);
    clv_free(context, png.strips);
    return ok;
}

bool clv_png_write(clv_context *context, const clv_image *image, clv_writer writer,
                   clv_error *error)
{
    return clv_png_write_marked(context, image, CLV_MARK_PICTURE, writer, error);
}

bool clv_png_save(clv_context *context, const clv_image *image, const char *path, clv_error *error)
{
    clv_file *file = clv_file_create(context, path, error);
    bool ok = file && clv_png_write(context, image, clv_file_writer(file), error) &&
              clv_file_commit(file, error);
    clv_file_destroy(file);
    return ok;
}
