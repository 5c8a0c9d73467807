#include "base/text.h"

// The bytes of the UTF-8 character that starts `text`, or 0 if none does.
static size_t decode(const unsigned char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t count = *text < 0x80 ? 1 : *text < 0xC0 ? 0 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : 4;
    *code = count > 1 ? *text & 0xFFU >> count : *text;
    for (size_t i = 1; i < count; i++) {
        if (text[i] >> 6 != 2)
            return 0;
        *code = *code << 6 | (text[i] & 0x3F);
    }
    bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[count] || *code > 0x10FFFF || is_surrogate ? 0 : count;
}

static bool is_safe(uint32_t code)
{
    static const uint32_t unsafe[][2] = {
        {0x0000, 0x001F}, // C0 controls.
        {0x007F, 0x009F}, // DEL and the C1 controls.
        {0x061C, 0x061C}, // The Arabic letter mark.
        {0x200E, 0x200F}, // Marks of direction.
        {0x2028, 0x202E}, // Line and paragraph separators; embeddings and overrides of direction.
        {0x2066, 0x2069}, // Isolates of direction.
        {0xFFFE, 0xFFFF}, // XML cannot hold these.
    };
    for (size_t i = 0; i < sizeof unsafe / sizeof *unsafe; i++)
        if (code >= unsafe[i][0] && code <= unsafe[i][1])
            return false;
    return true;
}

bool clv_text_next(const char **text, uint32_t *code)
{
    uint32_t decoded;
    size_t count = decode((const unsigned char *)*text, &decoded);
    *text += count ? count : 1;
    if (code)
        *code = count ? decoded : 0xFFFD;
    return count && is_safe(decoded);
}

void clv_text_clean(char *text)
{
    for (const char *next = text; *next;) {
        const char *start = next;
        uint32_t code;
        if (clv_text_next(&next, &code))
            while (start < next)
                *text++ = *start++;
        else
            *text++ = code < ' ' ? ' ' : '?';
    }
    *text = '\0';
}
