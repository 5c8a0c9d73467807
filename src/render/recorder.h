// Between the rasteriser's sample callback, which hears of samples as they are painted, and a
// probe, which wants them pixel by pixel.
#ifndef CLV_RENDER_RECORDER_H
#define CLV_RENDER_RECORDER_H

#include "raster/kernels.h"
#include "render/probe.h"

// One thread's.
typedef struct clv_recorder {
    const clv_probe *probe; // NULL if nothing is recorded.
    int left, top;          // The viewport's corner in the picture.
    uint16_t camera_pass;
    const clv_projection *projection; // Of the pass that is being drawn.
} clv_recorder;

// The result, if not NULL, takes the recorder as its `user`.
clv_sample_callback *clv_recorder_callback(const clv_recorder *recorder);

// The part of a tile that must be drawn for the probe's sake. It may be empty.
clv_rect clv_recorder_part(const clv_recorder *recorder, clv_rect tile);

// Takes back this camera pass's hits in a part of a tile that is to be drawn again.
void clv_recorder_forget(const clv_recorder *recorder, clv_rect part);

#endif
