// Everything that reads a scene follows the pose. A twin of the scene, whose still meshes were made
// by the oracle's skinner, gives the right results.
#include "kit.h"
#include "support/allocator.h"
#include "support/bytes.h"
#include "support/fixture.h"
#include "support/ray/deform.h"

#include <cleave/cleave.h>
#include <stdlib.h>

static const double moment = 0.4;

static void freeze(stage *s, clv_node_id id)
{
    clv_node node = clv_node_default();
    clv_node_get(s->scene, id, &node);
    const clv_geometry *rest = &clv_scene_mesh(s->scene, node.mesh)->geometry;
    ray_posed_vertex *posed = ray_deform(s->scene, id, moment);
    clv_affine to_world = clv_node_to_world(s->scene, id, moment), back;
    ck_assert(clv_affine_invert(&to_world, &back));
    clv_vec3f *positions = test_lend(rest->vertex_count * sizeof *positions);
    for (uint32_t i = 0; i < rest->vertex_count; i++)
        positions[i] = clv_narrow(clv_map_point(&back, posed[i].position));
    uint32_t(*corners)[3] = test_lend(rest->triangle_count * sizeof *corners);
    for (uint32_t i = 0; i < rest->triangle_count; i++)
        memcpy(corners[i], rest->triangles[i].corners, sizeof *corners);
    free(posed);
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = rest->vertex_count;
    def.positions = &positions->x;
    def.indices = *corners;
    def.index_count = 3 * rest->triangle_count;
    node.mesh = clv_mesh_add(s->scene, &def, &test_error);
    assert_ok(clv_node_set(s->scene, id, &node, &test_error));
}

static stage *worms(bool frozen)
{
    stage *s = test_stage();
    case_worms(s);
    for (clv_node_id id = 0; frozen && id < clv_scene_count(s->scene, CLV_NODES); id++)
        if (strcmp(clv_scene_name(s->scene, CLV_NODES, id), "body") == 0)
            freeze(s, id);
    stage_compile(s, 0);
    return s;
}

static clv_view view_from(const clv_camera *camera)
{
    clv_view view = stage_view(camera);
    view.time = moment;
    return view;
}

LOOP_TEST(poses_are_drawn_in_exact_order, 6)
{
    stage *s = worms(false);
    uint64_t seed = (uint64_t)_i;
    clv_camera camera = stage_camera(XYZ(test_uniform(&seed, -3, 3), _i - 2.5, 3), ORIGIN);
    clv_view view = view_from(&camera);
    view.time = _i * 0.23;
    view.shade = CLV_SHADE_HEADLIGHT;
    view.cull = _i % 3 ? CLV_CULL_AUTO : CLV_CULL_BACK;
    view.sort = _i % 2 ? CLV_SORT_PER_PIXEL : CLV_SORT_EXACT;
    assert_like_rays(s->scene, &view, test_render(s->scene, &view));
}

TEST(a_pose_is_culled_by_where_it_is_and_not_by_where_it_rests)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    clv_node_id foot = clv_node_find(s->scene, stage_worm(s, stage_at(ORIGIN), 40), "foot");
    stage_animate(s, foot, CLV_TRANSLATION, ORIGIN, XYZ(100, 0, 0));
    clv_camera camera = stage_camera(XYZ(40, 0, 3), XYZ(40, 0, 0));
    clv_view view = view_from(&camera);
    assert_like_rays(s->scene, &view, test_render(s->scene, &view));
    clv_frame *frame = clv_frame_create(s->context, &test_error);
    view.time = 0;
    assert_ok(clv_frame_capture(frame, s->scene, &view, &test_error));
    ck_assert_ptr_null(clv_frame_item(frame, 0));
    clv_frame_destroy(frame);
}

