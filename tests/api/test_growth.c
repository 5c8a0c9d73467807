// The rule by which structs grow: see <cleave/base.h>.
#include "api/older.h"
#include "support/bytes.h"
#include "support/picture.h"
#include "support/program.h"
#include "support/test.h"

#include <cleave/cleave.h>
#include <stdio.h>

TEST(what_an_older_program_adds_has_the_defaults_of_later_fields)
{
    clv_scene *scene = test_stage()->scene;
    clv_material material = clv_material_default();
    ck_assert(clv_material_get(scene, older_add_material(scene), &material));
    ck_assert(material.color.r == 0 && material.color.g == 1);
    ck_assert(material.texture.texture == CLV_NONE && material.cutoff == 0.5F);
    ck_assert(material.depth_test);
}

TEST(an_older_program_keeps_the_later_fields_of_a_material_a_node_and_the_settings)
{
    stage *s = test_stage();
    clv_material material = clv_material_default();
    material.name = "leaf";
    material.cutoff = 0.25F;
    clv_material_id id = stage_material(s, &material);
    ck_assert(older_make_material_green(s->scene, id));
    ck_assert(clv_material_get(s->scene, id, &material));
    ck_assert(material.color.r == 0 && material.cutoff == 0.25F);
    ck_assert_str_eq(material.name, "leaf");

    clv_node_id square = stage_square(s, stage_at(XYZ(0, 0, 0)));
    clv_node node = clv_node_default();
    ck_assert(older_move_node_to_x_7(s->scene, square) && clv_node_get(s->scene, square, &node));
    ck_assert(node.transform.m[0][3] == 7 && node.mesh != CLV_NONE && node.material == id);

    clv_settings settings = clv_settings_default();
    settings.background = RED(1);
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    ck_assert(older_turn_up_to_z(s->scene) && clv_settings_get(s->scene, &settings));
    ck_assert(settings.up.z == 1 && settings.background.g == 0);
}

TEST(an_older_program_keeps_the_later_fields_of_a_light_a_camera_and_a_layer)
{
    clv_scene *scene = test_stage()->scene;
    clv_light light = clv_light_default();
    light.intensity = 3;
    uint32_t id = clv_light_add(scene, &light, &test_error);
    ck_assert(older_move_light_to_x_7(scene, id) && clv_light_get(scene, id, &light));
    ck_assert(light.position.x == 7 && light.intensity == 3);

    clv_camera camera = clv_camera_default();
    camera.texture = "mirror";
    id = clv_camera_add(scene, &camera, &test_error);
    ck_assert(older_move_camera_to_x_7(scene, id) && clv_camera_get(scene, id, &camera));
    ck_assert(camera.eye.x == 7);
    ck_assert_pstr_eq(camera.texture, "mirror");

    clv_layer layer = clv_layer_default();
    layer.name = "glass";
    layer.transparent.order = 99;
    id = clv_layer_define(scene, &layer, &test_error);
    ck_assert(older_give_layer_order_7(scene, id) && clv_layer_get(scene, id, &layer));
    ck_assert(layer.opaque.order == 7 && layer.transparent.order == 99);
}

TEST(an_older_program_draws_the_same_picture)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_shape(s, CLV_TORUS, 8, stage_place(2, XYZ(60, 0, 0), XYZ(0, 0, 0)));
    stage_compile(s, 0);
    clv_camera camera = clv_camera_default();
    camera.eye.z = 5;
    clv_view view = stage_view(&camera);
    clv_image picture = test_image(view.width, view.height);
    clv_renderer *renderer = clv_renderer_create(s->context, &test_error);
    ck_assert_int_eq(older_render(renderer, s->scene, &picture), 1);
    clv_renderer_destroy(renderer);
    assert_same_picture(test_render(s->scene, &view), picture, "older");
}

