// Boxes that move through a map, and what its points are in.
#include "base/vector.h"
#include "support/level.h"

static const clv_vec3 player = {16, 16, 28};

static clv_hit sweep(const clv_scene *scene, clv_vec3 from, clv_vec3 way, clv_vec3 half_size)
{
    clv_ray ray = clv_ray_default();
    ray.origin = from;
    ray.direction = way;
    ray.solids = true;
    clv_hit hit = clv_hit_default();
    assert_ok(clv_scene_sweep_box(scene, &ray, half_size, &hit, &test_error));
    return hit;
}

static clv_contents contents_at(const clv_scene *scene, clv_vec3 point)
{
    clv_contents contents;
    assert_ok(clv_scene_contents(scene, point, 0, &contents, &test_error));
    return contents;
}

static test_bytes room(void)
{
    test_bytes map = level_begin("");
    level_room(&map, XYZ(-256, -256, 0), XYZ(256, 256, 128), "wall", "sky1");
    return map;
}

static const struct {
    const char *class_name, *surface;
    clv_contents contents;
} blocks[] = {
    {"func_group", "wall", CLV_CONTENTS_SOLID},
    {"func_group", "clip", CLV_CONTENTS_SOLID},
    {"func_group", "skip", CLV_CONTENTS_SOLID},
    {"func_group", "common/caulk", CLV_CONTENTS_SOLID},
    {"func_group", "a 0 0 0 1 1 65536 128 0", CLV_CONTENTS_SOLID},
    {"func_group", "a 0 0 0 1 1 131072 128 0", CLV_CONTENTS_AIR},
    {"func_group", "hint", CLV_CONTENTS_AIR},
    {"func_group", "*water", CLV_CONTENTS_WATER},
    {"func_group", "*waterskip", CLV_CONTENTS_WATER},
    {"func_group", "*slime", CLV_CONTENTS_SLIME},
    {"func_group", "*lava", CLV_CONTENTS_LAVA},
    {"func_door", "wall", CLV_CONTENTS_SOLID},
    {"func_wall", "clip", CLV_CONTENTS_SOLID},
    {"func_illusionary", "wall", CLV_CONTENTS_AIR},
    {"trigger_once", "trigger", CLV_CONTENTS_AIR},
};

LOOP_TEST(a_brush_has_contents_and_stops_a_box_if_solid, sizeof blocks / sizeof *blocks)
{
    test_bytes map = room(), file = {0};
    level_entity(&map, blocks[_i].class_name, "");
    level_box(&map, XYZ(64, -64, 0), XYZ(128, 64, 64), blocks[_i].surface);
    level_entity(&map, "info_player_start", "origin=0 0 24");
    const clv_scene *scenes[2] = {level_load(map, NULL)};
    assert_ok(clv_scene_save(scenes[0], test_writer(&file), &test_error));
    scenes[1] = level_open(test_write("level.clv", file.data, file.size), NULL);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(contents_at(scenes[i], XYZ(96, 0, 32)), blocks[_i].contents);
        ck_assert_int_eq(contents_at(scenes[i], XYZ(0, 0, 32)), CLV_CONTENTS_AIR);
        ck_assert_int_eq(contents_at(scenes[i], XYZ(0, 0, -8)), CLV_CONTENTS_SOLID);
        ck_assert_int_eq(contents_at(scenes[i], XYZ(0, 0, -24)), CLV_CONTENTS_SOLID);
        double wall = blocks[_i].contents == CLV_CONTENTS_SOLID ? 64 : 256;
        clv_hit hit = sweep(scenes[i], XYZ(0, 0, 28), XYZ(1, 0, 0), player);
        ck_assert_double_eq_tol(hit.distance, wall - 16, 1e-9);
        ck_assert_double_eq_tol(hit.point.x, wall, 1e-9);
        ck_assert(hit.normal.x == -1 && !hit.from_behind);
        ck_assert_double_eq_tol(
            sweep(scenes[i], XYZ(0, 0, 28), XYZ(1, 0, 0), XYZ(0, 0, 0)).distance, wall, 1e-9);
    }
}
END_TEST

TEST(a_box_slides_along_what_it_touches)
{
    test_bytes map = room();
    level_box(&map, XYZ(0, -256, -8), XYZ(64, 256, 0), "tile");
    const clv_scene *scene = level_load(map, NULL);
    clv_vec3 in_corner = {-240, -240, 28};
    ck_assert_double_eq(sweep(scene, in_corner, XYZ(1, 0, 0), player).distance, 480);
    ck_assert_double_eq(sweep(scene, in_corner, XYZ(0, 0, 1), player).distance, 72);
    clv_hit hit = sweep(scene, in_corner, XYZ(1, 1, -1), player);
    ck_assert(hit.node != CLV_NONE && hit.distance == 0 && hit.normal.z == 1);
    clv_ray ray = clv_ray_default();
    assert_fails(clv_scene_sweep_box(scene, &ray, XYZ(1, -1, 1), &hit, &test_error),
                 CLV_ERROR_ARGUMENT, "half size");
}
END_TEST

TEST(a_box_meets_a_turned_brush_at_its_edge_and_its_face)
{
    test_bytes map = room();
    level_placed_box(&map, XYZ(-32, -32, 0), XYZ(32, 32, 128),
                     clv_affine_place(XYZ(1, 1, 1), XYZ(0, 0, 45), XYZ(0, 0, 0)), "clip");
    const clv_scene *scene = level_load(map, NULL);
    double reach = 32 * sqrt(2);
    clv_hit hit = sweep(scene, XYZ(-200, 0, 40), XYZ(1, 0, 0), player);
    ck_assert_double_eq_tol(hit.distance, 184 - reach, 1e-4);
    ck_assert_double_eq_tol(hit.normal.x, -1, 1e-9);
    hit = sweep(scene, XYZ(-200, 36, 40), XYZ(1, 0, 0), player);
    ck_assert_double_eq_tol(hit.distance, 204 - reach, 1e-4);
    ck_assert_double_eq_tol(hit.normal.y, sqrt(0.5), 1e-6);
    ck_assert_double_eq(sweep(scene, XYZ(0, 0, 40), XYZ(1, 0, 0), XYZ(4, 4, 4)).distance, 252);
}
END_TEST

TEST(a_door_takes_its_contents_along)
{
    test_bytes map = room();
    level_entity(&map, "func_door", "");
    level_box(&map, XYZ(64, -64, 0), XYZ(128, 64, 64), "clip");
    clv_scene *scene = level_load(map, NULL);
    clv_node_id door = clv_entity_node(scene, 1);
    clv_node_id copy = clv_node_copy(scene, door, CLV_ROOT, &test_error);
    clv_node node = clv_node_default();
    ck_assert(clv_node_get(scene, copy, &node));
    node.transform.m[0][3] = 100;
    assert_ok(clv_node_set(scene, copy, &node, &test_error));
    ck_assert_uint_eq(sweep(scene, XYZ(0, 0, 28), XYZ(1, 0, 0), player).node, door);
    assert_ok(clv_node_remove(scene, door, &test_error));
    ck_assert_int_eq(contents_at(scene, XYZ(96, 0, 32)), CLV_CONTENTS_AIR);
    ck_assert_int_eq(contents_at(scene, XYZ(196, 0, 32)), CLV_CONTENTS_SOLID);
    ck_assert_double_eq(sweep(scene, XYZ(0, 0, 28), XYZ(1, 0, 0), player).distance, 148);
}
END_TEST
