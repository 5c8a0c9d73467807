// Stable sorts. qsort orders ties differently from one C library to the next.
#ifndef CLV_BASE_SORT_H
#define CLV_BASE_SORT_H

#include <cleave/base.h>

// A number that orders as the float does, with -0 equal to 0.
static inline uint32_t clv_float_key(float value)
{
    uint32_t bits;
    value += 0.0F;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

static inline uint32_t clv_int_key(int value)
{
    return (uint32_t)value ^ 0x80000000U;
}

// The key decides the order, and the value rides along in the low half.
static inline uint64_t clv_keyed(uint32_t key, uint32_t value)
{
    return (uint64_t)key << 32 | value;
}

// Sorts clv_keyed() pairs by key, in linear time. `spare` has room for `count` more.
void clv_sort_keyed(uint64_t *pairs, uint64_t *spare, size_t count);

// The same on every core. Threads share the work by the keys' top byte, so that should vary.
void clv_sort_keyed_in_parallel(clv_context *context, uint64_t *pairs, uint64_t *spare,
                                uint32_t count);

// Negative puts `a` first.
typedef int clv_index_order(void *data, uint32_t a, uint32_t b);

// Merge-sorts indices by a comparison. `spare` has room for `count` more.
void clv_sort_indices(uint32_t *indices, uint32_t *spare, size_t count, clv_index_order *compare,
                      void *data);

#endif
