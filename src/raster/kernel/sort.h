// The second half of the per-sample sorter: putting a group's flakes in order.
//
// Neighbouring samples mostly have the same order. So a spot's flakes are sorted once, and only the
// lanes for which that order proves wrong, or too close to call, are sorted alone.
#ifndef CLV_RASTER_KERNEL_SORT_H
#define CLV_RASTER_KERNEL_SORT_H

#include "base/sort.h"
#include "raster/kernel/collect.h"

// Flakes of one spot, as clv_keyed() pairs of nearness and index.
typedef struct stack {
    uint64_t *keys, *spare;
    size_t count;
} stack;

INLINE flake *flake_of(const clv_tile *tile, uint64_t key)
{
    return &tile->sorter.flakes.items[(uint32_t)key];
}

// Records the order of some lanes from near to far, as far as anything shows.
static void emit(clv_tile *tile, uint32_t spot, const stack *sorted, lane_set lanes)
{
    backlog *log = &tile->backlog;
    if (!lanes || !make_room(tile, &log->flakes, sorted->count))
        return;
    lane_set showing = lanes;
    for (size_t next = sorted->count; next > 0 && showing; next--) {
        const flake *piece = flake_of(tile, sorted->keys[next - 1]);
        lane_set shown = piece->lanes & showing;
        log->flakes.items[log->flakes.count] =
            (sorted_flake){(uint32_t)sorted->keys[next - 1], (uint16_t)spot, (uint16_t)shown};
        log->flakes.count += shown && piece->shader->paints;
        showing &= piece->shader->hides ? ~shown : ALL_LANES;
    }
    if (tile->rules->procedure == CLV_NEAR_FIRST)
        tile->open[spot / BLOCK_STAMPS] &= ~cell_bits(lanes & ~showing, spot % BLOCK_STAMPS);
}

typedef struct tie {
    const flake *flakes;
    int lane;
    bool coplanar;
} tie;

static bool are_parallel(const flake *a, const flake *b)
{
    return !(fabs(clv_dot(clv_widen(a->facing), clv_widen(b->facing))) < 0.9999);
}

// Surfaces that merely cross at a sample are ordered by their shape, and not by the input.
static int break_tie(void *data, uint32_t first, uint32_t second)
{
    const tie *among = data;
    const flake *a = &among->flakes[first], *b = &among->flakes[second];
    const float keys[2][3] = {{a->nearness[among->lane], a->facing.x, a->facing.y},
                              {b->nearness[among->lane], b->facing.x, b->facing.y}};
    for (int i = 0; i < 3 && !among->coplanar; i++) {
        // Each NaN counts as the same least value, so that the order stays total.
        float of_a = CLV_MAX(keys[0][i], -INFINITY), of_b = CLV_MAX(keys[1][i], -INFINITY);
        if (of_a != of_b)
            return of_a < of_b ? -1 : 1;
    }
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static void order_tie(clv_tile *tile, uint64_t *keys, size_t count, int lane)
{
    sorter *sort = &tile->sorter;
    if (!make_room(tile, &sort->indices, 2 * count))
        return;
    uint32_t *indices = sort->indices.items;
    const flake *earliest = flake_of(tile, keys[0]);
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint32_t)keys[i];
        if (flake_of(tile, keys[i])->rank < earliest->rank)
            earliest = flake_of(tile, keys[i]);
    }
    tie among = {sort->flakes.items, lane, true};
    for (size_t i = 0; i < count; i++)
        among.coplanar &= are_parallel(earliest, flake_of(tile, keys[i]));
    clv_sort_indices(indices, indices + count, count, break_tie, &among);
    for (size_t i = 0; i < count; i++)
        keys[i] = indices[i];
}

static void sort_lane(clv_tile *tile, uint32_t spot, const stack *all, int lane)
{
    stack own = {all->spare, all->spare + all->count, 0};
    for (size_t i = 0; i < all->count; i++) {
        const flake *piece = flake_of(tile, all->keys[i]);
        own.keys[own.count] = clv_keyed(clv_float_key((piece->nearness - piece->slack)[lane]),
                                        (uint32_t)all->keys[i]);
        own.count += piece->lanes >> lane & 1;
    }
    clv_sort_keyed(own.keys, own.spare, own.count);
    for (size_t first = 0, end; first < own.count; first = end) {
        float reach = NO_DEPTH;
        for (end = first; end < own.count; end++) {
            const flake *piece = flake_of(tile, own.keys[end]);
            if (end > first && (piece->nearness - piece->slack)[lane] > reach)
                break;
            reach = CLV_MAX(reach, (piece->nearness + piece->slack)[lane]);
        }
        if (end - first > 1)
            order_tie(tile, own.keys + first, end - first, lane);
    }
    emit(tile, spot, &own, (lane_set)1 << lane);
}

