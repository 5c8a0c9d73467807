#include "vector/region.h"

#include "base/sort.h"

#include <assert.h>

static clv_context *context_of(const clv_planar_region *region)
{
    return region->map->visibility->context;
}

static bool is_in_front(const clv_vec3 *corners, size_t count, clv_plane line)
{
    for (size_t i = 0; i < count; i++)
        if (clv_plane_distance(line, corners[i]) < 0)
            return false;
    return true;
}

static bool add_shape(clv_planar_region *region, const clv_vec3 *corners, size_t count)
{
    for (size_t i = 0; i < count; i++)
        clv_welder_prefetch(&region->map->welder, corners[i]);
    uint32_t first = 0, last = 0;
    for (size_t i = 0; count >= 3 && i <= count; i++) {
        uint32_t point = first;
        if (i < count &&
            !clv_welder_add(context_of(region), &region->map->welder, corners[i], &point))
            return false;
        if (i && point != last &&
            !clv_array_push(context_of(region), &region->sides,
                            (clv_half_edge){last, point, CLV_NONE}))
            return false;
        first = i ? first : point;
        last = point;
    }
    return true;
}

bool clv_region_add(clv_planar_region *region, const clv_planar_cell *cell, const clv_plane *lines,
                    size_t line_count, bool *whole)
{
    clv_context *context = context_of(region);
    const clv_half_edge *sides = region->map->sides.items + cell->first_side;
    uint32_t count = cell->side_count, room = 2 * count + (uint32_t)line_count, cuts = 0;
    if (!clv_array_reserve(context, &region->shapes[0], room) ||
        !clv_array_reserve(context, &region->shapes[1], room))
        return false;
    for (uint32_t i = 0; line_count && i < count; i++)
        region->shapes[0].items[i] = region->map->welder.points.items[sides[i].from];
    for (size_t i = 0; i < line_count; i++) {
        const clv_vec3 *from = region->shapes[cuts % 2].items;
        if (!is_in_front(from, count, lines[i]))
            count = clv_screen_clip_corners(from, count, lines[i], region->shapes[++cuts % 2].items,
                                            room);
    }
    if (whole)
        *whole = !cuts;
    if (cuts)
        return add_shape(region, region->shapes[cuts % 2].items, count);
    for (uint32_t i = 0; i < count; i++)
        if (!clv_array_push(context, &region->sides, sides[i]))
            return false;
    return true;
}

static uint32_t end_of(const clv_half_edge *side, bool higher)
{
    return (side->from > side->to) == higher ? side->from : side->to;
}

// Sorting brings the sides between two points together.
static bool cancel(clv_planar_region *region)
{
    const clv_half_edge *sides = region->sides.items;
    size_t count = region->sides.count;
    if (!clv_array_reserve(context_of(region), &region->pairs, 2 * count) ||
        !clv_array_reserve(context_of(region), &region->loops, count))
        return false;
    uint64_t *pairs = region->pairs.items;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t side = pass ? (uint32_t)pairs[i] : i;
            pairs[i] = clv_keyed(end_of(&sides[side], !pass), side);
        }
        clv_sort_keyed(pairs, pairs + count, count);
    }
    clv_half_edge *kept = region->loops.items;
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        clv_half_edge side = sides[(uint32_t)pairs[i]];
        if (kept_count && kept[kept_count - 1].from == side.to &&
            kept[kept_count - 1].to == side.from)
            kept_count--;
        else
            kept[kept_count++] = side;
    }
    region->sides.count = kept_count;
    memcpy(region->sides.items, kept, kept_count * sizeof *kept);
    return true;
}

bool clv_region_trace(clv_planar_region *region)
{
    clv_context *context = context_of(region);
    region->loops.count = 0;
    if (!region->sides.count)
        return true;
    if (!cancel(region) || !clv_array_reserve(context, &region->next_leaving, region->sides.count))
        return false;
    while (region->first_leaving.count < region->map->welder.points.count)
        if (!clv_array_push(context, &region->first_leaving, CLV_NONE))
            return false;
    const clv_half_edge *sides = region->sides.items;
    uint32_t *first = region->first_leaving.items, *next = region->next_leaving.items;
    for (uint32_t i = 0; i < region->sides.count; i++) {
        next[i] = first[sides[i].from];
        first[sides[i].from] = i;
    }
    // As many sides leave a point as come to it, so a walk can only end where it began.
    for (size_t i = 0; i < region->sides.count; i++) {
        for (uint32_t point = sides[i].from; first[point] != CLV_NONE;) {
            uint32_t side = first[point];
            first[point] = next[side];
            region->loops.items[region->loops.count++] = sides[side];
            point = sides[side].to;
            assert(first[point] != CLV_NONE || point == sides[i].from);
        }
    }
    assert(region->loops.count == region->sides.count);
    return true;
}

// Whether a path through `middle` may go straight from one end to the other.
static bool is_straight(clv_vec3 from, clv_vec3 middle, clv_vec3 to)
{
    double reach = CLV_MAX(clv_distance2d(from, to), clv_distance2d(from, middle));
    return fabs(clv_orient2d(from, middle, to)) <= 2 * CLV_WELD_DISTANCE * reach;
}

size_t clv_region_run_end(const clv_planar_region *region, size_t first)
{
    const clv_half_edge *sides = region->loops.items;
    const clv_vec3 *points = region->map->welder.points.items;
    clv_vec3 start = points[sides[first].from];
    size_t end = first + 1;
    while (end < region->loops.count && sides[end].from == sides[end - 1].to &&
           is_straight(start, points[sides[end].from], points[sides[end].to]) &&
           clv_distance2d(start, points[sides[end].to]) >
               clv_distance2d(start, points[sides[end].from]))
        end++;
    return end;
}

// Adds the loop that starts at `*next` without its straight corners, and moves `*next` past it.
static bool add_loop(clv_planar_region *region, size_t *next, clv_figure *figure)
{
    const clv_half_edge *sides = region->loops.items;
    clv_vec3 *corners = region->shapes[0].items;
    size_t count = 0, first = *next, end = first;
    do {
        clv_vec3 at = region->map->welder.points.items[sides[end].from];
        if (count >= 2 && is_straight(corners[count - 2], corners[count - 1], at))
            count--;
        corners[count++] = at;
    } while (sides[end++].to != sides[first].from);
    while (count >= 3 && is_straight(corners[count - 2], corners[count - 1], corners[0]))
        count--;
    size_t start = count >= 3 && is_straight(corners[count - 1], corners[0], corners[1]);
    *next = end;
    return clv_display_polygon(figure, corners + start, count - start);
}

bool clv_region_list(clv_planar_region *region, clv_figure *figure)
{
    if (!clv_region_trace(region) ||
        !clv_array_reserve(context_of(region), &region->shapes[0], region->loops.count))
        return false;
    for (size_t next = 0; next < region->loops.count;)
        if (!add_loop(region, &next, figure))
            return false;
    region->sides.count = 0;
    return true;
}

void clv_region_free(clv_planar_region *region)
{
    const void *arrays[] = {region->sides.items,       region->loops.items,
                            region->shapes[0].items,   region->shapes[1].items,
                            region->pairs.items,       region->first_leaving.items,
                            region->next_leaving.items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context_of(region), arrays[i]);
}
