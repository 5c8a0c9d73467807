// Spells a display list as SVG 1.1, with `mix-blend-mode` from CSS Compositing and Blending.
#include "base/stream.h"
#include "export/figure.h"
#include "export/mark.h"
#include "export/report.h"

enum { NUMBER_BYTES = 24 };

typedef struct svg_document {
    const clv_scene *scene;
    const clv_display_list *list;
    clv_stream out;
    uint32_t mask_count;
} svg_document;

// The `d` attribute that is being written, to a hundredth of a pixel.
typedef struct path_data {
    clv_stream *out;
    int64_t x, y;   // In hundredths. Steps are between rounded places, so no error adds up.
    char command;   // That more numbers would repeat.
    bool has_point; // The last number has one, so a second starts a new number.
} path_data;

// As short as the grammar allows: no zero before or after the digits, and no needless space.
static void write_number(path_data *data, int64_t value, bool follows_number)
{
    char text[NUMBER_BYTES], *start = text + sizeof text;
    int64_t whole = (value < 0 ? -value : value) / 100, part = (value < 0 ? -value : value) % 100;
    if (part % 10)
        *--start = (char)('0' + part % 10);
    if (part) {
        *--start = (char)('0' + part / 10);
        *--start = '.';
    }
    for (bool needs_digit = !part; whole || needs_digit; whole /= 10, needs_digit = false)
        *--start = (char)('0' + whole % 10);
    if (value < 0)
        *--start = '-';
    else if (follows_number && !(*start == '.' && data->has_point))
        *--start = ' ';
    data->has_point = part != 0;
    clv_stream_bytes(data->out, start, (size_t)(text + sizeof text - start));
}

static void write_step(path_data *data, char command, int64_t x, int64_t y)
{
    bool repeats = command == data->command;
    if (!repeats)
        clv_stream_bytes(data->out, &command, 1);
    if (command != 'v')
        write_number(data, x - data->x, repeats);
    if (command != 'h')
        write_number(data, y - data->y, repeats || command != 'v');
    data->command = command;
    data->x = x;
    data->y = y;
}

// A step of no length is left out.
static void write_subpath(path_data *data, const clv_display_point *points, size_t count,
                          bool closed)
{
    write_step(data, 'm', clv_hundredths(points[0].x), clv_hundredths(points[0].y));
    data->command = 'l';
    path_data start = *data;
    for (size_t i = 1; i < count; i++) {
        int64_t x = clv_hundredths(points[i].x), y = clv_hundredths(points[i].y);
        if (x != data->x || y != data->y)
            write_step(data, (char)(y == data->y ? 'h' : x == data->x ? 'v' : 'l'), x, y);
    }
    if (!closed)
        return;
    clv_stream_text(data->out, "z");
    *data = start;
    data->command = 'z';
}

// Each of these writes attributes, after a space, and leaves out SVG's defaults.

static void write_path_data(svg_document *document, const clv_display_path *path, bool closed)
{
    const clv_display_list *list = document->list;
    path_data data = {.out = &document->out};
    clv_stream_text(data.out, " d=\"");
    for (size_t i = 0; i < path->subpath_count; i++) {
        clv_display_subpath subpath = list->subpaths[path->first_subpath + i];
        write_subpath(&data, list->points + subpath.first_point, subpath.point_count, closed);
    }
    clv_stream_text(data.out, "\"");
}

static void write_color(clv_stream *out, const char *name, uint32_t color)
{
    clv_stream_printf(out, " %s=\"#%02x%02x%02x\"", name, color & 255, color >> 8 & 255,
                      color >> 16 & 255);
}

static void write_opacity(clv_stream *out, const char *name, uint32_t color)
{
    if (color >> 24 < 255)
        clv_stream_printf(out, " %s=\"%.3g\"", name, clv_opacity_of(color));
}

static void write_blend(clv_stream *out, clv_blend blend)
{
    if (blend != CLV_BLEND_OVER)
        clv_stream_printf(out, " style=\"mix-blend-mode:%s\"",
                          blend == CLV_BLEND_ADD ? "screen" : "multiply");
}

static void write_material(svg_document *document, clv_material_id material)
{
    const char *name = clv_scene_name(document->scene, CLV_MATERIALS, material);
    if (!name || !*name)
        return;
    clv_label label = clv_label_of(name, "");
    clv_stream_text(&document->out, " data-material=\"");
    for (const char *at = label.text; *at; at++) {
        if (strchr("<>&\"", *at))
            clv_stream_printf(&document->out, "&#%d;", *at);
        else
            clv_stream_bytes(&document->out, at, 1);
    }
    clv_stream_text(&document->out, "\"");
}

// Each of these writes an element, or the start of one.

static void write_rectangle(clv_stream *out, const clv_display_command *rectangle)
{
    clv_display_box box = rectangle->box;
    clv_stream_text(out, "<rect");
    if (box.x || box.y)
        clv_stream_printf(out, " x=\"%d\" y=\"%d\"", box.x, box.y);
    clv_stream_printf(out, " width=\"%d\" height=\"%d\"", box.width, box.height);
    write_color(out, "fill", rectangle->color);
    write_opacity(out, "fill-opacity", rectangle->color);
    clv_stream_text(out, "/>\n");
}

