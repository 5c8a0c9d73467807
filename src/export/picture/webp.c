// WebP, still or animated, through libwebp and libwebpmux.
#include "base/library.h"
#include "export/buffer.h"
#include "export/picture/encoders.h"

#include <webp/encode.h>
#include <webp/mux.h>

#define ENCODER_FUNCTIONS(X)                                                                       \
    X(WebPConfigInitInternal)                                                                      \
    X(WebPPictureInitInternal)                                                                     \
    X(WebPPictureAlloc)                                                                            \
    X(WebPPictureFree)                                                                             \
    X(WebPFree)
CLV_LIBRARY(webp_encoder, CLV_SONAME_webp, ENCODER_FUNCTIONS)

#define MUX_FUNCTIONS(X)                                                                           \
    X(WebPAnimEncoderOptionsInitInternal)                                                          \
    X(WebPAnimEncoderNewInternal)                                                                  \
    X(WebPAnimEncoderAdd)                                                                          \
    X(WebPAnimEncoderAssemble)                                                                     \
    X(WebPAnimEncoderGetError)                                                                     \
    X(WebPAnimEncoderDelete)
CLV_LIBRARY(webp_mux, CLV_SONAME_webpmux, MUX_FUNCTIONS)

enum {
    RIFF_HEADER_BYTES = 12,
    EXTENDED_HEADER_BYTES = 18,
    // Lossless effort, from 0 to 100 and from 0 to 6. More takes much longer, and gains little.
    LOSSLESS_EFFORT = 25,
    LOSSLESS_METHOD = 1,
};

typedef struct webp_state {
    webp_encoder_library webp;
    webp_mux_library mux;
    WebPConfig config;
    WebPPicture picture;
    WebPAnimEncoder *encoder;
    bool has_alpha;
} webp_state;

static bool start(clv_movie *movie, clv_error *error)
{
    if (movie->width > WEBP_MAX_DIMENSION || movie->height > WEBP_MAX_DIMENSION)
        return clv_fail(error, CLV_ERROR_LIMIT, "%dx%d is past WebP's limit of %d pixels on a side",
                        movie->width, movie->height, WEBP_MAX_DIMENSION);
    webp_state *state = movie->state = clv_alloc_zero(movie->context, 1, sizeof *state);
    if (!state)
        return clv_fail_memory(error);
    if (!load_webp_encoder(&state->webp, error) || !load_webp_mux(&state->mux, error))
        return false;
    int quality = movie->def.quality;
    WebPAnimEncoderOptions options;
    if (!state->webp.WebPConfigInitInternal(&state->config, WEBP_PRESET_DEFAULT,
                                            (float)(quality ? quality : LOSSLESS_EFFORT),
                                            WEBP_ENCODER_ABI_VERSION) ||
        !state->webp.WebPPictureInitInternal(&state->picture, WEBP_ENCODER_ABI_VERSION) ||
        !state->mux.WebPAnimEncoderOptionsInitInternal(&options, WEBP_MUX_ABI_VERSION))
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "needs another version of libwebp");
    state->config.lossless = !quality;
    state->config.method = quality ? state->config.method : LOSSLESS_METHOD;
    options.anim_params.bgcolor = 0;
    state->picture.use_argb = true;
    state->picture.width = movie->width;
    state->picture.height = movie->height;
    state->encoder = state->mux.WebPAnimEncoderNewInternal(movie->width, movie->height, &options,
                                                           WEBP_MUX_ABI_VERSION);
    return (state->encoder && state->webp.WebPPictureAlloc(&state->picture)) ||
           clv_fail_memory(error);
}

static bool fail_to_encode(const webp_state *state, clv_error *error)
{
    return clv_fail(error, CLV_ERROR_LIMIT, "cannot make a WebP: %s",
                    state->mux.WebPAnimEncoderGetError(state->encoder));
}

// NULL ends the last frame.
static bool add_picture(const clv_movie *movie, WebPPicture *picture, clv_error *error)
{
    const webp_state *state = movie->state;
    double milliseconds = clv_movie_tick(movie, movie->frame_count, 1000, 1);
    if (milliseconds > INT32_MAX)
        return clv_fail(error, CLV_ERROR_LIMIT, "the movie is past WebP's limit of 24 days");
    return state->mux.WebPAnimEncoderAdd(state->encoder, picture, (int)milliseconds,
                                         &state->config) ||
           fail_to_encode(state, error);
}

static bool add(clv_movie *movie, const clv_image *image, clv_error *error)
{
    webp_state *state = movie->state;
    for (int y = 0; y < image->height; y++) {
        uint32_t *row = state->picture.argb + (ptrdiff_t)y * state->picture.argb_stride;
        for (int x = 0; x < image->width; x++) {
            uint32_t color = clv_image_rgba(image, x, y);
            row[x] = (color & 0xFF00FF00) | (color & 255) << 16 | (color >> 16 & 255);
            state->has_alpha |= color >> 24 != 255;
        }
    }
    return add_picture(movie, &state->picture, error);
}

static void store_little_endian(uint8_t *to, size_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        to[i] = (uint8_t)(value >> 8 * i);
}

// The mark is a chunk of its own, which only the extended layout allows.
static bool write_file(const clv_movie *movie, WebPData data, clv_error *error)
{
    enum { HAS_ALPHA = 0x10 };
    uint8_t extended[EXTENDED_HEADER_BYTES] = {'V', 'P', '8', 'X', EXTENDED_HEADER_BYTES - 8};
    extended[8] = ((const webp_state *)movie->state)->has_alpha ? HAS_ALPHA : 0;
    store_little_endian(extended + 12, (size_t)movie->width - 1, 3);
    store_little_endian(extended + 15, (size_t)movie->height - 1, 3);
    clv_buffer file = {.context = movie->context};
    clv_buffer_add(&file, data.bytes, RIFF_HEADER_BYTES);
    if (memcmp(data.bytes + RIFF_HEADER_BYTES, extended, 4) != 0)
        clv_buffer_add(&file, extended, sizeof extended);
    clv_buffer_add(&file, data.bytes + RIFF_HEADER_BYTES, data.size - RIFF_HEADER_BYTES);
    bool ok = !file.out_of_memory || clv_fail_memory(error);
    if (ok)
        store_little_endian(file.bytes.items + 4,
                            file.bytes.count + clv_mark_size(CLV_MARK_WEBP) - 8, 4);
    ok = ok &&
         clv_write_marked(file.bytes.items, file.bytes.count, CLV_MARK_WEBP, movie->writer, error);
    clv_buffer_free(&file);
    return ok;
}

static bool finish(clv_movie *movie, clv_error *error)
{
    const webp_state *state = movie->state;
    WebPData data = {0};
    bool ok = add_picture(movie, NULL, error) &&
              (state->mux.WebPAnimEncoderAssemble(state->encoder, &data) ||
               fail_to_encode(state, error)) &&
              write_file(movie, data, error);
    state->webp.WebPFree((void *)data.bytes);
    return ok;
}

static void free_state(clv_movie *movie)
{
    webp_state *state = movie->state;
    if (state->encoder) {
        state->mux.WebPAnimEncoderDelete(state->encoder);
        state->webp.WebPPictureFree(&state->picture);
    }
    clv_free(movie->context, state);
}

const clv_movie_encoder clv_webp_encoder = {start, add, finish, free_state};
