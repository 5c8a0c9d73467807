// Finding the void round a map, and removing the faces that point into it.
//
// As in the games' compilers, the void floods through the portals between cells that no brush
// fills. If it reaches an entity the map leaks, and has no outside.
#include "base/disjoint_sets.h"
#include "import/map/map.h"

enum { BUDGET_A_FACE = 4096, LEAST_BUDGET = 1 << 20 };

// In world units. A gap between brushes that is narrower than the first is no leak. A face is cut
// only by a plane that it crosses by the second, which is more, so that it is not lost in a gap.
static const double narrowest_gap = 0.02, least_overhang = 0.05, rounding = 2e-3;

typedef struct cell_record {
    clv_vec3 sum; // Of the centres of its portals.
    uint32_t portals;
    bool is_wide; // Some portal is.
} cell_record;

typedef struct flood {
    clv_map *map;
    clv_cells *cells;
    cell_record *records;
    uint32_t *regions;                   // Disjoint sets of the cells that open into each other.
    CLV_ARRAY(uint64_t) portals;         // Pairs of cells.
    clv_plane path[CLV_MOST_CELL_DEPTH]; // They face out of the node in hand.
} flood;

static clv_vec3 centre_of(clv_winding winding)
{
    clv_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < winding.count; i++)
        sum = clv_add(sum, winding.corners[i]);
    return clv_scale(sum, 1.0 / winding.count);
}

static const clv_plane *plane_of(const clv_map *map, const clv_solid *solid, uint32_t facet)
{
    uint32_t side = map->shapes.facets.items[solid->first_facet + facet].side;
    return &map->document.sides.items[solid->brush->first_side + side].plane;
}

// Portals ----------------------------------------------------------------------------------------

static bool add_portal(flood *self, clv_winding portal, const uint32_t cells[2])
{
    bool is_wide = clv_length(clv_winding_area(portal)) >
                   narrowest_gap * clv_box_diagonal(clv_winding_box(portal));
    clv_vec3 centre = centre_of(portal);
    for (int side = 0; side < 2; side++) {
        cell_record *record = &self->records[cells[side]];
        record->sum = clv_add(record->sum, centre);
        record->portals++;
        record->is_wide |= is_wide;
    }
    return !is_wide || clv_array_push(self->cells->context, &self->portals,
                                      (uint64_t)cells[0] << 32 | cells[1]);
}

// Sends a piece of a node's plane down its front subtree, and each part of that down the back one.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than twice CLV_MOST_CELL_DEPTH.
static bool find_portals(flood *self, clv_cell_piece piece, clv_vec3 normal, int32_t front,
                         int32_t back)
{
    clv_cells *cells = self->cells;
    if (!piece.count || cells->budget < 0)
        return true;
    if (front < 0 && back < 0)
        return add_portal(self, clv_cell_winding(cells, piece),
                          (const uint32_t[]){(uint32_t)(-1 - front), (uint32_t)(-1 - back)});
    const clv_cell_node *node = &cells->nodes.items[front >= 0 ? front : back];
    size_t corner_count = cells->corners.count;
    clv_cell_piece parts[2];
    bool ok = clv_cells_split(cells, piece, node->plane, clv_scale(normal, front >= 0 ? 1 : -1),
                              CLV_POLYHEDRON_EPSILON, parts);
    for (int side = 0; ok && side < 2; side++)
        ok = find_portals(self, parts[side], normal, front >= 0 ? node->children[side] : front,
                          front >= 0 ? back : node->children[side]);
    cells->corners.count = corner_count;
    return ok;
}

