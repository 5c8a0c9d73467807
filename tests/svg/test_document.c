// The bytes of a figure, its warnings and its failures.
#include "support/allocator.h"
#include "support/bytes.h"
#include "support/program.h"
#include "svg/kit.h"

static void forty_squares(stage *s)
{
    for (int i = 0; i < 40; i++) {
        stage_color(s, (clv_color){(float)i / 39, 0, 1 - (float)i / 39, 1});
        stage_square(s, stage_at(XYZ(0.03 * i - 0.6, 0.02 * (i * 7 % 40) - 0.4, 0)));
    }
}

TEST(squares_at_one_depth_keep_input_order_on_any_thread_count)
{
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    clv_view view = figure_view(&camera, 200);
    test_bytes figures[2];
    for (int i = 0; i < 2; i++) {
        test_heap heap = {0};
        clv_context *context = test_counting_context(&heap, 1 + 3 * i);
        stage *s = stage_create(context);
        forty_squares(s);
        ring_and_rod(s);
        figures[i] = figure_of(s, &view);
        stage_destroy(s);
        clv_context_destroy(context);
    }
    ck_assert(test_same_bytes(figures[0], figures[1]));
    stage *s = test_stage();
    forty_squares(s);
    assert_pixel(figure_draw(figure_of(s, &view), 1), 100, 100, 255, 0, 0);
}

TEST(a_small_figure_has_these_bytes)
{
    stage *s = test_stage();
    stage_color(s, BLUE(0.3F));
    stage_polygon(s, (clv_vec3[]){{-1, -1, 0}, {1.005, -1, 0}, {-0.9975, 0.5, 0}}, 3);
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    camera.ortho = 4;
    clv_view view = figure_view(&camera, 80);
    ck_assert_str_eq(figure_of(s, &view).data,
                     "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"80\" height=\"80\" "
                     "viewBox=\"0 0 80 80\">\n"
                     "<rect width=\"80\" height=\"80\" fill=\"#ffffff\"/>\n"
                     "<g opacity=\"0.3\">\n"
                     "<path fill=\"#0000ff\" d=\"m20.05 30 40.05 30h-40.1z\"/>\n"
                     "</g>\n"
                     "</svg>\n"
                     "<!-- cleave 69666591773280c1 -->\n");
}

TEST(names_stay_text)
{
    stage *s = test_stage();
    clv_material material = clv_material_default();
    material.name = "\"/><script>a&b</script>\x01\xff\xed\xa0\x80\xc2\x9b caf\xc3\xa9";
    stage_material(s, &material);
    stage_square(s, stage_at(ORIGIN));
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    clv_view view = figure_view(&camera, 40);
    test_bytes svg = figure_of(s, &view);
    test_write("names.svg", svg.data, svg.size);
    test_outcome run = test_shell("xmllint --xpath 'string(//@data-material)' names.svg");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out.data, "\"/><script>a&b</script>______ caf\xc3\xa9\n");
}

TEST(lines_only_is_strokes_and_nothing_else)
{
    stage *s = test_stage();
    ring_and_rod(s);
    clv_camera camera = stage_camera(XYZ(2, 3, 4), ORIGIN);
    clv_view view = figure_view(&camera, 200);
    view.outline.edges = CLV_EDGES_CREASE;
    view.outline.lines_only = true;
    test_bytes svg = figure_of(s, &view);
    ck_assert_int_eq(count_of(svg, "<path fill=\"none\" stroke="), 1);
    ck_assert_int_eq(count_of(svg, "<") - count_of(svg, "<!--"), 3);
}

static bool refuse(void *user, const char *message)
{
    *(bool *)user = strstr(message, "shadows");
    return false;
}

TEST(a_refused_warning_is_an_error_before_any_byte)
{
    stage *s = test_stage();
    case_cards(s);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(2, 3, 4), ORIGIN);
    clv_view view = figure_view(&camera, 40);
    view.shadows = true;
    bool named = false;
    clv_export_def def = clv_export_def_default();
    def.warn = refuse;
    def.user = &named;
    test_bytes svg = {0};
    ck_assert(!clv_svg_write(s->scene, &view, &def, test_writer(&svg), &test_error));
    ck_assert(named && test_error.code == CLV_ERROR_UNSUPPORTED && svg.size == 0);
}

TEST(a_figure_needs_no_tree)
{
    stage *s = test_stage();
    case_three_planes(s);
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_PER_PIXEL;
    assert_ok(clv_compile(s->scene, &def, &test_error));
    clv_camera camera = stage_camera(XYZ(2, 3, 4), ORIGIN);
    clv_view view = figure_view(&camera, 100);
    test_bytes without = {0};
    assert_ok(clv_svg_write(s->scene, &view, NULL, test_writer(&without), &test_error));
    ck_assert(test_same_bytes(without, figure_of(s, &view)));
}

// Only the figure's allocations fail: the stage would abort if its own did.
LOOP_TEST(any_allocation_may_fail, 2)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    stage *s = stage_create(context);
    case_three_planes(s);
    stage_color(s, GREEN(1));
    stage_shape(s, CLV_SPHERE, 6, stage_at(ORIGIN));
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-2, 0, -1}, {2, 0, 1}}, NULL, 2, 3);
    stage_primitives(s, CLV_POINTS, &XYZ(1, 1, 1), NULL, 1, 3);
    clv_material material = clv_material_default();
    stage_material(s, &material);
    stage_primitives(s, CLV_POLYGONS, (clv_vec3[]){{1, 0, 2}, {1.5, 0, 2}, {1, 0.5, 2}},
                     (clv_color[]){RED(1), GREEN(1), BLUE(1)}, 3, 1);
    material.texture.texture = stage_chequer(s, 2, 2, RED(1), BLUE(1));
    stage_material(s, &material);
    stage_square(s, stage_place(0.2, ORIGIN, XYZ(0, 1, 2)));
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(2, 3, 4), ORIGIN);
    clv_view view = figure_view(&camera, 100);
    view.shade = CLV_SHADE_LIT;
    view.outline.edges = CLV_EDGES_CREASE;
    size_t blocks = heap.blocks, failing = 0;
    for (bool failed = true; failed;) {
        heap.fail_at = heap.allocations + ++failing;
        bool ok = (_i ? clv_pdf_write : clv_svg_write)(s->scene, &view, NULL, test_null_writer(),
                                                       &test_error);
        failed = heap.allocations >= heap.fail_at;
        ck_assert(ok || (failed && test_error.code == CLV_ERROR_MEMORY));
        ck_assert_uint_eq(heap.blocks, blocks);
    }
    ck_assert_uint_gt(failing, 50);
    stage_destroy(s);
    clv_context_destroy(context);
}
