#include "vector/hidden_surfaces.h"

#include "base/context.h"
#include "base/pool.h"

#include <assert.h>

// What lies in front of one face ------------------------------------------------------------------

// In pixels. What comes no further than this into a polygon only touches it.
static const double touching = 1e-4;

typedef struct occlusion_query {
    const clv_visibility *visibility;
    const clv_face *face;
    bool counts_translucent; // Otherwise its depth layer is of no account, and is given as 0.
    uint64_t steps;
} occlusion_query;

typedef struct occlusion {
    const clv_face *occluder; // An opaque face in front, or NULL.
    uint32_t depth_layer;
    bool shows; // Neither that nor what is translucent hides it.
} occlusion;

// A segment across which the occlusion may change: the end of a surface in front of the face, or
// where one passes through it.
typedef struct boundary_segment {
    clv_vec3 ends[2];
    clv_plane line;
} boundary_segment;

typedef CLV_ARRAY(boundary_segment) boundary_segments;

static bool matters(const occlusion_query *target, const clv_face *other)
{
    return other != target->face && other->kind == CLV_FACE_SURFACE &&
           (other->opaque || target->counts_translucent);
}

// A point on a shared edge is in just one of the two faces.
static bool contains(const clv_projected_scene *scene, const clv_face *face, clv_vec3 point)
{
    const clv_vec3 *corners = clv_face_corners(scene, face);
    for (uint32_t last = face->corner_count - 1U, i = 0; i < face->corner_count; last = i++) {
        clv_vec3 from = corners[last], to = corners[i];
        double turn = clv_orient2d(point, from, to);
        if (turn < 0 || (turn == 0 && (from.y != to.y ? from.y < to.y : from.x > to.x)))
            return false;
    }
    return true;
}

static void query_in_front(const occlusion_query *target, const clv_vec3 *points, uint32_t count,
                           clv_screen_query *query)
{
    const clv_projected_scene *scene = &target->visibility->scene;
    clv_box box = clv_box_of_points(points, count);
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++)
        least = CLV_MIN(least, clv_face_inverse_depth(target->face, points[i]));
    least -= clv_face_margin(scene, target->face, least, clv_face_most_tolerance(target->face));
    box.min.z = clv_depth_key(scene, clv_face_item(scene, target->face)->priority, least);
    clv_screen_query_box(query, &scene->index, box);
}

static occlusion occlusion_at(occlusion_query *target, clv_vec3 point)
{
    const clv_projected_scene *scene = &target->visibility->scene;
    double inverse_depth = clv_face_inverse_depth(target->face, point), share = 1;
    occlusion seen = {0};
    clv_screen_query query;
    query_in_front(target, &point, 1, &query);
    for (uint32_t index;
         !seen.occluder && share >= CLV_LEAST_SHARE && clv_screen_query_next(&query, &index);) {
        const clv_face *other = &scene->faces.items[index];
        if (!matters(target, other) || !contains(scene, other, point))
            continue;
        bool coplanar;
        clv_depth_relation relation = clv_face_relation(scene, target->face, other, &coplanar);
        if (relation == CLV_BEHIND ||
            (relation == CLV_BY_DEPTH && clv_face_inverse_depth(other, point) <= inverse_depth))
            continue;
        seen.occluder = other->opaque ? other : NULL;
        seen.depth_layer++;
        share *= clv_face_transmittance(scene, other);
    }
    target->steps += query.steps;
    seen.shows = share >= CLV_LEAST_SHARE;
    return seen;
}

// The line where two faces are equally near, with `other` the nearer in front of it. Both faces
// get the same line, bit for bit, but for its sign.
static clv_plane intersection_line(const clv_face *face, const clv_face *other)
{
    clv_vec3 ahead = clv_sub(other->depth_plane, face->depth_plane);
    double length = clv_length((clv_vec3){ahead.x, ahead.y, 0});
    if (!(length > 1e-12 * fabs(ahead.z))) // They are parallel.
        return (clv_plane){{0, 0, 0}, ahead.z > 0 ? 1 : -1};
    return (clv_plane){{ahead.x / length, ahead.y / length, 0}, ahead.z / length};
}

