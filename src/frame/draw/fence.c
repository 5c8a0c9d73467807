// Guests against planes, and the steps of guests that planes have cut.
#include "frame/draw/guests.h"

// The least and the greatest distance of some corners from a plane.
typedef struct reach {
    double least, most;
} reach;

static reach extend(reach so_far, clv_plane plane, clv_vec3f corner)
{
    double distance = clv_plane_distance(plane, clv_widen(corner));
    return (reach){CLV_MIN(so_far.least, distance), CLV_MAX(so_far.most, distance)};
}

static reach reach_of(clv_hull hull, clv_plane plane)
{
    reach found = {INFINITY, -INFINITY};
    for (int i = 0; i < hull.count; i++)
        found = extend(found, plane, hull.corners[i]);
    return found;
}

int clv_hull_sides(clv_hull hull, clv_plane plane, double epsilon, bool within_is_back)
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

// Moves on from the guest of `host` at `place` in `lodged` to the next one, climbing out of each
// host that has no more. CLV_NONE at the end of `top`.
static uint32_t next_guest(const clv_guests *guests, uint32_t top, uint32_t *host, uint32_t *place)
{
    for (const clv_container *in = &guests->containers.items[*host];
         ++*place == in->first_guest + in->guest_count; in = &guests->containers.items[*host]) {
        if (*host == top)
            return CLV_NONE;
        *place = in->own_place;
        *host = in->host;
    }
    return guests->lodged.items[*place];
}

bool clv_guest_touches(const clv_guests *guests, uint32_t top, clv_plane plane, double epsilon)
{
    uint32_t host = CLV_NONE, place = 0;
    for (uint32_t guest = top; guest != CLV_NONE;) {
        reach found = reach_of(clv_guest_hull(guests, guest), plane);
        bool is_container = clv_guest_is_container(guests, guest);
        bool enters = is_container && !(found.least > epsilon || found.most < -epsilon);
        if (enters ? body_touches(&guests->plan->placements.items[guest], plane, epsilon)
                   : !is_container && found.least >= -epsilon && found.most <= epsilon)
            return true;
        if (enters && guests->containers.items[guest].guest_count) {
            host = guest;
            place = guests->containers.items[host].first_guest;
            guest = guests->lodged.items[place];
        } else {
            guest = host == CLV_NONE ? CLV_NONE : next_guest(guests, top, &host, &place);
        }
    }
    return false;
}

// Gives a visitor those of its host's fences that it straddles. Its guest becomes CLV_NONE if it
// lies outside one.
static bool inherit_fences(clv_guests *guests, clv_visitor *visitor, uint32_t fence)
{
    clv_hull hull = clv_guest_hull(guests, visitor->guest);
    for (; fence != CLV_NONE; fence = guests->fences.items[fence].earlier) {
        clv_fence own = guests->fences.items[fence];
        const clv_limit *limit = &own.limit;
        int sides = clv_hull_sides(hull, limit->plane, limit->epsilon,
                                   limit->keeps_within == limit->keeps_back);
        if (sides == (limit->keeps_back ? CLV_REACHES_FRONT : CLV_REACHES_BACK)) {
            visitor->guest = CLV_NONE;
            return true;
        }
        if (sides != CLV_STRADDLES)
            continue;
        own.earlier = visitor->fence;
        own.count = own.earlier == CLV_NONE ? 1 : guests->fences.items[own.earlier].count + 1;
        visitor->fence = (uint32_t)guests->fences.count;
        if (!clv_array_push(guests->plan->context, &guests->fences, own))
            return false;
    }
    return true;
}

