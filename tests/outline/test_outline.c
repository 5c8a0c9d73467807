// Outlines in pictures. The length of the strokes tells which edges were drawn.
#include "base/image.h"
#include "support/allocator.h"
#include "support/picture.h"
#include "support/scenes/cases.h"
#include "support/test.h"
#include "vector/outlines.h"

enum { SIDE = 200, PIXELS_A_UNIT = 50 };

static clv_camera camera;

// Orthographic, so that lengths are known.
static clv_view view_from(clv_vec3 eye, clv_edges edges)
{
    camera = stage_camera(eye, ORIGIN);
    camera.ortho = (double)SIDE / PIXELS_A_UNIT;
    clv_view view = stage_view(&camera);
    view.width = view.height = SIDE;
    view.outline.edges = edges;
    view.outline.width = 2;
    return view;
}

// Lengths are in units of the scene.
typedef struct stroke_lengths {
    double solid, dashed;
    int polylines;
} stroke_lengths;

static stroke_lengths lengths_of(stage *s, clv_view view)
{
    stage_compile(s, 0);
    clv_outline style = view.outline;
    clv_frame *frame = clv_frame_create(s->context, &test_error);
    assert_ok(frame && clv_frame_begin_capture(frame, s->scene, &view, &test_error));
    const clv_snapshot *snapshot = clv_frame_snapshot(frame);
    clv_projected_scene projected;
    clv_strokes strokes = {0};
    ck_assert(
        clv_projected_scene_make(&projected, s->context, snapshot, snapshot->camera_passes.items));
    assert_ok(clv_outline_strokes(&projected, &style, true, CLV_TRANSLUCENT_COUNTS, &strokes,
                                  &test_error));
    stroke_lengths sum = {0};
    for (size_t i = 0; i < strokes.count; i++) {
        const clv_stroke *stroke = &strokes.items[i];
        *(stroke->dashed ? &sum.dashed : &sum.solid) +=
            clv_distance2d(stroke->ends[0], stroke->ends[1]) / PIXELS_A_UNIT;
        sum.polylines += !i || !clv_stroke_continues(stroke - 1, stroke);
    }
    clv_array_free(s->context, &strokes);
    clv_projected_scene_free(&projected);
    clv_frame_destroy(frame);
    return sum;
}

// From (1, 1, 1), each edge of a unit cube shows this long.
static const double foreshortened = 0.816496580927726;

LOOP_TEST(a_cube_shows_nine_edges_and_hides_three, 4)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_shape(s, CLV_BOX, 0, stage_at(ORIGIN));
    clv_view view = view_from(XYZ(3, 3, 3), _i & 1 ? CLV_EDGES_ALL : CLV_EDGES_CREASE);
    view.cull = _i & 2 ? CLV_CULL_BACK : CLV_CULL_NONE;
    stroke_lengths plain = lengths_of(s, view);
    ck_assert_double_eq_tol(plain.solid, 9 * foreshortened, 1e-3);
    ck_assert_double_eq(plain.dashed, 0);
    ck_assert_int_eq(plain.polylines, 2);
    view.outline.dash_hidden = true;
    ck_assert_double_eq_tol(lengths_of(s, view).dashed, 3 * foreshortened, 1e-3);
}

TEST(an_edge_exactly_behind_another_is_not_drawn_again)
{
    stage *s = test_stage();
    stage_shape(s, CLV_CYLINDER, 16, stage_at(ORIGIN));
    ck_assert_double_eq_tol(lengths_of(s, view_from(XYZ(0, 0, 3), CLV_EDGES_CREASE)).solid, 4,
                            1e-3);
}

