// Both kinds of VTK file: the legacy reader hands on what starts as XML does.
#include "model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_model(clv_read_vtk, bytes, size);
    return 0;
}
