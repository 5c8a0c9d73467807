// Guests are what finds its place in a tree anew in each frame: containers, and the quads of
// sprites, points and lines. The outermost containers are guests of empty space.
//
// Everything here is in view space.
#ifndef CLV_FRAME_DRAW_GUESTS_H
#define CLV_FRAME_DRAW_GUESTS_H

#include "frame/draw/plan.h"

// A guest on its way down a tree. Guests are numbered by placement, and then by quad.
typedef struct clv_visitor {
    clv_vec3f centre; // With `radius`, its bounding sphere.
    float radius;
    uint32_t guest; // In a leaf, CLV_NONE stands for the leaf's own fragments.
    uint32_t fence; // The last that has cut it, or CLV_NONE.
} clv_visitor;

// One side of a plane that a guest straddles.
typedef struct clv_fence {
    clv_limit limit;
    uint32_t quad_plane; // The same plane among those of the quads.
    uint32_t earlier;    // The fence before it, or CLV_NONE.
    uint32_t count;      // With those before it.
} clv_fence;

typedef struct clv_container {
    clv_box box;      // Round its own guests too, in its coordinates. Empty if nothing shows.
    clv_box view_box; // Round the same, along the axes of the view.
    clv_affine from_view;
    clv_vec3f corners[8]; // Of that box.
    clv_rect rect;
    uint32_t first_submission, last_submission;
    uint32_t first_guest, guest_count; // In `lodged`.
    uint32_t host, own_place;          // Its own place in `lodged`, among its host's guests.
} clv_container;

// A part of the walk that is still to be listed.
typedef struct clv_errand {
    enum { CLV_DESCEND, CLV_ADD_STEP, CLV_ADD_VISITORS } kind;
    clv_step step;  // What to descend into or to add; among visitors, the leaf.
    uint32_t fence; // Of the container that `step` belongs to.
    size_t first_visitor, end_visitor;
} clv_errand;

// How near the things reach that a leaf has listed on one square of the screen.
typedef struct clv_square {
    float nearest_z;
    uint32_t leaf;
} clv_square;

// Working memory, which one pass after another uses.
typedef struct clv_guests {
    clv_plan *plan;
    CLV_ARRAY(clv_container) containers; // One an instance, and a last one for empty space.
    CLV_ARRAY(uint32_t) lodged;          // Guests, host by host, in the last frame's order.
    CLV_ARRAY(bool) sorted;              // By guest: whether it is in the new history yet.
    CLV_ARRAY(clv_visitor) visitors;     // A stack, with a range for each errand.
    CLV_ARRAY(clv_errand) errands;
    CLV_ARRAY(clv_fence) fences;
    CLV_ARRAY(clv_square) squares;
    clv_keys keys;
    uint32_t leaves; // Counts the uses of `squares`, which saves clearing them.
} clv_guests;

void clv_guests_free(clv_context *context, clv_guests *guests);

// Lists the steps of a pass that walks trees. Like all here, it is false when memory runs out.
bool clv_plan_walk(clv_plan *plan, clv_guests *guests);

// Measures the containers, and lodges each guest with its host.
bool clv_guests_gather(clv_guests *guests);

// Completes the history with the guests that no leaf sorted.
void clv_guests_remember(clv_guests *guests);

static inline bool clv_guest_is_container(const clv_guests *guests, uint32_t guest)
{
    return guest < guests->plan->pass.instances.count;
}

static inline uint32_t clv_guest_quad(const clv_guests *guests, uint32_t guest)
{
    return guest - guests->plan->pass.instances.count;
}

// The corners of something convex that holds a guest.
typedef struct clv_hull {
    const clv_vec3f *corners;
    int count;
} clv_hull;

static inline clv_hull clv_guest_hull(const clv_guests *guests, uint32_t guest)
{
    if (clv_guest_is_container(guests, guest))
        return (clv_hull){guests->containers.items[guest].corners, 8};
    return (clv_hull){
        &guests->plan->quads.positions.items[(size_t)4 * clv_guest_quad(guests, guest)], 4};
}

static inline clv_rect clv_guest_rect(const clv_guests *guests, uint32_t guest)
{
    return clv_guest_is_container(guests, guest)
               ? guests->containers.items[guest].rect
               : guests->plan->quads.rects.items[clv_guest_quad(guests, guest)];
}

// The first and the last submission of all that a guest holds.
void clv_guest_submissions(const clv_guests *guests, uint32_t guest, uint32_t range[2]);

clv_visitor clv_visitor_of(clv_hull hull, uint32_t guest, uint32_t fence);

static inline void clv_reverse_visitors(clv_visitor *visitors, size_t count)
{
    for (size_t low = 0, high = count; low + 1 < high; low++, high--) {
        clv_visitor swapped = visitors[low];
        visitors[low] = visitors[high - 1];
        visitors[high - 1] = swapped;
    }
}

// Fences, in fence.c -----------------------------------------------------------------------------

enum { CLV_REACHES_FRONT = 1, CLV_REACHES_BACK = 2, CLV_STRADDLES = 3 };

// The sides of a plane that a hull reaches. What lies in the plane counts as on the given side.
int clv_hull_sides(clv_hull hull, clv_plane plane, double epsilon, bool within_is_back);

// Whether any triangle of a guest lies in a plane.
bool clv_guest_touches(const clv_guests *guests, uint32_t top, clv_plane plane, double epsilon);

// Pushes the guests of a container as visitors, but not those that lie wholly outside its fences.
bool clv_push_guests(clv_guests *guests, uint32_t container, uint32_t fence);

// The step for all of a container's own tree, within its fences.
bool clv_container_step(clv_guests *guests, uint32_t container, uint32_t fence, clv_step *step);

// Adds a quad's step or, for a container, those of all that it holds as seeds of the open group.
bool clv_add_visitor(clv_guests *guests, clv_visitor visitor, bool seeds);

// Leaves, in leaf.c ------------------------------------------------------------------------------

// Opens a group with these seeds, and leaves the errand that closes it.
bool clv_open_group(clv_guests *guests, const clv_step *leaf, size_t first_seed, size_t end_seed);

// Puts the visitors of a leaf, or of an empty cell, in order, and leaves the errands that add them.
bool clv_order_leaf(clv_guests *guests, clv_errand errand);

#endif
