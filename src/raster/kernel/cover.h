// Which samples the fragments of a batch cover.
//
// A fragment is convex, so it has one span in each row. A strip is its share of one band: the lanes
// find the spans of all its rows at once, and one comparison of bytes then turns them into the mask
// of a whole block.
//
// How many strips, cuts and blocks a fragment has is hard to predict. So each is listed first, and
// then done in one loop for many fragments.
#ifndef CLV_RASTER_KERNEL_COVER_H
#define CLV_RASTER_KERNEL_COVER_H

#include "raster/kernel/flush.h"
#include "raster/kernel/setup.h"

// What is listed here is also a word, so that a run of them can be made at once.
typedef union strip {
    struct {
        uint16_t slot; // Or for a cut of a strip, its index in the tile's `cuts`.
        uint8_t band;
        uint8_t place; // In the group, once it is in one.
    };
    uint32_t word;
} strip;

enum { NEXT_CUT = CLV_BATCH_SIZE, NEXT_BAND = 1 << 16, NEXT_PLACE = 1 << 24 };

// For each row of a band, the upper words of the crossings that its span lies between.
typedef struct spans {
    ints first, end;
} spans;

// The same as the low byte of its first column, and its width less 128, in each byte of a lane.
typedef struct byte_spans {
    bytes first, width;
} byte_spans;

enum { GROUP_SPANS = 64 };

typedef struct strip_group {
    const strip *strips;
    uint32_t count;
    union { // For each sample of each strip.
        spans spans[GROUP_SPANS];
        byte_spans in_bytes[GROUP_SPANS];
    };
} strip_group;

// A side's columns are exact however they are rounded. A cut's are not, so every instruction set
// has to round them alike.
INLINE ints crossings(double slope, double intercept, const doubles rows[HALVES],
                      clv_sample_offset offset, bool is_side)
{
    doubles x[HALVES];
    CLV_UNROLL
    for (int half = 0; half < HALVES; half++) {
        doubles y = offset.y ? rows[half] + offset.y / 16.0 : rows[half];
        x[half] = is_side ? multiply_add(y, all_doubles(slope), all_doubles(intercept))
                          : y * slope + intercept;
    }
    return upper_words(x);
}

// A role is a bound that lets a crossing through to one end of the spans, and not to the other.
INLINE spans narrowed(spans span, ints crossing, int32_t role)
{
    return (spans){max_ints(span.first, min_ints(crossing, all_ints(role))),
                   min_ints(span.end, max_ints(crossing, all_ints(role)))};
}

INLINE spans triangle_spans(const clv_tile *tile, strip own, clv_sample_offset offset)
{
    const edges *sides = tile->slot_edges.sides;
    ints found[3];
    CLV_UNROLL
    for (int side = 0; side < 3; side++)
        found[side] = crossings(sides[side].slope[own.slot], sides[side].intercept[own.slot],
                                tile->band_rows[own.band], offset, true);
    return narrowed((spans){found[0], found[1]}, found[2], sides[2].role[own.slot]);
}

INLINE void find_spans(const clv_tile *tile, strip_group *group, int samples)
{
    enum { FULL_CUTS = 1024 };
    uint32_t cuts[FULL_CUTS + MAX_CUT_EDGES + LANES];
    const cut_edges *all = &tile->cuts;
    for (size_t i = 0, count = group->count; i < count;) {
        uint32_t *end = cuts;
        for (; i < count && end < cuts + FULL_CUTS; i++) {
            const strip *own = &group->strips[i];
            CLV_UNROLL
            for (int sample = 0; sample < samples; sample++)
                group->spans[i * samples + sample] =
                    triangle_spans(tile, *own, clv_sample_offset_of(samples, sample));
            if (tile->has_cuts)
                end = append_run(end, own->word + (uint32_t)i * NEXT_PLACE, NEXT_CUT,
                                 tile->cut_counts[own->slot]);
        }
        for (const strip *cut = (const strip *)cuts; &cut->word < end; cut++) {
            spans *span = &group->spans[(size_t)cut->place * samples];
            size_t edge = cut->slot, band = cut->band;
            CLV_UNROLL
            for (int sample = 0; sample < samples; sample++) {
                ints crossing =
                    crossings(all->slope[edge], all->intercept[edge], tile->band_rows[band],
                              clv_sample_offset_of(samples, sample), false);
                span[sample] = narrowed(span[sample], crossing, all->role[edge]);
            }
        }
    }
}

// Blocks that a group's strips may cover some of.
typedef struct candidates {
    uint32_t where[GROUP_SPANS * MAX_COLUMNS + LANES];
    uint32_t owner[GROUP_SPANS * MAX_COLUMNS + LANES]; // A strip, with its place.
} candidates;

// From COLUMN_ZERO, the first column whose sample is at or past a crossing.
INLINE ints column_at(ints crossing, clv_sample_offset offset)
{
    return (ints)((words)crossing - (uint32_t)(offset.x * (1 << CROSSING_BITS) / 16)) >>
           CROSSING_BITS;
}

