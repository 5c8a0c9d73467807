// Draws a view twice, looks into the pixels that differ, and lists the pairs at fault.
#include "base/image.h"
#include "base/sized.h"
#include "base/sort.h"
#include "compare/audit/attribution.h"
#include "raster/kernels.h"
#include "scene/scene.h"

#include <cleave/audit.h>
#include <cleave/compare.h>
#include <inttypes.h>
#include <stdio.h>

enum { EXACT, SORTED, DRAWINGS };

// The picture is looked into an area at a time, so that deep stacks of surfaces cost time and not
// memory. A hit takes 16 bytes.
enum { MOST_HITS = 3 << 19, MOST_PIXELS = 1 << 20 };

struct clv_audit {
    clv_context *context;
    clv_renderer *renderer;
    clv_frame *frames[DRAWINGS];
    clv_hit_log logs[DRAWINGS];
    clv_attribution attribution;
    clv_image scratch;
    CLV_ARRAY(uint32_t) ranking; // Of the relations that have pixels.
    CLV_ARRAY(clv_audit_pair) pairs;
    CLV_ARRAY(char *) names; // By submission number. NULL for an object that is in no pair.
    clv_audit_report report;
};

const char *clv_cause_name(clv_cause cause)
{
    static const char *const names[] = {[CLV_CAUSE_ORDER] = "order",
                                        [CLV_CAUSE_CYCLE] = "cycle",
                                        [CLV_CAUSE_INTERLEAVED] = "interleaved",
                                        [CLV_CAUSE_INTERSECT] = "intersect"};
    return (size_t)cause < CLV_COUNT_OF(names) ? names[cause] : NULL;
}

clv_audit *clv_audit_create(clv_context *context, clv_error *error)
{
    clv_audit *audit = clv_alloc_zero(context, 1, sizeof *audit);
    if (!audit) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    audit->context = audit->attribution.context = context;
    if ((audit->renderer = clv_renderer_create(context, error)) &&
        (audit->frames[EXACT] = clv_frame_create(context, error)) &&
        (audit->frames[SORTED] = clv_frame_create(context, error)))
        return audit;
    clv_audit_destroy(audit);
    return NULL;
}

static void forget_pairs(clv_audit *audit)
{
    for (size_t i = 0; i < audit->names.count; i++)
        clv_free(audit->context, audit->names.items[i]);
    audit->names.count = audit->pairs.count = audit->ranking.count = 0;
}

void clv_audit_destroy(clv_audit *audit)
{
    if (!audit)
        return;
    clv_context *context = audit->context;
    forget_pairs(audit);
    clv_renderer_destroy(audit->renderer);
    for (int i = 0; i < DRAWINGS; i++) {
        clv_frame_destroy(audit->frames[i]);
        clv_hit_log_free(context, &audit->logs[i]);
    }
    clv_attribution_free(&audit->attribution);
    clv_image_free(context, &audit->report.exact);
    clv_image_free(context, &audit->report.sorted);
    clv_image_free(context, &audit->scratch);
    clv_array_free(context, &audit->ranking);
    clv_array_free(context, &audit->pairs);
    clv_array_free(context, &audit->names);
    clv_free(context, audit);
}

static bool fit_image(clv_context *context, int width, int height, clv_image *image,
                      clv_error *error)
{
    if (image->width == width && image->height == height)
        return true;
    clv_image_free(context, image);
    return clv_image_allocate(context, width, height, image, error);
}

static bool draw(clv_audit *audit, int drawing, const clv_scene *scene, clv_view view,
                 clv_error *error)
{
    view.sort = drawing == EXACT ? CLV_SORT_EXACT : view.sort ? view.sort : CLV_SORT_NORMAL;
    clv_image *picture = drawing == EXACT ? &audit->report.exact : &audit->report.sorted;
    return clv_frame_capture(audit->frames[drawing], scene, &view, error) &&
           fit_image(audit->context, view.width, view.height, picture, error) &&
           clv_hit_log_measure(audit->context, &audit->logs[drawing], audit->renderer,
                               audit->frames[drawing], picture, error);
}

