// When trees are built, and building them while the scene is in use.
#include "compiled/compiled.h"
#include "support/picture.h"
#include "support/test.h"

enum { SPHERE_TRIANGLES = 16128 };

static stage *stage_with_sphere(int segments)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_shape(s, CLV_SPHERE, segments, stage_at(XYZ(0, 0, 0)));
    return s;
}

static uint64_t trees_of(const stage *s)
{
    clv_info info = clv_info_default();
    assert_ok(clv_scene_info(s->scene, &info, &test_error));
    return info.trees;
}

static uint64_t trees_after(stage *s, clv_effort effort, uint64_t pixels)
{
    clv_compile_def def = clv_compile_def_default();
    def.effort = effort;
    def.pixels = pixels;
    assert_ok(clv_compile(s->scene, &def, &test_error));
    return trees_of(s);
}

static bool draws_by_tree(const stage *s)
{
    clv_camera camera = stage_camera(XYZ(0, 0, 3), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    clv_image image = test_image(view.width, view.height);
    clv_stats stats = clv_stats_default();
    clv_renderer *renderer = clv_renderer_create(s->context, NULL);
    assert_ok(clv_render(renderer, s->scene, &view, &image, &stats, &test_error));
    clv_renderer_destroy(renderer);
    ck_assert(!stats.empty);
    return stats.used_tree;
}

TEST(auto_builds_for_small_scenes_and_for_enough_pixels)
{
    const uint64_t enough = 640 * (uint64_t)SPHERE_TRIANGLES;
    ck_assert_uint_eq(trees_after(stage_with_sphere(64), CLV_EFFORT_AUTO, 1),
                      1); // 3,968 triangles.
    ck_assert_uint_eq(trees_after(stage_with_sphere(66), CLV_EFFORT_AUTO, 1), 0); // 4,224.
    ck_assert_uint_eq(trees_after(stage_with_sphere(66), CLV_EFFORT_AUTO, 0), 1);
    stage *s = stage_with_sphere(128);
    ck_assert_uint_eq(trees_after(s, CLV_EFFORT_AUTO, enough - 1), 0);
    ck_assert_uint_eq(trees_after(s, CLV_EFFORT_AUTO, enough), 1);
}

TEST(none_keeps_the_trees_that_are_there_but_a_pass_needs_them_all)
{
    stage *s = stage_with_sphere(8);
    ck_assert_uint_eq(trees_after(s, CLV_EFFORT_NONE, 0), 0);
    ck_assert(!draws_by_tree(s));
    ck_assert_uint_eq(trees_after(s, CLV_EFFORT_FAST, 0), 1);
    ck_assert(draws_by_tree(s));
    stage_enter(s, stage_at(XYZ(0, 0, 0)), true);
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    ck_assert_uint_eq(trees_after(s, CLV_EFFORT_NONE, 0), 1);
    ck_assert(!draws_by_tree(s));
}

TEST(a_job_changes_the_scene_only_when_it_is_applied)
{
    stage *s = stage_with_sphere(8);
    stage_compile_without_trees(s);
    const clv_merged_mesh *merged = s->scene->compiled->meshes.items[0].merged;
    clv_compile_job *job = clv_compile_job_create(s->scene, NULL, &test_error);
    ck_assert(!clv_compile_job_apply(job, s->scene, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_STATE);
    assert_ok(clv_compile_job_run(job, &test_error));
    ck_assert(!draws_by_tree(s));
    assert_ok(clv_compile_job_apply(job, s->scene, &test_error));
    clv_compile_job_destroy(job);
    ck_assert(draws_by_tree(s));
    ck_assert_ptr_eq(s->scene->compiled->meshes.items[0].merged, merged);
}

TEST(a_job_outlives_its_scene_and_fits_no_other_geometry)
{
    stage *s = stage_create(test_context());
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    clv_compile_job *stale = clv_compile_job_create(s->scene, NULL, &test_error);
    stage_square(s, stage_at(XYZ(0, 0, 1)));
    assert_ok(clv_compile_job_run(stale, &test_error));
    ck_assert(!clv_compile_job_apply(stale, s->scene, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_STATE);
    clv_compile_job_destroy(stale);

    clv_compile_job *orphan = clv_compile_job_create(s->scene, NULL, &test_error);
    stage_destroy(s);
    assert_ok(clv_compile_job_run(orphan, &test_error));
    clv_compile_job_destroy(orphan);
}
