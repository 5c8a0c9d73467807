// Groups: taking samples for sorting, and keeping what lands on them until the group closes.
#ifndef CLV_RASTER_KERNEL_COLLECT_H
#define CLV_RASTER_KERNEL_COLLECT_H

#include "raster/kernel/deferred.h"

// Keeping hits -----------------------------------------------------------------------------------

// For this many more hits, and this many of their stamps.
INLINE bool make_room_for_hits(clv_tile *tile, size_t hits, size_t stamps)
{
    sorter *sort = &tile->sorter;
    return within_budget(tile) && make_room(tile, &sort->hits, hits) &&
           make_room(tile, &sort->earlier_hit, hits) &&
           make_room(tile, &sort->covered, hits * (size_t)tile->samples) &&
           make_aligned_room(tile, &sort->colors, stamps);
}

// Adds some of a list's hits to their blocks' lists. Its patches must be listed, and the hits'
// colours must follow the last of the sorter's: one for each patch or, if `is_flat`, one in all.
INLINE void keep_hits(clv_tile *tile, const hit_list *list, uint32_t first, uint32_t end,
                      bool is_flat, int samples)
{
    sorter *sort = &tile->sorter;
    uint32_t color = (uint32_t)sort->colors.count, index = (uint32_t)sort->hits.count;
    for (uint32_t i = first; i < end; i++, index++) {
        uint32_t stamps = 0, first_color = color;
        CLV_UNROLL
        for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++) {
            uint32_t touched = stamp_lanes(list->touched[i], stamp) != 0;
            stamps |= touched << stamp;
            color += touched & !is_flat;
        }
        sort->hits.items[index] = (unsorted_hit){depth_plane_of(tile, list->hits[i]), list->shader,
                                                 first_color, stamps, is_flat ? 0 : stamps};
        uint32_t *last = &sort->last_hit[list->hits[i].where.block];
        sort->earlier_hit.items[index] = *last;
        *last = index;
    }
    size_t cells = (size_t)(end - first) * samples;
    memcpy(sort->covered.items + sort->covered.count, list->covered + (size_t)first * samples,
           cells * sizeof(byte_set));
    sort->covered.count += cells;
    sort->hits.count = sort->earlier_hit.count = index;
    sort->colors.count = color + is_flat;
}

// Shades the hits, and adds them to their blocks' lists.
static void collect(clv_tile *tile, hit_list *list)
{
    sorter *sort = &tile->sorter;
    uint32_t count = list_patches(tile, list);
    if (!count || !make_room_for_hits(tile, list->count, count))
        return;
    prepare(tile, list, ORDER_NEEDS | list->shader->needs);
    bool is_flat = is_plain(list->shader) && !list->shader->needs && !list->shader->sky;
    count = is_flat ? 1 : count;
    for (uint32_t first = 0; first < count; first += GROUP_PATCHES)
        shade_patches(tile, list, list->patches + first, CLV_MIN(count - first, GROUP_PATCHES),
                      sort->colors.items + sort->colors.count + first);
    WITH_SAMPLES(keep_hits, tile, list, 0, list->count, is_flat);
}

// Makes a stack of what a block's hits have on the samples that are `closing`, and clears those.
INLINE void stack_block(clv_tile *tile, block_place where, int samples)
{
    sorter *sort = &tile->sorter;
    byte_set *closing = &sort->closing[(size_t)where.block * samples];
    byte_set sorted[CLV_MAX_SAMPLES] = {0};
    size_t first = sort->members.count;
    for (uint32_t *link = &sort->last_hit[where.block]; *link != CLV_NONE;) {
        if (!make_room(tile, &sort->members, 1) || !make_room(tile, &sort->member_samples, samples))
            return;
        byte_set *covered = &sort->covered.items[(size_t)*link * samples], given = 0, left = 0;
        byte_set *own = sort->member_samples.items + sort->member_samples.count;
        __builtin_prefetch(&sort->hits.items[*link]);
        __builtin_prefetch(&sort->hits.items[*link].color_stamps); // It straddles two lines.
        for (int sample = 0; sample < samples; sample++) {
            given |= own[sample] = covered[sample] & closing[sample];
            left |= covered[sample] &= ~closing[sample];
            sorted[sample] |= own[sample];
        }
        sort->members.items[sort->members.count] = *link;
        sort->members.count += given != 0;
        sort->member_samples.count = sort->members.count * samples;
        if (left)
            link = &sort->earlier_hit.items[*link]; // An outer group still needs it.
        else
            *link = sort->earlier_hit.items[*link];
    }
    for (int sample = 0; sample < samples; sample++) {
        tile->counts.sorted_samples += (uint64_t)__builtin_popcountll(sorted[sample]);
        closing[sample] = 0;
    }
    if (sort->members.count > first && make_room(tile, &sort->stacks, 1))
        sort->stacks.items[sort->stacks.count++] =
            (hit_stack){where, (uint32_t)first, (uint32_t)(sort->members.count - first)};
}

static void forget_stacks(sorter *sort)
{
    sort->stacks.count = sort->members.count = sort->member_samples.count = 0;
}

static void forget_hits(sorter *sort)
{
    forget_stacks(sort);
    sort->hits.count = sort->earlier_hit.count = sort->covered.count = sort->colors.count = 0;
}

// Near to far, a stack has to wait for all that lies behind it.
static void finish_block(clv_tile *tile, block_place where)
{
    size_t first = tile->sorter.stacks.count;
    WITH_SAMPLES(stack_block, tile, where);
    if (tile->sorter.stacks.count == first)
        return;
    if (tile->rules->procedure == CLV_NEAR_FIRST) {
        add_run(tile, NULL, first, 1);
    } else {
        paint_stacks(tile, first, 1);
        forget_stacks(&tile->sorter);
    }
}

