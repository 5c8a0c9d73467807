// A plan's memory, and its bins.
#include "traverse/plan.h"

void clv_plan_free(clv_plan *plan)
{
    clv_context *context = plan->context;
    clv_array_free(context, &plan->shaders);
    clv_array_free(context, &plan->view_lights);
    clv_array_free(context, &plan->parts);
    clv_array_free(context, &plan->placements);
    clv_array_free(context, &plan->loose);
    clv_array_free(context, &plan->quads.positions);
    clv_array_free(context, &plan->quads.uvs);
    clv_array_free(context, &plan->quads.colors);
    clv_array_free(context, &plan->quads.triangles);
    clv_array_free(context, &plan->quads.rects);
    clv_array_free(context, &plan->quads.fragments);
    clv_array_free(context, &plan->quads.cuts);
    clv_array_free(context, &plan->quads.planes);
    clv_array_free(context, &plan->steps);
    clv_array_free(context, &plan->clip_planes);
    clv_array_free(context, &plan->history);
    clv_array_free(context, &plan->binned);
    clv_array_free(context, &plan->bin_ends);
}

// Moves each touched tile's mark on by one and, if `filling`, lists the step there.
static void spread_steps(clv_plan *plan, int tile_side, size_t columns, bool filling)
{
    for (size_t i = 0; i < plan->steps.count; i++) {
        clv_rect rect = plan->steps.items[i].rect;
        int first_column = rect.left / tile_side, last_column = (rect.right - 1) / tile_side;
        for (int row = rect.top / tile_side; row * tile_side < rect.bottom; row++)
            for (int column = first_column; column <= last_column; column++) {
                size_t mark = plan->bin_ends.items[(size_t)row * columns + (size_t)column]++;
                if (filling)
                    plan->binned.items[mark] = (uint32_t)i;
            }
    }
}

bool clv_plan_bin(clv_plan *plan, int tile_side)
{
    size_t columns = (size_t)((plan->frustum.width + tile_side - 1) / tile_side);
    size_t tiles = columns * (size_t)((plan->frustum.height + tile_side - 1) / tile_side);
    if (!clv_array_resize(plan->context, &plan->bin_ends, tiles))
        return false;
    memset(plan->bin_ends.items, 0, tiles * sizeof *plan->bin_ends.items);
    spread_steps(plan, tile_side, columns, false);
    size_t total = 0;
    for (size_t tile = 0; tile < tiles; tile++) {
        size_t count = plan->bin_ends.items[tile];
        plan->bin_ends.items[tile] = total;
        total += count;
    }
    if (!clv_array_resize(plan->context, &plan->binned, total))
        return false;
    spread_steps(plan, tile_side, columns, true);
    return true;
}

static clv_rect shown_rect(const clv_screen_boxes *projected)
{
    clv_rect rect = clv_screen_box_of(projected, 0);
    return clv_rect_is_empty(rect) ? (clv_rect){0} : rect;
}

clv_rect clv_plan_project_box(const clv_plan *plan, const clv_source *source, clv_boxf box,
                              clv_rect rect)
{
    clv_screen_boxes projected;
    plan->kernels->project_boxes(source, (clv_box_list){&box, sizeof box, 1}, 0, rect, &projected);
    return shown_rect(&projected);
}

void clv_plan_cull_boxes(const clv_plan *plan, const clv_placement *placement, clv_box_list list,
                         uint32_t first, clv_rect rect, clv_screen_boxes *projected)
{
    plan->kernels->project_boxes(&placement->source, list, first, rect, projected);
    if (!plan->cull_frustum)
        return;
    clv_rect viewport = {0, 0, plan->cull_frustum->width, plan->cull_frustum->height};
    clv_screen_boxes frozen;
    plan->kernels->project_boxes(&placement->culler, list, first, viewport, &frozen);
    for (uint32_t box = 0; box < plan->kernels->lanes; box++)
        if (clv_rect_is_empty(clv_screen_box_of(&frozen, box)))
            projected->right[box] = projected->left[box];
}

clv_rect clv_plan_cull_box(const clv_plan *plan, const clv_placement *placement, clv_boxf box,
                           clv_rect rect)
{
    clv_screen_boxes projected;
    clv_plan_cull_boxes(plan, placement, (clv_box_list){&box, sizeof box, 1}, 0, rect, &projected);
    return shown_rect(&projected);
}
