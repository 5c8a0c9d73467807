// The shadow on the ground, as a texture.
#ifndef CLV_RENDER_SHADOW_GROUND_H
#define CLV_RENDER_SHADOW_GROUND_H

#include "raster/kernels.h"
#include "render/shadow/casting.h"

// A square of `side` texels that touches the lowest vertex, and lies round the point under
// `centre`. It has no memory yet.
clv_ground clv_place_ground(const clv_view_caster *casters, size_t count, clv_vec3 centre,
                            clv_vec3 up, int side);

// Fills the texels of the illumination's ground, after which lies room for twice as many again.
void clv_shade_ground(clv_context *context, const clv_kernels *kernels,
                      const clv_illumination *light);

#endif
