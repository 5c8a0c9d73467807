#include "kit.h"

#include "support/fixture.h"

#include <stdlib.h>

stage *lit_stage(float intensity)
{
    stage *s = test_stage();
    clv_settings settings = clv_settings_default();
    settings.environment_intensity = intensity;
    settings.has_background = true;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    return s;
}

clv_view lit_view(void)
{
    clv_camera *camera = test_lend(sizeof *camera);
    *camera = stage_camera(XYZ(0, 0, 10), ORIGIN);
    camera->ortho = 2;
    clv_view view = stage_view(camera);
    view.width = view.height = SIDE;
    view.shade = CLV_SHADE_LIT;
    view.tonemap = CLV_TONEMAP_NONE;
    return view;
}

clv_image shoot(stage *s, clv_view view)
{
    stage_compile(s, 0);
    return test_render(s->scene, &view);
}

void add_sun(stage *s, clv_vec3 toward_sun, float intensity)
{
    clv_light sun = clv_light_default();
    sun.direction = clv_scale(toward_sun, -1);
    sun.intensity = intensity;
    assert_ok(clv_light_add(s->scene, &sun, &test_error) != CLV_NONE);
}

void set_environment(stage *s, int width, int height, clv_vec3 (*radiance)(clv_vec3 direction))
{
    clv_vec3f *pixels = test_lend((size_t)width * (size_t)height * sizeof *pixels);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            double round = 2 * CLV_PI * ((x + 0.5) / width - 0.5),
                   down = CLV_PI * (y + 0.5) / height;
            pixels[y * width + x] = clv_narrow(
                radiance(XYZ(sin(down) * cos(round), cos(down), sin(down) * sin(round))));
        }
    assert_ok(clv_environment_set(s->scene, &pixels->x, width, height, &test_error));
}

clv_texture_id add_texel(stage *s, int red, int green, int blue, int alpha)
{
    uint8_t texel[] = {(uint8_t)red, (uint8_t)green, (uint8_t)blue, (uint8_t)alpha};
    clv_texture_id id =
        clv_texture_add(s->scene, "", &(clv_image){texel, 1, 1, 4, CLV_RGBA}, &test_error);
    assert_ok(id != CLV_NONE);
    return id;
}

void assert_light(clv_image picture, clv_vec3 linear, double tolerance)
{
    const uint8_t *pixel = picture.pixels + MIDDLE * picture.pitch + (ptrdiff_t)4 * MIDDLE;
    for (int channel = 0; channel < 3; channel++) {
        double wanted = 255 * clv_srgb_encode(CLV_MIN(clv_component(linear, channel), 1));
        ck_assert_msg(fabs(pixel[channel] - wanted) <= tolerance, "channel %d is %d, not %.1f",
                      channel, pixel[channel], wanted);
    }
}

void assert_close(clv_image a, clv_image b, int tolerance)
{
    int worst = 0;
    for (int i = 0; i < a.width * a.height * 4; i++)
        worst = CLV_MAX(worst, abs(a.pixels[i] - b.pixels[i]));
    ck_assert_int_le(worst, tolerance);
}
