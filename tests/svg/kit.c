#include "svg/kit.h"

#include "base/image.h"
#include "support/fixture.h"
#include "support/program.h"

#include <stdio.h>
#include <stdlib.h>

clv_view figure_view(const clv_camera *camera, int side)
{
    clv_view view = stage_view(camera);
    view.width = view.height = side;
    view.samples = 16;
    return view;
}

test_bytes figure_of(stage *s, const clv_view *view)
{
    stage_compile(s, 0);
    test_bytes svg = {0};
    assert_ok(clv_svg_write(s->scene, view, NULL, test_writer(&svg), &test_error));
    return svg;
}

static bool count_hairlines(void *user, const char *message)
{
    *(int *)user += strstr(message, "hairlines") != NULL;
    return true;
}

test_bytes depth_sorted_figure_of(stage *s, const clv_view *view)
{
    stage_compile(s, 0);
    int warnings = 0;
    clv_export_def def = clv_export_def_default();
    def.warn = count_hairlines;
    def.user = &warnings;
    test_bytes svg = {0};
    assert_ok(clv_svg_write(s->scene, view, &def, test_writer(&svg), &test_error));
    ck_assert_int_eq(warnings, 1);
    return svg;
}

clv_image figure_run(const char *command)
{
    test_outcome run = test_shell("%s", command);
    ck_assert_msg(run.status == 0 && !run.err.size && !run.out.size, "%s: %s%s", command,
                  run.out.data, run.err.data);
    clv_image loaded;
    assert_ok(clv_image_load(test_context(), test_path("figure.png"), &loaded, &test_error));
    clv_image picture = test_image(loaded.width, loaded.height);
    memcpy(picture.pixels, loaded.pixels, (size_t)loaded.height * (size_t)loaded.pitch);
    clv_image_free(test_context(), &loaded);
    return picture;
}

clv_image figure_draw(test_bytes svg, double zoom)
{
    test_write("figure.svg", svg.data, svg.size);
    char command[80];
    snprintf(command, sizeof command, "rsvg-convert --zoom %g figure.svg -o figure.png", zoom);
    return figure_run(command);
}

static clv_image shrink(clv_image large, int zoom)
{
    int samples = zoom * zoom;
    clv_image picture = test_image(large.width / zoom, large.height / zoom);
    for (int y = 0; y < picture.height; y++) {
        for (int i = 0; i < 4 * picture.width; i++) {
            int x = i / 4, sum = samples / 2;
            for (int k = 0; k < samples; k++)
                sum += clv_image_pixel(&large, x * zoom + k % zoom, y * zoom + k / zoom)[i % 4];
            clv_image_pixel(&picture, x, y)[i % 4] = (uint8_t)(sum / samples);
        }
    }
    return picture;
}

clv_image figure_draw_finely(test_bytes svg)
{
    return shrink(figure_draw(svg, 4), 4);
}

test_bytes pdf_of(stage *s, const clv_view *view, const clv_export_def *def)
{
    stage_compile(s, 0);
    test_bytes pdf = {0};
    assert_ok(clv_pdf_write(s->scene, view, def, test_writer(&pdf), &test_error));
    return pdf;
}

clv_image figure_read(stage *s, const clv_view *view, figure_reader reader, int zoom)
{
    static const char *const commands[][2] = {
        [FIGURE_POPPLER] = {"pdftoppm -png -singlefile -r ", " figure.pdf figure"},
        [FIGURE_MUPDF] = {"mutool draw -q -N -r ", " -o figure.png figure.pdf"},
        [FIGURE_GHOSTSCRIPT] = {"gs -q -sDEVICE=png16m -dGraphicsAlphaBits=4 -r",
                                " -o figure.png figure.pdf"}};
    if (reader == FIGURE_RSVG)
        return shrink(figure_draw(figure_of(s, view), zoom), zoom);
    test_bytes pdf = pdf_of(s, view, NULL);
    test_write("figure.pdf", pdf.data, pdf.size);
    char command[120];
    snprintf(command, sizeof command, "%s%d%s", commands[reader][0], 96 * zoom,
             commands[reader][1]);
    return shrink(figure_run(command), zoom);
}

