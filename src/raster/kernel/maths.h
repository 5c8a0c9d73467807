// Linear colours, and functions that the C library would not give the same bits of everywhere. Each
// polynomial is a minimax fit.
#ifndef CLV_RASTER_KERNEL_MATHS_H
#define CLV_RASTER_KERNEL_MATHS_H

#include "base/memory.h"
#include "raster/kernel/lanes.h"

// The coefficients rise from the constant one.
INLINE floats polynomial(const float *terms, size_t count, floats x)
{
    floats sum = all_floats(terms[count - 1]);
    CLV_UNROLL_LANES
    for (size_t i = count - 1; i > 0; i--)
        sum = sum * x + terms[i - 1];
    return sum;
}

#define POLYNOMIAL(terms, x) polynomial(terms, CLV_COUNT_OF(terms), x)

INLINE floats lerp(floats from, floats to, floats share)
{
    return from + (to - from) * share;
}

INLINE floats positive_part(floats a)
{
    return max_floats(a, all_floats(0));
}

INLINE floats fifth_power(floats a)
{
    floats squared = a * a;
    return squared * squared * a;
}

// From -0.5 to 0.5. A sum with the constant has no bits left for a fraction.
INLINE floats past_nearest_whole(floats turns)
{
    const floats shift = all_floats(0x1.8p23F);
    return turns - ((turns + shift) - shift);
}

// Within 4 millionths. The exponent is kept within -100 to 100, where no product is subnormal.
INLINE floats power_of_two(floats exponent)
{
    static const float terms[] = {1, 0.69312148F, 0.24022024F, 0.055920013F, 0.0096817543F};
    exponent = clamp_floats(exponent, -100, 100);
    floats whole = (floats)((words)(round_to_ints(exponent) + 127) << 23);
    return whole * POLYNOMIAL(terms, past_nearest_whole(exponent));
}

// Within 3 millionths, for a positive number.
INLINE floats binary_logarithm(floats a)
{
    static const float terms[] = {
        0, 1.4425531F, -0.71828075F, 0.45826499F, -0.27952548F, 0.12343901F, -0.026452886F};
    floats mantissa = (floats)(((ints)a & 0x7FFFFF) | (ints)all_floats(1));
    return to_floats(((ints)a >> 23) - 127) + POLYNOMIAL(terms, mantissa - 1);
}

// Within 0.0001.
INLINE floats cosine_of_turns(floats turns)
{
    static const float terms[] = {1, -19.733346F, 64.707635F, -82.589059F, 45.979799F};
    floats part = past_nearest_whole(turns);
    return POLYNOMIAL(terms, part * part);
}

// The sRGB curve and its inverse, from 0 to 1. Each is within a tenth of an 8-bit level.
INLINE floats srgb_decode(floats encoded)
{
    static const float terms[] = {0.0010607964F, 0.027959776F, 0.56380036F, 0.51832578F,
                                  -0.11114671F};
    return pick_floats(encoded <= 0.04045F, encoded * (1 / 12.92F), POLYNOMIAL(terms, encoded));
}

INLINE floats srgb_encode(floats linear)
{
    // A quintic in the square root. Its even and its odd terms do not wait for the root.
    static const float even[] = {-0.039985309F, -1.3804424F, -1.5448647F};
    static const float odd[] = {1.5148886F, 1.9671177F, 0.48328611F};
    return pick_floats(linear <= 0.0031308F, linear * 12.92F,
                       POLYNOMIAL(even, linear) + square_root(linear) * POLYNOMIAL(odd, linear));
}

// Colours ----------------------------------------------------------------------------------------

typedef struct rgb {
    floats r, g, b;
} rgb;

INLINE rgb grey(floats level)
{
    return (rgb){level, level, level};
}

INLINE rgb all_rgb(const float channels[3])
{
    return (rgb){all_floats(channels[0]), all_floats(channels[1]), all_floats(channels[2])};
}

INLINE rgb rgb_sum(rgb a, rgb b)
{
    return (rgb){a.r + b.r, a.g + b.g, a.b + b.b};
}

INLINE rgb rgb_product(rgb a, rgb b)
{
    return (rgb){a.r * b.r, a.g * b.g, a.b * b.b};
}

INLINE rgb rgb_times(rgb a, floats factor)
{
    return rgb_product(a, grey(factor));
}

INLINE rgb rgb_lerp(rgb from, rgb to, floats share)
{
    return (rgb){lerp(from.r, to.r, share), lerp(from.g, to.g, share), lerp(from.b, to.b, share)};
}

INLINE floats least_channel(rgb a)
{
    return min_floats(min_floats(a.r, a.g), a.b);
}

INLINE floats greatest_channel(rgb a)
{
    return max_floats(max_floats(a.r, a.g), a.b);
}

// To 0 to 1. NaN gives 0.
INLINE rgb saturate(rgb a)
{
    return (rgb){clamp_floats(a.r, 0, 1), clamp_floats(a.g, 0, 1), clamp_floats(a.b, 0, 1)};
}

INLINE rgb decoded(rgb a)
{
    return (rgb){srgb_decode(a.r), srgb_decode(a.g), srgb_decode(a.b)};
}

INLINE rgb encoded(rgb a)
{
    return (rgb){srgb_encode(a.r), srgb_encode(a.g), srgb_encode(a.b)};
}

#endif
