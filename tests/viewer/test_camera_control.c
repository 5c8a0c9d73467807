#include "support/stage.h"
#include "support/test.h"
#include "viewer/camera_control.h"
#include "viewer/vector.h"

#define assert_near(actual, x, y, z)                                                               \
    ck_assert_double_lt(vec_length(vec_between(actual, XYZ(x, y, z))), 1e-9)

static camera_control facing_origin(double scene_size)
{
    return (camera_control){.camera = stage_camera(XYZ(0, 0, 4), XYZ(0, 0, 0)),
                            .up = {0, 1, 0},
                            .scene_size = scene_size};
}

TEST(looking_keeps_the_eye_and_orbiting_the_target)
{
    camera_control looker = facing_origin(7), orbiter = looker;
    camera_control_look(&looker, 90, 0);
    assert_near(looker.camera.eye, 0, 0, 4);
    assert_near(looker.camera.target, 4, 0, 4);
    camera_control_orbit(&orbiter, 90, 0);
    assert_near(orbiter.camera.eye, -4, 0, 0);
    assert_near(orbiter.camera.target, 0, 0, 0);
}
END_TEST

TEST(turning_stops_short_of_the_poles)
{
    camera_control control = facing_origin(7);
    camera_control_orbit(&control, 0, -500);
    assert_near(control.camera.eye, 0, 4 * sin(89 * M_PI / 180), 4 * cos(89 * M_PI / 180));
}
END_TEST

TEST(a_view_from_straight_above_can_be_left)
{
    camera_control control = facing_origin(7);
    control.camera = stage_camera(XYZ(0, 4, 0), XYZ(0, 0, 0));
    camera_control_orbit(&control, 0, 90);
    assert_near(control.camera.eye, 0, 0, 4);
    assert_near(control.camera.up, 0, 1, 0);
}
END_TEST

TEST(panning_keeps_the_target_under_the_pointer)
{
    camera_control control = facing_origin(7);
    control.camera.fov = 90; // The picture is 8 high at the target.
    camera_control_pan(&control, 0.25, -0.5);
    assert_near(control.camera.eye, -2, 4, 4);
    control.camera.ortho = 2;
    camera_control_pan(&control, -1, 0);
    assert_near(control.camera.target, 0, 4, 0);
}
END_TEST

TEST(zooming_is_undone_by_zooming_out_and_never_reaches_the_target)
{
    camera_control control = facing_origin(7);
    camera_control_zoom(&control, 3);
    ck_assert_double_lt(control.camera.eye.z, 3);
    camera_control_zoom(&control, -3);
    assert_near(control.camera.eye, 0, 0, 4);
    camera_control_zoom(&control, 1e6);
    ck_assert_double_gt(control.camera.eye.z, 1e-5);

    control = facing_origin(7);
    control.camera.ortho = 2;
    camera_control_zoom(&control, 1);
    ck_assert_double_lt(control.camera.ortho, 2);
    assert_near(control.camera.eye, 0, 0, 4);
}
END_TEST

TEST(speed_follows_the_size_of_the_scene_and_not_the_frame_rate)
{
    camera_control slow = facing_origin(7), fast = slow, large = facing_origin(700),
                   slanting = slow;
    camera_control_fly(&slow, (move_input){.forward = 1}, 1);
    for (int frame = 0; frame < 240; frame++)
        camera_control_fly(&fast, (move_input){.forward = 1}, 1.0 / 240);
    camera_control_fly(&large, (move_input){.forward = 1}, 1);
    camera_control_fly(&slanting, (move_input){.forward = 1, .right = 1}, 1);
    assert_near(slow.camera.eye, 0, 0, 3);
    assert_near(fast.camera.eye, 0, 0, 3);
    assert_near(large.camera.eye, 0, 0, -96);
    assert_near(slanting.camera.eye, M_SQRT1_2, 0, 4 - M_SQRT1_2);
}
END_TEST
