#include "vector/cracks.h"

#include "base/sort.h"

// A crack is narrower than all of these: a share of the longer edge, of the scene, and pixels.
static const double share_of_edge = 0.05, share_of_scene = 1e-3, most_pixels = 2;

// A gap of even width between edges of one length is meant to be there, unless it is this much
// narrower still.
static const double share_of_slit = 0.1;

static const double least_parallel_cosine = 0.9;

// Past so many for one edge, as at the hub of a fan, the rest of it is taken for a border.
enum { MOST_STEPS = 1 << 12, STEPS_A_PARTNER = 64 };

typedef struct border_edge {
    clv_view_segment segment;
    clv_vec3 along, outward; // Of unit length. The second is the direction of its wing.
    double length;
    double widest_crack; // Whatever the length of the edge across it.
} border_edge;

typedef struct closed_interval {
    double from, to; // Distances along an edge.
} closed_interval;

typedef struct crack_finder {
    const clv_edge_graph *graph;
    border_edge *borders;
    clv_screen_bvh index;
    CLV_ARRAY(closed_interval) intervals;
    CLV_ARRAY(uint64_t) order;
    clv_view_segments *segments;
} crack_finder;

static border_edge border_of(const clv_edge_graph *graph, uint32_t edge)
{
    const clv_frustum *frustum = &graph->scene->camera_pass->frustum;
    clv_view_segment segment = clv_graph_segment(graph, edge);
    clv_vec3 step = clv_sub(segment.ends[1], segment.ends[0]);
    double depth = CLV_MAX(fabs(segment.ends[0].z), fabs(segment.ends[1].z));
    double pixel = (frustum->orthographic ? 1 : depth) / frustum->scale;
    return (border_edge){segment, clv_normalize(step),
                         clv_wing_direction(graph, graph->edges.items[edge].first_wing),
                         clv_length(step),
                         CLV_MIN(share_of_scene * graph->scene->size, most_pixels * pixel)};
}

static clv_box box_of(const border_edge *border, double margin)
{
    return clv_box_grow(clv_box_of_points(border->segment.ends, 2), margin);
}

// The part of `own` along which `other` carries its surface on. False if there is none.
static bool find_closed(const clv_edge_graph *graph, const border_edge *own,
                        const border_edge *other, closed_interval *part)
{
    const clv_vec3 wings[2] = {own->outward, other->outward};
    if (-clv_dot(wings[0], wings[1]) < graph->least_smooth_cosine ||
        fabs(clv_dot(own->along, other->along)) < least_parallel_cosine)
        return false;
    const clv_vec3 *ends = other->segment.ends, start = own->segment.ends[0];
    double first = clv_dot(clv_sub(ends[0], start), own->along);
    double last = clv_dot(clv_sub(ends[1], start), own->along);
    *part = (closed_interval){CLV_MAX(CLV_MIN(first, last), 0),
                              CLV_MIN(CLV_MAX(first, last), own->length)};
    if (part->from >= part->to)
        return false;
    double gaps[2];
    for (int k = 0; k < 2; k++) {
        double at = k ? part->to : part->from;
        gaps[k] = clv_length(clv_sub(clv_lerp(ends[0], ends[1], (at - first) / (last - first)),
                                     clv_add(start, clv_scale(own->along, at))));
    }
    double gap = CLV_MAX(gaps[0], gaps[1]), longer = CLV_MAX(own->length, other->length);
    double widest = CLV_MIN(share_of_edge * longer, own->widest_crack);
    bool is_slit = fabs(gaps[0] - gaps[1]) < 0.1 * gap && part->to - part->from > 0.8 * longer;
    part->from -= 2 * gap;
    part->to += 2 * gap;
    return gap <= (is_slit ? share_of_slit : 1) * widest &&
           !clv_is_silhouette(graph, own->segment.ends, wings, 2);
}

static bool list_closed(crack_finder *job, const border_edge *own)
{
    clv_screen_query query;
    clv_box box = box_of(own, own->widest_crack);
    clv_screen_query_box(&query, &job->index, box);
    query.ceiling = (float)box.max.z;
    job->intervals.count = 0;
    closed_interval part;
    for (uint32_t found; query.steps < MOST_STEPS + STEPS_A_PARTNER * job->intervals.count &&
                         clv_screen_query_next(&query, &found);)
        if (find_closed(job->graph, own, &job->borders[found], &part) &&
            !clv_array_push(job->index.context, &job->intervals, part))
            return false;
    return true;
}

// What is left between two cracks is dropped if it would be only a dot.
static bool add_part(const crack_finder *job, const border_edge *own, double from, double to)
{
    clv_view_segment part = own->segment;
    if (job->intervals.count && to - from <= CLV_MIN(own->widest_crack, own->length / 2))
        return true;
    if (from > 0)
        part.ends[0] = clv_add(own->segment.ends[0], clv_scale(own->along, from));
    if (to < own->length)
        part.ends[1] = clv_add(own->segment.ends[0], clv_scale(own->along, to));
    return clv_array_push(job->index.context, job->segments, part);
}

static bool add_border(crack_finder *job, const border_edge *own)
{
    if (!list_closed(job, own) ||
        !clv_array_reserve(job->index.context, &job->order, 2 * job->intervals.count + 1))
        return false;
    size_t count = job->intervals.count;
    uint64_t *order = job->order.items;
    for (uint32_t i = 0; i < count; i++)
        order[i] = clv_keyed(clv_float_key((float)(job->intervals.items[i].from / own->length)), i);
    clv_sort_keyed(order, order + count, count);
    double reached = 0;
    for (size_t i = 0; i < count; i++) {
        closed_interval closed = job->intervals.items[(uint32_t)order[i]];
        if (!add_part(job, own, reached, closed.from))
            return false;
        reached = CLV_MAX(reached, closed.to);
    }
    return add_part(job, own, reached, own->length);
}

bool clv_add_borders(const clv_edge_graph *graph, const uint32_t *edges, size_t count,
                     clv_view_segments *segments)
{
    clv_context *context = graph->scene->context;
    crack_finder job = {graph, clv_alloc(context, count, sizeof *job.borders),
                        .segments = segments};
    clv_boxf *boxes = job.borders ? clv_alloc(context, count, sizeof *boxes) : NULL;
    for (size_t i = 0; boxes && i < count; i++) {
        job.borders[i] = border_of(graph, edges[i]);
        boxes[i] = clv_box_narrow(box_of(&job.borders[i], 0));
    }
    bool ok = clv_screen_bvh_build(context, boxes, (uint32_t)count, &job.index);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_border(&job, &job.borders[i]);
    clv_screen_bvh_free(&job.index);
    clv_array_free(context, &job.intervals);
    clv_array_free(context, &job.order);
    clv_free(context, job.borders);
    return ok;
}
