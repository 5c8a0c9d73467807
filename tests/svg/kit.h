// Writing figures in tests, and drawing them with other programs. What these return lasts until the
// test ends.
#ifndef CLV_TESTS_SVG_KIT_H
#define CLV_TESTS_SVG_KIT_H

#include "support/bytes.h"
#include "support/picture.h"
#include "support/scenes/cases.h"
#include "support/test.h"

#include <cleave/cleave.h>

// Square, unlit, and with 16 samples. It keeps the pointer.
clv_view figure_view(const clv_camera *camera, int side);

// Compiles the stage if it has changed.
test_bytes figure_of(stage *s, const clv_view *view);

// The same, for a figure that must warn once of hairlines.
test_bytes depth_sorted_figure_of(stage *s, const clv_view *view);

clv_image figure_draw(test_bytes svg, double zoom);

// At its own size, from 4 x 4 pixels for each.
clv_image figure_draw_finely(test_bytes svg);

test_bytes pdf_of(stage *s, const clv_view *view, const clv_export_def *def);

// Runs a command that must write figure.png, and say nothing.
clv_image figure_run(const char *command);

// The first reads SVG, and the others PDF.
typedef enum figure_reader {
    FIGURE_RSVG,
    FIGURE_POPPLER,
    FIGURE_MUPDF,
    FIGURE_GHOSTSCRIPT,
    FIGURE_READERS
} figure_reader;

// Writes the figure and draws it at its own size, from `zoom` x `zoom` pixels for each.
clv_image figure_read(stage *s, const clv_view *view, figure_reader reader, int zoom);

int count_of(test_bytes svg, const char *text);

// Of the pixels that are not white in `expected`, the share that differ by more than 24/255.
double share_that_differs(clv_image expected, clv_image actual);

// The largest difference where `expected` is of one colour for `margin` pixels all round.
int worst_flat_difference(clv_image expected, clv_image actual, int margin);

// A translucent ring of 2,304 triangles round an opaque rod.
void ring_and_rod(stage *s);

// A speck of faint squares that overlap too much for hidden-surface removal.
void add_heavy_overlap(stage *s, clv_vec3 at);

// The square [-1, 1] x [-1, 1] as `cells` x `cells` x 2 triangles, with `colors` taken in turn.
void tiled_square(stage *s, int cells, const clv_color *colors, int color_count);

// Three crossing planes, seen by two cameras of the scene side by side.
void two_viewports(stage *s);

#endif
