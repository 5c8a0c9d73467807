// The order of what shares a leaf: by the z of its bounding sphere, and sample by sample wherever
// that might be wrong.
#include "base/sort.h"
#include "traverse/items.h"

// Far to near, and then in input order. No two are equal, so the result owes nothing to history.
static uint64_t key_of(const clv_dynamic_item *item)
{
    return clv_keyed(clv_float_key(item->centre.z), item->id);
}

// From the last frame's order there is little to move. False if there proves to be much.
static bool insertion_sort(clv_dynamic_item *items, size_t count)
{
    size_t moves_left = 8 * count + 64;
    for (size_t i = 1; i < count; i++) {
        clv_dynamic_item item = items[i];
        size_t place = i;
        for (; place > 0 && key_of(&items[place - 1]) > key_of(&item); place--)
            items[place] = items[place - 1];
        items[place] = item;
        if (i - place > moves_left)
            return false;
        moves_left -= i - place;
    }
    return true;
}

// `items` has room for as many again.
static bool radix_sort(clv_traversal *walk, clv_dynamic_item *items, size_t count)
{
    if (!clv_array_reserve(walk->plan->context, &walk->keys, 2 * count))
        return false;
    uint64_t *keys = walk->keys.items;
    clv_dynamic_item *unsorted = memcpy(items + count, items, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        keys[i] = clv_keyed(unsorted[i].id, (uint32_t)i);
    clv_sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = clv_keyed(clv_float_key(unsorted[(uint32_t)keys[i]].centre.z), (uint32_t)keys[i]);
    clv_sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++)
        items[i] = unsorted[(uint32_t)keys[i]];
    return true;
}

static void record_history(clv_traversal *walk, const clv_dynamic_item *items, size_t count)
{
    clv_plan *plan = walk->plan;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = items[i].id;
        if (id != CLV_NONE && !walk->sorted.items[id]) {
            walk->sorted.items[id] = true;
            plan->history.items[plan->history.count++] = id;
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
    leaf->rect = clv_plan_project_box(plan, &placement->source, clv_box_narrow(box), leaf->rect);
}

typedef struct z_range {
    float farthest, nearest;
} z_range;

// Whatever is not parallel to the screen is given a margin, so that ties are sorted as such.
static z_range z_range_of(clv_convex_hull hull)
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

enum { GRID_SIDE = 128 };

// Notes something in the grid's cells that it touches, unless it reaches behind what is already in
// one.
static bool mark_grid(clv_traversal *walk, clv_rect rect, z_range range)
{
    const clv_frustum *frustum = &walk->plan->frustum;
    int side = CLV_MAX(CLV_MAX(frustum->width, frustum->height) / GRID_SIDE + 1, 8);
    for (int laying = 0; laying < 2; laying++)
        for (int row = rect.top / side; row * side < rect.bottom; row++)
            for (int column = rect.left / side; column * side < rect.right; column++) {
                clv_grid_cell *cell = &walk->grid.items[row * GRID_SIDE + column];
                if (laying)
                    *cell = (clv_grid_cell){range.nearest, walk->leaves};
                else if (cell->leaf == walk->leaves && cell->nearest_z > range.farthest)
                    return false;
            }
    return true;
}

static bool clear_grid(clv_traversal *walk)
{
    if (walk->leaves++ && walk->leaves)
        return true;
    size_t count = (size_t)GRID_SIDE * GRID_SIDE;
    bool made = clv_array_resize(walk->plan->context, &walk->grid, count);
    if (made)
        memset(walk->grid.items, 0, count * sizeof(clv_grid_cell));
    walk->leaves = made;
    return made;
}

static bool is_flat(const clv_traversal *walk, uint32_t id)
{
    if (id == CLV_NONE || clv_is_container(walk, id))
        return false;
    const clv_vec3f *corners = clv_hull_of_item(walk, id).corners;
    return corners[0].z == corners[2].z;
}

// Moves the sorted items that may be out of order to the top of the stack, and returns the
// number of the others. SIZE_MAX when memory runs out.
static size_t separate_overlapping(clv_traversal *walk, const clv_step *leaf,
                                   clv_convex_hull leaf_hull, clv_dynamic_item *items, size_t count)
{
    size_t flat = 0, kept = 0;
    while (flat < count && is_flat(walk, items[flat].id))
        flat++;
    if (flat == count || count == 1)
        return count;
    if (!clear_grid(walk))
        return SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = items[i].id;
        clv_convex_hull hull = id == CLV_NONE ? leaf_hull : clv_hull_of_item(walk, id);
        clv_rect rect = id == CLV_NONE ? leaf->rect : clv_rect_of_item(walk, id);
        if (mark_grid(walk, rect, z_range_of(hull)))
            items[kept++] = items[i];
        else
            walk->items.items[walk->items.count++] = items[i];
    }
    return kept;
}

bool clv_open_group(clv_traversal *walk, const clv_step *leaf, size_t first_masking,
                    size_t end_masking)
{
    clv_plan *plan = walk->plan;
    if (first_masking == end_masking)
        return true;
    size_t opening = plan->steps.count;
    bool added = clv_array_push(plan->context, &plan->steps, (clv_step){.kind = CLV_STEP_OPEN});
    for (size_t i = first_masking; added && i < end_masking; i++) {
        clv_dynamic_item masking = walk->items.items[i];
        clv_step own = *leaf;
        own.in_sort_mask = true;
        added =
            masking.id == CLV_NONE ? clv_plan_add(plan, own) : clv_emit_item(walk, masking, true);
    }
    if (!added || plan->steps.count == opening + 1) {
        plan->steps.count = opening;
        return added;
    }
    clv_rect rect = plan->steps.items[opening + 1].rect;
    for (size_t i = opening + 2; i < plan->steps.count; i++)
        rect = clv_rect_union(rect, plan->steps.items[i].rect);
    plan->steps.items[opening].rect = rect;
    return clv_array_push(plan->context, &walk->stack,
                          (clv_stack_entry){CLV_EMIT_STEP, .step = {rect, .kind = CLV_STEP_CLOSE}});
}

bool clv_order_leaf(clv_traversal *walk, clv_stack_entry entry)
{
    clv_plan *plan = walk->plan;
    size_t count = entry.end_item - entry.first_item;
    if (!clv_array_reserve(plan->context, &walk->items, entry.end_item + count + 2))
        return false;
    clv_dynamic_item *items = walk->items.items + entry.first_item;
    clv_vec3f corners[8] = {{0}};
    clv_convex_hull leaf_hull = {corners, 8};
    if (entry.step.first != entry.step.end && !clv_rect_is_empty(entry.step.rect)) {
        measure_leaf(plan, &entry.step, corners);
        items[count++] = clv_dynamic_item_of(leaf_hull, CLV_NONE, CLV_NONE);
    }
    if (!insertion_sort(items, count) && !radix_sort(walk, items, count))
        return false;
    record_history(walk, items, count);

    size_t first_masking = walk->items.count = entry.first_item + count;
    size_t kept = separate_overlapping(walk, &entry.step, leaf_hull, items, count);
    if (kept == SIZE_MAX)
        return false;
    // Items are taken from the top of the stack.
    if (plan->rules.procedure != CLV_NEAR_FIRST)
        clv_reverse_items(items, kept);
    entry.kind = CLV_VISIT_ITEMS;
    entry.end_item = entry.first_item + kept;
    return clv_open_group(walk, &entry.step, first_masking, walk->items.count) &&
           clv_array_push(plan->context, &walk->stack, entry);
}
