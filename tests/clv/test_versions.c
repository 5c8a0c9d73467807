// Files that earlier releases wrote. None of them is ever made again.
#include "clv/sample.h"

#include "compiled/file/format.h"
#include "support/program.h"

#include <cleave/bake.h>

static const char *const samples[] = {"tests/clv/version-1/sample.clv",
                                      "tests/clv/version-2/sample.clv"};

LOOP_TEST(the_sample_of_each_version_opens_whole, CLV_FILE_VERSION)
{
    clv_scene *scene = test_stage()->scene;
    assert_ok(read_stored(scene, test_read(samples[_i]), &test_error));
    assert_ok(clv_scene_check(scene, &test_error));
    clv_info info = info_of(scene);
    ck_assert(info.triangles == 7 && info.lines == 1 && info.points == 4 && info.brushes == 7);
    ck_assert_msg(info.trees == 2, "meshes are merged otherwise, so old files lose their trees");
    assert_same_pictures(sample_stage()->scene, scene);

    // Every field but those of the trees, which a better builder may change.
    test_bytes old = saved(scene), fresh = saved(sample_stage()->scene);
    const char *trees = memmem(fresh.data, fresh.size, "TREE", CLV_TAG_BYTES);
    size_t size = (size_t)(trees - fresh.data);
    ck_assert_uint_gt(old.size, size);
    ck_assert_mem_eq(old.data + CLV_HEADER_BYTES, fresh.data + CLV_HEADER_BYTES,
                     size - CLV_HEADER_BYTES);
}
END_TEST

// Each was built by cleave 0.1.0 from the source beside it, and `info` is what that release
// printed.
static const struct {
    const char *name, *source, *view;
} released[] = {
    {"layers", "layers.json", "--time 0.7"},
    {"layers", "layers.json", "--camera map --opacity 0.5"},
    {"every-key", "every-key.json", "--time 0.5"},
    {"baked", "room.map --textures .", ""},
    {"unbaked", "room.map --textures . --no-bake", ""},
};

LOOP_TEST(a_file_of_release_0_1_0_is_like_its_source, CLV_COUNT_OF(released))
{
    const char *name = released[_i].name, *view = released[_i].view;
    test_outcome run = test_shell("out=$PWD && cd \"$ROOT\"/tests/clv/version-1 && "
                                  "cleave info %s.clv --check >/dev/null && cleave info %s.clv | "
                                  "head -n $(wc -l <%s.info) | diff %s.info - && "
                                  "cleave render %s.clv %s --size 160x90 -o \"$out\"/stored.png && "
                                  "cleave render %s %s --size 160x90 -o \"$out\"/source.png && "
                                  "cleave diff \"$out\"/source.png \"$out\"/stored.png",
                                  name, name, name, name, name, view, released[_i].source, view);
    ck_assert_msg(run.status == 0, "%s%s", run.out.data, run.err.data);
}
END_TEST

// The pictures in drawn/ are what that release made of the same arguments.
static const struct {
    const char *picture, *arguments;
} drawn[] = {
    {"layers", "layers.clv --shade headlight --time 0.7"},
    {"layers", "layers.json --shade headlight --time 0.7 --effort fast"},
    {"layers-map", "layers.clv --shade unlit --camera map"},
    {"every-key", "every-key.clv --shade headlight --time 0.5 --view iso --opacity 0.5"},
    {"every-key",
     "every-key.json --shade headlight --time 0.5 --view iso --opacity 0.5 --effort fast"},
    {"baked", "baked.clv --shade headlight"},
    {"baked-lit", "baked.clv"},
    {"sample", "sample.clv --shade headlight --time 0.5"},
};

LOOP_TEST(what_was_stored_with_release_0_1_0_is_drawn_as_it_was, CLV_COUNT_OF(drawn))
{
    test_outcome run = test_shell("out=$PWD && cd \"$ROOT\"/tests/clv/version-1 && "
                                  "cleave render %s --strict --size 160x90 -o \"$out\"/now.png && "
                                  "cleave diff drawn/%s.png \"$out\"/now.png",
                                  drawn[_i].arguments, drawn[_i].picture);
    ck_assert_msg(run.status == 0, "%s%s", run.out.data, run.err.data);
}
END_TEST

TEST(a_map_that_release_0_1_0_left_unbaked_can_be_baked)
{
    stage *baked = test_stage(), *unbaked = test_stage();
    assert_ok(read_stored(baked->scene, test_read("tests/clv/version-1/baked.clv"), &test_error));
    assert_ok(
        read_stored(unbaked->scene, test_read("tests/clv/version-1/unbaked.clv"), &test_error));
    clv_camera camera = stage_camera(XYZ(-60, -150, 120), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    view.shade = CLV_SHADE_LIT;
    clv_image expected = test_render(baked->scene, &view);
    ck_assert(pictures_differ(expected, test_render(unbaked->scene, &view)));
    assert_ok(clv_bake(unbaked->scene, &test_error));
    assert_same_picture(expected, test_render(unbaked->scene, &view), "baked later");
}
END_TEST
