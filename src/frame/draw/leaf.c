// The order of what shares a leaf: by the z of its bounding sphere, and sample by sample wherever
// that might be wrong.
#include "base/sort.h"
#include "frame/draw/guests.h"

// Far to near, and then in input order. No two are equal, so the result owes nothing to history.
static uint64_t key_of(const clv_visitor *visitor)
{
    return clv_keyed(clv_float_key(visitor->centre.z), visitor->guest);
}

// From the last frame's order there is little to move. False if there proves to be much.
static bool insertion_sort(clv_visitor *visitors, size_t count)
{
    size_t moves_left = 8 * count + 64;
    for (size_t i = 1; i < count; i++) {
        clv_visitor visitor = visitors[i];
        size_t place = i;
        for (; place > 0 && key_of(&visitors[place - 1]) > key_of(&visitor); place--)
            visitors[place] = visitors[place - 1];
        visitors[place] = visitor;
        if (i - place > moves_left)
            return false;
        moves_left -= i - place;
    }
    return true;
}

// `visitors` has room for as many again.
static bool radix_sort(clv_guests *guests, clv_visitor *visitors, size_t count)
{
    if (!clv_array_reserve(guests->plan->context, &guests->keys, 2 * count))
        return false;
    uint64_t *keys = guests->keys.items;
    clv_visitor *unsorted = memcpy(visitors + count, visitors, count * sizeof *visitors);
    for (size_t i = 0; i < count; i++)
        keys[i] = clv_keyed(unsorted[i].guest, (uint32_t)i);
    clv_sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = clv_keyed(clv_float_key(unsorted[(uint32_t)keys[i]].centre.z), (uint32_t)keys[i]);
    clv_sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        visitors[i] = unsorted[(uint32_t)keys[i]];
    return true;
}

static void record_history(clv_guests *guests, const clv_visitor *visitors, size_t count)
{
    clv_plan *plan = guests->plan;
    for (size_t i = 0; i < count; i++) {
        uint32_t guest = visitors[i].guest;
        if (guest != CLV_NONE && !guests->sorted.items[guest]) {
            guests->sorted.items[guest] = true;
            plan->history.items[plan->history.count++] = guest;
        }
    }
}

// Finds a hull for the leaf's own fragments, and narrows its step to that.
static void measure_leaf(const clv_plan *plan, clv_step *leaf, clv_vec3f corners[8])
{
    const clv_placement *placement = &plan->placements.items[leaf->placement];
    const clv_tree *tree = &placement->body->tree;
    const clv_geometry *geometry = placement->source.geometry;
    clv_box box = clv_box_empty();
    if (leaf->bound != CLV_NONE) {
        box = clv_box_widen(tree->bounds[leaf->bound].box);
    } else {
        for (uint32_t i = tree->nodes[leaf->first].first_fragment;
             i < tree->nodes[leaf->end].first_fragment; i++) {
            const uint32_t *vertices = geometry->triangles[tree->fragments[i].triangle].corners;
            for (int corner = 0; corner < 3; corner++)
                box = clv_box_include(box, clv_widen(geometry->positions[vertices[corner]]));
        }
    }
    for (int i = 0; i < 8; i++)
        corners[i] = clv_narrow(clv_map_point(&placement->to_view, clv_box_corner(box, i)));
    leaf->rect = clv_plan_sight_box(plan, &placement->source, clv_box_narrow(box), leaf->rect);
}

typedef struct z_range {
    float farthest, nearest;
} z_range;

// Whatever is not parallel to the screen is given a margin, so that ties are sorted as such.
static z_range z_range_of(clv_hull hull)
{
    z_range range = {INFINITY, -INFINITY};
    for (int i = 0; i < hull.count; i++)
        range = (z_range){CLV_MIN(range.farthest, hull.corners[i].z),
                          CLV_MAX(range.nearest, hull.corners[i].z)};
    if (hull.count == 4 && range.farthest == range.nearest)
        return range;
    float extent = 0;
    for (int i = 0; i < hull.count; i++)
        extent = CLV_MAX(extent, fabsf(hull.corners[i].x) + fabsf(hull.corners[i].y) +
                                     fabsf(hull.corners[i].z));
    float margin = extent * 1e-6F;
    return (z_range){range.farthest - margin, range.nearest + margin};
}

enum { SQUARES_A_SIDE = 128 };

// Notes something on the squares that it touches, unless it reaches behind what is already on one.
static bool lay_on_squares(clv_guests *guests, clv_rect rect, z_range range)
{
    const clv_lens *lens = &guests->plan->lens;
    int side = CLV_MAX(CLV_MAX(lens->width, lens->height) / SQUARES_A_SIDE + 1, 8);
    for (int laying = 0; laying < 2; laying++)
        for (int row = rect.top / side; row * side < rect.bottom; row++)
            for (int column = rect.left / side; column * side < rect.right; column++) {
                clv_square *square = &guests->squares.items[row * SQUARES_A_SIDE + column];
                if (laying)
                    *square = (clv_square){range.nearest, guests->leaves};
                else if (square->leaf == guests->leaves && square->nearest_z > range.farthest)
                    return false;
            }
    return true;
}

