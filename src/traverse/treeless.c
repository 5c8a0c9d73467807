#include "traverse/treeless.h"

#include "base/sort.h"

static clv_rect rect_of_triangles(const clv_plan *plan, uint32_t placement, uint32_t first,
                                  uint32_t end)
{
    const clv_geometry *geometry = plan->placements.items[placement].source.geometry;
    clv_box box = clv_box_empty();
    for (uint32_t i = first; i < end; i++)
        for (int corner = 0; corner < 3; corner++)
            box = clv_box_include(
                box, clv_widen(geometry->positions[geometry->triangles[i].corners[corner]]));
    clv_boxf narrow = {clv_narrow(box.min), clv_narrow(box.max)};
    return clv_plan_project_box(plan, &plan->placements.items[placement].source, narrow,
                                clv_plan_viewport(plan));
}

// In input order. A step holds one triangle that is to be sorted, or else a batch.
static bool add_triangles(clv_plan *plan, uint32_t placement, uint32_t first, uint32_t count,
                          bool in_sort_mask)
{
    uint32_t stride = plan->pass.method == CLV_METHOD_CENTROID ? 1 : CLV_BATCH_SIZE;
    for (uint32_t end = first + count; first < end; first += stride) {
        clv_step step = {.kind = CLV_STEP_TRIANGLES,
                         .placement = placement,
                         .first = first,
                         .end = CLV_MIN(first + stride, end),
                         .in_sort_mask = in_sort_mask};
        step.rect = rect_of_triangles(plan, placement, step.first, step.end);
        if (!clv_plan_add(plan, step))
            return false;
    }
    return true;
}

// Neighbours that lie close together share a step, as the segments of a curve do. Steps are listed
// and binned on one thread, while the tiles pick their own quads out of them.
static bool add_quads(clv_plan *plan, uint32_t first, uint32_t end, bool in_sort_mask)
{
    enum { MOST_PIXELS = 256 };
    const clv_rect *rects = plan->quads.rects.items;
    uint32_t most = plan->pass.method == CLV_METHOD_CENTROID ? 1 : CLV_BATCH_SIZE / 2;
    for (uint32_t next; first < end; first = next) {
        clv_rect rect = rects[first];
        for (next = first + 1; next < CLV_MIN(end, first + most); next++) {
            clv_rect both = clv_rect_union(rect, rects[next]);
            if (CLV_MAX(both.right - both.left, both.bottom - both.top) > MOST_PIXELS)
                break;
            rect = both;
        }
        if (!clv_plan_add(plan, (clv_step){.rect = rect,
                                           .kind = CLV_STEP_QUADS,
                                           .placement = plan->quads.placement,
                                           .first = 2 * first,
                                           .end = 2 * next,
                                           .in_sort_mask = in_sort_mask}))
            return false;
    }
    return true;
}

// Whether the depth buffer makes the order of a part's triangles irrelevant.
static bool is_order_free(const clv_plan *plan, clv_face_shadings faces)
{
    for (int side = 0; side < 2; side++) {
        if (faces.sides[side] == CLV_NONE)
            continue;
        const clv_shader *shader = &plan->shaders.items[faces.sides[side]];
        if (shader->shading.translucent || shader->test != CLV_TEST_NEARER || !shader->writes_depth)
            return false;
    }
    return true;
}

static bool add_part(clv_plan *plan, uint32_t placement, uint32_t index, bool in_sort_mask)
{
    const clv_placement *placed = &plan->placements.items[placement];
    const clv_part *part = &placed->merged->parts[index];
    clv_face_shadings faces = placed->source.parts[index].faces;
    if (!part->triangle_count || (faces.sides[0] == CLV_NONE && faces.sides[1] == CLV_NONE))
        return true;
    bool clustered = plan->pass.method == CLV_METHOD_PER_PIXEL ||
                     (plan->pass.method == CLV_METHOD_ITEMS && is_order_free(plan, faces) &&
                      part->triangle_count > CLV_BATCH_SIZE);
    if (!clustered)
        return add_triangles(plan, placement, part->first_triangle, part->triangle_count,
                             in_sort_mask);
    clv_step step = {.rect = clv_plan_viewport(plan),
                     .kind = CLV_STEP_CLUSTERS,
                     .placement = placement,
                     .first = part->root_cluster,
                     .in_sort_mask = in_sort_mask};
    step.rect =
        clv_plan_cull_box(plan, placed, placed->merged->clusters[step.first].box, step.rect);
    return clv_plan_add(plan, step);
}

