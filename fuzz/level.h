// What the targets for levels share: a load that finds the textures, the palette and the scripts in
// fuzz/seeds.
#ifndef CLV_FUZZ_LEVEL_H
#define CLV_FUZZ_LEVEL_H

#include "fuzz.h"

#include "import/cache.h"
#include "import/import.h"

// It points into itself, so it must not be moved.
typedef struct fuzz_level {
    clv_load load;
    clv_load_def def;
    clv_load_cache cache;
    clv_error error;
    clv_bytes file;
} fuzz_level;

static inline void fuzz_level_begin(fuzz_level *self, const uint8_t *bytes, size_t size)
{
    clv_context *context = fuzz_context();
    *self = (fuzz_level){.def = clv_load_def_default(),
                         .file = {clv_alloc_zero(context, size + 1, 1), size}};
    self->load = (clv_load){.scene = clv_scene_create(context, &self->error),
                            .context = context,
                            .def = &self->def,
                            .error = &self->error,
                            .path = "fuzz/seeds/input",
                            .file_path = "fuzz/seeds/input",
                            .node = CLV_ROOT,
                            .settings = clv_settings_default(),
                            .cache = &self->cache};
    fuzz_require(self->load.scene && self->file.bytes, &self->error);
    memcpy(self->file.bytes, bytes, size);
}

// Any other code means that the reader let a bad value through to the scene.
static inline void fuzz_level_require_refusal(const fuzz_level *self)
{
    clv_error_code code = self->error.code;
    fuzz_require(code == CLV_ERROR_FORMAT || code == CLV_ERROR_LIMIT ||
                     code == CLV_ERROR_UNSUPPORTED,
                 &self->error);
}

static inline void fuzz_level_end(fuzz_level *self)
{
    clv_context *context = self->load.context;
    clv_load_cache_free(context, &self->cache);
    clv_free(context, self->file.bytes);
    clv_scene_destroy(self->load.scene);
    clv_context_destroy(context);
}

#endif
