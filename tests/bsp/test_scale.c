// A small model in a vast scene looks as it does in a small one, and answers queries alike.
#include "base/vector.h"
#include "bsp/check.h"
#include "bsp/model.h"
#include "support/picture.h"

enum { SMALL_FLOOR = 16, SIDE = 200 };

// Where the model stands, and how it leans with its floor. z is up.
typedef struct site {
    clv_affine place;
    double width;
    clv_vec3 floor_centre; // In the model's coordinates, over the width.
    uint64_t seed;
} site;

// Widths run from 1e3 to 1e7. A tilted floor is itself in doubt by 1e-7 of its width, so those stop
// at 1e5.
static site site_for(int run)
{
    site at = {.seed = (uint64_t)run};
    bool tilted = run / 5 % 2, moved = run / 10 % 2;
    at.width = pow(10, 3 + run % 5 * (tilted ? 0.5 : 1));
    double x = test_uniform(&at.seed, -0.3, 0.3), y = test_uniform(&at.seed, -0.3, 0.3);
    at.floor_centre = XYZ(x, y, 0);
    at.place = stage_place(1, clv_scale(XYZ(y, x, y), tilted ? 100 : 0),
                           clv_scale(XYZ(x, y, x), moved ? at.width : 0));
    return at;
}

static stage *stage_on(site at)
{
    stage *s = test_stage();
    stage_enter(s, at.place, false);
    return s;
}

static clv_node_id add_floor(stage *s, site at)
{
    stage_color(s, (clv_color){0.5F, 0.5F, 0.5F, 1});
    return stage_square(
        s, stage_place(at.width / 2, XYZ(0, 0, 0), clv_scale(at.floor_centre, at.width)));
}

static void pick_color(stage *s, uint64_t *seed, float alpha)
{
    float red = (float)test_uniform(seed, 0, 1), green = (float)test_uniform(seed, 0, 1);
    stage_color(s, (clv_color){red, green, (float)test_uniform(seed, 0, 1), alpha});
}

// Solids through each other, sheets that nearly touch, and a stack in one plane.
static void add_model(stage *s, uint64_t seed, float alpha, double sheet_gap)
{
    for (int i = 0; i < 3; i++) {
        pick_color(s, &seed, alpha);
        stage_shape(s, CLV_TORUS, 16,
                    stage_place(0.3, XYZ(50.0 * i, 20.0 * i, 0), XYZ(0.1 * i, 0.3, 0.5)));
    }
    for (int i = 0; i < 8; i++) {
        pick_color(s, &seed, alpha);
        double height = i < 4 ? 0.05 - sheet_gap * i : 0.1;
        stage_square(s,
                     stage_place(0.2, XYZ(0, 0, 20.0 * i), XYZ(i < 4 ? -0.3 : 0.3, -0.3, height)));
    }
}

static clv_image picture_of(stage *s, site at)
{
    stage_compile(s, 0);
    assert_ok(clv_scene_check(s->scene, &test_error));
    clv_camera camera = stage_camera(clv_map_point(&at.place, XYZ(0.3, -1, 2)),
                                     clv_map_point(&at.place, XYZ(0, 0, 0.2)));
    camera.up = clv_map_direction(&at.place, XYZ(0, 0, 1));
    clv_view view = stage_view(&camera);
    view.width = view.height = SIDE;
    return test_render(s->scene, &view);
}

typedef void furnisher(stage *s, site at, int run);

// Under a thousandth of the pixels that are not bare floor may differ.
static void assert_as_on_a_small_floor(furnisher *furnish, int run)
{
    site vast = site_for(run), small = vast;
    small.width = SMALL_FLOOR;
    small.floor_centre = XYZ(0, 0, 0);
    small.place = clv_affine_identity();
    clv_image pictures[2];
    for (int i = 0; i < 2; i++) {
        site at = i ? vast : small;
        stage *s = stage_on(at);
        furnish(s, at, run);
        pictures[i] = picture_of(s, at);
    }
    const uint8_t *expected = pictures[0].pixels, *actual = pictures[1].pixels;
    int covered = 0, wrong = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        covered += memcmp(expected + 4 * i, expected, 4) != 0;
        wrong += memcmp(expected + 4 * i, actual + 4 * i, 4) != 0;
    }
    ck_assert_int_gt(covered, 3000);
    ck_assert_msg(wrong * 1000 < covered, "%d of %d pixels differ on a floor %g wide", wrong,
                  covered, vast.width);
}

static void furnish_with_model(stage *s, site at, int run)
{
    add_model(s, at.seed, run % 2 ? 0.5F : 1, 1e-4);
    add_floor(s, at);
}

LOOP_TEST(a_model_on_a_vast_floor, 20)
{
    assert_as_on_a_small_floor(furnish_with_model, _i);
}

static void furnish_with_container(stage *s, site at, int run)
{
    stage_enter(s, clv_affine_identity(), true);
    add_model(s, at.seed, run % 2 ? 0.5F : 1, 1e-4);
    stage_leave(s);
    add_floor(s, at);
}

LOOP_TEST(a_container_on_a_vast_floor, 20)
{
    assert_as_on_a_small_floor(furnish_with_container, _i);
}

