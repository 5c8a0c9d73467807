// The numbers of binary files, at any alignment and in either byte order.
#ifndef CLV_IMPORT_SCALAR_H
#define CLV_IMPORT_SCALAR_H

#include <cleave/base.h>

typedef enum clv_scalar {
    CLV_INT8,
    CLV_UINT8,
    CLV_INT16,
    CLV_UINT16,
    CLV_INT32,
    CLV_UINT32,
    CLV_FLOAT32,
    CLV_FLOAT64,
} clv_scalar;

static inline size_t clv_scalar_size(clv_scalar type)
{
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 8};
    return sizes[type];
}

// The value that stands for 1 where the type holds a fraction.
static inline double clv_scalar_unit(clv_scalar type)
{
    static const double units[] = {INT8_MAX,  UINT8_MAX,  INT16_MAX, UINT16_MAX,
                                   INT32_MAX, UINT32_MAX, 1,         1};
    return units[type];
}

static inline double clv_scalar_read(const void *at, clv_scalar type, bool big_endian)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
    } value;
    bool swaps = big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    switch (type) {
    case CLV_INT8:
    case CLV_UINT8:
        memcpy(&value, at, 1);
        return type == CLV_INT8 ? (int8_t)value.u8 : value.u8;
    case CLV_INT16:
    case CLV_UINT16:
        memcpy(&value, at, 2);
        value.u16 = swaps ? __builtin_bswap16(value.u16) : value.u16;
        return type == CLV_INT16 ? (int16_t)value.u16 : value.u16;
    case CLV_FLOAT64:
        memcpy(&value, at, 8);
        value.u64 = swaps ? __builtin_bswap64(value.u64) : value.u64;
        return value.f64;
    default:
        memcpy(&value, at, 4);
        value.u32 = swaps ? __builtin_bswap32(value.u32) : value.u32;
        if (type == CLV_FLOAT32)
            return value.f32;
        return type == CLV_INT32 ? (double)(int32_t)value.u32 : (double)value.u32;
    }
}

// For an integer type. A negative value gives UINT32_MAX, which is past any count.
static inline uint32_t clv_scalar_read_index(const void *at, clv_scalar type, bool big_endian)
{
    bool is_native = big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    if (is_native && (type == CLV_INT32 || type == CLV_UINT32)) {
        uint32_t index;
        memcpy(&index, at, sizeof index);
        return type == CLV_INT32 && index > INT32_MAX ? UINT32_MAX : index;
    }
    double index = clv_scalar_read(at, type, big_endian);
    return index < 0 ? UINT32_MAX : (uint32_t)index;
}

#endif
