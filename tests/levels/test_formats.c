// The compiled levels of Quake, Half-Life and Quake 2: their faces, textures, light and entities.
#include "import/bsp/file.h"
#include "levels/kit.h"
#include "support/allocator.h"

static double gain_of(bsp_format format)
{
    return format >= QUAKE_2 ? 1 : 264.0 / 256;
}

LOOP_TEST(a_face_is_its_texture_times_its_own_light, QUAKE_3)
{
    clv_scene *scene = kit_load((bsp_recipe){.format = _i});
    assert_no_warnings(scene);
    ck_assert(!clv_scene_needs_bake(scene));
    ck_assert_double_eq(level_area(scene, NULL), 64 * 64);
    bool is_grey = _i < HALF_LIFE;
    for (int i = 0; i < 3; i++) {
        double x = 1 + 29 * i, y = 60 - 25 * i, light = kit_light(x, y) * gain_of(_i);
        assert_lit_index(kit_floor(scene, x, y, 0), FIRST_INDEX, light, is_grey ? light : light / 2,
                         is_grey ? light : 0);
    }
    assert_pixel(level_look_along(scene, XYZ(9, 9, -9), XYZ(0, 0, 1), 0), 0, 0, 0, 0, 0);
}

LOOP_TEST(extensions_give_colour_and_a_projection_of_its_own, QUAKE_3)
{
    clv_scene *scene = kit_load((bsp_recipe){.format = _i, .has_extensions = true});
    double light = kit_light(50, 10) * gain_of(_i);
    assert_lit_index(kit_floor(scene, 10, 50, 0), FIRST_INDEX, light, light / 2, 0);
}

LOOP_TEST(a_level_with_no_light_shows_its_textures_as_they_lie, QUAKE_2)
{
    clv_scene *scene = kit_load((bsp_recipe){.format = _i, .has_ramp = true, .has_no_light = true});
    assert_pixel(kit_floor(scene, 19.5, 13.5, 0), 0, 0, 3 + 16 * 2, 255 - 35, 40);
}

TEST(a_lit_file_colours_the_light_unless_it_is_of_another_build)
{
    test_bytes lit = kit_lit();
    double light = kit_light(40, 24) * gain_of(QUAKE);
    kit_write("maps/A.LIT", lit);
    assert_lit_index(kit_floor(kit_load((bsp_recipe){0}), 40, 24, 0), FIRST_INDEX, light, light / 2,
                     0);
    lit.size -= 3;
    kit_write("maps/A.LIT", lit);
    clv_scene *scene = kit_load((bsp_recipe){0});
    ck_assert(level_warned(scene, "another build"));
    assert_lit_index(kit_floor(scene, 40, 24, 0), FIRST_INDEX, light, light, light);
}

TEST(quakes_last_colours_and_its_liquids_need_no_light)
{
    assert_index(kit_floor(kit_load((bsp_recipe){.has_ramp = true}), 2.5, 1.5, 0), 2 + 16 * 14);
    clv_scene *scene = kit_load((bsp_recipe){.textures = {"*water"}, .flags = 1});
    assert_index(kit_floor(scene, 9, 9, 0), FIRST_INDEX);
    scene = kit_load((bsp_recipe){.textures = {"*water"}, .world_keys = "\"_wateralpha\" \".5\""});
    double light = kit_light(9, 9) * gain_of(QUAKE) / 2;
    assert_lit_index(kit_floor(scene, 9, 9, 0), FIRST_INDEX, light, light, light);
}

TEST(half_life_takes_what_it_lacks_from_the_wads_of_its_game)
{
    bsp_recipe recipe = {.format = HALF_LIFE,
                         .world_keys =
                             "\"wad\" \"\\sierra\\valve\\unused.wad;\\sierra\\valve\\base.wad\"",
                         .is_external = true,
                         .has_no_light = true};
    const char *path = kit_write("mod/maps/a.bsp", kit_bsp(recipe));
    ck_assert(level_warned(level_open(path, NULL), "base.wad\" was not found"));
    uint8_t indices[64];
    for (int i = 0; i < 64; i++)
        indices[i] = (uint8_t)i;
    kit_write("valve/base.wad", level_wad(3, "wall", 8, 8, indices));
    clv_scene *scene = level_open(path, NULL);
    assert_no_warnings(scene);
    assert_index(kit_floor(scene, 7, 11, 0), 3 + 8 * 2); // Stretched to the size in the level.
}

