// Small scenes whose cameras and layers would multiply them past any memory.
#include "kit.h"
#include "support/picture.h"

#include <stdio.h>

static void assert_past_limit(bool succeeded, const char *words)
{
    ck_assert(!succeeded);
    ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
    assert_contains(test_error.message, words);
}

static void assert_capture_refused(clv_scene *scene, const char *words)
{
    assert_ok(clv_compile(scene, NULL, &test_error));
    clv_frame *frame = clv_frame_create(test_context(), &test_error);
    clv_view view = clv_view_default();
    assert_past_limit(clv_frame_capture(frame, scene, &view, &test_error), words);
    clv_frame_destroy(frame);
}

TEST(the_textures_that_cameras_draw_share_a_limit)
{
    assert_capture_refused(kit_load("{'cameras': [{'texture': 'a', 'size': [16384, 16384]},"
                                    "{'texture': 'b', 'size': [16384, 16384]}], 'nodes': ["
                                    "{'shape': 'box', 'material': {'texture': '@a'}},"
                                    "{'shape': 'box', 'material': {'texture': '@b'}}]}"),
                           "texels");
}

TEST(an_object_counts_in_each_of_its_layers)
{
    clv_scene *scene = kit_load("{'nodes': [{'name': 'box', 'shape': 'box'}]}");
    for (int i = CLV_LAYER_UI + 1; i < CLV_MAX_LAYERS; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        clv_layer layer = clv_layer_default();
        layer.name = name;
        assert_ok(clv_layer_define(scene, &layer, &test_error) != CLV_NONE);
    }
    clv_node_id box = kit_id(scene, "box");
    clv_node node = *kit_node(scene, "box");
    node.name = NULL;
    node.layers = CLV_ALL_LAYERS;
    assert_ok(clv_node_set(scene, box, &node, &test_error));
    for (int doubling = 0; doubling < 17; doubling++)
        assert_ok(clv_node_copy(scene, box, box, &test_error) != CLV_NONE);
    assert_past_limit(clv_compile(scene, NULL, &test_error), "each of their layers");
}
