// Deflate (RFC 1951) for filtered pictures: runs of one byte, and a Huffman code for the rest.
//
// That is zlib's Z_RLE strategy, but eight bytes at a time. A 1280x720 picture takes 2 to 5 ms,
// where libdeflate at level 1 takes 10 to 21 and zlib 8 to 35, for files of much the same size. And
// libdeflate's streams cannot be joined, so it would run on one thread: a whole run that makes one
// picture would take about a third longer.
#ifndef CLV_EXPORT_DEFLATE_H
#define CLV_EXPORT_DEFLATE_H

#include "base/memory.h"

enum { CLV_MAX_DEFLATE_BYTES = 1 << 24 };

typedef struct clv_deflated {
    uint8_t *bytes; // For clv_free(). NULL if memory ran out.
    size_t size;
    uint32_t adler; // The Adler-32 of the input.
} clv_deflated;

// Makes one block that ends on a byte, so that several can be joined. Only the `last` ends the
// stream.
clv_deflated clv_deflate(clv_context *context, const uint8_t *bytes, size_t size, bool last);

// The same for text, which repeats phrases and not bytes. zlib would do, but its forks give other
// bytes, and a PDF's are to be the same everywhere.
clv_deflated clv_deflate_text(clv_context *context, const uint8_t *bytes, size_t size, bool last);

typedef clv_deflated clv_deflater(clv_context *context, const uint8_t *bytes, size_t size,
                                  bool last);

#endif
