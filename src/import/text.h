// Words and numbers in text files, read the same way in every locale.
#ifndef CLV_IMPORT_TEXT_H
#define CLV_IMPORT_TEXT_H

#include "base/error.h"
#include "scene/words.h"

// Reads a decimal number such as "-1", "+.5", "3." or "1e-05", or "nan" or "inf" in any letter
// case, and rounds it correctly. Returns what follows it, or NULL if `text` does not start with
// one.
const char *clv_parse_number(const char *text, double *value);

// The same for digits with an optional sign. A value that does not fit gives NULL.
const char *clv_parse_integer(const char *text, int64_t *value);

// Passes over a UTF-8 byte-order mark.
const char *clv_skip_byte_order_mark(const char *text);

// Fails, and names the encoding, if the bytes are text in UTF-16 or UTF-32, in either byte order
// and with or without a mark. Binary data passes, even under a title in one of those.
bool clv_check_encoding(const char *bytes, size_t size, clv_error *error);

// Compares with ASCII letters in either case.
bool clv_starts_any_case(const char *text, const char *prefix);

#endif
