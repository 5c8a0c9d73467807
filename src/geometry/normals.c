// Vertex normals, with faces weighted by their angle at the corner (Thuermer and Wuethrich, 1998),
// so that a normal does not depend on how polygons were triangulated.
//
// A point is the first vertex at a position. Most points are smooth: every face there is close to
// their mean, which serves them all. At the rest, the fan of corners is divided into smoothing
// groups. Points are dealt into batches, and one thread does all that a batch needs, in memory that
// stays in its cache. A face that reaches into several batches is measured in each.
#include "geometry/normals.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/sort.h"
#include "geometry/weld.h"

#include <assert.h>

enum {
    BATCH_BITS = 13,
    BATCH_POINTS = 1 << BATCH_BITS,
    LEAST_SLICE = 32768, // Of the triangles that one thread sorts into batches.
    // An edge with more faces than this is sharp, since comparing them in pairs would be quadratic.
    MAX_FACES_AT_EDGE = 8,
};

// Normals are summed as integers, whose sum is the same in any order.
#define FIXED_ONE 0x1p32

// In place of a copy's index: the vertex itself took the normal.
#define ORIGINAL (CLV_NONE - 1)

typedef struct normal_sum {
    int64_t x, y, z;
} normal_sum;

// A corner of a batch is 4 times the index of its face, plus its place in that.
typedef struct measured_face {
    clv_vec3f normal; // Zero if it has no area.
    float angles[3];
    uint32_t points[3];
    uint32_t next_corners[3]; // At the same point, or CLV_NONE.
} measured_face;

typedef struct batch_point {
    normal_sum sum;
    clv_vec3f mean;
    uint32_t first_corner;
    bool is_smooth;
} batch_point;

// One corner of the fan at a point.
typedef struct fan_corner {
    clv_vec3 normal;
    uint32_t corner;
    uint32_t ends[2]; // The points at the far ends of its two edges.
    uint32_t parent;  // Towards the corner that stands for its group, which is the group's first.
    uint32_t next_member, last_member;
} fan_corner;

// One thread's memory.
typedef struct normal_scratch {
    CLV_ARRAY(measured_face) faces;
    CLV_ARRAY(batch_point) points; // With one more, for the corners that lie outside the batch.
    CLV_ARRAY(fan_corner) fan;
    CLV_ARRAY(uint64_t) edges;
} normal_scratch;

typedef struct vertex_copy {
    uint32_t source;
    clv_vec3f normal;
} vertex_copy;

// A corner that is to use one of its batch's copies.
typedef struct corner_move {
    uint32_t triangle, place, copy;
} corner_move;

typedef struct point_batch {
    uint32_t first_point, point_count;
    const uint32_t *triangles; // Those with a corner at one of its points, in order.
    size_t triangle_count;
    CLV_ARRAY(vertex_copy) copies;
    CLV_ARRAY(corner_move) moves;
    uint32_t first_copy; // Among the geometry's vertices.
} point_batch;

typedef struct normal_maker {
    clv_context *context;
    clv_geometry *geometry;
    double min_cosine, min_smooth_cosine;
    uint32_t *points; // Of each vertex. NULL if each is a point.
    uint32_t *latest; // What each vertex last gave a corner: CLV_NONE, ORIGINAL or a copy.
    point_batch *batches;
    size_t batch_count, slice_count;
    size_t *cursors;           // By slice and then batch, into `lists`.
    uint32_t *lists;           // The triangles of all batches.
    normal_scratch *scratches; // One a thread.
    atomic_bool failed;
} normal_maker;

static bool is_zero(clv_vec3f normal)
{
    return (normal.x == 0) & (normal.y == 0) & (normal.z == 0);
}

static uint32_t point_of(const normal_maker *job, uint32_t vertex)
{
    return job->points ? job->points[vertex] : vertex;
}

// Listing each batch's triangles, by a counting sort ----------------------------------------------

