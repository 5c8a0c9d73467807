// TGA and BMP, through a private copy of stb_image.
#include "base/vector.h"
#include "import/image/decode.h"

#ifndef __clang_analyzer__ // Its code is not ours to check.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#pragma GCC diagnostic ignored "-Wunused-function" // It declares what we leave out.
#include <stb/stb_image.h>

#include <stdlib.h>

// A run of TGA pixels takes at least two bytes, and holds at most 128.
enum { MAX_PIXELS_A_BYTE = 64 };

// stb_image accepts a file that ends early, so we watch what it asks for.
typedef struct watched_source {
    const uint8_t *at, *end;
    const char *read_ahead; // Its own buffer, which it fills when empty with whatever is left.
    bool ran_out;
} watched_source;

static int read_bytes(void *user, char *bytes, int wanted)
{
    watched_source *source = user;
    if (!source->read_ahead)
        source->read_ahead = bytes;
    int size = (int)CLV_MIN(wanted, source->end - source->at);
    source->ran_out |= size < wanted && (bytes != source->read_ahead || !size);
    memcpy(bytes, source->at, (size_t)size);
    source->at += size;
    return size;
}

static void skip_bytes(void *user, int count)
{
    watched_source *source = user;
    source->at += CLV_MIN(CLV_MAX(count, 0), source->end - source->at);
}

static int is_at_end(void *user)
{
    const watched_source *source = user;
    return source->at == source->end;
}

bool clv_decode_tga_or_bmp(clv_context *context, const uint8_t *bytes, size_t size,
                           clv_decode_goal goal, clv_image *image, clv_error *error)
{
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    const watched_source start = {.at = bytes, .end = bytes + size};
    watched_source source = start;
    int width, height, channels;
    if (!stbi_info_from_callbacks(&callbacks, &source, &width, &height, &channels))
        return clv_fail(error, CLV_ERROR_FORMAT, "is not a PNG, JPEG, WebP, TGA or BMP picture");
    // A BMP whose top row comes first has a negative height.
    if (!clv_decode_start(context, width, llabs(height), goal, image, error))
        return false;
    if (goal == CLV_DECODE_SIZE)
        return true;

    size_t pixel_count = (size_t)image->width * (size_t)image->height;
    source = start;
    source.ran_out = pixel_count / MAX_PIXELS_A_BYTE > size;
    uint8_t *pixels = NULL;
    if (!source.ran_out)
        pixels = stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, 4);
    bool ok = pixels && !source.ran_out && width == image->width && height == image->height;
    if (ok)
        memcpy(image->pixels, pixels, pixel_count * 4);
    stbi_image_free(pixels);
    return ok || clv_fail(error, CLV_ERROR_FORMAT, "damaged %s: %s", *bytes == 'B' ? "BMP" : "TGA",
                          source.ran_out ? "it is cut short" : "its pixels cannot be decoded");
}