// The part of a plane that lies in the node in hand.
static bool section_of(flood *self, clv_plane plane, int depth, clv_cell_piece *piece)
{
    clv_cells *cells = self->cells;
    clv_vec3 centre = clv_box_centre(cells->box);
    centre = clv_sub(centre, clv_scale(plane.normal, clv_plane_distance(plane, centre)));
    clv_vec3 aside = fabs(plane.normal.z) < 0.9 ? (clv_vec3){0, 0, 1} : (clv_vec3){1, 0, 0};
    clv_vec3 u =
        clv_scale(clv_normalize(clv_cross(aside, plane.normal)), clv_box_diagonal(cells->box));
    clv_vec3 v = clv_cross(plane.normal, u);
    const clv_vec3 square[4] = {clv_add(centre, u), clv_add(centre, v), clv_sub(centre, u),
                                clv_sub(centre, v)};
    cells->corners.count = 0;
    bool ok = clv_cells_push(cells, (clv_winding){square, 4}, piece);
    while (ok && depth-- && piece->count) {
        clv_cell_piece parts[2];
        ok = clv_cells_split(cells, *piece, self->path[depth], self->path[depth].normal,
                             CLV_POLYHEDRON_EPSILON, parts);
        *piece = ok ? parts[1] : *piece;
    }
    return ok;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MOST_CELL_DEPTH.
static bool connect_cells(flood *self, int32_t child, int depth)
{
    if (child < 0 || self->cells->budget < 0)
        return true;
    const clv_cell_node *node = &self->cells->nodes.items[child];
    clv_cell_piece piece;
    bool ok = section_of(self, node->plane, depth, &piece) &&
              find_portals(self, piece, node->plane.normal, node->children[0], node->children[1]);
    for (int side = 0; ok && side < 2; side++) {
        self->path[depth] = side ? node->plane : clv_plane_flip(node->plane);
        ok = connect_cells(self, node->children[side], depth + 1);
    }
    return ok;
}

// The flood --------------------------------------------------------------------------------------

static void fill_cell(const flood *self, const clv_solid *solid, uint32_t cell)
{
    const cell_record *record = &self->records[cell];
    if (!cell || !record->portals)
        return;
    clv_vec3 centre = clv_scale(record->sum, 1.0 / record->portals);
    double height = -INFINITY;
    for (uint32_t i = 0; i < solid->facet_count && height < narrowest_gap / 2;
         i++, self->cells->budget--)
        height = fmax(height, clv_plane_distance(*plane_of(self->map, solid, i), centre));
    uint8_t *kind = &self->map->cell_kinds[cell];
    if (height < -rounding && solid->contents != CLV_MAP_CONTENTS_CUTOUT)
        *kind = CLV_CELL_SOLID;
    else if (height < narrowest_gap / 2 && *kind == CLV_CELL_OPEN)
        *kind = CLV_CELL_SEAL;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MOST_CELL_DEPTH.
static void fill_cells(const flood *self, const clv_solid *solid, int32_t child)
{
    if (child < 0) {
        fill_cell(self, solid, (uint32_t)(-1 - child));
        return;
    }
    const clv_cell_node *node = &self->cells->nodes.items[child];
    clv_vec3 half_size = clv_scale(clv_sub(solid->box.max, solid->box.min), 0.5);
    double height = clv_plane_distance(node->plane, clv_box_centre(solid->box));
    double reach = clv_reach_along(node->plane.normal, half_size) + narrowest_gap;
    if (--self->cells->budget >= 0 && height + reach > 0)
        fill_cells(self, solid, node->children[0]);
    if (self->cells->budget >= 0 && height - reach < 0)
        fill_cells(self, solid, node->children[1]);
}

static void spread_void(const flood *self)
{
    const clv_map *map = self->map;
    uint8_t *kinds = map->cell_kinds;
    for (uint32_t cell = 0; cell < self->cells->count; cell++) {
        self->regions[cell] = cell;
        kinds[cell] = self->records[cell].is_wide ? CLV_CELL_OPEN : CLV_CELL_SEAL;
    }
    for (size_t i = 0; i < map->solids.count; i++)
        if (map->solids.items[i].seals)
            fill_cells(self, &map->solids.items[i], 0);
    for (size_t i = 0; i < self->portals.count; i++) {
        uint32_t a = (uint32_t)(self->portals.items[i] >> 32), b = (uint32_t)self->portals.items[i];
        if (kinds[a] == CLV_CELL_OPEN && kinds[b] == CLV_CELL_OPEN)
            clv_sets_unite(self->regions, a, b);
    }
    for (uint32_t cell = 0; cell < self->cells->count; cell++)
        if (clv_set_root(self->regions, cell) == 0)
            kinds[cell] = CLV_CELL_VOID;
}

static bool divide_space(flood *self)
{
    clv_map *map = self->map;
    clv_cells *cells = self->cells;
    for (const clv_solid *solid = map->solids.items; solid != map->solids.items + map->solids.count;
         solid++)
        for (uint32_t i = 0; solid->seals && i < solid->facet_count; i++) {
            clv_facet facet = map->shapes.facets.items[solid->first_facet + i];
            clv_cell_face face = {.plane = plane_of(map, solid, i)};
            if (!clv_cells_push(cells, clv_facet_winding(&map->shapes, facet), &face.piece) ||
                !clv_array_push(cells->context, &cells->faces, face))
                return false;
        }
    if (!cells->faces.count)
        return true;
    cells->budget = LEAST_BUDGET + BUDGET_A_FACE * (int64_t)cells->faces.count;
    if (!clv_cells_build(cells))
        return false;
    self->records = clv_alloc_zero(cells->context, cells->count, sizeof *self->records);
    self->regions = clv_alloc(cells->context, cells->count, sizeof *self->regions);
    map->cell_kinds = clv_alloc(cells->context, cells->count, 1);
    if (!self->records || !self->regions || !map->cell_kinds || !connect_cells(self, 0, 0))
        return false;
    spread_void(self);
    return true;
}

// Entities ---------------------------------------------------------------------------------------

// Editors leave an origin of zero on what has none.
static bool find_place(const clv_map *map, uint32_t entity, clv_vec3 *origin)
{
    return clv_map_vector(&map->document, entity, "origin", origin) && clv_length(*origin) > 0 &&
           entity != map->world && !map->document.entities.items[entity].has_shapes &&
           clv_map_number(&map->document, entity, "_nofill", 0) <= 0;
}

// What stands on a floor is above it.
static clv_cell_kind kind_at(const clv_map *map, clv_vec3 point)
{
    int32_t child = 0;
    point.z += narrowest_gap;
    while (map->cell_kinds && child >= 0) {
        const clv_cell_node *node = &map->cells.nodes.items[child];
        child = node->children[clv_plane_distance(node->plane, point) < 0];
    }
    return map->cell_kinds ? map->cell_kinds[-1 - child] : CLV_CELL_VOID;
}

static bool check_entities(clv_map *map)
{
    for (uint32_t entity = 0; entity < map->document.entities.count; entity++) {
        clv_vec3 origin;
        clv_cell_kind kind =
            find_place(map, entity, &origin) ? kind_at(map, origin) : CLV_CELL_SOLID;
        map->is_sealed |= kind == CLV_CELL_OPEN;
        if (kind != CLV_CELL_VOID)
            continue;
        map->is_sealed = false;
        return clv_load_warn(
            map->load, CLV_WARN_LEAK,
            "line %u: the map leaks, and keeps its outside: the void reaches entity "
            "%u, %.64s at %.64s",
            map->document.entities.items[entity].line, entity,
            clv_map_text(&map->document, entity, "classname"),
            clv_map_text(&map->document, entity, "origin"));
    }
    return true;
}

bool clv_map_find_outside(clv_map *map)
{
    bool is_occupied = false;
    clv_vec3 origin;
    for (uint32_t entity = 0; !is_occupied && entity < map->document.entities.count; entity++)
        is_occupied = find_place(map, entity, &origin);
    if (map->load->def->outside || !is_occupied || !map->solids.count)
        return true;
    clv_context *context = map->load->context;
    flood *self = clv_alloc_zero(context, 1, sizeof *self);
    if (!self)
        return clv_fail_memory(map->load->error);
    self->map = map;
    self->cells = &map->cells;
    bool ok = divide_space(self) || clv_fail_memory(map->load->error);
    clv_free(context, self->records);
    clv_free(context, self->regions);
    clv_array_free(context, &self->portals);
    clv_free(context, self);
    return ok && (map->cells.budget >= 0
                      ? check_entities(map)
                      : clv_load_warn(map->load, CLV_WARN_HEAVY_OVERLAP,
                                      "so many brushes cross that the map keeps its outside"));
}

// Faces ------------------------------------------------------------------------------------------

typedef struct face_filter {
    clv_map *map;
    clv_vec3 normal;
    clv_polyhedron *kept;
    double areas[CLV_CELL_KINDS]; // Twice those of the face's parts in each kind of cell.
} face_filter;

// Keeps the parts that face inwards. If that is all, it leaves it to the caller to keep the whole.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MOST_CELL_DEPTH.
static bool filter_piece(face_filter *self, clv_cell_piece piece, int32_t child, bool *is_whole)
{
    clv_cells *cells = &self->map->cells;
    *is_whole = true;
    if (!piece.count || cells->budget < 0)
        return true;
    if (child < 0) {
        clv_cell_kind kind = self->map->cell_kinds[-1 - child];
        self->areas[kind] += clv_length(clv_winding_area(clv_cell_winding(cells, piece)));
        *is_whole = kind == CLV_CELL_OPEN || kind == CLV_CELL_SEAL;
        return true;
    }
    const clv_cell_node *node = &cells->nodes.items[child];
    size_t corner_count = cells->corners.count;
    clv_cell_piece parts[2];
    bool are_whole[2];
    if (!clv_cells_split(cells, piece, node->plane, self->normal, least_overhang, parts) ||
        !filter_piece(self, parts[0], node->children[0], &are_whole[0]) ||
        !filter_piece(self, parts[1], node->children[1], &are_whole[1]))
        return false;
    *is_whole = are_whole[0] && are_whole[1];
    for (int side = 0; side < 2 && !*is_whole; side++)
        if (are_whole[side] && parts[side].count &&
            !clv_polyhedron_add_facet(cells->context, self->kept,
                                      clv_cell_winding(cells, parts[side])))
            return false;
    cells->corners.count = corner_count;
    return true;
}

bool clv_map_keep_inside(clv_map *map, clv_winding face, clv_vec3 normal, clv_polyhedron *kept)
{
    const double sliver = 2; // Not worth cutting a face for.
    face_filter self = {map, normal, kept, {0}};
    size_t facet_count = kept->facets.count, corner_count = kept->corners.count;
    clv_cell_piece piece;
    bool is_whole;
    map->cells.corners.count = 0;
    if (!clv_cells_push(&map->cells, face, &piece) || !filter_piece(&self, piece, 0, &is_whole))
        return false;
    const double *areas = self.areas;
    bool shows =
        areas[CLV_CELL_OPEN] > 0 || (areas[CLV_CELL_SEAL] > 0 && areas[CLV_CELL_VOID] == 0);
    if (shows && areas[CLV_CELL_VOID] + areas[CLV_CELL_SOLID] > sliver)
        return true;
    kept->facets.count = facet_count;
    kept->corners.count = corner_count;
    return !(shows || map->cells.budget < 0) ||
           clv_polyhedron_add_facet(map->load->context, kept, face);
}
