// The edges that cutting planes make across triangles on the screen.
//
// An edge depends on the triangle and the plane alone. So the fragments on its two sides get the
// same one, as the start of the spans of one and as the end of the other's, and every sample of the
// triangle goes to exactly one of them.
#ifndef CLV_RASTER_KERNEL_CUTS_H
#define CLV_RASTER_KERNEL_CUTS_H

#include "raster/cut.h"
#include "raster/kernel/edges.h"

typedef struct planes {
    points normal;
    floats offset;
} planes;

INLINE planes in_all_lanes(const clv_clip_plane *clip)
{
    return (planes){all_points(clv_narrow(clip->plane.normal)),
                    all_floats((float)clip->plane.offset)};
}

// Where the triangles reach past a clip plane, on each side.
typedef struct reaches {
    ints front, back;
} reaches;

INLINE reaches reaches_of(const shapes *shape, const clv_clip_plane *clip)
{
    planes plane = in_all_lanes(clip);
    reaches found = {{0}, {0}};
    for (int corner = 0; corner < 3; corner++) {
        floats distance = dot(plane.normal, shape->position[corner]) + plane.offset;
        found.front |= distance > (float)clip->epsilon;
        found.back |= distance < (float)-clip->epsilon;
    }
    return found;
}

static lane_set within_clip_planes(const clv_batch *batch, const shapes *shape)
{
    lane_set kept = ALL_LANES;
    for (uint32_t i = 0; i < batch->clip_plane_count; i++) {
        const clv_clip_plane *clip = &batch->clip_planes[i];
        reaches found = reaches_of(shape, clip);
        lane_set within = clip->keeps_within ? ~lanes_of(found.front | found.back) : 0;
        kept &= within | lanes_of(clip->keeps_back ? found.back : found.front);
    }
    return kept;
}

// LANES triangles, with what all their cuts have in common.
typedef struct cutting {
    doubles x[HALVES], to_first_row[HALVES], dx[2][HALVES], dy[2][HALVES], area[HALVES];
    floats corner_x[3], corner_y[3];
    points eye;
    floats grazing; // The eye's distance from a plane, under which that is seen almost edge-on.
    clv_tile *tile;
    shapes *shape;
    uint32_t first_slot;
    lane_set traced; // The lanes that have had a cut traced, and so have an entry below.
    clv_seen_triangle seen[LANES];
} cutting;

INLINE void start_cutting(cutting *job, clv_tile *tile, uint32_t vector)
{
    const clv_source *source = tile->batch->source;
    const snapped *screen = &tile->shapes[vector].screen;
    job->tile = tile;
    job->traced = 0;
    job->shape = &tile->shapes[vector];
    job->first_slot = vector * LANES;
    CLV_UNROLL
    for (int half = 0; half < HALVES; half++) {
        job->x[half] = widen_half(screen->x[0], half);
        job->to_first_row[half] = widen_half(HALF_PIXEL - screen->y[0], half);
        job->area[half] = area_of(screen, half);
        CLV_UNROLL
        for (int i = 0; i < 2; i++) {
            job->dx[i][half] = widen_half(screen->x[i + 1] - screen->x[0], half);
            job->dy[i][half] = widen_half(screen->y[i + 1] - screen->y[0], half);
        }
    }
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        job->corner_x[corner] = to_floats(screen->x[corner]);
        job->corner_y[corner] = to_floats(screen->y[corner]);
    }
    job->eye = all_points(clv_narrow(source->eye));
    points to_eye =
        minus(job->eye, times(job->shape->position[0], all_floats((float)source->eye_weight)));
    job->grazing = (magnitude(to_eye.x) + magnitude(to_eye.y) + magnitude(to_eye.z)) / 256;
}

