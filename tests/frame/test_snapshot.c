// What a snapshot holds, what it leaves out, and what it costs.
#include "frame/snapshot.h"
#include "kit.h"
#include "support/allocator.h"

#include <pthread.h>

TEST(culling_compacts_the_list_and_keeps_each_item_with_its_data)
{
    enum { CARDS = 30 };
    stage *s = test_stage();
    clv_node_id nodes[CARDS];
    clv_material_id materials[CARDS];
    const clv_vec3 away[] = {{9, 0, 0}, {-9, 0, 0}, {0, 9, 0}, {0, -9, 0}, {0, 0, 90}};
    for (int i = 0; i < CARDS; i++) {
        materials[i] = stage_color(s, RED(1));
        nodes[i] = stage_square(s, stage_at(i % 3 ? away[i % 5] : XYZ(0, 0, -i)));
        EDIT_NODE(s, nodes[i], it.order = i, it.bucket = 7);
    }
    const clv_frame *frame = capture(s, front_view(CLV_SORT_BACK_TO_FRONT));
    for (int place = 0; place < CARDS / 3; place++) {
        const clv_item *item = clv_frame_item(frame, place);
        int i = CARDS - 3 - 3 * place;
        ck_assert(item->submission == (uint32_t)i && item->node == nodes[i] &&
                  item->material == materials[i] && item->mesh == (uint32_t)i);
        ck_assert(item->order == i && item->bucket == 7 && item->layer == CLV_LAYER_WORLD);
        ck_assert(item->first_primitive == 0 && item->primitive_count == 2);
        ck_assert(item->depth == 10 + i && item->transform.m[2][3] == -i);
    }
    ck_assert_ptr_null(clv_frame_item(frame, CARDS / 3));
    ck_assert_uint_eq(clv_frame_snapshot(frame)->culled_items, 2 * CARDS / 3);
}

// Thick lines, points and sprites reach into the picture from outside it.
LOOP_TEST(culling_drops_nothing_that_shows, 8)
{
    uint64_t seed = _i;
    stage *s = test_stage();
    stage_color(s, BLUE(0.3F));
    for (int i = 0; i < 160; i++) {
        clv_vec3 at = test_random_point(&seed, 5),
                 ends[] = {at, clv_add(at, test_random_point(&seed, 0.5))};
        clv_topology topology = (clv_topology)(i % 4);
        if (topology == CLV_POLYGONS)
            stage_square(s, stage_place(0.5, test_random_point(&seed, 180), at));
        else
            stage_primitives(s, topology, ends, NULL, topology == CLV_LINES ? 2 : 1,
                             topology == CLV_SPRITES ? 1.5F : 21);
    }
    clv_camera camera = stage_camera(test_random_point(&seed, 4), XYZ(0, 0, 0));
    camera.ortho = _i % 2 ? 4 : 0;
    clv_view view = stage_view(&camera);
    view.sort = CLV_SORT_PER_PIXEL;
    ck_assert_uint_gt(clv_frame_snapshot(capture(s, view))->culled_items, 40);
    assert_like_rays(s->scene, &view, shoot(s, view));
}

TEST(a_frozen_camera_culls_too)
{
    stage *s = test_stage();
    card(s, "a", 0);
    card(s, "b", 5);
    clv_camera frozen = front_camera();
    frozen.eye.z = 3;
    clv_view view = front_view(CLV_SORT_AUTO);
    view.cull_camera = &frozen;
    ck_assert_str_eq(sequence(s, view), "a");
}

TEST(hiding_and_restyling_need_no_rebuild)
{
    stage *s = test_stage();
    colored_card(s, "", 0, GREEN(1));
    clv_node_id parent = stage_enter(s, stage_at(XYZ(0, 0, 0)), false);
    colored_card(s, "", 1, RED(1));
    clv_view view = front_view(CLV_SORT_AUTO);
    assert_middle(s, view, 255, 0, 0);
    EDIT_MATERIAL(s, s->material, it.color = BLUE(0.5F));
    assert_pixel(test_render(s->scene, &view), MIDDLE, MIDDLE, 0, 128, 128);
    EDIT_NODE(s, parent, it.visible = false);
    assert_pixel(test_render(s->scene, &view), MIDDLE, MIDDLE, 0, 255, 0);
}

