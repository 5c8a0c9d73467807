// A PDF shows what the rasteriser does, in each of three readers.
#include "base/vector.h"
#include "support/fixture.h"
#include "support/program.h"
#include "svg/kit.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 160 };

static void vertex_alpha_and_blends(stage *s)
{
    case_vertex_alpha(s);
    clv_material material = clv_material_default();
    material.color = (clv_color){1, 0.8F, 0.2F, 1};
    material.blend = CLV_BLEND_MULTIPLY;
    stage_material(s, &material);
    stage_square(s, stage_place(0.6, ORIGIN, XYZ(0.3, 0.3, 1.2)));
}

static void (*const cases[])(stage *s) = {ring_and_rod, vertex_alpha_and_blends, two_viewports};

LOOP_TEST(readers_draw_the_picture, FIGURE_READERS * 3)
{
    stage *s = test_stage();
    void (*add_case)(stage *) = cases[_i / FIGURE_READERS];
    add_case(s);
    clv_camera camera = stage_camera(XYZ(1.5, 2, 4), ORIGIN);
    clv_view view = figure_view(add_case == two_viewports ? NULL : &camera, SIDE);
    if (add_case == ring_and_rod) {
        view.outline.edges = CLV_EDGES_CREASE;
        view.outline.width = 2;
    }
    clv_image drawn = figure_read(s, &view, (figure_reader)(_i % FIGURE_READERS), 4);
    clv_image expected = test_render(s->scene, &view);
    ck_assert_int_le(worst_flat_difference(expected, drawn, 2), 6);
    ck_assert_double_le(share_that_differs(expected, drawn), 0.03);
}

TEST(hidden_outlines_are_dashed_in_a_pdf_as_in_an_svg)
{
    stage *s = test_stage();
    stage_shape(s, CLV_BOX, 0, stage_place(2, ORIGIN, ORIGIN));
    clv_camera camera = stage_camera(XYZ(1.5, 2, 4), ORIGIN);
    clv_view view = figure_view(&camera, SIDE);
    view.outline.edges = CLV_EDGES_CREASE;
    view.outline.width = 3;
    view.outline.dash_hidden = true;
    ck_assert_double_le(share_that_differs(figure_read(s, &view, FIGURE_RSVG, 4),
                                           figure_read(s, &view, FIGURE_MUPDF, 4)),
                        0.01);
}

TEST(a_pdf_has_no_bitmap_and_a_true_table)
{
    stage *s = test_stage();
    ring_and_rod(s);
    clv_camera camera = stage_camera(XYZ(1.5, 2, 4), ORIGIN);
    clv_view view = figure_view(&camera, SIDE);
    test_bytes pdf = pdf_of(s, &view, NULL);
    test_write("a.pdf", pdf.data, pdf.size);
    ck_assert_str_eq(test_shell("pdfimages -list a.pdf 2>&1 | tail -n +3").out.data, "");
    const char *end = pdf.data + pdf.size;
    ck_assert_str_eq(end - 7, "\n%%EOF\n");
    char *entries, *table = pdf.data + strtol(end - 17, NULL, 10);
    ck_assert_mem_eq(table, "xref\n0 ", 7);
    long count = strtol(table + 7, &entries, 10);
    ck_assert_int_gt(count, 5);
    for (long i = 1; i < count; i++)
        ck_assert_int_eq(strtol(pdf.data + strtol(entries + 1 + 20 * i, NULL, 10), NULL, 10), i);
}

TEST(a_pdf_has_the_same_bytes_on_any_thread_count)
{
    test_outcome run = test_shell("for n in 1 3; do cleave render \"$ROOT\"/maps/machine.json "
                                  "--edges crease --threads $n -o $n.pdf; done; cmp 1.pdf 3.pdf");
    ck_assert_int_eq(run.status, 0);
}

TEST(any_change_undoes_the_mark_of_a_pdf)
{
    stage *s = test_stage();
    clv_view view = figure_view(NULL, 8);
    test_bytes pdf = pdf_of(s, &view, NULL);
    test_write("a.pdf", pdf.data, pdf.size);
    ck_assert(clv_output_is_replaceable(test_path("a.pdf")));
    for (size_t i = 0; i < pdf.size; i += i + 60 < pdf.size ? 7 : 1) {
        pdf.data[i] ^= 1;
        test_write("a.pdf", pdf.data, pdf.size);
        ck_assert(!clv_output_is_replaceable(test_path("a.pdf")));
        pdf.data[i] ^= 1;
    }
}

// A figure of 40 x 20 pixels that a red square fills. The page is drawn at a pixel a millimetre.
static const struct {
    double width, height;
    int page_width, page_height, left, top;
} pages[] = {
    {80, 0, 80, 40, 0, 0}, {0, 30, 60, 30, 0, 0}, {80, 60, 80, 60, 0, 10}, {80, 20, 80, 20, 20, 0}};

LOOP_TEST(a_figure_is_scaled_to_the_middle_of_its_page, 2 * sizeof pages / sizeof *pages)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_square(s, stage_place(9, ORIGIN, ORIGIN));
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-9, 0, 1}, {9, 0, 1}}, NULL, 2, 6);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    clv_view view = figure_view(&camera, 40);
    view.height = 20;
    clv_export_def def = clv_export_def_default();
    def.page_width = pages[_i / 2].width;
    def.page_height = pages[_i / 2].height;
    test_bytes file = {0};
    assert_ok((_i % 2 ? clv_pdf_write : clv_svg_write)(s->scene, &view, &def, test_writer(&file),
                                                       &test_error));
    test_write("page", file.data, file.size);
    clv_image page =
        figure_run(_i % 2 ? "pdftocairo -png -singlefile -r 25.39 page figure"
                          : "rsvg-convert -b white -d 25.39 -p 25.39 page -o figure.png");
    ck_assert(page.width == pages[_i / 2].page_width && page.height == pages[_i / 2].page_height);
    int left = pages[_i / 2].left, top = pages[_i / 2].top;
    assert_pixel(page, left + 1, top + 1, 255, 0, 0);
    assert_pixel(page, page.width - left - 2, page.height - top - 2, 255, 0, 0);
    if (left)
        assert_pixel(page, left - 2, page.height / 2, 255, 255, 255);
    if (top)
        assert_pixel(page, page.width / 2, top - 2, 255, 255, 255);
}

LOOP_TEST(a_page_of_no_real_size_is_refused, 4)
{
    stage *s = test_stage();
    stage_compile(s, 0);
    clv_export_def def = clv_export_def_default();
    def.page_height = (double[]){-1, 0.5, 6000, NAN}[_i];
    test_bytes pdf = {0};
    ck_assert(!clv_pdf_write(s->scene, NULL, &def, test_writer(&pdf), &test_error));
    ck_assert(test_error.code == CLV_ERROR_ARGUMENT && pdf.size == 0);
}
