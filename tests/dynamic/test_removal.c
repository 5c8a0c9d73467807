// Removing meshes and textures, and changing and reading textures.
#include "scene/level.h"
#include "scene/scene.h"
#include "support/edit.h"
#include "support/picture.h"
#include "support/test.h"

#include <cleave/import.h>
#include <malloc.h>

static clv_mesh_id add_triangle(clv_scene *scene, const char *name)
{
    clv_mesh_def def = clv_mesh_def_default();
    def.name = name;
    def.dynamic = true;
    def.vertex_count = 3;
    def.positions = (const float[]){-1, -1, 0, 1, -1, 0, 0, 1, 0};
    return clv_mesh_add(scene, &def, &test_error);
}

TEST(what_is_in_use_cannot_be_removed)
{
    stage *s = test_stage();
    clv_texture_id texture = stage_chequer(s, 2, 2, RED(1), BLUE(1));
    EDIT_MATERIAL(s, stage_color(s, RED(1)), it.emissive_texture.texture = texture);
    clv_node_id node = stage_square(s, stage_at(XYZ(0, 0, 0)));
    clv_node_id copy = clv_node_copy(s->scene, node, CLV_ROOT, NULL);
    assert_ok(clv_node_remove(s->scene, node, &test_error));
    assert_fails(clv_mesh_remove(s->scene, 0, &test_error), CLV_ERROR_STATE, "node 2 draws it");
    assert_fails(clv_texture_remove(s->scene, texture, &test_error), CLV_ERROR_STATE,
                 "emissive_texture of material 0");
    EDIT_NODE(s, copy, it.mesh = CLV_NONE);
    EDIT_MATERIAL(s, 0, it.emissive_texture.texture = CLV_NONE);
    assert_ok(clv_mesh_remove(s->scene, 0, &test_error));
    assert_ok(clv_texture_remove(s->scene, texture, &test_error));
}

TEST(a_map_keeps_what_it_is_to_be_baked_with)
{
    stage *s = test_stage();
    clv_node_id map = clv_scene_load(s->scene, CLV_ROOT, "maps/atrium.map", NULL, &test_error);
    assert_ok(map != CLV_NONE && clv_node_remove(s->scene, map, &test_error));
    clv_mesh_id mesh = s->scene->levels.items->surfaces->mesh;
    assert_fails(clv_mesh_remove(s->scene, mesh, &test_error), CLV_ERROR_STATE, "baked");
}

TEST(a_stale_id_is_an_error_whatever_has_been_added_since)
{
    stage *s = test_stage();
    clv_image image = test_image(2, 2), copy;
    clv_mesh_def def = clv_mesh_def_default();
    clv_node node = clv_node_default();
    clv_material material = clv_material_default();
    node.mesh = add_triangle(s->scene, "gone");
    clv_texture_id texture = material.texture.texture = stage_chequer(s, 1, 1, RED(1), RED(1));
    assert_ok(clv_mesh_remove(s->scene, node.mesh, &test_error));
    assert_ok(clv_texture_remove(s->scene, texture, &test_error));
    for (int round = 0; round < 3; round++) {
        ck_assert_ptr_null(clv_scene_name(s->scene, CLV_MESHES, node.mesh));
        ck_assert_uint_eq(clv_scene_find(s->scene, CLV_MESHES, "gone"), CLV_NONE);
#define assert_stale(call) assert_fails(call, CLV_ERROR_ARGUMENT, "has been removed")
        assert_stale(clv_mesh_update(s->scene, node.mesh, &def, &test_error));
        assert_stale(clv_mesh_remove(s->scene, node.mesh, &test_error));
        assert_stale(clv_node_add(s->scene, CLV_ROOT, &node, &test_error) != CLV_NONE);
        assert_stale(clv_texture_update(s->scene, texture, &image, &test_error));
        assert_stale(clv_texture_read(s->scene, texture, &copy, &test_error));
        assert_stale(clv_texture_remove(s->scene, texture, &test_error));
        assert_stale(clv_material_add(s->scene, &material, &test_error) != CLV_NONE);
        add_triangle(s->scene, NULL);
        stage_chequer(s, 1, 1, RED(1), RED(1));
    }
}

TEST(ids_and_names_hold_through_any_order_of_removal)
{
    enum { COUNT = 400, NAMES = 7 };
    static const char *const names[NAMES] = {"", "a", "b", "c", "d", "e", "f"};
    bool is_there[COUNT] = {false};
    stage *s = test_stage();
    uint64_t seed = 1;
    for (uint32_t added = 0; added < COUNT;) {
        uint32_t id = (uint32_t)(test_random(&seed) % (added + 1));
        if (is_there[id]) {
            assert_ok(clv_mesh_remove(s->scene, id, &test_error));
            is_there[id] = false;
        } else if (test_random(&seed) % 4 == 0) {
            ck_assert_uint_eq(add_triangle(s->scene, names[added % NAMES]), added);
            is_there[added++] = true;
        }
        uint32_t lowest = 1;
        while (lowest < added && !is_there[lowest])
            lowest += NAMES;
        ck_assert_uint_eq(clv_scene_find(s->scene, CLV_MESHES, "a"),
                          lowest < added ? lowest : CLV_NONE);
    }
    ck_assert_uint_eq(clv_scene_count(s->scene, CLV_MESHES), COUNT);
    for (uint32_t id = 0; id < COUNT; id++)
        ck_assert_pstr_eq(clv_scene_name(s->scene, CLV_MESHES, id),
                          is_there[id] ? names[id % NAMES] : NULL);
}

