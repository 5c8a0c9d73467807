// Finding the dynamic items of a pass, their parents and their extents.
#include "traverse/items.h"

void clv_traversal_free(clv_context *context, clv_traversal *walk)
{
    clv_array_free(context, &walk->containers);
    clv_array_free(context, &walk->children);
    clv_array_free(context, &walk->sorted);
    clv_array_free(context, &walk->items);
    clv_array_free(context, &walk->stack);
    clv_array_free(context, &walk->half_spaces);
    clv_array_free(context, &walk->grid);
    clv_array_free(context, &walk->keys);
}

static uint32_t quad_part(const clv_traversal *walk, uint32_t id)
{
    return walk->plan->quads.triangles.items[(size_t)2 * clv_quad_of_item(walk, id)].part;
}

static uint32_t parent_of(const clv_traversal *walk, uint32_t id)
{
    const clv_plan *plan = walk->plan;
    clv_range instances = plan->pass.instances;
    uint32_t parent = clv_is_container(walk, id)
                          ? plan->snapshot->instances.items[instances.first + id].parent
                          : plan->loose.items[quad_part(walk, id)].item->instance;
    return parent == CLV_NONE ? instances.count : parent - instances.first;
}

void clv_submissions_of_item(const clv_traversal *walk, uint32_t id, uint32_t range[2])
{
    if (clv_is_container(walk, id)) {
        range[0] = walk->containers.items[id].first_submission;
        range[1] = walk->containers.items[id].last_submission;
    } else {
        range[0] = range[1] = walk->plan->parts.items[quad_part(walk, id)].submission;
    }
}

clv_dynamic_item clv_dynamic_item_of(clv_convex_hull hull, uint32_t id, uint32_t half_space)
{
    clv_box box = clv_box_empty();
    for (int i = 0; i < hull.count; i++)
        box = clv_box_include(box, clv_widen(hull.corners[i]));
    return (clv_dynamic_item){clv_narrow(clv_box_centre(box)), (float)(clv_box_diagonal(box) / 2),
                              id, half_space};
}

// A tree may be empty, since the builder drops triangles that have no area.
static bool has_surfaces(const clv_placement *placement)
{
    return !placement->bsp || placement->bsp->tree.node_count;
}

static void start_container(const clv_placement *placement, clv_container *container)
{
    *container = (clv_container){.box = clv_box_empty(),
                                 .view_box = clv_box_empty(),
                                 .from_view = clv_affine_identity(),
                                 .first_submission = UINT32_MAX};
    clv_affine_invert(&placement->to_view, &container->from_view);
    for (uint32_t i = 0; i < placement->merged->part_count; i++) {
        const clv_placed_part *part = &placement->source.parts[i];
        if (part->faces.sides[0] == CLV_NONE && part->faces.sides[1] == CLV_NONE)
            continue;
        container->first_submission = CLV_MIN(container->first_submission, part->submission);
        container->last_submission = CLV_MAX(container->last_submission, part->submission);
        if (has_surfaces(placement))
            container->box = clv_box_widen(placement->merged->bounds);
    }
}

// A box round turned boxes grows with each level of nesting, without bound. Boxes along the view's
// axes do not, so they set a limit to it.
static void limit_box(const clv_placement *placement, clv_container *container)
{
    const double margin = 1e-3; // Of the diagonal, for rounding.
    if (has_surfaces(placement))
        container->view_box = clv_box_union(
            container->view_box,
            clv_map_box(&placement->to_view, clv_box_widen(placement->merged->bounds)));
    if (!container->child_count)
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
    container->rect = clv_plan_project_box(plan, &placement->source, clv_box_narrow(container->box),
                                           clv_plan_viewport(plan));
}

