#include "import/kit.h"

#include <stdio.h>
#include <stdlib.h>

// Each word of these becomes a line.
#define SECTION(name, records) "0 SECTION 2 " name " " records " 0 ENDSEC "
#define ENTITIES(records) SECTION("ENTITIES", records) "0 EOF "
#define FACE(groups) " 0 3DFACE " groups " 10 0 20 0 30 0 11 1 21 0 12 0 22 1 13 0 23 1 "
#define VERTEX(x, y) " 0 VERTEX 10 " x " 20 " y " "

static const char *write_dxf(const char *words)
{
    test_bytes file = {0};
    for (words += strspn(words, " "); *words; words += strspn(words, " ")) {
        int length = (int)strcspn(words, " ");
        put_text(&file, "  %.*s\r\n", length, words);
        words += length;
    }
    return save("drawing.dxf", file);
}

// In the drawing's own coordinates, in which z is up.
static void assert_spans(model m, clv_vec3 min, clv_vec3 max)
{
    clv_vec3 least, most;
    ck_assert(clv_scene_bounds(m.scene, 0, &least, &most));
    assert_near(least, XYZ(min.x, min.z, -max.y));
    assert_near(most, XYZ(max.x, max.z, -min.y));
}

static const struct {
    const char *text;
    size_t count;
    clv_vec3 min, max;
} drawings[] = {
    {"999 note " ENTITIES(FACE("") "0 TEXT 10 9 1 words"), 1, {0, 0, 0}, {1, 1, 0}},
    {ENTITIES("0 3DFACE 10 500000.1 20 7000000.1 11 500000.3 21 7000000.1 12 500000.3 22 7000000.2 "
              "32 0.3 13 500000.1 23 7000000.2 33 0.3"),
     2,
     {500000.1, 7000000.1, 0},
     {500000.3, 7000000.2, 0.3}},
    {ENTITIES("0 LINE 10 1 20 2 30 3 11 4 21 5 31 6 0 POINT 10 9 0 POINT 8 DEFPOINTS 10 99"),
     2,
     {1, 0, 0},
     {9, 5, 6}},
    {ENTITIES("0 LINE 39 2 10 0 11 1"), 2, {0, 0, 0}, {1, 0, 2}},
    {ENTITIES("0 CIRCLE 10 5 20 0 30 2 40 1 210 0 220 0 230 -1"), 72, {-6, -1, -2}, {-4, 1, -2}},
    {ENTITIES("0 ARC 40 2 50 270 51 90"), 36, {0, -2, 0}, {2, 2, 0}},
    {ENTITIES("0 ELLIPSE 11 0 21 4 40 0.5 41 0 42 6.28318531"), 72, {-2, -4, 0}, {2, 4, 0}},
    {ENTITIES("0 LWPOLYLINE 70 1 38 3 10 0 20 0 42 1 10 2 20 0 10 2 20 1"),
     38,
     {0, -1, 3},
     {2, 1, 3}},
    {ENTITIES("0 POLYLINE 70 8" VERTEX("0", "0") VERTEX("1", "0") VERTEX("1", "1") "30 5 0 SEQEND"),
     2,
     {0, 0, 0},
     {1, 1, 5}},
    {ENTITIES("0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 41 1 41 3 41 1 10 0 20 0 10 1 20 4 10 2 "
              "20 0"),
     12,
     {0, 0, 0},
     {2, 3, 0}},
    {ENTITIES("0 POLYLINE 70 16 71 2 72 2" VERTEX("0", "0") VERTEX("0", "1") VERTEX("2", "0")
                  VERTEX("2", "1") "0 SEQEND"),
     2,
     {0, 0, 0},
     {2, 1, 0}},
    {ENTITIES("0 POLYLINE 70 64" VERTEX("1", "1") VERTEX("2", "1") VERTEX("2", "3")
                  VERTEX("0", "0") "70 128 71 1 72 -2 73 3 74 0 0 SEQEND"),
     1,
     {1, 1, 0},
     {2, 3, 0}},
    {ENTITIES("0 MESH 92 3 10 0 20 0 30 1 10 1 20 0 30 1 10 0 20 1 30 1 93 4 90 3 90 0 90 1 90 2 "
              "94 0 90 0"),
     1,
     {0, 0, 1},
     {1, 1, 1}},
    {ENTITIES("0 POLYLINE 70 64 0 VERTEX 70 128 71 1 72 2 73 3" VERTEX("1", "1") VERTEX("2", "1")
                  VERTEX("2", "3") "0 SEQEND"),
     1,
     {1, 1, 0},
     {2, 3, 0}},
    {ENTITIES("0 POINT 10 1 39 2"), 1, {1, 0, 0}, {1, 0, 2}},
    {ENTITIES("0 SPLINE 11 0 21 0 11 1 21 1 11 2 21 0"), 24, {0, 0, 0}, {2, 1, 0}},
    // Round a square, it swells by an eighth of a side.
    {ENTITIES("0 SPLINE 70 1 11 0 21 0 11 8 21 0 11 8 21 8 11 0 21 8"), 48, {-1, -1, 0}, {9, 9, 0}},
    {ENTITIES("0 SOLID 39 1 10 0 11 2 12 0 22 1 13 2 23 1"), 12, {0, 0, 0}, {2, 1, 1}},
    {SECTION("BLOCKS",
             "0 BLOCK 2 Outer 0 INSERT 2 inner 41 2 70 2 44 5 0 ENDBLK 0 BLOCK 2 INNER 10 1" FACE(
                 "") "0 ENDBLK") ENTITIES("0 INSERT 2 outer 10 10 50 90"),
     2,
     {9, -2, 0},
     {10, 5, 0}},
};