static bool clear_squares(clv_guests *guests)
{
    if (guests->leaves++ && guests->leaves)
        return true;
    size_t count = (size_t)SQUARES_A_SIDE * SQUARES_A_SIDE;
    bool made = clv_array_resize(guests->plan->context, &guests->squares, count);
    if (made)
        memset(guests->squares.items, 0, count * sizeof(clv_square));
    guests->leaves = made;
    return made;
}

static bool is_flat(const clv_guests *guests, uint32_t guest)
{
    if (guest == CLV_NONE || clv_guest_is_container(guests, guest))
        return false;
    const clv_vec3f *corners = clv_guest_hull(guests, guest).corners;
    return corners[0].z == corners[2].z;
}

// Moves the sorted visitors that may be out of order to the top of the stack, and returns the
// number of the others. SIZE_MAX when memory runs out.
static size_t set_aside_doubtful(clv_guests *guests, const clv_step *leaf, clv_hull leaf_hull,
                                 clv_visitor *visitors, size_t count)
{
    size_t flat = 0, kept = 0;
    while (flat < count && is_flat(guests, visitors[flat].guest))
        flat++;
    if (flat == count || count == 1)
        return count;
    if (!clear_squares(guests))
        return SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        uint32_t guest = visitors[i].guest;
        clv_hull hull = guest == CLV_NONE ? leaf_hull : clv_guest_hull(guests, guest);
        clv_rect rect = guest == CLV_NONE ? leaf->rect : clv_guest_rect(guests, guest);
        if (lay_on_squares(guests, rect, z_range_of(hull)))
            visitors[kept++] = visitors[i];
        else
            guests->visitors.items[guests->visitors.count++] = visitors[i];
    }
    return kept;
}

bool clv_open_group(clv_guests *guests, const clv_step *leaf, size_t first_seed, size_t end_seed)
{
    clv_plan *plan = guests->plan;
    if (first_seed == end_seed)
        return true;
    size_t opening = plan->steps.count;
    bool added = clv_array_push(plan->context, &plan->steps, (clv_step){.kind = CLV_STEP_OPEN});
    for (size_t i = first_seed; added && i < end_seed; i++) {
        clv_visitor seed = guests->visitors.items[i];
        clv_step own = *leaf;
        own.seeds = true;
        added =
            seed.guest == CLV_NONE ? clv_plan_add(plan, own) : clv_add_visitor(guests, seed, true);
    }
    if (!added || plan->steps.count == opening + 1) {
        plan->steps.count = opening;
        return added;
    }
    clv_rect rect = plan->steps.items[opening + 1].rect;
    for (size_t i = opening + 2; i < plan->steps.count; i++)
        rect = clv_rect_union(rect, plan->steps.items[i].rect);
    plan->steps.items[opening].rect = rect;
    return clv_array_push(plan->context, &guests->errands,
                          (clv_errand){CLV_ADD_STEP, .step = {rect, .kind = CLV_STEP_CLOSE}});
}

bool clv_order_leaf(clv_guests *guests, clv_errand errand)
{
    clv_plan *plan = guests->plan;
    size_t count = errand.end_visitor - errand.first_visitor;
    if (!clv_array_reserve(plan->context, &guests->visitors, errand.end_visitor + count + 2))
        return false;
    clv_visitor *visitors = guests->visitors.items + errand.first_visitor;
    clv_vec3f corners[8] = {{0}};
    clv_hull leaf_hull = {corners, 8};
    if (errand.step.first != errand.step.end && !clv_rect_is_empty(errand.step.rect)) {
        measure_leaf(plan, &errand.step, corners);
        visitors[count++] = clv_visitor_of(leaf_hull, CLV_NONE, CLV_NONE);
    }
    if (!insertion_sort(visitors, count) && !radix_sort(guests, visitors, count))
        return false;
    record_history(guests, visitors, count);

    size_t first_seed = guests->visitors.count = errand.first_visitor + count;
    size_t kept = set_aside_doubtful(guests, &errand.step, leaf_hull, visitors, count);
    if (kept == SIZE_MAX)
        return false;
    // Visitors are taken from the top of the stack.
    if (plan->rules.procedure != CLV_NEAR_FIRST)
        clv_reverse_visitors(visitors, kept);
    errand.kind = CLV_ADD_VISITORS;
    errand.end_visitor = errand.first_visitor + kept;
    return clv_open_group(guests, &errand.step, first_seed, guests->visitors.count) &&
           clv_array_push(plan->context, &guests->errands, errand);
}
