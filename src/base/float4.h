// Four floats in one SIMD register, as every processor has them. C's operators work on them lane by
// lane. These are the operations that it has none for, and they give the same bits everywhere.
#ifndef CLV_BASE_FLOAT4_H
#define CLV_BASE_FLOAT4_H

#include <math.h>
#include <stdint.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

typedef float clv_float4 __attribute__((vector_size(16)));
typedef int32_t clv_mask4 __attribute__((vector_size(16))); // What a comparison gives.

static inline clv_float4 clv_pick4(clv_mask4 mask, clv_float4 yes, clv_float4 no)
{
    return (clv_float4)(((clv_mask4)yes & mask) | ((clv_mask4)no & ~mask));
}

static inline clv_float4 clv_min4(clv_float4 a, clv_float4 b)
{
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    return clv_pick4(a < b, a, b);
#endif
}

static inline clv_float4 clv_max4(clv_float4 a, clv_float4 b)
{
#ifdef __SSE__
    return _mm_max_ps(a, b);
#else
    return clv_pick4(a > b, a, b);
#endif
}

static inline clv_float4 clv_sqrt4(clv_float4 a)
{
#ifdef __SSE__
    return _mm_sqrt_ps(a);
#else
    return (clv_float4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

#endif
