#include "import/xml.h"

#include "base/library.h"
#include "import/text.h"

#include <expat.h>

// clang-format off
#define EXPAT_FUNCTIONS(F)                                                                         \
    F(XML_ParserCreate) F(XML_ParserFree) F(XML_SetUserData) F(XML_SetElementHandler)              \
    F(XML_SetCharacterDataHandler) F(XML_SetStartDoctypeDeclHandler) F(XML_Parse)                  \
    F(XML_StopParser) F(XML_GetErrorCode) F(XML_ErrorString) F(XML_GetCurrentLineNumber)           \
    F(XML_GetCurrentByteIndex) F(XML_GetCurrentByteCount)
// clang-format on
CLV_LIBRARY(expat, CLV_SONAME_expat, EXPAT_FUNCTIONS)

enum { PIECE_BYTES = 1 << 16, MAX_TAG_BYTES = 64 << 20 };

typedef struct clv_xml_parser {
    expat_library lib;
    XML_Parser expat;
    const clv_xml_rule *open[CLV_XML_MAX_DEPTH]; // NULL for those that are passed over.
    int depth;
    bool has_failed, has_stopped;
    CLV_ARRAY(char) waiting;
    int64_t given; // To expat, in bytes.
} clv_xml_parser;

// Names ------------------------------------------------------------------------------------------

// Most names have a letter or two, for which a call would cost more than the comparison.
static bool same_name(const char *a, const char *b)
{
    for (; *a == *b; a++, b++)
        if (!*a)
            return true;
    return false;
}

// NULL under a foreign prefix.
static const char *local_name(const clv_xml *xml, const char *name)
{
    const char *colon = strchr(name, ':');
    if (!colon)
        return name;
    char prefix[64] = "";
    memcpy(prefix, name, CLV_MIN((size_t)(colon - name), sizeof prefix - 1));
    return clv_names_find(&xml->foreign_prefixes, prefix) == CLV_NONE ? colon + 1 : NULL;
}

static const clv_xml_rule *find_rule(const clv_xml *xml, const char *name)
{
    const clv_xml_parser *parser = xml->parser;
    const clv_xml_rule *holder = parser->depth ? parser->open[parser->depth - 1] : NULL;
    name = parser->depth && !(holder && holder->state) ? NULL : local_name(xml, name);
    int parent = holder ? holder->state : CLV_XML_DOCUMENT;
    for (const clv_xml_rule *rule = xml->rules; name && rule->name; rule++)
        if (rule->parent == parent && same_name(rule->name, name))
            return rule;
    return NULL;
}

// What expat calls -------------------------------------------------------------------------------

static void prefix_line(const clv_xml *xml)
{
    const clv_xml_parser *parser = xml->parser;
    if (xml->error->code != CLV_ERROR_MEMORY)
        clv_error_prefix(xml->error, "line %llu",
                         (unsigned long long)parser->lib.XML_GetCurrentLineNumber(parser->expat));
}

static void check(clv_xml *xml, bool ok, const char *element)
{
    clv_xml_parser *parser = xml->parser;
    if (ok)
        return;
    if (element)
        clv_error_prefix(xml->error, "<%.60s>", element);
    prefix_line(xml);
    parser->has_failed = parser->has_stopped = true;
    parser->lib.XML_StopParser(parser->expat, XML_FALSE);
}

static bool enter(clv_xml *xml, const char *name)
{
    clv_xml_parser *parser = xml->parser;
    if (parser->depth == CLV_XML_MAX_DEPTH)
        return clv_fail(xml->error, CLV_ERROR_LIMIT,
                        "elements are nested past the limit of %d levels", CLV_XML_MAX_DEPTH);
    const clv_xml_rule *rule = find_rule(xml, name);
    if (!rule && !parser->depth)
        return clv_fail(xml->error, CLV_ERROR_FORMAT, "the document is of another kind");
    parser->open[parser->depth++] = rule;
    if (rule && rule->keeps_text)
        xml->text.count = 0;
    return !rule || !rule->start || rule->start(xml);
}

static bool leave(clv_xml *xml)
{
    const clv_xml_rule *rule = xml->parser->open[--xml->parser->depth];
    if (rule && rule->keeps_text) {
        if (!clv_array_reserve(xml->context, &xml->text, xml->text.count + 1))
            return clv_fail_memory(xml->error);
        xml->text.items[xml->text.count] = 0;
    }
    return !rule || !rule->end || rule->end(xml);
}

