#include "vector/painters_order.h"

#include "base/context.h"
#include "base/pool.h"
#include "vector/components.h"
#include "vector/depth_order.h"
#include "vector/overlap_order.h"

enum { COMPONENTS_A_BATCH = 256 };

typedef struct component_batch {
    clv_face_fragments fragments; // Each has its round in its `depth_layer`.
    uint32_t round_count;
} component_batch;

typedef struct order_finder {
    clv_visibility *visibility;
    clv_depth_pyramid pyramid;
    clv_components components;
    clv_depth_sorting sorting;
    bool is_crowd;
    component_batch *batches;
    size_t batch_count;
    atomic_bool out_of_memory, cancelled;
} order_finder;

// A round for each run of one facet, if the overlaps are too many to do better.
static void keep_order(const clv_visibility *visibility, clv_face_fragments *sorted)
{
    clv_face_fragment *fragments = sorted->fragments.items;
    for (size_t i = 0; i < sorted->fragments.count; i++)
        fragments[i].depth_layer =
            i ? fragments[i - 1].depth_layer + (visibility->facets[fragments[i].face] !=
                                                visibility->facets[fragments[i - 1].face])
              : 0;
}

// Appends the fragments, in rounds after those of the batch.
static bool append(clv_context *context, component_batch *batch, const clv_face_fragments *sorted)
{
    uint32_t first_round = batch->round_count;
    for (size_t i = 0; i < sorted->fragments.count; i++) {
        clv_face_fragment fragment = sorted->fragments.items[i];
        fragment.depth_layer += first_round;
        batch->round_count = CLV_MAX(batch->round_count, fragment.depth_layer + 1);
        if (!clv_face_fragments_add(context, &batch->fragments, fragment,
                                    clv_face_fragment_corners(sorted, &fragment)))
            return false;
    }
    return true;
}

// `sorted` is working memory.
static bool sort_component(order_finder *job, clv_component_run run, component_batch *batch,
                           clv_face_fragments *sorted)
{
    const clv_visibility *visibility = job->visibility;
    const uint32_t *faces = job->components.faces.items + run.first_face;
    sorted->fragments.count = sorted->corners.count = 0;
    for (uint32_t i = 0; !run.has_cycle && i < run.face_count; i++)
        if (!clv_face_fragments_add_whole(&visibility->scene, sorted, faces[i], 0))
            return false;
    if (run.has_cycle) {
        if (!clv_order_by_depth(&job->sorting, faces, run.face_count, sorted))
            return false;
        if (clv_depth_sorting_is_over_limit(&job->sorting))
            return true;
        keep_order(visibility, sorted);
        if (job->is_crowd &&
            clv_order_by_overlap(visibility, visibility->facets, sorted) == CLV_OVERLAP_NO_MEMORY)
            return false;
    }
    return append(visibility->context, batch, sorted);
}

static void sort_batch(void *data, size_t batch, int worker)
{
    (void)worker;
    order_finder *job = data;
    clv_context *context = job->visibility->context;
    if (!job->cancelled &&
        !clv_progress(context, "sorting faces", (double)batch / (double)job->batch_count))
        job->cancelled = true;
    clv_face_fragments sorted = {0};
    size_t end = CLV_MIN((batch + 1) * COMPONENTS_A_BATCH, job->components.runs.count);
    for (size_t i = batch * COMPONENTS_A_BATCH; i < end && !job->out_of_memory && !job->cancelled;
         i++)
        if (!sort_component(job, job->components.runs.items[i], &job->batches[batch], &sorted))
            job->out_of_memory = true;
    clv_face_fragments_free(context, &sorted);
}

