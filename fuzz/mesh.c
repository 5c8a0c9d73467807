// The readers of glTF, OBJ, OFF, PLY and STL, chosen by the input's first byte, and then the search
// for twins.
#include "model.h"

#include "import/access.h"
#include "import/twins/twins.h"

static clv_reader *reader_for(char first)
{
    switch (first) {
    case '{':
    case 'g':
        return clv_read_gltf;
    case 'O':
    case 'C':
        return clv_read_off;
    case 'p':
        return clv_read_ply;
    case 's':
        return clv_read_stl;
    default:
        return clv_read_obj;
    }
}

static bool read_any(clv_load *load, clv_bytes file)
{
    load->path = load->file_path = "fuzz/seeds/mesh/input"; // Beside a material library.
    bool ok = clv_access_confine(load, false) && reader_for(*file.bytes)(load, file);
    fuzz_require(!ok || clv_settle_twins(load), load->error);
    clv_access_free(load->context, load->access);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_model(read_any, bytes, size);
    return 0;
}
