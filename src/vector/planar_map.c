#include "vector/planar_map.h"

#include "base/sort.h"

// A group's key, from its high bits down: the level, falling; whether it is opaque; its blend; and
// its alpha, or 0 where that varies from face to face.
enum { MAX_LEVEL = CLV_MOST_LEVELS - 1, LEVEL_SHIFT = 11, OPAQUE_SHIFT = 10, BLEND_SHIFT = 8 };

static uint32_t group_of(const clv_figure *figure, const clv_scrap *scrap)
{
    const clv_face *face = &figure->sketch.faces.items[scrap->face];
    if (face->opaque && !figure->is_stacked && !figure->raised[face->subject])
        return 0;
    const clv_paint *paint = &figure->sketch.snapshot->paints.items[face->paint];
    uint32_t stage = (1 + MAX_LEVEL - CLV_MIN(scrap->level, MAX_LEVEL)) << LEVEL_SHIFT;
    if (face->opaque)
        return stage | 1 << OPAQUE_SHIFT;
    return stage | paint->blend << BLEND_SHIFT |
           (paint->alpha == CLV_ALPHA_IGNORE ? face->color >> 24 : 0);
}

bool clv_mosaic_point(clv_mosaic *mosaic, clv_vec3 at, uint32_t *point)
{
    // Off the whole numbers, where round coordinates would fall either way.
    double x = at.x / CLV_WELD + 0.37, y = at.y / CLV_WELD + 0.37;
    clv_vec3 own = {floor(x), floor(y), 0};
    // Rounding can have put its twin just over a side of the cell.
    int across = (x - own.x > 0.8) - (x - own.x < 0.2),
        down = (y - own.y > 0.8) - (y - own.y < 0.2);
    for (int i = 0; i < 4; i++) {
        if ((i & 1 && !across) || (i & 2 && !down))
            continue;
        clv_vec3 cell = clv_add(own, (clv_vec3){i & 1 ? across : 0, i & 2 ? down : 0, 0});
        *point = clv_number_find(&mosaic->cells, clv_point_key(cell));
        if (*point != CLV_NONE)
            return true;
    }
    clv_context *context = mosaic->figure->context;
    return clv_number(context, &mosaic->cells, clv_point_key(own), point) &&
           clv_array_push(context, &mosaic->points, (clv_vec3){at.x, at.y, 0});
}

// A sliver is left out, so that the stones on either side of it meet.
static bool add_stone(clv_mosaic *mosaic, const clv_scrap *scrap, uint32_t group)
{
    const clv_figure *figure = mosaic->figure;
    const clv_vec3 *corners = figure->peeled.corners.items + scrap->first_corner;
    clv_box box = clv_flat_box(corners, scrap->corner_count);
    if (clv_flat_area(corners, scrap->corner_count) <
        clv_flat_distance(box.min, box.max) * CLV_WELD / 4)
        return true;
    uint32_t points[CLV_FLAT_CORNERS];
    for (uint32_t i = 0; i < scrap->corner_count; i++)
        if (!clv_mosaic_point(mosaic, corners[i], &points[i]))
            return false;
    clv_stone stone = {&figure->sketch.faces.items[scrap->face],
                       scrap->level,
                       group,
                       0,
                       (uint32_t)mosaic->sides.count,
                       0};
    for (uint32_t i = 0; i < scrap->corner_count; i++) {
        clv_stone_side side = {points[i], points[(i + 1) % scrap->corner_count], CLV_NONE};
        if (side.from != side.to && !clv_array_push(figure->context, &mosaic->sides, side))
            return false;
    }
    stone.side_count = (uint32_t)mosaic->sides.count - stone.first_side;
    if (stone.side_count < 3) {
        mosaic->sides.count = stone.first_side;
        return true;
    }
    if (mosaic->stones.count) {
        const clv_stone *last = &mosaic->stones.items[mosaic->stones.count - 1];
        stone.path = last->path + (last->group != group || last->face->color != stone.face->color);
    }
    return clv_array_push(figure->context, &mosaic->stones, stone);
}

// By group, and within that by colour.
static bool add_stones(clv_mosaic *mosaic)
{
    const clv_figure *figure = mosaic->figure;
    const clv_scrap *scraps = figure->peeled.scraps.items;
    uint64_t *pairs = clv_alloc(figure->context, figure->peeled.scraps.count, 2 * sizeof *pairs);
    if (!pairs)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < figure->peeled.scraps.count; i++)
        if (figure->sketch.faces.items[scraps[i].face].kind == CLV_FACE_SURFACE)
            pairs[count++] = clv_keyed(figure->sketch.faces.items[scraps[i].face].color, i);
    clv_sort_keyed(pairs, pairs + count, count);
    for (size_t i = 0; i < count; i++)
        pairs[i] = clv_keyed(group_of(figure, &scraps[(uint32_t)pairs[i]]), (uint32_t)pairs[i]);
    clv_sort_keyed(pairs, pairs + count, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_stone(mosaic, &scraps[(uint32_t)pairs[i]], (uint32_t)(pairs[i] >> 32));
    clv_free(figure->context, pairs);
    return ok;
}

// Finding what lies across each side --------------------------------------------------------------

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

// Fills in `across`, splitting sides at T-junctions.
static bool link_cells(clv_mosaic *mosaic)
{
    return match_sides(mosaic, false) && close_junctions(mosaic) && match_sides(mosaic, true) &&
           bridge_cracks(mosaic);
}

bool clv_mosaic_lay(clv_mosaic *mosaic, const clv_figure *figure)
{
    *mosaic = (clv_mosaic){.figure = figure};
    return add_stones(mosaic) && (figure->is_stacked || link_cells(mosaic));
}

clv_box clv_mosaic_box(const clv_mosaic *mosaic, const clv_stone *stone)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < stone->side_count; i++)
        box = clv_box_include(
            box, mosaic->points.items[mosaic->sides.items[stone->first_side + i].from]);
    return box;
}

clv_plane clv_mosaic_inset(const clv_mosaic *mosaic, const clv_stone_side *side, double inset)
{
    clv_vec3 from = mosaic->points.items[side->from], to = mosaic->points.items[side->to];
    for (int i = 0; i < 4; i++) {
        clv_plane border = clv_flat_border(&mosaic->figure->sketch.shot->lens, i, -CLV_WELD);
        if (clv_plane_distance(border, from) < 0 && clv_plane_distance(border, to) < 0)
            return clv_flat_inset(border, -2 * CLV_WELD);
    }
    return clv_flat_inset(clv_flat_line(from, to), inset);
}

void clv_mosaic_free(clv_mosaic *mosaic)
{
    clv_context *context = mosaic->figure->context;
    clv_numbering_free(context, &mosaic->cells);
    clv_array_free(context, &mosaic->points);
    clv_array_free(context, &mosaic->stones);
    clv_array_free(context, &mosaic->sides);
}
