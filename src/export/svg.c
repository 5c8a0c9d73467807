// Spells a display list as SVG 1.1, with `mix-blend-mode` from CSS Compositing and Blending.
#include "base/stream.h"
#include "export/figure.h"
#include "export/figure_image.h"
#include "export/mark.h"
#include "export/report.h"
#include "scene/scene.h"
#include "vector/display_list.h"

enum { NUMBER_BYTES = 24 };

typedef struct svg_document {
    const clv_scene *scene;
    const clv_display_list *list;
    clv_stream out;
    uint32_t mask_count;
    bool *is_defined; // By bitmap, as an image.
    bool out_of_memory;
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

static void write_point(clv_stream *out, const char *x, const char *y, clv_display_point point)
{
    clv_stream_printf(out, " %s=\"%.9g\" %s=\"%.9g\"", x, (double)clv_hundredths(point.x) / 100, y,
                      (double)clv_hundredths(point.y) / 100);
}

static void write_gradient(svg_document *document, uint32_t index)
{
    const clv_display_list *list = document->list;
    const clv_display_paint *paint = &list->paints[index];
    clv_display_bitmap stops = list->bitmaps[paint->bitmap];
    clv_stream *out = &document->out;
    clv_stream_printf(out, "<linearGradient id=\"g%u\" gradientUnits=\"userSpaceOnUse\"", index);
    write_point(out, "x1", "y1", paint->from);
    write_point(out, "x2", "y2", paint->to);
    clv_stream_text(out, ">");
    for (uint32_t i = 0; i < stops.width; i++) {
        clv_stream_printf(out, "<stop offset=\"%.4g\"", (double)i / (stops.width - 1));
        write_color(out, "stop-color", list->colors[stops.first_color + i]);
        write_opacity(out, "stop-opacity", list->colors[stops.first_color + i]);
        clv_stream_text(out, "/>");
    }
    clv_stream_text(out, "</linearGradient>\n");
}

static void write_fill(svg_document *document, const clv_display_command *fill)
{
    clv_stream *out = &document->out;
    if (fill->path.paint != CLV_NONE) {
        write_gradient(document, fill->path.paint);
        clv_stream_printf(out, "<path fill=\"url(#g%u)\"", fill->path.paint);
    } else {
        clv_stream_text(out, "<path");
        write_color(out, "fill", fill->color);
        write_opacity(out, "fill-opacity", fill->color);
    }
    write_blend(out, fill->blend);
    if (fill->path.source == CLV_SOURCE_SURFACE)
        write_material(document, fill->path.material);
    write_path_data(document, &fill->path, true);
    clv_stream_text(out, "/>\n");
}

// RFC 4648.
static void write_base64(clv_stream *out, const uint8_t *bytes, size_t count)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t first = 0; first < count; first += 3) {
        size_t some = CLV_MIN(count - first, 3);
        uint32_t bits = 0;
        for (size_t k = 0; k < some; k++)
            bits |= (uint32_t)bytes[first + k] << (16 - 8 * k);
        char text[] = "====";
        for (size_t k = 0; k <= some; k++)
            text[k] = digits[bits >> (18 - 6 * k) & 63];
        clv_stream_bytes(out, text, 4);
    }
}

// JPEG has no alpha.
static void define_image(svg_document *document, uint32_t bitmap)
{
    const clv_display_list *list = document->list;
    clv_image image = clv_image_of_bitmap(list, bitmap);
    clv_buffer file = {.context = document->scene->context};
    file.out_of_memory |= !clv_png_write(file.context, &image, clv_buffer_writer(&file), NULL);
    bool is_jpeg = clv_common_alpha(list->colors, list->bitmaps[bitmap]) == 255 &&
                   clv_prefer_jpeg(&image, &file);
    clv_stream_printf(&document->out,
                      "<defs><image id=\"i%u\" width=\"%d\" height=\"%d\" "
                      "xlink:href=\"data:image/%s;base64,",
                      bitmap, image.width, image.height, is_jpeg ? "jpeg" : "png");
    write_base64(&document->out, file.bytes.items, file.bytes.count);
    clv_stream_text(&document->out, "\"/></defs>\n");
    document->is_defined[bitmap] = true;
    document->out_of_memory |= file.out_of_memory;
    clv_buffer_free(&file);
}

static void write_image_fill(svg_document *document, const clv_display_command *fill)
{
    clv_stream *out = &document->out;
    const clv_display_paint *paint = &document->list->paints[fill->path.paint];
    clv_display_bitmap bitmap = document->list->bitmaps[paint->bitmap];
    size_t index = (size_t)(fill - document->list->commands);
    if (!document->is_defined[paint->bitmap])
        define_image(document, paint->bitmap);
    clv_stream_printf(out, "<clipPath id=\"c%zu\"><path", index);
    write_path_data(document, &fill->path, true);
    clv_stream_printf(out, "/></clipPath><g clip-path=\"url(#c%zu)\"", index);
    write_blend(out, fill->blend);
    write_material(document, fill->path.material);
    clv_stream_printf(
        out, "><use xlink:href=\"#i%u\" transform=\"matrix(%.6g 0 0 %.6g %.7g %.7g)\"/></g>\n",
        paint->bitmap, (paint->to.x - paint->from.x) / bitmap.width,
        (paint->to.y - paint->from.y) / bitmap.height, paint->from.x, paint->from.y);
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
        if (command->path.paint != CLV_NONE &&
            document->list->paints[command->path.paint].kind == CLV_PAINT_IMAGE)
            write_image_fill(document, command);
        else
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
    document.is_defined = clv_alloc_zero(scene->context, list->bitmap_count, sizeof(bool));
    if (!document.is_defined)
        return clv_fail_memory(error);
    clv_stream *out = &document.out;
    clv_marker marker;
    clv_stream_open(out, clv_marker_begin(&marker, writer));
    clv_stream_text(out, "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    if (list->paint_count)
        clv_stream_text(out, " xmlns:xlink=\"http://www.w3.org/1999/xlink\"");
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
    clv_free(scene->context, document.is_defined);
    return (!document.out_of_memory || clv_fail_memory(error)) && clv_stream_finish(out, error) &&
           clv_marker_end(&marker, CLV_MARK_SVG, error);
}

bool clv_svg_write(const clv_scene *scene, const clv_view *view, const clv_export_def *def,
                   clv_writer writer, clv_error *error)
{
    return clv_figure_write(write_document, scene, view, def, writer, error);
}
