// Dynamic items against planes, and the steps of dynamic items that planes have cut.
#include "traverse/items.h"

// The least and the greatest distance of some corners from a plane.
typedef struct reach {
    double least, most;
} reach;

static reach extend(reach so_far, clv_plane plane, clv_vec3f corner)
{
    double distance = clv_plane_distance(plane, clv_widen(corner));
    return (reach){CLV_MIN(so_far.least, distance), CLV_MAX(so_far.most, distance)};
}

static reach reach_of(clv_convex_hull hull, clv_plane plane)
{
    reach found = {INFINITY, -INFINITY};
    for (int i = 0; i < hull.count; i++)
        found = extend(found, plane, hull.corners[i]);
    return found;
}

int clv_hull_sides(clv_convex_hull hull, clv_plane plane, double epsilon, bool within_is_back)
{
    reach found = reach_of(hull, plane);
    double divide = within_is_back ? epsilon : -epsilon;
    // A quad that only stands on the plane has nothing in it, but a container may have a face
    // there.
    if (hull.count == 4 && (found.most > epsilon) != (found.least < -epsilon))
        return found.most > epsilon ? CLV_REACHES_FRONT : CLV_REACHES_BACK;
    return found.most <= divide   ? CLV_REACHES_BACK
           : found.least > divide ? CLV_REACHES_FRONT
                                  : CLV_STRADDLES;
}

static bool body_touches(const clv_placement *placement, clv_plane in_view, double epsilon)
{
    const clv_geometry *geometry = placement->source.geometry;
    clv_plane plane = clv_plane_pull_back(&placement->to_view, in_view);
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        reach found = {INFINITY, -INFINITY};
        for (int corner = 0; corner < 3; corner++)
            found =
                extend(found, plane, geometry->positions[geometry->triangles[i].corners[corner]]);
        if (found.least >= -epsilon && found.most <= epsilon)
            return true;
    }
    return false;
}

// Moves on from the child of `parent` at `place` in `children` to the next one, climbing out of
// each parent that has no more. CLV_NONE at the end of `top`.
static uint32_t next_item(const clv_traversal *walk, uint32_t top, uint32_t *parent,
                          uint32_t *place)
{
    for (const clv_container *in = &walk->containers.items[*parent];
         ++*place == in->first_child + in->child_count; in = &walk->containers.items[*parent]) {
        if (*parent == top)
            return CLV_NONE;
        *place = in->own_place;
        *parent = in->parent;
    }
    return walk->children.items[*place];
}

bool clv_item_touches(const clv_traversal *walk, uint32_t top, clv_plane plane, double epsilon)
{
    uint32_t parent = CLV_NONE, place = 0;
    for (uint32_t id = top; id != CLV_NONE;) {
        reach found = reach_of(clv_hull_of_item(walk, id), plane);
        bool is_container = clv_is_container(walk, id);
        bool enters = is_container && !(found.least > epsilon || found.most < -epsilon);
        if (enters ? body_touches(&walk->plan->placements.items[id], plane, epsilon)
                   : !is_container && found.least >= -epsilon && found.most <= epsilon)
            return true;
        if (enters && walk->containers.items[id].child_count) {
            parent = id;
            place = walk->containers.items[parent].first_child;
            id = walk->children.items[place];
        } else {
            id = parent == CLV_NONE ? CLV_NONE : next_item(walk, top, &parent, &place);
        }
    }
    return false;
}

// Gives an item those of its parent's half-spaces that it straddles. Its id becomes CLV_NONE if it
// lies outside one.
static bool inherit_half_spaces(clv_traversal *walk, clv_dynamic_item *item, uint32_t half_space)
{
    clv_convex_hull hull = clv_hull_of_item(walk, item->id);
    for (; half_space != CLV_NONE; half_space = walk->half_spaces.items[half_space].earlier) {
        clv_half_space own = walk->half_spaces.items[half_space];
        const clv_clip_plane *clip = &own.clip;
        int sides = clv_hull_sides(hull, clip->plane, clip->epsilon,
                                   clip->keeps_within == clip->keeps_back);
        if (sides == (clip->keeps_back ? CLV_REACHES_FRONT : CLV_REACHES_BACK)) {
            item->id = CLV_NONE;
            return true;
        }
        if (sides != CLV_STRADDLES)
            continue;
        own.earlier = item->half_space;
        own.count = own.earlier == CLV_NONE ? 1 : walk->half_spaces.items[own.earlier].count + 1;
        item->half_space = (uint32_t)walk->half_spaces.count;
        if (!clv_array_push(walk->plan->context, &walk->half_spaces, own))
            return false;
    }
    return true;
}

