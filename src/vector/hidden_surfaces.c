#include "vector/hidden_surfaces.h"

#include "base/context.h"
#include "base/pool.h"

// What lies in front of one face ------------------------------------------------------------------

// In pixels. What comes no further than this into a polygon only touches it.
static const double touching = 1e-4;

typedef struct clv_viewer {
    const clv_figure *figure;
    const clv_face *face;
    bool minds_glass; // Otherwise its level is of no account, and is given as 0.
    uint64_t steps;
} clv_viewer;

typedef struct clv_sight {
    const clv_face *hider; // An opaque face in front, or NULL.
    uint32_t level;
    bool shows; // Neither that nor the glass in front hides it.
} clv_sight;

// A segment across which the sight may change: the end of a surface in front of the face, or where
// one passes through it.
typedef struct clv_divide {
    clv_vec3 ends[2];
    clv_plane line;
} clv_divide;

typedef CLV_ARRAY(clv_divide) clv_divides;

// What shows less than this through the glass in front changes no pixel.
static const double least_share = 1.0 / 2048;

// How another face stands to the viewer's.
typedef enum standing { BEHIND, IN_FRONT, BY_DEPTH } standing;

static bool lies_in_plane(const clv_sketch *sketch, const clv_face *face, const clv_face *plane)
{
    const clv_vec3 *corners = clv_face_corners(sketch, face);
    double tolerance =
        clv_face_tolerance(sketch, plane, corners, face->corner_count, face->tolerance);
    for (uint32_t i = 0; i < face->corner_count; i++)
        if (fabs(corners[i].z - clv_face_nearness(plane, corners[i])) >
            clv_face_margin(sketch, plane, corners[i].z, tolerance))
            return false;
    return true;
}

// `coplanar` says that input order has decided it.
static standing standing_of(const clv_viewer *viewer, const clv_face *other, bool *coplanar)
{
    const clv_sketch *sketch = &viewer->figure->sketch;
    const clv_face *face = viewer->face;
    const clv_subject *own = clv_face_subject(sketch, face);
    const clv_subject *theirs = clv_face_subject(sketch, other);
    *coplanar = false;
    if (own->tier != theirs->tier)
        return theirs->tier > own->tier ? IN_FRONT : BEHIND;
    *coplanar = lies_in_plane(sketch, other, face) || lies_in_plane(sketch, face, other);
    if (!*coplanar)
        return BY_DEPTH;
    return (own->rank != theirs->rank ? theirs->rank > own->rank : other > face) ? IN_FRONT
                                                                                 : BEHIND;
}

static bool matters(const clv_viewer *viewer, const clv_face *other)
{
    return other != viewer->face && other->kind == CLV_FACE_SURFACE &&
           (other->opaque || viewer->minds_glass);
}

// A point on a shared edge is in just one of the two faces.
static bool holds(const clv_sketch *sketch, const clv_face *face, clv_vec3 point)
{
    const clv_vec3 *corners = clv_face_corners(sketch, face);
    for (uint32_t last = face->corner_count - 1U, i = 0; i < face->corner_count; last = i++) {
        clv_vec3 from = corners[last], to = corners[i];
        double turn = clv_flat_turn(point, from, to);
        if (turn < 0 || (turn == 0 && (from.y != to.y ? from.y < to.y : from.x > to.x)))
            return false;
    }
    return true;
}

static void search_in_front(const clv_viewer *viewer, const clv_vec3 *points, uint32_t count,
                            clv_search *search)
{
    const clv_sketch *sketch = &viewer->figure->sketch;
    clv_box box = clv_flat_box(points, count);
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        least = CLV_MIN(least, clv_face_nearness(viewer->face, points[i]));
    least -= clv_face_margin(sketch, viewer->face, least, clv_face_most_tolerance(viewer->face));
    box.min.z = clv_sketch_height(sketch, clv_face_subject(sketch, viewer->face)->tier, least);
    clv_search_box(search, &sketch->index, box);
}

