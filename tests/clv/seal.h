// Forging a .clv file, for the tests and for the fuzzer.
#ifndef CLV_TESTS_CLV_SEAL_H
#define CLV_TESTS_CLV_SEAL_H

#include "compiled/file.h"
#include "compiled/file/format.h"

// Gives changed bytes the size and the checksum that they now need. False when memory runs out.
static inline bool reseal(clv_context *context, void *file, uint64_t size)
{
    char *bytes = file;
    uint32_t version;
    uint64_t checksum;
    memcpy(&version, bytes + CLV_MAGIC_BYTES, sizeof version);
    memcpy(bytes + CLV_HEADER_BYTES - sizeof size, &size, sizeof size);
    if (!clv_file_checksum(context, version, bytes, size - sizeof checksum, &checksum))
        return false;
    memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    return true;
}

#endif
