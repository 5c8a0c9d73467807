// The lower part of the walk, which each tile does for itself: turning steps into batches, and
// skipping what lies outside the tile or behind what it has drawn.
#ifndef CLV_TRAVERSE_BATCH_H
#define CLV_TRAVERSE_BATCH_H

#include "traverse/plan.h"

static inline bool clv_eye_is_behind(const clv_source *source, clv_planef plane)
{
    return clv_eye_distance(source, clv_plane_widen(plane)) < 0;
}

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

// Takes some of the plan's steps, by index, or with NULL the first `count`.
void clv_walk_steps(clv_walker *walker, const uint32_t *indices, size_t count);

// For the files of the walk ----------------------------------------------------------------------

void clv_walk_subtree(clv_walker *walker);
void clv_walk_node(clv_walker *walker);
void clv_walk_clusters(clv_walker *walker);
void clv_walk_sublists(clv_walker *walker, clv_bounded branch, const clv_packed_subtree *packed,
                       clv_rect rect);
void clv_walk_chunk(clv_walker *walker, const clv_packed_subtree *chunk, clv_rect scissor);

static inline const clv_placement *clv_walker_placement(const clv_walker *walker)
{
    return &walker->plan->placements.items[walker->step->placement];
}

static inline bool clv_walks_near_first(const clv_walker *walker)
{
    return walker->plan->rules.procedure == CLV_NEAR_FIRST;
}

// Whether nothing in `rect` that is no nearer than this can show.
static inline bool clv_walker_hides(const clv_walker *walker, clv_rect rect, float inverse_depth)
{
    return !walker->record && walker->plan->kernels->is_hidden(walker->tile, rect, inverse_depth);
}

// Narrows `rect` to a box of the step's placement. False if nothing in the box can show.
static inline bool clv_walker_sees(clv_walker *walker, clv_box_list boxes, uint32_t index,
                                   clv_rect *rect, float *inverse_depth)
{
    clv_box_cache *cache = &walker->cache;
    uint32_t lanes = walker->plan->kernels->lanes, lane = index & (lanes - 1), first = index - lane;
    uint32_t group = (index >> __builtin_ctz(lanes)) % CLV_CACHED_GROUPS;
    const void *first_box = (const char *)boxes.items + (size_t)first * boxes.item_size;
    if (!(cache->filled >> group & 1) || cache->first_box[group] != first_box) {
        clv_plan_cull_boxes(walker->plan, clv_walker_placement(walker), boxes, first,
                            walker->tile_rect, &cache->projected[group]);
        cache->first_box[group] = first_box;
        cache->filled |= 1U << group;
    }
    *rect = clv_rect_overlap(*rect, clv_screen_box_of(&cache->projected[group], lane));
    *inverse_depth = cache->projected[group].inverse_depth[lane];
    return !clv_rect_is_empty(*rect) && !clv_walker_hides(walker, *rect, *inverse_depth);
}

// Of these slots of the batch, those that are seen edge-on and fill no gap between other surfaces.
uint64_t clv_stray_slivers(const clv_walker *walker, uint64_t slots);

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

static inline void clv_prefetch(const void *first, const void *end)
{
    const char *line = (const char *)first - (uintptr_t)first % CLV_CACHE_LINE;
    for (; line < (const char *)end; line += CLV_CACHE_LINE)
        __builtin_prefetch(line);
    __asm__ volatile(""); // gcc drops the calls to a function that does nothing but prefetch.
}

#endif
