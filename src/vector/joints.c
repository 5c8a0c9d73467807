// Finds what lies across each side of a mosaic's stones.
#include "base/sort.h"
#include "vector/planar_map.h"

// In pixels. Real models have cracks that are too wide to weld and too narrow to see.
static const double widest_crack = 0.03;

// The opaque stones never overlap, and nor do the translucent ones of a level.
static uint32_t sheet_of(const clv_stone *stone)
{
    return stone->face->opaque ? 0 : stone->level + 1;
}

// Finds what lies across each side that has nothing yet.
static bool match_sides(clv_mosaic *mosaic, bool tries_opaque)
{
    clv_context *context = mosaic->figure->context;
    clv_numbering keys = {0};
    CLV_ARRAY(uint32_t) owners = {0};
    bool ok = true;
    for (int finding = 0; finding < 2; finding++) {
        for (uint32_t i = 0; ok && i < mosaic->stones.count; i++) {
            const clv_stone *stone = &mosaic->stones.items[i];
            clv_stone_side *side = mosaic->sides.items + stone->first_side;
            for (uint32_t k = 0, number; ok && k < stone->side_count; k++, side++) {
                if (side->across != CLV_NONE)
                    continue;
                if (!finding) {
                    ok = clv_number(context, &keys,
                                    (clv_key){{side->to, side->from, sheet_of(stone)}}, &number) &&
                         (number < owners.count || clv_array_push(context, &owners, i));
                    continue;
                }
                number = clv_number_find(&keys, (clv_key){{side->from, side->to, sheet_of(stone)}});
                if (number == CLV_NONE && tries_opaque)
                    number = clv_number_find(&keys, (clv_key){{side->from, side->to, 0}});
                side->across = number < owners.count ? owners.items[number] : CLV_NONE;
            }
        }
    }
    clv_numbering_free(context, &keys);
    clv_array_free(context, &owners);
    return ok;
}

// The ends of the sides that found no twin, some of which lie within other such sides.
typedef struct junctions {
    CLV_ARRAY(uint32_t) points;
    clv_clustering index;
    CLV_ARRAY(uint64_t) stops; // Those of one side, keyed by distance.
} junctions;

static bool index_junctions(const clv_mosaic *mosaic, junctions *loose)
{
    clv_context *context = mosaic->figure->context;
    bool *listed = clv_alloc_zero(context, mosaic->points.count, sizeof *listed);
    bool ok = listed;
    for (size_t i = 0; ok && i < 2 * mosaic->sides.count; i++) {
        const clv_stone_side *side = &mosaic->sides.items[i / 2];
        uint32_t point = i % 2 ? side->to : side->from;
        if (side->across == CLV_NONE && !listed[point])
            ok = listed[point] = clv_array_push(context, &loose->points, point);
    }
    clv_free(context, listed);
    clv_boxf *boxes = ok ? clv_alloc(context, loose->points.count, sizeof *boxes) : NULL;
    for (size_t i = 0; boxes && i < loose->points.count; i++) {
        clv_vec3 at = mosaic->points.items[loose->points.items[i]];
        boxes[i] = clv_box_narrow((clv_box){at, at});
    }
    return clv_hierarchy_build(context, boxes, (uint32_t)loose->points.count, &loose->index);
}

// Lists the points within a side, in order from its start.
static bool find_stops(const clv_mosaic *mosaic, junctions *loose, clv_stone_side side)
{
    clv_context *context = mosaic->figure->context;
    const clv_vec3 ends[2] = {mosaic->points.items[side.from], mosaic->points.items[side.to]};
    clv_vec3 step = clv_sub(ends[1], ends[0]);
    clv_search search;
    clv_search_segment(&search, &loose->index, ends, 2 * CLV_WELD, -INFINITY);
    for (uint32_t found; clv_search_next(&search, &found);) {
        uint32_t point = loose->points.items[found];
        double share =
            clv_dot(clv_sub(mosaic->points.items[point], ends[0]), step) / clv_dot(step, step);
        if (share > 0 && share < 1 && point != side.to &&
            !clv_array_push(context, &loose->stops,
                            clv_keyed((uint32_t)(share * UINT32_MAX), point)))
            return false;
    }
    size_t count = loose->stops.count;
    if (count < 2)
        return true;
    if (!clv_array_reserve(context, &loose->stops, 2 * count))
        return false;
    clv_sort_keyed(loose->stops.items, loose->stops.items + count, count);
    return true;
}

