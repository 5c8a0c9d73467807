// Bad scenes, and what is said of them.
#include "kit.h"
#include "support/bytes.h"
#include "support/program.h"

#include <stdio.h>
#include <stdlib.h>

#define NODE(keys) "{'nodes': [{}, {" keys "}]}"

typedef struct fault {
    const char *text, *message;
} fault;

// An editor that has the schema marks these too.
static const fault bad_forms[] = {
    {"[1]", "expected an object, found a list of 1"},
    {"{'cleave': 2}", "cleave: only version 1"},
    {"{'up': 'w'}", "up: \"w\" is not one of x, y, z"},
    {"{'nodes': {}}", "nodes: expected a list, found an object"},
    {"{'nodes': [null]}", "nodes[0]: expected an object, found null"},
    {"{'materials': {'m': {'opacity': 50}}}", "materials.m.opacity: must be from 0 to 1, not 50"},
    {"{'materials': {'m': {'opacity': '0.5'}}}", "opacity: expected a number, found \"0.5\""},
    {"{'materials': {'m': {'color': [255, 0, 0]}}}", "materials.m.color[0]: must be from 0 to 1"},
    {"{'materials': {'m': {'color': '#12'}}}", "color: \"#12\" is not a colour"},
    {"{'materials': {'m': {'unlit': 1}}}", "unlit: expected true or false, found 1"},
    {"{'layers': {'a': {'opaque': {'sort': 'z'}}}}", "layers.a.opaque.sort: \"z\" is not one of"},
    {"{'layers': {'a': {'sort': 'direct'}}}", "layers.a: the sort \"direct\" is for views"},
    {"{'lights': [{'range': -1}]}", "lights[0].range: must be 0 or more, not -1"},
    {"{'cameras': [{'fov': 180}]}", "cameras[0]: fov must be above 0 and below 180"},
    {"{'cameras': [{'texture': 'a', 'size': [1, 16385]}]}", "cameras[0].size: "},
    {NODE("'polygon': [[0, 0, 0], [1, 0, 0]]"), "nodes[1].polygon: needs 3 vertices, has 2"},
    {NODE("'line': [[0, 0, 0], [1, null, 0]]"), "nodes[1].line[1][1]: expected a number"},
    {NODE("'line': [0, 0, 0]"), "nodes[1].line[0]: expected [x, y, z], found 0"},
    {NODE("'shape': 'box', 'point': [0, 0, 0]"), "nodes[1]: has both \"point\" and \"shape\""},
    {NODE("'shape': 'cone', 'segments': 2"), "segments: must be from 3 to 1024"},
    {NODE("'lathe': [[1, 0], [-1, 1]]"), "lathe[1]: the radius -1 is negative"},
    {NODE("'bucket': 256"), "bucket: must be from 0 to 255"},
    {NODE("'order': 1.5"), "order: expected a whole number, found 1.5"},
    {NODE("'layer': []"), "layer: needs at least one layer"},
    {NODE("'children': [{'keys': [{}]}]"), "nodes[1].children[0].keys[0]: a key needs a \"time\""},
};

static const fault bad_meanings[] = {
    {"{\n'nodes': [\n{},]}", "line 3, column 4: "},
    {"{'nodes': [{'shape': 'bo", "line 1, column 24: premature end"},
    {"{'up': 'y' , \r\n}", "no comma may follow"},
    {"{'up': 'y' // or z\n}", "JSON has no comments"},
    {"\xFF\xFE{", "save the file as UTF-8"},
    {"{'up': 'y', 'up': 'z'}", "duplicate object key"},
    {"{'up': [NaN, 0, 0]}", "line 1"},
    {"{'up': [0, 0, 0]}", "up: the direction must not be zero"},
    {"{'asset': {'version': '2.0'}}", "this is glTF"},
    {"{'cameras': [{'eye': [0, 0, 0]}]}", "cameras[0]: the camera looks at its own eye"},
    {NODE("'point': [1e39, 0, 0]"), "nodes[1].point[0]: expected a finite number"},
    {NODE("'point': [1, 2]"), "nodes[1].point: expected [x, y, z], found a list of 2"},
    {NODE("'material': 'gold'"), "nodes[1].material: there is no material \"gold\""},
    {NODE(TRIANGLE ", 'uv': [[0, 0]]"), "uv: needs one [u, v] for each of 3 vertices, has 1"},
    {NODE(TRIANGLE ", 'colors': ['red']"), "colors: needs one colour for each of 3 vertices"},
    {NODE(TRIANGLE ", 'extrude': [1, 1, 0]"), "extrude: must lead out of the polygon's plane"},
    {NODE("'keys': [{'time': 2}, {'time': 1}]"), "keys[1].time: 1 is earlier than"},
    {NODE("'model': 'gone.obj'"), "gone.obj: cannot be read"},
    {NODE("'model': 'bad.json'"), "includes itself"},
};

