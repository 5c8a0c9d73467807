// Eight lanes. See scalar.h for what each operation does.
#include "raster/kernels.h"

#ifdef __AVX2__

#include <immintrin.h>

#define LANES 8
#include "raster/kernel/vectors.h"

#define X86(name) _mm256_##name
typedef __m256i integers;
#include "raster/isa/x86.h"

INLINE ints min_ints(ints a, ints b)
{
    return (ints)_mm256_min_epi32((integers)a, (integers)b);
}

INLINE ints max_ints(ints a, ints b)
{
    return (ints)_mm256_max_epi32((integers)a, (integers)b);
}

INLINE float least_lane(floats a)
{
    return least_of_four(_mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1)));
}

INLINE doubles widen_half(ints a, int half)
{
    return _mm256_cvtepi32_pd(half ? _mm256_extracti128_si256((integers)a, 1)
                                   : _mm256_castsi256_si128((integers)a));
}

INLINE doubles widen_float_half(floats a, int half)
{
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps(a, 1) : _mm256_castps256_ps128(a));
}

INLINE ints upper_words(const doubles halves[HALVES])
{
    floats by_quarters = _mm256_shuffle_ps((floats)halves[0], (floats)halves[1], 0xDD);
    return (ints)_mm256_permute4x64_pd((doubles)by_quarters, 0xD8);
}

INLINE doubles multiply_add(doubles a, doubles b, doubles c)
{
    return _mm256_fmadd_pd(a, b, c);
}

INLINE lane_set lanes_of(ints mask)
{
    return (lane_set)_mm256_movemask_ps((floats)mask);
}

INLINE byte_set bytes_below(bytes a, bytes b)
{
    return (byte_set)_mm256_movemask_epi8((integers)(a < b));
}

// Within each lane. Each byte of `choice` names one of the lane's.
INLINE integers shuffle_bytes(integers a, uint32_t choice)
{
    return _mm256_shuffle_epi8(a,
                               (integers)((words){0, 4, 8, 12, 0, 4, 8, 12} * 0x01010101 + choice));
}

INLINE bytes spread_low_bytes(ints a)
{
    return (bytes)shuffle_bytes((integers)a, 0);
}

INLINE shorts twice(words a)
{
    return (shorts)shuffle_bytes((integers)a, 0x01000100);
}

INLINE void load_pairs(const uint32_t *base, const uint32_t indices[LANES], words pair[2])
{
    part_pairs(
        _mm256_set_m128(load_two_pairs(base, indices + 4), load_two_pairs(base, indices)),
        _mm256_set_m128(load_two_pairs(base, indices + 6), load_two_pairs(base, indices + 2)),
        pair);
}

// Which of LANES sets of lanes, side by side, are not empty.
INLINE lane_set filled_sets(const void *sets)
{
    __m128i empty = _mm_cmpeq_epi8(_mm_loadl_epi64(sets), _mm_setzero_si128());
    return ~(lane_set)_mm_movemask_epi8(empty) & ALL_LANES;
}

// For each set of lanes, the permutations that pack and unpack it, with four bits to a lane.
#define RANK(set, lane) ((uint32_t)__builtin_popcount((set) & ((1U << (lane)) - 1)))
#define PACKING(set, lane) (((set) >> (lane)&1U) * (lane) << 4 * RANK(set, lane))
#define UNPACKING(set, lane) (RANK(set, lane) << 4 * (lane))
#define LANES_OF(f, s) (f(s, 1) | f(s, 2) | f(s, 3) | f(s, 4) | f(s, 5) | f(s, 6) | f(s, 7))
#define SETS_4(f, s)                                                                               \
    LANES_OF(f, s), LANES_OF(f, (s) + 1), LANES_OF(f, (s) + 2), LANES_OF(f, (s) + 3)
#define SETS_16(f, s) SETS_4(f, s), SETS_4(f, (s) + 4), SETS_4(f, (s) + 8), SETS_4(f, (s) + 12)
#define SETS_64(f, s)                                                                              \
    SETS_16(f, s), SETS_16(f, (s) + 16), SETS_16(f, (s) + 32), SETS_16(f, (s) + 48)
#define ALL_SETS(f) SETS_64(f, 0), SETS_64(f, 64), SETS_64(f, 128), SETS_64(f, 192)
static const uint32_t packings[] = {ALL_SETS(PACKING)}, unpackings[] = {ALL_SETS(UNPACKING)};

INLINE integers permute(integers a, uint32_t permutation)
{
    const words shifts = {0, 4, 8, 12, 16, 20, 24, 28};
    return _mm256_permutevar8x32_epi32(a, (integers)(permutation >> shifts));
}

INLINE uint32_t store_packed(void *to, ints a, lane_set set)
{
    _mm256_storeu_si256(to, permute((integers)a, packings[set]));
    return (uint32_t)__builtin_popcount(set);
}

INLINE ints load_packed(const void *from, lane_set set)
{
    return (ints)permute(_mm256_loadu_si256(from), unpackings[set]);
}

INLINE floats permute_floats(floats a, ints indices)
{
    return _mm256_permutevar8x32_ps(a, (integers)indices);
}

INLINE void stream_ints(void *to, ints a)
{
    _mm256_stream_si256(to, (integers)a);
}

INLINE words gather(const uint32_t *base, ints indices)
{
    return (words)_mm256_i32gather_epi32((const int *)base, (integers)indices, 4);
}

INLINE void load_columns(const void *items, size_t size, const uint32_t indices[LANES],
                         words columns[4])
{
    floats rows[4];
    CLV_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_set_m128(load_item(items, size, indices[i + 4]),
                                  load_item(items, size, indices[i]));
    transpose(rows, columns);
}

#include "raster/kernel/table.h"

#endif

const clv_kernels *clv_avx2_kernels(void)
{
#ifdef LANES
    return &table;
#else
    return NULL;
#endif
}
