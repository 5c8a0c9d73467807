#include "import/base64.h"

// -1 for what is not a digit.
static int digit_of(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

size_t clv_base64_read(clv_base64 *text, void *bytes, size_t count)
{
    clv_base64 state = *text;
    size_t size = 0;
    for (; size < count && state.at < state.end; state.at++) {
        int digit = digit_of(*state.at);
        if (*state.at == '=') {
            state.bit_count = 0;
        } else if (digit >= 0) {
            state.bits = state.bits << 6 | (uint32_t)digit;
            state.bit_count += 6;
        } else if ((unsigned char)*state.at > ' ') {
            break;
        }
        if (state.bit_count >= 8) {
            state.bit_count -= 8;
            ((uint8_t *)bytes)[size++] = (uint8_t)(state.bits >> state.bit_count);
        }
    }
    *text = state;
    return size;
}
