#include "vector/planar_map.h"

#include "base/sort.h"

// A group's key, from its high bits down: the depth layer, falling; whether it is opaque; its
// blend; and its alpha, or 0 where that varies from face to face.
enum {
    MAX_LAYER = CLV_MOST_DEPTH_LAYERS - 1,
    LAYER_SHIFT = 11,
    OPAQUE_SHIFT = 10,
    BLEND_SHIFT = 8
};

static uint32_t group_of(const clv_visibility *visibility, const clv_face_fragment *fragment)
{
    const clv_face *face = &visibility->scene.faces.items[fragment->face];
    if (face->opaque && !visibility->is_depth_sorted && !visibility->hides_translucent[face->item])
        return 0;
    const clv_shading *shading = &visibility->scene.snapshot->shadings.items[face->shading];
    uint32_t stage = (1 + MAX_LAYER - CLV_MIN(fragment->depth_layer, MAX_LAYER)) << LAYER_SHIFT;
    if (face->opaque)
        return stage | 1 << OPAQUE_SHIFT;
    return stage | shading->blend << BLEND_SHIFT |
           (shading->alpha == CLV_ALPHA_IGNORE ? face->color >> 24 : 0);
}

bool clv_planar_map_weld(clv_planar_map *map, clv_vec3 at, uint32_t *point)
{
    // Off the whole numbers, where round coordinates would fall either way.
    double x = at.x / CLV_WELD_DISTANCE + 0.37, y = at.y / CLV_WELD_DISTANCE + 0.37;
    clv_vec3 own = {floor(x), floor(y), 0};
    // Rounding can have put its twin just over a side of the square.
    int across = (x - own.x > 0.8) - (x - own.x < 0.2),
        down = (y - own.y > 0.8) - (y - own.y < 0.2);
    for (int i = 0; i < 4; i++) {
        if ((i & 1 && !across) || (i & 2 && !down))
            continue;
        clv_vec3 neighbour = clv_add(own, (clv_vec3){i & 1 ? across : 0, i & 2 ? down : 0, 0});
        *point = clv_number_find(&map->grid, clv_point_key(neighbour));
        if (*point != CLV_NONE)
            return true;
    }
    clv_context *context = map->visibility->context;
    return clv_number(context, &map->grid, clv_point_key(own), point) &&
           clv_array_push(context, &map->points, (clv_vec3){at.x, at.y, 0});
}

// A sliver is left out, so that the cells on either side of it meet.
static bool add_cell(clv_planar_map *map, const clv_face_fragment *fragment, uint32_t group)
{
    const clv_visibility *visibility = map->visibility;
    const clv_vec3 *corners = visibility->visible.corners.items + fragment->first_corner;
    clv_box box = clv_box_of_points(corners, fragment->corner_count);
    if (clv_area2d(corners, fragment->corner_count) <
        clv_distance2d(box.min, box.max) * CLV_WELD_DISTANCE / 4)
        return true;
    uint32_t points[CLV_SCREEN_CORNERS];
    for (uint32_t i = 0; i < fragment->corner_count; i++)
        if (!clv_planar_map_weld(map, corners[i], &points[i]))
            return false;
    clv_planar_cell cell = {&visibility->scene.faces.items[fragment->face],
                            fragment->depth_layer,
                            group,
                            0,
                            (uint32_t)map->sides.count,
                            0};
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        clv_half_edge side = {points[i], points[(i + 1) % fragment->corner_count], CLV_NONE};
        if (side.from != side.to && !clv_array_push(visibility->context, &map->sides, side))
            return false;
    }
    cell.side_count = (uint32_t)map->sides.count - cell.first_side;
    if (cell.side_count < 3) {
        map->sides.count = cell.first_side;
        return true;
    }
    if (map->cells.count) {
        const clv_planar_cell *last = &map->cells.items[map->cells.count - 1];
        cell.path = last->path + (last->group != group || last->face->color != cell.face->color);
    }
    return clv_array_push(visibility->context, &map->cells, cell);
}

// By group, and within that by colour.
static bool add_cells(clv_planar_map *map)
{
    const clv_visibility *visibility = map->visibility;
    const clv_face_fragment *fragments = visibility->visible.fragments.items;
    uint64_t *pairs =
        clv_alloc(visibility->context, visibility->visible.fragments.count, 2 * sizeof *pairs);
    if (!pairs)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < visibility->visible.fragments.count; i++)
        if (visibility->scene.faces.items[fragments[i].face].kind == CLV_FACE_SURFACE)
            pairs[count++] = clv_keyed(visibility->scene.faces.items[fragments[i].face].color, i);
    clv_sort_keyed(pairs, pairs + count, count);
    for (size_t i = 0; i < count; i++)
        pairs[i] =
            clv_keyed(group_of(visibility, &fragments[(uint32_t)pairs[i]]), (uint32_t)pairs[i]);
    clv_sort_keyed(pairs, pairs + count, count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_cell(map, &fragments[(uint32_t)pairs[i]], (uint32_t)(pairs[i] >> 32));
    clv_free(visibility->context, pairs);
    return ok;
}

