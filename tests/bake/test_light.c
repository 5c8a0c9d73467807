// Baked light at known points.
#include "kit.h"

// A lamp 128 above the floor: under it, and 96 to the side, where it is 160 away at a cosine of
// 0.8.
static const struct {
    const char *world_keys, *keys;
    double under, aside;
} lamps[] = {
    {"", "", 172, 140 * 0.9},
    {"", "light=0", 172, 140 * 0.9},
    {"", "light=200", 72, 40 * 0.9},
    {"", "wait=2", 44, 0},
    {"_dist=2", "", 44, 0},
    {"_range=1", "light=200", 144, 80 * 0.9},
    {"", "_falloff=256", 150, 112.5 * 0.9},
    {"", "_anglescale=1", 172, 140 * 0.8},
    {"_anglesense=0", "", 172, 140},
    {"", "delay=1,light=200", 200, 160 * 0.9},
    {"", "delay=2,light=200", 200, 128 * 0.9},
    {"", "delay=3,light=200", 200, 200 * 0.9},
    {"", "delay=4,light=200", 200, 200},
    {"", "delay=5,light=400", 100, 79 * 0.9},
    {"", "_light=255 255 255 200", 150, 118.5 * 0.9},
    {"light=150", "", 172, 150},
    {"", "mangle=0 -90 0", 172, 0},
    {"", "mangle=0 -90 0,angle=90", 172, 140 * 0.9},
    {"", "mangle=0 -90 0,angle=120,_softangle=1", 172, 140 * 0.9 * 0.6},
    {"", "target=mark", 0, 140 * 0.9},
    {"", "delay=inverse2,light=200", 200, 128 * 0.9},
    {"range=1", "light=200,anglescale=0", 144, 80},
    {"", "mangle=0 -90 0,_cone=45", 172, 140 * 0.9},
    {"", "mangle=0 -90 0,_cone=30,angle=120", 172, 0},
    {"", "delay=3,light=200,_deviance=2", 200, 200 * 0.9},
    {"light=20,_addmin=1", "", 192, 140 * 0.9 + 20},
    {"", "target=nothing", 172, 140 * 0.9},
    {"light=20", "targetname=switch,spawnflags=1", 20, 20},
};

LOOP_TEST(a_lamp_follows_its_keys, sizeof lamps / sizeof *lamps)
{
    test_bytes map = room_with(lamps[_i].world_keys, "grey");
    level_entity(&map, "info_null", "targetname=mark,origin=96 0 0");
    level_entity(&map, "light_fluoro", lamps[_i].keys);
    level_printf(&map, "\"origin\" \"0 0 128\"\n");
    clv_scene *scene = bake(map);
    ck_assert_double_eq_tol(light_at(scene, 0, 0), lamps[_i].under / 2, 1.5);
    ck_assert_double_eq_tol(light_at(scene, 96, 0), lamps[_i].aside / 2, 1.5);
}

TEST(colours_add_and_a_negative_lamp_subtracts)
{
    test_bytes map = room_with("", "grey");
    level_entity(&map, "light", "origin=0 0 100,_color=255 128 0");
    level_entity(&map, "light", "origin=0 0 100,_color=0 0 0.5");
    level_entity(&map, "light", "origin=0 0 100,light=-140");
    assert_pixel(floor_at(bake(map), 0, 0), 0, 0, 80, 30, 30);
}

TEST(the_usual_gamma_is_2)
{
    level_texture("grey", grey, grey);
    test_bytes map = level_begin("light=127.5,_minlight_color=1 0.5 0");
    level_box(&map, XYZ(-64, -64, -16), XYZ(64, 64, 0), "grey");
    assert_pixel(floor_at(bake(map), 0, 0), 0, 0, 128, 64, 0);
}

TEST(light_past_white_keeps_its_hue)
{
    test_bytes map = room_with("", "grey");
    level_entity(&map, "light", "origin=0 0 100,light=9000,_color=1 0.4 0.2");
    assert_pixel(floor_at(bake(map), 0, 0), 0, 0, 255, 102, 51);
}

// What passes a slab of one class and texture, between a lamp and the floor.
static const struct {
    const char *class_name, *keys, *texture;
    int red, blue;
} slabs[] = {
    {"func_detail", "", "grey", 0, 0},        {"func_detail", "_shadow=-1", "grey", 100, 100},
    {"func_detail", "", "*water", 100, 100},  {"func_detail", "", "clip", 100, 100},
    {"func_detail", "", "skip", 0, 0},        {"func_door", "", "grey", 100, 100},
    {"func_door", "_shadow=1", "grey", 0, 0}, {"func_wall", "_shadow=1,alpha=0.25", "red", 94, 47},
};

