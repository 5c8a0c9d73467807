// Check tests that register themselves, and what nearly all of them need. Each runs in a process
// of its own, from the root of the repository. CK_RUN_CASE=name runs one.
#ifndef CLV_TESTS_TEST_H
#define CLV_TESTS_TEST_H

#include "support/random.h"

#include <check.h>
#include <cleave/base.h>

void test_register(const TTest *test, int runs);

// A test that runs `runs` times, with `_i` counting from 0. Its body follows.
#define LOOP_TEST(name, runs)                                                                      \
    static const TTest *name;                                                                      \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(name, (int)(runs));                                                          \
    }                                                                                              \
    START_TEST(name)

#define TEST(name) LOOP_TEST(name, 1)

// For a call that was given `&test_error`: fails with its message if the result is false or NULL.
extern clv_error test_error;
#define assert_ok(call) ck_assert_msg(call, "%s: %s", #call, test_error.message)

// The opposite: it must fail with this code, and with these words in its message.
#define assert_fails(call, expected, words)                                                        \
    do {                                                                                           \
        ck_assert(!(call));                                                                        \
        ck_assert_int_eq(test_error.code, expected);                                               \
        ck_assert_msg(strstr(test_error.message, words), "%s", test_error.message);                \
    } while (0)

// A context that is destroyed when the test ends.
clv_context *test_context(void);

// A path in a folder that is removed when the test ends. The string lasts until then too.
const char *test_path(const char *name);

// Writes a file at test_path(name), which it returns.
const char *test_write(const char *name, const void *bytes, size_t size);
const char *test_write_text(const char *name, const char *text);

#endif
