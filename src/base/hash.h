// Hashing a few words. No result depends on the values, only the time taken.
#ifndef CLV_BASE_HASH_H
#define CLV_BASE_HASH_H

#include <stdint.h>

static inline uint64_t clv_hash_step(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

#endif