static void on_start(void *user, const char *name, const char **attributes)
{
    clv_xml *xml = user;
    xml->attributes = attributes;
    if (!xml->parser->has_stopped)
        check(xml, enter(xml, name), name);
}

static void on_end(void *user, const char *name)
{
    clv_xml *xml = user;
    if (!xml->parser->has_stopped)
        check(xml, leave(xml), name);
}

static void on_text(void *user, const char *text, int length)
{
    clv_xml *xml = user;
    const clv_xml_parser *parser = xml->parser;
    const clv_xml_rule *rule = parser->depth ? parser->open[parser->depth - 1] : NULL;
    if (parser->has_stopped || !rule || !rule->keeps_text)
        return;
    size_t count = xml->text.count + (size_t)length;
    if (!clv_array_reserve(xml->context, &xml->text, count + 1)) {
        check(xml, clv_fail_memory(xml->error), NULL);
        return;
    }
    memcpy(xml->text.items + xml->text.count, text, (size_t)length);
    xml->text.count = count;
}

// Its entities could multiply the text past any limit on the file's size.
static void on_doctype(void *user, const char *name, const char *system, const char *public,
                       int has_definitions)
{
    (void)name, (void)system, (void)public;
    clv_xml *xml = user;
    check(xml, !has_definitions || clv_fail(xml->error, CLV_ERROR_FORMAT, "a DTD is not allowed"),
          NULL);
}

// The document -----------------------------------------------------------------------------------

bool clv_xml_begin(clv_xml *xml)
{
    clv_xml_parser *parser = xml->parser = clv_alloc_zero(xml->context, 1, sizeof *parser);
    if (!parser)
        return clv_fail_memory(xml->error);
    if (!load_expat(&parser->lib, xml->error))
        return false;
    parser->expat = parser->lib.XML_ParserCreate(NULL);
    if (!parser->expat)
        return clv_fail_memory(xml->error);
    parser->lib.XML_SetUserData(parser->expat, xml);
    parser->lib.XML_SetElementHandler(parser->expat, on_start, on_end);
    parser->lib.XML_SetCharacterDataHandler(parser->expat, on_text);
    parser->lib.XML_SetStartDoctypeDeclHandler(parser->expat, on_doctype);
    return true;
}

static bool parse_waiting(clv_xml *xml, bool is_last)
{
    clv_xml_parser *parser = xml->parser;
    int size = (int)parser->waiting.count;
    parser->given += size;
    parser->waiting.count = 0;
    if (parser->lib.XML_Parse(parser->expat, parser->waiting.items, size, is_last) ||
        parser->has_stopped)
        return !parser->has_failed;
    enum XML_Error code = parser->lib.XML_GetErrorCode(parser->expat);
    if (code == XML_ERROR_NO_MEMORY)
        return clv_fail_memory(xml->error);
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN)
        clv_error_set(xml->error, CLV_ERROR_FORMAT, "the file is cut short");
    else
        clv_error_set(xml->error, CLV_ERROR_FORMAT, "the XML is damaged: %s",
                      parser->lib.XML_ErrorString(code));
    prefix_line(xml);
    return false;
}

// expat scans an unfinished tag anew with each piece. To keep that linear, no piece is shorter than
// what it has left over.
static bool take_piece(void *user, const void *bytes, size_t count, clv_error *error)
{
    clv_xml *xml = user;
    clv_xml_parser *parser = xml->parser;
    for (size_t done = 0, size; done < count && !parser->has_stopped; done += size) {
        size = CLV_MIN(count - done, PIECE_BYTES);
        if (!clv_array_reserve(xml->context, &parser->waiting, parser->waiting.count + size))
            return clv_fail_memory(error);
        memcpy(parser->waiting.items + parser->waiting.count, (const char *)bytes + done, size);
        parser->waiting.count += size;
        int64_t position = parser->lib.XML_GetCurrentByteIndex(parser->expat);
        int64_t left_over = position < 0 ? 0 : parser->given - position;
        if (left_over > MAX_TAG_BYTES)
            return clv_fail(error, CLV_ERROR_LIMIT, "a tag is past the limit of %d bytes",
                            MAX_TAG_BYTES);
        if ((int64_t)parser->waiting.count >= left_over && !parse_waiting(xml, false))
            return false;
    }
    return true;
}

