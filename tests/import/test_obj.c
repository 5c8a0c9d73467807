#include "kit.h"

#include <stdio.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static const char clean[] = "v 0 0 0\nv 0.5 0 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\nf 1/1 2/2 3/1\n";

static const char *const as_saved[] = {
    "v 0 0 0\r\nv .5 0 0\r\nv 0 1. 0\r\nvt 0 0\r\nvt 1 .25\r\nf 1/1 2/2 3/1\r\n",
    "v 0 0 0\rv 5e-1 0 0\rv 0 +1 -0\rvt 0 0\rvt 1 0.25 0\rf 1/1 2/2 3/1\r",
    "\xEF\xBB\xBFv\t0\t0\t0\n  v  0.5 0 0 \n\nV 0 1 0 1\nvt 0\nvt 1 0.25\nF 1/1/ 2/2/ 3/1/\n",
    "# top\nv 0 0 0 # a\nv 0.5 0 0#b\nv 0 1 0\nvt 0 0\nvt 1 0.25\ns off\nf 1/1 2/2 3/1 # c",
    "v 0 0 0\nv 0.5 \\\n0 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\nf -3/-2 \\\r\n -2/-1 -1/-2",
    "v 0 0 0\n\uFEFFv 0.5 0 0\n\uFEFF# joined\nv 0 1 0\nvt 0 0\nvt 1 0.25\nf 1/1 2/2 3/1\n",
    "f 1/1 2/2 3/1\nv 0 0 0\nv 0.5 0 0\nv 0 1 0\nvt 0 0\nvt 1 0.25\n\x1A",
};

LOOP_TEST(obj_is_the_same_however_it_was_saved, COUNT(as_saved))
{
    assert_same_geometry(load_text("a.obj", clean), load_text("b.obj", as_saved[_i]));
}

TEST(obj_corners_index_each_attribute_apart)
{
    model m = load_text("a.obj", TRIANGLE "vt 0.25 0.125\nvn 0 2 0\nvn 1 0 0\n"
                                          "f 1/1/1 2//2 3\nf 1//2 2//2 3//2\n");
    assert_uv(m.pieces[0].corners[0].uvs[0], 0.25, 0.875);
    assert_near(m.pieces[0].corners[0].normal, XYZ(0, 1, 0));
    assert_near(m.pieces[0].corners[1].normal, XYZ(1, 0, 0));
    assert_near(m.pieces[0].corners[2].normal, XYZ(0, 0, 1));
    assert_near(m.pieces[1].corners[0].normal, XYZ(1, 0, 0));
}

TEST(a_concave_obj_face_keeps_its_area)
{
    model m = load_text("l.obj", "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n"
                                 "f 3 4 5 6 1 2\n");
    assert_near(facing_area(m), XYZ(0, 0, 3));
    for (size_t i = 0; i < m.count; i++)
        ck_assert_double_ge(facing_area((model){m.scene, &m.pieces[i], 1}).z, 0);
}

TEST(obj_has_lines_and_points)
{
    model m = load_text("a.obj", TRIANGLE "l 1 2 3\np 3 1\nf 1 2 3\n");
    const int sizes[] = {2, 2, 1, 1, 3};
    ck_assert_uint_eq(m.count, COUNT(sizes));
    for (int i = 0; i < COUNT(sizes); i++)
        ck_assert_int_eq(m.pieces[i].size, sizes[i]);
    assert_near(m.pieces[1].corners[0].at, XYZ(1, 0, 0));
    assert_near(m.pieces[1].corners[1].at, XYZ(0, 1, 0));
    ck_assert(m.pieces[0].material.color.r < 0.5F && m.pieces[4].material.color.r < 1);
}

LOOP_TEST(obj_vertex_colours_lie_on_white, 2)
{
    model m = load_text("a.obj", _i ? "v 0 0 0\nv 1 0 0 255 51 0\nv 0 1 0\nf 1 2 3\n"
                                    : "v 0 0 0\nv 1 0 0 1 0.2 0\nv 0 1 0\nf 1 2 3\n");
    ck_assert_uint_eq(corner_at(m, XYZ(1, 0, 0)).color, clv_pack_rgba(255, 51, 0, 255));
    ck_assert_uint_eq(corner_at(m, XYZ(0, 0, 0)).color, UINT32_MAX);
    ck_assert_uint_eq(corner_at(m, XYZ(0, 1, 0)).color, UINT32_MAX);
    assert_color(m.pieces[0].material.color, 1, 1, 1, 1);
    ck_assert(m.pieces[0].material.double_sided);
}

