// What the writers of vector figures share: the list, and its place on the page.
#ifndef CLV_EXPORT_FIGURE_H
#define CLV_EXPORT_FIGURE_H

#include <cleave/display_list.h>

#include <math.h>

typedef struct clv_page {
    bool is_physical;     // The caller chose its size. Otherwise it has 96 pixels to the inch.
    double width, height; // In millimetres, like the next.
    double pixel_size;    // The figure is in the middle.
} clv_page;

typedef bool clv_document_writer(const clv_scene *scene, const clv_display_list *list,
                                 clv_page page, clv_writer writer, clv_error *error);

// Checks `def`, makes the list, and has `write` spell it.
bool clv_figure_write(clv_document_writer *write, const clv_scene *scene, const clv_view *view,
                      const clv_export_def *def, clv_writer writer, clv_error *error);

// The precision of a path's points.
static inline int64_t clv_hundredths(double pixels)
{
    return (int64_t)floor(pixels * 100 + 0.5);
}

// An alpha from 0 to 1, to be written with three digits. Two are enough where they name the same
// level, as for the opacities that people type.
static inline double clv_opacity_of(uint32_t color)
{
    uint32_t alpha = color >> 24, percent = (alpha * 100 + 127) / 255;
    return (percent * 255 + 50) / 100 == alpha ? percent / 100.0 : alpha / 255.0;
}

#endif
