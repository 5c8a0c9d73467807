// Materials and environments, through each kind of file.
#include "base/image.h"
#include "kit.h"
#include "scene/scene.h"
#include "support/scenes/gallery.h"

#include <cleave/cleave.h>
#include <stdlib.h>

static stage *loaded(const char *path, const clv_load_def *def)
{
    stage *s = test_stage();
    assert_ok(clv_scene_load(s->scene, CLV_ROOT, path, def, &test_error) != CLV_NONE);
    return s;
}

static clv_view wide_view(void)
{
    clv_view view = lit_view();
    ((clv_camera *)view.camera)->ortho = 5;
    view.width = view.height = 80;
    return view;
}

static int count_differing(clv_image a, clv_image b, int tolerance)
{
    int count = 0;
    for (int i = 0; i < a.width * a.height * 4; i++)
        count += abs(a.pixels[i] - b.pixels[i]) > tolerance;
    return count;
}

TEST(a_compiled_file_keeps_every_finish_and_the_environment)
{
    stage *s = test_stage();
    look_finishes_outdoors(s);
    clv_image before = shoot(s, wide_view());
    clv_file *file = clv_file_create(s->context, test_path("a.clv"), &test_error);
    assert_ok(file && clv_scene_save(s->scene, clv_file_writer(file), &test_error) &&
              clv_file_commit(file, &test_error));
    clv_file_destroy(file);
    assert_same_picture(before, shoot(loaded(test_path("a.clv"), NULL), wide_view()), "loaded");
}

// Only a few pixels differ, where the export's cuts have moved an edge.
TEST(an_exported_glb_keeps_every_finish)
{
    stage *s = test_stage();
    look_finishes(s);
    clv_view view = wide_view();
    clv_image before = shoot(s, view);
    assert_ok(
        clv_model_save(s->scene, &view, CLV_MODEL_GLB, NULL, test_path("a.glb"), &test_error));
    stage *copy = loaded(test_path("a.glb"), NULL);
    ck_assert_uint_eq(clv_scene_count(copy->scene, CLV_WARNINGS), 0);
    ck_assert_int_le(count_differing(before, shoot(copy, view), 2), 12);
}

static clv_material material_of_mtl(const char *text, stage **s)
{
    test_write_text("a.mtl", text);
    *s = loaded(test_write_text("a.obj", "mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 3 -1 0\nv -1 3 "
                                         "0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"),
                NULL);
    return (*s)->scene->materials.items[0];
}

TEST(mtl_statements_become_a_finish)
{
    stage *s;
    clv_material it = material_of_mtl(
        "newmtl m\nPr 0.25\nNs 900\nPm 0.5\nPc 1\nNi 2\nKs 0.25 0.25 0.25\nanisor 0.25\n", &s);
    ck_assert(it.roughness == 0.25F && it.metallic == 0.5F && it.clearcoat == 1 && it.ior == 2);
    ck_assert(it.specular == 0.5F && it.anisotropy_angle == 90);
    it = material_of_mtl(
        "# Blender 3.4.1 MTL File\nnewmtl m\nKa 0.75 0.75 0.75\nNi 1.45\nillum 3\n", &s);
    ck_assert(it.metallic == 0.75F && it.ior == 1.5F);
    ck_assert(material_of_mtl("newmtl m\nKa 0.75 0.75 0.75\nillum 3\ndisp x.png\n", &s).metallic ==
              0);
    ck_assert_ptr_nonnull(strstr(clv_scene_name(s->scene, CLV_WARNINGS, 0), "disp"));
}

// A height that rises to the right leans the normal to the left.
LOOP_TEST(a_bump_map_is_heights_if_it_is_grey, 2)
{
    uint32_t texels[256];
    for (uint32_t x = 0; x < 256; x++)
        texels[x] = _i ? clv_pack_rgba(x, x, x, 255) : clv_pack_rgba(100, 128, 250, 255);
    assert_ok(clv_png_save(test_context(), &(clv_image){(uint8_t *)texels, 256, 1, 1024, CLV_RGBA},
                           test_path("b.png"), &test_error));
    stage *s;
    clv_material it =
        material_of_mtl("newmtl m\nmap_Kd -s 2 2 b.png\nmap_Bump -bm 30 -s 4 6 -o 1 0 b.png\n", &s);
    ck_assert(it.normal_scale == 30);
    ck_assert_mem_eq(it.normal_texture.transform, ((float[]){2, 0, 1, 0, 3, -2}), sizeof(float[6]));
    ck_assert_uint_eq(clv_scene_texture(s->scene, it.normal_texture.sampler.texture)->texels[9],
                      _i ? clv_pack_rgba(127, 128, 255, 255) : texels[9]);
}

TEST(a_variant_replaces_the_materials_that_it_maps)
{
    test_write("a.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    const char *path = test_write_text(
        "a.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"a.bin\",\"byteLength\":36}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"nodes\":[{\"mesh\":0}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"materials\":[{\"name\":\"plain\"},{\"name\":\"silk\"}],"
        "\"extensions\":{\"KHR_materials_variants\":{\"variants\":[{\"name\":\"day\"},{\"name\":"
        "\"night\"}]}},"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0,"
        "\"extensions\":"
        "{\"KHR_materials_variants\":{\"mappings\":[{\"material\":1,\"variants\":[1]}]}}}]}]}");
    clv_load_def def = clv_load_def_default();
    def.variant = "night";
    ck_assert_str_eq(clv_scene_name(loaded(path, &def)->scene, CLV_MATERIALS, 0), "silk");
    def.variant = "day";
    ck_assert_str_eq(clv_scene_name(loaded(path, &def)->scene, CLV_MATERIALS, 0), "plain");
    def.variant = "dusk";
    ck_assert_uint_eq(clv_scene_load(test_stage()->scene, CLV_ROOT, path, &def, &test_error),
                      CLV_NONE);
    ck_assert_ptr_nonnull(strstr(test_error.message, "it has \"day\", \"night\""));
    ck_assert_uint_eq(clv_scene_count(loaded("maps/cycle.json", &def)->scene, CLV_WARNINGS), 1);
}