TEST(obj_objects_and_groups_are_nodes_in_input_order)
{
    model m =
        load_text("a.obj", TRIANGLE "f 1 2 3\no car #1\ng left door\nf 1 2 3\ng roof\nf 1 2 3\n"
                                    "o tree\nf 1 2 3\n");
    const char *names[] = {"a.obj", "left door", "roof", "tree"};
    for (int i = 0; i < COUNT(names); i++)
        ck_assert_str_eq(m.pieces[i].name, names[i]);
    ck_assert_uint_eq(clv_node_parent(m.scene, clv_scene_find(m.scene, CLV_NODES, "roof")),
                      clv_scene_find(m.scene, CLV_NODES, "car #1"));
}

TEST(an_obj_far_from_the_origin_keeps_its_shape)
{
    model m = load_text("a.obj", "v 500000.01 6000000 0\nv 500000.11 6000000 0\n"
                                 "v 500000.01 6000000.1 0\nf 1 2 3\n");
    ck_assert_double_eq_tol(facing_area(m).z, 0.005, 1e-8);
    assert_near(m.pieces[0].corners[1].at, XYZ(500000.11, 6000000, 0));
}

static const char *const not_finite[] = {"nan", "-inf", "1e50", "-1.#IND00", "-nan(ind)"};

LOOP_TEST(an_obj_face_that_is_not_finite_is_dropped_and_counted, COUNT(not_finite))
{
    test_bytes file = {0};
    put_text(&file, TRIANGLE "v 0 %s 0\nf 1 2 3\nf 1 2 4\n", not_finite[_i]);
    model m = load_warned(save("a.obj", file), "dropped 1 face");
    assert_near(facing_area(m), XYZ(0, 0, 0.5));
}

TEST(obj_statements_that_are_left_out_are_named)
{
    load_warned(test_write_text("a.obj", TRIANGLE "curv 0 1 1 2\nf 1 2 3\n"), "\"curv\"");
    load_warned(test_write_text("b.obj", TRIANGLE "f 1 2\nf 1 2 3\n"), "too few corners");
}

static const char *const damaged[][2] = {
    {TRIANGLE "f 1 2 4\n", "line 4: there is no vertex 4: the file has 3"},
    {TRIANGLE "f 0 1 2\n", "line 4: there is no vertex 0"},
    {TRIANGLE "f 1 2 -4\n", "there is no vertex -4"},
    {TRIANGLE "f 1 2 x\n", "not \"x\""},
    {TRIANGLE "f 1 2 3.5\n", "not \"3.5\""},
    {"v 0,5 0 0\r\n", "line 1: expected a number, not \"0,5\""},
    {"\r\n\rv 1 2\nv 1 2 3\n", "line 3: expected a number, but the line ends"},
    {"v\u00A01 1 1\n" TRIANGLE "f 1 2 3\n", "line 1: only ASCII spaces"},
    {"\u00A0vt 1 1\n" TRIANGLE "f 1 2 3\n", "line 1: only ASCII spaces"},
    {"v-1 1 1\n" TRIANGLE "f 1 2 3\n", "in \"v-1\""},
    {"v 1 2 3 4 5\n", "blue"},
    {TRIANGLE "vt 0 0\n", "cut short"},
    {TRIANGLE "vn 0 0 1\n", "cut short"},
    {"v 0.00 0.00 0.00\nv 1.00 0.00 0.00\nv 2.00 0.00 0.00\nv 3.00 0.00 1.2", "cut short"},
    {TRIANGLE "usemtl steel\n", "chooses a material, but has no faces"},
    {"mtllib a.mtl\n" TRIANGLE "v 1 2 3", "unfinished last line"},
    {"####\n#\n# Vertices: 9\r\n# Faces: 0\n\n" TRIANGLE, "counts 9 vertices, and it has 3"},
    {"# vertex count = 3\n# face count = 1\n" TRIANGLE, "counts 1 faces, and it has 0"},
    {"#2 triangles\n" TRIANGLE "f 1 2 3", "counts 2 faces, and it has 1"},
    {"v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 1 1 0 1", "before the colour"},
    {TRIANGLE "f 1 2 3\nv 0.00 0.00 0.00\nv 1.00 0.00 0.00\nv 2.00 0.00 0.00\nv 3.00 0.00 1.2",
     "within a number"},
    {"<html>not found</html>\n", "nothing to draw"},
    {TRIANGLE "f 1 2 3\nf 1 2", "cut short"},
    {TRIANGLE "f 1 2 3\nv 1 2", "cut short"},
    {TRIANGLE "f 1 2 3\nusem", "cut short"},
    {TRIANGLE "vn 0 0 1\nf 1//1 2//1 3/", "cut short"},
    {TRIANGLE "vn 0 0 1\nf 1//1 2//1 3", "cut short"},
};

