// What is saved comes back, trees included.
#include "clv/sample.h"

#include "compiled/file.h"
#include "compiled/file/format.h"
#include "support/allocator.h"

#include <cleave/import.h>

static clv_info info_of(const clv_scene *scene)
{
    clv_info info = clv_info_default();
    assert_ok(clv_scene_info(scene, &info, &test_error));
    return info;
}

static void assert_same_pictures(const clv_scene *a, const clv_scene *b)
{
    clv_camera camera = stage_camera(XYZ(2, 1.5, 4), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    view.time = 0.5;
    for (clv_sort sort = CLV_SORT_AUTO; sort <= CLV_SORT_DIRECT; sort++) {
        view.sort = sort;
        view.opacity = sort % 2 ? 0.5F : -1;
        view.shade = sort % 3 ? CLV_SHADE_LIT : CLV_SHADE_UNLIT;
        assert_same_picture(test_render(a, &view), test_render(b, &view), clv_sort_name(sort));
    }
}

TEST(a_file_reads_back_to_the_same_bytes_with_no_build)
{
    const clv_scene *original = sample_stage()->scene;
    clv_scene *copy = test_stage()->scene;
    assert_ok(read_stored(copy, saved(original), &test_error));
    ck_assert(test_same_bytes(saved(original), saved(copy)));
    assert_ok(clv_scene_check(copy, &test_error));
    clv_info before = info_of(original), after = info_of(copy);
    ck_assert_mem_eq(&before, &after, sizeof before);
    ck_assert_uint_eq(after.trees, 2);
}
END_TEST

TEST(a_loaded_file_gives_the_same_picture_with_any_view)
{
    const clv_scene *original = sample_stage()->scene;
    test_bytes file = saved(original);
    stage *copy = test_stage();
    assert_ok(clv_scene_load(copy->scene, CLV_ROOT, test_write("A.CLV", file.data, file.size), NULL,
                             &test_error) != CLV_NONE);
    stage_compile(copy, 0);
    assert_same_pictures(original, copy->scene);
}
END_TEST

// A field that is added to one of these structs must be added to its list too. The gaps that are
// allowed are `struct_size` and the padding of today's structs.
TEST(the_lists_of_fields_leave_nothing_out)
{
    static const struct {
        const clv_field *fields;
        size_t size, padding;
    } lists[] = {
        {clv_settings_fields, sizeof(clv_settings), 2},
        {clv_material_fields, sizeof(clv_material), 1},
        {clv_node_fields, sizeof(clv_node), 4},
        {clv_light_fields, sizeof(clv_light), 7},
        {clv_camera_fields, sizeof(clv_camera), 6},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(lists); i++) {
        size_t size = sizeof(size_t) + lists[i].padding;
        for (const clv_field *field = lists[i].fields; field->kind != CLV_FIELD_END; field++)
            size += field->size;
        ck_assert_msg(size == lists[i].size, "list %zu has %zu bytes of %zu", i, size,
                      lists[i].size);
    }
}
END_TEST

TEST(removed_nodes_leave_no_trace)
{
    test_bytes files[2];
    for (int edited = 0; edited < 2; edited++) {
        stage *s = test_stage();
        clv_node_id extra = edited ? clv_node_add(s->scene, CLV_ROOT, NULL, NULL) : CLV_NONE;
        clv_light light = clv_light_default();
        light.node = stage_square(s, stage_at(XYZ(0, 0, 0)));
        ck_assert(clv_light_add(s->scene, &light, NULL) == 0 &&
                  (!edited || clv_node_remove(s->scene, extra, NULL)));
        stage_compile(s, 0);
        files[edited] = saved(s->scene);
    }
    ck_assert(test_same_bytes(files[0], files[1]));
}
END_TEST

TEST(a_root_that_moves_or_draws_is_kept)
{
    stage *s = sample_stage();
    clv_node root = clv_node_default();
    root.transform = stage_place(0.7, XYZ(10, 20, 30), XYZ(0.1, 0, 0));
    root.mesh = 0;
    assert_ok(clv_node_set(s->scene, CLV_ROOT, &root, &test_error));
    stage_compile(s, 0);
    clv_scene *copy = test_stage()->scene;
    assert_ok(read_stored(copy, saved(s->scene), &test_error));
    ck_assert_uint_eq(info_of(copy).fragments, info_of(s->scene).fragments);
    assert_same_pictures(s->scene, copy);
}
END_TEST

TEST(a_file_joins_a_scene_that_has_things_of_its_own)
{
    stage *s = test_stage();
    clv_layer layer = clv_layer_default();
    layer.name = "other";
    ck_assert_uint_eq(clv_layer_define(s->scene, &layer, NULL), 6);
    layer.name = "ui";
    ck_assert_uint_eq(clv_layer_define(s->scene, &layer, NULL), CLV_LAYER_UI);
    stage_chequer(s, 1, 1, RED(1), RED(1));
    stage_color(s, BLUE(1));
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    test_bytes file = saved(sample_stage()->scene);
    clv_node_id holder = stage_enter(s, stage_at(XYZ(5, 0, 0)), true);
    assert_ok(clv_file_read(s->scene, holder, file.data, file.size, false, &test_error));

    const clv_scene *scene = s->scene;
    const clv_node *sail = &scene->nodes.items[clv_scene_find(scene, CLV_NODES, "sail")].def;
    ck_assert_str_eq(clv_scene_name(scene, CLV_MESHES, sail->mesh), "painted");
    ck_assert(sail->layers == 1 << 7 && scene->lights.items[0].layers == ~sail->layers);
    const clv_material *material = &scene->materials.items[sail->material];
    ck_assert(sail->material == 1 && material->back == 2 && material->texture.texture == 1);
    ck_assert(scene->levels.items[0].lightmap == 1 && scene->levels.items[0].surfaces->mesh == 2);
    ck_assert(scene->layers.items[CLV_LAYER_UI].opaque.order == 20 && !scene->settings.is_level);

    clv_compile_def no_build = clv_compile_def_default();
    no_build.sort = CLV_SORT_DIRECT;
    assert_ok(clv_compile(s->scene, &no_build, &test_error));
    ck_assert_uint_eq(info_of(scene).trees, 3);
}
END_TEST

TEST(an_empty_scene_is_stored_too)
{
    stage *s = test_stage();
    ck_assert(!clv_scene_save(s->scene, test_writer(&(test_bytes){0}), &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_STATE);
    stage_compile(s, 0);
    assert_ok(read_stored(test_stage()->scene, saved(s->scene), &test_error));
}
END_TEST

// No release may stop opening this file, so it is never made again.
TEST(a_file_of_version_1_opens)
{
    clv_scene *scene = test_stage()->scene;
    assert_ok(read_stored(scene, test_read("tests/clv/version-1.clv"), &test_error));
    assert_ok(clv_scene_check(scene, &test_error));
    clv_info info = info_of(scene);
    ck_assert(info.triangles == 7 && info.lines == 1 && info.points == 4 && info.brushes == 7);
    ck_assert_msg(info.trees == 2,
                  "merged meshes are flattened otherwise, so old files lose their trees");
    assert_same_pictures(sample_stage()->scene, scene);
}
END_TEST

static bool read_and_save(clv_context *context, void *data, clv_error *error)
{
    clv_scene *scene = clv_scene_create(context, error);
    test_bytes *files = data;
    files[1].size = 0;
    bool ok = scene && read_stored(scene, files[0], error) &&
              clv_scene_save(scene, test_writer(&files[1]), error) &&
              clv_scene_check(scene, error) &&
              clv_scene_write_dot(scene, 0, test_writer(&files[1]), error);
    clv_scene_destroy(scene);
    return ok;
}

TEST(any_allocation_may_fail)
{
    test_bytes files[2] = {saved(sample_stage()->scene)};
    ck_assert_uint_gt(test_fail_each_allocation(read_and_save, files), 100);
}
END_TEST
