// Putting the hits of one block in order at each of its samples, and blending them. This is an
// A-buffer (Carpenter, 1984) whose lists are sorted for a whole vector of samples at once.
//
// Neighbouring samples mostly have the same order. So the hits are first sorted by one depth each,
// and then inserted into layers, in which only the lanes that prove that order wrong have to move.
// Surfaces whose ranges of inverse depth overlap are a tie, which is settled last. The result at a
// sample depends on its own surfaces alone, and so not on the number of lanes.
#ifndef CLV_RASTER_KERNEL_SORT_H
#define CLV_RASTER_KERNEL_SORT_H

#include "base/sort.h"
#include "raster/kernel/paint.h"

// One sample stamp's layers, from far to near. A hole has the `least` of the layer under it, so
// that a surface sinks past both or neither.
typedef struct layer_stack {
    depth_layer *layers;
    size_t count;
    lane_set doubtful; // Where some surface did not lie wholly before all earlier ones.
    bool grouped;      // Only surfaces that tie, directly or through others, are out of order.
} layer_stack;

// Ties -------------------------------------------------------------------------------------------

// Some of the layers, in one lane.
typedef struct tie {
    const unsorted_hit *hits;
    const depth_layer *layers;
    int lane;
    bool coplanar;
} tie;

INLINE const depth_plane *plane_in(const tie *among, uint32_t layer)
{
    return &among->hits[among->layers[layer].hit[among->lane]].plane;
}

static int by_least(void *data, uint32_t a, uint32_t b)
{
    const tie *among = data;
    float of_a = among->layers[a].least[among->lane], of_b = among->layers[b].least[among->lane];
    return (of_a > of_b) - (of_a < of_b);
}

static int break_tie(void *data, uint32_t a, uint32_t b)
{
    const tie *among = data;
    const depth_plane *first = plane_in(among, a), *second = plane_in(among, b);
    if (among->coplanar)
        return (first->rank > second->rank) - (first->rank < second->rank);
    const depth_layer *layers = among->layers;
    float of_a = layers[a].least[among->lane] + layers[a].most[among->lane];
    float of_b = layers[b].least[among->lane] + layers[b].most[among->lane];
    return of_a != of_b ? (of_a > of_b) - (of_a < of_b) : compare_shapes(first, second);
}

// `spare` has room for as many layers again.
static void order_tie(tie *among, uint32_t *order, uint32_t *spare, size_t count)
{
    const depth_plane *earliest = plane_in(among, order[0]);
    for (size_t i = 1; i < count; i++)
        if (plane_in(among, order[i])->rank < earliest->rank)
            earliest = plane_in(among, order[i]);
    among->coplanar = true;
    for (size_t i = 0; i < count; i++)
        among->coplanar &= are_parallel(earliest, plane_in(among, order[i]));
    clv_sort_indices(order, spare, count, break_tie, among);
}

// For layers in any order.
static void order_lane(tie *among, uint32_t *order, uint32_t *spare, size_t count)
{
    clv_sort_indices(order, spare, count, by_least, among);
    for (size_t first = 0, end; first < count; first = end) {
        float reach = among->layers[order[first]].most[among->lane];
        for (end = first + 1; end < count; end++) {
            const depth_layer *next = &among->layers[order[end]];
            if (next->least[among->lane] > reach)
                break;
            reach = CLV_MAX(reach, next->most[among->lane]);
        }
        order_tie(among, order + first, spare, end - first);
    }
}

INLINE depth_layer pick_layer(ints mask, const depth_layer *yes, const depth_layer *no)
{
    stamp_color color = no->color;
    blend(&color, yes->color, mask, REPLACE);
    return (depth_layer){pick_floats(mask, yes->least, no->least),
                         pick_floats(mask, yes->most, no->most), color,
                         pick_ints(mask, yes->hit, no->hit)};
}

// Orders the layers from `first` up to `end` in the first of the lanes, and in any others that are
// sure to need the same. Returns the lanes that are done.
static lane_set settle_run(clv_tile *tile, const layer_stack *stack, size_t first, size_t end,
                           lane_set lanes)
{
    depth_layer *layers = stack->layers, *moved = layers + stack->count;
    tie among = {tile->sorter.hits.items, layers, first_of(lanes), false};
    uint32_t *places = tile->sorter.indices.items, *order = places + (end - first);
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        places[count] = order[count] = (uint32_t)i;
        count += layers[i].hit[among.lane] >= 0;
        lanes &= lanes_of(layers[i].hit == layers[i].hit[among.lane]);
    }
    (stack->grouped ? order_tie : order_lane)(&among, order, order + count, count);
    if (!stack->grouped || !among.coplanar)
        lanes = (lane_set)1 << among.lane;
    if (memcmp(places, order, count * sizeof *order) == 0)
        return lanes;
    for (size_t i = 0; i < count; i++)
        moved[i] = pick_layer(mask_of(lanes), &layers[order[i]], &layers[places[i]]);
    for (size_t i = 0; i < count; i++)
        layers[places[i]] = moved[i];
    return lanes;
}

