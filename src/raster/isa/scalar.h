// One lane, in plain C. This is the definition of what each instruction set must supply.
#ifndef CLV_RASTER_ISA_SCALAR_H
#define CLV_RASTER_ISA_SCALAR_H

#define LANES 1
#include "raster/kernel/vectors.h"

#include <math.h>

// As on x86, these give `b` if either is NaN, or if both are zero.
INLINE floats min_floats(floats a, floats b)
{
    return a[0] < b[0] ? a : b;
}

INLINE floats max_floats(floats a, floats b)
{
    return a[0] > b[0] ? a : b;
}

INLINE doubles max_doubles(doubles a, doubles b)
{
    return a[0] > b[0] ? a : b;
}

INLINE ints min_ints(ints a, ints b)
{
    return a[0] < b[0] ? a : b;
}

INLINE ints max_ints(ints a, ints b)
{
    return a[0] > b[0] ? a : b;
}

INLINE floats square_root(floats a)
{
    return (floats){sqrtf(a[0])};
}

// No lane is NaN.
INLINE float least_lane(floats a)
{
    return a[0];
}

// The lower or the upper half of the lanes.
INLINE doubles widen_half(ints a, int half)
{
    (void)half;
    return (doubles){a[0]};
}

INLINE doubles widen_float_half(floats a, int half)
{
    (void)half;
    return (doubles){a[0]};
}

// The upper 32 bits of each number: its sign, its exponent and 20 bits of its fraction.
INLINE ints upper_words(const doubles halves[HALVES])
{
    return (ints){(int32_t)(((double_bits)halves[0])[0] >> 32)};
}

// The product may be rounded or not, so this is only for results that do not depend on that.
INLINE doubles multiply_add(doubles a, doubles b, doubles c)
{
    return a * b + c;
}

INLINE lane_set lanes_of(ints mask)
{
    return mask[0] < 0;
}

// Where a < b.
INLINE byte_set bytes_below(bytes a, bytes b)
{
    bytes mask = a < b;
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
}

// Copies the low byte of each lane to its other three.
INLINE bytes spread_low_bytes(ints a)
{
    return (bytes)(((words)a & 255) * 0x01010101);
}

// Copies the low 16 bits of each lane to its high 16.
INLINE shorts twice(words a)
{
    return (shorts)((a & UINT16_MAX) | a << 16);
}

// The upper 16 bits of each product.
INLINE shorts high_product(shorts a, shorts b)
{
    return (shorts){(uint16_t)((uint32_t)a[0] * b[0] >> 16),
                    (uint16_t)((uint32_t)a[1] * b[1] >> 16)};
}

INLINE shorts saturated_sum(shorts a, shorts b)
{
    shorts sum = a + b;
    return sum | (shorts)(sum < a);
}

// An aligned store that may go past the cache.
INLINE void stream_ints(void *to, ints a)
{
    memcpy(to, &a, sizeof a);
}

// Only after this are other threads sure to see what was streamed.
INLINE void finish_streaming(void)
{
}

INLINE words gather(const uint32_t *base, ints indices)
{
    return (words){base[indices[0]]};
}

// Reads the word at each lane's index, and the one after it.
INLINE void load_pairs(const uint32_t *base, const uint32_t indices[LANES], words pair[2])
{
    memcpy(pair, base + indices[0], 8);
}

// Reads 16 bytes from each lane's item of an array, and gives each of the four words a vector.
INLINE void load_columns(const void *items, size_t size, const uint32_t indices[LANES],
                         words columns[4])
{
    memcpy(columns, (const char *)items + size * indices[0], 16);
}

#endif