// A sample on the top of the box is in, and one on its bottom is out.
INLINE ints rows_in_box(const clv_tile *tile, size_t slot, size_t band, clv_sample_offset offset)
{
    ints level = tile->band_levels[band] + offset.y * (CLV_SUBPIXELS / 16);
    return (level >= tile->slot_edges.top[slot]) & (level < tile->slot_edges.bottom[slot]);
}

// Keeps a strip's spans to its box, turns them into bytes, and lists its blocks.
INLINE uint32_t list_blocks(const clv_tile *tile, strip_group *group, const strip *strips,
                            size_t place, uint32_t *where, uint32_t *owner, int samples)
{
    const slot_edges *outline = &tile->slot_edges;
    const strip *own = &strips[place];
    size_t slot = own->slot, band = own->band;
    uint32_t word = own->word;
    uint32_t column = outline->first_block[slot], blocks = outline->blocks[slot];
    ints left = all_ints(outline->left[slot]), right = all_ints(outline->right[slot]);
    ints leftmost = right, rightmost = left;
    CLV_UNROLL
    for (int sample = 0; sample < samples; sample++) {
        clv_sample_offset offset = clv_sample_offset_of(samples, sample);
        spans span = group->spans[place * samples + sample];
        ints first = max_ints(column_at(span.first, offset), left);
        ints end = min_ints(column_at(span.end, offset), right);
        ints holds = rows_in_box(tile, slot, band, offset) & (first < end);
        group->in_bytes[place * samples + sample] =
            (byte_spans){spread_low_bytes(first), spread_low_bytes(((end - first) & holds) ^ 128)};
        leftmost = pick_ints(holds, samples > 1 ? min_ints(leftmost, first) : first, leftmost);
        rightmost = pick_ints(holds, samples > 1 ? max_ints(rightmost, end) : end, rightmost);
    }
    if (blocks > 4) {
        int32_t origin = COLUMN_ZERO + tile->rect.left;
        uint32_t first = (uint32_t)least_lane(to_floats(leftmost - origin));
        uint32_t end = (uint32_t)greatest_lane(to_floats(rightmost - origin));
        column = first / BLOCK_WIDTH;
        blocks = first < end ? (end + BLOCK_WIDTH - 1) / BLOCK_WIDTH - column : 0;
    }
    append_run(where, tile->band_starts[band].word + column * NEXT_BLOCK, NEXT_BLOCK, blocks);
    append_run(owner, word + (uint32_t)place * NEXT_PLACE, 0, blocks);
    return blocks;
}

typedef enum masking { UNMASKED, MASKED, CLOSING } masking;

// The list of hits must have room for the candidates from `next` up to `end`.
INLINE void find_hits(clv_tile *tile, const strip_group *group, const candidates *blocks,
                      uint32_t next, uint32_t end, masking mask, int samples)
{
    hit_list *list = &tile->pending;
    size_t count = list->count;
    uint32_t first_surface = tile->first_surface;
    for (size_t i = next; i < end; i++) {
        const block_place *where = (const block_place *)&blocks->where[i];
        const strip *owner = (const strip *)&blocks->owner[i];
        wrapping_bytes columns = (wrapping_bytes)tile->block_columns[where->column];
        const byte_spans *span = &group->in_bytes[(size_t)owner->place * samples];
        byte_set *open = &tile->open[(size_t)where->block * samples], any = 0;
        list->hits[count] = (hit){first_surface + owner->slot, *where};
        CLV_UNROLL
        for (int sample = 0; sample < samples; sample++) {
            // A column before the span wraps round to one past it.
            byte_set covered = bytes_below((bytes)(columns - (wrapping_bytes)span[sample].first),
                                           span[sample].width);
            covered &= mask == UNMASKED ? ALL_PIXELS : open[sample];
            if (mask == CLOSING)
                open[sample] ^= covered;
            any |= list->covered[count * samples + sample] = covered;
        }
        count += any != 0;
    }
    list->count = (uint32_t)count;
}

// For candidates of one shader.
INLINE void cover_blocks(clv_tile *tile, const strip_group *group, const candidates *blocks,
                         uint32_t next, uint32_t end, int samples)
{
    const strip *first = (const strip *)&blocks->owner[next];
    const clv_shader *shader = &tile->rules->shaders[tile->shaders[first->slot]];
    if (shader != tile->pending.shader)
        flush(tile);
    tile->pending.shader = shader;
    for (uint32_t last; next < end; next = last) {
        last = CLV_MIN(end, next + MAX_HITS - tile->pending.count);
        if (tile->rules->procedure != CLV_NEAR_FIRST)
            find_hits(tile, group, blocks, next, last, UNMASKED, samples);
        else if (closes_at_once(tile, shader))
            find_hits(tile, group, blocks, next, last, CLOSING, samples);
        else
            find_hits(tile, group, blocks, next, last, MASKED, samples);
        if (tile->pending.count >= FULL_HITS)
            flush(tile);
    }
}

