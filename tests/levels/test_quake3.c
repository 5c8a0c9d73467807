// Quake 3: its faces and light, its shader scripts, and the lamps of its maps.
#include "base/memory.h"
#include "levels/kit.h"

#include <cleave/bake.h>

static const clv_color wall = {100.0F / 255, 155.0F / 255, 40.0F / 255, 1}; // As FIRST_INDEX.

static clv_scene *scripted(const char *body, bsp_recipe recipe)
{
    test_bytes script = {0};
    level_printf(&script,
                 "\xEF\xBB\xBF// A comment {\r\nother { { map x } }\r\n/* { */ "
                 "TEXTURES/Wall\r\n{\r\n%s\r\n}",
                 body);
    kit_write("scripts/base.shader", script);
    kit_write("textures/wall.png", kit_png(wall));
    kit_write("textures/red.png", kit_png(RED(1)));
    kit_write("textures/blue.png", kit_png(BLUE(0.25F)));
    recipe.format = QUAKE_3;
    return kit_load(recipe);
}

LOOP_TEST(each_kind_of_face_has_its_page_or_its_vertices_light, 6)
{
    kit_write("textures/wall.png", kit_png((clv_color){wall.r, wall.g, wall.b, 0.1F}));
    clv_scene *scene =
        kit_load((bsp_recipe){.format = QUAKE_3, .shape = 1 + _i % 3, .page = _i < 3 ? 0 : -3});
    assert_no_warnings(scene);
    for (int i = 0; i < 3; i++) {
        double x = 4 + 28 * i, y = 56 - 24 * i, light = kit_light(x, y);
        assert_lit_index(kit_floor(scene, x, y, 0), FIRST_INDEX, light, light / 2, 0);
    }
    assert_pixel(level_look_along(scene, XYZ(9, 9, -9), XYZ(0, 0, 1), 0), 0, 0, 0, 0, 0);
}

TEST(a_patch_curves_and_is_not_cut_where_it_is_straight)
{
    clv_scene *scene = kit_load((bsp_recipe){.format = QUAKE_3, .shape = 2});
    clv_vec3 min, max;
    ck_assert(clv_scene_bounds(scene, 0, &min, &max) && max.z == 16);
    clv_info info = clv_info_default();
    assert_ok(clv_scene_info(scene, &info, &test_error));
    ck_assert(info.triangles == 16 && info.brushes == 1);
}

TEST(pages_may_be_pictures_beside_the_level)
{
    kit_write("textures/wall.png", kit_png(wall));
    kit_write("maps/a/lm_0000.png", kit_png((clv_color){1, 0.5F, 0, 1}));
    clv_scene *scene = kit_load((bsp_recipe){.format = QUAKE_3, .has_no_light = true});
    assert_lit_index(kit_floor(scene, 9, 9, 0), FIRST_INDEX, 255, 128, 0); // It keeps its hue.
}

// What shows over black where the light is half, a quarter and none.
static const struct {
    const char *body;
    int color[3];
    clv_blend blend;
    bool is_two_sided;
} shaders[] = {
    {"{ map textures/red.tga }", .color = {255, 0, 0}},
    {"cull none\n{\nmap textures/red\nrgbGen const ( 0.5 1 1 )\n}", .color = {128, 0, 0},
     CLV_BLEND_OVER, true},
    {"{ map $lightmap }\n{ map textures/red.jpg\nblendFunc filter }", .color = {128, 0, 0}},
    {"{ map textures/red\nrgbGen vertex }", .color = {128, 0, 0}},
    {"{ map $lightmap }{ map textures/blue\nblendfunc GL_DST_COLOR GL_SRC_COLOR\ndetail }"
     "{ map textures/red\nblendFunc GL_DST_COLOR GL_ZERO }",
     .color = {128, 0, 0}},
    {"{ map textures/blue\ntcGen environment }{ map textures/red\nblendFunc add }",
     .color = {255, 0, 0}},
    {"{ map textures/blue\ntcMod scroll 1 0 }{ map textures/red\nblendFunc blend }",
     .color = {255, 0, 0}},
    {"{ map textures/red }{ map $lightmap\nblendFunc filter }{ map textures/blue\nblendFunc add }",
     .color = {128, 0, 255}},
    {"{ map textures/blue }", .color = {0, 0, 255}},
    {"{ map textures/blue\nblendFunc blend }", .color = {0, 0, 64}},
    {"{ map textures/red\nblendFunc blend\nalphaGen const 0.25 }", .color = {64, 0, 0}},
    {"{ map textures/blue\nblendFunc GL_ONE GL_ONE }", .color = {0, 0, 255}, CLV_BLEND_ADD},
    {"{ map textures/blue\nblendFunc GL_SRC_ALPHA GL_ONE }", .color = {0, 0, 64}, CLV_BLEND_ADD},
    {"{ map textures/red\nblendFunc filter }", .color = {0, 0, 0}, CLV_BLEND_MULTIPLY},
    {"cull disable\n{ map textures/blue\nalphaFunc GE128 }", .color = {0, 0, 0}, CLV_BLEND_OVER,
     true},
    {"{ map textures/red\nalphaFunc GE128\ndepthWrite }", .color = {255, 0, 0}},
    {"{ map $whiteimage\nrgbGen const (0 1 0) }", .color = {0, 255, 0}},
    {"surfaceparm fog\nfogparms ( 0 1 0 ) 256", .color = {0, 128, 0}},
};

