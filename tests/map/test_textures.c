// Finding textures, decoding them and laying them on faces.
#include "support/level.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const clv_vec3 above = {0, 0, 8};

static test_bytes slab_of(const char *keys, const char *surface)
{
    test_bytes map = level_begin(keys);
    level_box(&map, XYZ(-64, -64, -64), XYZ(64, 64, 0), surface);
    return map;
}

// Each texel of the 16 x 8 texture has the index x + 16 y + `first`.
static const char *write_ramp(const char *file, int version, const char *name, int first)
{
    uint8_t indices[128];
    for (int i = 0; i < 128; i++)
        indices[i] = (uint8_t)(first + i);
    test_bytes wad = level_wad(version, name, 16, 8, indices);
    return test_write(file, wad.data, wad.size);
}

static void assert_index(const clv_scene *scene, double x, double y, int index)
{
    assert_pixel(level_look(scene, XYZ(x, y, 0), above), 0, 0, index, 255 - index, 40);
}

static void assert_grid(const clv_scene *scene)
{
    assert_pixel(level_look(scene, XYZ(4.5, 4.5, 0), above), 0, 0, 124, 124, 124);
}

// The texel that each alignment puts at a point, worked out from the format's definition.
static const struct {
    const char *alignment;
    clv_vec3 point, offset;
    int u, v;
} alignments[] = {
    {"0 0 0 1 1", {3.5, -2.5, 0}, {0, 0, 8}, 3, 2},
    {"0 0 0 1 1", {3.5, -2.5, -64}, {0, 0, -8}, 3, 2},
    {"0 0 0 1 1", {64, 3.5, -2.5}, {8, 0, 0}, 3, 2},
    {"0 0 0 1 1", {-64, 3.5, -2.5}, {-8, 0, 0}, 3, 2},
    {"0 0 0 1 1", {3.5, 64, -2.5}, {0, 8, 0}, 3, 2},
    {"0 0 0 0 0", {3.5, -2.5, 0}, {0, 0, 8}, 3, 2},
    {"5 -1 0 1 1", {3.5, -2.5, 0}, {0, 0, 8}, 8, 1},
    {"1 0 0 2 -0.5", {7, 1.25, 0}, {0, 0, 8}, 4, 2},
    {"0 0 90 1 1", {3.5, 6.5, 0}, {0, 0, 8}, 6, 3},
    {"[ 0 1 0 2 ] [ 1 0 0 1 ] 45 1 2", {7, 6.5, 0}, {0, 0, 8}, 8, 4},
};

LOOP_TEST(a_texture_lies_as_the_editor_shows_it, sizeof alignments / sizeof *alignments)
{
    write_ramp("a.wad", 3, "ramp", 0);
    test_bytes surface = {0};
    level_printf(&surface, "ramp %s", alignments[_i].alignment);
    clv_scene *scene = level_load(slab_of("wad=a.wad", surface.data), NULL);
    clv_image seen = level_look(scene, alignments[_i].point, alignments[_i].offset);
    ck_assert_int_eq(seen.pixels[0], alignments[_i].u + 16 * alignments[_i].v);
}

TEST(a_brush_primitive_has_a_frame_of_its_own)
{
    write_ramp("a.wad", 3, "ramp", 0);
    test_bytes map = level_begin("wad=a.wad");
    level_printf(&map, "{\nbrushDef\n{\n");
    const char *planes[] = {"( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )", "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )",
                            "( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 )", "( 64 0 0 ) ( 0 64 0 ) ( 0 0 -64 )"};
    for (int i = 0; i < 4; i++)
        level_printf(&map, "%s ( ( 0.0625 0 0.125 ) ( 0 0.125 0 ) ) ramp 0 4 0\n", planes[i]);
    level_printf(&map, "}\n}\n");
    clv_scene *scene = level_load(map, NULL);
    // On a floor u runs along y and v along x. On a wall u runs to the right and v down.
    ck_assert_int_eq(level_look(scene, XYZ(3.5, 6.5, 0), above).pixels[0], 8 + 16 * 3);
    ck_assert_int_eq(level_look(scene, XYZ(3.5, 0, -2.5), XYZ(0, -8, 0)).pixels[0], 5 + 16 * 2);
    ck_assert_int_eq(level_look(scene, XYZ(0, 3.5, -2.5), XYZ(-8, 0, 0)).pixels[0], 14 + 16 * 2);
}