static clv_sight clv_cover_at(clv_viewer *viewer, clv_vec3 point)
{
    const clv_sketch *sketch = &viewer->figure->sketch;
    double nearness = clv_face_nearness(viewer->face, point), share = 1;
    clv_sight sight = {0};
    clv_search search;
    search_in_front(viewer, &point, 1, &search);
    for (uint32_t index;
         !sight.hider && share >= least_share && clv_search_next(&search, &index);) {
        const clv_face *other = &sketch->faces.items[index];
        if (!matters(viewer, other) || !holds(sketch, other, point))
            continue;
        bool coplanar;
        standing stands = standing_of(viewer, other, &coplanar);
        if (stands == BEHIND || (stands == BY_DEPTH && clv_face_nearness(other, point) <= nearness))
            continue;
        sight.hider = other->opaque ? other : NULL;
        sight.level++;
        if (sketch->snapshot->paints.items[other->paint].blend == CLV_BLEND_OVER)
            share *= 1 - (other->color >> 24) / 255.0;
    }
    viewer->steps += search.steps;
    sight.shows = share >= least_share;
    return sight;
}

// The line where two faces are equally near, with `other` the nearer in front of it. Both faces
// get the same line, bit for bit, but for its sign.
static clv_plane line_of_meeting(const clv_face *face, const clv_face *other)
{
    clv_vec3 lead = clv_sub(other->slope, face->slope);
    double length = clv_length((clv_vec3){lead.x, lead.y, 0});
    if (!(length > 1e-12 * fabs(lead.z))) // They are parallel.
        return (clv_plane){{0, 0, 0}, lead.z > 0 ? 1 : -1};
    return (clv_plane){{lead.x / length, lead.y / length, 0}, lead.z / length};
}

// The lines that have what `hider` hides of the face in front of them all. Returns their number.
static uint32_t clv_cover_lines(const clv_viewer *viewer, const clv_face *hider,
                                clv_plane lines[CLV_FLAT_CORNERS + 1])
{
    const clv_vec3 *corners = clv_face_corners(&viewer->figure->sketch, hider);
    uint32_t count = 0;
    bool coplanar;
    if (standing_of(viewer, hider, &coplanar) == BY_DEPTH)
        lines[count++] = line_of_meeting(viewer->face, hider);
    for (uint32_t last = hider->corner_count - 1U, i = 0; i < hider->corner_count; last = i++)
        if (clv_flat_distance(corners[last], corners[i]) > touching)
            lines[count++] = clv_flat_line(corners[last], corners[i]);
    return count;
}

typedef struct gatherer {
    const clv_viewer *viewer;
    clv_plane walls[CLV_FLAT_CORNERS];
    uint32_t wall_count;
    clv_divides *divides;
    const clv_face *other;
} gatherer;

// A NULL `line` is the one through the ends.
static bool add_divide(const gatherer *job, clv_vec3 from, clv_vec3 to, const clv_plane *line,
                       const clv_plane *in_front)
{
    clv_divide divide = {.ends = {from, to}};
    for (uint32_t i = 0; i < job->wall_count; i++)
        if (!clv_flat_clip_segment(divide.ends, job->walls[i]))
            return true;
    if ((in_front && !clv_flat_clip_segment(divide.ends, *in_front)) ||
        clv_flat_distance(divide.ends[0], divide.ends[1]) < touching)
        return true;
    divide.line = line ? *line : clv_flat_line(from, to);
    const clv_figure *figure = job->viewer->figure;
    const clv_face *face = job->viewer->face;
    if (job->other->opaque && !face->opaque && face->kind == CLV_FACE_SURFACE)
        atomic_store_explicit(&figure->raised[job->other->subject], true, memory_order_relaxed);
    return clv_array_push(figure->context, job->divides, divide);
}

// Neighbours agree on the lead of a corner that they share, so where a surface passes through the
// face their crossings join up, even along an edge.
static bool add_crossing(const gatherer *job, const double *leads)
{
    const clv_face *other = job->other;
    const clv_vec3 *corners = clv_face_corners(&job->viewer->figure->sketch, other);
    clv_vec3 ends[2];
    int found = 0;
    for (uint32_t last = other->corner_count - 1U, i = 0; i < other->corner_count; last = i++)
        if ((leads[last] > 0) != (leads[i] > 0) && found < 2)
            ends[found++] =
                clv_lerp(corners[last], corners[i], leads[last] / (leads[last] - leads[i]));
    if (found < 2)
        return true;
    clv_plane line = line_of_meeting(job->viewer->face, other);
    return clv_length(line.normal) == 0 || add_divide(job, ends[0], ends[1], &line, NULL);
}

