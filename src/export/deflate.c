// Two passes: the first counts the symbols, and the second writes them in the best code for those
// counts.
#include "export/deflate.h"

#include "base/sort.h"
#include "base/vector.h"
#include "export/lz77.h"

#include <assert.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bits are written a word at a time");

enum {
    WORD = sizeof(uint64_t),
    END_OF_BLOCK = 256,
    SYMBOLS = 286, // The bytes, the end, and the lengths of matches.
    SHORTEST_MATCH = 3,
    LONGEST_MATCH = CLV_LONGEST_MATCH,
    DISTANCE_SYMBOLS = 30,
    MAX_CODE_BITS = 14, // So that four codes and seven waiting bits fit in a word.
    HEADER_SYMBOLS = 19,
    MAX_HEADER_CODE_BITS = 7,
    MAX_FRAMING_BYTES = 320, // The header and the end of a block.
    ADLER_MODULUS = 65521,
};

// Huffman codes ----------------------------------------------------------------------------------

typedef struct huffman_code {
    uint8_t lengths[SYMBOLS];
    uint16_t bits[SYMBOLS]; // Reversed, as they are written.
} huffman_code;

// Huffman's algorithm with two queues (van Leeuwen, 1976). `leaves` are clv_keyed() counts and
// symbols, in rising order. Returns the longest length.
static int find_lengths(const uint64_t *leaves, int count, uint8_t *lengths)
{
    uint32_t weights[2 * SYMBOLS] = {0};
    uint16_t parents[2 * SYMBOLS] = {0}, depths[2 * SYMBOLS] = {0};
    for (int i = 0; i < count; i++)
        weights[i] = (uint32_t)(leaves[i] >> 32);
    int root = 2 * count - 2, longest = 0;
    for (int node = count, leaf = 0, inner = count; node <= root; node++)
        for (int i = 0; i < 2; i++) {
            bool takes_leaf = leaf < count && (inner == node || weights[leaf] <= weights[inner]);
            int child = takes_leaf ? leaf++ : inner++;
            parents[child] = (uint16_t)node;
            weights[node] += weights[child];
        }
    for (int node = root - 1; node >= 0; node--)
        depths[node] = depths[parents[node]] + 1;
    for (int i = 0; i < count; i++) {
        lengths[(uint32_t)leaves[i]] = (uint8_t)depths[i];
        longest = CLV_MAX(longest, depths[i]);
    }
    return longest;
}

// The canonical code of RFC 1951, section 3.2.2.
static void assign_bits(huffman_code *code, int symbols)
{
    uint32_t of_length[MAX_CODE_BITS + 1] = {0}, next[MAX_CODE_BITS + 1] = {0};
    for (int symbol = 0; symbol < symbols; symbol++)
        of_length[code->lengths[symbol]]++;
    for (int length = 2; length <= MAX_CODE_BITS; length++)
        next[length] = 2 * (next[length - 1] + of_length[length - 1]);
    for (int symbol = 0; symbol < symbols; symbol++) {
        uint32_t bits = next[code->lengths[symbol]]++, reversed = 0;
        for (int i = 0; i < code->lengths[symbol]; i++)
            reversed = reversed << 1 | (bits >> i & 1);
        code->bits[symbol] = (uint16_t)reversed;
    }
}

static void make_code(const uint32_t *counts, int symbols, int max_bits, huffman_code *code)
{
    *code = (huffman_code){0};
    uint64_t leaves[SYMBOLS], spare[SYMBOLS];
    int count = 0;
    for (int symbol = 0; symbol < symbols; symbol++)
        if (counts[symbol])
            leaves[count++] = clv_keyed(counts[symbol], (uint32_t)symbol);
    assert(count >= 2);
    clv_sort_keyed(leaves, spare, (size_t)count);
    // Raising the rarest counts makes the tree shallower, and keeps the order.
    for (uint32_t least = 2; find_lengths(leaves, count, code->lengths) > max_bits; least *= 2)
        for (int i = 0; i < count && leaves[i] >> 32 < least; i++)
            leaves[i] = clv_keyed(least, (uint32_t)leaves[i]);
    assign_bits(code, symbols);
}

