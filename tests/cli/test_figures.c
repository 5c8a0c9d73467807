// The options of technical figures.
#include "shell.h"

#include <stdio.h>

// Two unit cubes with one name, at x = -0.5 and 0.5, and a point above them. The camera shows
// [-2, 2] x [-2, 2].
static void write_pair(const char *name, const char *more)
{
    char text[1024];
    snprintf(text, sizeof text,
             "{%s \"cameras\": [{\"eye\": [0, 0, 9], \"ortho\": 4}], \"nodes\": ["
             "{\"name\": \"a:[b]\", \"shape\": \"box\", \"translate\": [-0.5, 0, 0], \"material\": "
             "{\"color\": \"red\"}},"
             "{\"name\": \"A:[b]\", \"shape\": \"box\", \"translate\": [0.5, 0, 0], \"material\": "
             "{\"color\": \"blue\"}},"
             "{\"name\": \"dot\", \"point\": [0, 0, 0.5], \"material\": {\"color\": \"lime\"}}]}",
             more);
    test_write_text(name, text);
}

static clv_image render(const char *input, const char *words)
{
    char line[512];
    snprintf(line, sizeof line, "cleave render %s --size 40x40 --shade unlit %s -o out.png", input,
             words);
    expect_success(line);
    return read_picture("out.png");
}

static const struct {
    const char *words;
    int x, y, red, green, blue;
} pixels[] = {
    {"--hide '/p.json/a__b_#1'", 14, 20, 255, 255, 255},
    {"--hide '/p.json/a__b_#1'", 25, 20, 0, 0, 255},
    {"--hide 'a__b_#1' --edges all --edge-width 4", 10, 20, 255, 255, 255},
    {"--only 'p.json/*#2' --only dot", 14, 20, 255, 255, 255},
    {"--hide '!*#2'", 25, 20, 0, 0, 255},
    {"--style '/p.json/A__b_#2:color=black'", 25, 20, 0, 0, 0},
    {"--style '*#2:edges=crease,edge_color=lime,edge_width=4'", 30, 20, 0, 255, 0},
    {"--style '*#2:edges=crease,edge_color=lime,edge_width=4'", 10, 20, 255, 0, 0},
    {"--style '*#2:edges=none' --edges crease --edge-width 4", 30, 20, 255, 255, 255},
    {"--style '*#2:opacity=0' --edges crease --edge-width 4", 30, 20, 255, 255, 255},
    {"--style '*#2:opacity=0' --section 'z<0' --hatch --edge-width 4", 30, 20, 255, 255, 255},
    {"--style '*#2:opacity=0,edges=crease' --edge-width 4", 30, 20, 0, 0, 0},
    {"--opacity 0 --edges crease --edge-width 4", 30, 20, 0, 0, 0},
    {"--section '*#1:y<0'", 14, 17, 255, 255, 255},
    {"--section '*#1:y<0'", 25, 17, 0, 0, 255},
    {"--section 'z<0' --edge-width 4 --edge-color lime", 30, 20, 0, 255, 0},
    {"--section 'z<0' --cull back", 25, 20, 0, 0, 255},
    {"--section '*#2:z<0' --cull back --no-caps", 25, 20, 255, 255, 255},
    {"--section 'z<0' --hatch-spacing 0.05 --edge-width 3", 25, 20, 0, 0, 0},
    {"--explode 1", 33, 20, 0, 0, 255},
    {"--explode 1", 23, 20, 255, 255, 255},
    {"--explode 0:2:0 --frames 5 --frame-range 3", 33, 20, 0, 0, 255},
    {"--explode 0:2:0 --frames 5 --frame-range 4", 33, 20, 255, 255, 255},
    {"--azimuth 90 --elevation 0 --ortho fit", 10, 10, 0, 0, 255},
    {"--azimuth -90 --elevation 0 --ortho fit --zoom 0.4", 10, 10, 255, 255, 255},
    {"--azimuth 180 --elevation 90 --ortho fit", 10, 20, 0, 0, 255},
    {"--point-size 20", 11, 11, 0, 255, 0},
    {"--point-size 20 --marker round", 11, 11, 255, 255, 255},
    {"--point-size 20 --marker round", 20, 11, 0, 255, 0},
    {"--point-size 20 --marker round --sort centroid", 11, 11, 255, 255, 255},
    {"--point-size 20 --marker round --sort centroid", 20, 11, 0, 255, 0},
    {"--point-size 20 --scale 2", 21, 21, 0, 255, 0},
};

LOOP_TEST(each_figure_option_reaches_the_picture, COUNT_OF(pixels))
{
    write_pair("p.json", "");
    assert_pixel(render("p.json", pixels[_i].words), pixels[_i].x, pixels[_i].y, pixels[_i].red,
                 pixels[_i].green, pixels[_i].blue);
}
END_TEST

TEST(options_scenes_and_compiled_files_agree)
{
    write_pair("p.json", "");
    write_pair("q.json",
               "\"hide\": \"dot\", \"explode\": 0.5, \"sections\": [{\"keep\": \"z<0 or y<0\", "
               "\"parts\": [\"*#2\"], \"hatch\": 0.3}],");
    clv_image expected =
        render("p.json", "--hide dot --explode 0.5 --section '*#2:z<0 or y<0' --hatch-spacing 0.3");
    ck_assert(pictures_differ(render("p.json", ""), expected));
    assert_same_picture(expected, render("q.json", ""), "the scene");
    expect_success("cleave build q.json");
    assert_same_picture(expected, render("q.clv", ""), "the compiled file");
}
END_TEST

TEST(the_tree_has_a_path_for_each_node)
{
    write_pair("p.json", "");
    ck_assert_str_eq(expect_success("cleave info p.json --tree --hide dot").out.data,
                     "/p.json\n/p.json/a__b_#1\t12 triangles\n/p.json/A__b_#2\t12 triangles\n"
                     "/p.json/dot\t1 point, hidden\n");
    assert_contains(expect_success("cleave info p.json --tree --json").out, "\"/p.json/dot\"");
    expect_failure("cleave info p.json --hide nothing --strict", "matches no file");
}
END_TEST

TEST(a_size_for_print_gives_pixels_and_a_page)
{
    expect_success("cleave render cube.obj --size 1x0.5in --dpi 50 -o a.png");
    ck_assert(read_picture("a.png").width == 50 && read_picture("a.png").height == 25);
    test_outcome svg = expect_success("cleave render cube.obj --size 2cmx10mm --format svg -o -");
    assert_contains(svg.out, "width=\"20mm\"");
    expect_failure("cleave render cube.obj --scale 20", "past the limit");
    expect_failure("cleave render cube.obj --zoom 2 --eye 1,2,3", "framed views");
}
END_TEST

TEST(frames_make_one_movie_that_a_second_run_may_replace)
{
    for (int i = 0; i < 4; i++)
        expect_success(i % 2 ? "cleave render slide.json --size 16x16 --frames 3 --format gif"
                             : "cleave render slide.json --size 16x16 --frames 3 --format webp");
    expect_success("cleave render slide.json --size 16x16 -o x.JPEG");
    ck_assert_str_eq(new_files(), "slide.gif slide.webp x.JPEG");
}
END_TEST