LOOP_TEST(a_damaged_obj_is_refused_with_its_line, COUNT(damaged))
{
    assert_refused(test_write_text("a.obj", damaged[_i][0]), CLV_ERROR_FORMAT, damaged[_i][1]);
}

TEST(a_large_obj_that_stops_among_its_faces_is_a_warning)
{
    test_bytes file = {0};
    for (int i = 0; i < 120; i++)
        put_text(&file, "v %d %d 0\n", i, i * i);
    put_text(&file, "f 1 2 3\nf 118 119 120");
    load(save("whole.obj", file));
    load_warned(test_write("cut.obj", file.data, file.size - 1), "may be cut short");
}

// Many chunks of plain lines, among others. With `indent`, every line is left to the parser.
static test_bytes long_obj(const char *indent)
{
    static const char *const others[] = {
        "g other\n",           "# v 1 2 3\n",   "f -1 -2 -3\n",  "l 1 2\n",
        "v 1 2 3 1 0 0.5\r\n", "v 1 \\\n2 3\n", "f 1 2 \\\n3\n", "vt 0.5\n"};
    test_bytes file = {0};
    uint64_t seed = 3;
    put_text(&file, TRIANGLE);
    for (int i = 1; i <= 2500; i++) {
        double x = test_uniform(&seed, -1, 1), y = test_uniform(&seed, -1, 1);
        put_text(&file, "%sv %f %.9e %d\n%svt %g %g\n%svn 1 %g 0\r\n", indent, x, y, i, indent, x,
                 y, indent, y);
        put_text(&file, "%sf %d/%d/%d %d//1 %d/1\t%s\n", indent, i, i, i, i + 1, i + 2,
                 i % 3 ? "" : "1");
        if (test_random(&seed) % 50 == 0)
            put_text(&file, "%s%s", indent, others[test_random(&seed) % COUNT(others)]);
    }
    return file;
}

TEST(reading_an_obj_ahead_changes_nothing)
{
    test_bytes plain = long_obj("");
    assert_same_geometry(load(save("a.obj", plain)), load(save("b.obj", long_obj(" "))));
    int lines = 1;
    for (size_t i = 0; i < plain.size; i++)
        lines += plain.data[i] == '\n';
    char cause[64];
    snprintf(cause, sizeof cause, "line %d: there is no vertex 99999", lines);
    put_text(&plain, "f 1 2 99999\nf 1 2 3\n");
    assert_refused(save("c.obj", plain), CLV_ERROR_FORMAT, cause);
}

TEST(an_obj_in_utf16_is_refused)
{
    assert_refused(test_write("a.obj", "\xFF\xFEv\0 \0", 6), CLV_ERROR_FORMAT, "UTF-8");
}

// Materials --------------------------------------------------------------------------------------

static const uint32_t texels[] = {0xFF0000FF, 0xFF00FF00};

static const char *write_with_material(const char *statements)
{
    write_png("wood.png", texels, 2);
    test_bytes library = {0};
    put_text(&library, "newmtl other\nmap_Kd unused.png\nnewmtl Material #1\n%s\n", statements);
    save("a.mtl", library);
    return test_write_text("a.obj", "mtllib a.mtl\n" TRIANGLE "vt 0.5 0.25\n"
                                    "usemtl Material #1 # a comment\nf 1/1 2/1 3/1\n");
}

static clv_material material_of(const char *statements)
{
    return load(write_with_material(statements)).pieces[0].material;
}

TEST(mtl_gives_colour_opacity_and_glow)
{
    clv_material material = material_of("Ka 1 1 1\r\n\tkd .5 0.25 2\r\nKe 0.5\nd 0.75\nNs 900");
    ck_assert_str_eq(material.name, "Material #1");
    assert_color(material.color, 0.5, 0.25, 1, 0.75);
    assert_color(material.emissive, 0.5, 0.5, 0.5, 1);
    ck_assert(material.roughness < 0.3F && material_of("Ns 0").roughness == 1);
}

