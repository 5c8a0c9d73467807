// Putting a pass's geometry before the camera, and sorting its steps into tiles. A pass that was to
// walk its trees has its samples sorted instead, if walk_pays() finds that quicker.
#include "traverse/plan.h"

#include "base/pool.h"
#include "frame/quad.h"

#include <float.h>

void clv_plan_free(clv_plan *plan)
{
    clv_context *context = plan->context;
    clv_array_free(context, &plan->shaders);
    clv_array_free(context, &plan->parts);
    clv_array_free(context, &plan->placements);
    clv_array_free(context, &plan->loose);
    clv_array_free(context, &plan->quads.positions);
    clv_array_free(context, &plan->quads.uvs);
    clv_array_free(context, &plan->quads.colors);
    clv_array_free(context, &plan->quads.triangles);
    clv_array_free(context, &plan->quads.rects);
    clv_array_free(context, &plan->quads.strokes);
    clv_array_free(context, &plan->quads.fragments);
    clv_array_free(context, &plan->quads.cuts);
    clv_array_free(context, &plan->quads.planes);
    clv_array_free(context, &plan->splats.binned);
    clv_array_free(context, &plan->splats.ends);
    clv_array_free(context, &plan->splats.marks);
    clv_array_free(context, &plan->steps);
    clv_array_free(context, &plan->clip_planes);
    clv_array_free(context, &plan->history);
    clv_array_free(context, &plan->binned);
    clv_array_free(context, &plan->bin_ends);
}

// Leaves out the sides that the pass has no use for.
static clv_placed_part part_in_pass(const clv_plan *plan, clv_placed_part part)
{
    for (int side = 0; side < 2; side++) {
        uint32_t *shading = &part.faces.sides[side];
        if (*shading != CLV_NONE && !plan->shaders.items[*shading].paints &&
            !plan->shaders.items[*shading].hides)
            *shading = CLV_NONE;
    }
    return part;
}

// The items of two joined passes are both in input order, and one item can be in both.
static bool list_loose(clv_plan *plan)
{
    const clv_draw_item *items = plan->snapshot->items.items;
    clv_range left[2] = {plan->pass.items, plan->joined_items};
    plan->loose.count = 0;
    while (left[0].count || left[1].count) {
        bool second = !left[0].count || (left[1].count && items[left[1].first].item.submission <
                                                              items[left[0].first].item.submission);
        const clv_draw_item *item = &items[left[second].first++];
        left[second].count--;
        bool repeated =
            plan->loose.count &&
            plan->loose.items[plan->loose.count - 1].item->item.submission == item->item.submission;
        if (item->part == CLV_NONE && !(second && repeated) &&
            !clv_array_push(plan->context, &plan->loose, (clv_loose){.item = item}))
            return false;
    }
    return true;
}

// `merged` is NULL for loose geometry, whose extent is not known.
static void place_source(clv_source *source, const clv_projection *projection,
                         const clv_affine *to_view, const clv_merged_mesh *merged)
{
    clv_box box = merged ? clv_box_widen(merged->bounds) : (clv_box){{0, 0, 0}, {0, 0, 0}};
    clv_source_place(source, projection, to_view, clv_box_centre(box),
                     merged ? clv_box_diagonal(box) / 2 : INFINITY);
}

// Quads and the corners of containers are floats in view space. For a distant eye, its origin is
// moved to the scene.
static double origin_depth(const clv_plan *plan)
{
    return plan->projection.eye_is_distant ? plan->projection.reference / plan->projection.unit : 0;
}

static clv_placement *add_placement(clv_plan *plan, const clv_geometry *geometry,
                                    const clv_affine *to_view, const clv_merged_mesh *merged,
                                    size_t first_part)
{
    clv_placement *placement = &plan->placements.items[plan->placements.count++];
    *placement =
        (clv_placement){.source = {.geometry = geometry, .parts = plan->parts.items + first_part},
                        .to_view = *to_view,
                        .merged = merged};
    place_source(&placement->source, &plan->projection, to_view, merged);
    placement->culler = placement->source;
    placement->to_view.m[2][3] += origin_depth(plan);
    return placement;
}

