// The shadow maps of one camera.
#ifndef CLV_RENDER_SHADOW_SHADOWS_H
#define CLV_RENDER_SHADOW_SHADOWS_H

#include "raster/kernels.h"
#include "render/shadow/casting.h"

// Empty when zeroed. The arrays keep their memory from one camera to the next.
typedef struct clv_shadow_store {
    CLV_ARRAY(clv_view_caster) casters;
    CLV_ARRAY(clv_shadow_map) maps;
    CLV_ARRAY(clv_shadow_set) light_sets; // By the light's index in the frame.
    CLV_ARRAY(float) nearness;
    CLV_ARRAY(clv_shadow_tint) tints;
    CLV_ARRAY(clv_radiance) ground;
    CLV_ARRAY(clv_vec3) vertices; // Room for each thread's.
    clv_shadows shadows;          // Its lights are those of the whole frame.
} clv_shadow_store;

// Draws the maps, if any of the camera's passes has shadows. False when memory runs out.
bool clv_shadows_draw(clv_context *context, const clv_kernels *kernels,
                      const clv_snapshot *snapshot, const clv_camera_pass *camera_pass,
                      clv_shadow_store *store);

// Those for one of its passes, which last until the next are drawn.
clv_shadows clv_shadows_of(const clv_shadow_store *store, const clv_draw_pass *pass);

void clv_shadow_store_free(clv_context *context, clv_shadow_store *store);

#endif