TEST(mtl_transparency_is_the_opposite_of_opacity)
{
    ck_assert(material_of("Tr 0.25").color.a == 0.75F);
    ck_assert(material_of("d 0.75\nTr 0.25").color.a == 0.75F);
    ck_assert(material_of("d 1\nTr 1").color.a == 1);
    ck_assert(load_warned(write_with_material("Tr 1"), "Tr 1").pieces[0].material.color.a == 1);
    load_warned(write_with_material("d 0.5\nTr 0.1"), "disagree");
}

TEST(an_mtl_texture_is_not_darkened_by_a_colour_that_was_never_given)
{
    assert_color(material_of("map_Kd wood.png").color, 1, 1, 1, 1);
    assert_color(material_of("Kd 0 0 0\nmap_Kd wood.png").color, 1, 1, 1, 1);
    assert_color(material_of("Kd 1 0.5 0\nmap_Kd wood.png").color, 1, 0.5, 0, 1);
}

TEST(mtl_map_options_place_the_texture)
{
    model m = load(write_with_material("map_Kd -bm 1 -s 2 3 1 -o 0.5 -clamp on \"art\\WOOD.png\"\n"
                                       "map_Ke -s 4 4 wood.png"));
    clv_material material = m.pieces[0].material;
    ck_assert_uint_eq(texture_of(m, material.texture)->texels[1], texels[1]);
    ck_assert_int_eq(material.texture.wrap_v, CLV_WRAP_CLAMP);
    assert_uv(m.pieces[0].corners[0].uvs[0], 1.5, 0.25);
    assert_uv(m.pieces[0].corners[0].uvs[material.emissive_texture.uv_set], 2, 0);
    assert_color(material.emissive, 1, 1, 1, 1);
    ck_assert_uint_eq(m.scene->textures.count, 1);
}

TEST(an_mtl_opacity_map_becomes_the_alpha)
{
    write_png("grey.png", (uint32_t[]){0xFF000000, 0xFF404040, 0xFF808080, 0xFFFFFFFF}, 4);
    write_png("alpha.png", (uint32_t[]){0x20FFFFFF}, 1);
    model m = load(write_with_material("map_Kd wood.png\nmap_d grey.png"));
    const uint32_t expected[] = {0x000000FF, 0x400000FF, 0x8000FF00, 0xFF00FF00};
    ck_assert_mem_eq(texture_of(m, m.pieces[0].material.texture)->texels, expected, 16);
    m = load(write_with_material("map_d alpha.png"));
    ck_assert_uint_eq(texture_of(m, m.pieces[0].material.texture)->texels[0], 0x20FFFFFF);
}

TEST(what_an_obj_lacks_is_a_warning_that_names_it)
{
    model m = load_warned(write_with_material("Kd 1 0 0\nmap_Kd gone.png"), "gone.png");
    assert_color(m.pieces[0].material.color, 1, 0, 0, 1);
    ck_assert_uint_ne(clv_scene_find(m.scene, CLV_FILES, test_path("gone.png")), CLV_NONE);
    m = load_warned(write_with_material("map_Ke gone.png"), "gone.png");
    ck_assert(m.pieces[0].material.emissive.r == 0);
    test_write_text("bad.png", "\x89PNG\r\n\x1A\n");
    load_warned(write_with_material("map_Kd bad.png"), "bad.png: damaged PNG");
    load_warned(test_write_text("b.obj", "mtllib b.mtl\nusemtl x\n" TRIANGLE "f 1 2 3"), "b.mtl");
    load_warned(test_write_text("c.obj", "mtllib a.mtl\nusemtl x\n" TRIANGLE "f 1 2 3"), "\"x\"");
    load_warned(write_with_material("Kd 1 0"), "a.mtl: line 4");
}

TEST(mtllib_takes_several_names_and_names_with_spaces)
{
    make_folder("lib");
    write_png("lib/wood.png", texels, 2);
    test_write_text("My Reds.mtl", "newmtl red\nKd 1 0 0\n");
    test_write_text("lib/b.mtl", "\xEF\xBB\xBFnewmtl wood\nmap_Kd wood.png\n");
    model m = load_text("a.obj", TRIANGLE "usemtl red\nf 1 2 3\nusemtl wood\nf 1 2 3\nusemtl red\n"
                                          "f 1 2 3\nmtllib my reds.MTL  lib\\b.mtl\n");
    assert_color(m.pieces[0].material.color, 1, 0, 0, 1);
    ck_assert_uint_eq(m.pieces[1].material.texture.texture, 0);
    ck_assert_str_eq(m.pieces[2].material.name, "red");
    ck_assert_uint_eq(m.scene->materials.count, 2);
}

