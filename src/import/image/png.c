// PNG, through libpng's low-level calls: its simplified ones apply gamma.
#include "base/image.h"
#include "base/memory.h"
#include "import/image/decode.h"
#include "import/image/png_inflate.h"

#include <png.h>

typedef struct png_source {
    clv_context *context;
    const uint8_t *start, *at, *end;
    clv_decode_goal goal;
    clv_error *error;
    bool out_of_memory;
    uint8_t *inflated; // A faster form of the file, to be read in its place.
    size_t inflated_size;
} png_source;

static void *allocate(png_struct *png, png_alloc_size_t size)
{
    png_source *source = png_get_mem_ptr(png);
    void *block = clv_alloc(source->context, size, 1);
    source->out_of_memory |= !block;
    return block;
}

static void release(png_struct *png, void *block)
{
    clv_free(((png_source *)png_get_mem_ptr(png))->context, block);
}

static void on_error(png_struct *png, const char *message)
{
    png_source *source = png_get_error_ptr(png);
    clv_error_set(source->error, CLV_ERROR_FORMAT, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

// Warnings concern chunks that change no pixel.
static void on_warning(png_struct *png, const char *message)
{
    (void)png, (void)message;
}

static void read_bytes(png_struct *png, png_byte *bytes, size_t size)
{
    png_source *source = png_get_io_ptr(png);
    if (size > (size_t)(source->end - source->at))
        png_error(png, "it is cut short");
    memcpy(bytes, source->at, size);
    source->at += size;
}

// libpng has just read the header of the first IDAT chunk.
static bool inflate_ahead(const png_struct *png, const png_info *info, png_source *source)
{
    size_t rows = png_get_image_height(png, info);
    clv_png_layout layout = {source->start, source->end, source->at,
                             rows * (1 + png_get_rowbytes(png, info))};
    return png_get_interlace_type(png, info) == PNG_INTERLACE_NONE &&
           (source->inflated = clv_png_inflate(source->context, &layout, &source->inflated_size));
}

static void skip_checksums(png_struct *png)
{
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_NO_CHANGE);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
}

static bool read_pixels(png_struct *png, png_info *info, png_source *source, clv_image *image)
{
    png_set_read_fn(png, source, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Ours has the better message.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // Text, profiles and such.
    bool is_inflated = source->inflated;                                // And so checked already.
    if (is_inflated)
        skip_checksums(png);
    png_read_info(png, info);
    if (!clv_decode_start(source->context, png_get_image_width(png, info),
                          png_get_image_height(png, info), source->goal, image, source->error))
        return false;
    if (source->goal == CLV_DECODE_SIZE || (!is_inflated && inflate_ahead(png, info, source)))
        return true;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(png, clv_image_pixel(image, 0, y), NULL);
    return true;
}

static bool try_to_read(png_struct *png, png_info *info, png_source *source, clv_image *image)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_pixels(png, info, source, image);
}

static bool read_source(png_source *source, clv_image *image)
{
    png_struct *png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, source, on_error, on_warning,
                                               source, allocate, release);
    png_info *info = png_create_info_struct(png);
    bool ok = info && try_to_read(png, info, source, image);
    source->out_of_memory |= !info;
    png_destroy_read_struct(&png, &info, NULL);
    return source->out_of_memory ? clv_fail_memory(source->error) : ok;
}

bool clv_decode_png(clv_context *context, const uint8_t *bytes, size_t size, clv_decode_goal goal,
                    clv_image *image, clv_error *error)
{
    png_source source = {context, bytes, bytes, bytes + size, goal, .error = error};
    bool ok = read_source(&source, image);
    if (ok && source.inflated) {
        source.start = source.at = source.inflated;
        source.end = source.start + source.inflated_size;
        source.goal = CLV_DECODE_IN_PLACE;
        ok = read_source(&source, image);
    }
    clv_free(context, source.inflated);
    return ok;
}
