// Figures with so much overlap that they are sorted by depth.
#include "support/allocator.h"
#include "support/fixture.h"
#include "svg/kit.h"
#include "vector/facets.h"
#include "vector/overlap_order.h"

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

TEST(a_dense_soup_is_refused)
{
    enum { CORNERS = 3 * 3000 };
    uint64_t seed = 1;
    clv_vec3 *corners = test_lend(CORNERS * sizeof *corners);
    for (int i = 0; i < CORNERS; i++)
        corners[i] = random_point(&seed, 1);
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_primitives(s, CLV_POLYGONS, corners, NULL, CORNERS, 1);
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_PER_PIXEL;
    assert_ok(clv_compile(s->scene, &def, &test_error));
    clv_camera camera = stage_camera(XYZ(1, 2, 4), ORIGIN);
    clv_view view = figure_view(&camera, 600);
    test_bytes svg = {0};
    ck_assert(!clv_svg_write(s->scene, &view, NULL, test_writer(&svg), &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
}

// Called by itself, since a scene that gets there through a whole figure is slow to repeat.
TEST(any_allocation_of_the_depth_sort_may_fail)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    stage *s = stage_create(context);
    case_three_planes(s);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(2, 3, 4), ORIGIN);
    clv_view view = figure_view(&camera, 100);
    clv_frame *frame = clv_frame_create(context, &test_error);
    assert_ok(frame && clv_frame_capture(frame, s->scene, &view, &test_error));
    const clv_snapshot *snapshot = clv_frame_snapshot(frame);
    clv_visibility visibility = {.context = context};
    ck_assert(clv_projected_scene_make(&visibility.scene, context, snapshot,
                                       snapshot->camera_passes.items));
    ck_assert(clv_find_facets(&visibility));
    size_t blocks = heap.blocks, failing = 0;
    for (bool failed = true; failed;) {
        heap.fail_at = heap.allocations + ++failing;
        bool ok = clv_order_by_overlap(&visibility, &test_error);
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
