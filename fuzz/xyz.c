// The reader of point clouds in columns.
#include "model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_model(clv_read_xyz, bytes, size);
    return 0;
}
