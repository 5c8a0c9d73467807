#include "vector/hidden_lines.h"

#include "base/sort.h"
#include "vector/flat_shading.h"

// In pixels. A stroke this close to an edge runs along it. An opaque face then hides it, so that an
// edge exactly behind another is not drawn twice. Of two panes that share the edge, it counts as
// behind the one on this side.
static const double coincident = 1e-3;
static const clv_vec3 favoured_side = {0.873, 0.487, 0};

// What is shorter than this takes the look of what comes next.
static const double least_stretch = 0.01;

// The part of a stroke, from 0 to 1, that a face is in front of or contests.
typedef struct cover {
    double from, to;
    const clv_face *face;
    bool contests;
} cover;

typedef struct tracer {
    const clv_sketch *sketch;
    clv_glass glass;
    bool dash_hidden;
    const clv_stroke *whole;
    clv_strokes *shown;
    size_t first_shown; // Of `whole`.
    double shown_up_to;
    CLV_ARRAY(cover) covers;
    CLV_ARRAY(uint32_t) order, spare, active; // Indices of covers.
    clv_vec3 middle;                          // Of the stretch in hand.
    uint64_t steps;
} tracer;

// Keeps the part where a quantity that runs from `first` to `last` is above 0.
static bool narrow(cover *part, double first, double last)
{
    if (first > 0 && last <= 0)
        part->to = CLV_MIN(part->to, first / (first - last));
    else if (first <= 0 && last > 0)
        part->from = CLV_MAX(part->from, first / (first - last));
    return (first > 0 || last > 0) && part->from < part->to;
}

static bool lies_along(const clv_vec3 line[2], const clv_vec3 ends[2])
{
    double length = clv_flat_distance(line[0], line[1]);
    return fabs(clv_flat_turn(ends[0], line[0], line[1])) < coincident * length &&
           fabs(clv_flat_turn(ends[1], line[0], line[1])) < coincident * length &&
           clv_flat_distance(ends[0], ends[1]) > 4 * coincident;
}

static bool narrow_to_face(const tracer *job, cover *part, double reach)
{
    const clv_vec3 *corners = clv_face_corners(job->sketch, part->face);
    clv_vec3 start = job->whole->ends[0], end = job->whole->ends[1];
    for (uint32_t last = part->face->corner_count - 1U, i = 0; i < part->face->corner_count;
         last = i++) {
        const clv_vec3 edge[2] = {corners[last], corners[i]};
        if (reach == 0 &&
            (lies_along(edge, job->whole->ends) || lies_along(job->whole->ends, edge))) {
            if (!part->face->opaque &&
                clv_dot(clv_flat_line(edge[0], edge[1]).normal, favoured_side) < 0)
                return false;
            continue;
        }
        double length = clv_flat_distance(edge[0], edge[1]);
        if (length > 0 && !narrow(part, clv_flat_turn(start, edge[0], edge[1]) + reach * length,
                                  clv_flat_turn(end, edge[0], edge[1]) + reach * length))
            return false;
    }
    // Moving or skipping its edges opens a sharp corner far out, but its box stays put.
    clv_box box = clv_flat_box(corners, part->face->corner_count);
    double margin = reach + coincident;
    return narrow(part, start.x - box.min.x + margin, end.x - box.min.x + margin) &&
           narrow(part, start.y - box.min.y + margin, end.y - box.min.y + margin) &&
           narrow(part, box.max.x - start.x + margin, box.max.x - end.x + margin) &&
           narrow(part, box.max.y - start.y + margin, box.max.y - end.y + margin);
}

static bool narrow_to_behind(const tracer *job, cover *part)
{
    const clv_sketch *sketch = job->sketch;
    uint32_t tier = clv_face_subject(sketch, part->face)->tier;
    uint32_t own_tier = sketch->subjects.items[job->whole->subject].tier;
    if (tier != own_tier)
        return tier > own_tier;
    // A little more than for faces, so that a face which lies in this plane keeps its outline.
    double own = job->whole->tolerance;
    double tolerance = clv_face_tolerance(sketch, part->face, job->whole->ends, 2, own) +
                       CLV_MIN(part->face->tolerance, own);
    double behind[2];
    for (int k = 0; k < 2; k++) {
        clv_vec3 end = job->whole->ends[k];
        behind[k] = clv_face_nearness(part->face, end) - end.z -
                    clv_face_margin(sketch, part->face, end.z, tolerance);
    }
    return narrow(part, behind[0], behind[1]);
}

