// Listing the steps of one camera's passes, and numbering them for the views that show the order.
#include "render/camera_plan.h"

#include "traverse/splats.h"
#include "traverse/tiled_walk.h"
#include "traverse/treeless.h"
#include "traverse/walk.h"

// Walks the whole viewport without drawing, which leaves a step for each primitive that shows.
static bool expand(const clv_camera_plan *camera, clv_plan *plan, clv_steps *expanded,
                   clv_tile *tile)
{
    clv_rect viewport = clv_plan_viewport(plan);
    clv_walker walker = {plan, tile, viewport, viewport, .record = expanded};
    clv_framebuffer unseen = {.samples = camera->framebuffer.samples};
    clv_tile_counts counts = {0};
    expanded->count = 0;
    camera->kernels->begin(tile, &unseen, (clv_rect){0, 0, 1, 1}, NULL, NULL);
    clv_walk_tile(&walker, NULL, plan->steps.count);
    return camera->kernels->end(tile, &counts) == CLV_TILE_DONE && !walker.out_of_memory;
}

static bool number(clv_camera_plan *camera, clv_plan *plan, clv_steps *spare, clv_tile *tile)
{
    if (!expand(camera, plan, spare, tile))
        return false;
    int64_t limit = camera->snapshot->view.fragment_limit;
    plan->steps.count = 0;
    for (size_t i = 0; i < spare->count; i++) {
        clv_step step = spare->items[i];
        bool draws = step.kind != CLV_STEP_OPEN && step.kind != CLV_STEP_CLOSE;
        step.place = (uint32_t)camera->places;
        camera->places += draws;
        if ((!draws || limit < 0 || camera->places <= (uint64_t)limit) && !clv_plan_add(plan, step))
            return false;
    }
    return true;
}

bool clv_plan_steps(clv_camera_plan *camera, clv_traversal *walk, clv_steps *spare, clv_tile *tile)
{
    for (clv_plan *plan = camera->plans; plan < camera->plans + camera->plan_count; plan++) {
        bool listed = plan->pass.method == CLV_METHOD_TREES
                          ? clv_walk(walk, plan, camera->reference)
                          : clv_list_treeless(plan, &walk->keys);
        bool numbered =
            clv_numbers_fragments(&camera->snapshot->view) && !camera->camera_pass->draws_texture;
        if (!listed || (numbered && !number(camera, plan, spare, tile)) ||
            !clv_plan_bin(plan, camera->tile_side) || !clv_bin_splats(plan, camera->tile_side))
            return false;
    }
    return true;
}
