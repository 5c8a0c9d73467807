#include "vector/projected_item.h"

// `layer_start` is the first item of the pass's layer, so that its two passes share a priority.
static uint32_t priority_of(const clv_snapshot *snapshot, const clv_draw_pass *pass, uint32_t item,
                            uint32_t layer_start)
{
    bool by_item = pass->method == CLV_METHOD_ITEMS;
    uint32_t step = 1 + (by_item ? item : layer_start);
    if (pass->depth_role != CLV_DEPTH_SHARED)
        return pass->depth_role == CLV_DEPTH_BEHIND ? step : 2U * CLV_WORLD_PRIORITY + step;
    const clv_shading *shading =
        &snapshot->shadings.items[snapshot->items.items[item].faces.sides[0]];
    bool ignores_depth = !shading->depth_test && (by_item || pass->layer != CLV_LAYER_WORLD);
    return CLV_WORLD_PRIORITY + (ignores_depth ? step : 0);
}

static clv_projected_item project_item(const clv_snapshot *snapshot, const clv_frustum *frustum,
                                       const clv_draw_pass *pass, const clv_draw_item *source)
{
    clv_projected_item item = {
        .source = source,
        .pass = pass,
        .geometry = &source->geometry,
        .primitives = {source->item.first_primitive, source->item.primitive_count},
        .frustum =
            pass->screen ? clv_frustum_for_screen(frustum->width, frustum->height) : *frustum,
        .to_world = source->to_world};
    if (source->part != CLV_NONE) {
        const clv_instance *instance = &snapshot->instances.items[source->instance];
        const clv_part *part = &instance->merged->parts[source->part];
        item.geometry = &instance->merged->geometry;
        item.input_edges = instance->merged->input_edges;
        item.primitives = (clv_range){part->first_triangle, part->triangle_count};
        item.to_world = instance->to_world;
    }
    item.to_view = clv_frustum_to_view(&item.frustum, &item.to_world);
    item.normals_to_world = clv_affine_for_normals(&item.to_world);
    item.mirrored = clv_affine_determinant(&item.to_world) < 0;
    return item;
}

static clv_box bounds_of(const clv_snapshot *snapshot, const clv_projected_item *item)
{
    const clv_draw_item *source = item->source;
    clv_box box = clv_box_empty();
    if (source->part != CLV_NONE)
        box = clv_box_widen(snapshot->instances.items[source->instance].merged->bounds);
    for (uint32_t i = 0; source->part == CLV_NONE && i < source->geometry.vertex_count; i++)
        box = clv_box_include(box, clv_widen(source->geometry.positions[i]));
    return clv_box_is_empty(box) ? box : clv_map_box(&item->to_world, box);
}

static uint32_t layer_start_of(const clv_draw_pass *first, const clv_draw_pass *pass)
{
    while (first->layer != pass->layer || first->screen != pass->screen || !first->items.count)
        first++;
    return first->items.first;
}

bool clv_project_items(clv_context *context, const clv_snapshot *snapshot,
                       const clv_camera_pass *camera_pass, clv_projected_items *items, double *size)
{
    clv_range passes = camera_pass->passes;
    clv_box world = clv_box_empty();
    for (uint32_t i = passes.first; i < passes.first + passes.count; i++) {
        const clv_draw_pass *pass = &snapshot->passes.items[i];
        if (!pass->items.count)
            continue;
        uint32_t start = layer_start_of(&snapshot->passes.items[passes.first], pass);
        for (uint32_t k = pass->items.first; k < pass->items.first + pass->items.count; k++) {
            clv_projected_item item =
                project_item(snapshot, &camera_pass->frustum, pass, &snapshot->items.items[k]);
            item.priority = priority_of(snapshot, pass, k, start);
            item.input_order =
                (uint64_t)start << 32 |
                (pass->method == CLV_METHOD_ITEMS ? k : item.source->item.submission);
            if (pass->depth_role == CLV_DEPTH_SHARED)
                world = clv_box_union(world, bounds_of(snapshot, &item));
            if (!clv_array_push(context, items, item))
                return false;
        }
    }
    *size = clv_box_diagonal(world);
    return true;
}

double clv_vertex_magnitude(const clv_projected_item *item, uint32_t vertex)
{
    return clv_length(
        clv_map_direction(&item->to_view, clv_widen(item->geometry->positions[vertex])));
}
