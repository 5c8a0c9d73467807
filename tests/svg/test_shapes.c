// What a figure is made of.
#include "svg/kit.h"

static const clv_color steel = {0.4F, 0.5F, 0.7F, 1};

LOOP_TEST(a_lit_cube_is_three_paths_whatever_it_holds, 4)
{
    stage *s = test_stage();
    stage_color(s, steel);
    stage_shape(s, CLV_BOX, 0, stage_place(2, ORIGIN, ORIGIN));
    if (_i & 1) {
        stage_color(s, RED(1));
        stage_shape(s, CLV_SPHERE, 102, stage_place(1.8, ORIGIN, ORIGIN));
    }
    clv_camera camera = stage_camera(XYZ(3, 2.5, 4), ORIGIN);
    camera.ortho = _i & 2 ? 4 : 0;
    clv_view view = figure_view(&camera, 300);
    view.shade = CLV_SHADE_LIT;
    test_bytes svg = figure_of(s, &view);
    ck_assert_int_eq(count_of(svg, "<path"), 3);
    ck_assert_int_eq(count_of(svg, "<image") + count_of(svg, "crispEdges"), 0);
    ck_assert_uint_lt(svg.size, 800);
}

LOOP_TEST(a_square_of_200_triangles_is_one_path_of_four_corners, 2)
{
    stage *s = test_stage();
    stage_color(s, RED(_i ? 0.5F : 1));
    tiled_square(s, 10, &(clv_color){1, 1, 1, 1}, 1);
    clv_camera camera = stage_camera(XYZ(0, 0, 4), ORIGIN);
    camera.ortho = 4;
    clv_view view = figure_view(&camera, 200);
    test_bytes svg = figure_of(s, &view);
    ck_assert_int_eq(count_of(svg, "<path"), 1);
    ck_assert_int_eq(count_of(svg, "opacity=\"0.5\""), _i);
    ck_assert_int_eq(count_of(svg, "h100") + count_of(svg, "h-100") + count_of(svg, "v100") +
                         count_of(svg, "v-100"),
                     3);
    ck_assert_uint_le(strcspn(strstr(svg.data, " d=\"") + 4, "\""), 24);
}

TEST(the_ring_is_small_and_like_the_picture)
{
    stage *s = test_stage();
    ring_and_rod(s);
    clv_camera camera = stage_camera(XYZ(2.4, 2.6, 4.4), ORIGIN);
    clv_view view = figure_view(&camera, 600);
    test_bytes unlit = figure_of(s, &view);
    ck_assert_uint_le(unlit.size, 20000);
    ck_assert_double_le(share_that_differs(test_render(s->scene, &view), figure_draw(unlit, 1)),
                        0.005);
    view.shade = CLV_SHADE_LIT;
    test_bytes lit = figure_of(s, &view);
    ck_assert_uint_le(lit.size, 500000);
    ck_assert_double_le(share_that_differs(test_render(s->scene, &view), figure_draw(lit, 1)),
                        0.02);
}

TEST(a_textured_polygon_is_one_path_and_one_image)
{
    stage *s = test_stage();
    clv_material material = clv_material_default();
    material.texture.texture = stage_chequer(s, 16, 2, RED(1), BLUE(1));
    stage_material(s, &material);
    stage_square(s, stage_at(ORIGIN));
    clv_camera camera = stage_camera(XYZ(1, 1, 4), ORIGIN);
    clv_view view = figure_view(&camera, 100);
    test_bytes svg = figure_of(s, &view);
    ck_assert_int_eq(count_of(svg, "<path"), 1);
    ck_assert_int_eq(count_of(svg, "<image"), 1);
}

// The colours are close, so anything much lighter than the lightest is the background.
LOOP_TEST(no_hairline_shows_between_faces, 12)
{
    const double zooms[] = {1, 1.37, 4};
    const int cells = _i & 1 ? 60 : 7;
    const float opacity = _i & 2 ? 0.5F : 1;
    clv_color colors[11];
    for (int i = 0; i < 11; i++)
        colors[i] = (clv_color){(float)i / 255, 0, 0, 1};
    stage *s = test_stage();
    stage_color(s, (clv_color){1, 1, 1, opacity});
    tiled_square(s, cells, colors, 11);
    clv_camera camera = stage_camera(XYZ(0.3, 0.4, 1.2), ORIGIN);
    camera.up = XYZ(0.3, 1, 0);
    clv_view view = figure_view(&camera, 120);
    clv_image picture = figure_draw(figure_of(s, &view), zooms[_i / 4]);
    int lightest = 0, expected = _i & 2 ? 127 : 0;
    for (int y = 4; y < picture.height - 4; y++) {
        for (int x = 4; x < picture.width - 4; x++) {
            int green = picture.pixels[y * picture.pitch + 4L * x + 1];
            lightest = green > lightest ? green : lightest;
        }
    }
    ck_assert_int_le(lightest, expected + 2);
}

// The second run parts the faces by 1/150 pixel, as the rounding in a model file can.
LOOP_TEST(no_hairline_shows_at_a_junction_of_separate_faces, 2)
{
    stage *s = test_stage();
    stage_enter(s, stage_place(1, XYZ(10, 20, 33), ORIGIN), false);
    const double spans[3][4] = {{-9, -9, -2.2e-4 * _i, 9}, {0, -9, 9, 0.2}, {0, 0.2, 9, 9}};
    for (int i = 0; i < 3; i++) {
        const double *at = spans[i];
        stage_color(s, (clv_color){(float)i / 2, 0, 0, 1});
        const clv_vec3 corners[] = {{at[0], at[1], 0}, {at[2], at[1], 0}, {at[2], at[3], 0},
                                    {at[0], at[1], 0}, {at[2], at[3], 0}, {at[0], at[3], 0}};
        stage_primitives(s, CLV_POLYGONS, corners, NULL, 6, 1);
    }
    clv_camera camera = stage_camera(XYZ(0, 0, 4), ORIGIN);
    clv_view view = figure_view(&camera, 100);
    clv_image picture = figure_draw(figure_of(s, &view), 1);
    int lit = 0;
    for (int i = 0; i < 100 * 100; i++)
        lit += picture.pixels[4 * i + 1] > 1 + 8 * _i;
    ck_assert_int_eq(lit, 0);
}

TEST(a_clear_background_stays_clear)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_square(s, stage_at(ORIGIN));
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    clv_view view = figure_view(&camera, 40);
    view.background = &(clv_color){0, 0, 0, 0};
    clv_image picture = figure_draw(figure_of(s, &view), 1);
    ck_assert_int_eq(picture.pixels[3], 0);
    ck_assert_int_eq(picture.pixels[20 * picture.pitch + 4L * 20 + 3], 128);
}
