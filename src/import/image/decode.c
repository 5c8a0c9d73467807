// Choosing a picture's decoder.
#include "import/image/decode.h"

#include "base/image.h"
#include "import/import.h"

bool clv_decode_start(clv_context *context, int64_t width, int64_t height, clv_decode_goal goal,
                      clv_image *image, clv_error *error)
{
    if (width <= 0 || height <= 0)
        return clv_fail(error, CLV_ERROR_FORMAT, "the picture has no pixels");
    if (goal == CLV_DECODE_IN_PLACE)
        return (width == image->width && height == image->height) ||
               clv_fail(error, CLV_ERROR_IO, "it changed while it was being read");
    if (goal == CLV_DECODE_PIXELS)
        return clv_image_reserve(context, width, height, image, error);
    if (!clv_image_check_size(width, height, error))
        return false;
    *image = (clv_image){.width = (int)width, .height = (int)height};
    return true;
}

static bool fail_unsupported(const char *format, clv_error *error)
{
    return clv_fail(error, CLV_ERROR_UNSUPPORTED,
                    "%s pictures are not supported; use PNG, JPEG, WebP, TGA or BMP", format);
}

bool clv_decode_image(clv_context *context, const uint8_t *bytes, size_t size, clv_decode_goal goal,
                      clv_image *image, clv_error *error)
{
    static const struct {
        const char *signature, *name;
        clv_decoder *decode;
    } formats[] = {
        {"\x89PNG", "PNG", clv_decode_png},
        {"\xFF\xD8", "JPEG", clv_decode_jpeg},
        {"RIFF", "WebP", clv_decode_webp},
        {"\xABKTX", "KTX", NULL},
        {"DDS ", "DDS", NULL},
        {"GIF8", "GIF", NULL},
        {"II*", "TIFF", NULL},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(formats); i++) {
        size_t length = strlen(formats[i].signature);
        if (size < length || memcmp(bytes, formats[i].signature, length) != 0)
            continue;
        if (formats[i].decode)
            return formats[i].decode(context, bytes, size, goal, image, error);
        return fail_unsupported(formats[i].name, error);
    }
    if (!size)
        return clv_fail(error, CLV_ERROR_FORMAT, "it has no image");
    if (size >= 12 && memcmp(bytes + 4, "ftypavif", 8) == 0)
        return fail_unsupported("AVIF", error);
    return clv_decode_tga_or_bmp(context, bytes, size, goal, image, error); // TGA has no signature.
}

bool clv_image_load_memory(clv_context *context, const void *bytes, size_t size, clv_image *image,
                           clv_error *error)
{
    *image = (clv_image){0};
    if (!bytes || !size)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is empty");
    if (clv_decode_image(context, bytes, size, CLV_DECODE_PIXELS, image, error))
        return true;
    clv_image_free(context, image);
    return false;
}

bool clv_image_load(clv_context *context, const char *path, clv_image *image, clv_error *error)
{
    *image = (clv_image){0};
    clv_bytes file;
    bool ok = clv_read_whole_file(context, path, &file, error) &&
              clv_image_load_memory(context, file.bytes, file.size, image, error);
    clv_free(context, file.bytes);
    if (!ok)
        clv_error_prefix(error, "%s", path);
    return ok;
}