static bool add_divides_of(const gatherer *job, uint32_t contours)
{
    const clv_face *face = job->viewer->face, *other = job->other;
    const clv_vec3 *corners = clv_face_corners(&job->viewer->figure->sketch, other);
    bool coplanar;
    standing stands = standing_of(job->viewer, other, &coplanar);
    // The neighbour of a face in this plane may stand otherwise, so all of its edges count.
    contours = coplanar ? UINT32_MAX : stands == BEHIND ? 0 : contours;
    double leads[CLV_FLAT_CORNERS];
    for (uint32_t i = 0; i < other->corner_count; i++)
        leads[i] = corners[i].z - clv_face_nearness(face, corners[i]);
    clv_plane in_front = {{-face->slope.x, -face->slope.y, 1}, -face->slope.z};
    for (uint32_t i = 0; i < other->corner_count; i++)
        if (contours >> i & 1 &&
            !add_divide(job, corners[i], corners[(i + 1) % other->corner_count], NULL,
                        stands == BY_DEPTH ? &in_front : NULL))
            return false;
    return stands != BY_DEPTH || add_crossing(job, leads);
}

// Appends those that enter `cell`. False when memory runs out.
static bool clv_cover_divides(clv_viewer *viewer, const clv_flat *cell, clv_divides *divides)
{
    const clv_figure *figure = viewer->figure;
    gatherer job;
    job.viewer = viewer;
    job.divides = divides;
    job.wall_count = 0;
    for (uint32_t last = cell->count - 1, i = 0; i < cell->count; last = i++)
        if (clv_flat_distance(cell->corners[last], cell->corners[i]) > 1e-9)
            job.walls[job.wall_count++] =
                clv_flat_inset(clv_flat_line(cell->corners[last], cell->corners[i]), touching);
    clv_search search;
    search_in_front(viewer, cell->corners, cell->count, &search);
    for (uint32_t index; clv_search_next(&search, &index);) {
        job.other = &figure->sketch.faces.items[index];
        if (matters(viewer, job.other) && !add_divides_of(&job, figure->contours[index]))
            return false;
    }
    viewer->steps += search.steps;
    return true;
}

// Cutting the faces -------------------------------------------------------------------------------

enum {
    FACES_A_BATCH = 128,
    FEW_DIVIDES = 8,   // So few are not worth a search for a hider, or for an even split.
    TRIAL_STRIDE = 31, // A trial takes one face in so many.
    TRIAL_VOTES = 8,   // It takes so many faces to fail it, since one may be a floor under all.
};

// In square pixels.
static const double least_area = 1e-8, large_area = 64;

// A part of the face that is still to be judged.
typedef struct cell {
    clv_flat shape;
    size_t first_divide, divide_count;
    bool has_divides; // They have been looked for.
} cell;

typedef struct worker {
    clv_context *context;
    clv_viewer viewer;
    CLV_ARRAY(cell) cells;
    clv_divides divides; // Those of each waiting cell, in the same order.
    clv_scraps *peeled;
    bool lost_some; // Of the face.
} worker;

typedef struct peeler {
    clv_figure *figure;
    bool opaque; // Which faces this round takes.
    worker *workers;
    clv_scraps *batches;
    size_t batch_count;
    size_t stride;
    uint64_t step_limit, face_step_limit, scrap_limit;
    atomic_uint_least64_t steps, scraps;
    atomic_bool out_of_memory, cancelled;
} peeler;

// Uneven weights keep the point off the diagonals of symmetrical scenes.
static clv_vec3 inner_point(const clv_flat *shape)
{
    clv_vec3 sum = {0, 0, 0};
    double total = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        double weight = 1 + 0.0731 * i * (i + 1);
        sum = clv_add(sum, clv_scale(shape->corners[i], weight));
        total += weight;
    }
    return clv_scale(sum, 1 / total);
}

