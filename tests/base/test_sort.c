#include "base/sort.h"
#include "support/test.h"

#include <math.h>

enum { MOST = 3000 };
static const size_t counts[] = {0, 1, 7, 48, 49, MOST};

static int by_key(void *keys, uint32_t a, uint32_t b)
{
    const uint32_t *key = keys;
    return (key[a] > key[b]) - (key[a] < key[b]);
}

LOOP_TEST(both_sorts_keep_ties_in_order, sizeof counts / sizeof *counts)
{
    static uint64_t pairs[MOST], spare_pairs[MOST];
    static uint32_t keys[MOST], indices[MOST], spare_indices[MOST];
    uint64_t seed = 2;
    size_t count = counts[_i];
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint32_t)(test_random(&seed) % 20) * 0x0B010301U;
        pairs[i] = clv_keyed(keys[i], i);
        indices[i] = i;
    }
    clv_sort_keyed(pairs, spare_pairs, count);
    clv_sort_indices(indices, spare_indices, count, by_key, keys);
    for (size_t i = 0; i < count; i++) {
        ck_assert(i == 0 || pairs[i - 1] < pairs[i]);
        ck_assert_uint_eq((uint32_t)pairs[i], indices[i]);
    }
}

TEST(the_parallel_sort_gives_the_same_order)
{
    enum { COUNT = 50001 };
    static uint64_t pairs[2][COUNT], spare[COUNT];
    uint64_t seed = 4;
    for (uint32_t i = 0; i < COUNT; i++)
        pairs[0][i] = pairs[1][i] = clv_keyed((uint32_t)test_random(&seed) & 0xF1030107U, i);
    clv_sort_keyed(pairs[0], spare, COUNT);
    clv_sort_keyed_in_parallel(test_context(), pairs[1], spare, COUNT);
    ck_assert(memcmp(pairs[0], pairs[1], sizeof *pairs) == 0);
}

TEST(float_keys_order_as_floats_do)
{
    const float rising[] = {-INFINITY, -2, -1e-40F, 0, 1e-40F, 3, INFINITY};
    for (size_t i = 1; i < sizeof rising / sizeof *rising; i++)
        ck_assert_uint_lt(clv_float_key(rising[i - 1]), clv_float_key(rising[i]));
    ck_assert_uint_eq(clv_float_key(-0.0F), clv_float_key(0));
}
