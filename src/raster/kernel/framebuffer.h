// Between a tile and the caller's pixels: filling it to begin with, and writing it out.
#ifndef CLV_RASTER_KERNEL_FRAMEBUFFER_H
#define CLV_RASTER_KERNEL_FRAMEBUFFER_H

#include "base/image.h"
#include "raster/kernel/color.h"
#include "raster/kernel/depth.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low byte must come first");

// A block's pixels, row after row.
typedef union block_pixels {
    words stamps[BLOCK_STAMPS];
    uint32_t rows[LANES][BLOCK_WIDTH];
} block_pixels;

// The part of a block that lies in the tile.
INLINE clv_rect block_rect(const clv_tile *tile, int column, int band)
{
    int left = tile->rect.left + column * BLOCK_WIDTH, top = tile->rect.top + band * LANES;
    return clv_rect_overlap((clv_rect){left, top, left + BLOCK_WIDTH, top + LANES}, tile->rect);
}

static void load_block(clv_tile *tile, int column, int band)
{
    clv_rect rect = block_rect(tile, column, band);
    block_pixels pixels = {{{0}}};
    for (int y = rect.top; y < rect.bottom; y++)
        for (int x = rect.left; x < rect.right; x++)
            pixels.rows[y - rect.top][x - rect.left] =
                clv_image_rgba(&tile->framebuffer->image, x, y);
    size_t first_cell = (size_t)(band * tile->columns + column) * (size_t)tile->samples;
    for (int stamp = 0; stamp < BLOCK_STAMPS; stamp++) {
        stamp_color color = pack(unpack(widen(pixels.stamps[stamp])));
        for (int sample = 0; sample < tile->samples; sample++)
            tile->color[(first_cell + sample) * BLOCK_STAMPS + stamp] = color;
    }
}

// Put off until something is drawn, since many tiles stay empty.
static void fill(clv_tile *tile)
{
    size_t sample_stamps = cell_count(tile) * BLOCK_STAMPS;
    tile->filled = true;
    if (tile->framebuffer->clears) {
        stamp_color background = pack(all_shades(tile->framebuffer->background));
        for (size_t sample_stamp = 0; sample_stamp < sample_stamps; sample_stamp++)
            tile->color[sample_stamp] = background;
    } else {
        for (int band = 0; band < tile->bands; band++)
            for (int column = 0; column < tile->columns; column++)
                load_block(tile, column, band);
    }
    for (size_t sample_stamp = 0; tile->framebuffer->has_depth && sample_stamp < sample_stamps;
         sample_stamp++)
        tile->depth[sample_stamp] = all_floats(NO_DEPTH);
}

INLINE shorts mean_of_two(shorts a, shorts b)
{
    return (a | b) - ((a ^ b) >> 1);
}

INLINE stamp_color mean_of_four(stamp_color a, stamp_color b, stamp_color c, stamp_color d)
{
    return (stamp_color){
        mean_of_two(mean_of_two(a.red_blue, b.red_blue), mean_of_two(c.red_blue, d.red_blue)),
        mean_of_two(mean_of_two(a.green_alpha, b.green_alpha),
                    mean_of_two(c.green_alpha, d.green_alpha))};
}

// Over four of a stamp's samples, given the first.
INLINE stamp_color mean_of_cells(const stamp_color *first)
{
    const size_t next = BLOCK_STAMPS;
    return mean_of_four(first[0], first[next], first[2 * next], first[3 * next]);
}

INLINE stamp_color mean_color(const stamp_color *first, int samples)
{
    const size_t next = (size_t)4 * BLOCK_STAMPS;
    if (samples <= 4)
        return samples == 1 ? *first : mean_of_cells(first);
    return mean_of_four(mean_of_cells(first), mean_of_cells(first + next),
                        mean_of_cells(first + 2 * next), mean_of_cells(first + 3 * next));
}

// With straight alpha, and black where that is 0.
static words to_translucent_pixels(stamp_color color)
{
    words alpha = to_rgba(color) >> 24;
    // What rounds to opaque is left as it is in a stamp that is all opaque.
    return (words)pick_ints(alpha == 255, (ints)to_rgba(color),
                            (ints)to_rgba(straighten(color)) & (alpha != 0));
}

INLINE bool is_opaque(words pixels)
{
    return lanes_of((pixels | 0xFFFFFF) == UINT32_MAX) == ALL_LANES;
}

INLINE words in_channel_order(words pixels, clv_channels channels)
{
    if (channels == CLV_BGRA || channels == CLV_ABGR)
        pixels = (pixels & 0xFF00FF00) | ((pixels << 16 | pixels >> 16) & 0x00FF00FF);
    return channels == CLV_ARGB || channels == CLV_ABGR ? pixels << 8 | pixels >> 24 : pixels;
}