// Finds each run of layers that no gap in depth divides.
static void settle_ties(clv_tile *tile, const layer_stack *stack)
{
    // The lanes in which a layer belongs to one run with the layer under it.
    lane_set *joined = tile->sorter.lanes.items, any = 0;
    depth_layer *layers = stack->layers, *spare = layers + stack->count;
    floats least = all_floats(INFINITY), most = all_floats(NO_DEPTH);
    for (size_t i = stack->count; i-- > 0;) {
        least = pick_floats(layers[i].hit < 0, least, min_floats(layers[i].least, least));
        spare[i].least = least;
    }
    for (size_t i = 0; i < stack->count; i++) {
        any |= joined[i] = lanes_of(spare[i].least <= most);
        most = max_floats(layers[i].most, most);
    }
    joined[stack->count] = 0;
    for (size_t first = 0; any && first + 1 < stack->count; first++) {
        lane_set running = joined[first + 1] & ~joined[first];
        for (size_t end = first + 2; running; running &= joined[end++])
            for (lane_set ending = running & ~joined[end]; ending;)
                ending &= ~settle_run(tile, stack, first, end, ending);
    }
}

// Layers -----------------------------------------------------------------------------------------

// Moves the top layer down past all that lies wholly before it. Returns how far it went.
INLINE size_t sink_top(depth_layer *layers, size_t top)
{
    const depth_layer own = layers[top];
    ints moving = own.hit >= 0;
    size_t place = top;
    for (; place > 0; place--) {
        moving &= own.most < layers[place - 1].least;
        if (!lanes_of(moving))
            break;
        layers[place] = pick_layer(moving, &layers[place - 1], &layers[place]);
        layers[place - 1] = pick_layer(moving, &own, &layers[place - 1]);
    }
    return top - place;
}

// The hits that cover some of a stamp, from far to near, as clv_keyed() pairs of hit and member.
typedef struct stamp_hits {
    const uint64_t *pairs;
    size_t count;
    block_place where;
    uint32_t stamp;
} stamp_hits;

INLINE const stamp_color *color_of(const sorter *sort, const unsorted_hit *own, uint32_t stamp)
{
    // How many bits are set in each number under 8.
    const uint32_t bit_counts = 0x32212110;
    uint32_t earlier = own->color_stamps & ((1U << stamp) - 1);
    return &sort->colors.items[own->first_color + (bit_counts >> 4 * earlier & 3)];
}

INLINE void prefetch_color(const stamp_color *color)
{
    CLV_UNROLL
    for (size_t offset = 0; offset < sizeof *color; offset += CLV_CACHE_LINE)
        __builtin_prefetch((const char *)color + offset);
}

INLINE layer_stack stack_layers(const clv_tile *tile, stamp_hits from, int samples, int sample)
{
    const sorter *sort = &tile->sorter;
    const unsorted_hit *hits = sort->hits.items;
    const byte_set *covered = sort->member_samples.items + sample;
    sample_points at = samples_of(tile, from.where, from.stamp, samples, sample);
    layer_stack stack = {sort->layers.items, 0, 0, true};
    floats under = all_floats(NO_DEPTH), reach = under;
    // Past this many moves, a sort of each lane is the quicker.
    size_t moves_left = 64 * from.count;
    for (size_t i = 0; i < from.count; i++) {
        uint32_t index = (uint32_t)(from.pairs[i] >> 32);
        lane_set lanes =
            stamp_lanes(covered[(size_t)(uint32_t)from.pairs[i] * samples], from.stamp);
        ints mask = mask_of(lanes);
        depth_range range = range_at(&hits[index].plane, at);
        const stamp_color *stored = color_of(sort, &hits[index], from.stamp), color = *stored;
        prefetch_color(stored + 1); // That of its next stamp, if it has one.
        depth_layer *top = &stack.layers[stack.count];
        *top = (depth_layer){pick_floats(mask, range.least, under),
                             pick_floats(mask, range.most, all_floats(NO_DEPTH)),
                             {color.red_blue & (shorts)mask, color.green_alpha & (shorts)mask},
                             all_ints((int32_t)index) | ~mask};
        lane_set doubtful = lanes_of(range.least <= reach) & lanes;
        reach = max_floats(top->most, reach);
        under = top->least;
        if (doubtful) {
            size_t moves = stack.grouped ? sink_top(stack.layers, stack.count) : 0;
            stack.grouped &= moves < moves_left;
            moves_left -= moves;
            stack.doubtful |= doubtful;
            under = top->least;
        }
        stack.count += lanes != 0;
    }
    return stack;
}