LOOP_TEST(a_shadow_falls_where_it_should, sizeof slabs / sizeof *slabs)
{
    level_texture("red", RED(1), RED(1));
    test_bytes map = room_with("", "grey");
    level_entity(&map, slabs[_i].class_name, slabs[_i].keys);
    level_box(&map, XYZ(-32, -32, 60), XYZ(32, 32, 64), slabs[_i].texture);
    level_entity(&map, "light", "origin=0 0 128,delay=3,light=200,_anglescale=0");
    clv_scene *scene = bake(map);
    assert_pixel(floor_at(scene, 48, 8), 0, 0, slabs[_i].red, slabs[_i].blue, slabs[_i].blue);
    assert_pixel(floor_at(scene, 80, 8), 0, 0, 100, 100, 100);
    // The edge runs through this texel.
    ck_assert_double_eq_tol(light_at(scene, 64, 8), (slabs[_i].red + 100) / 2.0, 13);
}

TEST(light_passes_the_holes_of_a_cut_out)
{
    level_texture("grate", RED(1), RED(0));
    test_bytes map = room_with("_sunlight=200", "sky1");
    level_box(&map, XYZ(-128, -128, 60), XYZ(128, 128, 64), "grate 0 0 0 16 16");
    clv_scene *scene = bake(map);
    ck_assert_int_eq(light_at(scene, 32, 0), 0);
    ck_assert_int_eq(light_at(scene, 96, 0), 100);
}

TEST(the_sun_shines_only_through_the_sky)
{
    const char *sun = "_sunlight=200,_sun_mangle=0 -45 0,_anglescale=1,_sunlight_color=255 255 0";
    clv_scene *scene = bake(room_with(sun, "sky1"));
    assert_pixel(floor_at(scene, 32, 0), 0, 0, 71, 71, 0);
    ck_assert_int_eq(light_at(scene, -32, 0), 0);
    ck_assert_int_eq(light_at(bake(room_with(sun, "grey")), 32, 0), 0);
}

TEST(a_penumbra_widens_the_edge_of_a_shadow)
{
    clv_scene *scene = bake(
        room_with("_sunlight=200,_sun_mangle=0 -45 0,_anglescale=0,_sunlight_penumbra=10", "sky1"));
    ck_assert_int_eq(light_at(scene, -96, 0), 0);
    ck_assert_double_eq_tol(light_at(scene, -24, 0), 25, 15);
    ck_assert_double_eq_tol(light_at(scene, 24, 0), 70, 15);
    ck_assert_int_eq(light_at(scene, 128, 0), 100);
}

TEST(an_entity_can_be_the_sun)
{
    test_bytes map = room_with("", "sky1");
    level_entity(&map, "light_environment", "_light=255 255 255 200,pitch=-90");
    level_entity(&map, "light", "_sun=1,light=60,mangle=0 -90 0,origin=900 0 0");
    ck_assert_int_eq(light_at(bake(map), 0, 0), 130);
}

// From the middle of the floor, the square opening fills 55.4% of the cosine-weighted view.
TEST(skylight_is_in_proportion_to_the_sky_that_shows)
{
    clv_scene *scene = bake(room_with("_sunlight2=400,_lightmap_scale=16", "sky1"));
    ck_assert_double_eq_tol(light_at(scene, 0, 0), 400 * 0.75 * 0.554 / 2, 4);
}

TEST(a_leak_lets_the_sky_in)
{
    level_texture("grey", grey, grey);
    test_bytes map = level_begin("_gamma=1,_sunlight=100,_sunlight2=200");
    level_box(&map, XYZ(-64, -64, -16), XYZ(64, 64, 0), "grey");
    ck_assert_int_eq(light_at(bake(map), 0, 0), 125);
}

// Every wall has 200 but for one patch, which gets half of that back from all around.
TEST(light_bounces_into_a_shadow)
{
    test_bytes map = room_with("_bounce=1,_anglescale=0,_lightmap_scale=16", "grey");
    level_box(&map, XYZ(-4, -4, 150), XYZ(4, 4, 152), "grey");
    level_entity(&map, "light", "origin=0 0 160,delay=3,light=200");
    ck_assert_double_eq_tol(light_at(bake(map), 0, 0), 50, 3);
}

TEST(dirt_darkens_only_corners)
{
    clv_scene *scene = bake(room_with("_dirt=1,light=200,_lightmap_scale=16", "grey"));
    ck_assert_int_eq(light_at(scene, 0, 0), 100);
    ck_assert_double_eq_tol(light_at(scene, 191.5, 0), 50, 10);
}