// Interpolates the corners' distances from the plane across the snapped triangle. Every sample that
// this gives to a fragment lies within a snap of the fragment's true shape, and so in its box.
INLINE void interpolate_cut(const cutting *job, const floats values[3], ints keeps_back,
                            size_t edge)
{
    cut_edges *to = &job->tile->cuts;
    const double_bits sign_bit = (double_bits)all_doubles(-0.0);
    doubles signs[HALVES];
    CLV_UNROLL
    for (int half = 0; half < HALVES; half++) {
        doubles rise[2] = {widen_float_half(values[1] - values[0], half),
                           widen_float_half(values[2] - values[0], half)};
        // The value, times the area, is a (x - x0) + b (y - y0) + c.
        doubles a = rise[0] * job->dy[1][half] - rise[1] * job->dy[0][half];
        doubles b = rise[1] * job->dx[0][half] - rise[0] * job->dx[1][half];
        doubles c = widen_float_half(values[0], half) * job->area[half];
        doubles least = (doubles)((double_bits)b & ~sign_bit) * CLV_LEAST_TILT + 1e-200;
        signs[half] = (doubles)(((double_bits)a & sign_bit) | (double_bits)all_doubles(1));
        doubles per_x = -signs[half] / max_doubles((doubles)((double_bits)a & ~sign_bit), least);
        doubles at_first_row = job->x[half] + (c + b * job->to_first_row[half]) * per_x;
        store_half(&to->slope[edge], half, b * per_x);
        store_half(&to->intercept[edge], half,
                   at_first_row / CLV_SUBPIXELS + (CROSSING_SHIFT + 0.5 - CLV_CUT_NUDGE));
    }
    ints front_is_left = (upper_words(signs) > 0) ^ job->shape->screen.clockwise;
    store_ints(&to->role[edge], role_of(front_is_left ^ keeps_back));
}

static const clv_seen_triangle *seen_triangle(cutting *job, int lane)
{
    const shapes *shape = job->shape;
    clv_seen_triangle *seen = &job->seen[lane];
    if (job->traced >> lane & 1)
        return seen;
    job->traced |= (lane_set)1 << lane;
    for (int i = 0; i < 3; i++) {
        seen->corners[i] = point_in_lane(&shape->position[i], lane);
        seen->snapped[i] = (clv_snapped){shape->screen.x[i][lane], shape->screen.y[i][lane]};
    }
    seen->weights = clv_weights_of(job->tile->batch->source, seen->corners, 0, 0);
    seen->clipped = shape->clipped >> lane & 1;
    return seen;
}

// A clipped triangle has many fragments, most of them far from the tile. Once a box is empty, no
// more of its cuts are needed.
static void trace_cuts(cutting *job, const planes *plane, ints keeps_back, lane_set lanes,
                       size_t edge)
{
    cut_edges *to = &job->tile->cuts;
    for (; lanes; lanes &= lanes - 1) {
        int lane = first_of(lanes);
        clv_rect box = box_in_lane(&job->shape->box, lane);
        clv_plane own = {point_in_lane(&plane->normal, lane), plane->offset[lane]};
        clv_cut_line line;
        if (clv_rect_is_empty(box) ||
            !clv_trace_cut(job->tile->batch->source, seen_triangle(job, lane), own, &line))
            continue;
        bool keeps_right = line.front_is_left == (keeps_back[lane] != 0);
        to->slope[edge + lane] = line.slope;
        to->intercept[edge + lane] = line.intercept + CROSSING_SHIFT;
        to->role[edge + lane] = keeps_right ? STARTS_SPANS : ENDS_SPANS;
        if (job->shape->clipped >> lane & 1)
            set_box_in_lane(&job->shape->box, lane, clv_narrow_to_cut(box, line, keeps_right));
    }
}

