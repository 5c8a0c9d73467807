// A tile's way through its steps.
#include "traverse/batch.h"

#include "base/image.h"

// From dark blue to a light yellow that still shows on white.
static uint32_t order_tint(uint32_t place, uint64_t places)
{
    uint32_t share = (uint32_t)(place * (uint64_t)255 / CLV_MAX(places - 1, 1));
    return clv_pack_rgba(16 + share * 234 / 255, 16 + share * 214 / 255, 64 + share * 76 / 255,
                         255);
}

// The steps of a tree can all share a batch.
static clv_step_kind batch_kind(const clv_step *step)
{
    return step->kind == CLV_STEP_NODE ? CLV_STEP_SUBTREE : step->kind;
}

static bool joins_batch(const clv_walker *walker, const clv_step *next)
{
    const clv_step *last = walker->step;
    return last && !walker->record && batch_kind(next) == batch_kind(last) &&
           next->placement == last->placement && next->first_clip_plane == last->first_clip_plane &&
           next->clip_plane_count == last->clip_plane_count &&
           next->in_sort_mask == last->in_sort_mask;
}

static void start_batch(clv_walker *walker, const clv_step *step)
{
    const clv_plan *plan = walker->plan;
    const clv_placement *placement = &plan->placements.items[step->placement];
    bool clustered = step->kind == CLV_STEP_CLUSTERS;
    clv_batch *batch = &walker->batch;
    batch->source = &placement->source;
    batch->clip_planes =
        step->clip_plane_count ? &plan->clip_planes.items[step->first_clip_plane] : NULL;
    batch->clip_plane_count = step->clip_plane_count;
    batch->whole = clustered || step->kind == CLV_STEP_TRIANGLES;
    batch->in_sort_mask = step->in_sort_mask;
    batch->originals = clustered ? placement->body->clustered : NULL;
    batch->copies = clustered                              ? placement->body->clustered_triangles
                    : batch_kind(step) == CLV_STEP_SUBTREE ? placement->body->fragment_triangles
                                                           : NULL;
    walker->cache.filled = 0;
}

static void add_primitives(clv_walker *walker, const clv_step *step)
{
    uint32_t tint = walker->places ? order_tint(step->place, walker->places) : 0;
    clv_rect scissor = walker->record ? clv_rect_overlap(step->rect, walker->rect) : walker->rect;
    for (uint32_t primitive = step->first; primitive < step->end; primitive++) {
        clv_walker_add(walker, primitive, scissor, 0);
        walker->batch.tints[walker->batch.count - 1] = tint;
    }
}

static void take_step(clv_walker *walker, const clv_step *step)
{
    if (!joins_batch(walker, step)) {
        clv_walker_flush(walker);
        start_batch(walker, step);
    }
    walker->step = step;
    if (step->kind == CLV_STEP_TRIANGLES || step->kind == CLV_STEP_FRAGMENTS)
        add_primitives(walker, step);
    else if (step->kind == CLV_STEP_SUBTREE)
        clv_walk_subtree(walker);
    else if (step->kind == CLV_STEP_NODE)
        clv_walk_node(walker);
    else if (step->kind == CLV_STEP_CLUSTERS)
        clv_walk_clusters(walker);
    else
        clv_walker_mark_group(walker, step->kind, step->rect);
}

void clv_walk_steps(clv_walker *walker, const uint32_t *indices, size_t count)
{
    walker->step = NULL;
    for (size_t i = 0; i < count; i++) {
        const clv_step *step = &walker->plan->steps.items[indices ? indices[i] : i];
        if (!clv_rect_is_empty(clv_rect_overlap(step->rect, walker->rect)))
            take_step(walker, step);
    }
    clv_walker_flush(walker);
}