TEST(an_entity_has_its_own_minimum)
{
    test_bytes map = room_with("light=40,_minlight_color=0 1 1", "grey");
    level_entity(&map, "func_group", "_minlight=200,_mincolor=255 0 0");
    level_box(&map, XYZ(0, 0, -8), XYZ(64, 64, 0), "grey");
    clv_scene *scene = bake(map);
    assert_pixel(floor_at(scene, 32, 32), 0, 0, 100, 20, 20);
    assert_pixel(floor_at(scene, -32, 32), 0, 0, 0, 20, 20);
}

LOOP_TEST(a_texture_can_give_light, 2)
{
    test_bytes map = room_with("", "grey");
    level_box(&map, XYZ(-8, -8, 102), XYZ(8, 8, 104), _i ? "lamp 0 0 0 1 1 0 1 625" : "lamp");
    if (!_i)
        level_entity(&map, "light", "_surface=LAMP,light=150,origin=96 96 16");
    clv_scene *scene = bake(map);
    ck_assert_int_ge(light_at(scene, 0, 0), 25);
    ck_assert_int_eq(light_at(scene, 96, 96), 0);
}

TEST(smooth_shading_rounds_a_corner)
{
    int steps[2];
    for (int smooth = 0; smooth < 2; smooth++) {
        test_bytes map = room_with("_anglescale=1,_lightmap_scale=4", "grey");
        level_entity(&map, "func_detail", smooth ? "_phong_angle=100" : "");
        level_box(&map, XYZ(-64, -64, -8), XYZ(0, 0, 200), "grey");
        level_entity(&map, "light", "origin=180 40 96,delay=3,light=200");
        clv_scene *scene = bake(map);
        steps[smooth] = level_look(scene, XYZ(0, -0.5, 96), XYZ(4, 0, 0)).pixels[0] -
                        level_look(scene, XYZ(-0.5, 0, 96), XYZ(0, 4, 0)).pixels[0];
    }
    ck_assert_int_gt(steps[0], 70);
    ck_assert_int_lt(steps[1], 5);
}

// The floor is two brushes, and a pillar cuts them up further.
TEST(no_seam_shows_within_a_floor)
{
    level_texture("grey", grey, grey);
    test_bytes map = level_begin("");
    level_box(&map, XYZ(-200, -200, -16), XYZ(13, 200, 0), "grey");
    level_box(&map, XYZ(13, -170, -16), XYZ(200, 170, 0), "grey");
    level_box(&map, XYZ(-45, 90, 0), XYZ(-27, 110, 8), "grey");
    level_entity(&map, "light", "origin=-90 0 40");
    clv_scene *scene = bake(map);
    const double cuts[] = {-45, -27, 13};
    for (int y = -80; y <= 80; y += 20)
        for (int i = 0; i < 3; i++) {
            int left = light_at(scene, cuts[i] - 0.05, y),
                right = light_at(scene, cuts[i] + 0.05, y);
            ck_assert_msg(left > 40 && left - right <= 1 && right <= left, "%d, %d", left, right);
        }
}

TEST(no_light_seeps_under_a_thin_wall)
{
    test_bytes map = room_with("_bounce=1,_lightmap_scale=16", "grey");
    level_box(&map, XYZ(3, -192, 0), XYZ(5, 192, 192), "grey");
    level_entity(&map, "light", "origin=-64 0 64");
    clv_scene *scene = bake(map);
    for (int y = -150; y <= 150; y += 50) {
        ck_assert_int_eq(light_at(scene, 5.5, y), 0);
        ck_assert_int_gt(light_at(scene, 2.5, y), 40);
    }
}

TEST(a_map_without_light_is_evenly_lit)
{
    test_bytes map = room_with("", "grey");
    level_entity(&map, "light", "origin=0 0 42,light=5");
    clv_scene *scene = level_load(map, NULL);
    ck_assert(!clv_scene_needs_bake(scene));
    ck_assert_int_eq(light_at(scene, 0, 0), 128);
    ck_assert_int_eq(level_look(scene, XYZ(192, 0, 50), XYZ(-4, 0, 0)).pixels[0], 128);
}

TEST(the_sun_has_other_names_and_a_lamp_can_be_the_dome)
{
    const char *suns = "_sun_light=100,_sun_angle=0 -90,_sun_color=1 0 0,_sun2=60";
    assert_pixel(floor_at(bake(room_with(suns, "sky1")), 0, 0), 0, 0, 80, 30, 30);
    test_bytes map = room_with("_lightmap_scale=16", "sky1");
    level_entity(&map, "light", "_sunlight2=1,light=400,origin=0 0 8");
    ck_assert_double_eq_tol(light_at(bake(map), 0, 0), 400 * 0.75 * 0.554 / 2, 4);
}
END_TEST

