// Setting up a batch: all that is done LANES primitives at a time before any is covered.
#ifndef CLV_RASTER_KERNEL_SETUP_H
#define CLV_RASTER_KERNEL_SETUP_H

#include "raster/kernel/cuts.h"

// The shader of the side that shows.
INLINE ints shaders_of(const clv_source *source, const shapes *shape)
{
    enum { PART_WORDS = sizeof(clv_placed_part) / sizeof(uint32_t) };
    if (lanes_of(shape->part == shape->part[0]) != ALL_LANES)
        return (ints)gather((const uint32_t *)source->parts,
                            shape->part * PART_WORDS - shape->back);
    const uint32_t *sides = source->parts[shape->part[0]].faces.sides;
    return pick_ints(shape->back, (ints)all_words(sides[1]), (ints)all_words(sides[0]));
}

INLINE boxes load_scissors(const clv_batch *batch, uint32_t first_slot)
{
    static const uint32_t in_turn[CLV_MAX_LANES] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                    8, 9, 10, 11, 12, 13, 14, 15};
    words sides[4];
    load_columns(batch->scissors + first_slot, sizeof(clv_rect), in_turn, sides);
    return (boxes){(ints)sides[0], (ints)sides[1], (ints)sides[2], (ints)sides[3]};
}

INLINE void load_triangles(const clv_batch *batch, shapes *shape, uint32_t first_slot)
{
    VECTOR_ALIGNED uint32_t originals[LANES];
    for (uint32_t lane = 0; !batch->copies && lane < LANES; lane++)
        originals[lane] = triangle_in(batch, first_slot + lane);
    words columns[4];
    load_columns(batch->copies ? batch->copies : batch->source->geometry->triangles,
                 sizeof(clv_triangle), batch->copies ? batch->primitives + first_slot : originals,
                 columns);
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++)
        store_ints(shape->vertex[corner], (ints)columns[corner]);
    shape->part = (ints)columns[3];
}

// Those that may be thinner than CLV_SLIVER_WIDTH before they are snapped.
INLINE lane_set slivers_of(const shapes *shape)
{
    const points *clip = shape->clip;
    const floats *inverse_w = shape->inverse_w;
    floats dx[2], dy[2];
    CLV_UNROLL
    for (int i = 0; i < 2; i++) {
        dx[i] = clip[i + 1].x * inverse_w[i + 1] - clip[0].x * inverse_w[0];
        dy[i] = clip[i + 1].y * inverse_w[i + 1] - clip[0].y * inverse_w[0];
    }
    floats length = magnitude(dx[0]) + magnitude(dx[1]) + magnitude(dy[0]) + magnitude(dy[1]);
    return shape->clipped |
           lanes_of(magnitude(dx[0] * dy[1] - dx[1] * dy[0]) <= length * CLV_SLIVER_WIDTH);
}

// Returns the live lanes.
INLINE lane_set set_up_vector(clv_tile *tile, uint32_t vector)
{
    const clv_batch *batch = tile->batch;
    shapes *shape = &tile->shapes[vector];
    ints inside[3];
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++)
        inside[corner] = project_corner(batch->source, shape, corner);

    lane_set used = lanes_of(lane_numbers() < (int32_t)(batch->count - vector * LANES));
    if (batch->clip_plane_count)
        used &= within_clip_planes(batch, shape);
    boxes scissors = load_scissors(batch, vector * LANES);
    shape->box = boxes_of(&shape->screen, scissors);
    lane_set unclipped = lanes_of(inside[0] & inside[1] & inside[2]);
    lane_set live = used & unclipped & holding_samples(tile, shape->box) &
                    lanes_of(find_winding(&shape->screen));
    shape->clipped =
        used & ~unclipped ? clip_lanes(tile, vector, used & ~unclipped, inside, &scissors) : 0;
    shape->back = batch->source->mirrored ? ~shape->screen.clockwise : shape->screen.clockwise;
    shape->ready = 0;
    ints shaders = shaders_of(batch->source, shape);
    store_ints(&tile->shaders[(size_t)vector * LANES], shaders);
    return shape->live = (live | shape->clipped) & lanes_of((words)shaders != CLV_NONE);
}

