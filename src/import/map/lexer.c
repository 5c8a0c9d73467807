#include "import/map/lexer.h"

#include "base/vector.h"
#include "import/text.h"

static bool is_blank(char c)
{
    return c && (unsigned char)c <= ' ';
}

static bool ends_line(char c)
{
    return !c || c == '\n' || c == '\r';
}

static void advance(clv_lexer *lexer)
{
    const char *at = lexer->at++;
    lexer->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static bool starts_line_comment(const char *at)
{
    return *at == ';' || (*at == '/' && at[1] == '/');
}

char clv_lexer_peek(clv_lexer *lexer)
{
    for (;;) {
        if (is_blank(*lexer->at))
            advance(lexer);
        else if (starts_line_comment(lexer->at))
            lexer->at += strcspn(lexer->at, "\r\n");
        else
            return *lexer->at;
    }
}

bool clv_lexer_accept(clv_lexer *lexer, char mark)
{
    bool found = clv_lexer_peek(lexer) == mark;
    lexer->at += found;
    return found;
}

bool clv_lexer_accept_number(clv_lexer *lexer, double *value)
{
    clv_lexer_peek(lexer);
    const char *end = clv_parse_number(lexer->at, value);
    if (!end || !(is_blank(*end) || starts_line_comment(end) || strchr("()]}", *end)))
        return false;
    lexer->at = end;
    return true;
}

static size_t word_length(const char *word)
{
    size_t length = 0;
    while (word[length] && !is_blank(word[length]))
        length++;
    return length;
}

void clv_lexer_report(clv_lexer *lexer, const char *expected)
{
    uint32_t last_line = lexer->line;
    if (!clv_lexer_peek(lexer))
        clv_error_set(lexer->error, CLV_ERROR_FORMAT,
                      "line %u: expected %s, but the file is cut short", last_line, expected);
    else
        clv_error_set(lexer->error, CLV_ERROR_FORMAT, "line %u: expected %s, not \"%.*s\"",
                      lexer->line, expected, (int)CLV_MIN(word_length(lexer->at), 40), lexer->at);
}

bool clv_lexer_expect(clv_lexer *lexer, char mark)
{
    const char quoted[] = {'"', mark, '"', 0};
    return clv_lexer_accept(lexer, mark) || clv_lexer_fail(lexer, quoted);
}

bool clv_lexer_numbers(clv_lexer *lexer, double *values, int count)
{
    uint32_t line = lexer->line;
    for (int i = 0; i < count; i++) {
        if (clv_lexer_accept_number(lexer, &values[i]))
            continue;
        if (lexer->line == line || !*lexer->at)
            return clv_lexer_fail(lexer, "a number");
        return clv_fail(lexer->error, CLV_ERROR_FORMAT,
                        "line %u: expected a number, but the line ends", line);
    }
    return true;
}

bool clv_lexer_tuple(clv_lexer *lexer, const char brackets[2], double *values, int count)
{
    return clv_lexer_expect(lexer, brackets[0]) && clv_lexer_numbers(lexer, values, count) &&
           clv_lexer_expect(lexer, brackets[1]);
}

// Some editors escape a quote with a backslash, and others end a path with one. So a quote after a
// backslash closes the text only if what follows could follow a value.
static bool closes_text(const char *quote)
{
    if (quote[-1] != '\\')
        return true;
    const char *next = quote + 1 + strspn(quote + 1, " \t");
    bool starts_key = *next == '"' && next > quote + 1 && (unsigned char)next[1] > ' ';
    return ends_line(*next) || *next == '}' || (*next == '/' && next[1] == '/') || starts_key;
}

// A value may have line breaks. Where a quote is only missing, the next one starts a key instead.
static bool closes_on_later_line(const char *at)
{
    const char *quote = strchr(at, '"');
    if (!quote)
        return false;
    const char *next = quote + 1 + strspn(quote + 1, " \t");
    return ends_line(*next) || *next == '}' || (*next == '/' && next[1] == '/');
}

bool clv_lexer_name(clv_lexer *lexer, const char *expected, const char **name)
{
    if (!clv_lexer_peek(lexer))
        return clv_lexer_fail(lexer, expected);
    bool is_quoted = clv_lexer_accept(lexer, '"');
    const char *start = lexer->at, *end = is_quoted ? start : start + word_length(start);
    bool spans_lines = lexer->spans_lines;
    for (; is_quoted && !(*end == '"' && closes_text(end)); end++)
        if (!*end ||
            (ends_line(*end) && !spans_lines && !(spans_lines = closes_on_later_line(end))))
            return clv_fail(lexer->error, CLV_ERROR_FORMAT, "line %u: %s", lexer->line,
                            *end ? "a quote is not closed" : "the file is cut short in a quote");
    size_t length = (size_t)(end - start);
    *name = memcpy(lexer->strings, start, length);
    lexer->strings[length] = 0;
    lexer->strings += length + 1;
    while (lexer->at < end + is_quoted)
        advance(lexer);
    return true;
}
