#include "kit.h"

#define XYZ_FLOATS "property float x\nproperty float y\nproperty float z\n"
#define RGB_BYTES "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define INDICES "property list uchar int vertex_indices\n"
#define SQUARE_HEAD "ply\nformat ascii 1.0\nelement vertex 4\n" XYZ_FLOATS
#define SQUARE_ROWS "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

// The first byte of the binary body is a line feed.
static const char clean[] = "ply\nformat ascii 1.0\nelement vertex 3\n" RGB_BYTES XYZ_FLOATS
                            "element face 1\n" INDICES "end_header\n"
                            "10 0 0 0 0 0\n0 255 0 0.5 0 0\n0 0 51 0 -2 0\n3 0 1 2\n";

static void put_scalar(test_bytes *file, const void *value, size_t size, bool big)
{
    for (size_t i = 0; i < size; i++)
        put_bytes(file, (const char *)value + (big ? size - 1 - i : i), 1);
}

static const char *write_binary(bool big, const char *line_end)
{
    const char *lines[] = {"ply",
                           big ? "format binary_big_endian 1.0" : "format binary_little_endian 1.0",
                           "element vertex 3",
                           "property uint8 red",
                           "property uint8 green",
                           "property uint8 blue",
                           "property double x",
                           "property short y",
                           "property float z",
                           "element face 1",
                           "property list uchar float unused",
                           "property list uchar uint vertex_index",
                           "end_header"};
    test_bytes file = {0};
    for (int i = 0; i < COUNT(lines); i++)
        put_text(&file, "%s%s", lines[i], line_end);
    const uint8_t colors[3][3] = {{10, 0, 0}, {0, 255, 0}, {0, 0, 51}};
    for (int i = 0; i < 3; i++) {
        put_bytes(&file, colors[i], 3);
        put_scalar(&file, &(double){i == 1 ? 0.5 : 0}, 8, big);
        put_scalar(&file, &(int16_t){i == 2 ? -2 : 0}, 2, big);
        put_scalar(&file, &(float){0}, 4, big);
    }
    PUT(&file, uint8_t, 1, 9, 9, 9, 9, 3);
    for (uint32_t i = 0; i < 3; i++)
        put_scalar(&file, &i, 4, big);
    return save("binary.ply", file);
}

TEST(ply_colours_lie_on_white)
{
    model m = load_text("a.ply", clean);
    ck_assert_uint_eq(corner_at(m, XYZ(0, -2, 0)).color, clv_pack_rgba(0, 0, 51, 255));
    assert_color(m.pieces[0].material.color, 1, 1, 1, 1);
    ck_assert(m.pieces[0].material.double_sided);
}

LOOP_TEST(binary_ply_equals_text, 6)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    assert_same_geometry(load_text("a.ply", clean), load(write_binary(_i % 2, line_ends[_i / 2])));
}

// Triangles and quads along a strip. `last` is the last index of all.
static const char *write_long_ply(const char *name, bool is_text, int last)
{
    enum { VERTICES = 6000, FACES = VERTICES - 3 };
    test_bytes file = {0};
    put_text(&file,
             "ply\nformat %s 1.0\nelement vertex %d\n" XYZ_FLOATS "element face %d\n" INDICES
             "end_header\n",
             is_text ? "ascii" : "binary_little_endian", VERTICES, FACES);
    for (int i = 0; i < VERTICES; i++)
        if (is_text)
            put_text(&file, i % 100 ? "%d.25 %d 0\n" : "\r\n %d.25 \\\n%d 0 # 1\n", i, i % 2);
        else
            PUT(&file, float, (float)i + 0.25F, (float)(i % 2), 0);
    for (int i = 0; i < FACES; i++) {
        int corners[] = {i, i + 1, i + 3, i + 2}, count = i % 7 ? 3 : 4;
        corners[count - 1] = i + 1 < FACES ? corners[count - 1] : last;
        if (is_text) {
            put_text(&file, "%d", count);
            for (int k = 0; k < count; k++)
                put_text(&file, k + 1 < count ? " %d" : " %d\n", corners[k]);
        } else {
            PUT(&file, uint8_t, (uint8_t)count);
            put_bytes(&file, corners, count * sizeof *corners);
        }
    }
    return save(name, file);
}

