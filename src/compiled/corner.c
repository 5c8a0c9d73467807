#include "compiled/corner.h"

#include "base/sort.h"
#include "bsp/bound.h"
#include "geometry/triangle.h"

enum { LEAF_CORNERS = 8, EFFORT_A_CORNER = 4096, LEAST_EFFORT = 1 << 24 };

// Of the merged mesh's diagonal. It is half of what the builder calls flat, so that a polygon whose
// corners have moved still lies in its plane.
static const double relative_epsilon = 0.5e-6;

// No corner moves, and no edge bends, by more than this share of a triangle's or an edge's length.
static const double largest_distortion = 1.0 / 1024;

static clv_vec3 position_of(const clv_corners *corners, uint32_t corner)
{
    return clv_widen(corners->all.items[corner].position);
}

// As those of a corner.
typedef struct vertex_reach {
    float reach, limit;
} vertex_reach;

// Half of what the builder calls flat, where that is less than it is for the whole merged mesh.
static float limit_of(const clv_scales *scales, const clv_vec3 corners[3])
{
    float tolerance = clv_limit_of_scale(scales, clv_extent_of(corners, 3));
    return tolerance < scales->epsilon ? tolerance / 2 : INFINITY;
}

// Measures each vertex that takes part, leaves the others at infinity, and returns their box.
static clv_box measure_vertices(clv_context *context, const clv_merged_mesh *merged,
                                vertex_reach *of_vertex)
{
    const clv_geometry *geometry = &merged->geometry;
    clv_scales scales = clv_scales_of(context, geometry, clv_geometry_box(geometry));
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        of_vertex[i] = (vertex_reach){INFINITY, INFINITY};
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        const clv_triangle *triangle = &geometry->triangles[i];
        if (!merged->sources[triangle->part].mesh->close_junctions)
            continue;
        clv_vec3 corners[3];
        clv_triangle_corners(geometry, i, corners);
        clv_box own = clv_box_empty();
        for (int k = 0; k < 3; k++)
            own = clv_box_include(own, corners[k]);
        float reach = (float)(clv_box_diagonal(own) * largest_distortion);
        float limit = limit_of(&scales, corners);
        for (int k = 0; k < 3; k++) {
            vertex_reach *least = &of_vertex[triangle->corners[k]];
            *least = (vertex_reach){CLV_MIN(least->reach, reach), CLV_MIN(least->limit, limit)};
        }
        box = clv_box_union(box, own);
    }
    return box;
}

// Lists the vertices that take part by x, then y, then z, in the low halves of `pairs`.
static size_t sort_vertices(const clv_geometry *geometry, const vertex_reach *of_vertex,
                            uint64_t *pairs)
{
    size_t count = 0;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        if (isfinite(of_vertex[i].reach))
            pairs[count++] = i;
    for (int axis = 2; axis >= 0; axis--) {
        for (size_t i = 0; i < count; i++) {
            uint32_t vertex = (uint32_t)pairs[i];
            double coordinate = clv_component(clv_widen(geometry->positions[vertex]), axis);
            pairs[i] = clv_keyed(clv_float_key((float)coordinate), vertex);
        }
        clv_sort_keyed(pairs, pairs + count, count);
    }
    return count;
}

static bool add_vertex(clv_context *context, clv_corners *corners, clv_vec3f position,
                       vertex_reach own)
{
    uint32_t count = (uint32_t)corners->all.count;
    clv_corner *last = count ? &corners->all.items[count - 1] : NULL;
    float reach = CLV_MIN(own.reach, (float)corners->epsilon), limit = CLV_MIN(own.limit, reach);
    if (!last || last->position.x != position.x || last->position.y != position.y ||
        last->position.z != position.z)
        return clv_array_push(context, &corners->all, (clv_corner){position, reach, limit, count});
    last->reach = CLV_MIN(last->reach, reach);
    last->limit = CLV_MIN(last->limit, limit);
    return true;
}

static bool list_corners(clv_context *context, const clv_merged_mesh *merged, clv_corners *corners)
{
    const clv_geometry *geometry = &merged->geometry;
    vertex_reach *measured = clv_alloc(context, geometry->vertex_count, sizeof *measured);
    uint64_t *pairs = clv_alloc(context, geometry->vertex_count, 2 * sizeof *pairs);
    corners->of_vertex = clv_alloc(context, geometry->vertex_count, sizeof *corners->of_vertex);
    bool ok = measured && pairs && corners->of_vertex;
    if (ok) {
        memset(corners->of_vertex, 0xFF, geometry->vertex_count * sizeof *corners->of_vertex);
        corners->epsilon =
            clv_box_diagonal(measure_vertices(context, merged, measured)) * relative_epsilon;
        size_t count = sort_vertices(geometry, measured, pairs);
        for (size_t i = 0; ok && i < count; i++) {
            uint32_t vertex = (uint32_t)pairs[i];
            ok = add_vertex(context, corners, geometry->positions[vertex], measured[vertex]);
            corners->of_vertex[vertex] = (uint32_t)corners->all.count - 1;
        }
    }
    clv_free(context, measured);
    clv_free(context, pairs);
    return ok;
}

