// Clips: playing, blending, and what copying and removing nodes do to them and to skins.
#include "kit.h"
#include "support/allocator.h"

#include <cleave/cleave.h>

static void add_track(stage *s, clv_node_id id, uint32_t clip, clv_channel channel, double end,
                      const double *values)
{
    const double times[] = {0, end};
    clv_track track = clv_track_default();
    track.times = times;
    track.values = values;
    track.key_count = 2;
    track.channel = channel;
    track.clip = clip;
    track.weight_count = 1;
    assert_ok(clv_node_animate(s->scene, id, &track, &test_error));
}

// The node "arm" rests at z = 1. "slide" takes it from the origin to x = 4 in two seconds, and
// "turn" a quarter turn about z in one. Neither plays by default.
static clv_node_id add_machine(stage *s)
{
    clv_node_id top = stage_enter(s, stage_at(ORIGIN), true);
    clv_node node = clv_node_default();
    node.name = "arm";
    clv_node_id arm = clv_node_add(s->scene, top, &node, &test_error);
    stage_leave(s);
    clv_clip clip = clv_clip_default();
    for (uint32_t i = 0; i < 2; i++) {
        clip.name = i ? "turn" : "slide";
        ck_assert_uint_eq(clv_clip_add(s->scene, top, &clip, &test_error), i);
    }
    add_track(s, arm, 1, CLV_DEGREES, 1, (double[]){0, 0, 0, 0, 0, 90});
    add_track(s, arm, 0, CLV_TRANSLATION, 2, (double[]){0, 0, 0, 4, 0, 0});
    add_track(s, arm, CLV_NONE, CLV_TRANSLATION, 0, (double[]){0, 0, 1, 0, 0, 1});
    return top;
}

static clv_vec3 tip(const stage *s, clv_node_id top, double time)
{
    return point_of(s, top, "arm", time, XYZ(1, 0, 0));
}

TEST(one_clip_plays_and_the_rest_pose_fills_in_for_it)
{
    stage *s = test_stage();
    clv_node_id top = add_machine(s);
    assert_near(tip(s, top, 1), XYZ(1, 0, 1));
    ck_assert(clv_scene_duration(s->scene) == 0);
    play(s, CLV_ROOT, "slide");
    assert_near(tip(s, top, 1), XYZ(3, 0, 0));
    assert_near(tip(s, top, 9), XYZ(5, 0, 0));
    ck_assert(clv_scene_duration(s->scene) == 2);
    play(s, top, "turn");
    assert_near(tip(s, top, 1), XYZ(0, 1, 1));
    ck_assert(clv_scene_duration(s->scene) == 1);

    clv_clip clip = clv_clip_default();
    ck_assert(clv_clip_count(s->scene, top) == 2 && !clv_clip_get(s->scene, top, 2, &clip));
    ck_assert(clv_clip_get(s->scene, top, 0, &clip) && clip.duration == 2);
    ck_assert_str_eq(clip.name, "slide");
}

TEST(a_playback_starts_runs_holds_and_loops)
{
    stage *s = test_stage();
    clv_node_id top = add_machine(s);
    static const struct {
        double time, start, speed;
        bool loop;
        double at, x, duration;
    } rows[] = {
        {0, 10, 1, false, 10.5, 1, 12}, {0, 10, 1, false, 3, 0, 12}, {1.5, 0, 0, false, 7, 3, 0},
        {0, 0, 4, true, 1.125, 1, 0.5}, {0, 0, -1, true, 0.5, 3, 2}, {2, 0, -2, false, 0.25, 3, 1},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(rows); i++) {
        clv_playback playback = playback_of(s, top, "slide");
        playback.time = rows[i].time;
        playback.start = rows[i].start;
        playback.speed = rows[i].speed;
        playback.loop = rows[i].loop;
        assert_ok(clv_node_play(s->scene, top, &playback, &test_error));
        assert_near(tip(s, top, rows[i].at), XYZ(1 + rows[i].x, 0, 0));
        ck_assert_double_eq(clv_scene_duration(s->scene), rows[i].duration);
    }
}

