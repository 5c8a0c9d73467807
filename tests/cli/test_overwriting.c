// That no command replaces a file of the user's, and that each replaces its own earlier output.
#include "shell.h"

#include <stdio.h>

#define EXPECT(expectation, ...)                                                                   \
    do {                                                                                           \
        char line[1024];                                                                           \
        snprintf(line, sizeof line, __VA_ARGS__);                                                  \
        expectation;                                                                               \
    } while (0)
#define SUCCEEDS(...) EXPECT(expect_success(line), __VA_ARGS__)
#define IS_REFUSED(...) EXPECT(expect_failure(line, "with -o"), __VA_ARGS__)

static const struct {
    const char *command, *output;
} defaults[] = {
    {"render cube.obj --size 8x8", "cube.png"},
    {"render cube.obj --size 8x8 --format svg", "cube.svg"},
    {"render cube.obj --size 8x8 --format pdf", "cube.pdf"},
    {"render cube.obj --size 8x8 --format raw", "cube.raw"},
    {"render cube.obj --size 8x8 --frames 3", "cube-0002.png"},
    {"build cube.obj", "cube.clv"},
};

LOOP_TEST(a_default_output_spares_a_file_or_a_link_before_any_work, COUNT_OF(defaults))
{
    const char *command = defaults[_i].command, *output = defaults[_i].output;
    IS_REFUSED("echo mine >%s; cleave %s", output, command);
    ck_assert_str_eq(test_read(test_path(output)).data, "mine\n");
    IS_REFUSED("ln -sf nowhere %s; cleave %s", output, command);
    ck_assert_str_eq(new_files(), output);
}

LOOP_TEST(a_default_output_replaces_its_own_in_a_copy_too, COUNT_OF(defaults))
{
    const char *command = defaults[_i].command, *output = defaults[_i].output;
    SUCCEEDS("mkdir a && cp cube.obj a && cd a && cleave %s && cleave %s", command, command);
    SUCCEEDS("cp -r a b && cd b && ln %s link && cleave %s --style '*:color=red' &&"
             "! cmp -s %s link && cmp link ../a/%s",
             output, command, output, output);
}

LOOP_TEST(an_output_that_was_edited_is_the_users, COUNT_OF(defaults))
{
    const char *command = defaults[_i].command, *output = defaults[_i].output;
    SUCCEEDS(
        "cleave %s && printf '~' | dd of=%s bs=1 seek=50 conv=notrunc status=none && cp %s kept",
        command, output, output);
    IS_REFUSED("cleave %s", command);
    SUCCEEDS("cmp kept %s", output);
}

TEST(a_file_that_appears_during_the_run_is_spared)
{
    // The pipe is too small for all the statistics, so the run cannot end before the file is made.
    test_outcome outcome =
        run("cleave render cube.obj --size 8x8 --frames 1000 --format raw --stats"
            " 2>&1 | { read -r first; echo mine >cube.raw; tail -n 1; }");
    assert_contains(outcome.out, "cube.raw: already exists");
    ck_assert_str_eq(test_read(test_path("cube.raw")).data, "mine\n");
}

static const char *const naming_options[] = {"--wad", "--palette", "--config"};

LOOP_TEST(no_output_replaces_the_file_of_an_option, COUNT_OF(naming_options))
{
    static const char *const commands[] = {"render", "build", "audit", "export --format ply"};
    expect_success("echo mine >given && ln -s given soft && ln given hard");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        IS_REFUSED("cleave %s cube.obj %s given -o %s", commands[i], naming_options[_i],
                   i % 2 ? "soft" : "hard");
    ck_assert_str_eq(test_read(test_path("given")).data, "mine\n");
}

TEST(no_frame_is_drawn_if_a_later_one_would_replace_a_texture)
{
    expect_success("cleave render panes.json --size 8x8 -o f2.png");
    IS_REFUSED("cleave render cube.obj --style '*:texture=f2.png' --frames 3 -o f%%d.png");
    ck_assert_str_eq(new_files(), "f2.png");
}

