// Baking as a job: threads, files, progress, and the rays that it relies on.
#include "bake/wide_bvh.h"
#include "bsp/build.h"
#include "bsp/ray_query.h"
#include "scene/scene.h"
#include "support/level.h"

static const char *write_busy_room(void)
{
    test_bytes map = level_begin("_bounce=1,_dirt=1,_sunlight=90,_sunlight2=80,_lightmap_scale=16,"
                                 "_sunlight_penumbra=5,_sun_mangle=30 -60 0");
    level_room(&map, XYZ(-128, -128, 0), XYZ(128, 128, 128), "wall", "sky1");
    level_placed_box(&map, XYZ(0, 0, 0), XYZ(40, 30, 60),
                     stage_place(1, XYZ(10, 20, 30), XYZ(20, 0, 0)), "wall");
    level_entity(&map, "light", "origin=-60 20 70,_color=1 0.5 0.2");
    level_entity(&map, "info_player_start", "origin=-100 -100 24,angle=45");
    return level_save(map);
}

static uint64_t hash_of_lightmap(const clv_scene *scene)
{
    const clv_texture *lightmap =
        clv_scene_texture(scene, clv_scene_find(scene, CLV_TEXTURES, "lightmap"));
    uint64_t hash = 0;
    for (int i = 0; i < lightmap->levels[0].width * lightmap->levels[0].height; i++)
        hash = hash * 1000003 + lightmap->texels[i];
    return hash;
}

static uint64_t bake_with(clv_context_def def, const char *path, clv_error_code expected)
{
    clv_context *context = clv_context_create(&def, &test_error);
    clv_scene *scene = clv_scene_create(context, &test_error);
    assert_ok(clv_scene_load(scene, CLV_ROOT, path, NULL, &test_error) != CLV_NONE);
    clv_error error = {CLV_OK, ""};
    ck_assert_int_eq(clv_bake(scene, &error), expected == CLV_OK);
    ck_assert_int_eq(error.code, expected);
    ck_assert_int_eq(clv_scene_needs_bake(scene), expected != CLV_OK);
    uint64_t hash = hash_of_lightmap(scene);
    clv_scene_destroy(scene);
    clv_context_destroy(context);
    return hash;
}

TEST(threads_change_no_byte)
{
    const char *path = write_busy_room();
    clv_context_def def = clv_context_def_default();
    def.thread_count = 1;
    uint64_t alone = bake_with(def, path, CLV_OK);
    for (def.thread_count = 2; def.thread_count < 8; def.thread_count += 5)
        ck_assert_uint_eq(bake_with(def, path, CLV_OK), alone);
}

static bool stop_halfway(void *user, const char *task, double done)
{
    (void)user;
    return strcmp(task, "baking light") != 0 || done < 0.6;
}

TEST(a_cancelled_bake_keeps_even_light)
{
    clv_context_def def = clv_context_def_default();
    def.progress = stop_halfway;
    ck_assert_uint_eq(bake_with(def, write_busy_room(), CLV_ERROR_CANCELLED), 0xFF808080);
}

