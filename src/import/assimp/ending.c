#include "import/assimp/ending.h"

#include "import/assimp/chunk.h"
#include "import/text.h"

// Spaces, and what pads the end of an old file: zeros and Ctrl-Z.
static bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

// Takes the last line that is not blank off `text`, and returns it trimmed. It is empty if there is
// none.
static clv_bytes take_last_line(clv_bytes *text)
{
    size_t end = text->size;
    while (end && is_blank(text->bytes[end - 1]))
        end--;
    size_t start = end;
    while (start && text->bytes[start - 1] != '\n' && text->bytes[start - 1] != '\r')
        start--;
    text->size = start;
    while (start < end && is_blank(text->bytes[start]))
        start++;
    return (clv_bytes){text->bytes + start, end - start};
}

static bool is_word(clv_bytes line, const char *word)
{
    return line.size == strlen(word) && clv_starts_any_case(line.bytes, word);
}

static clv_bytes last_statement(clv_bytes file)
{
    clv_bytes line;
    do
        line = take_last_line(&file);
    while (line.size && (strchr("#;", *line.bytes) || clv_starts_any_case(line.bytes, "//")));
    return line;
}

static bool step_is_whole(clv_bytes file)
{
    return !clv_bytes_hold(file, "ISO-10303-21") || clv_bytes_hold(file, "END-ISO-10303-21");
}

static bool smd_is_whole(clv_bytes file)
{
    return is_word(last_statement(file), "end");
}

// An object ends with the number of its children, which follow it. So the counts tell how many
// objects are still to come.
static bool ac3d_is_whole(clv_bytes file)
{
    if (!clv_starts_any_case(last_statement(file).bytes, "kids"))
        return false;
    int64_t awaited = 1, children;
    for (clv_bytes line; (line = take_last_line(&file)).size;)
        if (clv_starts_any_case(line.bytes, "kids ") &&
            clv_parse_integer(line.bytes + 5, &children))
            awaited += CLV_MAX(CLV_MIN(children, INT32_MAX), 0) - 1;
    return awaited <= 0;
}

// Where a string or a comment that starts at `at` ends, or else `at`.
static const char *skip_quoted(const char *at)
{
    if (*at == '"')
        return at + 1 + strcspn(at + 1, "\"\r\n");
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\r\n");
    if (at[0] != '/' || at[1] != '*')
        return at;
    const char *end = strstr(at + 2, "*/");
    return end ? end + 1 : at + strlen(at);
}

static bool braces_are_closed(clv_bytes file)
{
    int64_t depth = 0;
    for (const char *at = file.bytes; at < file.bytes + file.size; at++) {
        depth += (*at == '{') - (*at == '}');
        at = skip_quoted(at);
    }
    return depth <= 0;
}

// The last chunk is an empty one, of 20 bytes or of one line.
static bool truespace_is_whole(clv_bytes file)
{
    size_t tail = CLV_MIN(file.size, 256);
    return !clv_starts_any_case(file.bytes, "Caligari") ||
           clv_bytes_hold((clv_bytes){file.bytes + file.size - tail, tail}, "END ");
}

// Of the formats called .mdl, Half-Life's states its length, after a version and a name.
static bool half_life_is_whole(clv_bytes file)
{
    enum { LENGTH_AT = 72 };
    if (!clv_starts_any_case(file.bytes, "IDST"))
        return true;
    if (file.size < LENGTH_AT + 4)
        return false;
    const uint8_t *at = (const uint8_t *)file.bytes + LENGTH_AT;
    bool is_version_10 = file.bytes[4] == 10;
    return !is_version_10 || file.size >= (at[0] | at[1] << 8 | at[2] << 16 | (size_t)at[3] << 24);
}

static bool is_utf16(clv_bytes file)
{
    return clv_starts_any_case(file.bytes, "\xFF\xFE") ||
           clv_starts_any_case(file.bytes, "\xFE\xFF");
}

bool clv_check_ending(const char *extension, clv_bytes file, clv_error *error)
{
    static const struct {
        const char *extension;
        bool (*is_whole)(clv_bytes file);
        const char *lack;
    } formats[] = {
        {"ac", ac3d_is_whole, "the end of its last object"},
        {"ac3d", ac3d_is_whole, "the end of its last object"},
        {"acc", ac3d_is_whole, "the end of its last object"},
        {"ase", braces_are_closed, "a closing brace"},
        {"ask", braces_are_closed, "a closing brace"},
        {"cob", truespace_is_whole, "its END chunk"},
        {"ifc", step_is_whole, "its closing END-ISO-10303-21"},
        {"md5mesh", braces_are_closed, "a closing brace"},
        {"mdl", half_life_is_whole, "some of the bytes that its header counts"},
        {"ogex", braces_are_closed, "a closing brace"},
        {"scn", truespace_is_whole, "its END chunk"},
        {"smd", smd_is_whole, "its closing \"end\""},
        {"step", step_is_whole, "its closing END-ISO-10303-21"},
        {"stp", step_is_whole, "its closing END-ISO-10303-21"},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(formats); i++)
        if (clv_same_word(extension, formats[i].extension) && !is_utf16(file) &&
            !formats[i].is_whole(file))
            return clv_fail(error, CLV_ERROR_FORMAT, "the file is cut short: it lacks %s",
                            formats[i].lack);
    return true;
}