// The lines that have what `occluder` hides of the face in front of them all. Returns their number.
static uint32_t occluder_lines(const occlusion_query *target, const clv_face *occluder,
                               clv_plane lines[CLV_SCREEN_CORNERS + 1])
{
    const clv_vec3 *corners = clv_face_corners(&target->visibility->scene, occluder);
    uint32_t count = 0;
    bool coplanar;
    if (clv_face_relation(&target->visibility->scene, target->face, occluder, &coplanar) ==
        CLV_BY_DEPTH)
        lines[count++] = intersection_line(target->face, occluder);
    for (uint32_t last = occluder->corner_count - 1U, i = 0; i < occluder->corner_count; last = i++)
        if (clv_distance2d(corners[last], corners[i]) > touching)
            lines[count++] = clv_line2d(corners[last], corners[i]);
    return count;
}

typedef struct boundary_finder {
    const occlusion_query *target;
    clv_plane edge_lines[CLV_SCREEN_CORNERS];
    uint32_t edge_count;
    boundary_segments *boundaries;
    const clv_face *other;
} boundary_finder;

// A NULL `line` is the one through the ends.
static bool add_boundary(const boundary_finder *job, clv_vec3 from, clv_vec3 to,
                         const clv_plane *line, const clv_plane *in_front)
{
    boundary_segment boundary = {.ends = {from, to}};
    for (uint32_t i = 0; i < job->edge_count; i++)
        if (!clv_screen_clip_segment(boundary.ends, job->edge_lines[i]))
            return true;
    if ((in_front && !clv_screen_clip_segment(boundary.ends, *in_front)) ||
        clv_distance2d(boundary.ends[0], boundary.ends[1]) < touching)
        return true;
    boundary.line = line ? *line : clv_line2d(from, to);
    const clv_visibility *visibility = job->target->visibility;
    const clv_face *face = job->target->face;
    if (job->other->opaque && !face->opaque && face->kind == CLV_FACE_SURFACE)
        atomic_store_explicit(&visibility->hides_translucent[job->other->item], true,
                              memory_order_relaxed);
    return clv_array_push(visibility->context, job->boundaries, boundary);
}

// Neighbours agree on how far ahead a shared corner is, so where a surface passes through the
// face their crossings join up, even along an edge.
static bool add_crossing(const boundary_finder *job, const double *aheads)
{
    const clv_face *other = job->other;
    const clv_vec3 *corners = clv_face_corners(&job->target->visibility->scene, other);
    clv_vec3 ends[2];
    int found = 0;
    for (uint32_t last = other->corner_count - 1U, i = 0; i < other->corner_count; last = i++)
        if ((aheads[last] > 0) != (aheads[i] > 0) && found < 2)
            ends[found++] =
                clv_lerp(corners[last], corners[i], aheads[last] / (aheads[last] - aheads[i]));
    if (found < 2)
        return true;
    clv_plane line = intersection_line(job->target->face, other);
    return clv_length(line.normal) == 0 || add_boundary(job, ends[0], ends[1], &line, NULL);
}

static bool add_boundaries_of(const boundary_finder *job, uint32_t contours)
{
    const clv_face *face = job->target->face, *other = job->other;
    const clv_vec3 *corners = clv_face_corners(&job->target->visibility->scene, other);
    bool coplanar;
    clv_depth_relation relation =
        clv_face_relation(&job->target->visibility->scene, face, other, &coplanar);
    // The neighbour of a face in this plane may stand otherwise, so all of its edges count.
    contours = coplanar ? UINT32_MAX : relation == CLV_BEHIND ? 0 : contours;
    double aheads[CLV_SCREEN_CORNERS];
    for (uint32_t i = 0; i < other->corner_count; i++)
        aheads[i] = corners[i].z - clv_face_inverse_depth(face, corners[i]);
    clv_plane in_front = {{-face->depth_plane.x, -face->depth_plane.y, 1}, -face->depth_plane.z};
    for (uint32_t i = 0; i < other->corner_count; i++)
        if (contours >> i & 1 &&
            !add_boundary(job, corners[i], corners[(i + 1) % other->corner_count], NULL,
                          relation == CLV_BY_DEPTH ? &in_front : NULL))
            return false;
    return relation != CLV_BY_DEPTH || add_crossing(job, aheads);
}

