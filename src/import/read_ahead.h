// Reading a large text on every core, ahead of its parser.
//
// Threads cannot know what state the parser will be in, so what they read is only a guess. The
// parser takes one if it starts where the parser stands, and reads all else itself. So neither the
// result nor any message depends on the threads.
#ifndef CLV_IMPORT_READ_AHEAD_H
#define CLV_IMPORT_READ_AHEAD_H

#include "import/scanner.h"

// Chunks -----------------------------------------------------------------------------------------

// Replaces the contents of `chunk`, which starts zeroed, by a guess at the lines that start from
// `at` up to `limit`. False when memory runs out.
typedef bool clv_chunk_reader(void *data, void *chunk, const char *at, const char *limit);

// The chunks of a stretch of the text, which are used again for the next. Set the first five.
typedef struct clv_text_window {
    clv_context *context;
    const char *end; // Of the text.
    clv_chunk_reader *read;
    void *data;
    size_t chunk_size; // Of the reader's struct.
    void *chunks;      // The caller frees it, and what each chunk holds.
    size_t chunk_count;
    const char *start;
    atomic_bool lacked_memory;
} clv_text_window;

// The chunk that covers `at`, which must never go back. NULL when memory runs out.
void *clv_text_chunk_at(clv_text_window *window, const char *at);

// The start of the next line, or else `limit`.
static inline const char *clv_next_line(const char *at, const char *limit)
{
    const char *line_feed = at < limit ? memchr(at, '\n', (size_t)(limit - at)) : NULL;
    return line_feed ? line_feed + 1 : limit;
}

// Records: a line or a few, that come to a list of numbers
// -----------------------------------------

typedef CLV_ARRAY(double) clv_numbers;

// Appends the numbers of the record at the scanner, and moves past it.
typedef bool clv_record_parser(clv_context *context, clv_scanner *text, clv_numbers *numbers);

typedef struct clv_text_record {
    const char *start, *end;
    const double *numbers;
    size_t count;
} clv_text_record;

typedef struct clv_text_records {
    clv_text_window window;
    clv_record_parser *parse;
} clv_text_records;

void clv_text_records_open(clv_text_records *records, clv_context *context, const char *end,
                           clv_record_parser *parse);

// Gives the record whose first word is at `at`, or NULL. It lasts until the next call, whose `at`
// must be no lower. False when memory runs out.
bool clv_text_record_at(clv_text_records *records, const char *at, const clv_text_record **record);

void clv_text_records_close(clv_text_records *records);

#endif
