// Drawing a frame while recording which surfaces reach each pixel, and in what order.
#ifndef CLV_RENDER_PROBE_H
#define CLV_RENDER_PROBE_H

#include "raster/source.h"

#include <cleave/render.h>

typedef struct clv_probe_hit {
    uint32_t submission;  // The object's, as in clv_item.
    uint32_t triangle;    // In the body's geometry. Meaningless for loose primitives.
    float depth;          // Along the view axis, in world units.
    uint16_t camera_pass; // Tells the hits of one camera from those of the next.
    bool opaque;
} clv_probe_hit;

// The arrays go by the pixels of the area, row after row. The caller supplies all the memory: one
// drawing counts the surfaces, and the next lists them.
typedef struct clv_probe {
    clv_rect area;
    // Each surface that is painted adds 1. Without `hits`, the sum may come out too high.
    uint32_t *counts;
    // NULL, or room for each pixel's surfaces, from its start to the next pixel's. They come in the
    // order of painting, without those that failed a depth test.
    clv_probe_hit *hits;
    const size_t *starts;
} clv_probe;

static inline size_t clv_probe_pixel(const clv_probe *probe, int x, int y)
{
    clv_rect area = probe->area;
    return (size_t)(y - area.top) * (size_t)(area.right - area.left) + (size_t)(x - area.left);
}

// As clv_draw() with `reference` set, for a view of one sample a pixel. Outside the probe's area,
// the target is left in no certain state.
bool clv_draw_probed(clv_renderer *renderer, const clv_frame *frame, const clv_image *target,
                     const clv_probe *probe, clv_error *error);

#endif
