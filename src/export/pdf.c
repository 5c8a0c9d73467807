// Spells a display list as one page of PDF 1.4, the first version with transparency (ISO 32000-1,
// sections 8 and 11). A group or a mask is a form XObject.
#include "base/sort.h"
#include "export/figure.h"
#include "export/pdf_paints.h"
#include "scene/scene.h"
#include "vector/display_list.h"

#include <assert.h>
#include <inttypes.h>

// A resource is named by this letter and its object's number.
typedef enum resource_kind { STATE = 'G', SHADING = 'S', XOBJECT = 'X' } resource_kind;

// What has been set in a content stream. A colour is CLV_NONE while it is not known.
typedef struct graphics_state {
    uint32_t colors[2]; // For fills, and for strokes. They have no alpha.
    uint32_t alpha;
    clv_blend blend;
    clv_display_path pen; // Only the fields of a stroke. Its width is 0 while it is not known.
} graphics_state;

// The page's, or a form's. Its unit is a hundredth of a pixel, so that points are whole numbers.
typedef struct pdf_content {
    clv_buffer text;
    CLV_ARRAY(uint64_t) resources; // As clv_keyed() objects and kinds. They may repeat.
    graphics_state state;
} pdf_content;

// A bitmap that has been written as an image.
typedef struct pdf_image {
    uint32_t object; // 0 until then.
    uint32_t alpha;  // As clv_common_alpha().
} pdf_image;

typedef struct pdf_document {
    const clv_display_list *list;
    clv_pdf_file file;
    pdf_content page, form, *content;
    graphics_state outside_viewport;
    pdf_image *images;                               // By bitmap.
    uint32_t mask;                                   // The state that applies the last one.
    uint32_t blendings[CLV_BLEND_MULTIPLY + 1][256]; // The state for each alpha, or 0.
} pdf_document;

static const graphics_state first_state = {{CLV_NONE, CLV_NONE}, 255, CLV_BLEND_OVER, {0}};

// Operands and operators --------------------------------------------------------------------------

static void put_text(pdf_document *document, const char *text)
{
    clv_buffer_add(&document->content->text, text, strlen(text));
}

// Writes `value` over 10 to the power of `decimals`, and a space. PDF has no exponents.
static void put_number(pdf_document *document, int64_t value, int decimals)
{
    char text[32], *start = text + sizeof text;
    *--start = ' ';
    int64_t rest = value < 0 ? -value : value;
    for (; decimals && rest % 10 == 0; decimals--)
        rest /= 10;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
        if (--decimals == 0)
            *--start = '.';
    } while (rest || decimals > 0);
    if (value < 0)
        *--start = '-';
    clv_buffer_add(&document->content->text, start, (size_t)(text + sizeof text - start));
}

static void put_length(pdf_document *document, double pixels)
{
    put_number(document, clv_hundredths(pixels), 0);
}

static void put_real(pdf_document *document, double value)
{
    put_number(document, (int64_t)floor(value * 1e10 + 0.5), 10);
}

static void put_box(pdf_document *document, clv_display_box box)
{
    const int32_t numbers[] = {box.x, box.y, box.width, box.height};
    for (size_t i = 0; i < CLV_COUNT_OF(numbers); i++)
        put_length(document, numbers[i]);
    put_text(document, "re ");
}

// Names a resource, for the operator that follows.
static void put_resource(pdf_document *document, resource_kind kind, uint32_t object)
{
    clv_buffer_add(&document->content->text, (char[]){'/', (char)kind}, 2);
    put_number(document, object, 0);
    document->file.out_of_memory |= !clv_array_push(
        document->file.context, &document->content->resources, clv_keyed(object, kind));
}

// A fill closes its subpaths by itself. A step of no length is left out, unless it is all there is.
static void put_path(pdf_document *document, const clv_display_path *path)
{
    const clv_display_list *list = document->list;
    for (uint32_t i = 0; i < path->subpath_count; i++) {
        clv_display_subpath subpath = list->subpaths[path->first_subpath + i];
        int64_t last[2] = {0, 0};
        for (uint32_t k = 0, written = 0; k < subpath.point_count; k++) {
            clv_display_point point = list->points[subpath.first_point + k];
            int64_t x = clv_hundredths(point.x), y = clv_hundredths(point.y);
            if (k && x == last[0] && y == last[1] && (written > 1 || k + 1 < subpath.point_count))
                continue;
            put_number(document, last[0] = x, 0);
            put_number(document, last[1] = y, 0);
            put_text(document, written++ ? "l " : "m ");
        }
    }
}

// The graphics state ------------------------------------------------------------------------------

