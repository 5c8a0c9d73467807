// Writing zip archives.
#ifndef CLV_TESTS_ZIP_H
#define CLV_TESTS_ZIP_H

#include "support/bytes.h"

typedef struct test_member {
    const char *name;
    const void *bytes;
    size_t size;          // 0 for a string.
    uint32_t stated_size; // To lie with; 0 for the truth.
} test_member;

// Deflates the members, up to one with no name.
test_bytes test_zip(const test_member *members);

#endif