TEST(an_array_of_smaller_immediates_is_stepped_through_by_their_size)
{
    stage *s = test_stage();
    clv_material_id red = stage_color(s, RED(1));
    stage_compile(s, 0);
    const clv_vec3 corners[] = {{-1, -1, 0}, {0, -1, 0}, {0, 1, 0},
                                {0, 1, 0},   {1, -1, 0}, {1, 1, 0}};
    const clv_immediate whole[] = {{.positions = corners, .vertex_count = 3, .material = red},
                                   {.positions = corners + 3, .vertex_count = 3, .material = red}};
    clv_camera camera = stage_camera(XYZ(0, 0, 5), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    clv_image blank = test_render(s->scene, &view);
    view.immediates = whole;
    view.immediate_count = 2;
    clv_image expected = test_render(s->scene, &view);
    ck_assert(pictures_differ(blank, expected));

    ck_assert_uint_eq(red, 0); // So it is the default of the `material` that these lack.
    const struct {
        const clv_vec3 *positions;
        const clv_color *colors;
        uint32_t vertex_count;
        clv_topology topology;
    } older[] = {{corners, NULL, 3, CLV_POLYGONS}, {corners + 3, NULL, 3, CLV_POLYGONS}};
    view.immediates = (const clv_immediate *)older;
    view.immediate_size = sizeof *older;
    assert_same_picture(expected, test_render(s->scene, &view), "older");
}

// Sizes that cannot be served --------------------------------------------------------------------

static void assert_refusal(bool failed, const char *type, size_t size)
{
    char advice[64];
    snprintf(advice, sizeof advice, "%s_default()", type);
    ck_assert_msg(failed, "%s was accepted", type);
    ck_assert_msg(strstr(test_error.message, advice), "%s: %s", type, test_error.message);
    ck_assert_int_eq(test_error.code, size ? CLV_ERROR_UNSUPPORTED : CLV_ERROR_ARGUMENT);
    test_error = (clv_error){0};
}

// `failed` is an expression that passes `it`. The first run gives it no size, and the second a
// later version's.
#define ASSERT_REFUSED(type, failed)                                                               \
    do {                                                                                           \
        type it = {.struct_size = _i ? sizeof it + 8 : 0};                                         \
        assert_refusal(failed, #type, it.struct_size);                                             \
    } while (0)

LOOP_TEST(a_scene_refuses_a_struct_of_zeros_or_from_newer_headers, 2)
{
    clv_scene *scene = test_stage()->scene;
    clv_error *e = &test_error;
    clv_camera camera = clv_camera_default();
    ASSERT_REFUSED(clv_context_def, !clv_context_create(&it, e));
    ASSERT_REFUSED(clv_settings, !clv_settings_set(scene, &it, e));
    ASSERT_REFUSED(clv_material, clv_material_add(scene, &it, e) == CLV_NONE);
    ASSERT_REFUSED(clv_mesh_def, clv_mesh_add(scene, &it, e) == CLV_NONE);
    ASSERT_REFUSED(clv_node, clv_node_add(scene, CLV_ROOT, &it, e) == CLV_NONE);
    ASSERT_REFUSED(clv_node, !clv_node_set(scene, CLV_ROOT, &it, e));
    ASSERT_REFUSED(clv_track, !clv_node_animate(scene, CLV_ROOT, &it, e));
    ASSERT_REFUSED(clv_skin, !clv_node_set_skin(scene, CLV_ROOT, &it, e));
    ASSERT_REFUSED(clv_clip, clv_clip_add(scene, CLV_ROOT, &it, e) == CLV_NONE);
    assert_ok(clv_clip_add(scene, CLV_ROOT, NULL, e) != CLV_NONE);
    ASSERT_REFUSED(clv_playback, !clv_node_play(scene, CLV_ROOT, &it, e));
    ASSERT_REFUSED(clv_light, clv_light_add(scene, &it, e) == CLV_NONE);
    ASSERT_REFUSED(clv_camera, clv_camera_add(scene, &it, e) == CLV_NONE);
    ASSERT_REFUSED(clv_camera, !clv_camera_to_world(scene, 0, &it, e));
    ASSERT_REFUSED(clv_framing, !clv_camera_frame(scene, &it, &camera, e));
    ASSERT_REFUSED(clv_layer, clv_layer_define(scene, &it, e) == CLV_NONE);
    ASSERT_REFUSED(clv_load_def,
                   clv_scene_load(scene, CLV_ROOT, "maps/machine.json", &it, e) == CLV_NONE);
    ASSERT_REFUSED(clv_compile_def, !clv_compile(scene, &it, e));
    ck_assert(!clv_node_get(scene, CLV_ROOT, &(clv_node){0}));
    ck_assert_uint_eq(clv_scene_count(scene, CLV_MATERIALS), 0);
}

LOOP_TEST(what_uses_a_compiled_scene_refuses_them_too, 2)
{
    stage *s = test_stage();
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    const clv_scene *scene = s->scene;
    clv_error *e = &test_error;
    clv_image picture = test_image(8, 8);
    clv_renderer *renderer = clv_renderer_create(s->context, e);
    clv_audit *audit = clv_audit_create(s->context, e);
    clv_writer nowhere = test_null_writer();
    clv_hit hit = clv_hit_default();
    clv_ray ray = clv_ray_default();
    ray.direction.z = 1;
    clv_view view = stage_view(NULL);
    ASSERT_REFUSED(clv_info, !clv_scene_info(scene, &it, e));
    ASSERT_REFUSED(clv_ray, !clv_scene_cast_ray(scene, &it, &hit, e));
    ASSERT_REFUSED(clv_hit, !clv_scene_cast_ray(scene, &ray, &it, e));
    ASSERT_REFUSED(clv_view, !clv_render(renderer, scene, &it, &picture, NULL, e));
    ASSERT_REFUSED(clv_view, !clv_audit_run(audit, scene, &it, e));
    ASSERT_REFUSED(clv_view, !clv_svg_write(scene, &it, NULL, nowhere, e));
    ASSERT_REFUSED(clv_view, !clv_model_write(scene, &it, CLV_MODEL_PLY, NULL, nowhere, e));
    ASSERT_REFUSED(clv_stats, !clv_render(renderer, scene, &view, &picture, &it, e));
    ASSERT_REFUSED(clv_export_def, !clv_svg_write(scene, &view, &it, nowhere, e));
    ASSERT_REFUSED(clv_export_def, !clv_pdf_write(scene, &view, &it, nowhere, e));
    ASSERT_REFUSED(clv_export_def, !clv_display_list_create(scene, &view, CLV_FORM_PLAIN, &it, e));
    ASSERT_REFUSED(clv_export_def, !clv_model_write(scene, &view, CLV_MODEL_PLY, &it, nowhere, e));
    ASSERT_REFUSED(clv_sorted_def, !clv_sorted_mesh_create(scene, &it, e));
    ASSERT_REFUSED(clv_difference, !clv_compare(&picture, &picture, 0, &it, e));
    ASSERT_REFUSED(clv_camera,
                   (view.camera = &it, !clv_render(renderer, scene, &view, &picture, NULL, e)));
    view.camera = NULL;
    ASSERT_REFUSED(clv_camera, (view.cull_camera = &it,
                                !clv_render(renderer, scene, &view, &picture, NULL, e)));
    clv_audit_destroy(audit);
    clv_renderer_destroy(renderer);
}

// Bindings ---------------------------------------------------------------------------------------

// A struct gets these symbols from src/base/defaults.c, which refuses one that ends in padding.
TEST(every_sized_struct_has_its_defaults_in_the_shared_library)
{
    test_outcome run = test_shell(
        "cat \"$ROOT\"/include/cleave/*.h | grep -B1 '^    size_t struct_size;' | "
        "sed -n 's/^typedef struct \\(.*\\) {/\\1_default\\n\\1_init/p' | sort >wanted && "
        "[ $(wc -l <wanted) -ge 40 ] && "
        "nm -D --defined-only -j \"$CLEAVE_BUILD\"/libcleave.so | sort | comm -23 wanted -");
    ck_assert_msg(run.status == 0 && !run.out.size, "missing: %s%s", run.out.data, run.err.data);
}

// In parentheses, the name is the function's and not the macro's.
TEST(the_functions_give_what_the_macros_give)
{
    clv_material material = (clv_material_default)();
    ck_assert(material.struct_size <= sizeof material && material.struct_size >= 136);
    ck_assert(material.color.a == 1 && material.back == CLV_NONE && material.double_sided);
    clv_view view = (clv_view_default)();
    ck_assert(view.width == 1280 && view.outline.crease_angle == 40 && view.immediate_size >= 32);
}
