// Running the reader of a model format on bytes in memory.
#ifndef CLV_FUZZ_MODEL_H
#define CLV_FUZZ_MODEL_H

#include "fuzz.h"

#include "import/cache.h"
#include "import/formats.h"

static inline void fuzz_model(clv_reader *read, const void *bytes, size_t size)
{
    clv_context *context = fuzz_context();
    clv_error error;
    clv_scene *scene = clv_scene_create(context, &error);
    clv_bytes file = {clv_alloc_zero(context, size + 1, 1), size};
    fuzz_require(scene && file.bytes, &error);
    memcpy(file.bytes, bytes, size);
    clv_load_def def = clv_load_def_default();
    clv_load_cache cache = {0};
    clv_load load = {.scene = scene,
                     .context = context,
                     .def = &def,
                     .error = &error,
                     .path = "/nonexistent/model",
                     .file_path = "/nonexistent/model",
                     .node = CLV_ROOT,
                     .cache = &cache,
                     .default_materials = {CLV_NONE, CLV_NONE, CLV_NONE}};
    fuzz_require(read(&load, file) || error.code != CLV_ERROR_MEMORY, &error);
    clv_load_cache_free(context, &cache);
    clv_free(context, file.bytes);
    clv_scene_destroy(scene);
    clv_context_destroy(context);
}

#endif
