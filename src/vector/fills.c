#include "vector/fills.h"

#include "base/image.h"
#include "base/sort.h"
#include "vector/points_and_lines.h"
#include "vector/trapping.h"

// A paint with more colours than this in one group gets an undercoat.
enum { FEW_COLORS = 6 };

// In pixels: how far an undercoat stays from the edge of what it lies under.
static const double undercoat_inset = 1;

typedef struct painter {
    const clv_figure *figure;
    clv_display_list *list;
    bool uses_groups;
    clv_mosaic mosaic;
    clv_region region;
    clv_bleeder bleeder;
    CLV_ARRAY(clv_plane) lines;
    uint64_t *pairs;   // Two for each stone.
    bool hides_seams;  // In the group in hand. Its paths are then opaque.
    bool paints_alpha; // As grey, for a mask.
} painter;

static uint32_t ink_of(const painter *job, const clv_stone *stone)
{
    return job->paints_alpha ? (stone->face->color >> 24) * 0x01010101U : stone->face->color;
}

// `face` is one of the region's.
static bool write_region(painter *job, uint32_t color, const clv_face *face, bool one_paint)
{
    if (!job->region.sides.count)
        return true;
    const clv_sketch *sketch = &job->figure->sketch;
    bool is_named = one_paint && !job->paints_alpha;
    clv_display_command fill = {
        .op = CLV_DISPLAY_FILL,
        .color = job->hides_seams ? color | clv_pack_rgba(0, 0, 0, 255) : color,
        .blend = job->hides_seams ? CLV_BLEND_OVER : clv_face_blend(sketch, face),
        .path = {.source = CLV_SOURCE_SURFACE,
                 .material = is_named ? clv_face_material(sketch, face) : CLV_NONE}};
    return clv_display_add(job->list, fill) && clv_region_write(&job->region, job->list);
}

static bool add_undercoat(painter *job, const clv_stone *stone)
{
    const clv_mosaic *mosaic = &job->mosaic;
    job->lines.count = 0;
    for (uint32_t i = 0; i < stone->side_count; i++) {
        const clv_stone_side *side = &mosaic->sides.items[stone->first_side + i];
        const clv_stone *other =
            side->across == CLV_NONE ? NULL : &mosaic->stones.items[side->across];
        if (other && other->group == stone->group && other->face->paint == stone->face->paint)
            continue;
        if (!clv_array_push(job->figure->context, &job->lines,
                            clv_mosaic_inset(mosaic, side, undercoat_inset)))
            return false;
    }
    return clv_region_add(&job->region, stone, job->lines.items, job->lines.count, NULL);
}

// Where many small faces meet in a pixel, bleeding still leaves a little uncovered. That shows this
// coat in their mean colour, and not the background. `pairs` lists the stones of one paint.
static bool write_undercoat(painter *job, const uint64_t *pairs, size_t count)
{
    const clv_stone *stones = job->mosaic.stones.items;
    uint64_t sums[3] = {0}, colors = 1;
    for (size_t i = 0; i < count; i++) {
        const clv_stone *stone = &stones[(uint32_t)pairs[i]];
        colors += i && stone->path != stones[(uint32_t)pairs[i - 1]].path;
        for (int k = 0; k < 3; k++)
            sums[k] += ink_of(job, stone) >> 8 * k & 255;
    }
    if (colors <= FEW_COLORS)
        return true;
    uint32_t mean = 0;
    for (int k = 0; k < 3; k++)
        mean |= (uint32_t)(sums[k] / count) << 8 * k;
    for (size_t i = 0; i < count; i++)
        if (!add_undercoat(job, &stones[(uint32_t)pairs[i]]))
            return false;
    return write_region(job, mean, stones[(uint32_t)pairs[0]].face, true);
}

static bool write_undercoats(painter *job, uint32_t first, uint32_t end)
{
    uint64_t *pairs = job->pairs;
    size_t count = end - first;
    for (uint32_t i = first; i < end; i++)
        pairs[i - first] = clv_keyed(job->mosaic.stones.items[i].face->paint, i);
    clv_sort_keyed(pairs, pairs + count, count);
    for (size_t from = 0, to = 0; from < count; from = to) {
        while (to < count && pairs[to] >> 32 == pairs[from] >> 32)
            to++;
        if (!write_undercoat(job, pairs + from, to - from))
            return false;
    }
    return true;
}

