#include "export/figure.h"

#include "base/sized.h"
#include "export/report.h"
#include "scene/scene.h"
#include "vector/figure.h"

// In millimetres. The larger is the most that PDF readers take.
static const double least_page = 1, most_page = 5080;

static bool warn_of_losses(const clv_display_notes *notes, const clv_export_def *def,
                           clv_error *error)
{
    const struct {
        bool applies;
        clv_warning warning;
        const char *message;
    } losses[] = {
        {notes->averages_textures, CLV_WARN_EXPORT_TEXTURES,
         "too many textured surfaces overlap for a vector figure: some take their mean colour"},
        {notes->drops_camera_textures, CLV_WARN_EXPORT_TEXTURES,
         "a vector figure holds no textures that are drawn in each frame: they count as white"},
        {notes->drops_skies, CLV_WARN_EXPORT_TEXTURES,
         "a vector figure has no skies: their faces are drawn as plain surfaces"},
        {notes->adds, CLV_WARN_EXPORT_MATERIALS,
         "SVG and PDF have no additive blending: \"screen\" stands in for it"},
        {notes->drops_debug_shading, CLV_WARN_NO_EFFECT,
         "a vector figure has no debug shadings: it is unlit"},
        {notes->drops_shadows, CLV_WARN_NO_EFFECT, "a vector figure has no shadows"},
        {notes->ignores_sort, CLV_WARN_NO_EFFECT,
         "a vector figure is always in exact order: the sort is ignored"},
        {notes->may_show_seams, CLV_WARN_HEAVY_OVERLAP,
         "too many faces overlap to hide all the seams between them: the order is exact, but a "
         "viewer may show hairlines"}};
    for (size_t i = 0; i < CLV_COUNT_OF(losses); i++)
        if (!clv_export_warn(def, losses[i].applies, losses[i].warning, losses[i].message, error))
            return false;
    return true;
}

clv_display_list *clv_display_list_create(const clv_scene *scene, const clv_view *view,
                                          clv_display_form form, const clv_export_def *def,
                                          clv_error *error)
{
    if (!clv_sized_check(clv_export_def, def, error) ||
        ((unsigned)form > CLV_FORM_PLAIN &&
         !clv_fail(error, CLV_ERROR_ARGUMENT, "no display list has the form %d", (int)form)))
        return NULL;
    clv_figure *figure = clv_alloc(scene->context, 1, sizeof *figure);
    if (!figure) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    if (clv_figure_make(figure, scene, view, form, error) &&
        warn_of_losses(&figure->notes, def, error))
        return &figure->list;
    clv_display_list_destroy(&figure->list);
    return NULL;
}

void clv_display_list_destroy(clv_display_list *list)
{
    clv_figure *figure = (clv_figure *)list;
    if (!figure)
        return;
    clv_figure_free(figure);
    clv_free(figure->context, figure);
}

static bool check_page_side(const char *name, double side, clv_error *error)
{
    return side == 0 || (side >= least_page && side <= most_page) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "%s is %g: it must be 0, or from %g to %g mm", name,
                    side, least_page, most_page);
}

static clv_page page_of(const clv_export_def *def, const clv_display_list *list)
{
    double across = def->page_width / list->width, down = def->page_height / list->height;
    double pixel = across > 0 && down > 0 ? CLV_MIN(across, down) : CLV_MAX(across, down);
    bool is_physical = pixel > 0;
    pixel = is_physical ? pixel : 25.4 / 96;
    return (clv_page){is_physical, across > 0 ? def->page_width : pixel * list->width,
                      down > 0 ? def->page_height : pixel * list->height, pixel};
}

bool clv_figure_write(clv_document_writer *write, const clv_scene *scene, const clv_view *view,
                      const clv_export_def *def, clv_writer writer, clv_error *error)
{
    clv_export_def own = clv_export_def_default();
    if (!clv_sized_read(clv_export_def, &own, def, error) ||
        !check_page_side("page_width", own.page_width, error) ||
        !check_page_side("page_height", own.page_height, error))
        return false;
    clv_display_list *list = clv_display_list_create(scene, view, CLV_FORM_GROUPED, &own, error);
    bool ok = list && write(scene, list, page_of(&own, list), writer, error);
    clv_display_list_destroy(list);
    return ok;
}
