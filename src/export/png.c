// The PNG writer. Strips of rows are deflated apart, on every core, and joined into one zlib
// stream as pigz does. The strips depend on the picture's size alone, so the bytes do not depend on
// the number of threads.
#include "export/png.h"

#include "base/image.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/stream.h"
#include "base/vector.h"
#include "export/deflate.h"

#include <cleave/export.h>
#include <zlib.h>

enum {
    STRIP_BYTES = 1 << 17,
    FILTER_PAETH = 4,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
    SPARE_BYTES = 16, // A row is read and written a vector at a time.
};

typedef struct png_strip {
    clv_deflated packed;
    size_t plain_size;
    uLong crc; // Of its chunk.
} png_strip;

typedef struct png_encoder {
    double dpi;
    clv_context *context;
    const clv_image *image;
    int channel_count, strip_rows;
    size_t row_bytes; // With the filter's byte.
    png_strip *strips;
    size_t strip_count;
    atomic_bool lost_alpha; // There are three channels, but some pixel is not opaque.
} png_encoder;

// Filtering ---------------------------------------------------------------------------------------

// Four pixels, or half of their channels with room to add them up.
typedef int16_t channel_lanes __attribute__((vector_size(16)));
typedef uint16_t pixel_lanes __attribute__((vector_size(16)));
typedef uint8_t byte_lanes __attribute__((vector_size(16)));
typedef uint64_t pixel_pairs __attribute__((vector_size(16)));

static inline channel_lanes select_lanes(channel_lanes mask, channel_lanes yes, channel_lanes no)
{
    return no ^ (mask & (yes ^ no));
}

// Of the three neighbours, the one nearest to left + above - corner (Paeth, 1991). That is the
// corner, unless it lies low or high against the other two.
static inline channel_lanes predict(channel_lanes left, channel_lanes above, channel_lanes corner)
{
    channel_lanes low = select_lanes(left > above, above, left), high = left ^ above ^ low;
    channel_lanes pivot = 3 * corner - left - above;
    return select_lanes(pivot > low, select_lanes(high > pivot, corner, low), high);
}

static inline pixel_lanes load_pixels(const uint8_t *at)
{
    pixel_lanes pixels;
    memcpy(&pixels, at, sizeof pixels);
    return pixels;
}

// Both rows have a pixel before these four.
static inline pixel_pairs filter_pixels(const uint8_t *row, const uint8_t *row_above)
{
    pixel_lanes left = load_pixels(row - 4), above = load_pixels(row_above);
    pixel_lanes corner = load_pixels(row_above - 4), guess = left;
    pixel_pairs change = (pixel_pairs)(above ^ corner);
    if (change[0] | change[1]) {
        channel_lanes even = predict((channel_lanes)(left & 255), (channel_lanes)(above & 255),
                                     (channel_lanes)(corner & 255));
        channel_lanes odd = predict((channel_lanes)(left >> 8), (channel_lanes)(above >> 8),
                                    (channel_lanes)(corner >> 8));
        guess = (pixel_lanes)even | (pixel_lanes)odd << 8;
    }
    return (pixel_pairs)((byte_lanes)load_pixels(row) - (byte_lanes)guess);
}

// Returns whether the row is opaque.
static bool filter_row(const png_encoder *png, const uint8_t *row, const uint8_t *row_above,
                       uint8_t *out)
{
    int width = png->image->width, step = 2 * png->channel_count;
    pixel_lanes common = ~(pixel_lanes){0};
    *out++ = FILTER_PAETH;
    for (int x = 0; x < width; x += 4, row += 16, row_above += 16, out += 2 * (size_t)step) {
        common &= load_pixels(row);
        pixel_pairs pairs = filter_pixels(row, row_above);
        if (step == 6)
            pairs = (pairs & 0xFFFFFF) | pairs >> 32 << 24;
        memcpy(out, &(uint64_t){pairs[0]}, 8);
        memcpy(out + step, &(uint64_t){pairs[1]}, 8);
    }
    return (common[1] & common[3] & common[5] & common[7]) >> 8 == 255;
}

// Copies a row as RGBA, with what PNG takes to lie outside the picture, zeros, before it. Opaque
// pixels after it fill the last vector.
static void fetch_row(const clv_image *image, int y, uint8_t *row)
{
    size_t bytes = 4 * (size_t)image->width;
    memset(row - 4, 0, 4);
    memset(row + bytes, 255, SPARE_BYTES);
    if (y < 0)
        memset(row, 0, bytes);
    else if (image->channels == CLV_RGBA)
        memcpy(row, clv_image_pixel(image, 0, y), bytes);
    else
        for (int x = 0; x < image->width; x++)
            memcpy(row + 4 * (size_t)x, &(uint32_t){clv_image_rgba(image, x, y)}, 4);
}

// Returns the filtered rows, for clv_free(); NULL if memory runs out.
static uint8_t *filter_strip(png_encoder *png, int top, int rows)
{
    size_t plain_bytes = (size_t)rows * png->row_bytes + SPARE_BYTES;
    size_t copy_bytes = 4 + 4 * (size_t)png->image->width + SPARE_BYTES;
    uint8_t *plain = clv_alloc(png->context, plain_bytes + 2 * copy_bytes, 1);
    if (!plain)
        return NULL;
    uint8_t *copies[] = {plain + plain_bytes + 4, plain + plain_bytes + 4 + copy_bytes};
    fetch_row(png->image, top - 1, copies[1]);
    for (int row = 0; row < rows && !png->lost_alpha; row++) {
        fetch_row(png->image, top + row, copies[row % 2]);
        if (!filter_row(png, copies[row % 2], copies[1 - row % 2],
                        plain + (size_t)row * png->row_bytes) &&
            png->channel_count == 3)
            png->lost_alpha = true;
    }
    return plain;
}

