// From light to colour: tone mapping, and what glass does to the colour behind it.
#ifndef CLV_RASTER_KERNEL_TONE_H
#define CLV_RASTER_KERNEL_TONE_H

#include "raster/kernel/maths.h"

#include <cleave/render.h>

// Khronos PBR Neutral. It takes away the 4% that a non-metal mirrors, so a base colour shows as it
// was chosen. Above the knee it compresses the brightest channel, and fades toward white.
INLINE rgb neutral_tone(rgb color)
{
    const float knee = 0.76F, headroom = 1 - knee, desaturation = 0.15F;
    floats darkest = min_floats(least_channel(color), all_floats(0.08F));
    color = rgb_sum(color, grey(darkest * (6.25F * darkest - 1)));
    floats peak = greatest_channel(color);
    if (!lanes_of(peak > knee))
        return color;
    peak = clamp_floats(peak, knee, 1e15F);
    floats mapped = 1 - headroom * headroom / (peak + (headroom - knee));
    floats fading = desaturation * (peak - mapped), gain = mapped / (peak * (fading + 1));
    // Below the knee, a lane must not depend on whether another is above it.
    floats scale = pick_floats(peak > knee, gain, all_floats(1));
    floats white = pick_floats(peak > knee, gain * peak * fading, all_floats(0));
    return rgb_sum(rgb_times(color, scale), grey(white));
}

// In linear light, from 0 to 1.
INLINE rgb tone_mapped(rgb radiance, clv_tonemap tonemap)
{
    return saturate(tonemap == CLV_TONEMAP_NEUTRAL ? neutral_tone(radiance) : radiance);
}

// Glass takes the light behind it times its transmittance, and adds its own. Both are linear.
typedef struct glass {
    rgb radiance, transmittance;
} glass;

// Where alpha is below 1, the glass has gaps.
INLINE glass glass_of(rgb toned, rgb transmittance, floats alpha)
{
    return (glass){rgb_times(toned, alpha),
                   rgb_lerp(grey(all_floats(1)), saturate(transmittance), alpha)};
}

INLINE rgb seen_through(const glass *pane, rgb behind)
{
    return encoded(
        saturate(rgb_sum(rgb_product(decoded(behind), pane->transmittance), pane->radiance)));
}

// Puts glass before a premultiplied sRGB colour. One alpha cannot tell of three transmittances. It
// takes the least, and the colour that is then exact on a white page.
INLINE void put_glass_over(const glass *pane, rgb *color, floats *alpha)
{
    floats clear = 1 - *alpha;
    rgb on_white = seen_through(pane, saturate(rgb_sum(*color, grey(clear))));
    if (lanes_of(clear > 0)) {
        rgb on_black = seen_through(pane, *color);
        floats passing = least_channel(rgb_sum(on_white, rgb_times(on_black, all_floats(-1))));
        clear = min_floats(positive_part(passing), clear);
    }
    *color = rgb_sum(on_white, grey(-clear));
    *alpha = 1 - clear;
}

#endif
