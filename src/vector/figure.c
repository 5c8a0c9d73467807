#include "vector/figure.h"

#include "base/sized.h"
#include "scene/scene.h"
#include "vector/colors.h"
#include "vector/facets.h"
#include "vector/fills.h"
#include "vector/hidden_surfaces.h"
#include "vector/looks.h"
#include "vector/outlines.h"
#include "vector/painters_order.h"

typedef struct figure_builder {
    clv_figure *figure;
    const clv_snapshot *snapshot;
    clv_error *error;
} figure_builder;

static void note_paints(const clv_snapshot *snapshot, clv_display_notes *notes)
{
    for (size_t i = 0; i < 2 * snapshot->items.count; i++) {
        uint32_t index = snapshot->items.items[i / 2].faces.sides[i % 2];
        if (index == CLV_NONE)
            continue;
        const clv_shading *shading = &snapshot->shadings.items[index];
        notes->drops_camera_textures |=
            clv_shading_reads(shading, CLV_TEXELS_CAMERA) || clv_shading_reads_capture(shading);
        notes->drops_skies |= shading->is_sky;
        notes->adds |= shading->blend == CLV_BLEND_ADD;
    }
}

static bool add_command(const figure_builder *job, clv_display_command command)
{
    return clv_display_add(job->figure, command) || clv_fail_memory(job->error);
}

// A plotter would draw round white paper, so a figure of lines leaves that out.
static bool add_background(const figure_builder *job, clv_color color, int width, int height,
                           bool is_paper)
{
    uint32_t packed = clv_quantize_color(color);
    if (packed >> 24 == 0 ||
        (is_paper && job->snapshot->view.outline.lines_only && packed == UINT32_MAX))
        return true;
    return add_command(job, (clv_display_command){.op = CLV_DISPLAY_RECTANGLE,
                                                  .color = packed,
                                                  .box = {0, 0, width, height}});
}

static bool add_paper(const figure_builder *job)
{
    return add_background(job, job->snapshot->background, job->figure->list.width,
                          job->figure->list.height, true);
}

static bool order_faces(clv_visibility *visibility, clv_error *error)
{
    return (clv_find_facets(visibility) || clv_fail_memory(error)) &&
           clv_remove_hidden_surfaces(visibility, error) &&
           (!visibility->is_depth_sorted ||
            clv_find_painters_order(visibility, CLV_CROWD_FACES, error));
}

static void keep_nodes_apart(clv_projected_scene *scene)
{
    clv_strokes *lines = &scene->lines;
    for (size_t i = 0; i < lines->count; i++)
        if (!lines->items[i].chain)
            lines->items[i].chain = (uint32_t)INT32_MAX + lines->items[i].item;
}

static bool add_drawing(const figure_builder *job, const clv_camera_pass *camera_pass)
{
    clv_context *context = job->figure->context;
    const clv_outline *style = &job->snapshot->view.outline;
    clv_error *error = job->error;
    clv_visibility visibility = {.context = context};
    bool ok = clv_projected_scene_make(&visibility.scene, context, job->snapshot, camera_pass) ||
              clv_fail_memory(error);
    if (job->figure->form == CLV_FORM_PLAIN)
        keep_nodes_apart(&visibility.scene);
    ok =
        ok && (style->lines_only || order_faces(&visibility, error)) &&
        clv_outline_strokes(&visibility.scene, style, true,
                            visibility.is_depth_sorted ? CLV_TRANSLUCENT_TINTS
                                                       : CLV_TRANSLUCENT_COUNTS,
                            &visibility.strokes, error) &&
        ((clv_choose_looks(&visibility, job->figure) && clv_list_fills(&visibility, job->figure)) ||
         clv_fail_memory(error));
    job->figure->notes.may_show_seams |= visibility.is_depth_sorted;
    clv_visibility_free(&visibility);
    return ok;
}

static bool add_camera_pass(const figure_builder *job, const clv_camera_pass *camera_pass,
                            bool is_first)
{
    clv_display_box box = {camera_pass->x, camera_pass->y, camera_pass->frustum.width,
                           camera_pass->frustum.height};
    bool is_whole = box.width == job->figure->list.width && box.height == job->figure->list.height;
    if (is_first && !(is_whole && camera_pass->has_background) && !add_paper(job))
        return false;
    if (!is_whole &&
        !add_command(job, (clv_display_command){.op = CLV_DISPLAY_BEGIN_VIEWPORT, .box = box}))
        return false;
    if (camera_pass->has_background &&
        !add_background(job, camera_pass->background, box.width, box.height, is_first && is_whole))
        return false;
    return add_drawing(job, camera_pass) &&
           (is_whole || add_command(job, (clv_display_command){.op = CLV_DISPLAY_END_VIEWPORT}));
}

static bool add_camera_passes(const figure_builder *job)
{
    const clv_snapshot *snapshot = job->snapshot;
    job->figure->list.width = snapshot->view.width;
    job->figure->list.height = snapshot->view.height;
    if (!snapshot->view.outline.lines_only)
        note_paints(snapshot, &job->figure->notes);
    size_t added = 0;
    for (size_t i = 0; i < snapshot->camera_passes.count; i++) {
        const clv_camera_pass *camera_pass = &snapshot->camera_passes.items[i];
        if (!camera_pass->draws_texture && !add_camera_pass(job, camera_pass, added++ == 0))
            return false;
    }
    return added || add_paper(job);
}

// A figure finds its own order, so its frame is captured with a sort that needs no tree.
static clv_sort sort_without_trees(const clv_scene *scene, clv_sort sort)
{
    const clv_layer *world = &scene->layers.items[CLV_LAYER_WORLD];
    bool walks = world->opaque.sort == CLV_SORT_EXACT || world->transparent.sort == CLV_SORT_EXACT;
    return (sort == CLV_SORT_AUTO ? walks : sort <= CLV_SORT_DIRECT) ? CLV_SORT_PER_PIXEL : sort;
}

bool clv_figure_make(clv_figure *figure, const clv_scene *scene, const clv_view *view,
                     clv_display_form form, clv_error *error)
{
    clv_view own = clv_view_default();
    *figure = (clv_figure){.context = scene->context, .form = form};
    if (!clv_sized_read(clv_view, &own, view, error))
        return false;
    figure->notes.drops_debug_shading = own.shade > CLV_SHADE_UNLIT;
    figure->notes.drops_shadows = own.shadows || own.ground_shadow;
    figure->notes.ignores_sort = own.sort > CLV_SORT_PER_PIXEL;
    own.sort = sort_without_trees(scene, own.sort);
    clv_frame *frame = clv_frame_create(scene->context, error);
    bool ok = frame && clv_frame_begin_capture(frame, scene, &own, error) &&
              add_camera_passes(&(figure_builder){figure, clv_frame_snapshot(frame), error});
    clv_frame_destroy(frame);
    clv_display_finish(figure);
    return ok;
}
