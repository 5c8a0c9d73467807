// Removing the parts of faces that other brushes hide.
//
// A face is cut by the brush that covers most of it. What lies inside is dropped, and each piece
// that is left faces the remaining brushes on its own, so a floor under many pillars is divided
// as by a tree and not into slivers.
#include "geometry/bvh.h"
#include "import/map/faces.h"

enum { LEAF_SOLIDS = 4 };

// In tests of a piece against a brush. Only a heap of brushes in one place can use it up.
enum { EFFORT_A_FACE = 1024, LEAST_EFFORT = 1 << 23 };

// Of the map's diagonal. It is small enough that closing the T-junctions heals any gap this wide.
static const double relative_epsilon = 2e-7;

// A piece that is still to be carved, and the solids that may hide some of it.
typedef struct task {
    uint32_t first_corner, first_rival, rival_count;
} task;

typedef struct carver {
    clv_map *map;
    clv_context *context;
    clv_bvh hierarchy;
    double epsilon;
    int64_t effort_left;

    const clv_solid *owner; // Of the face.
    clv_plane plane;
    CLV_ARRAY(task) tasks; // A stack, as are the next two.
    clv_points corners;
    CLV_ARRAY(uint32_t) rivals;
    clv_points piece, inside, spare;
    clv_polyhedron kept;
} carver;

static bool can_hide(const carver *self, const clv_solid *rival)
{
    const clv_solid *owner = self->owner;
    if (rival->model != owner->model)
        return rival->model == CLV_NONE && rival->substance == CLV_SUBSTANCE_SOLID &&
               !self->map->traits[owner->model].moves;
    if (rival == owner || rival->substance == CLV_SUBSTANCE_CUTOUT)
        return false;
    return rival->substance == CLV_SUBSTANCE_SOLID || rival->substance == owner->substance ||
           (clv_is_liquid(owner->substance) && rival->substance > owner->substance);
}