LOOP_TEST(crossing_squares_show_their_eight_edges_and_where_they_meet, 2)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_square(s, stage_at(ORIGIN));
    stage_square(s, stage_place(0.5, XYZ(0, 90, 0), ORIGIN));
    stroke_lengths sum =
        lengths_of(s, view_from(XYZ(3, 3, 3), _i ? CLV_EDGES_ALL : CLV_EDGES_CREASE));
    ck_assert_double_eq_tol(sum.solid, (4 * 2 + 4 * 1 + 1) * foreshortened, 1e-3);
}

TEST(a_part_at_opacity_0_has_no_outline_and_leaves_none_on_what_it_crosses)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_shape(s, CLV_BOX, 0, stage_at(ORIGIN));
    stage_color(s, RED(0));
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0.4, 0.3, 0.2)));
    stroke_lengths lengths = lengths_of(s, view_from(XYZ(3, 3, 3), CLV_EDGES_CREASE));
    ck_assert_double_eq_tol(lengths.solid, 9 * foreshortened, 1e-3);
}

TEST(an_opaque_face_hides_the_part_of_an_edge_that_passes_through_it)
{
    stage *s = test_stage();
    stage_square(s, stage_place(1.5, ORIGIN, ORIGIN));
    stage_polygon(s, (clv_vec3[]){{-1, -1, -1}, {1, -1, -1}, {1, 1, 1}, {-1, 1, 1}}, 4);
    clv_view view = view_from(XYZ(0, 0, 5), CLV_EDGES_CREASE);
    view.outline.dash_hidden = true;
    stroke_lengths sum = lengths_of(s, view);
    ck_assert_double_eq_tol(sum.solid, 12 + 4 + 2, 1e-3);
    ck_assert_double_eq_tol(sum.dashed, 4, 1e-3);
}

TEST(a_sphere_shows_only_its_silhouette_until_the_crease_angle_is_small)
{
    stage *s = test_stage();
    stage_shape(s, CLV_SPHERE, 48, stage_place(2, ORIGIN, ORIGIN));
    clv_view view = view_from(XYZ(1, 2, 3), CLV_EDGES_CREASE);
    stroke_lengths silhouette = lengths_of(s, view);
    ck_assert_double_eq_tol(silhouette.solid, 2 * M_PI, 0.02);
    ck_assert_int_eq(silhouette.polylines, 1);
    view.outline.crease_angle = 5;
    ck_assert_double_gt(lengths_of(s, view).solid, 30);
}

TEST(all_shows_the_edges_between_flat_neighbours_and_crease_does_not)
{
    stage *s = test_stage();
    stage_square(s, stage_place(0.5, ORIGIN, XYZ(-0.5, 0, 0)));
    stage_square(s, stage_place(0.5, XYZ(0, 180, 0), XYZ(0.5, 0, 0)));
    ck_assert_double_eq_tol(lengths_of(s, view_from(XYZ(0, 0, 3), CLV_EDGES_CREASE)).solid, 6,
                            1e-3);
    ck_assert_double_eq_tol(lengths_of(s, view_from(XYZ(0, 0, 3), CLV_EDGES_ALL)).solid, 7, 1e-3);
}

// The ball's equator is a row of its edges, and the first plane goes right through that.
LOOP_TEST(a_ball_is_outlined_once_where_it_sinks_into_a_plane, 2)
{
    stage *s = test_stage();
    stage_square(s, stage_place(1.5, XYZ(-90, 0, 0), XYZ(0, 0.6 * _i, 0)));
    stage_shape(s, CLV_SPHERE, 64, stage_place(2, ORIGIN, ORIGIN));
    clv_view view = view_from(XYZ(0, 5, 0.02), CLV_EDGES_CREASE);
    ck_assert_double_eq_tol(lengths_of(s, view).solid, 12 + 2 * M_PI * (_i ? 0.8 : 1), 0.02);
}

