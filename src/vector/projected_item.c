#include "vector/projected_item.h"

// `layer_start` is the first item of the pass's layer, so that its two passes share a tier.
static uint32_t tier_of(const clv_snapshot *snapshot, const clv_draw_pass *pass, uint32_t item,
                        uint32_t layer_start)
{
    bool by_item = pass->method == CLV_METHOD_ITEMS;
    uint32_t step = 1 + (by_item ? item : layer_start);
    if (pass->depth_role != CLV_DEPTH_SHARED)
        return pass->depth_role == CLV_DEPTH_BEHIND ? step : 2U * CLV_WORLD_TIER + step;
    const clv_paint *paint = &snapshot->paints.items[snapshot->items.items[item].look.sides[0]];
    bool ignores_depth = !paint->depth_test && (by_item || pass->layer != CLV_LAYER_WORLD);
    return CLV_WORLD_TIER + (ignores_depth ? step : 0);
}

static clv_subject subject_of(const clv_snapshot *snapshot, const clv_lens *lens,
                              const clv_draw_pass *pass, const clv_draw_item *item)
{
    clv_subject subject = {.item = item,
                           .pass = pass,
                           .geometry = &item->geometry,
                           .primitives = {item->item.first_primitive, item->item.primitive_count},
                           .lens = pass->screen ? clv_lens_for_screen(lens->width, lens->height)
                                                : *lens,
                           .to_world = item->to_world};
    if (item->part != CLV_NONE) {
        const clv_instance *instance = &snapshot->instances.items[item->instance];
        const clv_part *part = &instance->body->parts[item->part];
        subject.geometry = &instance->body->geometry;
        subject.input_edges = instance->body->input_edges;
        subject.primitives = (clv_range){part->first_triangle, part->triangle_count};
        subject.to_world = instance->to_world;
    }
    subject.to_view = clv_lens_to_view(&subject.lens, &subject.to_world);
    subject.normals_to_world = clv_affine_for_normals(&subject.to_world);
    subject.mirrored = clv_affine_determinant(&subject.to_world) < 0;
    return subject;
}

static clv_box bounds_of(const clv_snapshot *snapshot, const clv_subject *subject)
{
    const clv_draw_item *item = subject->item;
    clv_box box = clv_box_empty();
    if (item->part != CLV_NONE)
        box = clv_box_widen(snapshot->instances.items[item->instance].body->bounds);
    for (uint32_t i = 0; item->part == CLV_NONE && i < item->geometry.vertex_count; i++)
        box = clv_box_include(box, clv_widen(item->geometry.positions[i]));
    return clv_box_is_empty(box) ? box : clv_map_box(&subject->to_world, box);
}

static uint32_t layer_start_of(const clv_draw_pass *first, const clv_draw_pass *pass)
{
    while (first->layer != pass->layer || first->screen != pass->screen || !first->items.count)
        first++;
    return first->items.first;
}

bool clv_list_subjects(clv_context *context, const clv_snapshot *snapshot, const clv_shot *shot,
                       clv_subjects *subjects, double *size)
{
    clv_range passes = shot->passes;
    clv_box world = clv_box_empty();
    for (uint32_t i = passes.first; i < passes.first + passes.count; i++) {
        const clv_draw_pass *pass = &snapshot->passes.items[i];
        if (!pass->items.count)
            continue;
        uint32_t start = layer_start_of(&snapshot->passes.items[passes.first], pass);
        for (uint32_t k = pass->items.first; k < pass->items.first + pass->items.count; k++) {
            clv_subject subject =
                subject_of(snapshot, &shot->lens, pass, &snapshot->items.items[k]);
            subject.tier = tier_of(snapshot, pass, k, start);
            subject.rank = (uint64_t)start << 32 |
                           (pass->method == CLV_METHOD_ITEMS ? k : subject.item->item.submission);
            if (pass->depth_role == CLV_DEPTH_SHARED)
                world = clv_box_union(world, bounds_of(snapshot, &subject));
            if (!clv_array_push(context, subjects, subject))
                return false;
        }
    }
    *size = clv_box_diagonal(world);
    return true;
}

double clv_subject_reach(const clv_subject *subject, uint32_t vertex)
{
    return clv_length(
        clv_map_direction(&subject->to_view, clv_widen(subject->geometry->positions[vertex])));
}