// `alone` is a container whose extent nothing will ask for.
static void add_to_parent(clv_traversal *walk, uint32_t id, uint32_t alone)
{
    if (clv_rect_is_empty(clv_rect_of_item(walk, id)))
        return;
    uint32_t index = parent_of(walk, id), submissions[2];
    clv_container *parent = &walk->containers.items[index];
    parent->child_count++;
    if (index == walk->plan->pass.instances.count)
        return;
    clv_submissions_of_item(walk, id, submissions);
    parent->first_submission = CLV_MIN(parent->first_submission, submissions[0]);
    parent->last_submission = CLV_MAX(parent->last_submission, submissions[1]);
    clv_convex_hull hull = clv_hull_of_item(walk, id);
    bool is_container = clv_is_container(walk, id);
    for (int i = 0; i < (index == alone ? 1 : hull.count); i++) {
        clv_vec3 corner = clv_widen(hull.corners[i]);
        parent->box = clv_box_include(parent->box, clv_map_point(&parent->from_view, corner));
        if (!is_container)
            parent->view_box = clv_box_include(parent->view_box, corner);
    }
    if (is_container)
        parent->view_box = clv_box_union(parent->view_box, walk->containers.items[id].view_box);
}

// The usual scene has one outermost container, which holds everything. CLV_NONE if this has not.
static uint32_t lone_container(const clv_plan *plan)
{
    size_t outermost = 0;
    for (uint32_t i = 0; i < plan->pass.instances.count; i++)
        outermost +=
            plan->snapshot->instances.items[plan->pass.instances.first + i].parent == CLV_NONE;
    for (size_t i = 0; i < plan->loose.count; i++)
        outermost += plan->loose.items[i].item->instance == CLV_NONE;
    return outermost == 1 && plan->pass.instances.count ? 0 : CLV_NONE;
}

// A container comes before those within it, so going backwards measures the inner ones first.
static void measure(clv_traversal *walk, uint32_t child_count)
{
    const clv_plan *plan = walk->plan;
    uint32_t containers = plan->pass.instances.count, alone = lone_container(plan);
    for (uint32_t i = 0; i < containers; i++)
        start_container(&plan->placements.items[i], &walk->containers.items[i]);
    walk->containers.items[containers] = (clv_container){0};
    for (uint32_t id = child_count; id-- > 0;) {
        if (id < containers)
            finish_container(plan, &plan->placements.items[id], &walk->containers.items[id]);
        if (id == alone)
            walk->containers.items[id].rect = clv_plan_viewport(plan);
        add_to_parent(walk, id, alone);
    }
}

static void list_children(clv_traversal *walk)
{
    uint32_t children = 0;
    for (size_t i = 0; i < walk->containers.count; i++) {
        clv_container *container = &walk->containers.items[i];
        container->first_child = children;
        children += container->child_count;
        container->child_count = 0;
    }
    for (size_t i = 0; i < walk->plan->history.count; i++) {
        uint32_t id = walk->plan->history.items[i];
        if (clv_rect_is_empty(clv_rect_of_item(walk, id)))
            continue;
        uint32_t index = parent_of(walk, id);
        clv_container *parent = &walk->containers.items[index];
        uint32_t place = parent->first_child + parent->child_count++;
        walk->children.items[place] = id;
        if (clv_is_container(walk, id)) {
            walk->containers.items[id].parent = index;
            walk->containers.items[id].own_place = place;
        }
    }
}

bool clv_gather_items(clv_traversal *walk, clv_plan *plan)
{
    walk->plan = plan;
    walk->items.count = walk->stack.count = walk->half_spaces.count = 0;
    uint32_t count = plan->pass.instances.count + (uint32_t)plan->quads.rects.count;
    // Any order of the dynamic items will do to start from, so a history of other ones does no
    // harm.
    bool has_history = plan->history.count == count;
    if (!clv_array_resize(plan->context, &walk->containers, plan->pass.instances.count + 1) ||
        !clv_array_resize(plan->context, &walk->children, count) ||
        !clv_array_resize(plan->context, &walk->sorted, count) ||
        !clv_array_resize(plan->context, &plan->history, count))
        return false;
    for (uint32_t id = 0; id < count; id++) {
        walk->sorted.items[id] = false;
        if (!has_history)
            plan->history.items[id] = id;
    }
    measure(walk, count);
    list_children(walk);
    plan->history.count = 0;
    return true;
}

void clv_remember_order(clv_traversal *walk)
{
    clv_plan *plan = walk->plan;
    for (uint32_t id = 0; id < walk->sorted.count; id++)
        if (!walk->sorted.items[id])
            plan->history.items[plan->history.count++] = id;
}