TEST(the_view_decides_which_sides_show)
{
    stage *s = test_stage();
    clv_material_id blue = stage_color(s, BLUE(0.5F)), red = stage_color(s, RED(1));
    card(s, "", 0);
    EDIT_MATERIAL(s, red, it.double_sided = false);
    clv_view view = front_view(CLV_SORT_AUTO), xray = view;
    view.orbit = xray.orbit = 180;
    xray.opacity = 0.25F;
    assert_middle(s, view, 255, 255, 255);
    assert_middle(s, xray, 255, 191, 191);
    view.cull = CLV_CULL_NONE;
    assert_middle(s, view, 255, 0, 0);
    EDIT_MATERIAL(s, red, it.back = blue);
    view.cull = CLV_CULL_AUTO;
    assert_middle(s, view, 128, 128, 255);
    view.sort = CLV_SORT_NORMAL;
    assert_middle(s, view, 128, 128, 255);
    view.cull = CLV_CULL_BACK;
    assert_middle(s, view, 255, 255, 255);
}

TEST(a_container_that_is_squashed_flat_still_shows)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    clv_node_id shadow =
        stage_enter(s, clv_affine_place(XYZ(2, 2, 0), XYZ(20, 30, 0), XYZ(0, 0, 0)), true);
    stage_shape(s, CLV_SPHERE, 12, stage_at(XYZ(0, 0, 0)));
    assert_middle(s, front_view(CLV_SORT_AUTO), 255, 0, 0);
    EDIT_NODE(s, shadow, it.transform = stage_place(0, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    assert_middle(s, front_view(CLV_SORT_AUTO), 255, 255, 255);
    ck_assert_ptr_null(clv_frame_item(capture(s, front_view(CLV_SORT_AUTO)), 0));
}

TEST(a_parent_is_the_nearest_container_with_polygons_in_view)
{
    stage *s = test_stage();
    stage_enter(s, stage_at(XYZ(0, 0, 0)), true);
    stage_square(s, stage_at(XYZ(50, 0, 0)));
    stage_enter(s, stage_at(XYZ(0, 0, 0)), true);
    card(s, "", 1);
    stage_primitives(s, CLV_POINTS, &XYZ(0, 0, 0), NULL, 1, 1);
    s->parent = CLV_ROOT;
    card(s, "", 0);
    const clv_snapshot *snapshot = clv_frame_snapshot(capture(s, front_view(CLV_SORT_AUTO)));
    ck_assert_uint_eq(snapshot->instances.count, 2);
    ck_assert_uint_eq(snapshot->instances.items[0].parent, CLV_NONE);
    ck_assert_uint_eq(snapshot->instances.items[1].parent, 0);
    const uint32_t instances[] = {1, 1, 0};
    for (int i = 0; i < 3; i++)
        ck_assert_uint_eq(snapshot->items.items[i].instance, instances[i]);
}

TEST(too_many_items_are_an_error)
{
    stage *s = test_stage();
    colored_card(s, "a", 0, RED(1));
    colored_card(s, "b", 1, RED(0.5F));
    card(s, "culled", 99);
    clv_view view = front_view(CLV_SORT_AUTO);
    view.max_items = 2;
    ck_assert_str_eq(sequence(s, view), "ab");
    view.max_items = 1;
    assert_refused(s, view, CLV_ERROR_LIMIT, "limit of 1");
}

TEST(a_scene_must_be_compiled_but_needs_no_tree)
{
    stage *s = test_stage();
    colored_card(s, "", 0, RED(1));
    clv_view view = front_view(CLV_SORT_PER_PIXEL);
    assert_refused(s, view, CLV_ERROR_STATE, "clv_compile");
    clv_compile_def def = clv_compile_def_default();
    def.sort = view.sort;
    assert_ok(clv_compile(s->scene, &def, &test_error));
    assert_pixel(test_render(s->scene, &view), MIDDLE, MIDDLE, 255, 0, 0);
    view.sort = CLV_SORT_EXACT;
    assert_pixel(test_render(s->scene, &view), MIDDLE, MIDDLE, 255, 0, 0);
    card(s, "", 1);
    assert_refused(s, view, CLV_ERROR_STATE, "clv_compile");
}

#define ASSERT_BAD_VIEW(words, ...)                                                                \
    do {                                                                                           \
        clv_view it = front_view(CLV_SORT_AUTO);                                                   \
        __VA_ARGS__;                                                                               \
        assert_refused(s, it, CLV_ERROR_ARGUMENT, words);                                          \
    } while (0)

TEST(a_bad_view_is_refused_by_name)
{
    stage *s = test_stage();
    ASSERT_BAD_VIEW("samples", it.samples = 2);
    ASSERT_BAD_VIEW("0x40", it.width = 0);
    ASSERT_BAD_VIEW("time", it.time = NAN);
    ASSERT_BAD_VIEW("orbit", it.orbit = INFINITY);
    ASSERT_BAD_VIEW("opacity", it.opacity = NAN);
    ASSERT_BAD_VIEW("opacity", it.opacity = 1.5F);
    ASSERT_BAD_VIEW("sort", it.sort = (clv_sort)15);
    ASSERT_BAD_VIEW("shade", it.shade = (clv_shade)7);
    ASSERT_BAD_VIEW("background", it.background = &RED(2));
    ASSERT_BAD_VIEW("width", it.outline.width = -1);
    clv_camera blind = stage_camera(XYZ(1, 2, 3), XYZ(1, 2, 3));
    blind.name = "main";
    ASSERT_BAD_VIEW("\"main\": the camera looks at its own eye", it.camera = &blind);
    ASSERT_BAD_VIEW("own eye", it.cull_camera = &blind);
    clv_view huge = front_view(CLV_SORT_AUTO);
    huge.height = CLV_MAX_IMAGE_SIDE + 1;
    assert_refused(s, huge, CLV_ERROR_LIMIT, "16384");
}

TEST(a_bad_immediate_is_refused_by_its_index)
{
    stage *s = test_stage();
    const clv_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {NAN, 0, 0}};
    const clv_immediate bad[] = {{points, NULL, 2, CLV_POLYGONS, CLV_NONE, .width = 1},
                                 {points, NULL, 3, CLV_POINTS, CLV_NONE, .width = 1},
                                 {points, NULL, 2, CLV_SPRITES + 1, CLV_NONE, .width = 1},
                                 {points, NULL, 2, CLV_LINES, 5, .width = 1},
                                 {points, NULL, 2, CLV_LINES, CLV_NONE, .width = NAN},
                                 {NULL, NULL, 2, CLV_LINES, CLV_NONE, .width = 1},
                                 {points, &RED(NAN), 1, CLV_POINTS, CLV_NONE, .width = 1}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        const clv_immediate pair[] = {{points, NULL, 2, CLV_LINES, CLV_NONE, .width = 1}, bad[i]};
        ASSERT_BAD_VIEW("immediates[1]: ", it.immediates = pair, it.immediate_count = 2);
    }
    ASSERT_BAD_VIEW("immediates", it.immediate_count = 1);
}

