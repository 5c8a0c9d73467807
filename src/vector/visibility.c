#include "vector/visibility.h"

bool clv_scraps_add(clv_context *context, clv_scraps *all, clv_scrap scrap, const clv_vec3 *corners)
{
    size_t first = all->corners.count;
    if (first + scrap.corner_count >= CLV_NONE ||
        !clv_array_resize(context, &all->corners, first + scrap.corner_count))
        return false;
    memcpy(all->corners.items + first, corners, scrap.corner_count * sizeof *corners);
    scrap.first_corner = (uint32_t)first;
    return clv_array_push(context, &all->scraps, scrap);
}

void clv_scraps_free(clv_context *context, clv_scraps *all)
{
    clv_array_free(context, &all->scraps);
    clv_array_free(context, &all->corners);
}

void clv_figure_free(clv_figure *figure)
{
    clv_free(figure->context, figure->contours);
    clv_free(figure->context, figure->facets);
    clv_free(figure->context, figure->raised);
    clv_scraps_free(figure->context, &figure->peeled);
    clv_array_free(figure->context, &figure->strokes);
    clv_sketch_free(&figure->sketch);
}
