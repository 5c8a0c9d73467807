#include "export/pdf_paints.h"

#include "export/figure.h"
#include "export/figure_image.h"
#include "vector/display_list.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FILTER_PAETH = 4 };

// PNG's predictor, which PDF has too (Paeth, 1991).
static int predict(int left, int above, int corner)
{
    int from_left = abs(above - corner), from_above = abs(left - corner);
    int from_corner = abs(left + above - 2 * corner);
    return from_left <= from_above && from_left <= from_corner ? left
           : from_above <= from_corner                         ? above
                                                               : corner;
}

// Of some channels of each pixel.
static void pack_channels(const clv_image *image, int first, int count, clv_buffer *packed)
{
    clv_buffer rows = {.context = packed->context};
    rows.out_of_memory = !clv_array_resize(rows.context, &rows.bytes,
                                           (1 + (size_t)image->width * count) * image->height);
    uint8_t *out = rows.bytes.items; // NULL if memory ran out.
    for (int y = 0; out && y < image->height; y++) {
        *out++ = FILTER_PAETH;
        for (int x = 0; x < image->width; x++) {
            const uint8_t *own = image->pixels + y * image->pitch + 4 * (ptrdiff_t)x + first;
            for (int k = 0; k < count; k++, own++)
                *out++ = (uint8_t)(*own - predict(x ? own[-4] : 0, y ? own[-image->pitch] : 0,
                                                  x && y ? own[-image->pitch - 4] : 0));
        }
    }
    clv_pdf_deflate(clv_deflate, &rows, packed);
    clv_buffer_free(&rows);
}

// `mask` is an object, or 0.
static uint32_t write_channels(clv_pdf_file *file, const clv_image *image, bool of_alpha,
                               uint32_t mask)
{
    clv_buffer encoded = {.context = file->context};
    pack_channels(image, of_alpha ? 3 : 0, of_alpha ? 1 : 3, &encoded);
    bool is_jpeg = !of_alpha && clv_prefer_jpeg(image, &encoded);
    uint32_t object = clv_pdf_begin(file);
    clv_stream_printf(&file->out,
                      "<</Subtype/Image/Width %d/Height %d/ColorSpace/Device%s/BitsPerComponent 8"
                      "/Interpolate true",
                      image->width, image->height, of_alpha ? "Gray" : "RGB");
    if (mask)
        clv_stream_printf(&file->out, "/SMask %u 0 R", mask);
    if (is_jpeg)
        clv_stream_text(&file->out, "/Filter/DCTDecode");
    else
        clv_stream_printf(&file->out,
                          "/Filter/FlateDecode/DecodeParms<</Predictor 15/Colors %d/Columns %d>>",
                          of_alpha ? 1 : 3, image->width);
    clv_pdf_end_stream(file, &encoded);
    clv_buffer_free(&encoded);
    return object;
}

uint32_t clv_pdf_write_image(clv_pdf_file *file, const clv_display_list *list, uint32_t bitmap)
{
    clv_image image = clv_image_of_bitmap(list, bitmap);
    bool varies = clv_common_alpha(list->colors, list->bitmaps[bitmap]) == CLV_NONE;
    return write_channels(file, &image, false, varies ? write_channels(file, &image, true, 0) : 0);
}

static void write_stop(clv_stream *out, const char *key, uint32_t color, bool of_alpha)
{
    clv_stream_printf(out, "/%s[", key);
    for (int k = 0; k < 3; k++)
        clv_stream_printf(out, k < 2 ? "%.3g " : "%.3g]",
                          (double)clv_pdf_thousandths(color >> (of_alpha ? 24 : 8 * k)) / 1000);
}

// A function for each step, and one that joins them.
static void write_function(clv_stream *out, const uint32_t *stops, uint32_t steps, bool of_alpha)
{
    if (steps > 1)
        clv_stream_text(out, "<</FunctionType 3/Domain[0 1]/Functions[");
    for (uint32_t i = 0; i < steps; i++) {
        clv_stream_text(out, "<</FunctionType 2/Domain[0 1]/N 1");
        write_stop(out, "C0", stops[i], of_alpha);
        write_stop(out, "C1", stops[i + 1], of_alpha);
        clv_stream_text(out, ">>");
    }
    if (steps == 1)
        return;
    clv_stream_text(out, "]/Bounds[");
    for (uint32_t i = 1; i < steps; i++)
        clv_stream_printf(out, "%.4g ", (double)i / steps);
    clv_stream_text(out, "]/Encode[");
    for (uint32_t i = 0; i < steps; i++)
        clv_stream_text(out, "0 1 ");
    clv_stream_text(out, "]>>");
}

uint32_t clv_pdf_write_shading(clv_pdf_file *file, const clv_display_list *list,
                               const clv_display_paint *gradient, bool of_alpha)
{
    clv_display_bitmap stops = list->bitmaps[gradient->bitmap];
    uint32_t object = clv_pdf_begin(file);
    clv_stream_printf(&file->out,
                      "<</ShadingType 2/ColorSpace/DeviceRGB/Extend[true true]/Coords[%" PRId64
                      " %" PRId64 " %" PRId64 " %" PRId64 "]/Function",
                      clv_hundredths(gradient->from.x), clv_hundredths(gradient->from.y),
                      clv_hundredths(gradient->to.x), clv_hundredths(gradient->to.y));
    write_function(&file->out, list->colors + stops.first_color, stops.width - 1, of_alpha);
    clv_stream_text(&file->out, ">>");
    clv_pdf_end(file);
    return object;
}