// Matches ----------------------------------------------------------------------------------------

static uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, WORD);
    return word;
}

// The bytes from `at` on, in whole words, that repeat the one before it.
static inline size_t run_at(const uint8_t *bytes, size_t at, size_t size)
{
    size_t end = at;
    while (at > 0 && end + WORD <= size && word_at(bytes + end) == word_at(bytes + end - 1))
        end += WORD;
    return end - at;
}

typedef struct deflate_match {
    uint32_t length, symbol, extra, extra_bits;
} deflate_match;

// See RFC 1951, section 3.2.5.
static inline deflate_match code_length(uint32_t length)
{
    if (length == LONGEST_MATCH)
        return (deflate_match){LONGEST_MATCH, SYMBOLS - 1, 0, 0};
    uint32_t excess = length - SHORTEST_MATCH;
    uint32_t extra_bits = 29 - (uint32_t)__builtin_clz(excess | 4); // Four symbols to a doubling.
    return (deflate_match){length, END_OF_BLOCK + 1 + 4 * extra_bits + (excess >> extra_bits),
                           excess & ((1U << extra_bits) - 1), extra_bits};
}

static deflate_match code_distance(uint32_t distance)
{
    uint32_t excess = distance - 1;
    uint32_t extra_bits = 30 - (uint32_t)__builtin_clz(excess | 2); // Two symbols to a doubling.
    return (deflate_match){distance, 2 * extra_bits + (excess >> extra_bits),
                           excess & ((1U << extra_bits) - 1), extra_bits};
}

// The first match of a run, which leaves enough for another.
static inline deflate_match match_for(size_t run)
{
    if (run >= LONGEST_MATCH + SHORTEST_MATCH)
        return code_length(LONGEST_MATCH);
    return code_length((uint32_t)(run <= LONGEST_MATCH ? run : run - SHORTEST_MATCH));
}

// Counting ---------------------------------------------------------------------------------------

typedef struct symbol_counts {
    uint32_t counts[SYMBOLS];
    size_t other_bits; // The extra bits of lengths, and the distances.
    uint32_t adler;
} symbol_counts;

static void count_symbols(const uint8_t *bytes, size_t size, symbol_counts *found)
{
    *found = (symbol_counts){.counts[END_OF_BLOCK] = 1};
    // Neighbours are often equal. With a table each, none waits for the other's increment.
    uint32_t literals[WORD][END_OF_BLOCK] = {{0}};
    uint64_t sum = 1, sum_of_sums = 0;
    size_t at = 0;
    while (at + WORD <= size) {
        size_t run = run_at(bytes, at, size);
        if (!run) {
#pragma GCC unroll 8
            for (size_t i = 0; i < WORD; i++) {
                uint8_t byte = bytes[at + i];
                literals[i][byte]++;
                sum_of_sums += sum += byte;
            }
            at += WORD;
            continue;
        }
        sum_of_sums += sum * run + bytes[at] * (run * (run + 1) / 2);
        sum += bytes[at] * run;
        for (at += run; run;) {
            deflate_match match = match_for(run);
            found->counts[match.symbol]++;
            found->other_bits += match.extra_bits + 1;
            run -= match.length;
        }
    }
    for (; at < size; at++) {
        literals[0][bytes[at]]++;
        sum_of_sums += sum += bytes[at];
    }
    for (size_t i = 0; i < WORD; i++)
        for (int byte = 0; byte < END_OF_BLOCK; byte++)
            found->counts[byte] += literals[i][byte];
    found->adler = (uint32_t)(sum_of_sums % ADLER_MODULUS << 16 | sum % ADLER_MODULUS);
}

// Writing ----------------------------------------------------------------------------------------

typedef struct bit_writer {
    uint8_t *at; // There is always room for a word.
    uint64_t waiting;
    uint32_t count;
} bit_writer;

