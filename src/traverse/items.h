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
typedef struct clv_half_space {
    clv_clip_plane clip;
    uint32_t quad_plane; // The same plane among those of the quads.
    uint32_t earlier;    // The half-space before it, or CLV_NONE.
    uint32_t count;      // With those before it.
} clv_half_space;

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

// A part of the walk that is still to be listed.
typedef struct clv_stack_entry {
    enum { CLV_VISIT_SUBTREE, CLV_EMIT_STEP, CLV_VISIT_ITEMS } kind;
    clv_step step;       // What to descend into or to add; among items, the leaf.
    uint32_t half_space; // Of the container that `step` belongs to.
    size_t first_item, end_item;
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
    CLV_ARRAY(clv_half_space) half_spaces;
    CLV_ARRAY(clv_grid_cell) grid;
    clv_keys keys;
    uint32_t leaves; // Counts the uses of `grid`, which saves clearing them.
} clv_traversal;

void clv_traversal_free(clv_context *context, clv_traversal *walk);

// Lists the steps of a pass that walks trees. Like all here, it is false when memory runs out.
bool clv_plan_walk(clv_plan *plan, clv_traversal *walk);

// Measures the containers, and lists each one's children.
bool clv_gather_items(clv_traversal *walk);

// Completes the history with the dynamic items that no leaf sorted.
void clv_remember_order(clv_traversal *walk);

static inline bool clv_is_container(const clv_traversal *walk, uint32_t id)
{
    return id < walk->plan->pass.instances.count;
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

// Half-spaces, in fence.c
// -----------------------------------------------------------------------------

enum { CLV_REACHES_FRONT = 1, CLV_REACHES_BACK = 2, CLV_STRADDLES = 3 };

// The sides of a plane that a hull reaches. What lies in the plane counts as on the given side.
int clv_hull_sides(clv_convex_hull hull, clv_plane plane, double epsilon, bool within_is_back);

// Whether any triangle of a dynamic item lies in a plane.
bool clv_item_touches(const clv_traversal *walk, uint32_t top, clv_plane plane, double epsilon);

// Pushes the children of a container, but not those that lie wholly outside its half-spaces.
bool clv_push_children(clv_traversal *walk, uint32_t container, uint32_t half_space);

// The step for all of a container's own tree, within its half-spaces.
bool clv_container_step(clv_traversal *walk, uint32_t container, uint32_t half_space,
                        clv_step *step);

// Adds a quad's step or, for a container, those of all that it holds in the open group's sort mask.
bool clv_emit_item(clv_traversal *walk, clv_dynamic_item item, bool in_sort_mask);

// Leaves, in leaf.c ------------------------------------------------------------------------------

// Opens a group with these items as its sort mask, and leaves the stack entry that closes it.
bool clv_open_group(clv_traversal *walk, const clv_step *leaf, size_t first_masking,
                    size_t end_masking);

// Puts the items of a leaf, or of an empty cell, in order, and leaves the stack entries that add
// them.
bool clv_order_leaf(clv_traversal *walk, clv_stack_entry entry);

#endif
