// Recording which surfaces reach each pixel, and in what order.
#ifndef CLV_RENDER_PROBE_H
#define CLV_RENDER_PROBE_H

#include "frame/snapshot.h"
#include "raster/kernels.h"

#include <cleave/render.h>

typedef struct clv_probe_hit {
    uint32_t submission;  // The object's, as in clv_item.
    uint32_t triangle;    // In the merged mesh's geometry. Meaningless for loose primitives.
    float depth;          // Along the view axis, in world units.
    uint16_t camera_pass; // Its index in the snapshot.
    uint8_t layer;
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
    // In place of all those: each surface of the world that is painted replaces its pixel's.
    clv_probe_hit *fronts;
} clv_probe;

static inline size_t clv_probe_pixel(const clv_probe *probe, int x, int y)
{
    clv_rect area = probe->area;
    return (size_t)(y - area.top) * (size_t)(area.right - area.left) + (size_t)(x - area.left);
}

// Files one thread's samples under their pixels, as the rasteriser paints them.
typedef struct clv_recorder {
    const clv_probe *probe; // NULL if nothing is recorded.
    int left, top;          // The viewport's corner in the picture.
    uint16_t camera_pass;
    const clv_draw_pass *pass;        // The one that is being drawn.
    const clv_projection *projection; // That pass's.
} clv_recorder;

// The result, if not NULL, takes the recorder as its `user`.
clv_sample_callback *clv_recorder_callback(const clv_recorder *recorder);

// The part of a tile that must be drawn for the probe's sake. It may be empty.
clv_rect clv_recorder_part(const clv_recorder *recorder, clv_rect tile);

// Takes back this camera pass's hits in a part of a tile that is to be drawn again.
void clv_recorder_forget(const clv_recorder *recorder, clv_rect part);

#endif
