#include "frame/draw/tiles.h"

#include "base/pool.h"
#include "frame/draw/walk.h"

// Each worker may keep a tile's whole budget of layers, and an audit promises to stay small.
enum { MOST_WATCHED_WORKERS = 3 };

typedef struct tiling {
    const clv_stage *stage;
    clv_worker *workers;
    size_t columns, count;
    atomic_size_t next;
} tiling;

// A fragment is set up again in each tile that it touches, but threads need many tiles to share.
int clv_tile_side(int width, int height, int samples)
{
    int side = (int64_t)width * height * samples >= 1 << 20 ? CLV_TILE_SIDE : 192;
    return side / (samples == 1 ? 1 : samples == 4 ? 2 : 4) / CLV_TILE_STEP * CLV_TILE_STEP;
}

static clv_tile_result run_passes(const clv_stage *stage, clv_worker *worker, size_t index,
                                  clv_rect home, clv_rect rect)
{
    const clv_kernels *kernels = stage->kernels;
    clv_walker walker = {.tile = worker->tile, .home = home, .rect = rect};
    walker.places = stage->snapshot->view.shade == CLV_SHADE_ORDER ? stage->places : 0;
    kernels->begin(worker->tile, &stage->canvas, rect, clv_watch_witness(&worker->watch),
                   &worker->watch);
    for (const clv_plan *plan = stage->plans; plan < stage->plans + stage->plan_count; plan++) {
        size_t first = index ? plan->bin_ends.items[index - 1] : 0;
        size_t count = plan->bin_ends.items[index] - first;
        if (plan->pass.method == CLV_METHOD_CAPTURE)
            kernels->capture(worker->tile);
        if (!count)
            continue;
        walker.plan = plan;
        worker->watch.optics = &plan->optics;
        kernels->begin_pass(worker->tile, &plan->rules);
        clv_walk_steps(&walker, plan->binned.items + first, count);
        kernels->end_pass(worker->tile);
    }
    clv_tile_result result = kernels->end(worker->tile, &worker->counts);
    if (result == CLV_TILE_DONE)
        worker->nodes += walker.nodes;
    return result;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the tile.
static void draw_part(const clv_stage *stage, clv_worker *worker, size_t index, clv_rect home,
                      clv_rect rect)
{
    if (worker->out_of_memory)
        return;
    clv_tile_result result = run_passes(stage, worker, index, home, rect);
    worker->out_of_memory = result == CLV_TILE_NO_MEMORY;
    if (result != CLV_TILE_TOO_DEEP)
        return;
    clv_watch_forget(&worker->watch, rect);
    int width = rect.right - rect.left, height = rect.bottom - rect.top;
    int half = (CLV_MAX(width, height) / 2 + CLV_TILE_STEP - 1) / CLV_TILE_STEP * CLV_TILE_STEP;
    clv_rect first = rect, second = rect;
    if (width > height)
        first.right = second.left = rect.left + half;
    else
        first.bottom = second.top = rect.top + half;
    draw_part(stage, worker, index, home, first);
    draw_part(stage, worker, index, home, second);
}

static void draw_tile(void *data, size_t index, int worker)
{
    const tiling *job = data;
    const clv_image *image = &job->stage->canvas.image;
    int side = job->stage->tile_side;
    int left = (int)(index % job->columns) * side, top = (int)(index / job->columns) * side;
    clv_rect home = {left, top, CLV_MIN(left + side, image->width),
                     CLV_MIN(top + side, image->height)};
    clv_rect part = clv_watch_part(&job->workers[worker].watch, home);
    if (!clv_rect_is_empty(part))
        draw_part(job->stage, &job->workers[worker], index, home, part);
}

static void draw_remaining_tiles(void *data, size_t worker, int thread)
{
    (void)thread;
    tiling *job = data;
    for (size_t index; (index = atomic_fetch_add(&job->next, 1)) < job->count;)
        draw_tile(job, index, (int)worker);
}

void clv_draw_tiles(const clv_stage *stage, clv_worker *workers)
{
    int side = stage->tile_side;
    tiling job = {stage, workers,
                  .columns = (size_t)((stage->canvas.image.width + side - 1) / side)};
    size_t rows = (size_t)((stage->canvas.image.height + side - 1) / side);
    job.count = job.columns * rows;
    size_t watched = (size_t)CLV_MIN(clv_thread_count(stage->context), MOST_WATCHED_WORKERS);
    if (workers->watch.probe)
        clv_parallel_for(stage->context, watched, draw_remaining_tiles, &job);
    else
        clv_parallel_for(stage->context, job.count, draw_tile, &job);
}
