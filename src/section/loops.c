// Each triangle that crosses the plane gives a segment, and these are chained at their ends. A
// vertex in the plane counts as behind it, so the loops are those just inside what is kept.
#include "base/numbering.h"
#include "base/sort.h"
#include "geometry/box_query.h"
#include "geometry/clip.h"
#include "section/body.h"

typedef struct loop_joint {
    clv_vec3f at;
    uint32_t shell;
    uint32_t first_end[2]; // Of the segments that start here, and of those that end here.
    uint32_t place;        // In the path, or CLV_NONE.
    int surplus;           // How many more start than end.
} loop_joint;

typedef struct loop_segment {
    uint32_t joints[2], next_end[2];
    bool is_used;
    bool spans_gap; // It then has no say in which way its loop runs.
} loop_segment;

typedef struct path_step {
    uint32_t joint;
    double forward; // The length so far that was run in its segments' own direction, less against.
} path_step;

typedef struct loop_tracer {
    const clv_body *body;
    clv_context *context;
    clv_numbering keys;
    CLV_ARRAY(loop_joint) joints;
    CLV_ARRAY(loop_segment) segments;
    CLV_ARRAY(path_step) path;
    clv_loops *out;
} loop_tracer;

static bool add_segment(loop_tracer *job, const uint32_t joints[2], bool spans_gap)
{
    if (joints[0] == joints[1])
        return true;
    loop_segment segment = {{joints[0], joints[1]}, .spans_gap = spans_gap};
    for (int k = 0; k < 2; k++) {
        loop_joint *joint = &job->joints.items[joints[k]];
        segment.next_end[k] = joint->first_end[k];
        joint->first_end[k] = (uint32_t)job->segments.count;
        joint->surplus += k ? -1 : 1;
    }
    return clv_array_push(job->context, &job->segments, segment);
}

static bool find_joint(loop_tracer *job, clv_vec3f at, uint32_t shell, uint32_t *number)
{
    clv_key key = {
        {clv_keyed(clv_float_key(at.x), clv_float_key(at.y)), clv_float_key(at.z), shell}};
    return clv_number(job->context, &job->keys, key, number) &&
           (*number < job->joints.count ||
            clv_array_push(job->context, &job->joints,
                           (loop_joint){at, shell, {CLV_NONE, CLV_NONE}, CLV_NONE, 0}));
}

static bool add_triangle(loop_tracer *job, const clv_mesh *mesh, const uint32_t vertices[3],
                         const double distances[3], uint32_t shell)
{
    uint32_t joints[2] = {0, 0};
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        if ((distances[k] > 0) == (distances[next] > 0))
            continue;
        clv_vec3f from = mesh->geometry.positions[vertices[k]],
                  to = mesh->geometry.positions[vertices[next]];
        clv_vec3f at = distances[k] == 0 ? from
                       : distances[next] == 0
                           ? to
                           : clv_narrow(clv_edge_crossing(clv_widen(from), distances[k],
                                                          clv_widen(to), distances[next]));
        if (!find_joint(job, clv_narrow(clv_body_point(job->body, mesh, at)), shell,
                        &joints[distances[k] > 0]))
            return false;
    }
    return add_segment(job, joints, false);
}

static bool add_piece(loop_tracer *job, const clv_body_piece *piece, uint32_t plane)
{
    const clv_geometry *geometry = &piece->mesh->geometry;
    clv_section_planes planes;
    clv_body_planes_for(job->body, piece->mesh, &planes);
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        const uint32_t *vertices = geometry->triangles[i].corners;
        uint32_t index = job->body->shell_of_vertex[piece->first_vertex + vertices[0]];
        const clv_shell *shell = &job->body->shells.items[index];
        if (!shell->is_solid || !(shell->sides.front & shell->sides.back & clv_plane_bit(plane)))
            continue;
        double distances[3];
        int in_front = 0;
        for (int k = 0; k < 3; k++) {
            distances[k] = clv_section_distance(&planes, plane, geometry->positions[vertices[k]]);
            in_front += distances[k] > 0;
        }
        if (in_front % 3 && !add_triangle(job, piece->mesh, vertices, distances, index))
            return false;
    }
    return true;
}

// Gaps -------------------------------------------------------------------------------------------

static bool is_loose(const loop_joint *joint)
{
    return joint->surplus % 2 != 0;
}

static double distance_between(const loop_joint *a, const loop_joint *b)
{
    return clv_length(clv_sub(clv_widen(a->at), clv_widen(b->at)));
}

// The nearest other loose end of its shell, or CLV_NONE. Two starts, or two ends, are less likely.
static uint32_t find_partner(const loop_tracer *job, const clv_bvh *index, const uint32_t *loose,
                             uint32_t joint, double reach)
{
    const loop_joint *own = &job->joints.items[joint];
    clv_box_query query;
    clv_box_query_start(&query, index,
                        clv_box_grow((clv_box){clv_widen(own->at), clv_widen(own->at)}, reach));
    uint32_t best = CLV_NONE;
    for (uint32_t found; clv_box_query_next(&query, &found);) {
        const loop_joint *other = &job->joints.items[loose[found]];
        double cost = distance_between(own, other) * (own->surplus * other->surplus > 0 ? 8 : 1);
        if (other != own && is_loose(other) && other->shell == own->shell && cost < reach) {
            best = loose[found];
            reach = cost;
        }
    }
    return best;
}