TEST(what_is_missing_is_a_grid_and_a_warning_that_names_the_cure)
{
    const char *path = kit_write("a.bsp", kit_bsp((bsp_recipe){.has_no_light = true}));
    clv_scene *scene = level_open(path, NULL);
    ck_assert(level_warned(scene, "palette.lmp with --palette"));
    assert_pixel(kit_floor(scene, 4.5, 4.5, 0), 0, 0, 124, 124, 124);

    path = kit_write("a.bsp", kit_bsp((bsp_recipe){.format = QUAKE_2, .has_no_light = true}));
    ck_assert(level_warned(level_open(path, NULL), "\"wall\"; supply them"));
    kit_write("textures/wall.wal", kit_wal(FIRST_INDEX, "", 0));
    ck_assert(level_warned(level_open(path, NULL), "colormap.pcx with --palette"));
    clv_load_def def = clv_load_def_default();
    def.palettes = (const char *[]){kit_write("any.pcx", kit_pcx()), NULL};
    assert_index(kit_floor(level_open(path, &def), 9, 9, 0), FIRST_INDEX);
}

TEST(quake_2_flags_make_glass_and_hide_faces)
{
    clv_scene *scene = kit_load((bsp_recipe){.format = QUAKE_2, .flags = 32});
    assert_lit_index(kit_floor(scene, 9, 9, 0), FIRST_INDEX, 84.5, 84.5, 84.5);
    ck_assert_double_eq(level_area(kit_load((bsp_recipe){.format = QUAKE_2, .flags = 128}), NULL),
                        0);
}

// Entities ---------------------------------------------------------------------------------------

// The model is 66 by 66 by 34 to the games. A shift of 999 means that it is absent.
static const struct {
    bsp_format format;
    const char *class_name, *keys;
    clv_vec3 shift;
} spawns[] = {
    {QUAKE, "func_wall", "", {0, 0, 0}},
    {QUAKE_3, "func_rotating", "\"origin\" \"1 2 3\"", {1, 2, 3}},
    {QUAKE, "func_door", "\"angle\" \"90\"", {0, 0, 0}},
    {QUAKE, "func_door", "\"angle\" \"90\" \"spawnflags\" \"1\"", {0, 58, 0}},
    {QUAKE_2, "func_door", "\"angle\" \"-2\" \"spawnflags\" \"1\" \"lip\" \"4\"", {0, 0, -30}},
    {HALF_LIFE, "func_door", "\"angles\" \"0 180 0\" \"spawnflags\" \"1\"", {-64, 0, 0}},
    {QUAKE, "func_plat", "", {0, 0, -26}},
    {QUAKE, "func_plat", "\"height\" \"100\"", {0, 0, -100}},
    {QUAKE, "func_plat", "\"targetname\" \"lift\"", {0, 0, 0}},
    {QUAKE, "func_train", "\"target\" \"first\"", {500 - 127, 1, 33}},
    {QUAKE, "func_wall", "\"spawnflags\" \"512\"", {999, 0, 0}},
    {QUAKE_2, "func_wall", "\"spawnflags\" \"1\"", {999, 0, 0}},
    {QUAKE_2, "func_wall", "\"spawnflags\" \"7\"", {0, 0, 0}},
    {HALF_LIFE, "trigger_once", "", {999, 0, 0}},
    {QUAKE_3, "func_static", "\"gametype\" \"ctf, oneflag\"", {999, 0, 0}},
    {QUAKE_3, "func_static", "\"gametype\" \"team ffa\" \"!gametype\" \"lms\"", {0, 0, 0}},
    {QUAKE_3, "func_static", "\"!gametype\" \"ffa\"", {999, 0, 0}},
    {QUAKE_3, "func_static", "\"notfree\" \"1\"", {999, 0, 0}},
};

