// Scenes that include models and other scenes.
#include "kit.h"

#include <stdio.h>

TEST(a_material_replaces_a_models_own_in_that_instance_alone)
{
    kit_write("part.json", "{'materials': {'m': {'color': 'blue'}}, "
                           "'nodes': [{'shape': 'box', 'material': 'm'}]}");
    kit_write("red.json", "{'nodes': [{'model': 'part.json', 'material': {'color': 'red'}}]}");
    const clv_scene *scene =
        kit_load("{'materials': {'m': {'color': 'lime'}}, 'nodes': ["
                 "{'name': 'red', 'model': 'red.json'}, {'name': 'again', 'model': 'red.json'},"
                 "{'name': 'own', 'model': 'part.json'},"
                 "{'material': 'm', 'children': [{'name': 'heir', 'model': 'red.json'}]}]}");
    ck_assert_float_eq(kit_material(scene, "red").color.r, 1);
    ck_assert_float_eq(kit_material(scene, "again").color.r, 1);
    ck_assert_float_eq(kit_material(scene, "own").color.b, 1);
    ck_assert_float_eq(kit_material(scene, "heir").color.g, 1);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_MESHES), 1);
}

TEST(the_includer_keeps_the_picture_its_settings_and_its_layers)
{
    kit_write("part.json", "{'up': 'z', 'layers': {'a': {'order': 1, 'sort': 'fixed'}}, "
                           "'cameras': [{}, {'texture': 'tv'}], 'lights': [{}]}");
    const clv_scene *scene =
        kit_load("{'layers': {'a': {'order': 2}}, 'materials': {'m': {'texture': '@tv'}}, "
                 "'nodes': [{'model': 'part.json'}, {'model': 'part.json'}]}");
    ck_assert(scene->settings.up.y == 1 && !scene->settings.use_cameras);
    ck_assert(scene->cameras.items[0].standby && !scene->cameras.items[1].standby);
    const clv_pass *pass = &scene->layers.items[CLV_LAYER_UI + 1].opaque;
    ck_assert(pass->order == 2 && pass->sort == CLV_SORT_FIXED);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_LIGHTS), 2);
}

// Scene n includes scene n + 1, once or twice, and the last is a sphere. Returns the first's path.
static const char *write_chain(int includes, bool twice)
{
    char name[32], text[128];
    const char *path = NULL;
    for (int i = includes; i >= 0; i--) {
        if (i == includes)
            snprintf(text, sizeof text, "{'nodes': [{'shape': 'sphere', 'segments': 256}]}");
        else if (twice)
            snprintf(text, sizeof text, "{'nodes': [{'model': '%s'}, {'model': '%s'}]}", name,
                     name);
        else
            snprintf(text, sizeof text, "{'nodes': [{'model': '%s'}]}", name);
        snprintf(name, sizeof name, "%d.json", i);
        path = kit_write(name, text);
    }
    return path;
}

static void assert_past_limit(const char *path, const char *limit)
{
    ck_assert(clv_scene_load(kit_scene(), CLV_ROOT, path, NULL, &test_error) == CLV_NONE);
    ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
    assert_contains(test_error.message, "/0.json: ");
    assert_contains(test_error.message, limit);
}

TEST(scenes_include_each_other_to_the_limit_and_no_further)
{
    kit_load_file(write_chain(CLV_MAX_NESTING - 1, false));
    assert_past_limit(write_chain(CLV_MAX_NESTING + 1, false), "4096 levels");
}

TEST(includes_that_double_are_stopped_by_the_limit_of_triangles)
{
    assert_past_limit(write_chain(40, true), "2 billion");
}
