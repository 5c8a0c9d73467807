// The words of a .map file. What a character means depends on where it stands, since '{' may start
// a texture's name, so the parser asks for what it expects and there are no tokens.
#ifndef CLV_IMPORT_MAP_LEXER_H
#define CLV_IMPORT_MAP_LEXER_H

#include "base/error.h"

typedef struct clv_lexer {
    const char *at; // In text that ends with a zero byte.
    uint32_t line;
    char *strings; // Where the next name is copied to. It needs as much room as the text.
    clv_error *error;
    bool spans_lines; // A key and its value may.
} clv_lexer;

// Passes over spaces and comments, and returns the next character: 0 at the end.
char clv_lexer_peek(clv_lexer *lexer);

// Passes over `mark` if it comes next.
bool clv_lexer_accept(clv_lexer *lexer, char mark);

// Passes over a number if one comes next.
bool clv_lexer_accept_number(clv_lexer *lexer, double *value);

// The rest fail with a message that names the line, what was expected and what was found.
void clv_lexer_report(clv_lexer *lexer, const char *expected);
#define clv_lexer_fail(lexer, expected) (clv_lexer_report(lexer, expected), false)

bool clv_lexer_expect(clv_lexer *lexer, char mark);
bool clv_lexer_numbers(clv_lexer *lexer, double *values, int count);

// Numbers within a pair of brackets, such as "()".
bool clv_lexer_tuple(clv_lexer *lexer, const char brackets[2], double *values, int count);

// Text in quotes, or else all up to the next space.
bool clv_lexer_name(clv_lexer *lexer, const char *expected, const char **name);

#endif
