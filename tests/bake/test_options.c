// The keys of light that few maps use, with the values that ericw-tools' formulas give.
#include "kit.h"

#include <stdlib.h>

// It gives 200 wherever it shines.
static void add_even_lamp(test_bytes *map, const char *keys)
{
    level_entity(map, "light", keys);
    level_printf(
        map, "\"origin\" \"0 0 128\"\n\"delay\" \"3\"\n\"light\" \"200\"\n\"_anglescale\" \"0\"\n");
}

static test_bytes coarse_room(const char *world_keys, const char *roof)
{
    test_bytes map = room_with(world_keys, roof);
    level_printf(&map, "\"_world_units_per_luxel\" \"16\"\n");
    return map;
}

// Projected textures -----------------------------------------------------------------------------

// The slide's left is red and its right blue, at half strength. Looking down with no yaw, its right
// is towards -y. The lamp is 128 above the floor.
static const struct {
    const char *keys;
    double x, y;
    int red, blue;
} slides[] = {
    {"_project_mangle=0 -90 0", 0, 96, 100, 0},
    {"_project_mangle=0 -90 0", 0, -96, 0, 100},
    {"_project_mangle=0 -90 0", 0, 160, 0, 0},
    {"_project_mangle=0 -90 0,_project_fov=120", 0, 160, 100, 0},
    {"_project_mangle=90 -90 0", 96, 0, 0, 100},
    {"_project_mangle=0 -90 90", -96, 0, 0, 100},
    {"angles=90 0 0", 0, 96, 100, 0},
    {"mangle=0 -90 0,angle=170", 0, 96, 100, 0},
    {"mangle=0 -90 0", 0, 96, 0, 0},
    {"target=below,angle=170", 0, -96, 0, 100},
    {"_project_mangle=0 90 0", 0, 96, 0, 0},
};

LOOP_TEST(a_lamp_projects_a_texture, sizeof slides / sizeof *slides)
{
    level_texture("slide", (clv_color){0.502F, 0, 0, 1}, (clv_color){0, 0, 0.502F, 1});
    test_bytes map = coarse_room("", "grey");
    level_entity(&map, "info_null", "targetname=below,origin=0 0 8");
    add_even_lamp(&map, slides[_i].keys);
    level_printf(&map, "\"_project_texture\" \"Slide\"\n");
    assert_pixel(floor_at(bake(map), slides[_i].x, slides[_i].y), 0, 0, slides[_i].red, 0,
                 slides[_i].blue);
}

TEST(a_slide_that_is_missing_is_a_warning)
{
    test_bytes map = coarse_room("", "grey");
    add_even_lamp(&map, "_project_texture=lost");
    clv_scene *scene = bake(map);
    ck_assert(level_warned(scene, "\"lost\" was not found"));
    ck_assert_int_eq(light_at(scene, 0, 0), 100);
}

// Skies ------------------------------------------------------------------------------------------

LOOP_TEST(a_sun_or_a_dome_shines_only_from_its_sky, 2)
{
    test_bytes map = coarse_room("", "sky1");
    level_box(&map, XYZ(0, -192, 16), XYZ(192, 192, 192), "sky2");
    level_entity(&map, "light", _i ? "_sunlight2=1" : "_sun=1,mangle=0 -90 0");
    level_printf(&map, "\"_suntexture\" \"SKY2\"\n\"light\" \"200\"\n\"_anglescale\" \"0\"\n");
    level_entity(&map, "light", "_sun=1,mangle=0 -90 0,light=60,_color=0 0 1,_suntexture=sky1");
    clv_scene *scene = bake(map);
    const uint8_t *under = floor_at(scene, 96, 0).pixels, *beside = floor_at(scene, -160, 0).pixels;
    ck_assert_int_gt(under[0], 80);
    ck_assert_int_eq(under[2], under[0]);
    ck_assert_int_lt(beside[0], _i ? 25 : 1); // The other sky fills a fifth of its view.
    ck_assert_int_eq(beside[2] - beside[0], 30);
}

// Shadows and channels ---------------------------------------------------------------------------