static const char *const wad_keys[] = {
    "wad=my.wad",
    "wad=absent.wad; my.wad ;",
    "_wad=MY.WAD",
    "wad=C:\\Program Files\\id1\\my.wad",
    "wad=/home/mapper/my.wad",
    "wad=other.wad;my.wad",
};

LOOP_TEST(the_wad_key_is_read_as_editors_write_it, sizeof wad_keys / sizeof *wad_keys)
{
    write_ramp("other.wad", 3, "wall", 0);
    write_ramp("my.wad", 3, "WALL", 100);
    assert_index(level_load(slab_of(wad_keys[_i], "Wall"), NULL), 0.5, -0.5, 100);
}

TEST(the_options_supply_a_wad_and_a_palette)
{
    const char *wads[] = {write_ramp("elsewhere.wad", 2, "wall", 100), NULL};
    const char *palettes[] = {level_palette("colours.pal"), NULL};
    test_bytes map = slab_of("", "wall");
    clv_load_def def = clv_load_def_default();
    clv_scene *scene = level_load(map, &def);
    ck_assert(level_warned(scene, "\"wall\"; supply them with --wad or --textures"));
    assert_grid(scene);
    def.wads = wads;
    scene = level_load(map, &def);
    ck_assert(level_warned(scene, "--palette") && !level_warned(scene, "--wad"));
    assert_grid(scene);
    def.palettes = palettes;
    scene = level_load(map, &def);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_WARNINGS), 0);
    assert_index(scene, 0.5, -0.5, 100);
}

TEST(the_palette_and_textures_of_the_game_are_found_above_the_map)
{
    mkdir(test_path("gfx"), 0700);
    mkdir(test_path("maps"), 0700);
    level_palette("gfx/palette.lmp");
    write_ramp("gfx/base.wad", 2, "wall", 100);
    level_texture("loose", RED(1), RED(1));
    test_bytes map = slab_of("wad=gfx/base.wad", "wall");
    level_box(&map, XYZ(64, 0, -8), XYZ(96, 32, 0), "loose");
    level_printf(&map, "}\n");
    clv_scene *scene = level_open(test_write("maps/a.map", map.data, map.size), NULL);
    assert_index(scene, 0.5, -0.5, 100);
    assert_pixel(level_look(scene, XYZ(80, 16, 0), above), 0, 0, 255, 0, 0);
}

TEST(a_bad_option_is_an_error_that_names_the_file)
{
    const char *path = level_save(slab_of("", "wall"));
    const char *junk[] = {test_write_text("junk", "this is no archive"), NULL};
    clv_load_def def = clv_load_def_default();
    def.palettes = junk;
    ck_assert(strstr(level_refusal(path, &def).message, "junk: a palette has 768 bytes, not 18"));
    def.wads = junk;
    ck_assert(strstr(level_refusal(path, &def).message, "junk: is not a WAD2 or WAD3 file"));
    def.texture_folders = junk;
    ck_assert(strstr(level_refusal(path, &def).message, "junk: is not a folder"));
}

// Where in a WAD3 of one 16 x 8 texture a high byte is set, and what that is called.
static const struct {
    size_t offset;
    const char *message;
} damages[] = {
    {7, "its directory is past its end"}, {11, "its directory is past its end"},
    {29, "its texels lie outside"},       {31, "limit"},
    {39, "its texels lie outside"},       {51, "its palette lies outside"},
    {995, "lump 0 is past its end"},      {1005, "compressed"},
};

