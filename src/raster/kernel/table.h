// The life of a tile, and the table of kernels. A file of isa/ includes this last.
#ifndef CLV_RASTER_KERNEL_TABLE_H
#define CLV_RASTER_KERNEL_TABLE_H

#include "raster/kernel/cover.h"
#include "raster/kernel/ground.h"
#include "raster/kernel/splats.h"

static void forget_groups(clv_tile *tile)
{
    sorter *sort = &tile->sorter;
    memset(sort->taken, 0, sizeof sort->taken);
    memset(sort->closing, 0, sizeof sort->closing);
    memset(sort->last_hit, 0xFF, sizeof sort->last_hit);
    sort->mask_entries.count = sort->groups.count = 0;
}

// Most of a tile is never touched in a frame that does not need it, so it is not zeroed.
static clv_tile *create_tile(clv_context *context)
{
    void *allocation;
    clv_tile *tile = clv_alloc_aligned(context, 1, sizeof *tile, &allocation);
    if (!tile)
        return NULL;
    tile->context = context;
    tile->allocation = allocation;
    size_t first_array = offsetof(sorter, mask_entries);
    memset((char *)&tile->sorter + first_array, 0, sizeof(sorter) - first_array);
    memset(&tile->occluders.planes, 0, sizeof tile->occluders.planes);
    memset(&tile->splat_keys, 0, sizeof tile->splat_keys);
    memset(&tile->deferred, 0, sizeof tile->deferred);
    memset(&tile->surfaces, 0, sizeof tile->surfaces);
    memset(&tile->strokes, 0, sizeof tile->strokes);
    memset(tile->open, 0, sizeof tile->open);
    forget_groups(tile);
    return tile;
}

static void destroy_tile(clv_tile *tile)
{
    clv_context *context = tile->context;
    clv_array_free(context, &tile->sorter.mask_entries);
    clv_array_free(context, &tile->sorter.groups);
    clv_array_free(context, &tile->sorter.hits);
    clv_array_free(context, &tile->sorter.earlier_hit);
    clv_array_free(context, &tile->sorter.covered);
    clv_free(context, tile->sorter.colors.allocation);
    clv_array_free(context, &tile->sorter.stacks);
    clv_array_free(context, &tile->sorter.members);
    clv_array_free(context, &tile->sorter.member_samples);
    clv_free(context, tile->sorter.layers.allocation);
    clv_array_free(context, &tile->sorter.lanes);
    clv_array_free(context, &tile->sorter.keys);
    clv_array_free(context, &tile->sorter.indices);
    clv_array_free(context, &tile->splat_keys);
    clv_array_free(context, &tile->deferred.runs);
    clv_array_free(context, &tile->deferred.hits);
    clv_array_free(context, &tile->deferred.covered);
    clv_free(context, tile->occluders.planes.allocation);
    clv_free(context, tile->surfaces.allocation);
    clv_free(context, tile->strokes.allocation);
    clv_free(context, tile->allocation);
}

static void begin(clv_tile *tile, const clv_framebuffer *framebuffer, clv_rect rect,
                  clv_sample_callback *on_sample, void *user)
{
    assert(rect.left % CLV_TILE_STEP == 0 && rect.top % CLV_TILE_STEP == 0);
    assert(!tile->sorter.groups.count && !tile->sorter.hits.count && !tile->deferred.runs.count);
    tile->framebuffer = framebuffer;
    tile->rect = rect;
    tile->samples = framebuffer->samples;
    tile->columns = (rect.right - rect.left + BLOCK_WIDTH - 1) / BLOCK_WIDTH;
    tile->bands = (rect.bottom - rect.top + LANES - 1) / LANES;
    assert(cell_count(tile) <= MAX_CELLS);
    for (int column = 0; column < tile->columns; column++) {
        int left = rect.left + column * BLOCK_WIDTH;
        tile->block_columns[column] =
            all_words(((uint8_t)left * 0x01010101U + 0x03020100U) ^ 0x80808080U);
        for (int stamp = 0; stamp < COLUMN_STAMPS; stamp++)
            tile->pixel_x[column][stamp] = to_floats((lane_numbers() + stamp) % BLOCK_WIDTH + left);
    }
    for (int band = 0; band < tile->bands; band++) {
        ints rows = lane_numbers() + (rect.top + band * LANES);
        for (int stamp = 0; stamp < BLOCK_STAMPS; stamp++)
            tile->pixel_y[band * BLOCK_STAMPS + stamp] =
                to_floats((lane_numbers() + stamp * LANES) / BLOCK_WIDTH + rows[0]);
        tile->band_starts[band] = where_of((uint32_t)(band * tile->columns), 0, (uint32_t)band);
        tile->band_levels[band] = rows * CLV_SUBPIXELS + HALF_PIXEL;
        for (int half = 0; half < HALVES; half++)
            tile->band_rows[band][half] = widen_half(rows, half);
    }
    tile->on_sample = on_sample;
    tile->sample_user = user;
    tile->filled = tile->captured = false;
    clear_hits(&tile->pending);
    tile->pending.shader = NULL;
    tile->result = CLV_TILE_DONE;
    tile->counts = (clv_tile_counts){0};
}

static clv_tile_result end(clv_tile *tile, clv_tile_counts *counts)
{
    if (tile->result != CLV_TILE_DONE) {
        forget_groups(tile);
        return tile->result;
    }
    write_out(tile);
    counts->fragments += tile->counts.fragments;
    counts->sorted_samples += tile->counts.sorted_samples;
    counts->covered |= tile->counts.covered;
    return CLV_TILE_DONE;
}

static void begin_pass(clv_tile *tile, const clv_pass_rules *rules)
{
    tile->rules = rules;
    tile->tested_depth = tile->depth;
    tile->occluders.cleared = false;
    tile->strokes.count = 0;
    open_all_samples(tile);
    // Near to far, no sample is tested after it has been written, so that needs no copy.
    if ((rules->procedure == CLV_FAR_FIRST || rules->procedure == CLV_PER_SAMPLE) &&
        rules->tests_depth && rules->writes_depth) {
        if (!tile->filled)
            fill(tile);
        memcpy(tile->earlier_depth, tile->depth, cell_count(tile) * BLOCK_STAMPS * sizeof(floats));
        tile->tested_depth = tile->earlier_depth;
    }
}

static void end_pass(clv_tile *tile)
{
    replay(tile);
    if (tile->rules->procedure == CLV_PER_SAMPLE)
        sort_all_blocks(tile);
    forget_hits(&tile->sorter);
    tile->occluders.planes.count = 0;
}

static const clv_kernels table = {.lanes = LANES,
                                  .create = create_tile,
                                  .destroy = destroy_tile,
                                  .begin = begin,
                                  .end = end,
                                  .begin_pass = begin_pass,
                                  .end_pass = end_pass,
                                  .capture = capture,
                                  .shade_ground = shade_ground,
                                  .draw_ground = draw_ground,
                                  .project_boxes = project_boxes,
                                  .is_hidden = is_hidden,
                                  .set_up = set_up,
                                  .draw = draw,
                                  .draw_splats = draw_splats,
                                  .open_group = open_group,
                                  .close_group = close_group};

#endif