// Appends those that enter `shape`. False when memory runs out.
static bool find_boundaries(occlusion_query *target, const clv_screen_polygon *shape,
                            boundary_segments *boundaries)
{
    const clv_visibility *visibility = target->visibility;
    boundary_finder job;
    job.target = target;
    job.boundaries = boundaries;
    job.edge_count = 0;
    for (uint32_t last = shape->count - 1, i = 0; i < shape->count; last = i++)
        if (clv_distance2d(shape->corners[last], shape->corners[i]) > 1e-9)
            job.edge_lines[job.edge_count++] =
                clv_line2d_inset(clv_line2d(shape->corners[last], shape->corners[i]), touching);
    clv_screen_query query;
    query_in_front(target, shape->corners, shape->count, &query);
    for (uint32_t index; clv_screen_query_next(&query, &index);) {
        job.other = &visibility->scene.faces.items[index];
        if (matters(target, job.other) && !add_boundaries_of(&job, visibility->contours[index]))
            return false;
    }
    target->steps += query.steps;
    return true;
}

// Cutting the faces -------------------------------------------------------------------------------

enum {
    FACES_A_BATCH = 128,
    FEW_BOUNDARIES = 8, // So few are not worth a search for an occluder, or for an even split.
    TRIAL_STRIDE = 31,  // A trial takes one face in so many.
    TRIAL_VOTES = 8,    // It takes so many faces to fail it, since one may be a floor under all.
};

// Depth layers multiply the pieces of a figure as its overlap grows, which sorting by depth does
// not. They may have this many, and this many more for every four faces.
enum { LEAST_PIECES = 250000, PIECES_A_FOUR_FACES = 5 };

// In square pixels.
static const double least_area = 1e-8, large_area = 64;

// A part of the face that is still to be classified.
typedef struct face_cell {
    clv_screen_polygon shape;
    size_t first_boundary, boundary_count;
    bool has_boundaries; // They have been looked for.
} face_cell;

typedef struct split_worker {
    clv_context *context;
    occlusion_query target;
    CLV_ARRAY(face_cell) cells;
    boundary_segments boundaries; // Those of each waiting cell, in the same order.
    clv_face_fragments *visible;
    bool lost_some; // Of the face.
} split_worker;

typedef struct split_job {
    clv_visibility *visibility;
    bool opaque; // Which faces this round takes.
    split_worker *workers;
    clv_face_fragments *batches;
    size_t batch_count;
    size_t stride;
    uint64_t step_limit, face_step_limit, piece_limit, face_piece_limit;
    atomic_uint_least64_t steps, pieces;
    atomic_bool out_of_memory, cancelled;
} split_job;

// Uneven weights keep the point off the diagonals of symmetrical scenes.
static clv_vec3 inner_point(const clv_screen_polygon *shape)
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

// Queues what lies in front of `line`, with the boundaries that enter it.
static bool push_part(split_worker *self, const face_cell *whole, const clv_screen_polygon *shape,
                      clv_plane line)
{
    face_cell part = {*shape, self->boundaries.count, 0, whole->has_boundaries};
    if (!clv_screen_clip(&part.shape, line) ||
        clv_area2d(part.shape.corners, part.shape.count) < least_area)
        return true;
    self->target.steps += whole->boundary_count;
    for (size_t i = 0; i < whole->boundary_count; i++) {
        boundary_segment boundary = self->boundaries.items[whole->first_boundary + i];
        if (clv_screen_clip_segment(boundary.ends, clv_line2d_inset(line, touching)) &&
            !clv_array_push(self->context, &self->boundaries, boundary))
            return false;
    }
    part.boundary_count = self->boundaries.count - part.first_boundary;
    return clv_array_push(self->context, &self->cells, part);
}

static bool split(split_worker *self, const face_cell *whole, clv_plane line)
{
    return push_part(self, whole, &whole->shape, line) &&
           push_part(self, whole, &whole->shape, clv_line2d_flip(line));
}

// If `occluder` hides at least `share` of the cell, queues the rest and sets `done`. That spares
// the work on whatever else lies in front there.
static bool subtract_occluder(split_worker *self, face_cell *whole, const clv_face *occluder,
                              double share, bool *done)
{
    clv_plane lines[CLV_SCREEN_CORNERS + 1];
    uint32_t count = occluder_lines(&self->target, occluder, lines);
    clv_screen_polygon hidden = whole->shape;
    for (uint32_t i = 0; i < count; i++)
        clv_screen_clip(&hidden, lines[i]);
    *done = whole->shape.count + count <= CLV_SCREEN_CORNERS &&
            clv_area2d(hidden.corners, hidden.count) >=
                share * clv_area2d(whole->shape.corners, whole->shape.count);
    if (!*done)
        return true;
    self->lost_some = true;
    const clv_face *face = self->target.face;
    if (share < 1 && !face->opaque && face->kind == CLV_FACE_SURFACE)
        atomic_store_explicit(&self->target.visibility->hides_translucent[occluder->item], true,
                              memory_order_relaxed);
    for (uint32_t i = 0; i < count; i++) {
        if (!push_part(self, whole, &whole->shape, clv_line2d_flip(lines[i])))
            return false;
        clv_screen_clip(&whole->shape, lines[i]);
    }
    return true;
}

