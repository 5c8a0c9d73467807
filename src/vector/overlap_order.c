#include "vector/overlap_order.h"

#include "base/numbering.h"
#include "base/pool.h"

#include <assert.h>

enum { MOST_OVERLAPS = 1 << 25, MOST_STEPS = 1 << 29 };

enum {
    BATCH = 1024,
    TRIAL_STRIDE = 31, // A trial takes one fragment in so many.
};

// In pixels, for the index to weigh against the width of the picture.
static const double order_extent = 200;

typedef struct overlap_node {
    uint32_t first_above, above_count; // In the list of its batch.
    uint32_t below;                    // The overlapped fragments that are not placed yet.
    uint32_t round;                    // The first that it may have.
    uint32_t facet;
    uint32_t next_free; // Of its facet.
    bool is_placed;
} overlap_node;

typedef struct overlap_batch {
    CLV_ARRAY(uint32_t) above;
} overlap_batch;

typedef struct facet_queue {
    uint32_t sheet;
    uint32_t blocked;    // Its fragments that still wait.
    uint32_t first_free; // Of those that do not, and are not placed; or CLV_NONE.
    uint32_t next_free;  // Of its sheet.
} facet_queue;

typedef struct sheet_queue {
    uint32_t blocked;    // Its facets that still wait.
    uint32_t first_free; // As a facet's.
} sheet_queue;

typedef struct overlap_sorter {
    clv_context *context;
    clv_face_fragments *sorted;
    clv_screen_bvh index;
    overlap_node *nodes;
    overlap_batch *batches;
    size_t batch_count, stride;
    atomic_uint_least64_t steps, overlaps;
    atomic_bool out_of_memory;
    CLV_ARRAY(facet_queue) facets;
    CLV_ARRAY(sheet_queue) sheets;
    uint32_t *placed, placed_count;
    uint32_t *free_sheets, free_sheet_count;
    uint32_t *freed_facets, freed_facet_count; // In the order in which they came free.
} overlap_sorter;

// Finding the overlaps ----------------------------------------------------------------------------

// The index holds a fragment's place in the depth order as its z, so that a search skips the
// earlier ones.
static clv_boxf box_of(const clv_face_fragments *sorted, size_t place)
{
    const clv_face_fragment *fragment = &sorted->fragments.items[place];
    clv_box box =
        clv_box_of_points(clv_face_fragment_corners(sorted, fragment), fragment->corner_count);
    box.min.z = box.max.z = order_extent * (double)place / (double)sorted->fragments.count;
    return clv_box_narrow(box);
}

static bool build_bvh(overlap_sorter *job)
{
    const clv_face_fragments *sorted = job->sorted;
    clv_boxf *boxes = clv_alloc(job->context, sorted->fragments.count, sizeof *boxes);
    for (size_t i = 0; boxes && i < sorted->fragments.count; i++)
        boxes[i] = box_of(sorted, i);
    return clv_screen_bvh_build(job->context, boxes, (uint32_t)sorted->fragments.count,
                                &job->index);
}

static bool is_over_limit(const overlap_sorter *job)
{
    return job->steps > MOST_STEPS / job->stride || job->overlaps > MOST_OVERLAPS / job->stride;
}

static void find_above(overlap_sorter *job, uint32_t index, overlap_batch *batch)
{
    const clv_face_fragments *sorted = job->sorted;
    const clv_face_fragment *own = &sorted->fragments.items[index];
    overlap_node *node = &job->nodes[index];
    node->first_above = (uint32_t)batch->above.count;
    clv_screen_query query;
    clv_screen_query_polygon(&query, &job->index, clv_face_fragment_corners(sorted, own),
                             own->corner_count, box_of(sorted, index).min.z);
    for (uint32_t found; clv_screen_query_next(&query, &found);) {
        const clv_face_fragment *other = &sorted->fragments.items[found];
        if (found > index && other->face != own->face &&
            clv_polygons_overlap(clv_face_fragment_corners(sorted, own), own->corner_count,
                                 clv_face_fragment_corners(sorted, other), other->corner_count) &&
            !clv_array_push(job->context, &batch->above, found))
            job->out_of_memory = true;
    }
    node->above_count = (uint32_t)batch->above.count - node->first_above;
    job->steps += query.steps;
    job->overlaps += node->above_count;
}