LOOP_TEST(dxf_entities_lie_where_they_are_drawn, COUNT(drawings))
{
    model m = load(write_dxf(drawings[_i].text));
    ck_assert_uint_eq(m.count, drawings[_i].count);
    assert_spans(m, drawings[_i].min, drawings[_i].max);
}

TEST(a_solids_corners_are_in_the_order_of_a_z)
{
    assert_near(facing_area(load(write_dxf(ENTITIES("0 SOLID 10 0 11 2 12 0 22 1 13 2 23 1")))),
                XYZ(0, 2, 0));
}

#define LAYERS                                                                                     \
    SECTION("TABLES", "0 LAYER 2 Walls 62 5 0 LAYER 2 off 62 -1 0 LAYER 2 frozen 70 1")            \
    SECTION("BLOCKS", "0 BLOCK 2 b" FACE("") FACE("62 0") FACE("8 walls 62 2") "0 ENDBLK")

TEST(dxf_colours_go_by_entity_layer_or_block)
{
    model m = load(write_dxf(LAYERS ENTITIES(FACE("8 WALLS") FACE("8 walls 62 30") FACE(
        "8 walls 62 1 420 66051 440 33554560") "0 INSERT 2 b 8 walls 62 3" FACE("62 7"))));
    assert_color(m.pieces[0].material.color, 0.8, 0.8, 0.8, 1);
    ck_assert_str_eq(m.pieces[1].name, "Walls");
    const uint32_t colors[] = {0xFFFF0000, 0xFF007FFF, 0x80030201,
                               0xFFFF0000, 0xFF00FF00, 0xFF00FFFF};
    for (int i = 0; i < COUNT(colors); i++)
        ck_assert_uint_eq(m.pieces[i + 1].corners[0].color, colors[i]);
}

TEST(dxf_transparency_goes_by_entity_layer_or_block)
{
    model m = load(write_dxf(
        SECTION("TABLES", "0 LAYER 2 glass 62 1 1001 AcCmTransparency 1071 33554483")
            SECTION("BLOCKS", "0 BLOCK 2 b" FACE("440 16777216") FACE("") "0 ENDBLK") ENTITIES(
                FACE("8 glass") FACE("8 glass 440 33554687") "0 INSERT 2 b 8 glass 440 33554534")));
    const uint32_t alphas[] = {51, 255, 102, 51};
    for (int i = 0; i < COUNT(alphas); i++)
        ck_assert_uint_eq(m.pieces[i].corners[0].color >> 24, alphas[i]);
}

#define NAMED(version, page, name)                                                                 \
    SECTION("HEADER", "9 $ACADVER 1 " version " 9 $DWGCODEPAGE 3 " page) ENTITIES(FACE("8 " name))

