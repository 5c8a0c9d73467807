// Textures and smooth colours come through in SVG and in PDF.
#include "base/image.h"
#include "base/vector.h"
#include "support/fixture.h"
#include "svg/kit.h"
#include "vector/colors.h"

enum { SIDE = 240 };

static const clv_color black = {0, 0, 0, 1}, white = {1, 1, 1, 1};

static clv_material chequered(stage *s, int cells, clv_color first, clv_color second)
{
    clv_material material = clv_material_default();
    material.texture.texture = stage_chequer(s, cells, 8, first, second);
    return material;
}

static void floor_to_the_horizon(stage *s)
{
    clv_material material = chequered(s, 32, black, white);
    stage_material(s, &material);
    stage_square(s, stage_place(12, XYZ(-90, 0, 0), XYZ(0, -1, -6)));
}

static void lit_glass_ball(stage *s)
{
    clv_material material = chequered(s, 8, RED(1), white);
    material.color.a = 0.6F;
    stage_material(s, &material);
    stage_shape(s, CLV_SPHERE, 16, stage_place(2.6, XYZ(20, 0, 0), ORIGIN));
}

static void cut_out_box(stage *s)
{
    clv_material material = chequered(s, 4, BLUE(1), GREEN(0));
    material.alpha = CLV_ALPHA_CUTOUT;
    stage_material(s, &material);
    stage_shape(s, CLV_BOX, 0, stage_place(1.6, XYZ(0, 10, 0), ORIGIN));
}

static void add_sprites(stage *s, uint32_t count, float size)
{
    clv_material material = chequered(s, 2, RED(0.8F), BLUE(0.2F));
    material.alpha = CLV_ALPHA_BLEND;
    material.texture.wrap_u = material.texture.wrap_v = CLV_WRAP_CLAMP;
    stage_material(s, &material);
    uint64_t seed = 3;
    clv_vec3 *centres = test_lend(count * sizeof *centres);
    for (uint32_t i = 0; i < count; i++)
        centres[i] = random_point(&seed, 1);
    stage_primitives(s, CLV_SPRITES, centres, NULL, count, size);
}

static void a_few_sprites(stage *s)
{
    add_sprites(s, 3, 1.5F);
}

static void many_sprites(stage *s)
{
    add_sprites(s, 30, 1);
}

static void add_triangle(stage *s, clv_color a, clv_color b, clv_color c)
{
    stage_primitives(s, CLV_POLYGONS, (clv_vec3[]){{-1.5, -1, 1.5}, {2, -1, 0}, {0, 2, -4}},
                     (clv_color[]){a, b, c}, 3, 1);
}

static void three_colours(stage *s)
{
    add_triangle(s, RED(1), GREEN(1), BLUE(1));
}

static void fading(stage *s)
{
    clv_material material = clv_material_default();
    material.alpha = CLV_ALPHA_BLEND;
    stage_material(s, &material);
    add_triangle(s, RED(1), RED(1), BLUE(0));
}

static void fading_in_three_colours(stage *s)
{
    clv_material material = clv_material_default();
    material.alpha = CLV_ALPHA_BLEND;
    stage_material(s, &material);
    add_triangle(s, RED(1), GREEN(1), BLUE(0));
}

static const struct {
    void (*add)(stage *s);
    bool has_images;
} cases[] = {{floor_to_the_horizon, true},
             {lit_glass_ball, true},
             {cut_out_box, true},
             {a_few_sprites, true},
             {many_sprites, true},
             {three_colours, false},
             {fading, false},
             {fading_in_three_colours, false}};

static clv_camera camera;

static clv_view view_of(stage *s)
{
    stage_compile(s, 0);
    camera = stage_camera(XYZ(1, 1, 4), ORIGIN);
    clv_view view = figure_view(&camera, SIDE);
    view.samples = 4;
    return view;
}

static double share_over(int levels, clv_image expected, clv_image actual)
{
    int count = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            count += clv_color_distance(clv_image_rgba(&expected, x, y),
                                        clv_image_rgba(&actual, x, y)) > levels;
    return (double)count / (SIDE * SIDE);
}

// Away from the white paper. The tolerances across a strip, along it and of its stops add up.
static int worst_inner_difference(clv_image expected, clv_image actual)
{
    int worst = 0;
    for (int y = 2; y < SIDE - 2; y++) {
        for (int x = 2; x < SIDE - 2; x++) {
            bool is_inner = true;
            for (int k = 0; k < 4; k++)
                is_inner &= clv_image_rgba(&expected, x + (k & 1 ? 2 : -2), y + (k & 2 ? 2 : -2)) !=
                            UINT32_MAX;
            int difference =
                clv_color_distance(clv_image_rgba(&expected, x, y), clv_image_rgba(&actual, x, y));
            worst = is_inner ? CLV_MAX(worst, difference) : worst;
        }
    }
    return worst;
}

// Ghostscript does not anti-alias a clip, so it is given more pixels.
LOOP_TEST(few_pixels_differ_from_the_picture, sizeof cases / sizeof *cases * FIGURE_READERS)
{
    stage *s = test_stage();
    cases[_i / FIGURE_READERS].add(s);
    clv_view view = view_of(s);
    view.shade = cases[_i / FIGURE_READERS].add == lit_glass_ball ? CLV_SHADE_LIT : CLV_SHADE_UNLIT;
    figure_reader reader = (figure_reader)(_i % FIGURE_READERS);
    clv_image drawn = figure_read(s, &view, reader, reader == FIGURE_GHOSTSCRIPT ? 4 : 1);
    ck_assert_double_lt(share_over(40, test_render(s->scene, &view), drawn), 0.02);
}

