// Which files a model may read, and which it is noted as naming.
#include "gltf_kit.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static const uint32_t secret = 0xFF0000FF, own = 0xFF00FF00;

static void make_link(const char *target, const char *name)
{
    ck_assert_int_eq(symlink(target, test_path(name)), 0);
}

// The model will be in a/model/.
static void make_tree(void)
{
    static const char *const folders[] = {"a",          "a/model",     "a/model/sub",
                                          "a/model2",   "a/private",   "a/private/textures",
                                          "a/Textures", "a/textures2", "a/Textures/deep",
                                          "a/library"};
    for (int i = 0; i < COUNT(folders); i++)
        make_folder(folders[i]);
    static const char *const secrets[] = {"a/scan.png",         "a/model2/scan.png",
                                          "a/private/scan.png", "a/private/textures/scan.png",
                                          "a/private/twin.png", "a/textures2/scan.png"};
    for (int i = 0; i < COUNT(secrets); i++)
        write_png(secrets[i], &secret, 1);
    static const char *const owned[] = {"a/model/twin.png", "a/model/sub/wood.png",
                                        "a/Textures/deep/oak.png", "a/library/ash.png"};
    for (int i = 0; i < COUNT(owned); i++)
        write_png(owned[i], &own, 1);
    make_link("../private/scan.png", "a/model/out.png");
    make_link("../private", "a/model/door");
    make_link("../private", "a/model/textures");
    make_link("a/private", "textures");
    make_link("../private/scan.png", "a/Textures/planted.png");
    make_link("../private/../model/twin.png", "a/model/probe.png");
    make_link("loop.png", "a/model/loop.png");
    make_link("sub/wood.png", "a/model/in.png");
    make_link("../Textures/deep", "a/model/shared");
}

// A name that starts with '/' is made absolute within the test's folder.
static const char *placed(const char *name)
{
    return *name == '/' ? test_path(name + 1) : name;
}

