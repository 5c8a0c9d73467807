#include "vector/fills.h"

#include "base/image.h"
#include "base/sort.h"
#include "vector/points_and_lines.h"
#include "vector/trapping.h"

// A shading state with more colours than this in one group gets an underlay.
enum { FEW_COLORS = 6 };

// Viewers draw each group on a page of its own, so a figure that would need more has none.
enum { MOST_GROUPS = 4096 };

// In pixels: how far an underlay stays from the edge of what it lies under.
static const double underlay_inset = 1;

typedef struct fill_lister {
    const clv_visibility *visibility;
    clv_figure *figure;
    bool uses_groups;
    clv_planar_map map;
    clv_planar_region region;
    clv_trapper trapper;
    CLV_ARRAY(clv_plane) lines;
    uint64_t *pairs;   // Two for each cell.
    bool hides_seams;  // In the group in hand. Its paths are then opaque.
    bool paints_alpha; // As grey, for a mask.
} fill_lister;

static uint32_t color_of(const fill_lister *job, const clv_planar_cell *cell)
{
    return job->paints_alpha ? (cell->look.color >> 24) * 0x01010101U : cell->look.color;
}

static uint32_t alpha_of(const fill_lister *job, const clv_planar_cell *cell)
{
    const clv_figure *figure = job->figure;
    return cell->look.paint == CLV_NONE
               ? cell->look.color >> 24
               : clv_common_alpha(
                     figure->colors.items,
                     figure->bitmaps.items[figure->paints.items[cell->look.paint].bitmap]);
}

// In a mask, a paint's alpha becomes a paint of greys. In the group that follows it is dropped,
// which nothing else sees, since a surface's paint fills one path.
static bool find_paint(const fill_lister *job, const clv_planar_cell *cell, uint32_t *index)
{
    clv_figure *figure = job->figure;
    *index = job->paints_alpha && alpha_of(job, cell) != CLV_NONE ? CLV_NONE : cell->look.paint;
    if (*index == CLV_NONE || !job->hides_seams)
        return true;
    clv_display_paint paint = figure->paints.items[*index];
    clv_display_bitmap from = figure->bitmaps.items[paint.bitmap];
    uint32_t *to = job->paints_alpha
                       ? clv_display_add_bitmap(figure, from.width, from.height, &paint.bitmap)
                       : figure->colors.items + from.first_color;
    for (size_t i = 0; to && i < (size_t)from.width * from.height; i++) {
        uint32_t color = figure->colors.items[from.first_color + i];
        to[i] =
            (job->paints_alpha ? (color >> 24) * 0x010101U : color) | clv_pack_rgba(0, 0, 0, 255);
    }
    return to && (!job->paints_alpha || clv_display_add_paint(figure, paint, index));
}

// `face` is one of the region's.
static bool add_fill(fill_lister *job, uint32_t color, const clv_face *face, clv_display_path path)
{
    if (!job->region.sides.count)
        return true;
    const clv_projected_scene *scene = &job->visibility->scene;
    if (job->paints_alpha)
        path.node = path.material = CLV_NONE;
    clv_display_command fill = {
        .op = CLV_DISPLAY_FILL,
        .color = job->hides_seams ? color | clv_pack_rgba(0, 0, 0, 255) : color,
        .blend = job->hides_seams ? CLV_BLEND_OVER : clv_face_blend(scene, face),
        .path = path};
    return clv_display_add(job->figure, fill) && clv_region_list(&job->region, job->figure);
}

static bool add_to_underlay(fill_lister *job, const clv_planar_cell *cell)
{
    const clv_planar_map *map = &job->map;
    job->lines.count = 0;
    for (uint32_t i = 0; i < cell->side_count; i++) {
        const clv_half_edge *side = &map->sides.items[cell->first_side + i];
        const clv_planar_cell *other =
            side->across == CLV_NONE ? NULL : &map->cells.items[side->across];
        if (other && other->group == cell->group && other->face->shading == cell->face->shading)
            continue;
        if (!clv_array_push(job->visibility->context, &job->lines,
                            clv_half_edge_inset(map, side, underlay_inset)))
            return false;
    }
    return clv_region_add(&job->region, cell, job->lines.items, job->lines.count, NULL);
}

