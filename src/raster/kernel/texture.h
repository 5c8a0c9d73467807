// Reading textures: nearest, bilinear, and trilinear with a level of detail for each pixel.
//
// A group of patches goes through each stage before any goes through the next. Otherwise the
// processor would wait on every cache miss in turn.
#ifndef CLV_RASTER_KERNEL_TEXTURE_H
#define CLV_RASTER_KERNEL_TEXTURE_H

#include "raster/kernel/color.h"
#include "raster/kernel/lookup.h"

enum { GROUP_PATCHES = 64 };

typedef struct patch_group {
    uint32_t count;
    bool well_covered;
    patch patches[GROUP_PATCHES];
    floats per_total[GROUP_PATCHES];
    lane_set covered[GROUP_PATCHES];
} patch_group;

// The pixels of a group that are covered at all, side by side. In most scenes those are about half.
typedef struct packed_pixels {
    bool whole; // So many are covered that the others are kept too.
    struct {
        uint16_t first, lanes;
    } patches[GROUP_PATCHES];
    floats uv[2][GROUP_PATCHES + 1];
    ints detail[GROUP_PATCHES + 1];
    shorts red_blue[GROUP_PATCHES + 1], green_alpha[GROUP_PATCHES + 1]; // In 8.8 bits.
} packed_pixels;

INLINE void set_lookup(packed_pixels *pixels, size_t vector, lookup at)
{
    pixels->uv[0][vector] = at.uv[0];
    pixels->uv[1][vector] = at.uv[1];
    pixels->detail[vector] = at.detail;
}

// `count` is how many pixels there are so far. Returns the new count.
INLINE size_t pack_lookup(packed_pixels *pixels, size_t count, size_t index, lookup at,
                          lane_set lanes)
{
    if (pixels->whole) {
        set_lookup(pixels, index, at);
        return count + LANES;
    }
    pixels->patches[index].first = (uint16_t)count;
    pixels->patches[index].lanes = (uint16_t)lanes;
    store_packed((float *)pixels->uv[0] + count, (ints)at.uv[0], lanes);
    store_packed((float *)pixels->uv[1] + count, (ints)at.uv[1], lanes);
    return count + store_packed((int32_t *)pixels->detail + count, at.detail, lanes);
}

INLINE lookup packed_lookup(const packed_pixels *pixels, size_t vector)
{
    return (lookup){{pixels->uv[0][vector], pixels->uv[1][vector]}, pixels->detail[vector]};
}

INLINE void set_packed_texels(packed_pixels *pixels, size_t vector, stamp_color texels)
{
    pixels->red_blue[vector] = texels.red_blue;
    pixels->green_alpha[vector] = texels.green_alpha;
}

// Which texels to read ---------------------------------------------------------------------------

// Two rows of two texels in one level, for each pixel.
typedef struct footprint {
    uint32_t left[2][LANES];
    ints to_right; // 1, but not across the seam of a texture that repeats.
    shorts across,
        down; // The shares of the right texels out of 256, and of the lower out of 65536.
} footprint;

// The two texels along one axis that a coordinate lies between.
typedef struct neighbours {
    ints first, second, share;
} neighbours;

INLINE neighbours neighbours_of(floats coordinate, ints size, clv_wrap mode)
{
    // In 256ths of a texel, from the centre of the first.
    ints place = round_to_ints(coordinate * to_floats(size << 8) - 128);
    if (mode == CLV_WRAP_REPEAT) {
        ints first = place >> 8, second = first + 1;
        return (neighbours){first + (size & first >> 31), second & (second != size), place & 255};
    }
    ints last = size - 1;
    place = min_ints(max_ints(place, (ints){0}), last << 8);
    return (neighbours){place >> 8, min_ints((place >> 8) + 1, last), place & 255};
}

INLINE void find_square_footprint(const sampler *map, const lookup *at, ints level,
                                  footprint *found)
{
    // Each level has a quarter of the texels of the one before.
    int32_t all_texels = 0x55555555 >> (30 - 2 * map->side_bits);
    ints first = all_texels - (all_texels >> (level + level));
    ints last = ((1 << map->side_bits) - 1) >> level, row_bits = map->side_bits - level;
    ints across = (ints)((words)((ints)at->uv[0] >> level) - 128);
    ints down = (ints)((words)((ints)at->uv[1] >> level) - 128);
    ints column = across >> 8 & last, row = down >> 8;
    store_ints(found->left[0], first + column + ((row & last) << row_bits));
    store_ints(found->left[1], first + column + (((row + 1) & last) << row_bits));
    found->to_right = ((column + 1) & last) - column;
    found->across = twice((words)across & 255);
    found->down = twice((words)down) << 8;
}

// Where each level starts. Wide vectors hold them all, and a permutation is several times quicker
// than a gather.
typedef struct level_starts {
    floats in_lanes[LANES < 8 ? 1 : (CLV_MAX_MIP_LEVELS + LANES - 1) / LANES];
} level_starts;