// Across the longer side of the boundaries' box, if that parts them well. Following a long convex
// contour instead would take quadratic time.
static bool find_even_line(const boundary_segment *boundaries, size_t count, clv_plane *line)
{
    clv_box box = clv_box_empty();
    clv_vec3 mean = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        clv_vec3 middle = clv_lerp(boundaries[i].ends[0], boundaries[i].ends[1], 0.5);
        box = clv_box_include(box, middle);
        mean = clv_add(mean, clv_scale(middle, 1 / (double)count));
    }
    bool upright = box.max.x - box.min.x > box.max.y - box.min.y;
    *line = upright ? (clv_plane){{1, 0, 0}, -mean.x} : (clv_plane){{0, 1, 0}, -mean.y};
    size_t front = 0, back = 0;
    for (size_t i = 0; i < count; i++) {
        double first = clv_plane_distance(*line, boundaries[i].ends[0]);
        double second = clv_plane_distance(*line, boundaries[i].ends[1]);
        front += first > 0 || second > 0;
        back += first < 0 || second < 0;
    }
    return 4 * CLV_MAX(front, back) <= 3 * count;
}

static bool split_by_boundaries(split_worker *self, face_cell *whole)
{
    boundary_segment *boundaries = self->boundaries.items + whole->first_boundary;
    const clv_screen_polygon *shape = &whole->shape;
    if (shape->count + 2 > CLV_SCREEN_CORNERS)
        return split(self, whole, clv_line2d(shape->corners[0], shape->corners[shape->count / 2]));
    clv_plane line;
    if (whole->boundary_count > FEW_BOUNDARIES &&
        find_even_line(boundaries, whole->boundary_count, &line))
        return split(self, whole, line);
    size_t longest = 0;
    double most = 0;
    for (size_t i = 0; i < whole->boundary_count; i++) {
        double length = clv_distance2d(boundaries[i].ends[0], boundaries[i].ends[1]);
        longest = length > most ? i : longest;
        most = CLV_MAX(most, length);
    }
    line = boundaries[longest].line;
    boundaries[longest] = boundaries[--whole->boundary_count];
    return split(self, whole, line);
}

static bool classify(split_worker *self, face_cell *part, uint32_t face)
{
    const clv_screen_polygon *shape = &part->shape;
    bool worth_a_look =
        !part->has_boundaries || !part->boundary_count || part->boundary_count > FEW_BOUNDARIES;
    occlusion seen =
        worth_a_look ? occlusion_at(&self->target, inner_point(shape)) : (occlusion){0};
    if (seen.occluder && (!part->has_boundaries || part->boundary_count)) {
        bool is_large =
            part->has_boundaries || clv_area2d(shape->corners, shape->count) > large_area;
        bool done;
        if (!subtract_occluder(self, part, seen.occluder, is_large ? 0.25 : 1, &done))
            return false;
        if (done)
            return true;
    }
    if (!part->has_boundaries) {
        if (!find_boundaries(&self->target, shape, &self->boundaries))
            return false;
        part->boundary_count = self->boundaries.count - part->first_boundary;
        part->has_boundaries = true;
    }
    if (part->boundary_count)
        return split_by_boundaries(self, part);
    self->lost_some |= !seen.shows;
    return !seen.shows ||
           clv_face_fragments_add(self->context, self->visible,
                                  (clv_face_fragment){face, seen.depth_layer, 0, shape->count},
                                  shape->corners);
}

// Moves the boundaries of the cells from `first_cell` on down to `to`, over those of the cell that
// they came from. Kept, they would add up to the square of their number along a run of uneven
// splits.
static void drop_spent_boundaries(split_worker *self, size_t first_cell, size_t to)
{
    size_t from = first_cell < self->cells.count ? self->cells.items[first_cell].first_boundary
                                                 : self->boundaries.count;
    assert(to <= from && from <= self->boundaries.count);
    if (from < self->boundaries.count)
        memmove(self->boundaries.items + to, self->boundaries.items + from,
                (self->boundaries.count - from) * sizeof *self->boundaries.items);
    self->boundaries.count -= from - to;
    for (size_t i = first_cell; i < self->cells.count; i++)
        self->cells.items[i].first_boundary -= from - to;
}

