#include "kit.h"
#include "raster/isa/scalar.h"
#include "support/fixture.h"

#include "raster/kernel/environment.h"

#include <cleave/import.h>

static clv_vec3 axes(clv_vec3 direction)
{
    return clv_add(XYZ(0.5, 0.5, 0.5), clv_scale(direction, 0.4));
}

static void add_mirror(stage *s, clv_affine place)
{
    clv_material mirror = clv_material_default();
    mirror.metallic = 1;
    mirror.roughness = 0;
    stage_material(s, &mirror);
    stage_square(s, place);
}

TEST(a_mirror_shows_the_environment_as_it_is_turned_and_stood)
{
    stage *s = lit_stage(1);
    set_environment(s, 64, 32, axes);
    add_mirror(s, stage_place(1, XYZ(-20, 0, 0), ORIGIN));
    double rise = sin(40 * CLV_PI / 180), level = cos(40 * CLV_PI / 180);
    assert_light(shoot(s, lit_view()), axes(XYZ(0, rise, level)), 1);
    clv_settings settings = clv_settings_default();
    settings.environment_angle = 90; // What was at -x comes round to +z.
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    assert_light(shoot(s, lit_view()), axes(XYZ(-level, rise, 0)), 1);
    settings.environment_angle = 0;
    settings.up = XYZ(0, 0, 1);
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    clv_view view = lit_view();
    ((clv_camera *)view.camera)->up = XYZ(0, 1, 0);
    assert_light(shoot(s, view), axes(XYZ(0, level, -rise)), 1);
}

LOOP_TEST(a_sun_of_one_pixel_gives_all_its_light, 3)
{
    enum { WIDTH = 256, HEIGHT = 128 };
    int x = 150 + 21 * _i, y = 30 + 19 * _i;
    float *pixels =
        memset(test_lend(sizeof(float[HEIGHT][WIDTH][3])), 0, sizeof(float[HEIGHT][WIDTH][3]));
    pixels[(size_t)3 * (y * WIDTH + x)] = 4000;
    stage *s = lit_stage(1);
    assert_ok(clv_environment_set(s->scene, pixels, WIDTH, HEIGHT, &test_error));
    clv_material matte = clv_material_default();
    matte.specular = 0;
    stage_material(s, &matte);
    stage_square(s, stage_at(ORIGIN));
    double level = sin(CLV_PI * (y + 0.5) / HEIGHT),
           area = 2 * CLV_PI / WIDTH * CLV_PI / HEIGHT * level;
    double cosine = level * sin(2 * CLV_PI * ((x + 0.5) / WIDTH - 0.5));
    assert_light(shoot(s, lit_view()), XYZ(4000 * area * cosine / CLV_PI, 0, 0), 2);
}

LOOP_TEST(a_lobe_takes_as_much_of_a_cap_as_its_integral, 8)
{
    enum { STEPS = 300 };
    uint64_t random = (uint64_t)_i;
    double sharpness = test_uniform(&random, 0.5, 0.97), away = test_uniform(&random, 0, 1.5);
    clv_vec3 axis = XYZ(sharpness * sin(away), 0, sharpness * cos(away));
    const clv_sky_cap cap = {.axis = {0, 0, 1 / 0.6F}, .cosine = 0.8F / 0.6F};
    double inside = 0, whole = 0;
    for (int ring = 0; ring < STEPS; ring++)
        for (int step = 0; step < STEPS; step++) {
            double z = 2 * (ring + 0.5) / STEPS - 1,
                   x = sqrt(1 - z * z) * cos(CLV_PI * (step + 0.5) / STEPS);
            double weight = pow(1 - axis.x * x - axis.z * z, -2);
            whole += weight;
            inside += z > 0.8 ? weight : 0;
        }
    floats share = signed_share(&cap, all_points(clv_narrow(axis)),
                                (floats){(float)(1 - sharpness * sharpness)});
    ck_assert_double_eq_tol((share[0] + 1) / 2, inside / whole, 0.003);
}

