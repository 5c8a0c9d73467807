#include "traverse/leaf.h"

#include "base/sort.h"

bool clv_radix_sort_items(clv_traversal *walk, clv_dynamic_item *items, size_t count)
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

void clv_record_order(clv_traversal *walk, const clv_dynamic_item *items, size_t count)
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

clv_dynamic_item clv_measure_leaf(const clv_plan *plan, clv_step *leaf, clv_vec3f corners[8])
{
    const clv_placement *placement = &plan->placements.items[leaf->placement];
    const clv_tree *tree = &placement->bsp->tree;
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
    return clv_dynamic_item_of((clv_convex_hull){corners, 8}, CLV_NONE, CLV_NONE);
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

bool clv_separate_overlapping(clv_traversal *walk, clv_stack_entry *leaf,
                              const clv_vec3f leaf_corners[8], clv_item_range *overlapping)
{
    clv_dynamic_item *items = walk->items.items + leaf->items.first;
    size_t count = leaf->items.end - leaf->items.first, flat = 0, kept = 0;
    *overlapping = (clv_item_range){leaf->items.end, leaf->items.end};
    while (flat < count && is_flat(walk, items[flat].id))
        flat++;
    if (flat == count || (count == 1 && !clv_is_treeless(walk, items->id)))
        return true;
    if (!clear_grid(walk))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t id = items[i].id;
        clv_convex_hull hull =
            id == CLV_NONE ? (clv_convex_hull){leaf_corners, 8} : clv_hull_of_item(walk, id);
        clv_rect rect = id == CLV_NONE ? leaf->step.rect : clv_rect_of_item(walk, id);
        if (!clv_is_treeless(walk, id) && mark_grid(walk, rect, z_range_of(hull)))
            items[kept++] = items[i];
        else
            walk->items.items[overlapping->end++] = items[i];
    }
    leaf->items.end = leaf->items.first + kept;
    walk->items.count = overlapping->end;
    return true;
}