static bool add_loose(clv_plan *plan, const clv_loose *loose, bool in_sort_mask)
{
    uint32_t count = loose->item->item.primitive_count;
    return loose->item->topology == CLV_POLYGONS
               ? add_triangles(plan, loose->placement, 0, count, in_sort_mask)
               : add_quads(plan, loose->first_quad, loose->end_quad, in_sort_mask);
}

static bool add_items(clv_plan *plan)
{
    const clv_loose *loose = plan->loose.items;
    for (uint32_t i = 0; i < plan->pass.items.count; i++) {
        const clv_draw_item *item = &plan->snapshot->items.items[plan->pass.items.first + i];
        if (!(item->part == CLV_NONE
                  ? add_loose(plan, loose++, false)
                  : add_part(plan, item->instance - plan->pass.instances.first, item->part, false)))
            return false;
    }
    return true;
}

// Of its triangles, or of its cluster's box.
static float centre_z(const clv_plan *plan, const clv_step *step)
{
    const clv_placement *placed = &plan->placements.items[step->placement];
    if (step->kind == CLV_STEP_CLUSTERS) {
        clv_box box = clv_box_widen(placed->merged->clusters[step->first].box);
        return (float)clv_map_point(&placed->to_view, clv_box_centre(box)).z;
    }
    const clv_geometry *geometry = placed->source.geometry;
    clv_vec3 sum = {0, 0, 0};
    for (uint32_t i = step->first; i < step->end; i++)
        for (int corner = 0; corner < 3; corner++)
            sum = clv_add(sum,
                          clv_widen(geometry->positions[geometry->triangles[i].corners[corner]]));
    double corners = 3.0 * (step->end - step->first);
    return (float)clv_map_point(&placed->to_view, clv_scale(sum, 1 / corners)).z;
}

static bool sort_by_depth(clv_plan *plan, clv_keys *keys, bool near_first)
{
    size_t count = plan->steps.count;
    if (!count)
        return true;
    if (!clv_array_reserve(plan->context, keys, 2 * count) ||
        !clv_array_reserve(plan->context, &plan->steps, 2 * count))
        return false;
    clv_step *steps = plan->steps.items, *unsorted = steps + count;
    for (size_t i = 0; i < count; i++)
        keys->items[i] = clv_keyed(
            clv_float_key((near_first ? -1.0F : 1.0F) * centre_z(plan, &steps[i])), (uint32_t)i);
    clv_sort_keyed(keys->items, keys->items + count, count);
    memcpy(unsorted, steps, count * sizeof *steps);
    for (size_t i = 0; i < count; i++)
        steps[i] = unsorted[(uint32_t)keys->items[i]];
    return true;
}

// Adds what hides or, for sorting, all the rest.
static bool add_parts(clv_plan *plan, bool in_sort_mask)
{
    for (uint32_t i = 0; i < plan->pass.instances.count; i++) {
        const clv_placement *placed = &plan->placements.items[i];
        for (uint32_t part = 0; part < placed->merged->part_count; part++)
            if (clv_plan_hides(plan, placed->source.parts[part].faces) != in_sort_mask &&
                !add_part(plan, i, part, in_sort_mask))
                return false;
    }
    return true;
}

static bool add_loose_items(clv_plan *plan, bool in_sort_mask)
{
    for (size_t i = 0; i < plan->loose.count; i++)
        if (clv_plan_hides(plan, plan->parts.items[i].faces) != in_sort_mask &&
            !add_loose(plan, &plan->loose.items[i], in_sort_mask))
            return false;
    return true;
}

// The nearest occluders go first, so that they may hide the rest.
static bool add_for_samples(clv_plan *plan, clv_keys *keys)
{
    return add_parts(plan, false) && sort_by_depth(plan, keys, true) &&
           add_loose_items(plan, false) && add_parts(plan, true) && add_loose_items(plan, true);
}

bool clv_list_treeless(clv_plan *plan, clv_keys *keys)
{
    if (plan->pass.method == CLV_METHOD_PER_PIXEL)
        return add_for_samples(plan, keys);
    return add_items(plan) &&
           (plan->pass.method != CLV_METHOD_CENTROID || sort_by_depth(plan, keys, false));
}
