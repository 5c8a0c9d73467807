// The Slice Extension: each slice becomes a slab, with its polygons' walls and two flat faces.
#include "base/sort.h"
#include "import/3mf/surfaces.h"

// A segment that is not level in y, as the sweep meets it.
typedef struct sweep_edge {
    const double *low, *high;
    int winding;
    uint32_t partner, next_partner; // The right side of the trapezoid whose left it is.
    double since;                   // Where that trapezoid started.
} sweep_edge;

typedef struct slab_builder {
    clv_3mf_surfaces *surfaces;
    clv_3mf *document;
    const clv_3mf_object *object;
    double bottom, top;
    bool has_started;
    CLV_ARRAY(sweep_edge) edges;
    clv_indices order, active;
} slab_builder;

static clv_3mf_corner corner_at(const double point[2], double z, uint32_t member, uint32_t slot)
{
    return (clv_3mf_corner){
        .position = {point[0], point[1], z}, .members = {member, member}, .slot = slot};
}

static bool add_wall(slab_builder *slab, const clv_3mf_segment *segment)
{
    clv_3mf_property property = segment->property;
    if (property.indices[0] == CLV_NONE)
        property = slab->object->property;
    if (property.group == CLV_NONE)
        property.group = slab->object->property.group;
    const clv_3mf_corner corners[4] = {
        corner_at(segment->from, slab->bottom, property.indices[0], 0),
        corner_at(segment->to, slab->bottom, property.indices[1], 1),
        corner_at(segment->to, slab->top, property.indices[1], 2),
        corner_at(segment->from, slab->top, property.indices[0], 3)};
    return clv_3mf_add_face(slab->surfaces, property.group, corners, 4);
}

// Filling: a sweep along y cuts what has a positive winding number into trapezoids ----------------

static double x_at(const sweep_edge *edge, double y)
{
    double share = (y - edge->low[1]) / (edge->high[1] - edge->low[1]);
    return share >= 1 ? edge->high[0] : edge->low[0] + (edge->high[0] - edge->low[0]) * share;
}

static bool close_trapezoid(slab_builder *slab, const sweep_edge *left, double y)
{
    if (left->partner == CLV_NONE)
        return true;
    const sweep_edge *right = &slab->edges.items[left->partner];
    const double points[4][2] = {{x_at(left, left->since), left->since},
                                 {x_at(right, left->since), left->since},
                                 {x_at(right, y), y},
                                 {x_at(left, y), y}};
    clv_3mf_property property = slab->object->property;
    clv_3mf_corner top[4], bottom[4];
    uint32_t count = 0;
    for (int i = 0; i < 4; i++)
        if (i % 2 == 0 || points[i][0] != points[i - 1][0]) {
            top[count] = corner_at(points[i], slab->top, property.indices[0], count);
            bottom[3 - count] = corner_at(points[i], slab->bottom, property.indices[0], count);
            count++;
        }
    return clv_3mf_add_face(slab->surfaces, property.group, top, count) &&
           clv_3mf_add_face(slab->surfaces, property.group, bottom + 4 - count, count);
}

// An insertion sort, since the order seldom changes from one band to the next.
static bool sort_active(slab_builder *slab, double y)
{
    uint32_t *active = slab->active.items;
    for (size_t i = 0; i < slab->active.count; i++) {
        uint32_t moving = active[i];
        double x = x_at(&slab->edges.items[moving], y);
        size_t place = i;
        for (; place && x_at(&slab->edges.items[active[place - 1]], y) > x; place--)
            active[place] = active[place - 1];
        active[place] = moving;
        if (!clv_3mf_spend(slab->document, i - place + 1))
            return false;
    }
    return true;
}

// A trapezoid goes on for as long as it has the same two sides.
static bool pair_active(slab_builder *slab, double y)
{
    sweep_edge *left = NULL;
    int64_t winding = 0;
    for (size_t i = 0; i < slab->active.count; i++) {
        sweep_edge *edge = &slab->edges.items[slab->active.items[i]];
        edge->next_partner = CLV_NONE;
        winding += edge->winding;
        if (winding > 0 && !left) {
            left = edge;
        } else if (winding <= 0 && left) {
            left->next_partner = slab->active.items[i];
            left = NULL;
        }
    }
    for (size_t i = 0; i < slab->active.count; i++) {
        sweep_edge *edge = &slab->edges.items[slab->active.items[i]];
        if (edge->partner == edge->next_partner)
            continue;
        if (!close_trapezoid(slab, edge, y))
            return false;
        edge->partner = edge->next_partner;
        edge->since = y;
    }
    return true;
}

