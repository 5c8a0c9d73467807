// Meshes that a scene repeats too often are kept once, and all else stays as it is for copies.
#include "compiled/compiled.h"
#include "support/allocator.h"
#include "support/edit.h"
#include "support/picture.h"
#include "support/scenes/cases.h"
#include "support/test.h"

// 100,000 triangles may be repeats.
enum { SPHERE_TRIANGLES = 2208, MOST_COPIES = 46 };

// Translucent spheres that overlap, some of them mirrored. With `own_meshes` nothing can be shared.
static stage *crowd_on(stage *s, int count, bool own_meshes)
{
    uint64_t seed = 5;
    clv_node node = clv_node_default();
    for (int i = 0; i < count; i++) {
        if (i == 0 || own_meshes)
            node.mesh = clv_mesh_add_shape(s->scene, CLV_SPHERE, 48, NULL);
        node.material = stage_color(s, i % 3 == 0 ? RED(0.5F) : i % 3 == 1 ? GREEN(0.4F) : BLUE(1));
        node.transform = clv_affine_place(XYZ(i % 2 ? -0.6 : 0.5, 0.7, 0.6),
                                          random_point(&seed, 180), random_point(&seed, 1));
        stage_require(s, clv_node_add(s->scene, s->parent, &node, &s->error) != CLV_NONE);
    }
    return s;
}

static uint64_t merged_triangles(const stage *s)
{
    const clv_compiled *compiled = clv_compiled_of(s->scene);
    uint64_t sum = 0;
    for (size_t i = 0; i < compiled->meshes.count; i++)
        sum += compiled->meshes.items[i].merged->geometry.triangle_count;
    return sum;
}

TEST(a_few_copies_are_merged_and_more_are_shared)
{
    for (int count = MOST_COPIES; count <= MOST_COPIES + 1; count++) {
        stage *s = crowd_on(test_stage(), count, false);
        stage_compile_without_trees(s);
        ck_assert_uint_eq(merged_triangles(s),
                          (size_t)SPHERE_TRIANGLES * (count == MOST_COPIES ? count : 1));
        clv_info info = clv_info_default();
        assert_ok(clv_scene_info(s->scene, &info, &test_error));
        ck_assert_uint_eq(info.triangles, (size_t)SPHERE_TRIANGLES * count);
    }
}

TEST(containers_that_share_their_contents_repeat_nothing)
{
    stage *s = test_stage();
    clv_node_id original = stage_enter(s, stage_at(XYZ(0, 0, 0)), true);
    crowd_on(s, 2, false);
    for (int i = 0; i < 100; i++)
        clv_node_copy(s->scene, original, CLV_ROOT, NULL);
    stage_compile_without_trees(s);
    ck_assert_uint_eq(s->scene->compiled->instance_count, 0);
    ck_assert_uint_eq(merged_triangles(s), (size_t)2 * SPHERE_TRIANGLES);
}

TEST(what_is_merged_already_stays_so)
{
    stage *s = crowd_on(test_stage(), MOST_COPIES, false);
    stage_compile_without_trees(s);
    const clv_merged_mesh *world = s->scene->compiled->groups.items[0].merged;
    clv_node_copy(s->scene, 1, stage_enter(s, stage_at(XYZ(0, 0, 0)), true), NULL);
    stage_compile_without_trees(s);
    ck_assert_uint_eq(s->scene->compiled->instance_count, 1);
    ck_assert_ptr_eq(s->scene->compiled->groups.items[0].merged, world);
}

// The smaller crowd is walked, and the larger one is sorted sample by sample.
LOOP_TEST(overlapping_instances_match_the_rays, 2)
{
    stage *s = test_stage();
    stage_color(s, GREEN(0.5F));
    stage_square(s, stage_place(1.5, XYZ(20, 30, 0), XYZ(0, 0, 0)));
    stage_enter(s, stage_place(1, XYZ(0, 40, 0), XYZ(0.1, 0, 0)), true);
    crowd_on(s, _i ? 70 : 50, false);
    stage_compile(s, 0);
    ck_assert_uint_eq(merged_triangles(s), SPHERE_TRIANGLES + 2);
    clv_camera camera = stage_camera(XYZ(1, 2, 4), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    view.width = view.height = 48;
    assert_like_rays(s->scene, &view, test_render(s->scene, &view));
}
END_TEST

TEST(queries_meet_instances_as_they_do_copies)
{
    stage *stages[2];
    for (int copied = 0; copied < 2; copied++) {
        stage *s = stages[copied] = test_stage();
        clv_node_id container = stage_enter(s, stage_at(XYZ(9, 9, 9)), true);
        crowd_on(s, 50, copied);
        EDIT_NODE(s, container + 1, it.visible = false);
        stage_compile_without_trees(s);
        EDIT_NODE(s, container, it.transform = stage_place(2, XYZ(10, 40, 0), XYZ(0.5, 0, 0)));
        ck_assert_uint_eq(s->scene->compiled->instance_count, copied ? 0 : 50);
    }
    uint64_t seed = 1;
    int hits = 0;
    for (int i = 0; i < 200; i++) {
        clv_ray ray = clv_ray_default();
        ray.origin = clv_add(random_point(&seed, 3), XYZ(0, 0, 9));
        ray.direction = i % 4 < 2 ? XYZ(0, 0, -1) : clv_sub(random_point(&seed, 2), ray.origin);
        clv_hit found[2] = {clv_hit_default(), clv_hit_default()};
        for (int k = 0; k < 2; k++)
            assert_ok(clv_scene_sweep_sphere(stages[k]->scene, &ray, i % 2 * 0.3, &found[k],
                                             &test_error));
        ck_assert_uint_eq(found[0].node, found[1].node);
        ck_assert_double_eq_tol(found[0].distance, found[1].distance, 1e-4);
        ck_assert_int_eq(found[0].from_behind, found[1].from_behind);
        hits += found[0].node != CLV_NONE;
    }
    ck_assert(hits > 100 && hits < 200);
}

TEST(of_instances_in_one_place_a_ray_meets_the_last)
{
    stage *s = crowd_on(test_stage(), 60, false);
    EDIT_NODE(s, 7, it.transform = stage_at(XYZ(5, 0, 0)));
    clv_node_id last = CLV_NONE;
    for (int i = 0; i < 20; i++)
        last = clv_node_copy(s->scene, 7, CLV_ROOT, NULL);
    stage_compile(s, 0);
    clv_ray ray = clv_ray_default();
    ray.origin = XYZ(5.1, 0.1, 9);
    ray.direction = XYZ(0, 0, -1);
    clv_hit hit = clv_hit_default();
    assert_ok(clv_scene_cast_ray(s->scene, &ray, &hit, &test_error));
    ck_assert_uint_eq(hit.node, last);
}

static bool compile_instances(clv_context *context, void *data, clv_error *error)
{
    (void)data;
    clv_compile_def def = clv_compile_def_default();
    def.effort = CLV_EFFORT_NONE;
    clv_node node = clv_node_default();
    clv_scene *scene = clv_scene_create(context, error);
    bool ok = scene && (node.mesh = clv_mesh_add_shape(scene, CLV_SPHERE, 48, error)) != CLV_NONE;
    for (int i = 0; ok && i <= MOST_COPIES; i++)
        ok = clv_node_add(scene, CLV_ROOT, &node, error) != CLV_NONE;
    ok = ok && clv_compile(scene, &def, error);
    clv_scene_destroy(scene);
    return ok;
}

TEST(instancing_survives_the_failure_of_any_allocation)
{
    ck_assert_uint_gt(test_fail_each_allocation(compile_instances, NULL), 30);
}