// Of two faces in one plane that look the same way, whether the rival's is the one to draw.
static bool takes_the_place(const carver *self, const clv_solid *rival, uint32_t side)
{
    return self->map->side_looks[side].texture != CLV_NONE && rival->model == self->owner->model &&
           (rival->substance != self->owner->substance || rival > self->owner);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static bool gather_rivals(carver *self, uint32_t index, clv_box box)
{
    const clv_bvh_node *cluster = &self->hierarchy.nodes.items[index];
    if (!clv_boxes_meet(box, clv_box_widen(cluster->box)))
        return true;
    if (cluster->count > LEAF_SOLIDS)
        return gather_rivals(self, index + 1, box) &&
               gather_rivals(self, cluster->second_child, box);
    self->effort_left -= cluster->count;
    for (uint32_t i = 0; i < cluster->count; i++) {
        uint32_t rival = self->hierarchy.order[cluster->first + i];
        if (can_hide(self, &self->map->solids.items[rival]) &&
            !clv_array_push(self->context, &self->rivals, rival))
            return false;
    }
    return true;
}

// Mostly how much of the piece's box a solid's covers. Among equals, the most central is best.
static double promise_of(const carver *self, clv_box piece, clv_box solid)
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

// Removes the most promising of the rivals from `first` on, and returns it.
static const clv_solid *take_rival(carver *self, size_t first, clv_box piece)
{
    const clv_solid *solids = self->map->solids.items;
    uint32_t *rivals = self->rivals.items;
    size_t best = first;
    double best_promise = -INFINITY;
    for (size_t i = first; i < self->rivals.count; i++) {
        double promise = promise_of(self, piece, solids[rivals[i]].box);
        if (promise > best_promise) {
            best = i;
            best_promise = promise;
        }
    }
    self->effort_left -= (int64_t)(self->rivals.count - first);
    const clv_solid *rival = &solids[rivals[best]];
    rivals[best] = rivals[--self->rivals.count];
    return rival;
}

static const clv_map_side *side_of(const carver *self, const clv_solid *solid, uint32_t facet,
                                   uint32_t *index)
{
    *index =
        solid->brush->first_side + self->map->shapes.facets.items[solid->first_facet + facet].side;
    return &self->map->document.sides.items[*index];
}

// A quick test that most neighbours fail, since they only touch the piece's edge.
static bool may_overlap(const carver *self, const clv_solid *rival, clv_box box)
{
    if (!clv_boxes_meet(box, rival->box))
        return false;
    clv_winding piece = clv_winding_from(&self->piece, 0);
    for (uint32_t i = 0, index; i < rival->facet_count; i++)
        if (clv_winding_sides(piece, side_of(self, rival, i, &index)->plane, self->epsilon) ==
            CLV_IN_FRONT)
            return false;
    return true;
}

// Makes a task of what lies in front of the plane, and leaves the rest `inside`.
static bool split_off(carver *self, clv_plane plane, size_t first_rival)
{
    task outside = {(uint32_t)self->corners.count, (uint32_t)first_rival,
                    (uint32_t)(self->rivals.count - first_rival)};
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

// Replaces the piece by tasks for its parts outside the rival, unless it turns out to `miss`.
//
// Planes that are nearly the face's own come last. Two such faces then judge each other on the
// same overlap, and agree on whether they lie in one plane.
static bool subtract(carver *self, const clv_solid *rival, size_t first_rival, bool *miss)
{
    self->inside.count = 0;
    if (!clv_winding_append(self->context, clv_winding_from(&self->piece, 0), &self->inside))
        return false;
    *miss = false;
    for (uint32_t step = 0, index; step < 2 * rival->facet_count && !*miss; step++) {
        clv_plane plane = side_of(self, rival, step % rival->facet_count, &index)->plane;
        double alignment = clv_dot(plane.normal, self->plane.normal);
        bool is_parallel = fabs(alignment) > 0.9999;
        if (is_parallel != (step >= rival->facet_count))
            continue;
        int sides = clv_winding_sides(clv_winding_from(&self->inside, 0), plane, self->epsilon);
        if (!sides && is_parallel)
            *miss = alignment > 0 && !takes_the_place(self, rival, index);
        else if (!(sides & CLV_BEHIND))
            *miss = true;
        else if (sides & CLV_IN_FRONT && !split_off(self, plane, first_rival))
            return false;
    }
    return true;
}

static bool run_task(carver *self, task job)
{
    self->piece.count = 0;
    if (!clv_winding_append(self->context, clv_winding_from(&self->corners, job.first_corner),
                            &self->piece))
        return false;
    clv_winding piece = clv_winding_from(&self->piece, 0);
    clv_box box = clv_box_grow(clv_winding_box(piece), self->epsilon);
    size_t first = self->rivals.count = job.first_rival + job.rival_count;
    self->effort_left -= job.rival_count;
    for (size_t i = job.first_rival; i < first && self->effort_left > 0; i++) {
        uint32_t rival = self->rivals.items[i];
        if (may_overlap(self, &self->map->solids.items[rival], box) &&
            !clv_array_push(self->context, &self->rivals, rival))
            return false;
    }
    size_t task_count = self->tasks.count;
    for (bool miss = true; miss;) {
        self->tasks.count = task_count;
        self->corners.count = job.first_corner;
        if (self->rivals.count == first || self->effort_left <= 0) {
            clv_facet kept = {0, (uint32_t)self->kept.corners.count, piece.count};
            return clv_array_push(self->context, &self->kept.facets, kept) &&
                   clv_winding_append(self->context, piece, &self->kept.corners);
        }
        if (!subtract(self, take_rival(self, first, box), first, &miss))
            return false;
    }
    return true;
}

static bool carve_face(carver *self, clv_winding face)
{
    self->kept.corners.count = self->kept.facets.count = 0;
    self->corners.count = self->rivals.count = 0;
    clv_box box = clv_box_grow(clv_winding_box(face), self->epsilon);
    bool ok =
        (self->effort_left <= 0 || gather_rivals(self, 0, box)) &&
        clv_winding_append(self->context, face, &self->corners) &&
        clv_array_push(self->context, &self->tasks, (task){0, 0, (uint32_t)self->rivals.count});
    while (ok && self->tasks.count)
        ok = run_task(self, self->tasks.items[--self->tasks.count]);
    return ok || clv_fail_memory(self->map->load->error);
}

static bool carve_solid(carver *self, const clv_solid *solid)
{
    clv_map *map = self->map;
    self->owner = solid;
    for (uint32_t i = 0, side; i < solid->facet_count; i++) {
        self->plane = side_of(self, solid, i, &side)->plane;
        clv_facet facet = map->shapes.facets.items[solid->first_facet + i];
        if (map->side_looks[side].texture != CLV_NONE &&
            !(carve_face(self, clv_facet_winding(&map->shapes, facet)) &&
              clv_map_add_face(map, side, &self->kept)))
            return false;
    }
    return true;
}

static bool prepare(carver *self)
{
    const clv_map *map = self->map;
    clv_boxf *boxes = clv_alloc(self->context, map->solids.count, sizeof *boxes);
    uint32_t *order = clv_alloc(self->context, map->solids.count, sizeof *order);
    self->hierarchy = (clv_bvh){self->context, boxes, order, LEAF_SOLIDS, {0}};
    if (!boxes || !order)
        return false;
    clv_box whole = clv_box_empty();
    for (size_t i = 0; i < map->solids.count; i++) {
        boxes[i] = clv_box_narrow(map->solids.items[i].box);
        whole = clv_box_union(whole, map->solids.items[i].box);
    }
    self->epsilon = CLV_MAX(clv_box_diagonal(whole) * relative_epsilon, 4 * CLV_HULL_EPSILON);
    self->effort_left = LEAST_EFFORT + EFFORT_A_FACE * (int64_t)map->shapes.facets.count;
    return clv_bvh_add_range(&self->hierarchy, 0, (uint32_t)map->solids.count);
}

static void free_carver(carver *self)
{
    clv_context *context = self->context;
    clv_free(context, self->hierarchy.boxes);
    clv_free(context, self->hierarchy.order);
    clv_array_free(context, &self->hierarchy.nodes);
    clv_array_free(context, &self->tasks);
    clv_array_free(context, &self->corners);
    clv_array_free(context, &self->rivals);
    clv_array_free(context, &self->piece);
    clv_array_free(context, &self->inside);
    clv_array_free(context, &self->spare);
    clv_polyhedron_free(context, &self->kept);
}

bool clv_map_carve(clv_map *map)
{
    carver self = {.map = map, .context = map->load->context};
    bool ok = prepare(&self) || clv_fail_memory(map->load->error);
    for (size_t i = 0; ok && i < map->solids.count; i++)
        ok = carve_solid(&self, &map->solids.items[i]);
    free_carver(&self);
    return ok && (self.effort_left > 0 ||
                  clv_load_warn(map->load, "so many brushes overlap that some hidden faces stay"));
}
