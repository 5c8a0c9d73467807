// A level's light in figures.
#include "support/level.h"
#include "svg/kit.h"

LOOP_TEST(a_dynamic_light_adds_to_the_lightmap_as_it_does_in_pixels, FIGURE_READERS)
{
    level_texture("grey", (clv_color){0.5F, 0.5F, 0.5F, 1}, (clv_color){0.5F, 0.5F, 0.5F, 1});
    test_bytes map = level_begin("_lightmap_scale=16");
    level_box(&map, XYZ(-128, -128, -16), XYZ(128, 128, 0), "grey");
    level_entity(&map, "light", "origin=-64 0 32,light=160,_color=1 0 0");
    stage *s = test_stage();
    assert_ok(clv_scene_load(s->scene, CLV_ROOT, level_save(map), NULL, &test_error) != CLV_NONE);
    assert_ok(clv_bake(s->scene, &test_error));
    clv_light light = clv_light_default();
    light.type = CLV_POINT;
    light.color = GREEN(1);
    light.position = XYZ(48, 0, 30);
    light.range = 70;
    assert_ok(clv_light_add(s->scene, &light, &test_error) != CLV_NONE);

    clv_camera camera = stage_camera(XYZ(0, 0, 200), ORIGIN);
    camera.ortho = 240;
    clv_view view = figure_view(&camera, 60);
    view.shade = CLV_SHADE_LIT;
    clv_image figure = figure_read(s, &view, _i, 1), pixels = test_render(s->scene, &view);
    ck_assert_int_gt(pixels.pixels[4 * (60 * 30 + 42) + 1], 90);
    ck_assert_double_eq(share_that_differs(pixels, figure), 0);
}
