// Dynamic items find their place in a tree anew in each frame: containers, and the quads of
// sprites, points and lines. The outermost containers are children of empty space.
//
// Everything here is in view space.
#ifndef CLV_TRAVERSE_ITEMS_H
#define CLV_TRAVERSE_ITEMS_H

#include "traverse/plan.h"

// A dynamic item on its way down a tree. Their ids count by placement, and then by quad.
typedef struct clv_dynamic_item {
    clv_vec3f centre; // With `radius`, its bounding sphere.
    float radius;
    uint32_t id;         // In a leaf, CLV_NONE stands for the leaf's own fragments.
    uint32_t half_space; // The last that has cut it, or CLV_NONE.
} clv_dynamic_item;

// One side of a plane that a dynamic item straddles.
typedef struct clv_plane_half {
    clv_clip_plane clip;
    uint32_t quad_plane; // The same plane among those of the quads.
    uint32_t earlier;    // The half-space before it, or CLV_NONE.
    uint32_t count;      // With those before it.
} clv_plane_half;

typedef struct clv_container {
    clv_box box;      // Round its children too, in its coordinates. Empty if nothing shows.
    clv_box view_box; // Round the same, along the axes of the view.
    clv_affine from_view;
    clv_vec3f corners[8]; // Of that box.
    clv_rect rect;
    uint32_t first_submission, last_submission;
    uint32_t first_child, child_count; // In `children`.
    uint32_t parent, own_place;        // Its own place in `children`, among its parent's.
} clv_container;

// A range of the walk's `items`.
typedef struct clv_item_range {
    size_t first, end;
} clv_item_range;

// A part of the walk that is still to be listed.
typedef struct clv_stack_entry {
    enum { CLV_VISIT_SUBTREE, CLV_EMIT_STEP, CLV_VISIT_ITEMS } kind;
    clv_step step; // What to descend into or to add; among items, the leaf.
    clv_item_range items;
} clv_stack_entry;

// How near the things reach that a leaf has listed in one cell of a grid over the screen.
typedef struct clv_grid_cell {
    float nearest_z;
    uint32_t leaf;
} clv_grid_cell;

// Working memory, which one pass after another uses.
typedef struct clv_traversal {
    clv_plan *plan;
    CLV_ARRAY(clv_container) containers; // One an instance, and a last one for empty space.
    CLV_ARRAY(uint32_t) children; // Dynamic items, parent by parent, in the last frame's order.
    CLV_ARRAY(bool) sorted;       // By dynamic item: whether it is in the new history yet.
    CLV_ARRAY(clv_dynamic_item) items; // A stack, with a range for each stack entry.
    CLV_ARRAY(clv_stack_entry) stack;
    CLV_ARRAY(clv_plane_half) half_spaces;
    CLV_ARRAY(clv_grid_cell) grid;
    clv_keys keys;
    uint32_t leaves; // Counts the uses of `grid`, which saves clearing them.
    bool visits_every_node;
} clv_traversal;

void clv_traversal_free(clv_context *context, clv_traversal *walk);

// Measures the containers, and lists each one's children. False when memory runs out.
bool clv_gather_items(clv_traversal *walk, clv_plan *plan);

// Completes the history with the dynamic items that no leaf sorted.
void clv_remember_order(clv_traversal *walk);

// The container of the outermost items. It has no tree.
static inline uint32_t clv_empty_space(const clv_traversal *walk)
{
    return walk->plan->pass.instances.count;
}

static inline bool clv_is_container(const clv_traversal *walk, uint32_t id)
{
    return id < walk->plan->pass.instances.count;
}

// A dynamic mesh. It goes down a tree as any container does, but is always sorted sample by sample.
static inline bool clv_is_treeless(const clv_traversal *walk, uint32_t id)
{
    return clv_is_container(walk, id) && !walk->plan->placements.items[id].bsp;
}

static inline uint32_t clv_quad_of_item(const clv_traversal *walk, uint32_t id)
{
    return id - walk->plan->pass.instances.count;
}

// The corners of something convex that holds a dynamic item.
typedef struct clv_convex_hull {
    const clv_vec3f *corners;
    int count;
} clv_convex_hull;

static inline clv_convex_hull clv_hull_of_item(const clv_traversal *walk, uint32_t id)
{
    if (clv_is_container(walk, id))
        return (clv_convex_hull){walk->containers.items[id].corners, 8};
    return (clv_convex_hull){
        &walk->plan->quads.positions.items[(size_t)4 * clv_quad_of_item(walk, id)], 4};
}

static inline clv_rect clv_rect_of_item(const clv_traversal *walk, uint32_t id)
{
    return clv_is_container(walk, id) ? walk->containers.items[id].rect
                                      : walk->plan->quads.rects.items[clv_quad_of_item(walk, id)];
}

// The first and the last submission of all that a dynamic item holds.
void clv_submissions_of_item(const clv_traversal *walk, uint32_t id, uint32_t range[2]);

clv_dynamic_item clv_dynamic_item_of(clv_convex_hull hull, uint32_t id, uint32_t half_space);

static inline void clv_reverse_items(clv_dynamic_item *items, size_t count)
{
    for (size_t low = 0, high = count; low + 1 < high; low++, high--) {
        clv_dynamic_item swapped = items[low];
        items[low] = items[high - 1];
        items[high - 1] = swapped;
    }
}

#endif