// One entity has a slab under the lamp and a shelf under that. The slab also shades the shelf of
// another entity, and the floor.
static const struct {
    const char *keys, *lamp_keys;
    int own, other, floor;
} casters[] = {
    {"", "", 100, 100, 100},
    {"_shadow=1", "", 0, 0, 0},
    {"_shadowself=1", "", 0, 100, 100},
    {"_selfshadow=1", "", 0, 100, 100},
    {"_shadowself=1,_shadow=1", "", 0, 0, 0},
    {"_shadowworldonly=1", "", 100, 100, 0},
    {"_shadow=1,_light_alpha=0", "", 100, 100, 100},
    {"_object_channel_mask=2", "", 0, 100, 100},
    {"_object_channel_mask=3", "", 0, 0, 0},
    {"_object_channel_mask=2", "_shadow_channel_mask=2", 0, 0, 0},
    {"_object_channel_mask=2", "_light_channel_mask=2,_shadow_channel_mask=1", 100, 0, 0},
    {"_object_channel_mask=2147483648", "_light_channel_mask=-1,_shadow_channel_mask=0", 100, 100,
     100},
};

LOOP_TEST(an_entity_shades_what_its_keys_say, sizeof casters / sizeof *casters)
{
    test_bytes map = coarse_room("", "grey");
    level_entity(&map, "func_wall", casters[_i].keys);
    level_box(&map, XYZ(-48, -48, 92), XYZ(48, 48, 96), "grey");
    level_box(&map, XYZ(32, -16, 28), XYZ(64, 16, 32), "grey");
    level_entity(&map, "func_wall", "");
    level_box(&map, XYZ(-64, -16, 28), XYZ(-32, 16, 32), "grey");
    add_even_lamp(&map, casters[_i].lamp_keys);
    clv_scene *scene = bake(map);
    ck_assert_int_eq(level_look(scene, XYZ(48, 0, 32), XYZ(0, 0, 4)).pixels[0], casters[_i].own);
    ck_assert_int_eq(level_look(scene, XYZ(-48, 0, 32), XYZ(0, 0, 4)).pixels[0], casters[_i].other);
    ck_assert_int_eq(light_at(scene, 0, 96), casters[_i].floor);
}

LOOP_TEST(light_reaches_the_back_of_a_face_if_asked, 3)
{
    test_bytes map = coarse_room("", "grey");
    level_entity(&map, "func_wall", _i == 1 ? "_light_twosided=1" : "");
    level_box(&map, XYZ(-32, -32, 60), XYZ(32, 32, 64), "grey");
    add_even_lamp(&map, _i == 2 ? "_bleed=1" : "");
    ck_assert_int_eq(level_look(bake(map), XYZ(0, 0, 60), XYZ(0, 0, -4)).pixels[0], _i ? 100 : 0);
}

// Bounce -----------------------------------------------------------------------------------------

// The room is red, but for a grey patch in a shadow. It gets 200 times what the room reflects, and
// for each further bounce that share of the one before.
static const struct {
    const char *world_keys, *keys;
    int red, green;
} bounces[] = {
    {"_bounce=1", "", 50, 50},
    {"_bounce=1,_bouncecolorscale=1", "", 100, 0},
    {"_bounce=1,_bouncecolorscale=0.5", "", 75, 25},
    {"_bounce=1", "_bouncescale=0.5", 25, 25},
    {"_bounce=1", "_bouncescale=0", 0, 0},
    {"_bounce=2", "", 75, 75},
    {"_bounce=1", "style=1", 0, 0},
    {"_bounce=1,_bouncestyled=1", "style=1", 50, 50},
};

