// Finding the guests of a pass, their hosts and their extents.
#include "frame/draw/guests.h"

void clv_guests_free(clv_context *context, clv_guests *guests)
{
    clv_array_free(context, &guests->containers);
    clv_array_free(context, &guests->lodged);
    clv_array_free(context, &guests->sorted);
    clv_array_free(context, &guests->visitors);
    clv_array_free(context, &guests->errands);
    clv_array_free(context, &guests->fences);
    clv_array_free(context, &guests->squares);
    clv_array_free(context, &guests->keys);
}

static uint32_t quad_part(const clv_guests *guests, uint32_t guest)
{
    return guests->plan->quads.triangles.items[(size_t)2 * clv_guest_quad(guests, guest)].part;
}

static uint32_t host_of(const clv_guests *guests, uint32_t guest)
{
    const clv_plan *plan = guests->plan;
    clv_range instances = plan->pass.instances;
    uint32_t host = clv_guest_is_container(guests, guest)
                        ? plan->snapshot->instances.items[instances.first + guest].host
                        : plan->loose.items[quad_part(guests, guest)].item->instance;
    return host == CLV_NONE ? instances.count : host - instances.first;
}

void clv_guest_submissions(const clv_guests *guests, uint32_t guest, uint32_t range[2])
{
    if (clv_guest_is_container(guests, guest)) {
        range[0] = guests->containers.items[guest].first_submission;
        range[1] = guests->containers.items[guest].last_submission;
    } else {
        range[0] = range[1] = guests->plan->parts.items[quad_part(guests, guest)].submission;
    }
}

clv_visitor clv_visitor_of(clv_hull hull, uint32_t guest, uint32_t fence)
{
    clv_box box = clv_box_empty();
    for (int i = 0; i < hull.count; i++)
        box = clv_box_include(box, clv_widen(hull.corners[i]));
    return (clv_visitor){clv_narrow(clv_box_centre(box)), (float)(clv_box_diagonal(box) / 2), guest,
                         fence};
}

static void start_container(const clv_placement *placement, clv_container *container)
{
    *container = (clv_container){.box = clv_box_empty(),
                                 .view_box = clv_box_empty(),
                                 .from_view = clv_affine_identity(),
                                 .first_submission = UINT32_MAX};
    clv_affine_invert(&placement->to_view, &container->from_view);
    for (uint32_t i = 0; i < placement->body->part_count; i++) {
        const clv_placed_part *part = &placement->source.parts[i];
        if (part->look.sides[0] == CLV_NONE && part->look.sides[1] == CLV_NONE)
            continue;
        container->first_submission = CLV_MIN(container->first_submission, part->submission);
        container->last_submission = CLV_MAX(container->last_submission, part->submission);
        if (placement->body->tree.node_count)
            container->box = clv_box_widen(placement->body->bounds);
    }
}

// A box round turned boxes grows with each level of nesting, without bound. Boxes along the view's
// axes do not, so they set a limit to it.
static void limit_box(const clv_placement *placement, clv_container *container)
{
    const double margin = 1e-3; // Of the diagonal, for rounding.
    if (placement->body->tree.node_count)
        container->view_box =
            clv_box_union(container->view_box,
                          clv_map_box(&placement->to_view, clv_box_widen(placement->body->bounds)));
    if (!container->guest_count)
        return;
    clv_box limit = clv_map_box(&container->from_view, container->view_box);
    limit =
        clv_box_intersect(container->box, clv_box_grow(limit, margin * clv_box_diagonal(limit)));
    if (!clv_box_is_empty(limit))
        container->box = limit;
}

static void finish_container(const clv_plan *plan, const clv_placement *placement,
                             clv_container *container)
{
    if (clv_box_is_empty(container->box))
        return;
    limit_box(placement, container);
    for (int i = 0; i < 8; i++)
        container->corners[i] =
            clv_narrow(clv_map_point(&placement->to_view, clv_box_corner(container->box, i)));
    container->rect = clv_plan_sight_box(plan, &placement->source, clv_box_narrow(container->box),
                                         clv_plan_viewport(plan));
}