LOOP_TEST(a_brush_entity_stands_where_its_game_puts_it, CLV_COUNT_OF(spawns))
{
    test_bytes entities = {0};
    level_printf(
        &entities,
        "{ \"classname\" \"%s\" \"model\" \"*1\" %s }"
        "{ \"classname\" \"path_corner\" \"targetname\" \"first\" \"origin\" \"500 0 0\" }",
        spawns[_i].class_name, spawns[_i].keys);
    clv_scene *scene =
        kit_load((bsp_recipe){.format = spawns[_i].format, .entities = entities.data});
    clv_vec3 shift = spawns[_i].shift, min, max;
    ck_assert_int_eq(clv_entity_node(scene, 1) == CLV_NONE, shift.x == 999);
    if (shift.x == 999)
        return;
    assert_ok(clv_node_remove(scene, clv_entity_node(scene, 0), &test_error));
    ck_assert(clv_scene_bounds(scene, 0, &min, &max));
    ck_assert_double_eq_tol(clv_length(clv_sub(min, clv_add(XYZ(128, 0, 0), shift))), 0, 1e-9);
}

TEST(entities_are_read_as_the_games_read_them)
{
    clv_scene *scene = kit_load((bsp_recipe){
        .world_keys = "\"message\"\n\"Two\nlines\" \"path\" \"c:\\\"",
        .entities =
            "{\"classname\" \"info_player_start\" \"origin\" \"8 9 24\" \"angle\" \"90\"}\32"});
    ck_assert_str_eq(clv_entity_value(scene, 0, "message"), "Two\nlines");
    ck_assert_str_eq(clv_entity_value(scene, 0, "path"), "c:\\");
    clv_camera camera = clv_camera_default();
    ck_assert(clv_camera_get(scene, 0, &camera));
    ck_assert(camera.eye.z == 46 && camera.target.y > camera.eye.y + 1);
}

// The file ---------------------------------------------------------------------------------------

LOOP_TEST(every_version_gives_its_collision_in_one_form, BSP_FORMATS)
{
    test_bytes bytes = kit_bsp((bsp_recipe){.format = _i});
    clv_bsp_file file;
    assert_ok(
        clv_bsp_parse(test_context(), (clv_bytes){bytes.data, bytes.size}, &file, &test_error));
    const clv_bsp_node *root = &file.nodes.items[file.models.items[0].roots[0]];
    ck_assert(file.planes.items[root->plane].normal.z == 1 && root->children[0] == -2);
    clv_bsp_leaf below = file.leaves.items[-1 - root->children[1]];
    if (_i < QUAKE_2) {
        ck_assert_int_eq(below.contents, CLV_BSP_SOLID);
        ck_assert_int_eq(file.clip_nodes.items[file.models.items[0].roots[1]].children[1],
                         CLV_BSP_SOLID);
        ck_assert_int_eq(file.models.items[0].roots[3], CLV_BSP_NO_ROOT);
    } else {
        ck_assert_uint_eq(below.brushes.count, 1);
        clv_bsp_brush brush = file.brushes.items[file.leaf_brushes.items[below.brushes.first]];
        ck_assert(brush.contents == 1 && file.side_planes.items[brush.sides.first] == root->plane);
    }
    ck_assert(file.models.items[1].faces.first == 1 && file.models.items[1].box.min.x == 128);
    clv_bsp_file_free(test_context(), &file);
}

// Where in a level of Quake's a byte is set, and what that is called.
static const struct {
    int lump, offset;
    const char *message;
} damages[] = {
    {-1, 0, "is not a compiled level"},
    {-1, 4 + 8 * 7 + 6, "cut short: its faces"},
    {-1, 4 + 8 * 7 + 4, "no multiple of 20"},
    {0, 2, "its entities: line 2"},
    {2, 3, "no room for"},
    {5, 5, "node 0 has a value out of range"},
    {7, 8, "face 0 has a value out of range"},
    {12, 5, "corner 0 has a value out of range"},
    {14, 60, "model 0 has a value out of range"},
};

static char *lump_of(test_bytes file, int number)
{
    uint32_t start = 0;
    if (number >= 0)
        memcpy(&start, file.data + 4 + 8 * (size_t)number, sizeof start);
    return file.data + start;
}

LOOP_TEST(damage_is_refused_by_name, CLV_COUNT_OF(damages))
{
    test_bytes file = kit_bsp((bsp_recipe){0});
    lump_of(file, damages[_i].lump)[damages[_i].offset] = 0x21;
    clv_error error = level_refusal(kit_write("a.bsp", file), NULL);
    ck_assert_msg(error.code == CLV_ERROR_FORMAT && strstr(error.message, damages[_i].message),
                  "%s", error.message);
}

