// The ways in which cheaper sorts fail, and what the audit says of each.
#include "support/allocator.h"
#include "support/edit.h"
#include "support/fixture.h"
#include "support/picture.h"
#include "support/test.h"

#include <cleave/audit.h>
#include <stdlib.h>

static void release_audit(void *audit)
{
    clv_audit_destroy(audit);
}

static clv_audit *lend_audit(void)
{
    clv_audit *audit = clv_audit_create(test_context(), &test_error);
    assert_ok(audit);
    test_defer(release_audit, audit);
    return audit;
}

static const clv_audit_report *run(clv_audit *audit, stage *s, const clv_view *view)
{
    stage_compile(s, 0);
    const clv_audit_report *report = clv_audit_run(audit, s->scene, view, &test_error);
    assert_ok(report);
    return report;
}

static clv_node_id pane(stage *s, const char *name, clv_color color, clv_affine place)
{
    stage_color(s, color);
    clv_node_id id = stage_square(s, place);
    EDIT_NODE(s, id, it.name = name);
    return id;
}

static void sprites(stage *s, const char *name, uint32_t count, double near, double far)
{
    uint64_t seed = 5;
    clv_vec3 *centres = test_lend(count * sizeof *centres);
    for (uint32_t i = 0; i < count; i++) {
        centres[i].x = test_uniform(&seed, -0.8, 0.8);
        centres[i].y = test_uniform(&seed, -0.8, 0.8);
        centres[i].z = far + (near - far) * i / count;
    }
    stage_color(s, RED(0.5F));
    EDIT_NODE(s, stage_primitives(s, CLV_SPRITES, centres, NULL, count, 0.3F), it.name = name);
}

// The upper sheet's centre is the farther.
static clv_vec3 stacked_sheets(stage *s)
{
    pane(s, "lower", BLUE(0.5F), stage_place(20, XYZ(-90, 0, 0), XYZ(0, 0, 1)));
    pane(s, "upper", RED(0.5F), stage_place(20, XYZ(-90, 0, 0), XYZ(0, 0.05, -1)));
    return XYZ(0, 3, 6);
}

// All the spray is before the fall, but seen from above, the tall fall's centre is the nearer.
static clv_vec3 waterfall_and_spray(stage *s)
{
    pane(s, "waterfall", BLUE(0.5F), stage_place(3, XYZ(0, 0, 0), XYZ(0, 2, 0)));
    sprites(s, "spray", 20, 0.5, 0.2);
    return XYZ(0, 3, 4);
}

static clv_vec3 close_billboards(stage *s)
{
    pane(s, "back", BLUE(0.5F), stage_at(XYZ(0.5, 0, 0)));
    pane(s, "front", RED(0.5F), stage_at(XYZ(-0.5, 0, 0.05)));
    return XYZ(3, 0, 3);
}

static clv_vec3 particles_through_a_billboard(stage *s)
{
    pane(s, "billboard", BLUE(0.5F), stage_place(1.2, XYZ(0, 40, 0), XYZ(0, 0, 0.1)));
    sprites(s, "particles", 40, 0.6, -0.6);
    return XYZ(0, 0, 4);
}

static clv_vec3 crossing_panes(stage *s)
{
    pane(s, "flat", BLUE(0.5F), stage_at(XYZ(0, 0, 0)));
    pane(s, "tilted", RED(0.5F), stage_place(1, XYZ(45, 0, 0), XYZ(0, 0, 0)));
    return XYZ(0, 0, 4);
}

static clv_vec3 ball_in_a_ball(stage *s)
{
    for (int i = 0; i < 2; i++) {
        stage_color(s, i ? RED(0.5F) : BLUE(0.5F));
        EDIT_NODE(s, stage_shape(s, CLV_SPHERE, 12, stage_place(2 - i, XYZ(0, 0, 0), XYZ(0, 0, 0))),
                  it.name = i ? "inner" : "outer");
    }
    return XYZ(0, 1, 4);
}

