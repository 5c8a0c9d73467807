// Four lanes. See scalar.h for what each operation does.
#include "raster/kernels.h"

#ifdef __x86_64__

#include <emmintrin.h>

#define LANES 4
#include "raster/kernel/vectors.h"

#define X86(name) _mm_##name
typedef __m128i integers;
#include "raster/isa/x86.h"

INLINE ints min_ints(ints a, ints b)
{
    return b ^ ((a ^ b) & (a < b));
}

INLINE ints max_ints(ints a, ints b)
{
    return b ^ ((a ^ b) & (a > b));
}

INLINE float least_lane(floats a)
{
    return least_of_four(a);
}

INLINE doubles widen_half(ints a, int half)
{
    return _mm_cvtepi32_pd(half ? _mm_unpackhi_epi64((integers)a, (integers)a) : (integers)a);
}

INLINE doubles widen_float_half(floats a, int half)
{
    return _mm_cvtps_pd(half ? _mm_movehl_ps(a, a) : (__m128)a);
}

INLINE ints upper_words(const doubles halves[HALVES])
{
    return (ints)_mm_shuffle_ps((floats)halves[0], (floats)halves[1], 0xDD);
}

INLINE doubles multiply_add(doubles a, doubles b, doubles c)
{
    return a * b + c;
}

INLINE lane_set lanes_of(ints mask)
{
    return (lane_set)_mm_movemask_ps((floats)mask);
}

INLINE byte_set bytes_below(bytes a, bytes b)
{
    return (byte_set)_mm_movemask_epi8((integers)(a < b));
}

INLINE shorts twice(words a)
{
    return (shorts)_mm_shufflehi_epi16(_mm_shufflelo_epi16((integers)a, 0xA0), 0xA0);
}

INLINE bytes spread_low_bytes(ints a)
{
    return (bytes)(twice((words)a & 255) * 257);
}

INLINE void load_pairs(const uint32_t *base, const uint32_t indices[LANES], words pair[2])
{
    part_pairs(load_two_pairs(base, indices), load_two_pairs(base, indices + 2), pair);
}

INLINE void stream_ints(void *to, ints a)
{
    _mm_stream_si128(to, (integers)a);
}

INLINE words gather(const uint32_t *base, ints indices)
{
    return (words){base[indices[0]], base[indices[1]], base[indices[2]], base[indices[3]]};
}

INLINE void load_columns(const void *items, size_t size, const uint32_t indices[LANES],
                         words columns[4])
{
    floats rows[4];
    CLV_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = load_item(items, size, indices[i]);
    transpose(rows, columns);
}

#include "raster/kernel/table.h"

#endif

const clv_kernels *clv_sse2_kernels(void)
{
#ifdef LANES
    return &table;
#else
    return NULL;
#endif
}
