// build, info, audit and export.
#include "shell.h"

#include <stdio.h>

static const char *const view_options[] = {
    "", "--opacity 0.3 --view iso", "--style 'red:color=green' --aa 16", "--sort centroid --time 1",
    "--cull back --view back --edges all"};

LOOP_TEST(a_compiled_file_stands_alone_and_takes_view_options, COUNT_OF(view_options))
{
    char line[512];
    snprintf(
        line, sizeof line,
        "set -e; r() { cleave render --size 60x40 %s \"$@\"; };"
        "r panes.json slide.json cube.obj -o a.png; cleave build panes.json slide.json cube.obj;"
        "rm *.json *.obj; r panes.clv -o b.png; cmp a.png b.png",
        view_options[_i]);
    expect_success(line);
}

TEST(a_second_scenes_cameras_stand_by_whether_it_is_compiled_or_not)
{
    expect_success("cleave build slide.json && cleave render panes.json slide.json -o a.png &&"
                   "cleave render panes.json slide.clv -o b.png &&"
                   "cleave render panes.json slide.json --camera main -o c.png &&"
                   "cmp a.png c.png && cmp b.png c.png");
}

TEST(a_build_gives_the_same_bytes_anywhere)
{
    expect_success("mkdir far && cp panes.json far && cleave build panes.json --threads 1 &&"
                   "cleave build \"$PWD/far/panes.json\" --threads 4 -o - | cmp - panes.clv");
}

TEST(a_compiled_file_may_be_built_in_its_own_place)
{
    expect_success("cleave build panes.json && cleave build panes.clv --style red:opacity=1 &&"
                   "cleave render panes.clv --size 8x8");
    assert_pixel(read_picture("panes.png"), 4, 7, 255, 0, 0);
    expect_failure("cleave build panes.clv cube.obj", "the scene is read from this file");
}

TEST(a_build_replaces_a_compiled_file_of_any_version_or_size_unless_it_was_edited)
{
    expect_success("cp \"$ROOT\"/tests/clv/version-1/sample.clv cube.clv && cleave build cube.obj");
    expect_success(
        "cleave render cube.obj --size 640x512 -o large.png && echo '{\"nodes\": "
        "[{\"shape\": \"box\", \"material\": {\"texture\": \"large.png\"}}]}' >box.json &&"
        "cleave build box.json && [ $(wc -c <box.clv) -gt 1048576 ] &&"
        "cleave build box.json");
    expect_failure("printf x | dd of=box.clv bs=1 seek=1100000 conv=notrunc status=none &&"
                   "cleave build box.json",
                   "box.clv: already exists");
}

TEST(a_build_can_print_its_figures)
{
    json_t *stats = parse_json(run("cleave build cube.obj --stats").err);
    assert_json(stats, "triangles", "12");
    ck_assert_double_gt(json_number_at(stats, "compile_ms"), 0);
}

TEST(info_gives_figures_and_names_as_json)
{
    json_t *info = parse_json(expect_success("cleave info panes.json --json --check").out);
    assert_json(info, "triangles", "4");
    assert_json(info, "unresolved", "0");
    assert_json(info, "bounds", "[[-1.0,-1.0,-1.0],[1.0,1.0,1.0]]");
    assert_json(info, "warnings", "[]");
    assert_json(info, "check", "\"passed\"");
    assert_json(json_object_get(info, "names"), "cameras", "[\"main\"]");
    ck_assert_double_ge(json_number_at(info, "fragments"), 6);
    ck_assert_double_ge(json_number_at(info, "nodes"), json_number_at(info, "depth"));
    ck_assert_double_ge(json_number_at(info, "depth"), 2);
    ck_assert_ptr_null(json_object_get(info, "brushes"));
}

TEST(info_gives_a_table_and_a_graph)
{
    test_bytes table = expect_success("cleave info cube.obj slide.json").out;
    assert_contains(table, "triangles     14\n");
    assert_contains(table, "bounds        -1.5,-1,-1 to 1,1,1\n");
    assert_contains(table, "duration      2 s\n");
    assert_contains(table, "crate");
    assert_contains(expect_success("cleave info panes.json --dot").out, "digraph");
}

TEST(info_counts_a_maps_brushes)
{
    json_t *info = parse_json(expect_success("cleave info \"$ROOT\"/maps/atrium.map --json").out);
    ck_assert_double_gt(json_number_at(info, "brushes"), 0);
}

TEST(names_and_warnings_stay_text_in_json)
{
    test_outcome outcome =
        run("name=$(printf 'caf\\351 \"\\303\\251.obj'); cp cube.obj \"$name\" &&"
            "cleave info \"$name\" --json --style '\"lid:opacity=0'");
    json_t *info = parse_json(outcome.out);
    assert_contains(outcome.out, "caf\xEF\xBF\xBD \\\"\xC3\xA9");
    const char *warning = json_string_value(json_array_get(json_object_get(info, "warnings"), 0));
    ck_assert_ptr_nonnull(strstr(warning, "\"lid"));
    assert_contains(outcome.err, warning);
}

