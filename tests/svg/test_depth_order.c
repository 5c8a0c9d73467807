// Figures with so much overlap that they are sorted by depth.
#include "base/image.h"
#include "support/allocator.h"
#include "support/fixture.h"
#include "svg/kit.h"
#include "vector/facets.h"
#include "vector/painters_order.h"

TEST(a_flat_facet_that_crosses_nothing_is_one_outline)
{
    stage *s = test_stage();
    add_heavy_overlap(s, XYZ(0, 0, 1));
    stage_color(s, RED(0.5F));
    stage_square(s, stage_at(ORIGIN));
    clv_camera camera = stage_camera(XYZ(1, 2, 5), ORIGIN);
    clv_view view = figure_view(&camera, 200);
    test_bytes svg = depth_sorted_figure_of(s, &view);
    ck_assert_int_eq(count_of(svg, "<image"), 0);
    ck_assert_int_eq(count_of(svg, "z"), 300 + 1);
}

TEST(a_deep_stack_of_opaque_squares_is_a_path_each)
{
    enum { SQUARES = 6000 };
    stage *s = test_stage();
    for (int i = 0; i < SQUARES; i++) {
        if (i % 1000 == 0)
            stage_color(s, i % 2000 ? RED(1) : BLUE(1));
        stage_square(s, stage_at(XYZ(0, 0, (double)i / SQUARES)));
    }
    clv_camera camera = stage_camera(XYZ(2, 3, 5), ORIGIN);
    clv_view view = figure_view(&camera, 60);
    view.samples = 1;
    test_bytes svg = depth_sorted_figure_of(s, &view);
    ck_assert_int_eq(count_of(svg, "<path"), SQUARES);
    ck_assert_int_eq(worst_flat_difference(test_render(s->scene, &view), figure_draw(svg, 1), 2),
                     0);
}

TEST(a_smooth_glass_sphere_has_no_hairlines)
{
    stage *s = test_stage();
    add_heavy_overlap(s, XYZ(1.2, 1.2, 0));
    stage_color(s, BLUE(0.7F));
    stage_shape(s, CLV_SPHERE, 24, stage_place(2, ORIGIN, ORIGIN));
    clv_camera camera = stage_camera(XYZ(0, 1, 4), ORIGIN);
    clv_view view = figure_view(&camera, 100);
    view.shade = CLV_SHADE_HEADLIGHT;
    clv_image drawn = figure_draw(depth_sorted_figure_of(s, &view), 1);
    for (int y = 35; y < 65; y++)
        for (int x = 35; x < 65; x++)
            ck_assert_int_le(clv_image_pixel(&drawn, x, y)[0], 24); // Two layers leave 9% of 255.
}

static void add_soup(stage *s, uint32_t triangles, float opacity)
{
    uint64_t seed = 1;
    clv_vec3 *corners = test_lend(triangles * sizeof(clv_vec3[3]));
    for (uint32_t i = 0; i < 3 * triangles; i++)
        corners[i] = random_point(&seed, 1);
    stage_color(s, RED(opacity));
    stage_primitives(s, CLV_POLYGONS, corners, NULL, 3 * triangles, 1);
}

static void compile_without_trees(stage *s)
{
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_PER_PIXEL;
    assert_ok(clv_compile(s->scene, &def, &test_error));
}

// Ready to be put in order. Destroy the frame after it.
static clv_frame *project(clv_context *context, const stage *s, const clv_view *view,
                          clv_visibility *visibility)
{
    clv_frame *frame = clv_frame_create(context, &test_error);
    assert_ok(frame && clv_frame_capture(frame, s->scene, view, &test_error));
    const clv_snapshot *snapshot = clv_frame_snapshot(frame);
    *visibility = (clv_visibility){.context = context, .is_depth_sorted = true};
    ck_assert(clv_projected_scene_make(&visibility->scene, context, snapshot,
                                       snapshot->camera_passes.items));
    ck_assert(clv_find_facets(visibility));
    return frame;
}

static bool holds(const clv_vec3 *corners, uint32_t count, clv_vec3 point)
{
    for (uint32_t i = 0; i < count; i++)
        if (clv_orient2d(point, corners[i], corners[(i + 1) % count]) < 0)
            return false;
    return true;
}

// What shows of a face at a point: by the depths of all the faces, and by the layers of what is
// kept.
static double share_by_depth(const clv_projected_scene *scene, const clv_face *face, clv_vec3 at)
{
    double share = 1;
    for (const clv_face *other = scene->faces.items;
         other < scene->faces.items + scene->faces.count; other++)
        if (clv_face_inverse_depth(other, at) > clv_face_inverse_depth(face, at) &&
            holds(clv_face_corners(scene, other), other->corner_count, at))
            share *= clv_face_transmittance(scene, other);
    return share;
}

