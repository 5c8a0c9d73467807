// The document: a background, and a figure for each camera.
#include "export/mark.h"
#include "export/report.h"
#include "export/svg/figure.h"
#include "export/svg/pen.h"
#include "frame/outline/shade.h"
#include "scene/scene.h"

typedef struct document {
    const clv_scene *scene;
    const clv_snapshot *snapshot;
    clv_view view;
    clv_stream out;
    uint32_t mask_count;
    const clv_export_def *def;
    bool has_stacked;
} document;

static bool warn_of_losses(const document *page, clv_error *error)
{
    const clv_export_def *def = page->def;
    const clv_snapshot *snapshot = page->snapshot;
    bool stored = false, drawn = false, adds = false;
    for (size_t i = 0; !page->view.outline.lines_only && i < 2 * snapshot->items.count; i++) {
        uint32_t index = snapshot->items.items[i / 2].look.sides[i % 2];
        if (index == CLV_NONE)
            continue;
        const clv_paint *paint = &snapshot->paints.items[index];
        const clv_paint_map *maps[] = {&paint->texture, &paint->emissive_texture, &paint->lightmap};
        for (size_t k = 0; k < CLV_COUNT_OF(maps); k++) {
            stored |= maps[k]->source == CLV_TEXELS_STORED;
            drawn |= maps[k]->source > CLV_TEXELS_STORED;
        }
        adds |= paint->blend == CLV_BLEND_ADD;
    }
    clv_sort sort = page->view.sort;
    return clv_export_warn(def, stored,
                           "SVG holds no textures: each textured face takes its mean colour",
                           error) &&
           clv_export_warn(def, drawn,
                           "SVG holds no textures that are drawn in each frame: they "
                           "count as white",
                           error) &&
           clv_export_warn(def, adds, "SVG has no additive blending: \"screen\" stands in for it",
                           error) &&
           clv_export_warn(def, page->view.shade > CLV_SHADE_UNLIT,
                           "SVG has no debug shadings: the figure is unlit", error) &&
           clv_export_warn(def, sort > CLV_SORT_PER_PIXEL,
                           "SVG is always in exact order: the sort is ignored", error);
}

// A plotter would draw round white paper, so a figure of lines leaves that out.
static void write_background(document *page, clv_color color, int width, int height, bool is_paper)
{
    uint32_t packed = clv_shade_pack(color);
    if (packed >> 24 == 0 || (is_paper && page->view.outline.lines_only && packed == UINT32_MAX))
        return;
    clv_stream_printf(&page->out, "<rect width=\"%d\" height=\"%d\"", width, height);
    clv_svg_color(&page->out, "fill", packed);
    clv_svg_opacity(&page->out, "fill-opacity", packed);
    clv_stream_text(&page->out, "/>\n");
}

static bool order_faces(document *page, clv_figure *figure, clv_error *error)
{
    if (!clv_figure_peel(figure, error))
        return false;
    if (!figure->is_stacked)
        return true;
    bool is_news = !page->has_stacked;
    page->has_stacked = true;
    return clv_figure_stack(figure, error) &&
           clv_export_warn(page->def, is_news,
                           "too many faces overlap to hide the seams between them: the order is "
                           "exact, but an SVG viewer may show hairlines",
                           error);
}

static bool write_figure(document *page, const clv_shot *shot, clv_error *error)
{
    clv_context *context = page->scene->context;
    const clv_outline *style = &page->view.outline;
    clv_figure figure = {.context = context,
                         .scene = page->scene,
                         .out = &page->out,
                         .mask_count = &page->mask_count};
    clv_marks marks = {0};
    bool ok = clv_sketch_make(&figure.sketch, context, page->snapshot, shot) &&
              (style->lines_only || clv_figure_find_contours(&figure));
    ok = (ok || clv_fail_memory(error)) &&
         (style->lines_only || order_faces(page, &figure, error)) &&
         clv_outline_strokes(&figure.sketch, style,
                             figure.is_stacked ? CLV_GLASS_TINTS : CLV_GLASS_COUNTS,
                             &figure.strokes, error) &&
         ((clv_marks_sort(&figure, &marks) && clv_figure_write(&figure, &marks)) ||
          clv_fail_memory(error));
    const void *arrays[] = {marks.order,
                            figure.contours,
                            figure.facets,
                            figure.raised,
                            figure.strokes.items,
                            figure.peeled.scraps.items,
                            figure.peeled.corners.items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
    clv_sketch_free(&figure.sketch);
    return ok;
}

static bool fills_page(const document *page, const clv_shot *shot)
{
    return shot->lens.width == page->view.width && shot->lens.height == page->view.height;
}

// An inner <svg> moves a viewport into place and clips it.
static bool write_shot(document *page, const clv_shot *shot, bool is_first, clv_error *error)
{
    int width = shot->lens.width, height = shot->lens.height;
    bool is_whole = fills_page(page, shot);
    if (is_first && !(is_whole && shot->has_background))
        write_background(page, page->snapshot->background, page->view.width, page->view.height,
                         true);
    if (!is_whole)
        clv_stream_printf(&page->out, "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">\n",
                          shot->x, shot->y, width, height);
    if (shot->has_background)
        write_background(page, shot->background, width, height, is_first && is_whole);
    bool ok = write_figure(page, shot, error);
    clv_stream_text(&page->out, is_whole ? "" : "</svg>\n");
    return ok;
}

static bool write_document(document *page, clv_writer writer, clv_error *error)
{
    int width = page->view.width, height = page->view.height;
    clv_stream_open(&page->out, writer);
    clv_stream_printf(&page->out,
                      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                      "viewBox=\"0 0 %d %d\">\n",
                      width, height, width, height);
    size_t written = 0;
    for (size_t i = 0; i < page->snapshot->shots.count; i++) {
        const clv_shot *shot = &page->snapshot->shots.items[i];
        if (!shot->draws_texture && !write_shot(page, shot, written++ == 0, error))
            return false;
    }
    if (!written)
        write_background(page, page->snapshot->background, width, height, true);
    clv_stream_text(&page->out, "</svg>\n");
    return clv_stream_finish(&page->out, error);
}

bool clv_svg_write(const clv_scene *scene, const clv_view *view, const clv_export_def *def,
                   clv_writer writer, clv_error *error)
{
    document page = {.scene = scene, .view = clv_view_default(), .def = def};
    clv_sized_copy(&page.view, view);
    // The figure draws its own outlines, and needs no tree for its order.
    clv_view plain = page.view;
    plain.outline.lines_only = false;
    if (plain.outline.edges <= CLV_EDGES_ALL)
        plain.outline.edges = CLV_EDGES_NONE;
    const clv_layer *world = &scene->layers.items[CLV_LAYER_WORLD];
    bool walks = world->opaque.sort == CLV_SORT_EXACT || world->transparent.sort == CLV_SORT_EXACT;
    if (plain.sort == CLV_SORT_AUTO ? walks : plain.sort <= CLV_SORT_DIRECT)
        plain.sort = CLV_SORT_PER_PIXEL;
    clv_frame *frame = clv_frame_create(scene->context, error);
    bool ok = frame && clv_frame_capture(frame, scene, &plain, error);
    page.snapshot = ok ? clv_frame_snapshot(frame) : NULL;
    clv_marker marker;
    ok = ok && warn_of_losses(&page, error) &&
         write_document(&page, clv_marker_begin(&marker, writer), error) &&
         clv_marker_end(&marker, CLV_MARK_SVG, error);
    clv_frame_destroy(frame);
    return ok;
}