// Queues what lies in front of `line`, with the divides that enter it.
static bool push_part(worker *self, const cell *whole, const clv_flat *shape, clv_plane line)
{
    cell part = {*shape, self->divides.count, 0, whole->has_divides};
    if (!clv_flat_clip(&part.shape, line) ||
        clv_flat_area(part.shape.corners, part.shape.count) < least_area)
        return true;
    self->viewer.steps += whole->divide_count;
    for (size_t i = 0; i < whole->divide_count; i++) {
        clv_divide divide = self->divides.items[whole->first_divide + i];
        if (clv_flat_clip_segment(divide.ends, clv_flat_inset(line, touching)) &&
            !clv_array_push(self->context, &self->divides, divide))
            return false;
    }
    part.divide_count = self->divides.count - part.first_divide;
    return clv_array_push(self->context, &self->cells, part);
}

static bool split(worker *self, const cell *whole, clv_plane line)
{
    return push_part(self, whole, &whole->shape, line) &&
           push_part(self, whole, &whole->shape, clv_flat_flip(line));
}

// If `hider` hides at least `share` of the cell, queues the rest and sets `done`. That spares the
// work on whatever else lies in front there.
static bool take_away(worker *self, cell *whole, const clv_face *hider, double share, bool *done)
{
    clv_plane lines[CLV_FLAT_CORNERS + 1];
    uint32_t count = clv_cover_lines(&self->viewer, hider, lines);
    clv_flat hidden = whole->shape;
    for (uint32_t i = 0; i < count; i++)
        clv_flat_clip(&hidden, lines[i]);
    *done = whole->shape.count + count <= CLV_FLAT_CORNERS &&
            clv_flat_area(hidden.corners, hidden.count) >=
                share * clv_flat_area(whole->shape.corners, whole->shape.count);
    if (!*done)
        return true;
    self->lost_some = true;
    const clv_face *face = self->viewer.face;
    if (share < 1 && !face->opaque && face->kind == CLV_FACE_SURFACE)
        atomic_store_explicit(&self->viewer.figure->raised[hider->subject], true,
                              memory_order_relaxed);
    for (uint32_t i = 0; i < count; i++) {
        if (!push_part(self, whole, &whole->shape, clv_flat_flip(lines[i])))
            return false;
        clv_flat_clip(&whole->shape, lines[i]);
    }
    return true;
}

// Across the longer side of the divides' box, if that parts them well. Following a long convex
// contour instead would take quadratic time.
static bool find_even_line(const clv_divide *divides, size_t count, clv_plane *line)
{
    clv_box box = clv_box_empty();
    clv_vec3 mean = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        clv_vec3 middle = clv_lerp(divides[i].ends[0], divides[i].ends[1], 0.5);
        box = clv_box_include(box, middle);
        mean = clv_add(mean, clv_scale(middle, 1 / (double)count));
    }
    bool upright = box.max.x - box.min.x > box.max.y - box.min.y;
    *line = upright ? (clv_plane){{1, 0, 0}, -mean.x} : (clv_plane){{0, 1, 0}, -mean.y};
    size_t front = 0, back = 0;
    for (size_t i = 0; i < count; i++) {
        double first = clv_plane_distance(*line, divides[i].ends[0]);
        double second = clv_plane_distance(*line, divides[i].ends[1]);
        front += first > 0 || second > 0;
        back += first < 0 || second < 0;
    }
    return 4 * CLV_MAX(front, back) <= 3 * count;
}

static bool split_by_divides(worker *self, cell *whole)
{
    clv_divide *divides = self->divides.items + whole->first_divide;
    const clv_flat *shape = &whole->shape;
    if (shape->count + 2 > CLV_FLAT_CORNERS)
        return split(self, whole,
                     clv_flat_line(shape->corners[0], shape->corners[shape->count / 2]));
    clv_plane line;
    if (whole->divide_count > FEW_DIVIDES && find_even_line(divides, whole->divide_count, &line))
        return split(self, whole, line);
    size_t longest = 0;
    double most = 0;
    for (size_t i = 0; i < whole->divide_count; i++) {
        double length = clv_flat_distance(divides[i].ends[0], divides[i].ends[1]);
        longest = length > most ? i : longest;
        most = CLV_MAX(most, length);
    }
    line = divides[longest].line;
    divides[longest] = divides[--whole->divide_count];
    return split(self, whole, line);
}