static void find_batch(void *data, size_t batch, int worker)
{
    (void)worker;
    overlap_sorter *job = data;
    size_t end = CLV_MIN((batch + 1) * BATCH, job->sorted->fragments.count);
    job->batches[batch].above.count = 0;
    for (size_t i = batch * BATCH; i < end && !job->out_of_memory && !is_over_limit(job);
         i += job->stride)
        find_above(job, (uint32_t)i, &job->batches[batch]);
}

// For one fragment in `stride`, within that share of the limits. False if it does not finish.
static bool find_overlaps(overlap_sorter *job, size_t stride)
{
    job->stride = stride;
    job->steps = job->overlaps = 0;
    clv_parallel_for(job->context, job->batch_count, find_batch, job);
    return !job->out_of_memory && !is_over_limit(job);
}

static uint32_t above_at(const overlap_sorter *job, uint32_t index, uint32_t k)
{
    return job->batches[index / BATCH].above.items[job->nodes[index].first_above + k];
}

// Sorting -----------------------------------------------------------------------------------------

static bool number_units(overlap_sorter *job, const uint32_t *facets, const uint32_t *sheets)
{
    clv_numbering facet_numbers = {0}, sheet_numbers = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->sorted->fragments.count; i++) {
        uint32_t face = job->sorted->fragments.items[i].face, facet, sheet;
        ok = clv_number(job->context, &facet_numbers, (clv_key){{facets[face]}}, &facet);
        if (ok && facet == job->facets.count) {
            ok = clv_number(job->context, &sheet_numbers, (clv_key){{sheets[face]}}, &sheet) &&
                 (sheet < job->sheets.count ||
                  clv_array_push(job->context, &job->sheets, (sheet_queue){0, CLV_NONE})) &&
                 clv_array_push(job->context, &job->facets,
                                (facet_queue){sheet, 0, CLV_NONE, CLV_NONE});
            if (ok)
                job->sheets.items[sheet].blocked++;
        }
        if (ok) {
            job->nodes[i].facet = facet;
            job->facets.items[facet].blocked++;
        }
    }
    clv_numbering_free(job->context, &facet_numbers);
    clv_numbering_free(job->context, &sheet_numbers);
    return ok;
}

static void set_free(overlap_sorter *job, uint32_t index)
{
    overlap_node *node = &job->nodes[index];
    facet_queue *facet = &job->facets.items[node->facet];
    assert(facet->blocked > 0 && node->below == 0);
    node->next_free = facet->first_free;
    facet->first_free = index;
    if (--facet->blocked)
        return;
    sheet_queue *sheet = &job->sheets.items[facet->sheet];
    facet->next_free = sheet->first_free;
    sheet->first_free = job->freed_facets[job->freed_facet_count++] = node->facet;
    if (--sheet->blocked == 0)
        job->free_sheets[job->free_sheet_count++] = facet->sheet;
}

static void take_facet(overlap_sorter *job, facet_queue *facet)
{
    for (uint32_t i = facet->first_free; i != CLV_NONE; i = job->nodes[i].next_free)
        job->placed[job->placed_count++] = i;
    facet->first_free = CLV_NONE;
}

static void take_sheet(overlap_sorter *job, sheet_queue *sheet)
{
    for (uint32_t i = sheet->first_free; i != CLV_NONE; i = job->facets.items[i].next_free)
        take_facet(job, &job->facets.items[i]);
    sheet->first_free = CLV_NONE;
}