static void furnish_with_guests(stage *s, site at, int run)
{
    (void)run;
    for (int i = 0; i < 3; i++) {
        pick_color(s, &at.seed, 0.5F);
        stage_enter(s, clv_affine_identity(), true);
        stage_square(s, stage_place(0.1, XYZ(0, 0, 0), XYZ(0.2 * i, -0.3, 0.1 + (i - 1) * 1e-3)));
        stage_leave(s);
        stage_primitives(s, CLV_SPRITES, &XYZ(0.2 * i - 0.3, 0.2, 0.5), NULL, 1, 0.3F);
    }
    add_model(s, at.seed, 0.5F, 1e-4);
    add_floor(s, at);
}

LOOP_TEST(guests_among_a_model_on_a_vast_floor, 20)
{
    assert_as_on_a_small_floor(furnish_with_guests, _i);
}

// The floor hides the first, and the last two are containers.
static void furnish_with_decals(stage *s, site at, int run)
{
    for (int i = 0; i < 6; i++) {
        if (i == 1)
            add_floor(s, at);
        pick_color(s, &at.seed, run % 2 ? 0.5F : 1);
        stage_enter(s, clv_affine_identity(), i >= 4);
        stage_square(s, stage_place(0.3, XYZ(0, 0, 25.0 * i), XYZ(0.25 * i - 0.7, -0.2, 0)));
        stage_leave(s);
    }
    add_model(s, at.seed, 0.5F, 1e-4);
}

LOOP_TEST(decals_on_a_vast_floor, 20)
{
    assert_as_on_a_small_floor(furnish_with_decals, _i);
}

static void furnish_with_surroundings(stage *s, site at, int run)
{
    add_model(s, at.seed, 0.5F, 1e-4);
    add_floor(s, (site){.width = SMALL_FLOOR});
    if (run % 2)
        stage_shape(s, CLV_SPHERE, 24, stage_place(at.width, XYZ(0, 0, 0), XYZ(1, 2, 0)));
    else
        stage_square(s, stage_at(XYZ(at.width, 0, 0)));
}

LOOP_TEST(a_sky_dome_or_a_stray_square, 20)
{
    assert_as_on_a_small_floor(furnish_with_surroundings, _i);
}

// No gap in distance parts the model from the floor, so only its size limits a sheet's tolerance.
static void furnish_with_town(stage *s, site at, int run)
{
    add_model(s, at.seed, run % 2 ? 0.5F : 1, 3e-3);
    add_floor(s, at);
    for (int octave = 1; ldexp(1, octave) < at.width / 2; octave++)
        stage_square(s,
                     stage_place(ldexp(0.01, octave), XYZ(0, 90, 0), XYZ(ldexp(1, octave), 0, 0)));
}

LOOP_TEST(things_at_every_distance, 5)
{
    assert_as_on_a_small_floor(furnish_with_town, _i);
}

static clv_node_id node_under(const stage *s, site at, double x)
{
    clv_ray ray = clv_ray_default();
    ray.origin = clv_map_point(&at.place, XYZ(x, 0, 1));
    ray.direction = clv_map_direction(&at.place, XYZ(0, 0.01, -1));
    clv_hit hit = clv_hit_default();
    assert_ok(clv_scene_cast_ray(s->scene, &ray, &hit, &test_error));
    return hit.node;
}

LOOP_TEST(rays_tell_close_sheets_from_decals, 20)
{
    site at = site_for(_i);
    stage *s = stage_on(at);
    stage_square(s, stage_place(0.2, XYZ(0, 0, 0), XYZ(-1, 0, 0)));
    clv_node_id upper = stage_square(s, stage_place(0.2, XYZ(0, 0, 0), XYZ(0, 0, 0.0501)));
    stage_square(s, stage_place(0.2, XYZ(0, 0, 0), XYZ(0, 0, 0.05)));
    clv_node_id floor = add_floor(s, at);
    clv_node_id decal = stage_square(s, stage_place(0.2, XYZ(0, 0, 0), XYZ(1, 0, 0)));
    stage_compile(s, 0);
    ck_assert_uint_eq(node_under(s, at, -1), floor);
    ck_assert_uint_eq(node_under(s, at, 0), upper);
    ck_assert_uint_eq(node_under(s, at, 1), decal);
}

// A plane that is out by a hundredth is within the epsilon of the whole tree.
TEST(the_validator_holds_a_tree_to_the_tolerances_that_it_was_built_with)
{
    model *self = model_create(1);
    model_square(self, XYZ(0, 0, 0), 5e4, 1);
    model_soup(self, 50, 0.5, 0.3);
    model_build(self, CLV_EFFORT_FAST, 0);
    ck_assert_uint_gt(self->tree.plane_count, 10);
    self->tree.planes[self->tree.plane_count - 1].offset += 0.01F;
    ck_assert(!clv_tree_check(test_context(), &self->tree, &self->geometry, &test_error));
    self->tree.has_one_tolerance = true;
    assert_ok(clv_tree_check(test_context(), &self->tree, &self->geometry, &test_error));
}