TEST(a_captured_frame_keeps_its_pose)
{
    stage *s = stage_create(test_context());
    case_worms(s);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(1, 1, 4), ORIGIN);
    clv_view view = view_from(&camera);
    clv_image expected = test_render(s->scene, &view), late = test_image(view.width, view.height);
    clv_frame *frame = clv_frame_create(test_context(), &test_error);
    clv_renderer *renderer = clv_renderer_create(test_context(), &test_error);
    assert_ok(clv_frame_capture(frame, s->scene, &view, &test_error));
    stage_destroy(s);
    assert_ok(clv_draw(renderer, frame, &late, NULL, &test_error));
    assert_same_picture(expected, late, "after the scene's end");
    clv_renderer_destroy(renderer);
    clv_frame_destroy(frame);
}

// Large enough for the threads to share it.
TEST(a_large_cloud_of_points_deforms_on_any_number_of_threads)
{
    enum { POINTS = 20000 };
    float(*arrays)[POINTS][3] = test_lend(2 * sizeof *arrays);
    uint64_t seed = 1;
    for (int i = 0; i < 6 * POINTS; i++)
        arrays[i % 2][i / 6][i / 2 % 3] = (float)test_uniform(&seed, -1, 1);
    clv_mesh_def def = clv_mesh_def_default();
    def.topology = CLV_POINTS;
    def.vertex_count = POINTS;
    def.positions = *arrays[0];
    def.target_positions = (const float *const[]){*arrays[1]};
    def.target_count = 1;
    clv_camera camera = stage_camera(XYZ(0, 0, 3), ORIGIN);
    clv_view view = stage_view(&camera);
    stage *still = test_stage();
    clv_context *context = test_counting_context(&(test_heap){0}, 3);
    stage *moving = stage_create(context);
    stage_color(moving, RED(0.5F));
    clv_node_id id = stage_mesh(moving, &def, stage_at(ORIGIN));
    assert_ok(clv_node_set_weights(moving->scene, id, (double[]){1}, 1, &test_error));
    for (int i = 0; i < 3 * POINTS; i++)
        arrays[0][i / 3][i % 3] += arrays[1][i / 3][i % 3];
    def.target_count = 0;
    stage_color(still, RED(0.5F));
    stage_mesh(still, &def, stage_at(ORIGIN));

    clv_image picture = test_image(view.width, view.height);
    clv_renderer *renderer = clv_renderer_create(context, &test_error);
    assert_ok(clv_render(renderer, moving->scene, &view, &picture, NULL, &test_error));
    assert_same_picture(test_render(still->scene, &view), picture, "points");
    clv_renderer_destroy(renderer);
    stage_destroy(moving);
    clv_context_destroy(context);
}

TEST(bounds_and_framing_follow_the_pose)
{
    clv_vec3 ends[2][2];
    clv_camera cameras[2] = {clv_camera_default(), clv_camera_default()};
    clv_framing framing = clv_framing_default();
    framing.time = moment;
    for (int frozen = 0; frozen < 2; frozen++) {
        stage *s = worms(frozen);
        ck_assert(clv_scene_bounds(s->scene, moment, &ends[frozen][0], &ends[frozen][1]));
        assert_ok(clv_camera_frame(s->scene, &framing, &cameras[frozen], &test_error));
    }
    assert_near(ends[0][0], ends[1][0]);
    assert_near(ends[0][1], ends[1][1]);
    assert_within(cameras[0].eye, cameras[1].eye, 1e-4);
}

TEST(framing_holds_a_loop_that_is_past_its_first_round)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    clv_node_id worm = stage_worm(s, stage_at(ORIGIN), 40);
    clv_playback swell = playback_of(s, worm, "swell");
    swell.loop = true;
    assert_ok(clv_node_play(s->scene, worm, &swell, &test_error));
    clv_framing framing = clv_framing_default();
    framing.seconds = 0.999;
    clv_camera first = clv_camera_default(), later = first, still = first;
    assert_ok(clv_camera_frame(s->scene, &framing, &first, &test_error));
    framing.time = 5;
    assert_ok(clv_camera_frame(s->scene, &framing, &later, &test_error));
    framing.seconds = 0;
    assert_ok(clv_camera_frame(s->scene, &framing, &still, &test_error));
    assert_within(later.eye, first.eye, 1e-4);
    ck_assert(clv_length(clv_sub(still.eye, first.eye)) > 0.1);
}

