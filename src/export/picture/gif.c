// GIF, through giflib. Each frame has a palette of its own, and holds only the pixels that have
// changed, so what stands still neither flickers nor takes up colours.
#include "base/library.h"
#include "base/stream.h"
#include "base/vector.h"
#include "export/picture/encoders.h"
#include "export/picture/palette.h"

#include <gif_lib.h>

#define GIF_FUNCTIONS(X)                                                                           \
    X(EGifOpen)                                                                                    \
    X(EGifSetGifVersion)                                                                           \
    X(EGifPutScreenDesc)                                                                           \
    X(EGifPutExtensionLeader)                                                                      \
    X(EGifPutExtensionBlock)                                                                       \
    X(EGifPutExtensionTrailer)                                                                     \
    X(EGifGCBToExtension)                                                                          \
    X(EGifPutExtension)                                                                            \
    X(EGifPutImageDesc)                                                                            \
    X(EGifPutLine)                                                                                 \
    X(EGifCloseFile)
CLV_LIBRARY(gif, CLV_SONAME_gif, GIF_FUNCTIONS)

// Delays are in hundredths of a second, and browsers take one of under 2 for 10.
enum { TICKS_A_SECOND = 100, LEAST_DELAY = 2 };

// A frame waits for the next, which decides whether it must be cleared away.
typedef struct gif_state {
    void *allocation;
    gif_library gif;
    GifFileType *file;
    clv_marker marker;
    clv_stream stream;
    bool is_closing;            // The mark takes the place of the library's last byte.
    uint32_t *waiting, *canvas; // Pixels that are opaque or 0.
    uint8_t *indices;
} gif_state;

static int take_bytes(GifFileType *file, const GifByteType *bytes, int count)
{
    gif_state *state = file->UserData;
    if (!state->is_closing)
        clv_stream_bytes(&state->stream, bytes, (size_t)count);
    return count;
}

static bool start(clv_movie *movie, clv_error *error)
{
    clv_context *context = movie->context;
    void *allocation;
    gif_state *state = movie->state = clv_alloc_aligned(context, 1, sizeof *state, &allocation);
    if (!state)
        return clv_fail_memory(error);
    size_t count = (size_t)movie->width * (size_t)movie->height;
    *state = (gif_state){.allocation = allocation,
                         .waiting = clv_alloc(context, count, sizeof *state->waiting),
                         .canvas = clv_alloc_zero(context, count, sizeof *state->canvas),
                         .indices = clv_alloc(context, count, 1)};
    if (!load_gif(&state->gif, error))
        return false;
    clv_stream_open(&state->stream, clv_marker_begin(&state->marker, movie->writer));
    state->file = state->gif.EGifOpen(state, take_bytes, NULL);
    if (!state->file || !state->waiting || !state->canvas || !state->indices)
        return clv_fail_memory(error);
    state->gif.EGifSetGifVersion(state->file, true);
    return state->gif.EGifPutScreenDesc(state->file, movie->width, movie->height, 8, 0, NULL) ||
           clv_fail_memory(error);
}

static bool put_endless_loop(const gif_state *state)
{
    return state->gif.EGifPutExtensionLeader(state->file, APPLICATION_EXT_FUNC_CODE) &&
           state->gif.EGifPutExtensionBlock(state->file, 11, "NETSCAPE2.0") &&
           state->gif.EGifPutExtensionBlock(state->file, 3, "\1\0\0") &&
           state->gif.EGifPutExtensionTrailer(state->file);
}

typedef struct changed_area {
    int left, top, right, bottom;
} changed_area;