// Narrows the boxes of some lanes to the part of the triangle where the values are not negative.
INLINE void narrow_box(cutting *job, const floats values[3], ints lanes)
{
    const float far = 2 * CLV_GUARD_BAND * CLV_SUBPIXELS, margin = 8;
    floats left = all_floats(far), top = left, right = -left, bottom = right;
    CLV_UNROLL
    for (int from = 0; from < 3; from++) {
        int to = from == 2 ? 0 : from + 1;
        ints lost = values[from] < 0, uncrossed = ~(lost ^ (values[to] < 0));
        floats share = values[from] / (values[from] - values[to]);
        const floats *x = job->corner_x, *y = job->corner_y;
        // A mask makes a point NaN, which the minimum and the maximum pass over.
        floats point_x[2] = {(floats)((ints)x[from] | lost),
                             (floats)((ints)(x[from] + share * (x[to] - x[from])) | uncrossed)};
        floats point_y[2] = {(floats)((ints)y[from] | lost),
                             (floats)((ints)(y[from] + share * (y[to] - y[from])) | uncrossed)};
        CLV_UNROLL
        for (int i = 0; i < 2; i++) {
            left = min_floats(point_x[i], left);
            top = min_floats(point_y[i], top);
            right = max_floats(point_x[i], right);
            bottom = max_floats(point_y[i], bottom);
        }
    }
    floats spare = pick_floats(lanes, all_floats(margin), all_floats(2 * far));
    job->shape->box =
        overlap(job->shape->box, (boxes){to_ints(left - spare), to_ints(top - spare),
                                         to_ints(right + spare), to_ints(bottom + spare)});
}

INLINE void find_cut(cutting *job, const planes *plane, ints keeps_back, ints lanes,
                     uint32_t number)
{
    size_t edge = (size_t)number * CLV_BATCH_SIZE + job->first_slot;
    floats values[3], kept[3];
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        values[corner] = (dot(plane->normal, job->shape->position[corner]) + plane->offset) *
                         job->shape->inverse_w[corner];
        kept[corner] = negate_where(keeps_back, values[corner]);
    }
    interpolate_cut(job, values, keeps_back, edge);
    float weight = (float)job->tile->batch->source->eye_weight;
    ints grazed = magnitude(dot(plane->normal, job->eye) + plane->offset * weight) < job->grazing;
    ints inexact = grazed | mask_of(job->shape->clipped);
    narrow_box(job, kept, lanes & ~inexact);
    lane_set traced = lanes_of(lanes & inexact);
    if (traced)
        trace_cuts(job, plane, keeps_back, traced, edge);
}

// A live triangle that does not straddle a clip plane gets an edge that keeps all of it.
static void find_clip_plane_cuts(cutting *job, lane_set lanes)
{
    const clv_batch *batch = job->tile->batch;
    for (uint32_t i = 0; i < batch->clip_plane_count; i++) {
        const clv_clip_plane *clip = &batch->clip_planes[i];
        cut_edges *to = &job->tile->cuts;
        reaches found = reaches_of(job->shape, clip);
        lane_set straddling = lanes & lanes_of(found.front & found.back);
        planes plane = in_all_lanes(clip);
        if (straddling)
            find_cut(job, &plane, all_ints(-clip->keeps_back), mask_of(straddling), i);
        for (lane_set whole = lanes & ~straddling; whole; whole &= whole - 1) {
            uint32_t edge = i * CLV_BATCH_SIZE + job->first_slot + (uint32_t)first_of(whole);
            to->slope[edge] = to->intercept[edge] = 0;
            to->role[edge] = STARTS_SPANS;
        }
    }
}

// Where each slot's cuts start, and how many it has.
static void load_cut_ranges(clv_tile *tile)
{
    const clv_batch *batch = tile->batch;
    if (batch->whole) {
        memset(tile->cut_counts, 0, sizeof tile->cut_counts);
        return;
    }
    const clv_fragment *fragments = batch->source->fragments;
    for (uint32_t first = 0; first < batch->count; first += LANES) {
        words columns[4]; // Of a fragment and the next.
        load_columns(fragments, sizeof *fragments, &batch->primitives[first], columns);
        store_ints(&tile->first_cuts[first], (ints)columns[1]);
        store_ints(&tile->cut_counts[first], (ints)(columns[3] - columns[1]));
    }
}