static bool count_differences(clv_audit *audit, clv_error *error)
{
    clv_audit_report *report = &audit->report;
    clv_difference difference = clv_difference_default();
    if (!clv_compare(&report->exact, &report->sorted, 0, &difference, error))
        return false;
    report->pixels = difference.pixels;
    report->max = difference.max;
    report->covered = 0;
    for (size_t i = 0; i < audit->logs[EXACT].depths.count; i++)
        report->covered += audit->logs[EXACT].depths.items[i] > 0;
    return true;
}

static bool differs_in(const clv_audit_report *report, clv_rect area)
{
    for (int y = area.top; y < area.bottom; y++)
        if (memcmp(clv_image_pixel(&report->exact, area.left, y),
                   clv_image_pixel(&report->sorted, area.left, y),
                   4 * (size_t)(area.right - area.left)) != 0)
            return true;
    return false;
}

static bool record(clv_audit *audit, int drawing, clv_rect area, clv_error *error)
{
    return clv_hit_log_record(audit->context, &audit->logs[drawing], audit->renderer,
                              audit->frames[drawing], &audit->scratch, area, error);
}

// Whether another order would do depends on the pixels that are right too.
static bool inspect_pixel(clv_audit *audit, int x, int y)
{
    clv_hit_list exact = clv_hit_log_at(&audit->logs[EXACT], x, y);
    uint32_t pixel = (uint32_t)y * (uint32_t)audit->report.exact.width + (uint32_t)x;
    return clv_attribution_note_order(&audit->attribution, exact) &&
           (!differs_in(&audit->report, (clv_rect){x, y, x + 1, y + 1}) ||
            clv_attribution_count_pixel(&audit->attribution, pixel, exact,
                                        clv_hit_log_at(&audit->logs[SORTED], x, y)));
}

static bool inspect_area(clv_audit *audit, clv_rect area, clv_error *error)
{
    if (!record(audit, EXACT, area, error) ||
        (differs_in(&audit->report, area) && !record(audit, SORTED, area, error)))
        return false;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            if (!inspect_pixel(audit, x, y))
                return clv_fail_memory(error);
    return clv_attribution_flush(&audit->attribution) || clv_fail_memory(error);
}

// Halves the area until it fits. Its corners stay on the tiles' grid for as long as they can.
// NOLINTNEXTLINE(misc-no-recursion): each call halves the area.
static bool inspect(clv_audit *audit, clv_rect area, clv_error *error)
{
    int width = area.right - area.left, height = area.bottom - area.top;
    int side = CLV_MAX(width, height);
    size_t exact = clv_hit_log_size(&audit->logs[EXACT], area);
    size_t sorted = clv_hit_log_size(&audit->logs[SORTED], area);
    if (!exact)
        return true;
    if (side == 1 || (CLV_MAX(exact, sorted) <= MOST_HITS && width * height <= MOST_PIXELS))
        return inspect_area(audit, area, error);
    int step = side > CLV_TILE_STEP ? CLV_TILE_STEP : 1, half = (side / 2 + step - 1) / step * step;
    clv_rect first = area, second = area;
    if (width > height)
        first.right = second.left = area.left + half;
    else
        first.bottom = second.top = area.top + half;
    return inspect(audit, first, error) && inspect(audit, second, error);
}

static bool attribute_differences(clv_audit *audit, clv_error *error)
{
    int width = audit->report.exact.width, height = audit->report.exact.height;
    if (!clv_attribution_begin(&audit->attribution, clv_frame_snapshot(audit->frames[EXACT])))
        return clv_fail_memory(error);
    return !audit->report.pixels ||
           (fit_image(audit->context, width, height, &audit->scratch, error) &&
            inspect(audit, (clv_rect){0, 0, width, height}, error));
}

static char *make_name(clv_context *context, const clv_scene *scene, const clv_item *item)
{
    if (item->node == CLV_NONE)
        return clv_string_copy(context, "immediate");
    const clv_scene_node *node = &scene->nodes.items[item->node];
    if (node->def.name[0])
        return clv_string_copy(context, node->def.name);
    const char *stem = clv_scene_name(scene, CLV_MESHES, item->mesh);
    for (; !stem[0] && node->parent != CLV_NONE; stem = node->def.name)
        node = &scene->nodes.items[node->parent];
    size_t size = strlen(stem) + sizeof "#4294967295";
    char *name = clv_alloc(context, size, 1);
    if (name)
        snprintf(name, size, "%s#%" PRIu32, stem, item->node);
    return name;
}