LOOP_TEST(two_clips_blend_along_the_arc, 4)
{
    stage *s = test_stage();
    clv_node_id top = add_machine(s), arm = clv_node_find(s->scene, top, "arm");
    add_track(s, arm, 1, CLV_WEIGHTS, 1, (double[]){0, 6});
    clv_playback slide = playback_of(s, top, "slide"), turn = playback_of(s, top, "turn");
    double share = _i / 3.0, angle = share * M_PI / 2, stored;
    assert_ok(clv_node_blend(s->scene, top, &slide, &turn, share, &test_error));
    assert_near(tip(s, top, 1), XYZ(2 * (1 - share) + cos(angle), sin(angle), share));
    float weights[2];
    clv_node_weights(s->scene, arm, 1, weights, 2);
    assert_near(XYZ(weights[0], weights[1], 0), XYZ(2 * _i, 0, 0));
    ck_assert(clv_node_get_playback(s->scene, top, NULL, &slide, &stored));
    ck_assert(slide.clip == turn.clip && stored == share);
}

TEST(degrees_blend_as_the_rotation_that_they_are)
{
    stage *s = test_stage();
    clv_node_id top = add_machine(s);
    add_track(s, clv_node_find(s->scene, top, "arm"), 1, CLV_DEGREES, 1,
              (double[]){0, 0, 0, 30, 50, 110});
    play(s, top, "turn");
    clv_vec3 alone = point_of(s, top, "arm", 1, XYZ(1, 2, 3));
    clv_playback turn = playback_of(s, top, "turn");
    assert_ok(clv_node_blend(s->scene, top, &turn, &turn, 0.5, &test_error));
    assert_near(point_of(s, top, "arm", 1, XYZ(1, 2, 3)), alone);
}

TEST(each_copy_plays_and_is_edited_by_itself)
{
    stage *s = test_stage();
    clv_node_id top = add_machine(s);
    play(s, top, "slide");
    clv_node_id same = stage_copy(s, top, stage_at(XYZ(0, 7, 0)));
    clv_node_id other = stage_copy(s, top, stage_at(ORIGIN));
    play(s, other, "turn");
    add_track(s, clv_node_find(s->scene, same, "arm"), 0, CLV_TRANSLATION, 8,
              (double[]){0, 0, 0, 0, 0, 8});
    assert_near(tip(s, top, 1), XYZ(3, 0, 0));
    assert_near(tip(s, same, 1), XYZ(1, 7, 1));
    assert_near(tip(s, other, 1), XYZ(0, 1, 1));
    assert_ok(clv_node_remove(s->scene, same, &test_error));
    ck_assert(clv_scene_duration(s->scene) == 2);
}

TEST(a_part_that_is_copied_out_of_a_model_takes_the_clips_along)
{
    stage *s = test_stage();
    clv_node_id top = add_machine(s), arm = clv_node_find(s->scene, top, "arm");
    play(s, top, "slide");
    clv_node_id outside = clv_node_copy(s->scene, arm, CLV_ROOT, &test_error);
    clv_node_id inside = clv_node_copy(s->scene, arm, top, &test_error);
    play(s, top, "turn");
    assert_near(tip(s, outside, 1), XYZ(3, 0, 0));
    assert_near(tip(s, inside, 1), XYZ(0, 1, 1));
    ck_assert(clv_node_animator(s->scene, outside) == outside);
    ck_assert(clv_node_animator(s->scene, inside) == CLV_NONE);
}

TEST(a_model_in_the_hand_of_another_keeps_its_own_clips)
{
    stage *s = test_stage();
    clv_node_id outer = add_machine(s);
    s->parent = clv_node_find(s->scene, outer, "arm");
    clv_node_id inner = add_machine(s);
    play(s, outer, "slide");
    play(s, inner, "turn");
    assert_near(tip(s, inner, 1), XYZ(2, 1, 1));
}

