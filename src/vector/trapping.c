#include "vector/trapping.h"

// In pixels.
static const double depth = 1.5;
static const double small_stone = 5; // It is cheaper to take whole than to cut.
static const double short_run = 3;   // Along one, the nearest stones are enough.
static const double long_run = 24;   // Along one, the stones round its ends are worth having too.

// It stays this far from where the surface ends, or every coat would darken the pixels there.
static const double rim = 0.3;

enum { MOST_STONES_A_SIDE = 48, MOST_RIMS = 8 };

// The strip along one straight run of the outline.
typedef struct band {
    clv_region *region;
    clv_bleeder *bleeder;
    const clv_stone *own;
    clv_plane walls[4];
    double length;
    uint32_t queue[MOST_STONES_A_SIDE], queued;
} band;

static void enqueue(band *strip, uint32_t index)
{
    if (index == CLV_NONE || strip->queued == MOST_STONES_A_SIDE)
        return;
    const clv_stone *stone = &strip->region->mosaic->stones.items[index];
    clv_bleed_stamp *stamp = &strip->bleeder->stamps[index];
    bool paints_over = stone->path > strip->own->path &&
                       (stone->face->opaque || stone->group == strip->own->group);
    if (paints_over && stamp->seen_in != strip->bleeder->band) {
        stamp->seen_in = strip->bleeder->band;
        strip->queue[strip->queued++] = index;
    }
}

static bool enters(const band *strip, const clv_stone_side *side)
{
    const clv_vec3 *points = strip->region->mosaic->points.items;
    clv_vec3 ends[2] = {points[side->from], points[side->to]};
    for (int i = 0; i < 4; i++)
        if (!clv_flat_clip_segment(ends, strip->walls[i]))
            return false;
    return true;
}

static bool take_stone(band *strip, uint32_t index)
{
    const clv_mosaic *mosaic = strip->region->mosaic;
    const clv_stone *stone = &mosaic->stones.items[index];
    const clv_stone_side *sides = mosaic->sides.items + stone->first_side;
    bool fills_depth = false;
    for (uint32_t i = 0; i < stone->side_count; i++)
        fills_depth |= clv_plane_distance(strip->walls[0], mosaic->points.items[sides[i].from]) < 0;
    bool goes_on = strip->length > (fills_depth ? long_run : short_run);
    for (uint32_t i = 0; goes_on && i < stone->side_count; i++)
        if (enters(strip, &sides[i]))
            enqueue(strip, sides[i].across);
    clv_bleed_stamp *stamp = &strip->bleeder->stamps[index];
    if (stamp->whole_in == strip->bleeder->path)
        return true;
    clv_box box = clv_mosaic_box(mosaic, stone);
    bool is_small = clv_flat_distance(box.min, box.max) < small_stone, whole;
    clv_plane lines[4 + MOST_RIMS];
    size_t count = is_small ? 0 : 4;
    memcpy(lines, strip->walls, sizeof strip->walls);
    for (uint32_t i = 0; i < stone->side_count && count < CLV_COUNT_OF(lines); i++)
        if (sides[i].across == CLV_NONE)
            lines[count++] = clv_mosaic_inset(mosaic, &sides[i], rim);
    if (!clv_region_add(strip->region, stone, lines, count, &whole))
        return false;
    stamp->whole_in = whole || is_small ? strip->bleeder->path : stamp->whole_in;
    return true;
}

static void place_walls(band *strip, clv_vec3 from, clv_vec3 to)
{
    clv_plane inward = clv_flat_line(from, to);
    clv_vec3 along = {inward.normal.y, -inward.normal.x, 0};
    strip->walls[0] = clv_flat_inset(inward, -depth);
    strip->walls[1] = clv_flat_inset(clv_flat_flip(inward), -depth);
    strip->walls[2] = (clv_plane){along, depth - clv_dot(along, from)};
    strip->walls[3] = (clv_plane){clv_scale(along, -1), depth + clv_dot(along, to)};
    strip->length = clv_flat_distance(from, to);
}

bool clv_region_bleed(clv_region *region, clv_bleeder *bleeder, const clv_stone *of_path)
{
    if (!clv_region_trace(region))
        return false;
    bleeder->path++;
    band strip = {.region = region, .bleeder = bleeder, .own = of_path};
    const clv_stone_side *sides = region->loops.items;
    for (size_t first = 0, end; first < region->loops.count; first = end) {
        end = clv_region_run_end(region, first);
        const clv_vec3 *points = region->mosaic->points.items;
        place_walls(&strip, points[sides[first].from], points[sides[end - 1].to]);
        bleeder->band++;
        for (size_t i = first; i < end; i++) {
            strip.queued = 0;
            enqueue(&strip, sides[i].across);
            for (uint32_t next = 0; next < strip.queued; next++)
                if (!take_stone(&strip, strip.queue[next]))
                    return false;
        }
    }
    return true;
}