LOOP_TEST(rays_and_spheres_meet_the_pose, 2)
{
    stage *stages[2] = {worms(false), worms(true)};
    uint64_t seed = 5;
    int met = 0;
    for (int i = 0; i < 100; i++) {
        clv_ray ray = clv_ray_default();
        ray.origin = XYZ(test_uniform(&seed, -1, 1), 0, i % 2 ? 3 : -3);
        ray.direction = XYZ(0, test_uniform(&seed, -1, 1), -ray.origin.z);
        ray.time = moment;
        clv_hit hits[2] = {clv_hit_default(), clv_hit_default()};
        for (int k = 0; k < 2; k++)
            assert_ok(
                clv_scene_sweep_sphere(stages[k]->scene, &ray, _i * 0.1, &hits[k], &test_error));
        ck_assert(hits[0].node == hits[1].node && hits[0].from_behind == hits[1].from_behind);
        assert_within(hits[0].point, hits[1].point, 1e-4);
        assert_within(hits[0].normal, hits[1].normal, 1e-3);
        const char *name = clv_scene_name(stages[0]->scene, CLV_NODES, hits[0].node);
        met += name && strcmp(name, "body") == 0;
    }
    ck_assert_int_gt(met, 15);
}

static double area_of(const clv_scene *scene)
{
    clv_sorted_def def = clv_sorted_def_default();
    def.time = moment;
    clv_sorted_mesh *mesh = clv_sorted_mesh_create(scene, &def, &test_error);
    assert_ok(mesh);
    const clv_vertices *vertices = clv_sorted_mesh_vertices(mesh);
    uint32_t *indices = test_lend(vertices->index_count * sizeof *indices);
    clv_sorted_mesh_fill(mesh, indices, NULL);
    double area = 0;
    const clv_vec3f *at = (const clv_vec3f *)vertices->positions;
    for (uint32_t i = 0; i < vertices->index_count; i += 3) {
        clv_vec3 a = clv_widen(at[indices[i]]);
        area += clv_length(clv_cross(clv_sub(clv_widen(at[indices[i + 1]]), a),
                                     clv_sub(clv_widen(at[indices[i + 2]]), a)));
    }
    clv_sorted_mesh_destroy(mesh);
    return area;
}

TEST(a_sorted_mesh_has_the_pose)
{
    ck_assert_double_eq_tol(area_of(worms(false)->scene), area_of(worms(true)->scene), 1e-3);
}

// In green.
static int count_differences(clv_image a, clv_image b, int tolerance)
{
    int count = 0;
    for (ptrdiff_t i = 0; i < a.pitch * a.height; i += 4)
        count += abs(a.pixels[i + 1] - b.pixels[i + 1]) > tolerance;
    return count;
}

TEST(outlines_follow_the_pose)
{
    clv_camera camera = stage_camera(XYZ(1, 1, 4), ORIGIN);
    clv_view view = view_from(&camera);
    view.outline.edges = CLV_EDGES_CREASE;
    view.outline.lines_only = true;
    stage *s = worms(false);
    clv_image expected = test_render(worms(true)->scene, &view);
    ck_assert_int_le(count_differences(expected, test_render(s->scene, &view), 0), 4);
    view.time = 0;
    ck_assert_int_gt(count_differences(expected, test_render(s->scene, &view), 0), 100);
}

// The camera sees only the floor. Shadow maps are fitted to boxes, and the twin's are others.
TEST(a_pose_that_is_out_of_view_casts_its_shadow)
{
    clv_camera camera = stage_camera(XYZ(0, -1.9, 0), XYZ(0, -5, 0));
    camera.ortho = 4;
    clv_view view = view_from(&camera);
    view.shade = CLV_SHADE_LIT;
    view.shadows = true;
    clv_image pictures[3];
    for (int i = 0; i < 3; i++) {
        stage *s = worms(i == 0);
        stage_color(s, GREEN(1));
        stage_square(s, stage_place(3, XYZ(-90, 0, 0), XYZ(0, -3, 0)));
        clv_settings settings = clv_settings_default();
        settings.environment_intensity = 0;
        assert_ok(clv_settings_set(s->scene, &settings, &test_error));
        assert_ok(clv_light_add(s->scene, NULL, &test_error) != CLV_NONE);
        stage_compile(s, 0);
        view.time = i == 2 ? 0 : moment;
        pictures[i] = test_render(s->scene, &view);
    }
    ck_assert_int_lt(count_differences(pictures[0], pictures[1], 32),
                     count_differences(pictures[0], pictures[2], 32) / 4);
}

