// The game's look, in a .bsp and a .map alike: skies, fog, liquids, animation and light styles.
#include "base/maths.h"
#include "base/memory.h"
#include "base/vector.h"
#include "levels/kit.h"
#include "support/allocator.h"
#include "support/program.h"

#include <stdio.h>

static clv_scene *stored(const clv_scene *scene)
{
    test_bytes file = {0};
    assert_ok(clv_scene_save(scene, test_writer(&file), &test_error));
    return level_open(kit_write("stored.clv", file), NULL);
}

// A floor with a Quake texture whose texels count up from 0: from a .bsp, a .map, or a .clv of
// each.
enum { WAYS = 4 };

static clv_scene *ramp_floor(int way, const char *texture, const char *key, const char *value)
{
    test_bytes keys = {0};
    clv_scene *scene;
    if (way % 2 == 0) {
        level_printf(&keys, "\"%s\" \"%s\"", key, value);
        scene = kit_load((bsp_recipe){.format = QUAKE,
                                      .world_keys = keys.data,
                                      .textures = {texture},
                                      .has_ramp = true,
                                      .has_no_light = true});
    } else {
        uint8_t indices[512];
        for (int i = 0; i < 512; i++)
            indices[i] = (uint8_t)i;
        kit_write("a.wad", level_wad(2, texture, *texture == 's' ? 32 : 16, 16, indices));
        level_palette("palette.lmp");
        level_printf(&keys, "wad=a.wad,%s=%s", key, value);
        test_bytes map = level_begin(keys.data);
        level_box(&map, XYZ(0, 0, -8), XYZ(64, 64, 0), texture);
        scene = level_load(map, NULL);
    }
    assert_no_warnings(scene);
    return way < 2 ? scene : stored(scene);
}

static int texel_of(double repeats)
{
    return (int)floor((repeats - floor(repeats)) * 16);
}

// From above the middle of the floor, so that most ways down meet it.
static clv_image look_along(const clv_scene *scene, clv_vec3 way, double time)
{
    return level_look_along(scene, XYZ(32, 32, 2), way, time);
}

LOOP_TEST(quakes_sky_is_two_layers_that_drift_on_a_flattened_sphere, WAYS)
{
    clv_scene *scene = ramp_floor(_i, "sky1", "message", "none");
    ck_assert(clv_scene_has_moving_textures(scene));
    const clv_vec3 way = {0.9, -0.5, -0.7};
    clv_vec3 at = clv_scale(clv_normalize(XYZ(way.x, way.y, 3 * way.z)), 378.0 / 128);
    for (int step = 0; step < 3; step++) {
        double time = 1.3 * step, drift = time * 16 / 128;
        assert_index(look_along(scene, way, time),
                     (texel_of(at.x + drift) + 32 * texel_of(at.y + drift)) % 256);
    }
    // Straight down, the front layer's hole has come round after 8 seconds, and the back half way.
    assert_index(look_along(scene, XYZ(0.01, 0.01, -1), 8), (16 + 8 + 32 * 8) % 256);
    assert_same_picture(look_along(scene, way, 0), level_look_along(scene, XYZ(9, 50, 7), way, 0),
                        "moved");
}

// Toward the top right corner of each side's picture.
static const struct {
    const char *name;
    clv_vec3 way;
} sides[] = {{"rt", {2, -1, 1}},  {"lf", {-2, 1, 1}},  {"bk", {1, 2, 1}},
             {"ft", {-1, -2, 1}}, {"up", {-1, -1, 2}}, {"dn", {1, -1, -2}}};

static void write_box(const char *stem)
{
    for (int i = 0; i < 6; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s.png", stem, sides[i].name);
        kit_write(name,
                  kit_png_of((clv_color[]){BLUE(1), {(float)i / 5, 1, 0, 1}, BLUE(1), BLUE(1)}));
    }
}