static const char *write_obj(const char *texture)
{
    test_bytes mtl = {0};
    put_text(&mtl, "newmtl m\nmap_Kd %s\n", texture);
    save("a/model/m.mtl", mtl);
    return test_write_text("a/model/m.obj",
                           "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
}

static const char *write_ply(const char *texture)
{
    test_bytes ply = {0};
    put_text(&ply,
             "ply\nformat ascii 1.0\ncomment TextureFile %s\nelement vertex 1\nproperty float x\n"
             "property float y\nproperty float z\nend_header\n0 0 0\n",
             texture);
    return save("a/model/m.ply", ply);
}

static const char *write_gltf(const char *texture)
{
    test_bytes members = {0};
    put_text(
        &members,
        ONE_NODE "," MESH(
            "'POSITION':0",
            ",'material':0") ",'images':[{'uri':'%s'}],"
                             "'textures':[{'source':0}],'materials':[{'emissiveFactor':[1,1,1],"
                             "'emissiveTexture':{'index':0}}]",
        texture);
    gltf g = gltf_start();
    ck_assert_int_eq(rename(glb_save(&g, members.data), test_path("a/model/m.glb")), 0);
    return test_path("a/model/m.glb");
}

static const char *(*const writers[])(const char *) = {write_obj, write_ply, write_gltf};

static void assert_texel(const clv_scene *scene, uint32_t texel)
{
    ck_assert_uint_eq(scene->textures.count, 1);
    ck_assert_uint_eq(clv_scene_texture(scene, 0)->texels[0], texel);
}

static const char *assert_texture_refused(const char *path)
{
    clv_scene *scene = load_warned(path, "--allow").scene;
    ck_assert_uint_eq(scene->textures.count, 0);
    return clv_scene_name(scene, CLV_WARNINGS, 0);
}

static clv_scene *load_allowing(const char *path, const char *folder)
{
    clv_scene *scene = new_scene();
    clv_load_def def = clv_load_def_default();
    def.allow = (const char *[]){test_path("a/library"), folder, NULL};
    assert_ok(clv_scene_load(scene, CLV_ROOT, path, &def, &test_error) != CLV_NONE);
    return scene;
}

static const char *const refused[] = {
    "/a/private/scan.png",
    "../private/scan.png",
    "../PRIVATE/SCAN.PNG",
    "../scan.png",
    "../model2/scan.png",
    "../textures2/scan.png",
    "../private/textures/scan.png",
    "../Textures/../scan.png",
    "../Textures/planted.png",
    "../../textures/scan.png",
    "textures/scan.png",
    "sub/../../scan.png",
    "out.png",
    "door/scan.png",
    "door/../scan.png",
    "probe.png",
    "loop.png",
};

LOOP_TEST(a_texture_outside_is_missing, COUNT(refused))
{
    make_tree();
    for (int i = 0; i < COUNT(writers); i++)
        assert_texture_refused(writers[i](placed(refused[_i])));
}

static const char *const permitted[] = {
    "sub/wood.png",
    "/a/model/sub/wood.png",
    "../model/sub/wood.png",
    "in.png",
    "../textures/deep/oak.png",
    "shared/oak.png",
    "/a/private/twin.png",
    "../private/twin.png",
};

LOOP_TEST(a_texture_inside_is_read, COUNT(permitted))
{
    make_tree();
    for (int i = 0; i < COUNT(writers); i++)
        assert_texel(load(writers[i](placed(permitted[_i]))).scene, own);
}

TEST(other_spellings_of_a_way_out_are_refused)
{
    make_tree();
    test_bytes uri = {0};
    put_text(&uri, "file://%s", test_path("a/private/scan.png"));
    assert_texture_refused(write_obj("..\\private\\scan.png"));
    assert_texture_refused(write_gltf("%2E%2E%2Fprivate%2fscan.png"));
    assert_texture_refused(write_gltf(uri.data));
    assert_texel(load_allowing(write_gltf(uri.data), test_path("a/private")), secret);
}

static const char *const probes[] = {"../private/scan.png", "../PRIVATE/Scan.png", "out.png",
                                     "door/scan.png", "probe.png"};

LOOP_TEST(a_refusal_is_the_same_whether_or_not_the_file_exists, COUNT(probes))
{
    make_tree();
    const char *path = write_obj(probes[_i]), *before = assert_texture_refused(path);
    ck_assert_int_eq(rename(test_path("a/private"), test_path("a/moved")), 0);
    ck_assert_str_eq(assert_texture_refused(path), before);
}

TEST(a_library_or_a_buffer_outside_is_refused)
{
    make_tree();
    test_write_text("a/private/note", "newmtl m\nKd password\n");
    load_warned(test_write_text("a/model/m.obj", "mtllib ../private/note\nv 0 0 0\np 1\n"),
                "--allow");
    gltf_plain(ONE_NODE "," TRIANGLE);
    ck_assert_int_eq(rename(test_path("a.gltf"), test_path("a/model/m.gltf")), 0);
    make_link("../../a b.bin", "a/model/a b.bin");
    assert_refused(test_path("a/model/m.gltf"), CLV_ERROR_IO, "--allow");
    ck_assert_uint_eq(model_at(load_allowing(test_path("a/model/m.gltf"), test_path("")), 0).count,
                      1);
}

TEST(allow_adds_a_folder_and_no_more)
{
    make_tree();
    make_link("a/private", "alias");
    assert_texel(load_allowing(write_obj("../library/ash.png"), NULL), own);
    assert_texel(load_allowing(write_obj("out.png"), test_path("a/model2/../../alias")), secret);
    assert_texel(load_allowing(write_obj("../scan.png"), "/"), secret);
    ck_assert_uint_eq(load_allowing(write_obj("../scan.png"), test_path("alias"))->textures.count,
                      0);
    clv_load_def def = clv_load_def_default();
    def.allow = (const char *[]){"", NULL};
    ck_assert_uint_eq(clv_scene_load(new_scene(), CLV_ROOT, write_obj("in.png"), &def, &test_error),
                      CLV_NONE);
    ck_assert(strstr(test_error.message, "is not a folder"));
}

TEST(the_users_path_to_the_model_may_take_any_route)
{
    make_tree();
    write_obj("../Textures/deep/oak.png");
    make_link("../model", "a/library/alias");
    assert_texel(load(test_path("a/library/alias/m.obj")).scene, own);
    ck_assert_int_eq(chdir(test_path("a/library")), 0);
    assert_texel(load("../private/../model/m.obj").scene, own);
    ck_assert_int_eq(chdir("../model"), 0);
    assert_texel(load("m.obj").scene, own);
    write_obj("../scan.png");
    assert_texture_refused("m.obj");
}

TEST(a_model_that_is_a_link_does_not_get_its_targets_folder)
{
    make_tree();
    ck_assert_int_eq(rename(write_obj("../private/scan.png"), test_path("a/private/m.obj")), 0);
    make_link("../private/m.obj", "a/model/m.obj");
    assert_texture_refused(test_path("a/model/m.obj"));
}

TEST(a_scene_names_any_file_but_its_models_do_not)
{
    make_tree();
    write_obj("../private/scan.png");
    const char *path = test_write_text(
        "a/library/s.json", "{\"materials\": {\"m\": {\"texture\": \"../private/scan.png\"}},"
                            " \"nodes\": [{\"model\": \"../model/m.obj\"}]}");
    model m = load_warned(path, "--allow");
    assert_texel(m.scene, secret);
    ck_assert_uint_eq(m.pieces[0].material.texture.texture, CLV_NONE);
}

static atomic_bool loads_are_done;

static void *swap_folder_and_link(void *paths)
{
    const char **pair = paths;
    while (!loads_are_done)
        renameat2(AT_FDCWD, pair[0], AT_FDCWD, pair[1], RENAME_EXCHANGE);
    return NULL;
}

TEST(a_link_that_appears_after_the_check_is_not_followed)
{
    make_tree();
    write_png("a/model/sub/scan.png", &own, 1);
    const char *path = write_obj("sub/scan.png");
    const char *pair[] = {test_path("a/model/sub"), test_path("a/model/door")};
    pthread_t swapper;
    ck_assert_int_eq(pthread_create(&swapper, NULL, swap_folder_and_link, pair), 0);
    for (int i = 0; i < 500; i++) {
        clv_scene *scene = load_allowing(path, NULL);
        if (scene->textures.count)
            assert_texel(scene, own);
    }
    loads_are_done = true;
    pthread_join(swapper, NULL);
}

TEST(confinement_survives_a_lack_of_memory)
{
    make_tree();
    assert_survives_lack_of_memory(write_obj("/a/private/twin.png"));
}

// The list of files ------------------------------------------------------------------------------

static void assert_noted(const clv_scene *scene, const char *name)
{
    ck_assert_msg(clv_scene_find(scene, CLV_FILES, test_path(name)) != CLV_NONE, "%s", name);
}

TEST(every_file_that_an_obj_names_is_noted)
{
    make_folder("mtl");
    test_write_text("beside.png", "");
    test_write_text("mtl/Case.png", "");
    test_write_text("mtl/a.mtl", "map_Ka early.png\nnewmtl unused\nbump -bm 2 bump.png\n"
                                 "map_Bump late.png -bm 2\nnorm CASE.PNG\ndisp beside.png\n"
                                 "refl -type sphere \"two words.png\"\ndecal decal.png\n"
                                 "map_Kd first.png\nmap_Kd second.png\n");
    model m = load_text("a.obj", "mtllib mtl/a.mtl\nmaplib x.mpc y.mpc\nv 0 0 0\np 1\n");
    static const char *const names[] = {
        "mtl/early.png", "mtl/bump.png",  "mtl/late.png",   "mtl/Case.png",      "beside.png",
        "mtl/decal.png", "mtl/first.png", "mtl/second.png", "mtl/two words.png", "y.mpc"};
    for (int i = 0; i < COUNT(names); i++)
        assert_noted(m.scene, names[i]);
}

TEST(unused_images_of_gltf_and_ply_are_noted_and_not_read)
{
    assert_noted(load(gltf_plain(ONE_NODE "," TRIANGLE ",'images':[{'uri':'b%20c.png'}]")).scene,
                 "b c.png");
    make_tree();
    clv_scene *scene = load(write_ply("twin.png\ncomment TextureFile unused.png")).scene;
    assert_noted(scene, "a/model/unused.png");
    assert_texel(scene, own);
}

LOOP_TEST(a_refused_file_is_noted_beside_the_one_that_stands_in, COUNT(writers))
{
    make_tree();
    clv_scene *scene = load(writers[_i](test_path("a/private/twin.png"))).scene;
    assert_noted(scene, "a/private/twin.png");
    assert_noted(scene, "a/model/twin.png");
}

TEST(of_several_spellings_the_least_is_taken)
{
    make_tree();
    write_png("a/model/PINE.png", &own, 1);
    write_png("a/model/Pine.png", &secret, 1);
    write_png("a/model/pinE.png", &secret, 1);
    assert_texel(load(write_obj("pine.png")).scene, own);
    assert_survives_lack_of_memory(write_obj("SUB/Wood.png"));
}
