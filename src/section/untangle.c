// Where two patches overlap at a crack, a loop doubles back or crosses itself, and ear clipping
// needs one that does neither. Each loop is copied a point at a time, and the copy is cut back at
// each spike and each crossing.
#include "section/body.h"

#include <assert.h>

// How many edges back a crossing is looked for: at least this, and more in a short loop.
enum { LEAST_WINDOW = 32, TESTS_A_LOOP = 1 << 22 };

// Shares of a loop's diagonal: the width of a spike, and that of a curl which is only a flaw.
static const double spike_share = 1e-5, curl_share = 1e-3;

typedef struct loop_untangler {
    clv_context *context;
    clv_vec3 normal;
    CLV_ARRAY(clv_vec3f) path;
    clv_loops out;
    // For the loop in hand:
    double size;
    size_t window;
    uint32_t shell;
} loop_untangler;

static double side_of(const loop_untangler *job, clv_vec3 from, clv_vec3 to, clv_vec3 point)
{
    return clv_dot(clv_cross(clv_sub(to, from), clv_sub(point, from)), job->normal);
}

static clv_vec3 path_point(const loop_untangler *job, size_t index)
{
    return clv_widen(job->path.items[index]);
}

static bool ends_in_spike(const loop_untangler *job, clv_vec3 next)
{
    clv_vec3 before = path_point(job, job->path.count - 2),
             tip = path_point(job, job->path.count - 1);
    clv_vec3 in = clv_sub(tip, before), out = clv_sub(next, tip);
    return clv_dot(in, out) <= 0 &&
           fabs(side_of(job, before, tip, next)) <=
               spike_share * job->size * fmax(clv_length(in), clv_length(out));
}

// Makes a loop of the path from `first` on, unless it is no wider than `least_width`.
static bool add_loop(loop_untangler *job, size_t first, double least_width)
{
    size_t count = job->path.count - first;
    double area = 0, length = 0;
    for (size_t i = 0; i < count; i++) {
        clv_vec3 from = path_point(job, first + i), to = path_point(job, first + (i + 1) % count);
        area += side_of(job, path_point(job, first), from, to) / 2;
        length += clv_length(clv_sub(to, from));
    }
    clv_loop loop = {(uint32_t)job->out.points.count, (uint32_t)count, job->shell};
    return count < 3 || fabs(area) <= least_width * length / 2 ||
           (clv_array_push(job->context, &job->out.loops, loop) &&
            clv_array_append(job->context, &job->out.points, job->path.items + first, count));
}

// The latest edge of the path that the step to `next` crosses, by its end; or 0.
static size_t find_crossing(const loop_untangler *job, clv_vec3 next, clv_vec3f *at)
{
    clv_vec3 last = path_point(job, job->path.count - 1);
    for (size_t end = job->path.count - 1; end-- > 1 && job->path.count - end < job->window;) {
        clv_vec3 from = path_point(job, end - 1), to = path_point(job, end);
        double first = side_of(job, last, next, from), second = side_of(job, last, next, to);
        if (first * second < 0 && side_of(job, from, to, last) * side_of(job, from, to, next) < 0) {
            *at = clv_narrow(clv_lerp(from, to, first / (first - second)));
            return end;
        }
    }
    return 0;
}

static bool step_to(loop_untangler *job, clv_vec3f next)
{
    for (;;) {
        while (job->path.count >= 2 && ends_in_spike(job, clv_widen(next)))
            job->path.count--;
        clv_vec3f at;
        size_t end = job->path.count > 2 ? find_crossing(job, clv_widen(next), &at) : 0;
        if (!end)
            return clv_array_push(job->context, &job->path, next);
        if (!clv_array_push(job->context, &job->path, at) ||
            !add_loop(job, end, curl_share * job->size))
            return false;
        job->path.items[end] = at;
        job->path.count = end + 1;
    }
}

// The second pass starts half way round, for what lies across the start of the first.
static bool untangle(loop_untangler *job, const clv_vec3f *points, uint32_t count)
{
    assert(count >= 3); // The tracer keeps no shorter loop.
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < count; i++)
        box = clv_box_include(box, clv_widen(points[i]));
    job->size = clv_box_diagonal(box);
    job->window = LEAST_WINDOW + TESTS_A_LOOP / count;
    job->path.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!step_to(job, points[i]))
            return false;
    size_t kept = job->path.count;
    clv_vec3f *once = clv_alloc_copy(job->context, job->path.items, kept, sizeof *once);
    bool ok = once;
    job->path.count = 0;
    for (size_t i = 0; ok && i < kept; i++)
        ok = step_to(job, once[(i + kept / 2) % kept]);
    clv_free(job->context, once);
    return ok && add_loop(job, 0, 0);
}

bool clv_untangle_loops(clv_context *context, clv_vec3 normal, clv_loops *loops)
{
    loop_untangler job = {context, clv_normalize(normal), .size = 0};
    bool ok = true;
    for (size_t i = 0; ok && i < loops->loops.count; i++) {
        clv_loop loop = loops->loops.items[i];
        job.shell = loop.shell;
        ok = untangle(&job, loops->points.items + loop.first, loop.count);
    }
    clv_array_free(context, &job.path);
    clv_array_free(context, &loops->loops);
    clv_array_free(context, &loops->points);
    *loops = job.out;
    return ok;
}