TEST(the_fast_ways_through_a_long_ply_agree)
{
    assert_same_geometry(load(write_long_ply("a.ply", true, 0)),
                         load(write_long_ply("b.ply", false, 0)));
    for (int is_text = 0; is_text < 2; is_text++)
        assert_refused(write_long_ply("c.ply", is_text, is_text ? 6000 : -1), CLV_ERROR_FORMAT,
                       "face 5997 of 5997: there is no vertex");
}

TEST(ply_is_the_same_however_it_was_saved)
{
    assert_same_geometry(
        load_text("a.ply", clean),
        load_text("b.PLY",
                  "\xEF\xBB\xBFPLY\r\nformat  ASCII 1.0\r\nCreated by a program\r\n"
                  "comment end_header\r\nelement face 1\r\n" INDICES "element camera 1\n"
                  "property float x\nelement vertex 3\r\n" XYZ_FLOATS
                  "property float r\nproperty float g\nproperty float b\nend_header \r\n"
                  "3\t0 1 2 \r\n7\r\n\r\n0 0 0 .0392 0 0\r\n.5 0 0 0 1. 0\r\n0 -2e0 0 0 0 .2"));
}

TEST(ply_without_faces_is_a_point_cloud)
{
    model m = load_text("a.ply", SQUARE_HEAD SQUARE_ROWS);
    ck_assert(m.count == 4 && m.pieces[3].size == 1);
    assert_same_geometry(m, load_text("b.ply", SQUARE_HEAD "element face 0\n" INDICES SQUARE_ROWS));
}

#define CLOUD_HEAD                                                                                 \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\n"              \
    "property double z\nproperty float red\nproperty float green\nproperty float blue\n"           \
    "end_header\n"

TEST(a_cloud_far_away_keeps_its_digits_and_its_colours_may_count_to_255)
{
    const char *path = test_write_text("a.ply", CLOUD_HEAD
                                       "5e8 0 0 1 0 0\nnan 0 0 0 0 0\n500000000.25 1 0 0 255 0\n");
    model m = load_warned(path, "dropped 1 point with");
    ck_assert_uint_eq(m.count, 2);
    assert_near(m.pieces[1].corners[0].at, XYZ(500000000.25, 1, 0));
    ck_assert_uint_eq(m.pieces[0].corners[0].color, 0xFF000001);
    ck_assert_uint_eq(m.pieces[1].corners[0].color, 0xFF00FF00);
    assert_survives_lack_of_memory(path);
}

TEST(ply_has_polygons_strips_and_edges)
{
    model m = load_text("a.ply", SQUARE_HEAD "element face 1\n" INDICES SQUARE_ROWS "4 0 1 2 3\n");
    assert_near(facing_area(m), XYZ(0, 0, 1));
    m = load_text("b.ply", SQUARE_HEAD
                  "element tristrips 1\nproperty list int int vertex_indices\n" SQUARE_ROWS
                  "8 0 1 3 2 -1 0 1 2\n");
    ck_assert_uint_eq(m.count, 3);
    assert_near(facing_area(m), XYZ(0, 0, 1.5));
    m = load_text(
        "c.ply", SQUARE_HEAD
        "element edge 1\nproperty int vertex1\nproperty int vertex2\n" RGB_BYTES SQUARE_ROWS
        "0 2 1 2 3\n");
    ck_assert(m.count == 1 && m.pieces[0].size == 2);
    ck_assert_uint_eq(corner_at(m, XYZ(1, 1, 0)).color, clv_pack_rgba(1, 2, 3, 255));
}

