// That each option of `cleave render` reaches the picture.
#include "shell.h"

#include "base/image.h"
#include "base/vector.h"

#include <stdio.h>

static clv_image render(const char *words)
{
    char line[512];
    snprintf(line, sizeof line, "cleave render --size 40x40 %s -o out.png", words);
    ck_assert_uint_eq(expect_success(line).out.size, 0);
    return read_picture("out.png");
}

// The colour at (x, y) of a 40 x 40 picture.
static const struct {
    const char *words;
    int x, y, red, green, blue;
} pixels[] = {
    {"panes.json", 20, 5, 128, 64, 191},
    {"panes.json", 20, 35, 191, 64, 128},
    {"panes.json --camera main", 20, 5, 128, 64, 191},
    {"panes.json --up 0,-1,0", 20, 5, 191, 64, 128},
    {"panes.json --eye 0,0,-5", 20, 5, 191, 64, 128},
    {"panes.json --eye 0,0,-5 --target 0,0,0 --fov 25", 20, 10, 191, 64, 128},
    {"panes.json --view back --ortho fit", 20, 8, 191, 64, 128},
    {"panes.json --ortho 4", 20, 5, 255, 255, 255},
    {"panes.json --near 4.9", 20, 5, 255, 128, 128},
    {"panes.json --sort unsorted", 20, 35, 128, 64, 191},
    {"panes.json --sort per-pixel", 20, 35, 191, 64, 128},
    {"panes.json --opacity 1", 20, 5, 0, 0, 255},
    {"panes.json --background black", 20, 5, 64, 0, 128},
    {"panes.json --style 'BL*:color=#00ff00' --style red:opacity=1", 20, 5, 128, 128, 0},
    {"panes.json slide.json --time 1", 20, 25, 255, 0, 0},
    {"slide.json", 10, 20, 255, 0, 0},
    {"slide.json --time 2", 10, 20, 255, 255, 255},
    {"slide.json --time 2", 30, 20, 255, 0, 0},
    {"slide.json --time 1 --frames 9 --fps 4 --frame-range 4", 33, 20, 255, 0, 0},
    {"slide.json --frames 4 --fps 1e9 --orbit 360 --frame-range 2", 30, 20, 255, 0, 0},
    {"cube.obj --style '*:color=black' --opacity 0.5 --shade unlit", 20, 25, 64, 64, 64},
    {"cube.obj --style '*:color=black,opacity=0.5' --cull back --shade unlit", 20, 25, 128, 128,
     128},
    {"cube.obj --style '*:color=#804020' --view front --shade headlight", 20, 20, 128, 64, 32},
    {"cube.obj --view front --ortho 4 --edges crease --edge-color red --edge-width 4", 10, 20, 255,
     0, 0},
    {"cube.obj --view front --ortho 4 --lines-only --background blue", 20, 20, 0, 0, 255},
};

LOOP_TEST(an_option_shows_at_a_known_pixel, COUNT_OF(pixels))
{
    assert_pixel(render(pixels[_i].words), pixels[_i].x, pixels[_i].y, pixels[_i].red,
                 pixels[_i].green, pixels[_i].blue);
}

TEST(a_config_file_reorders_the_world)
{
    test_write_text("bins.prc", "win-size 800 600\r\ncull-bin default 20 unsorted\r\n");
    assert_pixel(render("panes.json --config bins.prc"), 20, 35, 128, 64, 191);
}

TEST(a_config_defines_a_scenes_layers_and_wins_over_it)
{
    test_write_text(
        "layers.json",
        "{\"cleave\": 1, \"layers\": {\"fixed\": {\"order\": 5, \"sort\": \"fixed\"}},"
        "\"materials\": {\"r\": {\"color\": \"red\", \"opacity\": 0.5},"
        "                \"b\": {\"color\": \"blue\", \"opacity\": 0.5}},"
        "\"nodes\": [{\"point\": [0,0,0], \"size\": 99, \"material\": \"r\", \"layer\": \"fixed\"},"
        "  {\"point\": [0,0,0], \"size\": 99, \"material\": \"b\", \"layer\": \"decal\"}]}");
    expect_success("printf 'cull-bin decal 35 fixed\\ncull-bin fixed 40 fixed' |"
                   "cleave render layers.json --config /dev/stdin --size 8x8 --strict");
    assert_pixel(read_picture("layers.png"), 4, 4, 191, 64, 128);
}

