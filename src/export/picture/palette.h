// Reducing a picture to 255 colours.
#ifndef CLV_EXPORT_PICTURE_PALETTE_H
#define CLV_EXPORT_PICTURE_PALETTE_H

#include <cleave/base.h>

enum { CLV_PALETTE_COLORS = 255, CLV_CLEAR_INDEX = CLV_PALETTE_COLORS };

typedef struct clv_palette {
    uint8_t colors[CLV_PALETTE_COLORS][3];
    int count;
} clv_palette;

// Chooses a palette for `pixels`, and writes an index for each. A pixel is opaque, or else 0, and
// then it gets CLV_CLEAR_INDEX. A picture with few enough colours keeps them exactly. False when
// memory runs out.
bool clv_quantize_picture(clv_context *context, const uint32_t *pixels, int width, int height,
                          clv_palette *palette, uint8_t *indices);

#endif