// Puts the waiting frame on the canvas, and leaves of it only what that has changed.
static changed_area keep_changes(const clv_movie *movie, bool is_cleared)
{
    const gif_state *state = movie->state;
    changed_area area = {movie->width, movie->height, 0, 0};
    uint32_t *own = state->waiting, *shown = state->canvas;
    for (int y = 0; y < movie->height; y++) {
        for (int x = 0; x < movie->width; x++, own++, shown++) {
            bool differs = *own != *shown;
            *shown = is_cleared ? 0 : *own;
            *own = differs ? *own : 0;
            if (differs)
                area = (changed_area){CLV_MIN(area.left, x), CLV_MIN(area.top, y),
                                      CLV_MAX(area.right, x + 1), y + 1};
        }
    }
    if (is_cleared || movie->frame_count == 1)
        return (changed_area){0, 0, movie->width, movie->height};
    return area.right ? area : (changed_area){0, 0, 1, 1};
}

static bool put_waiting(const clv_movie *movie, bool is_cleared)
{
    const gif_state *state = movie->state;
    changed_area area = keep_changes(movie, is_cleared);
    clv_palette palette;
    if (!clv_quantize_picture(movie->context, state->waiting, movie->width, movie->height, &palette,
                              state->indices))
        return false;
    GifColorType colors[CLV_PALETTE_COLORS + 1] = {[CLV_CLEAR_INDEX] = {255, 255, 255}};
    for (int i = 0; i < palette.count; i++)
        colors[i] =
            (GifColorType){palette.colors[i][0], palette.colors[i][1], palette.colors[i][2]};
    ColorMapObject map = {CLV_PALETTE_COLORS + 1, 8, false, colors};
    double delay = clv_movie_tick(movie, movie->frame_count, TICKS_A_SECOND, LEAST_DELAY) -
                   clv_movie_tick(movie, movie->frame_count - 1, TICKS_A_SECOND, LEAST_DELAY);
    GraphicsControlBlock control = {is_cleared ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT, false,
                                    (int)delay, CLV_CLEAR_INDEX};
    GifByteType bytes[4];
    int size = (int)state->gif.EGifGCBToExtension(&control, bytes), width = area.right - area.left;
    bool ok = state->gif.EGifPutExtension(state->file, GRAPHICS_EXT_FUNC_CODE, size, bytes) &&
              state->gif.EGifPutImageDesc(state->file, area.left, area.top, width,
                                          area.bottom - area.top, false, &map);
    for (int y = area.top; ok && y < area.bottom; y++)
        ok = state->gif.EGifPutLine(
            state->file, state->indices + (ptrdiff_t)y * movie->width + area.left, width);
    return ok;
}

static uint32_t opaque_or_clear(const clv_image *image, int x, int y)
{
    uint32_t color = clv_image_rgba(image, x, y);
    return color >> 31 ? color | 0xFF000000 : 0;
}

// Only clearing the canvas can make a pixel clear again.
static bool uncovers(const clv_image *image, const uint32_t *earlier)
{
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (*earlier++ && !opaque_or_clear(image, x, y))
                return true;
    return false;
}

static bool add(clv_movie *movie, const clv_image *image, clv_error *error)
{
    gif_state *state = movie->state;
    if ((movie->frame_count == 1 && !put_endless_loop(state)) ||
        (movie->frame_count && !put_waiting(movie, uncovers(image, state->waiting))))
        return clv_fail_memory(error);
    uint32_t *pixel = state->waiting;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            *pixel++ = opaque_or_clear(image, x, y);
    return clv_stream_finish(&state->stream, error);
}

// The first frame follows the last, and expects a clear canvas.
static bool finish(clv_movie *movie, clv_error *error)
{
    gif_state *state = movie->state;
    return (put_waiting(movie, movie->frame_count > 1) || clv_fail_memory(error)) &&
           clv_stream_finish(&state->stream, error) &&
           clv_marker_end(&state->marker, CLV_MARK_GIF, error);
}

static void free_state(clv_movie *movie)
{
    gif_state *state = movie->state;
    state->is_closing = true;
    if (state->file)
        state->gif.EGifCloseFile(state->file, NULL);
    const void *blocks[] = {state->waiting, state->canvas, state->indices, state->allocation};
    for (size_t i = 0; i < CLV_COUNT_OF(blocks); i++)
        clv_free(movie->context, blocks[i]);
}

const clv_movie_encoder clv_gif_encoder = {start, add, finish, free_state};