// Finding what lies across each side --------------------------------------------------------------

// In pixels. Real models have cracks that are too wide to weld and too narrow to see.
static const double widest_crack = 0.03;

// The opaque cells never overlap, and nor do the translucent ones of a depth layer.
static uint32_t partition_of(const clv_planar_cell *cell)
{
    return cell->face->opaque ? 0 : cell->depth_layer + 1;
}

// Finds what lies across each side that has nothing yet.
static bool match_sides(clv_planar_map *map, bool tries_opaque)
{
    clv_context *context = map->visibility->context;
    clv_numbering keys = {0};
    CLV_ARRAY(uint32_t) owners = {0};
    bool ok = true;
    for (int finding = 0; finding < 2; finding++) {
        for (uint32_t i = 0; ok && i < map->cells.count; i++) {
            const clv_planar_cell *cell = &map->cells.items[i];
            clv_half_edge *side = map->sides.items + cell->first_side;
            for (uint32_t k = 0, number; ok && k < cell->side_count; k++, side++) {
                if (side->across != CLV_NONE)
                    continue;
                if (!finding) {
                    ok = clv_number(context, &keys,
                                    (clv_key){{side->to, side->from, partition_of(cell)}},
                                    &number) &&
                         (number < owners.count || clv_array_push(context, &owners, i));
                    continue;
                }
                number =
                    clv_number_find(&keys, (clv_key){{side->from, side->to, partition_of(cell)}});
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
typedef struct open_endpoints {
    CLV_ARRAY(uint32_t) points;
    clv_bvh index;
    CLV_ARRAY(uint64_t) stops; // Those of one side, keyed by distance.
} open_endpoints;

static bool index_junctions(const clv_planar_map *map, open_endpoints *loose)
{
    clv_context *context = map->visibility->context;
    bool *listed = clv_alloc_zero(context, map->points.count, sizeof *listed);
    bool ok = listed;
    for (size_t i = 0; ok && i < 2 * map->sides.count; i++) {
        const clv_half_edge *side = &map->sides.items[i / 2];
        uint32_t point = i % 2 ? side->to : side->from;
        if (side->across == CLV_NONE && !listed[point])
            ok = listed[point] = clv_array_push(context, &loose->points, point);
    }
    clv_free(context, listed);
    clv_boxf *boxes = ok ? clv_alloc(context, loose->points.count, sizeof *boxes) : NULL;
    for (size_t i = 0; boxes && i < loose->points.count; i++) {
        clv_vec3 at = map->points.items[loose->points.items[i]];
        boxes[i] = clv_box_narrow((clv_box){at, at});
    }
    return clv_screen_bvh_build(context, boxes, (uint32_t)loose->points.count, &loose->index);
}

// Lists the points within a side, in order from its start.
static bool find_stops(const clv_planar_map *map, open_endpoints *loose, clv_half_edge side)
{
    clv_context *context = map->visibility->context;
    const clv_vec3 ends[2] = {map->points.items[side.from], map->points.items[side.to]};
    clv_vec3 step = clv_sub(ends[1], ends[0]);
    clv_screen_query query;
    clv_screen_query_segment(&query, &loose->index, ends, 2 * CLV_WELD_DISTANCE, -INFINITY);
    for (uint32_t found; clv_screen_query_next(&query, &found);) {
        uint32_t point = loose->points.items[found];
        double share =
            clv_dot(clv_sub(map->points.items[point], ends[0]), step) / clv_dot(step, step);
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

static bool add_split_side(clv_planar_map *map, open_endpoints *loose, clv_half_edge side)
{
    loose->stops.count = 0;
    if (side.across == CLV_NONE && !find_stops(map, loose, side))
        return false;
    for (size_t i = 0; i <= loose->stops.count; i++) {
        clv_half_edge part = side;
        part.to = side.from = i < loose->stops.count ? (uint32_t)loose->stops.items[i] : side.to;
        if (!clv_array_push(map->visibility->context, &map->sides, part))
            return false;
    }
    return map->sides.count < CLV_NONE;
}

static bool close_junctions(clv_planar_map *map)
{
    clv_context *context = map->visibility->context;
    open_endpoints loose = {0};
    bool ok = index_junctions(map, &loose);
    clv_half_edge *whole = map->sides.items;
    memset(&map->sides, 0, sizeof map->sides);
    for (size_t i = 0; ok && i < map->cells.count; i++) {
        clv_planar_cell *cell = &map->cells.items[i];
        uint32_t first = (uint32_t)map->sides.count;
        for (uint32_t k = 0; ok && k < cell->side_count; k++)
            ok = add_split_side(map, &loose, whole[cell->first_side + k]);
        cell->first_side = first;
        cell->side_count = (uint32_t)map->sides.count - first;
    }
    clv_free(context, whole);
    clv_array_free(context, &loose.points);
    clv_array_free(context, &loose.stops);
    clv_bvh_free(&loose.index);
    return ok;
}

static bool contains(const clv_planar_map *map, const clv_planar_cell *cell, clv_vec3 point)
{
    for (uint32_t i = 0; i < cell->side_count; i++) {
        const clv_half_edge *side = &map->sides.items[cell->first_side + i];
        clv_vec3 from = map->points.items[side->from], to = map->points.items[side->to];
        // Welding can have turned a very short side any way.
        if (clv_orient2d(point, from, to) < 0 && clv_distance2d(from, to) > widest_crack)
            return false;
    }
    return true;
}

// `cells` gives the cell of each thing in `index`.
static uint32_t look_across(const clv_planar_map *map, const clv_bvh *index, const uint32_t *cells,
                            const clv_planar_cell *own, const clv_half_edge *side)
{
    clv_vec3 from = map->points.items[side->from], to = map->points.items[side->to];
    clv_vec3 beyond =
        clv_sub(clv_lerp(from, to, 0.5), clv_scale(clv_line2d(from, to).normal, widest_crack));
    clv_screen_query query;
    clv_screen_query_box(&query, index, (clv_box){beyond, beyond});
    for (uint32_t found; clv_screen_query_next(&query, &found);) {
        const clv_planar_cell *other = &map->cells.items[cells[found]];
        if (other != own && partition_of(other) == partition_of(own) &&
            contains(map, other, beyond))
            return cells[found];
    }
    return CLV_NONE;
}

static bool bridge_cracks(clv_planar_map *map)
{
    clv_context *context = map->visibility->context;
    uint32_t *loose = clv_alloc(context, map->cells.count, sizeof *loose), count = 0;
    clv_boxf *boxes = loose ? clv_alloc(context, map->cells.count, sizeof *boxes) : NULL;
    for (uint32_t i = 0; boxes && i < map->cells.count; i++) {
        const clv_planar_cell *cell = &map->cells.items[i];
        bool is_loose = false;
        for (uint32_t k = 0; k < cell->side_count; k++)
            is_loose |= map->sides.items[cell->first_side + k].across == CLV_NONE;
        if (is_loose) {
            boxes[count] = clv_box_narrow(clv_planar_cell_box(map, cell));
            loose[count++] = i;
        }
    }
    clv_bvh index;
    bool ok = clv_screen_bvh_build(context, boxes, count, &index);
    for (uint32_t i = 0; ok && i < count; i++) {
        const clv_planar_cell *cell = &map->cells.items[loose[i]];
        clv_half_edge *side = map->sides.items + cell->first_side;
        for (uint32_t k = 0; k < cell->side_count; k++, side++)
            if (side->across == CLV_NONE)
                side->across = look_across(map, &index, loose, cell, side);
    }
    clv_bvh_free(&index);
    clv_free(context, loose);
    return ok;
}

// Fills in `across`, splitting sides at T-junctions.
static bool link_cells(clv_planar_map *map)
{
    return match_sides(map, false) && close_junctions(map) && match_sides(map, true) &&
           bridge_cracks(map);
}

bool clv_planar_map_build(clv_planar_map *map, const clv_visibility *visibility)
{
    *map = (clv_planar_map){.visibility = visibility};
    return add_cells(map) && (visibility->is_depth_sorted || link_cells(map));
}

clv_box clv_planar_cell_box(const clv_planar_map *map, const clv_planar_cell *cell)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < cell->side_count; i++)
        box = clv_box_include(box, map->points.items[map->sides.items[cell->first_side + i].from]);
    return box;
}

clv_plane clv_half_edge_inset(const clv_planar_map *map, const clv_half_edge *side, double inset)
{
    clv_vec3 from = map->points.items[side->from], to = map->points.items[side->to];
    for (int i = 0; i < 4; i++) {
        clv_plane border =
            clv_screen_border(&map->visibility->scene.camera_pass->frustum, i, -CLV_WELD_DISTANCE);
        if (clv_plane_distance(border, from) < 0 && clv_plane_distance(border, to) < 0)
            return clv_line2d_inset(border, -2 * CLV_WELD_DISTANCE);
    }
    return clv_line2d_inset(clv_line2d(from, to), inset);
}

void clv_planar_map_free(clv_planar_map *map)
{
    clv_context *context = map->visibility->context;
    clv_numbering_free(context, &map->grid);
    clv_array_free(context, &map->points);
    clv_array_free(context, &map->cells);
    clv_array_free(context, &map->sides);
}