LOOP_TEST(a_skybox_has_its_sides_where_the_games_put_them, 2)
{
    write_box("gfx/env/day_");
    test_bytes map = level_begin("sky=day_");
    level_room(&map, XYZ(-64, -64, -64), XYZ(64, 64, 64), "sky1", "sky1");
    clv_scene *scene = level_load(map, NULL);
    assert_no_warnings(scene);
    ck_assert(!clv_scene_has_moving_textures(scene));
    clv_affine turn = stage_place(1, XYZ(_i ? -90 : 0, 0, 0), XYZ(0, 0, 0));
    if (_i) { // It turns with its level.
        clv_node node = clv_node_default();
        ck_assert(clv_node_get(scene, clv_entity_level(scene, 0), &node));
        node.transform = turn;
        assert_ok(clv_node_set(scene, clv_entity_level(scene, 0), &node, &test_error) &&
                  clv_compile(scene, NULL, &test_error));
        scene = stored(scene);
    }
    for (int i = 0; i < 6; i++)
        assert_pixel(
            level_look_along(scene, XYZ(9, 8, 7), clv_map_direction(&turn, sides[i].way), 0), 0, 0,
            51 * i, 255, 0);
}

TEST(each_game_names_its_skybox_in_its_own_way)
{
    write_box("env/unit1_");
    write_box("gfx/env/cliff");
    const bsp_recipe recipes[] = {
        {.format = QUAKE_2, .flags = 4 | 128},
        {.format = HALF_LIFE, .world_keys = "\"skyname\" \"cliff\"", .textures = {"sky"}},
        {.format = QUAKE, .world_keys = "\"_sky\" \"cliff\"", .textures = {"sky4"}}};
    for (int i = 0; i < 3; i++)
        assert_pixel(look_along(kit_load(recipes[i]), sides[5].way, 0), 0, 0, 255, 255, 0);
    clv_scene *scene = kit_load(
        (bsp_recipe){.format = QUAKE, .world_keys = "\"sky\" \"night\"", .textures = {"sky4"}});
    ck_assert(level_warned(scene, "\"night\" was not found"));
    assert_index(look_along(scene, sides[5].way, 0), FIRST_INDEX);
}

// Fog --------------------------------------------------------------------------------------------

static void assert_fogged(clv_image pixel, const double color[3], double clearness)
{
    assert_pixel(pixel, 0, 0, (int)lround(color[0] * clearness + 255 * (1 - clearness)),
                 (int)lround(color[1] * clearness),
                 (int)lround(color[2] * clearness + 51 * (1 - clearness)));
}

LOOP_TEST(fog_thickens_with_the_square_of_the_depth, WAYS)
{
    clv_scene *scene = ramp_floor(_i, "wall", "fog", "0.1 1 0 0.2");
    for (int depth = 100; depth < 2000; depth *= 3)
        assert_fogged(level_look_along(scene, XYZ(3.5, 13.5, depth), XYZ(0, 0, -1), 0),
                      (double[]){35, 220, 40}, exp(-pow(0.1 / 64 * depth, 2)));
    assert_fogged(look_along(ramp_floor(_i, "sky1", "fog", "0.1 1 0 0.2"), XYZ(0.01, 0.01, -1), 0),
                  (double[]){16, 239, 40}, 0.5);
}

LOOP_TEST(fog_covers_what_is_placed_in_a_level, 6)
{
    stage *s = test_stage();
    clv_settings settings = clv_settings_default();
    settings.fog_density = 0.01F;
    settings.fog_color = (clv_color){1, 0, 0.2F, 1};
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    clv_material material = clv_material_default();
    material.color = GREEN(1);
    material.unlit = true;
    material.blend = _i == 5 ? CLV_BLEND_ADD : CLV_BLEND_OVER;
    stage_material(s, &material);
    if (_i % 3 == 1)
        stage_primitives(s, CLV_SPRITES, &XYZ(0, 0, 0), NULL, 1, 9);
    else if (_i % 3 == 2) // A point stands half its width nearer.
        stage_primitives(s, CLV_POINTS, &XYZ(0, 0, -0.88), NULL, 1, 1);
    else
        stage_square(s, stage_at(XYZ(0, 0, 0)));
    (_i < 3 ? stage_compile(s, 0) : stage_compile_without_trees(s));
    clv_image pixel = level_look_along(s->scene, XYZ(0.001, 0, 100), XYZ(0, 0, -1), 0);
    if (_i == 5) // What adds light only fades.
        assert_pixel(pixel, 0, 0, 0, (int)lround(255 / exp(1)), 0);
    else
        assert_fogged(pixel, (double[]){0, 255, 0}, 1 / exp(1));
}

