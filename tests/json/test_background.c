// The background that a picture gets when nobody chose one.
#include "kit.h"
#include "support/bytes.h"
#include "support/picture.h"

#include <cleave/export.h>
#include <stdio.h>

enum { WHITE = 255, DARK = 64 };

#define POINTS "'point': [[0, 0, 0], [1, 0, 0]]"

static const struct {
    const char *keys, *node;
    clv_shade shade;
    int background;
} cases[] = {
    {"", POINTS, CLV_SHADE_LIT, DARK},
    {"", POINTS ", 'colors': ['#f0f0f0', 'ivory']", CLV_SHADE_LIT, DARK},
    {"", "'line': [[0, 0, 0], [1, 0, 0]]", CLV_SHADE_LIT, DARK},
    {"", "'shape': 'box'", CLV_SHADE_UNLIT, DARK},
    {"", "'shape': 'box', 'material': {'unlit': true}", CLV_SHADE_LIT, DARK},
    {"", "'shape': 'box', 'material': {'emissive': '#ccc'}", CLV_SHADE_LIT, DARK},
    {"", "'shape': 'box', 'material': {'color': 'red', 'blend': 'add'}", CLV_SHADE_LIT, DARK},
    {"'lights': [{'type': 'ambient'}],", "'shape': 'box'", CLV_SHADE_LIT, DARK},
    {"'background': 'white',", POINTS, CLV_SHADE_LIT, WHITE},
    {"", POINTS ", 'colors': ['white', 'red']", CLV_SHADE_LIT, WHITE},
    {"", POINTS ", 'children': [{'shape': 'box'}]", CLV_SHADE_LIT, WHITE},
    {"", "'shape': 'box'", CLV_SHADE_LIT, WHITE},
    {"", "'shape': 'box'", CLV_SHADE_HEADLIGHT, WHITE},
    {"", "'shape': 'box', 'material': {'color': 'yellow'}", CLV_SHADE_UNLIT, WHITE},
    {"", "'shape': 'box', 'material': {'texture': 'red.png'}", CLV_SHADE_UNLIT, WHITE},
    {"", TRIANGLE ", 'material': {'back': {'color': 'red'}}", CLV_SHADE_UNLIT, WHITE},
};

static clv_scene *compiled(clv_scene *scene)
{
    assert_ok(clv_compile(scene, NULL, &test_error));
    return scene;
}

static void assert_background(const clv_scene *scene, const clv_view *view, int grey)
{
    assert_pixel(test_render(scene, view), 0, 0, grey, grey, grey);
}

LOOP_TEST(the_background_is_dark_only_if_all_would_vanish_on_white, CLV_COUNT_OF(cases))
{
    char text[512];
    kit_write_texture("red.png");
    snprintf(text, sizeof text, "{%s 'nodes': [{%s}]}", cases[_i].keys, cases[_i].node);
    const clv_scene *scene = compiled(kit_load(text));
    clv_view view = stage_view(NULL);
    view.shade = cases[_i].shade;
    assert_background(scene, &view, cases[_i].background);

    test_bytes figure = {0}, stored = {0};
    assert_ok(clv_svg_write(scene, &view, NULL, test_writer(&figure), &test_error));
    ck_assert((strstr(figure.data, "#404040") != NULL) == (cases[_i].background == DARK));
    assert_ok(clv_scene_save(scene, test_writer(&stored), &test_error));
    scene = compiled(kit_load_file(test_write("stored.clv", stored.data, stored.size)));
    assert_background(scene, &view, cases[_i].background);

    view.background = &(clv_color){1, 1, 1, 1};
    assert_background(scene, &view, WHITE);
}

TEST(white_faces_with_outlines_keep_white_paper)
{
    clv_view view = stage_view(NULL);
    view.outline.edges = CLV_EDGES_ALL;
    assert_background(compiled(kit_load("{'nodes': [{'shape': 'box'}]}")), &view, WHITE);
}

TEST(a_model_that_is_clear_throughout_is_shown_unless_a_scene_includes_it)
{
    kit_write("clear.mtl", "newmtl a\nKd 1 0 0\nd 0\n");
    const char *path =
        kit_write("clear.obj", "mtllib clear.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const clv_scene *scene = kit_load_file(path);
    assert_only_warning(scene, "opacity");
    ck_assert_float_eq(kit_material(scene, "clear.obj").color.a, 1);
    scene = kit_load("{'nodes': [{'name': 'proxy', 'model': 'clear.obj'}]}");
    ck_assert_float_eq(kit_material(scene, "proxy").color.a, 0);
}
