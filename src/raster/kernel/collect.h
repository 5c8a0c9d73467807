// The first half of the per-sample sorter: taking samples for a group, and keeping what lands on
// them.
#ifndef CLV_RASTER_KERNEL_COLLECT_H
#define CLV_RASTER_KERNEL_COLLECT_H

#include "raster/kernel/backlog.h"

static void open_group(clv_tile *tile)
{
    sorter *sort = &tile->sorter;
    if (make_room(tile, &sort->groups, 1))
        sort->groups.items[sort->groups.count++] = sort->claims.count;
}

// A sample belongs to the outermost group that has a seed on it.
static void take_samples(clv_tile *tile, const hit_list *list)
{
    sorter *sort = &tile->sorter;
    if (!make_room(tile, &sort->claims, (size_t)list->count * (size_t)tile->samples))
        return;
    for (uint32_t i = 0; i < list->count; i++)
        for (int sample = 0; sample < tile->samples; sample++) {
            uint32_t cell = block_of(list->hits[i].where) * tile->samples + sample;
            byte_set fresh = list->covered[i * tile->samples + sample] & ~sort->taken[cell];
            if (!fresh)
                continue;
            for (uint32_t stamp = 0; !sort->taken[cell] && stamp < BLOCK_STAMPS; stamp++) {
                sort->first_flake[cell * BLOCK_STAMPS + stamp] = CLV_NONE;
                sort->veil[cell * BLOCK_STAMPS + stamp] = all_floats(NO_DEPTH);
            }
            sort->taken[cell] |= fresh;
            sort->claims.items[sort->claims.count++] = (claim){fresh, cell};
        }
}

// Moves the samples that any group has taken from one list to another.
static void divert(clv_tile *tile, hit_list *list, hit_list *diverted)
{
    diverted->shader = list->shader;
    clear_hits(diverted);
    for (uint32_t i = 0; i < list->count; i++) {
        byte_set taken[CLV_MAX_SAMPLES];
        for (int sample = 0; sample < tile->samples; sample++) {
            byte_set *covered = &list->covered[i * tile->samples + sample];
            taken[sample] =
                *covered &
                tile->sorter.taken[block_of(list->hits[i].where) * tile->samples + sample];
            *covered &= ~taken[sample];
        }
        keep_hit(diverted, list->hits[i], taken, tile->samples);
    }
    drop_empty_hits(tile, list);
}

// Drops what is already known to be hidden, before it is shaded.
static void apply_veil(clv_tile *tile, hit_list *list)
{
    uint32_t count = list_patches(tile, list);
    for (uint32_t i = 0; i < count; i++) {
        patch at = patch_at(tile, list, list->patches[i]);
        for (int sample = 0; sample < tile->samples; sample++) {
            size_t cell = (size_t)at.block * tile->samples + sample;
            floats *veil = &tile->sorter.veil[cell * BLOCK_STAMPS + at.stamp];
            byte_set *covered = &list->covered[at.index * tile->samples + sample];
            if (!stamp_lanes(*covered, at.stamp))
                continue; // The cell may have no veil.
            floats nearness = nearness_at(&at, tile->samples, sample),
                   slack = slack_of(&at, nearness);
            *covered &= ~cell_bits(lanes_of(nearness + slack < *veil), at.stamp);
            if (list->shader->hides)
                *veil = pick_floats(mask_of(stamp_lanes(*covered, at.stamp)),
                                    max_floats(nearness - slack, *veil), *veil);
        }
    }
}

static void add_flakes(clv_tile *tile, const hit_list *list, patch_id id, stamp_color color)
{
    sorter *sort = &tile->sorter;
    patch at = patch_at(tile, list, id);
    const points *facing = &at.surface->facing;
    for (int sample = 0; sample < tile->samples; sample++) {
        lane_set lanes = stamp_lanes(list->covered[at.index * tile->samples + sample], at.stamp);
        if (!lanes)
            continue;
        size_t spot = ((size_t)at.block * tile->samples + sample) * BLOCK_STAMPS + at.stamp;
        floats nearness = nearness_at(&at, tile->samples, sample);
        sort->flakes.items[sort->flakes.count] =
            (flake){color,
                    nearness,
                    slack_of(&at, nearness),
                    rank_of(tile, list->hits[at.index].surface),
                    list->shader,
                    {facing->x[at.lane], facing->y[at.lane], facing->z[at.lane]},
                    sort->first_flake[spot],
                    lanes};
        sort->first_flake[spot] = (uint32_t)sort->flakes.count++;
    }
}

static void collect(clv_tile *tile, hit_list *list)
{
    prepare(tile, list, DEPTH_NEEDS | list->shader->needs);
    apply_veil(tile, list);
    list->listed = false;
    uint32_t count = list_patches(tile, list);
    const patch_id *ids = list->patches;
    if (!within_budget(tile) ||
        !make_aligned_room(tile, &tile->sorter.flakes, (size_t)count * (size_t)tile->samples))
        return;
    for (uint32_t first = 0; first < count; first += GROUP_PATCHES) {
        stamp_color colors[GROUP_PATCHES];
        uint32_t some = CLV_MIN(count - first, GROUP_PATCHES);
        shade_patches(tile, list, ids + first, some, colors);
        for (uint32_t i = 0; i < some; i++)
            add_flakes(tile, list, ids[first + i], colors[i]);
    }
}

#endif