TEST(a_level_that_is_framed_from_outside_has_no_fog)
{
    kit_write("clear.bsp", kit_bsp((bsp_recipe){.format = HALF_LIFE}));
    kit_write("foggy.bsp",
              kit_bsp((bsp_recipe){.format = HALF_LIFE, .world_keys = "\"fog\" \"0.5\""}));
    test_outcome run =
        test_shell("same() { for name in clear foggy; do cleave render $name.bsp --size 16x16 "
                   "\"$@\" || exit; done; "
                   "cmp -s clear.png foggy.png; }; near='--eye 32,9,90 --target 32,32,0'; "
                   "same && same --view top && ! same $near && same $near --no-fog && same $near "
                   "--ortho 64 && "
                   "same $near --shade unlit");
    ck_assert_msg(run.status == 0, "%s", run.err.data);
}

// Liquids and animation --------------------------------------------------------------------------

LOOP_TEST(a_liquid_sways_by_an_eighth_of_64_units, WAYS)
{
    clv_scene *scene = ramp_floor(_i, "*lava", "message", "none");
    for (int step = 0; step < 4; step++) {
        double x = 7 + 13 * step, y = 50 - 11 * step, time = 0.9 * step, u = x / 64, v = -y / 64;
        assert_index(kit_floor(scene, x, y, time),
                     texel_of(u + sin(CLV_PI * v + time) / 8) +
                         16 * texel_of(v + sin(CLV_PI * u + time) / 8));
    }
}

TEST(each_game_has_its_own_rate_of_frames)
{
    kit_write("textures/second.wal", kit_wal(FIRST_INDEX + 10, "", 0));
    kit_write("textures/third.wal", kit_wal(FIRST_INDEX + 20, "", 0));
    const bsp_recipe recipes[] = {{.format = QUAKE, .textures = {"+0a", "+1a", "+2a", "+aa"}},
                                  {.format = HALF_LIFE, .textures = {"+Aa", "+Ba", "+Ca"}},
                                  {.format = QUAKE_2, .textures = {"wall", "second", "third"}}};
    const double rates[] = {5, 10, 2};
    for (int i = 0; i < 3; i++) {
        bsp_recipe recipe = recipes[i];
        recipe.has_no_light = true;
        clv_scene *scene = stored(kit_load(recipe));
        for (int frame = -1; frame < 8; frame++)
            assert_index(kit_floor(scene, 9, 9, frame / rates[i]),
                         FIRST_INDEX + (frame + 3) % 3 * 10);
    }
}

TEST(a_map_finds_the_frames_that_no_face_names)
{
    kit_write("textures/plus_0a.png", kit_png(RED(1)));
    kit_write("textures/plus_1a.png", kit_png(BLUE(1)));
    kit_write("textures/e1/one.wal", kit_wal(50, "e1/two", 0));
    kit_write("textures/e1/two.wal", kit_wal(60, "e1/one", 0));
    kit_write("textures/e1/clear.wal", kit_wal(60, "", 128));
    kit_write("pics/colormap.pcx", kit_pcx());
    test_bytes map = level_begin("");
    level_box(&map, XYZ(0, 0, -8), XYZ(64, 64, 0), "+0a");
    level_box(&map, XYZ(128, 0, -8), XYZ(192, 64, 0), "e1/one");
    level_box(&map, XYZ(256, 0, -8), XYZ(320, 64, 0), "e1/clear");
    clv_scene *scene = level_load(map, NULL);
    assert_no_warnings(scene);
    assert_pixel(kit_floor(scene, 9, 9, 0.2), 0, 0, 0, 0, 255);
    assert_pixel(kit_floor(scene, 9, 9, 0.4), 0, 0, 255, 0, 0);
    assert_index(kit_floor(scene, 137, 9, 0.5), 60);
    assert_index(kit_floor(scene, 137, 9, 1), 50);
    ck_assert_double_eq(level_area(scene, "e1/clear"), 0);
    ck_assert(!clv_texture_remove(scene, clv_scene_find(scene, CLV_TEXTURES, "plus_1a.png"), NULL));
}