// Counts a slice's triangles or, once there are lists, puts them there.
static void scatter_slice(void *data, size_t slice, int worker)
{
    (void)worker;
    const normal_maker *job = data;
    size_t count = job->geometry->triangle_count, end = count * (slice + 1) / job->slice_count;
    size_t *cursors = job->cursors + slice * job->batch_count;
    uint32_t *lists = job->lists;
    for (size_t i = count * slice / job->slice_count; i < end; i++) {
        const uint32_t *corners = job->geometry->triangles[i].corners;
        uint32_t a = point_of(job, corners[0]) >> BATCH_BITS,
                 b = point_of(job, corners[1]) >> BATCH_BITS,
                 c = point_of(job, corners[2]) >> BATCH_BITS;
        // A batch that comes again gets the same place again, so no branch is needed.
        size_t places[3] = {cursors[a], cursors[b], cursors[c]};
        cursors[a] = places[0] + 1;
        cursors[b] = places[1] + 1;
        cursors[c] = places[2] + 1;
        if (lists)
            lists[places[0]] = lists[places[1]] = lists[places[2]] = (uint32_t)i;
    }
}

static bool list_triangles(normal_maker *job)
{
    clv_parallel_for(job->context, job->slice_count, scatter_slice, job);
    size_t total = 0;
    for (size_t i = 0; i < job->batch_count; i++)
        for (size_t slice = 0; slice < job->slice_count; slice++) {
            size_t *cursor = &job->cursors[slice * job->batch_count + i], count = *cursor;
            *cursor = total;
            total += count;
            job->batches[i].triangle_count += count;
        }
    job->lists = clv_alloc(job->context, total, sizeof *job->lists);
    if (!job->lists)
        return false;
    for (size_t i = 0; i < job->batch_count; i++) {
        point_batch *batch = &job->batches[i];
        batch->first_point = (uint32_t)i * BATCH_POINTS;
        batch->point_count =
            CLV_MIN(BATCH_POINTS, job->geometry->vertex_count - batch->first_point);
        batch->triangles = job->lists + job->cursors[i];
    }
    clv_parallel_for(job->context, job->slice_count, scatter_slice, job);
    return true;
}

// Measuring faces, two at a time ------------------------------------------------------------------

typedef double double2 __attribute__((vector_size(2 * sizeof(double))));
typedef uint64_t bits2 __attribute__((vector_size(sizeof(double2))));

typedef struct vector_pair {
    double2 x, y, z;
} vector_pair;

