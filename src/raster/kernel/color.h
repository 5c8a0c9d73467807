// Colours in floats, in 16 bits and in 8, and blending.
#ifndef CLV_RASTER_KERNEL_COLOR_H
#define CLV_RASTER_KERNEL_COLOR_H

#include "raster/kernel/tile.h"
#include "raster/kernel/tone.h"

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };

// From 0 to 1, with straight alpha.
typedef struct shade {
    floats channel[CHANNELS];
} shade;

INLINE shade all_shades(clv_color color)
{
    return (shade){
        {all_floats(color.r), all_floats(color.g), all_floats(color.b), all_floats(color.a)}};
}

INLINE shorts pair_of(floats low, floats high)
{
    return (shorts)(to_ints(low + 0.5F) | (ints)((words)to_ints(high + 0.5F) << 16));
}

INLINE stamp_color pack(shade color)
{
    CLV_UNROLL
    for (int channel = 0; channel < CHANNELS; channel++)
        color.channel[channel] = clamp_floats(color.channel[channel], 0, 1);
    floats alpha = color.channel[ALPHA] * (float)UINT16_MAX;
    return (stamp_color){pair_of(color.channel[RED] * alpha, color.channel[BLUE] * alpha),
                         pair_of(color.channel[GREEN] * alpha, alpha)};
}

// To be joined with a `green_alpha`.
#define FULL_ALPHA ((shorts)all_words(0xFFFF0000))

INLINE shorts alpha_of(stamp_color color)
{
    return twice((words)color.green_alpha >> 16);
}

INLINE stamp_color product(stamp_color a, stamp_color b)
{
    return (stamp_color){high_product(a.red_blue, b.red_blue),
                         high_product(a.green_alpha, b.green_alpha)};
}

// The channels as they are, with no regard to alpha.
INLINE shade unpack(stamp_color color)
{
    const float per_step = 1.0F / UINT16_MAX;
    words red_blue = (words)color.red_blue, green_alpha = (words)color.green_alpha;
    return (shade){{to_floats((ints)(red_blue & UINT16_MAX)) * per_step,
                    to_floats((ints)(green_alpha & UINT16_MAX)) * per_step,
                    to_floats((ints)(red_blue >> 16)) * per_step,
                    to_floats((ints)(green_alpha >> 16)) * per_step}};
}

INLINE stamp_color straighten(stamp_color color)
{
    shade parts = unpack(color);
    floats gain = (float)UINT16_MAX / parts.channel[ALPHA];
    CLV_UNROLL
    for (int channel = 0; channel < ALPHA; channel++)
        parts.channel[channel] = clamp_floats(parts.channel[channel] * gain, 0, UINT16_MAX);
    return (stamp_color){pair_of(parts.channel[RED], parts.channel[BLUE]),
                         pair_of(parts.channel[GREEN], parts.channel[ALPHA] * (float)UINT16_MAX)};
}

// From clv_pack_rgba(), with each channel in the low byte of its 16 bits.
INLINE stamp_color spread(words rgba)
{
    return (stamp_color){(shorts)rgba & 255, (shorts)rgba >> 8};
}

INLINE stamp_color widen(words rgba)
{
    stamp_color narrow = spread(rgba);
    return (stamp_color){narrow.red_blue * 257, narrow.green_alpha * 257};
}

// Each channel over 257, rounded.
INLINE words to_rgba(stamp_color color)
{
    shorts red_blue = color.red_blue - (color.red_blue >> 8) + 128;
    shorts green_alpha = color.green_alpha - (color.green_alpha >> 8) + 128;
    return (words)(red_blue >> 8 | (green_alpha & 0xFF00));
}

// Glass has six numbers to a colour's four, and so each gets 10 bits, of its square root.
INLINE shorts pack_roots(rgb color)
{
    return (shorts)(to_ints(square_root(color.r) * 1023 + 0.5F) |
                    to_ints(square_root(color.g) * 1023 + 0.5F) << 10 |
                    to_ints(square_root(color.b) * 1023 + 0.5F) << 20);
}

INLINE rgb unpack_roots(shorts packed)
{
    ints bits = (ints)packed;
    rgb roots = rgb_times(
        (rgb){to_floats(bits & 1023), to_floats(bits >> 10 & 1023), to_floats(bits >> 20)},
        all_floats(1.0F / 1023));
    return rgb_product(roots, roots);
}

enum { CLEAR_GLASS = (1 << 30) - 1 }; // A transmittance of 1, packed.

INLINE stamp_color pack_glass(glass pane)
{
    return (stamp_color){pack_roots(pane.radiance), pack_roots(pane.transmittance)};
}

static stamp_color through_glass(stamp_color behind, stamp_color packed)
{
    glass pane = {unpack_roots(packed.red_blue), unpack_roots(packed.green_alpha)};
    shade old = unpack(behind);
    rgb color = {old.channel[RED], old.channel[GREEN], old.channel[BLUE]};
    floats alpha = pick_floats((words)behind.green_alpha >> 16 == UINT16_MAX, all_floats(1),
                               old.channel[ALPHA]);
    put_glass_over(&pane, &color, &alpha);
    color = rgb_times(saturate(color), all_floats(UINT16_MAX));
    return (stamp_color){pair_of(color.r, color.b), pair_of(color.g, alpha * (float)UINT16_MAX)};
}

// A blend, or for what is opaque none.
typedef enum mixing {
    OVER = CLV_BLEND_OVER,
    ADD = CLV_BLEND_ADD,
    MULTIPLY = CLV_BLEND_MULTIPLY,
    REPLACE,
    TRANSMIT, // The source is from pack_glass().
} mixing;

INLINE mixing mixing_of(const clv_shader *shader)
{
    if (clv_shading_is_glass(&shader->shading))
        return TRANSMIT;
    return shader->shading.translucent ? (mixing)shader->shading.blend : REPLACE;
}

// Alpha 0 changes nothing at all, so clear layers cannot make the colour drift.
INLINE shorts mix_pair(shorts behind, shorts source, shorts alpha, mixing how)
{
    switch (how) {
    case OVER:
        return saturated_sum(behind - high_product(behind, alpha), source);
    case ADD:
        return saturated_sum(behind, source);
    case MULTIPLY:
        return behind - high_product(behind, alpha - source);
    default:
        return source;
    }
}

INLINE stamp_color mix(stamp_color behind, stamp_color source, shorts alpha, mixing how)
{
    return (stamp_color){mix_pair(behind.red_blue, source.red_blue, alpha, how),
                         mix_pair(behind.green_alpha, source.green_alpha, alpha, how)};
}

INLINE void blend(stamp_color *sample_stamp, stamp_color source, ints mask, mixing how)
{
    shorts kept = (shorts)mask;
    if (how == TRANSMIT && lanes_of(mask))
        source = through_glass(*sample_stamp, source);
    if (how == REPLACE || how == TRANSMIT)
        *sample_stamp = (stamp_color){
            (shorts)pick_ints(mask, (ints)source.red_blue, (ints)sample_stamp->red_blue),
            (shorts)pick_ints(mask, (ints)source.green_alpha, (ints)sample_stamp->green_alpha)};
    else
        *sample_stamp =
            mix(*sample_stamp, (stamp_color){source.red_blue & kept, source.green_alpha & kept},
                alpha_of(source) & kept, how);
}

#endif