TEST(a_map_is_lit_the_same_wherever_it_is_placed)
{
    const char *path = write_busy_room();
    stage *s = test_stage();
    stage_shape(s, CLV_SPHERE, 0, stage_place(100, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    clv_node_id parent = stage_enter(s, stage_place(0.5, XYZ(90, 0, 0), XYZ(5, 6, 7)), false);
    assert_ok(clv_scene_load(s->scene, parent, path, NULL, &test_error) != CLV_NONE);
    assert_ok(clv_bake(s->scene, &test_error));
    ck_assert_uint_eq(hash_of_lightmap(s->scene),
                      bake_with(clv_context_def_default(), path, CLV_OK));
}

static test_bytes save(const clv_scene *scene)
{
    test_bytes bytes = {0};
    assert_ok(clv_scene_save(scene, test_writer(&bytes), &test_error));
    return bytes;
}

LOOP_TEST(a_compiled_file_keeps_the_light_or_what_bakes_it, 2)
{
    clv_scene *scene = level_open(write_busy_room(), NULL);
    test_bytes unbaked = save(scene);
    assert_ok(clv_bake(scene, &test_error));
    test_bytes file = _i ? save(scene) : unbaked;
    clv_scene *stored = level_open(test_write("level.clv", file.data, file.size), NULL);
    ck_assert_int_eq(clv_scene_needs_bake(stored), !_i);
    assert_ok(clv_bake(stored, &test_error));
    ck_assert_uint_eq(hash_of_lightmap(stored), hash_of_lightmap(scene));
}

static bool is_even(void *user, const clv_triangle_hit *hit)
{
    (void)user;
    return hit->triangle % 2 == 0;
}

static bool is_near_an_edge(const clv_triangle_hit *hit)
{
    return CLV_MIN(hit->weights[0], CLV_MIN(hit->weights[1], hit->weights[2])) < 1e-3;
}

static const uint32_t triangle_counts[] = {0, 1, 5, 40, 600};

LOOP_TEST(the_wide_bvh_finds_what_the_tree_finds, sizeof triangle_counts / sizeof *triangle_counts)
{
    static clv_vec3f positions[3 * 600 + 1];
    static clv_triangle triangles[600];
    uint32_t count = triangle_counts[_i];
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 centre = test_random_point(&seed, 100);
        for (uint32_t k = 0; k < 3; k++)
            positions[triangles[i].corners[k] = 3 * i + k] =
                clv_narrow(clv_add(centre, test_random_point(&seed, 50)));
    }
    clv_geometry geometry = {.positions = positions,
                             .triangles = triangles,
                             .vertex_count = 3 * count,
                             .triangle_count = count};
    clv_tree tree;
    clv_wide_bvh bvh = {0};
    assert_ok(clv_tree_build(test_context(), &geometry, (clv_tree_options){CLV_EFFORT_FAST, 8},
                             &tree, &test_error));
    ck_assert(clv_wide_bvh_build(test_context(), &tree, &geometry, &bvh));
    int hits = 0, differences = 0;
    for (int i = 0; i < 20000; i++) {
        clv_ray_segment ray = {.origin = test_random_point(&seed, 120),
                               .end = i % 3 ? INFINITY : 80,
                               .accepts = i % 2 ? is_even : NULL};
        ray.direction = i % 5 ? clv_normalize(test_random_point(&seed, 1)) : XYZ(0, -1, 0);
        clv_ray_query query;
        ck_assert(clv_ray_query_start(&query, &geometry, &tree.scales, NULL, &ray, 0));
        clv_ray_query_tree(&query, &tree);
        clv_triangle_hit expected = query.hit, found = {.triangle = CLV_NONE}, any;
        bool is_hit = clv_wide_bvh_cast(&bvh, &ray, false, &found);
        bool agrees = query.found ? is_hit && fabs(found.distance - expected.distance) < 0.01 &&
                                        (found.triangle != expected.triangle ||
                                         found.from_behind == expected.from_behind)
                                  : !is_hit;
        hits += is_hit;
        differences += !agrees && !(is_hit && is_near_an_edge(&found));
        differences += clv_wide_bvh_cast(&bvh, &ray, true, &any) != is_hit;
    }
    ck_assert_int_eq(differences, 0);
    ck_assert_int_eq(hits > 0, count > 0);
    clv_wide_bvh_free(test_context(), &bvh);
    clv_tree_free(test_context(), &tree);
}

// The same under every compiler and on every processor. It changes only when the light should.
TEST(the_lightmap_is_pinned)
{
    clv_load_def def = clv_load_def_default();
    def.outside = true;
    clv_scene *scene = level_open(write_busy_room(), &def);
    assert_ok(clv_bake(scene, &test_error));
    ck_assert_uint_eq(hash_of_lightmap(scene), 9444598839500508676U);
}
