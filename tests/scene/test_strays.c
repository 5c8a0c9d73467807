// What a framed camera holds: the whole scene but for its strays, from a side where it shows.
#include "kit.h"
#include "support/picture.h"

static void add_boxes(stage *s, double x)
{
    for (int i = 0; i < 9; i++)
        stage_shape(s, CLV_BOX, 0, stage_at(XYZ(x + 2 * (i % 3), 0, 2 * (i - i % 3) / 3.0)));
}

static void add_sliver(stage *s, clv_vec3 at)
{
    clv_vec3 corners[] = {at, clv_add(at, XYZ(0.01, 0, 0)), clv_add(at, XYZ(0, 0.01, 0))};
    stage_primitives(s, CLV_POLYGONS, corners, NULL, 3, 1);
}

// A cloud in the unit cube, in one mesh with points that lie ever farther away.
static void add_cloud(stage *s, uint32_t count, uint32_t strays)
{
    static clv_vec3 points[20000];
    uint64_t seed = 7;
    for (uint32_t i = 0; i < count + strays; i++) {
        double xyz[3];
        for (int axis = 0; axis < 3; axis++)
            xyz[axis] = (double)(test_random(&seed) % 1000) / 1000;
        points[i] = XYZ(xyz[0], xyz[1], xyz[2] - (i < count ? 0 : 100.0 * (i - count + 1)));
    }
    stage_primitives(s, CLV_POINTS, points, NULL, count + strays, 2);
}

static uint64_t count_strays(const stage *s)
{
    clv_vec3 min, max;
    return clv_scene_strays(s->scene, 0, &min, &max);
}

static clv_camera framed(const stage *s, clv_framing framing, double ortho)
{
    clv_camera camera = clv_camera_default();
    camera.ortho = ortho;
    assert_ok(clv_camera_frame(s->scene, &framing, &camera, &test_error));
    return camera;
}

static void assert_framed_alike(const stage *a, const stage *b, double seconds, double tolerance)
{
    clv_framing framing = clv_framing_default();
    framing.seconds = seconds;
    for (framing.side = CLV_ISO; framing.side <= CLV_BOTTOM; framing.side++)
        for (int ortho = -1; ortho <= 0; ortho++) {
            clv_camera one = framed(a, framing, ortho), other = framed(b, framing, ortho);
            assert_near(one.eye, other.eye, tolerance);
            assert_near(one.target, other.target, tolerance);
            ck_assert(fabs(one.ortho - other.ortho) <= tolerance);
        }
}

// The share of the default picture that differs from its corner.
static double cover_of(stage *s)
{
    stage_compile(s, 0);
    clv_view view = stage_view(NULL);
    clv_image picture = test_render(s->scene, &view);
    size_t pixels = (size_t)view.width * (size_t)view.height, covered = 0;
    for (size_t i = 0; i < pixels; i++)
        covered += memcmp(picture.pixels + 4 * i, picture.pixels, 4) != 0;
    return (double)covered / (double)pixels;
}

LOOP_TEST(strays_do_not_move_the_camera, 4)
{
    stage *clean = test_stage(), *s = test_stage();
    add_boxes(clean, 0);
    add_sliver(s, XYZ(2000, 0, 0));
    add_boxes(s, 0);
    if (_i == 1)
        add_sliver(s, XYZ(0, -3e5, 1e20));
    if (_i == 2)
        stage_primitives(s, CLV_POINTS, &XYZ(0, 900, 0), NULL, 1, 2);
    if (_i == 3) { // A spike, whose area is greater than that of the boxes.
        clv_vec3 corners[] = {{0, 0, 0}, {0, 0.25, 0}, {0, 0, 1e6}};
        stage_primitives(s, CLV_POLYGONS, corners, NULL, 3, 1);
    }
    ck_assert_uint_eq(count_strays(s), _i ? 2 : 1);
    assert_framed_alike(clean, s, 0, 1e-9);
    ck_assert_double_gt(cover_of(s), 0.1);
    clv_vec3 min, max;
    ck_assert(clv_scene_bounds(s->scene, 0, &min, &max) && max.x >= 2000);
}

