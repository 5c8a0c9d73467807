#include "kit.h"

#include "support/bytes.h"
#include "support/fixture.h"
#include "support/picture.h"

#include <cleave/export.h>

clv_scene *kit_scene(void)
{
    return test_stage()->scene;
}

const char *kit_write(const char *name, const char *text)
{
    size_t size = strlen(text);
    char *json = test_lend(size);
    for (size_t i = 0; i < size; i++)
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return test_write(name, json, size);
}

clv_scene *kit_load_file(const char *path)
{
    clv_scene *scene = kit_scene();
    assert_ok(clv_scene_load(scene, CLV_ROOT, path, NULL, &test_error) != CLV_NONE);
    return scene;
}

clv_scene *kit_load(const char *text)
{
    clv_scene *scene = kit_load_file(kit_write("scene.json", text));
    ck_assert_pstr_eq(clv_scene_name(scene, CLV_WARNINGS, 0), NULL);
    return scene;
}

const char *kit_write_texture(const char *name)
{
    test_bytes png = {0};
    clv_image texel = {(uint8_t[4]){255, 0, 0, 255}, 1, 1, 4, CLV_RGBA};
    assert_ok(clv_png_write(test_context(), &texel, test_writer(&png), &test_error));
    return test_write(name, png.data, png.size);
}

clv_node_id kit_id(const clv_scene *scene, const char *node)
{
    clv_node_id id = clv_scene_find(scene, CLV_NODES, node);
    ck_assert_msg(id != CLV_NONE, "there is no node %s", node);
    return id;
}

const clv_node *kit_node(const clv_scene *scene, const char *node)
{
    return &scene->nodes.items[kit_id(scene, node)].def;
}

const clv_mesh *kit_mesh(const clv_scene *scene, const char *node)
{
    return clv_scene_mesh(scene, kit_node(scene, node)->mesh);
}

clv_material kit_material(const clv_scene *scene, const char *node)
{
    const clv_scene_node *nodes = scene->nodes.items;
    clv_node_id id = kit_id(scene, node);
    while (nodes[id].def.mesh == CLV_NONE)
        id = nodes[id].first_child;
    while (id != CLV_ROOT && nodes[id].def.material == CLV_NONE)
        id = nodes[id].parent;
    clv_material material = clv_material_default();
    clv_material_get(scene, nodes[id].def.material, &material);
    return material;
}

void assert_contains(const char *text, const char *words)
{
    ck_assert_msg(text && strstr(text, words), "expected \"%s\" in: %s", words, text ? text : "");
}

void assert_only_warning(const clv_scene *scene, const char *words)
{
    assert_contains(clv_scene_name(scene, CLV_WARNINGS, 0), words);
    ck_assert_pstr_eq(clv_scene_name(scene, CLV_WARNINGS, 1), NULL);
}
