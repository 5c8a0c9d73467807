#include "import/kit.h"

enum { PLAIN = -1, ORANGE = (int)0xFF0080FF };

// In each, the second of two points is at (4, 5, 6).
static const struct {
    const char *name, *text;
    int color;
} clouds[] = {
    {"a.xyz", "1 2 3\n4 5 6", PLAIN},
    {"a.XYZ",
     "\xEF\xBB\xBF# made by a scanner, today\r\n\r\n  1\t2\t3 # a, b\r\n4.\t+5\t.6e1\r\n\r\n",
     PLAIN},
    {"a.xyz", "1,2,3\r4, 5 ,6,\r", PLAIN},
    {"a.xyz", "Survey of the yard\n1;2;3;0.7\n4;5;6;0.9\n", PLAIN},
    {"a.xyz", "2\n1 2 3 0 0 1\n4 5 6 0.6 0.8 0\n", PLAIN},
    {"a.xyz", "1 2 3 0 0 0\n4 5 6 255 128 0\n", ORANGE},
    {"a.xyz", "1 2 3 0 0 0\n4 5 6 1 0.502 0\n", ORANGE},
    {"a.xyz", "1 2 3 0 0 0\n4 5 6 65535 32896 0\n", ORANGE},
    {"a.xyz", "1 2 3 9 9 9 255\n4 5 6 255 128 0 255\n", ORANGE},
    {"a.xyz", "1 2 3 9 9 9 0.25\n4 5 6 255 128 0 1.5\n", ORANGE},
    {"a.xyz", "1 2 3 -800 9 9 9\n4 5 6 12 255 128 0\n", ORANGE},
    {"a.xyz", "1 2 3 0 0 -1 9 9 9\n4 5 6 1 0 0 255 128 0\n", ORANGE},
    {"a.xyz", "1 2 3 9 9 9 0 0 1\n4 5 6 255 128 0 1 0 0\n", ORANGE},
    {"a.xyz", "//X,Y,Z,Intensity,B,G,R\n1,2,3,0,0,0,0\n4,5,6,7,0,128,255\n", ORANGE},
    {"a.xyz", "\"id\",\"z\",\"y\",\"x\"\nP1,3,2,1\nP2,\"6\",5,4\n", PLAIN},
    {"a.xyz", "# the columns are x y z\n1 2 3\n4 5 6\n", PLAIN},
    {"a.xyz", "Scan 3 of 4,,\n,,\nx,y,z\n1,2,3\n,,\n4,5,6\n,,\n", PLAIN},
    {"a.xyz", "name,x,y,z\n\"gate, left\",1,2,3\n\"gate, right\",4,5,6\n", PLAIN},
    {"a.pts", "1\n1 2 3 7 9 9 9\n1\n4 5 6 12 255 128 0\n", ORANGE},
    {"a.xyz", "name,x,y,z\n\"a, b\",1,2,3\n,,,\n\"7,8\",4,5,6\n, ,\n", PLAIN},
    {"a.xyzrgb", "1 2 3 1 0 0\n4 5 6 0 1 0\n", (int)0xFF00FF00},
    {"a.xyzn", "1 2 3 2 0 0\n4 5 6 0 3 0\n", PLAIN},
};

LOOP_TEST(a_cloud_is_read_as_people_save_it, COUNT(clouds))
{
    model m = load_text(clouds[_i].name, clouds[_i].text);
    ck_assert_uint_eq(m.count, 2);
    ck_assert_int_eq(m.pieces[1].size, 1);
    assert_near(m.pieces[1].corners[0].at, XYZ(4, 5, 6));
    ck_assert_uint_eq(m.pieces[1].corners[0].color, (uint32_t)clouds[_i].color);
}

TEST(a_guess_between_two_colours_is_a_warning)
{
    load_warned(test_write_text("a.xyz", "1 2 3 10 20 30 40\n"), "took columns 5 to 7");
}

TEST(a_surveyed_cloud_keeps_its_precision)
{
    model m = load_text("a.xyz", "500000.01 4649776.22 10\n500000.02 4649776.23 10\n");
    assert_near(m.pieces[1].corners[0].at, XYZ(500000.02, 4649776.23, 10));
    assert_survives_lack_of_memory(test_path("a.xyz"));
}

static const struct {
    const char *text, *cause;
    clv_error_code code;
} faults[] = {
    {"1,5 2,5 3,5\n", "line 1: expected a number, not \"5 2\": decimal commas", CLV_ERROR_FORMAT},
    {"1,5;2,5;3,5\n", "decimal commas", CLV_ERROR_FORMAT},
    {"1 2 3\n4 5", "line 2: expected 3 columns, not 2", CLV_ERROR_FORMAT},
    {"1 2 3\n4 five 6\n", "line 2: expected a number, not \"five\"", CLV_ERROR_FORMAT},
    {"x,y,z\nn/a,2,3\n4,5,6\n", "line 2: expected a number, not \"n/a\"", CLV_ERROR_FORMAT},
    {",2,3\n4,5,6\n", "line 1: expected a number", CLV_ERROR_FORMAT},
    {"1,2,3\n\"1,200.5\",5,6\n", "not \"1,200.5\"", CLV_ERROR_FORMAT},
    {"3\n1 2 3\n", "cut short: it has 1 of 3", CLV_ERROR_FORMAT},
    {"1,\"2,000.5\",3\n", "not \"2,000.5\"", CLV_ERROR_FORMAT},
    {"x,y,z\n1,5,2,5,3,5\n", "6 columns for 3 names", CLV_ERROR_FORMAT},
    {"x y z\n", "no points", CLV_ERROR_FORMAT},
    {"2\nhydrogen\nH 0 0 0\nH 0 0 0.74\n", "is a molecule", CLV_ERROR_UNSUPPORTED},
};

LOOP_TEST(a_faulty_cloud_is_refused_with_the_cause, COUNT(faults))
{
    assert_refused(test_write_text("bad.xyz", faults[_i].text), faults[_i].code, faults[_i].cause);
}
