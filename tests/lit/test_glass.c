#include "kit.h"

static const clv_color tints[] = {
    {0.9F, 0.5F, 0.8F, 1}, {0.6F, 0.95F, 0.7F, 1}, {1, 0.8F, 0.4F, 1}};

static clv_material glass_of(clv_color tint)
{
    clv_material glass = clv_material_default();
    glass.color = tint;
    glass.roughness = 0;
    glass.transmission = 1;
    return glass;
}

static void add_ambient(stage *s)
{
    clv_light ambient = clv_light_default();
    ambient.type = CLV_AMBIENT;
    assert_ok(clv_light_add(s->scene, &ambient, &test_error) != CLV_NONE);
}

// Seen head-on in a light of 1 from all round.
static clv_vec3 through(clv_color tint, clv_vec3 behind)
{
    return XYZ(0.04 + 0.96 * clv_srgb_decode(tint.r) * behind.x,
               0.04 + 0.96 * clv_srgb_decode(tint.g) * behind.y,
               0.04 + 0.96 * clv_srgb_decode(tint.b) * behind.z);
}

LOOP_TEST(a_stack_of_panes_is_exact_in_any_order_of_input, 12)
{
    stage *s = lit_stage(0);
    add_ambient(s);
    for (int i = 0; i < 3; i++) {
        int pane = (_i % 3 + (_i / 3 % 2 ? 3 - i : i)) % 3;
        clv_material glass = glass_of(tints[pane]);
        stage_material(s, &glass);
        stage_square(s, stage_at(XYZ(0, 0, pane)));
    }
    clv_view view = lit_view();
    view.sort = _i < 6 ? CLV_SORT_EXACT : CLV_SORT_PER_PIXEL;
    assert_light(shoot(s, view),
                 through(tints[2], through(tints[1], through(tints[0], XYZ(1, 1, 1)))), 1);
}

TEST(glass_mirrors_as_much_as_an_opaque_surface)
{
    clv_image pictures[2];
    for (int opaque = 0; opaque < 2; opaque++) {
        stage *s = lit_stage(4);
        clv_material ball = glass_of(opaque ? GREY(0) : tints[0]);
        ball.transmission = opaque ? 0 : 1;
        ball.double_sided = false;
        stage_material(s, &ball);
        stage_shape(s, CLV_SPHERE, 24, stage_place(1.9, ORIGIN, ORIGIN));
        clv_view view = lit_view();
        view.background = &GREY(0);
        pictures[opaque] = shoot(s, view);
    }
    assert_close(pictures[0], pictures[1], 1);
    ck_assert(pictures_differ(pictures[0], shoot(lit_stage(1), lit_view())));
}

LOOP_TEST(a_solid_absorbs_by_its_thickness_in_the_world, 2)
{
    stage *s = lit_stage(0);
    clv_material solid = glass_of(GREY(1));
    solid.specular = 0;
    solid.thickness = 2;
    solid.thickness_texture.sampler.texture = add_texel(s, 0, 51, 0, 255);
    solid.attenuation_distance = 0.8F;
    solid.attenuation_color =
        (clv_color){(float)clv_srgb_encode(0.5), 1, (float)clv_srgb_encode(0.8), 1};
    stage_material(s, &solid);
    stage_shape(s, CLV_BOX, 0, stage_place(_i ? 4 : 2, ORIGIN, ORIGIN));
    assert_light(shoot(s, lit_view()), _i ? XYZ(0.25, 1, 0.64) : XYZ(0.5, 1, 0.8), 1);
}

TEST(metal_lets_nothing_through)
{
    stage *s = lit_stage(0);
    clv_material metal = glass_of(tints[0]);
    metal.metallic = 1;
    stage_material(s, &metal);
    stage_square(s, stage_at(ORIGIN));
    assert_light(shoot(s, lit_view()), ORIGIN, 0);
}

TEST(glass_with_no_background_looks_the_same_on_a_white_page)
{
    stage *s = lit_stage(1);
    for (int pane = 0; pane < 3; pane++) {
        clv_material glass = glass_of(tints[pane]);
        stage_material(s, &glass);
        stage_shape(s, CLV_SPHERE, 12, stage_at(XYZ(0.4 * pane - 0.4, 0, pane)));
    }
    clv_view view = lit_view();
    clv_image on_white = shoot(s, view);
    view.background = &(clv_color){0};
    clv_image loose = shoot(s, view);
    int alpha = loose.pixels[4 * (MIDDLE * SIDE + 3) + 3];
    ck_assert(alpha > 50 && alpha < 230);
    for (uint8_t *pixel = loose.pixels; pixel < loose.pixels + (size_t)4 * SIDE * SIDE;
         pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255 + 255 - pixel[3]);
        pixel[3] = 255;
    }
    assert_close(on_white, loose, 2);
}

// Clear glass keeps a quarter, and a deep tint 0.65.
LOOP_TEST(without_light_transmission_is_opacity, 3)
{
    stage *s = lit_stage(1);
    clv_material glass = glass_of(_i ? RED(1) : GREY(1));
    if (_i == 2)
        glass.transmission_texture.sampler.texture = add_texel(s, 102, 0, 0, 255);
    stage_material(s, &glass);
    stage_square(s, stage_at(ORIGIN));
    clv_view view = lit_view();
    view.shade = CLV_SHADE_UNLIT;
    const int greens[] = {236, 89, 36};
    assert_pixel(shoot(s, view), MIDDLE, MIDDLE, _i ? 255 : 236, greens[_i], greens[_i]);
}