// Puts what was taken from `first` on into the earliest round that all of it may have.
static void place(overlap_sorter *job, uint32_t first)
{
    uint32_t round = 0;
    for (uint32_t i = first; i < job->placed_count; i++)
        round = CLV_MAX(round, job->nodes[job->placed[i]].round);
    for (uint32_t i = first; i < job->placed_count; i++) {
        uint32_t index = job->placed[i];
        job->nodes[index].is_placed = true;
        job->sorted->fragments.items[index].depth_layer = round;
        for (uint32_t k = 0; k < job->nodes[index].above_count; k++) {
            overlap_node *above = &job->nodes[above_at(job, index, k)];
            above->round = CLV_MAX(above->round, round + 1);
            if (--above->below == 0)
                set_free(job, above_at(job, index, k));
        }
    }
}

// Where sheets wait for each other, one has to go in parts, and the farthest is most likely one of
// them. If facets do too, the earliest fragment is always free.
static void take_part(overlap_sorter *job, uint32_t earliest, uint32_t *oldest)
{
    facet_queue *facets = job->facets.items, *own = &facets[job->nodes[earliest].facet];
    assert(job->nodes[earliest].below == 0);
    while (*oldest < job->freed_facet_count &&
           facets[job->freed_facets[*oldest]].first_free == CLV_NONE)
        ++*oldest;
    if (job->sheets.items[own->sheet].first_free != CLV_NONE)
        take_sheet(job, &job->sheets.items[own->sheet]);
    else if (*oldest < job->freed_facet_count)
        take_sheet(job, &job->sheets.items[facets[job->freed_facets[*oldest]].sheet]);
    else
        take_facet(job, own);
}

static void sort_topologically(overlap_sorter *job)
{
    uint32_t count = (uint32_t)job->sorted->fragments.count;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < job->nodes[i].above_count; k++)
            job->nodes[above_at(job, i, k)].below++;
    for (uint32_t i = 0; i < count; i++)
        if (!job->nodes[i].below)
            set_free(job, i);
    for (uint32_t earliest = 0, oldest = 0; job->placed_count < count;) {
        while (job->nodes[earliest].is_placed)
            earliest++;
        uint32_t first = job->placed_count;
        if (job->free_sheet_count)
            take_sheet(job, &job->sheets.items[job->free_sheets[--job->free_sheet_count]]);
        else
            take_part(job, earliest, &oldest);
        place(job, first);
    }
}

static clv_overlap_result sort(overlap_sorter *job, const uint32_t *facets, const uint32_t *sheets)
{
    if (!build_bvh(job))
        return CLV_OVERLAP_NO_MEMORY;
    if ((job->batch_count > 1 && !find_overlaps(job, TRIAL_STRIDE)) || !find_overlaps(job, 1))
        return job->out_of_memory ? CLV_OVERLAP_NO_MEMORY : CLV_OVERLAP_TOO_HEAVY;
    if (!number_units(job, facets, sheets))
        return CLV_OVERLAP_NO_MEMORY;
    size_t count = job->sorted->fragments.count;
    job->placed =
        clv_alloc(job->context, count + job->sheets.count + job->facets.count, sizeof *job->placed);
    if (!job->placed)
        return CLV_OVERLAP_NO_MEMORY;
    job->free_sheets = job->placed + count;
    job->freed_facets = job->free_sheets + job->sheets.count;
    sort_topologically(job);
    return CLV_OVERLAP_SORTED;
}

clv_overlap_result clv_order_by_overlap(const clv_visibility *visibility, const uint32_t *sheets,
                                        clv_face_fragments *sorted)
{
    clv_context *context = visibility->context;
    overlap_sorter job = {.context = context,
                          .sorted = sorted,
                          .nodes =
                              clv_alloc_zero(context, sorted->fragments.count, sizeof *job.nodes),
                          .batch_count = (sorted->fragments.count + BATCH - 1) / BATCH};
    job.batches = clv_alloc_zero(context, job.batch_count, sizeof *job.batches);
    clv_overlap_result result =
        job.nodes && job.batches ? sort(&job, visibility->facets, sheets) : CLV_OVERLAP_NO_MEMORY;
    for (size_t i = 0; job.batches && i < job.batch_count; i++)
        clv_array_free(context, &job.batches[i].above);
    const void *arrays[] = {job.nodes, job.batches, job.facets.items, job.sheets.items, job.placed};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
    clv_screen_bvh_free(&job.index);
    return result;
}
