// Texture coordinates that scroll, and that sway as Quake's liquids do.
#ifndef CLV_RASTER_KERNEL_FLOW_H
#define CLV_RASTER_KERNEL_FLOW_H

#include "raster/kernel/maths.h"
#include "raster/shading.h"

// How far one coordinate has moved. The waves are too gentle to change the level of detail.
INLINE floats flow_along(const clv_flow *flow, int axis, floats other)
{
    if (flow->warp == 0)
        return all_floats(flow->offset[axis]);
    return cosine_of_turns(other * 0.5F + (flow->phase - 0.25F)) * flow->warp + flow->offset[axis];
}

#endif
