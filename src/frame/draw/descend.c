// The upper part of the walk, which is done once a frame: down each path that a guest takes.
//
// A guest that straddles a plane goes down both sides, fenced in by the plane on each. A subtree
// that no guest enters becomes a single step.
#include "bsp/clip.h"
#include "frame/draw/guests.h"
#include "frame/draw/walk.h"

// Each fence doubles the times that a guest is drawn. Past these it stays at the node, and is
// sorted sample by sample against all that is under it.
enum { CONTAINER_FENCES = CLV_MAX_LIMITS, QUAD_FENCES = CLV_MAX_LIMITS + 4 };

// A node's plane, as visitors meet it.
typedef struct junction {
    clv_plane plane;
    const clv_scales *scales;
    const clv_affine *from_view; // To the tree's coordinates,
    double per_length;           // in which a unit off the plane is this far.
    clv_tolerance tolerance;     // Of the fragments in the plane, or else of one beside it.
    bool eye_behind;
    uint32_t submissions[2]; // The first and the last in the plane; the wrong way round for none.
    uint32_t quad_plane;     // CLV_NONE until a fence needs it.
} junction;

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

static junction junction_at(const clv_guests *guests, const clv_step *step)
{
    const clv_placement *placement = &guests->plan->placements.items[step->placement];
    const clv_source *source = &placement->source;
    const clv_tree *tree = &placement->body->tree;
    const clv_tree_node *node = &tree->nodes[step->first];
    clv_plane own = clv_plane_widen(tree->planes[node->plane]);
    const clv_affine *from_view = &guests->containers.items[step->placement].from_view;
    clv_plane seen = clv_plane_pull_back(from_view, own);
    double per_length = 1 / clv_length(seen.normal);
    junction at = {{clv_scale(seen.normal, per_length), seen.offset * per_length},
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

typedef struct verdict {
    int sides; // 0 if it stays at the node.
    double epsilon;
    bool within_is_back;
} verdict;

static double thickness_of(clv_hull hull, clv_plane plane)
{
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < hull.count; i++) {
        double distance = clv_plane_distance(plane, clv_widen(hull.corners[i]));
        least = CLV_MIN(least, distance);
        most = CLV_MAX(most, distance);
    }
    return most - least;
}

// How close to the plane a visitor counts as lying in it. `rounding` is that of its corners.
static double tolerance_for(const clv_guests *guests, const junction *at,
                            const clv_visitor *visitor, double rounding)
{
    clv_vec3 centre = clv_map_point(at->from_view, clv_widen(visitor->centre));
    double radius = visitor->radius / at->per_length;
    clv_vec3 extent = clv_add(clv_extent_of(&centre, 1), (clv_vec3){radius, radius, radius});
    float limit = CLV_MIN(clv_limit_of_scale(at->scales, extent), at->tolerance.limit);
    double own = CLV_MIN(limit * at->per_length, 2.0 * visitor->radius * CLV_LARGEST_DISTORTION);
    // The rounding of a vast floor excuses a decal on it, but not the foot of a model.
    double of_wall = at->tolerance.rounding * at->per_length;
    bool is_decal = of_wall > own && thickness_of(clv_guest_hull(guests, visitor->guest),
                                                  at->plane) <= 2 * (own + rounding);
    return (is_decal ? of_wall : own) + rounding;
}

static verdict judge(const clv_guests *guests, const junction *at, const clv_visitor *visitor)
{
    // Corners are floats, so they are rounded in proportion to their distance from the eye.
    clv_vec3 centre = clv_widen(visitor->centre);
    double from_eye = fabs(centre.x) + fabs(centre.y) + fabs(centre.z) + visitor->radius;
    double rounding = from_eye * 1e-7, widest = at->scales->epsilon * at->per_length + rounding;
    double distance = clv_plane_distance(at->plane, centre);
    if (fabs(distance) > visitor->radius + 4 * widest)
        return (verdict){.sides = distance > 0 ? CLV_REACHES_FRONT : CLV_REACHES_BACK};
    verdict found = {.epsilon = tolerance_for(guests, at, visitor, rounding)};
    // What lies in the plane is drawn in input order: on the eye's side if it is the later.
    uint32_t submissions[2];
    clv_guest_submissions(guests, visitor->guest, submissions);
    bool later = submissions[0] >= at->submissions[1],
         earlier = submissions[1] < at->submissions[0];
    if (!later && !earlier && clv_guest_touches(guests, visitor->guest, at->plane, found.epsilon))
        return found;
    found.within_is_back = at->eye_behind == (later || !earlier);
    found.sides = clv_hull_sides(clv_guest_hull(guests, visitor->guest), at->plane, found.epsilon,
                                 found.within_is_back);
    uint32_t fences = visitor->fence == CLV_NONE ? 0 : guests->fences.items[visitor->fence].count;
    if (found.sides == CLV_STRADDLES &&
        fences >= (clv_guest_is_container(guests, visitor->guest) ? CONTAINER_FENCES : QUAD_FENCES))
        found.sides = 0;
    return found;
}

static bool add_fence(clv_guests *guests, junction *at, const verdict *found, bool back,
                      clv_visitor *visitor)
{
    clv_plan *plan = guests->plan;
    if (at->quad_plane == CLV_NONE) {
        at->quad_plane = (uint32_t)plan->quads.planes.count;
        clv_planef narrow = {clv_narrow(at->plane.normal), (float)at->plane.offset};
        if (!clv_array_push(plan->context, &plan->quads.planes, narrow))
            return false;
    }
    clv_fence fence = {{at->plane, found->epsilon, back, back == found->within_is_back},
                       at->quad_plane,
                       visitor->fence,
                       visitor->fence == CLV_NONE ? 1
                                                  : guests->fences.items[visitor->fence].count + 1};
    visitor->fence = (uint32_t)guests->fences.count;
    return clv_array_push(plan->context, &guests->fences, fence);
}

// Shares out the visitors, in their order, between the two children of a node. Those of the later
// child take the place of the node's, and the others' follow. Those that stay become seeds.
static bool share_out(clv_guests *guests, const clv_errand *errand, junction *at, bool back_first,
                      size_t counts[2])
{
    size_t count = errand->end_visitor - errand->first_visitor, stayed = 0;
    if (!clv_array_resize(guests->plan->context, &guests->visitors,
                          errand->end_visitor + 2 * count))
        return false;
    clv_visitor *visitors = guests->visitors.items + errand->first_visitor;
    clv_visitor *lists[2] = {visitors + count, visitors}, *staying = visitors + 2 * count;
    for (size_t i = 0; i < count; i++) {
        clv_visitor visitor = visitors[i];
        verdict found = judge(guests, at, &visitor);
        if (found.sides == CLV_STRADDLES) {
            for (int turn = 0; turn < 2; turn++) {
                clv_visitor *copy = &lists[turn][counts[turn]++];
                *copy = visitor;
                if (!add_fence(guests, at, &found, back_first == (turn == 0), copy))
                    return false;
            }
        } else if (found.sides) {
            int turn = (found.sides == CLV_REACHES_BACK) != back_first;
            lists[turn][counts[turn]++] = visitor;
        } else {
            staying[stayed++] = visitor;
        }
    }
    memmove(visitors + counts[1], lists[0], counts[0] * sizeof *visitors);
    size_t first_seed = errand->first_visitor + 2 * count;
    return clv_open_group(guests, &errand->step, first_seed, first_seed + stayed);
}

static clv_errand child_errand(const clv_tree *tree, const clv_errand *parent, bool back,
                               size_t first_visitor, size_t count)
{
    clv_errand child = *parent;
    clv_bounded branch = clv_bounded_child(
        tree, (clv_bounded){{parent->step.first, parent->step.end}, parent->step.bound}, back);
    child.step.first = branch.nodes.first;
    child.step.end = branch.nodes.end;
    child.step.bound = branch.bound;
    child.first_visitor = first_visitor;
    child.end_visitor = first_visitor + count;
    return child;
}

static bool descend(clv_guests *guests, clv_errand errand)
{
    clv_plan *plan = guests->plan;
    clv_step *step = &errand.step;
    bool is_empty = step->first == step->end;
    if (errand.first_visitor == errand.end_visitor && is_empty)
        return true;
    if (is_empty)
        return clv_order_leaf(guests, errand);
    const clv_placement *placement = &plan->placements.items[step->placement];
    const clv_tree *tree = &placement->body->tree;
    if (step->bound != CLV_NONE)
        step->rect = clv_plan_cull_box(plan, placement, tree->bounds[step->bound].box, step->rect);
    if (errand.first_visitor == errand.end_visitor)
        return clv_plan_add(plan, *step);
    // With none of its fragments in view, a subtree is as good as an empty cell.
    if (clv_tree_is_leaf(&tree->nodes[step->first]) || clv_rect_is_empty(step->rect))
        return clv_order_leaf(guests, errand);

    junction at = junction_at(guests, step);
    bool back_first = at.eye_behind == (plan->rules.procedure == CLV_NEAR_FIRST);
    size_t counts[2] = {0, 0}, first = errand.first_visitor;
    if (!share_out(guests, &errand, &at, back_first, counts) ||
        !clv_array_reserve(plan->context, &guests->errands, guests->errands.count + 3))
        return false;
    clv_errand *next = guests->errands.items + guests->errands.count, own = errand;
    own.kind = CLV_ADD_STEP;
    own.step.kind = CLV_STEP_NODE;
    *next++ = child_errand(tree, &errand, !back_first, first, counts[1]);
    if (at.submissions[0] <= at.submissions[1])
        *next++ = own;
    *next++ = child_errand(tree, &errand, back_first, first + counts[1], counts[0]);
    guests->errands.count = (size_t)(next - guests->errands.items);
    return true;
}

// The walk goes on in the container's own tree. The errands below it hold the state to go back to.
static bool enter(clv_guests *guests, uint32_t container, uint32_t fence)
{
    clv_errand errand = {CLV_DESCEND, .first_visitor = guests->visitors.count};
    bool is_space = container == guests->plan->pass.instances.count;
    if ((!is_space && !clv_container_step(guests, container, fence, &errand.step)) ||
        !clv_push_guests(guests, container, fence))
        return false;
    errand.end_visitor = guests->visitors.count;
    return clv_array_push(guests->plan->context, &guests->errands, errand);
}

static bool add_visitors(clv_guests *guests, clv_errand errand)
{
    while (errand.end_visitor > errand.first_visitor) {
        clv_visitor visitor = guests->visitors.items[--errand.end_visitor];
        if (visitor.guest != CLV_NONE && clv_guest_is_container(guests, visitor.guest))
            return clv_array_push(guests->plan->context, &guests->errands, errand) &&
                   enter(guests, visitor.guest, visitor.fence);
        if (!(visitor.guest == CLV_NONE ? clv_plan_add(guests->plan, errand.step)
                                        : clv_add_visitor(guests, visitor, false)))
            return false;
    }
    return true;
}

static bool run_errands(clv_guests *guests)
{
    bool going = enter(guests, guests->plan->pass.instances.count, CLV_NONE);
    while (going && guests->errands.count) {
        clv_errand errand = guests->errands.items[--guests->errands.count];
        if (errand.kind == CLV_ADD_STEP) {
            going = clv_plan_add(guests->plan, errand.step);
            continue;
        }
        guests->visitors.count = errand.end_visitor;
        going = errand.kind == CLV_DESCEND ? descend(guests, errand) : add_visitors(guests, errand);
    }
    return going;
}

bool clv_plan_walk(clv_plan *plan, clv_guests *guests)
{
    guests->plan = plan;
    guests->visitors.count = guests->errands.count = guests->fences.count = 0;
    if (!clv_guests_gather(guests))
        return false;
    clv_quads *quads = &plan->quads;
    bool listed =
        run_errands(guests) && clv_array_push(plan->context, &quads->fragments,
                                              (clv_fragment){0, (uint32_t)quads->cuts.count});
    clv_guests_remember(guests);
    clv_source *source = &plan->placements.items[quads->placement].source;
    source->fragments = quads->fragments.items;
    source->cuts = quads->cuts.items;
    source->planes = quads->planes.items;
    return listed;
}
