// Model files, read back by the importers.
#include "export/client.h"
#include "support/allocator.h"
#include "support/fixture.h"
#include "support/picture.h"
#include "support/program.h"
#include "support/scenes/cases.h"
#include "support/test.h"

#include <stdio.h>

static const char *const names[] = {[CLV_MODEL_GLB] = "my model.glb",
                                    [CLV_MODEL_OBJ] = "my model.obj",
                                    [CLV_MODEL_PLY] = "my model.ply"};

static clv_camera camera;

static clv_view plain_view(void)
{
    camera = stage_camera(XYZ(1.5, 2.1, 4), ORIGIN);
    clv_view view = stage_view(&camera);
    view.filter = CLV_FILTER_NEAREST;
    return view;
}

static void textured_scene(stage *s)
{
    clv_material material = clv_material_default();
    material.name = "a \"b\"\\\n#c\xff";
    material.texture.texture = stage_chequer(s, 3, 1, GREEN(1), RED(1));
    stage_material(s, &material);
    stage_polygon(s, (clv_vec3[]){{2, 2, 2}, {3, 2, 2}, {2, 3, 2}}, 3);
    stage_square(s, stage_place(1.3, XYZ(20, 30, 0), ORIGIN));
}

// Drawn as listed and with no depth, the file must still look like the scene.
LOOP_TEST(a_file_holds_the_scene_in_drawing_order, 3)
{
    stage *s = test_stage();
    case_three_planes(s);
    if (_i != CLV_MODEL_PLY)
        textured_scene(s);
    stage_compile(s, 0);
    clv_view view = plain_view();
    const char *path = test_path(names[_i]);
    assert_ok(clv_model_save(s->scene, &view, (clv_model_format)_i, NULL, path, &test_error));

    stage *copy = test_stage();
    assert_ok(clv_scene_load(copy->scene, CLV_ROOT, path, NULL, &test_error) != CLV_NONE);
    ck_assert_msg(clv_scene_count(copy->scene, CLV_WARNINGS) == 0, "%s",
                  clv_scene_name(copy->scene, CLV_WARNINGS, 0));
    stage_compile(copy, 0);
    clv_view listed = view;
    // The OBJ reader gathers each material's faces, and so loses the order.
    listed.sort = _i == CLV_MODEL_OBJ ? CLV_SORT_EXACT : CLV_SORT_DIRECT;
    assert_like_rays(s->scene, &view, test_render(copy->scene, &listed));
}

TEST(an_obj_lists_its_faces_from_far_to_near)
{
    stage *s = test_stage();
    case_offset_panes(s);
    stage_compile(s, 0);
    clv_view view = plain_view();
    for (int behind = 0; behind < 2; behind++) {
        camera.eye.z = behind ? -4 : 4;
        assert_ok(
            clv_model_save(s->scene, &view, CLV_MODEL_OBJ, NULL, test_path("p.obj"), &test_error));
        ck_assert_str_eq(test_shell("grep -o '^usemtl.*\\|^f' p.obj | tr '\\n' ' '").out.data,
                         "usemtl material.0 f f usemtl material.1 f f ");
        ck_assert_str_eq(test_shell("grep -m1 ^Kd p.mtl").out.data,
                         behind ? "Kd 1 0 0\n" : "Kd 0 0 1\n");
    }
}

TEST(names_stay_text_and_companions_are_named_after_the_obj)
{
    stage *s = test_stage();
    textured_scene(s);
    stage_compile(s, 0);
    clv_view view = plain_view();
    for (int format = CLV_MODEL_GLB; format <= CLV_MODEL_OBJ; format++)
        assert_ok(clv_model_save(s->scene, &view, (clv_model_format)format, NULL,
                                 test_path(names[format]), &test_error));
    glb file = glb_parse(test_read(test_path(names[CLV_MODEL_GLB])));
    json_t *material = json_array_get(json_object_get(file.json, "materials"), 0);
    ck_assert_str_eq(json_string_value(json_object_get(material, "name")), "a \"b\"\\_#c_");
    ck_assert_str_eq(test_shell("grep 'newmtl\\|map_' my_model.mtl; ls *.png").out.data,
                     "newmtl a_\"b\"___c_.0\nmap_Kd my_model-0.png\nmy_model-0.png\n");
}

TEST(a_companion_whose_name_is_taken_gets_the_next)
{
    stage *s = test_stage();
    textured_scene(s);
    stage_compile(s, 0);
    clv_view view = plain_view();
    const char *path = test_write_text("m.obj", "old");
    ck_assert_int_eq(test_shell("mkdir m.mtl").status, 0);
    assert_ok(clv_model_save(s->scene, &view, CLV_MODEL_OBJ, NULL, path, &test_error));
    ck_assert_str_eq(
        test_shell("grep -h 'mtllib\\|map_' m.obj m-2.mtl; LC_ALL=C ls -d m*").out.data,
        "mtllib m-2.mtl\nmap_Kd m-2-0.png\nm-2-0.png\nm-2.mtl\nm.mtl\nm.obj\n");
}

static bool note(void *user, const char *message)
{
    snprintf(user, sizeof(clv_error), "%s", message);
    return true;
}

TEST(what_a_model_cannot_hold_is_a_warning_and_nothing_at_all_an_error)
{
    stage *s = test_stage();
    stage_primitives(s, CLV_POINTS, &ORIGIN, NULL, 1, 3);
    stage_compile(s, 0);
    clv_view view = plain_view();
    char heard[sizeof(clv_error)] = "";
    clv_export_def def = clv_export_def_default();
    def.warn = note;
    def.user = heard;
    test_bytes file = {0};
    ck_assert(
        !clv_model_write(s->scene, &view, CLV_MODEL_PLY, &def, test_writer(&file), &test_error));
    ck_assert_str_eq(test_error.message, "there is no polygon to export");
    stage_square(s, stage_at(ORIGIN));
    stage_compile(s, 0);
    assert_ok(
        clv_model_write(s->scene, &view, CLV_MODEL_PLY, &def, test_writer(&file), &test_error));
    ck_assert_ptr_nonnull(strstr(heard, "points"));
}

// Only the export's allocations fail: the stage would abort if its own did.
LOOP_TEST(any_allocation_may_fail, 3)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    stage *s = stage_create(context);
    textured_scene(s);
    case_one_mesh(s);
    case_cube_through_wall(s);
    stage_compile(s, 0);
    clv_view view = plain_view();
    const char *path = test_path(names[_i]);
    size_t blocks = heap.blocks, failing = 0;
    for (bool failed = true; failed;) {
        heap.fail_at = heap.allocations + ++failing;
        bool ok = clv_model_save(s->scene, &view, (clv_model_format)_i, NULL, path, &test_error);
        failed = heap.allocations >= heap.fail_at;
        ck_assert_msg(ok || (failed && test_error.code == CLV_ERROR_MEMORY), "%s",
                      test_error.message);
        ck_assert_uint_eq(heap.blocks, blocks);
    }
    ck_assert_uint_gt(failing, 50);
    stage_destroy(s);
    clv_context_destroy(context);
}