// Groups -----------------------------------------------------------------------------------------

static void open_group(clv_tile *tile)
{
    sorter *sort = &tile->sorter;
    assert(tile->rules->procedure != CLV_PER_SAMPLE);
    if (make_room(tile, &sort->groups, 1))
        sort->groups.items[sort->groups.count++] = sort->mask_entries.count;
}

// A sample belongs to the outermost group whose mask covers it.
static void take_samples(clv_tile *tile, const hit_list *list)
{
    sorter *sort = &tile->sorter;
    if (!make_room(tile, &sort->mask_entries, (size_t)list->count * (size_t)tile->samples))
        return;
    for (uint32_t i = 0; i < list->count; i++)
        for (int sample = 0; sample < tile->samples; sample++) {
            uint32_t cell = list->hits[i].where.block * tile->samples + sample;
            byte_set fresh = list->covered[i * tile->samples + sample] & ~sort->taken[cell];
            if (!fresh)
                continue;
            for (uint32_t stamp = 0; !sort->taken[cell] && stamp < BLOCK_STAMPS; stamp++)
                tile->occluders.least[cell * BLOCK_STAMPS + stamp] = all_floats(NO_DEPTH);
            sort->taken[cell] |= fresh;
            sort->mask_entries.items[sort->mask_entries.count++] =
                (mask_entry){fresh, list->hits[i].where, (uint32_t)sample};
        }
}

// Moves the samples that any group has taken from one list to another.
INLINE void divert(clv_tile *tile, hit_list *list, hit_list *diverted, int samples)
{
    diverted->shader = list->shader;
    clear_hits(diverted);
    for (uint32_t i = 0; i < list->count; i++) {
        byte_set taken[CLV_MAX_SAMPLES];
        for (int sample = 0; sample < samples; sample++) {
            byte_set *covered = &list->covered[i * samples + sample];
            taken[sample] =
                *covered & tile->sorter.taken[list->hits[i].where.block * samples + sample];
            *covered &= ~taken[sample];
        }
        keep_hit(diverted, list->hits[i], taken, samples);
    }
    drop_empty_hits(tile, list);
}

// Drops what is already known to be hidden, before it is shaded.
static void drop_hidden_samples(clv_tile *tile, hit_list *list)
{
    uint32_t count = list_patches(tile, list);
    prepare(tile, list, DEPTH_NEEDS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = list->patches[i] / BLOCK_STAMPS, stamp = list->patches[i] % BLOCK_STAMPS;
        hit own = list->hits[index];
        depth_plane plane = depth_plane_of(tile, own);
        for (int sample = 0; sample < tile->samples; sample++) {
            size_t cell = (size_t)own.where.block * tile->samples + sample;
            floats *hiding = &tile->occluders.least[cell * BLOCK_STAMPS + stamp];
            byte_set *covered = &list->covered[index * tile->samples + sample];
            if (!stamp_lanes(*covered, stamp))
                continue; // The cell may not be taken.
            depth_range range =
                range_at(&plane, samples_of(tile, own.where, stamp, tile->samples, sample));
            *covered &= ~cell_bits(lanes_of(range.most < *hiding), stamp);
            if (list->shader->hides)
                *hiding = pick_floats(mask_of(stamp_lanes(*covered, stamp)),
                                      max_floats(range.least, *hiding), *hiding);
        }
    }
    drop_empty_hits(tile, list);
}

// Collects the hits' share of the samples that groups have taken, and leaves them the rest.
static void collect_for_groups(clv_tile *tile, hit_list *list)
{
    WITH_SAMPLES(divert, tile, list, &tile->diverted);
    if (tile->rules->has_occluders)
        drop_hidden_samples(tile, &tile->diverted);
    collect(tile, &tile->diverted);
}

// Takes samples out of the mask. Near to far, those that something hides are closed.
static void release_samples(clv_tile *tile, mask_entry taken)
{
    size_t cell = (size_t)taken.where.block * tile->samples + taken.sample;
    tile->sorter.taken[cell] &= ~taken.samples;
    tile->sorter.closing[cell] |= taken.samples;
    for (uint32_t stamp = 0; tile->rules->has_occluders && stamp < BLOCK_STAMPS; stamp++) {
        floats *hiding = &tile->occluders.least[cell * BLOCK_STAMPS + stamp];
        ints mask = mask_of(stamp_lanes(taken.samples, stamp));
        if (tile->rules->procedure == CLV_NEAR_FIRST)
            tile->open[cell] &= ~cell_bits(lanes_of(mask & (*hiding != NO_DEPTH)), stamp);
        *hiding = pick_floats(mask, all_floats(NO_DEPTH), *hiding);
    }
}

INLINE bool is_closing(const clv_tile *tile, mask_entry taken)
{
    return tile->sorter.closing[taken.where.block * tile->samples + taken.sample] != 0;
}

static void close_group(clv_tile *tile)
{
    sorter *sort = &tile->sorter;
    if (tile->result != CLV_TILE_DONE)
        return;
    assert(sort->groups.count > 0);
    size_t first = sort->groups.items[--sort->groups.count];
    // Many entries may cover parts of one block, which is sorted once for all of them.
    for (size_t i = first; i < sort->mask_entries.count; i++)
        release_samples(tile, sort->mask_entries.items[i]);
    for (size_t i = first; i < sort->mask_entries.count; i++)
        if (is_closing(tile, sort->mask_entries.items[i]))
            finish_block(tile, sort->mask_entries.items[i].where);
    sort->mask_entries.count = first;
    if (!sort->mask_entries.count && !sort->stacks.count)
        forget_hits(sort);
}

#endif