LOOP_TEST(bounced_light_follows_its_keys, sizeof bounces / sizeof *bounces)
{
    level_texture("grey", grey, grey);
    level_texture("red", RED(1), RED(1));
    test_bytes map = level_begin(bounces[_i].world_keys);
    level_printf(&map, "\"_gamma\" \"1\"\n\"_lightmap_scale\" \"32\"\n");
    level_room(&map, XYZ(-192, -192, 0), XYZ(192, 192, 192), "red", "red");
    level_box(&map, XYZ(-40, -40, -8), XYZ(40, 40, 0), "grey");
    level_box(&map, XYZ(-4, -4, 118), XYZ(4, 4, 120), "red");
    add_even_lamp(&map, bounces[_i].keys);
    const uint8_t *pixel = floor_at(bake(map), 0, 0).pixels;
    ck_assert_double_eq_tol(pixel[0], bounces[_i].red, 4);
    ck_assert_double_eq_tol(pixel[1], bounces[_i].green, 4);
}

// Dirt -------------------------------------------------------------------------------------------

// At the foot of a wall, and 32 from it. At the foot half of all directions are closed, and dirt is
// blurred over three texels.
static const struct {
    const char *world_keys, *keys; // No keys are no lamp.
    int foot, near;
} dirts[] = {
    {"_dirt=1", "", 57, 80},
    {"_dirt=1,_dirtmode=1", "", 57, 80},
    {"_dirt=1,_dirtangle=10", "", 67, 100},
    {"_dirt=1", "_dirt=-1", 100, 100},
    {"", "_dirt=1", 57, 80},
    {"_dirt=1", "_dirtscale=0.5", 78, 90},
    {"_dirt=1", "_dirtgain=2", 81, 96},
    {"_dirt=1", "_dirt_off_radius=300,_dirt_on_radius=400", 100, 100},
    {"_dirt=1", "_dirt_off_radius=0,_dirt_on_radius=460", 78, 91},
    {"light=200,_minlight_dirt=1", NULL, 57, 80},
    {"_sunlight=200,_sunlight_dirt=1", NULL, 57, 80},
    {"_sunlight=200,_dirt=1,_sunlight_dirt=-1", NULL, 100, 100},
};

LOOP_TEST(dirt_follows_its_keys, sizeof dirts / sizeof *dirts)
{
    test_bytes map = coarse_room(dirts[_i].world_keys, "sky1");
    if (dirts[_i].keys)
        add_even_lamp(&map, dirts[_i].keys);
    clv_scene *scene = bake(map);
    ck_assert_double_eq_tol(light_at(scene, 191.5, 0), dirts[_i].foot,
                            dirts[_i].foot < 100 ? 5 : 1);
    ck_assert_double_eq_tol(light_at(scene, 160, 0), dirts[_i].near, dirts[_i].near < 100 ? 5 : 1);
}

TEST(the_dome_can_be_spared_dirt)
{
    int dirty = light_at(bake(coarse_room("_sunlight2=400,_dirt=1", "sky1")), 184, 0);
    int clean =
        light_at(bake(coarse_room("_sunlight2=400,_dirt=1,_sunlight2_dirt=-1", "sky1")), 184, 0);
    ck_assert_int_gt(clean, dirty + 8);
}

// Smoothing --------------------------------------------------------------------------------------

// A step of two textures: its riser meets the lower tread concavely, and the upper one convexly.
static const struct {
    const char *keys, *upper_keys;
    bool is_convex_smooth, is_concave_smooth;
} steps[] = {
    {"_phong=1", "_phong=1", false, false},
    {"_phong_angle=90", "_phong_angle=90", true, true},
    {"_phong_angle=90,_phong_angle_concave=1", "_phong_angle=90", true, false},
    {"_phong_angle_concave=90", "_phong_angle_concave=90", false, true},
    {"_phong_angle=90,_phong_group=1", "_phong_angle=90,_phong_group=2", true, false},
};