static double share_by_layer(const clv_visibility *visibility, const clv_face_fragment *here,
                             size_t count, uint32_t face)
{
    const clv_projected_scene *scene = &visibility->scene;
    double share = 0;
    for (size_t i = 0; i < count; i++) {
        double own = here[i].face == face;
        for (size_t k = 0; own > 0 && k < count; k++)
            if (k != i && here[k].depth_layer <= here[i].depth_layer)
                own *= clv_face_transmittance(scene, &scene->faces.items[here[k].face]);
        share += own;
    }
    return share;
}

static void assert_exact_at(const clv_visibility *visibility, clv_vec3 at)
{
    const clv_projected_scene *scene = &visibility->scene;
    const clv_face_fragments *visible = &visibility->visible;
    clv_face_fragment here[256];
    size_t count = 0;
    for (size_t i = 0; i < visible->fragments.count && count < CLV_COUNT_OF(here); i++) {
        here[count] = visible->fragments.items[i];
        count +=
            holds(clv_face_fragment_corners(visible, &here[count]), here[count].corner_count, at);
    }
    for (uint32_t i = 0; i < scene->faces.count; i++) {
        const clv_face *face = &scene->faces.items[i];
        if (holds(clv_face_corners(scene, face), face->corner_count, at) &&
            fabs(share_by_layer(visibility, here, count, i) - share_by_depth(scene, face, at)) >
                CLV_LEAST_SHARE)
            ck_abort_msg("face %u is out of order at %g, %g", i, at.x, at.y);
    }
}

// Cubes that mostly stand apart, cubes that cross, and a soup; each as a crowd and not.
LOOP_TEST(each_face_shows_as_much_as_its_depth_lets_it, 6)
{
    stage *s = test_stage();
    uint64_t seed = 5;
    for (int i = 0; _i < 4 && i < 150; i++) {
        stage_color(s, BLUE(i % 5 ? 0.5F : 1));
        stage_shape(s, CLV_BOX, 0, random_place(&seed, _i < 2 ? 0.15 : 0.5, 1));
    }
    if (_i >= 4)
        add_soup(s, 200, 0.8F);
    compile_without_trees(s);
    clv_camera camera = stage_camera(XYZ(1, 2, 4), ORIGIN);
    clv_view view = figure_view(&camera, 200);
    view.sort = CLV_SORT_PER_PIXEL;
    clv_visibility visibility;
    clv_frame *frame = project(test_context(), s, &view, &visibility);
    assert_ok(clv_find_painters_order(&visibility, _i % 2 ? 0 : CLV_CROWD_FACES, &test_error));
    if (_i < 2)
        ck_assert_uint_lt(visibility.visible.fragments.count, visibility.scene.faces.count * 3 / 2);
    for (int i = 0; i < 300; i++) {
        double x = test_uniform(&seed, 50, 150);
        assert_exact_at(&visibility, XYZ(x, test_uniform(&seed, 50, 150), 0));
    }
    clv_visibility_free(&visibility);
    clv_frame_destroy(frame);
}

// Only its outer layers show, unless it is faint.
LOOP_TEST(a_dense_soup_is_refused_only_if_all_of_it_shows, 2)
{
    stage *s = test_stage();
    add_soup(s, 3000, _i ? 0.02F : 0.9F);
    compile_without_trees(s);
    clv_camera camera = stage_camera(XYZ(1, 2, 4), ORIGIN);
    clv_view view = figure_view(&camera, 600);
    test_bytes svg = {0};
    bool ok = clv_svg_write(s->scene, &view, NULL, test_writer(&svg), &test_error);
    ck_assert(_i ? !ok && test_error.code == CLV_ERROR_LIMIT : ok);
}

// Called by itself, since a scene that gets there through a whole figure is slow to repeat.
LOOP_TEST(any_allocation_of_the_depth_sort_may_fail, 2)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    stage *s = stage_create(context);
    case_three_planes(s);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(2, 3, 4), ORIGIN);
    clv_view view = figure_view(&camera, 100);
    clv_visibility visibility;
    clv_frame *frame = project(context, s, &view, &visibility);
    size_t blocks = heap.blocks, failing = 0;
    for (bool failed = true; failed;) {
        heap.fail_at = heap.allocations + ++failing;
        bool ok = clv_find_painters_order(&visibility, _i ? 0 : CLV_CROWD_FACES, &test_error);
        failed = heap.allocations >= heap.fail_at;
        ck_assert(failed ? !ok && test_error.code == CLV_ERROR_MEMORY : ok);
        clv_face_fragments_free(context, &visibility.visible);
        ck_assert_uint_eq(heap.blocks, blocks);
    }
    ck_assert_uint_gt(failing, 20);
    clv_visibility_free(&visibility);
    clv_frame_destroy(frame);
    stage_destroy(s);
    clv_context_destroy(context);
}
