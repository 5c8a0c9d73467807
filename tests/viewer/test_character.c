// Walking in a level with Quake's measures, where z is up and the floor is at z = 0.
#include "support/picture.h"
#include "support/test.h"
#include "viewer/character.h"

#include <math.h>

#define EYE CHARACTER_LEVEL_HEIGHT

static const move_input still = {0}, forward = {.forward = 1};

typedef struct outing {
    stage *stage;
    camera_control control;
    character legs;
} outing;

static clv_node_id add_block(stage *s, clv_vec3 min, clv_vec3 max)
{
    clv_vec3 size = {max.x - min.x, max.y - min.y, max.z - min.z};
    clv_vec3 centre = {min.x + size.x / 2, min.y + size.y / 2, min.z + size.z / 2};
    return stage_shape(s, CLV_BOX, 0, clv_affine_place(size, XYZ(0, 0, 0), centre));
}

// Across the way, from x = 100 on.
static clv_node_id add_ledge(stage *s, double bottom, double top)
{
    return add_block(s, XYZ(100, -2000, bottom), XYZ(2000, 2000, top));
}

static outing set_out(double eye_height, double sideways)
{
    outing trip = {.stage = test_stage(), .legs.height = EYE};
    trip.control.camera = stage_camera(XYZ(0, 0, eye_height), XYZ(1, sideways, eye_height));
    trip.control.up = trip.control.camera.up = XYZ(0, 0, 1);
    add_block(trip.stage, XYZ(-2000, -2000, -16), XYZ(2000, 2000, 0));
    return trip;
}

static clv_vec3 go(outing *trip, move_input input, double seconds, int frames)
{
    stage_compile(trip->stage, 0);
    for (int i = 0; i < frames; i++)
        character_advance(&trip->legs, &trip->control, trip->stage->scene, 0, input,
                          seconds / frames);
    return trip->control.camera.eye;
}

TEST(a_character_falls_to_the_floor_and_comes_to_rest)
{
    outing trip = set_out(EYE + 1000, 0);
    ck_assert_double_eq_tol(go(&trip, still, 1, 60).z, EYE + 600, 1);
    ck_assert(!trip.legs.resting);
    ck_assert_double_eq_tol(go(&trip, still, 1, 2).z, EYE, 0.2);
    ck_assert(trip.legs.resting);
}
END_TEST

TEST(a_walk_is_as_long_at_any_frame_rate)
{
    outing slow = set_out(EYE, 0), fast = set_out(EYE, 0);
    ck_assert_double_eq_tol(go(&slow, forward, 2, 3).x, 460, 1e-6);
    ck_assert_double_eq_tol(go(&fast, forward, 2, 500).x, 460, 1e-6);
}
END_TEST

TEST(a_wall_stops_a_character_who_then_slides_along_it)
{
    outing trip = set_out(EYE, 1);
    add_ledge(trip.stage, 0, 200);
    clv_vec3 eye = go(&trip, forward, 2, 4);
    ck_assert_double_eq_tol(eye.x, 85, 1);
    ck_assert_double_eq_tol(eye.y, 460 * M_SQRT1_2, 1);
    ck_assert_double_eq_tol(eye.z, EYE, 0.2);
}
END_TEST

TEST(a_corner_holds_a_character)
{
    outing trip = set_out(EYE, 0.7);
    add_ledge(trip.stage, 0, 200);
    add_block(trip.stage, XYZ(-2000, 150, 0), XYZ(2000, 151, 200));
    clv_vec3 eye = go(&trip, (move_input){.forward = 1, .hurry = true}, 3, 3);
    ck_assert_double_eq_tol(eye.x, 85, 1);
    ck_assert_double_eq_tol(eye.y, 135, 1);
}
END_TEST

TEST(stairs_are_climbed_and_come_down)
{
    outing trip = set_out(EYE, 0);
    for (int step = 0; step < 8; step++)
        add_block(trip.stage, XYZ(100 + 16 * step, -99, 16 * step), XYZ(2000, 99, 16 * step + 16));
    clv_vec3 eye = go(&trip, forward, 2, 120);
    ck_assert_double_gt(eye.x, 400);
    ck_assert_double_eq_tol(eye.z, EYE + 128, 0.2);
    ck_assert_double_eq_tol(go(&trip, (move_input){.forward = -1}, 2.5, 150).z, EYE, 0.2);
}
END_TEST

TEST(a_high_ledge_takes_a_jump)
{
    outing trip = set_out(EYE, 0);
    add_ledge(trip.stage, 0, 40);
    ck_assert_double_lt(go(&trip, forward, 1, 60).x, 100);
    go(&trip, (move_input){.forward = 1, .up = 1}, 0.1, 6);
    clv_vec3 eye = go(&trip, forward, 1, 60);
    ck_assert_double_gt(eye.x, 150);
    ck_assert_double_eq_tol(eye.z, EYE + 40, 0.2);
}
END_TEST

// A player is 56 high.
LOOP_TEST(a_character_fits_where_a_player_does, 2)
{
    outing trip = set_out(EYE, 0);
    add_ledge(trip.stage, _i ? 56 : 36, 200);
    ck_assert((go(&trip, forward, 1, 60).x > 100) == _i);
}
END_TEST

TEST(water_lets_a_character_through_and_a_hidden_wall_does_not)
{
    outing trip = set_out(EYE, 0);
    clv_node_id blocks[] = {add_ledge(trip.stage, 0, 200),
                            add_block(trip.stage, XYZ(300, -99, 0), XYZ(310, 99, 200))};
    for (int i = 0; i < 2; i++) {
        clv_node node = clv_node_default();
        clv_node_get(trip.stage->scene, blocks[i], &node);
        node.passable = node.visible = i == 0;
        assert_ok(clv_node_set(trip.stage->scene, blocks[i], &node, &test_error));
    }
    ck_assert_double_eq_tol(go(&trip, forward, 2, 60).x, 285, 1);
}
END_TEST