// Where many small faces meet in a pixel, trapping still leaves a little uncovered. That shows this
// underlay in their mean colour, and not the background. `pairs` lists the cells of one paint.
static bool add_underlay(fill_lister *job, const uint64_t *pairs, size_t count)
{
    const clv_planar_cell *cells = job->map.cells.items;
    uint64_t sums[3] = {0}, colors = 1;
    for (size_t i = 0; i < count; i++) {
        const clv_planar_cell *cell = &cells[(uint32_t)pairs[i]];
        colors +=
            i && cell->look.paint == CLV_NONE && cell->path != cells[(uint32_t)pairs[i - 1]].path;
        for (int k = 0; k < 3; k++)
            sums[k] += color_of(job, cell) >> 8 * k & 255;
    }
    if (colors <= FEW_COLORS)
        return true;
    uint32_t mean = 0;
    for (int k = 0; k < 3; k++)
        mean |= (uint32_t)(sums[k] / count) << 8 * k;
    clv_display_path path = {.source = CLV_SOURCE_SURFACE, .paint = CLV_NONE};
    for (size_t i = 0; i < count; i++) {
        clv_name_path(&job->visibility->scene, cells[(uint32_t)pairs[i]].face, !i, &path);
        if (!add_to_underlay(job, &cells[(uint32_t)pairs[i]]))
            return false;
    }
    return add_fill(job, mean, cells[(uint32_t)pairs[0]].face, path);
}

static bool add_underlays(fill_lister *job, uint32_t first, uint32_t end)
{
    uint64_t *pairs = job->pairs;
    size_t count = end - first;
    for (uint32_t i = first; i < end; i++)
        pairs[i - first] = clv_keyed(job->map.cells.items[i].face->shading, i);
    clv_sort_keyed(pairs, pairs + count, count);
    for (size_t from = 0, to = 0; from < count; from = to) {
        while (to < count && pairs[to] >> 32 == pairs[from] >> 32)
            to++;
        if (!add_underlay(job, pairs + from, to - from))
            return false;
    }
    return true;
}

static bool add_paths(fill_lister *job, uint32_t first, uint32_t end)
{
    if (job->hides_seams && !add_underlays(job, first, end))
        return false;
    const clv_planar_cell *cells = job->map.cells.items;
    for (uint32_t next = first; next < end;) {
        const clv_planar_cell *leader = &cells[next];
        clv_display_path path = {.source = CLV_SOURCE_SURFACE};
        for (; next < end && cells[next].path == leader->path; next++) {
            clv_name_path(&job->visibility->scene, cells[next].face, &cells[next] == leader, &path);
            if (!clv_region_add(&job->region, &cells[next], NULL, 0, NULL))
                return false;
        }
        if ((job->hides_seams && !clv_region_trap(&job->region, &job->trapper, leader)) ||
            !find_paint(job, leader, &path.paint) ||
            !add_fill(job, color_of(job, leader), leader->face, path))
            return false;
    }
    return true;
}

// Faces of different opacities meet without a seam only in a mask, where they are opaque greys.
static bool add_mask(fill_lister *job, uint32_t first, uint32_t end)
{
    const clv_frustum *frustum = &job->visibility->scene.camera_pass->frustum;
    clv_display_command mask = {.op = CLV_DISPLAY_BEGIN_MASK,
                                .box = {0, 0, frustum->width, frustum->height}};
    job->paints_alpha = true;
    bool ok = clv_display_add(job->figure, mask) && add_paths(job, first, end) &&
              clv_display_add(job->figure, (clv_display_command){.op = CLV_DISPLAY_END_MASK});
    job->paints_alpha = false;
    return ok;
}

static uint32_t group_end(const clv_planar_map *map, uint32_t first)
{
    uint32_t end = first;
    while (end < map->cells.count && map->cells.items[end].group == map->cells.items[first].group)
        end++;
    return end;
}

