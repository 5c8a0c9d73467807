#include "base/sort.h"

#include "base/pool.h"
#include "base/vector.h"

enum { FEW_PAIRS = 48, PAIRS_IN_CACHE = 32768, DIGITS = 4, DIGIT_VALUES = 256 };

static void insertion_sort(uint64_t *pairs, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t pair = pairs[i];
        size_t place = i;
        for (; place > 0 && pairs[place - 1] >> 32 > pair >> 32; place--)
            pairs[place] = pairs[place - 1];
        pairs[place] = pair;
    }
}

static uint8_t digit_of(uint64_t pair, int digit)
{
    return (uint8_t)(pair >> (32 + 8 * digit));
}

void clv_sort_keyed(uint64_t *pairs, uint64_t *spare, size_t count)
{
    if (count <= FEW_PAIRS) {
        insertion_sort(pairs, count);
        return;
    }
    size_t places[DIGITS][DIGIT_VALUES] = {0};
    for (size_t i = 0; i < count; i++)
        for (int digit = 0; digit < DIGITS; digit++)
            places[digit][digit_of(pairs[i], digit)]++;

    uint64_t *from = pairs, *to = spare;
    for (int digit = 0; digit < DIGITS; digit++) {
        size_t *place = places[digit];
        if (place[digit_of(from[0], digit)] == count)
            continue; // Every key has the same digit here.
        for (size_t value = 0, start = 0; value < DIGIT_VALUES; value++) {
            size_t tally = place[value];
            place[value] = start;
            start += tally;
        }
        for (size_t i = 0; i < count; i++)
            to[place[digit_of(from[i], digit)]++] = from[i];
        uint64_t *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != pairs)
        memcpy(pairs, from, count * sizeof *pairs);
}

// Pairs are dealt into `spare` by their top digit, and each bucket is then sorted by itself.
typedef struct bucket_sort {
    uint64_t *pairs, *spare;
    uint32_t places[CLV_MAX_SLICES][DIGIT_VALUES];
    uint32_t starts[DIGIT_VALUES + 1];
} bucket_sort;

static void count_slice(void *data, clv_slice slice)
{
    bucket_sort *job = data;
    uint32_t *counts = memset(job->places[slice.index], 0, sizeof *job->places);
    for (size_t i = slice.first; i < slice.end; i++)
        counts[digit_of(job->pairs[i], DIGITS - 1)]++;
}

static void deal_slice(void *data, clv_slice slice)
{
    bucket_sort *job = data;
    uint32_t *places = job->places[slice.index];
    for (size_t i = slice.first; i < slice.end; i++)
        job->spare[places[digit_of(job->pairs[i], DIGITS - 1)]++] = job->pairs[i];
}

static void sort_bucket(void *data, size_t bucket, int worker)
{
    (void)worker;
    const bucket_sort *job = data;
    size_t first = job->starts[bucket], count = job->starts[bucket + 1] - first;
    clv_sort_keyed(job->spare + first, job->pairs + first, count);
    memcpy(job->pairs + first, job->spare + first, count * sizeof *job->pairs);
}

void clv_sort_keyed_in_parallel(clv_context *context, uint64_t *pairs, uint64_t *spare,
                                uint32_t count)
{
    if (count <= PAIRS_IN_CACHE) {
        clv_sort_keyed(pairs, spare, count);
        return;
    }
    bucket_sort job = {.pairs = pairs, .spare = spare};
    size_t slices = clv_parallel_slices(context, count, count_slice, &job);
    for (uint32_t bucket = 0, start = 0; bucket < DIGIT_VALUES; job.starts[++bucket] = start)
        for (size_t slice = 0; slice < slices; slice++) {
            uint32_t tally = job.places[slice][bucket];
            job.places[slice][bucket] = start;
            start += tally;
        }
    clv_parallel_slices(context, count, deal_slice, &job);
    clv_parallel_for(context, DIGIT_VALUES, sort_bucket, &job);
}

void clv_sort_indices(uint32_t *indices, uint32_t *spare, size_t count, clv_index_order *compare,
                      void *data)
{
    uint32_t *from = indices, *to = spare;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t start = 0; start < count; start += 2 * run) {
            size_t middle = CLV_MIN(start + run, count), end = CLV_MIN(start + 2 * run, count);
            for (size_t i = start, left = start, right = middle; i < end; i++) {
                bool take_left =
                    right == end || (left < middle && compare(data, from[left], from[right]) <= 0);
                to[i] = from[take_left ? left++ : right++];
            }
        }
        uint32_t *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != indices)
        memcpy(indices, from, count * sizeof *indices);
}
