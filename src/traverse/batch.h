// A tile's state as it takes its steps, and the batch that it fills for the rasteriser.
#ifndef CLV_TRAVERSE_BATCH_H
#define CLV_TRAVERSE_BATCH_H

#include "traverse/plan.h"

typedef enum clv_convex_side { CLV_BOTH_SIDES, CLV_NEAR_SIDE, CLV_FAR_SIDE } clv_convex_side;

// Boxes are stored in the order of the walk, so one is projected with its neighbours.
enum { CLV_CACHED_GROUPS = 32 };
typedef struct clv_box_cache {
    const void *first_box[CLV_CACHED_GROUPS];
    clv_screen_boxes projected[CLV_CACHED_GROUPS];
    uint32_t filled; // A bit for each group.
} clv_box_cache;

typedef struct clv_walker {
    const clv_plan *plan;
    clv_tile *tile;
    // Boxes are culled against `tile_rect`, the tile that `rect` is all or a part of. So no picture
    // depends on whether a tile had to be divided.
    clv_rect tile_rect, rect;
    // If set, nothing is drawn: each primitive that would be becomes a step of this list.
    clv_steps *record;
    bool out_of_memory;
    uint64_t places; // For CLV_SHADE_ORDER: how many there are.
    uint64_t nodes;  // Counts visits.
    const clv_step *step;
    clv_batch batch;
    uint8_t marks[CLV_BATCH_SIZE]; // As a fragment's, with "before" meant of the slots.
    clv_convex_side side;          // Of a large convex leaf, the one that the batch draws.
    clv_box_cache cache;
} clv_walker;

static inline const clv_placement *clv_walker_placement(const clv_walker *walker)
{
    return &walker->plan->placements.items[walker->step->placement];
}

static inline bool clv_walks_near_first(const clv_walker *walker)
{
    return walker->plan->rules.procedure == CLV_NEAR_FIRST;
}

// Draws the batch and empties it.
void clv_walker_flush(clv_walker *walker);

// Adds a primitive to the batch. It draws nothing outside `scissor`, which lies in the walker's
// `rect`.
static inline void clv_walker_add(clv_walker *walker, uint32_t primitive, clv_rect scissor,
                                  uint8_t mark)
{
    clv_batch *batch = &walker->batch;
    if (batch->count == CLV_BATCH_SIZE)
        clv_walker_flush(walker);
    uint32_t slot = batch->count++;
    batch->primitives[slot] = primitive;
    batch->scissors[slot] = scissor;
    walker->marks[slot] = mark;
}

// The same for the primitives from `first` up to `end`.
void clv_walker_add_range(clv_walker *walker, uint32_t first, uint32_t end, bool backwards,
                          clv_rect scissor, uint8_t mark);

// Starts or ends a group that is sorted sample by sample.
void clv_walker_mark_group(clv_walker *walker, clv_step_kind kind, clv_rect rect);

#endif