// Blending ---------------------------------------------------------------------------------------

// Whether a shader does no more than blend over what lies behind.
INLINE bool only_blends(const clv_shader *shader)
{
    return mixing_of(shader) == OVER && !shader->writes_depth && shader->paints;
}

// Returns those of the lanes that have the same hit as the first.
INLINE lane_set lanes_alike(const depth_layer *layer, lane_set lanes)
{
    return lanes & lanes_of(layer->hit == layer->hit[first_of(lanes)]);
}

// For any shaders.
static void paint_layers(clv_tile *tile, const layer_stack *stack, size_t sample_stamp,
                         sample_points at)
{
    const unsorted_hit *hits = tile->sorter.hits.items;
    lane_set *shown = tile->sorter.lanes.items, open = ALL_LANES;
    size_t first = stack->count;
    for (; first > 0 && open; first--) {
        const depth_layer *layer = &stack->layers[first - 1];
        shown[first - 1] = open & lanes_of(layer->hit >= 0);
        for (lane_set left = shown[first - 1], alike; left; left &= ~alike) {
            alike = lanes_alike(layer, left);
            open &= hits[layer->hit[first_of(left)]].shader->hides ? ~alike : ALL_LANES;
        }
    }
    for (size_t i = first; i < stack->count; i++) {
        const depth_layer *layer = &stack->layers[i];
        for (lane_set left = shown[i], alike; left; left &= ~alike) {
            const unsorted_hit *own = &hits[layer->hit[first_of(left)]];
            alike = lanes_alike(layer, left);
            if (!own->shader->paints)
                continue;
            if (own->shader->shading.is_stroke)
                blend_stroke(tile, sample_stamp, layer->color, mask_of(alike),
                             mixing_of(own->shader), stroke_of(tile, (uint32_t)own->plane.rank));
            else
                blend(&tile->color[sample_stamp], layer->color, mask_of(alike),
                      mixing_of(own->shader));
            if (own->shader->writes_depth)
                tile->depth[sample_stamp] =
                    pick_floats(mask_of(alike), layer->least, tile->depth[sample_stamp]);
            if (tile->on_sample)
                report_samples(tile, at, alike, &own->plane, own->shader);
        }
    }
}

// What lies wholly behind a surface that hides must not join a tie, since it may have been dropped
// unseen.
static void drop_hidden_layers(const clv_tile *tile, const layer_stack *stack)
{
    floats hiding = all_floats(NO_DEPTH);
    for (const depth_layer *layer = stack->layers; layer < stack->layers + stack->count; layer++)
        for (lane_set left = lanes_of(layer->hit >= 0), alike; left; left &= ~alike) {
            alike = lanes_alike(layer, left);
            if (tile->sorter.hits.items[layer->hit[first_of(left)]].shader->hides)
                hiding = pick_floats(mask_of(alike), max_floats(layer->least, hiding), hiding);
        }
    for (depth_layer *layer = stack->layers; layer < stack->layers + stack->count; layer++) {
        ints hidden = layer->most < hiding;
        layer->hit |= hidden;
        layer->most = pick_floats(hidden, all_floats(NO_DEPTH), layer->most);
    }
}

INLINE void paint_stamp(clv_tile *tile, stamp_hits from, bool plain, bool has_strokes, int samples)
{
    for (int sample = 0; sample < samples; sample++) {
        size_t sample_stamp =
            ((size_t)from.where.block * samples + sample) * BLOCK_STAMPS + from.stamp;
        layer_stack stack = stack_layers(tile, from, samples, sample);
        if (stack.doubtful && !plain) {
            drop_hidden_layers(tile, &stack);
            stack.grouped = false; // A surface that is gone may have joined two ties.
        }
        if (stack.doubtful)
            settle_ties(tile, &stack);
        if (!plain || has_strokes) {
            paint_layers(tile, &stack, sample_stamp,
                         samples_of(tile, from.where, from.stamp, samples, sample));
            continue;
        }
        stamp_color color = tile->color[sample_stamp];
        for (const depth_layer *layer = stack.layers; layer < stack.layers + stack.count; layer++)
            color = mix(color, layer->color, alpha_of(layer->color), OVER);
        tile->color[sample_stamp] = color;
    }
}