INLINE void resolve(const stamp_color *sample_stamps, clv_channels channels, int samples,
                    block_pixels *pixels)
{
    words common = ~(words){0};
    CLV_UNROLL
    for (int stamp = 0; stamp < BLOCK_STAMPS; stamp++)
        common &= pixels->stamps[stamp] = to_rgba(mean_color(&sample_stamps[stamp], samples));
    if (!is_opaque(common)) {
        CLV_UNROLL
        for (int stamp = 0; stamp < BLOCK_STAMPS; stamp++)
            pixels->stamps[stamp] =
                to_translucent_pixels(mean_color(&sample_stamps[stamp], samples));
    }
    if (channels != CLV_RGBA) {
        CLV_UNROLL
        for (int stamp = 0; stamp < BLOCK_STAMPS; stamp++)
            pixels->stamps[stamp] = in_channel_order(pixels->stamps[stamp], channels);
    }
}

// An ordinary store reads its cache line first. A picture that is too large to stay in the cache is
// written sooner without that.
INLINE bool streams(const clv_image *image)
{
    return (size_t)image->width * (size_t)image->height >= 1 << 20;
}

INLINE void write_row(const clv_tile *tile, int y, const void *pixels)
{
    const clv_image *image = &tile->framebuffer->image;
    const uint8_t *from = pixels;
    uint8_t *to = clv_image_pixel(image, tile->rect.left, y);
    size_t length = (size_t)(tile->rect.right - tile->rect.left) * sizeof(uint32_t);
    size_t done = streams(image) ? CLV_MIN(-(uintptr_t)to % CLV_CACHE_LINE, length) : length;
    memcpy(to, from, done);
    for (; done + CLV_CACHE_LINE <= length; done += CLV_CACHE_LINE) {
        CLV_UNROLL
        for (size_t i = done; i < done + CLV_CACHE_LINE; i += sizeof(ints))
            stream_ints(to + i, load_ints(from + i));
    }
    memcpy(to + done, from + done, length - done);
}

INLINE void write_band(const clv_tile *tile, int band, int samples)
{
    clv_channels channels = tile->framebuffer->image.channels;
    const stamp_color *sample_stamps =
        &tile->color[(size_t)band * (size_t)tile->columns * (size_t)samples * BLOCK_STAMPS];
    VECTOR_ALIGNED uint32_t rows[LANES][CLV_TILE_SIDE];
    for (int column = 0; column < tile->columns; column++) {
        block_pixels pixels;
        resolve(sample_stamps + (size_t)column * (size_t)samples * BLOCK_STAMPS, channels, samples,
                &pixels);
        CLV_UNROLL_LANES
        for (int row = 0; row < LANES; row++)
            memcpy(&rows[row][(size_t)column * BLOCK_WIDTH], pixels.rows[row],
                   sizeof pixels.rows[row]);
    }
    int top = tile->rect.top + band * LANES;
    for (int y = top; y < CLV_MIN(top + LANES, tile->rect.bottom); y++)
        write_row(tile, y, rows[y - top]);
}

static void write_background(const clv_tile *tile)
{
    const clv_image *image = &tile->framebuffer->image;
    words row[CLV_TILE_SIDE / LANES],
        pixels =
            in_channel_order(to_translucent_pixels(pack(all_shades(tile->framebuffer->background))),
                             image->channels);
    for (size_t i = 0; i < CLV_COUNT_OF(row); i++)
        row[i] = pixels;
    for (int y = tile->rect.top; y < tile->rect.bottom; y++)
        write_row(tile, y, row);
}

static void write_out(const clv_tile *tile)
{
    if (!tile->filled && tile->framebuffer->clears)
        write_background(tile);
    for (int band = 0; tile->filled && band < tile->bands; band++)
        WITH_SAMPLES(write_band, tile, band);
    finish_streaming();
}

// Depth is kept as a share of the projection's unit, and is 1 where there is none.
static void capture(clv_tile *tile)
{
    if (!tile->filled)
        fill(tile);
    tile->captured = true;
    const clv_projection *projection = tile->framebuffer->projection;
    float reference = (float)projection->reference;
    for (size_t block = 0; block < (size_t)tile->columns * (size_t)tile->bands; block++)
        for (size_t stamp = 0; stamp < BLOCK_STAMPS; stamp++) {
            size_t first = block * (size_t)tile->samples * BLOCK_STAMPS + stamp;
            floats inverse_depth =
                tile->framebuffer->has_depth ? tile->depth[first] : all_floats(NO_DEPTH);
            floats depth = clamp_floats(projection->orthographic ? reference - inverse_depth
                                                                 : reference / (inverse_depth + 1),
                                        0, 1);
            tile->captured_color[block * BLOCK_STAMPS + stamp] =
                mean_color(&tile->color[first], tile->samples);
            tile->captured_depth[block * BLOCK_STAMPS + stamp] =
                pick_floats(inverse_depth == NO_DEPTH, all_floats(1), depth);
        }
}

#endif