TEST(two_meshes_of_one_cylinder_are_not_outlined_where_they_cross)
{
    stage *s = test_stage();
    stage_shape(s, CLV_CYLINDER, 32, clv_affine_place(XYZ(2, 9, 2), ORIGIN, ORIGIN));
    stage_shape(s, CLV_CYLINDER, 32, clv_affine_place(XYZ(2, 10, 2), XYZ(0, 5, 0), ORIGIN));
    ck_assert_double_le(lengths_of(s, view_from(XYZ(0, 0, 5), CLV_EDGES_CREASE)).solid, 4 * 4.001);
}

// A square, and beside it a patch whose near side is `gaps` away at its ends and in its middle. Its
// far side is at a height of `rise`.
static const struct {
    double gaps[3], rise, length;
} patches[] = {{{0, 0, 0}, 0, 8},            // A T-junction.
               {{0, 2e-3, 0}, 0.3, 8},       // Two meshes of one arc.
               {{1e-5, -1e-5, 2e-5}, 0, 8},  // Rounding.
               {{0, 2e-3, 0}, 2, 8 + 2 * 2}, // A crease.
               {{0.02, 0.02, 0.02}, 0, 8 + 2 * 2}};

LOOP_TEST(a_crack_in_a_smooth_surface_is_no_border, sizeof patches / sizeof *patches)
{
    stage *s = test_stage();
    const double *gaps = patches[_i].gaps, rise = patches[_i].rise;
    stage_polygon(s, (clv_vec3[]){{-1, -1, 0}, {0, -1, 0}, {0, 1, 0}, {-1, 1, 0}}, 4);
    for (int k = 0; k < 2; k++)
        stage_polygon(
            s,
            (clv_vec3[]){{gaps[k], k - 1, 0}, {1, k - 1, rise}, {1, k, rise}, {gaps[k + 1], k, 0}},
            4);
    ck_assert_double_eq_tol(lengths_of(s, view_from(XYZ(0, 0, 5), CLV_EDGES_CREASE)).solid,
                            patches[_i].length, 0.05);
}

TEST(a_narrow_slit_of_even_width_has_two_borders)
{
    stage *s = test_stage();
    stage_square(s, stage_place(0.5, ORIGIN, XYZ(-0.5, 0, 0)));
    stage_square(s, stage_place(0.5, ORIGIN, XYZ(0.501, 0, 0)));
    ck_assert_double_eq_tol(lengths_of(s, view_from(XYZ(0, 0, 3), CLV_EDGES_CREASE)).solid, 8,
                            1e-3);
}

// A blue square from pixel 50 to 150, behind a red one that covers all from x = 100 on.
static clv_image draw_two_squares(float opacity, clv_outline style)
{
    stage *s = test_stage();
    stage_color(s, BLUE(1));
    stage_square(s, stage_at(ORIGIN));
    stage_color(s, RED(opacity));
    stage_square(s, stage_place(3, ORIGIN, XYZ(3, 0, 1)));
    stage_compile(s, 0);
    clv_view view = view_from(XYZ(0, 0, 5), CLV_EDGES_NONE);
    view.outline = style;
    return test_render(s->scene, &view);
}

static int count_dark_in_column(clv_image picture, int x)
{
    int count = 0;
    for (int y = 0; y < picture.height; y++)
        count += (clv_image_rgba(&picture, x, y) & 0xFFFFFF) == 0;
    return count;
}

static const clv_outline black = {CLV_EDGES_CREASE, {0, 0, 0, 1}, 2, 40, false, false};

TEST(a_picture_has_the_outlines_that_show)
{
    clv_image picture = draw_two_squares(1, black);
    assert_pixel(picture, 49, 100, 0, 0, 0);
    assert_pixel(picture, 50, 100, 0, 0, 0);
    assert_pixel(picture, 51, 100, 0, 0, 255);
    ck_assert_int_eq(count_dark_in_column(picture, 150), 0);
}

TEST(a_translucent_face_tints_the_outlines_behind_it)
{
    assert_pixel(draw_two_squares(0.5F, black), 150, 100, 128, 0, 0);
}