static bool judge(worker *self, cell *part, uint32_t face)
{
    const clv_flat *shape = &part->shape;
    bool worth_a_look =
        !part->has_divides || !part->divide_count || part->divide_count > FEW_DIVIDES;
    clv_sight sight =
        worth_a_look ? clv_cover_at(&self->viewer, inner_point(shape)) : (clv_sight){0};
    if (sight.hider && (!part->has_divides || part->divide_count)) {
        bool is_large =
            part->has_divides || clv_flat_area(shape->corners, shape->count) > large_area;
        bool done;
        if (!take_away(self, part, sight.hider, is_large ? 0.25 : 1, &done))
            return false;
        if (done)
            return true;
    }
    if (!part->has_divides) {
        if (!clv_cover_divides(&self->viewer, shape, &self->divides))
            return false;
        part->divide_count = self->divides.count - part->first_divide;
        part->has_divides = true;
    }
    if (part->divide_count)
        return split_by_divides(self, part);
    self->lost_some |= !sight.shows;
    return !sight.shows ||
           clv_scraps_add(self->context, self->peeled,
                          (clv_scrap){face, sight.level, 0, shape->count}, shape->corners);
}

// Moves the divides of the cells from `first_cell` on down to `to`, over those of the cell that
// they came from. Kept, they would add up to the square of their number along a run of uneven
// splits.
static void drop_spent_divides(worker *self, size_t first_cell, size_t to)
{
    size_t from = first_cell < self->cells.count ? self->cells.items[first_cell].first_divide
                                                 : self->divides.count;
    if (from < self->divides.count)
        memmove(self->divides.items + to, self->divides.items + from,
                (self->divides.count - from) * sizeof *self->divides.items);
    self->divides.count -= from - to;
    for (size_t i = first_cell; i < self->cells.count; i++)
        self->cells.items[i].first_divide -= from - to;
}

// Puts a face back together if its scraps, from `first` on, turn out to be all alike.
static bool rejoin(worker *self, size_t first, const clv_flat *whole)
{
    clv_scraps *peeled = self->peeled;
    if (self->lost_some || peeled->scraps.count < first + 2)
        return true;
    clv_scrap scrap = peeled->scraps.items[first];
    for (size_t i = first; i < peeled->scraps.count; i++)
        if (peeled->scraps.items[i].level != scrap.level)
            return true;
    peeled->scraps.count = first;
    peeled->corners.count = scrap.first_corner;
    scrap.corner_count = whole->count;
    return clv_scraps_add(self->context, peeled, scrap, whole->corners);
}

static bool is_over_limit(const peeler *job, uint64_t more_steps, uint64_t more_scraps)
{
    return job->steps + more_steps > job->step_limit ||
           job->scraps + more_scraps > job->scrap_limit;
}

static bool peel_face(peeler *job, worker *self, uint32_t index)
{
    const clv_figure *figure = job->figure;
    const clv_face *face = &figure->sketch.faces.items[index];
    bool comes_first =
        face->kind == CLV_FACE_SURFACE && face->opaque && !figure->raised[face->subject];
    self->viewer = (clv_viewer){figure, face, !comes_first, 0};
    self->lost_some = false;
    self->cells.count = self->divides.count = 0;
    cell whole = {.shape.count = face->corner_count};
    memcpy(whole.shape.corners, clv_face_corners(&figure->sketch, face),
           face->corner_count * sizeof(clv_vec3));
    size_t first = self->peeled->scraps.count;
    size_t most_divides = clv_sketch_piece_limit(figure->sketch.faces.count);
    bool ok;
    for (cell part = whole;; part = self->cells.items[--self->cells.count]) {
        size_t waiting = self->cells.count;
        ok = judge(self, &part, index);
        if (!ok || !self->cells.count)
            break;
        drop_spent_divides(self, waiting, part.first_divide);
        if (self->divides.count > most_divides)
            self->viewer.steps += job->step_limit;
        if (self->viewer.steps > job->face_step_limit ||
            is_over_limit(job, self->viewer.steps, self->peeled->scraps.count - first))
            break;
    }
    job->steps += CLV_MIN(self->viewer.steps, job->face_step_limit);
    job->scraps += self->peeled->scraps.count - first;
    return ok && rejoin(self, first, &whole.shape);
}