TEST(no_output_replaces_a_collada_image_that_no_material_uses)
{
    test_write_text(
        "m.dae",
        "<COLLADA version='1.4.1'><library_images><image id='none'/>"
        "<image id='a'><init_from>\n  a%20&amp;b.png\n</init_from></image>"
        "<image id='c'><init_from>c.png</init_from></image></library_images>"
        "<library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='f' count='9'>0 0 0 1 0 0 0 1 0</float_array><technique_common>"
        "<accessor source='#f' count='3' stride='3'><param name='X' type='float'/>"
        "<param name='Y' type='float'/><param name='Z' type='float'/></accessor>"
        "</technique_common></source><vertices id='v'><input semantic='POSITION' source='#p'/>"
        "</vertices><triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/>"
        "<p>0 1 2</p></triangles></mesh></geometry></library_geometries><library_visual_scenes>"
        "<visual_scene id='s'><node><instance_geometry url='#g'/></node></visual_scene>"
        "</library_visual_scenes><scene><instance_visual_scene url='#s'/></scene></COLLADA>");
    expect_success("touch 'a &b.png' c.png d.png && cleave render m.dae --size 8x8 -o d.png");
    IS_REFUSED("cleave render m.dae -o 'a &b.png'");
    IS_REFUSED("cleave render m.dae -o c.png");
    expect_success("sed 's/1.4.1/1.5.0/; s|>c.png<|><ref>d.png</ref><|' m.dae >later.dae");
    IS_REFUSED("cleave render later.dae -o d.png");
}

TEST(no_output_replaces_an_fbx_image_that_no_material_uses)
{
    test_write_text("m.fbx",
                    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                    "Objects: {\nGeometry: 1, \"Geometry::g\", \"Mesh\" {\n"
                    "Vertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"
                    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
                    "Model: 2, \"Model::m\", \"Mesh\" {\nVersion: 232\n}\n"
                    "Video: 3, \"Video::v\", \"Clip\" {\n"
                    "RelativeFilename: \"art\\spare.png\"\n}\n}\n"
                    "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n");
    expect_success(
        "mkdir art && touch art/spare.png d.png && cleave render m.fbx --size 8x8 -o d.png");
    IS_REFUSED("cleave render m.fbx -o art/spare.png");
}

