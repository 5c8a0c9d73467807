// What a crowd of skinned characters adds to the frame of a level.
#include "scenes.h"

#include <stdlib.h>

enum { ROWS = 20, COLUMNS = 5 };

static const double character_height = 1.7;

// Each walks on the spot along the nave, turned its own way and at its own point in the stride.
static void add_crowd(clv_scene *scene, const char *path, uint32_t clip, double first_x)
{
    clv_scene *alone = bench_load(path);
    clv_vec3 min, max;
    bench_require(clv_scene_bounds(alone, 0, &min, &max));
    clv_scene_destroy(alone);
    double scale = character_height / (max.y - min.y);

    unsigned short seed[3] = {3, 1, 4};
    clv_node_id model = bench_require_id(clv_scene_load(scene, CLV_ROOT, path, NULL, &bench_error));
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            clv_node_id id = bench_require_id(clv_node_copy(scene, model, CLV_ROOT, &bench_error));
            clv_node node = clv_node_default();
            clv_node_get(scene, id, &node);
            node.container = true;
            node.transform = clv_affine_place(
                (clv_vec3){scale, scale, scale}, (clv_vec3){0, 360 * erand48(seed), 0},
                (clv_vec3){first_x + 0.7 * row, 0, 0.55 * (column - 2) - 0.3});
            clv_playback walk = clv_playback_default();
            walk.clip = clip;
            walk.time = 2 * erand48(seed);
            walk.loop = true;
            bench_require(clv_node_set(scene, id, &node, &bench_error) &&
                          clv_node_play(scene, id, &walk, &bench_error));
        }
    bench_require(clv_node_remove(scene, model, &bench_error));
}

static uint64_t compile_and_count(clv_scene *scene)
{
    clv_info info = clv_info_default();
    bench_require(clv_compile(scene, NULL, &bench_error) &&
                  clv_scene_info(scene, &info, &bench_error));
    return info.triangles;
}

typedef struct capturing {
    const bench_animation *animation;
    clv_frame *frame;
} capturing;

static void capture(void *data, double progress)
{
    const capturing *job = data;
    clv_view view = job->animation->view;
    view.orbit = job->animation->orbit * progress;
    view.time = job->animation->seconds * progress;
    bench_require(clv_frame_capture(job->frame, job->animation->scene, &view, &bench_error));
}

static void measure(const bench_test_scene *level, clv_scene *const scenes[2], uint64_t added,
                    clv_sort sort)
{
    clv_camera camera = bench_test_scene_camera(level);
    bench_animation animations[2];
    bench_candidate candidates[3];
    for (int i = 0; i < 2; i++) {
        animations[i] = (bench_animation){.scene = scenes[i],
                                          .view = bench_view(&camera),
                                          .orbit = BENCH_ORBIT_DEGREES,
                                          .seconds = 1};
        animations[i].view.cull = bench_test_scene_cull(level);
        animations[i].view.sort = sort;
        candidates[i] = bench_animation_start(&animations[i]);
    }
    capturing posing = {&animations[1], clv_frame_create(bench_context(), &bench_error)};
    bench_require(posing.frame);
    candidates[2] = (bench_candidate){.run = capture, .data = &posing};
    bench_time_in_turns(candidates, BENCH_COUNT_OF(candidates), bench.frames);
    bench_row("%s, %s|%llu|%.1f|%.1f|%.2f|%.2f", level->name, clv_sort_name(sort),
              (unsigned long long)added, candidates[0].time.wall, candidates[1].time.wall,
              candidates[1].time.wall / candidates[0].time.wall, candidates[2].time.wall);
    clv_frame_destroy(posing.frame);
    bench_animation_finish(&animations[0], bench_text("%s-alone", level->name));
    bench_animation_finish(&animations[1], level->name);
}

BENCH_SECTION(22, characters, "100 animated characters inside a level, beside the level alone")
{
    bench_heading(
        "level|triangles added|alone, ms|with them, ms|times as long|of which posing, ms");
    for (const bench_test_scene *level = NULL; (level = bench_next_test_scene(level));) {
        if (!level->is_interior)
            continue;
        const char *path = bench_test_scene_path(level);
        clv_scene *scenes[2] = {bench_load(path), bench_load(path)};
        if (bench.data)
            add_crowd(scenes[1], bench_text("%s/models/CesiumMan/CesiumMan.glb", bench.data), 0,
                      level->eye.x + 3.5);
        else
            add_crowd(scenes[1], "maps/walker.glb", 1, level->eye.x + 3.5);
        uint64_t added = compile_and_count(scenes[1]) - compile_and_count(scenes[0]);
        measure(level, scenes, added, CLV_SORT_EXACT);
        // A crowd's frame does without the tree, so this compares like with like.
        measure(level, scenes, added, CLV_SORT_PER_PIXEL);
        clv_scene_destroy(scenes[0]);
        clv_scene_destroy(scenes[1]);
    }
}
