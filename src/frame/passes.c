// Lays out the passes of one camera: the order in which they run, and the method by which each
// orders its own surfaces.
//
//     CLV_METHOD_TREES       traverse/walk.c, unless traverse/plan.c falls back on the next
//     CLV_METHOD_PER_PIXEL   raster/kernel/sort.h
//     CLV_METHOD_ITEMS       frame/order.c
//     CLV_METHOD_CENTROID    traverse/treeless.c
#include "base/sort.h"
#include "frame/capture.h"

enum {
    CAPTURE_ORDER = 22,
    MAX_WALKED_INSTANCES = 64,
    // An opaque and a transparent pass, in the world and on the screen, and the capture.
    MAX_STEPS = 4 * CLV_MAX_LAYERS + 1,
};

// A pass that may turn out to be empty.
typedef struct step {
    clv_draw_pass pass;
    clv_pass rule;
    int order; // When it runs, which for a screen pass may be later than its rule says.
    clv_draw_list list;
} step;

typedef struct schedule {
    const clv_capture *job;
    const clv_camera_pass *camera_pass;
    uint32_t count;
    step *steps;
} schedule;

// Many instances overlap on the screen, so the walk would sort their samples anyway, and could not
// leave out those that are hidden, and discs are drawn best as splats. A view that shows the walk
// itself still gets it. Cut meshes and caps have no place in the walk's nest of containers.
static bool walks_trees(const clv_capture *job, const clv_draw_list *list)
{
    const clv_view *view = &job->view;
    bool shows_walk = view->shade >= CLV_SHADE_FRAGMENTS || view->fragment_limit >= 0;
    return !list->lacks_tree && !job->frame->sectioner.bodies.count &&
           (shows_walk || (list->instanced_objects <= MAX_WALKED_INSTANCES && !list->has_discs));
}

static clv_method method_for(const clv_capture *job, clv_sort sort, const clv_draw_list *list)
{
    if (sort == CLV_SORT_EXACT && walks_trees(job, list))
        return CLV_METHOD_TREES;
    if (sort == CLV_SORT_EXACT || sort == CLV_SORT_PER_PIXEL)
        return CLV_METHOD_PER_PIXEL;
    return sort == CLV_SORT_CENTROID ? CLV_METHOD_CENTROID : CLV_METHOD_ITEMS;
}

static void add_step(schedule *plan, clv_draw_pass pass, clv_pass rule, clv_draw_list list)
{
    pass.method = method_for(plan->job, rule.sort, &list);
    pass.instances = list.instances;
    int order = rule.order;
    if (pass.screen && pass.depth_role != CLV_DEPTH_BEHIND) {
        pass.depth_role = CLV_DEPTH_IN_FRONT;
        const clv_layer *ui = &plan->job->scene->layers.items[CLV_LAYER_UI];
        order = CLV_MAX(order, CLV_MIN(ui->opaque.order, ui->transparent.order));
    }
    plan->steps[plan->count++] = (step){pass, rule, order, list};
}

static clv_draw_list begin_draw_list(const clv_capture *job)
{
    return (clv_draw_list){.listed_objects.first = (uint32_t)job->frame->listed_objects.count,
                           .instances.first = (uint32_t)job->snapshot->instances.count};
}

// Two `fixed` passes of one order run as one, so that `order` alone decides what is on top.
static bool run_as_one(clv_pass opaque, clv_pass transparent)
{
    return opaque.sort == CLV_SORT_FIXED && transparent.sort == CLV_SORT_FIXED &&
           opaque.order == transparent.order;
}

static bool schedule_layer(schedule *plan, clv_layer_id layer, bool screen)
{
    const clv_capture *job = plan->job;
    clv_draw_pass pass = {.screen = screen, .depth_role = clv_depth_role_of(layer), .layer = layer};
    clv_draw_list list = begin_draw_list(job);
    if (!clv_capture_draw_list(job, plan->camera_pass, layer, screen, 0, &list) ||
        (!screen && !clv_capture_illumination(job, plan->camera_pass, clv_layer_bit(layer), &pass)))
        return false;
    clv_pass opaque = clv_pass_in_view(job->scene, layer, false, job->view.sort);
    clv_pass transparent = clv_pass_in_view(job->scene, layer, true, job->view.sort);
    pass.opaque = true;
    if (!run_as_one(opaque, transparent)) {
        add_step(plan, pass, opaque, list);
        pass.opaque = false;
    }
    pass.translucent = true;
    add_step(plan, pass, transparent, list);
    return true;
}

