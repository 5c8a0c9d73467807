// Reading a text file word by word and line by line, with errors that name the line.
#ifndef CLV_IMPORT_SCANNER_H
#define CLV_IMPORT_SCANNER_H

#include "import/import.h"

// Lines end in LF, CRLF or CR, and a backslash just before the end joins the next line on. Between
// words, '#' starts a comment.
typedef struct clv_scanner {
    const char *at, *start, *end;
    clv_error *error;
} clv_scanner;

// A stretch of the text.
typedef struct clv_word {
    const char *text;
    size_t length;
} clv_word;

// For "%.*s" in a message, which has no room for a long word.
#define CLV_QUOTE(word) (int)CLV_MIN((word).length, 60), (word).text

// Starts after any byte-order mark. Binary data may follow the text.
clv_scanner clv_scan_header(clv_bytes file, clv_error *error);

// The same for a file that must be text throughout, but for a few zero bytes at its end.
bool clv_scan_text(clv_bytes file, clv_scanner *scanner, clv_error *error);

// Puts the current line's number before the message of a failed call, and returns false.
bool clv_scan_prefix_line(const clv_scanner *scanner);

// Fails with "expected `wanted`" and what stands there instead.
void clv_scan_report(clv_scanner *scanner, const char *wanted);

// Macros, so that static analysis can see the result.
#define clv_scan_unexpected(scanner, wanted) (clv_scan_report(scanner, wanted), false)
#define clv_scan_fail(scanner, ...)                                                                \
    (clv_error_set((scanner)->error, CLV_ERROR_FORMAT, __VA_ARGS__),                               \
     clv_scan_prefix_line(scanner), false)

static inline bool clv_ends_word(char c)
{
    return (unsigned char)c <= ' ';
}

// Moves to the line's next word. False if it has no more.
bool clv_scan_more(clv_scanner *scanner);

// Moves to the next word, on this line or a later one. False at the end of the file.
bool clv_scan_onward(clv_scanner *scanner);

// Moves to the start of the next line.
void clv_scan_skip_line(clv_scanner *scanner);

// The line's next word, which is empty if it has no more.
clv_word clv_scan_word(clv_scanner *scanner);

// Passes over the line's next word if it is `keyword`, in any letter case.
bool clv_scan_accept(clv_scanner *scanner, const char *keyword);

// The rest of the line as a name, without the spaces around it. A name such as "Material #2" may
// hold '#', so here only one that stands alone starts a comment.
clv_word clv_scan_rest(clv_scanner *scanner);

// Passes over the line's next word if it is a number, or else returns false and sets no error.
bool clv_scan_try_number(clv_scanner *scanner, double *value);

// These fail unless the line goes on with `count` numbers, or with a whole one.
bool clv_scan_numbers(clv_scanner *scanner, double *values, int count);
bool clv_scan_integer(clv_scanner *scanner, int64_t *value);

// Whether the scanner is in a last line that has no line break, as that of a cut file has not.
bool clv_scan_in_open_line(const clv_scanner *scanner);

// Compares in any letter case.
bool clv_word_is(clv_word word, const char *text);

// Copies a word into a string of `size` bytes, cut to fit.
void clv_word_copy(clv_word word, char *string, size_t size);

// The whole word as a string, which the caller frees; NULL when memory runs out.
char *clv_word_string(clv_context *context, clv_word word);

#endif
