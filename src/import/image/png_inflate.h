// Inflating a PNG file ahead of libpng.
//
// Two thirds of libpng's time go to zlib, and it takes no other inflater. So libdeflate, which is
// over twice as fast, rewrites the file with the same rows in stored blocks (RFC 1951, 3.2.4).
#ifndef CLV_IMPORT_IMAGE_PNG_INFLATE_H
#define CLV_IMPORT_IMAGE_PNG_INFLATE_H

#include "base/memory.h"

typedef struct clv_png_layout {
    const uint8_t *start, *end; // Of the file.
    const uint8_t *first_data;  // The contents of its first IDAT chunk.
    size_t row_bytes;           // Of all rows together, with their filter bytes.
} clv_png_layout;

// Returns the new file, for clv_free(). It ends with its one IDAT chunk, whose CRC is not filled
// in. NULL for a picture too small to gain, or after any fault, which is libpng's to find and name.
uint8_t *clv_png_inflate(clv_context *context, const clv_png_layout *png, size_t *size);

#endif
