// Base64 in either of the alphabets of RFC 4648.
#ifndef CLV_IMPORT_BASE64_H
#define CLV_IMPORT_BASE64_H

#include <cleave/base.h>

// Set `at` and `end`, and leave the rest zeroed.
typedef struct clv_base64 {
    const char *at, *end;
    uint32_t bits;
    int bit_count;
} clv_base64;

// Decodes up to `count` bytes, and returns how many there were. It passes over spaces, goes on
// after padding, and stops with `at` on any other character that is not a digit.
size_t clv_base64_read(clv_base64 *text, void *bytes, size_t count);

#endif
