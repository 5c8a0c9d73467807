// Each point of a translucent polyline blends once, in a picture and in a figure.
#include "base/image.h"
#include "base/vector.h"
#include "support/fixture.h"
#include "svg/kit.h"

#include <math.h>

enum { SIDE = 120, WIDTH = 8 };

static clv_camera camera;

static clv_view front_view(void)
{
    camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    camera.ortho = 4;
    return figure_view(&camera, SIDE);
}

// `colors` runs from the first end to the last, or is NULL.
static void add_polyline(stage *s, clv_vec3 (*curve)(double share), int segments,
                         const clv_color *colors)
{
    clv_vec3 *ends = test_lend(2 * (size_t)segments * sizeof *ends);
    clv_color *tints = test_lend(2 * (size_t)segments * sizeof *tints);
    for (int i = 0; i < 2 * segments; i++) {
        int joint = (i + 1) / 2;
        float share = (float)joint / (float)segments;
        ends[i] = curve(share);
        tints[i] = colors ? colors[0] : RED(1);
        tints[i].r += colors ? (colors[1].r - colors[0].r) * share : 0;
    }
    stage_primitives(s, CLV_LINES, ends, colors ? tints : NULL, 2 * (uint32_t)segments, WIDTH);
}

static clv_vec3 zigzag(double share)
{
    return XYZ(3 * share - 1.5, cos(6 * M_PI * share), sin(5 * share));
}

static clv_vec3 gentle_zigzag(double share)
{
    return XYZ(3.9 * share - 1.95, 0.4 * cos(6 * M_PI * share), sin(5 * share));
}

static clv_vec3 figure_of_eight(double share)
{
    return XYZ(1.5 * cos(2 * M_PI * share), sin(4 * M_PI * share), sin(2 * M_PI * share));
}

// Nothing here has any green, so that tells how often white paper has been blended with.
static void assert_blends_once(clv_image picture)
{
    int full = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            int green = clv_image_pixel(&picture, x, y)[1];
            ck_assert_msg(green >= 126, "pixel %d,%d has %d", x, y, green);
            full += green <= 129;
        }
    }
    ck_assert_int_gt(full, 1000);
}

static const clv_sort sorts[] = {CLV_SORT_EXACT, CLV_SORT_PER_PIXEL, CLV_SORT_BACK_TO_FRONT};

LOOP_TEST(a_picture_has_no_beads, 4 * sizeof sorts / sizeof *sorts)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    add_polyline(s, _i % 2 ? zigzag : figure_of_eight, _i % 2 ? 6 : 400, NULL);
    stage_compile(s, 0);
    clv_view view = front_view();
    view.samples = _i & 2 ? 4 : 1;
    view.sort = sorts[_i / 4];
    assert_blends_once(test_render(s->scene, &view));
}

LOOP_TEST(a_figure_has_no_beads, 2 * FIGURE_READERS)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    add_polyline(s, _i % 2 ? zigzag : figure_of_eight, _i % 2 ? 6 : 400, NULL);
    clv_view view = front_view();
    assert_blends_once(figure_read(s, &view, (figure_reader)(_i / 2), 1));
}

LOOP_TEST(nor_has_a_polyline_whose_colour_changes, 2)
{
    stage *s = test_stage();
    stage_color(s, (clv_color){1, 1, 1, 0.5F});
    add_polyline(s, zigzag, 6, (clv_color[]){{0.7F, 0, 0, 1}, RED(1)});
    stage_compile(s, 0);
    clv_view view = front_view();
    assert_blends_once(_i ? figure_read(s, &view, FIGURE_RSVG, 4) : test_render(s->scene, &view));
}

LOOP_TEST(nor_have_translucent_outlines, 2)
{
    stage *s = test_stage();
    stage_shape(s, CLV_BOX, 0, stage_place(2, XYZ(20, 30, 0), ORIGIN));
    stage_compile(s, 0);
    clv_view view = front_view();
    view.outline = (clv_outline){CLV_EDGES_CREASE, .color = RED(0.5F), .width = WIDTH,
                                 .crease_angle = 40, .lines_only = true};
    assert_blends_once(_i ? figure_read(s, &view, FIGURE_MUPDF, 1) : test_render(s->scene, &view));
}

// The green channel does not see the second line, which crosses the zigzag at its joints.
LOOP_TEST(nor_has_one_that_is_sorted_among_others, 2)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    add_polyline(s, gentle_zigzag, 6, NULL);
    clv_material material = clv_material_default();
    material.color = (clv_color){0, 1, 1, 1};
    material.blend = CLV_BLEND_MULTIPLY;
    stage_material(s, &material);
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-2, 0.4, 2}, {2, 0.4, -2}}, NULL, 2, WIDTH);
    stage_compile(s, 0);
    clv_view view = front_view();
    assert_blends_once(_i ? figure_read(s, &view, FIGURE_RSVG, 4) : test_render(s->scene, &view));
}

LOOP_TEST(two_strokes_of_one_mesh_blend_twice_and_so_does_one_round_glass, 4)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    if (_i < 2) {
        stage_primitives(s, CLV_LINES, (clv_vec3[]){{-1, 0, 0}, {1, 0, 0}, {0, -1, 1}, {0, 1, 1}},
                         NULL, 4, WIDTH);
    } else {
        add_polyline(s, figure_of_eight, 40, NULL);
        stage_square(s, stage_place(0.5, ORIGIN, ORIGIN));
    }
    stage_compile(s, 0);
    clv_view view = front_view();
    clv_image picture =
        _i % 2 ? figure_read(s, &view, FIGURE_RSVG, 1) : test_render(s->scene, &view);
    int green = clv_image_pixel(&picture, SIDE / 2, SIDE / 2)[1];
    ck_assert_double_eq_tol(green, _i < 2 ? 64 : 32, 2);
}

TEST(a_polyline_among_glass_is_as_the_rays_see_it)
{
    stage *s = test_stage();
    case_three_planes(s);
    stage_color(s, (clv_color){1, 1, 1, 0.5F});
    add_polyline(s, figure_of_eight, 60, (clv_color[]){BLUE(1), {1, 0, 1, 1}});
    stage_compile(s, 0);
    camera = stage_camera(XYZ(2, 1, 4), ORIGIN);
    clv_view view = stage_view(&camera);
    assert_like_rays(s->scene, &view, test_render(s->scene, &view));
}
