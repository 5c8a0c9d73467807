#include "vector/hidden_lines.h"

#include "base/pool.h"
#include "base/sort.h"
#include "vector/colors.h"

// In pixels. A stroke this close to an edge runs along it. An opaque face then hides it, so that an
// edge exactly behind another is not drawn twice. Of two translucent faces that share the edge, it
// counts as behind the one on this side.
static const double coincident = 1e-3;
static const clv_vec3 favoured_side = {0.873, 0.487, 0};

// What is shorter than this takes the look of what comes next.
static const double least_span = 0.01;

// The part of a stroke, from 0 to 1, that a face occludes. A point or a line only crosses it.
typedef struct occluded_interval {
    double from, to;
    const clv_face *face;
    bool only_crosses;
} occluded_interval;

typedef struct line_clipper {
    const clv_projected_scene *scene;
    clv_translucency translucency;
    bool dash_hidden;
    const clv_stroke *whole;
    clv_strokes *shown;
    size_t first_shown; // Of `whole`.
    double shown_up_to;
    CLV_ARRAY(occluded_interval) intervals;
    CLV_ARRAY(uint32_t) order, spare, active; // Indices of intervals.
    clv_vec3 middle;                          // Of the span in hand.
    uint64_t steps;
} line_clipper;

// Keeps the part where a quantity that runs from `first` to `last` is above 0.
static bool narrow(occluded_interval *part, double first, double last)
{
    if (first > 0 && last <= 0)
        part->to = CLV_MIN(part->to, first / (first - last));
    else if (first <= 0 && last > 0)
        part->from = CLV_MAX(part->from, first / (first - last));
    return (first > 0 || last > 0) && part->from < part->to;
}

static bool lies_along(const clv_vec3 line[2], const clv_vec3 ends[2])
{
    double length = clv_distance2d(line[0], line[1]);
    return fabs(clv_orient2d(ends[0], line[0], line[1])) < coincident * length &&
           fabs(clv_orient2d(ends[1], line[0], line[1])) < coincident * length &&
           clv_distance2d(ends[0], ends[1]) > 4 * coincident;
}

static bool narrow_to_face(const line_clipper *job, occluded_interval *part, double radius)
{
    const clv_vec3 *corners = clv_face_corners(job->scene, part->face);
    clv_vec3 start = job->whole->ends[0], end = job->whole->ends[1];
    for (uint32_t last = part->face->corner_count - 1U, i = 0; i < part->face->corner_count;
         last = i++) {
        const clv_vec3 edge[2] = {corners[last], corners[i]};
        if (radius == 0 &&
            (lies_along(edge, job->whole->ends) || lies_along(job->whole->ends, edge))) {
            if (!clv_face_hides_lines(job->scene, part->face) &&
                clv_dot(clv_line2d(edge[0], edge[1]).normal, favoured_side) < 0)
                return false;
            continue;
        }
        double length = clv_distance2d(edge[0], edge[1]);
        if (length > 0 && !narrow(part, clv_orient2d(start, edge[0], edge[1]) + radius * length,
                                  clv_orient2d(end, edge[0], edge[1]) + radius * length))
            return false;
    }
    // Moving or skipping its edges opens a sharp corner far out, but its box stays put.
    clv_box box = clv_box_of_points(corners, part->face->corner_count);
    double margin = radius + coincident;
    return narrow(part, start.x - box.min.x + margin, end.x - box.min.x + margin) &&
           narrow(part, start.y - box.min.y + margin, end.y - box.min.y + margin) &&
           narrow(part, box.max.x - start.x + margin, box.max.x - end.x + margin) &&
           narrow(part, box.max.y - start.y + margin, box.max.y - end.y + margin);
}

