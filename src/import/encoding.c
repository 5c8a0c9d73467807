// Recognising text that was saved in a wider encoding than UTF-8, so that the error can say so.
#include "base/vector.h"
#include "import/text.h"

enum { SAMPLE_BYTES = 4096, BYTE_ORDER_MARK = 0xFEFF, LAST_CODE = 0x10FFFF };

static uint32_t unit_at(const char *at, size_t width, bool big_endian)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < width; i++)
        unit = unit << 8 | (uint8_t)at[big_endian ? i : width - 1 - i];
    return unit;
}

// The formats' keywords and numbers are ASCII, so their text starts with it and has a fair share of
// it. Binary data soon has a unit that is a control character.
static bool is_text(const char *bytes, size_t size, size_t width, bool big_endian)
{
    size_t count = CLV_MIN(size, SAMPLE_BYTES) / width, plain = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t unit = unit_at(bytes + i * width, width, big_endian);
        bool is_control = unit < ' ' && (unit < '\t' || unit > '\r');
        plain += unit < 128 || unit == BYTE_ORDER_MARK;
        if (is_control || unit > LAST_CODE || !plain)
            return false;
    }
    return count && 8 * plain >= count;
}

bool clv_check_encoding(const char *bytes, size_t size, clv_error *error)
{
    for (size_t width = 2; width <= 4; width *= 2)
        if (is_text(bytes, size, width, false) || is_text(bytes, size, width, true))
            return clv_fail(error, CLV_ERROR_FORMAT,
                            "is UTF-%zu text, which is not read: save the file as UTF-8",
                            8 * width);
    return true;
}
