// The reader of what the Assimp helper answers, and the making of a scene from it.
#include "fuzz.h"

#include "import/access.h"
#include "import/assimp/adapter.h"
#include "import/cache.h"

static void adapt(clv_context *context, const clv_assimp_model *model)
{
    clv_error error;
    clv_load_def def = clv_load_def_default();
    clv_load_cache cache = {0};
    clv_load load = {.scene = clv_scene_create(context, &error),
                     .context = context,
                     .def = &def,
                     .error = &error,
                     .path = "/nonexistent/model.dae",
                     .node = CLV_ROOT,
                     .cache = &cache,
                     .default_materials = {CLV_NONE, CLV_NONE, CLV_NONE}};
    load.file_path = load.path;
    fuzz_require(load.scene && clv_access_confine(&load, false), &error);
    clv_assimp_adapt(&load, model);
    clv_access_free(context, load.access);
    clv_load_cache_free(context, &cache);
    clv_scene_destroy(load.scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    clv_context *context = fuzz_context();
    clv_bytes records = {clv_alloc_copy(context, bytes, size, 1), size};
    clv_assimp_model model = {0};
    clv_error error;
    if (records.bytes && clv_assimp_decode(context, records, &model, &error))
        adapt(context, &model);
    clv_assimp_model_free(context, &model);
    clv_free(context, records.bytes);
    clv_context_destroy(context);
    return 0;
}