INLINE bool mixes_shaders(const clv_tile *tile, int live_slot)
{
    lane_set others = 0;
    for (size_t vector = 0; vector * LANES < tile->batch->count; vector++)
        others |= tile->shapes[vector].live &
                  lanes_of(load_ints(&tile->shaders[vector * LANES]) != tile->shaders[live_slot]);
    return others;
}

// The first corners' bring in most of the others too. A walk has done this for its fragments'
// positions and normals.
INLINE void prefetch_vertices(const void *items, size_t size, const shapes *shape)
{
    if (!items)
        return;
    CLV_UNROLL_LANES
    for (int lane = 0; lane < LANES; lane++)
        __builtin_prefetch((const char *)items + size * shape->vertex[0][lane]);
}

// In separate loops, the cache misses of the whole batch overlap.
INLINE void load_shapes(clv_tile *tile, uint32_t vectors)
{
    const clv_batch *batch = tile->batch;
    const clv_vec3f *positions = batch->source->geometry->positions;
    load_cut_ranges(tile);
    for (uint32_t vector = 0; vector < vectors; vector++)
        load_triangles(batch, &tile->shapes[vector], vector * LANES);
    for (uint32_t vector = 0; batch->whole && vector < vectors; vector++)
        prefetch_vertices(positions, sizeof *positions, &tile->shapes[vector]);
    for (shapes *shape = tile->shapes; shape < tile->shapes + vectors; shape++) {
        CLV_UNROLL
        for (int corner = 0; corner < 3; corner++)
            shape->position[corner] = load_points(positions, shape->vertex[corner]);
    }
}

// For a vector that was live before its cuts narrowed its boxes.
INLINE void finish_vector(clv_tile *tile, uint32_t vector, clv_batch_visibility *seen)
{
    const clv_geometry *geometry = tile->batch->source->geometry;
    shapes *shape = &tile->shapes[vector];
    uint32_t slot = vector * LANES;
    shape->live &= holding_samples(tile, shape->box) | shape->clipped;
    if (tile->batch->whole)
        prefetch_vertices(geometry->normals, sizeof(clv_vec3f), shape);
    prefetch_vertices(geometry->uvs[0], sizeof(clv_uv), shape);
    store_boxes(tile, shape->box, &tile->slot_edges, slot);
    store_sides(&shape->screen, &tile->slot_edges, slot);
    seen->live |= (uint64_t)shape->live << slot;
    seen->slivers |= (uint64_t)(shape->live & slivers_of(shape)) << slot;
}

static clv_batch_visibility set_up(clv_tile *tile, const clv_batch *batch)
{
    clv_batch_visibility seen = {0, 0, 0};
    uint32_t vectors = (batch->count + LANES - 1) / LANES;
    assert(batch->count <= CLV_BATCH_SIZE && batch->clip_plane_count <= CLV_MAX_CLIP_PLANES);
    tile->batch = batch;
    tile->clipped_slots = tile->live_vectors = 0;
    tile->has_cuts = false;
    tile->occluders.first_plane = CLV_NONE;
    tile->surfaces.count = tile->deferred.surface_count;
    tile->first_surface = (uint32_t)tile->surfaces.count * LANES;
    if (tile->result != CLV_TILE_DONE || !make_aligned_room(tile, &tile->surfaces, vectors))
        return seen;
    tile->surfaces.count += vectors;

    load_shapes(tile, vectors);
    for (uint32_t vector = 0; vector < vectors; vector++) {
        tile->live_vectors |= (uint64_t)(set_up_vector(tile, vector) != 0) << vector;
        seen.front |= (uint64_t)lanes_of(~tile->shapes[vector].back) << vector * LANES;
        tile->clipped_slots |= (uint64_t)tile->shapes[vector].clipped << vector * LANES;
    }
    if (!batch->whole || batch->clip_plane_count)
        find_cuts(tile);
    for (uint64_t left = tile->live_vectors; left; left &= left - 1)
        finish_vector(tile, (uint32_t)first_of(left), &seen);
    tile->mixes_shaders = seen.live && mixes_shaders(tile, first_of(seen.live));
    return seen;
}

#endif
