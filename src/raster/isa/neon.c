// Four lanes. See scalar.h for what each operation does.
#include "raster/kernels.h"

#ifdef __aarch64__

#include <arm_neon.h>

#define LANES 4
#include "raster/kernel/vectors.h"

// NEON's own minimum and maximum treat NaN and -0 otherwise than x86 does.
INLINE floats min_floats(floats a, floats b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

INLINE floats max_floats(floats a, floats b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

INLINE doubles max_doubles(doubles a, doubles b)
{
    return vbslq_f64(vcgtq_f64(a, b), a, b);
}

INLINE ints min_ints(ints a, ints b)
{
    return vminq_s32(a, b);
}

INLINE ints max_ints(ints a, ints b)
{
    return vmaxq_s32(a, b);
}

INLINE floats square_root(floats a)
{
    return vsqrtq_f32(a);
}

INLINE float least_lane(floats a)
{
    return vminvq_f32(a);
}

INLINE doubles widen_half(ints a, int half)
{
    return vcvtq_f64_s64(half ? vmovl_high_s32(a) : vmovl_s32(vget_low_s32(a)));
}

INLINE doubles widen_float_half(floats a, int half)
{
    return half ? vcvt_high_f64_f32(a) : vcvt_f64_f32(vget_low_f32(a));
}

INLINE ints upper_words(const doubles halves[HALVES])
{
    return vuzp2q_s32((ints)halves[0], (ints)halves[1]);
}

INLINE doubles multiply_add(doubles a, doubles b, doubles c)
{
    return vfmaq_f64(c, a, b);
}

INLINE lane_set lanes_of(ints mask)
{
    return vaddvq_u32((words)mask & (words){1, 2, 4, 8});
}

INLINE byte_set bytes_below(bytes a, bytes b)
{
    const uint8x16_t values = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t set = (uint8x16_t)(a < b) & values;
    return vaddv_u8(vget_low_u8(set)) | (byte_set)vaddv_u8(vget_high_u8(set)) << 8;
}

INLINE shorts high_product(shorts a, shorts b)
{
    return vuzp2q_u16((shorts)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (shorts)vmull_high_u16(a, b));
}

INLINE shorts saturated_sum(shorts a, shorts b)
{
    return vqaddq_u16(a, b);
}

INLINE bytes spread_low_bytes(ints a)
{
    return (bytes)vqtbl1q_u8((uint8x16_t)a, (uint8x16_t)((words){0, 4, 8, 12} * 0x01010101));
}

INLINE shorts twice(words a)
{
    return vtrn1q_u16((shorts)a, (shorts)a);
}

INLINE void load_pairs(const uint32_t *base, const uint32_t indices[LANES], words pair[2])
{
    words low = vcombine_u32(vld1_u32(base + indices[0]), vld1_u32(base + indices[1]));
    words high = vcombine_u32(vld1_u32(base + indices[2]), vld1_u32(base + indices[3]));
    pair[0] = vuzp1q_u32(low, high);
    pair[1] = vuzp2q_u32(low, high);
}

INLINE void stream_ints(void *to, ints a)
{
    memcpy(to, &a, sizeof a);
}

INLINE void finish_streaming(void)
{
}

INLINE words gather(const uint32_t *base, ints indices)
{
    return (words){base[indices[0]], base[indices[1]], base[indices[2]], base[indices[3]]};
}

INLINE void load_columns(const void *items, size_t size, const uint32_t indices[LANES],
                         words columns[4])
{
    words rows[4];
    CLV_UNROLL
    for (int i = 0; i < 4; i++)
        memcpy(&rows[i], (const char *)items + size * indices[i], sizeof rows[i]);
    words low[2] = {vzip1q_u32(rows[0], rows[2]), vzip1q_u32(rows[1], rows[3])};
    words high[2] = {vzip2q_u32(rows[0], rows[2]), vzip2q_u32(rows[1], rows[3])};
    columns[0] = vzip1q_u32(low[0], low[1]);
    columns[1] = vzip2q_u32(low[0], low[1]);
    columns[2] = vzip1q_u32(high[0], high[1]);
    columns[3] = vzip2q_u32(high[0], high[1]);
}

#include "raster/kernel/table.h"

#endif

const clv_kernels *clv_neon_kernels(void)
{
#ifdef LANES
    return &table;
#else
    return NULL;
#endif
}