static bool add_split_side(clv_mosaic *mosaic, junctions *loose, clv_stone_side side)
{
    loose->stops.count = 0;
    if (side.across == CLV_NONE && !find_stops(mosaic, loose, side))
        return false;
    for (size_t i = 0; i <= loose->stops.count; i++) {
        clv_stone_side part = side;
        part.to = side.from = i < loose->stops.count ? (uint32_t)loose->stops.items[i] : side.to;
        if (!clv_array_push(mosaic->figure->context, &mosaic->sides, part))
            return false;
    }
    return mosaic->sides.count < CLV_NONE;
}

static bool close_junctions(clv_mosaic *mosaic)
{
    clv_context *context = mosaic->figure->context;
    junctions loose = {0};
    bool ok = index_junctions(mosaic, &loose);
    clv_stone_side *whole = mosaic->sides.items;
    memset(&mosaic->sides, 0, sizeof mosaic->sides);
    for (size_t i = 0; ok && i < mosaic->stones.count; i++) {
        clv_stone *stone = &mosaic->stones.items[i];
        uint32_t first = (uint32_t)mosaic->sides.count;
        for (uint32_t k = 0; ok && k < stone->side_count; k++)
            ok = add_split_side(mosaic, &loose, whole[stone->first_side + k]);
        stone->first_side = first;
        stone->side_count = (uint32_t)mosaic->sides.count - first;
    }
    clv_free(context, whole);
    clv_array_free(context, &loose.points);
    clv_array_free(context, &loose.stops);
    clv_hierarchy_free(&loose.index);
    return ok;
}

static bool holds(const clv_mosaic *mosaic, const clv_stone *stone, clv_vec3 point)
{
    for (uint32_t i = 0; i < stone->side_count; i++) {
        const clv_stone_side *side = &mosaic->sides.items[stone->first_side + i];
        clv_vec3 from = mosaic->points.items[side->from], to = mosaic->points.items[side->to];
        // Welding can have turned a very short side any way.
        if (clv_flat_turn(point, from, to) < 0 && clv_flat_distance(from, to) > widest_crack)
            return false;
    }
    return true;
}

// `stones` gives the stone of each thing in `index`.
static uint32_t look_across(const clv_mosaic *mosaic, const clv_clustering *index,
                            const uint32_t *stones, const clv_stone *own,
                            const clv_stone_side *side)
{
    clv_vec3 from = mosaic->points.items[side->from], to = mosaic->points.items[side->to];
    clv_vec3 beyond =
        clv_sub(clv_lerp(from, to, 0.5), clv_scale(clv_flat_line(from, to).normal, widest_crack));
    clv_search search;
    clv_search_box(&search, index, (clv_box){beyond, beyond});
    for (uint32_t found; clv_search_next(&search, &found);) {
        const clv_stone *other = &mosaic->stones.items[stones[found]];
        if (other != own && sheet_of(other) == sheet_of(own) && holds(mosaic, other, beyond))
            return stones[found];
    }
    return CLV_NONE;
}

static bool bridge_cracks(clv_mosaic *mosaic)
{
    clv_context *context = mosaic->figure->context;
    uint32_t *loose = clv_alloc(context, mosaic->stones.count, sizeof *loose), count = 0;
    clv_boxf *boxes = loose ? clv_alloc(context, mosaic->stones.count, sizeof *boxes) : NULL;
    for (uint32_t i = 0; boxes && i < mosaic->stones.count; i++) {
        const clv_stone *stone = &mosaic->stones.items[i];
        bool is_loose = false;
        for (uint32_t k = 0; k < stone->side_count; k++)
            is_loose |= mosaic->sides.items[stone->first_side + k].across == CLV_NONE;
        if (is_loose) {
            boxes[count] = clv_box_narrow(clv_mosaic_box(mosaic, stone));
            loose[count++] = i;
        }
    }
    clv_clustering index;
    bool ok = clv_hierarchy_build(context, boxes, count, &index);
    for (uint32_t i = 0; ok && i < count; i++) {
        const clv_stone *stone = &mosaic->stones.items[loose[i]];
        clv_stone_side *side = mosaic->sides.items + stone->first_side;
        for (uint32_t k = 0; k < stone->side_count; k++, side++)
            if (side->across == CLV_NONE)
                side->across = look_across(mosaic, &index, loose, stone, side);
    }
    clv_hierarchy_free(&index);
    clv_free(context, loose);
    return ok;
}

bool clv_mosaic_join(clv_mosaic *mosaic)
{
    return match_sides(mosaic, false) && close_junctions(mosaic) && match_sides(mosaic, true) &&
           bridge_cracks(mosaic);
}
