// A small file must not cost much: nothing is read twice, and what unpacks has a limit.
#include "gltf_kit.h"

#include <unistd.h>

static const uint32_t green = 0xFF00FF00;

// A face for each of the statements, in a material of its own.
static const char *write_obj(const char *const *statements, int count)
{
    test_bytes obj = {0}, mtl = {0};
    put_text(&obj, "mtllib a.mtl\nmtllib ./A.MTL\nv 0 0 0\nv 1 0 0\nv 0 1 0\n");
    for (int i = 0; i < count; i++) {
        put_text(&mtl, "newmtl m%d\n%s\n", i, statements[i]);
        put_text(&obj, "usemtl m%d\nf 1 2 3\n", i);
    }
    save("a.mtl", mtl);
    return save("a.obj", obj);
}

static void assert_one_texture(model m, size_t count)
{
    ck_assert_uint_eq(m.count, count);
    ck_assert_uint_eq(m.scene->textures.count, 1);
    for (size_t i = 0; i < count; i++)
        ck_assert_uint_eq(m.pieces[i].material.texture.texture, 0);
}

TEST(an_image_is_one_texture_under_any_spelling)
{
    const char *image = write_png("a.png", &green, 1);
    make_folder("sub");
    ck_assert_int_eq(symlink("a.png", test_path("soft.png")), 0);
    ck_assert_int_eq(link(image, test_path("hard.png")), 0);
    static const char *const maps[] = {"map_Kd a.png",    "map_Kd .//./a.png",
                                       "map_Kd A.PNG",    "map_Kd sub/../a.png",
                                       "map_Kd soft.png", "map_Kd hard.png"};
    assert_one_texture(load(write_obj(maps, COUNT(maps))), CLV_COUNT_OF(maps));
}

TEST(a_library_is_read_once_under_any_spelling)
{
    test_write_text("a.mtl", "newmtl m\nmap_Kd x.png\n");
    clv_scene *scene = load_text("a.obj", "mtllib a.mtl\nmtllib ./a.mtl\nv 0 0 0\np 1\n").scene;
    ck_assert_uint_ne(clv_scene_find(scene, CLV_FILES, test_path("x.png")), CLV_NONE);
    ck_assert_uint_eq(clv_scene_find(scene, CLV_FILES, test_path("./x.png")), CLV_NONE);
}

TEST(an_included_model_is_read_once_unless_its_folder_differs)
{
    write_png("a.png", &green, 1);
    write_obj((const char *[]){"map_Kd a.png"}, 1);
    make_folder("sub");
    ck_assert_int_eq(symlink("../a.obj", test_path("sub/a.obj")), 0);
    test_write_text("sub/a.mtl", "newmtl m0\nKd 1 0 0\n");
    model m =
        load_text("s.json", "{\"nodes\": [{\"model\": \"a.obj\"}, {\"model\": \"sub/../a.obj\"},"
                            "{\"model\": \"./A.obj\"}, {\"model\": \"sub/a.obj\"}]}");
    ck_assert_uint_eq(m.count, 4);
    ck_assert_uint_eq(m.scene->meshes.count, 2);
    assert_color(m.pieces[3].material.color, 1, 0, 0, 1);
}

#define USES(index) "{'pbrMetallicRoughness':{'baseColorTexture':{'index':" #index "}}}"
#define TWO_TEXTURED                                                                               \
    ONE_NODE ",'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0},"               \
             "{'attributes':{'POSITION':0},'material':1}]}],'materials':[" USES(0) "," USES(       \
                 1) "],"                                                                           \
                    "'textures':[{'source':0},{'source':1}],"
#define TGA_URI "{'uri':'data:image/tga;base64,AAACAAAAAAAAAAAAAQABABgAAP8A'}"

