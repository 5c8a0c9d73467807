// The .map reader, and then compiling and baking what it read.
#include "fuzz.h"

#include "import/cache.h"
#include "import/formats.h"
#include "import/import.h"

#include <cleave/bake.h>
#include <cleave/compile.h>

// More of either is allowed, but slow.
enum { MOST_TEXELS = 4096, MOST_LIGHTS = 16 };

static bool is_quick_to_bake(const clv_level *level)
{
    return level->width * level->height <= MOST_TEXELS && level->light_count <= MOST_LIGHTS;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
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
                     .path = "fuzz/seeds/input.map",
                     .file_path = "fuzz/seeds/input.map",
                     .node = CLV_ROOT,
                     .settings = clv_settings_default(),
                     .cache = &cache};
    if (clv_read_map(&load, file)) {
        fuzz_require(clv_compile(scene, NULL, &error) && clv_scene_check(scene, &error), &error);
        if (clv_scene_needs_bake(scene) && is_quick_to_bake(scene->levels.items))
            fuzz_require(clv_bake(scene, &error), &error);
    } else {
        // Any other code means that the reader let a bad value through to the scene.
        fuzz_require(error.code == CLV_ERROR_FORMAT || error.code == CLV_ERROR_LIMIT, &error);
    }
    clv_load_cache_free(context, &cache);
    clv_free(context, file.bytes);
    clv_scene_destroy(scene);
    clv_context_destroy(context);
    return 0;
}
