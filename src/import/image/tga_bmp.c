// TGA and BMP, through a private copy of stb_image.
#include "base/image.h"
#include "base/vector.h"
#include "import/image/decode.h"
#include "import/import.h"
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

// What stb_image ignores of TGA 2.0 --------------------------------------------------------------

// Where the header's fields lie.
enum { ID_LENGTH, HAS_MAP, IMAGE_TYPE, MAP_FIRST, MAP_LENGTH = 5, MAP_BITS = 7, PIXEL_BITS = 16 };
enum { DESCRIPTOR = 17, HEADER_BYTES, FOOTER_BYTES = 26, ALPHA_TYPE = 494 };

enum { MAPPED = 1, TRUE_COLOR, GREY, RUN_LENGTH = 8 };
enum { ALPHA_BITS = 0x0F, RIGHT_TO_LEFT = 0x10 };
enum { NO_ALPHA, IGNORED_ALPHA, RETAINED_ALPHA, STRAIGHT_ALPHA, PREMULTIPLIED_ALPHA };

static int image_type(const uint8_t *bytes)
{
    return bytes[IMAGE_TYPE] & ~RUN_LENGTH;
}

static bool has_alpha_bit(const uint8_t *bytes)
{
    return image_type(bytes) == TRUE_COLOR && bytes[PIXEL_BITS] == 16 &&
           (bytes[DESCRIPTOR] & ALPHA_BITS) == 1;
}

// stb_image misplaces a colour map that does not start at 0, refuses one beside true colours, and
// drops the alpha of 16-bit pixels. For such a file this gives a copy that it reads, with those
// pixels as two bytes of grey and alpha, and otherwise no bytes. False when memory runs out.
static bool restate_tga(clv_context *context, const uint8_t *bytes, size_t size, clv_bytes *copy)
{
    if (size < HEADER_BYTES || bytes[HAS_MAP] > 1)
        return true;
    bool is_mapped = bytes[HAS_MAP] && image_type(bytes) == MAPPED;
    size_t first = is_mapped ? (size_t)clv_scalar_read(bytes + MAP_FIRST, CLV_UINT16, false) : 0;
    size_t length = bytes[HAS_MAP] * (size_t)clv_scalar_read(bytes + MAP_LENGTH, CLV_UINT16, false);
    size_t entry_bytes = (bytes[MAP_BITS] + 7U) / 8, head = HEADER_BYTES + bytes[ID_LENGTH];
    size_t rest = head + (is_mapped ? 0 : length * entry_bytes), padding = first * entry_bytes;
    if (rest > size || (is_mapped ? !first : !bytes[HAS_MAP] && !has_alpha_bit(bytes)))
        return true;
    copy->size = head + padding + size - rest;
    copy->bytes = clv_alloc_zero(context, copy->size, 1);
    if (!copy->bytes)
        return false;
    uint8_t *to = memcpy(copy->bytes, bytes, head);
    memcpy(to + head + padding, bytes + rest, size - rest);
    to[HAS_MAP] = is_mapped;
    to[IMAGE_TYPE] += has_alpha_bit(bytes) ? GREY - TRUE_COLOR : 0;
    to[MAP_FIRST] = to[MAP_FIRST + 1] = 0;
    to[MAP_LENGTH] = (uint8_t)(first + length);
    to[MAP_LENGTH + 1] = (uint8_t)((first + length) >> 8);
    return true;
}

// Many programs declare the bit and never set it, so it counts only if some pixel has it.
static void unpack_16_bits(uint8_t *pixels, const uint8_t *end)
{
    bool is_used = false;
    for (const uint8_t *pixel = pixels; pixel < end; pixel += 4)
        is_used |= pixel[3] >> 7;
    for (uint8_t *pixel = pixels; pixel < end; pixel += 4) {
        int bits = pixel[3] << 8 | pixel[0];
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)((bits >> (10 - 5 * i) & 31) * 255 / 31);
        pixel[3] = is_used && !(bits >> 15) ? 0 : 255;
    }
}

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
    return bytes[DESCRIPTOR] & ALPHA_BITS ? STRAIGHT_ALPHA : NO_ALPHA;
}

// Many programs write a real alpha and declare none, so one that is opaque anywhere is kept.
static void settle_alpha(int type, uint8_t *pixels, const uint8_t *end)
{
    bool is_real = type == STRAIGHT_ALPHA || type == PREMULTIPLIED_ALPHA;
    for (const uint8_t *pixel = pixels; type == NO_ALPHA && !is_real && pixel < end; pixel += 4)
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
    const uint8_t *end = clv_image_pixel(image, 0, image->height);
    if (has_alpha_bit(bytes))
        unpack_16_bits(image->pixels, end);
    settle_alpha(alpha_type(bytes, size), image->pixels, end);
}

// Decoding ---------------------------------------------------------------------------------------

static bool is_bmp(const uint8_t *bytes)
{
    return bytes[0] == 'B' && bytes[1] == 'M';
}

static bool decode(clv_context *context, const uint8_t *bytes, size_t size, clv_decode_goal goal,
                   clv_image *image, clv_error *error)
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
    return ok || clv_fail(error, CLV_ERROR_FORMAT, "damaged %s: %s", is_bmp(bytes) ? "BMP" : "TGA",
                          source.ran_out ? "it is cut short" : "its pixels cannot be decoded");
}

bool clv_decode_tga_or_bmp(clv_context *context, const uint8_t *bytes, size_t size,
                           clv_decode_goal goal, clv_image *image, clv_error *error)
{
    clv_bytes copy = {0};
    if (!restate_tga(context, bytes, size, &copy))
        return clv_fail_memory(error);
    bool ok = copy.bytes
                  ? decode(context, (const uint8_t *)copy.bytes, copy.size, goal, image, error)
                  : decode(context, bytes, size, goal, image, error);
    clv_free(context, copy.bytes);
    if (ok && goal != CLV_DECODE_SIZE && !is_bmp(bytes))
        finish_tga(bytes, size, image);
    return ok;
}
