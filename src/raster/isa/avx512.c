// Sixteen lanes. See scalar.h for what each operation does.
#include "raster/kernels.h"

#if defined __AVX512BW__ && defined __AVX512DQ__

#include <immintrin.h>

#define LANES 16
#include "raster/kernel/vectors.h"

#define X86(name) _mm512_##name
typedef __m512i integers;
#include "raster/isa/x86.h"

INLINE ints min_ints(ints a, ints b)
{
    return (ints)_mm512_min_epi32((integers)a, (integers)b);
}

INLINE ints max_ints(ints a, ints b)
{
    return (ints)_mm512_max_epi32((integers)a, (integers)b);
}

INLINE float least_lane(floats a)
{
    __m256 half = _mm256_min_ps(_mm512_castps512_ps256(a), _mm512_extractf32x8_ps(a, 1));
    return least_of_four(_mm_min_ps(_mm256_castps256_ps128(half), _mm256_extractf128_ps(half, 1)));
}

INLINE doubles widen_half(ints a, int half)
{
    return _mm512_cvtepi32_pd(half ? _mm512_extracti32x8_epi32((integers)a, 1)
                                   : _mm512_castsi512_si256((integers)a));
}

INLINE doubles widen_float_half(floats a, int half)
{
    return _mm512_cvtps_pd(half ? _mm512_extractf32x8_ps(a, 1) : _mm512_castps512_ps256(a));
}

INLINE ints upper_words(const doubles halves[HALVES])
{
    const ints odd = {1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31};
    return (ints)_mm512_permutex2var_epi32((integers)halves[0], (integers)odd, (integers)halves[1]);
}

INLINE doubles multiply_add(doubles a, doubles b, doubles c)
{
    return _mm512_fmadd_pd(a, b, c);
}

INLINE lane_set lanes_of(ints mask)
{
    return _mm512_movepi32_mask((integers)mask);
}

INLINE ints mask_of(lane_set set)
{
    return (ints)_mm512_movm_epi32((__mmask16)set);
}

INLINE byte_set bytes_below(bytes a, bytes b)
{
    return _mm512_cmplt_epi8_mask((integers)a, (integers)b);
}

// Within each lane. Each byte of `choice` names one of the lane's.
INLINE integers shuffle_bytes(integers a, uint32_t choice)
{
    const words starts = {0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12, 0, 4, 8, 12};
    return _mm512_shuffle_epi8(a, (integers)(starts * 0x01010101 + choice));
}

INLINE bytes spread_low_bytes(ints a)
{
    return (bytes)shuffle_bytes((integers)a, 0);
}

INLINE shorts twice(words a)
{
    return (shorts)shuffle_bytes((integers)a, 0x01000100);
}

INLINE floats join_quarters(__m128 a, __m128 b, __m128 c, __m128 d)
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_set_m128(b, a)), _mm256_set_m128(d, c),
                              1);
}

INLINE void load_pairs(const uint32_t *base, const uint32_t indices[LANES], words pair[2])
{
    floats halves[2];
    CLV_UNROLL
    for (int i = 0; i < 2; i++, indices += 2)
        halves[i] =
            join_quarters(load_two_pairs(base, indices), load_two_pairs(base, indices + 4),
                          load_two_pairs(base, indices + 8), load_two_pairs(base, indices + 12));
    part_pairs(halves[0], halves[1], pair);
}

// Which of LANES sets of lanes, side by side, are not empty.
INLINE lane_set filled_sets(const void *sets)
{
    __m256i loaded = _mm256_loadu_si256(sets);
    return _mm256_test_epi16_mask(loaded, loaded);
}

INLINE uint32_t store_packed(void *to, ints a, lane_set set)
{
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32((__mmask16)set, (integers)a));
    return (uint32_t)__builtin_popcount(set);
}

INLINE ints load_packed(const void *from, lane_set set)
{
    return (ints)_mm512_maskz_expand_epi32((__mmask16)set, _mm512_loadu_si512(from));
}

INLINE floats permute_floats(floats a, ints indices)
{
    return _mm512_permutexvar_ps((integers)indices, a);
}

INLINE void stream_ints(void *to, ints a)
{
    _mm512_stream_si512(to, (integers)a);
}

INLINE words gather(const uint32_t *base, ints indices)
{
    return (words)_mm512_i32gather_epi32((integers)indices, base, 4);
}

INLINE void load_columns(const void *items, size_t size, const uint32_t indices[LANES],
                         words columns[4])
{
    floats rows[4];
    CLV_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = join_quarters(
            load_item(items, size, indices[i]), load_item(items, size, indices[i + 4]),
            load_item(items, size, indices[i + 8]), load_item(items, size, indices[i + 12]));
    transpose(rows, columns);
}

#include "raster/kernel/table.h"

#endif

const clv_kernels *clv_avx512_kernels(void)
{
#ifdef LANES
    return &table;
#else
    return NULL;
#endif
}
