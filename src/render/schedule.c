// Longest processing time first (Graham, "Bounds on multiprocessing timing anomalies", 1969), after
// halving each job that would hold the frame up.
#include "render/schedule.h"

#include "base/sort.h"

#include <assert.h>

// No job is to be longer than a thread's share of the frame over this. More would even the threads
// out better, but a fragment is set up again in each job that it touches.
#define TIMED_JOBS_A_THREAD 1.25F
enum { GUESSED_JOBS_A_THREAD = 4 };

// Halving a shorter job would cost about what it saves.
#define LEAST_MS 0.02F

static size_t column_count(const clv_tile_schedule *schedule)
{
    return (size_t)((schedule->width + schedule->tile_side - 1) / schedule->tile_side);
}

clv_rect clv_tile_rect(const clv_tile_schedule *schedule, size_t tile)
{
    int side = schedule->tile_side;
    int left = (int)(tile % column_count(schedule)) * side;
    int top = (int)(tile / column_count(schedule)) * side;
    return (clv_rect){left, top, CLV_MIN(left + side, schedule->width),
                      CLV_MIN(top + side, schedule->height)};
}

static int longer_side(clv_rect rect)
{
    return CLV_MAX(rect.right - rect.left, rect.bottom - rect.top);
}

void clv_halve_rect(clv_rect rect, clv_rect halves[2])
{
    assert(longer_side(rect) > CLV_TILE_STEP);
    int half = (longer_side(rect) / 2 + CLV_TILE_STEP - 1) / CLV_TILE_STEP * CLV_TILE_STEP;
    halves[0] = halves[1] = rect;
    if (rect.right - rect.left > rect.bottom - rect.top)
        halves[0].right = halves[1].left = rect.left + half;
    else
        halves[0].bottom = halves[1].top = rect.top + half;
}

static bool has_steps(const clv_camera_plan *camera, size_t tile)
{
    for (uint32_t i = 0; i < camera->plan_count; i++) {
        const clv_plan *plan = &camera->plans[i];
        if (clv_bin_of(plan->bin_ends.items, tile).count ||
            clv_splats_in_tile(&plan->splats, tile).count)
            return true;
    }
    return false;
}

// Before any frame has been timed, a tile that has anything to draw is as costly as any other.
static bool guess_costs(clv_tile_schedule *schedule, const clv_camera_plan *camera)
{
    schedule->width = camera->framebuffer.image.width;
    schedule->height = camera->framebuffer.image.height;
    schedule->tile_side = camera->tile_side;
    size_t rows = (size_t)((schedule->height + schedule->tile_side - 1) / schedule->tile_side);
    schedule->jobs.count = 0;
    if (!clv_array_resize(camera->context, &schedule->jobs, column_count(schedule) * rows))
        return false;
    for (uint32_t tile = 0; tile < schedule->jobs.count; tile++)
        schedule->jobs.items[tile] = (clv_tile_job){clv_tile_rect(schedule, tile), tile,
                                                    has_steps(camera, tile) ? 1 : LEAST_MS};
    return true;
}

// The jobs of the last frame that lie in a rectangle, or a share of the one that it lay in.
typedef struct history {
    const clv_tile_job *first, *end;
    float share;
} history;

static float cost_of(history known)
{
    float ms = 0;
    for (const clv_tile_job *job = known.first; job < known.end; job++)
        ms += job->ms;
    return ms * known.share;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the tile.
static bool add_jobs(clv_context *context, clv_tile_jobs *jobs, clv_rect rect, history known,
                     float longest)
{
    float ms = cost_of(known);
    if (ms <= longest || longer_side(rect) <= CLV_TILE_STEP)
        return clv_array_push(context, jobs, (clv_tile_job){rect, known.first->tile, ms});
    clv_rect halves[2];
    clv_halve_rect(rect, halves);
    history first = known, second = known;
    if (known.end - known.first == 1) {
        first.share = second.share = known.share / 2;
    } else {
        while (clv_rect_is_empty(clv_rect_overlap(second.first->rect, halves[1])))
            second.first++;
        first.end = second.first;
    }
    return add_jobs(context, jobs, halves[0], first, longest) &&
           add_jobs(context, jobs, halves[1], second, longest);
}

// Short jobs keep to the order of the rows, after the others. Neighbours share what is in the
// cache, and the empty tiles, which only wait for memory, do not all come at once.
static void put_in_order(clv_tile_schedule *schedule, float longest)
{
    size_t count = schedule->order.count = schedule->jobs.count;
    for (uint32_t i = 0; i < count; i++) {
        float ms = schedule->jobs.items[i].ms;
        schedule->order.items[i] = clv_keyed(clv_float_key(ms > longest / 8 ? -ms : 0), i);
    }
    clv_sort_keyed(schedule->order.items, schedule->order.items + count, count);
}

static bool divide_tiles(clv_tile_schedule *schedule, clv_context *context, int threads,
                         float jobs_a_thread)
{
    const clv_tile_job *next = schedule->earlier.items, *end = next + schedule->earlier.count;
    float longest = cost_of((history){next, end, 1}) / ((float)threads * jobs_a_thread);
    longest = threads > 1 ? CLV_MAX(longest, 2 * LEAST_MS) : INFINITY;
    while (next < end) {
        history known = {next, next, 1};
        while (known.end < end && known.end->tile == next->tile)
            known.end++;
        if (!add_jobs(context, &schedule->jobs, clv_tile_rect(schedule, next->tile), known,
                      longest))
            return false;
        next = known.end;
    }
    if (!clv_array_reserve(context, &schedule->order, 2 * schedule->jobs.count))
        return false;
    put_in_order(schedule, longest);
    return true;
}

// Jobs at one level of halving do not overlap, so few can be too long. With room for all that they
// lead to, no change in the times makes a steady frame allocate.
static bool reserve_jobs(clv_tile_schedule *schedule, clv_context *context, int threads)
{
    enum { MOST_HALVINGS = 8 };
    _Static_assert(CLV_TILE_SIDE <= CLV_TILE_STEP << MOST_HALVINGS / 2, "a tile has more levels");
    size_t most = schedule->jobs.count + (size_t)threads * GUESSED_JOBS_A_THREAD * MOST_HALVINGS;
    return clv_array_reserve(context, &schedule->jobs, most) &&
           clv_array_reserve(context, &schedule->earlier, most) &&
           clv_array_reserve(context, &schedule->order, 2 * most);
}

bool clv_schedule_tiles(clv_tile_schedule *schedule, const clv_camera_plan *camera, int threads)
{
    bool timed = schedule->jobs.count && schedule->tile_side == camera->tile_side &&
                 schedule->width == camera->framebuffer.image.width &&
                 schedule->height == camera->framebuffer.image.height;
    bool done = timed ||
                (guess_costs(schedule, camera) && reserve_jobs(schedule, camera->context, threads));
    if (done) {
        clv_tile_jobs spare = schedule->earlier;
        schedule->earlier = schedule->jobs;
        schedule->jobs = spare;
        schedule->jobs.count = 0;
        done = divide_tiles(schedule, camera->context, threads,
                            timed ? TIMED_JOBS_A_THREAD : GUESSED_JOBS_A_THREAD);
    }
    if (!done)
        schedule->jobs.count = 0; // Some tiles have none.
    return done;
}

void clv_tile_schedule_free(clv_context *context, clv_tile_schedule *schedule)
{
    clv_array_free(context, &schedule->jobs);
    clv_array_free(context, &schedule->earlier);
    clv_array_free(context, &schedule->order);
}
