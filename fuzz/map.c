// The .map reader, and then compiling and baking what it read.
#include "level.h"

#include "import/formats.h"
#include "scene/level.h"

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
    fuzz_level level;
    fuzz_level_begin(&level, bytes, size);
    clv_scene *scene = level.load.scene;
    clv_error *error = &level.error;
    if (clv_read_map(&level.load, level.file)) {
        fuzz_require(clv_compile(scene, NULL, error) && clv_scene_check(scene, error), error);
        if (clv_scene_needs_bake(scene) && is_quick_to_bake(scene->levels.items))
            fuzz_require(clv_bake(scene, error), error);
    } else {
        fuzz_level_require_refusal(&level);
    }
    fuzz_level_end(&level);
    return 0;
}
