// The DXF reader.
#include "model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_model(clv_read_dxf, bytes, size);
    return 0;
}
