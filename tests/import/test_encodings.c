// Text in a wide encoding is named as such, and binary files are not taken for it.
#include "kit.h"

typedef struct encoding {
    int width;
    bool big_endian, marked;
} encoding;

static encoding encoding_number(int number)
{
    return (encoding){number & 1 ? 4 : 2, number & 2, number & 4};
}

static void put_unit(test_bytes *file, encoding how, uint32_t unit)
{
    for (int i = 0; i < how.width; i++)
        PUT(file, uint8_t, (uint8_t)(unit >> 8 * (how.big_endian ? how.width - 1 - i : i)));
}

// Each '~' stands for a Chinese character.
static test_bytes encode(const char *text, encoding how)
{
    test_bytes file = {0};
    if (how.marked)
        put_unit(&file, how, 0xFEFF);
    for (; *text; text++)
        put_unit(&file, how, *text == '~' ? 0x6A21 : (uint32_t)*text);
    return file;
}

static const char *const texts[][2] = {
    {"a.stl", "solid ~~\r\nfacet normal 0 0 1\r\nouter loop\r\nvertex 0 0 0\r\nvertex 1 0 0\r\n"
              "vertex 0 1 0\r\nendloop\r\nendfacet\r\nendsolid\r\n"},
    {"short.stl", "solid\nendsolid\n"},
    {"a.obj", "#~~~~~~~~~~~~\nv 0 0 0\np 1\n"},
    {"a.off", "OFF\n1 0 0\n0 0 0\n"},
    {"a.ply", "ply\nformat ascii 1.0\nend_header\n"},
    {"a.gltf", "{\"asset\": {\"version\": \"2.0\"}}"},
    {"a.json", "{}"},
    {"a.map", "{\n\"classname\" \"worldspawn\"\n}\n"},
};

LOOP_TEST(wide_text_is_named, 8)
{
    encoding how = encoding_number(_i);
    const char *name = how.width == 2 ? "UTF-16" : "UTF-32";
    for (int i = 0; i < COUNT(texts); i++)
        assert_refused(save(texts[i][0], encode(texts[i][1], how)), CLV_ERROR_FORMAT, name);
    save("a.mtl", encode("newmtl m\n", how));
    assert_refused(test_write_text("b.obj", "mtllib a.mtl\nv 0 0 0\np 1\n"), CLV_ERROR_FORMAT,
                   name);
    ck_assert(!clv_scene_load_bins(new_scene(), save("a.prc", encode("cull-bin a 1 fixed\n", how)),
                                   &test_error));
    ck_assert(strstr(test_error.message, name));
}

LOOP_TEST(a_binary_stl_may_have_a_wide_title, 8)
{
    test_bytes file = encode("solid part, with a title that fills the header", encoding_number(_i));
    file.size = 80;
    PUT(&file, uint32_t, 1);
    PUT(&file, float, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    PUT(&file, uint16_t, 0);
    ck_assert_uint_eq(load(save("a.stl", file)).count, 1);
}

TEST(a_binary_ply_may_hold_numbers_that_look_like_wide_text)
{
    test_bytes file = {0};
    put_text(&file, "ply\nformat binary_little_endian 1.0\nelement vertex 500\nproperty short x\n"
                    "property short y\nproperty short z\nend_header\n");
    for (int i = 0; i < 500; i++)
        PUT(&file, int16_t, 'a', 'b', 'c');
    ck_assert_uint_eq(load(save("a.ply", file)).count, 500);
}