static void set_color(pdf_document *document, uint32_t color, bool of_strokes)
{
    uint32_t *own = &document->content->state.colors[of_strokes];
    if (*own == (color & 0xFFFFFF))
        return;
    *own = color & 0xFFFFFF;
    for (int shift = 0; shift < 24; shift += 8)
        put_number(document, clv_pdf_thousandths(color >> shift), 3);
    put_text(document, of_strokes ? "RG " : "rg ");
}

static void set_blending(pdf_document *document, uint32_t color, clv_blend blend)
{
    graphics_state *state = &document->content->state;
    if (state->alpha == color >> 24 && state->blend == blend)
        return;
    state->alpha = color >> 24;
    state->blend = blend;
    uint32_t *object = &document->blendings[blend][state->alpha];
    if (!*object) {
        static const char *const modes[] = {[CLV_BLEND_OVER] = "Normal",
                                            [CLV_BLEND_ADD] = "Screen",
                                            [CLV_BLEND_MULTIPLY] = "Multiply"};
        *object = clv_pdf_begin(&document->file);
        clv_stream_printf(&document->file.out, "<</ca %.3g/CA %.3g/BM/%s>>", clv_opacity_of(color),
                          clv_opacity_of(color), modes[blend]);
        clv_pdf_end(&document->file);
    }
    put_resource(document, STATE, *object);
    put_text(document, "gs ");
}

static void set_pen(pdf_document *document, const clv_display_path *path)
{
    clv_display_path *pen = &document->content->state.pen;
    if (pen->width == path->width && pen->dash == path->dash && pen->gap == path->gap &&
        pen->cap == path->cap)
        return;
    *pen = *path;
    // A width of 0 would ask for the thinnest line that shows.
    put_length(document, CLV_MAX(path->width, 0.01));
    put_text(document, path->cap == CLV_CAP_ROUND ? "w 1 J[" : "w 0 J[");
    if (path->dash > 0) {
        put_length(document, path->dash);
        put_length(document, path->gap);
    }
    put_text(document, "]0 d ");
}

// Content streams ---------------------------------------------------------------------------------

// Each stream has its own, since readers go through all of them each time that they run one.
static void write_resources(pdf_document *document, pdf_content *content)
{
    static const struct {
        resource_kind kind;
        const char *key;
    } kinds[] = {{STATE, "ExtGState"}, {SHADING, "Shading"}, {XOBJECT, "XObject"}};
    clv_pdf_file *file = &document->file;
    size_t count = content->resources.count;
    if (!clv_array_reserve(file->context, &content->resources, 2 * count + 1)) {
        file->out_of_memory = true;
        return;
    }
    uint64_t *pairs = content->resources.items;
    clv_sort_keyed(pairs, pairs + count, count);
    clv_stream_text(&file->out, "/Resources<<");
    for (size_t k = 0; k < CLV_COUNT_OF(kinds); k++) {
        bool has_any = false;
        for (size_t i = 0; i < count; i++) {
            if ((uint32_t)pairs[i] != kinds[k].kind || (i && pairs[i] == pairs[i - 1]))
                continue;
            if (!has_any)
                clv_stream_printf(&file->out, "/%s<<", kinds[k].key);
            has_any = true;
            uint32_t object = (uint32_t)(pairs[i] >> 32);
            clv_stream_printf(&file->out, "/%c%u %u 0 R\n", kinds[k].kind, object, object);
        }
        clv_stream_text(&file->out, has_any ? ">>" : "");
    }
    clv_stream_text(&file->out, ">>");
}

// Round the points of the fills before `end`, up to `most` of them, with room for a reader to
// anti-alias them.
static clv_box box_of_form(const clv_display_list *list, const clv_display_command *end,
                           size_t most)
{
    clv_box box = clv_box_empty();
    for (const clv_display_command *fill = end - 1; most-- && fill->op == CLV_DISPLAY_FILL;
         fill--) {
        for (uint32_t i = 0; i < fill->path.subpath_count; i++) {
            clv_display_subpath subpath = list->subpaths[fill->path.first_subpath + i];
            const clv_display_point *points = list->points + subpath.first_point;
            for (uint32_t k = 0; k < subpath.point_count; k++)
                box = clv_box_include(box, (clv_vec3){points[k].x, points[k].y, 0});
        }
    }
    return clv_box_grow(clv_box_is_empty(box) ? (clv_box){{0, 0, 0}, {0, 0, 0}} : box, 4);
}

static void begin_form(pdf_document *document)
{
    pdf_content *form = document->content = &document->form;
    form->text.bytes.count = form->resources.count = 0;
    form->state = first_state;
}

