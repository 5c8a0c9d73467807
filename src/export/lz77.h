// Finds what a text repeats, for deflate.
#ifndef CLV_EXPORT_LZ77_H
#define CLV_EXPORT_LZ77_H

#include "base/memory.h"

enum { CLV_LONGEST_MATCH = 258, CLV_MATCH_WINDOW = 1 << 15 };

// A copy of earlier bytes or, if `distance` is 0, one byte.
typedef struct clv_lz77_token {
    uint16_t length_or_byte, distance;
} clv_lz77_token;

// The result is for clv_free(). NULL if memory ran out.
clv_lz77_token *clv_lz77_parse(clv_context *context, const uint8_t *bytes, size_t size,
                               size_t *count);

#endif
