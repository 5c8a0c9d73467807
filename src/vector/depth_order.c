#include "vector/depth_order.h"

#include "base/context.h"
#include "base/sort.h"

enum { FACES_TRIED = 6, PIECES_SAMPLED = 48, CUT_COST = 3, FEW_PIECES = 12 };

// In square pixels.
static const double least_area = 1e-7;

typedef enum side { ON, FAR, NEAR, BOTH } side;

// The last `count` waiting pieces.
typedef struct heap {
    size_t count;
    bool is_sorted;
} heap;

typedef struct knife {
    clv_plane plane;      // What is nearer lies in front.
    const clv_face *face; // NULL if it is upright.
} knife;

typedef struct sorter {
    const clv_sketch *sketch;
    clv_scraps waiting, parts[BOTH], *pile;
    CLV_ARRAY(heap) heaps;
    uint32_t *order; // Of the faces.
    uint64_t steps;
} sorter;

static knife knife_of(const sorter *job, const clv_scrap *piece)
{
    const clv_face *face = &job->sketch->faces.items[piece->face];
    return (knife){{{-face->slope.x, -face->slope.y, 1}, -face->slope.z}, face};
}

static side side_of(const sorter *job, const knife *blade, const clv_scrap *piece)
{
    const clv_sketch *sketch = job->sketch;
    const clv_vec3 *corners = clv_scrap_corners(&job->waiting, piece);
    if (blade->face == &sketch->faces.items[piece->face])
        return ON;
    double margin = 0;
    if (blade->face) {
        double tolerance = clv_face_tolerance(sketch, blade->face, corners, piece->corner_count,
                                              sketch->faces.items[piece->face].tolerance);
        margin = clv_face_margin(sketch, blade->face, corners->z, tolerance);
    }
    unsigned sides = ON;
    for (uint32_t i = 0; i < piece->corner_count; i++) {
        double lead = clv_plane_distance(blade->plane, corners[i]);
        sides |= lead > margin ? NEAR : lead < -margin ? FAR : ON;
    }
    return (side)sides;
}

// Lower is better. An upright knife removes no piece, so it has to part them well.
static size_t cost_of(const sorter *job, const knife *blade, const clv_scrap *pieces, size_t count)
{
    size_t tally[BOTH + 1] = {0}, samples = CLV_MIN(count, PIECES_SAMPLED);
    for (size_t i = 0; i < samples; i++)
        tally[side_of(job, blade, &pieces[i * count / samples])]++;
    size_t larger = CLV_MAX(tally[FAR], tally[NEAR]);
    if (!blade->face && 8 * (larger + tally[BOTH] + tally[ON]) > 7 * samples)
        return SIZE_MAX;
    return CUT_COST * tally[BOTH] + (count > FEW_PIECES ? larger : 0);
}

static knife choose_knife(const sorter *job, const clv_scrap *pieces, size_t count)
{
    knife tried[FACES_TRIED + 2] = {0};
    size_t tries = CLV_MIN(count, FACES_TRIED), best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < tries; i++)
        tried[i] = knife_of(job, &pieces[(2 * i + 1) * count / (2 * tries)]);
    if (count > FEW_PIECES) {
        clv_vec3 mean = {0, 0, 0};
        for (size_t i = 0; i < count; i++)
            mean = clv_add(mean, *clv_scrap_corners(&job->waiting, &pieces[i]));
        tried[tries++] = (knife){{{1, 0, 0}, -mean.x / (double)count}, NULL};
        tried[tries++] = (knife){{{0, 1, 0}, -mean.y / (double)count}, NULL};
    }
    for (size_t i = 0; i < tries && least; i++) {
        size_t cost = cost_of(job, &tried[i], pieces, count);
        best = cost < least ? i : best;
        least = CLV_MIN(least, cost);
    }
    return tried[best];
}

// A piece is halved before another cut could give it too many corners.
static bool add_part(sorter *job, side where, const clv_scrap *piece, clv_plane plane)
{
    clv_vec3 corners[CLV_FLAT_CORNERS + 1];
    uint32_t count = clv_flat_cut(clv_scrap_corners(&job->waiting, piece), piece->corner_count,
                                  plane, corners, CLV_FLAT_CORNERS);
    if (clv_flat_area(corners, count) < least_area)
        return true;
    uint32_t first = count == CLV_FLAT_CORNERS ? count / 2 : 0;
    corners[count] = corners[0];
    clv_context *context = job->sketch->context;
    clv_scraps *part = &job->parts[where];
    return clv_scraps_add(context, part, (clv_scrap){piece->face, 0, 0, first ? first + 1 : count},
                          corners) &&
           (!first || clv_scraps_add(context, part, (clv_scrap){piece->face, 0, 0, first + 1},
                                     corners + first));
}

