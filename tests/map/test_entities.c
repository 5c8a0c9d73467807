// What entities and their keys become.
#include "base/vector.h"
#include "support/level.h"

static clv_scene *cube_in(const char *world_keys, const char *class_name, const char *keys,
                          const char *surface)
{
    test_bytes map = level_begin(world_keys);
    level_entity(&map, class_name, keys);
    level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), surface);
    return level_load(map, NULL);
}

static const struct {
    const char *world_keys, *keys, *surface;
    float opacity;
    bool is_two_sided;
} opacities[] = {
    {"", "", "wall", 1, false},
    {"", "alpha=0.25", "wall", 0.25F, false},
    {"", "alpha=0", "wall", 1, false},
    {"", "rendermode=2,renderamt=51", "wall", 0.2F, false},
    {"", "rendermode=0,renderamt=51", "wall", 1, false},
    {"", "_mirrorinside=1", "wall", 1, true},
    {"", "alpha=0.25", "sky1", 1, false},
    {"", "", "*water", 1, true},
    {"_wateralpha=0.4", "", "*water", 0.4F, true},
    {"wateralpha=.4", "", "!water", 0.4F, true},
    {"_wateralpha=0.4", "", "*slime1", 0.4F, true},
    {"_wateralpha=0.4", "", "*lava1", 1, true},
    {"_wateralpha=0.4,_slimealpha=0.9", "", "*slime1", 0.9F, true},
    {"_lavaalpha=0.8", "", "*LAVA1", 0.8F, true},
    {"_wateralpha=0.4,_telealpha=1", "", "*teleport", 1, true},
    {"", "", "window 0 0 0 1 1 2 16 0", 0.33F, false},
    {"", "", "pond 0 0 0 1 1 32 32 0", 0.66F, true},
};

LOOP_TEST(opacity_comes_from_keys_and_flags, sizeof opacities / sizeof *opacities)
{
    clv_scene *scene =
        cube_in(opacities[_i].world_keys, "func_wall", opacities[_i].keys, opacities[_i].surface);
    clv_material material = clv_material_default();
    ck_assert(clv_material_get(scene, 0, &material));
    ck_assert_float_eq(material.color.a, opacities[_i].opacity);
    ck_assert_int_eq(material.double_sided, opacities[_i].is_two_sided);
}

TEST(glass_and_water_blend_once_each_and_in_order)
{
    level_texture("floor", (clv_color){1, 1, 1, 1}, (clv_color){1, 1, 1, 1});
    level_texture("glass", RED(1), RED(1));
    level_texture("star_water", BLUE(1), BLUE(1));
    test_bytes map = level_begin("_wateralpha=0.5");
    level_box(&map, XYZ(0, 0, -16), XYZ(64, 64, 0), "floor");
    level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 16), "*water");
    level_box(&map, XYZ(0, 0, 8), XYZ(64, 64, 32), "*water");
    level_entity(&map, "func_wall", "alpha=0.5");
    level_box(&map, XYZ(0, 0, 40), XYZ(32, 64, 44), "glass");
    level_box(&map, XYZ(32, 0, 20), XYZ(64, 64, 24), "glass");
    clv_scene *scene = level_load(map, NULL);
    assert_pixel(level_look(scene, XYZ(16, 30, 0), XYZ(0, 0, 100)), 0, 0, 191, 64, 128);
    assert_pixel(level_look(scene, XYZ(48, 30, 0), XYZ(0, 0, 100)), 0, 0, 128, 64, 191);
}

static const struct {
    const char *class_name, *node, *surface;
    bool is_container, stops_walkers;
} classes[] = {
    {"func_group", "worldspawn", "a", false, true},
    {"func_group", "worldspawn", "*water", false, false},
    {"func_detail_fence", "worldspawn", "{a", false, true},
    {"func_detail_illusionary", "worldspawn", "a", false, false},
    {"func_wall", "func_wall_1", "a", false, true},
    {"func_illusionary", "func_illusionary_1", "a", false, false},
    {"func_door", "func_door_1", "a", true, true},
    {"func_plat", "func_plat_1", "a", true, true},
    {"func_train", "func_train_1", "a", true, true},
};

LOOP_TEST(a_class_decides_the_node, sizeof classes / sizeof *classes)
{
    clv_scene *scene = cube_in("", classes[_i].class_name, "", classes[_i].surface);
    clv_node node = clv_node_default();
    ck_assert(clv_node_get(scene, clv_scene_find(scene, CLV_NODES, classes[_i].node), &node));
    ck_assert_int_eq(node.container, classes[_i].is_container);
    clv_ray ray = clv_ray_default();
    ray.origin = XYZ(20, 30, 100);
    ray.direction = XYZ(0, 0, -1);
    ray.solids = true;
    clv_hit hit = clv_hit_default();
    assert_ok(clv_scene_cast_ray(scene, &ray, &hit, &test_error));
    ck_assert_int_eq(hit.node != CLV_NONE, classes[_i].stops_walkers);
}

