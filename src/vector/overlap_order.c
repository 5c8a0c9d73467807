#include "vector/overlap_order.h"

#include "base/context.h"
#include "vector/depth_order.h"

// Past either, the pile keeps its order.
enum { MOST_OVERLAPS = 1 << 25, MOST_STEPS = 1 << 29 };

enum { PIECES_A_REPORT = 1024 };

// In pixels. Pieces that overlap by less may be drawn in either order.
static const double least_overlap = 1e-3;

// In pixels, for the index to weigh against the width of the picture.
static const double pile_height = 200;

typedef struct piece {
    uint32_t first_above; // It ends where that of the next piece starts.
    uint32_t below;       // The overlapped pieces that are not dealt yet.
    uint32_t next_free;   // Of its facet.
    bool is_dealt;
} piece;

typedef struct facet {
    uint32_t blocked;    // Its pieces that still wait.
    uint32_t first_free; // Of those that do not, and are not dealt; or CLV_NONE.
} facet;

typedef struct dealer {
    const clv_figure *figure;
    clv_scraps *pile;
    piece *pieces;
    facet *facets;
    CLV_ARRAY(uint32_t) above;
    uint32_t *dealt, dealt_count;
    uint32_t *ready, ready_count; // Facets.
    bool cancelled;
} dealer;

static uint32_t facet_of(const dealer *job, size_t index)
{
    return job->figure->facets[job->pile->scraps.items[index].face];
}

static bool lies_outside(const clv_scraps *pile, const clv_scrap *scrap, const clv_scrap *of)
{
    const clv_vec3 *corners = clv_scrap_corners(pile, scrap), *rim = clv_scrap_corners(pile, of);
    for (uint32_t last = of->corner_count - 1, i = 0; i < of->corner_count; last = i++) {
        double length = fabs(rim[i].x - rim[last].x) + fabs(rim[i].y - rim[last].y);
        uint32_t k = 0;
        while (k < scrap->corner_count &&
               clv_flat_turn(corners[k], rim[last], rim[i]) < least_overlap * length)
            k++;
        if (k == scrap->corner_count && length > 1e-9)
            return true;
    }
    return false;
}

// The index holds a piece's place in the pile as its z, so that a search skips the earlier ones.
static bool index_pile(const dealer *job, clv_clustering *index)
{
    const clv_scraps *pile = job->pile;
    clv_boxf *boxes = clv_alloc(job->figure->context, pile->scraps.count, sizeof *boxes);
    for (size_t i = 0; boxes && i < pile->scraps.count; i++) {
        const clv_scrap *scrap = &pile->scraps.items[i];
        clv_box box = clv_flat_box(clv_scrap_corners(pile, scrap), scrap->corner_count);
        box.min.z = box.max.z = pile_height * (double)i / (double)pile->scraps.count;
        boxes[i] = clv_box_narrow(box);
    }
    return clv_hierarchy_build(job->figure->context, boxes, (uint32_t)pile->scraps.count, index);
}

// A sliver fills little of its box, so the search keeps to a strip along the longest side.
static void search_above(const clv_scraps *pile, const clv_clustering *index, size_t piece_index,
                         clv_search *search)
{
    const clv_scrap *scrap = &pile->scraps.items[piece_index];
    const clv_vec3 *corners = clv_scrap_corners(pile, scrap);
    clv_plane line = {0};
    double longest = 0, width = 0;
    for (uint32_t last = scrap->corner_count - 1, i = 0; i < scrap->corner_count; last = i++) {
        double length = clv_flat_distance(corners[last], corners[i]);
        line = length > longest ? clv_flat_line(corners[last], corners[i]) : line;
        longest = CLV_MAX(longest, length);
    }
    for (uint32_t i = 0; i < scrap->corner_count; i++)
        width = CLV_MAX(width, clv_plane_distance(line, corners[i]));
    clv_search_box(search, index, clv_box_widen(index->boxes[piece_index]));
    search->line = clv_flat_inset(line, width / 2);
    search->reach = width / 2;
}

static bool find_overlaps(dealer *job, bool *found_all)
{
    const clv_scraps *pile = job->pile;
    const clv_scrap *scraps = pile->scraps.items;
    clv_clustering index;
    bool ok = index_pile(job, &index) &&
              clv_array_reserve(job->figure->context, &job->above, pile->scraps.count + 1);
    uint64_t steps = 0;
    size_t i = 0;
    for (; ok && i < pile->scraps.count && job->above.count < MOST_OVERLAPS && steps < MOST_STEPS;
         i++) {
        clv_search search;
        search_above(pile, &index, i, &search);
        for (uint32_t other; ok && clv_search_next(&search, &other);) {
            if (other <= i || scraps[other].face == scraps[i].face ||
                lies_outside(pile, &scraps[other], &scraps[i]) ||
                lies_outside(pile, &scraps[i], &scraps[other]))
                continue;
            job->pieces[other].below++;
            ok = clv_array_push(job->figure->context, &job->above, other);
        }
        job->pieces[i + 1].first_above = (uint32_t)job->above.count;
        steps += search.steps;
        job->cancelled =
            i % PIECES_A_REPORT == 0 && !clv_progress(job->figure->context, "rejoining faces",
                                                      (double)i / (double)pile->scraps.count);
        ok = ok && !job->cancelled;
    }
    *found_all = i == pile->scraps.count;
    clv_hierarchy_free(&index);
    return ok;
}

