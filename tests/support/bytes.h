// Bytes in memory: those of a file, or those that a clv_writer was given.
#ifndef CLV_TESTS_BYTES_H
#define CLV_TESTS_BYTES_H

#include <cleave/base.h>

// Empty when zeroed. The memory is freed when the test ends.
typedef struct test_bytes {
    char *data; // Followed by a zero byte, so that text is a string. NULL until the first write.
    size_t size, capacity;
} test_bytes;

// Appends to `bytes`.
clv_writer test_writer(test_bytes *bytes);

// Keeps nothing, and so allocates nothing.
clv_writer test_null_writer(void);

test_bytes test_read(const char *path);

bool test_same_bytes(test_bytes a, test_bytes b);

#endif