static void assert_refused(const char *text, const char *message)
{
    clv_scene *scene = kit_scene();
    const char *path = kit_write("bad.json", text);
    ck_assert_uint_eq(clv_scene_load(scene, CLV_ROOT, path, NULL, &test_error), CLV_NONE);
    assert_contains(test_error.message, "bad.json: ");
    assert_contains(test_error.message, message);
    ck_assert_int_ne(test_error.code, CLV_ERROR_ARGUMENT);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_NODES), 1);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_LAYERS), CLV_LAYER_UI + 1);
}

LOOP_TEST(a_value_of_the_wrong_form_is_named_by_its_place, CLV_COUNT_OF(bad_forms))
{
    assert_refused(bad_forms[_i].text, bad_forms[_i].message);
}

LOOP_TEST(a_scene_that_makes_no_sense_is_refused_with_the_cause, CLV_COUNT_OF(bad_meanings))
{
    assert_refused(bad_meanings[_i].text, bad_meanings[_i].message);
}

TEST(the_schema_refuses_each_wrong_form)
{
    for (size_t i = 0; i < CLV_COUNT_OF(bad_forms); i++) {
        char name[32];
        snprintf(name, sizeof name, "%zu.json", i);
        kit_write(name, bad_forms[i].text);
    }
    test_outcome run = test_shell("python3 \"$ROOT\"/tests/json/validate.py *.json | wc -l");
    ck_assert_msg(strtoul(run.out.data, NULL, 10) == CLV_COUNT_OF(bad_forms), "%s%s", run.out.data,
                  run.err.size ? run.err.data : "");
}

static const fault doubts[] = {
    {"{'Nodes': []}", "Nodes: unknown key; did you mean \"nodes\"?"},
    {"{'materials': {'m': {'colour': 'red'}}}", "materials.m.colour: unknown key; did you mean"},
    {"{'layers': {'a': {'opaque': {'srot': 1}}}}", "opaque.srot: unknown key; did you mean \"sort"},
    {"{'lights': [{'watts': 60}]}", "lights[0].watts: unknown key"},
    {"{'cameras': [{'iso': 60}]}", "cameras[0].iso: unknown key"},
    {"{'cameras': [{'size': [8, 8]}]}", "cameras[0].size: has no effect"},
    {"{'materials': {'m': {'texture': 'gone.png'}}}", "gone.png"},
    {"{'materials': {'m': {'texture': '@tv'}}}", "no camera draws the texture \"@tv\""},
    {NODE("'keys': [{'time': 0, 'move': 1}]"), "nodes[1].keys[0].move: unknown key"},
    {NODE("'shape': 'box', 'size': 2"), "nodes[1].size: has no effect"},
    {NODE("'layer': 'shadow'"), "nodes[1].layer: the layer \"shadow\" is not defined"},
    {NODE("'polygon': [[0, 0, 0], [1, 1, 1], [2, 2, 2]]"), "nodes[1].polygon: has no area"},
    {NODE("'polygon': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]"), "edges cross each other"},
    {NODE("'polygon': [[0, 0, 0], [3, 0, 0], [0, 1, 0], [1, 1, 0]]"), "edges cross each other"},
};

LOOP_TEST(what_is_doubtful_gets_a_warning, CLV_COUNT_OF(doubts))
{
    assert_only_warning(kit_load_file(kit_write("odd.json", doubts[_i].text)), doubts[_i].message);
}

static const char *repeated(const char *before, const char *opening, const char *closing, int count,
                            const char *after)
{
    test_bytes text = {0};
    clv_writer out = test_writer(&text);
    for (int i = -1; i <= 2 * count; i++) {
        const char *part = i < 0 ? before : i < count ? opening : i < 2 * count ? closing : after;
        assert_ok(out.write(out.user, part, strlen(part), &test_error));
    }
    return text.data;
}

TEST(a_mistake_that_repeats_is_listed_a_hundred_times)
{
    const char *text = repeated("{'nodes': [", "{'x': 1},", "", 5000, "{}]}");
    const clv_scene *scene = kit_load_file(kit_write("odd.json", text));
    ck_assert_uint_eq(clv_scene_count(scene, CLV_WARNINGS), 101);
    assert_contains(clv_scene_name(scene, CLV_WARNINGS, 100), "only the first 100");
}

TEST(nodes_nest_to_the_limit_and_no_further)
{
    // The deepest values of a node are those of its keys.
    const char *opening = "{'keys': [{'time': 0, 'translate': [0, 0, 0]}], 'children': [";
    kit_load(repeated("{'nodes': [", opening, "]}", 1020, "]}"));
    for (int levels = 1024; levels < 200000; levels *= 10) {
        assert_refused(repeated("{'nodes': [", "{'children': [", "]}", levels, "]}"),
                       "1020 levels");
        ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
    }
}

TEST(a_file_cut_anywhere_is_refused)
{
    test_bytes whole = test_read("tests/json/every-key.json");
    for (size_t size = 1; size + 1 < whole.size; size += 37) {
        const char *path = test_write("cut.json", whole.data, size);
        ck_assert(clv_scene_load(kit_scene(), CLV_ROOT, path, NULL, &test_error) == CLV_NONE);
        assert_contains(test_error.message, "cut.json: line ");
    }
}
