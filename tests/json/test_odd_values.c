// Each value of the scene that has every key is replaced in turn by an odd one.
#include "kit.h"
#include "support/bytes.h"
#include "support/picture.h"

#include <jansson.h>

static const char *const odd_values[] = {"0",    "-1", "3e38", "-3e38", "1e-300",
                                         "\"\"", "[]", "{}",   "null",  "true"};

typedef struct trial {
    json_t *root, *odd;
    clv_image picture;
    clv_renderer *renderer;
    int drawn, refused;
} trial;

static bool draw(const trial *run, clv_scene *scene)
{
    clv_camera camera = clv_camera_default();
    clv_view view = clv_view_default();
    view.time = 4;
    if (!clv_compile(scene, NULL, &test_error) ||
        !clv_render(run->renderer, scene, &view, &run->picture, NULL, &test_error))
        return false;
    view.camera = &camera;
    return clv_camera_frame(scene, NULL, &camera, &test_error) &&
           clv_render(run->renderer, scene, &view, &run->picture, NULL, &test_error);
}

static void try_scene(trial *run, const char *path)
{
    ck_assert_int_eq(json_dump_file(run->root, path, 0), 0);
    clv_scene *scene = clv_scene_create(test_context(), &test_error);
    test_error = (clv_error){0};
    if (clv_scene_load(scene, CLV_ROOT, path, NULL, &test_error) == CLV_NONE) {
        assert_contains(test_error.message, "odd.json: ");
        run->refused++;
    } else if (draw(run, scene)) {
        run->drawn++;
    } else {
        ck_assert_msg(test_error.code == CLV_ERROR_LIMIT || test_error.code == CLV_ERROR_ARGUMENT,
                      "%s", test_error.message);
    }
    clv_scene_destroy(scene);
}

// NOLINTNEXTLINE(misc-no-recursion): the sample is a few levels deep.
static void try_each_value(trial *run, json_t *holder, const char *path)
{
    const char *key;
    size_t index;
    json_t *value;
    json_object_foreach(holder, key, value) {
        json_incref(value);
        json_object_set(holder, key, run->odd);
        try_scene(run, path);
        json_object_set_new(holder, key, value);
        try_each_value(run, value, path);
    }
    json_array_foreach(holder, index, value) {
        json_incref(value);
        json_array_set(holder, index, run->odd);
        try_scene(run, path);
        json_array_set_new(holder, index, value);
        try_each_value(run, value, path);
    }
}

LOOP_TEST(an_odd_value_anywhere_is_drawn_or_refused, CLV_COUNT_OF(odd_values))
{
    test_write_text("part.json", test_read("tests/json/part.json").data);
    trial run = {.root = json_load_file("tests/json/every-key.json", 0, NULL),
                 .odd = json_loads(odd_values[_i], JSON_DECODE_ANY, NULL),
                 .picture = test_image(16, 12),
                 .renderer = clv_renderer_create(test_context(), &test_error)};
    try_each_value(&run, run.root, test_path("odd.json"));
    ck_assert(run.drawn > 0 && run.refused > 0);
    clv_renderer_destroy(run.renderer);
    json_decref(run.root);
    json_decref(run.odd);
}