// The same cut, by number, of each triangle of a vector that has so many. A task names one: it is
// the vector, plus the number times NEXT_NUMBER.
typedef struct cut_vector {
    VECTOR_ALIGNED uint32_t plane_indices[LANES];
    planes plane;
    ints keeps_back, lanes;
} cut_vector;

enum { NEXT_NUMBER = CLV_BATCH_SIZE, GROUP_TASKS = 16 };

INLINE void load_cuts(const clv_tile *tile, uint32_t task, cut_vector *cuts)
{
    size_t first_slot = (size_t)(task % NEXT_NUMBER) * LANES;
    uint32_t number = task / NEXT_NUMBER;
    ints counts = load_ints(&tile->cut_counts[first_slot]);
    cuts->lanes = counts > (int32_t)(number + tile->batch->clip_plane_count);
    words first = (words)load_ints(&tile->first_cuts[first_slot]);
    words found = gather(tile->batch->source->cuts, (ints)(first + number) & cuts->lanes);
    cuts->keeps_back = (found & 1) != 0;
    store_ints(cuts->plane_indices, (ints)(found >> 1));
}

INLINE void load_planes(const clv_source *source, cut_vector *cuts)
{
    words columns[4];
    load_columns(source->planes, sizeof(clv_planef), cuts->plane_indices, columns);
    cuts->plane =
        (planes){{(floats)columns[0], (floats)columns[1], (floats)columns[2]}, (floats)columns[3]};
}

// In separate loops, the cache misses of a group overlap.
INLINE void find_group_of_cuts(const clv_tile *tile, cutting *jobs, const uint32_t *tasks,
                               size_t count)
{
    cut_vector cuts[GROUP_TASKS];
    for (size_t i = 0; i < count; i++)
        load_cuts(tile, tasks[i], &cuts[i]);
    for (size_t i = 0; i < count; i++)
        load_planes(tile->batch->source, &cuts[i]);
    for (size_t i = 0; i < count; i++)
        find_cut(&jobs[tasks[i] % NEXT_NUMBER], &cuts[i].plane, cuts[i].keeps_back, cuts[i].lanes,
                 tile->batch->clip_plane_count + tasks[i] / NEXT_NUMBER);
}

// Finds the cuts of the live lanes, and narrows their boxes to those. How many a vector has is hard
// to predict, so all are listed first.
static void find_cuts(clv_tile *tile)
{
    const clv_batch *batch = tile->batch;
    uint32_t tasks[BATCH_VECTORS * CLV_MAX_CUTS + LANES], *end = tasks;
    for (uint64_t left = tile->live_vectors; left; left &= left - 1) {
        size_t vector = (size_t)first_of(left);
        uint32_t *counts = &tile->cut_counts[vector * LANES];
        ints count = load_ints(counts) & mask_of(tile->shapes[vector].live);
        store_ints(counts, count + (int32_t)batch->clip_plane_count);
        end = append_run(end, (uint32_t)vector, NEXT_NUMBER,
                         (uint32_t)greatest_lane(to_floats(count)));
    }
    tile->has_cuts = end > tasks || batch->clip_plane_count;
    if (!tile->has_cuts)
        return;
    cutting jobs[BATCH_VECTORS];
    for (uint64_t left = tile->live_vectors; left; left &= left - 1) {
        uint32_t vector = (uint32_t)first_of(left);
        start_cutting(&jobs[vector], tile, vector);
        if (batch->clip_plane_count)
            find_clip_plane_cuts(&jobs[vector], tile->shapes[vector].live);
    }
    for (const uint32_t *first = tasks; first < end; first += GROUP_TASKS)
        find_group_of_cuts(tile, jobs, first, CLV_MIN((size_t)(end - first), GROUP_TASKS));
}

#endif