static clv_vec3 three_way_cycle(stage *s)
{
    const clv_vec3 strip[] = {
        {-2.5, -1.2, -0.25}, {2.5, -1.2, 0.25}, {2.5, -0.8, 0.25}, {-2.5, -0.8, -0.25}};
    const clv_color colors[] = {RED(0.5F), GREEN(0.5F), BLUE(0.5F)};
    for (int i = 0; i < 3; i++) {
        stage_color(s, colors[i]);
        EDIT_NODE(s, stage_polygon(s, strip, 4), it.name = (char[]){(char)('a' + i), 0},
                  it.transform = stage_place(1, XYZ(0, 0, 120 * i), XYZ(0, 0, 0.01 * i)));
    }
    return XYZ(0, 0, 7);
}

static clv_vec3 one_mesh(stage *s, double tilt)
{
    const clv_vec3 corners[] = {{-1, -1, 0.5}, {1, -1, 0.5}, {0, 1, 0.5},
                                {-1, -1, 0},   {1, -1, 0},   {0, 1, tilt}};
    const clv_color colors[] = {RED(0.5F),  RED(0.5F),  RED(0.5F),
                                BLUE(0.5F), BLUE(0.5F), BLUE(0.5F)};
    EDIT_NODE(s, stage_primitives(s, CLV_POLYGONS, corners, colors, 6, 1), it.name = "mesh");
    return XYZ(0, 0, 4);
}

static clv_vec3 layered_mesh(stage *s)
{
    return one_mesh(s, 0);
}

static clv_vec3 crossing_mesh(stage *s)
{
    return one_mesh(s, 1);
}

// The far pane fails the depth test, so it is in no misordered list at all.
static clv_vec3 glass_that_writes_depth(stage *s)
{
    clv_vec3 eye = close_billboards(s);
    EDIT_MATERIAL(s, s->material, it.depth_write = CLV_ON);
    return eye;
}

static const struct {
    clv_vec3 (*build)(stage *s); // Returns the eye.
    const char *behind, *in_front;
    clv_cause cause;
} failures[] = {
    {stacked_sheets, "lower", "upper", CLV_CAUSE_ORDER},
    {waterfall_and_spray, "waterfall", "spray", CLV_CAUSE_ORDER},
    {close_billboards, "back", "front", CLV_CAUSE_ORDER},
    {particles_through_a_billboard, "billboard", "particles", CLV_CAUSE_INTERSECT},
    {crossing_panes, "tilted", "flat", CLV_CAUSE_INTERSECT},
    {ball_in_a_ball, "inner", "outer", CLV_CAUSE_INTERLEAVED},
    {three_way_cycle, NULL, NULL, CLV_CAUSE_CYCLE},
    {layered_mesh, "mesh", "mesh", CLV_CAUSE_INTERLEAVED},
    {crossing_mesh, "mesh", "mesh", CLV_CAUSE_INTERSECT},
    {glass_that_writes_depth, "back", "front", CLV_CAUSE_ORDER},
};
enum { FAILURE_COUNT = sizeof failures / sizeof *failures };