// Some of everything that a snapshot can hold.
static clv_view furnish(stage *s)
{
    clv_texture_id textures[] = {stage_chequer(s, 2, 2, RED(1), BLUE(0.5F)),
                                 clv_texture_add(s->scene, "@tv", NULL, NULL),
                                 clv_texture_add(s->scene, "@color", NULL, NULL)};
    for (int i = 0; i < 3; i++) {
        EDIT_MATERIAL(s, stage_color(s, WHITE(0.8F)), it.texture.texture = textures[i]);
        clv_node_id id = stage_square(s, stage_place(1, XYZ(0, 50 * i, 0), XYZ(0, 0, 0)));
        stage_animate(s, id, CLV_DEGREES, XYZ(0, 0, 0), XYZ(40, 0, 90));
    }
    stage_color(s, GREEN(1));
    stage_shape(s, CLV_TORUS, 12, stage_place(3, XYZ(40, 0, 0), XYZ(0, 0, 0)));
    stage_primitives(s, CLV_SPRITES, &XYZ(1, 1, 1), NULL, 1, 0.5F);
    EDIT_NODE(s, card(s, "", 0), it.screen = true);
    clv_camera tv = front_camera();
    tv.texture = "tv";
    tv.texture_width = tv.texture_height = 16;
    clv_light light = clv_light_default();
    ck_assert(clv_camera_add(s->scene, &tv, NULL) == 0 &&
              clv_light_add(s->scene, &light, NULL) == 0);
    stage_compile(s, 0);

    static const clv_vec3 corners[] = {{-2, -2, 3}, {0, -2, 3}, {-2, 0, 3}};
    static const clv_immediate triangle = {corners, NULL, 3, CLV_POLYGONS, CLV_NONE, .width = 1};
    clv_view view = front_view(CLV_SORT_AUTO);
    view.shade = CLV_SHADE_LIT;
    view.immediates = &triangle;
    view.immediate_count = 1;
    return view;
}