static bool sort_components(order_finder *job, component_batch *all, clv_error *error)
{
    clv_context *context = job->visibility->context;
    job->batch_count = (job->components.runs.count + COMPONENTS_A_BATCH - 1) / COMPONENTS_A_BATCH;
    job->batches = clv_alloc_zero(context, job->batch_count, sizeof *job->batches);
    if (!job->batches)
        return clv_fail_memory(error);
    clv_parallel_for(context, job->batch_count, sort_batch, job);
    bool has_memory = !job->out_of_memory;
    for (size_t i = 0; i < job->batch_count; i++) {
        has_memory = has_memory && append(context, all, &job->batches[i].fragments);
        clv_face_fragments_free(context, &job->batches[i].fragments);
    }
    clv_free(context, job->batches);
    return (has_memory || clv_fail_memory(error)) &&
           (!job->cancelled || clv_fail(error, CLV_ERROR_CANCELLED, "cancelled")) &&
           (!clv_depth_sorting_is_over_limit(&job->sorting) ||
            clv_fail(error, CLV_ERROR_LIMIT,
                     "too many faces pass through each other for a vector figure: putting them in "
                     "order passes the limit of %llu fragments or %llu steps; a PNG has no such "
                     "limit",
                     (unsigned long long)job->sorting.fragment_limit,
                     (unsigned long long)job->sorting.step_limit));
}

// Keeps the fragments, but for those of a face that has all its parts in one round: that is kept
// whole. The last round is the nearest, so it becomes the least depth layer. Strokes go on top,
// and their layers count faces, so even that is more.
static bool keep_fragments(const order_finder *job, const component_batch *all)
{
    enum { UNSEEN, PARTED, KEPT, FIRST_ROUND };
    clv_visibility *visibility = job->visibility;
    const clv_face_fragments *sorted = &all->fragments;
    uint32_t *states =
        clv_alloc_zero(visibility->context, visibility->scene.faces.count, sizeof *states);
    bool ok = states;
    for (size_t i = 0; ok && i < sorted->fragments.count; i++) {
        const clv_face_fragment *fragment = &sorted->fragments.items[i];
        uint32_t *state = &states[fragment->face], own = FIRST_ROUND + fragment->depth_layer;
        *state = (*state == UNSEEN || *state == own) && !job->sorting.lost_some[fragment->face]
                     ? own
                     : PARTED;
    }
    for (size_t i = 0; ok && i < sorted->fragments.count; i++) {
        clv_face_fragment fragment = sorted->fragments.items[i];
        uint32_t *state = &states[fragment.face];
        fragment.depth_layer =
            (uint32_t)visibility->scene.faces.count + all->round_count - fragment.depth_layer;
        if (*state == PARTED) {
            ok = clv_face_fragments_add(visibility->context, &visibility->visible, fragment,
                                        clv_face_fragment_corners(sorted, &fragment));
        } else if (*state != KEPT) {
            *state = KEPT;
            ok = clv_face_fragments_add_whole(&visibility->scene, &visibility->visible,
                                              fragment.face, fragment.depth_layer);
        }
    }
    clv_free(visibility->context, states);
    return ok;
}

static bool rejoin_sheets(const order_finder *job, component_batch *all)
{
    clv_visibility *visibility = job->visibility;
    clv_overlap_result result =
        clv_order_by_overlap(visibility, visibility->sheets, &all->fragments);
    visibility->has_whole_sheets = result == CLV_OVERLAP_SORTED;
    for (size_t i = 0; i < all->fragments.fragments.count; i++)
        all->round_count =
            CLV_MAX(all->round_count, all->fragments.fragments.items[i].depth_layer + 1);
    return result != CLV_OVERLAP_NO_MEMORY;
}

bool clv_find_painters_order(clv_visibility *visibility, size_t crowd_faces, clv_error *error)
{
    clv_context *context = visibility->context;
    order_finder job = {.visibility = visibility};
    component_batch all = {0};
    bool ok = (clv_depth_pyramid_build(&job.pyramid, &visibility->scene) &&
               clv_find_components(visibility, &job.pyramid, &job.components) &&
               clv_depth_sorting_start(&job.sorting, &job.pyramid)) ||
              clv_fail_memory(error);
    job.is_crowd = job.components.faces.count > crowd_faces;
    ok = ok && sort_components(&job, &all, error) &&
         (((job.is_crowd || rejoin_sheets(&job, &all)) && keep_fragments(&job, &all)) ||
          clv_fail_memory(error));
    clv_face_fragments_free(context, &all.fragments);
    clv_free(context, job.sorting.lost_some);
    clv_array_free(context, &job.components.runs);
    clv_array_free(context, &job.components.faces);
    clv_depth_pyramid_free(&job.pyramid);
    return ok;
}