static bool build_hierarchy(clv_context *context, clv_corners *corners)
{
    uint32_t count = (uint32_t)corners->all.count;
    clv_boxf *boxes = clv_alloc(context, count, sizeof *boxes);
    if (!boxes)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const clv_corner *corner = &corners->all.items[i];
        clv_vec3 at = clv_widen(corner->position);
        clv_vec3 reach = {corner->reach, corner->reach, corner->reach};
        boxes[i] = clv_box_narrow((clv_box){clv_sub(at, reach), clv_add(at, reach)});
    }
    return clv_bvh_build(context, boxes, count, LEAF_CORNERS, &corners->hierarchy);
}

// A segment, which may be a point, and what to do with the corners that may touch it.
typedef struct search {
    clv_corners *corners;
    clv_vec3 from, step;
    uint32_t ends[2];
    bool (*examine)(const struct search *search, uint32_t corner);
    clv_corner_visitor *visit;
    void *data;
} search;

static bool segment_meets_box(const search *segment, clv_box box)
{
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        double from = clv_component(segment->from, axis), step = clv_component(segment->step, axis);
        double low = clv_component(box.min, axis) - from,
               high = clv_component(box.max, axis) - from;
        if (low > CLV_MAX(step, 0) || high < CLV_MIN(step, 0))
            return false;
        if (step != 0) {
            double first = (step > 0 ? low : high) / step, last = (step > 0 ? high : low) / step;
            enter = CLV_MAX(enter, first);
            leave = CLV_MIN(leave, last);
        }
    }
    return enter <= leave;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static bool search_cluster(const search *segment, uint32_t index)
{
    clv_corners *corners = segment->corners;
    const clv_bvh_node *cluster = &corners->hierarchy.nodes.items[index];
    if (corners->effort_left < 0 || !segment_meets_box(segment, clv_box_widen(cluster->box)))
        return true;
    if (cluster->count > LEAF_CORNERS)
        return search_cluster(segment, index + 1) && search_cluster(segment, cluster->second_child);
    corners->effort_left -= cluster->count;
    for (uint32_t i = 0; i < cluster->count; i++) {
        uint32_t corner = corners->hierarchy.order[cluster->first + i];
        if (corners->all.items[corner].welded_to == corner && !segment->examine(segment, corner))
            return false;
    }
    return true;
}

// Only a corner that stays can take another's place, so a chain of close ones does not collapse.
static bool weld_if_touching(const search *point, uint32_t other)
{
    clv_corner *all = point->corners->all.items, *corner = &all[point->ends[0]];
    double distance = clv_length(clv_sub(position_of(point->corners, other), point->from));
    if (other < corner->welded_to && distance <= CLV_MIN(corner->limit, all[other].limit))
        corner->welded_to = other;
    return true;
}

bool clv_corners_gather(clv_context *context, const clv_merged_mesh *merged, clv_corners *corners)
{
    *corners = (clv_corners){0};
    if (!list_corners(context, merged, corners) || !build_hierarchy(context, corners))
        return false;
    corners->effort_left = LEAST_EFFORT + EFFORT_A_CORNER * (int64_t)corners->all.count;
    for (uint32_t i = 0; i < corners->all.count; i++) {
        search point = {.corners = corners,
                        .from = position_of(corners, i),
                        .ends = {i, i},
                        .examine = weld_if_touching};
        search_cluster(&point, 0);
    }
    for (uint32_t i = 0; i < merged->geometry.vertex_count; i++)
        if (corners->of_vertex[i] < corners->all.count)
            corners->of_vertex[i] = corners->all.items[corners->of_vertex[i]].welded_to;
    return true;
}

void clv_corners_free(clv_context *context, clv_corners *corners)
{
    clv_array_free(context, &corners->all);
    clv_free(context, corners->of_vertex);
    clv_bvh_free(&corners->hierarchy);
}

static bool visit_if_touching(const search *edge, uint32_t corner)
{
    if (corner == edge->ends[0] || corner == edge->ends[1])
        return true;
    clv_vec3 offset = clv_sub(position_of(edge->corners, corner), edge->from);
    double fraction = clv_dot(offset, edge->step) / clv_dot(edge->step, edge->step);
    if (!(fraction > 0 && fraction < 1))
        return true;
    const clv_corner *own = &edge->corners->all.items[corner];
    clv_vec3 gap = clv_sub(offset, clv_scale(edge->step, fraction));
    double distance = clv_length(gap);
    if (distance > own->reach || distance > clv_length(edge->step) * largest_distortion)
        return true;
    const clv_vec3 ends[2] = {edge->from, clv_add(edge->from, edge->step)};
    if (distance > own->limit &&
        distance > clv_rounding_along(clv_normalize(gap), clv_extent_of(ends, 2)))
        return true;
    return edge->visit(edge->data, corner, fraction);
}

bool clv_corners_on_edge(clv_corners *corners, uint32_t from, uint32_t to,
                         clv_corner_visitor *visit, void *data)
{
    clv_vec3 start = position_of(corners, from), step = clv_sub(position_of(corners, to), start);
    search edge = {corners, start, step, {from, to}, visit_if_touching, visit, data};
    return search_cluster(&edge, 0);
}
