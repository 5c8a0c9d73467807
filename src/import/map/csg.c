// Constructive solid geometry: turns brushes into polyhedra, and removes the parts of faces that
// other brushes hide.
//
// A face is cut by the brush that covers most of it. What lies inside is dropped, and each piece
// that is left faces the remaining brushes on its own, so a floor under many pillars is divided
// as by a tree and not into slivers.
#include "geometry/bvh.h"
#include "import/map/map.h"

// Solids -----------------------------------------------------------------------------------------

static bool copy_shape(clv_map *map, const clv_polyhedron *shape)
{
    uint32_t first_corner = (uint32_t)map->shapes.corners.count;
    for (size_t i = 0; i < shape->facets.count; i++) {
        clv_facet facet = shape->facets.items[i];
        facet.first_corner += first_corner;
        if (!clv_map_push(map, shapes.facets, facet))
            return false;
    }
    return clv_winding_append(map->load->context, clv_winding_from(&shape->corners, 0),
                              &map->shapes.corners) ||
           clv_fail_memory(map->load->error);
}

// A brush has the contents of its least solid face, since its inside can be seen through that.
static bool add_solid(clv_map *map, const clv_map_brush *brush, const clv_polyhedron *shape)
{
    clv_solid solid = {.brush = brush,
                       .model = map->properties[brush->place.entity].model,
                       .contents = CLV_MAP_CONTENTS_SOLID,
                       .first_facet = (uint32_t)map->shapes.facets.count,
                       .facet_count = (uint32_t)shape->facets.count,
                       .box = clv_winding_box(clv_winding_from(&shape->corners, 0))};
    const clv_entity_properties *properties = &map->properties[brush->place.entity];
    clv_tool_kind tool = CLV_TOOL_WALL;
    bool is_visible = false, is_passable = properties->is_passable,
         is_detail = !properties->is_structural;
    for (size_t i = 0; i < shape->facets.count; i++) {
        uint32_t index = brush->first_side + shape->facets.items[i].side;
        const clv_map_side *side = &map->document.sides.items[index];
        clv_map_surface *surface = &map->side_surfaces[index];
        if (!clv_map_surface_of(map, brush->place.entity, side, surface))
            return false;
        solid.contents = CLV_MIN(solid.contents, surface->contents);
        is_visible |= surface->texture != CLV_NONE;
        is_passable |= surface->texture != CLV_NONE && surface->is_passable;
        is_detail |= side->contents & CLV_Q2_DETAIL;
        clv_tool_kind own =
            surface->texture == CLV_NONE ? clv_map_tool_kind(map, side) : CLV_TOOL_WALL;
        tool = CLV_MAX(tool, own);
    }
    bool is_liquid = clv_is_liquid(solid.contents);
    bool is_wall = !is_liquid && (is_visible || tool == CLV_TOOL_WALL);
    solid.hides = is_visible || is_liquid;
    solid.stops_walkers = !is_liquid && !is_passable && (is_wall || tool == CLV_TOOL_CLIP);
    solid.seals = is_wall && !is_passable && !is_detail &&
                  (solid.contents == CLV_MAP_CONTENTS_SOLID ||
                   (solid.contents == CLV_MAP_CONTENTS_CUTOUT && map->game != CLV_GAME_QUAKE_3));
    solid.stops_light = is_wall && tool == CLV_TOOL_WALL && properties->casts_shadows &&
                        !(properties->light_flags & CLV_SURFACE_SHADOWS_SELF) &&
                        properties->light_options.channels & CLV_USUAL_CHANNEL &&
                        solid.contents == properties->contents;
    return !(solid.hides || solid.stops_walkers || solid.stops_light) ||
           (copy_shape(map, shape) && clv_map_push(map, solids, solid));
}

static bool read_brush(clv_map *map, clv_polyhedron_builder *builder, const clv_map_brush *brush)
{
    if (map->properties[brush->place.entity].is_hidden)
        return true;
    const clv_map_side *sides =
        brush->side_count ? &map->document.sides.items[brush->first_side] : NULL;
    const char *fault;
    if (!clv_polyhedron_from_planes(map->load->context, builder, sides, brush->side_count, &fault))
        return clv_fail_memory(map->load->error);
    return fault ? clv_map_warn_skipped(map->load, brush->place, fault)
                 : add_solid(map, brush, &builder->shape);
}

