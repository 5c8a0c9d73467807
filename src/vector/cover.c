#include "vector/cover.h"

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

clv_sight clv_cover_at(clv_viewer *viewer, clv_vec3 point)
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

uint32_t clv_cover_lines(const clv_viewer *viewer, const clv_face *hider,
                         clv_plane lines[CLV_FLAT_CORNERS + 1])
{
    const clv_vec3 *corners = clv_face_corners(&viewer->figure->sketch, hider);
    uint32_t count = 0;
    bool coplanar;
    if (standing_of(viewer, hider, &coplanar) == BY_DEPTH)
        lines[count++] = line_of_meeting(viewer->face, hider);
    for (uint32_t last = hider->corner_count - 1U, i = 0; i < hider->corner_count; last = i++)
        if (clv_flat_distance(corners[last], corners[i]) > CLV_TOUCHING)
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
        clv_flat_distance(divide.ends[0], divide.ends[1]) < CLV_TOUCHING)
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

bool clv_cover_divides(clv_viewer *viewer, const clv_flat *cell, clv_divides *divides)
{
    const clv_figure *figure = viewer->figure;
    gatherer job;
    job.viewer = viewer;
    job.divides = divides;
    job.wall_count = 0;
    for (uint32_t last = cell->count - 1, i = 0; i < cell->count; last = i++)
        if (clv_flat_distance(cell->corners[last], cell->corners[i]) > 1e-9)
            job.walls[job.wall_count++] =
                clv_flat_inset(clv_flat_line(cell->corners[last], cell->corners[i]), CLV_TOUCHING);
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