static uint32_t end_form(pdf_document *document, clv_box box)
{
    uint32_t object = clv_pdf_begin(&document->file);
    clv_stream_printf(&document->file.out,
                      "<</Subtype/Form/BBox[%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64
                      "]/Group<</S/Transparency/I true/CS/DeviceRGB>>",
                      clv_hundredths(box.min.x), clv_hundredths(box.min.y),
                      clv_hundredths(box.max.x), clv_hundredths(box.max.y));
    write_resources(document, &document->form);
    clv_pdf_end_deflated(&document->file, &document->form.text);
    document->content = &document->page;
    return object;
}

static void end_mask(pdf_document *document, clv_box box)
{
    uint32_t form = end_form(document, box);
    document->mask = clv_pdf_begin(&document->file);
    clv_stream_printf(&document->file.out, "<</SMask<</S/Luminosity/G %u 0 R>>>>", form);
    clv_pdf_end(&document->file);
}

static void end_group(pdf_document *document, const clv_display_command *end)
{
    uint32_t form = end_form(document, box_of_form(document->list, end, SIZE_MAX)),
             mask = document->mask;
    document->mask = 0;
    if (mask) {
        put_text(document, "q ");
        put_resource(document, STATE, mask);
        put_text(document, "gs ");
    }
    put_resource(document, XOBJECT, form);
    put_text(document, mask ? "Do Q\n" : "Do\n");
}

// Paints ------------------------------------------------------------------------------------------

static void set_paint_blending(pdf_document *document, uint32_t common_alpha, clv_blend blend)
{
    set_blending(document, (common_alpha == CLV_NONE ? 255 : common_alpha) << 24, blend);
}

static void put_clip(pdf_document *document, const clv_display_path *path)
{
    put_text(document, "q ");
    put_path(document, path);
    put_text(document, "W n ");
}

// The image is drawn a hundredth of a pixel small. Poppler would stretch one that ends exactly
// between two pixels over the next as well.
static void put_image(pdf_document *document, const clv_display_command *fill,
                      const clv_display_paint *paint)
{
    const clv_display_list *list = document->list;
    pdf_image *image = &document->images[paint->bitmap];
    if (!image->object)
        *image = (pdf_image){clv_pdf_write_image(&document->file, list, paint->bitmap),
                             clv_common_alpha(list->colors, list->bitmaps[paint->bitmap])};
    set_paint_blending(document, image->alpha, fill->blend);
    put_clip(document, &fill->path);
    const double matrix[] = {paint->to.x - paint->from.x - 0.02,
                             0,
                             0,
                             paint->from.y - paint->to.y + 0.02,
                             paint->from.x + 0.01,
                             paint->to.y - 0.01};
    for (size_t i = 0; i < CLV_COUNT_OF(matrix); i++)
        put_length(document, matrix[i]);
    put_text(document, "cm ");
    put_resource(document, XOBJECT, image->object);
    put_text(document, "Do Q\n");
}

static void put_shading(pdf_document *document, const clv_display_paint *paint, bool of_alpha)
{
    put_resource(document, SHADING,
                 clv_pdf_write_shading(&document->file, document->list, paint, of_alpha));
    put_text(document, "sh ");
}

// A shading has no alpha, so one that varies is a mask. No such fill is in a form itself.
static void put_gradient(pdf_document *document, const clv_display_command *fill,
                         const clv_display_paint *paint)
{
    uint32_t alpha =
        clv_common_alpha(document->list->colors, document->list->bitmaps[paint->bitmap]);
    set_paint_blending(document, alpha, fill->blend);
    put_clip(document, &fill->path);
    if (alpha == CLV_NONE) {
        assert(document->content == &document->page);
        begin_form(document);
        put_shading(document, paint, true);
        end_mask(document, box_of_form(document->list, fill + 1, 1));
        put_resource(document, STATE, document->mask);
        put_text(document, "gs ");
        document->mask = 0;
    }
    put_shading(document, paint, false);
    put_text(document, "Q\n");
}

// Commands ----------------------------------------------------------------------------------------