static inline void put_bits(bit_writer *out, uint64_t bits, uint32_t count)
{
    out->waiting |= bits << out->count;
    out->count += count;
    memcpy(out->at, &out->waiting, WORD);
    out->at += out->count / 8;
    out->waiting >>= out->count & ~7U;
    out->count %= 8;
}

static inline void put_symbol(bit_writer *out, const huffman_code *code, uint32_t symbol)
{
    put_bits(out, code->bits[symbol], code->lengths[symbol]);
}

static inline void put_four_bytes(bit_writer *out, const huffman_code *code, const uint8_t *bytes)
{
    uint64_t bits = 0;
    uint32_t count = 0;
#pragma GCC unroll 4
    for (int i = 3; i >= 0; i--) {
        bits = bits << code->lengths[bytes[i]] | code->bits[bytes[i]];
        count += code->lengths[bytes[i]];
    }
    put_bits(out, bits, count);
}

// The lengths of both codes, themselves in a Huffman code. See RFC 1951, section 3.2.7.
static void put_header(bit_writer *out, const huffman_code *code, const uint8_t *distance_lengths,
                       uint32_t distance_count, bool last)
{
    enum { DYNAMIC_CODES = 2, ZEROS = 18, FEWEST_ZEROS = 11, MOST_ZEROS = 138 };
    static const uint8_t order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    uint32_t counts[HEADER_SYMBOLS] = {[ZEROS] = 1};
    for (uint32_t symbol = 0; symbol < distance_count; symbol++)
        counts[distance_lengths[symbol]]++;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        counts[code->lengths[symbol]]++;
    huffman_code lengths;
    make_code(counts, HEADER_SYMBOLS, MAX_HEADER_CODE_BITS, &lengths);

    put_bits(out, last, 1);
    put_bits(out, DYNAMIC_CODES, 2);
    put_bits(out, SYMBOLS - 257, 5);
    put_bits(out, distance_count - 1, 5);
    put_bits(out, HEADER_SYMBOLS - 4, 4);
    for (int i = 0; i < HEADER_SYMBOLS; i++)
        put_bits(out, lengths.lengths[order[i]], 3);
    for (uint32_t symbol = 0; symbol < SYMBOLS;) {
        uint32_t zeros = 0;
        while (symbol + zeros < SYMBOLS && zeros < MOST_ZEROS && !code->lengths[symbol + zeros])
            zeros++;
        if (zeros < FEWEST_ZEROS) {
            put_symbol(out, &lengths, code->lengths[symbol++]);
            continue;
        }
        put_symbol(out, &lengths, ZEROS);
        put_bits(out, zeros - FEWEST_ZEROS, 7);
        symbol += zeros;
    }
    for (uint32_t symbol = 0; symbol < distance_count; symbol++)
        put_symbol(out, &lengths, distance_lengths[symbol]);
}

// The writer goes by value, so that it stays in registers.
static bit_writer put_symbols(bit_writer out, const huffman_code *code, const uint8_t *bytes,
                              size_t size)
{
    size_t at = 0;
    while (at + WORD <= size) {
        size_t run = run_at(bytes, at, size);
        if (!run) {
            put_four_bytes(&out, code, bytes + at);
            put_four_bytes(&out, code, bytes + at + 4);
            at += WORD;
        }
        for (at += run; run;) {
            deflate_match match = match_for(run);
            put_symbol(&out, code, match.symbol);
            put_bits(&out, match.extra, match.extra_bits + 1); // And the distance.
            run -= match.length;
        }
    }
    for (; at < size; at++)
        put_symbol(&out, code, bytes[at]);
    put_symbol(&out, code, END_OF_BLOCK);
    return out;
}

// Any block but the last gets there by way of an empty stored block.
static void end_on_a_byte(bit_writer *out, bool last)
{
    put_bits(out, 0, last ? 0 : 3);
    put_bits(out, 0, -out->count % 8);
    if (!last)
        put_bits(out, 0xFFFF0000U, 32);
}

