// Patches, each one triangle at one stamp, and what is interpolated there.
#ifndef CLV_RASTER_KERNEL_PATCH_H
#define CLV_RASTER_KERNEL_PATCH_H

#include "raster/kernel/surface.h"

typedef struct patch {
    const surfaces *surface;
    uint32_t lane;  // The triangle's, in `surface`.
    uint32_t index; // Of its hit in the list.
    uint32_t block, stamp;
    floats x, y; // Pixels from the surface's origin.
} patch;

// The stamps of a block share their columns, unless they are single pixels. Saying so lets the
// compiler work out what depends on x alone once for all four.
INLINE patch patch_of(const clv_tile *tile, hit at, uint32_t index, uint32_t stamp)
{
    const surfaces *surface = &tile->surfaces.items[at.surface / LANES];
    uint32_t lane = at.surface % LANES;
    floats x = tile->pixel_x[at.where.column][stamp % COLUMN_STAMPS];
    floats y = tile->pixel_y[at.where.band * BLOCK_STAMPS + stamp];
    return (patch){surface,
                   lane,
                   index,
                   at.where.block,
                   stamp,
                   x - surface->origin_x[lane],
                   y - surface->origin_y[lane]};
}

INLINE patch patch_at(const clv_tile *tile, const hit_list *list, patch_id id)
{
    return patch_of(tile, list->hits[id / BLOCK_STAMPS], id / BLOCK_STAMPS, id % BLOCK_STAMPS);
}

// Each of a cell's stamps, as a mask.
INLINE void masks_of(byte_set cell, ints masks[BLOCK_STAMPS])
{
    enum { WORD_STAMPS = LANES == 16 ? 2 : BLOCK_STAMPS };
    CLV_UNROLL
    for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++) {
        words bits = all_words(1) << (words)lane_numbers() << stamp % WORD_STAMPS * LANES;
        masks[stamp] = (all_words((uint32_t)(cell >> stamp / WORD_STAMPS * WORD_STAMPS * LANES)) &
                        bits) == bits;
    }
}

// Appends a hit, unless nothing of it is left.
INLINE void keep_hit(hit_list *to, hit at, const byte_set *covered, int samples)
{
    byte_set any = 0;
    for (int sample = 0; sample < samples; sample++)
        any |= to->covered[to->count * samples + sample] = covered[sample];
    to->hits[to->count] = at;
    to->count += any != 0;
}

INLINE void drop_empty_hits_of(const clv_tile *tile, hit_list *list, int samples)
{
    (void)tile;
    uint32_t count = list->count;
    clear_hits(list);
    for (uint32_t i = 0; i < count; i++)
        keep_hit(list, list->hits[i], &list->covered[(size_t)i * samples], samples);
}

static void drop_empty_hits(const clv_tile *tile, hit_list *list)
{
    WITH_SAMPLES(drop_empty_hits_of, tile, list);
}

INLINE lane_set lanes_of_patch(const hit_list *list, patch_id id)
{
    return lanes_in(list->touched, id);
}

// Those that it covers at one of the samples.
INLINE lane_set covered_lanes(const hit_list *list, patch_id id, int samples, int sample)
{
    size_t cell = (size_t)(id / BLOCK_STAMPS) * (size_t)samples + (size_t)sample;
    return lanes_in(list->covered, samples == 1 ? id : cell * BLOCK_STAMPS + id % BLOCK_STAMPS);
}

// Appends the patches of the LANES stamps from `first`, and returns the new count.
INLINE size_t list_vector(hit_list *list, size_t count, uint32_t first)
{
#if LANES >= 8
    return count + store_packed(list->patches + count, lane_numbers() + (int32_t)first,
                                filled_sets(&list->touched[first / BLOCK_STAMPS]));
#else
    for (patch_id id = first; id < first + LANES; id++) {
        list->patches[count] = id;
        count += lanes_of_patch(list, id) != 0;
    }
    return count;
#endif
}

INLINE void list_patches_of(const clv_tile *tile, hit_list *list, int samples)
{
    (void)tile;
    size_t count = 0, hits = list->count;
    if (samples == 1)
        memcpy(list->touched, list->covered, hits * sizeof(byte_set));
    for (size_t i = 0; samples > 1 && i < hits; i++) {
        byte_set covered = 0;
        CLV_UNROLL
        for (int sample = 0; sample < samples; sample++)
            covered |= list->covered[i * samples + sample];
        list->touched[i] = covered;
    }
    memset(&list->touched[hits], 0, (LANES + BLOCK_STAMPS - 1) / BLOCK_STAMPS * sizeof(byte_set));
    for (uint32_t first = 0; first < hits * BLOCK_STAMPS; first += LANES)
        count = list_vector(list, count, first);
    list->patch_count = (uint32_t)count;
    list->listed = true;
}

// Lists the stamps in which anything is covered, with no branch to mispredict, and counts them.
static uint32_t list_patches(const clv_tile *tile, hit_list *list)
{
    if (!list->listed)
        WITH_SAMPLES(list_patches_of, tile, list);
    return list->patch_count;
}

// Of a list whose patches are listed. If most blocks have all their stamps, the triangles are
// large.
INLINE bool is_well_covered(const hit_list *list)
{
    return 2 * list->patch_count >= 7 * list->count;
}

INLINE floats plane_at(const points *plane, uint32_t lane, floats x, floats y)
{
    return x * plane->x[lane] + plane->z[lane] + y * plane->y[lane];
}

// Dividing by the total is what makes interpolation correct in perspective.
INLINE floats per_total_at(const patch *at)
{
    return 1 / plane_at(&at->surface->total, at->lane, at->x, at->y);
}

// From the triangle's first corner to each pixel's centre.
INLINE floats rise_of(const attribute *value, const patch *at, floats per_total)
{
    return plane_at(&value->plane, at->lane, at->x, at->y) * per_total;
}

INLINE floats keep_to_range(const attribute *value, uint32_t lane, floats unbounded)
{
    return clamp_floats(unbounded, value->low[lane], value->high[lane]);
}

INLINE floats interpolate(const attribute *value, const patch *at, floats per_total)
{
    return keep_to_range(value, at->lane, rise_of(value, at, per_total) + value->first[at->lane]);
}

#endif
