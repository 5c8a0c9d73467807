// Fog that thickens with the square of the depth, laid over colours that are already shaded.
#ifndef CLV_RASTER_KERNEL_FOG_H
#define CLV_RASTER_KERNEL_FOG_H

#include "raster/kernel/texture.h"

// The share of a surface's own colour that reaches the eye.
INLINE floats clearness_at(const clv_fog *fog, const patch *at)
{
    depth_plane plane = depth_plane_in(&at->surface->depth, at->lane);
    floats thickness = fog->thickness / (inverse_depth_at(&plane, at->x, at->y) + 1);
    return power_of_two(thickness * thickness * -1.442695F);
}

// Alpha stays exactly as it is.
INLINE stamp_color fogged(stamp_color color, stamp_color fog, floats clearness)
{
    shorts alpha = alpha_of(color);
    words share = (words)to_ints((1 - clamp_floats(clearness, 0, 1)) * UINT16_MAX);
    stamp_color mixed = between(color, product(fog, (stamp_color){alpha, alpha}), twice(share));
    return (stamp_color){mixed.red_blue,
                         (mixed.green_alpha & ~FULL_ALPHA) | (color.green_alpha & FULL_ALPHA)};
}

// What shows through glass has its own fog already.
static stamp_color fogged_glass(stamp_color packed, clv_color fog, floats clearness)
{
    glass pane = {unpack_roots(packed.red_blue), unpack_roots(packed.green_alpha)};
    rgb haze = decoded(all_rgb((const float[]){fog.r, fog.g, fog.b}));
    pane.radiance =
        saturate(rgb_lerp(rgb_lerp(haze, grey(all_floats(0)), greatest_channel(pane.transmittance)),
                          pane.radiance, clearness));
    return (stamp_color){pack_roots(pane.radiance), packed.green_alpha};
}

static void apply_fog(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                      uint32_t count, stamp_color *colors)
{
    const clv_fog fog = list->shader->fog;
    stamp_color color = pack(all_shades(fog.color));
    bool is_glass = clv_shading_is_glass(&list->shader->shading);
    for (uint32_t i = 0; i < count; i++) {
        patch at = patch_at(tile, list, ids[i]);
        floats clearness = clearness_at(&fog, &at);
        colors[i] = is_glass ? fogged_glass(colors[i], fog.color, clearness)
                             : fogged(colors[i], color, clearness);
    }
}

#endif