static bool has_seam(const clv_planar_map *map, uint32_t first, uint32_t end)
{
    const clv_planar_cell *cells = map->cells.items;
    for (uint32_t i = first; map->is_linked && i < end; i++) {
        for (uint32_t k = 0; k < cells[i].side_count; k++) {
            uint32_t across = map->sides.items[cells[i].first_side + k].across;
            if (across >= first && across < end && cells[across].path != cells[i].path)
                return true;
        }
    }
    return false;
}

static size_t count_groups(const clv_planar_map *map)
{
    size_t count = 0;
    for (uint32_t first = 0, end; first < map->cells.count; first = end) {
        end = group_end(map, first);
        count += !map->cells.items[first].face->opaque && has_seam(map, first, end);
    }
    return count;
}

// The alpha that all of a group has, or CLV_NONE.
static uint32_t common_alpha(const fill_lister *job, uint32_t first, uint32_t end)
{
    const clv_planar_cell *cells = job->map.cells.items;
    uint32_t alpha = alpha_of(job, &cells[first]);
    for (uint32_t i = first + 1; alpha != CLV_NONE && i < end; i++)
        if (cells[i].path != cells[i - 1].path && alpha_of(job, &cells[i]) != alpha)
            return CLV_NONE;
    return alpha;
}

static bool add_group(fill_lister *job, uint32_t first, uint32_t end)
{
    const clv_visibility *visibility = job->visibility;
    const clv_face *face = job->map.cells.items[first].face;
    job->hides_seams = face->opaque && job->map.is_linked;
    if (face->opaque || !job->uses_groups)
        return add_paths(job, first, end);
    uint32_t alpha = common_alpha(job, first, end);
    bool varies = alpha == CLV_NONE;
    // Masks, and the many layers of a figure that is sorted by depth, are costly to draw.
    if ((varies || visibility->is_depth_sorted) && !has_seam(&job->map, first, end))
        return add_paths(job, first, end);
    job->hides_seams = true;
    clv_display_command group = {.op = CLV_DISPLAY_BEGIN_GROUP,
                                 .color = clv_pack_rgba(0, 0, 0, varies ? 255 : alpha),
                                 .blend = clv_face_blend(&visibility->scene, face)};
    return (!varies || add_mask(job, first, end)) && clv_display_add(job->figure, group) &&
           add_paths(job, first, end) &&
           clv_display_add(job->figure, (clv_display_command){.op = CLV_DISPLAY_END_GROUP});
}

static bool add_groups(fill_lister *job, clv_loose_order *loose)
{
    const clv_planar_cell *cells = job->map.cells.items;
    if (job->uses_groups && job->visibility->is_depth_sorted)
        job->uses_groups = count_groups(&job->map) <= MOST_GROUPS;
    for (uint32_t first = 0, end; first < job->map.cells.count; first = end) {
        end = group_end(&job->map, first);
        if (!clv_planar_cell_comes_first(&cells[first]) &&
            !clv_list_points_and_lines(job->visibility, loose, cells[first].depth_layer + 1,
                                       job->figure))
            return false;
        if (!add_group(job, first, end))
            return false;
    }
    return clv_list_points_and_lines(job->visibility, loose, 0, job->figure);
}

bool clv_list_fills(const clv_visibility *visibility, clv_figure *figure)
{
    clv_context *context = visibility->context;
    fill_lister job = {.visibility = visibility,
                       .figure = figure,
                       .uses_groups = figure->form == CLV_FORM_GROUPED,
                       .region.map = &job.map};
    clv_loose_order loose = {0};
    bool ok =
        clv_planar_map_build(&job.map, visibility) && clv_sort_points_and_lines(visibility, &loose);
    size_t count = job.map.cells.count;
    job.pairs = clv_alloc(context, count, 2 * sizeof *job.pairs);
    job.trapper.visits = clv_alloc_zero(context, count, sizeof *job.trapper.visits);
    ok = ok && job.pairs && job.trapper.visits && add_groups(&job, &loose);
    clv_free(context, loose.order);
    clv_free(context, job.pairs);
    clv_free(context, job.trapper.visits);
    clv_array_free(context, &job.lines);
    clv_region_free(&job.region);
    clv_planar_map_free(&job.map);
    return ok;
}
