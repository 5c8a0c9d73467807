// A file that is cut, altered, newer or forged.
#include "clv/sample.h"

#include "clv/seal.h"

static clv_error_code try_reading(test_bytes file)
{
    clv_scene *scene = clv_scene_create(test_context(), NULL);
    bool ok = read_stored(scene, file, &test_error);
    clv_scene_destroy(scene);
    return ok ? CLV_OK : test_error.code;
}

static void assert_refused(test_bytes file, clv_error_code code, const char *message)
{
    ck_assert_int_eq(try_reading(file), code);
    ck_assert_msg(strstr(test_error.message, message), "%s", test_error.message);
}

// The contents of the first section with this tag.
static char *section_of(test_bytes file, const char *tag)
{
    char *start = memmem(file.data, file.size, tag, CLV_TAG_BYTES);
    ck_assert_ptr_nonnull(start);
    return start + CLV_TAG_BYTES + sizeof(uint64_t);
}

static char *record_of(test_bytes file, const char *section, const char *tag)
{
    char *start = section_of(file, section);
    return section_of((test_bytes){start, file.size - (size_t)(start - file.data), 0}, tag);
}

// The sample, in which the first section of a kind ends with one more record.
static test_bytes with_record(const char *section, const char *tag, const void *bytes,
                              uint64_t size)
{
    test_bytes file = saved(full_sample_stage()->scene), longer = {0};
    char *contents = section_of(file, section);
    uint64_t length;
    memcpy(&length, contents - sizeof length, sizeof length);
    size_t end = (size_t)(contents - file.data) + length;
    length += CLV_RECORD_HEADER_BYTES + size + clv_record_padding(size);
    memcpy(contents - sizeof length, &length, sizeof length);
    clv_writer out = test_writer(&longer);
    out.write(out.user, file.data, end, &test_error);
    out.write(out.user, tag, CLV_TAG_BYTES, &test_error);
    out.write(out.user, &size, sizeof size, &test_error);
    out.write(out.user, bytes, size, &test_error);
    out.write(out.user, "\0\0\0", clv_record_padding(size), &test_error);
    out.write(out.user, file.data + end, file.size - end, &test_error);
    reseal(test_context(), longer.data, longer.size);
    return longer;
}

TEST(every_cut_is_refused_as_one)
{
    test_bytes file = saved(sample_stage()->scene);
    while (--file.size > 0)
        assert_refused(file, CLV_ERROR_FORMAT, "cut short");
    assert_refused(file, CLV_ERROR_FORMAT, "empty");
}
END_TEST

TEST(every_changed_byte_is_refused)
{
    test_bytes file = saved(sample_stage()->scene);
    size_t accepted = 0;
    for (size_t i = 0; i < file.size; i++) {
        char byte = file.data[i];
        file.data[i] = (char)(byte ^ 1 << i % 8);
        accepted += try_reading(file) == CLV_OK;
        file.data[i] = byte;
    }
    ck_assert_uint_eq(accepted, 0);
}
END_TEST

TEST(a_refusal_gives_the_reason)
{
    test_bytes file = saved(sample_stage()->scene);
    file.size++;
    assert_refused(file, CLV_ERROR_FORMAT, "too long");
    file.size--;
    file.data[file.size / 2] ^= 1;
    assert_refused(file, CLV_ERROR_FORMAT, "checksum");
    file.data[CLV_MAGIC_BYTES] = 3;
    assert_refused(file, CLV_ERROR_UNSUPPORTED, "version 3, newer");
    file.data[4] = '\n';
    assert_refused(file, CLV_ERROR_FORMAT, "not a .clv file");
}
END_TEST

TEST(an_unknown_section_is_skipped_only_if_its_tag_allows)
{
    test_bytes file = saved(sample_stage()->scene);
    char *tag = section_of(file, "LITE") - sizeof(uint64_t) - CLV_TAG_BYTES;
    tag[0] = 'K';
    reseal(test_context(), file.data, file.size);
    assert_refused(file, CLV_ERROR_UNSUPPORTED, "section KITE at byte");
    tag[0] = 'k';
    reseal(test_context(), file.data, file.size);
    ck_assert_int_eq(try_reading(file), CLV_OK);
}
END_TEST

LOOP_TEST(an_unknown_record_is_skipped_only_if_its_tag_allows, CLV_SECTION_KINDS)
{
    const char *section = clv_section_tables[_i].tag;
    assert_refused(with_record(section, "Novl", "later", 5), CLV_ERROR_UNSUPPORTED,
                   "record Novl: it needs a newer release");
    clv_scene *scene = test_stage()->scene;
    assert_ok(read_stored(scene, with_record(section, "novl", "later", 5), &test_error));
    ck_assert(test_same_bytes(saved(scene), saved(full_sample_stage()->scene)));
}
END_TEST

TEST(a_record_that_is_absent_takes_its_default)
{
    test_bytes file = saved(sample_stage()->scene);
    record_of(file, "MATL", "rghn")[-CLV_RECORD_HEADER_BYTES] = 'x';
    reseal(test_context(), file.data, file.size);
    clv_scene *scene = test_stage()->scene;
    assert_ok(read_stored(scene, file, &test_error));
    ck_assert(scene->materials.items[0].roughness == 0.6F && scene->materials.items[0].unlit);
}
END_TEST

