#include "vector/trapping.h"

// In pixels.
static const double depth = 1.5;
static const double small_cell = 5; // It is cheaper to take whole than to cut.
static const double short_run = 3;  // Along one, the nearest cells are enough.
static const double long_run = 24;  // Along one, the cells round its ends are worth having too.

// It stays this far from where the surface ends, or every trap would darken the pixels there.
static const double border_gap = 0.3;

enum { MOST_CELLS_A_SIDE = 48, MOST_BORDERS = 8 };

// The strip along one straight run of the outline.
typedef struct trap_strip {
    clv_planar_region *region;
    clv_trapper *trapper;
    const clv_planar_cell *own;
    clv_plane bounds[4];
    double length;
    uint32_t queue[MOST_CELLS_A_SIDE], queued;
} trap_strip;

static void enqueue(trap_strip *strip, uint32_t index)
{
    if (index == CLV_NONE || strip->queued == MOST_CELLS_A_SIDE)
        return;
    const clv_planar_cell *cell = &strip->region->map->cells.items[index];
    clv_trap_visit *visit = &strip->trapper->visits[index];
    bool paints_over =
        cell->path > strip->own->path && (cell->face->opaque || cell->group == strip->own->group);
    if (paints_over && visit->seen_in != strip->trapper->strip) {
        visit->seen_in = strip->trapper->strip;
        strip->queue[strip->queued++] = index;
    }
}

static bool enters(const trap_strip *strip, const clv_half_edge *side)
{
    const clv_vec3 *points = strip->region->map->welder.points.items;
    clv_vec3 ends[2] = {points[side->from], points[side->to]};
    for (int i = 0; i < 4; i++)
        if (!clv_screen_clip_segment(ends, strip->bounds[i]))
            return false;
    return true;
}

static bool take_cell(trap_strip *strip, uint32_t index)
{
    const clv_planar_map *map = strip->region->map;
    const clv_planar_cell *cell = &map->cells.items[index];
    const clv_half_edge *sides = map->sides.items + cell->first_side;
    bool fills_depth = false;
    for (uint32_t i = 0; i < cell->side_count; i++)
        fills_depth |=
            clv_plane_distance(strip->bounds[0], map->welder.points.items[sides[i].from]) < 0;
    bool goes_on = strip->length > (fills_depth ? long_run : short_run);
    for (uint32_t i = 0; goes_on && i < cell->side_count; i++)
        if (enters(strip, &sides[i]))
            enqueue(strip, sides[i].across);
    clv_trap_visit *visit = &strip->trapper->visits[index];
    if (visit->whole_in == strip->trapper->path)
        return true;
    clv_box box = clv_planar_cell_box(map, cell);
    bool is_small = clv_distance2d(box.min, box.max) < small_cell, whole;
    clv_plane lines[4 + MOST_BORDERS];
    size_t count = is_small ? 0 : 4;
    memcpy(lines, strip->bounds, sizeof strip->bounds);
    for (uint32_t i = 0; i < cell->side_count && count < CLV_COUNT_OF(lines); i++)
        if (sides[i].across == CLV_NONE)
            lines[count++] = clv_half_edge_inset(map, &sides[i], border_gap);
    if (!clv_region_add(strip->region, cell, lines, count, &whole))
        return false;
    visit->whole_in = whole || is_small ? strip->trapper->path : visit->whole_in;
    return true;
}

static void place_strip(trap_strip *strip, clv_vec3 from, clv_vec3 to)
{
    clv_plane inward = clv_line2d(from, to);
    clv_vec3 along = {inward.normal.y, -inward.normal.x, 0};
    strip->bounds[0] = clv_line2d_inset(inward, -depth);
    strip->bounds[1] = clv_line2d_inset(clv_line2d_flip(inward), -depth);
    strip->bounds[2] = (clv_plane){along, depth - clv_dot(along, from)};
    strip->bounds[3] = (clv_plane){clv_scale(along, -1), depth + clv_dot(along, to)};
    strip->length = clv_distance2d(from, to);
}

bool clv_region_trap(clv_planar_region *region, clv_trapper *trapper,
                     const clv_planar_cell *of_path)
{
    if (!clv_region_trace(region))
        return false;
    trapper->path++;
    trap_strip strip = {.region = region, .trapper = trapper, .own = of_path};
    const clv_half_edge *sides = region->loops.items;
    for (size_t first = 0, end; first < region->loops.count; first = end) {
        end = clv_region_run_end(region, first);
        const clv_vec3 *points = region->map->welder.points.items;
        place_strip(&strip, points[sides[first].from], points[sides[end - 1].to]);
        trapper->strip++;
        for (size_t i = first; i < end; i++) {
            strip.queued = 0;
            enqueue(&strip, sides[i].across);
            for (uint32_t next = 0; next < strip.queued; next++)
                if (!take_cell(&strip, strip.queue[next]))
                    return false;
        }
    }
    return true;
}
