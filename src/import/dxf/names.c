// DXF's names as UTF-8. Before AutoCAD 2007 they are in the code page that the header gives, and in
// any version a character may be written as \U+00E9.
#include "import/dxf/dxf.h"
#include "import/text.h"

#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>

static clv_word variable(const clv_dxf_records *header, const char *name)
{
    for (size_t i = 1; i < header->groups.count; i++)
        if (clv_word_is(header->groups.items[i - 1].text, name))
            return header->groups.items[i].text;
    return (clv_word){"", 0};
}

// The number after a prefix, as in "AC1015" or "ANSI_1252"; or 0.
static int number_after(clv_word word, const char *prefix)
{
    int64_t number;
    return clv_starts_any_case(word.text, prefix) &&
                   clv_parse_integer(word.text + strlen(prefix), &number) && number > 0 &&
                   number <= UINT16_MAX
               ? (int)number
               : 0;
}

int clv_dxf_code_page(const clv_dxf_records *header)
{
    enum { AUTOCAD_2007 = 1021 };
    return number_after(variable(header, "$ACADVER"), "AC") < AUTOCAD_2007
               ? number_after(variable(header, "$DWGCODEPAGE"), "ANSI_")
               : 0;
}

// Leaves a name that it cannot convert as it is.
static void convert(int code_page, char name[CLV_NAME_BYTES])
{
    char charset[16], converted[CLV_NAME_BYTES] = "", *from = name, *to = converted;
    size_t left = strlen(name), room = sizeof converted - 1;
    snprintf(charset, sizeof charset, "CP%d", code_page);
    iconv_t converter = iconv_open("UTF-8", charset);
    if ((intptr_t)converter == -1)
        return;
    // The second call gives a last letter that was kept back in case an accent followed.
    if (iconv(converter, &from, &left, &to, &room) != SIZE_MAX &&
        iconv(converter, NULL, NULL, &to, &room) != SIZE_MAX)
        memcpy(name, converted, sizeof converted);
    iconv_close(converter);
}

// The character of an escape, or 0.
static uint32_t escaped_code(const char *at)
{
    char digits[5] = "";
    if (clv_starts_any_case(at, "\\U+"))
        strncat(digits, at + 3, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (uint32_t)strtoul(digits, NULL, 16) : 0;
}

static void unescape(char *name)
{
    char *to = name;
    for (const char *at = name; *at;) {
        uint32_t code = escaped_code(at);
        if (!code) {
            *to++ = *at++;
            continue;
        }
        at += strlen("\\U+0000");
        int more = (code >= 0x80) + (code >= 0x800);
        *to++ = (char)((more == 2 ? 0xE0 : more * 0xC0) | code >> 6 * more);
        while (more--)
            *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    }
    *to = 0;
}

char *clv_dxf_name(const clv_dxf *dxf, clv_word word)
{
    char name[CLV_NAME_BYTES];
    clv_word_copy(word, name, sizeof name);
    const char *at = name;
    while (*at && (unsigned char)*at < 0x80)
        at++;
    if (*at && dxf->code_page)
        convert(dxf->code_page, name);
    unescape(name);
    return clv_string_copy(dxf->load->context, name);
}