static const char *const names[][2] = {
    {NAMED("AC1015", "ANSI_1252", "W\xE4nde"), "W\u00E4nde"},
    {NAMED("AC1009", "ansi_1251", "\xDF"), "\u042F"},
    {NAMED("AC1021", "ANSI_1252", "W\u00E4nde"), "W\u00E4nde"},
    {NAMED("AC1015", "ANSI_1252", "\\U+58C1\\U+00e4\\U+0041\\U+1"), "\u58C1\u00E4A\\U+1"},
};

LOOP_TEST(dxf_layers_are_named_in_utf8, COUNT(names))
{
    ck_assert_str_eq(load(write_dxf(names[_i][0])).pieces[0].name, names[_i][1]);
}

TEST(a_block_in_another_drawing_is_a_warning)
{
    load_warned(write_dxf(SECTION("BLOCKS", "0 BLOCK 2 site 70 4 1 site.dwg 0 ENDBLK")
                              ENTITIES(FACE("") "0 INSERT 2 site")),
                "does not define");
}

TEST(what_a_dxf_hides_stays_hidden)
{
    model m = load(write_dxf(LAYERS ENTITIES(FACE("8 off") FACE("8 frozen") FACE("60 1") FACE(
        "67 1") "0 INSERT 2 b 8 frozen 0 INSERT 2 b 8 off")));
    ck_assert_uint_eq(m.count, 1);
    ck_assert_str_eq(m.pieces[0].name, "Walls");
    load_warned(write_dxf(ENTITIES(FACE("") "0 3DSOLID")), "1 ACIS solids");
}

LOOP_TEST(binary_dxf_is_read_with_either_size_of_code, 2)
{
    test_bytes file = {0};
    put_bytes(&file, "AutoCAD Binary DXF\r\n\x1a", 22);
    const char *words = ENTITIES(FACE("62 1"));
    char value[16];
    for (char *end; *words; words = end + strlen(value) + 1, words += strspn(words, " ")) {
        long code = strtol(words, &end, 10);
        ck_assert_int_eq(sscanf(end, "%15s", value), 1);
        put_bytes(&file, (char[]){(char)code, 0}, (size_t)_i + 1);
        if (code < 10)
            put_bytes(&file, value, strlen(value) + 1);
        else if (code < 60)
            PUT(&file, double, strtod(value, NULL));
        else
            PUT(&file, int16_t, (int16_t)strtod(value, NULL));
    }
    const char *path = save("binary.dxf", file);
    assert_same_geometry(load(path), load(write_dxf(ENTITIES(FACE("62 1")))));
    assert_every_cut_refused(path, 4 + (size_t)_i + 1);
}

static const struct {
    const char *text, *cause;
    clv_error_code code;
} faults[] = {
    {"0 SECTION 2 ENTITIES" FACE(""), "cut short", CLV_ERROR_FORMAT},
    {"0 SECTION 2 ENTITIES 0 TEXT 1 EOF", "cut short", CLV_ERROR_FORMAT},
    {"solid cube", "line 1: expected a group code", CLV_ERROR_FORMAT},
    {ENTITIES("0 LINE 10 0,5"), "line 8: expected a number, not \"0,5\"", CLV_ERROR_FORMAT},
    {ENTITIES("0 POLYLINE 70 64 0 VERTEX 71 1"), "no vertex 1", CLV_ERROR_FORMAT},
    {ENTITIES("0 3DSOLID"), "ACIS", CLV_ERROR_UNSUPPORTED},
    {SECTION("BLOCKS", "0 BLOCK 2 a 0 INSERT 2 a") ENTITIES("0 INSERT 2 a"), "inserts itself",
     CLV_ERROR_FORMAT},
    {LAYERS ENTITIES("0 INSERT 2 b 70 30000 71 30000"), "past the limit", CLV_ERROR_LIMIT},
};

LOOP_TEST(a_faulty_dxf_is_refused_with_the_cause, COUNT(faults))
{
    assert_refused(write_dxf(faults[_i].text), faults[_i].code, faults[_i].cause);
}

TEST(a_dxf_survives_a_lack_of_memory)
{
    assert_survives_lack_of_memory(write_dxf(
        LAYERS ENTITIES("0 INSERT 2 b 0 SPLINE 71 1 40 0 40 0 40 1 40 1 41 1 10 0 10 1 11 0")));
}