// One pass, in which an object of several layers is drawn once.
static bool schedule_directly(schedule *plan, clv_layers layers, bool screen)
{
    const clv_capture *job = plan->job;
    clv_draw_pass pass = {.opaque = true, .translucent = true, .screen = screen};
    clv_draw_list list = begin_draw_list(job);
    for (clv_layers rest = layers; rest; rest &= rest - 1)
        if (!clv_capture_draw_list(job, plan->camera_pass, clv_first_layer(rest), screen,
                                   layers & ~rest, &list))
            return false;
    if (!screen && !clv_capture_illumination(job, plan->camera_pass, layers, &pass))
        return false;
    add_step(plan, pass, (clv_pass){.order = CAPTURE_ORDER + 1, .sort = CLV_SORT_DIRECT}, list);
    return true;
}

static bool schedule_layers(schedule *plan, clv_layers layers, bool screen)
{
    layers &= plan->job->layers_in_use[screen];
    if (layers && plan->job->view.sort == CLV_SORT_DIRECT)
        return schedule_directly(plan, layers, screen);
    for (; layers; layers &= layers - 1)
        if (!schedule_layer(plan, clv_first_layer(layers), screen))
            return false;
    return true;
}

static bool reads_capture(const clv_capture *job)
{
    for (size_t i = 0; i < job->frame->listed_objects.count; i++) {
        clv_face_shadings faces =
            job->frame->objects.items[job->frame->listed_objects.items[i].object].faces;
        for (int side = 0; side < 2 && faces.sides[side] != CLV_NONE; side++)
            if (clv_shading_reads_capture(&job->snapshot->shadings.items[faces.sides[side]]))
                return true;
    }
    return false;
}

static bool add_pass(const clv_capture *job, const clv_camera_pass *camera_pass, step *next)
{
    clv_draw_pass *pass = &next->pass;
    if (pass->method != CLV_METHOD_CAPTURE) {
        if (!clv_capture_items(job, camera_pass, &next->list, pass))
            return false;
        if (!pass->items.count)
            return true;
        if (!clv_capture_sort(job, pass, &next->rule))
            return false;
    }
    return clv_capture_push(job, &job->snapshot->passes, *pass);
}

static int compare_ints(int a, int b)
{
    return (a > b) - (a < b);
}

// Ties keep the order of the schedule, which is that of the layers, with the capture last.
static int by_order(void *steps, uint32_t a, uint32_t b)
{
    const step *first = (step *)steps + a, *second = (step *)steps + b;
    if (first->order != second->order)
        return compare_ints(first->order, second->order);
    if (first->pass.screen != second->pass.screen)
        return compare_ints(first->pass.screen, second->pass.screen);
    return compare_ints(first->rule.order, second->rule.order);
}

bool clv_capture_passes(const clv_capture *job, clv_camera_pass *camera_pass, clv_layers layers)
{
    step steps[MAX_STEPS];
    schedule plan = {job, camera_pass, 0, steps};
    camera_pass->layers = layers;
    if (!clv_capture_cull(job, camera_pass, layers) || !schedule_layers(&plan, layers, false) ||
        !schedule_layers(&plan, layers, true))
        return false;
    if (reads_capture(job))
        steps[plan.count++] = (step){
            .pass.method = CLV_METHOD_CAPTURE, .rule.order = CAPTURE_ORDER, .order = CAPTURE_ORDER};

    uint32_t sequence[MAX_STEPS], spare[MAX_STEPS];
    for (uint32_t i = 0; i < plan.count; i++)
        sequence[i] = i;
    clv_sort_indices(sequence, spare, plan.count, by_order, steps);
    uint32_t first = (uint32_t)job->snapshot->passes.count;
    for (uint32_t i = 0; i < plan.count; i++)
        if (!add_pass(job, camera_pass, &steps[sequence[i]]))
            return false;
    camera_pass->passes = clv_range_since(&job->snapshot->passes, first);
    return true;
}
