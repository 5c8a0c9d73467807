// Lines that are added to a captured frame, over all that a camera draws. Outlines come this way.
#ifndef CLV_FRAME_OVERLAY_H
#define CLV_FRAME_OVERLAY_H

#include "base/memory.h"
#include "base/vector.h"

#include <cleave/render.h>

// Like any line, it reaches half its width past each end.
typedef struct clv_overlay_line {
    clv_vec3f ends[2]; // In pixels from the viewport's top left, with a z of 0.
    uint32_t color;    // clv_pack_rgba().
    float width;
} clv_overlay_line;

typedef CLV_ARRAY(clv_overlay_line) clv_overlay_lines;

// Ends one of the snapshot's camera passes with a pass that draws `lines` in order. With `alone`
// that is its only pass. False when memory runs out.
bool clv_frame_add_overlay(clv_frame *frame, size_t camera_pass, const clv_overlay_lines *lines,
                           bool alone);

#endif
