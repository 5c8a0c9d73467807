// The forms that .map files take, and the messages for those that are wrong.
#include "support/allocator.h"
#include "support/level.h"

enum { CUBE_AREA = 6 * 64 * 64 };

static test_bytes cube_of(const char *surface)
{
    test_bytes map = level_begin("");
    level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), surface);
    return map;
}

static const struct {
    const char *surface, *name;
} faces[] = {
    {"\"a b/c d\" 0 0 0 1 1", "a b/c d"},
    {"123 0 0 0 1 1", "123"},
    {"{fence 0 0 0 1 1", "{fence"},
    {"*water 0 0 0 1 1", "*water"},
    {"!water 0 0 0 1 1", "!water"},
    {"+0button -0 .6 1e-05 1. +1", "+0button"},
    {"@color 0 0 0 1 1", "@color"},
    {"quark 0 0 0 1 1 //TX1", "quark"},
    {"quark 0 0 0 1 1;TX2", "quark"},
    {"hexen 0 0 0 1 1 -1", "hexen"},
    {"e1u1/floor 0 0 0 1 1 134217728 0 0", "e1u1/floor"},
    {"valve [ 1 0 0 0 ] [ 0 1 1 0 ] 0 1 1", "valve"},
    {"valve [1 0 0 0] [0 1 1 0] 0 0 0 0 0 0", "valve"},
    {"valve [ nan nan nan 0 ] [ 0 1 1 inf ] 0 1 1", "valve"},
};

LOOP_TEST(each_form_of_face_gives_six_faces_with_their_name, sizeof faces / sizeof *faces)
{
    clv_scene *scene = level_load(cube_of(faces[_i].surface), NULL);
    ck_assert_double_eq(level_area(scene, faces[_i].name), CUBE_AREA);
    ck_assert_uint_ne(clv_scene_find(scene, CLV_MATERIALS, faces[_i].name), CLV_NONE);
}

static const struct {
    const char *start;
    char from;
    const char *to;
} savings[] = {
    {"\xEF\xBB\xBF", '\n', "\r\n"},        {"; QuArK\r", '\n', "\r"}, {"", '\n', " "},
    {"// Game: Quake\n", '\n', " // {\n"}, {"\n\n", ' ', "\t  "},
};

LOOP_TEST(line_ends_spaces_and_comments_change_nothing, sizeof savings / sizeof *savings)
{
    test_bytes clean = cube_of("wall"), saved = {0};
    level_printf(&saved, "%s", savings[_i].start);
    for (const char *at = clean.data; *at; at++)
        level_printf(&saved, "%s", *at == savings[_i].from ? savings[_i].to : (char[]){*at, 0});
    ck_assert_double_eq(level_area(level_load(saved, NULL), "wall"), CUBE_AREA);
}

static const char *const values[] = {
    "\"message\" \"one\\two\\\"\n",     "\"message\" \"say \\\"hi\\\" twice\"\n",
    "\"message\" \"say \\\"hi\\\"\"\n", "\"path\" \"C:\\My Maps\\\" \"next\" \"1\"\n",
    "\"//note\" \"// ; { ( \"\n",       "\"\" \"\"\n",
};

LOOP_TEST(a_value_ends_at_the_right_quote, sizeof values / sizeof *values)
{
    test_bytes map = cube_of("wall");
    level_entity(&map, "info_player_start", "");
    level_printf(&map, "%s\"ORIGIN\" \"1 2 3\"\n", values[_i]);
    clv_camera camera = clv_camera_default();
    ck_assert(clv_camera_get(level_load(map, NULL), 0, &camera));
    ck_assert_double_eq(camera.eye.y, 2);
}

#define POINTS "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) "

static const struct {
    const char *text, *message;
} faults[] = {
    {"solid\n", "line 1: expected \"{\" to start an entity, not \"solid\""},
    {"{\n}\n}\n", "line 3: expected \"{\""},
    {"{\r\n\"a\" \"b\r\n}", "line 2: a quote is not closed"},
    {"{\n\"a\"\n\"b\" \"c\"\n}", "line 2: the key \"a\" has no value"},
    {"{\n\"a\" b\n}", "line 2: expected a value in quotes, not \"b\""},
    {"{\n{\n( 0 0 x )", "line 3: expected a number, not \"x\""},
    {"{\n{\n( 0 0 1,5 )", "line 3: expected a number, not \"1,5\""},
    {"{\n{\n( 0 0 0 0 )", "line 3: expected \")\", not \"0\""},
    {"{\n{\n" POINTS "a 0 0 0 1\n" POINTS, "line 3: expected a number, but the line ends"},
    {"{\n{\n" POINTS "a\n" POINTS, "line 3: expected the texture's alignment"},
    {"{\n{\n" POINTS "a 0 0 0 1 1 b\n", "line 3: expected a face or \"}\", not \"b\""},
    {"{\n{\npatchDef2\n{\na\n( 3 3 0 0 0 )\n(\n)\n", "line 8: expected \"(\", not \")\""},
};

