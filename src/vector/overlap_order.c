#include "vector/overlap_order.h"

#include "base/context.h"
#include "vector/depth_order.h"

#include <assert.h>

// Past either, the fragments keep the order of the BSP tree.
enum { MOST_OVERLAPS = 1 << 25, MOST_STEPS = 1 << 29 };

enum { FRAGMENTS_A_REPORT = 1024 };

// In pixels. Fragments that overlap by less may be drawn in either order.
static const double least_overlap = 1e-3;

// In pixels, for the index to weigh against the width of the picture.
static const double order_extent = 200;

typedef struct overlap_node {
    uint32_t first_above; // It ends where that of the next fragment starts.
    uint32_t below;       // The overlapped fragments that are not placed yet.
    uint32_t next_free;   // Of its facet.
    bool is_placed;
} overlap_node;

typedef struct facet_queue {
    uint32_t blocked;    // Its fragments that still wait.
    uint32_t first_free; // Of those that do not, and are not placed; or CLV_NONE.
} facet_queue;

typedef struct overlap_sorter {
    const clv_visibility *visibility;
    clv_face_fragments *sorted;
    overlap_node *nodes;
    facet_queue *facets;
    CLV_ARRAY(uint32_t) above;
    uint32_t *placed, placed_count;
    uint32_t *ready, ready_count; // Facets.
    bool cancelled;
} overlap_sorter;

static uint32_t facet_of(const overlap_sorter *job, size_t index)
{
    return job->visibility->facets[job->sorted->fragments.items[index].face];
}

static bool lies_outside(const clv_face_fragments *sorted, const clv_face_fragment *fragment,
                         const clv_face_fragment *of)
{
    const clv_vec3 *corners = clv_face_fragment_corners(sorted, fragment),
                   *border = clv_face_fragment_corners(sorted, of);
    for (uint32_t last = of->corner_count - 1, i = 0; i < of->corner_count; last = i++) {
        double length = fabs(border[i].x - border[last].x) + fabs(border[i].y - border[last].y);
        uint32_t k = 0;
        while (k < fragment->corner_count &&
               clv_orient2d(corners[k], border[last], border[i]) < least_overlap * length)
            k++;
        if (k == fragment->corner_count && length > 1e-9)
            return true;
    }
    return false;
}

// The index holds a fragment's place in the depth order as its z, so that a search skips the
// earlier ones.
static bool build_bvh(const overlap_sorter *job, clv_bvh *index)
{
    const clv_face_fragments *sorted = job->sorted;
    clv_boxf *boxes = clv_alloc(job->visibility->context, sorted->fragments.count, sizeof *boxes);
    for (size_t i = 0; boxes && i < sorted->fragments.count; i++) {
        const clv_face_fragment *fragment = &sorted->fragments.items[i];
        clv_box box =
            clv_box_of_points(clv_face_fragment_corners(sorted, fragment), fragment->corner_count);
        box.min.z = box.max.z = order_extent * (double)i / (double)sorted->fragments.count;
        boxes[i] = clv_box_narrow(box);
    }
    return clv_screen_bvh_build(job->visibility->context, boxes, (uint32_t)sorted->fragments.count,
                                index);
}

// A sliver fills little of its box, so the search keeps to a strip along the longest side.
static void query_later(const clv_face_fragments *sorted, const clv_bvh *index, size_t own,
                        clv_screen_query *query)
{
    const clv_face_fragment *fragment = &sorted->fragments.items[own];
    const clv_vec3 *corners = clv_face_fragment_corners(sorted, fragment);
    clv_plane line = {0};
    double longest = 0, width = 0;
    for (uint32_t last = fragment->corner_count - 1, i = 0; i < fragment->corner_count;
         last = i++) {
        double length = clv_distance2d(corners[last], corners[i]);
        line = length > longest ? clv_line2d(corners[last], corners[i]) : line;
        longest = CLV_MAX(longest, length);
    }
    for (uint32_t i = 0; i < fragment->corner_count; i++)
        width = CLV_MAX(width, clv_plane_distance(line, corners[i]));
    clv_screen_query_box(query, index, clv_box_widen(index->boxes[own]));
    query->line = clv_line2d_inset(line, width / 2);
    query->radius = width / 2;
}

static bool find_overlaps(overlap_sorter *job, bool *found_all)
{
    const clv_face_fragments *sorted = job->sorted;
    const clv_face_fragment *fragments = sorted->fragments.items;
    clv_bvh index;
    bool ok = build_bvh(job, &index) &&
              clv_array_reserve(job->visibility->context, &job->above, sorted->fragments.count + 1);
    uint64_t steps = 0;
    size_t i = 0;
    for (; ok && i < sorted->fragments.count && job->above.count < MOST_OVERLAPS &&
           steps < MOST_STEPS;
         i++) {
        clv_screen_query query;
        query_later(sorted, &index, i, &query);
        for (uint32_t other; ok && clv_screen_query_next(&query, &other);) {
            if (other <= i || fragments[other].face == fragments[i].face ||
                lies_outside(sorted, &fragments[other], &fragments[i]) ||
                lies_outside(sorted, &fragments[i], &fragments[other]))
                continue;
            job->nodes[other].below++;
            ok = clv_array_push(job->visibility->context, &job->above, other);
        }
        job->nodes[i + 1].first_above = (uint32_t)job->above.count;
        steps += query.steps;
        job->cancelled = i % FRAGMENTS_A_REPORT == 0 &&
                         !clv_progress(job->visibility->context, "rejoining faces",
                                       (double)i / (double)sorted->fragments.count);
        ok = ok && !job->cancelled;
    }
    *found_all = i == sorted->fragments.count;
    clv_bvh_free(&index);
    return ok;
}