// Lines are drawn among marks and other lines, which cover them without any cutting.
static bool find_cover(const tracer *job, uint32_t index, cover *part)
{
    const clv_face *face = &job->sketch->faces.items[index];
    const clv_stroke *whole = job->whole;
    *part = (cover){0, 1, face, whole->band != CLV_NONE && face->kind != CLV_FACE_SURFACE};
    if (job->glass == CLV_GLASS_UNSEEN && (!face->opaque || face->kind != CLV_FACE_SURFACE))
        return false;
    if (part->contests)
        return index != whole->band && face->color != whole->color &&
               narrow_to_face(job, part, whole->width / 2);
    return narrow_to_behind(job, part) && narrow_to_face(job, part, 0);
}

static bool list_covers(tracer *job)
{
    const clv_sketch *sketch = job->sketch;
    const clv_stroke *whole = job->whole;
    bool is_line = whole->band != CLV_NONE;
    double floor = clv_sketch_height(sketch, sketch->subjects.items[whole->subject].tier,
                                     CLV_MIN(whole->ends[0].z, whole->ends[1].z));
    clv_search search;
    clv_search_segment(&search, &sketch->index, whole->ends,
                       2 * coincident + (is_line ? whole->width / 2 : 0),
                       is_line ? -INFINITY : floor);
    job->covers.count = 0;
    cover part;
    for (uint32_t face; clv_search_next(&search, &face);) {
        if (!find_cover(job, face, &part))
            continue;
        bool hides_all = part.face->opaque && !part.contests && part.from == 0 && part.to == 1 &&
                         part.face->kind == CLV_FACE_SURFACE && !job->dash_hidden;
        job->covers.count = hides_all ? 0 : job->covers.count;
        if (!clv_array_push(sketch->context, &job->covers, part))
            return false;
        if (hides_all)
            break;
    }
    job->steps += search.steps;
    return true;
}

static int by_start(void *data, uint32_t a, uint32_t b)
{
    const cover *covers = data;
    return (covers[a].from > covers[b].from) - (covers[a].from < covers[b].from);
}

static int far_to_near(void *data, uint32_t a, uint32_t b)
{
    const tracer *job = data;
    const clv_face *first = job->covers.items[a].face, *second = job->covers.items[b].face;
    uint32_t first_tier = clv_face_subject(job->sketch, first)->tier;
    uint32_t second_tier = clv_face_subject(job->sketch, second)->tier;
    double lead = clv_face_nearness(first, job->middle) - clv_face_nearness(second, job->middle);
    if (first_tier != second_tier)
        return first_tier > second_tier ? 1 : -1;
    return lead != 0 ? (lead > 0) - (lead < 0) : (first > second) - (first < second);
}

// Works out how a stretch looks under the active covers. False if it does not show.
static bool judge(tracer *job, clv_stroke *stretch)
{
    const clv_sketch *sketch = job->sketch;
    bool hidden = false, overlaid = false;
    for (size_t i = 0; i < job->active.count; i++) {
        const cover *part = &job->covers.items[job->active.items[i]];
        bool hides = part->face->opaque && !part->contests;
        hidden |= hides;
        overlaid |= hides && clv_face_subject(sketch, part->face)->pass->screen;
    }
    stretch->dashed = hidden;
    if (hidden)
        return job->dash_hidden && !overlaid;
    clv_sort_indices(job->active.items, job->spare.items, job->active.count, far_to_near, job);
    for (size_t i = 0; i < job->active.count; i++) {
        const cover *part = &job->covers.items[job->active.items[i]];
        bool is_surface = part->face->kind == CLV_FACE_SURFACE;
        stretch->level += is_surface;
        if (part->contests)
            stretch->contested = true;
        else if (job->glass != CLV_GLASS_COUNTS || !is_surface)
            stretch->color =
                clv_shade_through(stretch->color, part->face->color,
                                  sketch->snapshot->paints.items[part->face->paint].blend);
    }
    return !stretch->culled;
}

static clv_vec3 point_at(const clv_stroke *whole, double share)
{
    return share >= 1 ? whole->ends[1] : clv_lerp(whole->ends[0], whole->ends[1], share);
}