INLINE void cover_group(clv_tile *tile, strip_group *group, int samples)
{
    find_spans(tile, group, samples);
    candidates blocks;
    const strip *strips = group->strips;
    size_t strip_count = group->count;
    uint32_t starts[GROUP_SPANS + 1], count = 0; // Of each strip's blocks.
    for (size_t place = 0; place < strip_count; place++) {
        starts[place] = count;
        count += list_blocks(tile, group, strips, place, blocks.where + count, blocks.owner + count,
                             samples);
    }
    starts[strip_count] = count;
    uint8_t ends[GROUP_SPANS]; // Of each run of strips that have one shader.
    size_t runs = 0;
    for (size_t place = 1; tile->mixes_shaders && place < strip_count; place++) {
        ends[runs] = (uint8_t)place;
        runs += tile->shaders[strips[place].slot] != tile->shaders[strips[place - 1].slot];
    }
    ends[runs++] = (uint8_t)strip_count;
    for (size_t run = 0, first = 0; run < runs; first = ends[run++])
        if (starts[first] < starts[ends[run]])
            cover_blocks(tile, group, &blocks, starts[first], starts[ends[run]], samples);
}

// Returns the new count.
static uint32_t drop_hidden_strips(const clv_tile *tile, uint32_t *strips, uint32_t count)
{
    uint32_t kept = 0, columns = (uint32_t)tile->columns, samples = (uint32_t)tile->samples;
    for (uint32_t i = 0; i < count; i++) {
        const strip *own = (const strip *)&strips[i];
        size_t slot = own->slot;
        uint32_t first = (own->band * columns + tile->slot_edges.first_block[slot]) * samples;
        strips[kept] = own->word;
        kept += any_open(tile, first, first + tile->slot_edges.blocks[slot] * samples);
    }
    return kept;
}

static void cover_slots(clv_tile *tile, const uint8_t *slots, uint32_t slot_count)
{
    const slot_edges *outline = &tile->slot_edges;
    uint32_t *strips = tile->strips, *end = strips;
    for (uint32_t i = 0; i < slot_count; i++)
        end = append_run(end, slots[i] + outline->first_band[slots[i]] * NEXT_BAND, NEXT_BAND,
                         outline->bands[slots[i]]);
    uint32_t count = (uint32_t)(end - strips);
    if (tile->rules->procedure == CLV_NEAR_FIRST)
        count = drop_hidden_strips(tile, strips, count);

    strip_group group;
    for (uint32_t first = 0; first < count; first += group.count) {
        group.strips = (const strip *)strips + first;
        group.count = CLV_MIN(count - first, GROUP_SPANS / (uint32_t)tile->samples);
        WITH_SAMPLES(cover_group, tile, &group);
    }
}

static void copy_edges(slot_edges *to, uint32_t slot, const slot_edges *from)
{
    for (int edge = 0; edge < 3; edge++) {
        to->sides[edge].slope[slot] = from->sides[edge].slope[0];
        to->sides[edge].intercept[slot] = from->sides[edge].intercept[0];
    }
    to->sides[2].role[slot] = from->sides[2].role[0];
    to->left[slot] = from->left[0];
    to->right[slot] = from->right[0];
    to->top[slot] = from->top[0];
    to->bottom[slot] = from->bottom[0];
    to->first_band[slot] = from->first_band[0];
    to->bands[slot] = from->bands[0];
    to->first_block[slot] = from->first_block[0];
    to->blocks[slot] = from->blocks[0];
}

// As a fan of triangles, since snapping can leave a clipped polygon slightly concave.
static void cover_clipped(clv_tile *tile, uint8_t slot)
{
    const clv_clipped *polygon = &tile->clipped[slot];
    const shapes *shape = &tile->shapes[slot / LANES];
    clv_rect bounds = box_in_lane(&shape->box, slot % LANES);
    for (int last = 2; last < polygon->count && !clv_rect_is_empty(bounds); last++) {
        const int corners[3] = {0, last - 1, last};
        snapped fan;
        for (int i = 0; i < 3; i++) {
            fan.x[i] = all_ints(polygon->corners[corners[i]].x);
            fan.y[i] = all_ints(polygon->corners[corners[i]].y);
        }
        boxes box =
            overlap(boxes_of(&fan, all_boxes(tile->batch->scissors[slot])), all_boxes(bounds));
        bool live = find_winding(&fan)[0] && holding_samples(tile, box);
        if (!live || fan.clockwise[0] != shape->screen.clockwise[slot % LANES])
            continue;
        slot_edges own;
        store_boxes(tile, box, &own, 0);
        store_sides(&fan, &own, 0);
        copy_edges(&tile->slot_edges, slot, &own);
        cover_slots(tile, &slot, 1);
    }
}

static void draw(clv_tile *tile, const uint8_t *slots, uint32_t count)
{
    uint32_t first = 0;
    for (uint32_t i = 0; tile->clipped_slots && i < count; i++) {
        if (tile->clipped_slots >> slots[i] & 1) {
            cover_slots(tile, slots + first, i - first);
            cover_clipped(tile, slots[i]);
            first = i + 1;
        }
    }
    cover_slots(tile, slots + first, count - first);
    flush(tile);
    tile->counts.fragments += count;
    if (tile->rules->procedure == CLV_PER_SAMPLE)
        limit_deferred(tile);
}

#endif