INLINE ints gather_starts(const sampler *map, ints level)
{
    enum { LEVEL_WORDS = sizeof(clv_mip_level) / sizeof(uint32_t) };
    return (ints)gather(&map->levels->first_texel, level * LEVEL_WORDS);
}

INLINE level_starts level_starts_of(const sampler *map)
{
    level_starts starts = {0};
    for (int i = 0; !map->tiles_squarely && i < (int)CLV_COUNT_OF(starts.in_lanes); i++)
        starts.in_lanes[i] = (floats)gather_starts(
            map, min_ints(lane_numbers() + i * LANES, all_ints(map->side_bits)));
    return starts;
}

INLINE ints start_of(const sampler *map, const level_starts *starts, ints level)
{
    if (LANES < 8)
        return gather_starts(map, level);
    floats first = permute_floats(starts->in_lanes[0], level);
    for (int i = 1; i < (int)CLV_COUNT_OF(starts->in_lanes); i++)
        first = pick_floats(level >= i * LANES, permute_floats(starts->in_lanes[i], level), first);
    return (ints)first;
}

// With no `starts`, the level is 0.
INLINE void find_footprint(const sampler *map, const level_starts *starts, const lookup *at,
                           ints level, footprint *found)
{
    if (map->tiles_squarely) {
        find_square_footprint(map, at, level, found);
        return;
    }
    ints width = max_ints(map->levels->width >> level, all_ints(1));
    ints height = max_ints(map->levels->height >> level, all_ints(1));
    ints first = starts ? start_of(map, starts, level) : (ints){0};
    neighbours across = neighbours_of(at->uv[0], width, map->wrap[0]);
    neighbours down = neighbours_of(at->uv[1], height, map->wrap[1]);
    store_ints(found->left[0], first + across.first + down.first * width);
    store_ints(found->left[1], first + across.first + down.second * width);
    // At a clamped border the right texel has no share, so any will do.
    found->to_right = map->wrap[0] == CLV_WRAP_REPEAT ? across.second - across.first : all_ints(1);
    found->across = twice((words)across.share);
    found->down = twice((words)down.share) << 8;
}

// Neighbours share cache lines, so a quarter of the texels bring in nearly all.
INLINE void prefetch_footprint(const uint32_t *texels, const footprint *at)
{
    CLV_UNROLL_LANES
    for (int lane = 0; lane < LANES; lane += 2)
        __builtin_prefetch(texels + at->left[lane / 2 % 2][lane]);
}

// Filtering, in 8.8 bits -------------------------------------------------------------------------

// The difference may wrap round, since the sum wraps back.
INLINE shorts between_bytes(shorts from, shorts to, shorts share)
{
    return (from << 8) + (to - from) * share;
}

INLINE stamp_color between(stamp_color from, stamp_color to, shorts share)
{
    stamp_color shares = {share, share};
    stamp_color lost = product(from, shares), gained = product(to, shares);
    return (stamp_color){from.red_blue - lost.red_blue + gained.red_blue,
                         from.green_alpha - lost.green_alpha + gained.green_alpha};
}

INLINE stamp_color along_row(const words pair[2], shorts share)
{
    stamp_color left = spread(pair[0]), right = spread(pair[1]);
    return (stamp_color){between_bytes(left.red_blue, right.red_blue, share),
                         between_bytes(left.green_alpha, right.green_alpha, share)};
}

INLINE stamp_color filtered(const footprint *at, const words upper[2], const words lower[2])
{
    return between(along_row(upper, at->across), along_row(lower, at->across), at->down);
}

INLINE stamp_color read_bilinear(const uint32_t *texels, const footprint *at)
{
    bool has_seam = lanes_of(at->to_right == 1) != ALL_LANES;
    words rows[2][2];
    CLV_UNROLL
    for (int row = 0; row < 2; row++) {
        load_pairs(texels, at->left[row], rows[row]);
        if (has_seam)
            rows[row][1] = gather(texels, load_ints(at->left[row]) + at->to_right);
    }
    return filtered(at, rows[0], rows[1]);
}

