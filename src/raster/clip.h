// Clipping the few triangles that cross the near plane, the far plane or the guard band.
#ifndef CLV_RASTER_CLIP_H
#define CLV_RASTER_CLIP_H

#include "raster/source.h"

// In subpixels from the viewport's top left.
typedef struct clv_snapped {
    int32_t x, y;
} clv_snapped;

typedef struct clv_clip_corner {
    clv_vec3 position; // In clip space.
    // A corner that needs no clipping keeps the place that the unclipped triangles round it use.
    bool inside;
    clv_snapped snapped;
} clv_clip_corner;

// Each of the six planes adds a corner, and rounding may add more.
enum { CLV_CLIPPED_CORNERS = 12 };

typedef struct clv_clipped {
    int count;
    clv_snapped corners[CLV_CLIPPED_CORNERS];
} clv_clipped;

// Returns twice the area of what is left: positive if it runs clockwise on the screen.
int64_t clv_clip_triangle(const clv_projection *projection, const clv_clip_corner corners[3],
                          clv_clipped *polygon);

#endif