static size_t count_bits(const uint32_t *counts, const huffman_code *code, int symbols)
{
    size_t bits = 0;
    for (int symbol = 0; symbol < symbols; symbol++)
        bits += (size_t)counts[symbol] * code->lengths[symbol];
    return bits;
}

clv_deflated clv_deflate(clv_context *context, const uint8_t *bytes, size_t size, bool last)
{
    assert(size > 0 && size <= CLV_MAX_DEFLATE_BYTES);
    symbol_counts found;
    count_symbols(bytes, size, &found);
    huffman_code code;
    make_code(found.counts, SYMBOLS, MAX_CODE_BITS, &code);
    size_t bits = found.other_bits + count_bits(found.counts, &code, SYMBOLS);

    uint8_t *start = clv_alloc(context, bits / 8 + MAX_FRAMING_BYTES + WORD, 1);
    if (!start)
        return (clv_deflated){0};
    bit_writer out = {.at = start};
    put_header(&out, &code, (const uint8_t[]){1}, 1, last); // The only distance is 1.
    out = put_symbols(out, &code, bytes, size);
    end_on_a_byte(&out, last);
    return (clv_deflated){start, (size_t)(out.at - start), found.adler};
}

// Text -------------------------------------------------------------------------------------------

// Returns how many bits the tokens take in these codes.
static size_t make_token_codes(const clv_lz77_token *tokens, size_t count, huffman_code *code,
                               huffman_code *distances)
{
    uint32_t counts[SYMBOLS] = {[END_OF_BLOCK] = 1}, distance_counts[DISTANCE_SYMBOLS] = {1, 1};
    size_t extra_bits = 0;
    for (const clv_lz77_token *token = tokens; token < tokens + count; token++) {
        if (!token->distance) {
            counts[token->length_or_byte]++;
            continue;
        }
        deflate_match length = code_length(token->length_or_byte),
                      distance = code_distance(token->distance);
        counts[length.symbol]++;
        distance_counts[distance.symbol]++;
        extra_bits += length.extra_bits + distance.extra_bits;
    }
    make_code(counts, SYMBOLS, MAX_CODE_BITS, code);
    make_code(distance_counts, DISTANCE_SYMBOLS, MAX_CODE_BITS, distances);
    return extra_bits + count_bits(counts, code, SYMBOLS) +
           count_bits(distance_counts, distances, DISTANCE_SYMBOLS);
}

static void put_match(bit_writer *out, const huffman_code *code, deflate_match match)
{
    put_symbol(out, code, match.symbol);
    put_bits(out, match.extra, match.extra_bits);
}

clv_deflated clv_deflate_text(clv_context *context, const uint8_t *bytes, size_t size, bool last)
{
    assert(size > 0 && size <= CLV_MAX_DEFLATE_BYTES);
    size_t count;
    clv_lz77_token *tokens = clv_lz77_parse(context, bytes, size, &count);
    if (!tokens)
        return (clv_deflated){0};
    huffman_code code, distances;
    size_t bits = make_token_codes(tokens, count, &code, &distances);
    clv_deflated block = {.bytes = clv_alloc(context, bits / 8 + MAX_FRAMING_BYTES + WORD, 1)};
    if (block.bytes) {
        bit_writer out = {.at = block.bytes};
        put_header(&out, &code, distances.lengths, DISTANCE_SYMBOLS, last);
        for (const clv_lz77_token *token = tokens; token < tokens + count; token++) {
            if (token->distance) {
                put_match(&out, &code, code_length(token->length_or_byte));
                put_match(&out, &distances, code_distance(token->distance));
            } else {
                put_symbol(&out, &code, token->length_or_byte);
            }
        }
        put_symbol(&out, &code, END_OF_BLOCK);
        end_on_a_byte(&out, last);
        block.size = (size_t)(out.at - block.bytes);
        block.adler = (uint32_t)adler32(1, bytes, (uInt)size);
    }
    clv_free(context, tokens);
    return block;
}
