// What a renderer keeps from one frame to the next.
#ifndef CLV_RENDER_RENDERER_H
#define CLV_RENDER_RENDERER_H

#include "render/shadow/shadows.h"
#include "render/tiles.h"

struct clv_renderer {
    clv_context *context;
    clv_frame *frame;           // For clv_render().
    const clv_kernels *kernels; // Those that made the workers' tiles.
    clv_worker *workers;
    CLV_ARRAY(clv_plan) plans; // By the index of the pass in the frame.
    clv_traversal walk;
    clv_steps spare_steps;
    // By camera pass: the texture that it draws, and the one that other camera passes see so far.
    CLV_ARRAY(clv_texture *) textures;
    CLV_ARRAY(const clv_texture *) shown;
    CLV_ARRAY(uint32_t) texels; // A camera draws here before its mipmaps are made.
    const clv_texture *clear;
    clv_shadow_store shadows;
    CLV_ARRAY(clv_tile_schedule) schedules; // By camera pass, after one for the background alone.
    int simulated_threads; // If not 0, work is divided as if for this many. For the benchmark.
};

// Makes ready for a frame. False when memory runs out.
bool clv_renderer_prepare(clv_renderer *renderer, const clv_snapshot *snapshot,
                          const clv_kernels *kernels);

// Takes what a camera pass drew as its texture. False when memory runs out.
bool clv_renderer_keep_texture(clv_renderer *renderer, size_t camera_pass, const clv_image *image);

#endif