bool clv_push_children(clv_traversal *walk, uint32_t container, uint32_t half_space)
{
    const clv_container *parent = &walk->containers.items[container];
    if (!clv_array_reserve(walk->plan->context, &walk->items,
                           walk->items.count + parent->child_count))
        return false;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        uint32_t id = walk->children.items[parent->first_child + i];
        clv_dynamic_item item = clv_dynamic_item_of(clv_hull_of_item(walk, id), id, CLV_NONE);
        if (!inherit_half_spaces(walk, &item, half_space))
            return false;
        if (item.id != CLV_NONE)
            walk->items.items[walk->items.count++] = item;
    }
    return true;
}

bool clv_container_step(clv_traversal *walk, uint32_t container, uint32_t half_space,
                        clv_step *step)
{
    clv_plan *plan = walk->plan;
    const clv_placement *placement = &plan->placements.items[container];
    *step = (clv_step){.rect = walk->containers.items[container].rect,
                       .kind = CLV_STEP_SUBTREE,
                       .placement = container,
                       .end = placement->body->tree.node_count,
                       .first_clip_plane = (uint32_t)plan->clip_planes.count};
    for (; half_space != CLV_NONE; half_space = walk->half_spaces.items[half_space].earlier) {
        clv_clip_plane clip = walk->half_spaces.items[half_space].clip;
        clv_plane own = clv_plane_pull_back(&placement->to_view, clip.plane);
        double per_length = 1 / clv_length(own.normal);
        clip.plane = (clv_plane){clv_scale(own.normal, per_length), own.offset * per_length};
        clip.epsilon *= per_length;
        step->clip_plane_count++;
        if (!clv_array_push(plan->context, &plan->clip_planes, clip))
            return false;
    }
    return true;
}

static bool add_quad(clv_traversal *walk, clv_dynamic_item item, bool in_sort_mask)
{
    clv_plan *plan = walk->plan;
    clv_quads *quads = &plan->quads;
    uint32_t quad = clv_quad_of_item(walk, item.id), first = (uint32_t)quads->fragments.count;
    for (uint32_t half = 0; half < 2; half++) {
        clv_fragment fragment = {2 * quad + half, (uint32_t)quads->cuts.count};
        if (!clv_array_push(plan->context, &quads->fragments, fragment))
            return false;
        for (uint32_t i = item.half_space; i != CLV_NONE; i = walk->half_spaces.items[i].earlier) {
            const clv_half_space *half_space = &walk->half_spaces.items[i];
            if (!clv_array_push(plan->context, &quads->cuts,
                                clv_cut_make(half_space->quad_plane, half_space->clip.keeps_back)))
                return false;
        }
    }
    return clv_plan_add(plan, (clv_step){.rect = quads->rects.items[quad],
                                         .kind = CLV_STEP_FRAGMENTS,
                                         .placement = quads->placement,
                                         .first = first,
                                         .end = first + 2,
                                         .in_sort_mask = in_sort_mask});
}

// Adds a container's own tree to the sort mask, and pushes its children with the first on top.
static bool mask_container(clv_traversal *walk, clv_dynamic_item item)
{
    clv_step step;
    size_t first = walk->items.count;
    if (!clv_container_step(walk, item.id, item.half_space, &step) ||
        !clv_push_children(walk, item.id, item.half_space))
        return false;
    if (walk->items.count > first)
        clv_reverse_items(walk->items.items + first, walk->items.count - first);
    step.in_sort_mask = true;
    return step.first == step.end || clv_plan_add(walk->plan, step);
}

bool clv_emit_item(clv_traversal *walk, clv_dynamic_item item, bool in_sort_mask)
{
    if (!clv_is_container(walk, item.id))
        return add_quad(walk, item, in_sort_mask);
    // A group is sorted by depth, so none of this needs a place in any tree.
    size_t bottom = walk->items.count;
    bool added = mask_container(walk, item);
    while (added && walk->items.count > bottom) {
        clv_dynamic_item next = walk->items.items[--walk->items.count];
        added = clv_is_container(walk, next.id) ? mask_container(walk, next)
                                                : add_quad(walk, next, true);
    }
    return added;
}