static const char *write_textured(void)
{
    write_png("a.png", (uint32_t[]){0xFF0000FF}, 1);
    write_png("b c.png", (uint32_t[]){0xFF00FF00}, 1);
    return test_write_text("a.ply",
                           SQUARE_HEAD "comment TextureFile a.png\n"
                                       "comment TextureFile b c.png\nelement face 2\n" INDICES
                                       "property list uchar float texcoord\n"
                                       "property int texnumber\n" RGB_BYTES SQUARE_ROWS
                                       "3 0 1 2 6 0 0 1 0 1 1 1 255 0 0\n"
                                       "3 0 2 3 6 0.5 0.25 1 1 0 1 0 0 0 255\n");
}

TEST(ply_faces_have_colours_and_textures_of_their_own)
{
    model m = load(write_textured());
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(255, 0, 0, 255));
    ck_assert_uint_eq(m.pieces[1].corners[0].color, clv_pack_rgba(0, 0, 255, 255));
    assert_uv(m.pieces[0].corners[0].uvs[0], 0, 1);
    assert_uv(m.pieces[1].corners[0].uvs[0], 0.5, 0.75);
    ck_assert_uint_eq(texture_of(m, m.pieces[0].material.texture)->texels[0], 0xFF00FF00);
    ck_assert_uint_eq(texture_of(m, m.pieces[1].material.texture)->texels[0], 0xFF0000FF);
}

static const char *write_point(const char *type, const char *rgba)
{
    test_bytes file = {0};
    put_text(&file,
             "ply\nformat ascii 1.0\nelement vertex 1\n" XYZ_FLOATS "property %s red\nproperty %s "
             "green\nproperty %s blue\nproperty %s alpha\nend_header\n0 0 0 %s\n",
             type, type, type, type, rgba);
    return save("a.ply", file);
}

TEST(ply_colours_come_in_any_range)
{
    const char *forms[][2] = {{"uchar", "255 51 0 102"},
                              {"int", "255 51 0 102"},
                              {"float", "1 0.2 0 0.4"},
                              {"float", "255 51 0 102"},
                              {"ushort", "65535 13107 0 26214"}};
    for (int i = 0; i < COUNT(forms); i++)
        ck_assert_uint_eq(load(write_point(forms[i][0], forms[i][1])).pieces[0].corners[0].color,
                          clv_pack_rgba(255, 51, 0, 102));
    model m = load_warned(write_point("uchar", "1 2 3 0"), "alpha");
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(1, 2, 3, 255));
}

#define ONE_FACE SQUARE_HEAD "element face 1\n" INDICES SQUARE_ROWS

static const char *const damaged[][2] = {
    {"hello\n", "expected \"ply\""},
    {SQUARE_HEAD, "cut short"},
    {"ply\nelement vertex 0\nend_header\n", "no format"},
    {"ply\nformat ascii 1.0\nproperty float x\n", "before any element"},
    {"ply\nformat ascii 1.0\nelement vertex -1\n", "-1 rows"},
    {"ply\nformat ascii 1.0\nelement vertex 40000000\n" XYZ_FLOATS SQUARE_ROWS, "no room"},
    {"ply\nformat ascii 1.0\nelement vertex 1\nproperty float a\nend_header\n1\n", "no x or y"},
    {SQUARE_HEAD "property real w\n" SQUARE_ROWS, "line 7: expected a type"},
    {SQUARE_HEAD "element vertex 1\n" SQUARE_ROWS, "second vertex element"},
    {SQUARE_HEAD "end_header\n0 0 0\n1 0\n1 1 0 0\n0 1 0\n", "vertex 2 of 4: line 9"},
    {SQUARE_HEAD "end_header\n0 0 0 x\n1 0 0\n1 1 0\n0 1 0\n", "end of the row"},
    {ONE_FACE "3 0 1 4\n", "face 1 of 1: there is no vertex 4: the file has 4"},
    {ONE_FACE "3 0 1 -1\n", "no vertex -1"},
    {ONE_FACE "3 0 1 1.5\n", "no vertex 1.5"},
    {ONE_FACE "-3 0 1 2\n", "-3 values"},
    {ONE_FACE "2000000000 0 1 2\n", "cut short"},
};

