// Between the rasteriser's witness, which hears of samples as they are painted, and a probe, which
// wants them pixel by pixel.
#ifndef CLV_FRAME_DRAW_WATCH_H
#define CLV_FRAME_DRAW_WATCH_H

#include "frame/draw/probe.h"
#include "raster/kernels.h"

// One thread's.
typedef struct clv_watch {
    const clv_probe *probe; // NULL if no one is watching.
    int left, top;          // The viewport's corner in the picture.
    uint16_t shot;
    const clv_optics *optics; // Of the pass that is being drawn.
} clv_watch;

// The result, if not NULL, takes the watch as its `user`.
clv_witness *clv_watch_witness(const clv_watch *watch);

// The part of a tile that must be drawn for the probe's sake. It may be empty.
clv_rect clv_watch_part(const clv_watch *watch, clv_rect tile);

// Takes back this shot's hits in a part of a tile that is to be drawn again.
void clv_watch_forget(const clv_watch *watch, clv_rect part);

#endif