LOOP_TEST(only_a_texture_is_an_image_and_the_figure_is_small, sizeof cases / sizeof *cases)
{
    stage *s = test_stage();
    cases[_i].add(s);
    clv_view view = view_of(s);
    test_bytes svg = figure_of(s, &view);
    ck_assert_int_eq(count_of(svg, "<image") > 0, cases[_i].has_images);
    ck_assert_uint_lt(svg.size, cases[_i].add == fading_in_three_colours ? 400000 : 150000);
    if (cases[_i].add == many_sprites)
        ck_assert_int_le(count_of(svg, "<image"), 3);
    if (!cases[_i].has_images)
        ck_assert_int_le(worst_inner_difference(test_render(s->scene, &view), figure_draw(svg, 1)),
                         12);
}

// Black to white is 128 in the middle or, in linear light, 188.
LOOP_TEST(a_ramp_is_a_gradient, 2)
{
    stage *s = test_stage();
    clv_material material = clv_material_default();
    material.linear_vertex_colors = _i;
    stage_material(s, &material);
    stage_primitives(
        s, CLV_POLYGONS,
        (clv_vec3[]){{-2, -2, 0}, {2, -2, 0}, {2, 2, 0}, {-2, -2, 0}, {2, 2, 0}, {-2, 2, 0}},
        (clv_color[]){black, white, white, black, white, black}, 6, 1);
    clv_view view = view_of(s);
    camera.eye = XYZ(0, 0, 5);
    camera.ortho = 4;
    test_bytes svg = figure_of(s, &view);
    int gradients = count_of(svg, "<linearGradient");
    ck_assert(gradients >= 2 && gradients <= (_i ? 20 : 2));
    clv_image drawn = figure_draw(svg, 1);
    int red = clv_image_pixel(&drawn, SIDE / 2, 20)[0];
    ck_assert_double_eq_tol(red, _i ? 188 : 128, 3);
}

TEST(colours_that_are_too_busy_for_gradients_are_an_image)
{
    enum { CELLS = 48, CORNERS = 6 * CELLS * CELLS };
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    clv_vec3 *corners = test_lend(CORNERS * sizeof *corners);
    clv_color *colors = test_lend(CORNERS * sizeof *colors);
    for (int i = 0; i < CORNERS; i++) {
        int column = i / 6 % CELLS + steps[i % 6][0], row = i / 6 / CELLS + steps[i % 6][1];
        corners[i] = XYZ(4.0 * column / CELLS - 2, 4.0 * row / CELLS - 2, 0);
        colors[i] = (clv_color[]){RED(1), GREEN(1), BLUE(1)}[(column + row) % 3];
    }
    stage *s = test_stage();
    stage_primitives(s, CLV_POLYGONS, corners, colors, CORNERS, 1);
    clv_view view = view_of(s);
    test_bytes svg = figure_of(s, &view);
    ck_assert(count_of(svg, "<image") == 1 && count_of(svg, "<linearGradient") == 0);
    ck_assert_double_lt(share_over(40, test_render(s->scene, &view), figure_draw(svg, 1)), 0.02);
}

TEST(a_textured_face_keeps_its_sharp_outline_at_any_zoom)
{
    stage *s = test_stage();
    clv_material material = chequered(s, 4, black, BLUE(1));
    stage_material(s, &material);
    stage_square(s, stage_place(1, XYZ(0, 0, 20), ORIGIN));
    clv_view view = view_of(s);
    view.width = view.height = 40;
    clv_image drawn = figure_draw(figure_of(s, &view), 8);
    int blurred = 0;
    for (int x = 0; x < drawn.width; x++)
        blurred += clv_image_pixel(&drawn, x, drawn.height / 2)[0] % 255 > 24;
    ck_assert_int_le(blurred, 4);
}

TEST(a_face_that_shows_one_colour_of_a_palette_needs_no_image)
{
    stage *s = test_stage();
    clv_material material = chequered(s, 1, RED(1), RED(1));
    stage_material(s, &material);
    stage_shape(s, CLV_SPHERE, 12, stage_at(ORIGIN));
    clv_view view = view_of(s);
    view.shade = CLV_SHADE_HEADLIGHT;
    ck_assert_int_eq(count_of(figure_of(s, &view), "<image"), 0);
}

// The hole is one texel in 1,024, which the face's mean would miss.
TEST(what_is_behind_a_small_hole_shows)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_square(s, stage_place(2, ORIGIN, XYZ(0, 0, -1)));
    clv_image texels = test_image(32, 32);
    memset(texels.pixels, 255, (size_t)texels.pitch * 32);
    clv_image_pixel(&texels, 0, 0)[3] = 0;
    clv_material material = clv_material_default();
    material.texture.texture = clv_texture_add(s->scene, NULL, &texels, &test_error);
    material.texture.filter = CLV_FILTER_NEAREST;
    material.alpha = CLV_ALPHA_CUTOUT;
    stage_material(s, &material);
    stage_square(s, stage_place(2, ORIGIN, ORIGIN));
    clv_view view = view_of(s);
    camera.eye = XYZ(0, 0, 5);
    camera.ortho = 4;
    clv_image drawn = figure_draw(figure_of(s, &view), 1);
    assert_pixel(drawn, 2, 2, 255, 0, 0);
    assert_pixel(drawn, 20, 40, 255, 255, 255);
}