// Once ids are no longer indices, every reader must go by the ids.
LOOP_TEST(a_file_loads_alike_after_removals_and_a_failed_load, 2)
{
    const char *path = _i ? "maps/atrium.map" : "maps/machine.json";
    clv_image pictures[2];
    for (int used = 0; used < 2; used++) {
        stage *s = test_stage();
        for (int i = 0; used && i < 500; i++)
            assert_ok(clv_mesh_remove(s->scene, add_triangle(s->scene, "a"), &test_error) &&
                      clv_texture_remove(s->scene, stage_chequer(s, 1, 1, RED(1), RED(1)), NULL));
        const char *bad = test_write_text("bad.json", "{\"nodes\": [{\"shape\": \"box\"}, 3]}");
        ck_assert_uint_eq(clv_scene_load(s->scene, CLV_ROOT, bad, NULL, NULL), CLV_NONE);
        ck_assert_uint_eq(clv_scene_count(s->scene, CLV_MESHES), used ? 500 : 0);
        assert_ok(clv_scene_load(s->scene, CLV_ROOT, path, NULL, &test_error) != CLV_NONE);
        stage_compile_without_trees(s);
        clv_view view = stage_view(NULL);
        pictures[used] = test_render(s->scene, &view);
    }
    assert_same_picture(pictures[0], pictures[1], "a new scene and a used one");
}
END_TEST

static void *count_bytes(void *user, void *block, size_t size)
{
    size_t *total = user;
    *total -= malloc_usable_size(block);
    block = size ? realloc(block, size) : (free(block), NULL);
    *total += malloc_usable_size(block);
    return block;
}

TEST(adding_and_removing_in_every_frame_keeps_memory_flat)
{
    size_t total = 0, early = 0;
    clv_context_def def = clv_context_def_default();
    def.thread_count = 1;
    def.reallocate = count_bytes;
    def.user = &total;
    clv_context *context = clv_context_create(&def, NULL);
    stage *s = stage_create(context);
    stage_color(s, RED(0.5F));
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    clv_renderer *renderer = clv_renderer_create(context, NULL);
    clv_camera camera = stage_camera(XYZ(0, 0, 3), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    clv_image image = test_image(8, 8);
    clv_node node = clv_node_default();
    for (int frame = 0; frame < 2000; frame++) {
        node.mesh = add_triangle(s->scene, "spark");
        clv_node_id id = clv_node_add(s->scene, CLV_ROOT, &node, NULL);
        clv_texture_id texture = clv_texture_add(s->scene, "label", &image, NULL);
        stage_require(s, clv_render(renderer, s->scene, &view, &image, NULL, &s->error) &&
                             clv_node_remove(s->scene, id, &s->error) &&
                             clv_mesh_remove(s->scene, node.mesh, &s->error) &&
                             clv_texture_remove(s->scene, texture, &s->error));
        early = frame == 9 ? total : early;
    }
    ck_assert_uint_le(total, early + 256); // The C library may round a block up.
    clv_renderer_destroy(renderer);
    stage_destroy(s);
    clv_context_destroy(context);
}

TEST(a_texture_is_replaced_and_read_back)
{
    stage *s = test_stage();
    clv_texture_id texture = stage_chequer(s, 2, 2, RED(1), RED(1));
    EDIT_MATERIAL(s, stage_color(s, (clv_color){1, 1, 1, 1}), it.texture.texture = texture);
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    uint8_t pixels[] = {255, 0, 0, 128, 1, 2, 3, 4, 255, 0, 0, 128};
    clv_image image = {pixels, 1, 2, 8, CLV_BGRA}, copy;
    assert_ok(clv_texture_update(s->scene, texture, &image, &test_error));
    clv_camera camera = stage_camera(XYZ(0, 0, 3), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    assert_pixel(test_render(s->scene, &view), 75, 55, 127, 127, 255);

    image.width = 0;
    assert_fails(clv_texture_update(s->scene, texture, &image, &test_error), CLV_ERROR_ARGUMENT,
                 "");
    assert_ok(clv_texture_read(s->scene, texture, &copy, &test_error));
    ck_assert(copy.width == 1 && copy.height == 2 && copy.channels == CLV_RGBA);
    ck_assert_mem_eq(copy.pixels, ((uint8_t[]){0, 0, 255, 128, 0, 0, 255, 128}), 8);
    clv_image_free(s->context, &copy);
    ck_assert_str_eq(clv_scene_name(s->scene, CLV_TEXTURES, texture), "chequer");

    clv_texture_id drawn = clv_texture_add(s->scene, "@color", NULL, NULL);
    assert_fails(clv_texture_read(s->scene, drawn, &copy, &test_error), CLV_ERROR_STATE, "@color");
    assert_ok(clv_texture_remove(s->scene, drawn, &test_error));
}
