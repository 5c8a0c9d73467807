// In-order BSP traversal with an explicit stack (Fuchs, Kedem and Naylor, 1980). This is where the
// order of drawing is decided: the child on the far side of each plane comes first, then the
// polygons in the plane, then the near child, so that nearer surfaces paint over farther ones.
//
// Dynamic items, which are containers, sprites, points and lines, go down the tree with the walk.
// In a leaf they are sorted by the z of their bounding spheres. The walk enters a container by
// going on in the container's own tree.
//
// It draws nothing itself, but lists steps for the tiles. A subtree that no item enters may become
// a single step, which tiled_walk.c takes through the same order; `--reference` visits every node
// here. Not every pass walks a tree: frame/passes.c lists the other methods.
#include "traverse/walk.h"

#include "base/sort.h"
#include "traverse/emit.h"
#include "traverse/leaf.h"
#include "traverse/partition.h"

#include <assert.h>

static bool push(clv_traversal *walk, clv_stack_entry entry)
{
    return clv_array_push(walk->plan->context, &walk->stack, entry);
}

// A pass with opaque surfaces takes the whole order backwards, so that they can hide what follows.
static bool is_backwards(const clv_traversal *walk)
{
    return walk->plan->rules.procedure == CLV_NEAR_FIRST;
}

// Leaves -----------------------------------------------------------------------------------------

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

// Also for an empty cell, or a subtree that is out of view.
static bool visit_leaf(clv_traversal *walk, clv_stack_entry leaf)
{
    size_t count = leaf.items.end - leaf.items.first;
    if (!clv_array_reserve(walk->plan->context, &walk->items, leaf.items.end + count + 2))
        return false;
    clv_dynamic_item *items = walk->items.items + leaf.items.first;
    clv_vec3f corners[8] = {{0}};
    if (leaf.step.first != leaf.step.end && !clv_rect_is_empty(leaf.step.rect))
        items[count++] = clv_measure_leaf(walk->plan, &leaf.step, corners);
    walk->items.count = leaf.items.end = leaf.items.first + count;

    clv_item_range overlapping;
    if (!insertion_sort(items, count) && !clv_radix_sort_items(walk, items, count))
        return false;
    clv_record_order(walk, items, count);
    if (!clv_separate_overlapping(walk, &leaf, corners, &overlapping))
        return false;
    if (!is_backwards(walk)) // Items are taken from the top of the stack.
        clv_reverse_items(items, leaf.items.end - leaf.items.first);
    leaf.kind = CLV_VISIT_ITEMS;
    return clv_open_group(walk, &leaf.step, overlapping) && push(walk, leaf);
}

// Nodes ------------------------------------------------------------------------------------------

static clv_stack_entry child_of(const clv_tree *tree, clv_step step, bool back,
                                clv_item_range items)
{
    clv_bounded child =
        clv_bounded_child(tree, (clv_bounded){{step.first, step.end}, step.bound}, back);
    step.first = child.nodes.first;
    step.end = child.nodes.end;
    step.bound = child.bound;
    return (clv_stack_entry){CLV_VISIT_SUBTREE, step, items};
}

static bool visit_node(clv_traversal *walk, const clv_placement *placement, clv_stack_entry entry)
{
    const clv_tree *tree = &placement->bsp->tree;
    const clv_tree_node *node = &tree->nodes[entry.step.first];
    // The children swap places when the eye crosses the plane.
    bool back_is_far = !clv_eye_is_behind(&placement->source, tree->planes[node->plane]);
    bool back_first = back_is_far != is_backwards(walk);

    clv_item_range shares[2], staying;
    if (!clv_partition_items(walk, &entry, back_first, shares, &staying) ||
        !clv_open_group(walk, &entry.step, staying))
        return false;
    clv_stack_entry sublists = {CLV_EMIT_STEP, .step = entry.step};
    sublists.step.kind = CLV_STEP_NODE;
    bool has_polygons = node->first_fragment < node[1].first_fragment;
    // What is pushed last is taken first.
    return push(walk, child_of(tree, entry.step, !back_first, shares[1])) &&
           (!has_polygons || push(walk, sublists)) &&
           push(walk, child_of(tree, entry.step, back_first, shares[0]));
}

static bool visit_subtree(clv_traversal *walk, clv_stack_entry entry)
{
    clv_step *step = &entry.step;
    bool has_items = entry.items.first < entry.items.end;
    if (step->first == step->end)
        return !has_items || visit_leaf(walk, entry);
    const clv_placement *placement = &walk->plan->placements.items[step->placement];
    const clv_tree *tree = &placement->bsp->tree;
    if (step->bound != CLV_NONE)
        step->rect =
            clv_plan_cull_box(walk->plan, placement, tree->bounds[step->bound].box, step->rect);
    bool is_leaf = clv_tree_is_leaf(&tree->nodes[step->first]) || clv_rect_is_empty(step->rect);
    if (is_leaf && walk->visits_every_node)
        step->kind = CLV_STEP_NODE;
    if (!has_items && (is_leaf || !walk->visits_every_node))
        return clv_plan_add(walk->plan, *step);
    return is_leaf ? visit_leaf(walk, entry) : visit_node(walk, placement, entry);
}

// Containers -------------------------------------------------------------------------------------

// The entries that are on the stack already hold the state to go back to.
static bool enter(clv_traversal *walk, uint32_t container, uint32_t half_space)
{
    clv_stack_entry root = {CLV_VISIT_SUBTREE, .items.first = walk->items.count};
    if ((container != clv_empty_space(walk) &&
         !clv_container_step(walk, container, half_space, &root.step)) ||
        !clv_push_children(walk, container, half_space))
        return false;
    root.items.end = walk->items.count;
    return push(walk, root);
}

static bool visit_items(clv_traversal *walk, clv_stack_entry leaf)
{
    while (leaf.items.end > leaf.items.first) {
        clv_dynamic_item item = walk->items.items[--leaf.items.end];
        if (item.id != CLV_NONE && clv_is_container(walk, item.id))
            return push(walk, leaf) && enter(walk, item.id, item.half_space);
        if (!(item.id == CLV_NONE ? clv_plan_add(walk->plan, leaf.step)
                                  : clv_emit_item(walk, item, false)))
            return false;
    }
    return true;
}

bool clv_walk(clv_traversal *walk, clv_plan *plan, bool visits_every_node)
{
    walk->visits_every_node = visits_every_node;
    if (!clv_gather_items(walk, plan))
        return false;
    bool going = enter(walk, clv_empty_space(walk), CLV_NONE);
    while (going && walk->stack.count) {
        clv_stack_entry entry = walk->stack.items[--walk->stack.count];
        if (entry.kind == CLV_EMIT_STEP) {
            going = clv_plan_add(plan, entry.step);
            continue;
        }
        assert(entry.items.end <= walk->items.capacity);
        walk->items.count = entry.items.end; // Those above belonged to entries that are done.
        going =
            entry.kind == CLV_VISIT_SUBTREE ? visit_subtree(walk, entry) : visit_items(walk, entry);
    }
    clv_remember_order(walk);
    return going && clv_plan_end_quads(plan);
}