TEST(a_tinted_outline_passes_under_one_in_front)
{
    assert_pixel(draw_two_squares(0.5F, black), 100, 50, 0, 0, 0);
}

TEST(hidden_outlines_are_dashed_on_request)
{
    clv_outline style = black;
    style.dash_hidden = true;
    int dark = count_dark_in_column(draw_two_squares(1, style), 150);
    ck_assert(dark > 50 && dark < 66);
}

TEST(lines_only_draws_no_surface)
{
    clv_outline style = black;
    style.lines_only = true;
    clv_image picture = draw_two_squares(1, style);
    assert_pixel(picture, 50, 100, 0, 0, 0);
    assert_pixel(picture, 75, 100, 255, 255, 255);
    assert_pixel(picture, 150, 100, 255, 255, 255);
}

TEST(lines_only_keeps_the_visible_lines_of_the_scene)
{
    stage *s = test_stage();
    stage_square(s, stage_place(0.5, ORIGIN, XYZ(0, 0, 1)));
    stage_color(s, RED(1));
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-1.5, 0, 0}, {1.5, 0, 0}}, NULL, 2, 6);
    stage_compile(s, 0);
    clv_view view = view_from(XYZ(0, 0, 5), CLV_EDGES_NONE);
    view.outline.lines_only = true;
    clv_image picture = test_render(s->scene, &view);
    assert_pixel(picture, 74, 100, 255, 0, 0);
    assert_pixel(picture, 75, 100, 255, 255, 255);
    assert_pixel(picture, 126, 100, 255, 0, 0);
}

// `count` slats side by side, which are upright or level.
static void add_slats(stage *s, int count, bool upright, double z)
{
    for (int i = 0; i < count; i++) {
        clv_vec3 at = {0, 3.6 * i / count - 1.8, z}, size = {1.9, 0.9 / count, 1};
        stage_square(s, upright ? clv_affine_place(size, XYZ(0, 0, 90), XYZ(at.y, 0, z))
                                : clv_affine_place(size, ORIGIN, at));
    }
}

// A lattice cuts its outlines into too many fragments, and a wall turns them into too many dashes.
LOOP_TEST(outlines_that_would_take_quadratic_memory_are_refused, 2)
{
    stage *s = test_stage();
    add_slats(s, 1200, false, 0);
    if (_i)
        stage_square(s, stage_place(2, ORIGIN, XYZ(0, 0, 1)));
    else
        add_slats(s, 1200, true, 1);
    stage_compile(s, 0);
    clv_view view = view_from(XYZ(0, 0, 5), CLV_EDGES_CREASE);
    view.width = view.height = 8000;
    view.outline.width = 1;
    view.outline.dash_hidden = _i;
    clv_frame *frame = clv_frame_create(s->context, &test_error);
    ck_assert(!clv_frame_capture(frame, s->scene, &view, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
    ck_assert(strstr(test_error.message, _i ? "dashes" : "fragments"));
    clv_frame_destroy(frame);
}

TEST(any_allocation_may_fail)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    stage *s = stage_create(context);
    case_three_planes(s);
    case_crossing(s);
    stage_compile(s, 0);
    clv_view view = view_from(XYZ(1, 2, 3), CLV_EDGES_ALL);
    view.outline.dash_hidden = true;
    size_t blocks = heap.blocks, failing = 0;
    for (bool failed = true; failed;) {
        heap.fail_at = heap.allocations + ++failing;
        clv_frame *frame = clv_frame_create(context, &test_error);
        bool ok = frame && clv_frame_capture(frame, s->scene, &view, &test_error);
        clv_frame_destroy(frame);
        failed = heap.allocations >= heap.fail_at;
        ck_assert(ok || (failed && test_error.code == CLV_ERROR_MEMORY));
        ck_assert_uint_eq(heap.blocks, blocks);
    }
    ck_assert_uint_gt(failing, 30);
    stage_destroy(s);
    clv_context_destroy(context);
}
