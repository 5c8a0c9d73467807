// Ziv and Lempel's 1977 method, with the hash chains and lazy matching of RFC 1951, section 4.
#include "export/lz77.h"

#include "base/vector.h"

enum {
    WORD = sizeof(uint64_t),
    SHORTEST_MATCH = 6, // A digit costs under 4 bits, so a shorter one would save nothing.
    HASH_BITS = 14,
    MOST_CANDIDATES = 12,
};

// Places count from 1, so that 0 ends a chain.
typedef struct match_finder {
    const uint8_t *bytes;
    size_t size, hashed;
    uint32_t latest[1 << HASH_BITS], earlier[CLV_MATCH_WINDOW];
} match_finder;

static uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, WORD);
    return word;
}

static uint32_t *chain_of(match_finder *job, size_t at)
{
    uint64_t start = word_at(job->bytes + at) << 8 * (WORD - SHORTEST_MATCH);
    return &job->latest[start * 0x9E3779B97F4A7C15U >> (64 - HASH_BITS)];
}

static size_t common_length(const uint8_t *a, const uint8_t *b, size_t most)
{
    size_t length = 0;
    for (; length + WORD <= most; length += WORD) {
        uint64_t difference = word_at(a + length) ^ word_at(b + length);
        if (difference)
            return length + (size_t)__builtin_ctzll(difference) / 8;
    }
    return length;
}

// All zero if there is none. `at` may not fall from call to call.
static clv_lz77_token longest_match(match_finder *job, size_t at)
{
    clv_lz77_token best = {0, 0};
    if (at + WORD > job->size)
        return best;
    for (; job->hashed < at; job->hashed++) {
        uint32_t *chain = chain_of(job, job->hashed);
        job->earlier[job->hashed % CLV_MATCH_WINDOW] = *chain;
        *chain = (uint32_t)job->hashed + 1;
    }
    size_t most = CLV_MIN(job->size - at, (size_t)CLV_LONGEST_MATCH);
    uint32_t place = *chain_of(job, at);
    for (int i = 0; i < MOST_CANDIDATES && place && at - place < CLV_MATCH_WINDOW; i++) {
        size_t from = place - 1, length = common_length(job->bytes + from, job->bytes + at, most);
        if (length >= SHORTEST_MATCH && length > best.length_or_byte)
            best = (clv_lz77_token){(uint16_t)length, (uint16_t)(at - from)};
        place = job->earlier[from % CLV_MATCH_WINDOW];
    }
    return best;
}

static size_t list_tokens(match_finder *job, clv_lz77_token *tokens)
{
    size_t count = 0;
    clv_lz77_token match = {0, 0};
    for (size_t at = 0; at < job->size;) {
        clv_lz77_token next = longest_match(job, at + 1);
        if (match.distance && match.length_or_byte >= next.length_or_byte) {
            tokens[count++] = match;
            at += match.length_or_byte;
            match = longest_match(job, at);
        } else {
            tokens[count++] = (clv_lz77_token){job->bytes[at++], 0};
            match = next;
        }
    }
    return count;
}

clv_lz77_token *clv_lz77_parse(clv_context *context, const uint8_t *bytes, size_t size,
                               size_t *count)
{
    match_finder *job = clv_alloc(context, 1, sizeof *job);
    clv_lz77_token *tokens = job ? clv_alloc(context, size, sizeof *tokens) : NULL;
    if (tokens) {
        job->bytes = bytes;
        job->size = size;
        job->hashed = 0;
        memset(job->latest, 0, sizeof job->latest);
        *count = list_tokens(job, tokens);
    }
    clv_free(context, job);
    return tokens;
}