static clv_scene *red_and_dark_room(void)
{
    test_bytes map = room_with("_lightmap_scale=16", "grey");
    level_entity(&map, "light", "origin=-128 0 32,light=160,_color=1 0 0");
    return level_load(map, NULL);
}

TEST(a_draft_is_near_the_light_and_does_not_change_it)
{
    clv_scene *drafted = red_and_dark_room(), *scene = red_and_dark_room();
    assert_ok(clv_bake_draft(drafted, &test_error) && clv_bake(scene, &test_error));
    ck_assert_double_eq_tol(light_at(drafted, -128, 0), light_at(scene, -128, 0), 25);
    ck_assert_int_eq(light_at(drafted, 128, 0), 0);
    ck_assert(clv_scene_needs_bake(drafted) && clv_bake(drafted, NULL));
    ck_assert_int_eq(light_at(drafted, -100, 0), light_at(scene, -100, 0));
}
END_TEST

LOOP_TEST(what_stands_in_a_level_takes_its_light, 2)
{
    clv_scene *scene = red_and_dark_room();
    assert_ok(clv_bake(scene, &test_error));
    clv_mesh_def sprites = clv_mesh_def_default();
    sprites.topology = CLV_SPRITES;
    sprites.vertex_count = 2;
    sprites.positions = (const float[]){-128, 0, 16, 128, 0, 16};
    clv_node node = clv_node_default();
    node.mesh =
        _i ? clv_mesh_add(scene, &sprites, NULL) : clv_mesh_add_shape(scene, CLV_BOX, 0, NULL);
    for (int i = 0; i < (_i ? 1 : 2); i++) {
        if (!_i)
            node.transform =
                clv_affine_place(XYZ(1, 1, 1), XYZ(0, 0, 0), XYZ(i ? 128 : -128, 0, 16));
        assert_ok(clv_node_add(scene, CLV_ROOT, &node, &test_error) != CLV_NONE);
    }
    assert_ok(clv_compile(scene, NULL, &test_error));
    const uint8_t *lit = level_look(scene, XYZ(-128, 0, 16), XYZ(0, 0, 4)).pixels;
    ck_assert_msg(lit[0] > 90 && lit[0] < 140 && lit[1] < 8, "%d %d", lit[0], lit[1]);
    assert_pixel(level_look(scene, XYZ(128, 0, 16), XYZ(0, 0, 4)), 0, 0, 0, 0, 0);
}
END_TEST

TEST(a_dynamic_light_adds_to_the_lightmap)
{
    clv_scene *scene = red_and_dark_room();
    assert_ok(clv_bake(scene, &test_error));
    int baked = light_at(scene, -128, 0);
    clv_light light = clv_light_default();
    light.type = CLV_POINT;
    light.position = XYZ(128, 0, 50);
    light.range = 100;
    assert_ok(clv_light_add(scene, &light, &test_error) != CLV_NONE);
    ck_assert_int_eq(light_at(scene, -128, 0), baked);
    ck_assert_double_eq_tol(light_at(scene, 128, 0), 128 * 0.75, 1.5);
}
END_TEST

TEST(a_level_as_glb_is_upright_and_lit_with_a_primitive_a_material)
{
    test_bytes map = room_with("_lightmap_scale=16", "sky1"), glb = {0};
    level_box(&map, XYZ(32, 32, 0), XYZ(64, 64, 64), "other");
    level_entity(&map, "light", "origin=-128 64 32,light=160,_color=1 0.5 0");
    clv_scene *scene = bake(map);
    clv_camera camera = clv_camera_default();
    camera.eye = XYZ(0, 0, 64);
    camera.target = XYZ(9, 0, 64);
    clv_view view = stage_view(&camera);
    assert_ok(clv_model_write(scene, &view, CLV_MODEL_GLB, NULL, test_writer(&glb), &test_error));
    clv_scene *read = level_open(test_write("level.glb", glb.data, glb.size), NULL);
    ck_assert_uint_eq(clv_scene_count(read, CLV_MESHES), 3);
    ck_assert_uint_eq(clv_scene_count(read, CLV_WARNINGS), 0);
    const uint8_t *before = floor_at(scene, -128, 64).pixels;
    ck_assert_int_gt(before[0], 40);
    assert_pixel(level_look(read, XYZ(-128, 0, -64), XYZ(0, 4, 0)), 0, 0, before[0], before[1], 0);
}
END_TEST
