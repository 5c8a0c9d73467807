// Reading XML with expat, by a table of the elements that matter.
//
// Elements go by their local names. Prefixes are not resolved, since files in use have some that
// they never declare.
#ifndef CLV_IMPORT_XML_H
#define CLV_IMPORT_XML_H

#include "import/import.h"

enum { CLV_XML_DOCUMENT, CLV_XML_MAX_DEPTH = 256 };

typedef struct clv_xml clv_xml;
typedef bool clv_xml_handler(clv_xml *xml);

// An element with no rule is passed over, with all that it holds.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables read best in this order.
typedef struct clv_xml_rule {
    int parent; // The `state` of the element that holds it, or CLV_XML_DOCUMENT.
    const char *name;
    int state;              // The reader's own number for it, or 0 if it holds no elements.
    clv_xml_handler *start; // May read the attributes. Optional, as is the next.
    clv_xml_handler *end;
    bool keeps_text; // For `end`. The text of the elements within it is left out.
} clv_xml_rule;

// Fill in the first four members, and leave the rest zeroed.
struct clv_xml {
    clv_context *context;
    clv_error *error;
    const clv_xml_rule *rules; // Up to one with no name.
    void *user;

    const char **attributes;    // Names and values in turn, up to a NULL.
    CLV_ARRAY(char) text;       // With a zero byte after it.
    clv_names foreign_prefixes; // A handler may add some. What has one is passed over.
    struct clv_xml_parser *parser;
};

// The writer takes the document in pieces. A failure's message names the line.
bool clv_xml_begin(clv_xml *xml);
clv_writer clv_xml_writer(clv_xml *xml);

// Follows each clv_xml_begin(), with whether all went well, and frees what it holds.
bool clv_xml_end(clv_xml *xml, bool ok);

// For a `start` handler: reads no further, and gives the offset of the byte after the tag.
size_t clv_xml_stop(clv_xml *xml);

// For a `start` handler: the `state` of the element that holds this one.
int clv_xml_parent(const clv_xml *xml);

// The value of an attribute, or NULL. A name such as ":path" matches under any prefix.
const char *clv_xml_attribute(const clv_xml *xml, const char *name);

// These fail if the attribute is missing or malformed. An index is below 2^31.
bool clv_xml_number(clv_xml *xml, const char *name, double *value);
bool clv_xml_index(clv_xml *xml, const char *name, uint32_t *value);

// These take a missing attribute as the fallback, or as leaving `choice` alone.
bool clv_xml_number_or(clv_xml *xml, const char *name, double fallback, double *value);
bool clv_xml_index_or(clv_xml *xml, const char *name, uint32_t fallback, uint32_t *value);
bool clv_xml_choice(clv_xml *xml, const char *name, const char *const *choices, int *choice);

typedef CLV_ARRAY(double) clv_xml_number_list;

// Replaces `numbers` with an attribute's list, which is empty if it is missing.
bool clv_xml_numbers(clv_xml *xml, const char *name, clv_xml_number_list *numbers);

// Fails with what an attribute should have been.
void clv_xml_report(clv_xml *xml, const char *name, const char *wanted);
#define clv_xml_unexpected(xml, name, wanted) (clv_xml_report(xml, name, wanted), false)

#endif
