// Reading shadow maps.
#ifndef CLV_RASTER_KERNEL_SHADOWS_H
#define CLV_RASTER_KERNEL_SHADOWS_H

#include "raster/kernel/maths.h"
#include "raster/shadow_map.h"

// Where shadows fall. The normal has unit length, and no normal map in it.
typedef struct receiver {
    points position, normal;
} receiver;

typedef struct shadow_place {
    floats x, y, nearness; // Within the map, or else on its empty border.
} shadow_place;

INLINE points in_map(const clv_shadow_map *map, points point)
{
    return (points){dot_row(map->rows[0], point) + map->rows[0][3],
                    dot_row(map->rows[1], point) + map->rows[1][3],
                    dot_row(map->rows[2], point) + map->rows[2][3]};
}

// Turns a point to the coordinates of the cube's face that it lies on. Returns that face.
INLINE floats turn_to_face(points *point)
{
    points a = *point;
    floats x = magnitude(a.x), y = magnitude(a.y), z = magnitude(a.z);
    ints on_x = (x >= y) & (x >= z), on_y = ~on_x & (y >= z);
    floats along = pick_floats(on_x, a.x, pick_floats(on_y, a.y, a.z));
    *point = (points){pick_floats(on_x, a.y, pick_floats(on_y, a.z, a.x)),
                      pick_floats(on_x, a.z, pick_floats(on_y, a.x, a.y)), magnitude(along)};
    return to_floats(4 + 4 * on_x + 2 * on_y - (along < 0));
}

// A point is lifted off its surface by more than a texel's diagonal, so that the surface does not
// shade itself at any slope (Holbert's normal offset).
INLINE shadow_place find_place(const clv_shadow_map *map, const receiver *at)
{
    const float lift = 1.5F * map->texel_size;
    float last_column = (float)map->width - 1.01F, last_row = (float)map->height - 1.01F;
    if (map->kind == CLV_SHADOW_PARALLEL) {
        points own = in_map(map, plus(at->position, times(at->normal, all_floats(lift))));
        return (shadow_place){clamp_floats(own.x, 0, last_column), clamp_floats(own.y, 0, last_row),
                              own.z};
    }
    points unlifted = in_map(map, at->position);
    points own = in_map(
        map, plus(at->position, times(at->normal, square_root(dot(unlifted, unlifted)) * lift)));
    floats face = map->kind == CLV_SHADOW_CUBE ? turn_to_face(&own) : all_floats(0);
    floats nearness = 1 / max_floats(own.z, all_floats(1e-30F)), scale = nearness * map->focal;
    return (shadow_place){clamp_floats(own.x * scale + (float)map->width / 2, 0, last_column),
                          clamp_floats(own.y * scale + (float)map->height / 2, 0, last_row) +
                              face * (float)map->height,
                          nearness};
}

// Percentage-closer filtering (Reeves and others, 1987), of four texels.
INLINE floats opaque_visibility(const clv_shadow_map *map, shadow_place at)
{
    ints column = to_ints(at.x), row = to_ints(at.y);
    floats across = at.x - to_floats(column), open[2];
    CLV_UNROLL
    for (int i = 0; i < 2; i++) {
        VECTOR_ALIGNED uint32_t indices[LANES];
        words pair[2];
        store_ints(indices, (row + i) * map->width + column);
        load_pairs((const uint32_t *)map->nearness, indices, pair);
        open[i] = (floats)((ints)(1 - across) & ((floats)pair[0] <= at.nearness)) +
                  (floats)((ints)across & ((floats)pair[1] <= at.nearness));
    }
    return lerp(open[0], open[1], at.y - to_floats(row));
}

// Among the translucent surfaces, the tint grows evenly from the nearest to the farthest.
INLINE rgb tint_at(const clv_shadow_map *map, shadow_place at, floats bias)
{
    VECTOR_ALIGNED uint32_t indices[LANES];
    words columns[4];
    store_ints(indices, (to_ints(at.y) >> 1) * (map->width / 2) + (to_ints(at.x) >> 1));
    load_columns(map->tints, sizeof *map->tints, indices, columns);
    floats nearest = (floats)columns[0], farthest = (floats)columns[1];
    floats share = clamp_floats((nearest - at.nearness - bias) / (nearest - farthest + bias), 0, 1);
    ints bits = (ints)columns[2];
    rgb whole = {to_floats(bits & 1023), to_floats(bits >> 10 & 1023), to_floats(bits >> 20)};
    return rgb_lerp(grey(all_floats(1)), rgb_times(whole, all_floats(1.0F / 1023)), share);
}

INLINE rgb visibility_in(const clv_shadow_map *map, const receiver *at)
{
    shadow_place place = find_place(map, at);
    floats open = opaque_visibility(map, place);
    if (!map->tints)
        return grey(open);
    floats bias = map->kind == CLV_SHADOW_PARALLEL ? all_floats(2 * map->texel_size)
                                                   : place.nearness * (2 * map->texel_size);
    return rgb_times(tint_at(map, place, bias), open);
}

// The share of a light that arrives.
static rgb light_visibility(const clv_shadow_set *set, const receiver *at)
{
    rgb sum = grey(all_floats(0));
    for (const clv_shadow_map *map = set->maps; map < set->maps + set->count; map++)
        sum = rgb_sum(sum, visibility_in(map, at));
    return set->count ? rgb_times(sum, all_floats(1 / (float)set->count)) : grey(all_floats(1));
}

// The shares of the environment's light that arrive, as a matte and as a glossy surface weighs it.
typedef struct openness {
    rgb diffuse, glossy;
} openness;

// 1 where there is no light to share.
INLINE rgb share_of(rgb blocked, rgb whole)
{
    return saturate((rgb){1 - blocked.r / (whole.r + 1e-20F), 1 - blocked.g / (whole.g + 1e-20F),
                          1 - blocked.b / (whole.b + 1e-20F)});
}

// `axis` is a glossy_lobe's. A sharper lobe than this would fall between the maps.
static openness environment_visibility(const clv_shadow_set *set, const receiver *at, points axis)
{
    const float sharpest = 0.97F;
    axis = times(axis, sharpest / max_floats(square_root(dot(axis, axis)), all_floats(sharpest)));
    rgb none = grey(all_floats(0)), whole[2] = {none, none}, blocked[2] = {none, none};
    for (const clv_shadow_map *map = set->maps; map < set->maps + set->count; map++) {
        points toward_light = all_points(map->toward_light);
        floats cosine = positive_part(dot(at->normal, toward_light));
        if (!lanes_of(cosine > 0))
            continue;
        rgb lost = rgb_sum(grey(all_floats(1)), rgb_times(visibility_in(map, at), all_floats(-1)));
        floats off_axis = 1 - dot(axis, toward_light);
        const floats weights[2] = {cosine, cosine / (off_axis * off_axis)};
        CLV_UNROLL
        for (int i = 0; i < 2; i++) {
            rgb weight = rgb_times(all_rgb(map->weight), weights[i]);
            whole[i] = rgb_sum(whole[i], weight);
            blocked[i] = rgb_sum(blocked[i], rgb_product(weight, lost));
        }
    }
    return (openness){share_of(blocked[0], whole[0]), share_of(blocked[1], whole[1])};
}

#endif
