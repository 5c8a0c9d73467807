// Normals that smooth the light across the edges of brushes, which mappers call Phong shading.
//
// clv_make_normals() does not serve: this crosses meshes, has a limit for each face and for concave
// edges, and joins faces at a corner that lies on a neighbour's edge. Faces are weighted by their
// angle at the corner (Thuermer and Wuethrich, 1998), so cuts through a face change nothing.
#include "base/maths.h"
#include "geometry/bvh.h"
#include "import/map/map.h"

enum { LEAF_FACES = 4 };

// In corners that are tried. Only a heap of faces in one place can use it up.
enum { BUDGET_A_CORNER = 1024, LEAST_BUDGET = 1 << 23 };

static const double touching = 0.01; // Units.

typedef struct smooth_face {
    const clv_map_polygon *polygon;
    clv_vec3 normal, centre;
    double least_cosines[2]; // Across a convex edge, and a concave one.
} smooth_face;

typedef struct smoother {
    clv_map *map;
    CLV_ARRAY(smooth_face) faces;
    clv_bvh hierarchy;
    int64_t budget_left;
} smoother;

static clv_vec3 corner_of(const smoother *self, const smooth_face *face, uint32_t index)
{
    const clv_map_polygon *polygon = face->polygon;
    return self->map->vertices.items[polygon->first_vertex + index % polygon->vertex_count]
        .position;
}

static bool list_face(smoother *self, const clv_map_polygon *polygon)
{
    const float *angles = self->map->properties[polygon->surface.entity].smooth_angles;
    double convex =
        angles[0] == 0 && polygon->surface.smooth_group ? CLV_USUAL_SMOOTH_ANGLE : angles[0];
    double concave = angles[1] > 0 ? angles[1] : convex;
    if (concave == 0 || polygon->surface.smooth_angle > 0)
        return true;
    // The allowance keeps an edge of exactly the angle smooth, though normals are floats.
    smooth_face face = {polygon,
                        clv_widen(polygon->normal),
                        {0, 0, 0},
                        {clv_cos_degrees(convex) - 1e-6, clv_cos_degrees(concave) - 1e-6}};
    for (uint32_t i = 0; i < polygon->vertex_count; i++)
        face.centre =
            clv_add(face.centre, clv_scale(corner_of(self, &face, i), 1.0 / polygon->vertex_count));
    self->budget_left += (int64_t)BUDGET_A_CORNER * polygon->vertex_count;
    return clv_array_push(self->map->load->context, &self->faces, face);
}

static bool build_hierarchy(smoother *self)
{
    clv_context *context = self->map->load->context;
    clv_boxf *boxes = clv_alloc(context, self->faces.count, sizeof *boxes);
    for (size_t i = 0; boxes && i < self->faces.count; i++) {
        const smooth_face *face = &self->faces.items[i];
        clv_box box = clv_box_empty();
        for (uint32_t k = 0; k < face->polygon->vertex_count; k++)
            box = clv_box_include(box, corner_of(self, face, k));
        boxes[i] = clv_box_narrow(clv_box_grow(box, touching));
    }
    return clv_bvh_build(context, boxes, (uint32_t)self->faces.count, LEAF_FACES, &self->hierarchy);
}

static bool meet_gently(const smooth_face *face, const smooth_face *other)
{
    const clv_map_surface *a = &face->polygon->surface, *b = &other->polygon->surface;
    bool is_concave = clv_dot(face->normal, clv_sub(other->centre, face->centre)) > touching;
    return a->model == b->model && a->smooth_group == b->smooth_group &&
           clv_is_liquid(a->contents) == clv_is_liquid(b->contents) &&
           clv_dot(face->normal, other->normal) >=
               CLV_MAX(face->least_cosines[is_concave], other->least_cosines[is_concave]);
}

// In degrees: the angle of a corner, a straight one on an edge, and 0 elsewhere.
static double angle_at(const smoother *self, const smooth_face *face, clv_vec3 point)
{
    uint32_t count = face->polygon->vertex_count;
    double angle = 0;
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 corner = corner_of(self, face, i), offset = clv_sub(point, corner);
        clv_vec3 edge = clv_sub(corner_of(self, face, i + 1), corner);
        if (clv_length(offset) < touching) {
            clv_vec3 back = clv_sub(corner_of(self, face, i + count - 1), corner);
            return clv_atan2_degrees(clv_length(clv_cross(edge, back)), clv_dot(edge, back));
        }
        double along = clv_dot(offset, edge);
        if (along > 0 && along < clv_dot(edge, edge) &&
            clv_length(clv_cross(offset, edge)) < touching * clv_length(edge))
            angle = 180;
    }
    return angle;
}

static clv_vec3 normal_at(smoother *self, const smooth_face *face, clv_vec3 point)
{
    clv_vec3 sum = {0, 0, 0};
    uint32_t stack[CLV_BVH_DEPTH + 1] = {0};
    for (size_t depth = 1; depth && self->budget_left-- > 0;) {
        uint32_t index = stack[--depth];
        const clv_bvh_node *node = &self->hierarchy.nodes.items[index];
        if (!clv_boxes_meet((clv_box){point, point}, clv_box_widen(node->box)))
            continue;
        if (node->count > LEAF_FACES) {
            stack[depth++] = node->second_child;
            stack[depth++] = index + 1;
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++) {
            const smooth_face *other = &self->faces.items[self->hierarchy.order[node->first + i]];
            self->budget_left -= other->polygon->vertex_count;
            if (meet_gently(face, other))
                sum = clv_add(sum, clv_scale(other->normal, angle_at(self, other, point)));
        }
    }
    return self->budget_left > 0 && clv_length(sum) > 1e-6 ? clv_normalize(sum) : face->normal;
}

static bool give_normals(smoother *self)
{
    clv_map *map = self->map;
    map->normals = clv_alloc_zero(map->load->context, map->vertices.count, sizeof *map->normals);
    if (!map->normals || !build_hierarchy(self))
        return false;
    for (size_t i = 0; i < map->polygons.count; i++) {
        const clv_map_polygon *polygon = &map->polygons.items[i];
        for (uint32_t k = 0; k < polygon->vertex_count; k++)
            map->normals[polygon->first_vertex + k] = polygon->normal;
    }
    for (size_t i = 0; i < self->faces.count; i++) {
        const smooth_face *face = &self->faces.items[i];
        for (uint32_t k = 0; k < face->polygon->vertex_count; k++)
            map->normals[face->polygon->first_vertex + k] =
                clv_narrow(normal_at(self, face, corner_of(self, face, k)));
    }
    return true;
}

bool clv_map_smooth_normals(clv_map *map)
{
    smoother self = {
        .map = map, .hierarchy.context = map->load->context, .budget_left = LEAST_BUDGET};
    bool ok = true;
    for (size_t i = 0; ok && i < map->polygons.count; i++)
        ok = list_face(&self, &map->polygons.items[i]);
    ok = (ok && (!self.faces.count || give_normals(&self))) || clv_fail_memory(map->load->error);
    clv_array_free(map->load->context, &self.faces);
    clv_bvh_free(&self.hierarchy);
    return ok &&
           (self.budget_left > 0 || clv_load_warn(map->load, CLV_WARN_HEAVY_OVERLAP,
                                                  "so many faces meet that some are not smoothed"));
}
