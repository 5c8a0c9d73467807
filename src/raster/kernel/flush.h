// The stages between a covered sample and a painted one.
#ifndef CLV_RASTER_KERNEL_FLUSH_H
#define CLV_RASTER_KERNEL_FLUSH_H

#include "raster/kernel/framebuffer.h"
#include "raster/kernel/per_sample.h"

INLINE bool is_sorting(const clv_tile *tile)
{
    return tile->batch->in_sort_mask || tile->sorter.mask_entries.count;
}

// Whether covering a sample is sure to hide it, with no test still to pass.
INLINE bool closes_at_once(const clv_tile *tile, const clv_shader *shader)
{
    return tile->rules->procedure == CLV_NEAR_FIRST && shader->hides &&
           shader->test == CLV_TEST_NONE && !is_cutout(shader) && !is_sorting(tile);
}

static void paint_now(clv_tile *tile, hit_list *list)
{
    prepare(tile, list, list->shader->needs);
    paint_hits(tile, list);
    if (tile->on_sample)
        report_hits(tile, list);
}

static void defer(clv_tile *tile, hit_list *list)
{
    prepare(tile, list, list->shader->needs);
    defer_hits(tile, list);
}

static void paint_or_defer(clv_tile *tile, hit_list *list, bool defers)
{
    if (defers) {
        defer(tile, list);
        return;
    }
    if (list->shader->writes_depth)
        write_depth(tile, list);
    paint_now(tile, list);
}

static void flush_depth_buffered(clv_tile *tile, hit_list *list)
{
    const clv_shader *shader = list->shader;
    if (tile->rules->procedure == CLV_DEPTH_BUFFERED && tile->samples == 1 && !tile->on_sample &&
        is_plain(shader) && shader->needs && mixing_of(shader) == REPLACE && !is_cutout(shader) &&
        shader->writes_depth && shader->test == CLV_TEST_NEARER) {
        prepare(tile, list, DEPTH_NEEDS | shader->needs);
        test_and_paint_plain(tile, list);
        return;
    }
    if (is_cutout(shader) || !shader->writes_depth)
        test_depth(tile, list);
    if (is_cutout(shader))
        cut_holes(tile, list);
    if (shader->writes_depth && shader->test == CLV_TEST_NEARER) {
        test_and_write_depth(tile, list);
    } else if (shader->writes_depth) {
        prepare(tile, list, DEPTH_NEEDS);
        write_depth(tile, list);
    }
    (tile->rules->procedure == CLV_DEPTH_FIRST ? defer : paint_now)(tile, list);
}

static void flush_in_order(clv_tile *tile, hit_list *list)
{
    const clv_shader *shader = list->shader;
    bool near_first = tile->rules->procedure == CLV_NEAR_FIRST;
    test_depth(tile, list);
    if (is_cutout(shader))
        cut_holes(tile, list);
    if (tile->batch->in_sort_mask)
        take_samples(tile, list);
    if (is_sorting(tile) && tile->result == CLV_TILE_DONE)
        collect_for_groups(tile, list);
    if (near_first && shader->hides && !closes_at_once(tile, shader))
        close_samples(tile, list);
    if (!shader->paints)
        return;
    if (shader->writes_depth)
        prepare(tile, list, DEPTH_NEEDS);
    paint_or_defer(tile, list, near_first && !shader->hides);
}

static void flush_per_sample(clv_tile *tile, hit_list *list)
{
    const clv_shader *shader = list->shader;
    bool is_occluder = !tile->batch->in_sort_mask;
    test_depth(tile, list);
    if (tile->occluders.cleared && (!is_occluder || is_cutout(shader)))
        test_occluders(tile, list);
    if (is_cutout(shader))
        cut_holes(tile, list);
    if (!is_occluder) {
        collect(tile, list);
        return;
    }
    replace_occluders(tile, list);
    if (shader->paints)
        paint_or_defer(tile, list, tile->rules->defers_shading);
}

static void flush(clv_tile *tile)
{
    hit_list *list = &tile->pending;
    if (!list->count)
        return;
    if (!tile->filled)
        fill(tile);
    tile->counts.covered = true;
    if (list->shader->shading.is_stroke)
        prepare(tile, list, ORDER_NEEDS);
    if (tile->rules->procedure == CLV_PER_SAMPLE)
        flush_per_sample(tile, list);
    else if (tile->rules->procedure >= CLV_DEPTH_BUFFERED)
        flush_depth_buffered(tile, list);
    else
        flush_in_order(tile, list);
    clear_hits(list);
}

#endif
