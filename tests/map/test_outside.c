// The faces that point into the void, leaks, and what entities bring in or leave out.
#include "base/vector.h"
#include "support/level.h"

enum { INSIDE = 6 * 128 * 128, OUTSIDE = 6 * 160 * 160 };

static test_bytes room_with_start(const char *roof, const char *origin)
{
    test_bytes map = level_begin("");
    level_room(&map, XYZ(0, 0, 0), XYZ(128, 128, 128), "wall", roof);
    level_entity(&map, "info_player_start", origin);
    return map;
}

TEST(a_sealed_map_loses_its_outside_unless_asked)
{
    test_bytes map = room_with_start("wall", "origin=64 64 24");
    clv_scene *scene = level_load(map, NULL);
    ck_assert_double_eq_tol(level_area(scene, NULL), INSIDE, 1e-6);
    ck_assert(!level_warned(scene, "leaks"));
    clv_load_def def = clv_load_def_default();
    def.outside = true;
    ck_assert_double_eq_tol(level_area(level_load(map, &def), NULL), INSIDE + OUTSIDE, 1e-6);
    scene = level_load(room_with_start("skip", "origin=64 64 24"), NULL);
    ck_assert_double_eq_tol(level_area(scene, NULL), INSIDE - 128 * 128, 1e-6);
}
END_TEST

TEST(a_leak_names_an_entity_and_keeps_the_outside)
{
    clv_scene *scene = level_load(room_with_start("wall", "origin=64 64 500"), NULL);
    ck_assert(level_warned(scene, "the void reaches entity 1, info_player_start at 64 64 500"));
    ck_assert_double_eq_tol(level_area(scene, NULL), INSIDE + OUTSIDE, 1e-6);
    ck_assert(level_warned(level_load(room_with_start("clip", "origin=64 64 24"), NULL), "leaks"));
    ck_assert(
        level_warned(level_load(room_with_start("*water", "origin=64 64 24"), NULL), "leaks"));
}
END_TEST

LOOP_TEST(a_turned_room_leaks_only_through_a_real_gap, 8)
{
    clv_affine place =
        clv_affine_place(XYZ(1, 1, 1), XYZ(7.0 * _i, 13.0 * _i, 29.0 * _i), XYZ(900, 40, 7));
    test_bytes map = level_begin("");
    for (int side = 0; side < 6; side++) {
        double low[3] = {-80, -80, -80}, high[3] = {80, 80, 80}, gap = side || _i % 2 ? 0 : 16.25;
        *(side < 3 ? &low[side] : &high[side - 3]) = side < 3 ? 64 + gap : -64;
        high[0] += gap;
        level_placed_box(&map, XYZ(low[0], low[1], low[2]), XYZ(high[0], high[1], high[2]), place,
                         "wall");
    }
    level_entity(&map, "info_player_start", "origin=900 40 7");
    clv_scene *scene = level_load(map, NULL);
    ck_assert_int_eq(level_warned(scene, "leaks"), _i % 2 == 0);
    if (_i % 2)
        ck_assert_double_eq_tol(level_area(scene, NULL), INSIDE, 1);
}
END_TEST

TEST(an_omitted_layer_takes_its_groups_and_entities)
{
    test_bytes map = level_begin("message=two\nlines");
    level_box(&map, XYZ(0, 0, 0), XYZ(1, 1, 1), "wall");
    level_entity(&map, "func_group", "_tb_type=_tb_layer,_tb_id=4,_tb_layer_omit_from_export=1");
    level_box(&map, XYZ(8, 0, 0), XYZ(9, 1, 1), "wall");
    level_entity(&map, "func_group", "_tb_type=_tb_group,_tb_id=5,_tb_layer=4");
    level_entity(&map, "light", "_tb_group=5,origin=0 0 9");
    level_entity(&map, "func_wall", "_tb_group=5");
    level_box(&map, XYZ(4, 0, 0), XYZ(5, 1, 1), "wall");
    clv_scene *scene = level_load(map, NULL);
    ck_assert_double_eq(level_area(scene, NULL), 6);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_ENTITIES), 1);
    ck_assert_str_eq(clv_entity_value(scene, 0, "message"), "two\nlines");
    ck_assert(!clv_scene_needs_bake(scene));
}
END_TEST

static void assert_bounds(const clv_scene *scene, clv_vec3 low, clv_vec3 high)
{
    clv_vec3 min, max;
    ck_assert(clv_scene_bounds(scene, 0, &min, &max));
    ck_assert_double_eq_tol(clv_length(clv_sub(min, low)) + clv_length(clv_sub(max, high)), 0,
                            1e-6);
}

TEST(an_external_map_is_scaled_turned_and_moved)
{
    test_bytes part = level_begin(""), map = level_begin("");
    level_box(&part, XYZ(0, 0, 0), XYZ(8, 4, 2), "wall");
    level_printf(&part, "}\n");
    test_write("part.map", part.data, part.size);
    level_entity(&map, "misc_external_map",
                 "_external_map=part.map,_external_map_classname=func_door,origin=100 0 0,"
                 "_external_map_angle=90,_external_map_scale=2");
    level_entity(&map, "misc_external_map", "_external_map=lost.map");
    clv_scene *scene = level_load(map, NULL);
    assert_bounds(scene, XYZ(92, 0, 0), XYZ(100, 16, 4));
    ck_assert_uint_ne(clv_scene_find(scene, CLV_NODES, "func_door_1"), CLV_NONE);
    ck_assert(level_warned(scene, "lost.map"));
}
END_TEST

TEST(a_model_stands_upright_at_its_entity)
{
    test_write_text("post.obj", "v 0 0 0\nv 1 0 0\nv 0 5 0\nf 1 2 3\n");
    test_write_text("bad.glb", "not a model");
    test_bytes map = level_begin("");
    level_entity(&map, "misc_model", "model=bad.glb");
    level_entity(&map, "misc_model", "model=post.obj,origin=10 0 0");
    level_entity(&map, "misc_model", "model=post.obj,origin=20 0 1,angle=90,modelscale=2");
    clv_scene *scene = level_load(map, NULL);
    assert_bounds(scene, XYZ(10, 0, 0), XYZ(20, 2, 11));
    ck_assert(level_warned(scene, "bad.glb"));
}
END_TEST

TEST(quark_aligns_a_texture_by_the_three_points)
{
    level_texture("halves", RED(1), BLUE(1));
    test_bytes map = level_begin("");
    level_box(&map, XYZ(0, 0, -1), XYZ(1, 1, 0), "halves 0 0 0 1 1 //TX1"); // 128 texels a unit.
    clv_scene *scene = level_load(map, NULL);
    assert_pixel(level_look(scene, XYZ(66.0 / 128, 66.0 / 128, 0), XYZ(0, 0, 0.2)), 0, 0, 255, 0,
                 0);
    assert_pixel(level_look(scene, XYZ(70.0 / 128, 70.0 / 128, 0), XYZ(0, 0, 0.2)), 0, 0, 0, 0,
                 255);
}
END_TEST
