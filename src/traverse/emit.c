#include "traverse/emit.h"

#include "traverse/partition.h"

bool clv_container_step(clv_traversal *walk, uint32_t container, uint32_t half_space,
                        clv_step *step)
{
    clv_plan *plan = walk->plan;
    const clv_placement *placement = &plan->placements.items[container];
    *step = (clv_step){.rect = walk->containers.items[container].rect,
                       .kind = placement->bsp ? CLV_STEP_SUBTREE : CLV_STEP_CLUSTERS,
                       .placement = container,
                       .end = placement->bsp ? placement->bsp->tree.node_count
                                             : placement->merged->cluster_count,
                       .first_clip_plane = (uint32_t)plan->clip_planes.count};
    for (; half_space != CLV_NONE; half_space = walk->half_spaces.items[half_space].earlier) {
        clv_clip_plane clip = walk->half_spaces.items[half_space].clip;
        clv_plane own = clv_plane_pull_back(&placement->to_view, clip.plane);
        double per_length = 1 / clv_length(own.normal);
        clip.plane = (clv_plane){clv_scale(own.normal, per_length), own.offset * per_length};
        clip.epsilon *= per_length;
        step->clip_plane_count++;
        if (!clv_array_push(plan->context, &plan->clip_planes, clip))
            return false;
    }
    return true;
}

static bool add_quad(clv_traversal *walk, clv_dynamic_item item, bool in_sort_mask)
{
    clv_plan *plan = walk->plan;
    clv_quads *quads = &plan->quads;
    uint32_t quad = clv_quad_of_item(walk, item.id), first = (uint32_t)quads->fragments.count;
    for (uint32_t half = 0; half < 2; half++) {
        clv_fragment fragment = {2 * quad + half, (uint32_t)quads->cuts.count};
        if (!clv_array_push(plan->context, &quads->fragments, fragment))
            return false;
        for (uint32_t i = item.half_space; i != CLV_NONE; i = walk->half_spaces.items[i].earlier) {
            const clv_plane_half *half_space = &walk->half_spaces.items[i];
            if (!clv_array_push(plan->context, &quads->cuts,
                                clv_cut_make(half_space->quad_plane, half_space->clip.keeps_back)))
                return false;
        }
    }
    return clv_plan_add(plan, (clv_step){.rect = quads->rects.items[quad],
                                         .kind = CLV_STEP_FRAGMENTS,
                                         .placement = quads->placement,
                                         .first = first,
                                         .end = first + 2,
                                         .in_sort_mask = in_sort_mask});
}

// Adds a container's own surfaces to the sort mask, and pushes its children with the first on top.
static bool mask_container(clv_traversal *walk, clv_dynamic_item item)
{
    clv_step step;
    size_t first = walk->items.count;
    if (!clv_container_step(walk, item.id, item.half_space, &step) ||
        !clv_push_children(walk, item.id, item.half_space))
        return false;
    if (walk->items.count > first)
        clv_reverse_items(walk->items.items + first, walk->items.count - first);
    step.in_sort_mask = true;
    return step.first == step.end || clv_plan_add(walk->plan, step);
}

bool clv_emit_item(clv_traversal *walk, clv_dynamic_item item, bool in_sort_mask)
{
    if (!clv_is_container(walk, item.id))
        return add_quad(walk, item, in_sort_mask);
    // A group is sorted by depth, so none of this needs a place in any tree.
    size_t bottom = walk->items.count;
    bool added = mask_container(walk, item);
    while (added && walk->items.count > bottom) {
        clv_dynamic_item next = walk->items.items[--walk->items.count];
        added = clv_is_container(walk, next.id) ? mask_container(walk, next)
                                                : add_quad(walk, next, true);
    }
    return added;
}

bool clv_open_group(clv_traversal *walk, const clv_step *leaf, clv_item_range mask)
{
    clv_plan *plan = walk->plan;
    if (mask.first == mask.end)
        return true;
    size_t opening = plan->steps.count;
    bool added = clv_array_push(plan->context, &plan->steps, (clv_step){.kind = CLV_STEP_OPEN});
    for (size_t i = mask.first; added && i < mask.end; i++) {
        clv_dynamic_item item = walk->items.items[i];
        clv_step own = *leaf;
        own.in_sort_mask = true;
        added = item.id == CLV_NONE ? clv_plan_add(plan, own) : clv_emit_item(walk, item, true);
    }
    if (!added || plan->steps.count == opening + 1) {
        plan->steps.count = opening;
        return added;
    }
    clv_rect rect = plan->steps.items[opening + 1].rect;
    for (size_t i = opening + 2; i < plan->steps.count; i++)
        rect = clv_rect_union(rect, plan->steps.items[i].rect);
    plan->steps.items[opening].rect = rect;
    return clv_array_push(plan->context, &walk->stack,
                          (clv_stack_entry){CLV_EMIT_STEP, .step = {rect, .kind = CLV_STEP_CLOSE}});
}
