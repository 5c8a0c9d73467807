// That a run which fails or is stopped loses nothing, and that a terminal is treated as one.
#include "shell.h"

#include <signal.h>
#include <stdio.h>

// Runs until it is stopped.
#define ENDLESS "cleave render cube.obj --size 8x8 --frames 2000000000 --format raw"

static const struct {
    const char *make, *input, *cause;
} bad_inputs[] = {
    {":", "absent.obj", "No such file"},
    {": >empty.obj", "empty.obj", "empty"},
    {"mkdir folder.obj", "folder.obj", "folder.obj"},
    {"echo hello >notes.txt", "notes.txt", "notes.txt"},
    {"head -c 100 panes.json >cut.json", "cut.json", "cut.json"},
    {"echo '{\"cleave\": 1, \"nodes\": []}' >bare.json", "bare.json", "nothing to draw"},
    {"printf 'v nan 0 0\\nv 1 0 0\\nv 0 1 0\\nf 1 2 3\\n' >nan.obj", "nan.obj", "finite"},
    {"cleave build cube.obj -o - | head -c 200 >cut.clv", "cut.clv", "cut short"},
    {"cleave build cube.obj -o - | sed s/crate/crete/ >changed.clv", "changed.clv", "checksum"},
};

static const char *const writers[] = {"render -o old.png", "build -o old.clv", "audit -o old.png",
                                      "export -o old.glb", "info --json"};

LOOP_TEST(bad_input_is_named_and_keeps_the_old_file, COUNT_OF(bad_inputs))
{
    run(bad_inputs[_i].make);
    expect_success("echo old | tee old.png old.clv old.glb");
    const char *before = new_files();
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        char line[256];
        snprintf(line, sizeof line, "cleave %s %s", writers[i], bad_inputs[_i].input);
        expect_failure(line, bad_inputs[_i].cause);
        expect_failure(line, bad_inputs[_i].input);
    }
    ck_assert_str_eq(expect_success("cat old.*").out.data, "old\nold\nold\n");
    ck_assert_str_eq(new_files(), before);
}

TEST(a_write_that_fails_half_way_keeps_the_old_file)
{
    expect_failure("echo old >a.raw; ulimit -f 8; cleave render cube.obj --size 200x200 -o a.raw",
                   "a.raw: cannot write: File too large");
    ck_assert_str_eq(test_read(test_path("a.raw")).data, "old\n");
    ck_assert_str_eq(new_files(), "a.raw");
}

static const char *const printers[] = {"--help",
                                       "info cube.obj",
                                       "info cube.obj --json",
                                       "info cube.obj --dot",
                                       "build cube.obj -o -",
                                       "render cube.obj --size 8x8 -o -",
                                       "audit cube.obj --size 8x8"};

LOOP_TEST(lost_standard_output_is_a_failure, COUNT_OF(printers))
{
    char line[256];
    snprintf(line, sizeof line, "cleave %s 1<cube.obj", printers[_i]);
    expect_failure(line, "standard output: cannot write");
}

TEST(a_reader_that_leaves_ends_the_run)
{
    test_outcome outcome = run("{ " ENDLESS " -o -; echo $? >status; } | head -c 1 >first");
    assert_contains(outcome.err, "Broken pipe");
    ck_assert_str_eq(test_read(test_path("status")).data, "2\n");
}

TEST(a_named_pipe_takes_one_picture_after_another)
{
    expect_success("r() { cleave render slide.json --size 8x8 --frames 2 --fps 1 \"$@\"; };"
                   "mkfifo pipe.png && { cat pipe.png >got & r -o pipe.png; wait; } &&"
                   "test -p pipe.png && r && cat slide-000?.png | cmp - got");
}

TEST(a_folder_that_does_not_exist_is_named)
{
    expect_failure("cleave render cube.obj -o absent/a.png", "absent/a.png: cannot write");
    expect_failure("cleave export cube.obj -o absent/a.obj", "absent/a.");
}

static const int endings[] = {SIGINT, SIGTERM, SIGKILL};

LOOP_TEST(a_signal_keeps_the_old_file, COUNT_OF(endings))
{
    // A shell starts background jobs with SIGINT ignored.
    char line[512];
    snprintf(line, sizeof line,
             "echo old >a.raw; env --default-signal=INT " ENDLESS " --stats -o a.raw 2>log &"
             "until test -s log; do sleep 0.02; done; kill -%d $!; wait $!",
             endings[_i]);
    ck_assert_int_eq(run(line).status, 128 + endings[_i]);
    ck_assert_str_eq(test_read(test_path("a.raw")).data, "old\n");
    if (endings[_i] != SIGKILL) // Only some file systems can hold a draft without a name.
        ck_assert_str_eq(new_files(), "a.raw log");
}

