#include "base/maths.h"
#include "kit.h"

static clv_track track_of(clv_channel channel, clv_interpolation interpolation,
                          const double *values)
{
    static const double times[] = {1, 3};
    clv_track track = clv_track_default();
    track.times = times;
    track.key_count = 2;
    track.values = values;
    track.channel = channel;
    track.interpolation = interpolation;
    return track;
}

// Where the track carries the point (1, 0, 0).
static clv_vec3 carried(clv_track track, double time)
{
    stage *s = kit_stage();
    clv_node_id id = stage_enter(s, stage_at(XYZ(0, 0, 0)), false);
    assert_ok(clv_node_animate(s->scene, id, &track, &test_error));
    ck_assert_double_eq(clv_scene_duration(s->scene), 3);
    clv_affine to_world = clv_node_to_world(s->scene, id, time);
    return clv_map_point(&to_world, XYZ(1, 0, 0));
}

TEST(a_placing_scales_then_turns_about_x_y_and_z_then_moves)
{
    clv_affine place = clv_affine_place(XYZ(1, 2, 3), XYZ(90, 90, 180), XYZ(10, 20, 30));
    // (1, 2, 3) becomes (1, -3, 2), then (2, -3, -1), then (-2, 3, -1).
    assert_near(clv_map_point(&place, XYZ(1, 1, 1)), XYZ(8, 23, 29), 0);
}

TEST(keys_are_joined_by_lines_or_steps_and_hold_outside)
{
    const double values[] = {0, 0, 0, 0, 8, 0};
    clv_track linear = track_of(CLV_TRANSLATION, CLV_LINEAR, values);
    assert_near(carried(linear, -5), XYZ(1, 0, 0), 0);
    assert_near(carried(linear, 1.5), XYZ(1, 2, 0), 0);
    assert_near(carried(linear, 99), XYZ(1, 8, 0), 0);
    clv_track step = track_of(CLV_TRANSLATION, CLV_STEP, values);
    assert_near(carried(step, 2.999), XYZ(1, 0, 0), 0);
    assert_near(carried(step, 3), XYZ(1, 8, 0), 0);
}

TEST(a_cubic_track_follows_a_cubic)
{
    // y = t^3, with its slopes.
    const double values[] = {0, 0, 0, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 0, 0};
    assert_near(carried(track_of(CLV_TRANSLATION, CLV_CUBIC, values), 1.5), XYZ(1, 3.375, 0),
                1e-12);
}

TEST(quaternions_take_the_short_way_at_a_steady_speed)
{
    const double values[] = {0, 0, 0, 1, 0, 0, -clv_sin_degrees(60), -clv_cos_degrees(60)};
    assert_near(carried(track_of(CLV_ROTATION, CLV_LINEAR, values), 1.5),
                XYZ(clv_cos_degrees(30), 0.5, 0), 1e-12);
}

TEST(degrees_may_pass_a_full_turn)
{
    const double values[] = {0, 0, 0, 0, 0, 720};
    assert_near(carried(track_of(CLV_DEGREES, CLV_LINEAR, values), 1.25), XYZ(0, 1, 0), 0);
}

TEST(a_bad_track_is_refused)
{
    stage *s = kit_stage();
    clv_node_id id = stage_enter(s, stage_at(XYZ(0, 0, 0)), false);
    clv_track track = track_of(CLV_SCALE, CLV_LINEAR, (const double[]){1, 1, 1, 1, NAN, 1});
    assert_refused(clv_node_animate(s->scene, id, &track, &test_error), CLV_ERROR_ARGUMENT,
                   "key 1: a value must be finite");
    track.times = (const double[]){2, 1};
    assert_refused(clv_node_animate(s->scene, id, &track, &test_error), CLV_ERROR_ARGUMENT,
                   "time 1 comes after time 2");
    track = track_of(CLV_ROTATION, CLV_LINEAR, (const double[8]){0});
    assert_refused(clv_node_animate(s->scene, id, &track, &test_error), CLV_ERROR_ARGUMENT,
                   "must not be zero");
}

TEST(bounds_are_those_of_the_visible_vertices_at_the_time)
{
    stage *s = kit_stage();
    clv_vec3 min, max;
    ck_assert(!clv_scene_bounds(s->scene, 0, &min, &max));
    clv_node node = clv_node_default();
    clv_node_id sky = stage_shape(s, CLV_BOX, 0, stage_place(100, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    ck_assert(clv_node_get(s->scene, sky, &node));
    node.follow_eye = true;
    assert_ok(clv_node_set(s->scene, sky, &node, &test_error));
    clv_node_id ball = stage_shape(s, CLV_SPHERE, 0, stage_place(2, XYZ(0, 45, 0), XYZ(0, 0, 0)));
    stage_animate(s, ball, CLV_TRANSLATION, XYZ(0, 0, 0), XYZ(0, 4, 0));
    ck_assert(clv_scene_bounds(s->scene, 0.5, &min, &max));
    assert_near(min, XYZ(-1, 3, -1), 1e-6);
    assert_near(max, XYZ(1, 5, 1), 1e-6);
}

TEST(a_nodes_bounds_hold_its_descendants_and_follow_its_ancestors)
{
    stage *s = kit_stage();
    clv_vec3 min, max;
    stage_shape(s, CLV_BOX, 0, stage_place(100, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    clv_node_id lift = stage_enter(s, stage_at(XYZ(10, 0, 0)), true);
    stage_animate(s, lift, CLV_TRANSLATION, XYZ(0, 0, 0), XYZ(0, 4, 0));
    clv_node_id load = stage_enter(s, stage_place(2, XYZ(0, 0, 0), XYZ(0, 0, 0)), false);
    ck_assert(!clv_node_bounds(s->scene, load, 0, &min, &max));
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0)));
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 3)));
    stage_leave(s);
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(50, 0, 0)));
    ck_assert(clv_node_bounds(s->scene, load, 0.5, &min, &max));
    assert_near(min, XYZ(9, 1, -1), 1e-6);
    assert_near(max, XYZ(11, 3, 7), 1e-6);
    assert_ok(clv_node_remove(s->scene, load, &test_error));
    ck_assert(!clv_node_bounds(s->scene, load, 0, &min, &max));
    ck_assert(!clv_node_bounds(s->scene, CLV_NONE, 0, &min, &max));
}