clv_writer clv_xml_writer(clv_xml *xml)
{
    return (clv_writer){take_piece, xml};
}

bool clv_xml_end(clv_xml *xml, bool ok)
{
    clv_xml_parser *parser = xml->parser;
    ok = ok && (parser->has_stopped || parse_waiting(xml, true));
    if (parser && parser->expat)
        parser->lib.XML_ParserFree(parser->expat);
    if (parser)
        clv_array_free(xml->context, &parser->waiting);
    clv_free(xml->context, parser);
    clv_array_free(xml->context, &xml->text);
    clv_names_free(xml->context, &xml->foreign_prefixes);
    return ok;
}

size_t clv_xml_stop(clv_xml *xml)
{
    clv_xml_parser *parser = xml->parser;
    size_t end = (size_t)parser->lib.XML_GetCurrentByteIndex(parser->expat) +
                 (size_t)parser->lib.XML_GetCurrentByteCount(parser->expat);
    parser->has_stopped = true;
    parser->lib.XML_StopParser(parser->expat, XML_FALSE);
    return end;
}

int clv_xml_parent(const clv_xml *xml)
{
    return xml->parser->open[xml->parser->depth - 1]->parent;
}

// Attributes -------------------------------------------------------------------------------------

const char *clv_xml_attribute(const clv_xml *xml, const char *name)
{
    bool any_prefix = *name == ':';
    for (const char **at = xml->attributes; *at; at += 2) {
        const char *own = any_prefix ? local_name(xml, *at) : *at;
        if (own && same_name(own, name + any_prefix))
            return at[1];
    }
    return NULL;
}

void clv_xml_report(clv_xml *xml, const char *name, const char *wanted)
{
    const char *text = clv_xml_attribute(xml, name);
    name += *name == ':';
    if (text)
        clv_error_set(xml->error, CLV_ERROR_FORMAT, "%s: expected %s, not \"%.60s\"", name, wanted,
                      text);
    else
        clv_error_set(xml->error, CLV_ERROR_FORMAT, "it lacks %s", name);
}

// expat has made a space of each tab and line break.
static const char *skip_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

bool clv_xml_number(clv_xml *xml, const char *name, double *value)
{
    const char *text = clv_xml_attribute(xml, name);
    const char *end = text ? clv_parse_number(skip_spaces(text), value) : NULL;
    return (end && !*skip_spaces(end)) || clv_xml_unexpected(xml, name, "a number");
}

bool clv_xml_index(clv_xml *xml, const char *name, uint32_t *value)
{
    int64_t whole;
    const char *text = clv_xml_attribute(xml, name);
    const char *end = text ? clv_parse_integer(skip_spaces(text), &whole) : NULL;
    if (!end || *skip_spaces(end) || whole < 0 || whole > INT32_MAX)
        return clv_xml_unexpected(xml, name, "a whole number from 0 to 2147483647");
    *value = (uint32_t)whole;
    return true;
}

bool clv_xml_number_or(clv_xml *xml, const char *name, double fallback, double *value)
{
    *value = fallback;
    return !clv_xml_attribute(xml, name) || clv_xml_number(xml, name, value);
}

bool clv_xml_index_or(clv_xml *xml, const char *name, uint32_t fallback, uint32_t *value)
{
    const char *text = clv_xml_attribute(xml, name);
    *value = fallback;
    return !text || !*text || clv_xml_index(xml, name, value);
}

bool clv_xml_choice(clv_xml *xml, const char *name, const char *const *choices, int *choice)
{
    const char *text = clv_xml_attribute(xml, name);
    if (!text || clv_choose(text, choices, choice, xml->error))
        return true;
    xml->error->code = CLV_ERROR_FORMAT;
    clv_error_prefix(xml->error, "%s", name + (*name == ':'));
    return false;
}

bool clv_xml_numbers(clv_xml *xml, const char *name, clv_xml_number_list *numbers)
{
    const char *at = clv_xml_attribute(xml, name);
    numbers->count = 0;
    while (at && *(at = skip_spaces(at))) {
        double number;
        at = clv_parse_number(at, &number);
        if (!at || (*at && *at != ' ') || !isfinite(number))
            return clv_xml_unexpected(xml, name, "a list of numbers");
        if (!clv_array_push(xml->context, numbers, number))
            return clv_fail_memory(xml->error);
    }
    return true;
}