static void make_textured_model(void)
{
    test_write_text("tile.mtl", "newmtl paint\nmap_Kd wood.png\n");
    test_write_text("tile.obj", "mtllib tile.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                "f 1/1 2/1 3/1\n");
    expect_success("cleave render panes.json --size 8x8 -o wood.png");
}

// The second run must choose as the first did.
static void assert_export_uses(const char *input, const char *obj, const char *stem)
{
    for (int i = 0; i < 2; i++)
        SUCCEEDS("cleave export %s -o '%s' && grep -qx 'mtllib %s.mtl' '%s' &&"
                 "grep -qx 'map_Kd %s-0.png' %s.mtl && cleave info --strict '%s'",
                 input, obj, stem, obj, stem, stem, obj);
}

static const char *const obstacles[] = {
    "echo mine >car.mtl",
    "echo mine >car-0.png",
    "ln -s nowhere car.mtl",
    "cp wood.png car-0.png",
    "cleave export tile.obj -o car.obj && sed -i 's/^Kd 1/Kd 0/' car.mtl",
    "cleave export tile.obj -o car.obj && cp car.obj backup.obj",
    "cleave export tile.obj -o car.obj && ln car.obj backup.obj",
};

LOOP_TEST(companions_take_the_next_free_name, COUNT_OF(obstacles))
{
    static const char list[] = "ls -li car.mtl car-0.png nowhere 2>&1 || :";
    make_textured_model();
    expect_success(obstacles[_i]);
    const char *before = expect_success(list).out.data;
    assert_export_uses("tile.obj", "car.obj", "car-2");
    ck_assert_str_eq(expect_success(list).out.data, before);
}

TEST(an_export_spares_the_companions_of_another_and_those_that_it_read)
{
    make_textured_model();
    assert_export_uses("tile.obj", "my_model.obj", "my_model");
    assert_export_uses("tile.obj", "my model.obj", "my_model-2");
    assert_export_uses("tile.obj", "my_model.obj", "my_model");
    assert_export_uses("tile.obj", "car.obj", "car");
    // Behind so long a comment, only the scene's list of files shows that the model uses the
    // library.
    expect_success(
        "mv car.obj .hi && { yes '#' | head -n 5000; cat .hi; } >car_hi.obj && cp car.mtl kept");
    assert_export_uses("car_hi.obj", "car.obj", "car-2");
    expect_success("cmp kept car.mtl");
    IS_REFUSED("cp cube.obj car-0.obj && cleave render car-0.obj");
}

TEST(an_export_that_fails_leaves_the_whole_old_set)
{
    make_textured_model();
    expect_success("cleave export tile.obj -o car.obj && cksum car* >sums &&"
                   "cleave render cube.obj --size 400x400 -o wood.png");
    const char *before = new_files();
    expect_failure("ulimit -f 1; cleave export tile.obj --opacity 0.5 -o car.obj",
                   "File too large");
    expect_success("cksum car* | cmp - sums");
    ck_assert_str_eq(new_files(), before);
}

TEST(an_export_has_more_textures_than_descriptors)
{
    make_textured_model();
    expect_success("for i in $(seq 60); do cp wood.png t$i.png;"
                   "  printf 'newmtl m%s\\nmap_Kd t%s.png\\n' $i $i >>tile.mtl;"
                   "  printf 'usemtl m%s\\nf 1/1 2/1 3/1\\n' $i >>tile.obj; done; mkdir out &&"
                   "ulimit -n 24 && cleave export tile.obj --threads 2 -o out/a.obj");
    ck_assert_str_eq(expect_success("ls -A out | wc -l").out.data, "63\n");
}

TEST(diff_spares_the_users_pictures_and_those_that_it_compares)
{
    expect_success("mkdir -p old/sub new/sub out && r() { cleave render --size 8x8 \"$@\"; } &&"
                   "r cube.obj -o old/a.png && r panes.json -o new/a.png && cp old/a.png kept &&"
                   "cp kept old/sub/a.png && cp kept new/sub/a.png && echo mine >out/a.png");
    assert_contains(run("cleave diff old new -o out").err, "with -o");
    ck_assert_str_eq(test_read(test_path("out/a.png")).data, "mine\n");
    assert_contains(run("cleave diff old new -o old/sub").err, "is being compared");
    expect_failure("cleave diff old new --junit old/a.png", "is being compared");
    expect_failure("cleave diff old/a.png new/a.png -o x.png --junit x.png", "both -o and --junit");
    expect_failure("ln -s nowhere b.png; cleave diff b.png new/a.png --update", "link to nothing");
    expect_status(1, "rm out/a.png; cleave diff old new -o out; cleave diff old new -o out");
    expect_success("cmp kept old/a.png && cmp kept old/sub/a.png");
}

TEST(an_obj_of_any_name_has_companions_of_its_own)
{
    make_textured_model();
    expect_success("cleave export tile.obj --format obj -o car && grep -qx 'mtllib car.mtl' car");
    assert_export_uses("tile.obj", "car.obj", "car-2");
}

TEST(a_buffer_replaces_neither_another_nor_a_file_that_an_input_names)
{
    expect_failure("cleave render cube.obj --depth a.npy --normal ./a.npy", "both write to it");
    expect_failure("echo 'shadow_obj b.npy' >>cube.obj; echo mine >b.npy;"
                   "cleave render cube.obj --depth b.npy",
                   "is read from this file");
    expect_success("mkdir c && cleave render cube.obj --size 8x8 --depth a.npy --normal c/a.npy");
}