TEST(mistakes_with_clips_are_named)
{
    stage *s = test_stage();
    clv_node_id top = add_machine(s), arm = clv_node_find(s->scene, top, "arm");
    clv_playback playback = playback_of(s, top, "Slide");
    assert_fails(clv_node_play(s->scene, top, &playback, &test_error), CLV_ERROR_ARGUMENT,
                 "name was not found");
    playback.clip = 2;
    assert_fails(clv_node_play(s->scene, top, &playback, &test_error), CLV_ERROR_ARGUMENT,
                 "no clip 2");
    assert_fails(clv_node_play(s->scene, arm, NULL, &test_error), CLV_ERROR_ARGUMENT,
                 "\"arm\" has no clips");
    assert_fails(clv_node_blend(s->scene, top, NULL, NULL, 1.5, &test_error), CLV_ERROR_ARGUMENT,
                 "share");
    assert_fails(clv_clip_add(s->scene, arm, NULL, &test_error) != CLV_NONE, CLV_ERROR_ARGUMENT,
                 "add the clip there");
    clv_track track = clv_track_default();
    track.clip = 2;
    assert_fails(clv_node_animate(s->scene, arm, &track, &test_error), CLV_ERROR_ARGUMENT,
                 "no clip 2");
}

static clv_node_id first_joint(const stage *s, clv_node_id id)
{
    clv_skin skin = clv_skin_default();
    ck_assert(clv_node_get_skin(s->scene, id, &skin) && skin.joint_count == 4);
    return skin.joints[0];
}

TEST(a_copied_skin_takes_the_joints_that_were_copied_with_it)
{
    stage *s = test_stage();
    clv_node_id worm = stage_worm(s, stage_at(ORIGIN), 40);
    clv_node_id foot = clv_node_find(s->scene, worm, "foot");
    clv_node_id copy = clv_node_copy(s->scene, worm, foot, &test_error);
    ck_assert(first_joint(s, clv_node_find(s->scene, copy, "body")) ==
              clv_node_find(s->scene, copy, "foot"));

    clv_node_id coat =
        clv_node_copy(s->scene, clv_node_find(s->scene, worm, "body"), CLV_ROOT, &test_error);
    ck_assert(first_joint(s, coat) == foot);
    assert_fails(clv_node_remove(s->scene, worm, &test_error), CLV_ERROR_STATE,
                 "\"foot\" is in use as a joint");
    assert_ok(clv_node_remove(s->scene, coat, &test_error));
    assert_ok(clv_node_remove(s->scene, worm, &test_error));
    ck_assert(s->scene->joint_count == 0 && s->scene->live_nodes == 1);
}

TEST(characters_come_move_and_go_with_no_compile_and_flat_memory)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    stage *s = stage_create(context);
    stage_square(s, stage_at(ORIGIN));
    clv_node_id worm = stage_worm(s, stage_at(ORIGIN), 40);
    stage_compile(s, 0);
    clv_frame *frame = clv_frame_create(context, &test_error);
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    clv_view view = stage_view(&camera);
    size_t blocks = 0;
    for (int round = 0; round < 4; round++) {
        clv_node_id copy = stage_copy(s, worm, stage_at(XYZ(1, 0, 0)));
        assert_ok(clv_frame_capture(frame, s->scene, &view, &test_error));
        size_t allocations = heap.allocations;
        play(s, copy, "swell");
        view.time += 0.1;
        assert_ok(clv_frame_capture(frame, s->scene, &view, &test_error));
        ck_assert_uint_eq(heap.allocations, allocations);
        assert_ok(clv_node_remove(s->scene, copy, &test_error));
        ck_assert(round < 2 || heap.blocks == blocks);
        blocks = heap.blocks;
    }
    clv_frame_destroy(frame);
    stage_destroy(s);
    clv_context_destroy(context);
    ck_assert_uint_eq(heap.blocks, 0);
}