static void peel_batch(void *data, size_t batch, int worker_index)
{
    peeler *job = data;
    const clv_sketch *sketch = &job->figure->sketch;
    worker *self = &job->workers[worker_index];
    self->context = sketch->context;
    self->peeled = &job->batches[batch];
    double done = (job->opaque + (double)batch / (double)job->batch_count) / 2;
    if (job->stride == 1 && !job->cancelled &&
        !clv_progress(sketch->context, "finding what shows", done))
        job->cancelled = true;
    size_t end = CLV_MIN((batch + 1) * FACES_A_BATCH, sketch->faces.count);
    for (size_t i = batch * FACES_A_BATCH; i < end; i++) {
        if (job->out_of_memory || job->cancelled || is_over_limit(job, 0, 0))
            return;
        const clv_face *face = &sketch->faces.items[i];
        if (i % job->stride == 0 && face->kind != CLV_FACE_BAND && face->opaque == job->opaque &&
            !peel_face(job, self, (uint32_t)i))
            job->out_of_memory = true;
    }
}

// Peels one face in `stride`, within that share of the limits. False if it does not finish.
static bool peel_faces(peeler *job, size_t stride)
{
    size_t face_count = job->figure->sketch.faces.count;
    job->stride = stride;
    job->step_limit = clv_sketch_budget(face_count) / stride;
    job->face_step_limit = stride > 1 ? job->step_limit / TRIAL_VOTES : UINT64_MAX;
    job->scrap_limit = stride > 1 ? UINT64_MAX : clv_sketch_piece_limit(face_count);
    job->steps = job->scraps = 0;
    for (size_t i = 0; i < job->batch_count; i++)
        job->batches[i].scraps.count = job->batches[i].corners.count = 0;
    // The translucent faces go first, since they tell which opaque ones are raised.
    for (int round = 0; round < 2; round++) {
        job->opaque = round;
        clv_parallel_for(job->figure->context, job->batch_count, peel_batch, job);
    }
    return !job->out_of_memory && !job->cancelled && !is_over_limit(job, 0, 0);
}

bool clv_figure_peel(clv_figure *figure, clv_error *error)
{
    clv_context *context = figure->context;
    size_t face_count = figure->sketch.faces.count,
           worker_count = (size_t)clv_thread_count(context);
    peeler job = {.figure = figure,
                  .workers = clv_alloc_zero(context, worker_count, sizeof *job.workers),
                  .batch_count = (face_count + FACES_A_BATCH - 1) / FACES_A_BATCH};
    job.batches = clv_alloc_zero(context, job.batch_count, sizeof *job.batches);
    figure->raised = clv_alloc_zero(context, figure->sketch.subjects.count, sizeof *figure->raised);
    bool has_memory = job.workers && job.batches && figure->raised;
    figure->is_stacked = has_memory && !(peel_faces(&job, TRIAL_STRIDE) && peel_faces(&job, 1));
    bool ok = ((has_memory && !job.out_of_memory) || clv_fail_memory(error)) &&
              (!job.cancelled || clv_fail(error, CLV_ERROR_CANCELLED, "cancelled"));
    for (size_t i = 0; job.batches && i < job.batch_count; i++) {
        clv_scraps *batch = &job.batches[i];
        for (size_t k = 0; ok && !figure->is_stacked && k < batch->scraps.count; k++)
            ok = clv_scraps_add(context, &figure->peeled, batch->scraps.items[k],
                                batch->corners.items + batch->scraps.items[k].first_corner) ||
                 clv_fail_memory(error);
        clv_scraps_free(context, batch);
    }
    for (size_t i = 0; job.workers && i < worker_count; i++) {
        clv_array_free(context, &job.workers[i].cells);
        clv_array_free(context, &job.workers[i].divides);
    }
    clv_free(context, job.workers);
    clv_free(context, job.batches);
    return ok;
}