static void put_command(pdf_document *document, const clv_display_command *command)
{
    if (command->path.paint != CLV_NONE) {
        const clv_display_paint *paint = &document->list->paints[command->path.paint];
        (paint->kind == CLV_PAINT_IMAGE ? put_image : put_gradient)(document, command, paint);
        return;
    }
    bool is_stroke = command->op == CLV_DISPLAY_STROKE;
    switch (command->op) {
    case CLV_DISPLAY_RECTANGLE:
    case CLV_DISPLAY_FILL:
    case CLV_DISPLAY_STROKE:
        set_blending(document, command->color, command->blend);
        set_color(document, command->color, is_stroke);
        if (is_stroke)
            set_pen(document, &command->path);
        if (command->op == CLV_DISPLAY_RECTANGLE)
            put_box(document, command->box);
        else
            put_path(document, &command->path);
        put_text(document, is_stroke ? "S\n" : "f\n");
        break;
    case CLV_DISPLAY_BEGIN_VIEWPORT:
        document->outside_viewport = document->page.state;
        put_text(document, "q ");
        put_box(document, command->box);
        put_text(document, "W n 1 0 0 1 ");
        put_length(document, command->box.x);
        put_length(document, command->box.y);
        put_text(document, "cm\n");
        break;
    case CLV_DISPLAY_END_VIEWPORT:
        put_text(document, "Q\n");
        document->page.state = document->outside_viewport;
        break;
    case CLV_DISPLAY_BEGIN_MASK:
        begin_form(document);
        break;
    case CLV_DISPLAY_END_MASK:
        end_mask(document, box_of_form(document->list, command, SIZE_MAX));
        break;
    case CLV_DISPLAY_BEGIN_GROUP:
        set_blending(document, command->color, command->blend);
        begin_form(document);
        break;
    case CLV_DISPLAY_END_GROUP:
        end_group(document, command);
        break;
    }
}

// The page ----------------------------------------------------------------------------------------

static double in_points(double millimetres)
{
    return millimetres * 72 / 25.4;
}

static void put_page(pdf_document *document, clv_page page)
{
    const clv_display_list *list = document->list;
    double unit = in_points(page.pixel_size) / 100;
    const double matrix[] = {unit,
                             0,
                             0,
                             -unit,
                             in_points(page.width - page.pixel_size * list->width) / 2,
                             in_points(page.height + page.pixel_size * list->height) / 2};
    for (size_t i = 0; i < CLV_COUNT_OF(matrix); i++)
        put_real(document, matrix[i]);
    put_text(document, "cm 1 j ");
    put_box(document, (clv_display_box){0, 0, list->width, list->height});
    put_text(document, "W n\n");
    for (size_t i = 0; i < list->command_count; i++)
        put_command(document, &list->commands[i]);
}

// Returns the catalog. The page is a group, so that readers blend in RGB.
static uint32_t write_page(pdf_document *document, clv_page page)
{
    clv_pdf_file *file = &document->file;
    uint32_t content = clv_pdf_begin(file);
    clv_stream_text(&file->out, "<<");
    clv_pdf_end_deflated(file, &document->page.text);
    uint32_t leaf = clv_pdf_begin(file);
    clv_stream_printf(&file->out,
                      "<</Type/Page/Parent %u 0 R/MediaBox[0 0 %.4f %.4f]/Contents %u 0 R"
                      "/Group<</S/Transparency/I true/CS/DeviceRGB>>",
                      leaf + 1, in_points(page.width), in_points(page.height), content);
    write_resources(document, &document->page);
    clv_stream_text(&file->out, ">>");
    clv_pdf_end(file);
    uint32_t pages = clv_pdf_begin(file);
    clv_stream_printf(&file->out, "<</Type/Pages/Kids[%u 0 R]/Count 1>>", leaf);
    clv_pdf_end(file);
    uint32_t catalog = clv_pdf_begin(file);
    clv_stream_printf(&file->out, "<</Type/Catalog/Pages %u 0 R>>", pages);
    clv_pdf_end(file);
    return catalog;
}

static bool write_document(const clv_scene *scene, const clv_display_list *list, clv_page page,
                           clv_writer writer, clv_error *error)
{
    clv_context *context = scene->context;
    pdf_document document = {.list = list,
                             .page = {.text.context = context, .state = first_state},
                             .form.text.context = context,
                             .content = &document.page};
    document.images = clv_alloc_zero(context, list->bitmap_count, sizeof *document.images);
    if (!document.images)
        return clv_fail_memory(error);
    clv_pdf_open(&document.file, context, writer);
    put_page(&document, page);
    uint32_t catalog = write_page(&document, page);
    clv_free(context, document.images);
    clv_buffer_free(&document.page.text);
    clv_buffer_free(&document.form.text);
    clv_array_free(context, &document.page.resources);
    clv_array_free(context, &document.form.resources);
    return clv_pdf_close(&document.file, catalog, error);
}

bool clv_pdf_write(const clv_scene *scene, const clv_view *view, const clv_export_def *def,
                   clv_writer writer, clv_error *error)
{
    return clv_figure_write(write_document, scene, view, def, writer, error);
}