static bool narrow_to_behind(const line_clipper *job, occluded_interval *part)
{
    const clv_projected_scene *scene = job->scene;
    uint32_t priority = clv_face_item(scene, part->face)->priority;
    uint32_t own_priority = scene->items.items[job->whole->item].priority;
    if (priority != own_priority)
        return priority > own_priority;
    // A little more than for faces, so that a face which lies in this plane keeps its outline.
    double own = job->whole->tolerance;
    double tolerance = clv_face_tolerance(scene, part->face, job->whole->ends, 2, own) +
                       CLV_MIN(part->face->tolerance, own);
    double behind[2];
    for (int k = 0; k < 2; k++) {
        clv_vec3 end = job->whole->ends[k];
        behind[k] = clv_face_inverse_depth(part->face, end) - end.z -
                    clv_face_margin(scene, part->face, end.z, tolerance);
    }
    return narrow(part, behind[0], behind[1]);
}

// Lines are drawn among points and other lines, which cover them without any cutting.
static bool find_interval(const line_clipper *job, uint32_t index, occluded_interval *part)
{
    const clv_face *face = &job->scene->faces.items[index];
    const clv_stroke *whole = job->whole;
    bool is_drawn_among =
        face->kind == CLV_FACE_LINE ||
        (face->kind == CLV_FACE_POINT && job->translucency != CLV_TRANSLUCENT_TINTS);
    *part = (occluded_interval){0, 1, face, whole->line_face != CLV_NONE && is_drawn_among};
    if (job->translucency == CLV_TRANSLUCENT_IGNORED &&
        (!clv_face_hides_lines(job->scene, face) || face->kind != CLV_FACE_SURFACE))
        return false;
    if (part->only_crosses)
        return index != whole->line_face && face->color != whole->color &&
               (!face->polyline || face->polyline != whole->chain) &&
               narrow_to_face(job, part, whole->width / 2);
    return narrow_to_behind(job, part) && narrow_to_face(job, part, 0);
}

static bool list_intervals(line_clipper *job)
{
    const clv_projected_scene *scene = job->scene;
    const clv_stroke *whole = job->whole;
    bool is_line = whole->line_face != CLV_NONE;
    double floor = clv_depth_key(scene, scene->items.items[whole->item].priority,
                                 CLV_MIN(whole->ends[0].z, whole->ends[1].z));
    clv_screen_query query;
    clv_screen_query_segment(&query, &scene->index, whole->ends,
                             2 * coincident + (is_line ? whole->width / 2 : 0),
                             is_line ? -INFINITY : floor);
    job->intervals.count = 0;
    occluded_interval part;
    for (uint32_t face; clv_screen_query_next(&query, &face);) {
        if (!find_interval(job, face, &part))
            continue;
        bool hides_all = clv_face_hides_lines(scene, part.face) && !part.only_crosses &&
                         part.from == 0 && part.to == 1 && part.face->kind == CLV_FACE_SURFACE &&
                         !job->dash_hidden;
        job->intervals.count = hides_all ? 0 : job->intervals.count;
        if (!clv_array_push(scene->context, &job->intervals, part))
            return false;
        if (hides_all)
            break;
    }
    job->steps += query.steps;
    return true;
}

static int by_start(void *data, uint32_t a, uint32_t b)
{
    const occluded_interval *intervals = data;
    return (intervals[a].from > intervals[b].from) - (intervals[a].from < intervals[b].from);
}

static int far_to_near(void *data, uint32_t a, uint32_t b)
{
    const line_clipper *job = data;
    const clv_face *first = job->intervals.items[a].face, *second = job->intervals.items[b].face;
    uint32_t first_priority = clv_face_item(job->scene, first)->priority;
    uint32_t second_priority = clv_face_item(job->scene, second)->priority;
    double lead =
        clv_face_inverse_depth(first, job->middle) - clv_face_inverse_depth(second, job->middle);
    if (first_priority != second_priority)
        return first_priority > second_priority ? 1 : -1;
    return lead != 0 ? (lead > 0) - (lead < 0) : (first > second) - (first < second);
}

