// One camera pass, made ready to draw: a plan for each of its passes, and its tiles.
#ifndef CLV_RENDER_CAMERA_PLAN_H
#define CLV_RENDER_CAMERA_PLAN_H

#include "render/shadow/shadows.h"
#include "traverse/items.h"

typedef struct clv_camera_plan {
    clv_context *context;
    const clv_kernels *kernels;
    const clv_snapshot *snapshot;
    const clv_camera_pass *camera_pass;
    // By camera pass, what each camera has drawn so far for a texture.
    const clv_texture *const *textures;
    const clv_shadow_store *shadows;
    bool reference;
    bool painter_only; // Each surface must be painted as it comes, for a probe or a debug view.
    clv_framebuffer framebuffer;
    int tile_side;
    clv_plan *plans; // Room for one a pass. Two passes may share one.
    uint32_t plan_count;
    uint64_t places; // Primitives numbered so far, in this camera pass and those before.
} clv_camera_plan;

// Gives each pass a plan with its shaders and rules, and says whether the framebuffer needs depth.
// Like the next, it is false when memory runs out.
bool clv_plan_states(clv_camera_plan *camera);

// Lists and bins the steps of each plan. `tile` is any of the kernels'.
bool clv_plan_steps(clv_camera_plan *camera, clv_traversal *walk, clv_steps *spare, clv_tile *tile);

static inline bool clv_numbers_fragments(const clv_view *view)
{
    return view->fragment_limit >= 0 || view->shade == CLV_SHADE_ORDER;
}

#endif
