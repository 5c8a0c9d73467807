#include "kit.h"

#define FACET                                                                                      \
    "facet normal 0 0 0\n outer loop\n  vertex 0 0 0\n  vertex 1 0 0\n  vertex 0 1 0\n"            \
    " endloop\nendfacet\n"

static const char text[] = "solid part\n" FACET "endsolid";

static test_bytes binary(const char *title, uint32_t claimed, const uint16_t *attributes, int count)
{
    test_bytes file = {0};
    put_text(&file, "%-80s", title);
    PUT(&file, uint32_t, claimed);
    for (int i = 0; i < count; i++) {
        PUT(&file, float, 0, 0, 0, 0, 0, (float)i, 1, 0, (float)i, 0, 1, (float)i);
        PUT(&file, uint16_t, attributes ? attributes[i] : 0);
    }
    return file;
}

TEST(stl_has_z_up_two_sides_and_normals_of_its_own)
{
    model m = load_text("a.stl", text);
    assert_near(m.scene->settings.up, XYZ(0, 0, 1));
    assert_near(m.pieces[0].corners[0].normal, XYZ(0, 0, 1));
    ck_assert(m.pieces[0].material.double_sided);
    ck_assert_str_eq(m.pieces[0].name, "part");
}

TEST(stl_is_the_same_however_it_was_saved)
{
    model m = load_text("a.stl", text);
    assert_same_geometry(m, load(save("b.STL", binary("", 1, NULL, 1))));
    assert_same_geometry(m, load(save("c.stl", binary("solid is a trap", 1, NULL, 1))));
    assert_same_geometry(m, load(save("d.stl", binary("never counted", 0, NULL, 1))));
    assert_same_geometry(m, load_text("e.stl", "\xEF\xBB\xBF SOLID\r\nFACET NORMAL nan nan nan\r\n"
                                               "OUTER LOOP\r\n\tVERTEX .0 -0 +0\r\nVERTEX 1.E0 0 0 "
                                               "VERTEX 0 1 0 ENDLOOP ENDFACET\r\nEND SOLID\r\n"));
}

// Far more than one chunk of the text, so that facets straddle chunks.
TEST(a_long_text_stl_equals_the_binary_one)
{
    enum { FACETS = 3000 };
    static const char *const gaps[] = {"\n", "\r\n", " ", "\n\n", "\n# vertex 9 9 9\n"};
    test_bytes file = {0};
    uint64_t seed = 6;
    put_text(&file, "solid\n");
    for (int i = 0; i < FACETS; i++) {
        const char *gap = gaps[test_random(&seed) % COUNT(gaps)];
        put_text(&file, "  facet normal 0 0 1%souter loop\nvertex 0 0 %d%svertex 1.0e0 0 %d\n", gap,
                 i, gap, i);
        put_text(&file, "vertex 0 1 %d\nendloop\nendfacet%s", i, gap);
    }
    put_text(&file, "endsolid\n");
    assert_same_geometry(load(save("a.stl", file)),
                         load(save("b.stl", binary("", FACETS, NULL, FACETS))));
}

TEST(each_stl_solid_is_an_object)
{
    model m = load_text("a.stl", "solid a\n" FACET FACET "endsolid a\nsolid none\nendsolid\n"
                                 "solid b c\n" FACET "endsolid\n");
    ck_assert_uint_eq(m.count, 3);
    ck_assert_str_eq(m.pieces[1].name, "a");
    ck_assert_str_eq(m.pieces[2].name, "b c");
}

TEST(stl_colours_follow_either_convention)
{
    model m = load(save("a.stl", binary("", 2, (uint16_t[]){0x801F, 0}, 2)));
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(0, 0, 255, 255));
    ck_assert_uint_eq(m.pieces[1].corners[0].color, clv_pack_rgba(204, 204, 204, 255));
    m = load(save("b.stl", binary("COLOR=\x10\x20\x30\xFF", 2, (uint16_t[]){0x001F, 0x8000}, 2)));
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(255, 0, 0, 255));
    ck_assert_uint_eq(m.pieces[1].corners[0].color, clv_pack_rgba(16, 32, 48, 255));
}

TEST(an_stl_material_takes_precedence_over_the_colour)
{
    model m = load(save("a.stl", binary("COLOR=1234,MATERIAL=\x10\x20\x30\xFF", 1, NULL, 1)));
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(16, 32, 48, 255));
}

TEST(other_text_is_not_taken_for_binary_stl)
{
    assert_refused(test_write_text("a.stl", "<html>" FACET FACET), CLV_ERROR_FORMAT, "is not STL");
}

TEST(an_stl_count_must_fit_the_file)
{
    assert_refused(save("a.stl", binary("solid", 3, NULL, 2)), CLV_ERROR_FORMAT, "2 of its 3");
    assert_refused(save("b.stl", binary("", 2000000000, NULL, 1)), CLV_ERROR_LIMIT, "50000000");
    ck_assert_uint_eq(load_warned(save("c.stl", binary("", 1, NULL, 2)), "50 bytes").count, 1);
}

LOOP_TEST(stl_survives_cuts_damage_and_a_lack_of_memory, 2)
{
    const char *path = _i ? save("a.stl", binary("solid", 2, (uint16_t[]){0x8001, 0}, 2))
                          : test_write_text("a.stl", text);
    if (_i)
        assert_every_cut_refused(path, 0);
    assert_survives_lack_of_memory(path);
    assert_survives_damage(path);
}

TEST(only_a_cut_between_facets_leaves_a_text_stl_whole)
{
    size_t facet_end = sizeof text - sizeof "\nendsolid";
    for (size_t size = 1; size < sizeof text - 1; size++) {
        const char *path = test_write("a.stl", text, size);
        if (size == facet_end || size == facet_end + 1)
            ck_assert_uint_eq(load_warned(path, "may be cut short").count, 1);
        else
            assert_refused(path, CLV_ERROR_FORMAT, "");
    }
    assert_refused(test_write_text("a.stl", "solid\n" FACET "endsolid\nsol"), CLV_ERROR_FORMAT,
                   "cut short");
}

#define CORNERS " vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 "

static const char *const slips[][2] = {
    {"solid\nfacet normal 0 0 1\nouterloop" CORNERS "end loop\nend facet\nend solid\n"},
    {"solid a facet normal 0 0 1 outer loop" CORNERS "endloop endfacet endsolid a"},
    {"solidpart\ncolor 1 0 0\nfacet normal 0,5 ***** 1\n" CORNERS "endloop\nendsolidpart\n"},
    {FACET "endsolid\n\x1A"},
    {"solid\n" FACET "endsolid\nWritten on Monday\n", "after the last endsolid"},
    {"solid\n" FACET "solid b\nendsolid\n", "no endsolid"},
    {"solid\n" FACET "facet outer loop vertex 0 0 0 endloop endfacet endsolid", "too few corners"},
};

LOOP_TEST(the_slips_of_text_stl_are_forgiven, COUNT(slips))
{
    const char *path = test_write_text("slip.stl", slips[_i][0]);
    assert_same_geometry(slips[_i][1] ? load_warned(path, slips[_i][1]) : load(path),
                         load_text("a.stl", text));
}

TEST(a_text_stl_may_end_in_a_zero_byte)
{
    ck_assert_uint_eq(
        load(test_write("a.stl", "solid\n" FACET "endsolid\n", sizeof "solid\n" FACET "endsolid\n"))
            .count,
        1);
}
