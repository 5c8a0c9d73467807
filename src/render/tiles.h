// Sharing one camera's tiles between threads. Each tile runs every pass while it is in the cache.
#ifndef CLV_RENDER_TILES_H
#define CLV_RENDER_TILES_H

#include "render/probe.h"
#include "render/schedule.h"

// What one thread owns.
typedef struct clv_worker {
    clv_tile *tile;
    clv_recorder recorder;
    clv_tile_counts counts;
    uint64_t nodes;
    bool out_of_memory;
} clv_worker;

// The side in pixels. It must not depend on the machine.
int clv_tile_side(int width, int height, int samples);

// There is a worker for each thread of the context. Each job gets its time.
void clv_draw_tiles(const clv_camera_plan *camera, clv_tile_schedule *schedule,
                    clv_worker *workers);

#endif