TEST(other_games_are_named_and_bad_light_is_a_warning)
{
    clv_error error = level_refusal(test_write("a.bsp", "VBSP\24\0\0\0", 8), NULL);
    ck_assert(error.code == CLV_ERROR_UNSUPPORTED && strstr(error.message, "20 of the Source"));
    test_bytes file = kit_bsp((bsp_recipe){.format = HALF_LIFE});
    lump_of(file, 7)[16] = 3;
    clv_scene *scene = level_open(kit_write("a.bsp", file), NULL);
    ck_assert(level_warned(scene, "lies outside the file"));
    assert_lit_index(kit_floor(scene, 9, 9, 0), FIRST_INDEX, 132, 132, 132);
}

TEST(textures_that_the_compiler_did_not_find_get_one_warning)
{
    test_bytes file = kit_bsp((bsp_recipe){0});
    memset(lump_of(file, 2) + 4, 0xFF, 4);
    clv_scene *scene = level_open(kit_write("a.bsp", file), NULL);
    ck_assert(clv_scene_count(scene, CLV_WARNINGS) == 1 && level_warned(scene, "even their names"));
    ck_assert_double_eq(level_area(scene, NULL), 64 * 64);
}

TEST(a_small_file_cannot_repeat_itself_without_end)
{
    test_bytes entities = {0}, file = {0}, faces = {0};
    for (int i = 0; i < 50; i++)
        level_printf(&entities, "{\"model\" \"*1\"}");
    file =
        kit_bsp((bsp_recipe){.format = HALF_LIFE, .entities = entities.data, .has_no_light = true});
    const uint32_t count = 4000, entry[2] = {(uint32_t)file.size, 20 * count},
                   range[2] = {0, count};
    for (uint32_t i = 0; i < count; i++)
        test_writer(&faces).write(&faces, lump_of(file, 7), 20, &test_error);
    memcpy(file.data + 4 + 7 * sizeof entry, entry, sizeof entry);
    memcpy(lump_of(file, 14) + 64 + 56, range, sizeof range);
    test_writer(&file).write(&file, faces.data, faces.size, &test_error);
    clv_error error = level_refusal(kit_write("a.bsp", file), NULL);
    ck_assert_msg(error.code == CLV_ERROR_LIMIT, "%s", error.message);
}

static bool try_loading(clv_context *context, void *path, clv_error *error)
{
    clv_scene *scene = clv_scene_create(context, error);
    bool ok = scene && clv_scene_load(scene, CLV_ROOT, path, NULL, error) != CLV_NONE;
    clv_scene_destroy(scene);
    return ok;
}

LOOP_TEST(any_allocation_may_fail, 5)
{
    const bsp_recipe recipes[] = {
        {.format = QUAKE, .textures = {"+0a", "+1a"}, .second_style = 4},
        {.format = QUAKE_2, .world_keys = "\"sky\" \"day\"", .flags = 4},
        {.format = QUAKE_3, .shape = 2, .page = -1, .has_no_light = true},
        {.format = QUAKE, .has_volumes = true, .has_extensions = true},
        {.format = QUAKE_3, .has_grid = true, .world_keys = "\"gridsize\" \"64 64 32\""},
    };
    const test_member members[] = {
        kit_member("maps/a.bsp", kit_bsp(recipes[_i])),
        kit_member("gfx/palette.lmp", kit_palette()),
        kit_member("pics/colormap.pcx", kit_pcx()),
        kit_member("textures/wall.wal", kit_wal(1, "", 0)),
        kit_member("env/dayup.png", kit_png(RED(1))),
        kit_member("scripts/a.shader", kit_text("textures/wall { { animMap 1 env/dayup env/dayup\n"
                                                "rgbGen vertex } }")),
        {0}};
    kit_write("pak0.pak", kit_pak(members + 1));
    ck_assert_uint_gt(
        test_fail_each_allocation(
            try_loading, (void *)kit_write("a.pak", kit_pak((test_member[]){*members, {0}}))),
        50);
}