TEST(a_record_of_the_wrong_size_is_refused)
{
    static const char zeros[24];
    assert_refused(with_record("MATL", "rghn", zeros, 8), CLV_ERROR_FORMAT, "8 bytes are too many");
    assert_refused(with_record("MATL", "rghn", zeros, 2), CLV_ERROR_FORMAT, "but 2 are left");
    assert_refused(with_record("MATL", "name", "abc", 3), CLV_ERROR_FORMAT, "no end");
    assert_refused(with_record("MESH", "norm", zeros, 20), CLV_ERROR_FORMAT, "no array");
    assert_refused(with_record("MESH", "norm", zeros, 24), CLV_ERROR_FORMAT,
                   "4 vertices have 1 normals");
}
END_TEST

TEST(a_track_cannot_move_the_node_that_the_file_is_loaded_into)
{
    assert_refused(with_record("TRAK", "node", &(uint32_t){0}, 4), CLV_ERROR_FORMAT,
                   "the root has a track");
}
END_TEST

TEST(a_tree_of_other_geometry_is_left_to_be_built_again)
{
    test_bytes file = saved(sample_stage()->scene);
    *record_of(file, "TREE", "fprt") ^= 1;
    reseal(test_context(), file.data, file.size);
    stage *s = test_stage();
    assert_ok(read_stored(s->scene, file, &test_error));
    clv_info info = clv_info_default();
    ck_assert(clv_scene_info(s->scene, &info, NULL) && info.trees == 1);
    stage_compile(s, 0);
    ck_assert(clv_scene_info(s->scene, &info, NULL) && info.trees == 2);
}
END_TEST

// Boxes that cannot be the tree's are worked out again. One that can be is taken, and if it is
// wrong the check says so.
TEST(stored_boxes_are_used_only_if_they_fit_the_geometry)
{
    const test_bytes whole = saved(sample_stage()->scene);
    static const float forged[] = {NAN, -1e30F, INFINITY};
    for (size_t i = 0; i <= CLV_COUNT_OF(forged); i++) {
        test_bytes file = saved(sample_stage()->scene);
        char *box = record_of(file, "TREE", "sbox");
        bool is_plausible = i == CLV_COUNT_OF(forged);
        if (is_plausible)
            memcpy(box, box + sizeof(clv_vec3f), sizeof(clv_vec3f));
        else
            memcpy(box, &forged[i], sizeof(float));
        reseal(test_context(), file.data, file.size);
        clv_scene *scene = test_stage()->scene;
        assert_ok(read_stored(scene, file, &test_error));
        ck_assert(clv_scene_check(scene, &test_error) != is_plausible);
        ck_assert(test_same_bytes(saved(scene), whole) != is_plausible);
    }
}
END_TEST

// What is accepted must be safe to use, which the sanitizers see to.
static clv_error_code try_using(test_bytes file, clv_renderer *renderer, const clv_image *image)
{
    clv_scene *scene = clv_scene_create(test_context(), NULL);
    bool ok = read_stored(scene, file, &test_error);
    if (ok) {
        clv_camera camera = stage_camera(XYZ(2, 1.5, 4), XYZ(0, 0, 0));
        clv_view view = stage_view(&camera);
        view.width = view.height = image->width;
        clv_ray ray = clv_ray_default();
        ray.origin = camera.eye;
        ray.direction = clv_scale(camera.eye, -1);
        clv_scene_check(scene, NULL);
        clv_scene_sweep_sphere(scene, &ray, 0.5, NULL, NULL);
        clv_render(renderer, scene, &view, image, NULL, NULL);
    }
    clv_scene_destroy(scene);
    return ok ? CLV_OK : test_error.code;
}

LOOP_TEST(a_forged_byte_is_refused_or_harmless, 4)
{
    test_bytes file =
        _i < 2 ? saved(sample_stage()->scene) : test_read("tests/clv/version-1/sample.clv");
    clv_renderer *renderer = clv_renderer_create(test_context(), NULL);
    clv_image image = test_image(8, 8);
    size_t outcomes[CLV_ERROR_CANCELLED + 1] = {0};
    for (size_t i = CLV_HEADER_BYTES; i < file.size - CLV_CHECKSUM_BYTES; i++) {
        char byte = file.data[i];
        file.data[i] = (char)(_i % 2 ? byte + 1 : 0x7F);
        reseal(test_context(), file.data, file.size);
        outcomes[try_using(file, renderer, &image)]++;
        file.data[i] = byte;
    }
    clv_renderer_destroy(renderer);
    ck_assert(outcomes[CLV_OK] > 1000 && outcomes[CLV_ERROR_FORMAT] > 1000);
    ck_assert_uint_eq(outcomes[CLV_ERROR_MEMORY] + outcomes[CLV_ERROR_ARGUMENT], 0);
}
END_TEST
