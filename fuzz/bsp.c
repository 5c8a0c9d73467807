// The reader of compiled levels, and then drawing what it read.
#include "level.h"

#include "import/formats.h"

#include <cleave/compile.h>
#include <cleave/render.h>

enum { SIDE = 16 };

static void draw(fuzz_level *level)
{
    clv_load *load = &level->load;
    uint8_t pixels[SIDE][SIDE][4];
    clv_image image = {&pixels[0][0][0], SIDE, SIDE, sizeof *pixels, CLV_RGBA};
    clv_camera camera = clv_camera_default();
    camera.eye = (clv_vec3){32, 0, 64};
    camera.target = (clv_vec3){32, 32, 0};
    clv_view view = clv_view_default();
    view.width = view.height = SIDE;
    view.camera = &camera;
    view.time = 0.7;
    clv_renderer *renderer = clv_renderer_create(load->context, load->error);
    fuzz_require(renderer && clv_settings_set(load->scene, &load->settings, load->error) &&
                     clv_compile(load->scene, NULL, load->error) &&
                     clv_render(renderer, load->scene, &view, &image, NULL, load->error),
                 load->error);
    clv_renderer_destroy(renderer);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_level level;
    fuzz_level_begin(&level, bytes, size);
    if (clv_read_bsp(&level.load, level.file))
        draw(&level);
    else
        fuzz_level_require_refusal(&level);
    fuzz_level_end(&level);
    return 0;
}