bool clv_map_make_solids(clv_map *map)
{
    clv_context *context = map->load->context;
    map->side_surfaces = clv_alloc(context, map->document.sides.count, sizeof *map->side_surfaces);
    bool ok = map->side_surfaces || clv_fail_memory(map->load->error);
    clv_polyhedron_builder builder = {0};
    for (size_t i = 0; ok && i < map->document.brushes.count; i++)
        ok = read_brush(map, &builder, &map->document.brushes.items[i]);
    clv_polyhedron_builder_free(context, &builder);
    return ok;
}

// Polygons from what is left of a face -----------------------------------------------------------

// Finding islands takes quadratic time, and it only improves the light.
enum { MOST_PIECES_TO_GROUP = 256 };

// Charts lie on one grid that is fixed to the world, so faces in a plane agree where they meet.
static bool add_piece(clv_map *map, uint32_t index, clv_texture_axes projection, clv_winding piece)
{
    const clv_map_side *side = &map->document.sides.items[index];
    bool emits = side->flags & CLV_Q2_EMITS && map->game != CLV_GAME_QUAKE_3;
    clv_map_polygon polygon = {map->side_surfaces[index], (uint32_t)map->vertices.count,
                               piece.count, clv_narrow(side->plane.normal),
                               emits ? side->value : 0};
    int across, up;
    clv_dominant_axes(side->plane.normal, &across, &up);
    for (uint32_t i = 0; i < piece.count; i++) {
        clv_vec3 at = piece.corners[i];
        clv_map_vertex vertex = {at,
                                 {(float)clv_plane_distance(projection.u, at),
                                  (float)clv_plane_distance(projection.v, at)},
                                 {clv_component(at, across), clv_component(at, up)}};
        if (!clv_map_push(map, vertices, vertex))
            return false;
    }
    return clv_map_push(map, polygons, polygon);
}

// Moves the pieces that touch piece `index` to `end`, and returns the new end.
static size_t gather_neighbours(clv_polyhedron *pieces, size_t index, size_t end)
{
    clv_facet *facets = pieces->facets.items;
    clv_box reach = clv_box_grow(clv_winding_box(clv_facet_winding(pieces, facets[index])), 0.125);
    for (size_t other = end; other < pieces->facets.count; other++) {
        clv_facet facet = facets[other];
        if (clv_boxes_meet(reach, clv_winding_box(clv_facet_winding(pieces, facet)))) {
            facets[other] = facets[end];
            facets[end++] = facet;
        }
    }
    return end;
}

// Each island of a face has its own chart, so that no light seeps under the wall that parts them.
static bool add_face(clv_map *map, uint32_t side, clv_polyhedron *pieces)
{
    size_t count = pieces->facets.count;
    if (!count)
        return true;
    clv_texture_axes projection =
        clv_map_projection(map, &map->side_surfaces[side],
                           map->document.sides.items[side].projection, pieces->corners.items[0]);
    for (size_t next = 0; next < count;) {
        clv_chart chart = {(uint32_t)map->vertices.count, 0};
        for (size_t end = count > MOST_PIECES_TO_GROUP ? count : next + 1; next < end; next++) {
            end = gather_neighbours(pieces, next, end);
            clv_winding piece = clv_facet_winding(pieces, pieces->facets.items[next]);
            if (!add_piece(map, side, projection, piece))
                return false;
            chart.vertex_count += piece.count;
        }
        if (map->side_surfaces[side].bake_flags & CLV_SURFACE_LIT &&
            !clv_map_push(map, charts, chart))
            return false;
    }
    return true;
}

// Clipping faces against solids ------------------------------------------------------------------

enum { LEAF_SOLIDS = 4 };

// In tests of a piece against a brush. Only a heap of brushes in one place can use it up.
enum { BUDGET_A_FACE = 1024, LEAST_BUDGET = 1 << 23 };