// Puts a face back together if its fragments, from `first` on, turn out to be all alike.
static bool rejoin(split_worker *self, size_t first, const clv_screen_polygon *whole)
{
    clv_face_fragments *visible = self->visible;
    if (self->lost_some || visible->fragments.count < first + 2)
        return true;
    clv_face_fragment fragment = visible->fragments.items[first];
    for (size_t i = first; i < visible->fragments.count; i++)
        if (visible->fragments.items[i].depth_layer != fragment.depth_layer)
            return true;
    visible->fragments.count = first;
    visible->corners.count = fragment.first_corner;
    fragment.corner_count = whole->count;
    return clv_face_fragments_add(self->context, visible, fragment, whole->corners);
}

static bool is_over_limit(const split_job *job, uint64_t more_steps, uint64_t more_pieces)
{
    return job->steps + more_steps > job->step_limit ||
           job->pieces + more_pieces > job->piece_limit;
}

static bool split_face(split_job *job, split_worker *self, uint32_t index)
{
    const clv_visibility *visibility = job->visibility;
    const clv_face *face = &visibility->scene.faces.items[index];
    bool comes_first = face->kind == CLV_FACE_SURFACE && face->opaque &&
                       !visibility->hides_translucent[face->item];
    self->target = (occlusion_query){visibility, face, !comes_first, 0};
    self->lost_some = false;
    self->cells.count = self->boundaries.count = 0;
    face_cell whole = {.shape.count = face->corner_count};
    memcpy(whole.shape.corners, clv_face_corners(&visibility->scene, face),
           face->corner_count * sizeof(clv_vec3));
    size_t first = self->visible->fragments.count;
    size_t most_boundaries = clv_overlap_fragment_limit(visibility->scene.faces.count);
    bool ok;
    for (face_cell part = whole;; part = self->cells.items[--self->cells.count]) {
        size_t waiting = self->cells.count;
        ok = classify(self, &part, index);
        if (!ok || !self->cells.count)
            break;
        drop_spent_boundaries(self, waiting, part.first_boundary);
        if (self->boundaries.count > most_boundaries)
            self->target.steps += job->step_limit;
        size_t made = self->visible->fragments.count - first;
        if (self->target.steps > job->face_step_limit || made > job->face_piece_limit ||
            is_over_limit(job, self->target.steps, made))
            break;
    }
    // Each contour of a translucent surface has to be matched and trapped, like a cut.
    size_t made = self->visible->fragments.count - first;
    if (made && !face->opaque && face->kind == CLV_FACE_SURFACE)
        made += (size_t)__builtin_popcount(visibility->contours[index]);
    job->steps += CLV_MIN(self->target.steps, job->face_step_limit);
    job->pieces += CLV_MIN(made, job->face_piece_limit);
    return ok && rejoin(self, first, &whole.shape);
}

// A batch is of faces that lie together in the picture, and so mostly behind the same others.
static void split_batch(void *data, size_t batch, int worker_index)
{
    split_job *job = data;
    const clv_projected_scene *scene = &job->visibility->scene;
    split_worker *self = &job->workers[worker_index];
    self->context = scene->context;
    self->visible = &job->batches[batch];
    double done = (job->opaque + (double)batch / (double)job->batch_count) / 2;
    if (job->stride == 1 && !job->cancelled &&
        !clv_progress(scene->context, "finding what shows", done))
        job->cancelled = true;
    size_t end = CLV_MIN((batch + 1) * FACES_A_BATCH, scene->faces.count);
    for (size_t i = batch * FACES_A_BATCH; i < end; i++) {
        if (job->out_of_memory || job->cancelled || is_over_limit(job, 0, 0))
            return;
        uint32_t index = scene->index.order[i];
        const clv_face *face = &scene->faces.items[index];
        if (index % job->stride == 0 && face->kind != CLV_FACE_LINE &&
            face->opaque == job->opaque && !split_face(job, self, index))
            job->out_of_memory = true;
    }
}

