// The schema, the manual and the reader must agree, and the sample scenes must suit them all.
#include "kit.h"
#include "support/fixture.h"
#include "support/program.h"

#include <glob.h>
#include <jansson.h>
#include <stdio.h>

TEST(the_schema_accepts_every_sample)
{
    test_outcome run = test_shell(
        "cd \"$ROOT\" && python3 tests/json/validate.py maps/*.json tests/json/*.json 2>&1");
    ck_assert_msg(run.status == 0, "%s", run.out.data);
}

TEST(every_sample_loads_without_a_warning)
{
    glob_t samples;
    ck_assert_int_eq(glob("maps/*.json", 0, NULL, &samples), 0);
    for (size_t i = 0; i < samples.gl_pathc; i++)
        ck_assert_pstr_eq(clv_scene_name(kit_load_file(samples.gl_pathv[i]), CLV_WARNINGS, 0),
                          NULL);
    globfree(&samples);
}

// Returns how many there are.
// NOLINTNEXTLINE(misc-no-recursion): the schema is a few levels deep.
static size_t assert_keys_appear(json_t *schema, const char *text, const char *quote)
{
    size_t count = 0;
    const char *key;
    json_t *part;
    json_object_foreach(json_object_get(schema, "properties"), key, part) {
        char quoted[64];
        snprintf(quoted, sizeof quoted, "%s%s%s", quote, key, quote);
        ck_assert_msg(strstr(text, quoted), "%s is missing", quoted);
        count++;
    }
    json_object_foreach(schema, key, part)
        count += assert_keys_appear(part, text, quote);
    return count;
}

TEST(every_key_of_the_schema_is_tested_and_documented)
{
    json_t *schema = json_load_file("docs/scene.schema.json", JSON_REJECT_DUPLICATES, NULL);
    test_outcome tested =
        test_shell("cd \"$ROOT/tests/json\" && cat every-key.json clips.json inside.json");
    ck_assert_uint_gt(assert_keys_appear(schema, tested.out.data, "\""), 80);
    test_bytes scenes = test_read("docs/scene-format.md"),
               materials = test_read("docs/materials.md");
    char *manual = test_lend(scenes.size + materials.size + 1);
    snprintf(manual, scenes.size + materials.size + 1, "%s%s", scenes.data, materials.data);
    assert_keys_appear(schema, manual, "`");
    json_decref(schema);
}