LOOP_TEST(a_syntax_error_names_its_line, sizeof faults / sizeof *faults)
{
    clv_error error = level_refusal(test_write_text("bad.MAP", faults[_i].text), NULL);
    ck_assert_int_eq(error.code, CLV_ERROR_FORMAT);
    ck_assert_msg(strstr(error.message, "bad.MAP: ") && strstr(error.message, faults[_i].message),
                  "%s", error.message);
}

TEST(a_map_that_is_cut_anywhere_is_refused)
{
    test_bytes map = cube_of("wall [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1");
    for (size_t size = 1; size <= map.size; size++) {
        clv_error error = level_refusal(test_write("cut.map", map.data, size), NULL);
        ck_assert_msg(strstr(error.message, "cut short"), "%zu: %s", size, error.message);
    }
}

TEST(a_zero_byte_does_not_end_the_file_early)
{
    ck_assert(
        strstr(level_refusal(test_write("zero.map", "{}\0{}", 5), NULL).message, "zero byte"));
}

TEST(an_unknown_block_is_skipped_with_a_warning)
{
    test_bytes map = level_begin("");
    level_printf(&map, "{\npatchDef3\n{\n\"a\"\n( 3 3 1 1 0 0 0 )\n}\n}\n");
    level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), "wall");
    clv_scene *scene = level_load(map, NULL);
    ck_assert(level_warned(scene, "line 3: entity 0, brush 0 is skipped: only brushDef"));
    ck_assert_double_eq(level_area(scene, NULL), CUBE_AREA);
}

TEST(a_value_that_is_not_a_number_is_a_warning)
{
    test_bytes map = cube_of("wall");
    level_entity(&map, "light", "origin=1 2,delay=");
    level_printf(&map, "\"wait\" \"0,5\"\n");
    clv_scene *scene = level_load(map, NULL);
    ck_assert(level_warned(scene, "entity 1: \"origin\" is ignored: \"1 2\" is not three numbers"));
    ck_assert(level_warned(scene, "\"wait\" is ignored: \"0,5\" is not a number"));
    ck_assert(!level_warned(scene, "delay"));
}

static bool load_and_bake(clv_context *context, void *path, clv_error *error)
{
    clv_scene *scene = clv_scene_create(context, error);
    bool ok = scene && clv_scene_load(scene, CLV_ROOT, path, NULL, error) != CLV_NONE &&
              clv_bake(scene, error);
    clv_scene_destroy(scene);
    return ok;
}

TEST(any_allocation_may_fail)
{
    uint8_t indices[64] = {250};
    test_bytes wad = level_wad(2, "wall", 8, 8, indices);
    test_write("a.wad", wad.data, wad.size);
    level_palette("palette.lmp");
    level_texture("lamp", RED(1), RED(0));
    test_bytes map = level_begin("wad=a.wad;absent.wad,_dirt=1,_lightmap_scale=128");
    level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), "wall");
    level_box(&map, XYZ(16, 16, 32), XYZ(200, 48, 96), "lamp");
    level_printf(&map, "{\n}\n{\npatchDef2\n{\nabsent\n( 3 3 0 0 0 )\n(\n");
    for (int x = 0; x < 3; x++)
        level_printf(&map, "( ( %d 0 0 0 0 ) ( %d 1 1 0 0 ) ( %d 2 0 0 0 ) )\n", x, x, x);
    level_printf(&map, ")\n}\n}\n");
    level_entity(&map, "light", "_surface=lamp,targetname=a,wait=x");
    level_entity(&map, "info_player_start", "");
    ck_assert_uint_gt(test_fail_each_allocation(load_and_bake, (void *)level_save(map)), 100);
}

TEST(an_entity_has_a_limit_on_its_keys)
{
    test_bytes map = level_begin("");
    for (int i = 0; i < 1025; i++)
        level_printf(&map, "\"key%d\" \"1\"\n", i);
    ck_assert(strstr(level_refusal(level_save(map), NULL).message, "limit of 1024 keys"));
}
