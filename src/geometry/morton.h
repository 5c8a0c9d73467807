// Morton codes, which interleave the bits of three coordinates: close codes are close in space.
#ifndef CLV_GEOMETRY_MORTON_H
#define CLV_GEOMETRY_MORTON_H

#include <stdint.h>

enum { CLV_MORTON_BITS = 10 }; // Of each coordinate.

// Puts two zeros after each bit.
static inline uint32_t clv_morton_spread(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000FFU;
    bits = (bits | bits << 8) & 0x0300F00FU;
    bits = (bits | bits << 4) & 0x030C30C3U;
    return (bits | bits << 2) & 0x09249249U;
}

#endif