LOOP_TEST(a_damaged_wad_is_a_warning, sizeof damages / sizeof *damages)
{
    test_bytes wad = test_read(write_ramp("a.wad", 3, "wall", 0));
    wad.data[damages[_i].offset] = 0x20;
    test_write("a.wad", wad.data, wad.size);
    clv_scene *scene = level_load(slab_of("wad=a.wad", "wall"), NULL);
    ck_assert_msg(level_warned(scene, damages[_i].message) && level_warned(scene, "a.wad"), "%s",
                  clv_scene_name(scene, CLV_WARNINGS, 0));
    assert_grid(scene);
}

static const char *const spellings[][2] = {{"WALL", "wall"},
                                           {"*lava", "star_lava"},
                                           {"*lava", "#lava"},
                                           {"+0on", "plus_0on_fbr"},
                                           {"e1u1/wall", "wall"}};

LOOP_TEST(a_loose_image_is_found_by_any_spelling, sizeof spellings / sizeof *spellings)
{
    level_texture(spellings[_i][1], RED(1), BLUE(1));
    clv_scene *scene = level_load(slab_of("", spellings[_i][0]), NULL);
    assert_pixel(level_look(scene, XYZ(2, 2, 0), above), 0, 0, 255, 0, 0);
    assert_pixel(level_look(scene, XYZ(6, 2, 0), above), 0, 0, 0, 0, 255);
}

LOOP_TEST(only_a_brace_makes_the_last_index_a_hole, 4)
{
    const char *name = _i % 2 ? "{grate" : "grate";
    write_ramp("a.wad", 2 + _i / 2, name, 128);
    level_palette("palette.lmp");
    clv_scene *scene = level_load(slab_of("wad=a.wad", name), NULL);
    assert_index(scene, 14.5, -7.5, 254);
    if (_i % 2)
        assert_pixel(level_look(scene, XYZ(15.5, -7.5, 0), above), 0, 0, 0, 0, 0);
    else
        assert_index(scene, 15.5, -7.5, 255);
}

LOOP_TEST(quakes_last_32_colours_show_in_the_dark, 2)
{
    write_ramp("a.wad", 2 + _i, "lamp", 128);
    level_palette("palette.lmp");
    test_bytes map = slab_of("wad=a.wad", "lamp");
    level_entity(&map, "light", "origin=0 0 5000");
    clv_scene *scene = level_load(map, NULL);
    assert_index(scene, 0.5, -6.5, 224);
    assert_ok(clv_bake(scene, &test_error));
    assert_pixel(level_look(scene, XYZ(15.5, -5.5, 0), above), 0, 0, 0, 0, 0);
    if (_i == 0)
        assert_index(scene, 0.5, -6.5, 224);
    else
        assert_pixel(level_look(scene, XYZ(0.5, -6.5, 0), above), 0, 0, 0, 0, 0);
}

TEST(the_sky_is_its_two_layers_and_needs_no_light)
{
    write_ramp("a.wad", 2, "sky1", 0);
    level_palette("palette.lmp");
    clv_scene *scene = level_load(slab_of("wad=a.wad,light=1", "sky1"), NULL);
    assert_ok(clv_bake(scene, &test_error));
    assert_index(scene, 2, -2, 8); // Through the hole of index 0.
    assert_pixel(level_look(scene, XYZ(6, -10, 0), XYZ(-1.5, -2.5, 8)), 0, 0, 33, 222, 40);
}

static const char *const tools[] = {
    "clip",
    "SKIP",
    "trigger",
    "hint",
    "hintskip",
    "origin",
    "*waterskip",
    "*lavaskip",
    "NULL",
    "common/caulk",
    "mtrl/invisible",
    "e1u1/clip",
    "a 0 0 0 1 1 0 128 0",
    "a 0 0 0 1 1 65536 0 0",
};

LOOP_TEST(tool_textures_are_neither_drawn_nor_missed, sizeof tools / sizeof *tools)
{
    clv_scene *scene = level_load(slab_of("", tools[_i]), NULL);
    ck_assert_double_eq(level_area(scene, NULL), 0);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_WARNINGS), 0);
}

// What a map may read ----------------------------------------------------------------------------