TEST(no_background_gives_straight_alpha)
{
    clv_image picture = render("slide.json --background none --opacity 0.5");
    ck_assert_uint_eq(clv_image_rgba(&picture, 0, 0) >> 24, 0);
    assert_pixel(picture, 10, 20, 255, 0, 0);
    ck_assert_uint_eq(clv_image_rgba(&picture, 10, 20) >> 24, 128);
}

TEST(with_no_options_a_model_fills_a_picture_of_its_name)
{
    expect_success("mkdir far && cp cube.obj 'far/My Cube.v2.OBJ' && cleave render far/*");
    clv_image picture = read_picture("My Cube.v2.png");
    ck_assert(picture.width == 1280 && picture.height == 720);
    int top = picture.height, bottom = 0;
    for (int y = 0; y < picture.height; y++) {
        for (int x = 0; x < picture.width; x++) {
            if (clv_image_rgba(&picture, x, y) != UINT32_MAX) {
                top = CLV_MIN(top, y);
                bottom = y + 1;
            }
        }
    }
    ck_assert_double_eq_tol((bottom - top) / 720.0, 0.875, 0.075);
    ck_assert_double_eq_tol((bottom + top) / 2.0, 360, 2);
}

static const char *const machines[] = {"--threads 1", "--threads 5", "--isa scalar", "--reference"};

LOOP_TEST(the_machine_changes_no_byte, COUNT_OF(machines))
{
    char line[256];
    snprintf(line, sizeof line,
             "r() { cleave render cube.obj panes.json --opacity 0.4 --size 300x200 \"$@\"; };"
             "r -o a.png && r %s -o b.png && cmp a.png b.png",
             machines[_i]);
    expect_success(line);
}

TEST(raw_frames_are_the_pixels_of_the_numbered_pictures)
{
    test_bytes raw = expect_success("r() { cleave render slide.json --size 9x7 --frames 3 --fps 1 "
                                    "\"$@\"; }; r && r --format raw && r --format raw -o -")
                         .out;
    ck_assert_str_eq(new_files(),
                     ".slide.raw.cleave slide-0000.png slide-0001.png slide-0002.png slide.raw");
    ck_assert(test_same_bytes(raw, test_read(test_path("slide.raw"))));
    enum { FRAME_BYTES = 9 * 7 * 4 };
    ck_assert_int_eq(raw.size, 3L * FRAME_BYTES);
    clv_image last = {(uint8_t *)raw.data + 2L * FRAME_BYTES, 9, 7, 9L * 4, CLV_RGBA};
    assert_same_picture(read_picture("slide-0002.png"), last, "frame 2");
}

TEST(shards_of_a_framed_turntable_equal_one_run)
{
    expect_success("mkdir whole parts &&"
                   "r() { cleave render cube.obj --size 50x30 --frames 5 --orbit 200 \"$@\"; };"
                   "r -o whole/%02d.png && r --frame-range 3-4 -o parts/%02d.png &&"
                   "r --frame-range 0-2 -o parts/%02d.png && diff -r whole parts &&"
                   "! cmp -s whole/00.png whole/01.png");
}

static const struct {
    const char *words, *files;
} names[] = {
    {"--frames 12 --frame-range 9-10 -o f%d.png", "f10.png f9.png"},
    {"--frames 2 -o 100%%-%03d.SVG", "100%-000.SVG 100%-001.SVG"},
    {"--frames 2 -o %d.raw", "0.raw 1.raw"},
    {"-o my%20dog%s%n.png", "my%20dog%s%n.png"},
    {"--format svg", "cube.svg"},
    {"--format raw -o cube.rgba", "cube.rgba"},
};