bool clv_push_guests(clv_guests *guests, uint32_t container, uint32_t fence)
{
    const clv_container *host = &guests->containers.items[container];
    if (!clv_array_reserve(guests->plan->context, &guests->visitors,
                           guests->visitors.count + host->guest_count))
        return false;
    for (uint32_t i = 0; i < host->guest_count; i++) {
        uint32_t guest = guests->lodged.items[host->first_guest + i];
        clv_visitor visitor = clv_visitor_of(clv_guest_hull(guests, guest), guest, CLV_NONE);
        if (!inherit_fences(guests, &visitor, fence))
            return false;
        if (visitor.guest != CLV_NONE)
            guests->visitors.items[guests->visitors.count++] = visitor;
    }
    return true;
}

bool clv_container_step(clv_guests *guests, uint32_t container, uint32_t fence, clv_step *step)
{
    clv_plan *plan = guests->plan;
    const clv_placement *placement = &plan->placements.items[container];
    *step = (clv_step){.rect = guests->containers.items[container].rect,
                       .kind = CLV_STEP_SUBTREE,
                       .placement = container,
                       .end = placement->body->tree.node_count,
                       .first_limit = (uint32_t)plan->limits.count};
    for (; fence != CLV_NONE; fence = guests->fences.items[fence].earlier) {
        clv_limit limit = guests->fences.items[fence].limit;
        clv_plane own = clv_plane_pull_back(&placement->to_view, limit.plane);
        double per_length = 1 / clv_length(own.normal);
        limit.plane = (clv_plane){clv_scale(own.normal, per_length), own.offset * per_length};
        limit.epsilon *= per_length;
        step->limit_count++;
        if (!clv_array_push(plan->context, &plan->limits, limit))
            return false;
    }
    return true;
}

static bool add_quad(clv_guests *guests, clv_visitor visitor, bool seeds)
{
    clv_plan *plan = guests->plan;
    clv_quads *quads = &plan->quads;
    uint32_t quad = clv_guest_quad(guests, visitor.guest), first = (uint32_t)quads->fragments.count;
    for (uint32_t half = 0; half < 2; half++) {
        clv_fragment fragment = {2 * quad + half, (uint32_t)quads->cuts.count};
        if (!clv_array_push(plan->context, &quads->fragments, fragment))
            return false;
        for (uint32_t i = visitor.fence; i != CLV_NONE; i = guests->fences.items[i].earlier) {
            const clv_fence *fence = &guests->fences.items[i];
            if (!clv_array_push(plan->context, &quads->cuts,
                                clv_cut_make(fence->quad_plane, fence->limit.keeps_back)))
                return false;
        }
    }
    return clv_plan_add(plan, (clv_step){.rect = quads->rects.items[quad],
                                         .kind = CLV_STEP_FRAGMENTS,
                                         .placement = quads->placement,
                                         .first = first,
                                         .end = first + 2,
                                         .seeds = seeds});
}

// Adds a container's own tree as a seed, and pushes its guests with the first on top.
static bool seed_container(clv_guests *guests, clv_visitor visitor)
{
    clv_step step;
    size_t first = guests->visitors.count;
    if (!clv_container_step(guests, visitor.guest, visitor.fence, &step) ||
        !clv_push_guests(guests, visitor.guest, visitor.fence))
        return false;
    if (guests->visitors.count > first)
        clv_reverse_visitors(guests->visitors.items + first, guests->visitors.count - first);
    step.seeds = true;
    return step.first == step.end || clv_plan_add(guests->plan, step);
}

bool clv_add_visitor(clv_guests *guests, clv_visitor visitor, bool seeds)
{
    if (!clv_guest_is_container(guests, visitor.guest))
        return add_quad(guests, visitor, seeds);
    // Seeds are sorted by depth, so none of this needs a place in any tree.
    size_t bottom = guests->visitors.count;
    bool added = seed_container(guests, visitor);
    while (added && guests->visitors.count > bottom) {
        clv_visitor next = guests->visitors.items[--guests->visitors.count];
        added = clv_guest_is_container(guests, next.guest) ? seed_container(guests, next)
                                                           : add_quad(guests, next, true);
    }
    return added;
}