// Of the map's diagonal. It is small enough that closing the T-junctions heals any gap this wide.
static const double relative_epsilon = 2e-7;

// A piece that is still to be clipped, and the solids that may hide some of it.
typedef struct clip_task {
    uint32_t first_corner, first_occluder, occluder_count;
} clip_task;

typedef struct csg_state {
    clv_map *map;
    clv_context *context;
    clv_bvh hierarchy;
    double epsilon;
    int64_t budget_left;

    const clv_solid *owner; // Of the face.
    clv_plane plane;
    CLV_ARRAY(clip_task) tasks; // A stack, as are the next two.
    clv_points corners;
    CLV_ARRAY(uint32_t) occluders;
    clv_points piece, inside, spare;
    clv_polyhedron drawn, *kept; // The second is where the face's pieces go.
} csg_state;

static bool can_hide(const csg_state *self, const clv_solid *occluder)
{
    const clv_solid *owner = self->owner;
    if (!occluder->hides)
        return false;
    if (occluder->model != owner->model)
        return occluder->model == CLV_NONE && occluder->contents == CLV_MAP_CONTENTS_SOLID &&
               !self->map->properties[owner->model].moves;
    if (occluder == owner || occluder->contents == CLV_MAP_CONTENTS_CUTOUT)
        return false;
    return occluder->contents == CLV_MAP_CONTENTS_SOLID || occluder->contents == owner->contents ||
           (clv_is_liquid(owner->contents) && occluder->contents > owner->contents);
}