static void set_free(dealer *job, uint32_t index)
{
    facet *own = &job->facets[facet_of(job, index)];
    job->pieces[index].next_free = own->first_free;
    own->first_free = index;
    if (--own->blocked == 0)
        job->ready[job->ready_count++] = facet_of(job, index);
}

static void deal_round(dealer *job, uint32_t level)
{
    uint32_t first = job->dealt_count;
    while (job->ready_count) {
        facet *own = &job->facets[job->ready[--job->ready_count]];
        for (uint32_t i = own->first_free; i != CLV_NONE; i = job->pieces[i].next_free)
            job->dealt[job->dealt_count++] = i;
        own->first_free = CLV_NONE;
    }
    for (uint32_t i = first; i < job->dealt_count; i++) {
        piece *own = &job->pieces[job->dealt[i]];
        own->is_dealt = true;
        job->pile->scraps.items[job->dealt[i]].level = level;
        for (uint32_t k = own->first_above; k < own[1].first_above; k++)
            if (--job->pieces[job->above.items[k]].below == 0)
                set_free(job, job->above.items[k]);
    }
}

static void deal(dealer *job)
{
    uint32_t count = (uint32_t)job->pile->scraps.count, level = CLV_MOST_LEVELS;
    for (uint32_t i = 0; i < count; i++) {
        job->facets[facet_of(job, i)].blocked++;
        job->facets[facet_of(job, i)].first_free = CLV_NONE;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!job->pieces[i].below)
            set_free(job, i);
    for (uint32_t earliest = 0; job->dealt_count < count;) {
        while (job->pieces[earliest].is_dealt)
            earliest++;
        // Facets wait for each other, so one has to go in parts. The earliest piece is always free.
        if (!job->ready_count)
            job->ready[job->ready_count++] = facet_of(job, earliest);
        deal_round(job, --level);
    }
}

static void keep_order(const dealer *job)
{
    uint32_t level = CLV_MOST_LEVELS;
    for (size_t i = 0; i < job->pile->scraps.count; i++) {
        level -= !i || facet_of(job, i) != facet_of(job, i - 1);
        job->pile->scraps.items[i].level = level;
    }
}

static bool level_pile(const clv_figure *figure, clv_scraps *pile, clv_error *error)
{
    clv_context *context = figure->context;
    size_t count = pile->scraps.count, face_count = figure->sketch.faces.count;
    dealer job = {.figure = figure,
                  .pile = pile,
                  .pieces = clv_alloc_zero(context, count + 1, sizeof *job.pieces),
                  .facets = clv_alloc_zero(context, face_count, sizeof *job.facets),
                  .dealt = clv_alloc(context, count, sizeof *job.dealt),
                  .ready = clv_alloc(context, face_count, sizeof *job.ready)};
    bool found_all = false;
    bool ok = job.pieces && job.facets && job.dealt && job.ready && find_overlaps(&job, &found_all);
    if (ok && found_all)
        deal(&job);
    else if (ok)
        keep_order(&job);
    const void *arrays[] = {job.pieces, job.facets, job.dealt, job.ready, job.above.items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
    return ok || (job.cancelled ? clv_fail(error, CLV_ERROR_CANCELLED, "cancelled")
                                : clv_fail_memory(error));
}

// Keeps the pieces, but for those of a face that has only one level: that is kept whole.
static bool keep_pieces(clv_figure *figure, const clv_scraps *pile)
{
    enum { UNSEEN = 0, PARTED = CLV_MOST_LEVELS, KEPT };
    const clv_sketch *sketch = &figure->sketch;
    uint32_t *levels = clv_alloc_zero(figure->context, sketch->faces.count, sizeof *levels);
    bool ok = levels;
    for (size_t i = 0; ok && i < pile->scraps.count; i++) {
        const clv_scrap *scrap = &pile->scraps.items[i];
        uint32_t *level = &levels[scrap->face];
        *level = *level == UNSEEN || *level == scrap->level ? scrap->level : PARTED;
    }
    for (size_t i = 0; ok && i < pile->scraps.count; i++) {
        clv_scrap scrap = pile->scraps.items[i];
        const clv_face *face = &sketch->faces.items[scrap.face];
        const clv_vec3 *corners = clv_scrap_corners(pile, &scrap);
        if (levels[scrap.face] == KEPT)
            continue;
        if (levels[scrap.face] != PARTED) {
            levels[scrap.face] = KEPT;
            corners = clv_face_corners(sketch, face);
            scrap.corner_count = face->corner_count;
        }
        ok = clv_scraps_add(figure->context, &figure->peeled, scrap, corners);
    }
    clv_free(figure->context, levels);
    return ok;
}

bool clv_figure_stack(clv_figure *figure, clv_error *error)
{
    clv_scraps pile = {0};
    bool ok = clv_pile_sort(figure, &pile, error) && level_pile(figure, &pile, error) &&
              (keep_pieces(figure, &pile) || clv_fail_memory(error));
    clv_scraps_free(figure->context, &pile);
    return ok;
}
