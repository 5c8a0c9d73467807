#include "kit.h"
#include "support/allocator.h"

#include <stdio.h>

static clv_node_id add_named(clv_scene *scene, clv_node_id parent, const char *name)
{
    clv_node node = clv_node_default();
    node.name = name;
    clv_node_id id = clv_node_add(scene, parent, &node, &test_error);
    assert_ok(id != CLV_NONE);
    return id;
}

static void assert_input_order(const clv_scene *scene, const char *expected)
{
    char order[64] = "";
    size_t length = 0;
    for (clv_node_id id = CLV_ROOT; (id = clv_node_next(scene, id, CLV_ROOT, true)) != CLV_NONE;)
        order[length++] = clv_scene_name(scene, CLV_NODES, id)[0];
    ck_assert_str_eq(order, expected);
}

TEST(input_order_is_depth_first_whichever_ids_are_reused)
{
    clv_scene *scene = kit_stage()->scene;
    clv_node_id a = add_named(scene, CLV_ROOT, "a"), b = add_named(scene, CLV_ROOT, "b");
    add_named(scene, a, "c");
    assert_input_order(scene, "acb");
    assert_ok(clv_node_remove(scene, a, &test_error));
    ck_assert_ptr_null(clv_scene_name(scene, CLV_NODES, a));
    ck_assert_uint_eq(clv_scene_find(scene, CLV_NODES, "c"), CLV_NONE);
    add_named(scene, CLV_ROOT, "d");
    add_named(scene, b, "e");
    assert_input_order(scene, "bed");
    ck_assert_uint_eq(clv_scene_count(scene, CLV_NODES), 4);
    assert_refused(clv_node_remove(scene, CLV_ROOT, &test_error), CLV_ERROR_ARGUMENT, "root");
}

TEST(a_node_can_be_copied_into_itself_with_its_light)
{
    clv_scene *scene = kit_stage()->scene;
    clv_node_id a = add_named(scene, CLV_ROOT, "a");
    clv_light light = clv_light_default();
    light.node = add_named(scene, a, "b");
    assert_ok(clv_light_add(scene, &light, &test_error) != CLV_NONE);
    clv_node_id copy = clv_node_copy(scene, a, light.node, &test_error);
    assert_input_order(scene, "abab");
    ck_assert(clv_light_get(scene, 1, &light));
    ck_assert_uint_eq(clv_node_parent(scene, light.node), copy);
    assert_ok(clv_node_remove(scene, copy, &test_error));
    ck_assert(clv_light_get(scene, 1, &light) && light.layers == 0);
}

TEST(find_gives_the_lowest_id_through_any_renaming)
{
    enum { NODES = 300 };
    clv_scene *scene = kit_stage()->scene;
    for (int i = 0; i < NODES; i++)
        add_named(scene, CLV_ROOT, NULL);
    uint64_t seed = 5;
    for (int step = 0; step < 3000; step++) {
        char name[8];
        snprintf(name, sizeof name, "n%d", (int)(test_random(&seed) % 100));
        uint32_t lowest = CLV_NONE;
        for (uint32_t id = NODES; id > 0; id--)
            if (strcmp(clv_scene_name(scene, CLV_NODES, id), name) == 0)
                lowest = id;
        ck_assert_uint_eq(clv_scene_find(scene, CLV_NODES, name), lowest);
        clv_node node = clv_node_default();
        node.name = step % 7 ? name : NULL;
        assert_ok(clv_node_set(scene, 1 + test_random(&seed) % NODES, &node, &test_error));
    }
}

TEST(nesting_stops_at_the_limit)
{
    clv_scene *scene = kit_stage()->scene;
    clv_node_id deepest = CLV_ROOT;
    for (int level = 0; level < CLV_MAX_NESTING; level++)
        deepest = add_named(scene, deepest, NULL);
    assert_refused(clv_node_add(scene, deepest, NULL, &test_error) != CLV_NONE, CLV_ERROR_LIMIT,
                   "4096 levels");
    assert_refused(clv_node_copy(scene, 1, 1, &test_error) != CLV_NONE, CLV_ERROR_LIMIT,
                   "4096 levels");
}

static int count_doublings(stage *s, clv_node_id top)
{
    int doublings = 0;
    while (clv_node_copy(s->scene, top, top, &test_error) != CLV_NONE)
        doublings++;
    return doublings;
}

TEST(instances_have_a_limit_of_their_own)
{
    stage *s = kit_stage();
    clv_node_id top = stage_shape(s, CLV_SPHERE, 128, stage_at(XYZ(0, 0, 0)));
    ck_assert_int_eq(count_doublings(s, top), 16); // Of 16,128 triangles.
    assert_refused(false, CLV_ERROR_LIMIT, "2 billion");
    ck_assert_uint_eq(s->scene->stored_primitives, 16128);
    assert_ok(clv_node_remove(s->scene, top, &test_error));
    ck_assert_uint_eq(s->scene->stored_primitives, 0);
}