static const struct {
    const char *class_name, *keys;
    double eye_height;
    clv_vec3 direction;
} viewpoints[] = {
    {"info_player_start", "origin=1 2 3", 25, {1, 0, 0}},
    {"info_player_start", "origin=1 2 3,angle=90", 25, {0, 1, 0}},
    {"info_player_start", "origin=1 2 3,angles=0 -90 0", 25, {0, -1, 0}},
    {"info_player_deathmatch", "origin=1 2 3,angle=180", 25, {-1, 0, 0}},
    {"info_intermission", "origin=1 2 3,mangle=45 90 0", 3, {0, 1, -1}},
    {"info_intermission", "origin=1 2 3,mangle=90 0 0", 3, {0, 0, -1}},
    {"info_player_intermission", "origin=1 2 3,target=mark", 3, {3, 0, 4}},
};

LOOP_TEST(the_map_is_seen_from_its_start, sizeof viewpoints / sizeof *viewpoints)
{
    test_bytes map = level_begin("");
    level_entity(&map, viewpoints[_i].class_name, viewpoints[_i].keys);
    level_entity(&map, "info_null", "targetname=mark,origin=4 2 7");
    clv_scene *scene = level_load(map, NULL);
    clv_settings settings = clv_settings_default();
    clv_settings_get(scene, &settings);
    clv_camera camera = clv_camera_default();
    ck_assert(clv_camera_get(scene, settings.start_camera, &camera));
    ck_assert(settings.is_level && settings.up.z == 1 && camera.fov == 75);
    ck_assert_str_eq(camera.name, viewpoints[_i].class_name);
    ck_assert(camera.eye.x == 1 && camera.eye.y == 2 && camera.eye.z == viewpoints[_i].eye_height);
    clv_vec3 direction = clv_normalize(clv_sub(camera.target, camera.eye));
    ck_assert_double_eq_tol(clv_dot(direction, clv_normalize(viewpoints[_i].direction)), 1, 1e-12);
}

TEST(cameras_are_numbered_and_the_player_start_comes_first)
{
    test_bytes map = level_begin("");
    level_entity(&map, "info_intermission", "");
    level_entity(&map, "info_player_start", "");
    level_entity(&map, "info_intermission", "");
    clv_scene *scene = level_load(map, NULL);
    ck_assert_str_eq(clv_scene_name(scene, CLV_CAMERAS, 0), "info_player_start");
    ck_assert_str_eq(clv_scene_name(scene, CLV_CAMERAS, 2), "info_intermission_2");
}

TEST(the_atrium_is_sealed_and_lacks_nothing)
{
    clv_scene *scene = level_open("maps/atrium.map", NULL);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_WARNINGS), 0);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_CAMERAS), 4);
    assert_ok(clv_scene_check(scene, &test_error));
    for (clv_camera_id id = 0; id < 4; id++) {
        clv_camera camera = clv_camera_default();
        clv_camera_get(scene, id, &camera);
        clv_view view = stage_view(&camera);
        view.background = &RED(1);
        clv_image before_red = test_render(scene, &view);
        view.background = &BLUE(1);
        assert_same_picture(before_red, test_render(scene, &view), camera.name);
    }
}

static void assert_entities(const clv_scene *scene)
{
    ck_assert_uint_eq(clv_scene_count(scene, CLV_ENTITIES), 3);
    clv_entity_id door = clv_scene_find(scene, CLV_ENTITIES, "func_door");
    clv_entity_id item = clv_scene_find(scene, CLV_ENTITIES, "item_health");
    ck_assert_str_eq(clv_entity_value(scene, 0, "MESSAGE"), "Two words");
    ck_assert_str_eq(clv_entity_key(scene, item, 1), "origin");
    ck_assert_str_eq(clv_entity_value(scene, item, "count"), "2");
    ck_assert_ptr_null(clv_entity_key(scene, item, 4));
    ck_assert_ptr_null(clv_entity_value(scene, item, "speed"));
    ck_assert_ptr_null(clv_entity_value(scene, 3, "classname"));
    double origin[4] = {0, 0, 0, 7};
    ck_assert_int_eq(clv_entity_numbers(scene, item, "origin", origin, 4), 3);
    ck_assert(origin[0] == 1 && origin[1] == -2.5 && origin[2] == 3 && origin[3] == 7);
    ck_assert_str_eq(clv_scene_name(scene, CLV_NODES, clv_entity_node(scene, door)), "func_door_1");
    ck_assert_str_eq(clv_scene_name(scene, CLV_NODES, clv_entity_level(scene, item)), "level.map");
    ck_assert_uint_eq(clv_entity_node(scene, item), CLV_NONE);
}

TEST(entities_are_kept_and_stored)
{
    test_bytes map = level_begin("message=Two words");
    level_entity(&map, "func_door", "speed=50");
    level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), "door");
    level_entity(&map, "item_health", "origin=1 -2.5  3,count=1,count=2");
    clv_scene *scene = level_load(map, NULL);
    assert_entities(scene);
    test_bytes file = {0};
    assert_ok(clv_scene_save(scene, test_writer(&file), &test_error));
    assert_entities(level_open(test_write("level.clv", file.data, file.size), NULL));

    clv_node_id door = clv_entity_node(scene, 1), added = CLV_NONE;
    assert_ok(clv_node_remove(scene, door, &test_error));
    for (int i = 0; i < 2 && added != door; i++)
        added = clv_node_add(scene, CLV_ROOT, NULL, &test_error);
    ck_assert_uint_eq(added, door);
    ck_assert_uint_eq(clv_entity_node(scene, 1), CLV_NONE);
}
