#include "import/map/polyhedron.h"

// Makes a facet of the corners from `first` on.
static bool end_facet(clv_context *context, clv_polyhedron *shape, uint32_t side, size_t first)
{
    clv_facet facet = {side, (uint32_t)first, (uint32_t)(shape->corners.count - first)};
    return clv_array_push(context, &shape->facets, facet);
}

static bool start_with_cube(clv_context *context, clv_polyhedron *shape)
{
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const double reach = CLV_MAP_EXTENT;
    const clv_box cube = {{-reach, -reach, -reach}, {reach, reach, reach}};
    shape->corners.count = shape->facets.count = 0;
    for (size_t face = 0; face < 6; face++) {
        for (int k = 0; k < 4; k++)
            if (!clv_array_push(context, &shape->corners, clv_box_corner(cube, faces[face][k])))
                return false;
        if (!end_facet(context, shape, CLV_NONE, 4 * face))
            return false;
    }
    return true;
}

static bool same_point(clv_vec3 a, clv_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Removes the rim's edge that starts at `from` and, unless `to` is NULL, ends there.
static bool take_edge(clv_polyhedron_builder *builder, clv_vec3 from, const clv_vec3 *to,
                      clv_open_edge *edge)
{
    for (size_t i = 0; i < builder->open_edges.count; i++) {
        *edge = builder->open_edges.items[i];
        if (same_point(edge->from, from) && (!to || same_point(edge->to, *to))) {
            builder->open_edges.items[i] = builder->open_edges.items[--builder->open_edges.count];
            return true;
        }
    }
    return false;
}

// The cap must run back along each edge in the plane, unless another facet already does.
static bool collect_open_edges(clv_context *context, clv_polyhedron_builder *builder,
                               clv_winding facet, clv_plane plane)
{
    for (uint32_t i = 0; i < facet.count; i++) {
        const clv_vec3 ends[2] = {facet.corners[i], facet.corners[(i + 1) % facet.count]};
        clv_open_edge matched;
        if (!clv_winding_sides((clv_winding){ends, 2}, plane, CLV_POLYHEDRON_EPSILON) &&
            !take_edge(builder, ends[0], &ends[1], &matched) &&
            !clv_array_push(context, &builder->open_edges, (clv_open_edge){ends[1], ends[0]}))
            return false;
    }
    return true;
}

// The rim is one loop, unless a plane grazes the solid within rounding error.
static bool cap_open_edges(clv_context *context, clv_polyhedron_builder *builder, uint32_t side)
{
    clv_polyhedron *shape = &builder->next;
    while (builder->open_edges.count) {
        size_t first = shape->corners.count;
        clv_open_edge edge = builder->open_edges.items[--builder->open_edges.count];
        clv_vec3 start = edge.from;
        do {
            if (!clv_array_push(context, &shape->corners, edge.from))
                return false;
        } while (!same_point(edge.to, start) && take_edge(builder, edge.to, NULL, &edge));
        if (shape->corners.count - first < 3)
            shape->corners.count = first;
        else if (!end_facet(context, shape, side, first))
            return false;
    }
    return true;
}

static bool clip_by_plane(clv_context *context, clv_polyhedron_builder *builder, clv_plane plane,
                          uint32_t side)
{
    clv_polyhedron *next = &builder->next;
    next->corners.count = next->facets.count = builder->open_edges.count = 0;
    for (size_t i = 0; i < builder->shape.facets.count; i++) {
        clv_facet facet = builder->shape.facets.items[i];
        clv_winding winding = clv_facet_winding(&builder->shape, facet);
        size_t first = next->corners.count;
        if (clv_winding_sides(winding, plane, CLV_POLYHEDRON_EPSILON) & CLV_BEHIND &&
            !(clv_winding_clip(context, winding, plane, CLV_POLYHEDRON_EPSILON, &next->corners) &&
              end_facet(context, next, facet.side, first) &&
              collect_open_edges(context, builder, clv_winding_from(&next->corners, first), plane)))
            return false;
    }
    if (!cap_open_edges(context, builder, side))
        return false;
    clv_polyhedron old = builder->shape;
    builder->shape = *next;
    *next = old;
    return true;
}

static const char *fault_of_sides(const clv_map_side *sides, uint32_t count)
{
    if (count < 4)
        return "it has fewer than 4 faces";
    if (count > CLV_MAX_BRUSH_SIDES)
        return "it has more than the limit of 1024 faces";
    for (uint32_t i = 0; i < count; i++) {
        if (!clv_is_finite(sides[i].plane.normal) || !isfinite(sides[i].plane.offset))
            return "a face has a point that is not finite";
        if (clv_length(sides[i].plane.normal) == 0)
            return "the three points of a face are collinear";
    }
    return NULL;
}

static const char *fault_of_shape(const clv_polyhedron *shape)
{
    for (size_t i = 0; i < shape->facets.count; i++)
        if (shape->facets.items[i].side == CLV_NONE)
            return "it is open, or reaches past the limit of 1048576 units";
    return shape->facets.count < 4 ? "it has no volume" : NULL;
}

bool clv_polyhedron_from_planes(clv_context *context, clv_polyhedron_builder *builder,
                                const clv_map_side *sides, uint32_t side_count, const char **fault)
{
    *fault = fault_of_sides(sides, side_count);
    if (*fault)
        return true;
    if (!start_with_cube(context, &builder->shape))
        return false;
    for (uint32_t i = 0; i < side_count; i++) {
        clv_winding all = clv_winding_from(&builder->shape.corners, 0);
        if (clv_winding_sides(all, sides[i].plane, CLV_POLYHEDRON_EPSILON) & CLV_IN_FRONT &&
            !clip_by_plane(context, builder, sides[i].plane, i))
            return false;
        if (!builder->shape.facets.count)
            break;
    }
    *fault = fault_of_shape(&builder->shape);
    return true;
}

bool clv_polyhedron_add_facet(clv_context *context, clv_polyhedron *shape, clv_winding winding)
{
    clv_facet facet = {0, (uint32_t)shape->corners.count, winding.count};
    return clv_array_push(context, &shape->facets, facet) &&
           clv_winding_append(context, winding, &shape->corners);
}

void clv_polyhedron_free(clv_context *context, clv_polyhedron *shape)
{
    clv_array_free(context, &shape->corners);
    clv_array_free(context, &shape->facets);
}

void clv_polyhedron_builder_free(clv_context *context, clv_polyhedron_builder *builder)
{
    clv_polyhedron_free(context, &builder->shape);
    clv_polyhedron_free(context, &builder->next);
    clv_array_free(context, &builder->open_edges);
}