static int by_low_end(void *data, uint32_t a, uint32_t b)
{
    const sweep_edge *edges = data;
    return (edges[a].low[1] > edges[b].low[1]) - (edges[a].low[1] < edges[b].low[1]);
}

static bool sweep(slab_builder *slab)
{
    const sweep_edge *edges = slab->edges.items;
    const uint32_t *order = slab->order.items;
    clv_indices *active = &slab->active;
    size_t met = 0, count = slab->edges.count;
    active->count = 0;
    for (double y = edges[order[0]].low[1]; met < count || active->count;) {
        while (met < count && edges[order[met]].low[1] <= y)
            active->items[active->count++] = order[met++];
        double next = met < count ? edges[order[met]].low[1] : INFINITY;
        size_t kept = 0;
        for (size_t i = 0; i < active->count; i++) {
            const sweep_edge *edge = &edges[active->items[i]];
            if (edge->high[1] > y) {
                next = CLV_MIN(next, edge->high[1]);
                active->items[kept++] = active->items[i];
            } else if (!close_trapezoid(slab, edge, y)) {
                return false;
            }
        }
        active->count = kept;
        if (!sort_active(slab, y / 2 + next / 2) || !pair_active(slab, y))
            return false;
        y = next;
    }
    return true;
}

static bool fill(slab_builder *slab, const clv_3mf_segment *segments, size_t count)
{
    clv_context *context = slab->document->context;
    if (!clv_array_reserve(context, &slab->edges, count) ||
        !clv_array_reserve(context, &slab->order, count) ||
        !clv_array_reserve(context, &slab->active, count))
        return clv_fail_memory(slab->document->error);
    uint32_t edge_count = 0;
    for (const clv_3mf_segment *segment = segments; segment < segments + count; segment++) {
        if (segment->from[1] == segment->to[1])
            continue;
        bool falls = segment->to[1] < segment->from[1];
        slab->edges.items[edge_count] = (sweep_edge){.low = falls ? segment->to : segment->from,
                                                     .high = falls ? segment->from : segment->to,
                                                     .winding = falls ? 1 : -1,
                                                     .partner = CLV_NONE};
        slab->order.items[edge_count] = edge_count;
        edge_count++;
    }
    slab->edges.count = edge_count;
    clv_sort_indices(slab->order.items, slab->active.items, edge_count, by_low_end,
                     slab->edges.items);
    return !edge_count || sweep(slab);
}

// Stacks -----------------------------------------------------------------------------------------

// A stack that follows another starts where that ended.
static bool add_stack(slab_builder *slab, const clv_3mf_slice_stack *stack)
{
    if (!slab->has_started)
        slab->top = stack->bottom;
    slab->has_started = true;
    for (size_t i = 0, first = 0; i < stack->slices.count; first = stack->slices.items[i++].end) {
        size_t count = stack->slices.items[i].end - first;
        slab->bottom = slab->top;
        slab->top = stack->slices.items[i].top;
        for (size_t j = 0; j < count; j++)
            if (!add_wall(slab, &stack->segments.items[first + j]))
                return false;
        if (count && !slab->object->is_open && !fill(slab, stack->segments.items + first, count))
            return false;
    }
    return clv_3mf_spend(slab->document, stack->slices.count + 1);
}

static bool add_stacks(slab_builder *slab)
{
    clv_3mf *document = slab->document;
    if (!clv_3mf_require(document, slab->object->slice_stack, CLV_3MF_SLICE_STACK))
        return false;
    const clv_3mf_slice_stack *own = &clv_3mf_at(document, slab->object->slice_stack)->stack;
    for (size_t i = 0; i < own->stacks.count; i++)
        if (!clv_3mf_require(document, own->stacks.items[i], CLV_3MF_SLICE_STACK) ||
            !add_stack(slab, &clv_3mf_at(document, own->stacks.items[i])->stack))
            return false;
    return add_stack(slab, own);
}

bool clv_3mf_add_slices(clv_3mf_surfaces *surfaces)
{
    slab_builder slab = {
        .surfaces = surfaces, .document = surfaces->document, .object = &surfaces->object->object};
    bool ok = add_stacks(&slab);
    clv_array_free(slab.document->context, &slab.edges);
    clv_array_free(slab.document->context, &slab.order);
    clv_array_free(slab.document->context, &slab.active);
    return ok;
}
