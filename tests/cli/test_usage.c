// Help, and command lines that make no sense.
#include "shell.h"

#include <stdio.h>

static const char *const commands[] = {"build", "render", "view",  "info",
                                       "diff",  "audit",  "export"};

TEST(the_version_is_the_librarys)
{
    ck_assert_str_eq(expect_success("cleave --version").out.data, "cleave " CLV_VERSION "\n");
}

LOOP_TEST(each_command_has_help_that_fits_a_terminal, COUNT_OF(commands))
{
    const char *name = commands[_i];
    assert_contains(expect_success("cleave --help").out, name);
    test_outcome help = test_shell("cleave %s --help", name);
    ck_assert_int_eq(help.status, 0);
    assert_contains(help.out, "Examples:");
    ck_assert(test_same_bytes(help.out, test_shell("cleave help %s", name).out));
    ck_assert_int_eq(test_shell("cleave %s -h | grep '.\\{81\\}'", name).status, 1);
}

LOOP_TEST(the_manuals_name_every_option, COUNT_OF(commands))
{
    test_outcome missing =
        test_shell("sed 's/\\\\-/-/g' \"$(command -v cleave).1\" >page || echo no page\n"
                   "for option in $(cleave %s --help | grep -oE -- '--[a-z-]+'); do\n"
                   "  grep -qE -- \"$option[^a-z-]\" page || echo \"cleave.1: $option\"\n"
                   "  grep -qE -- \"$option[^a-z-]\" \"$ROOT/docs/command-line.md\" ||\n"
                   "    echo \"command-line.md: $option\"\n"
                   "done",
                   commands[_i]);
    ck_assert_msg(!missing.out.size, "%s", missing.out.data);
}

static const struct {
    const char *words, *offered;
} completions[] = {
    {"re", "render"},
    {"render --op", "--opacity"},
    {"diff --t", "--tolerance --threads"},
    {"render --sort b", "back-to-front"},
    {"render --aa = 1", "1 16"},
    {"export --format ''", "glb obj ply"},
    {"render --size ''", ""},
    {"render --strict cu", "cube.obj"},
    {"build -o pa", "panes.json"},
};

LOOP_TEST(bash_completes_commands_options_values_and_files, COUNT_OF(completions))
{
    char line[512];
    snprintf(
        line, sizeof line,
        "bash -c '. \"$(command -v cleave).bash\"; COMP_WORDS=(cleave \"$@\"); COMP_CWORD=$#;"
        "_cleave cleave \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo -n \"${COMPREPLY[*]}\"'"
        " bash %s",
        completions[_i].words);
    test_bytes offered = expect_success(line).out;
    ck_assert_str_eq(offered.size ? offered.data : "", completions[_i].offered);
}

static const struct {
    const char *line, *cause;
} mistakes[] = {
    {"cleave", "Usage: cleave COMMAND"},
    {"cleave rendr cube.obj", "did you mean 'render'?"},
    {"cleave cube.obj", "did you mean 'cleave render cube.obj'?"},
    {"cleave --size 1x1 render", "the command comes first"},
    {"cleave render", "needs an input"},
    {"cleave render ''", "name is empty"},
    {"cleave render cube.obj --opactiy 1", "did you mean '--opacity'?"},
    {"cleave render cube.obj --opa 1", "did you mean '--opacity'?"},
    {"cleave render cube.obj -x", "unknown option '-x'"},
    {"cleave render cube.obj --junit x", "not an option of 'render'"},
    {"cleave render cube.obj --size", "--size needs a value"},
    {"cleave render cube.obj --strict=yes", "--strict takes no value"},
    {"cleave render cube.obj --size 640", "such as 1920x1080"},
    {"cleave render cube.obj --size 0x5", "such as 1920x1080"},
    {"cleave render cube.obj --size 16385x1", "limit of 16384"},
    {"cleave render cube.obj --size 99999999999999999999x1", "limit of 16384"},
    {"cleave render cube.obj --opacity 0,5", "the decimal mark is a point"},
    {"cleave render cube.obj --opacity 1.5", "from 0 to 1"},
    {"cleave render cube.obj --opacity 0.5x", "not a finite number"},
    {"cleave render cube.obj --fov 180", "below 180"},
    {"cleave render cube.obj --fps 0", "above 0"},
    {"cleave render cube.obj --frames 0", "from 1 to"},
    {"cleave render cube.obj --aa 2", "not one of 1, 4, 16"},
    {"cleave render cube.obj --shade unlt", "did you mean 'unlit'?"},
    {"cleave render cube.obj --background '#12'", "#12"},
    {"cleave render cube.obj --eye 1,2", "three finite numbers"},
    {"cleave render cube.obj --eye nan,0,0", "three finite numbers"},
    {"cleave render cube.obj --eye 1e999,0,0", "three finite numbers"},
    {"cleave render cube.obj --eye 1,2,3 --target 1,2,3", "its own eye"},
    {"cleave render cube.obj --up 0,0,0", "not a direction"},
    {"cleave render cube.obj --view top --eye 1,2,3", "give one"},
    {"cleave render panes.json --camera side", "no camera 'side'; it has 'main'"},
    {"cleave render cube.obj --layers world,wold", "no layer 'wold'; it has 'world'"},
    {"cleave render cube.obj --style crate", "--style"},
    {"cleave render cube.obj --frames 4 --frame-range 2-4", "outside 0-3"},
    {"cleave render cube.obj --frames 4 --frame-range 3-1", "ends before it starts"},
    {"cleave render cube.obj --frames 2 -o f.png", "need a number in the name"},
    {"cleave render cube.obj -o %d-%d.png", "two places"},
    {"cleave render cube.obj -o cube.tif", "end it in .png, .svg, .pdf, .jpg, .gif, .webp, .raw"},
    {"cleave render cube.obj -o cube.png --format svg", "the name says png"},
    {"cleave build cube.obj -o cube.png", "writes a .clv file"},
    {"cleave info cube.obj --dot --json", "give one"},
    {"cleave audit cube.obj -o - --json", "give one"},
    {"cleave export cube.obj", "needs -o"},
    {"cleave export cube.obj -o -", "--format"},
    {"cleave diff a.png", "two pictures"},
    {"cleave view --size big", "such as 1920x1080"},
};

LOOP_TEST(a_mistake_is_named_and_nothing_is_written, COUNT_OF(mistakes))
{
    expect_failure(mistakes[_i].line, mistakes[_i].cause);
    ck_assert_str_eq(new_files(), "");
}

TEST(options_may_come_anywhere_and_two_dashes_end_them)
{
    expect_success("cp cube.obj ./--odd.obj && cleave render --size=9x9 cube.obj -oa.png &&"
                   "POSIXLY_CORRECT=1 cleave render cube.obj --size 9X9 -o b.png &&"
                   "cleave render --size 9x9 -o c.png -- --odd.obj && cmp a.png b.png &&"
                   "cmp a.png c.png");
}

TEST(view_runs_the_viewer_beside_it_with_the_same_words)
{
    test_outcome viewer = expect_status(
        7,
        "cp \"$(command -v cleave)\" . && printf '#!/bin/sh\\necho \"$#: $*\"; exit 7' >cleave-view"
        "&& chmod +x cleave-view && ./cleave view 'a b.obj' --opacity 0.5");
    ck_assert_str_eq(viewer.out.data, "3: a b.obj --opacity 0.5\n");
}

TEST(view_without_the_viewer_suggests_render)
{
    expect_failure("cp \"$(command -v cleave)\" . && PATH=$PWD ./cleave view cube.obj",
                   "cleave render");
}