TEST(the_default_picture_never_replaces_the_models_texture)
{
    test_write_text("tile.mtl", "newmtl paint\nmap_Kd tile.png\n");
    test_write_text("tile.obj", "mtllib tile.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                "f 1/1 2/1 3/1\n");
    expect_success("cleave render panes.json --size 8x8 -o tile.png && cp tile.png kept");
    expect_failure("cleave render tile.obj", "tile.png: the scene is read from this file");
    expect_failure("cleave audit tile.obj -o ./tile.png", "the scene is read from this file");
    expect_failure("cleave export tile.obj -o tile.obj", "the scene is read from this file");
    expect_success("cmp tile.png kept");
}

TEST(progress_shows_on_a_terminal_and_is_erased_by_an_interruption)
{
    run("script -qfec 'echo $$ >pid; exec " ENDLESS " -o - >/dev/null' screen >/dev/null &"
        "until grep -qs -e frames: -e error screen; do sleep 0.02; done; kill $(cat pid); wait");
    test_bytes screen = test_read(test_path("screen"));
    assert_contains(screen, " of 2000000000 frames: 0%\033[K\r\033[K");
}

TEST(a_terminal_is_spared_binary_data)
{
    test_outcome outcome = run("script -qec 'cleave render cube.obj -o -' screen");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.out, "is a terminal");
}

TEST(a_name_cannot_send_commands_to_the_terminal)
{
    expect_failure("cleave info --effort \"$(printf 'a\\033[2J')\"", "a?[2J");
    expect_failure("cleave info \"$(printf 'a\\033[2Jb.obj')\"", "a [2Jb.obj");
}

// CSI as UTF-8 and as a bare byte, DEL, a right-to-left override, and then an e with an acute.
#define HOSTILE "n=$(printf 'a\\302\\233b\\233c\\177d\\342\\200\\256\\303\\251');"

static const struct {
    const char *line, *shown;
} name_printers[] = {
    {"cleave info \"$n.absent\"", "a?b?c?d?\xC3\xA9"},
    {"cleave info --effort \"$n\"", "a?b?c?d?\xC3\xA9"},
    {"cleave info cube.obj --style \"$n:opacity=1\"", "a?b?c?d?\xC3\xA9"},
    {"cp cube.obj \"$n.obj\"; cleave info \"$n.obj\"", "a?b\xEF\xBF\xBD"
                                                       "c?d?\xC3\xA9"},
    {"cp cube.obj \"$n.obj\"; cleave info \"$n.obj\" --json", "a\\u009Bb\xEF\xBF\xBD"
                                                              "c\\u007Fd\\u202E\xC3\xA9"},
    {"cleave render cube.obj --size 8x8 -o \"$n.png\"; cleave diff \"$n.png\" \"$n.png\" --junit -",
     "a?b\xEF\xBF\xBD"
     "c?d?\xC3\xA9"},
    {"cleave export cube.obj -o \"$n.obj\"; cat \"$n.obj\"", "mtllib a_b_c_d_\xC3\xA9.mtl"},
};

LOOP_TEST(no_kind_of_control_character_is_printed, COUNT_OF(name_printers))
{
    char line[512];
    snprintf(line, sizeof line, "%s { %s; } 2>&1", HOSTILE, name_printers[_i].line);
    test_bytes text = run(line).out;
    assert_contains(text, name_printers[_i].shown);
    ck_assert_ptr_null(strpbrk(text.data, "\x9B\x7F\xAE"));
}

// A sanitizer reserves terabytes of addresses.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#ifndef SANITIZED
TEST(many_threads_fit_a_limit_on_addresses)
{
    expect_success("r() { cleave render \"$ROOT\"/maps/machine.json \"$@\"; };"
                   "r --threads 1 -o one.png && ulimit -v 1048576 &&"
                   "r --threads 64 --stats -o many.png 2>log && cmp one.png many.png");
    assert_json(parse_json(test_read(test_path("log"))), "threads", "8");
}
#endif

#define TETRAHEDRON(size)                                                                          \
    "printf 'v 0 0 0\\nv " size " 0 0\\nv 0 " size " 0\\nv 0 0 " size "\\n"                        \
    "f 1 3 2\\nf 1 2 4\\nf 1 4 3\\nf 2 3 4\\n' >t.obj && cleave render t.obj --size 64x48 "

TEST(a_model_of_any_size_is_drawn_or_refused_and_never_blank)
{
    expect_success(TETRAHEDRON("1") "-o usual.png");
    expect_success(TETRAHEDRON("1e-33") "&& cleave diff usual.png t.png --max-pixels 2");
    expect_success(TETRAHEDRON("5e37") "&& cleave diff usual.png t.png --max-pixels 2");
    expect_failure(TETRAHEDRON("1e-37"), "measures 1.73205e-37 across");
    expect_failure(TETRAHEDRON("1e38"), "measures 1.73205e+38 across");
    expect_failure(TETRAHEDRON("1e-50"), "all its vertices are the same");
}