typedef struct drawing {
    clv_renderer *renderer;
    const clv_frame *frame;
    clv_image picture;
    bool succeeded;
} drawing;

static void *draw_often(void *data)
{
    drawing *job = data;
    for (int i = 0; i < 20; i++)
        job->succeeded &= clv_draw(job->renderer, job->frame, &job->picture, NULL, NULL);
    return NULL;
}

TEST(a_snapshot_outlives_edits_on_another_thread_and_the_scene_itself)
{
    stage *s = stage_create(test_context());
    clv_view view = furnish(s);
    clv_vec3 corners[3];
    clv_immediate triangle = *view.immediates;
    triangle.positions = memcpy(corners, triangle.positions, sizeof corners);
    view.immediates = &triangle;
    clv_image before = shoot(s, view);
    drawing job = {clv_renderer_create(test_context(), NULL), capture(s, view),
                   test_image(SIDE, SIDE), true};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, draw_often, &job), 0);
    memset(corners, 0, sizeof corners);
    for (clv_node_id id = clv_scene_count(s->scene, CLV_NODES) - 1; id > 0; id--) {
        EDIT_MATERIAL(s, 0, it.color = RED(1), it.texture.texture = CLV_NONE);
        assert_ok(clv_node_remove(s->scene, id, &test_error));
        stage_compile(s, 0);
    }
    stage_destroy(s);
    pthread_join(thread, NULL);
    draw_often(&job);
    ck_assert(job.succeeded);
    assert_same_picture(before, job.picture, "after the edits");
    clv_renderer_destroy(job.renderer);
}

TEST(steady_frames_allocate_nothing)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    stage *s = stage_create(context);
    clv_view view = furnish(s);
    clv_renderer *renderer = clv_renderer_create(context, NULL);
    clv_image picture = test_image(SIDE, SIDE);
    size_t settled = 0;
    for (int frame = 0; frame < 5 * 44; frame++) {
        if (frame == 44)
            settled = heap.allocations;
        view.sort = (clv_sort)(frame % 11);
        view.time = frame % 4 / 3.0;
        assert_ok(clv_render(renderer, s->scene, &view, &picture, NULL, &test_error));
    }
    ck_assert_uint_eq(heap.allocations, settled);
    clv_renderer_destroy(renderer);
    stage_destroy(s);
    clv_context_destroy(context);
    ck_assert_uint_eq(heap.blocks, 0);
}

typedef struct subject {
    const clv_scene *scene;
    clv_view view;
} subject;

static bool capture_once(clv_context *context, void *data, clv_error *error)
{
    const subject *wanted = data;
    clv_frame *frame = clv_frame_create(context, error);
    bool captured = frame && clv_frame_capture(frame, wanted->scene, &wanted->view, error);
    ck_assert(!frame || captured == (clv_frame_item(frame, 0) != NULL));
    clv_frame_destroy(frame);
    return captured;
}

LOOP_TEST(capturing_survives_the_failure_of_any_allocation, 2)
{
    stage *s = test_stage();
    subject wanted = {s->scene, furnish(s)};
    wanted.view.sort = _i ? CLV_SORT_DIRECT : CLV_SORT_NORMAL;
    ck_assert_uint_gt(test_fail_each_allocation(capture_once, &wanted), 20);
}
