// The upper part of the walk, which is done once a frame: down each path that a dynamic item takes.
//
// A dynamic item that straddles a plane goes down both sides, fenced in by the plane on each. A
// subtree that no dynamic item enters becomes a single step.
#include "bsp/clip.h"
#include "traverse/batch.h"
#include "traverse/items.h"

// Each half-space doubles the times that a dynamic item is drawn. Past these it stays at the node,
// and is sorted sample by sample against all that is under it.
enum { CONTAINER_HALF_SPACES = CLV_MAX_CLIP_PLANES, QUAD_HALF_SPACES = CLV_MAX_CLIP_PLANES + 4 };

// A node's plane, as items meet it.
typedef struct split_plane {
    clv_plane plane;
    const clv_scales *scales;
    const clv_affine *from_view; // To the tree's coordinates,
    double per_length;           // in which a unit off the plane is this far.
    clv_tolerance tolerance;     // Of the fragments in the plane, or else of one beside it.
    bool eye_behind;
    uint32_t submissions[2]; // The first and the last in the plane; the wrong way round for none.
    uint32_t quad_plane;     // CLV_NONE until a half-space needs it.
} split_plane;

static clv_tolerance tolerance_of(const clv_body *body, uint32_t fragment)
{
    clv_vec3 corners[3];
    clv_triangle_corners(&body->geometry, body->tree.fragments[fragment].triangle, corners);
    return clv_triangle_tolerance(&body->scales, corners);
}

// That of the wall, if there are decals on one.
static clv_tolerance tolerance_of_node(const clv_body *body, const clv_tree_node *node)
{
    uint32_t first = node->first_fragment, end = node[1].first_fragment;
    if (first == end) // A forged file may have no fragment under the node either.
        return (clv_tolerance){
            .limit = first < body->tree.fragment_count ? tolerance_of(body, first).limit : 0};
    clv_tolerance widest = tolerance_of(body, first);
    for (uint32_t i = first + 1; i < end && widest.own < body->scales.epsilon; i++) {
        clv_tolerance other = tolerance_of(body, i);
        widest = other.own > widest.own ? other : widest;
    }
    return widest;
}

static split_plane split_plane_at(const clv_traversal *walk, const clv_step *step)
{
    const clv_placement *placement = &walk->plan->placements.items[step->placement];
    const clv_source *source = &placement->source;
    const clv_tree *tree = &placement->body->tree;
    const clv_tree_node *node = &tree->nodes[step->first];
    clv_plane own = clv_plane_widen(tree->planes[node->plane]);
    const clv_affine *from_view = &walk->containers.items[step->placement].from_view;
    clv_plane seen = clv_plane_pull_back(from_view, own);
    double per_length = 1 / clv_length(seen.normal);
    split_plane at = {{clv_scale(seen.normal, per_length), seen.offset * per_length},
                      &placement->body->scales,
                      from_view,
                      per_length,
                      tolerance_of_node(placement->body, node),
                      clv_eye_is_behind(source, source->planes[node->plane]),
                      {UINT32_MAX, 0},
                      CLV_NONE};
    const uint32_t starts[3] = {node->first_fragment, node->first_back_facing,
                                node[1].first_fragment};
    for (int end = 0; end < 4; end++) {
        uint32_t first = starts[end / 2], past = starts[end / 2 + 1];
        if (first == past)
            continue;
        uint32_t triangle = tree->fragments[end & 1 ? past - 1 : first].triangle;
        uint32_t submission = source->parts[source->geometry->triangles[triangle].part].submission;
        at.submissions[0] = CLV_MIN(at.submissions[0], submission);
        at.submissions[1] = CLV_MAX(at.submissions[1], submission);
    }
    return at;
}

typedef struct classification {
    int sides; // 0 if it stays at the node.
    double epsilon;
    bool within_is_back;
} classification;

static double thickness_of(clv_convex_hull hull, clv_plane plane)
{
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < hull.count; i++) {
        double distance = clv_plane_distance(plane, clv_widen(hull.corners[i]));
        least = CLV_MIN(least, distance);
        most = CLV_MAX(most, distance);
    }
    return most - least;
}

// How close to the plane an item counts as lying in it. `rounding` is that of its corners.
static double tolerance_for(const clv_traversal *walk, const split_plane *at,
                            const clv_dynamic_item *item, double rounding)
{
    clv_vec3 centre = clv_map_point(at->from_view, clv_widen(item->centre));
    double radius = item->radius / at->per_length;
    clv_vec3 extent = clv_add(clv_extent_of(&centre, 1), (clv_vec3){radius, radius, radius});
    float limit = CLV_MIN(clv_limit_of_scale(at->scales, extent), at->tolerance.limit);
    double own = CLV_MIN(limit * at->per_length, 2.0 * item->radius * CLV_LARGEST_DISTORTION);
    // The rounding of a vast floor excuses a decal on it, but not the foot of a model.
    double of_wall = at->tolerance.rounding * at->per_length;
    bool is_decal = of_wall > own && thickness_of(clv_hull_of_item(walk, item->id), at->plane) <=
                                         2 * (own + rounding);
    return (is_decal ? of_wall : own) + rounding;
}