static void set_free(overlap_sorter *job, uint32_t index)
{
    facet_queue *own = &job->facets[facet_of(job, index)];
    assert(own->blocked > 0 && job->nodes[index].below == 0);
    job->nodes[index].next_free = own->first_free;
    own->first_free = index;
    if (--own->blocked == 0)
        job->ready[job->ready_count++] = facet_of(job, index);
}

static void place_round(overlap_sorter *job, uint32_t depth_layer)
{
    uint32_t first = job->placed_count;
    while (job->ready_count) {
        facet_queue *own = &job->facets[job->ready[--job->ready_count]];
        for (uint32_t i = own->first_free; i != CLV_NONE; i = job->nodes[i].next_free)
            job->placed[job->placed_count++] = i;
        own->first_free = CLV_NONE;
    }
    for (uint32_t i = first; i < job->placed_count; i++) {
        overlap_node *own = &job->nodes[job->placed[i]];
        own->is_placed = true;
        job->sorted->fragments.items[job->placed[i]].depth_layer = depth_layer;
        for (uint32_t k = own->first_above; k < own[1].first_above; k++)
            if (--job->nodes[job->above.items[k]].below == 0)
                set_free(job, job->above.items[k]);
    }
}

static void sort_topologically(overlap_sorter *job)
{
    uint32_t count = (uint32_t)job->sorted->fragments.count, depth_layer = CLV_MOST_DEPTH_LAYERS;
    for (uint32_t i = 0; i < count; i++) {
        job->facets[facet_of(job, i)].blocked++;
        job->facets[facet_of(job, i)].first_free = CLV_NONE;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!job->nodes[i].below)
            set_free(job, i);
    for (uint32_t earliest = 0; job->placed_count < count;) {
        while (job->nodes[earliest].is_placed)
            earliest++;
        assert(job->nodes[earliest].below == 0 && depth_layer > 1);
        // Facets wait for each other, so one has to go in parts. The earliest fragment is always
        // free.
        if (!job->ready_count)
            job->ready[job->ready_count++] = facet_of(job, earliest);
        place_round(job, --depth_layer);
    }
}

static void keep_order(const overlap_sorter *job)
{
    uint32_t depth_layer = CLV_MOST_DEPTH_LAYERS;
    for (size_t i = 0; i < job->sorted->fragments.count; i++) {
        depth_layer -= !i || facet_of(job, i) != facet_of(job, i - 1);
        job->sorted->fragments.items[i].depth_layer = depth_layer;
    }
}

static bool assign_layers(const clv_visibility *visibility, clv_face_fragments *sorted,
                          clv_error *error)
{
    clv_context *context = visibility->context;
    size_t count = sorted->fragments.count, face_count = visibility->scene.faces.count;
    overlap_sorter job = {.visibility = visibility,
                          .sorted = sorted,
                          .nodes = clv_alloc_zero(context, count + 1, sizeof *job.nodes),
                          .facets = clv_alloc_zero(context, face_count, sizeof *job.facets),
                          .placed = clv_alloc(context, count, sizeof *job.placed),
                          .ready = clv_alloc(context, face_count, sizeof *job.ready)};
    bool found_all = false;
    bool ok = job.nodes && job.facets && job.placed && job.ready && find_overlaps(&job, &found_all);
    if (ok && found_all)
        sort_topologically(&job);
    else if (ok)
        keep_order(&job);
    const void *arrays[] = {job.nodes, job.facets, job.placed, job.ready, job.above.items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
    return ok || (job.cancelled ? clv_fail(error, CLV_ERROR_CANCELLED, "cancelled")
                                : clv_fail_memory(error));
}

// Keeps the fragments, but for those of a face that has only one depth layer: that is kept whole.
static bool keep_fragments(clv_visibility *visibility, const clv_face_fragments *sorted)
{
    enum { UNSEEN = 0, PARTED = CLV_MOST_DEPTH_LAYERS, KEPT };
    const clv_projected_scene *scene = &visibility->scene;
    uint32_t *depth_layers =
        clv_alloc_zero(visibility->context, scene->faces.count, sizeof *depth_layers);
    bool ok = depth_layers;
    for (size_t i = 0; ok && i < sorted->fragments.count; i++) {
        const clv_face_fragment *fragment = &sorted->fragments.items[i];
        uint32_t *depth_layer = &depth_layers[fragment->face];
        *depth_layer = *depth_layer == UNSEEN || *depth_layer == fragment->depth_layer
                           ? fragment->depth_layer
                           : PARTED;
    }
    for (size_t i = 0; ok && i < sorted->fragments.count; i++) {
        clv_face_fragment fragment = sorted->fragments.items[i];
        const clv_face *face = &scene->faces.items[fragment.face];
        const clv_vec3 *corners = clv_face_fragment_corners(sorted, &fragment);
        if (depth_layers[fragment.face] == KEPT)
            continue;
        if (depth_layers[fragment.face] != PARTED) {
            depth_layers[fragment.face] = KEPT;
            corners = clv_face_corners(scene, face);
            fragment.corner_count = face->corner_count;
        }
        ok = clv_face_fragments_add(visibility->context, &visibility->visible, fragment, corners);
    }
    clv_free(visibility->context, depth_layers);
    return ok;
}

bool clv_order_by_overlap(clv_visibility *visibility, clv_error *error)
{
    clv_face_fragments sorted = {0};
    bool ok = clv_order_by_depth(visibility, &sorted, error) &&
              assign_layers(visibility, &sorted, error) &&
              (keep_fragments(visibility, &sorted) || clv_fail_memory(error));
    clv_face_fragments_free(visibility->context, &sorted);
    return ok;
}
