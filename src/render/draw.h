// Drawing a frame for those who need more than its pixels.
#ifndef CLV_RENDER_DRAW_H
#define CLV_RENDER_DRAW_H

#include "render/probe.h"

// As clv_draw() with `reference` set, for a view of one sample a pixel. Outside the probe's area,
// the target is left in no certain state.
bool clv_draw_probed(clv_renderer *renderer, const clv_frame *frame, const clv_image *target,
                     const clv_probe *probe, clv_error *error);

#endif