static const char *save(const clv_scene *scene, const char *name, size_t *size)
{
    test_bytes bytes = {0};
    assert_ok(clv_scene_save(scene, test_writer(&bytes), &test_error));
    *size = bytes.size;
    return test_write(name, bytes.data, bytes.size);
}

TEST(a_compiled_file_keeps_skins_clips_and_what_plays)
{
    stage *s = worms(false), *loaded = test_stage();
    size_t size;
    clv_node_id file =
        clv_scene_load(loaded->scene, CLV_ROOT, save(s->scene, "a.clv", &size), NULL, &test_error);
    assert_ok(file != CLV_NONE);
    stage_compile(loaded, 0);
    clv_camera camera = stage_camera(XYZ(1, 1, 4), ORIGIN);
    clv_view view = view_from(&camera);
    view.shade = CLV_SHADE_LIT;
    assert_same_picture(test_render(s->scene, &view), test_render(loaded->scene, &view), "saved");
    play(s, CLV_ROOT, "swell");
    play(loaded, file, "swell");
    assert_same_picture(test_render(s->scene, &view), test_render(loaded->scene, &view), "played");
}

TEST(copies_share_their_keys_in_a_file)
{
    enum { KEYS = 10000 };
    stage *s = test_stage();
    clv_node_id worm = stage_worm(s, stage_at(ORIGIN), 40);
    clv_track track = clv_track_default();
    track.times = track.values =
        memset(test_lend(sizeof(double[3 * KEYS])), 0, sizeof(double[3 * KEYS]));
    track.key_count = KEYS;
    track.clip = 1;
    assert_ok(
        clv_node_animate(s->scene, clv_node_find(s->scene, worm, "hip"), &track, &test_error));
    size_t sizes[2];
    for (int round = 0; round < 2; round++) {
        stage_compile(s, 0);
        save(s->scene, "a.clv", &sizes[round]);
        for (int i = 0; i < 10; i++)
            stage_copy(s, worm, stage_at(ORIGIN));
    }
    ck_assert_uint_lt(sizes[1], sizes[0] + sizeof(double[KEYS]));
}

static bool use_a_character(clv_context *context, void *path, clv_error *error)
{
    clv_scene *scene = clv_scene_create(context, error);
    clv_frame *frame = scene ? clv_frame_create(context, error) : NULL;
    clv_node_id file = frame ? clv_scene_load(scene, CLV_ROOT, path, NULL, error) : CLV_NONE;
    clv_node_id copy = file != CLV_NONE ? clv_node_copy(scene, file, CLV_ROOT, error) : CLV_NONE;
    bool ok =
        copy != CLV_NONE &&
        clv_clip_add(scene, clv_node_animator(scene, copy), NULL, error) != CLV_NONE &&
        clv_node_set_weights(scene, clv_node_find(scene, copy, "body"), (double[]){1}, 1, error) &&
        clv_compile(scene, NULL, error) && clv_frame_capture(frame, scene, NULL, error) &&
        clv_scene_save(scene, test_null_writer(), error);
    clv_frame_destroy(frame);
    clv_scene_destroy(scene);
    return ok;
}

TEST(characters_survive_a_lack_of_memory)
{
    stage *s = test_stage();
    stage_worm(s, stage_at(ORIGIN), 40);
    stage_compile(s, 0);
    size_t size;
    test_fail_each_allocation(use_a_character, (void *)save(s->scene, "a.clv", &size));
}