TEST(what_cannot_be_shared_counts_for_each_node)
{
    static const clv_vec3 points[10000];
    stage *s = kit_stage();
    ck_assert_int_eq(count_doublings(s, stage_primitives(s, CLV_POINTS, points, NULL, 10000, 1)),
                     12);
    assert_refused(false, CLV_ERROR_LIMIT, "50 million");
}

TEST(lights_that_double_stop_at_their_limit)
{
    clv_scene *scene = kit_stage()->scene;
    clv_light light = clv_light_default();
    light.node = add_named(scene, CLV_ROOT, NULL);
    for (int i = 0; i < 1000; i++)
        assert_ok(clv_light_add(scene, &light, &test_error) != CLV_NONE);
    while (clv_node_copy(scene, light.node, light.node, &test_error) != CLV_NONE)
        continue;
    assert_refused(false, CLV_ERROR_LIMIT, "100000 lights");
    ck_assert_uint_eq(clv_scene_count(scene, CLV_LIGHTS), 64000);
}

static bool move_needs_new_trees(clv_scene *scene, clv_node_id id)
{
    uint64_t version = scene->geometry_version;
    clv_node node = clv_node_default();
    ck_assert(clv_node_get(scene, id, &node));
    node.transform.m[0][3] += 1;
    assert_ok(clv_node_set(scene, id, &node, &test_error));
    return scene->geometry_version != version;
}

TEST(only_moving_polygons_within_their_container_needs_new_trees)
{
    stage *s = kit_stage();
    clv_affine here = stage_at(XYZ(0, 0, 0));
    clv_node_id above = stage_enter(s, here, false), container = stage_enter(s, here, true);
    clv_node_id square = stage_square(s, here);
    clv_node_id sprite = stage_primitives(s, CLV_SPRITES, &XYZ(0, 0, 0), NULL, 1, 1);
    ck_assert(!move_needs_new_trees(s->scene, above));
    ck_assert(!move_needs_new_trees(s->scene, container));
    ck_assert(!move_needs_new_trees(s->scene, sprite));
    ck_assert(move_needs_new_trees(s->scene, square));
}

TEST(rolling_back_forgets_what_was_added_since_the_mark)
{
    stage *s = kit_stage();
    clv_scene *scene = s->scene;
    clv_node_id a = add_named(scene, CLV_ROOT, "a");
    assert_ok(clv_node_remove(scene, add_named(scene, CLV_ROOT, "x"), &test_error));
    clv_mark mark;
    clv_scene_mark(scene, &mark);
    add_named(scene, a, "b");
    stage_color(s, RED(1));
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    clv_layer layer = clv_layer_default();
    layer.name = "ui";
    assert_ok(clv_layer_define(scene, &layer, &test_error) == CLV_LAYER_UI);
    clv_scene_roll_back(scene, &mark);
    assert_input_order(scene, "a");
    ck_assert_uint_eq(clv_scene_count(scene, CLV_MESHES) + clv_scene_count(scene, CLV_MATERIALS),
                      0);
    ck_assert(clv_layer_get(scene, CLV_LAYER_UI, &layer) && layer.opaque.order == 60);
    ck_assert_uint_eq(scene->geometry_version, mark.geometry_version);
}

static bool fill_scene(clv_scene *scene, clv_error *error)
{
    clv_image texel = {(uint8_t[4]){0}, 1, 1, 4, CLV_RGBA};
    clv_node node = clv_node_default();
    clv_camera camera = clv_camera_default();
    clv_light light = clv_light_default();
    clv_track track = clv_track_default();
    node.name = camera.name = camera.texture = light.name = "thing";
    node.mesh = 0;
    light.node = 1;
    track.times = track.values = (const double[]){0, 0, 0};
    track.key_count = 1;
    return clv_texture_add(scene, "texel", &texel, error) != CLV_NONE &&
           clv_material_add(scene, NULL, error) != CLV_NONE &&
           clv_mesh_add_shape(scene, CLV_PRISM, 5, error) != CLV_NONE &&
           clv_node_add(scene, CLV_ROOT, &node, error) != CLV_NONE &&
           clv_node_animate(scene, 1, &track, error) &&
           clv_light_add(scene, &light, error) != CLV_NONE &&
           clv_camera_add(scene, &camera, error) != CLV_NONE &&
           clv_camera_set(scene, 0, &camera, error) &&
           clv_node_copy(scene, 1, 1, error) != CLV_NONE;
}

static bool make_scene(clv_context *context, void *data, clv_error *error)
{
    (void)data;
    clv_scene *scene = clv_scene_create(context, error);
    bool made = scene && fill_scene(scene, error);
    clv_scene_destroy(scene);
    return made;
}

TEST(any_allocation_may_fail)
{
    ck_assert_uint_gt(test_fail_each_allocation(make_scene, NULL), 40);
}
