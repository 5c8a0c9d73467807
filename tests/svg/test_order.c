// A figure shows what the rasteriser does.
#include "base/vector.h"
#include "svg/kit.h"

enum { SIDE = 320, MARGIN = 2 };

// Away from edges nothing may differ by more than the rounding of a few blends, so this also finds
// seams. Edges are held to `share`.
static void assert_like_picture(stage *s, const clv_view *view, double share)
{
    clv_image drawn = figure_draw(figure_of(s, view), 1), expected = test_render(s->scene, view);
    ck_assert_int_le(worst_flat_difference(expected, drawn, MARGIN), 4);
    ck_assert_double_le(share_that_differs(expected, drawn), share);
}

static void (*const cases[])(stage *s) = {
    case_crossing, case_three_planes,      case_cycle,
    case_one_mesh, case_offset_panes,      case_coplanar,
    case_ring,     case_cube_through_wall, case_cubes_through_each_other,
    ring_and_rod,  case_nested_containers, case_waterfall};

LOOP_TEST(the_cases_come_out_in_exact_order, 2 * sizeof cases / sizeof *cases)
{
    stage *s = test_stage();
    cases[_i / 2](s);
    clv_camera camera = stage_camera(_i % 2 ? XYZ(-2, -1, -4) : XYZ(1.5, 2, 4), ORIGIN);
    camera.ortho = _i % 2 ? 3.6 : 0;
    clv_view view = figure_view(&camera, SIDE);
    view.time = 0.45;
    // Where three panes end on one edge, each is anti-aliased by itself and the edge is darker.
    assert_like_picture(s, &view, cases[_i / 2] == case_coplanar ? 0.02 : 0.01);
}

TEST(a_varying_alpha_leaves_no_seams)
{
    stage *s = test_stage();
    case_vertex_alpha(s);
    clv_camera camera = stage_camera(XYZ(0, 3, 4), ORIGIN);
    clv_view view = figure_view(&camera, SIDE);
    test_bytes svg = figure_of(s, &view);
    ck_assert_int_gt(count_of(svg, "<mask"), 0);
    ck_assert_double_le(share_that_differs(test_render(s->scene, &view), figure_draw(svg, 1)),
                        0.02);
}

static void random_color(stage *s, uint64_t *seed)
{
    const float opacities[] = {1, 1, 0.5F, 0.3F};
    clv_material material = clv_material_default();
    material.color.r = (float)test_uniform(seed, 0, 1);
    material.color.g = (float)test_uniform(seed, 0, 1);
    material.color.b = (float)test_uniform(seed, 0, 0.7);
    material.color.a = opacities[test_random(seed) % 4];
    material.double_sided = test_random(seed) % 4;
    stage_material(s, &material);
}

// Boxes on a grid share planes and edges, and the eye is at times among the shapes.
static clv_camera random_scene(stage *s, int number)
{
    uint64_t seed = 100 + (uint64_t)number;
    for (int i = 0; i < 10; i++) {
        random_color(s, &seed);
        clv_vec3 cell = random_point(&seed, 2.5);
        if (number % 2)
            stage_shape(s, CLV_BOX, 0,
                        stage_at(XYZ((int)cell.x * 0.5, (int)cell.y * 0.5, (int)cell.z * 0.5)));
        else
            stage_shape(s, (clv_shape)(i % 6), 10, random_place(&seed, 1.8, 1));
    }
    clv_vec3 eye = random_point(&seed, 1);
    eye.z = number % 4 < 2 ? 4.5 : 1.3;
    clv_camera camera = stage_camera(number % 8 == 1 ? XYZ(0, 0, 5) : eye, ORIGIN);
    camera.ortho = number % 8 < 2 ? 4 : 0;
    camera.near_distance = 0.2;
    return camera;
}

LOOP_TEST(random_scenes_come_out_in_exact_order, 16)
{
    stage *s = test_stage();
    clv_camera camera = random_scene(s, _i);
    clv_view view = figure_view(&camera, SIDE);
    assert_like_picture(s, &view, 0.01);
}

// Seams may show, so the figure is drawn large, where they are a small part of any pixel.
static void assert_depth_sorted_like_picture(stage *s, const clv_view *view)
{
    clv_image drawn = figure_draw_finely(depth_sorted_figure_of(s, view));
    clv_image expected = test_render(s->scene, view);
    ck_assert_int_le(worst_flat_difference(expected, drawn, MARGIN), 24);
    ck_assert_double_le(share_that_differs(expected, drawn), 0.01);
}