// Joins the ends that cracks and holes leave loose, the nearest first.
static bool close_gaps(loop_tracer *job)
{
    uint32_t *loose = clv_alloc(job->context, job->joints.count, sizeof *loose), count = 0;
    clv_boxf *boxes = loose ? clv_alloc(job->context, job->joints.count, sizeof *boxes) : NULL;
    for (uint32_t i = 0; boxes && i < job->joints.count; i++) {
        boxes[count] = (clv_boxf){job->joints.items[i].at, job->joints.items[i].at};
        loose[count] = i;
        count += is_loose(&job->joints.items[i]);
    }
    clv_bvh index;
    bool ok = clv_bvh_build(job->context, boxes, count, 4, &index);
    double size = ok && count ? clv_box_diagonal(clv_box_widen(index.nodes.items->box)) : 0;
    for (int power = -24; ok && power <= 4; power++) {
        for (uint32_t i = 0; ok && i < count; i++) {
            const loop_joint *own = &job->joints.items[loose[i]];
            uint32_t partner = is_loose(own)
                                   ? find_partner(job, &index, loose, loose[i], ldexp(size, power))
                                   : CLV_NONE;
            if (partner != CLV_NONE)
                ok = add_segment(job,
                                 own->surplus < 0 ? (uint32_t[]){loose[i], partner}
                                                  : (uint32_t[]){partner, loose[i]},
                                 true);
        }
    }
    clv_bvh_free(&index);
    clv_free(job->context, loose);
    return ok;
}

// Chaining ---------------------------------------------------------------------------------------

// Takes a segment from a joint, backward if none starts there. False if none is left.
static bool take_step(loop_tracer *job, path_step *step)
{
    loop_joint *joint = &job->joints.items[step->joint];
    for (int end = 0; end < 2; end++) {
        while (joint->first_end[end] != CLV_NONE) {
            loop_segment *segment = &job->segments.items[joint->first_end[end]];
            joint->first_end[end] = segment->next_end[end];
            if (segment->is_used)
                continue;
            segment->is_used = true;
            step->joint = segment->joints[!end];
            if (!segment->spans_gap)
                step->forward +=
                    (end ? -1 : 1) * distance_between(joint, &job->joints.items[step->joint]);
            return true;
        }
    }
    return false;
}

static void shorten_path(loop_tracer *job, size_t count)
{
    while (job->path.count > count)
        job->joints.items[job->path.items[--job->path.count].joint].place = CLV_NONE;
}

// The path has come back to one of its joints. The loop runs as most of its length does, so a few
// faces that are wound wrongly do no harm.
static bool add_loop(loop_tracer *job, path_step last)
{
    const loop_joint *joints = job->joints.items;
    uint32_t first = joints[last.joint].place, count = (uint32_t)job->path.count - first;
    const path_step *steps = job->path.items + first;
    clv_loop loop = {(uint32_t)job->out->points.count, count, joints[last.joint].shell};
    bool ok = count < 3 || clv_array_push(job->context, &job->out->loops, loop);
    for (uint32_t i = 0; ok && count >= 3 && i < count; i++)
        ok = clv_array_push(
            job->context, &job->out->points,
            joints[steps[last.forward < steps->forward ? count - 1 - i : i].joint].at);
    shorten_path(job, first + 1);
    return ok;
}

static bool trace_from(loop_tracer *job, uint32_t start)
{
    path_step step = {start, 0};
    bool ok;
    do {
        loop_joint *joint = &job->joints.items[step.joint];
        if (joint->place == CLV_NONE) {
            joint->place = (uint32_t)job->path.count;
            ok = clv_array_push(job->context, &job->path, step);
        } else {
            ok = add_loop(job, step);
            step = job->path.items[joint->place];
        }
    } while (ok && take_step(job, &step));
    shorten_path(job, 0);
    return ok;
}

bool clv_trace_loops(const clv_body *body, uint32_t plane, clv_loops *loops)
{
    loop_tracer job = {body, body->context, .out = loops};
    bool ok = true;
    for (uint32_t i = 0; ok && i < body->piece_count; i++)
        ok = add_piece(&job, &body->pieces[i], plane);
    ok = ok && close_gaps(&job);
    for (uint32_t i = 0; ok && i < job.joints.count; i++)
        ok = trace_from(&job, i);
    clv_numbering_free(job.context, &job.keys);
    clv_array_free(job.context, &job.joints);
    clv_array_free(job.context, &job.segments);
    clv_array_free(job.context, &job.path);
    return ok;
}