// Of two faces in one plane that face the same way, whether the occluder's is the one to draw.
static bool wins_coplanar_tie(const csg_state *self, const clv_solid *occluder, uint32_t side)
{
    return self->map->side_surfaces[side].texture != CLV_NONE &&
           occluder->model == self->owner->model &&
           (occluder->contents != self->owner->contents || occluder > self->owner);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static bool gather_occluders(csg_state *self, uint32_t index, clv_box box)
{
    const clv_bvh_node *cluster = &self->hierarchy.nodes.items[index];
    if (!clv_boxes_meet(box, clv_box_widen(cluster->box)))
        return true;
    if (cluster->count > LEAF_SOLIDS)
        return gather_occluders(self, index + 1, box) &&
               gather_occluders(self, cluster->second_child, box);
    self->budget_left -= cluster->count;
    for (uint32_t i = 0; i < cluster->count; i++) {
        uint32_t occluder = self->hierarchy.order[cluster->first + i];
        if (can_hide(self, &self->map->solids.items[occluder]) &&
            !clv_array_push(self->context, &self->occluders, occluder))
            return false;
    }
    return true;
}

// Mostly how much of the piece's box a solid's covers. Among equals, the most central is best.
static double overlap_score(const csg_state *self, clv_box piece, clv_box solid)
{
    clv_box shared = {{CLV_MAX(piece.min.x, solid.min.x), CLV_MAX(piece.min.y, solid.min.y),
                       CLV_MAX(piece.min.z, solid.min.z)},
                      {CLV_MIN(piece.max.x, solid.max.x), CLV_MIN(piece.max.y, solid.max.y),
                       CLV_MIN(piece.max.z, solid.max.z)}};
    clv_vec3 size = clv_sub(shared.max, shared.min), normal = self->plane.normal;
    double area = fabs(normal.x) * size.y * size.z + fabs(normal.y) * size.z * size.x +
                  fabs(normal.z) * size.x * size.y;
    return area - 1e-3 * clv_length(clv_sub(clv_box_centre(piece), clv_box_centre(shared)));
}

// Removes the best of the occluders from `first` on, and returns it.
static const clv_solid *take_occluder(csg_state *self, size_t first, clv_box piece)
{
    const clv_solid *solids = self->map->solids.items;
    uint32_t *occluders = self->occluders.items;
    size_t best = first;
    double best_score = -INFINITY;
    for (size_t i = first; i < self->occluders.count; i++) {
        double score = overlap_score(self, piece, solids[occluders[i]].box);
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    self->budget_left -= (int64_t)(self->occluders.count - first);
    const clv_solid *occluder = &solids[occluders[best]];
    occluders[best] = occluders[--self->occluders.count];
    return occluder;
}

static const clv_map_side *side_of(const csg_state *self, const clv_solid *solid, uint32_t facet,
                                   uint32_t *index)
{
    *index =
        solid->brush->first_side + self->map->shapes.facets.items[solid->first_facet + facet].side;
    return &self->map->document.sides.items[*index];
}

// A quick test that most neighbours fail, since they only touch the piece's edge.
static bool may_overlap(const csg_state *self, const clv_solid *occluder, clv_box box)
{
    if (!clv_boxes_meet(box, occluder->box))
        return false;
    clv_winding piece = clv_winding_from(&self->piece, 0);
    for (uint32_t i = 0, index; i < occluder->facet_count; i++)
        if (clv_winding_sides(piece, side_of(self, occluder, i, &index)->plane, self->epsilon) ==
            CLV_IN_FRONT)
            return false;
    return true;
}

// Makes a task of what lies in front of the plane, and leaves the rest `inside`.
static bool split_off(csg_state *self, clv_plane plane, size_t first_occluder)
{
    clip_task outside = {(uint32_t)self->corners.count, (uint32_t)first_occluder,
                         (uint32_t)(self->occluders.count - first_occluder)};
    clv_points whole = self->inside;
    self->inside = self->spare;
    self->spare = whole;
    self->inside.count = 0;
    clv_winding winding = clv_winding_from(&whole, 0);
    return clv_array_push(self->context, &self->tasks, outside) &&
           clv_winding_clip(self->context, winding, clv_plane_flip(plane), self->epsilon,
                            &self->corners) &&
           clv_winding_clip(self->context, winding, plane, self->epsilon, &self->inside);
}

// Replaces the piece by tasks for its parts outside the occluder, unless it turns out to `miss`.
//
// Planes that are nearly the face's own come last. Two such faces then judge each other on the
// same overlap, and agree on whether they lie in one plane.
static bool subtract(csg_state *self, const clv_solid *occluder, size_t first_occluder, bool *miss)
{
    self->inside.count = 0;
    if (!clv_winding_append(self->context, clv_winding_from(&self->piece, 0), &self->inside))
        return false;
    *miss = false;
    uint32_t count = occluder->facet_count;
    for (uint32_t step = 0, index; step < 2 * count && !*miss; step++) {
        clv_plane plane =
            side_of(self, occluder, step < count ? step : step - count, &index)->plane;
        double alignment = clv_dot(plane.normal, self->plane.normal);
        bool is_parallel = fabs(alignment) > 0.9999;
        if (is_parallel != (step >= count))
            continue;
        int sides = clv_winding_sides(clv_winding_from(&self->inside, 0), plane, self->epsilon);
        if (!sides && is_parallel)
            *miss = alignment > 0 && !wins_coplanar_tie(self, occluder, index);
        else if (!(sides & CLV_BEHIND))
            *miss = true;
        else if (sides & CLV_IN_FRONT && !split_off(self, plane, first_occluder))
            return false;
    }
    return true;
}

// Only the world has an outside: a door may move in from it.
static bool keep_piece(csg_state *self, clv_winding piece)
{
    if (self->map->is_sealed && self->owner->model == CLV_NONE)
        return clv_map_keep_inside(self->map, piece, self->plane.normal, self->kept);
    return clv_polyhedron_add_facet(self->context, self->kept, piece);
}

static bool run_task(csg_state *self, clip_task job)
{
    self->piece.count = 0;
    if (!clv_winding_append(self->context, clv_winding_from(&self->corners, job.first_corner),
                            &self->piece))
        return false;
    clv_winding piece = clv_winding_from(&self->piece, 0);
    clv_box box = clv_box_grow(clv_winding_box(piece), self->epsilon);
    size_t first = self->occluders.count = job.first_occluder + job.occluder_count;
    self->budget_left -= job.occluder_count;
    for (size_t i = job.first_occluder; i < first && self->budget_left > 0; i++) {
        uint32_t occluder = self->occluders.items[i];
        if (may_overlap(self, &self->map->solids.items[occluder], box) &&
            !clv_array_push(self->context, &self->occluders, occluder))
            return false;
    }
    size_t task_count = self->tasks.count;
    for (bool miss = true; miss;) {
        self->tasks.count = task_count;
        self->corners.count = job.first_corner;
        if (self->occluders.count == first || self->budget_left <= 0)
            return keep_piece(self, piece);
        if (!subtract(self, take_occluder(self, first, box), first, &miss))
            return false;
    }
    return true;
}

static bool clip_face(csg_state *self, clv_winding face)
{
    self->drawn.corners.count = self->drawn.facets.count = 0;
    self->corners.count = self->occluders.count = 0;
    clv_box box = clv_box_grow(clv_winding_box(face), self->epsilon);
    bool ok = (self->budget_left <= 0 || gather_occluders(self, 0, box)) &&
              clv_winding_append(self->context, face, &self->corners) &&
              clv_array_push(self->context, &self->tasks,
                             (clip_task){0, 0, (uint32_t)self->occluders.count});
    while (ok && self->tasks.count)
        ok = run_task(self, self->tasks.items[--self->tasks.count]);
    return ok || clv_fail_memory(self->map->load->error);
}

static bool clip_solid(csg_state *self, const clv_solid *solid)
{
    clv_map *map = self->map;
    self->owner = solid;
    for (uint32_t i = 0, side; i < solid->facet_count; i++) {
        self->plane = side_of(self, solid, i, &side)->plane;
        clv_facet facet = map->shapes.facets.items[solid->first_facet + i];
        bool is_drawn = map->side_surfaces[side].texture != CLV_NONE;
        self->kept = is_drawn ? &self->drawn : &map->blockers;
        if ((is_drawn || solid->stops_light) &&
            !(clip_face(self, clv_facet_winding(&map->shapes, facet)) &&
              add_face(map, side, &self->drawn)))
            return false;
    }
    return true;
}

static bool prepare(csg_state *self)
{
    const clv_map *map = self->map;
    clv_boxf *boxes = clv_alloc(self->context, map->solids.count, sizeof *boxes);
    if (!boxes)
        return false;
    clv_box whole = clv_box_empty();
    for (size_t i = 0; i < map->solids.count; i++) {
        boxes[i] = clv_box_narrow(map->solids.items[i].box);
        if (map->solids.items[i].hides)
            whole = clv_box_union(whole, map->solids.items[i].box);
    }
    self->epsilon = CLV_MAX(clv_box_diagonal(whole) * relative_epsilon, 4 * CLV_POLYHEDRON_EPSILON);
    self->budget_left = LEAST_BUDGET + BUDGET_A_FACE * (int64_t)map->shapes.facets.count;
    return clv_bvh_build(self->context, boxes, (uint32_t)map->solids.count, LEAF_SOLIDS,
                         &self->hierarchy);
}

static void free_csg_state(csg_state *self)
{
    clv_context *context = self->context;
    clv_bvh_free(&self->hierarchy);
    clv_array_free(context, &self->tasks);
    clv_array_free(context, &self->corners);
    clv_array_free(context, &self->occluders);
    clv_array_free(context, &self->piece);
    clv_array_free(context, &self->inside);
    clv_array_free(context, &self->spare);
    clv_polyhedron_free(context, &self->drawn);
}

bool clv_map_remove_hidden_faces(clv_map *map)
{
    csg_state self = {.map = map, .context = map->load->context};
    bool ok = prepare(&self) || clv_fail_memory(map->load->error);
    for (size_t i = 0; ok && i < map->solids.count; i++)
        ok = clip_solid(&self, &map->solids.items[i]);
    free_csg_state(&self);
    return ok && (self.budget_left > 0 ||
                  clv_load_warn(map->load, CLV_WARN_HEAVY_OVERLAP,
                                "so many brushes overlap that some hidden faces stay"));
}