LOOP_TEST(a_script_chooses_the_image_the_blending_and_the_sides, CLV_COUNT_OF(shaders))
{
    clv_scene *scene = scripted(shaders[_i].body, (bsp_recipe){0});
    assert_no_warnings(scene);
    const int *color = shaders[_i].color;
    assert_pixel(kit_floor(scene, 16, 32, 0), 0, 0, color[0], color[1], color[2]);
    clv_material material = clv_material_default();
    ck_assert(clv_material_get(scene, 0, &material));
    ck_assert_int_eq(material.blend, shaders[_i].blend);
    ck_assert_int_eq(material.double_sided, shaders[_i].is_two_sided);
}

TEST(a_script_hides_scales_scrolls_and_animates)
{
    ck_assert_double_eq(
        level_area(scripted("surfaceparm nodraw\n{ map x }", (bsp_recipe){0}), NULL), 0);
    kit_write("textures/half.png", kit_png_of((clv_color[]){RED(1), GREEN(1), RED(1), GREEN(1)}));
    clv_scene *scene =
        scripted("{ map textures/half\ntcMod scroll 1 0\ntcMod scale 0.5 1 }", (bsp_recipe){0});
    assert_pixel(kit_floor(scene, 12, 9, 0), 0, 0, 255, 0, 0);
    assert_pixel(kit_floor(scene, 20, 9, 0), 0, 0, 0, 255, 0);
    assert_pixel(kit_floor(scene, 12, 9, 0.5), 0, 0, 0, 255, 0);
    scene = scripted("{ animMap 4 textures/red textures/blue }", (bsp_recipe){0});
    assert_pixel(kit_floor(scene, 9, 9, 0.3), 0, 0, 0, 0, 255);
    assert_pixel(kit_floor(scene, 9, 9, 0.5), 0, 0, 255, 0, 0);
}

TEST(a_scripted_sky_has_clouds_over_its_box)
{
    kit_write("env/day_dn.png", kit_png(GREEN(1)));
    clv_scene *scene =
        scripted("skyParms env/day 512 -\n{ map textures/red\nblendFunc add }", (bsp_recipe){0});
    assert_no_warnings(scene);
    assert_pixel(kit_floor(scene, 9, 9, 0), 0, 0, 255, 255, 0);
    kit_write("scripts/more.shader", kit_text("textures/common/day { skyParms env/day - - }"));
    scene = scripted("", (bsp_recipe){.textures = {"common/day"}}); // Its name is a tool's.
    assert_pixel(kit_floor(scene, 9, 9, 0), 0, 0, 0, 255, 0);
    ck_assert(level_warned(scripted("skyParms env/night - -", (bsp_recipe){0}), "env/night"));
}

// Maps -------------------------------------------------------------------------------------------