static classification classify(const clv_traversal *walk, const split_plane *at,
                               const clv_dynamic_item *item)
{
    // Corners are floats, so they are rounded in proportion to their distance from the eye.
    clv_vec3 centre = clv_widen(item->centre);
    double from_eye = fabs(centre.x) + fabs(centre.y) + fabs(centre.z) + item->radius;
    double rounding = from_eye * 1e-7, widest = at->scales->epsilon * at->per_length + rounding;
    double distance = clv_plane_distance(at->plane, centre);
    if (fabs(distance) > item->radius + 4 * widest)
        return (classification){.sides = distance > 0 ? CLV_REACHES_FRONT : CLV_REACHES_BACK};
    classification found = {.epsilon = tolerance_for(walk, at, item, rounding)};
    // What lies in the plane is drawn in input order: on the eye's side if it is the later.
    uint32_t submissions[2];
    clv_submissions_of_item(walk, item->id, submissions);
    bool later = submissions[0] >= at->submissions[1],
         earlier = submissions[1] < at->submissions[0];
    if (!later && !earlier && clv_item_touches(walk, item->id, at->plane, found.epsilon))
        return found;
    found.within_is_back = at->eye_behind == (later || !earlier);
    found.sides = clv_hull_sides(clv_hull_of_item(walk, item->id), at->plane, found.epsilon,
                                 found.within_is_back);
    uint32_t half_spaces =
        item->half_space == CLV_NONE ? 0 : walk->half_spaces.items[item->half_space].count;
    if (found.sides == CLV_STRADDLES &&
        half_spaces >=
            (clv_is_container(walk, item->id) ? CONTAINER_HALF_SPACES : QUAD_HALF_SPACES))
        found.sides = 0;
    return found;
}

static bool add_half_space(clv_traversal *walk, split_plane *at, const classification *found,
                           bool back, clv_dynamic_item *item)
{
    clv_plan *plan = walk->plan;
    if (at->quad_plane == CLV_NONE) {
        at->quad_plane = (uint32_t)plan->quads.planes.count;
        clv_planef narrow = {clv_narrow(at->plane.normal), (float)at->plane.offset};
        if (!clv_array_push(plan->context, &plan->quads.planes, narrow))
            return false;
    }
    clv_half_space half_space = {
        {at->plane, found->epsilon, back, back == found->within_is_back},
        at->quad_plane,
        item->half_space,
        item->half_space == CLV_NONE ? 1 : walk->half_spaces.items[item->half_space].count + 1};
    item->half_space = (uint32_t)walk->half_spaces.count;
    return clv_array_push(plan->context, &walk->half_spaces, half_space);
}

// Shares out the items, in their order, between the two children of a node. Those of the later
// child take the place of the node's, and the others' follow. Those that stay open a group.
static bool partition(clv_traversal *walk, const clv_stack_entry *entry, split_plane *at,
                      bool back_first, size_t counts[2])
{
    size_t count = entry->end_item - entry->first_item, stayed = 0;
    if (!clv_array_resize(walk->plan->context, &walk->items, entry->end_item + 2 * count))
        return false;
    clv_dynamic_item *items = walk->items.items + entry->first_item;
    clv_dynamic_item *lists[2] = {items + count, items}, *staying = items + 2 * count;
    for (size_t i = 0; i < count; i++) {
        clv_dynamic_item item = items[i];
        classification found = classify(walk, at, &item);
        if (found.sides == CLV_STRADDLES) {
            for (int turn = 0; turn < 2; turn++) {
                clv_dynamic_item *copy = &lists[turn][counts[turn]++];
                *copy = item;
                if (!add_half_space(walk, at, &found, back_first == (turn == 0), copy))
                    return false;
            }
        } else if (found.sides) {
            int turn = (found.sides == CLV_REACHES_BACK) != back_first;
            lists[turn][counts[turn]++] = item;
        } else {
            staying[stayed++] = item;
        }
    }
    memmove(items + counts[1], lists[0], counts[0] * sizeof *items);
    size_t first_masking = entry->first_item + 2 * count;
    return clv_open_group(walk, &entry->step, first_masking, first_masking + stayed);
}

