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

bool clv_mosaic_lay(clv_mosaic *mosaic, const clv_figure *figure)
{
    *mosaic = (clv_mosaic){.figure = figure};
    return add_stones(mosaic) && (figure->is_stacked || clv_mosaic_join(mosaic));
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
