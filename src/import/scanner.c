// Reading a text file word by word and line by line.
#include "import/scanner.h"

#include "import/text.h"

clv_scanner clv_scan_header(clv_bytes file, clv_error *error)
{
    const char *start = clv_skip_byte_order_mark(file.bytes);
    return (clv_scanner){start, start, file.bytes + file.size, error};
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

// Programs write a string's terminator, or fill their last block. A download that failed may leave
// zeros too, but many, and from the middle of a line.
static bool is_padding(const clv_scanner *scanner, const char *zero)
{
    enum { TERMINATOR_BYTES = 4, BLOCK_BYTES = 512 };
    const char *at = zero;
    while (at < scanner->end && (!*at || ends_line(*at)))
        at++;
    return at == scanner->end && zero > scanner->start &&
           at - zero <= (ends_line(zero[-1]) ? BLOCK_BYTES : TERMINATOR_BYTES);
}

bool clv_scan_text(clv_bytes file, clv_scanner *scanner, clv_error *error)
{
    *scanner = clv_scan_header(file, error);
    const char *zero = memchr(file.bytes, 0, file.size);
    if (!zero)
        return true;
    if (is_padding(scanner, zero)) {
        scanner->end = zero;
        return true;
    }
    scanner->at = zero;
    if (!clv_check_encoding(file.bytes, file.size, error))
        return false;
    return clv_scan_fail(scanner, "has a zero byte: the file is damaged, or is not UTF-8 text");
}

static const char *past_line_break(const char *at)
{
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : ends_line(*at));
}

bool clv_scan_prefix_line(const clv_scanner *scanner)
{
    size_t line = 1;
    for (const char *at = scanner->start; at < scanner->at; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    clv_error_prefix(scanner->error, "line %zu", line);
    return false;
}

void clv_scan_report(clv_scanner *scanner, const char *wanted)
{
    clv_word word = clv_scan_word(scanner);
    clv_scanner ahead = *scanner;
    if (word.length ? scanner->at == scanner->end : !clv_scan_onward(&ahead))
        (void)clv_scan_fail(scanner, "expected %s, but the file is cut short", wanted);
    else if (word.length)
        (void)clv_scan_fail(scanner, "expected %s, not \"%.*s\"", wanted, CLV_QUOTE(word));
    else
        (void)clv_scan_fail(scanner, "expected %s, but the line ends", wanted);
}

static inline void skip_spaces(clv_scanner *scanner)
{
    const char *at = scanner->at;
    while (*at == ' ') // The usual case.
        at++;
    for (;;) {
        if (clv_ends_word(*at) && !ends_line(*at) && at < scanner->end)
            at++;
        else if (*at == '\\' && ends_line(at[1]))
            at = past_line_break(at + 1);
        else
            break;
    }
    scanner->at = at;
}

bool clv_scan_more(clv_scanner *scanner)
{
    skip_spaces(scanner);
    return !clv_ends_word(*scanner->at) && *scanner->at != '#';
}

static const char *line_end(const clv_scanner *scanner)
{
    const char *at = scanner->at;
    while (!ends_line(*at) && at < scanner->end)
        at++;
    return at;
}

bool clv_scan_in_open_line(const clv_scanner *scanner)
{
    return line_end(scanner) == scanner->end;
}

void clv_scan_skip_line(clv_scanner *scanner)
{
    scanner->at = past_line_break(line_end(scanner));
}

bool clv_scan_onward(clv_scanner *scanner)
{
    while (!clv_scan_more(scanner)) {
        if (scanner->at == scanner->end)
            return false;
        clv_scan_skip_line(scanner);
    }
    return true;
}

clv_word clv_scan_word(clv_scanner *scanner)
{
    if (!clv_scan_more(scanner))
        return (clv_word){scanner->at, 0};
    const char *start = scanner->at;
    while (!clv_ends_word(*scanner->at))
        scanner->at++;
    return (clv_word){start, (size_t)(scanner->at - start)};
}

bool clv_scan_accept(clv_scanner *scanner, const char *keyword)
{
    clv_scanner ahead = *scanner;
    skip_spaces(&ahead);
    for (; *keyword; keyword++, ahead.at++)
        if (*ahead.at != *keyword && clv_lower_case(*ahead.at) != clv_lower_case(*keyword))
            return false;
    if (!clv_ends_word(*ahead.at))
        return false;
    scanner->at = ahead.at;
    return true;
}

clv_word clv_scan_rest(clv_scanner *scanner)
{
    skip_spaces(scanner);
    const char *start = scanner->at, *end = line_end(scanner);
    scanner->at = end;
    for (const char *at = start + 1; at < end; at++)
        if (*at == '#' && clv_ends_word(at[-1]) && clv_ends_word(at[1]))
            end = at;
    while (end > start && clv_ends_word(end[-1]))
        end--;
    return (clv_word){start, (size_t)(end - start)};
}

// Moves to `end` if a word may end there.
static bool accept_up_to(clv_scanner *scanner, const char *end)
{
    if (!end || !(clv_ends_word(*end) || *end == '#' || *end == '\\'))
        return false;
    scanner->at = end;
    return true;
}

// Microsoft's C library prints what is not finite as "1.#INF00", "-1.#IND00" or "-nan(ind)".
static bool is_windows_nan(const char *number, const char *end)
{
    return (*end == '#' && end[-1] == '.' && end - number <= 3 && !clv_ends_word(end[1])) ||
           (*end == '(' && clv_lower_case(end[-1]) == 'n');
}

bool clv_scan_try_number(clv_scanner *scanner, double *value)
{
    skip_spaces(scanner);
    double number;
    const char *end = clv_parse_number(scanner->at, &number);
    if (end && is_windows_nan(scanner->at, end)) {
        clv_scan_word(scanner);
        number = NAN;
    } else if (!accept_up_to(scanner, end)) {
        return false;
    }
    *value = number;
    return true;
}

bool clv_scan_numbers(clv_scanner *scanner, double *values, int count)
{
    for (int i = 0; i < count; i++)
        if (!clv_scan_try_number(scanner, &values[i]))
            return clv_scan_unexpected(scanner, "a number");
    return true;
}

bool clv_scan_integer(clv_scanner *scanner, int64_t *value)
{
    skip_spaces(scanner);
    return accept_up_to(scanner, clv_parse_integer(scanner->at, value)) ||
           clv_scan_unexpected(scanner, "a whole number");
}

bool clv_word_is(clv_word word, const char *text)
{
    for (size_t i = 0; i < word.length; i++)
        if (!text[i] || clv_lower_case(word.text[i]) != clv_lower_case(text[i]))
            return false;
    return !text[word.length];
}

void clv_word_copy(clv_word word, char *string, size_t size)
{
    size_t length = CLV_MIN(word.length, size - 1);
    if (length)
        memcpy(string, word.text, length);
    string[length] = 0;
}

char *clv_word_string(clv_context *context, clv_word word)
{
    char *string = clv_alloc(context, word.length + 1, 1);
    if (string)
        clv_word_copy(word, string, word.length + 1);
    return string;
}