static bool write_paths(painter *job, uint32_t first, uint32_t end)
{
    if (job->hides_seams && !write_undercoats(job, first, end))
        return false;
    const clv_stone *stones = job->mosaic.stones.items;
    for (uint32_t next = first; next < end;) {
        const clv_stone *leader = &stones[next];
        bool one_paint = true;
        for (; next < end && stones[next].path == leader->path; next++) {
            one_paint &= stones[next].face->paint == leader->face->paint;
            if (!clv_region_add(&job->region, &stones[next], NULL, 0, NULL))
                return false;
        }
        if ((job->hides_seams && !clv_region_bleed(&job->region, &job->bleeder, leader)) ||
            !write_region(job, ink_of(job, leader), leader->face, one_paint))
            return false;
    }
    return true;
}

// Faces of different opacities meet without a seam only in a mask, where they are opaque greys.
static bool write_mask(painter *job, uint32_t first, uint32_t end)
{
    const clv_lens *lens = &job->figure->sketch.shot->lens;
    clv_display_command mask = {.op = CLV_DISPLAY_BEGIN_MASK,
                                .box = {0, 0, lens->width, lens->height}};
    job->paints_alpha = true;
    bool ok = clv_display_add(job->list, mask) && write_paths(job, first, end) &&
              clv_display_add(job->list, (clv_display_command){.op = CLV_DISPLAY_END_MASK});
    job->paints_alpha = false;
    return ok;
}

static bool write_group(painter *job, uint32_t first, uint32_t end)
{
    const clv_figure *figure = job->figure;
    const clv_face *face = job->mosaic.stones.items[first].face;
    // A stacked figure has too many levels for a viewer to draw each as a group.
    job->hides_seams = !figure->is_stacked && (face->opaque || job->uses_groups);
    if (face->opaque || !job->hides_seams)
        return write_paths(job, first, end);
    // Colours are sorted with alpha as their highest part.
    uint32_t alpha = face->color >> 24;
    bool varies = job->mosaic.stones.items[end - 1].face->color >> 24 != alpha;
    clv_display_command group = {.op = CLV_DISPLAY_BEGIN_GROUP,
                                 .color = clv_pack_rgba(0, 0, 0, varies ? 255 : alpha),
                                 .blend = clv_face_blend(&figure->sketch, face)};
    return (!varies || write_mask(job, first, end)) && clv_display_add(job->list, group) &&
           write_paths(job, first, end) &&
           clv_display_add(job->list, (clv_display_command){.op = CLV_DISPLAY_END_GROUP});
}

static bool write_groups(painter *job, clv_marks *marks)
{
    const clv_stone *stones = job->mosaic.stones.items;
    size_t count = job->mosaic.stones.count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && stones[end].group == stones[first].group)
            end++;
        if (!clv_stone_comes_first(&stones[first]) &&
            !clv_marks_write(job->figure, marks, stones[first].level + 1, job->list))
            return false;
        if (!write_group(job, first, end))
            return false;
    }
    return clv_marks_write(job->figure, marks, 0, job->list);
}

bool clv_figure_write(const clv_figure *figure, bool uses_groups, clv_display_list *list)
{
    clv_context *context = figure->context;
    painter job = {
        .figure = figure, .list = list, .uses_groups = uses_groups, .region.mosaic = &job.mosaic};
    clv_marks marks = {0};
    bool ok = clv_mosaic_lay(&job.mosaic, figure) && clv_marks_sort(figure, &marks);
    size_t count = job.mosaic.stones.count;
    job.pairs = clv_alloc(context, count, 2 * sizeof *job.pairs);
    job.bleeder.stamps = clv_alloc_zero(context, count, sizeof *job.bleeder.stamps);
    ok = ok && job.pairs && job.bleeder.stamps && write_groups(&job, &marks);
    clv_free(context, marks.order);
    clv_free(context, job.pairs);
    clv_free(context, job.bleeder.stamps);
    clv_array_free(context, &job.lines);
    clv_region_free(&job.region);
    clv_mosaic_free(&job.mosaic);
    return ok;
}
