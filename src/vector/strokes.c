#include "vector/strokes.h"

#include "base/numbering.h"
#include "base/sort.h"
#include "vector/screen_polygon.h"

#include <assert.h>

enum { JOINTS_A_PIXEL = 1024 };

// Chaining covers the graph of the strokes with few trails, as for an Euler path, so that dashes
// run on round corners and a plotter seldom lifts its pen. End k of stroke n is numbered 2 n + k.
typedef struct stroke_chainer {
    clv_context *context;
    const clv_stroke *strokes;
    clv_numbering joints, links;
    CLV_ARRAY(uint32_t) first_end; // By joint.
    CLV_ARRAY(bool) is_odd;        // By joint: an odd number of unused strokes meet there.
    uint32_t *joint_of_end, *next_end;
    bool *used;
    clv_strokes chained;
} stroke_chainer;

static int compare_styles(const clv_stroke *a, const clv_stroke *b)
{
    const double differences[] = {(double)b->depth_layer - a->depth_layer,
                                  (a->line_face == CLV_NONE) - (b->line_face == CLV_NONE),
                                  b->dashed - a->dashed,
                                  a->depth_sorted - b->depth_sorted,
                                  (double)a->color - b->color,
                                  a->width - b->width,
                                  (double)a->chain - b->chain};
    for (size_t i = 0; i < CLV_COUNT_OF(differences); i++)
        if (differences[i] != 0)
            return differences[i] > 0 ? 1 : -1;
    return 0;
}

static int by_style(void *strokes, uint32_t a, uint32_t b)
{
    return compare_styles((clv_stroke *)strokes + a, (clv_stroke *)strokes + b);
}

bool clv_stroke_same_style(const clv_stroke *a, const clv_stroke *b)
{
    return compare_styles(a, b) == 0;
}

static clv_key joint_key(clv_vec3 at)
{
    // Off the half, where round coordinates would fall either way.
    return clv_point_key(
        (clv_vec3){floor(at.x * JOINTS_A_PIXEL + 0.37), floor(at.y * JOINTS_A_PIXEL + 0.37), 0});
}

bool clv_stroke_continues(const clv_stroke *last, const clv_stroke *next)
{
    return clv_stroke_same_style(last, next) &&
           clv_distance2d(last->ends[1], next->ends[0]) * JOINTS_A_PIXEL < 2;
}

// `style` is any number that only the strokes of this style have.
static bool attach(stroke_chainer *job, uint32_t stroke, uint32_t style)
{
    uint32_t *joints = job->joint_of_end + (size_t)2 * stroke, link;
    for (int k = 0; k < 2; k++) {
        clv_key key = joint_key(job->strokes[stroke].ends[k]);
        key.words[2] = style;
        if (!clv_number(job->context, &job->joints, key, &joints[k]) ||
            (joints[k] == job->first_end.count &&
             !(clv_array_push(job->context, &job->first_end, CLV_NONE) &&
               clv_array_push(job->context, &job->is_odd, false))))
            return false;
    }
    size_t known = job->links.keys.count;
    clv_key ends = {{CLV_MIN(joints[0], joints[1]), CLV_MAX(joints[0], joints[1])}};
    if (!clv_number(job->context, &job->links, ends, &link))
        return false;
    job->used[stroke] = link < known;
    for (uint32_t k = 0; k < 2 && !job->used[stroke]; k++) {
        job->next_end[2 * stroke + k] = job->first_end.items[joints[k]];
        job->first_end.items[joints[k]] = 2 * stroke + k;
        job->is_odd.items[joints[k]] ^= true;
    }
    return true;
}

// Takes strokes from a joint onward, for as long as there are any.
static void follow(stroke_chainer *job, uint32_t joint)
{
    while (job->first_end.items[joint] != CLV_NONE) {
        uint32_t end = job->first_end.items[joint], start = end & 1;
        job->first_end.items[joint] = job->next_end[end];
        if (job->used[end / 2])
            continue;
        job->used[end / 2] = true;
        assert(job->chained.count < job->chained.capacity);
        const clv_stroke *stroke = &job->strokes[end / 2];
        clv_stroke *turned = &job->chained.items[job->chained.count++];
        *turned = *stroke;
        for (uint32_t k = 0; k < 2; k++) {
            turned->ends[k] = stroke->ends[k ^ start];
            turned->tips[k] = stroke->tips[k ^ start];
        }
        job->is_odd.items[joint] ^= true;
        joint = job->joint_of_end[end ^ 1];
        job->is_odd.items[joint] ^= true;
    }
}

// A line that has two ends is best started at one of them. What is left after those are loops.
static bool chain_style(stroke_chainer *job, const uint32_t *strokes, size_t count)
{
    uint32_t first_joint = (uint32_t)job->first_end.count;
    for (size_t i = 0; i < count; i++)
        if (!attach(job, strokes[i], strokes[0]))
            return false;
    for (uint32_t joint = first_joint; joint < job->first_end.count; joint++)
        if (job->is_odd.items[joint])
            follow(job, joint);
    for (uint32_t joint = first_joint; joint < job->first_end.count; joint++)
        follow(job, joint);
    return true;
}

bool clv_chain_strokes(clv_context *context, clv_strokes *strokes)
{
    size_t count = strokes->count;
    if (!count)
        return true;
    uint32_t *order = clv_alloc(context, count, 2 * sizeof *order);
    stroke_chainer job = {.context = context,
                          .strokes = strokes->items,
                          .joint_of_end = clv_alloc(context, count, 2 * sizeof *job.joint_of_end),
                          .next_end = clv_alloc(context, count, 2 * sizeof *job.next_end),
                          .used = clv_alloc(context, count, sizeof *job.used)};
    bool ok = count < CLV_NONE / 2 && order && job.joint_of_end && job.next_end && job.used &&
              clv_array_reserve(context, &job.chained, count);
    for (uint32_t i = 0; ok && i < count; i++)
        order[i] = i;
    if (ok)
        clv_sort_indices(order, order + count, count, by_style, strokes->items);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && by_style(strokes->items, order[first], order[end]) == 0)
            end++;
        ok = chain_style(&job, order + first, end - first);
    }
    const void *arrays[] = {order,         job.joint_of_end,    job.next_end,
                            job.used,      job.first_end.items, job.is_odd.items,
                            strokes->items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
    clv_numbering_free(context, &job.joints);
    clv_numbering_free(context, &job.links);
    *strokes = job.chained;
    return ok;
}