// `alone` is a container whose extent nothing will ask for.
static void join_host(clv_guests *guests, uint32_t guest, uint32_t alone)
{
    if (clv_rect_is_empty(clv_guest_rect(guests, guest)))
        return;
    uint32_t index = host_of(guests, guest), submissions[2];
    clv_container *host = &guests->containers.items[index];
    host->guest_count++;
    if (index == guests->plan->pass.instances.count)
        return;
    clv_guest_submissions(guests, guest, submissions);
    host->first_submission = CLV_MIN(host->first_submission, submissions[0]);
    host->last_submission = CLV_MAX(host->last_submission, submissions[1]);
    clv_hull hull = clv_guest_hull(guests, guest);
    bool is_container = clv_guest_is_container(guests, guest);
    for (int i = 0; i < (index == alone ? 1 : hull.count); i++) {
        clv_vec3 corner = clv_widen(hull.corners[i]);
        host->box = clv_box_include(host->box, clv_map_point(&host->from_view, corner));
        if (!is_container)
            host->view_box = clv_box_include(host->view_box, corner);
    }
    if (is_container)
        host->view_box = clv_box_union(host->view_box, guests->containers.items[guest].view_box);
}

// The usual scene has one outermost container, which holds everything. CLV_NONE if this has not.
static uint32_t lone_container(const clv_plan *plan)
{
    size_t outermost = 0;
    for (uint32_t i = 0; i < plan->pass.instances.count; i++)
        outermost +=
            plan->snapshot->instances.items[plan->pass.instances.first + i].host == CLV_NONE;
    for (size_t i = 0; i < plan->loose.count; i++)
        outermost += plan->loose.items[i].item->instance == CLV_NONE;
    return outermost == 1 && plan->pass.instances.count ? 0 : CLV_NONE;
}

// A container comes before those within it, so going backwards measures the inner ones first.
static void measure(clv_guests *guests, uint32_t guest_count)
{
    const clv_plan *plan = guests->plan;
    uint32_t containers = plan->pass.instances.count, alone = lone_container(plan);
    for (uint32_t i = 0; i < containers; i++)
        start_container(&plan->placements.items[i], &guests->containers.items[i]);
    guests->containers.items[containers] = (clv_container){0};
    for (uint32_t guest = guest_count; guest-- > 0;) {
        if (guest < containers)
            finish_container(plan, &plan->placements.items[guest],
                             &guests->containers.items[guest]);
        if (guest == alone)
            guests->containers.items[guest].rect = clv_plan_viewport(plan);
        join_host(guests, guest, alone);
    }
}

static void lodge(clv_guests *guests)
{
    uint32_t lodged = 0;
    for (size_t i = 0; i < guests->containers.count; i++) {
        clv_container *container = &guests->containers.items[i];
        container->first_guest = lodged;
        lodged += container->guest_count;
        container->guest_count = 0;
    }
    for (size_t i = 0; i < guests->plan->history.count; i++) {
        uint32_t guest = guests->plan->history.items[i];
        if (clv_rect_is_empty(clv_guest_rect(guests, guest)))
            continue;
        uint32_t index = host_of(guests, guest);
        clv_container *host = &guests->containers.items[index];
        uint32_t place = host->first_guest + host->guest_count++;
        guests->lodged.items[place] = guest;
        if (clv_guest_is_container(guests, guest)) {
            guests->containers.items[guest].host = index;
            guests->containers.items[guest].own_place = place;
        }
    }
}

bool clv_guests_gather(clv_guests *guests)
{
    clv_plan *plan = guests->plan;
    uint32_t count = plan->pass.instances.count + (uint32_t)plan->quads.rects.count;
    // Any order of the guests will do to start from, so a history of other ones does no harm.
    bool has_history = plan->history.count == count;
    if (!clv_array_resize(plan->context, &guests->containers, plan->pass.instances.count + 1) ||
        !clv_array_resize(plan->context, &guests->lodged, count) ||
        !clv_array_resize(plan->context, &guests->sorted, count) ||
        !clv_array_resize(plan->context, &plan->history, count))
        return false;
    for (uint32_t guest = 0; guest < count; guest++) {
        guests->sorted.items[guest] = false;
        if (!has_history)
            plan->history.items[guest] = guest;
    }
    measure(guests, count);
    lodge(guests);
    plan->history.count = 0;
    return true;
}

void clv_guests_remember(clv_guests *guests)
{
    clv_plan *plan = guests->plan;
    for (uint32_t guest = 0; guest < guests->sorted.count; guest++)
        if (!guests->sorted.items[guest])
            plan->history.items[plan->history.count++] = guest;
}