LOOP_TEST(stray_points_do_not_move_the_camera_of_a_cloud_that_moves, 2)
{
    stage *both[] = {test_stage(), test_stage()};
    for (uint32_t k = 0; k < 2; k++) {
        clv_node_id mover = stage_enter(both[k], stage_at(XYZ(0, 0, 0)), true);
        stage_animate(both[k], mover, CLV_TRANSLATION, XYZ(0, 0, 0), XYZ(50, 0, 0));
        add_cloud(both[k], _i ? 19000 : 500, 20 * k);
    }
    ck_assert_uint_eq(count_strays(both[1]), 20);
    assert_framed_alike(both[0], both[1], 0, 1e-9);
    assert_framed_alike(both[0], both[1], 1, 1e-4);
}

LOOP_TEST(what_matters_is_no_stray, 6)
{
    stage *s = test_stage();
    stage_shape(s, CLV_SPHERE, 128, stage_at(XYZ(0, 0, 0)));
    clv_vec3 axis[] = {{-500, 0, 0}, {500, 0, 0}};
    clv_affine ground = stage_place(5e4, XYZ(-90, 0, 0), XYZ(0, -1, 0));
    if (_i == 0) // As large, but of few triangles.
        stage_shape(s, CLV_BOX, 0, stage_at(XYZ(200, 0, 0)));
    else if (_i == 1)
        stage_square(s, ground);
    else if (_i == 2)
        stage_primitives(s, CLV_LINES, axis, NULL, 2, 2);
    else if (_i == 3) // Too near to spoil the picture.
        add_sliver(s, XYZ(10, 0, 0));
    else
        stage_enter(s, stage_place(_i == 4 ? 1 : 300, XYZ(0, 0, 0), XYZ(300, 0, 0)), false);
    if (_i >= 4)
        add_cloud(s, 300, 0);
    ck_assert_uint_eq(count_strays(s), 0);
}

TEST(of_parts_that_would_all_be_specks_the_largest_is_framed)
{
    stage *clean = test_stage(), *s = test_stage();
    add_boxes(clean, 0);
    stage_shape(s, CLV_BOX, 0, stage_place(2, XYZ(0, 0, 0), XYZ(1e5, 0, 0)));
    add_boxes(s, 0);
    ck_assert_uint_eq(count_strays(s), 12);
    assert_framed_alike(clean, s, 0, 1e-9);
}

TEST(a_one_sided_square_shows_whichever_way_it_faces)
{
    for (int turn = 0; turn < 12 * 12; turn++) {
        stage *s = stage_create(test_context());
        clv_material material = clv_material_default();
        material.double_sided = false;
        stage_material(s, &material);
        clv_vec3 degrees = {30 * (turn % 12), 2.5 * (turn - turn % 12), 0};
        stage_square(s, stage_place(turn % 5 ? 1 : -1, degrees, XYZ(0, 0, 0)));
        ck_assert_msg(cover_of(s) > 0.005, "turn %d", turn);
        stage_destroy(s);
    }
}

TEST(a_flat_model_is_not_seen_edge_on)
{
    stage *s = test_stage();
    clv_vec3 corners[] = {{0, 0, 0}, {0.55, 0.45, 0.8}, {0, 1, 0}};
    stage_polygon(s, corners, 3);
    ck_assert_double_gt(cover_of(s), 0.1);
}

LOOP_TEST(a_sprite_is_framed_at_the_size_that_its_node_gives_it, 2)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_enter(s, stage_place(_i ? 100 : 1e-4, XYZ(0, 0, 0), XYZ(0, 0, 0)), false);
    stage_primitives(s, CLV_SPRITES, &XYZ(0, 0, 0), NULL, 1, 1);
    ck_assert_double_gt(cover_of(s), 0.3);
}
