#include "shell.h"

#include "base/image.h"

#include <cleave/export.h>

// A grey picture 6 pixels high, in which (2, 1) and (4, 3) are redder by `change` and half that.
static void save(const char *name, int width, int change)
{
    clv_image image = test_image(width, 6);
    memset(image.pixels, 100, (size_t)image.pitch * 6);
    clv_image_pixel(&image, 2, 1)[0] += change;
    clv_image_pixel(&image, 4, 3)[0] += change / 2;
    assert_ok(clv_png_save(test_context(), &image, test_path(name), &test_error));
}

static void save_pair(int change)
{
    save("a.png", 8, 0);
    save("b.png", 8, change);
}

// One picture that is the same, one that differs, one that is new and one that is gone.
static void save_folders(void)
{
    expect_success(
        "mkdir -p want/deep got/deep got/fresh && echo x | tee got/notes.txt got/._a.png");
    save("want/same.PNG", 8, 0);
    save("got/same.PNG", 8, 0);
    save("want/deep/changed.png", 8, 0);
    save("got/deep/changed.png", 8, 10);
    save("got/fresh/new.png", 8, 0);
    save("want/gone.png", 8, 0);
}

TEST(equal_pictures_pass)
{
    save_pair(0);
    json_t *result = parse_json(expect_success("cleave diff a.png b.png --json").out);
    assert_json(result, "pixels", "0");
    assert_json(result, "max", "0");
    assert_json(result, "box", "null");
}

TEST(a_difference_has_a_count_a_size_a_box_and_a_picture)
{
    save_pair(10);
    json_t *result = parse_json(expect_status(1, "cleave diff a.png b.png --json -o d.png").out);
    assert_json(result, "pixels", "2");
    assert_json(result, "max", "10");
    assert_json(result, "box", "[2,1,3,3]");
    clv_image panels = read_picture("d.png");
    assert_pixel(panels, panels.width - 8 + 2, 1, 255, 0, 0);
    ck_assert_str_eq(expect_status(1, "cleave diff a.png b.png").out.data,
                     "differs: b.png: 2 pixels differ, by up to 10, in the 3x3 box at 2,1\n");
}

TEST(the_default_is_exact)
{
    save_pair(1);
    expect_status(1, "cleave diff a.png b.png");
}

TEST(each_allowance_includes_its_limit)
{
    save_pair(10);
    expect_status(1, "cleave diff a.png b.png --tolerance 9");
    expect_success("cleave diff a.png b.png --tolerance 10");
    expect_status(1, "cleave diff a.png b.png --max-pixels 1");
    expect_success("cleave diff a.png b.png --max-pixels 2");
    expect_success("cleave diff a.png b.png --tolerance 5 --max-pixels 1");
}

TEST(another_size_never_passes)
{
    save("a.png", 8, 0);
    save("b.png", 9, 0);
    assert_contains(
        expect_status(1, "cleave diff a.png b.png --tolerance 255 --max-pixels 999").out,
        "the size is 9x6, not 8x6");
}

TEST(a_picture_that_cannot_be_read_is_an_error_and_not_a_difference)
{
    save_pair(0);
    expect_failure("cleave diff a.png absent.png", "absent.png");
    expect_failure("cleave diff absent.png a.png", "absent.png");
    expect_failure("head -c 60 a.png >cut.png; cleave diff a.png cut.png --update", "cut.png");
    expect_failure("cleave diff a.png .", "two pictures or two folders");
    expect_failure("cleave diff a.png b.png -o ./a.png", "is being compared");
    expect_success("cmp a.png b.png");
}

TEST(update_replaces_or_makes_the_expected_file)
{
    save_pair(10);
    expect_success("cleave diff a.png b.png --update && cmp a.png b.png &&"
                   "cleave diff new.png b.png --update && cmp new.png b.png");
    expect_failure("cleave diff new.jpg b.png --update", "cannot copy a .png file to a .jpg name");
}

TEST(update_keeps_a_picture_that_is_within_the_tolerance)
{
    save_pair(2);
    expect_success("cleave diff a.png b.png --update --tolerance 2 && ! cmp -s a.png b.png");
}

TEST(folders_list_what_differs_is_new_or_is_missing)
{
    save_folders();
    ck_assert_str_eq(
        expect_status(1, "cleave diff want/ got").out.data,
        "differs: deep/changed.png: 2 pixels differ, by up to 10, in the 3x3 box at 2,1\n"
        "new: fresh/new.png: there is no expected picture; --update adds it\n"
        "missing: gone.png: there is no actual picture\n"
        "1 passed, 3 failed\n");
    json_t *result = parse_json(expect_status(1, "cleave diff want got --json").out);
    assert_json(result, "failed", "3");
    assert_json(json_array_get(json_object_get(result, "files"), 3), "name", "\"same.PNG\"");
}

TEST(folders_get_a_picture_of_each_difference_which_the_next_run_skips)
{
    save_folders();
    test_bytes first = expect_status(1, "cleave diff want got -o got/marks").out;
    ck_assert(test_same_bytes(first, expect_status(1, "cleave diff want got -o got/marks").out));
    ck_assert_str_eq(expect_success("find got/marks -type f").out.data,
                     "got/marks/deep/changed.png\n");
}

TEST(update_copies_into_a_folder_and_deletes_nothing)
{
    save_folders();
    assert_contains(expect_status(1, "cleave diff want got --update").out,
                    "1 passed, 1 failed, 2 updated\n");
    assert_contains(expect_success("rm want/gone.png && cleave diff want got").out,
                    "3 passed, 0 failed\n");
    expect_success("cleave diff first/time got --update && cleave diff first/time want");
}

TEST(folders_compare_webp_too)
{
    expect_success(
        "mkdir want got; r() { cleave render \"$ROOT\"/maps/cycle.json --size 16x16 \"$@\"; };"
        "r -o want/a.webp && r --background red -o got/a.webp");
    assert_contains(expect_status(1, "cleave diff want got").out, "differs: a.webp");
}

TEST(folders_with_no_pictures_do_not_pass)
{
    expect_failure("mkdir want got; cleave diff want got", "no pictures");
    expect_failure("cleave diff absent got", "absent: cannot read");
}

TEST(junit_has_each_picture_and_one_bad_file_stops_nothing)
{
    save_folders();
    save("got/<a&\"b\x01\xE9>.png", 8, 0);
    test_outcome outcome =
        run("echo junk | tee want/bad.png >got/bad.png; cleave diff want got --junit report.xml");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "want/bad.png");
    test_outcome query = expect_success(
        "xmllint --xpath 'concat(//@tests, //@failures, //@errors, count(//testcase),"
        "count(//failure), count(//error), //testcase[1]/@name)' report.xml");
    assert_contains(query.out, "641641<a&\"b?\xEF\xBF\xBD>.png");
}

TEST(an_expected_picture_that_is_a_broken_link_does_not_pass)
{
    expect_success("mkdir a b && cleave render cube.obj --size 8x8 -o a/x.png && cp a/x.png b &&"
                   "ln -s nowhere a/lost.png");
    assert_contains(expect_status(1, "cleave diff a b").out, "missing: lost.png");
}
