// What is saved comes back, trees included.
#include "clv/sample.h"

#include "compiled/file.h"
#include "compiled/file/format.h"
#include "support/allocator.h"

#include <cleave/import.h>
#include <stdio.h>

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

// A member that is added to one of these structs needs a row too. The gaps that are allowed are
// `struct_size` and the padding of today's structs.
TEST(the_tables_leave_nothing_out)
{
    static const struct {
        clv_section_kind kind;
        size_t size, padding;
    } structs[] = {
        {CLV_SECTION_SETTINGS, sizeof(clv_settings), 1},
        {CLV_SECTION_MATERIAL, sizeof(clv_material), 3},
        {CLV_SECTION_NODE, sizeof(clv_node), 6},
        {CLV_SECTION_CUTAWAY, sizeof(clv_cutaway), 1},
        {CLV_SECTION_LIGHT, sizeof(clv_light), 7},
        {CLV_SECTION_CAMERA, sizeof(clv_camera), 6},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(structs); i++) {
        const clv_section_table *table = &clv_section_tables[structs[i].kind];
        size_t size = sizeof(size_t) + structs[i].padding;
        for (const clv_field *field = table->fields; field->tag; field++)
            size += field->offset < structs[i].size ? field->size : 0;
        ck_assert_msg(size == structs[i].size, "%s has %zu bytes of %zu", table->tag, size,
                      structs[i].size);
    }
}
END_TEST

TEST(each_tag_names_one_field_and_the_manual_has_it)
{
    const char *manual = test_read("docs/file-format.md").data;
    for (clv_section_kind kind = 0; kind < CLV_SECTION_KINDS; kind++)
        for (const clv_field *field = clv_section_tables[kind].fields; field->tag; field++) {
            ck_assert_uint_eq(strlen(field->tag), CLV_TAG_BYTES);
            ck_assert_ptr_eq(clv_find_field(kind, field->tag), field);
            char quoted[16];
            snprintf(quoted, sizeof quoted, "`%s`", field->tag);
            ck_assert_msg(strstr(manual, quoted), "the manual lacks %s", quoted);
        }
}
END_TEST

// Defaults are not stored. So if the API changes one, clv_section_default() must keep the old one.
TEST(the_defaults_are_those_that_files_rely_on)
{
    clv_section it;
    clv_section_default(CLV_SECTION_MATERIAL, &it);
    const clv_material *material = &it.material;
    ck_assert(clv_is_white(material->color) && material->cutoff == 0.5F &&
              material->roughness == 0.6F && material->depth_test && material->double_sided &&
              !material->unlit);
    clv_section_default(CLV_SECTION_NODE, &it);
    ck_assert(it.node.def.bucket == -1 && it.node.def.width == 1 &&
              it.node.def.sprite_size[1] == 1);
    clv_section_default(CLV_SECTION_LIGHT, &it);
    ck_assert(it.light.type == CLV_DIRECTIONAL && it.light.direction.y == -1 &&
              it.light.intensity == 1 && it.light.range == 0 && it.light.angle == 45 &&
              it.light.inner_angle == -1 && !it.light.inverse_square);
    clv_section_default(CLV_SECTION_CAMERA, &it);
    ck_assert(it.camera.eye.z == 1 && it.camera.fov == 45 && it.camera.texture_width == 256 &&
              it.camera.texture_height == 256);
    clv_section_default(CLV_SECTION_LAYER, &it);
    ck_assert(it.layer.opaque.order == 20 && it.layer.transparent.order == 30 &&
              it.layer.opaque.sort == CLV_SORT_EXACT &&
              it.layer.transparent.sort == CLV_SORT_EXACT);
    clv_section_default(CLV_SECTION_SETTINGS, &it);
    ck_assert(it.settings.def.up.y == 1 && clv_is_white(it.settings.def.background));
}
END_TEST

TEST(a_chosen_white_background_is_kept)
{
    stage *s = test_stage(), *copy = test_stage();
    clv_settings settings = clv_settings_default();
    settings.has_background = true;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    stage_compile(s, 0);
    assert_ok(read_stored(copy->scene, saved(s->scene), &test_error));
    ck_assert(copy->scene->settings.has_background);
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