// Only the vectors that lie between two levels read a second.
INLINE void read_filtered(const sampler *map, packed_pixels *pixels, size_t count)
{
    bool has_levels = map->filter == CLV_FILTER_TRILINEAR;
    footprint finer[GROUP_PATCHES], coarser[GROUP_PATCHES];
    const level_starts starts = level_starts_of(map);
    uint8_t mixed[GROUP_PATCHES + 1];
    size_t mixed_count = 0;
    for (size_t i = 0; i < count; i++) {
        lookup at = packed_lookup(pixels, i);
        find_footprint(map, has_levels ? &starts : NULL, &at,
                       has_levels ? at.detail >> 8 : (ints){0}, &finer[i]);
        if (outgrows_cache(map))
            prefetch_footprint(map->texels, &finer[i]);
        mixed[mixed_count] = (uint8_t)i;
        mixed_count += has_levels && lanes_of((at.detail & 255) == 0) != ALL_LANES;
    }
    for (size_t i = 0; i < mixed_count; i++) {
        lookup at = packed_lookup(pixels, mixed[i]);
        find_footprint(map, &starts, &at, (at.detail + 255) >> 8, &coarser[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (outgrows_cache(map) && i < mixed_count)
            prefetch_footprint(map->texels, &coarser[i]);
        set_packed_texels(pixels, i, read_bilinear(map->texels, &finer[i]));
    }
    for (size_t i = 0; i < mixed_count; i++) {
        size_t vector = mixed[i];
        stamp_color fine = {pixels->red_blue[vector], pixels->green_alpha[vector]};
        set_packed_texels(pixels, vector,
                          between(fine, read_bilinear(map->texels, &coarser[i]),
                                  twice((words)pixels->detail[vector] << 8)));
    }
}

INLINE stamp_color read_nearest(const sampler *map, lookup at)
{
    int32_t width = map->levels->width, height = map->levels->height;
    ints column = min_ints(to_ints(at.uv[0] * map->sides[0]), all_ints(width - 1));
    ints row = min_ints(to_ints(at.uv[1] * map->sides[1]), all_ints(height - 1));
    stamp_color texel = spread(gather(map->texels, row * width + column));
    return (stamp_color){texel.red_blue << 8, texel.green_alpha << 8};
}

INLINE void read_packed(const sampler *map, packed_pixels *pixels, size_t count)
{
    // The last vector is filled up with a corner of the texture.
    store_ints((float *)pixels->uv[0] + count, (ints){0});
    store_ints((float *)pixels->uv[1] + count, (ints){0});
    store_ints((int32_t *)pixels->detail + count, (ints){0});
    size_t vectors = (count + LANES - 1) / LANES;
    if (map->filter != CLV_FILTER_NEAREST) {
        read_filtered(map, pixels, vectors);
    } else {
        for (size_t i = 0; i < vectors; i++)
            set_packed_texels(pixels, i, read_nearest(map, packed_lookup(pixels, i)));
    }
    set_packed_texels(pixels, vectors, (stamp_color){{0}, {0}});
}

INLINE stamp_color in_16_bits(shorts red_blue, shorts green_alpha)
{
    return (stamp_color){red_blue + (red_blue >> 8), green_alpha + (green_alpha >> 8)};
}

INLINE stamp_color texels_in(const packed_pixels *pixels, size_t vector)
{
    return in_16_bits(pixels->red_blue[vector], pixels->green_alpha[vector]);
}

// Those of one of the patches that pack_lookup() was given.
INLINE stamp_color unpack_texels(const packed_pixels *pixels, size_t index)
{
    if (pixels->whole)
        return texels_in(pixels, index);
    size_t first = pixels->patches[index].first;
    lane_set lanes = pixels->patches[index].lanes;
    return in_16_bits((shorts)load_packed((const uint32_t *)pixels->red_blue + first, lanes),
                      (shorts)load_packed((const uint32_t *)pixels->green_alpha + first, lanes));
}

INLINE void read_stored(sampler map, const patch_group *group, stamp_color *texels)
{
    packed_pixels pixels;
    pixels.whole = group->well_covered;
    size_t packed = 0, count = group->count;
    for (size_t i = 0; i < count; i++)
        packed = pack_lookup(&pixels, packed, i,
                             lookup_at(&map, &group->patches[i], group->per_total[i]),
                             group->covered[i]);
    read_packed(&map, &pixels, packed);
    for (size_t i = 0; i < count; i++)
        texels[i] = unpack_texels(&pixels, i);
}

static stamp_color read_capture(const clv_tile *tile, clv_texel_source source, const patch *at)
{
    size_t sample_stamp = (size_t)at->block * BLOCK_STAMPS + at->stamp;
    if (!tile->captured)
        return (stamp_color){{0}, {0}};
    if (source == CLV_TEXELS_COLOR)
        return straighten(tile->captured_color[sample_stamp]);
    floats grey = tile->captured_depth[sample_stamp];
    return pack((shade){{grey, grey, grey, all_floats(1)}});
}

// With straight alpha.
static void read_texels(const clv_tile *tile, const clv_texture_map *map, const patch_group *group,
                        bool confined, stamp_color *texels)
{
    if (map->source != CLV_TEXELS_STORED) {
        for (uint32_t i = 0; i < group->count; i++)
            texels[i] = read_capture(tile, map->source, &group->patches[i]);
        return;
    }
    sampler own = sampler_of(map, confined);
    if (own.tiles_squarely)
        read_stored(as_square_tile(own), group, texels);
    else if (confined && is_usual_lightmap(map))
        read_stored(as_lightmap(own), group, texels);
    else
        read_stored(own, group, texels);
}

#endif
