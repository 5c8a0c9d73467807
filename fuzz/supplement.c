// What the library itself reads of the 3DS, LightWave and Collada files that Assimp has accepted.
#include "model.h"

#include "import/assimp/supplement.h"

static bool supplement(clv_load *load, clv_bytes file)
{
    clv_wire_camera camera = {0};
    clv_wire_light light = {0};
    clv_assimp_model model = {0};
    const char *extension = *file.bytes == 'F' ? "lwo" : *file.bytes == '<' ? "dae" : "3ds";
    bool ok = clv_array_push(load->context, &model.cameras, (clv_record){.body = &camera}) &&
              clv_array_push(load->context, &model.lights, (clv_record){.body = &light}) &&
              clv_assimp_supplement(load, extension, file, &model);
    clv_assimp_model_free(load->context, &model);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_model(supplement, bytes, size);
    return 0;
}