// Strips and chunks ------------------------------------------------------------------------------

static uLong chunk_crc(const char *type, const void *bytes, size_t count)
{
    return crc32(crc32(0, (const Bytef *)type, 4), bytes, (uInt)count);
}

static void encode_strip(void *data, size_t index, int worker)
{
    (void)worker;
    png_encoder *png = data;
    png_strip *strip = &png->strips[index];
    int top = (int)index * png->strip_rows;
    int rows = CLV_MIN(png->strip_rows, png->image->height - top);
    strip->plain_size = (size_t)rows * png->row_bytes;
    uint8_t *plain = filter_strip(png, top, rows);
    if (plain && !png->lost_alpha)
        strip->packed =
            clv_deflate(png->context, plain, strip->plain_size, index + 1 == png->strip_count);
    strip->crc = chunk_crc("IDAT", strip->packed.bytes, strip->packed.size);
    clv_free(png->context, plain);
}

// Free the strips whatever the result.
static bool encode_strips(png_encoder *png, int channel_count, clv_error *error)
{
    png->channel_count = channel_count;
    png->lost_alpha = false;
    png->row_bytes = 1 + (size_t)png->image->width * (size_t)channel_count;
    png->strip_rows = (int)(STRIP_BYTES / png->row_bytes) + 1;
    png->strip_count = (size_t)((png->image->height - 1) / png->strip_rows) + 1;
    png->strips = clv_alloc_zero(png->context, png->strip_count, sizeof *png->strips);
    if (!png->strips)
        return clv_fail_memory(error);
    clv_parallel_for(png->context, png->strip_count, encode_strip, png);
    for (size_t i = 0; i < png->strip_count && !png->lost_alpha; i++)
        if (!png->strips[i].packed.bytes)
            return clv_fail_memory(error);
    return true;
}

static void free_strips(png_encoder *png)
{
    for (size_t i = 0; png->strips && i < png->strip_count; i++)
        clv_free(png->context, png->strips[i].packed.bytes);
    clv_free(png->context, png->strips);
}

static void store_big_endian(uint8_t *to, uLong value)
{
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void write_chunk_with_crc(clv_stream *stream, const char *type, const void *bytes,
                                 size_t count, uLong crc)
{
    uint8_t length[4], check[4];
    store_big_endian(length, count);
    store_big_endian(check, crc);
    clv_stream_bytes(stream, length, 4);
    clv_stream_bytes(stream, type, 4);
    clv_stream_bytes(stream, bytes, count);
    clv_stream_bytes(stream, check, 4);
}

static void write_chunk(clv_stream *stream, const char *type, const void *bytes, size_t count)
{
    write_chunk_with_crc(stream, type, bytes, count, chunk_crc(type, bytes, count));
}

static bool write_chunks(const png_encoder *png, clv_mark_kind mark, clv_writer writer,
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
    if (png->dpi > 0) {
        uint8_t density[9] = {[8] = 1}; // Pixels a metre, across and down.
        store_big_endian(density, (uLong)lrint(png->dpi / 0.0254));
        memcpy(density + 4, density, 4);
        write_chunk(&stream, "pHYs", density, sizeof density);
    }

    write_chunk(&stream, "IDAT", "\x78\x01", 2); // zlib's header: deflate, 32 kB window, fastest.
    uLong adler = 1;
    for (size_t i = 0; i < png->strip_count; i++) {
        const png_strip *part = &png->strips[i];
        write_chunk_with_crc(&stream, "IDAT", part->packed.bytes, part->packed.size, part->crc);
        adler = adler32_combine(adler, part->packed.adler, (z_off_t)part->plain_size);
    }
    uint8_t trailer[4];
    store_big_endian(trailer, adler);
    write_chunk(&stream, "IDAT", trailer, sizeof trailer);
    return clv_stream_finish(&stream, error) && clv_marker_end(&marker, mark, error);
}

static bool write_png(clv_context *context, const clv_image *image, double dpi, clv_mark_kind mark,
                      clv_writer writer, clv_error *error)
{
    if (!clv_image_check(image, error))
        return false;
    // Most pictures are opaque, and most others soon show it, so trying costs less than a search.
    png_encoder png = {.dpi = dpi, .context = context, .image = image};
    bool ok = encode_strips(&png, 3, error);
    if (ok && png.lost_alpha) {
        free_strips(&png);
        ok = encode_strips(&png, 4, error);
    }
    ok = ok && write_chunks(&png, mark, writer, error);
    free_strips(&png);
    return ok;
}

bool clv_png_write_marked(clv_context *context, const clv_image *image, clv_mark_kind mark,
                          clv_writer writer, clv_error *error)
{
    return write_png(context, image, 0, mark, writer, error);
}

bool clv_png_write_at(clv_context *context, const clv_image *image, double dpi, clv_writer writer,
                      clv_error *error)
{
    return write_png(context, image, dpi, CLV_MARK_PICTURE, writer, error);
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
