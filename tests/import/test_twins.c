// Faces that a file has twice, wound both ways.
#include "gltf_kit.h"

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define APEX "v 0 0 1\n"

// A letter for each triangle: 1 if it has one side, and 2 if both.
static const char *sides_of(model m)
{
    test_bytes sides = {0};
    for (size_t i = 0; i < m.count; i++)
        put_text(&sides, "%d", m.pieces[i].material.double_sided ? 2 : 1);
    return sides.data;
}

static const char *const objs[][2] = {
    {"usemtl a\nf 1 2 3\nusemtl b\nf 2 1 3\n", "11"},
    {"usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\n", "22"},
    {"usemtl a\nf 1 2 3\nf 3 2 1\nusemtl b\nf 1 2 5\n", "222"},
    {"usemtl a\nf 1 2 3 4\nusemtl b\nf 4 3 2 1\n", "1111"},
    {"usemtl a\nf 1 2 3\nf 1 3 4\nusemtl b\nf 4 3 2\nf 4 2 1\n", "1111"},
    {"v -1 0.5 0\nusemtl a\nf 1 2 3 4 6\nf 1 2 5\nusemtl b\nf 3 2 1 6 4\n", "2111111"},
    {"v 0 0 -0\nusemtl a\no x\nf 1 2 3\nf 1 2 5\nusemtl b\no y\nf 3 2 6\n", "211"},
    // One tetrahedron in two materials, and then two that touch.
    {"usemtl a\nf 1 4 2\nf 1 2 5\nusemtl b\nf 2 4 5\nf 1 5 4\n", "2222"},
    {"v 0 0 -1\nusemtl a\nf 1 4 2\nf 1 2 5\nf 2 4 5\nf 1 5 4\nusemtl b\nf 1 2 4\nf 1 6 2\nf 2 6 "
     "4\nf 1 4 6\n",
     "22222222"},
};

LOOP_TEST(twins_show_only_their_fronts, COUNT(objs))
{
    test_write_text("a.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 0 1\n");
    test_bytes text = {0};
    put_text(&text, "mtllib a.mtl\n" SQUARE APEX "%s", objs[_i][0]);
    const char *path = save("a.obj", text);
    model m = load(path);
    ck_assert_str_eq(sides_of(m), objs[_i][1]);
    assert_color(m.pieces[m.count - 1].material.color, 0, 0, 1, 1);
    if (_i == 5)
        assert_survives_lack_of_memory(path);
}

TEST(twins_may_differ_only_in_their_colours)
{
    model m = load_text("a.off", "OFF\n4 3 0\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 1 2 255 0 0\n3 2 1 0 "
                                 "0 0 255\n3 0 1 3 0 255 0\n");
    ck_assert_str_eq(sides_of(m), "211");
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(0, 255, 0, 255));
    ck_assert_uint_eq(m.pieces[2].corners[0].color, clv_pack_rgba(0, 0, 255, 255));
    assert_near(m.pieces[2].corners[0].normal, XYZ(0, 0, -1));
}

TEST(each_instance_has_the_twins_of_its_own_place)
{
    gltf g = gltf_start();
    ACCESSOR(&g, UBYTE, uint8_t, "SCALAR", 1, "", 2, 1, 0);
    model m = load(gltf_save(
        &g, "'materials':[{'doubleSided':true},{'doubleSided':true}],'meshes':["
            "{'primitives':[{'attributes':{'POSITION':0},'material':0}]},"
            "{'primitives':[{'attributes':{'POSITION':0},'indices':2,'material':1}]}],'nodes':["
            "{'mesh':0},{'mesh':1},{'mesh':0,'translation':[0,0,1]},{'mesh':0,'scale':[2,2,2]},{'"
            "mesh':1,'scale':[2,2,2]}]"));
    ck_assert_str_eq(sides_of(m), "11211");
}