TEST(gltf_images_that_are_the_same_bytes_are_one_texture)
{
    static const uint8_t tga[21] = {0, 0, 2, [12] = 1, 0, 1, 0, 24, 0, 0, 255, 0};
    test_write("a.tga", tga, sizeof tga);
    gltf g = gltf_start();
    gltf_view(&g, tga, sizeof tga, "");
    assert_one_texture(
        load(glb_save(&g, TWO_TEXTURED "'images':[{'bufferView':2},{'bufferView':2}]")), 2);
    assert_one_texture(
        load(gltf_plain(TWO_TEXTURED "'images':[{'uri':'a.tga'},{'uri':'%61.tga'}]")), 2);
    assert_one_texture(load(gltf_plain(TWO_TEXTURED "'images':[" TGA_URI "," TGA_URI "]")), 2);
}

// The header of a TGA, which is enough to state a size.
static void write_header(const char *name, int width, int height)
{
    const uint8_t tga[18] = {0,           0, 2, [12] = width & 255, width >> 8, height & 255,
                             height >> 8, 24};
    test_write(name, tga, sizeof tga);
}

TEST(the_limit_on_texels_is_checked_from_the_headers)
{
    write_header("a.tga", CLV_MAX_IMAGE_SIDE, CLV_MAX_IMAGE_SIDE);
    write_header("b.tga", CLV_MAX_IMAGE_SIDE, CLV_MAX_IMAGE_SIDE);
    write_png("c.png", &green, 1);
    static const char *const maps[] = {"map_Kd a.tga", "map_Kd b.tga", "map_Kd c.png"};
    assert_refused(write_obj(maps, 3), CLV_ERROR_LIMIT, "536870913 texels");
    clv_scene *scene = new_scene();
    assert_ok(clv_scene_load(scene, CLV_ROOT, write_obj(maps, 2), NULL, &test_error) != CLV_NONE);
    assert_ok(clv_scene_load(scene, CLV_ROOT, write_obj(maps + 2, 1), NULL, &test_error) !=
              CLV_NONE);
    ck_assert_uint_eq(clv_scene_load(scene, CLV_ROOT, write_obj(maps, 2), NULL, &test_error),
                      CLV_NONE);
    ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
}

TEST(a_mask_counts_as_it_is_stretched)
{
    write_header("wide.tga", CLV_MAX_IMAGE_SIDE, 1);
    write_header("tall.tga", 1, CLV_MAX_IMAGE_SIDE);
    static const char *const maps[] = {"map_Kd wide.tga\nmap_d tall.tga",
                                       "map_Kd tall.tga\nmap_d wide.tga", "map_Kd wide.tga"};
    assert_refused(write_obj(maps, 3), CLV_ERROR_LIMIT, "texels");
}

TEST(channels_that_share_a_sampler_have_a_limit)
{
    static float zeros[3 * 50000];
    gltf g = gltf_start();
    gltf_accessor(&g, FLOAT, "SCALAR", 50000, zeros, sizeof zeros / 3, "");
    gltf_accessor(&g, FLOAT, "VEC3", 50000, zeros, sizeof zeros, "");
    test_bytes members = {0};
    put_text(&members, ONE_NODE "," TRIANGLE
                                ",'animations':[{'samplers':[{'input':2,'output':3}],'channels':[");
    for (int i = 0; i < 401; i++)
        put_text(&members, "%s{'sampler':0,'target':{'node':0,'path':'scale'}}", i ? "," : "");
    put_text(&members, "]}]");
    assert_refused(glb_save(&g, members.data), CLV_ERROR_LIMIT, "keys");
}

TEST(targets_that_share_an_accessor_have_a_limit)
{
    static float zeros[3 * 99999];
    gltf g = gltf_start();
    gltf_accessor(&g, FLOAT, "VEC3", 99999, zeros, sizeof zeros, "");
    test_bytes targets = {0}, weights = {0}, members = {0};
    for (int i = 0; i < 2001; i++) {
        put_text(&targets, "%s{'POSITION':2}", i ? "," : "");
        put_text(&weights, "%s1", i ? "," : "");
    }
    put_text(&members,
             ONE_NODE ",'meshes':[{'weights':[%s],'primitives':[{'attributes':{'POSITION':2},"
                      "'targets':[%s]}]}]",
             weights.data, targets.data);
    assert_refused(glb_save(&g, members.data), CLV_ERROR_LIMIT, "morph targets");
}