static clv_stack_entry child_entry(const clv_tree *tree, const clv_stack_entry *parent, bool back,
                                   size_t first_item, size_t count)
{
    clv_stack_entry child = *parent;
    clv_bounded branch = clv_bounded_child(
        tree, (clv_bounded){{parent->step.first, parent->step.end}, parent->step.bound}, back);
    child.step.first = branch.nodes.first;
    child.step.end = branch.nodes.end;
    child.step.bound = branch.bound;
    child.first_item = first_item;
    child.end_item = first_item + count;
    return child;
}

static bool descend(clv_traversal *walk, clv_stack_entry entry)
{
    clv_plan *plan = walk->plan;
    clv_step *step = &entry.step;
    bool is_empty = step->first == step->end;
    if (entry.first_item == entry.end_item && is_empty)
        return true;
    if (is_empty)
        return clv_order_leaf(walk, entry);
    const clv_placement *placement = &plan->placements.items[step->placement];
    const clv_tree *tree = &placement->body->tree;
    if (step->bound != CLV_NONE)
        step->rect = clv_plan_cull_box(plan, placement, tree->bounds[step->bound].box, step->rect);
    if (entry.first_item == entry.end_item)
        return clv_plan_add(plan, *step);
    // With none of its fragments in view, a subtree is as good as an empty cell.
    if (clv_tree_is_leaf(&tree->nodes[step->first]) || clv_rect_is_empty(step->rect))
        return clv_order_leaf(walk, entry);

    split_plane at = split_plane_at(walk, step);
    bool back_first = at.eye_behind == (plan->rules.procedure == CLV_NEAR_FIRST);
    size_t counts[2] = {0, 0}, first = entry.first_item;
    if (!partition(walk, &entry, &at, back_first, counts) ||
        !clv_array_reserve(plan->context, &walk->stack, walk->stack.count + 3))
        return false;
    clv_stack_entry *next = walk->stack.items + walk->stack.count, own = entry;
    own.kind = CLV_EMIT_STEP;
    own.step.kind = CLV_STEP_NODE;
    *next++ = child_entry(tree, &entry, !back_first, first, counts[1]);
    if (at.submissions[0] <= at.submissions[1])
        *next++ = own;
    *next++ = child_entry(tree, &entry, back_first, first + counts[1], counts[0]);
    walk->stack.count = (size_t)(next - walk->stack.items);
    return true;
}

// The walk goes on in the container's own tree. The stack entries below it hold the state to go
// back to.
static bool enter(clv_traversal *walk, uint32_t container, uint32_t half_space)
{
    clv_stack_entry entry = {CLV_VISIT_SUBTREE, .first_item = walk->items.count};
    bool is_space = container == walk->plan->pass.instances.count;
    if ((!is_space && !clv_container_step(walk, container, half_space, &entry.step)) ||
        !clv_push_children(walk, container, half_space))
        return false;
    entry.end_item = walk->items.count;
    return clv_array_push(walk->plan->context, &walk->stack, entry);
}

static bool visit_items(clv_traversal *walk, clv_stack_entry entry)
{
    while (entry.end_item > entry.first_item) {
        clv_dynamic_item item = walk->items.items[--entry.end_item];
        if (item.id != CLV_NONE && clv_is_container(walk, item.id))
            return clv_array_push(walk->plan->context, &walk->stack, entry) &&
                   enter(walk, item.id, item.half_space);
        if (!(item.id == CLV_NONE ? clv_plan_add(walk->plan, entry.step)
                                  : clv_emit_item(walk, item, false)))
            return false;
    }
    return true;
}

static bool run_stack(clv_traversal *walk)
{
    bool going = enter(walk, walk->plan->pass.instances.count, CLV_NONE);
    while (going && walk->stack.count) {
        clv_stack_entry entry = walk->stack.items[--walk->stack.count];
        if (entry.kind == CLV_EMIT_STEP) {
            going = clv_plan_add(walk->plan, entry.step);
            continue;
        }
        walk->items.count = entry.end_item;
        going = entry.kind == CLV_VISIT_SUBTREE ? descend(walk, entry) : visit_items(walk, entry);
    }
    return going;
}

bool clv_plan_walk(clv_plan *plan, clv_traversal *walk)
{
    walk->plan = plan;
    walk->items.count = walk->stack.count = walk->half_spaces.count = 0;
    if (!clv_gather_items(walk))
        return false;
    clv_quads *quads = &plan->quads;
    bool listed = run_stack(walk) && clv_array_push(plan->context, &quads->fragments,
                                                    (clv_fragment){0, (uint32_t)quads->cuts.count});
    clv_remember_order(walk);
    clv_source *source = &plan->placements.items[quads->placement].source;
    source->fragments = quads->fragments.items;
    source->cuts = quads->cuts.items;
    source->planes = quads->planes.items;
    return listed;
}
