// Adding the scene's lights to what a level's lightmap gives.
#ifndef CLV_RASTER_KERNEL_DYNAMIC_LIGHT_H
#define CLV_RASTER_KERNEL_DYNAMIC_LIGHT_H

#include "raster/kernel/shade_lit.h"

// Of a shader that has a lightmap.
INLINE bool has_dynamic_light(const clv_shader *shader)
{
    return shader->needs & CLV_NEEDS_NORMALS;
}

INLINE points in_every_lane(const points *all, uint32_t lane)
{
    return (points){all_floats(all->x[lane]), all_floats(all->y[lane]), all_floats(all->z[lane])};
}

INLINE points normal_at(const patch *at)
{
    const surfaces *surface = at->surface;
    floats per_total = per_total_at(at);
    floats second = plane_at(&surface->weight[0], at->lane, at->x, at->y) * per_total;
    floats third = plane_at(&surface->weight[1], at->lane, at->x, at->y) * per_total;
    return normalize(
        plus(plus(times(in_every_lane(&surface->normals[0], at->lane),
                        clamp_floats(1 - second - third, 0x1p-20F, 1)),
                  times(in_every_lane(&surface->normals[1], at->lane), clamp_floats(second, 0, 1))),
             times(in_every_lane(&surface->normals[2], at->lane), clamp_floats(third, 0, 1))));
}

// `baked` is in 8.8 bits, where 128 is full light. It multiplies encoded colours, so light is added
// to its square. A pixel that gains nothing keeps its very bits.
static stamp_color with_dynamic_light(const clv_tile *tile, const patch *at, stamp_color baked)
{
    const float full = 128 << 8;
    lit_points seen;
    depth_plane plane = depth_plane_in(&at->surface->depth, at->lane);
    seen.place.position.z = inverse_depth_at(&plane, at->x, at->y);
    find_rays(ray_rule_of(tile->rules->projection, true), at->x + at->surface->origin_x[at->lane],
              at->y + at->surface->origin_y[at->lane], &seen);
    seen.place.normal = normal_at(at);
    rgb added = matte_light(&tile->rules->illumination, &seen.place);
    if (!lanes_of(greatest_channel(added) > 0))
        return baked;
    words red_blue = (words)baked.red_blue, green_alpha = (words)baked.green_alpha;
    rgb own = {to_floats((ints)(red_blue & UINT16_MAX)),
               to_floats((ints)(green_alpha & UINT16_MAX)), to_floats((ints)(red_blue >> 16))};
    rgb sum = rgb_sum(rgb_product(own, own), rgb_times(added, all_floats(full * full)));
    return (stamp_color){pair_of(clamp_floats(square_root(sum.r), 0, UINT16_MAX),
                                 clamp_floats(square_root(sum.b), 0, UINT16_MAX)),
                         pair_of(clamp_floats(square_root(sum.g), 0, UINT16_MAX),
                                 to_floats((ints)(green_alpha >> 16)))};
}

#endif
