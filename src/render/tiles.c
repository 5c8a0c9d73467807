#include "render/tiles.h"

#include "base/clock.h"
#include "base/pool.h"
#include "traverse/tiled_walk.h"

// Each worker may keep a tile's whole budget of layers, and an audit promises to stay small.
enum { MOST_PROBING_WORKERS = 3 };

typedef struct tiling {
    const clv_camera_plan *camera;
    clv_worker *workers;
    const clv_tile_schedule *schedule;
    atomic_size_t next;
} tiling;

// A fragment is set up again in each tile that it touches, but threads need many tiles to share.
int clv_tile_side(int width, int height, int samples)
{
    int side = (int64_t)width * height * samples >= 1 << 20 ? CLV_TILE_SIDE : 192;
    side = side / (samples == 1 ? 1 : samples == 4 ? 2 : 4) / CLV_TILE_STEP * CLV_TILE_STEP;
    // Else one thread would draw all of a thumbnail.
    int half = (CLV_MAX(width, height) / 2 + CLV_TILE_STEP - 1) / CLV_TILE_STEP * CLV_TILE_STEP;
    return CLV_MIN(side, CLV_MAX(half, 2 * CLV_TILE_STEP));
}

static clv_tile_result run_passes(const clv_camera_plan *camera, clv_worker *worker, size_t index,
                                  clv_rect tile_rect, clv_rect rect)
{
    const clv_kernels *kernels = camera->kernels;
    clv_walker walker = {.tile = worker->tile, .tile_rect = tile_rect, .rect = rect};
    walker.places = camera->snapshot->view.shade == CLV_SHADE_ORDER ? camera->places : 0;
    kernels->begin(worker->tile, &camera->framebuffer, rect,
                   clv_recorder_callback(&worker->recorder), &worker->recorder);
    for (const clv_plan *plan = camera->plans; plan < camera->plans + camera->plan_count; plan++)
        if (plan->rules.illumination.shadows.ground.side) {
            kernels->draw_ground(worker->tile, &plan->rules);
            break;
        }
    for (const clv_plan *plan = camera->plans; plan < camera->plans + camera->plan_count; plan++) {
        if (plan->pass.method == CLV_METHOD_CAPTURE)
            kernels->capture(worker->tile);
        clv_bin_span steps = clv_bin_of(plan->bin_ends.items, index);
        clv_bin_span splats = clv_splats_in_tile(&plan->splats, index);
        if (!steps.count && !splats.count)
            continue;
        walker.plan = plan;
        worker->recorder.pass = &plan->pass;
        worker->recorder.projection = &plan->projection;
        kernels->begin_pass(worker->tile, &plan->rules);
        if (steps.count)
            clv_walk_tile(&walker, plan->binned.items + steps.first, steps.count);
        if (splats.count)
            kernels->draw_splats(worker->tile, plan->splats.binned.items + splats.first,
                                 (uint32_t)splats.count, plan->parts.items);
        kernels->end_pass(worker->tile);
    }
    clv_tile_result result = kernels->end(worker->tile, &worker->counts);
    if (result == CLV_TILE_DONE)
        worker->nodes += walker.nodes;
    return result;
}

// Roughly the pixels that the sorter will keep for a step, within `rect`. A line takes whole
// stamps.
static int64_t pixels_to_sort(const clv_plan *plan, const clv_step *step, clv_rect rect)
{
    enum { LINE_PIXELS = 8 };
    clv_rect shared = clv_rect_overlap(step->rect, rect);
    if (!step->in_sort_mask || clv_rect_is_empty(shared))
        return 0;
    if (step->kind == CLV_STEP_CLUSTERS)
        return (shared.right - shared.left) * (int64_t)(shared.bottom - shared.top);
    int64_t pixels = 0;
    for (uint32_t i = step->first; step->kind == CLV_STEP_QUADS && i < step->end; i += 2) {
        shared = clv_rect_overlap(plan->quads.rects.items[i / 2], rect);
        if (!clv_rect_is_empty(shared))
            pixels +=
                (int64_t)LINE_PIXELS * (shared.right - shared.left + shared.bottom - shared.top);
    }
    return pixels;
}

// Whether so many objects overlap in a part of a tile that their layers would not fit in the cache.
// It is better to halve it before it is drawn than when it proves too deep.
static bool looks_too_deep(const clv_camera_plan *camera, size_t index, clv_rect rect)
{
    enum { MOST_PIXELS = 1 << 18, LEAST_SIDE = 4 * CLV_TILE_STEP };
    if (rect.right - rect.left < LEAST_SIDE && rect.bottom - rect.top < LEAST_SIDE)
        return false;
    int64_t pixels = 0;
    for (const clv_plan *plan = camera->plans; plan < camera->plans + camera->plan_count; plan++) {
        if (plan->pass.method != CLV_METHOD_PER_PIXEL)
            continue;
        clv_bin_span steps = clv_bin_of(plan->bin_ends.items, index);
        for (size_t i = steps.first; i < steps.first + steps.count; i++) {
            pixels += pixels_to_sort(plan, &plan->steps.items[plan->binned.items[i]], rect);
            if (pixels > MOST_PIXELS)
                return true;
        }
    }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the tile.
static void draw_part(const clv_camera_plan *camera, clv_worker *worker, size_t index,
                      clv_rect tile_rect, clv_rect rect)
{
    if (worker->out_of_memory)
        return;
    clv_tile_result result = looks_too_deep(camera, index, rect)
                                 ? CLV_TILE_TOO_DEEP
                                 : run_passes(camera, worker, index, tile_rect, rect);
    worker->out_of_memory = result == CLV_TILE_NO_MEMORY;
    if (result != CLV_TILE_TOO_DEEP)
        return;
    clv_recorder_forget(&worker->recorder, rect);
    clv_rect halves[2];
    clv_halve_rect(rect, halves);
    draw_part(camera, worker, index, tile_rect, halves[0]);
    draw_part(camera, worker, index, tile_rect, halves[1]);
}

static void draw_job(void *data, size_t turn, int worker)
{
    const tiling *all = data;
    clv_tile_job *job = clv_scheduled_job(all->schedule, turn);
    double start = clv_now_ms();
    clv_rect part = clv_recorder_part(&all->workers[worker].recorder, job->rect);
    if (!clv_rect_is_empty(part))
        draw_part(all->camera, &all->workers[worker], job->tile,
                  clv_tile_rect(all->schedule, job->tile), part);
    job->ms = (float)(clv_now_ms() - start);
}

static void draw_remaining_jobs(void *data, size_t worker, int thread)
{
    (void)thread;
    tiling *all = data;
    for (size_t turn; (turn = atomic_fetch_add(&all->next, 1)) < all->schedule->jobs.count;)
        draw_job(all, turn, (int)worker);
}

void clv_draw_tiles(const clv_camera_plan *camera, clv_tile_schedule *schedule, clv_worker *workers)
{
    tiling all = {camera, workers, schedule, 0};
    size_t observed = (size_t)CLV_MIN(clv_thread_count(camera->context), MOST_PROBING_WORKERS);
    if (workers->recorder.probe && !workers->recorder.probe->fronts)
        clv_parallel_for(camera->context, observed, draw_remaining_jobs, &all);
    else
        clv_parallel_for(camera->context, schedule->jobs.count, draw_job, &all);
}