LOOP_TEST(a_failure_shows_under_normal_and_vanishes_under_exact, FAILURE_COUNT)
{
    stage *s = test_stage();
    clv_camera camera = stage_camera(failures[_i].build(s), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    clv_audit *audit = lend_audit();
    const clv_audit_report *report = run(audit, s, &view);
    assert_like_rays(s->scene, &view, report->exact);
    ck_assert_uint_gt(report->pixels, 20);
    ck_assert_uint_ge(report->covered, report->pixels);
    ck_assert_int_ge(report->max, 15);

    const clv_audit_pair *worst = clv_audit_pair_at(audit, 0);
    ck_assert_ptr_nonnull(worst);
    ck_assert_str_eq(clv_cause_name(worst->cause), clv_cause_name(failures[_i].cause));
    if (failures[_i].behind) {
        ck_assert_str_eq(worst->a_name, failures[_i].behind);
        ck_assert_str_eq(worst->b_name, failures[_i].in_front);
        ck_assert_uint_eq(worst->a, clv_scene_find(s->scene, CLV_NODES, worst->a_name));
        ck_assert_uint_eq(worst->pixels, report->pixels);
    }

    view.sort = CLV_SORT_EXACT;
    report = run(audit, s, &view);
    ck_assert(report->pixels == 0 && report->max == 0 && report->pair_count == 0);
    ck_assert_ptr_null(clv_audit_pair_at(audit, 0));
}

// 10 pixels a unit, from -2 to 2.
static clv_view flat_view(clv_camera *camera)
{
    *camera = stage_camera(XYZ(0, 0, 10), XYZ(0, 0, 0));
    camera->ortho = 4;
    clv_view view = stage_view(camera);
    view.width = view.height = 40;
    view.sort = CLV_SORT_UNSORTED;
    return view;
}

TEST(pairs_are_counted_exactly_and_listed_worst_first)
{
    stage *s = test_stage();
    pane(s, "cover", (clv_color){1, 1, 1, 0.5F}, stage_at(XYZ(0, 0, 1)));
    pane(s, "corner", RED(0.5F), stage_at(XYZ(-1.5, -1.5, 0)));
    pane(s, "side", BLUE(0.5F), stage_at(XYZ(1, 0, 0)));
    pane(s, "right", GREEN(0.5F), stage_at(XYZ(-1.5, 1.5, 2)));
    clv_camera camera;
    clv_view view = flat_view(&camera);
    view.samples = 16;
    clv_audit *audit = lend_audit();
    const clv_audit_report *report = run(audit, s, &view);
    ck_assert_uint_eq(report->pixels, 200 + 25);
    ck_assert_uint_eq(report->covered, 400 + 200 + 200 + 200);
    ck_assert_uint_eq(report->pair_count, 2);
    const clv_audit_pair *first = clv_audit_pair_at(audit, 0),
                         *second = clv_audit_pair_at(audit, 1);
    ck_assert(first->pixels == 200 && strcmp(first->a_name, "side") == 0);
    ck_assert(second->pixels == 25 && strcmp(second->a_name, "corner") == 0);
    view.sort = CLV_SORT_BACK_TO_FRONT;
    ck_assert_uint_eq(run(audit, s, &view)->pixels, 0);
}

TEST(what_an_opaque_surface_hides_is_not_blamed)
{
    stage *s = test_stage();
    const char *names[] = {"a", "b", "wall", "hidden", "also hidden"};
    for (int i = 0; i < 5; i++)
        pane(s, names[i], (clv_color){(float)i / 4, 0, 0, i == 2 ? 1 : 0.5F},
             stage_at(XYZ(0, 0, -i)));
    clv_camera camera;
    clv_view view = flat_view(&camera);
    view.sort = CLV_SORT_DIRECT;
    clv_audit *audit = lend_audit();
    ck_assert_uint_eq(run(audit, s, &view)->pair_count, 2);
    // The wall is painted over both panes, so that their own order no longer matters.
    for (uint32_t i = 0; i < 2; i++) {
        ck_assert_str_eq(clv_audit_pair_at(audit, i)->a_name, "wall");
        ck_assert_str_eq(clv_audit_pair_at(audit, i)->b_name, names[i]);
    }
}

TEST(an_object_with_no_name_is_told_by_its_ancestor_and_its_id)
{
    stage *s = test_stage();
    pane(s, "", RED(0.5F), stage_at(XYZ(0, 0, 1)));
    EDIT_NODE(s, stage_enter(s, stage_at(XYZ(0, 0, 0)), true), it.name = "window");
    pane(s, "", BLUE(0.5F), stage_at(XYZ(0, 0, 0)));
    clv_camera camera;
    clv_view view = flat_view(&camera);
    clv_audit *audit = lend_audit();
    run(audit, s, &view);
    ck_assert_str_eq(clv_audit_pair_at(audit, 0)->a_name, "window#3");
    ck_assert_str_eq(clv_audit_pair_at(audit, 0)->b_name, "#1");
}

TEST(a_pixel_of_two_cameras_counts_once)
{
    stage *s = test_stage();
    pane(s, "near", RED(0.5F), stage_at(XYZ(0, 0, 1)));
    pane(s, "far", BLUE(0.5F), stage_at(XYZ(0, 0, 0)));
    clv_camera camera;
    clv_view view = flat_view(&camera);
    view.camera = NULL;
    clv_settings settings = clv_settings_default();
    settings.use_cameras = true;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    for (uint32_t id = 0; id < 2; id++)
        assert_ok(clv_camera_add(s->scene, &camera, &test_error) == id);
    clv_audit *audit = lend_audit();
    const clv_audit_report *report = run(audit, s, &view);
    ck_assert(report->pixels == 400 && report->covered == 400 && report->pair_count == 1);
    ck_assert_uint_eq(clv_audit_pair_at(audit, 0)->pixels, 400);
    ck_assert_int_eq(clv_audit_pair_at(audit, 0)->cause, CLV_CAUSE_ORDER);
}

static const clv_sort cheap_sorts[] = {CLV_SORT_NORMAL, CLV_SORT_CENTROID, CLV_SORT_UNSORTED,
                                       CLV_SORT_FRONT_TO_BACK, CLV_SORT_DIRECT};

static void scatter_shapes(stage *s, uint64_t seed)
{
    for (int i = 0; i < 8; i++) {
        double at[6];
        for (int k = 0; k < 6; k++)
            at[k] = test_uniform(&seed, -1, 1);
        stage_color(
            s, (clv_color){(float)i / 8, (float)(i % 2), (float)(i % 3) / 2, i % 4 ? 0.5F : 1});
        EDIT_MATERIAL(s, s->material, it.depth_write = i == 3 ? CLV_ON : CLV_AUTO);
        clv_affine place =
            stage_place(1.5, XYZ(90 * at[0], 90 * at[1], 90 * at[2]), XYZ(at[3], at[4], at[5]));
        EDIT_NODE(s, stage_shape(s, (clv_shape)(i % 6), 8, place), it.container = i % 3 == 0);
    }
}

LOOP_TEST(every_wrong_pixel_is_blamed_alike_on_any_number_of_threads, 5)
{
    stage *s = test_stage();
    scatter_shapes(s, _i);
    clv_camera camera = stage_camera(XYZ(1, 2, 4), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    view.sort = cheap_sorts[_i];
    clv_audit *audit = lend_audit();
    const clv_audit_report *report = run(audit, s, &view);
    ck_assert_uint_gt(report->pixels, 20);

    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 5);
    clv_audit *other = clv_audit_create(context, NULL);
    ck_assert_uint_eq(run(other, s, &view)->pair_count, report->pair_count);
    uint64_t blamed = 0, most = report->pixels;
    for (uint32_t i = 0; i < report->pair_count; i++) {
        const clv_audit_pair *pair = clv_audit_pair_at(audit, i),
                             *twin = clv_audit_pair_at(other, i);
        ck_assert(pair->a == twin->a && pair->b == twin->b && pair->cause == twin->cause);
        ck_assert(pair->pixels == twin->pixels && pair->pixels <= most);
        blamed += most = pair->pixels;
    }
    ck_assert_uint_ge(blamed, report->pixels);
    clv_audit_destroy(other);
    clv_context_destroy(context);
}

static bool audit_once(clv_context *context, void *scene, clv_error *error)
{
    clv_camera camera = stage_camera(XYZ(0, 0, 7), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    view.width = view.height = 32;
    clv_audit *audit = clv_audit_create(context, error);
    bool ran = audit && clv_audit_run(audit, scene, &view, error);
    ck_assert(!audit || ran == (clv_audit_pair_at(audit, 0) != NULL));
    clv_audit_destroy(audit);
    return ran;
}

TEST(an_audit_survives_the_failure_of_any_allocation)
{
    stage *s = test_stage();
    three_way_cycle(s);
    stage_compile(s, 0);
    ck_assert_uint_gt(test_fail_each_allocation(audit_once, s->scene), 40);
}

static void *reallocate_small_blocks(void *user, void *block, size_t bytes)
{
    (void)user;
    if (bytes)
        return bytes <= (size_t)40 << 20 ? realloc(block, bytes) : NULL;
    free(block);
    return NULL;
}

// Every pane is swapped with every other, but only its nearest few are compared with it.
TEST(the_pairs_of_a_deep_stack_in_reverse_include_all_neighbours_and_few_others)
{
    enum { LAYERS = 512 };
    stage *s = test_stage();
    for (int i = 0; i < LAYERS; i++)
        pane(s, "deep", i % 2 ? RED(0.5F) : BLUE(0.5F), stage_at(XYZ(0, 0, -0.01 * i)));
    clv_camera camera = stage_camera(XYZ(0, 0, 5), XYZ(0, 0, 0));
    camera.ortho = 1;
    clv_view view = stage_view(&camera);
    view.width = view.height = 8;
    view.sort = CLV_SORT_UNSORTED;
    clv_audit *audit = clv_audit_create(s->context, &test_error);
    assert_ok(audit);
    ck_assert_uint_le(run(audit, s, &view)->pair_count, (uint64_t)3 * LAYERS);
    int neighbours = 0;
    const clv_audit_pair *pair;
    for (uint32_t i = 0; (pair = clv_audit_pair_at(audit, i)); i++) {
        ck_assert(pair->pixels == 64 && pair->cause == CLV_CAUSE_ORDER && pair->a > pair->b);
        neighbours += pair->a == pair->b + 1;
    }
    ck_assert_int_eq(neighbours, LAYERS - 1);
    clv_audit_destroy(audit);
}

// The hits of all the pixels would take 53 MB in each of the two drawings.
TEST(a_deep_stack_is_counted_whole_in_little_memory)
{
    enum { SIDE = 128, LAYERS = 200 };
    clv_context_def def = clv_context_def_default();
    def.reallocate = reallocate_small_blocks;
    clv_context *context = clv_context_create(&def, &test_error);
    assert_ok(context);
    stage *s = stage_create(context);
    for (int i = 0; i < LAYERS - 2; i++)
        pane(s, "deep", GREEN(0.5F), stage_at(XYZ(0, 0, 0.01 * (i - LAYERS))));
    pane(s, "front", RED(0.5F), stage_at(XYZ(0, 0, 0.2)));
    pane(s, "back", BLUE(0.5F), stage_at(XYZ(0, 0, 0.1)));
    clv_camera camera = stage_camera(XYZ(0, 0, 5), XYZ(0, 0, 0));
    camera.ortho = 1;
    clv_view view = stage_view(&camera);
    view.width = view.height = SIDE;
    view.sort = CLV_SORT_UNSORTED;
    clv_audit *audit = clv_audit_create(context, &test_error);
    assert_ok(audit);
    ck_assert_uint_eq(run(audit, s, &view)->pair_count, 1);
    const clv_audit_pair *pair = clv_audit_pair_at(audit, 0);
    ck_assert_str_eq(pair->a_name, "back");
    ck_assert_str_eq(pair->b_name, "front");
    ck_assert_uint_eq(pair->pixels, (uint64_t)SIDE * SIDE);
    clv_audit_destroy(audit);
    stage_destroy(s);
    clv_context_destroy(context);
}