int count_of(test_bytes svg, const char *text)
{
    int count = 0;
    for (const char *at = svg.data; (at = strstr(at, text)); at++)
        count++;
    return count;
}

static int difference_at(const clv_image *a, const clv_image *b, int x, int y)
{
    int most = 0;
    for (int k = 0; k < 4; k++) {
        int difference = abs(clv_image_pixel(a, x, y)[k] - clv_image_pixel(b, x, y)[k]);
        most = difference > most ? difference : most;
    }
    return most;
}

double share_that_differs(clv_image expected, clv_image actual)
{
    ck_assert(expected.width == actual.width && expected.height == actual.height);
    long covered = 0, differing = 0;
    for (int y = 0; y < expected.height; y++) {
        for (int x = 0; x < expected.width; x++) {
            covered += clv_image_rgba(&expected, x, y) != UINT32_MAX;
            differing += difference_at(&expected, &actual, x, y) > 24;
        }
    }
    ck_assert_int_gt(covered, 0);
    return (double)differing / (double)covered;
}

static bool is_flat(const clv_image *picture, int x, int y, int margin)
{
    for (int down = -margin; down <= margin; down++)
        for (int across = -margin; across <= margin; across++)
            if (clv_image_rgba(picture, x + across, y + down) != clv_image_rgba(picture, x, y))
                return false;
    return true;
}

int worst_flat_difference(clv_image expected, clv_image actual, int margin)
{
    ck_assert(expected.width == actual.width && expected.height == actual.height);
    int worst = 0;
    for (int y = margin; y < expected.height - margin; y++)
        for (int x = margin; x < expected.width - margin; x++)
            if (difference_at(&expected, &actual, x, y) > worst && is_flat(&expected, x, y, margin))
                worst = difference_at(&expected, &actual, x, y);
    return worst;
}

void ring_and_rod(stage *s)
{
    stage_color(s, (clv_color){0.2F, 0.45F, 0.9F, 0.5F});
    stage_shape(s, CLV_TORUS, 48, stage_place(4, ORIGIN, ORIGIN));
    stage_color(s, (clv_color){0.8F, 0.15F, 0.1F, 1});
    stage_shape(s, CLV_CYLINDER, 24, clv_affine_place(XYZ(0.8, 3.6, 0.8), XYZ(0, 0, 15), ORIGIN));
}

void add_heavy_overlap(stage *s, clv_vec3 at)
{
    stage_color(s, (clv_color){1, 1, 1, 0.01F});
    for (int i = 0; i < 300; i++)
        stage_square(s, stage_place(0.01, XYZ(0, 0, 0.29 * i), XYZ(at.x, at.y, at.z + 1e-4 * i)));
}

void tiled_square(stage *s, int cells, const clv_color *colors, int color_count)
{
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    int count = 6 * cells * cells;
    clv_vec3 *corners = test_lend((size_t)count * sizeof *corners);
    clv_color *paints = test_lend((size_t)count * sizeof *paints);
    for (int i = 0; i < count; i++) {
        int column = i / 6 % cells + steps[i % 6][0], row = i / 6 / cells + steps[i % 6][1];
        corners[i] = XYZ(2.0 * column / cells - 1, 2.0 * row / cells - 1, 0);
        paints[i] = colors[i / 3 % color_count];
    }
    stage_primitives(s, CLV_POLYGONS, corners, paints, (uint32_t)count, 1);
}

void two_viewports(stage *s)
{
    case_three_planes(s);
    for (int i = 0; i < 2; i++) {
        clv_camera camera = stage_camera(XYZ(2 - 4 * i, 1.5, 2), ORIGIN);
        memcpy(camera.viewport, (double[]){0.5 * i, 0.25 * i, 0.5, 0.75}, sizeof camera.viewport);
        camera.has_background = i;
        camera.background = (clv_color){1, 1, 0.5F, 1};
        assert_ok(clv_camera_add(s->scene, &camera, &test_error) != CLV_NONE);
    }
    clv_settings settings = clv_settings_default();
    settings.use_cameras = true;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
}
