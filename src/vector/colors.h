// Arithmetic on colours with straight alpha: as floats, and as clv_pack_rgba().
#ifndef CLV_VECTOR_COLORS_H
#define CLV_VECTOR_COLORS_H

#include "base/image.h"
#include "base/vector.h"

#include <cleave/scene.h>
#include <stdlib.h>

static inline clv_color clv_unpack_color(uint32_t color)
{
    return (clv_color){(float)(color & 255) / 255, (float)(color >> 8 & 255) / 255,
                       (float)(color >> 16 & 255) / 255, (float)(color >> 24) / 255};
}

static inline uint32_t clv_quantize_channel(float channel)
{
    return (uint32_t)(clv_clamp(channel, 0, 1) * 255 + 0.5);
}

static inline uint32_t clv_quantize_color(clv_color color)
{
    return clv_pack_rgba(clv_quantize_channel(color.r), clv_quantize_channel(color.g),
                         clv_quantize_channel(color.b), clv_quantize_channel(color.a));
}

static inline clv_color clv_multiply_colors(clv_color a, clv_color b)
{
    return (clv_color){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}

static inline clv_color clv_add_color(clv_color sum, clv_color part, float weight)
{
    return (clv_color){sum.r + part.r * weight, sum.g + part.g * weight, sum.b + part.b * weight,
                       sum.a + part.a * weight};
}

static inline clv_color clv_brighten(clv_color color, float factor)
{
    return clv_multiply_colors(color, (clv_color){factor, factor, factor, 1});
}

// For a mean in which what is clear does not count: add these up, and then call the next.
static inline clv_color clv_add_premultiplied(clv_color sum, clv_color part, float weight)
{
    return clv_add_color(sum, clv_brighten(part, part.a), weight);
}

static inline clv_color clv_mean_of_premultiplied(clv_color sum, float weights)
{
    clv_color mean = clv_brighten(sum, sum.a > 0 ? 1 / sum.a : 0);
    mean.a = sum.a / weights;
    return mean;
}

static inline uint32_t clv_mix_colors(uint32_t from, uint32_t to, double share)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 32; shift += 8)
        mixed |= (uint32_t)((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share + 0.5)
                 << shift;
    return mixed;
}

// The most levels by which any channel differs.
static inline int clv_color_distance(uint32_t a, uint32_t b)
{
    int most = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        int difference = abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
        most = CLV_MAX(most, difference);
    }
    return most;
}

// What `below` looks like through `above`. It keeps its alpha.
static inline uint32_t clv_tint_color(uint32_t below, uint32_t above, clv_blend blend)
{
    clv_color under = clv_unpack_color(below), over = clv_unpack_color(above);
    clv_color added = blend == CLV_BLEND_MULTIPLY ? clv_multiply_colors(over, under) : over;
    clv_color color =
        clv_add_color(clv_brighten(under, blend == CLV_BLEND_ADD ? 1 : 1 - over.a), added, over.a);
    color.a = under.a;
    return clv_quantize_color(color);
}

#endif
