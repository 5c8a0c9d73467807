#include "import/read_ahead.h"

#include "base/pool.h"

#include <assert.h>

enum {
    CHUNK_BYTES = 1 << 15,
    CHUNKS_A_THREAD = 8, // What comes of them is still in the cache when the parser takes it.
    MOST_MISSES = 16,    // After so many lines that start no record, a chunk is left to the parser.
};

// Chunks -----------------------------------------------------------------------------------------

static void *chunk_of(const clv_text_window *window, size_t index)
{
    return (char *)window->chunks + index * window->chunk_size;
}

static void read_chunk(void *data, size_t index, int worker)
{
    (void)worker;
    clv_text_window *window = data;
    size_t size = (size_t)(window->end - window->start);
    const char *at = window->start + CLV_MIN(index * CHUNK_BYTES, size);
    const char *limit = window->start + CLV_MIN((index + 1) * CHUNK_BYTES, size);
    at = index > 0 ? clv_next_line(at - 1, limit) : at; // The parser stands at the first.
    if (!window->read(window->data, chunk_of(window, index), at, limit))
        window->lacked_memory = true;
}

static bool move_window(clv_text_window *window, const char *at)
{
    if (!window->chunks) {
        size_t count = CLV_MIN((size_t)(window->end - at) / CHUNK_BYTES + 1,
                               CHUNKS_A_THREAD * (size_t)clv_thread_count(window->context));
        window->chunks = clv_alloc_zero(window->context, count, window->chunk_size);
        if (!window->chunks)
            return false;
        window->chunk_count = count;
    }
    window->start = at;
    clv_parallel_for(window->context, window->chunk_count, read_chunk, window);
    return !window->lacked_memory;
}

void *clv_text_chunk_at(clv_text_window *window, const char *at)
{
    assert(!window->start || at >= window->start);
    bool is_covered =
        window->start && (size_t)(at - window->start) < window->chunk_count * CHUNK_BYTES;
    if (!is_covered && !move_window(window, at))
        return NULL;
    return chunk_of(window, (size_t)(at - window->start) / CHUNK_BYTES);
}

// Records ----------------------------------------------------------------------------------------

typedef struct record_chunk {
    CLV_ARRAY(clv_text_record) records;
    clv_numbers numbers; // Of each record in turn.
    size_t records_passed;
} record_chunk;

// Trying from each piece of a line that backslashes join would take quadratic time.
static bool continues_line(const clv_text_window *window, const char *at)
{
    ptrdiff_t before = at - window->start;
    return before >= 2 && (at[-2] == '\\' || (before >= 3 && at[-2] == '\r' && at[-3] == '\\'));
}

// Each try has a scanner that starts with it, so that a failure has no lines to count.
static bool try_record(const clv_text_records *all, record_chunk *chunk, const char **at,
                       clv_error *error)
{
    clv_context *context = all->window.context;
    clv_scanner text = {*at, *at, all->window.end, error};
    size_t first = chunk->numbers.count;
    if (continues_line(&all->window, *at) || !clv_scan_more(&text))
        return false;
    const char *start = text.at;
    if (!all->parse(context, &text, &chunk->numbers)) {
        chunk->numbers.count = first;
        return false;
    }
    *at = text.at;
    clv_text_record record = {start, text.at, NULL, chunk->numbers.count - first};
    return clv_array_push(context, &chunk->records, record) || clv_fail_memory(error);
}

static bool read_records(void *data, void *shared, const char *at, const char *limit)
{
    record_chunk chunk = *(record_chunk *)shared; // A copy shares no cache line with the next.
    chunk.records.count = chunk.numbers.count = chunk.records_passed = 0;
    clv_error error = {0};
    // Records point into it, even those with no numbers.
    if (!clv_array_reserve(((clv_text_records *)data)->window.context, &chunk.numbers, 1))
        return false;
    for (int misses = 0; at < limit && misses < MOST_MISSES && error.code != CLV_ERROR_MEMORY;) {
        misses = try_record(data, &chunk, &at, &error) ? 0 : misses + 1;
        at = clv_next_line(at, limit);
    }
    for (size_t i = 0, first = 0; i < chunk.records.count; first += chunk.records.items[i++].count)
        chunk.records.items[i].numbers = chunk.numbers.items + first;
    *(record_chunk *)shared = chunk;
    return error.code != CLV_ERROR_MEMORY;
}

void clv_text_records_open(clv_text_records *records, clv_context *context, const char *end,
                           clv_record_parser *parse)
{
    *records = (clv_text_records){.window = {.context = context,
                                             .end = end,
                                             .read = read_records,
                                             .data = records,
                                             .chunk_size = sizeof(record_chunk)},
                                  .parse = parse};
}

bool clv_text_record_at(clv_text_records *records, const char *at, const clv_text_record **record)
{
    record_chunk *chunk = clv_text_chunk_at(&records->window, at);
    if (!chunk)
        return false;
    const clv_text_record *all = chunk->records.items;
    size_t next = chunk->records_passed;
    while (next < chunk->records.count && all[next].start < at)
        next++;
    chunk->records_passed = next;
    *record = next < chunk->records.count && all[next].start == at ? &all[next] : NULL;
    return true;
}

void clv_text_records_close(clv_text_records *records)
{
    clv_context *context = records->window.context;
    record_chunk *chunks = records->window.chunks;
    for (size_t i = 0; i < records->window.chunk_count; i++) {
        clv_array_free(context, &chunks[i].records);
        clv_array_free(context, &chunks[i].numbers);
    }
    clv_free(context, chunks);
    *records = (clv_text_records){0};
}