static bool copy_piece(const sorter *job, clv_scraps *to, const clv_scraps *from, size_t index)
{
    const clv_scrap *piece = &from->scraps.items[index];
    return clv_scraps_add(job->sketch->context, to, *piece, clv_scrap_corners(from, piece));
}

static void drop_last(clv_scraps *pieces, size_t count)
{
    pieces->scraps.count -= count;
    if (count)
        pieces->corners.count = pieces->scraps.items[pieces->scraps.count].first_corner;
}

static bool split_heap(sorter *job, size_t count)
{
    size_t first = job->waiting.scraps.count - count;
    const clv_scrap *pieces = job->waiting.scraps.items;
    knife blade = choose_knife(job, pieces + first, count);
    for (size_t i = first; i < first + count; i++) {
        side where = side_of(job, &blade, &pieces[i]);
        if (where != BOTH ? !copy_piece(job, &job->parts[where], &job->waiting, i)
                          : !add_part(job, NEAR, &pieces[i], blade.plane) ||
                                !add_part(job, FAR, &pieces[i], clv_flat_flip(blade.plane)))
            return false;
    }
    drop_last(&job->waiting, count);
    static const side turns[] = {NEAR, ON, FAR};
    for (size_t k = 0; k < CLV_COUNT_OF(turns); k++) {
        clv_scraps *part = &job->parts[turns[k]];
        size_t size = part->scraps.count;
        for (size_t i = 0; i < size; i++)
            if (!copy_piece(job, &job->waiting, part, i))
                return false;
        if (size && !clv_array_push(job->sketch->context, &job->heaps,
                                    (heap){size, turns[k] == ON || size == 1}))
            return false;
        drop_last(part, size);
    }
    return true;
}

static bool take_heap(sorter *job)
{
    heap top = job->heaps.items[--job->heaps.count];
    job->steps += top.count;
    if (!top.is_sorted)
        return split_heap(job, top.count);
    for (size_t i = job->waiting.scraps.count - top.count; i < job->waiting.scraps.count; i++)
        if (!copy_piece(job, job->pile, &job->waiting, i))
            return false;
    drop_last(&job->waiting, top.count);
    return true;
}

// Nearer tiers come first, since the last heap is drawn first.
static int by_tier_and_rank(void *data, uint32_t a, uint32_t b)
{
    const clv_sketch *sketch = data;
    const clv_subject *one = clv_face_subject(sketch, &sketch->faces.items[a]);
    const clv_subject *other = clv_face_subject(sketch, &sketch->faces.items[b]);
    if (one->tier != other->tier)
        return one->tier > other->tier ? -1 : 1;
    return (one->rank > other->rank) - (one->rank < other->rank);
}

// A heap for each tier. Splitting keeps its order, which is that of faces in one plane.
static bool add_faces(sorter *job)
{
    const clv_sketch *sketch = job->sketch;
    size_t count = sketch->faces.count;
    job->order = clv_alloc(sketch->context, count, 2 * sizeof *job->order);
    if (!job->order)
        return false;
    uint32_t *order = job->order, last_tier = 0;
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    clv_sort_indices(order, order + count, count, by_tier_and_rank, (void *)sketch);
    for (size_t i = 0; i < count; i++) {
        const clv_face *face = &sketch->faces.items[order[i]];
        uint32_t tier = clv_face_subject(sketch, face)->tier;
        if (((!i || tier != last_tier) &&
             !clv_array_push(sketch->context, &job->heaps, (heap){0, false})) ||
            !clv_scraps_add(sketch->context, &job->waiting,
                            (clv_scrap){order[i], 0, 0, face->corner_count},
                            clv_face_corners(sketch, face)))
            return false;
        job->heaps.items[job->heaps.count - 1].count++;
        last_tier = tier;
    }
    return true;
}

bool clv_pile_sort(const clv_figure *figure, clv_scraps *pile, clv_error *error)
{
    clv_context *context = figure->context;
    sorter job = {.sketch = &figure->sketch, .pile = pile};
    uint64_t step_limit = 64 * (uint64_t)CLV_MOST_LEVELS;
    bool ok = add_faces(&job) || clv_fail_memory(error);
    while (ok && job.heaps.count) {
        ok = (take_heap(&job) || clv_fail_memory(error)) &&
             ((pile->scraps.count + job.waiting.scraps.count < CLV_MOST_LEVELS &&
               job.steps < step_limit) ||
              clv_fail(error, CLV_ERROR_LIMIT,
                       "too many faces overlap for a vector figure: putting them in order passes "
                       "the limit of %d pieces or %llu steps; a PNG has no such limit",
                       CLV_MOST_LEVELS, (unsigned long long)step_limit));
    }
    clv_scraps_free(context, &job.waiting);
    for (size_t i = 0; i < CLV_COUNT_OF(job.parts); i++)
        clv_scraps_free(context, &job.parts[i]);
    clv_array_free(context, &job.heaps);
    clv_free(context, job.order);
    return ok;
}