// Works out how a span looks under the active intervals. False if it does not show.
static bool classify(line_clipper *job, clv_stroke *span)
{
    const clv_projected_scene *scene = job->scene;
    bool hidden = false, overlaid = false;
    double share = 1;
    for (size_t i = 0; i < job->active.count; i++) {
        const occluded_interval *part = &job->intervals.items[job->active.items[i]];
        bool hides = clv_face_hides_lines(scene, part->face) && !part->only_crosses;
        hidden |= hides;
        overlaid |= hides && clv_face_item(scene, part->face)->pass->screen;
        if (part->face->kind == CLV_FACE_SURFACE)
            share *= clv_face_transmittance(scene, part->face);
    }
    span->dashed = hidden;
    if (hidden)
        return job->dash_hidden && !overlaid;
    if (share < CLV_LEAST_SHARE)
        return false;
    clv_sort_indices(job->active.items, job->spare.items, job->active.count, far_to_near, job);
    for (size_t i = 0; i < job->active.count; i++) {
        const occluded_interval *part = &job->intervals.items[job->active.items[i]];
        bool is_surface = part->face->kind == CLV_FACE_SURFACE;
        span->depth_layer += is_surface;
        if (part->only_crosses)
            span->depth_sorted = true;
        else if (job->translucency != CLV_TRANSLUCENT_COUNTS || !is_surface)
            span->color =
                clv_tint_color(span->color, part->face->color,
                               scene->snapshot->shadings.items[part->face->shading].blend);
    }
    return !span->culled;
}

static clv_vec3 point_at(const clv_stroke *whole, double share)
{
    return share >= 1 ? whole->ends[1] : clv_lerp(whole->ends[0], whole->ends[1], share);
}

// What is sorted by depth takes the depth of its joint, to stay with the span across that. So a
// span with two joints is halved.
static bool push_span(const line_clipper *job, clv_stroke span)
{
    if (span.depth_sorted && span.tips[0] == CLV_TIP_JOINS && span.tips[1] == CLV_TIP_JOINS) {
        clv_stroke first = span;
        first.ends[1] = span.ends[0] = clv_lerp(span.ends[0], span.ends[1], 0.5);
        first.tips[1] = span.tips[0] = CLV_TIP_ABUTS;
        if (!clv_array_push(job->scene->context, job->shown, first))
            return false;
    }
    return clv_array_push(job->scene->context, job->shown, span);
}

// The span looks as it does between `judged` and `to`.
static bool add_span(line_clipper *job, double from, double judged, double to)
{
    clv_stroke span = *job->whole;
    job->middle = point_at(job->whole, (judged + to) / 2);
    if (!classify(job, &span))
        return true;
    span.ends[0] = point_at(job->whole, from);
    span.ends[1] = point_at(job->whole, to);
    span.tips[0] = from == 0 ? span.tips[0] : CLV_TIP_CUT;
    span.tips[1] = to == 1 ? span.tips[1] : CLV_TIP_CUT;
    bool adjoins = job->shown->count > job->first_shown && job->shown_up_to == from;
    job->shown_up_to = to;
    clv_stroke *last = adjoins ? &job->shown->items[job->shown->count - 1] : NULL;
    if (last && span.line_face != CLV_NONE)
        last->tips[1] = span.tips[0] = CLV_TIP_ABUTS;
    if (!last || span.depth_sorted || !clv_stroke_same_style(last, &span))
        return push_span(job, span);
    last->ends[1] = span.ends[1];
    last->tips[1] = span.tips[1];
    return true;
}

// Brings the active intervals to `at`, and returns where they next change.
static double advance(line_clipper *job, size_t *next, double at)
{
    const occluded_interval *intervals = job->intervals.items;
    for (; *next < job->intervals.count && intervals[job->order.items[*next]].from <= at; ++*next)
        job->active.items[job->active.count++] = job->order.items[*next];
    double change = *next < job->intervals.count ? intervals[job->order.items[*next]].from : 1;
    size_t kept = 0;
    for (size_t i = 0; i < job->active.count; i++) {
        if (intervals[job->active.items[i]].to > at) {
            change = CLV_MIN(change, intervals[job->active.items[i]].to);
            job->active.items[kept++] = job->active.items[i];
        }
    }
    job->steps += job->active.count;
    job->active.count = kept;
    return change;
}

