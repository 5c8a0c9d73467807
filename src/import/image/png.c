// PNG, through libpng's low-level calls: its simplified ones apply gamma.
#include "base/image.h"
#include "base/memory.h"
#include "import/image/decode.h"

#include <png.h>

typedef struct png_source {
    clv_context *context;
    const uint8_t *at, *end;
    clv_decode_goal goal;
    clv_error *error;
    bool out_of_memory;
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

static bool read_pixels(png_struct *png, png_info *info, png_source *source, clv_image *image)
{
    png_set_read_fn(png, source, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // Ours has the better message.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // Text, profiles and such.
    png_read_info(png, info);
    if (!clv_decode_start(source->context, png_get_image_width(png, info),
                          png_get_image_height(png, info), source->goal, image, source->error))
        return false;
    if (source->goal == CLV_DECODE_SIZE)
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

bool clv_decode_png(clv_context *context, const uint8_t *bytes, size_t size, clv_decode_goal goal,
                    clv_image *image, clv_error *error)
{
    png_source source = {context, bytes, bytes + size, goal, error, false};
    png_struct *png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning,
                                               &source, allocate, release);
    png_info *info = png_create_info_struct(png);
    bool ok = info && try_to_read(png, info, &source, image);
    source.out_of_memory |= !info;
    png_destroy_read_struct(&png, &info, NULL);
    return source.out_of_memory ? clv_fail_memory(error) : ok;
}