// Saves the map in maps/, beside private/.
static clv_scene *open_apart(test_bytes map, const clv_load_def *def)
{
    mkdir(test_path("maps"), 0700);
    level_printf(&map, "}\n");
    return level_open(test_write("maps/a.map", map.data, map.size), def);
}

static const char *const ways_out[][2] = {{"", "../private/scan"},
                                          {"_tb_textures=private", "scan"},
                                          {"_tb_textures=.", "../private/scan"},
                                          {"", "link"}};

LOOP_TEST(an_image_outside_is_missing_unless_allowed, sizeof ways_out / sizeof *ways_out)
{
    mkdir(test_path("private"), 0700);
    level_texture("scan", RED(1), RED(1));
    ck_assert_int_eq(rename(test_path("textures/scan.png"), test_path("private/scan.png")), 0);
    ck_assert_int_eq(symlink("../private/scan.png", test_path("textures/link.png")), 0);
    clv_scene *scene = open_apart(slab_of(ways_out[_i][0], ways_out[_i][1]), NULL);
    ck_assert(level_warned(scene, "--allow"));
    assert_grid(scene);
    clv_load_def def = clv_load_def_default();
    def.allow = (const char *[]){test_path("private"), NULL};
    scene = open_apart(slab_of(ways_out[_i][0], ways_out[_i][1]), &def);
    assert_pixel(level_look(scene, XYZ(4.5, 4.5, 0), above), 0, 0, 255, 0, 0);
}

TEST(outside_only_a_real_wad_is_seen)
{
    test_write_text("note", "this is no archive");
    ck_assert(level_warned(open_apart(slab_of("wad=../note", "wall"), NULL), "was not found"));
    write_ramp("note", 3, "wall", 100);
    assert_index(open_apart(slab_of("wad=../note", "wall"), NULL), 0.5, -0.5, 100);
}

TEST(a_link_does_not_make_a_private_file_a_palette)
{
    mkdir(test_path("maps"), 0700);
    write_ramp("maps/a.wad", 2, "wall", 100);
    level_palette("key");
    ck_assert_int_eq(symlink("../key", test_path("maps/palette.lmp")), 0);
    clv_scene *scene = open_apart(slab_of("wad=a.wad", "wall"), NULL);
    ck_assert(level_warned(scene, "--allow"));
    assert_grid(scene);
    ck_assert_int_eq(unlink(test_path("key")), 0);
    ck_assert(level_warned(open_apart(slab_of("wad=a.wad", "wall"), NULL), "--allow"));
}

TEST(a_lump_is_one_texture_under_any_name)
{
    write_ramp("a.wad", 3, "wall", 100);
    write_ramp("b.wad", 3, "wall", 0);
    test_bytes map = slab_of("wad=a.wad;b.wad;./a.wad", "one/wall");
    level_box(&map, XYZ(64, 0, -8), XYZ(96, 32, 0), "two/wall");
    clv_scene *scene = level_load(map, NULL);
    ck_assert_uint_ne(clv_scene_find(scene, CLV_TEXTURES, "one/wall"), CLV_NONE);
    ck_assert_uint_eq(clv_scene_find(scene, CLV_TEXTURES, "two/wall"), CLV_NONE);
    assert_index(scene, 0.5, -0.5, 100);
    assert_index(scene, 64.5, 7.5, 100);
}

TEST(a_wad_that_is_overridden_and_a_model_are_noted)
{
    const char *listed = write_ramp("a.wad", 3, "wall", 0);
    mkdir(test_path("other"), 0700);
    clv_load_def def = clv_load_def_default();
    def.wads = (const char *[]){write_ramp("other/a.wad", 3, "wall", 100), NULL};
    clv_scene *scene = level_load(slab_of("wad=a.wad,model=tree.obj", "wall"), &def);
    ck_assert_uint_ne(clv_scene_find(scene, CLV_FILES, listed), CLV_NONE);
    ck_assert_uint_ne(clv_scene_find(scene, CLV_FILES, test_path("tree.obj")), CLV_NONE);
}
