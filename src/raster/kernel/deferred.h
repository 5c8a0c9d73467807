// The deferred list: painting that waits for the end of the pass, and is then done in reverse.
//
// Near to far, that puts translucent surfaces in the painter's order. Behind a depth buffer, it
// finds the last surface on each sample first, so that no other is shaded.
#ifndef CLV_RASTER_KERNEL_DEFERRED_H
#define CLV_RASTER_KERNEL_DEFERRED_H

#include "raster/kernel/sort.h"

// Rows past the tile's last start closed, so that they keep no box from being hidden.
static void open_all_samples(clv_tile *tile)
{
    size_t cells = cell_count(tile), last_band = cells / (size_t)tile->bands;
    int spare_rows = tile->bands * LANES - (tile->rect.bottom - tile->rect.top);
    memset(tile->open, 0xFF, cells * sizeof *tile->open);
    for (size_t cell = cells - last_band; spare_rows && cell < cells; cell++)
        tile->open[cell] = ALL_PIXELS >> spare_rows * BLOCK_WIDTH;
    for (size_t cell = 0; ALL_PIXELS != (byte_set)UINT64_MAX && cell < cells; cell++)
        tile->open[cell] &= ALL_PIXELS;
}

// Each hit keeps the samples that are still open, and closes them.
static void close_samples(clv_tile *tile, hit_list *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        for (int sample = 0; sample < tile->samples; sample++) {
            byte_set *open = &tile->open[list->hits[i].where.block * tile->samples + sample];
            byte_set *covered = &list->covered[i * tile->samples + sample];
            *covered &= *open;
            *open &= ~*covered;
        }
    drop_empty_hits(tile, list);
}

static void add_run(clv_tile *tile, const clv_shader *shader, size_t first, size_t count)
{
    deferred *log = &tile->deferred;
    deferred_run *last = log->runs.count ? &log->runs.items[log->runs.count - 1] : NULL;
    if (last && last->shader == shader)
        last->count += count;
    else if (make_room(tile, &log->runs, 1))
        log->runs.items[log->runs.count++] = (deferred_run){shader, first, count};
}

static void defer_hits(clv_tile *tile, const hit_list *list)
{
    deferred *log = &tile->deferred;
    size_t cells = (size_t)list->count * (size_t)tile->samples;
    if (!list->count || !within_budget(tile) || !make_room(tile, &log->hits, list->count) ||
        !make_room(tile, &log->covered, cells))
        return;
    memcpy(log->hits.items + log->hits.count, list->hits, list->count * sizeof(hit));
    memcpy(log->covered.items + log->covered.count, list->covered, cells * sizeof(byte_set));
    add_run(tile, list->shader, log->hits.count, list->count);
    log->hits.count += list->count;
    log->covered.count += cells;
    log->surface_count = tile->surfaces.count;
}

static void replay_hits(clv_tile *tile, deferred_run run)
{
    const deferred *log = &tile->deferred;
    hit_list *list = &tile->pending;
    list->shader = run.shader;
    for (size_t next = run.first + run.count; next > run.first;) {
        for (clear_hits(list); next > run.first && list->count < FULL_HITS; next--)
            keep_hit(list, log->hits.items[next - 1],
                     &log->covered.items[(next - 1) * (size_t)tile->samples], tile->samples);
        if (tile->rules->procedure != CLV_NEAR_FIRST)
            close_samples(tile, list);
        if (run.shader->writes_depth && tile->rules->procedure != CLV_DEPTH_FIRST)
            write_depth(tile, list);
        paint_hits(tile, list);
    }
    clear_hits(list);
}

static void replay(clv_tile *tile)
{
    deferred *log = &tile->deferred;
    for (size_t next = log->runs.count; next > 0 && tile->result == CLV_TILE_DONE; next--) {
        deferred_run run = log->runs.items[next - 1];
        if (run.shader)
            replay_hits(tile, run);
        else
            paint_stacks(tile, run.first, run.count);
    }
    log->runs.count = log->hits.count = log->covered.count = log->surface_count = 0;
}

#endif
