#include "kit.h"

#define CORNERS "0 0 0\n2 0 0\n0 1 0\n"

static const char l_shape[] =
    "OFF\n6 1 0\n0 0 0\n2 0 0\n2 1 0\n1 1 0\n1 2 0\n0 2 0\n6 0 1 2 3 4 5\n";
static const char painted[] =
    "OFF\n3 4 0\n" CORNERS "3 0 1 2\n3 0 1 2 255 0 0\n3 0 1 2 0 0 255 51\n2 0 1 0 1 0\n";

TEST(a_concave_off_face_keeps_its_area)
{
    model m = load_text("L shape.OFF", l_shape);
    assert_near(facing_area(m), XYZ(0, 0, 3));
    for (size_t i = 0; i < m.count; i++)
        ck_assert_double_ge(facing_area((model){m.scene, &m.pieces[i], 1}).z, 0);
    ck_assert(m.pieces[0].material.double_sided);
}

TEST(off_is_read_as_people_save_it)
{
    static const char *const forms[] = {
        "OFF3 1 0\n" CORNERS "3 0 1 2",
        "OFF\n3 1 0\n0 0\n0\n2 0 0\n0 1 0\n3\n0 1\n2\n",
        "OFF\n3 1 0\n" CORNERS "3.0e+00 0.0 1.0 2.0\n",
        "4OFF\n3 1 0\n0 0 0 1\n4 0 0 2\n0 3 0 3\n3 0 1 2\n",
        "nOFF\n2\n3 1 0\n0 0\n2 0\n0 1\n3 0 1 2\n",
        "3 1\n" CORNERS "3 0 1 2 7\n",
        "\xEF\xBB\xBF# a\r\noff\r\n\r\n3\t1 3\r\n" CORNERS "# b\r\n3 0 1 2 # c\r\n",
        "STCNOFF 3 1 0\n0 0 0 0 0 1 1 1 1 1 0 0\n2. 0 0 0 0 1 1 1 1 0 0\n0 1 0 0 0 1 0 0\n3 0 1 2",
    };
    for (int i = 0; i < COUNT(forms); i++)
        assert_near(facing_area(load_text("a.off", forms[i])), XYZ(0, 0, 1));
}

TEST(off_rows_may_each_have_a_colour)
{
    model m = load_text("a.off", painted);
    ck_assert_uint_eq(m.count, 4);
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(204, 204, 204, 255));
    ck_assert_uint_eq(m.pieces[1].corners[0].color, clv_pack_rgba(255, 0, 0, 255));
    ck_assert_uint_eq(m.pieces[2].corners[0].color, clv_pack_rgba(0, 0, 255, 51));
    ck_assert_uint_eq(m.pieces[3].corners[1].color, clv_pack_rgba(0, 255, 0, 255));
    m = load_text("a.off", "COFF\n1 0 0\n1 2 3 0 1 0.2\n");
    ck_assert_int_eq(m.pieces[0].size, 1);
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(0, 255, 51, 255));
}

TEST(a_damaged_off_file_is_refused)
{
    assert_every_cut_refused(test_write_text("a.off", l_shape), 1);
    assert_refused(test_write_text("a.off", "OFF\n3 1 0\n" CORNERS "3 0 1 9\n"), CLV_ERROR_FORMAT,
                   "line 6: there is no vertex 9");
    assert_refused(test_write_text("a.off", "OFF\n2000000000 1 0\n" CORNERS), CLV_ERROR_LIMIT,
                   "2000000000 vertices");
    assert_refused(test_write_text("a.off", "nOFF\n4\n3 1 0\n"), CLV_ERROR_FORMAT,
                   "three dimensions");
    load_warned(test_write_text("a.off", "OFF\n3 1 0\n" CORNERS "3 0 1 2\n3 2 1 0\n"), "past the");
    assert_refused(test_write_text("a.off", "OFF\n3 1 0\n0 0\n2 0 0\n0 1 0\n3 0 1 2\n"),
                   CLV_ERROR_FORMAT, "line 3: expected a number");
    assert_survives_damage(test_write_text("a.off", painted));
    assert_survives_lack_of_memory(test_write_text("a.off", painted));
}

TEST(whole_and_decimal_off_colours_have_ranges_of_their_own)
{
    model m = load_text("a.off", "OFF\n3 3 0\n" CORNERS
                                 "3 0 1 2 255 0 0 0.2\n3 0 1 2 0.0 1.0 0\n3 0 1 2 1 1 1\n");
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(255, 0, 0, 51));
    ck_assert_uint_eq(m.pieces[1].corners[0].color, clv_pack_rgba(0, 255, 0, 255));
    ck_assert_uint_eq(m.pieces[2].corners[0].color, clv_pack_rgba(1, 1, 1, 255));
}

TEST(binary_off_is_read)
{
    enum { ONE = 0x3F800000, TWO = 0x40000000 };
    const uint32_t words[] = {3, 1, 0, 0, 0, 0, TWO, 0, 0, 0, ONE, 0, 3, 0, 1, 2, 3, 0, ONE, 0};
    test_bytes file = {0};
    put_text(&file, "OFF BINARY\n");
    for (int i = 0; i < COUNT(words); i++)
        PUT(&file, uint32_t, __builtin_bswap32(words[i]));
    const char *path = save("a.off", file);
    model m = load(path);
    assert_near(facing_area(m), XYZ(0, 0, 1));
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(0, 255, 0, 255));
    assert_every_cut_refused(path, 0);
    assert_survives_damage(path);
}

static const char *const layouts[] = {
    "OFF\n3 1 0\n0 0 0 2 0 0 0 1 0\n3 0 1 2 0 255 0\n",
    "OFF 3 1 0 0 0 0 2 0 0 0 1 0 3 0 1 2 0 255 0",
    "OFF\n3\n1\n3\n0 0 0\n2 0 0\n0 1 0\n3 0 1 2 0 255 0\n",
    "COFF 3 1 0\n0 0 0\n0 1 0 1\n2 0 0\n0 1 0 1\n0 1 0\n0 1 0 1\n3 0 1 2\n",
    "NCOFF 3 1 0\n0 0 0 0 0 1 0 1 0\n2 0 0 0 0 1 0 1 0\n0 1 0 0 0 1 0 1 0\n3 0 1 2\n",
};

LOOP_TEST(only_the_colour_of_an_off_face_is_held_to_its_line, COUNT(layouts))
{
    model m = load_text("a.off", layouts[_i]);
    assert_near(facing_area(m), XYZ(0, 0, 1));
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(0, 255, 0, 255));
}