LOOP_TEST(output_names_take_only_the_frames_number, COUNT_OF(names))
{
    char line[256];
    snprintf(line, sizeof line, "cleave render cube.obj --size 8x8 %s", names[_i].words);
    expect_success(line);
    ck_assert_str_eq(new_files(), names[_i].files);
}

TEST(a_per_cent_sign_in_an_inputs_name_is_no_pattern)
{
    expect_success("cp cube.obj 5%d.obj && cleave render 5%d.obj --size 8x8 --frames 2");
    ck_assert_str_eq(new_files(), "5%d-0000.png 5%d-0001.png 5%d.obj");
}

TEST(a_figure_goes_to_a_file_or_to_standard_output)
{
    test_outcome figure = expect_success("cleave render panes.json -o a.svg &&"
                                         "cleave render panes.json --format svg -o -");
    assert_contains(figure.out, "<svg");
    ck_assert(test_same_bytes(figure.out, test_read(test_path("a.svg"))));
}

TEST(stats_are_one_line_a_frame_with_the_cameras_matrices)
{
    test_outcome lines =
        run("cleave render cube.obj --eye 0,0,4 --target 0,0,0 --fov 90 --size 20x10 "
            "--frames 3 --fps 2 --isa scalar --threads 1 --stats -o a.raw 2>log;"
            "test $(wc -l <log) = 3 && tail -n 1 log");
    json_t *stats = parse_json(lines.out);
    assert_json(stats, "frame", "2");
    assert_json(stats, "time", "1.0");
    assert_json(stats, "isa", "\"scalar\"");
    assert_json(stats, "threads", "1");
    ck_assert_double_gt(json_number_at(stats, "fragments"), 0);
    ck_assert_double_gt(json_number_at(stats, "frame_ms"), 0);
    json_t *view_z = json_array_get(json_object_get(stats, "view"), 2);
    json_t *projection_x = json_array_get(json_object_get(stats, "projection"), 0);
    ck_assert_double_eq_tol(json_number_value(json_array_get(view_z, 3)), -4, 1e-9);
    ck_assert_double_eq_tol(json_number_value(json_array_get(projection_x, 0)), 0.5, 1e-9);
}

static const struct {
    const char *words, *warning;
} doubts[] = {
    {"cube.obj --eye 0,0,5 --target 0,0,9", "empty"},
    {"cube.obj --eye 0,0,5 --target 0,0,9 --format svg", "empty"},
    {"cube.obj --layers ui", "empty"},
    {"cube.obj --style 'lid*:opacity=0.5'", "lid*"},
    {"painted.obj", "paint.mtl"},
};

LOOP_TEST(a_warning_is_an_error_under_strict, COUNT_OF(doubts))
{
    test_write_text("painted.obj", "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    char line[256];
    snprintf(line, sizeof line, "cleave render %s --size 8x8 -o out --strict", doubts[_i].words);
    expect_failure(line, doubts[_i].warning);
    ck_assert_str_eq(new_files(), "painted.obj");

    *strrchr(line, ' ') = '\0';
    test_outcome lenient = run(line);
    ck_assert_int_eq(lenient.status, 0);
    assert_contains(lenient.err, "cleave: warning: ");
    assert_contains(lenient.err, doubts[_i].warning);
    ck_assert_str_eq(new_files(), "out painted.obj");
}

TEST(a_framed_view_warns_of_the_strays_that_it_leaves_out)
{
    test_write_text("stray.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
                                 "v 2000 0 0\nv 2000.01 0 0\nv 2000 0.01 0\nf 4 5 6\n");
    test_outcome run = test_shell("cleave render stray.obj --size 32x32 -o a.png");
    ck_assert(run.status == 0 && strstr(run.err.data, "leaves out 1 stray"));
    // An eye of the user's own looks at the triangle too, so nothing is warned of.
    run = test_shell("cleave render stray.obj --size 32x32 --eye 0,0,3 --strict -o b.png");
    ck_assert_int_eq(run.status, 0);
}