LOOP_TEST(a_damaged_ply_is_refused_with_its_place, COUNT(damaged))
{
    assert_refused(test_write_text("a.ply", damaged[_i][0]), CLV_ERROR_FORMAT, damaged[_i][1]);
}

TEST(a_ply_past_the_limit_is_refused_by_its_header)
{
    assert_refused(test_write_text("a.ply", "ply\nformat ascii 1.0\nelement vertex 2000000000\n"),
                   CLV_ERROR_LIMIT, "limit of 50000000");
    assert_refused(test_write_text("b.ply", SQUARE_HEAD "element face 50000001\n"), CLV_ERROR_LIMIT,
                   "limit of 50000000");
}

TEST(ply_rows_past_the_count_are_a_warning)
{
    load_warned(test_write_text("a.ply", ONE_FACE "3 0 1 2\n3 0 2 3\n"), "ignored 8 bytes");
}

LOOP_TEST(ply_survives_cuts_damage_and_a_lack_of_memory, 3)
{
    const char *path = _i == 0   ? test_write_text("a.ply", clean)
                       : _i == 1 ? write_binary(false, "\n")
                                 : write_textured();
    assert_every_cut_refused(path, _i == 0 ? 1 : _i == 1 ? 0 : 3); // "255" may become "2".
    assert_survives_lack_of_memory(path);
    assert_survives_damage(path);
}

TEST(ply_rows_may_lie_on_their_lines_in_other_ways)
{
    model m = load_text("a.ply", ONE_FACE "4 0 1 2 3\n");
    assert_same_geometry(m, load_text("a.ply", ONE_FACE "4\n0 1\n2 3\n"));
#define HEAD SQUARE_HEAD "element face 1\n" INDICES "end_header\n"
    assert_same_geometry(m, load_text("a.ply", HEAD "0 0 0 1 0 0\n1 1 0 0 1 0 4 0 1 2 3\n"));
    assert_same_geometry(m, load_warned(test_write_text("a.ply", ONE_FACE "4 0 1 2 3 255 0 0\n"),
                                        "past the header's"));
    assert_refused(test_write_text("a.ply", ONE_FACE "4\n0 1\n2\n"), CLV_ERROR_FORMAT,
                   "face 1 of 1");
}

TEST(gaussian_splats_are_coloured_points)
{
    model m = load_text(
        "a.ply",
        "ply\nformat ascii 1.0\nelement vertex 2\n" XYZ_FLOATS
        "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
        "property float opacity\nend_header\n0 0 0 9 -9 1.0635 3\n1 0 0 0.01 0.01 0.01 -1\n");
    ck_assert_int_eq(m.pieces[0].size, 1);
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(255, 0, 204, 255));
    ck_assert_uint_eq(m.pieces[1].corners[0].color, clv_pack_rgba(128, 128, 128, 255));
}

static const char *const wide_colors[][2] = {{"ushort", "255 128 0"},
                                             {"ushort", "65535 32896 0"},
                                             {"int", "255 128 0"},
                                             {"uint", "65535 32896 0"},
                                             {"float", "65535 32896 0"}};

LOOP_TEST(wide_ply_colours_have_the_range_that_their_values_show, COUNT(wide_colors))
{
    const char *type = wide_colors[_i][0];
    test_bytes file = {0};
    put_text(&file, "ply\nformat ascii 1.0\nelement vertex 1\n" XYZ_FLOATS);
    put_text(&file, "property %s red\nproperty %s green\nproperty %s blue\nend_header\n1 2 3 %s\n",
             type, type, type, wide_colors[_i][1]);
    ck_assert_uint_eq(load(save("a.ply", file)).pieces[0].corners[0].color,
                      clv_pack_rgba(255, 128, 0, 255));
}