// By counting how many come before each, with no branch to mispredict. Returns false for too many.
INLINE bool sort_few(uint64_t *keys, size_t count)
{
    enum { FEW = 256 };
    if (count > CLV_MIN(FEW, 24 * LANES))
        return false;
    VECTOR_ALIGNED int32_t distinct[FEW + LANES];
    uint64_t unsorted[FEW];
    for (size_t i = 0; i < count; i++) {
        uint32_t rounded = (uint32_t)(keys[i] >> 32) / FEW * FEW;
        distinct[i] = (int32_t)(rounded + (uint32_t)i - 0x80000000U);
        unsorted[i] = keys[i];
    }
    for (size_t first = 0; first < count; first += LANES) {
        ints own = load_ints(distinct + first), places = {0};
        for (size_t i = 0; i < count; i++)
            places -= distinct[i] < own;
        for (size_t lane = 0; lane < CLV_MIN(LANES, count - first); lane++)
            keys[places[lane]] = unsorted[first + lane];
    }
    return true;
}

// Leaves a stack's members in `keys`, as pairs of hit and member, by their inverse depth at a
// point. Only those count that cover some of these stamps.
static size_t sort_members(clv_tile *tile, hit_stack stack, uint32_t stamps, uint64_t *keys)
{
    const sorter *sort = &tile->sorter;
    sample_points first = samples_of(tile, stack.where, (uint32_t)first_of(stamps), 1, 0);
    sample_points last = samples_of(tile, stack.where, 31 - (uint32_t)__builtin_clz(stamps), 1, 0);
    float x = (first.x[0] + last.x[LANES - 1]) / 2, y = (first.y[0] + last.y[LANES - 1]) / 2;
    size_t count = 0;
    for (uint32_t member = stack.first; member < stack.first + stack.count; member++) {
        const unsorted_hit *own = &sort->hits.items[sort->members.items[member]];
        const depth_plane *plane = &own->plane;
        float inverse_depth = (x - plane->origin_x) * plane->inverse_depth.x +
                              plane->inverse_depth.z +
                              (y - plane->origin_y) * plane->inverse_depth.y;
        inverse_depth = CLV_MIN(CLV_MAX(inverse_depth, plane->farthest), plane->nearest);
        keys[count] = clv_keyed(clv_float_key(inverse_depth), member);
        count += (own->stamps & stamps) != 0;
    }
    if (!sort_few(keys, count))
        clv_sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = clv_keyed(sort->members.items[(uint32_t)keys[i]], (uint32_t)keys[i]);
    return count;
}

INLINE stamp_hits list_stamp(clv_tile *tile, hit_stack stack, uint32_t stamp, int samples)
{
    sorter *sort = &tile->sorter;
    uint64_t *keys = sort->keys.items, *pairs = keys + stack.count;
    if (samples > 1)
        return (stamp_hits){keys, sort_members(tile, stack, 1U << stamp, keys), stack.where, stamp};
    // With one sample, a closer first guess would cost more than it saves.
    if (stamp == 0)
        sort_members(tile, stack, (1U << BLOCK_STAMPS) - 1, keys);
    size_t count = 0;
    for (size_t i = 0; i < stack.count; i++) {
        pairs[count] = keys[i];
        count += sort->hits.items[keys[i] >> 32].stamps >> stamp & 1;
    }
    return (stamp_hits){pairs, count, stack.where, stamp};
}

INLINE void paint_stack(clv_tile *tile, hit_stack stack, int samples)
{
    sorter *sort = &tile->sorter;
    size_t count = stack.count;
    if (!make_room(tile, &sort->keys, 2 * count) || !make_room(tile, &sort->indices, 3 * count) ||
        !make_room(tile, &sort->lanes, count + 1) ||
        !make_aligned_room(tile, &sort->layers, 2 * count))
        return;
    bool plain = !tile->on_sample, has_strokes = false;
    for (size_t i = 0; i < count; i++) {
        const unsorted_hit *own = &sort->hits.items[sort->members.items[stack.first + i]];
        plain &= only_blends(own->shader);
        has_strokes |= own->shader->shading.is_stroke;
        prefetch_color(&sort->colors.items[own->first_color]);
    }
    if (has_strokes && !start_strokes(tile))
        return;
    for (uint32_t stamp = 0; stamp < BLOCK_STAMPS; stamp++)
        paint_stamp(tile, list_stamp(tile, stack, stamp, samples), plain, has_strokes, samples);
}

// The last is painted first.
static void paint_stacks(clv_tile *tile, size_t first, size_t count)
{
    for (size_t next = first + count; next > first && tile->result == CLV_TILE_DONE; next--)
        WITH_SAMPLES(paint_stack, tile, tile->sorter.stacks.items[next - 1]);
}

#endif