TEST(lights_add_to_the_studio)
{
    stage *s = lit_stage(1);
    stage_shape(s, CLV_SPHERE, 24, stage_place(1.9, ORIGIN, ORIGIN));
    clv_image before = shoot(s, lit_view());
    add_sun(s, XYZ(1, 0, -1), 0.5F);
    clv_image after = shoot(s, lit_view());
    ck_assert(pictures_differ(before, after));
    for (int i = 0; i < 4 * SIDE * SIDE; i++)
        ck_assert_int_ge(after.pixels[i], before.pixels[i]);
}

// Two rows of 8 pixels of (0.5, 0.25, 0), each channel one run.
#define ROW "\2\2\0\10\210\200\210\100\210\0\210\200"
static const char hdr[] = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n" ROW ROW;

TEST(a_radiance_file_is_read_whole_or_not_at_all)
{
    stage *s = lit_stage(1);
    add_mirror(s, stage_at(ORIGIN));
    assert_ok(
        clv_environment_load(s->scene, test_write("sky.HDR", hdr, sizeof hdr - 1), &test_error));
    for (size_t size = 0; size < sizeof hdr - 1; size++) {
        ck_assert(!clv_environment_load(s->scene, test_write("cut.hdr", hdr, size), &test_error));
        ck_assert(test_error.code == CLV_ERROR_FORMAT && strstr(test_error.message, "cut.hdr"));
    }
    assert_light(shoot(s, lit_view()), XYZ(0.5, 0.25, 0), 1);
    stage *named = test_stage();
    const char *scene =
        test_write_text("a.json", "{\"environment\": {\"file\": \"sky.HDR\", \"intensity\": 0.5}}");
    assert_ok(clv_scene_load(named->scene, CLV_ROOT, scene, NULL, &test_error) != CLV_NONE);
    add_mirror(named, stage_at(ORIGIN));
    assert_light(shoot(named, lit_view()), XYZ(0.25, 0.125, 0), 1);
    ck_assert(!clv_environment_set(s->scene, (float[]){1, NAN, 1}, 1, 1, &test_error));
    ck_assert_ptr_nonnull(strstr(test_error.message, "not finite"));
}

#define HEADER "#?RGBE\nEXPOSURE=1\n\n-Y 2 +X 8\n"
#define PIXELS "\200\100\0\200\200\100\0\200\200\100\0\200\200\100\0\200"
#define FILE_OF(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    size_t size;
    const char *fault;
} encodings[] = {
    {FILE_OF(HEADER PIXELS PIXELS PIXELS PIXELS), NULL},
    {FILE_OF(HEADER ROW PIXELS PIXELS), NULL},
    {FILE_OF(HEADER PIXELS PIXELS ROW), NULL},
    {FILE_OF(HEADER ROW "\2\2\0\10\2\200\200\206\200\210\100\210\0\210\200"), NULL},
    {FILE_OF("#?RADIANCE\r\n\r\n-Y 2 +X 8\r\n" ROW ROW), NULL},
    {FILE_OF(HEADER ROW "\2\2\0\10\211\200"), "longer than its row"},
    {FILE_OF(HEADER ROW "\2\2\0\11"), "not as wide"},
    {FILE_OF(HEADER ROW "\200\100\0\200\1\1\1\7"), "old run-length"},
    {FILE_OF("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 2 +X 8\n" ROW ROW), "RGBE"},
    {FILE_OF("#?RADIANCE\n\n+Y 2 +X 8\n" ROW ROW), "from the top"},
};

LOOP_TEST(each_row_of_a_radiance_file_has_its_own_encoding, CLV_COUNT_OF(encodings))
{
    stage *s = lit_stage(1);
    add_mirror(s, stage_at(ORIGIN));
    const char *path = test_write("sky.hdr", encodings[_i].bytes, encodings[_i].size);
    if (encodings[_i].fault) {
        ck_assert(!clv_environment_load(s->scene, path, &test_error));
        ck_assert_msg(strstr(test_error.message, encodings[_i].fault), "%s", test_error.message);
        return;
    }
    assert_ok(clv_environment_load(s->scene, path, &test_error));
    assert_light(shoot(s, lit_view()), XYZ(0.5, 0.25, 0), 1);
}