TEST(obj_survives_damage_and_a_lack_of_memory)
{
    write_with_material("map_Kd wood.png\nmap_d wood.png\nmap_Ke gone.png");
    const char *path = test_write_text(
        "b.obj", "mtllib a.mtl gone.mtl\n" TRIANGLE "v 1 1 0 1 0 0\nvt 0 0\nvn 0 0 1\no a\ng b\n"
                 "l 1 2 3\np 1\nusemtl Material #1\nf 1/1/1 2/1 4 3\n");
    assert_survives_lack_of_memory(path);
    assert_survives_damage(path);
}

// On the disk, and in the library.
static const char *const spellings[][2] = {
    {"\xC3\xA9t\xC3\xA9/caf\xC3\xA9.png", "e\xCC\x81te\xCC\x81/cafe\xCC\x81.png"},
    {"e\xCC\x81te\xCC\x81/cafe\xCC\x81.png", "\xC3\x89T\xC3\x89\\CAF\xC3\x89.PNG"},
    {"\xC3\xA9t\xC3\xA9/\xD0\xB4\xD1\x83\xD0\xB1.png",
     "\xC3\xA9t\xC3\xA9/\xD0\x94\xD0\xA3\xD0\x91.png"},
};

LOOP_TEST(a_texture_is_found_in_any_letter_case_and_unicode_form, COUNT(spellings))
{
    make_folder(_i == 1 ? "e\xCC\x81te\xCC\x81" : "\xC3\xA9t\xC3\xA9");
    write_png(spellings[_i][0], &(uint32_t){0xFF0000FF}, 1);
    test_bytes library = {0};
    put_text(&library, "newmtl m\nmap_Kd %s\n", spellings[_i][1]);
    save("a.mtl", library);
    model m = load_text("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    ck_assert_uint_eq(texture_of(m, m.pieces[0].material.texture)->texels[0], 0xFF0000FF);
}

#define PAINTED_TRIANGLE "usemtl m\n" TRIANGLE "f 1 2 3\n"

TEST(a_bad_line_of_a_library_costs_only_that_line)
{
    test_write_text("a.mtl", "newmtl m\nKe\nKd 1 0 0\nd 0.5\n");
    model m =
        load_warned(test_write_text("a.obj", "mtllib a.mtl\n" PAINTED_TRIANGLE), "a.mtl: line 2");
    assert_color(m.pieces[0].material.color, 1, 0, 0, 0.5);
}

static const struct {
    const char *map;
    uint32_t alpha;
} channels[] = {{"-imfchan r a.png", 10},
                {"a.png  -imfchan G -s 2 2", 20},
                {"-imfchan m a.png", 40},
                {"-imfchan l a.png", 30}};

LOOP_TEST(an_opacity_map_may_name_its_channel, COUNT(channels))
{
    write_png("a.png", &(uint32_t){clv_pack_rgba(10, 20, 60, 40)}, 1);
    test_bytes library = {0};
    put_text(&library, "newmtl m\nmap_d %s\n", channels[_i].map);
    save("a.mtl", library);
    model m = load_text("a.obj", "mtllib a.mtl\n" PAINTED_TRIANGLE);
    ck_assert_uint_eq(texture_of(m, m.pieces[0].material.texture)->texels[0] >> 24,
                      channels[_i].alpha);
}

TEST(a_library_with_the_models_name_stands_in_for_a_missing_one)
{
    test_write_text("new.mtl", "newmtl m\nKd 0 0 1\n");
    assert_color(load_text("new.obj", PAINTED_TRIANGLE).pieces[0].material.color, 0, 0, 1, 1);
    model m =
        load_warned(test_write_text("new.obj", "mtllib old.mtl\n" PAINTED_TRIANGLE), "old.mtl");
    assert_color(m.pieces[0].material.color, 0, 0, 1, 1);
}

static const char *const slips[][2] = {
    {TRIANGLE "vt 0 0\nf 1/1/ 2/1/ 3/1/"},
    {TRIANGLE "f 1// 2// 3//"},
    {"# Faces: 2\n" TRIANGLE "f 1 2 3\n", "fewer than the 2 faces"},
    {TRIANGLE "usemap off\nc_interp off\nshadow_obj b.obj\nf 1 2 3\n"},
    {TRIANGLE "usemap wood\nf 1 2 3\n", "usemap"},
    {TRIANGLE "f 1/0/0 2/0/0 3/0/0\n"},
    {TRIANGLE "f 1.0 2.0 3.\n"},
    {TRIANGLE "vt 0 0 0 1\nvn 0 0 1 1\nf 1/1/1/ 2/1/1/ 3/1/1/\n"},
    {TRIANGLE "f 1/1 2/2 3/3\n", "texture coordinates that are not there"},
    {TRIANGLE "vn 0 0 1\nf 1//1 2//2 3//-5\n", "normals that are not there"},
};

LOOP_TEST(the_slips_of_obj_are_forgiven, COUNT(slips))
{
    const char *path = test_write_text("a.obj", slips[_i][0]);
    model m = slips[_i][1] ? load_warned(path, slips[_i][1]) : load(path);
    assert_near(facing_area(m), facing_area(load_text("b.obj", TRIANGLE "f 1 2 3\n")));
    for (int k = 0; k < 3; k++)
        assert_near(m.pieces[0].corners[k].normal, XYZ(0, 0, 1));
}

TEST(a_few_zero_bytes_may_end_a_text_file)
{
    static const char whole[300] = TRIANGLE "f 1 2 3\n", cut[300] = TRIANGLE "f 1 2 3";
    ck_assert_uint_eq(load(test_write("a.obj", whole, sizeof whole)).count, 1);
    ck_assert_uint_eq(load(test_write("a.obj", cut, strlen(cut) + 1)).count, 1);
    assert_refused(test_write("a.obj", cut, sizeof cut), CLV_ERROR_FORMAT, "zero byte");
}

TEST(vertices_alone_are_a_point_cloud)
{
    const char *path =
        test_write_text("a.obj", "vn 0 0 1\nv 0.5 0 0 255 0 0\nvn 0 0 1\nv 1.5 2.5 3");
    model m = load(path);
    ck_assert(m.count == 2 && m.pieces[0].size == 1);
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(255, 0, 0, 255));
    assert_near(m.pieces[1].corners[0].at, XYZ(1.5, 2.5, 3));
    assert_survives_lack_of_memory(path);
}