static void place_instance(clv_plan *plan, const clv_instance *instance)
{
    const clv_merged_mesh *merged = instance->merged;
    clv_affine to_view = clv_frustum_to_view(&plan->frustum, &instance->to_world);
    clv_placement *placement =
        add_placement(plan, &merged->geometry, &to_view, merged, plan->parts.count);
    placement->bsp = instance->bsp;
    if (instance->bsp) {
        placement->source.fragments = instance->bsp->tree.fragments;
        placement->source.cuts = instance->bsp->tree.cuts;
        placement->source.planes = instance->bsp->tree.planes;
    }
    placement->one_sided = true;
    for (uint32_t i = 0; i < merged->part_count; i++) {
        clv_placed_part part =
            part_in_pass(plan, plan->snapshot->placed_parts.items[instance->first_part + i]);
        plan->parts.items[plan->parts.count++] = part;
        placement->one_sided &= part.faces.sides[1] == CLV_NONE;
    }
    if (plan->cull_frustum) {
        clv_affine to_frozen = clv_frustum_to_view(plan->cull_frustum, &instance->to_world);
        place_source(&placement->culler, &plan->cull_projection, &to_frozen, merged);
    }
}

// Quads ------------------------------------------------------------------------------------------

enum { QUADS_A_JOB = 4096 };

// With a pixel to spare.
static clv_rect rect_of(const clv_plan *plan, const clv_quad *quad)
{
    const clv_frustum *frustum = &plan->frustum;
    clv_box shown = clv_box_empty();
    // Corners 0 and 3 have one depth, and so have 1 and 2.
    double scales[2];
    for (int i = 0; i < 2; i++)
        scales[i] = frustum->orthographic ? frustum->scale : frustum->scale / -quad->corners[i].z;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        clv_vec3 corner = quad->corners[i];
        if (!(fabs(corner.x) + fabs(corner.y) + fabs(corner.z) <= FLT_MAX))
            return (clv_rect){0};
        shown = clv_box_include(shown, clv_scale(corner, scales[i == 1 || i == 2]));
    }
    double width = frustum->width, height = frustum->height;
    return (clv_rect){(int)clv_clamp(width / 2 + shown.min.x - 1, 0, width),
                      (int)clv_clamp(height / 2 - shown.max.y - 1, 0, height),
                      (int)clv_clamp(width / 2 + shown.max.x + 2, 0, width),
                      (int)clv_clamp(height / 2 - shown.min.y + 2, 0, height)};
}

static void make_quad(clv_plan *plan, uint32_t part, const clv_affine *to_view, uint32_t index)
{
    const clv_loose *loose = &plan->loose.items[part];
    clv_quads *quads = &plan->quads;
    clv_quad quad;
    bool shows = (loose->item->is_round ? clv_disc_quad_of : clv_quad_of)(
        &plan->frustum, loose->item, to_view, index - loose->first_quad, &quad);
    quads->rects.items[index] = shows ? rect_of(plan, &quad) : (clv_rect){0};
    if (clv_rect_is_empty(quads->rects.items[index]))
        return;
    uint32_t first = 4 * index;
    for (uint32_t i = 0; i < 4; i++) {
        quads->positions.items[first + i] =
            clv_narrow(clv_add(quad.corners[i], (clv_vec3){0, 0, origin_depth(plan)}));
        quads->uvs.items[first + i] = quad.uvs[i];
        quads->colors.items[first + i] = quad.colors[i];
    }
    clv_triangle *halves = &quads->triangles.items[(size_t)2 * index];
    halves[0] = (clv_triangle){{first, first + 1, first + 2}, part};
    halves[1] = (clv_triangle){{first, first + 2, first + 3}, part};
}

