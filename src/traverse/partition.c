// Dynamic items against the planes of a tree.
//
// An item that straddles a plane goes down both sides, and on each it is cut to that half-space.
#include "traverse/partition.h"

#include "geometry/triangle.h"

enum { REACHES_FRONT = 1, REACHES_BACK = 2, STRADDLES = 3 };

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

// The sides of a plane that a hull reaches. What lies in the plane counts as on the given side.
static int sides_reached(clv_convex_hull hull, clv_plane plane, double epsilon, bool within_is_back)
{
    reach found = reach_of(hull, plane);
    double divide = within_is_back ? epsilon : -epsilon;
    // A quad that only stands on the plane has nothing in it, but a container may have a face
    // there.
    if (hull.count == 4 && (found.most > epsilon) != (found.least < -epsilon))
        return found.most > epsilon ? REACHES_FRONT : REACHES_BACK;
    return found.most <= divide ? REACHES_BACK : found.least > divide ? REACHES_FRONT : STRADDLES;
}

static bool mesh_touches(const clv_placement *placement, clv_plane in_view, double epsilon)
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

// Whether any triangle of an item lies in a plane.
static bool item_touches(const clv_traversal *walk, uint32_t top, clv_plane plane, double epsilon)
{
    uint32_t parent = CLV_NONE, place = 0;
    for (uint32_t id = top; id != CLV_NONE;) {
        reach found = reach_of(clv_hull_of_item(walk, id), plane);
        bool is_container = clv_is_container(walk, id);
        bool enters = is_container && !(found.least > epsilon || found.most < -epsilon);
        if (enters ? mesh_touches(&walk->plan->placements.items[id], plane, epsilon)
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

// Classifying ------------------------------------------------------------------------------------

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

static clv_tolerance tolerance_of(const clv_mesh_tree *bsp, uint32_t fragment)
{
    clv_vec3 corners[3];
    clv_triangle_corners(&bsp->merged->geometry, bsp->tree.fragments[fragment].triangle, corners);
    return clv_triangle_tolerance(&bsp->merged->scales, corners);
}

// That of the wall, if there are decals on one.
static clv_tolerance tolerance_of_node(const clv_mesh_tree *bsp, const clv_tree_node *node)
{
    uint32_t first = node->first_fragment, end = node[1].first_fragment;
    if (first == end) // A forged file may have no fragment under the node either.
        return (clv_tolerance){
            .limit = first < bsp->tree.fragment_count ? tolerance_of(bsp, first).limit : 0};
    clv_tolerance widest = tolerance_of(bsp, first);
    for (uint32_t i = first + 1; i < end && widest.own < bsp->merged->scales.epsilon; i++) {
        clv_tolerance other = tolerance_of(bsp, i);
        widest = other.own > widest.own ? other : widest;
    }
    return widest;
}

static split_plane split_plane_at(const clv_traversal *walk, const clv_step *step)
{
    const clv_placement *placement = &walk->plan->placements.items[step->placement];
    const clv_source *source = &placement->source;
    const clv_tree *tree = &placement->bsp->tree;
    const clv_tree_node *node = &tree->nodes[step->first];
    clv_plane own = clv_plane_widen(tree->planes[node->plane]);
    const clv_affine *from_view = &walk->containers.items[step->placement].from_view;
    clv_plane seen = clv_plane_pull_back(from_view, own);
    double per_length = 1 / clv_length(seen.normal);
    split_plane at = {{clv_scale(seen.normal, per_length), seen.offset * per_length},
                      &placement->merged->scales,
                      from_view,
                      per_length,
                      tolerance_of_node(placement->bsp, node),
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
        return (classification){.sides = distance > 0 ? REACHES_FRONT : REACHES_BACK};
    classification found = {.epsilon = tolerance_for(walk, at, item, rounding)};
    // What lies in the plane is drawn in input order: on the eye's side if it is the later.
    uint32_t submissions[2];
    clv_submissions_of_item(walk, item->id, submissions);
    bool later = submissions[0] >= at->submissions[1],
         earlier = submissions[1] < at->submissions[0];
    if (!later && !earlier && item_touches(walk, item->id, at->plane, found.epsilon))
        return found;
    found.within_is_back = at->eye_behind == (later || !earlier);
    found.sides = sides_reached(clv_hull_of_item(walk, item->id), at->plane, found.epsilon,
                                found.within_is_back);
    uint32_t half_spaces =
        item->half_space == CLV_NONE ? 0 : walk->half_spaces.items[item->half_space].count;
    if (found.sides == STRADDLES &&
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
    clv_plane_half half_space = {
        {at->plane, found->epsilon, back, back == found->within_is_back},
        at->quad_plane,
        item->half_space,
        item->half_space == CLV_NONE ? 1 : walk->half_spaces.items[item->half_space].count + 1};
    item->half_space = (uint32_t)walk->half_spaces.count;
    return clv_array_push(plan->context, &walk->half_spaces, half_space);
}

bool clv_partition_items(clv_traversal *walk, const clv_stack_entry *node, bool back_first,
                         clv_item_range children[2], clv_item_range *staying)
{
    size_t first = node->items.first, count = node->items.end - first, counts[2] = {0, 0};
    children[0] = children[1] = *staying = (clv_item_range){first, first};
    if (!count)
        return true;
    if (!clv_array_resize(walk->plan->context, &walk->items, first + 3 * count))
        return false;
    split_plane at = split_plane_at(walk, &node->step);
    // The second child's items take the place of the node's, and the first child's follow.
    clv_dynamic_item *items = walk->items.items + first, *lists[2] = {items + count, items};
    *staying = (clv_item_range){first + 2 * count, first + 2 * count};
    for (size_t i = 0; i < count; i++) {
        clv_dynamic_item item = items[i];
        classification found = classify(walk, &at, &item);
        if (found.sides == STRADDLES) {
            for (int turn = 0; turn < 2; turn++) {
                clv_dynamic_item *copy = &lists[turn][counts[turn]++];
                *copy = item;
                if (!add_half_space(walk, &at, &found, back_first == (turn == 0), copy))
                    return false;
            }
        } else if (found.sides) {
            int turn = (found.sides == REACHES_BACK) != back_first;
            lists[turn][counts[turn]++] = item;
        } else {
            walk->items.items[staying->end++] = item;
        }
    }
    memmove(items + counts[1], lists[0], counts[0] * sizeof *items);
    children[1].end = children[0].first = first + counts[1];
    children[0].end = children[0].first + counts[0];
    return true;
}

// Containers -------------------------------------------------------------------------------------

// Gives an item those of its parent's half-spaces that it straddles. Its id becomes CLV_NONE if it
// lies outside one.
static bool inherit_half_spaces(clv_traversal *walk, clv_dynamic_item *item, uint32_t half_space)
{
    clv_convex_hull hull = clv_hull_of_item(walk, item->id);
    for (; half_space != CLV_NONE; half_space = walk->half_spaces.items[half_space].earlier) {
        clv_plane_half own = walk->half_spaces.items[half_space];
        const clv_clip_plane *clip = &own.clip;
        int sides =
            sides_reached(hull, clip->plane, clip->epsilon, clip->keeps_within == clip->keeps_back);
        if (sides == (clip->keeps_back ? REACHES_FRONT : REACHES_BACK)) {
            item->id = CLV_NONE;
            return true;
        }
        if (sides != STRADDLES)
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