// The light at the origin, on a floor, in the units of the game's tools.
static double baked_light(test_bytes map)
{
    kit_write("textures/floor.png", kit_png((clv_color){0.25F, 0.25F, 0.25F, 1}));
    clv_scene *scene = level_load(map, NULL);
    assert_ok(clv_bake(scene, &test_error));
    return level_look_along(scene, XYZ(0, 0, 8), XYZ(0, 0, -1), 0).pixels[0];
}

static test_bytes floor_map(void)
{
    test_bytes map = level_begin("");
    level_box(&map, XYZ(-64, -64, -16), XYZ(64, 64, 0), "floor");
    level_box(&map, XYZ(-64, -64, -32), XYZ(64, 64, -16), "common/caulk");
    return map;
}

TEST(a_lamp_fades_with_the_square_of_the_distance)
{
    test_bytes map = floor_map();
    level_entity(&map, "light", "origin=0 0 100,light=30");
    ck_assert_double_eq_tol(baked_light(map), 30 * 7500 / (100.0 * 100), 1.5);
}

TEST(coins_are_no_lamps)
{
    test_bytes map = floor_map();
    level_entity(&map, "light", "origin=0 0 100,light=10");
    ck_assert(!clv_scene_needs_bake(level_load(map, NULL)));
}

TEST(a_shader_may_shine)
{
    kit_write("scripts/a.shader",
              kit_text("textures/lamp { q3map_surfacelight 5000\n{ map $whiteimage } }"));
    test_bytes map = floor_map();
    level_box(&map, XYZ(-16, -16, 200), XYZ(16, 16, 201), "lamp");
    double exact = 0.75 * 5000 * 32 * 32 / (3.1416 * 200 * 200);
    ck_assert_double_eq_tol(baked_light(map), exact, 0.15 * exact);
}

TEST(a_sky_brings_its_sun)
{
    kit_write(
        "scripts/a.shader",
        kit_text(
            "textures/day { surfaceparm sky\nq3map_sun 1 0 0 100 0 30\n{ map textures/floor } }"));
    test_bytes map = floor_map();
    level_box(&map, XYZ(-512, -512, 100), XYZ(512, 512, 101), "day");
    ck_assert_double_eq_tol(baked_light(map), 50, 1.5);
}

// The light grid ---------------------------------------------------------------------------------

static clv_scene *with_sprite_at(bsp_recipe recipe, clv_vec3 point)
{
    recipe.format = QUAKE_3;
    clv_scene *scene = kit_load(recipe);
    clv_mesh_def sprite = clv_mesh_def_default();
    sprite.topology = CLV_SPRITES;
    sprite.vertex_count = 1;
    sprite.positions = (const float[]){(float)point.x, (float)point.y, (float)point.z};
    clv_node node = clv_node_default();
    node.mesh = clv_mesh_add(scene, &sprite, &test_error);
    assert_ok(clv_node_add(scene, CLV_ROOT, &node, &test_error) != CLV_NONE);
    return scene;
}

// Above the grid, and below it where the wall's points must not darken it.
LOOP_TEST(the_grid_lights_what_stands_in_it_and_is_stored, 4)
{
    clv_vec3 point = {16, 8, _i % 2 ? 8 : -16};
    clv_scene *scene = with_sprite_at(
        (bsp_recipe){.has_grid = true, .world_keys = "\"gridsize\" \"64 64 32\""}, point);
    if (_i >= 2) {
        test_bytes file = {0};
        assert_ok(clv_scene_save(scene, test_writer(&file), &test_error));
        scene = level_open(test_write("level.clv", file.data, file.size), NULL);
    }
    int ambient = (20 + 5 * 16 / 8) * 3 / 5;
    assert_pixel(level_look(scene, point, XYZ(0, 0, 4)), 0, 0, (ambient + 16) * 255 / 64,
                 ambient * 255 / 64, ambient * 255 / 64);
}

LOOP_TEST(the_floor_lights_what_no_grid_reaches, 2)
{
    clv_vec3 point = {16, 32, _i ? 8 : 48};
    const char *keys = _i ? "\"gridsize\" \"32 32 32\"" : "\"gridsize\" \"64 64 32\"";
    clv_scene *scene = with_sprite_at((bsp_recipe){.has_grid = true, .world_keys = keys}, point);
    assert_pixel(level_look(scene, point, XYZ(0, 0, 4)), 0, 0, 128, 64, 0);
}