uint32_t clv_loose_with(const clv_plan *plan, bool is_splat, size_t index)
{
    size_t low = 0;
    for (size_t high = plan->loose.count; low < high;) {
        size_t middle = (low + high) / 2;
        const clv_loose *loose = &plan->loose.items[middle];
        if ((is_splat ? loose->end_splat : loose->end_quad) <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

static void make_quads(void *data, size_t job, int worker)
{
    (void)worker;
    clv_plan *plan = data;
    size_t next = job * QUADS_A_JOB, end = CLV_MIN(next + QUADS_A_JOB, plan->quads.rects.count);
    for (uint32_t part = clv_loose_with(plan, false, next); next < end; part++) {
        const clv_loose *loose = &plan->loose.items[part];
        clv_affine to_view = clv_frustum_to_view(&plan->frustum, &loose->item->to_world);
        for (; next < CLV_MIN(end, loose->end_quad); next++)
            make_quad(plan, part, &to_view, (uint32_t)next);
    }
}

static bool number_strokes(clv_plan *plan)
{
    clv_quads *quads = &plan->quads;
    for (size_t i = 0; i < plan->loose.count; i++) {
        const clv_loose *loose = &plan->loose.items[i];
        uint32_t shader = plan->parts.items[i].faces.sides[0];
        if (shader == CLV_NONE || !plan->shaders.items[shader].shading.is_stroke)
            continue;
        if (!clv_array_reserve(plan->context, &quads->strokes, quads->rects.count))
            return false;
        for (uint32_t quad = loose->first_quad, first = quad; quad < loose->end_quad; quad++) {
            first = clv_segment_continues(loose->item, quad - loose->first_quad) ? first : quad;
            quads->strokes.items[quad] = first;
        }
    }
    plan->rules.strokes = quads->strokes.items;
    return true;
}

static bool place_quads(clv_plan *plan, size_t count)
{
    clv_context *context = plan->context;
    clv_quads *quads = &plan->quads;
    quads->fragments.count = quads->cuts.count = quads->planes.count = 0;
    if (!clv_array_resize(context, &quads->positions, 4 * count + 1) ||
        !clv_array_resize(context, &quads->uvs, 4 * count) ||
        !clv_array_resize(context, &quads->colors, 4 * count) ||
        !clv_array_resize(context, &quads->triangles, 2 * count) ||
        !clv_array_resize(context, &quads->rects, count) || !number_strokes(plan))
        return false;
    clv_parallel_for(context, (count + QUADS_A_JOB - 1) / QUADS_A_JOB, make_quads, plan);
    // No quad is lit, so nothing reads its normals.
    quads->geometry = (clv_geometry){.positions = quads->positions.items,
                                     .normals = quads->positions.items,
                                     .uvs = {quads->uvs.items, quads->uvs.items},
                                     .colors = quads->colors.items,
                                     .triangles = quads->triangles.items};
    quads->placement = (uint32_t)plan->placements.count;
    clv_affine to_view = clv_affine_translation((clv_vec3){0, 0, -origin_depth(plan)});
    add_placement(plan, &quads->geometry, &to_view, NULL, 0);
    return true;
}

static bool is_debug_view(const clv_view *view)
{
    return view->shade == CLV_SHADE_FRAGMENTS || view->shade == CLV_SHADE_ORDER ||
           view->fragment_limit >= 0;
}

static uint64_t count_translucent(const clv_plan *plan, const clv_placement *placement)
{
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < placement->merged->part_count; i++)
        if (!clv_plan_hides(plan, placement->source.parts[i].faces))
            triangles += placement->merged->parts[i].triangle_count;
    return triangles;
}

// Sending a dynamic item down a tree takes one thread about as long as sorting the samples of 16
// triangles takes them all. A dynamic mesh has its samples sorted either way, and more slowly
// within a walk, which makes up for that only on translucent triangles. The views that show a tree
// at work keep it.
static bool walk_pays(const clv_plan *plan)
{
    enum { FEW_ITEMS = 1000, TRIANGLES_AN_ITEM = 16 };
    uint64_t items = plan->pass.instances.count, in_trees = 0, treeless = 0, translucent = 0;
    for (size_t i = 0; i < plan->loose.count; i++)
        items += plan->loose.items[i].item->item.primitive_count;
    for (uint32_t i = 0; i < plan->pass.instances.count; i++) {
        const clv_placement *placement = &plan->placements.items[i];
        *(placement->bsp ? &in_trees : &treeless) += placement->source.geometry->triangle_count;
        translucent += placement->bsp ? count_translucent(plan, placement) : 0;
    }
    return (items <= FEW_ITEMS + in_trees / TRIANGLES_AN_ITEM && treeless <= translucent) ||
           is_debug_view(&plan->snapshot->view);
}

// A splat is painted at once, so a surface that only hides could not take it back.
static bool can_draw_splats(const clv_plan *plan)
{
    for (size_t i = 0; i < 2 * plan->parts.count; i++) {
        uint32_t shader = plan->parts.items[i / 2].faces.sides[i % 2];
        if (shader != CLV_NONE && !plan->shaders.items[shader].paints)
            return false;
    }
    return plan->pass.method == CLV_METHOD_PER_PIXEL && !is_debug_view(&plan->snapshot->view);
}

// A splat has no texture coordinates of its own.
static bool is_made_of_splats(const clv_plan *plan, size_t loose)
{
    clv_topology topology = plan->loose.items[loose].item->topology;
    uint32_t shader = plan->parts.items[loose].faces.sides[0];
    return shader != CLV_NONE &&
           (topology == CLV_SPRITES ||
            (topology == CLV_POINTS &&
             !(plan->shaders.items[shader].needs & (CLV_NEEDS_UVS | CLV_NEEDS_SECOND_UVS))));
}

static bool place_loose(clv_plan *plan)
{
    for (size_t i = 0; i < plan->loose.count; i++) {
        const clv_draw_item *item = plan->loose.items[i].item;
        clv_placed_part part = {item->faces, item->item.submission};
        if (item->topology != CLV_POLYGONS)
            part.faces.sides[1] = CLV_NONE; // Only rounding can turn a quad over.
        plan->parts.items[i] = part_in_pass(plan, part);
    }
    if (plan->pass.method == CLV_METHOD_TREES && !walk_pays(plan))
        plan->pass.method = CLV_METHOD_PER_PIXEL;
    bool has_splats = can_draw_splats(plan);
    uint32_t quad_count = 0, splat_count = 0;
    for (size_t i = 0; i < plan->loose.count; i++) {
        clv_loose *loose = &plan->loose.items[i];
        const clv_draw_item *item = loose->item;
        loose->first_quad = quad_count;
        loose->first_splat = splat_count;
        if (item->topology == CLV_POLYGONS) {
            clv_affine to_view = clv_frustum_to_view(&plan->frustum, &item->to_world);
            loose->placement = (uint32_t)plan->placements.count;
            add_placement(plan, &item->geometry, &to_view, NULL, i);
        } else if (has_splats && is_made_of_splats(plan, i)) {
            splat_count += item->item.primitive_count;
        } else {
            quad_count += item->item.primitive_count * (item->is_round ? CLV_DISC_QUADS : 1);
        }
        loose->end_quad = quad_count;
        loose->end_splat = splat_count;
    }
    plan->splats.count = splat_count;
    return place_quads(plan, quad_count);
}

bool clv_plan_place(clv_plan *plan)
{
    if (!list_loose(plan))
        return false;
    clv_range range = plan->pass.instances;
    size_t parts = plan->loose.count, placements = range.count + 1;
    for (uint32_t i = 0; i < range.count; i++)
        parts += plan->snapshot->instances.items[range.first + i].merged->part_count;
    for (size_t i = 0; i < plan->loose.count; i++)
        placements += plan->loose.items[i].item->topology == CLV_POLYGONS;
    // Sources point into `parts`, so it must not move from here on.
    if (!clv_array_reserve(plan->context, &plan->parts, parts + 1) ||
        !clv_array_reserve(plan->context, &plan->placements, placements))
        return false;
    plan->parts.count = plan->loose.count;
    plan->placements.count = 0;
    for (uint32_t i = 0; i < range.count; i++)
        place_instance(plan, &plan->snapshot->instances.items[range.first + i]);
    return place_loose(plan);
}

bool clv_plan_end_quads(clv_plan *plan)
{
    clv_quads *quads = &plan->quads;
    if (!clv_array_push(plan->context, &quads->fragments,
                        (clv_fragment){0, (uint32_t)quads->cuts.count}))
        return false;
    clv_source *source = &plan->placements.items[quads->placement].source;
    source->fragments = quads->fragments.items;
    source->cuts = quads->cuts.items;
    source->planes = quads->planes.items;
    return true;
}

// Tiles ------------------------------------------------------------------------------------------

// Moves each touched tile's mark on by one and, if `filling`, lists the step there.
static void spread_steps(clv_plan *plan, int tile_side, size_t columns, bool filling)
{
    uint32_t per_side = clv_per_tile_side(tile_side), *binned = plan->binned.items;
    size_t *marks = plan->bin_ends.items;
    for (size_t i = 0, count = plan->steps.count; i < count; i++) {
        clv_rect rect = plan->steps.items[i].rect;
        size_t left = clv_tile_at(rect.left, per_side),
               right = clv_tile_at(rect.right - 1, per_side);
        size_t last_row = clv_tile_at(rect.bottom - 1, per_side) * columns;
        for (size_t row = clv_tile_at(rect.top, per_side) * columns; row <= last_row;
             row += columns)
            for (size_t tile = row + left; tile <= row + right; tile++) {
                size_t mark = marks[tile]++;
                if (filling)
                    binned[mark] = (uint32_t)i;
            }
    }
}

bool clv_plan_bin(clv_plan *plan, int tile_side)
{
    size_t columns = (size_t)((plan->frustum.width + tile_side - 1) / tile_side);
    size_t tiles = columns * (size_t)((plan->frustum.height + tile_side - 1) / tile_side);
    if (!clv_array_resize(plan->context, &plan->bin_ends, tiles))
        return false;
    memset(plan->bin_ends.items, 0, tiles * sizeof *plan->bin_ends.items);
    spread_steps(plan, tile_side, columns, false);
    size_t total = 0;
    for (size_t tile = 0; tile < tiles; tile++) {
        size_t count = plan->bin_ends.items[tile];
        plan->bin_ends.items[tile] = total;
        total += count;
    }
    if (!clv_array_resize(plan->context, &plan->binned, total))
        return false;
    spread_steps(plan, tile_side, columns, true);
    return true;
}

static clv_rect shown_rect(const clv_screen_boxes *projected)
{
    clv_rect rect = clv_screen_box_of(projected, 0);
    return clv_rect_is_empty(rect) ? (clv_rect){0} : rect;
}

clv_rect clv_plan_project_box(const clv_plan *plan, const clv_source *source, clv_boxf box,
                              clv_rect rect)
{
    clv_screen_boxes projected;
    plan->kernels->project_boxes(source, (clv_box_list){&box, sizeof box, 1}, 0, rect, &projected);
    return shown_rect(&projected);
}

void clv_plan_cull_boxes(const clv_plan *plan, const clv_placement *placement, clv_box_list list,
                         uint32_t first, clv_rect rect, clv_screen_boxes *projected)
{
    plan->kernels->project_boxes(&placement->source, list, first, rect, projected);
    if (!plan->cull_frustum)
        return;
    clv_rect viewport = {0, 0, plan->cull_frustum->width, plan->cull_frustum->height};
    clv_screen_boxes frozen;
    plan->kernels->project_boxes(&placement->culler, list, first, viewport, &frozen);
    for (uint32_t box = 0; box < plan->kernels->lanes; box++)
        if (clv_rect_is_empty(clv_screen_box_of(&frozen, box)))
            projected->right[box] = projected->left[box];
}

clv_rect clv_plan_cull_box(const clv_plan *plan, const clv_placement *placement, clv_boxf box,
                           clv_rect rect)
{
    clv_screen_boxes projected;
    clv_plan_cull_boxes(plan, placement, (clv_box_list){&box, sizeof box, 1}, 0, rect, &projected);
    return shown_rect(&projected);
}
