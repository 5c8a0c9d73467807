#include "import/cache.h"
#include "import/import.h"
#include "import/text.h"
#include "kit.h"

#include <stdio.h>
#include <stdlib.h>

static void assert_as_strtod(const char *text)
{
    char *expected_end;
    double expected = strtod(text, &expected_end), actual = 0;
    const char *end = clv_parse_number(text, &actual);
    ck_assert_msg(end == expected_end && actual == expected &&
                      !signbit(actual) == !signbit(expected),
                  "%s gave %a, not %a", text, actual, expected);
}

TEST(numbers_round_as_the_c_library_does)
{
    static const char *const odd[] = {".5",
                                      "+.5",
                                      "3.",
                                      "-0",
                                      "1e-05",
                                      "1E+3",
                                      "007",
                                      "1e",
                                      "2e+x",
                                      "1e400",
                                      "1e-400",
                                      "4.9e-324",
                                      "9007199254740993",
                                      "-inf",
                                      "1e99999999999999999999",
                                      "0.000000000000000000000000000001234567890123456789"};
    for (int i = 0; i < COUNT(odd); i++)
        assert_as_strtod(odd[i]);
    uint64_t seed = 5;
    for (int i = 0; i < 5000; i++) {
        char text[80];
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", (int)(test_random(&seed) % 25),
                 ldexp(test_uniform(&seed, -1, 1), (int)(test_random(&seed) % 120) - 60));
        assert_as_strtod(text);
    }
}

TEST(what_is_not_a_number_is_not_read)
{
    static const char *const words[] = {"", "-", ".", "e5", "x1", " 1"};
    double number;
    int64_t whole;
    for (int i = 0; i < COUNT(words); i++)
        ck_assert(!clv_parse_number(words[i], &number) && !clv_parse_integer(words[i], &whole));
    ck_assert_ptr_null(clv_parse_integer("9223372036854775808", &whole));
}

static const char *const spellings[] = {"Maps/Brick Wall.PNG",
                                        "maps\\brick wall.png",
                                        "./MAPS/Brick%20Wall.PNG",
                                        "Maps\\\\Brick Wall.PNG",
                                        "C:\\art\\Maps\\Brick Wall.png",
                                        "/gone/maps/Brick Wall.PNG",
                                        "file:///C:/art/Maps/Brick%20Wall.PNG"};

static bool find_uri(const char *uri, clv_path *found)
{
    clv_load_cache cache = {0};
    clv_load load = {.context = test_context(), .path = test_path("m.obj"), .cache = &cache};
    bool exists = clv_load_find_uri(&load, uri, found);
    clv_load_cache_free(load.context, &cache);
    return exists;
}

LOOP_TEST(a_path_is_found_however_it_was_written, COUNT(spellings))
{
    make_folder("Maps");
    test_write_text("Maps/Brick Wall.PNG", "wall");
    clv_path found;
    ck_assert(find_uri(spellings[_i], &found));
    ck_assert_str_eq(test_read(found.text).data, "wall");
}

TEST(the_very_name_wins_over_another_spelling)
{
    test_write_text("A.png", "upper");
    test_write_text("a.png", "lower");
    test_write_text("100%25.png", "percent");
    const char *cases[][2] = {
        {"a.png", "lower"}, {"A.png", "upper"}, {"a.PNG", "upper"}, {"100%25.png", "percent"}};
    clv_path found;
    for (int i = 0; i < COUNT(cases); i++) {
        ck_assert(find_uri(cases[i][0], &found));
        ck_assert_str_eq(test_read(found.text).data, cases[i][1]);
    }
    ck_assert(!find_uri("b.png", &found));
    ck_assert_str_eq(found.text, test_path("b.png"));
}