static bool clip_stroke(line_clipper *job)
{
    clv_context *context = job->scene->context;
    double length = clv_distance2d(job->whole->ends[0], job->whole->ends[1]);
    if (length < 1e-6 && job->whole->line_face == CLV_NONE)
        return true;
    if (!list_intervals(job) || !clv_array_reserve(context, &job->order, job->intervals.count) ||
        !clv_array_reserve(context, &job->spare, job->intervals.count) ||
        !clv_array_reserve(context, &job->active, job->intervals.count))
        return false;
    for (uint32_t i = 0; i < job->intervals.count; i++)
        job->order.items[i] = i;
    clv_sort_indices(job->order.items, job->spare.items, job->intervals.count, by_start,
                     job->intervals.items);
    job->first_shown = job->shown->count;
    job->active.count = 0;
    double least = CLV_MIN(least_span / length, 0.25), start = 0, at = 0;
    for (size_t next = 0; start < 1;) {
        double change = advance(job, &next, at);
        bool is_last = change > 1 - least;
        if (change - at >= least || change - start >= 4 * least || is_last) {
            if (!add_span(job, start, at, is_last ? 1 : change))
                return false;
            start = is_last ? 1 : change;
        }
        at = change;
    }
    return true;
}

enum { STROKES_A_BATCH = 256 };

typedef struct line_job {
    line_clipper fresh; // What each batch starts from.
    const clv_strokes *whole;
    clv_strokes *batches;
    uint64_t step_limit, span_limit;
    atomic_uint_least64_t steps, spans;
    atomic_bool out_of_memory;
} line_job;

static bool is_over_limit(const line_job *job)
{
    return job->steps > job->step_limit || job->spans > job->span_limit;
}

static void clip_batch(void *data, size_t batch, int worker)
{
    (void)worker;
    line_job *job = data;
    line_clipper clipper = job->fresh;
    clipper.shown = &job->batches[batch];
    size_t end = CLV_MIN((batch + 1) * STROKES_A_BATCH, job->whole->count);
    for (size_t i = batch * STROKES_A_BATCH; i < end && !job->out_of_memory && !is_over_limit(job);
         i++) {
        size_t before = clipper.shown->count;
        clipper.whole = &job->whole->items[i];
        clipper.steps = 0;
        if (!clip_stroke(&clipper))
            job->out_of_memory = true;
        job->steps += clipper.steps;
        job->spans += clipper.shown->count - before;
    }
    const void *arrays[] = {clipper.intervals.items, clipper.order.items, clipper.spare.items,
                            clipper.active.items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(clipper.scene->context, arrays[i]);
}

bool clv_remove_hidden_lines(const clv_projected_scene *scene, const clv_strokes *whole,
                             clv_translucency translucency, bool dash_hidden, clv_strokes *shown,
                             clv_error *error)
{
    clv_context *context = scene->context;
    size_t batch_count = (whole->count + STROKES_A_BATCH - 1) / STROKES_A_BATCH;
    line_job job = {
        .fresh = {.scene = scene, .translucency = translucency, .dash_hidden = dash_hidden},
        .whole = whole,
        .batches = clv_alloc_zero(context, batch_count, sizeof *job.batches),
        .step_limit = clv_overlap_step_limit(scene->faces.count + whole->count),
        .span_limit = clv_overlap_fragment_limit(scene->faces.count + whole->count)};
    if (!job.batches)
        return clv_fail_memory(error);
    clv_parallel_for(context, batch_count, clip_batch, &job);
    bool has_memory = !job.out_of_memory;
    for (size_t i = 0; i < batch_count; i++) {
        for (size_t k = 0; has_memory && !is_over_limit(&job) && k < job.batches[i].count; k++)
            has_memory = clv_array_push(context, shown, job.batches[i].items[k]);
        clv_array_free(context, &job.batches[i]);
    }
    clv_free(context, job.batches);
    return (has_memory || clv_fail_memory(error)) &&
           (!is_over_limit(&job) ||
            clv_fail(
                error, CLV_ERROR_LIMIT,
                "too many faces cross the lines: past the limit of %llu fragments or %llu steps",
                (unsigned long long)job.span_limit, (unsigned long long)job.step_limit));
}
