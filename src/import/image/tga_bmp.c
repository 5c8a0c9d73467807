// TGA and BMP, through a private copy of stb_image.
#include "base/image.h"
#include "base/vector.h"
#include "import/image/decode.h"
#include "import/scalar.h"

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

// What stb_image ignores of TGA 2.0
// -----------------------------------------------------------------

enum { DESCRIPTOR = 17, ALPHA_BITS = 0x0F, RIGHT_TO_LEFT = 0x10 };
enum { FOOTER_BYTES = 26, ALPHA_TYPE = 494, STRAIGHT_ALPHA = 3, PREMULTIPLIED_ALPHA = 4 };

// From the extension area, or else from the header.
static int alpha_type(const uint8_t *bytes, size_t size)
{
    static const char signature[] = "TRUEVISION-XFILE.";
    size_t extension = 0;
    if (size >= FOOTER_BYTES &&
        memcmp(bytes + size - sizeof signature, signature, sizeof signature) == 0)
        extension = (size_t)clv_scalar_read(bytes + size - FOOTER_BYTES, CLV_UINT32, false);
    if (extension && extension + ALPHA_TYPE < size)
        return bytes[extension + ALPHA_TYPE];
    return bytes[DESCRIPTOR] & ALPHA_BITS ? STRAIGHT_ALPHA : 0;
}

// Many programs write a real alpha and declare none, so one that is opaque anywhere is kept.
static void settle_alpha(int type, uint8_t *pixels, const uint8_t *end)
{
    bool is_real = type == STRAIGHT_ALPHA || type == PREMULTIPLIED_ALPHA;
    for (const uint8_t *pixel = pixels; !is_real && pixel < end; pixel += 4)
        is_real = pixel[3] == 255;
    for (uint8_t *pixel = pixels; !is_real && pixel < end; pixel += 4)
        pixel[3] = 255;
    for (uint8_t *pixel = pixels; type == PREMULTIPLIED_ALPHA && pixel < end; pixel += 4)
        for (int i = 0; pixel[3] && i < 3; i++)
            pixel[i] = (uint8_t)CLV_MIN((pixel[i] * 255 + pixel[3] / 2) / pixel[3], 255);
}

static void finish_tga(const uint8_t *bytes, size_t size, clv_image *image)
{
    for (int y = 0; bytes[DESCRIPTOR] & RIGHT_TO_LEFT && y < image->height; y++)
        for (int x = 0; x < image->width / 2; x++) {
            uint8_t kept[4], *left = clv_image_pixel(image, x, y),
                             *right = clv_image_pixel(image, image->width - 1 - x, y);
            memcpy(kept, left, sizeof kept);
            memcpy(left, right, sizeof kept);
            memcpy(right, kept, sizeof kept);
        }
    settle_alpha(alpha_type(bytes, size), image->pixels, clv_image_pixel(image, 0, image->height));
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
    bool is_bmp = bytes[0] == 'B' && bytes[1] == 'M';
    if (ok && !is_bmp)
        finish_tga(bytes, size, image);
    return ok || clv_fail(error, CLV_ERROR_FORMAT, "damaged %s: %s", is_bmp ? "BMP" : "TGA",
                          source.ran_out ? "it is cut short" : "its pixels cannot be decoded");
}
