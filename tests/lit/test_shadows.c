#include "kit.h"

#include <stdlib.h>

// A matte floor in z = 0, seen from above, under a square that is out of view to the right.
static stage *floor_under(float environment, const clv_material *blocker, clv_affine place)
{
    stage *s = lit_stage(environment);
    clv_material matte = clv_material_default();
    matte.specular = 0;
    stage_material(s, &matte);
    stage_square(s, stage_place(3, ORIGIN, ORIGIN));
    stage_material(s, blocker ? blocker : &matte);
    stage_square(s, place);
    return s;
}

static clv_view shadow_view(void)
{
    clv_view view = lit_view();
    view.shadows = true;
    return view;
}

static int red_at(clv_image picture, int x, int y)
{
    return picture.pixels[y * picture.pitch + (ptrdiff_t)4 * x];
}

// By a sun, a far lamp, and a lamp among the casters.
LOOP_TEST(a_blocker_that_is_out_of_view_casts_a_soft_shadow, 3)
{
    stage *s = floor_under(0, NULL, stage_place(_i == 2 ? 0.15 : 0.5, ORIGIN, XYZ(2, 0, 2)));
    clv_light light = clv_light_default();
    light.type = _i ? CLV_POINT : CLV_DIRECTIONAL;
    light.direction = XYZ(-1, 0, -1);
    light.position = _i == 1 ? XYZ(20, 0, 20) : XYZ(2.8, 0, 2.8);
    assert_ok(clv_light_add(s->scene, &light, &test_error) != CLV_NONE);
    clv_image plain = shoot(s, lit_view()), shaded = shoot(s, shadow_view());
    ck_assert_int_eq(red_at(shaded, MIDDLE, MIDDLE), 0);
    int soft = 0;
    for (int y = 0; y < MIDDLE; y++) {
        ck_assert_int_eq(red_at(shaded, 1, y), red_at(plain, 1, y));
        soft +=
            red_at(shaded, MIDDLE, y) > 0 && red_at(shaded, MIDDLE, y) < red_at(plain, MIDDLE, y);
    }
    ck_assert_int_ge(soft, 2);
}

LOOP_TEST(glass_tints_its_shadow_gauze_dims_it_and_holes_let_light_by, 3)
{
    clv_material blocker = clv_material_default();
    blocker.color = (clv_color){1, (float)clv_srgb_encode(0.5), 0, _i == 1 ? 0.25F : 1};
    blocker.transmission = _i == 0 ? 1 : 0;
    blocker.specular = 0;
    stage *s = floor_under(0, &blocker, stage_place(0.5, ORIGIN, XYZ(2, 0, 2)));
    if (_i == 2) {
        blocker.alpha = CLV_ALPHA_CUTOUT;
        blocker.texture.texture = add_texel(s, 255, 255, 255, 100);
        assert_ok(clv_material_set(s->scene, s->material, &blocker, &test_error));
    }
    add_sun(s, XYZ(1, 0, 1), 1);
    const clv_vec3 passed[] = {{1, 0.5, 0}, {0.75, 0.75, 0.75}, {1, 1, 1}};
    assert_light(shoot(s, shadow_view()), clv_scale(passed[_i], sqrt(0.5)), 1.5);
}

// Nothing shades itself, at any slope and in any light.
LOOP_TEST(a_convex_thing_looks_as_it_does_without_shadows, 2)
{
    stage *s = lit_stage(0.5F);
    add_sun(s, XYZ(1, 0.3, 0.2), 0.4F);
    stage_shape(s, _i ? CLV_SPHERE : CLV_BOX, 48,
                stage_place(_i ? 1.9 : 1.1, XYZ(20, 30, 10), ORIGIN));
    assert_close(shoot(s, lit_view()), shoot(s, shadow_view()), 2);
}

// A square of side 2 at a height of 1 hides 55.4% of the sky from the point under its middle.
TEST(the_ground_loses_the_sky_that_is_hidden_from_it)
{
    stage *s = lit_stage(0);
    clv_settings settings = clv_settings_default();
    settings.up = XYZ(0, 0, 1);
    settings.environment_intensity = 0;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    clv_light sky = clv_light_default();
    sky.type = CLV_AMBIENT;
    assert_ok(clv_light_add(s->scene, &sky, &test_error) != CLV_NONE);
    stage_square(s, stage_at(XYZ(0, 0, 1)));
    stage_square(s, stage_place(0.01, ORIGIN, XYZ(0.9, 0.9, 0)));
    clv_view view = lit_view();
    clv_camera *camera = (clv_camera *)view.camera;
    *camera = stage_camera(XYZ(0, -5, 1.5), ORIGIN);
    camera->up = settings.up;
    view.ground_shadow = true;
    view.background = &GREY(1);
    clv_image on_white = shoot(s, view);
    assert_light(on_white, XYZ(0.446, 0.446, 0.446), 4);
    ck_assert_int_eq(red_at(on_white, 0, 0), 255);
    view.background = &(clv_color){0};
    const uint8_t *alone = shoot(s, view).pixels + (size_t)4 * (MIDDLE * SIDE + MIDDLE);
    ck_assert(alone[0] == 0 && abs(255 - alone[3] - red_at(on_white, MIDDLE, MIDDLE)) <= 1);
}

TEST(a_vast_floor_costs_a_shadow_no_detail)
{
    clv_image pictures[2];
    for (int vast = 0; vast < 2; vast++) {
        stage *s = lit_stage(1);
        stage_square(s, stage_place(vast ? 1000 : 20, ORIGIN, ORIGIN));
        stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0.5)));
        pictures[vast] = shoot(s, shadow_view());
    }
    assert_close(pictures[0], pictures[1], 2);
    ck_assert_int_lt(red_at(pictures[1], MIDDLE + 10, MIDDLE), red_at(pictures[1], 0, 0) - 20);
}

TEST(too_many_lights_for_shadows_are_refused)
{
    stage *s = floor_under(1, NULL, stage_at(XYZ(0, 0, 1)));
    for (int i = 0; i <= CLV_MAX_SHADOW_LIGHTS; i++)
        add_sun(s, XYZ(i, 0, 1), 0.01F);
    stage_compile(s, 0);
    clv_view view = shadow_view();
    clv_frame *frame = clv_frame_create(s->context, &test_error);
    ck_assert(!clv_frame_capture(frame, s->scene, &view, &test_error) &&
              test_error.code == CLV_ERROR_LIMIT);
    clv_frame_destroy(frame);
}