static void write_fill(svg_document *document, const clv_display_command *fill)
{
    clv_stream *out = &document->out;
    bool is_surface = fill->path.source == CLV_SOURCE_SURFACE;
    clv_stream_text(out, "<path");
    if (!is_surface)
        write_blend(out, fill->blend);
    write_color(out, "fill", fill->color);
    write_opacity(out, "fill-opacity", fill->color);
    if (is_surface) {
        write_blend(out, fill->blend);
        write_material(document, fill->path.material);
    }
    write_path_data(document, &fill->path, true);
    clv_stream_text(out, "/>\n");
}

static void write_stroke(svg_document *document, const clv_display_command *stroke)
{
    clv_stream *out = &document->out;
    const clv_display_path *path = &stroke->path;
    clv_stream_text(out, "<path");
    write_blend(out, stroke->blend);
    clv_stream_text(out, " fill=\"none\"");
    write_color(out, "stroke", stroke->color);
    write_opacity(out, "stroke-opacity", stroke->color);
    clv_stream_printf(out, " stroke-width=\"%.6g\" stroke-linejoin=\"round\"", path->width);
    if (path->dash > 0)
        clv_stream_printf(out, " stroke-dasharray=\"%.6g %.6g\"", path->dash, path->gap);
    if (path->cap == CLV_CAP_ROUND)
        clv_stream_text(out, " stroke-linecap=\"round\"");
    write_path_data(document, path, false);
    clv_stream_text(out, "/>\n");
}

static void begin_box(clv_stream *out, clv_display_box box)
{
    clv_stream_printf(out, " x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">\n", box.x, box.y,
                      box.width, box.height);
}

static void begin_group(svg_document *document, const clv_display_command *group, bool masked)
{
    clv_stream *out = &document->out;
    clv_stream_text(out, "<g");
    if (masked)
        clv_stream_printf(out, " mask=\"url(#m%u)\"", document->mask_count);
    write_opacity(out, "opacity", group->color);
    write_blend(out, group->blend);
    clv_stream_text(out, ">\n");
}

static void write_command(svg_document *document, size_t index)
{
    const clv_display_command *command = &document->list->commands[index];
    clv_stream *out = &document->out;
    switch (command->op) {
    case CLV_DISPLAY_RECTANGLE:
        write_rectangle(out, command);
        break;
    case CLV_DISPLAY_FILL:
        write_fill(document, command);
        break;
    case CLV_DISPLAY_STROKE:
        write_stroke(document, command);
        break;
    case CLV_DISPLAY_BEGIN_VIEWPORT:
        clv_stream_text(out, "<svg");
        begin_box(out, command->box);
        break;
    case CLV_DISPLAY_END_VIEWPORT:
        clv_stream_text(out, "</svg>\n");
        break;
    case CLV_DISPLAY_BEGIN_MASK:
        clv_stream_printf(out, "<mask id=\"m%u\" maskUnits=\"userSpaceOnUse\"",
                          ++document->mask_count);
        begin_box(out, command->box);
        break;
    case CLV_DISPLAY_END_MASK:
        clv_stream_text(out, "</mask>\n");
        break;
    case CLV_DISPLAY_BEGIN_GROUP:
        begin_group(document, command, index && command[-1].op == CLV_DISPLAY_END_MASK);
        break;
    case CLV_DISPLAY_END_GROUP:
        clv_stream_text(out, "</g>\n");
        break;
    }
}

// A viewer centres the figure on a page of another shape, and does not clip it. An inner one does.
static bool write_document(const clv_scene *scene, const clv_display_list *list, clv_page page,
                           clv_writer writer, clv_error *error)
{
    svg_document document = {.scene = scene, .list = list};
    clv_stream *out = &document.out;
    clv_marker marker;
    clv_stream_open(out, clv_marker_begin(&marker, writer));
    clv_stream_text(out, "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    if (page.is_physical)
        clv_stream_printf(out, " width=\"%.7gmm\" height=\"%.7gmm\"", page.width, page.height);
    else
        clv_stream_printf(out, " width=\"%d\" height=\"%d\"", list->width, list->height);
    clv_stream_printf(out, " viewBox=\"0 0 %d %d\">\n", list->width, list->height);
    bool has_margin =
        page.width + page.height > page.pixel_size * (list->width + list->height + 0.01);
    if (has_margin)
        clv_stream_printf(out, "<svg width=\"%d\" height=\"%d\">\n", list->width, list->height);
    for (size_t i = 0; i < list->command_count; i++)
        write_command(&document, i);
    clv_stream_text(out, has_margin ? "</svg>\n</svg>\n" : "</svg>\n");
    return clv_stream_finish(out, error) && clv_marker_end(&marker, CLV_MARK_SVG, error);
}

bool clv_svg_write(const clv_scene *scene, const clv_view *view, const clv_export_def *def,
                   clv_writer writer, clv_error *error)
{
    return clv_figure_write(write_document, scene, view, def, writer, error);
}
