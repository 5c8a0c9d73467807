// Hierarchies as deep as the limit, on a thread whose stack has no room for a frame a level.
#include "kit.h"
#include "scene/resolve.h"
#include "support/bytes.h"
#include "support/picture.h"

#include <cleave/export.h>
#include <pthread.h>
#include <stdio.h>

enum { STACK_BYTES = 256 << 10, LEVELS = CLV_MAX_NESTING - 1 };

#define STEP (1.0 / 1024)

// Each level moves its children by a step, and the last has a box.
static const char *write_includes(void)
{
    char name[32], text[256];
    const char *path = kit_write("0.json", "{'nodes': [{'shape': 'box', 'name': 'box'}]}");
    for (int i = 1; i <= LEVELS; i++) {
        snprintf(text, sizeof text,
                 "{'nodes': [{'model': '%d.json', 'keys': [{'time': 0}, "
                 "{'time': 1, 'translate': [%.10f, 0, 0]}]}]}",
                 i - 1, STEP);
        snprintf(name, sizeof name, "%d.json", i);
        path = kit_write(name, text);
    }
    return path;
}

static void assert_box_in_place(clv_scene *scene)
{
    assert_ok(clv_compile(scene, NULL, &test_error));
    clv_vec3 min, max;
    ck_assert(clv_scene_bounds(scene, 1, &min, &max));
    ck_assert_double_eq(max.x, LEVELS * STEP + 0.5);
    clv_ray ray = clv_ray_default();
    ray.direction = XYZ(1, 0, 0);
    ray.time = 1;
    clv_hit hit = clv_hit_default();
    assert_ok(clv_scene_cast_ray(scene, &ray, &hit, &test_error));
    ck_assert_double_eq_tol(hit.distance, min.x, 1e-6);

    clv_view view = stage_view(NULL);
    view.time = 1;
    for (int direct = 0; direct < 2; direct++) {
        view.sort = direct ? CLV_SORT_DIRECT : CLV_SORT_AUTO;
        assert_pixel(test_render(scene, &view), view.width / 2, view.height / 2, 255, 0, 0);
    }
    test_bytes model = {0};
    assert_ok(clv_model_write(scene, &view, CLV_MODEL_PLY, NULL, test_writer(&model), &test_error));
}

static void *use_deep_scene(void *path)
{
    clv_scene *scene = kit_load_file(path);
    assert_ok(clv_scene_style(scene, "box:color=red", &test_error));
    clv_node_id copy = clv_node_copy(scene, 1, CLV_ROOT, &test_error);
    assert_ok(copy != CLV_NONE && clv_node_remove(scene, 1, &test_error));
    assert_box_in_place(scene);
    test_bytes stored = {0};
    assert_ok(clv_scene_save(scene, test_writer(&stored), &test_error));
    assert_box_in_place(kit_load_file(test_write("deep.clv", stored.data, stored.size)));
    return NULL;
}

// Every level crosses the planes of those round it, so most are sorted sample by sample.
static void *draw_tangled_containers(void *unused)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    for (int level = 0; level < LEVELS; level++) {
        stage_enter(s, stage_place(1, XYZ(7, 11, 0), XYZ(0, 0, 0)), true);
        stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0)));
    }
    stage_compile(s, 0);
    clv_view view = stage_view(NULL);
    view.width = view.height = 16;
    assert_pixel(test_render(s->scene, &view), 8, 8, 255, 0, 0);
    return unused;
}

LOOP_TEST(the_deepest_scene_needs_little_stack, 2)
{
    pthread_attr_t small;
    pthread_t thread;
    ck_assert(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, STACK_BYTES));
    ck_assert(!pthread_create(&thread, &small, _i ? draw_tangled_containers : use_deep_scene,
                              _i ? NULL : (void *)write_includes()));
    ck_assert(!pthread_join(thread, NULL) && !pthread_attr_destroy(&small));
}

TEST(nodes_resolve_alike_in_any_order)
{
    enum { NODES = 3000 };
    static double xs[NODES];
    clv_scene *scene = kit_scene();
    uint64_t seed = 1;
    for (clv_node_id id = 1; id < NODES; id++) {
        clv_node_id parent = test_random(&seed) % 200 ? id - 1 : test_random(&seed) % id;
        clv_node node = clv_node_default();
        node.transform.m[0][3] = id;
        xs[id] = xs[parent] + id;
        assert_ok(clv_node_add(scene, parent, &node, &test_error) == id);
    }
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, 0);
    for (clv_node_id i = 0; i < 2 * NODES; i++) {
        clv_node_id id = i < NODES ? i : test_random(&seed) % NODES;
        ck_assert_double_eq(clv_resolve_node(&resolver, id)->to_world.m[0][3], xs[id]);
    }
}
