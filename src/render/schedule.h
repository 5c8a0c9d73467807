// Dividing a camera's tiles into jobs of a similar cost, and putting the longest first.
//
// Costs are the times that the last frame's jobs took. They decide only which thread draws which
// pixels, and no pixel depends on that.
#ifndef CLV_RENDER_SCHEDULE_H
#define CLV_RENDER_SCHEDULE_H

#include "render/camera_plan.h"

// A tile, or a part of one that halving leads to.
typedef struct clv_tile_job {
    clv_rect rect;
    uint32_t tile;
    float ms; // An estimate, until the job has been drawn.
} clv_tile_job;

typedef CLV_ARRAY(clv_tile_job) clv_tile_jobs;

// What a renderer keeps for each camera pass.
typedef struct clv_tile_schedule {
    int width, height, tile_side; // Those that the jobs are for.
    clv_tile_jobs jobs, earlier;  // Tile by tile, with each first half before its second.
    clv_keys order;               // clv_keyed() indices of the jobs.
} clv_tile_schedule;

// Replaces the jobs with those for the next frame. False when memory runs out.
bool clv_schedule_tiles(clv_tile_schedule *schedule, const clv_camera_plan *camera, int threads);

void clv_tile_schedule_free(clv_context *context, clv_tile_schedule *schedule);

// The job to start once `turn` others have been.
static inline clv_tile_job *clv_scheduled_job(const clv_tile_schedule *schedule, size_t turn)
{
    return &schedule->jobs.items[(uint32_t)schedule->order.items[turn]];
}

clv_rect clv_tile_rect(const clv_tile_schedule *schedule, size_t tile);

// Across the longer side, which must be over CLV_TILE_STEP.
void clv_halve_rect(clv_rect rect, clv_rect halves[2]);

#endif