static const char *name_of(clv_audit *audit, const clv_scene *scene, const clv_item *item)
{
    while (audit->names.count <= item->submission)
        if (!clv_array_push(audit->context, &audit->names, NULL))
            return NULL;
    char **name = &audit->names.items[item->submission];
    return *name ? *name : (*name = make_name(audit->context, scene, item));
}

static clv_cause cause_of(const clv_relation *relation)
{
    if (relation->objects[0] != relation->objects[1] &&
        relation->lies_behind[0] != relation->lies_behind[1])
        return relation->in_cycle ? CLV_CAUSE_CYCLE : CLV_CAUSE_ORDER;
    return relation->crosses ? CLV_CAUSE_INTERSECT : CLV_CAUSE_INTERLEAVED;
}

static bool add_pair(clv_audit *audit, const clv_scene *scene, const clv_relation *relation)
{
    bool swapped = relation->behind[1] > relation->behind[0];
    const clv_item *a =
        &audit->attribution.objects_drawn.items[relation->objects[swapped]].item->item;
    const clv_item *b =
        &audit->attribution.objects_drawn.items[relation->objects[!swapped]].item->item;
    clv_audit_pair pair = {
        .a = a->node, .b = b->node, .pixels = relation->pixels, .cause = cause_of(relation)};
    return (pair.a_name = name_of(audit, scene, a)) && (pair.b_name = name_of(audit, scene, b)) &&
           clv_array_push(audit->context, &audit->pairs, pair);
}

// Ties go by the first pixel counted, so the areas leave no trace in the report.
static int worst_first(void *relations, uint32_t a, uint32_t b)
{
    const clv_relation *all = relations;
    if (all[a].pixels != all[b].pixels)
        return all[a].pixels > all[b].pixels ? -1 : 1;
    return (all[a].first_counted > all[b].first_counted) -
           (all[a].first_counted < all[b].first_counted);
}

static bool list_pairs(clv_audit *audit, const clv_scene *scene)
{
    clv_relations *relations = &audit->attribution.relations;
    if (!clv_relations_find_cycles(audit->context, relations,
                                   (uint32_t)audit->attribution.objects_drawn.count))
        return false;
    for (uint32_t i = 0; i < relations->all.count; i++)
        if (relations->all.items[i].pixels && !clv_array_push(audit->context, &audit->ranking, i))
            return false;
    size_t count = audit->ranking.count;
    if (!clv_array_reserve(audit->context, &audit->ranking, 2 * count + 1))
        return false;
    uint32_t *ranking = audit->ranking.items;
    clv_sort_indices(ranking, ranking + count, count, worst_first, relations->all.items);
    for (size_t i = 0; i < count; i++)
        if (!add_pair(audit, scene, &relations->all.items[ranking[i]]))
            return false;
    audit->report.pair_count = (uint32_t)count;
    return true;
}

const clv_audit_report *clv_audit_run(clv_audit *audit, const clv_scene *scene,
                                      const clv_view *view, clv_error *error)
{
    clv_view plain = clv_view_default();
    if (!clv_sized_read(clv_view, &plain, view, error))
        return NULL;
    plain.samples = 1;
    plain.fragment_limit = -1;
    plain.outline = clv_view_default().outline;
    // These show how a sort works, so they differ even where it is right.
    if (plain.shade >= CLV_SHADE_FRAGMENTS && plain.shade <= CLV_SHADE_OVERDRAW)
        plain.shade = CLV_SHADE_LIT;
    forget_pairs(audit);
    if (draw(audit, EXACT, scene, plain, error) && draw(audit, SORTED, scene, plain, error) &&
        count_differences(audit, error) && attribute_differences(audit, error) &&
        (list_pairs(audit, scene) || clv_fail_memory(error)))
        return &audit->report;
    forget_pairs(audit);
    return NULL;
}

const clv_audit_pair *clv_audit_pair_at(const clv_audit *audit, uint32_t index)
{
    return index < audit->pairs.count ? &audit->pairs.items[index] : NULL;
}
