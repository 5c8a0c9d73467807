// meshopt's codecs and filters. Four bytes give the mode and filter, the stride and the count.
#include "fuzz.h"

#include "import/gltf/meshopt.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size < 4)
        return 0;
    clv_meshopt_stream stream = {.bytes = bytes + 4,
                                 .size = size - 4,
                                 .count = bytes[2] | (bytes[3] & 15) << 8,
                                 .stride = bytes[1] + 1U,
                                 .mode = bytes[0] % 3,
                                 .filter = bytes[0] / 3 % 5};
    if (!clv_meshopt_check(&stream, NULL))
        return 0;
    uint8_t *elements = malloc(stream.count * stream.stride);
    if (elements)
        clv_meshopt_decode(&stream, elements, NULL);
    free(elements);
    return 0;
}