static inline vector_pair pair_sub(vector_pair a, vector_pair b)
{
    return (vector_pair){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double2 pair_dot(vector_pair a, vector_pair b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector_pair pair_cross(vector_pair a, vector_pair b)
{
    return (vector_pair){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// From a positive multiple of its sine and cosine, in radians, by formula 4.4.47 of Abramowitz and
// Stegun. It is never quite 0, so that even a sliver's normal survives rounding.
static inline double2 angle_of(double2 sine, double2 cosine)
{
    const uint64_t sign = 1ULL << 63;
    double2 size = (double2)((bits2)cosine & ~sign), x = (sine - size) / (sine + size), q = x * x;
    double2 past_45 =
        x * (0.9998660 + q * (-0.3302995 + q * (0.1801410 + q * (-0.0851330 + q * 0.0208351))));
    return CLV_PI / 2 + 1e-4 -
           (double2)(((bits2)(CLV_PI / 4 - past_45) & ~sign) | ((bits2)cosine & sign));
}

static inline void measure_pair(const normal_maker *job, const uint32_t *first,
                                const uint32_t *second, measured_face faces[2])
{
    vector_pair at[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        clv_vec3f a = job->geometry->positions[first[k]], b = job->geometry->positions[second[k]];
        at[k] = (vector_pair){{a.x, b.x}, {a.y, b.y}, {a.z, b.z}};
        faces[0].points[k] = point_of(job, first[k]);
        faces[1].points[k] = point_of(job, second[k]);
    }
    vector_pair ab = pair_sub(at[1], at[0]), bc = pair_sub(at[2], at[1]),
                ac = pair_sub(at[2], at[0]), area = pair_cross(ab, ac);
    double2 square = pair_dot(area, area), sine = {sqrt(square[0]), sqrt(square[1])};
    sine += (double2)((bits2)(sine == 0) & (bits2)(double2){1, 1}); // Its normal is then 0.
    double2 scale = 1 / sine;
    const double2 results[] = {area.x * scale,
                               area.y * scale,
                               area.z * scale,
                               angle_of(sine, pair_dot(ab, ac)),
                               angle_of(sine, -pair_dot(ab, bc)),
                               angle_of(sine, pair_dot(ac, bc))};
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        faces[i].normal =
            (clv_vec3f){(float)results[0][i], (float)results[1][i], (float)results[2][i]};
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
            faces[i].angles[k] = (float)results[3 + k][i];
    }
}

// `faces` has room for one more than the batch has.
static void measure_faces(const normal_maker *job, const point_batch *batch, measured_face *faces)
{
    const clv_triangle *triangles = job->geometry->triangles;
    for (size_t i = 0, count = batch->triangle_count; i < count; i += 2)
        measure_pair(job, triangles[batch->triangles[i]].corners,
                     triangles[batch->triangles[CLV_MIN(i + 1, count - 1)]].corners, faces + i);
}

// The mean at each point --------------------------------------------------------------------------

static inline void add_share(normal_sum *sum, clv_vec3 normal, float angle)
{
    clv_vec3 share = clv_scale(normal, angle * FIXED_ONE);
    sum->x += (int64_t)share.x;
    sum->y += (int64_t)share.y;
    sum->z += (int64_t)share.z;
}

// Faces that have no area, or that cancel each other, get some normal too.
static inline clv_vec3f mean_of(normal_sum sum)
{
    clv_vec3 total = {(double)sum.x, (double)sum.y, (double)sum.z};
    return sum.x | sum.y | sum.z ? clv_narrow(clv_normalize(total)) : (clv_vec3f){0, 0, 1};
}

static void find_means(const normal_maker *job, const point_batch *batch,
                       const normal_scratch *scratch)
{
    batch_point *points = scratch->points.items;
    measured_face *faces = scratch->faces.items;
    uint32_t first = batch->first_point, count = batch->point_count;
    uint32_t face_count = (uint32_t)batch->triangle_count;
    for (uint32_t i = 0; i <= count; i++)
        points[i] = (batch_point){.first_corner = CLV_NONE, .is_smooth = true};
    for (uint32_t i = face_count; i-- > 0;) { // Backwards, so that each list of corners rises.
        clv_vec3 normal = clv_widen(faces[i].normal);
        points[count].sum = (normal_sum){0}; // Else it might overflow.
#pragma GCC unroll 3
        for (uint32_t k = 0; k < 3; k++) {
            batch_point *point = &points[CLV_MIN(faces[i].points[k] - first, count)];
            add_share(&point->sum, normal, faces[i].angles[k]);
            faces[i].next_corners[k] = point->first_corner;
            point->first_corner = 4 * i + k;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        points[i].mean = mean_of(points[i].sum);
    double least = job->min_smooth_cosine;
    for (uint32_t i = 0; i < face_count; i++) {
        if (is_zero(faces[i].normal))
            continue;
        clv_vec3 normal = clv_widen(faces[i].normal);
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            batch_point *point = &points[CLV_MIN(faces[i].points[k] - first, count)];
            point->is_smooth &= clv_dot(normal, clv_widen(point->mean)) >= least;
        }
    }
}

// Smoothing groups, by union-find -----------------------------------------------------------------

static uint32_t group_of(fan_corner *fan, uint32_t index)
{
    while (fan[index].parent != index)
        index = fan[index].parent = fan[fan[index].parent].parent;
    return index;
}

// A face that has no area meets none smoothly.
static inline bool meet_smoothly(const normal_maker *job, const fan_corner *a, const fan_corner *b)
{
    return clv_dot(a->normal, b->normal) >= job->min_cosine;
}

static void join_groups(fan_corner *fan, uint32_t a, uint32_t b)
{
    a = group_of(fan, a);
    b = group_of(fan, b);
    fan[CLV_MAX(a, b)].parent = CLV_MIN(a, b);
}

// Sorts the edges by their far ends, and tries the pairs of faces at each.
static bool group_large_fan(const normal_maker *job, normal_scratch *scratch)
{
    fan_corner *fan = scratch->fan.items;
    if (!clv_array_reserve(job->context, &scratch->edges, 4 * scratch->fan.count))
        return false;
    uint64_t *edges = scratch->edges.items;
    size_t count = 0;
    for (uint32_t i = 0; i < scratch->fan.count; i++)
        for (int k = 0; k < 2 && !isnan(fan[i].normal.x); k++)
            edges[count++] = clv_keyed(fan[i].ends[k], i);
    clv_sort_keyed(edges, edges + count, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && edges[end] >> 32 == edges[first] >> 32)
            end++;
        for (size_t i = first; i < end && end - first <= MAX_FACES_AT_EDGE; i++)
            for (size_t k = first; k < i; k++)
                if (meet_smoothly(job, &fan[(uint32_t)edges[i]], &fan[(uint32_t)edges[k]]))
                    join_groups(fan, (uint32_t)edges[i], (uint32_t)edges[k]);
    }
    return true;
}

// The same for a fan too small to have a crowded edge, as nearly all are. Trying every pair, with
// groups as sets of bits, has far fewer branches to mispredict.
static void group_small_fan(const normal_maker *job, fan_corner *fan, uint32_t count)
{
    const uint64_t each_byte = 0x0101010101010101U;
    uint64_t groups = 0; // Byte i is the set of corners in the group of corner i.
    for (uint32_t i = 0; i < count; i++) {
        uint64_t group = 1U << i;
        uint32_t a = fan[i].ends[0], b = fan[i].ends[1];
        for (uint32_t k = 0; k < i; k++) {
            const uint32_t *ends = fan[k].ends;
            bool joins = ((a == ends[0]) | (a == ends[1]) | (b == ends[0]) | (b == ends[1])) &
                         meet_smoothly(job, &fan[i], &fan[k]);
            group |= groups >> 8 * k & -(uint64_t)joins & 0xFF;
        }
        // Spreads bit k of the set over byte k.
        uint64_t members = ((group * each_byte & 0x8040201008040201U) + 0x7F * each_byte) >> 7;
        groups |= (members & each_byte) * group;
    }
    for (uint32_t i = 0; i < count; i++)
        fan[i].parent = (uint32_t)__builtin_ctzll(groups >> 8 * i);
}

static bool gather_fan(const normal_maker *job, normal_scratch *scratch, uint32_t corner)
{
    static const uint8_t others[3][2] = {{1, 2}, {2, 0}, {0, 1}};
    for (scratch->fan.count = 0; corner != CLV_NONE;) {
        const measured_face *face = &scratch->faces.items[corner / 4];
        uint32_t k = corner % 4, index = (uint32_t)scratch->fan.count;
        if (!clv_array_resize(job->context, &scratch->fan, index + 1))
            return false;
        fan_corner *added = &scratch->fan.items[index];
        *added = (fan_corner){clv_widen(face->normal),
                              corner,
                              {face->points[others[k][0]], face->points[others[k][1]]},
                              index,
                              CLV_NONE,
                              index};
        if (is_zero(face->normal))
            added->normal.x = NAN; // So that it joins no group.
        corner = face->next_corners[k];
    }
    return true;
}

// Giving normals to vertices ----------------------------------------------------------------------

// A vertex takes the first normal that one of its corners needs, and a copy takes each other.
static bool give_normal(const normal_maker *job, point_batch *batch, uint32_t corner,
                        clv_vec3f normal)
{
    corner_move move = {batch->triangles[corner / 4], corner % 4, 0};
    uint32_t vertex = job->geometry->triangles[move.triangle].corners[move.place];
    clv_vec3f *own = &job->geometry->normals[vertex];
    uint32_t *latest = &job->latest[vertex];
    if (*latest == CLV_NONE) {
        if (is_zero(*own)) { // Else the caller gave it, and it stays.
            *own = normal;
            *latest = ORIGINAL;
        }
        return true;
    }
    clv_vec3f had = *latest == ORIGINAL ? *own : batch->copies.items[*latest].normal;
    if (had.x != normal.x || had.y != normal.y || had.z != normal.z) {
        *latest = (uint32_t)batch->copies.count;
        if (!clv_array_push(job->context, &batch->copies, (vertex_copy){vertex, normal}))
            return false;
    }
    move.copy = *latest;
    return *latest == ORIGINAL || clv_array_push(job->context, &batch->moves, move);
}

static bool give_group_normals(const normal_maker *job, point_batch *batch,
                               const normal_scratch *scratch)
{
    fan_corner *fan = scratch->fan.items;
    for (uint32_t i = 0; i < scratch->fan.count; i++) {
        fan_corner *first = &fan[group_of(fan, i)];
        if (first != &fan[i])
            first->last_member = fan[first->last_member].next_member = i;
    }
    for (uint32_t i = 0; i < scratch->fan.count; i++) {
        if (fan[i].parent != i)
            continue;
        normal_sum sum = {0};
        for (uint32_t k = i; k != CLV_NONE; k = fan[k].next_member) {
            const measured_face *face = &scratch->faces.items[fan[k].corner / 4];
            add_share(&sum, clv_widen(face->normal), face->angles[fan[k].corner % 4]);
        }
        clv_vec3f normal = mean_of(sum);
        for (uint32_t k = i; k != CLV_NONE; k = fan[k].next_member)
            if (!give_normal(job, batch, fan[k].corner, normal))
                return false;
    }
    return true;
}

static bool is_one_group(const normal_scratch *scratch)
{
    uint32_t parents = 0;
    for (size_t i = 0; i < scratch->fan.count; i++)
        parents |= scratch->fan.items[i].parent;
    return parents == 0;
}

// A point whose faces all prove to be one group is smooth after all.
static bool split_at_creases(const normal_maker *job, point_batch *batch, normal_scratch *scratch,
                             batch_point *point)
{
    if (!gather_fan(job, scratch, point->first_corner))
        return false;
    if (scratch->fan.count <= MAX_FACES_AT_EDGE)
        group_small_fan(job, scratch->fan.items, (uint32_t)scratch->fan.count);
    else if (!group_large_fan(job, scratch))
        return false;
    point->is_smooth = is_one_group(scratch);
    return point->is_smooth || give_group_normals(job, batch, scratch);
}

// To the vertices that have no normal by now.
static void give_means(const normal_maker *job, const point_batch *batch, const batch_point *points)
{
    clv_vec3f *normals = job->geometry->normals;
    for (uint32_t i = 0; !job->points && i < batch->point_count; i++)
        if (points[i].is_smooth)
            normals[batch->first_point + i] = points[i].mean;
    for (size_t i = 0; job->points && i < batch->triangle_count; i++)
        for (int k = 0; k < 3; k++) {
            uint32_t vertex = job->geometry->triangles[batch->triangles[i]].corners[k];
            uint32_t point = job->points[vertex] - batch->first_point;
            if (point < batch->point_count && is_zero(normals[vertex]))
                normals[vertex] = points[point].mean;
        }
}

static void smooth_batch(void *data, size_t index, int worker)
{
    normal_maker *job = data;
    // Copies, since the originals share their cache lines with those of other threads.
    point_batch batch = job->batches[index];
    normal_scratch scratch = job->scratches[worker];
    bool ok = clv_array_reserve(job->context, &scratch.faces, batch.triangle_count + 1) &&
              clv_array_reserve(job->context, &scratch.points, batch.point_count + 1);
    if (ok) {
        measure_faces(job, &batch, scratch.faces.items);
        find_means(job, &batch, &scratch);
    }
    for (uint32_t i = 0; ok && i < batch.point_count; i++)
        ok = scratch.points.items[i].is_smooth ||
             split_at_creases(job, &batch, &scratch, &scratch.points.items[i]);
    if (ok)
        give_means(job, &batch, scratch.points.items);
    else
        job->failed = true;
    job->batches[index] = batch;
    job->scratches[worker] = scratch;
}

static void write_copies(void *data, size_t index, int worker)
{
    (void)worker;
    const normal_maker *job = data;
    const point_batch *batch = &job->batches[index];
    const clv_geometry *geometry = job->geometry;
    for (size_t i = 0; i < batch->copies.count; i++) {
        const vertex_copy *copy = &batch->copies.items[i];
#pragma GCC unroll 32
        for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
            if (geometry->attributes[attribute])
                memcpy(clv_vertex_value(geometry->attributes, attribute, batch->first_copy + i),
                       clv_vertex_value(geometry->attributes, attribute, copy->source),
                       clv_attribute_size(attribute));
        geometry->normals[batch->first_copy + i] = copy->normal;
    }
    for (size_t i = 0; i < batch->moves.count; i++) {
        corner_move move = batch->moves.items[i];
        geometry->triangles[move.triangle].corners[move.place] = batch->first_copy + move.copy;
    }
}

static bool append_copies(normal_maker *job)
{
    clv_geometry *geometry = job->geometry;
    for (size_t i = 0; i < job->batch_count; i++) {
        job->batches[i].first_copy = geometry->vertex_count;
        geometry->vertex_count += (uint32_t)job->batches[i].copies.count;
    }
    assert(geometry->vertex_count <= (size_t)3 * geometry->triangle_count);
    if (!clv_vertices_resize(job->context, geometry->attributes,
                             clv_vertices_attributes(geometry->attributes), geometry->vertex_count))
        return false;
    clv_parallel_for(job->context, job->batch_count, write_copies, job);
    return true;
}

// The steps in turn -------------------------------------------------------------------------------

static bool find_points(normal_maker *job)
{
    clv_geometry *geometry = job->geometry;
    const clv_attribute_set positions = clv_attribute_bit(CLV_POSITIONS);
    clv_attribute_set compared = clv_vertices_attributes(geometry->attributes);
    if (!clv_weld(job->context, geometry, compared))
        return false;
    if (!geometry->normals) {
        geometry->normals = clv_alloc_zero(job->context, geometry->vertex_count, sizeof(clv_vec3f));
        if (!geometry->normals)
            return false;
    }
    if (compared == positions)
        return true;
    job->points = clv_alloc(job->context, geometry->vertex_count, sizeof *job->points);
    return job->points && clv_find_equal_vertices(job->context, geometry, positions, job->points);
}

static bool smooth_batches(normal_maker *job)
{
    clv_context *context = job->context;
    size_t vertex_count = job->geometry->vertex_count, threads = (size_t)clv_thread_count(context);
    job->batch_count = (vertex_count + BATCH_POINTS - 1) / BATCH_POINTS;
    job->slice_count = CLV_MIN(threads, job->geometry->triangle_count / LEAST_SLICE + 1);
    job->batches = clv_alloc_zero(context, job->batch_count, sizeof *job->batches);
    job->cursors = clv_alloc_zero(context, job->batch_count * job->slice_count, sizeof(size_t));
    job->scratches = clv_alloc_zero(context, threads, sizeof *job->scratches);
    job->latest = clv_alloc(context, vertex_count, sizeof *job->latest);
    if (!job->batches || !job->cursors || !job->scratches || !job->latest || !list_triangles(job))
        return false;
    memset(job->latest, 0xFF, vertex_count * sizeof *job->latest);
    clv_parallel_for(context, job->batch_count, smooth_batch, job);
    return !job->failed;
}

static void free_maker(const normal_maker *job)
{
    clv_context *context = job->context;
    for (size_t i = 0; job->batches && i < job->batch_count; i++) {
        clv_free(context, job->batches[i].copies.items);
        clv_free(context, job->batches[i].moves.items);
    }
    for (int i = 0; job->scratches && i < clv_thread_count(context); i++) {
        clv_free(context, job->scratches[i].faces.items);
        clv_free(context, job->scratches[i].points.items);
        clv_free(context, job->scratches[i].fan.items);
        clv_free(context, job->scratches[i].edges.items);
    }
    const void *arrays[] = {job->points,  job->latest, job->batches,
                            job->cursors, job->lists,  job->scratches};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
}

bool clv_make_normals(clv_context *context, clv_geometry *geometry, double crease_angle)
{
    // The allowance keeps an edge of exactly the crease angle smooth, though normals are floats.
    normal_maker job = {.context = context,
                        .geometry = geometry,
                        .min_cosine = clv_cos_degrees(crease_angle) - 1e-6,
                        .min_smooth_cosine = clv_cos_degrees(crease_angle / 2) - 2e-7};
    bool ok = find_points(&job) && smooth_batches(&job) && append_copies(&job);
    free_maker(&job);
    return ok;
}