LOOP_TEST(depth_sorted_cases_come_out_in_exact_order, sizeof cases / sizeof *cases)
{
    stage *s = test_stage();
    cases[_i](s);
    clv_camera camera = stage_camera(XYZ(1.5, 2, 4), ORIGIN);
    camera.ortho = _i % 2 ? 3.6 : 0;
    add_heavy_overlap(s, XYZ(1.05, 1.4, 2.8));
    // Its line is a stroke, whose joins differ from the picture's as they do in any other figure.
    clv_view view = figure_view(&camera, cases[_i] == case_ring ? SIDE : SIDE / 2);
    view.time = 0.45;
    assert_depth_sorted_like_picture(s, &view);
}

LOOP_TEST(depth_sorted_scenes_keep_lines_points_and_outlines_in_order, 4)
{
    stage *s = test_stage();
    clv_camera camera = random_scene(s, _i);
    uint64_t seed = (uint64_t)_i + 1;
    for (int i = 0; i < 6; i++) {
        random_color(s, &seed);
        clv_vec3 ends[2];
        for (int k = 0; k < 2; k++)
            ends[k] = random_point(&seed, 1.4);
        stage_primitives(s, i % 3 ? CLV_LINES : CLV_POINTS, ends, NULL, 2, i % 3 ? 3 : 10);
    }
    add_heavy_overlap(s, clv_scale(camera.eye, 0.82));
    clv_view view = figure_view(&camera, SIDE / 2);
    view.outline.edges = _i ? CLV_EDGES_NONE : CLV_EDGES_CREASE;
    assert_depth_sorted_like_picture(s, &view);
}

LOOP_TEST(lines_and_points_cross_each_other_and_translucent_faces_in_order, 4)
{
    uint64_t seed = 7 + (uint64_t)_i;
    stage *s = test_stage();
    case_three_planes(s);
    for (int i = 0; i < 12; i++) {
        random_color(s, &seed);
        clv_vec3 ends[2];
        for (int k = 0; k < 2; k++)
            ends[k] = random_point(&seed, 1.4);
        stage_primitives(s, i % 3 ? CLV_LINES : CLV_POINTS, ends, NULL, 2, i % 3 ? 2 : 14);
    }
    clv_camera camera = stage_camera(XYZ(2, 2.5, 4), ORIGIN);
    clv_view view = figure_view(&camera, SIDE);
    assert_like_picture(s, &view, 0.015);
}

TEST(the_nearer_of_two_wide_lines_is_on_top_at_each_crossing)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-2, 0, -1}, {2, 0, 1}}, NULL, 2, 10);
    stage_color(s, BLUE(1));
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-1, -1, 0}, {-1, 1, 0}, {1, -1, 0}, {1, 1, 0}},
                     NULL, 4, 10);
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    camera.ortho = 4;
    clv_view view = figure_view(&camera, 100);
    clv_image picture = figure_draw(figure_of(s, &view), 1);
    assert_pixel(picture, 25, 50, 0, 0, 255);
    assert_pixel(picture, 75, 50, 255, 0, 0);
}

TEST(layers_behind_and_in_front_keep_their_places)
{
    stage *s = test_stage();
    const clv_layer_id layers[] = {CLV_LAYER_UI, CLV_LAYER_WORLD, CLV_LAYER_SKYBOX};
    const clv_color colors[] = {RED(0.5F), GREEN(1), BLUE(1)};
    for (int i = 0; i < 3; i++) {
        stage_color(s, colors[i]);
        clv_node_id id = stage_square(s, stage_at(XYZ(0.5 * i - 0.5, 0.3 * i - 0.3, i - 1)));
        clv_node node = clv_node_default();
        ck_assert(clv_node_get(s->scene, id, &node));
        node.layers = (clv_layers)1 << layers[i];
        assert_ok(clv_node_set(s->scene, id, &node, &test_error));
    }
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    clv_view view = figure_view(&camera, SIDE);
    assert_like_picture(s, &view, 0.01);
    assert_pixel(figure_draw(figure_of(s, &view), 1), SIDE / 2, SIDE / 2, 128, 127, 0);
}

TEST(each_camera_draws_its_own_viewport)
{
    stage *s = test_stage();
    two_viewports(s);
    clv_view view = figure_view(NULL, SIDE);
    assert_like_picture(s, &view, 0.01);
}

LOOP_TEST(outlines_are_like_those_of_the_picture, 4)
{
    stage *s = test_stage();
    ring_and_rod(s);
    clv_camera camera = stage_camera(XYZ(2.4, 2.6, 4.4), ORIGIN);
    clv_view view = figure_view(&camera, SIDE);
    view.outline.edges = CLV_EDGES_CREASE;
    view.outline.width = 2;
    view.outline.dash_hidden = _i & 1;
    view.outline.lines_only = _i & 2;
    view.background = &(clv_color){1, 1, 0.9F, 1};
    assert_like_picture(s, &view, 0.005);
}