// Light styles -----------------------------------------------------------------------------------

static const struct {
    const char *keys;
    double time;
    uint8_t style;
    char letter;
} styles[] = {
    {"", 0, 4, 'm'},
    {"", 0.1, 4, 'a'},
    {"", 0.7, 2, 'h'},
    {"", 0.8, 9, 'z'},
    {"", -0.1, 9, 'z'},
    {"", 0, 32, 'm'},
    {"\"spawnflags\" \"1\"", 0, 32, 'a'},
    {"\"pattern\" \"mg\"", 0.1, 32, 'g'},
};

LOOP_TEST(a_style_scales_its_own_light, CLV_COUNT_OF(styles))
{
    test_bytes lamp = {0};
    level_printf(&lamp, "{ \"classname\" \"light\" \"style\" \"32\" %s }", styles[_i].keys);
    clv_scene *scene =
        kit_load((bsp_recipe){.entities = lamp.data, .second_style = styles[_i].style});
    double light = (kit_light(20, 30) * 12 + 48 * (styles[_i].letter - 'a')) * 22 / 256;
    assert_lit_index(kit_floor(_i % 2 ? stored(scene) : scene, 20, 30, styles[_i].time),
                     FIRST_INDEX, light, light, light);
}

static clv_scene *lamp_map(const char *second_lamp, bool is_stored_first)
{
    test_bytes map = level_begin("");
    level_box(&map, XYZ(0, 0, -8), XYZ(64, 64, 0), "wall");
    level_entity(&map, "light", "origin=0 0 40,light=100");
    if (second_lamp)
        level_entity(&map, "light", second_lamp);
    clv_scene *scene = level_load(map, NULL);
    scene = is_stored_first ? stored(scene) : scene;
    assert_ok(clv_bake(scene, &test_error));
    return stored(scene);
}

LOOP_TEST(a_baked_lamp_flickers_between_none_and_all_of_its_light, 2)
{
    clv_scene *strobe = lamp_map("origin=60 60 40,light=150,style=4", _i);
    clv_image on = kit_floor(lamp_map("origin=60 60 40,light=150", false), 40, 40, 0);
    clv_image off = kit_floor(lamp_map(NULL, false), 40, 40, 0);
    ck_assert_int_gt(on.pixels[0], off.pixels[0] + 20);
    assert_same_picture(on, kit_floor(strobe, 40, 40, 0), "on");
    assert_same_picture(off, kit_floor(strobe, 40, 40, 0.1), "off");
}

TEST(a_renderer_keeps_up_with_the_styles_and_allocates_nothing)
{
    const char *path =
        kit_write("a.bsp", kit_bsp((bsp_recipe){.format = HALF_LIFE, .second_style = 2}));
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    clv_scene *scene = clv_scene_create(context, &test_error);
    clv_renderer *renderer = clv_renderer_create(context, &test_error);
    assert_ok(clv_scene_load(scene, CLV_ROOT, path, NULL, &test_error) != CLV_NONE &&
              clv_compile(scene, NULL, &test_error));
    clv_view view = stage_view(NULL);
    view.shade = CLV_SHADE_LIT;
    clv_image picture = test_image(view.width, view.height);
    size_t allocations = 0;
    for (int frame = 0; frame < 6; frame++) {
        view.time = frame * 0.4;
        allocations = heap.allocations;
        assert_ok(clv_render(renderer, scene, &view, &picture, NULL, &test_error));
    }
    ck_assert_uint_eq(heap.allocations, allocations);
    assert_same_picture(test_render(level_open(path, NULL), &view), picture, "the last frame");
    clv_renderer_destroy(renderer);
    clv_scene_destroy(scene);
    clv_context_destroy(context);
}