LOOP_TEST(convex_and_concave_edges_are_smoothed_apart, sizeof steps / sizeof *steps)
{
    level_texture("other", grey, grey);
    test_bytes map = level_begin("_gamma=1,_anglescale=1,_lightmap_scale=4");
    level_texture("grey", grey, grey);
    level_entity(&map, "func_group", steps[_i].keys);
    level_box(&map, XYZ(0, -64, -8), XYZ(64, 64, 0), "grey");
    level_entity(&map, "func_group", steps[_i].upper_keys);
    level_box(&map, XYZ(-64, -64, -8), XYZ(0, 64, 64), "other");
    level_entity(&map, "light", "origin=300 0 1000,delay=3,light=200,_nofill=1");
    clv_scene *scene = bake(map);
    int convex = level_look(scene, XYZ(-0.5, 0, 64), XYZ(0, 0, 4)).pixels[0] -
                 level_look(scene, XYZ(0, 0, 63.5), XYZ(4, 0, 0)).pixels[0];
    int concave =
        light_at(scene, 0.5, 0) - level_look(scene, XYZ(0, 0, 0.5), XYZ(4, 0, 0)).pixels[0];
    ck_assert_msg(steps[_i].is_convex_smooth ? abs(convex) < 8 : convex > 20, "%d", convex);
    ck_assert_msg(steps[_i].is_concave_smooth ? abs(concave) < 8 : concave > 20, "%d", concave);
}

// The rest ---------------------------------------------------------------------------------------

static const struct {
    const char *world_keys, *keys;
    int red, green;
} grades[] = {
    {"", "", 100, 50},
    {"_maxlight=60", "", 60, 30},
    {"_maxlight=60", "_maxlight=80", 80, 40},
    {"", "_lightcolorscale=0", 100, 100},
    {"light=150", "", 100, 75},
    {"light=150", "_minlight_exclude=other,_minlight_exclude2=GREY", 100, 50},
};

LOOP_TEST(an_entity_limits_and_greys_its_light, sizeof grades / sizeof *grades)
{
    test_bytes map = coarse_room(grades[_i].world_keys, "grey");
    level_entity(&map, "func_group", grades[_i].keys);
    level_box(&map, XYZ(0, 0, -8), XYZ(64, 64, 0), "grey");
    add_even_lamp(&map, "_color=1 0.5 0.5");
    assert_pixel(floor_at(bake(map), 32, 32), 0, 0, grades[_i].red, grades[_i].green,
                 grades[_i].green);
}

LOOP_TEST(a_glowing_texture_keeps_to_its_group, 2)
{
    test_bytes map = coarse_room("light=2", "grey");
    level_entity(&map, "func_group", "_surflight_group=1");
    level_box(&map, XYZ(-8, -8, 102), XYZ(8, 8, 104), "lamp");
    level_entity(&map, "light",
                 _i ? "_surface=lamp,_surflight_group=1" : "_surface=lamp,_surflight_group=2");
    ck_assert_int_eq(light_at(bake(map), 0, 0) > 1, _i);
}

TEST(a_key_that_is_not_followed_is_one_warning)
{
    test_bytes map = coarse_room("light=20,_minlight_mottle=0", "grey");
    for (int i = 0; i < 2; i++) {
        level_entity(&map, "func_wall", "_autominlight=1");
        level_box(&map, XYZ(0, 0, 0), XYZ(8, 8, 8), "grey");
    }
    clv_scene *scene = level_load(map, NULL);
    ck_assert(level_warned(scene, "entity 1: the light is baked without \"_autominlight\""));
    ck_assert_uint_eq(clv_scene_count(scene, CLV_WARNINGS), 1);
}

TEST(options_last_in_a_file_that_is_not_baked)
{
    level_texture("slide", RED(1), BLUE(1));
    test_bytes map =
                   coarse_room("_bounce=2,_bouncecolorscale=1,_dirtangle=40,_maxlight=90", "grey"),
               file = {0};
    add_even_lamp(&map, "_project_texture=slide,_project_mangle=0 -90 0,_dirt=1,_bouncescale=2");
    clv_scene *scene = level_load(map, NULL);
    assert_ok(clv_scene_save(scene, test_writer(&file), &test_error));
    clv_scene *read = level_open(test_write("level.clv", file.data, file.size), NULL);
    assert_ok(clv_bake(scene, &test_error) && clv_bake(read, &test_error));
    ck_assert_int_eq(light_at(read, 0, 96), 90);
    for (int y = -190; y <= 190; y += 38)
        ck_assert_mem_eq(floor_at(read, 100, y).pixels, floor_at(scene, 100, y).pixels, 3);
}