// The flakes that show in some of the lanes. False when memory runs out.
static bool gather_stack(clv_tile *tile, uint32_t spot, lane_set lanes, stack *all)
{
    sorter *sort = &tile->sorter;
    sort->keys.count = 0;
    for (uint32_t *link = &sort->first_flake[spot]; *link != CLV_NONE;) {
        flake *piece = &sort->flakes.items[*link];
        piece->lanes &= ~lanes_of(piece->nearness + piece->slack < sort->veil[spot]);
        if (piece->lanes & lanes) {
            if (!make_room(tile, &sort->keys, 1))
                return false;
            float typical = piece->nearness[first_of(piece->lanes & lanes)];
            sort->keys.items[sort->keys.count++] = clv_keyed(clv_float_key(typical), *link);
        }
        if (piece->lanes & ~lanes)
            link = &piece->next; // An outer group still needs it.
        else
            *link = piece->next;
    }
    if (!sort->keys.count || !make_room(tile, &sort->keys, 2 * sort->keys.count))
        return false;
    *all = (stack){sort->keys.items, sort->keys.items + sort->keys.count, sort->keys.count};
    return true;
}

static void sort_spot(clv_tile *tile, uint32_t spot, lane_set lanes)
{
    stack all;
    if (!gather_stack(tile, spot, lanes, &all))
        return;
    clv_sort_keyed(all.keys, all.spare, all.count);
    floats reach = all_floats(NO_DEPTH);
    lane_set doubtful = 0;
    for (size_t i = 0; i < all.count; i++) {
        const flake *piece = flake_of(tile, all.keys[i]);
        doubtful |= lanes_of(piece->nearness - piece->slack <= reach) & piece->lanes & lanes;
        reach = pick_floats(mask_of(piece->lanes),
                            max_floats(piece->nearness + piece->slack, reach), reach);
    }
    emit(tile, spot, &all, lanes & ~doubtful);
    for (; doubtful; doubtful &= doubtful - 1)
        sort_lane(tile, spot, &all, first_of(doubtful));

    for (size_t i = 0; i < all.count; i++)
        flake_of(tile, all.keys[i])->lanes &= ~lanes;
    floats *veil = &tile->sorter.veil[spot];
    *veil = pick_floats(mask_of(lanes), all_floats(NO_DEPTH), *veil);
    tile->counts.sorted_samples += (uint64_t)__builtin_popcount(lanes);
}

static void sort_cell(clv_tile *tile, uint32_t cell, byte_set samples)
{
    backlog *log = &tile->backlog;
    size_t first = log->flakes.count;
    for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++)
        if (stamp_lanes(samples, stamp))
            sort_spot(tile, cell * BLOCK_STAMPS + stamp, stamp_lanes(samples, stamp));
    if (tile->rules->procedure == CLV_NEAR_FIRST) {
        add_run(tile, NULL, first, log->flakes.count - first);
    } else {
        replay_flakes(tile, first, log->flakes.count - first);
        log->flakes.count = first;
    }
}

static void close_group(clv_tile *tile)
{
    sorter *sort = &tile->sorter;
    if (tile->result != CLV_TILE_DONE)
        return;
    size_t first = sort->groups.items[--sort->groups.count];
    // Many seeds may have claimed parts of one cell, which is sorted once for all of them.
    for (size_t i = first; i < sort->claims.count; i++)
        sort->closing[sort->claims.items[i].cell] |= sort->claims.items[i].samples;
    for (size_t i = first; i < sort->claims.count; i++) {
        uint32_t cell = sort->claims.items[i].cell;
        byte_set samples = sort->closing[cell];
        sort->closing[cell] = 0;
        sort->taken[cell] &= ~samples;
        if (samples)
            sort_cell(tile, cell, samples);
    }
    sort->claims.count = first;
    if (!sort->claims.count && !tile->backlog.flakes.count)
        sort->flakes.count = 0;
}

#endif