// The stretch looks as it does between `judged` and `to`.
static bool add_stretch(tracer *job, double from, double judged, double to)
{
    clv_stroke stretch = *job->whole;
    job->middle = point_at(job->whole, (judged + to) / 2);
    if (!judge(job, &stretch))
        return true;
    stretch.ends[0] = point_at(job->whole, from);
    stretch.ends[1] = point_at(job->whole, to);
    stretch.capped[0] &= from == 0;
    stretch.capped[1] &= to == 1;
    bool adjoins = job->shown->count > job->first_shown && job->shown_up_to == from;
    job->shown_up_to = to;
    clv_stroke *last = adjoins ? &job->shown->items[job->shown->count - 1] : NULL;
    if (!last || stretch.contested || !clv_stroke_same_style(last, &stretch))
        return clv_array_push(job->sketch->context, job->shown, stretch);
    last->ends[1] = stretch.ends[1];
    last->capped[1] = stretch.capped[1];
    return true;
}

// Brings the active covers to `at`, and returns where they next change.
static double advance(tracer *job, size_t *next, double at)
{
    const cover *covers = job->covers.items;
    for (; *next < job->covers.count && covers[job->order.items[*next]].from <= at; ++*next)
        job->active.items[job->active.count++] = job->order.items[*next];
    double change = *next < job->covers.count ? covers[job->order.items[*next]].from : 1;
    size_t kept = 0;
    for (size_t i = 0; i < job->active.count; i++) {
        if (covers[job->active.items[i]].to > at) {
            change = CLV_MIN(change, covers[job->active.items[i]].to);
            job->active.items[kept++] = job->active.items[i];
        }
    }
    job->steps += job->active.count;
    job->active.count = kept;
    return change;
}

static bool trace(tracer *job)
{
    clv_context *context = job->sketch->context;
    double length = clv_flat_distance(job->whole->ends[0], job->whole->ends[1]);
    if (length < 1e-6 && job->whole->band == CLV_NONE)
        return true;
    if (!list_covers(job) || !clv_array_reserve(context, &job->order, job->covers.count) ||
        !clv_array_reserve(context, &job->spare, job->covers.count) ||
        !clv_array_reserve(context, &job->active, job->covers.count))
        return false;
    for (uint32_t i = 0; i < job->covers.count; i++)
        job->order.items[i] = i;
    clv_sort_indices(job->order.items, job->spare.items, job->covers.count, by_start,
                     job->covers.items);
    job->first_shown = job->shown->count;
    job->active.count = 0;
    double least = CLV_MIN(least_stretch / length, 0.25), start = 0, at = 0;
    for (size_t next = 0; start < 1;) {
        double change = advance(job, &next, at);
        bool is_last = change > 1 - least;
        if (change - at >= least || change - start >= 4 * least || is_last) {
            if (!add_stretch(job, start, at, is_last ? 1 : change))
                return false;
            start = is_last ? 1 : change;
        }
        at = change;
    }
    return true;
}

bool clv_trace_strokes(const clv_sketch *sketch, const clv_strokes *whole, clv_glass glass,
                       bool dash_hidden, clv_strokes *shown, clv_error *error)
{
    tracer job = {.sketch = sketch, .glass = glass, .dash_hidden = dash_hidden, .shown = shown};
    uint64_t budget = clv_sketch_budget(sketch->faces.count + whole->count);
    size_t most = shown->count + clv_sketch_piece_limit(sketch->faces.count + whole->count);
    bool ok = true;
    for (size_t i = 0; ok && i < whole->count; i++) {
        job.whole = &whole->items[i];
        ok = (trace(&job) || clv_fail_memory(error)) &&
             (job.steps <= budget ||
              clv_fail(error, CLV_ERROR_LIMIT,
                       "too many faces overlap to find what hides each line: past the limit of "
                       "%llu steps",
                       (unsigned long long)budget)) &&
             (shown->count <= most ||
              clv_fail(error, CLV_ERROR_LIMIT,
                       "too many faces cross the lines: past the limit of %zu pieces", most));
    }
    clv_array_free(sketch->context, &job.covers);
    clv_array_free(sketch->context, &job.order);
    clv_array_free(sketch->context, &job.spare);
    clv_array_free(sketch->context, &job.active);
    return ok;
}
