// Words and numbers in text files, read the same way in every locale.
#include "import/text.h"

#include "base/vector.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_EXACT_POWER = 22,  // Of ten, in a double.
    MAX_WHOLE_DIGITS = 19, // So many cannot overflow 64 bits.
    MAX_DIGITS = 800,      // Of later digits, rounding only needs to know whether all are zero.
    MAX_EXPONENT = 100000000,
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *parse_sign(const char *text, bool *negative)
{
    *negative = *text == '-';
    return text + (*negative || *text == '+');
}

static const char *parse_exponent(const char *text, int64_t *exponent)
{
    *exponent = 0;
    if (clv_lower_case(*text) != 'e')
        return text;
    bool negative;
    const char *at = parse_sign(text + 1, &negative);
    if (!is_digit(*at))
        return text;
    for (; is_digit(*at); at++)
        *exponent = CLV_MIN(*exponent * 10 + (*at - '0'), MAX_EXPONENT);
    *exponent = negative ? -*exponent : *exponent;
    return at;
}

// The digits from `text` to `end`, as a whole number, times a power of ten. With the decimal point
// left out, strtod() reads this alike in every locale.
static double convert_long(const char *text, const char *end, int64_t exponent)
{
    char plain[MAX_DIGITS + 32] = "0";
    size_t length = 1;
    for (; text < end; text++) {
        if (*text == '.' || (*text == '0' && length == 1))
            continue;
        if (length < MAX_DIGITS) {
            plain[length++] = *text;
            continue;
        }
        exponent++;
        if (*text != '0')
            plain[length - 1] = '1';
    }
    snprintf(plain + length, sizeof plain - length, "e%lld", (long long)exponent);
    return strtod(plain, NULL);
}

static const char *parse_word(const char *text, double *value)
{
    *value = clv_lower_case(*text) == 'n' ? NAN : INFINITY;
    if (clv_starts_any_case(text, "infinity"))
        return text + 8;
    return clv_starts_any_case(text, "inf") || clv_starts_any_case(text, "nan") ? text + 3 : NULL;
}

static const char *parse_magnitude(const char *text, double *value)
{
    static const double powers[MAX_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *at = text;
    uint64_t whole = 0;
    int64_t digits = 0, decimals = 0, exponent;
    for (; is_digit(*at); at++, digits++)
        whole = whole * 10 + (uint64_t)(*at - '0');
    if (*at == '.')
        for (at++; is_digit(*at); at++, digits++, decimals++)
            whole = whole * 10 + (uint64_t)(*at - '0');
    if (!digits)
        return parse_word(text, value);

    const char *end = parse_exponent(at, &exponent);
    exponent -= decimals;
    // One operation on two exact doubles rounds correctly (Clinger, 1990).
    if (digits > MAX_WHOLE_DIGITS || whole > 1ULL << DBL_MANT_DIG || exponent < -MAX_EXACT_POWER ||
        exponent > MAX_EXACT_POWER)
        *value = convert_long(text, at, exponent);
    else
        *value =
            exponent < 0 ? (double)whole / powers[-exponent] : (double)whole * powers[exponent];
    return end;
}

const char *clv_parse_number(const char *text, double *value)
{
    bool negative;
    double magnitude;
    const char *end = parse_magnitude(parse_sign(text, &negative), &magnitude);
    if (end)
        *value = negative ? -magnitude : magnitude;
    return end;
}

const char *clv_parse_integer(const char *text, int64_t *value)
{
    bool negative;
    text = parse_sign(text, &negative);
    if (!is_digit(*text))
        return NULL;
    int64_t sum = 0;
    for (; is_digit(*text); text++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, *text - '0', &sum))
            return NULL;
    *value = negative ? -sum : sum;
    return text;
}

const char *clv_skip_byte_order_mark(const char *text)
{
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

bool clv_starts_any_case(const char *text, const char *prefix)
{
    for (; *prefix; text++, prefix++)
        if (clv_lower_case(*text) != clv_lower_case(*prefix))
            return false;
    return true;
}

// Recognising UTF-16 and UTF-32, so that the error can say so ------------------------------------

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