// Splits one face in `stride`, within that share of the limits. False if it does not finish.
static bool split_faces(split_job *job, size_t stride)
{
    size_t face_count = job->visibility->scene.faces.count;
    job->stride = stride;
    job->step_limit = clv_overlap_step_limit(face_count) / stride;
    job->face_step_limit = stride > 1 ? job->step_limit / TRIAL_VOTES : UINT64_MAX;
    job->piece_limit = (LEAST_PIECES + PIECES_A_FOUR_FACES * (uint64_t)face_count / 4) / stride;
    job->face_piece_limit = stride > 1 ? job->piece_limit / TRIAL_VOTES : UINT64_MAX;
    job->steps = job->pieces = 0;
    for (size_t i = 0; i < job->batch_count; i++)
        job->batches[i].fragments.count = job->batches[i].corners.count = 0;
    // The translucent faces go first, since they tell which opaque ones hide any.
    for (int round = 0; round < 2; round++) {
        job->opaque = round;
        clv_parallel_for(job->visibility->context, job->batch_count, split_batch, job);
    }
    return !job->out_of_memory && !job->cancelled && !is_over_limit(job, 0, 0);
}

// Where the next of a face's fragments goes, and its corners.
typedef struct fragment_place {
    uint32_t fragment, corner;
} fragment_place;

// Lists the fragments in the order of their faces, by a counting sort, and frees the batches.
static bool gather_fragments(const split_job *job, fragment_place *places)
{
    clv_visibility *visibility = job->visibility;
    clv_face_fragments *all = &visibility->visible;
    size_t fragment_count = 0, corner_count = 0;
    for (size_t i = 0; i < job->batch_count; i++) {
        const clv_face_fragments *batch = &job->batches[i];
        for (size_t k = 0; k < batch->fragments.count; k++) {
            const clv_face_fragment *fragment = &batch->fragments.items[k];
            places[fragment->face + 1].fragment++;
            places[fragment->face + 1].corner += fragment->corner_count;
        }
        fragment_count += batch->fragments.count;
        corner_count += batch->corners.count;
    }
    if (corner_count >= CLV_NONE ||
        !clv_array_resize(visibility->context, &all->fragments, fragment_count) ||
        !clv_array_resize(visibility->context, &all->corners, corner_count))
        return false;
    for (size_t i = 0; i < visibility->scene.faces.count; i++) {
        places[i + 1].fragment += places[i].fragment;
        places[i + 1].corner += places[i].corner;
    }
    for (size_t i = 0; i < job->batch_count; i++) {
        clv_face_fragments *batch = &job->batches[i];
        for (size_t k = 0; k < batch->fragments.count; k++) {
            clv_face_fragment fragment = batch->fragments.items[k];
            fragment_place *place = &places[fragment.face];
            memcpy(all->corners.items + place->corner, clv_face_fragment_corners(batch, &fragment),
                   fragment.corner_count * sizeof(clv_vec3));
            fragment.first_corner = place->corner;
            place->corner += fragment.corner_count;
            all->fragments.items[place->fragment++] = fragment;
        }
        clv_face_fragments_free(visibility->context, batch);
    }
    return true;
}

bool clv_remove_hidden_surfaces(clv_visibility *visibility, clv_error *error)
{
    clv_context *context = visibility->context;
    size_t face_count = visibility->scene.faces.count,
           worker_count = (size_t)clv_thread_count(context);
    split_job job = {.visibility = visibility,
                     .workers = clv_alloc_zero(context, worker_count, sizeof *job.workers),
                     .batch_count = (face_count + FACES_A_BATCH - 1) / FACES_A_BATCH};
    job.batches = clv_alloc_zero(context, job.batch_count, sizeof *job.batches);
    visibility->hides_translucent = clv_alloc_zero(context, visibility->scene.items.count,
                                                   sizeof *visibility->hides_translucent);
    bool has_memory = job.workers && job.batches && visibility->hides_translucent;
    visibility->is_depth_sorted =
        has_memory && !(split_faces(&job, TRIAL_STRIDE) && split_faces(&job, 1));
    bool ok = ((has_memory && !job.out_of_memory) || clv_fail_memory(error)) &&
              (!job.cancelled || clv_fail(error, CLV_ERROR_CANCELLED, "cancelled"));
    if (ok && !visibility->is_depth_sorted) {
        fragment_place *places = clv_alloc_zero(context, face_count + 1, sizeof *places);
        ok = (places && gather_fragments(&job, places)) || clv_fail_memory(error);
        clv_free(context, places);
    }
    for (size_t i = 0; job.batches && i < job.batch_count; i++)
        clv_face_fragments_free(context, &job.batches[i]);
    for (size_t i = 0; job.workers && i < worker_count; i++) {
        clv_array_free(context, &job.workers[i].cells);
        clv_array_free(context, &job.workers[i].boundaries);
    }
    clv_free(context, job.workers);
    clv_free(context, job.batches);
    return ok;
}