static const char *const whole_clouds[] = {
    "# Vertices: 3\n# Faces: 0\nusemtl dots\nvt 0 0\n" TRIANGLE,
    "# sampled from 5000 faces\n# 2024 scan\n" TRIANGLE "# 9 faces\n",
    "# Blender 4.0\nmtllib empty.mtl\no Cloud\n" TRIANGLE "s 0\n",
};

LOOP_TEST(a_whole_cloud_is_not_taken_for_a_cut_mesh, COUNT(whole_clouds))
{
    test_write_text("empty.mtl", "# Blender 4.0 MTL File\n");
    ck_assert_uint_eq(load_text("a.obj", whole_clouds[_i]).count, 3);
}

TEST(a_cloud_with_materials_may_be_a_cut_mesh)
{
    test_write_text("a.mtl", "newmtl m\n");
    load_warned(test_write_text("a.obj", "mtllib a.mtl\n" TRIANGLE), "materials, but no faces");
}

TEST(a_zero_byte_in_a_library_does_not_cost_the_model)
{
    static const char library[] = "newmtl m\0\nKd 0 0 1\n";
    test_write("a.mtl", library, sizeof library - 1);
    model m = load_warned(test_write_text("a.obj", "mtllib a.mtl\n" PAINTED_TRIANGLE), "zero byte");
    assert_color(m.pieces[0].material.color, 0, 0, 1, 1);
}

TEST(a_maps_range_is_not_dropped_in_silence)
{
    load(write_with_material("map_Kd -mm 0 1 wood.png"));
    load_warned(write_with_material("map_Kd -mm 0.2 0.5 wood.png"), "-mm");
}

TEST(a_spectrum_is_among_the_files_that_a_model_names)
{
    const char *spectrum = test_write_text("gold.rfl", "1");
    model m = load_warned(write_with_material("Kd spectral gold.rfl 1"), "spectral");
    ck_assert_uint_ne(clv_scene_find(m.scene, CLV_FILES, spectrum), CLV_NONE);
}
