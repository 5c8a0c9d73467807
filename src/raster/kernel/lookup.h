// Where in a texture a patch reads, and at what level of detail.
#ifndef CLV_RASTER_KERNEL_LOOKUP_H
#define CLV_RASTER_KERNEL_LOOKUP_H

#include "raster/kernel/flow.h"
#include "raster/kernel/patch.h"

// A map, in a local variable: the compiler then knows that no store changes it.
typedef struct sampler {
    const uint32_t *texels;
    const clv_mip_level *levels;
    float sides[2];
    int32_t most_detail;
    uint32_t uv_set;
    clv_wrap wrap[2];
    clv_filter filter;
    bool confined;
    const clv_flow *flow; // Or NULL.
    // Most textures repeat, are trilinear, and are square with a side of 1 << `side_bits`. Shifts
    // and masks then do the work of multiplying and wrapping.
    bool tiles_squarely;
    int32_t side_bits;
} sampler;

// A lightmap is `confined` to its triangle's own texels, since another face's lie next to them.
INLINE sampler sampler_of(const clv_texture_map *map, bool confined)
{
    const clv_texture *texture = map->texture;
    int32_t side_bits = texture->level_count - 1, side = 1 << side_bits;
    return (sampler){texture->texels,
                     texture->levels,
                     {(float)texture->levels->width, (float)texture->levels->height},
                     side_bits << 8,
                     map->uv_set,
                     {map->wrap_u, map->wrap_v},
                     map->filter,
                     confined,
                     map->flows ? &map->flow : NULL,
                     map->wrap_u == CLV_WRAP_REPEAT && map->wrap_v == CLV_WRAP_REPEAT &&
                         map->filter == CLV_FILTER_TRILINEAR && !confined && !map->flows &&
                         texture->levels->width == side && texture->levels->height == side,
                     side_bits};
}

INLINE bool outgrows_cache(const sampler *map)
{
    return map->side_bits > 7;
}

INLINE bool is_usual_lightmap(const clv_texture_map *map)
{
    return map->source == CLV_TEXELS_STORED && map->filter == CLV_FILTER_LINEAR &&
           map->wrap_u == CLV_WRAP_CLAMP && map->wrap_v == CLV_WRAP_CLAMP;
}

INLINE bool have_same_lookups(const clv_texture_map *a, const clv_texture_map *b)
{
    return b->source == CLV_TEXELS_STORED && a->uv_set == b->uv_set && a->filter == b->filter &&
           a->flows == b->flows && a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v &&
           a->texture->levels->width == b->texture->levels->width &&
           a->texture->levels->height == b->texture->levels->height;
}

// These restate what is known of a sampler as constants, so that the compiler leaves no choice in
// the loops.
INLINE sampler as_square_tile(sampler map)
{
    map.filter = CLV_FILTER_TRILINEAR;
    map.sides[1] = map.sides[0];
    map.confined = false;
    map.flow = NULL;
    map.tiles_squarely = true;
    return map;
}

INLINE sampler as_lightmap(sampler map)
{
    map.wrap[0] = map.wrap[1] = CLV_WRAP_CLAMP;
    map.filter = CLV_FILTER_LINEAR;
    map.confined = true;
    map.flow = NULL;
    map.tiles_squarely = false;
    return map;
}

// Calls a function with the sampler last, so that square tiles get a copy of it to themselves.
#define WITH_SAMPLER(function, map, ...)                                                           \
    ((map).tiles_squarely ? function(__VA_ARGS__, as_square_tile(map)) : function(__VA_ARGS__, map))

typedef struct lookup {
    floats uv[2]; // For a square tile, these are whole numbers: see place_in_tile().
    ints detail;  // In 256ths of a mipmap level.
} lookup;

// In 256ths of a texel of the top level. The bits of a NaN differ between processors, hence the
// maximum.
INLINE floats place_in_tile(floats coordinate, float side)
{
    return (floats)round_to_ints(max_floats(past_nearest_whole(coordinate), all_floats(-1)) *
                                 (side * 256));
}

// Brings a coordinate into 0 to 1, even one that is not a number.
INLINE floats wrap(floats coordinate, clv_wrap mode)
{
    if (mode != CLV_WRAP_CLAMP) {
        floats part = past_nearest_whole(mode == CLV_WRAP_MIRROR ? coordinate / 2 : coordinate);
        coordinate = mode == CLV_WRAP_MIRROR ? magnitude(part) * 2
                                             : part + (floats)((part < 0) & (ints)all_floats(1));
    }
    return clamp_floats(coordinate, 0, 1);
}

// How each texture coordinate changes with a step of one pixel, once it is times `per_total`.
typedef struct uv_slopes {
    floats across[2], down[2], per_total;
} uv_slopes;

// From how many texels a step of one pixel crosses, across or down. A float's bits rise with its
// logarithm, and exactly so at powers of two.
INLINE ints level_of_detail(const sampler *map, const uv_slopes *slopes)
{
    if (map->filter != CLV_FILTER_TRILINEAR)
        return (ints){0};
    floats across[2], down[2];
    CLV_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        floats scale = slopes->per_total * map->sides[axis];
        across[axis] = slopes->across[axis] * scale;
        down[axis] = slopes->down[axis] * scale;
    }
    floats squared = max_floats(across[0] * across[0] + across[1] * across[1],
                                down[0] * down[0] + down[1] * down[1]);
    ints detail = ((ints)max_floats(squared, all_floats(1)) - (ints)all_floats(1)) >> 16;
    return min_ints(detail, all_ints(map->most_detail));
}

// Pixels that lie on the border of two texels all take the later, whatever the rounding.
INLINE floats nudged(const sampler *map, floats coordinate)
{
    return map->filter == CLV_FILTER_NEAREST ? coordinate + 0x1p-19F : coordinate;
}

INLINE floats place_along(const sampler *map, int axis, floats coordinate)
{
    return map->tiles_squarely ? place_in_tile(coordinate, map->sides[axis])
                               : wrap(coordinate, map->wrap[axis]);
}

INLINE lookup lookup_at(const sampler *map, const patch *at, floats per_total)
{
    const attribute *uv = at->surface->uv[map->uv_set];
    const points *total = &at->surface->total;
    lookup found;
    uv_slopes slopes;
    slopes.per_total = per_total;
    CLV_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        floats rise = rise_of(&uv[axis], at, per_total);
        floats coordinate = nudged(map, rise + uv[axis].first[at->lane]);
        if (map->flow)
            coordinate += flow_along(
                map->flow, axis, rise_of(&uv[!axis], at, per_total) + uv[!axis].first[at->lane]);
        if (map->confined)
            coordinate = keep_to_range(&uv[axis], at->lane, coordinate);
        found.uv[axis] = place_along(map, axis, coordinate);
        slopes.across[axis] = uv[axis].plane.x[at->lane] - rise * total->x[at->lane];
        slopes.down[axis] = uv[axis].plane.y[at->lane] - rise * total->y[at->lane];
    }
    found.detail = level_of_detail(map, &slopes);
    return found;
}

#endif