TEST(an_audit_blames_crossing_panes_for_half_the_picture)
{
    json_t *audit =
        parse_json(expect_success("cleave audit panes.json --size 20x20 --json -o heat.png").out);
    assert_json(audit, "sort", "\"normal\"");
    assert_json(audit, "pixels", "200");
    assert_json(audit, "covered", "400");
    json_t *pair = json_array_get(json_object_get(audit, "pairs"), 0);
    assert_json(pair, "pixels", "200");
    assert_json(pair, "cause", "\"intersect\"");
    const char *a = json_string_value(json_object_get(pair, "a"));
    assert_json(pair, "b", strcmp(a, "red") == 0 ? "\"blue\"" : "\"red\"");
    ck_assert_int_eq(read_picture("heat.png").width, 20);
    assert_contains(expect_success("cleave audit panes.json --size 20x20").out,
                    "200 of 400 covered pixels wrong (50%)");
}

TEST(an_audit_finds_nothing_wrong_with_an_exact_sort)
{
    assert_contains(expect_success("cleave audit panes.json --size 20x20 --sort per-pixel").out,
                    "gives the exact picture");
}

TEST(an_audit_of_many_frames_reports_the_worst)
{
    const char *audit = "cleave audit panes.json --size 30x30 --view left --frames 5 --orbit 200";
    run(":");
    double most = 0;
    int worst = 0;
    for (int frame = 0; frame < 5; frame++) {
        json_t *one =
            parse_json(test_shell("%s --json --frame-range %d -o %d.png", audit, frame, frame).out);
        if (json_number_at(one, "pixels") > most) {
            most = json_number_at(one, "pixels");
            worst = frame;
        }
    }
    ck_assert(worst > 0 && worst < 4);
    json_t *all = parse_json(test_shell("%s --json -o all.png", audit).out);
    ck_assert_double_eq(json_number_at(all, "pixels"), most);
    ck_assert_double_eq(json_number_at(all, "frame"), worst);
    ck_assert_int_eq(test_shell("cmp all.png %d.png", worst).status, 0);
}

TEST(a_heat_map_on_standard_output_has_it_to_itself)
{
    test_outcome outcome = run("cleave audit panes.json --size 20x20 -o a.png >log &&"
                               "cleave audit panes.json --size 20x20 -o -");
    ck_assert(test_same_bytes(outcome.out, test_read(test_path("a.png"))));
    assert_contains(outcome.err, "200 of 400");
}

static const char *const mesh_formats[] = {"glb", "obj", "ply"};

LOOP_TEST(an_export_drawn_in_its_own_order_is_the_exact_picture, COUNT_OF(mesh_formats))
{
    char line[512];
    snprintf(line, sizeof line,
             "set -e; view='--eye 1,2,6 --target 0,0,0 --size 80x60';"
             "cleave export panes.json $view -o sorted.%s;"
             "cleave render sorted.%s $view --sort unsorted --shade unlit -o a.png;"
             "cleave render panes.json $view -o b.png;"
             "cleave diff a.png b.png --tolerance 2 --max-pixels 10",
             mesh_formats[_i], mesh_formats[_i]);
    expect_success(line);
}

TEST(an_export_can_go_to_standard_output)
{
    expect_success("cleave export panes.json -o a.GLB &&"
                   "cleave export panes.json --format glb -o - | cmp - a.GLB");
}

// A texture's name is noted among the scene's files, but only a map that is read calls for baking.
TEST(a_file_built_with_no_bake_stays_unlit_beside_a_name_that_ends_in_map)
{
    expect_success(
        "set -e; r() { cleave render --size 40x30 \"$@\"; };"
        "printf '{\\n\"classname\" \"worldspawn\"\\n{\\n' >a.map;"
        "for p in '0 0 0 ) ( 0 1 0 ) ( 0 0 1' '0 0 0 ) ( 0 0 1 ) ( 1 0 0' '0 0 0 ) ( 1 0 0 ) ( 0 1 "
        "0'"
        " '64 0 0 ) ( 0 0 64 ) ( 0 64 0'; do echo \"( $p ) t 0 0 0 1 1\"; done >>a.map;"
        "printf '}\\n}\\n{\\n\"classname\" \"light\"\\n\"origin\" \"60 60 60\"\\n}\\n' >>a.map;"
        "exec 2>log; cleave build a.map --no-bake;"
        "r a.clv cube.obj -o plain.png; r a.map cube.obj -o lit.png;"
        "echo 'maplib x.map' >>cube.obj; r a.clv cube.obj -o noted.png;"
        "cmp plain.png noted.png; ! cmp -s plain.png lit.png");
}
