// Boundary evaluation, after Requicha and Voelcker, "Boolean Operations in Solid Modeling" (1985):
// the result's surface is the mesh's within the polyhedron, and the polyhedron's on the side of the
// mesh that is kept. Only the triangles near one polyhedron ever cut it.
#include "import/3mf/solid.h"

#include "geometry/clip.h"
#include "geometry/triangle.h"

enum { LEAF_SIZE = 4, ROOM = CLV_MAX_FRAGMENT_CORNERS };

// Of a polyhedron's size. What touches it no deeper does not cut it.
static const double TOLERANCE = 1e-7;

bool clv_3mf_polygons_add(clv_3mf *document, clv_3mf_polygons *polygons, const clv_vec3 *corners,
                          uint32_t count, uint32_t face)
{
    size_t first = polygons->corners.count;
    if (count < 3)
        return true;
    if (!clv_array_resize(document->context, &polygons->corners, first + count) ||
        !clv_array_push(document->context, &polygons->list,
                        (clv_3mf_polygon){(uint32_t)first, count, face}))
        return clv_fail_memory(document->error);
    memcpy(polygons->corners.items + first, corners, count * sizeof *corners);
    return true;
}

void clv_3mf_polygons_free(clv_context *context, clv_3mf_polygons *polygons)
{
    clv_array_free(context, &polygons->corners);
    clv_array_free(context, &polygons->list);
}

clv_vec3 clv_3mf_polygon_normal(const clv_vec3 *corners, uint32_t count)
{
    clv_vec3 sum = {0};
    for (uint32_t i = 2; i < count; i++)
        sum = clv_add(sum, clv_area_normal((clv_vec3[]){corners[0], corners[i - 1], corners[i]}));
    return clv_normalize(sum);
}

static clv_plane plane_of(const clv_vec3 *corners, uint32_t count)
{
    clv_vec3 normal = clv_3mf_polygon_normal(corners, count);
    return (clv_plane){normal, -clv_dot(normal, corners[0])};
}

static clv_vec3 centre_of(const clv_vec3 *corners, size_t count)
{
    clv_vec3 sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = clv_add(sum, corners[i]);
    return clv_scale(sum, 1.0 / (double)count);
}

// The mesh ---------------------------------------------------------------------------------------

static void get_triangle(const clv_3mf_object *mesh, size_t triangle, clv_vec3 corners[3])
{
    for (size_t i = 0; i < 3; i++)
        corners[i] = mesh->vertices.items[mesh->corners.items[3 * triangle + i]];
}

bool clv_3mf_solid_prepare(clv_3mf_solid *solid)
{
    clv_3mf *document = solid->document;
    const clv_points *vertices = &solid->mesh->vertices;
    size_t count = solid->mesh->corners.count / 3;
    if (!clv_3mf_spend(document, 32 * (count + vertices->count)))
        return false;
    for (size_t i = 0; i < vertices->count; i++)
        if (!(clv_length(vertices->items[i]) < 1e30))
            return clv_fail(document->error, CLV_ERROR_FORMAT, "a clipping mesh is not finite");
    clv_boxf *boxes = clv_alloc(document->context, count, sizeof *boxes);
    for (size_t i = 0; boxes && i < count; i++) {
        clv_vec3 corners[3];
        get_triangle(solid->mesh, i, corners);
        boxes[i] = clv_box_narrow(clv_box_of_points(corners, 3));
    }
    return clv_bvh_build(document->context, boxes, (uint32_t)count, LEAF_SIZE, &solid->bvh) ||
           clv_fail_memory(document->error);
}

void clv_3mf_solid_free(clv_3mf_solid *solid)
{
    clv_context *context = solid->document->context;
    clv_bvh_free(&solid->bvh);
    clv_array_free(context, &solid->near_triangles);
    clv_array_free(context, &solid->planes);
    clv_3mf_polygons_free(context, &solid->fragments);
}

// Lists the triangles whose boxes meet this one.
static bool find_triangles(clv_3mf_solid *solid, clv_box box)
{
    const clv_bvh *bvh = &solid->bvh;
    uint32_t stack[CLV_BVH_DEPTH + 1] = {0};
    uint64_t steps = 0;
    solid->near_triangles.count = 0;
    for (size_t depth = bvh->nodes.count > 0; depth; steps++) {
        uint32_t index = stack[--depth];
        const clv_bvh_node *node = &bvh->nodes.items[index];
        if (!clv_boxes_meet(box, clv_box_widen(node->box)))
            continue;
        if (node->count > LEAF_SIZE) {
            stack[depth++] = node->second_child;
            stack[depth++] = index + 1;
            continue;
        }
        for (uint32_t i = node->first; i < node->first + node->count; i++)
            if (clv_boxes_meet(box, clv_box_widen(bvh->boxes[bvh->order[i]])) &&
                !clv_array_push(solid->document->context, &solid->near_triangles, bvh->order[i]))
                return clv_fail_memory(solid->document->error);
    }
    return clv_3mf_spend(solid->document, steps + solid->near_triangles.count);
}

// Which side of an edge the point is on, as seen from above. Both of the edge's triangles compute
// the same number, and a point on it counts for one of them.
static int side_of(clv_vec3 a, clv_vec3 b, clv_vec3 point)
{
    bool in_order = clv_point_precedes(a, b);
    clv_vec3 from = in_order ? a : b, to = in_order ? b : a;
    double area = (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
    return (area >= 0) == in_order ? 1 : -1;
}

// Counts the crossings of a ray along +z.
static bool is_kept(clv_3mf_solid *solid, clv_vec3 point, bool *kept)
{
    if (!find_triangles(solid, (clv_box){point, {point.x, point.y, INFINITY}}))
        return false;
    int64_t winding = 0;
    for (size_t i = 0; i < solid->near_triangles.count; i++) {
        clv_vec3 c[3];
        get_triangle(solid->mesh, solid->near_triangles.items[i], c);
        int side = side_of(c[0], c[1], point);
        clv_vec3 normal = clv_area_normal(c);
        if (side_of(c[1], c[2], point) == side && side_of(c[2], c[0], point) == side &&
            side * normal.z > 0 && side * clv_dot(normal, clv_sub(c[0], point)) > 0)
            winding += side;
    }
    *kept = (winding > 0) != solid->keeps_outside;
    return true;
}

// Clipping ---------------------------------------------------------------------------------------

// Adds what lies in the polyhedron of each triangle near it.
static bool add_cuts(clv_3mf_solid *solid, const clv_3mf_polygons *polyhedron, double tolerance,
                     clv_3mf_polygons *kept)
{
    for (size_t i = 0; i < solid->near_triangles.count; i++) {
        clv_vec3 corners[2][ROOM + 1], triangle[3];
        get_triangle(solid->mesh, solid->near_triangles.items[i], triangle);
        for (int j = 0; j < 3; j++)
            corners[0][j] = triangle[solid->keeps_outside ? 2 - j : j];
        uint32_t count = 3;
        size_t face = 0;
        for (; face < polyhedron->list.count && count >= 3 && count < ROOM; face++) {
            clv_plane inward = clv_plane_flip(solid->planes.items[face]);
            inward.offset -= tolerance;
            count = clv_clip_polygon(corners[face % 2], count, inward, corners[(face + 1) % 2]);
        }
        if (!clv_3mf_spend(solid->document, 4 * face) ||
            !clv_3mf_polygons_add(solid->document, kept, corners[face % 2], count, CLV_NONE))
            return false;
    }
    return true;
}

static void measure(clv_plane plane, const clv_vec3 *corners, uint32_t count, double *least,
                    double *most)
{
    *least = *most = clv_plane_distance(plane, corners[0]);
    for (uint32_t i = 1; i < count; i++) {
        double distance = clv_plane_distance(plane, corners[i]);
        *least = CLV_MIN(*least, distance);
        *most = CLV_MAX(*most, distance);
    }
}

// Splits the fragments that a cut crosses. Those that it replaces are left with no corners.
static bool split_fragments(clv_3mf_solid *solid, const clv_vec3 *cut, uint32_t cut_count,
                            double tolerance)
{
    clv_3mf_polygons *fragments = &solid->fragments;
    clv_plane plane = plane_of(cut, cut_count);
    clv_box reach = clv_box_grow(clv_box_of_points(cut, cut_count), 16 * tolerance);
    size_t count = fragments->list.count;
    for (size_t i = 0; i < count; i++) {
        clv_3mf_polygon fragment = fragments->list.items[i];
        const clv_vec3 *corners = fragments->corners.items + fragment.first;
        if (!fragment.count || fragment.count >= ROOM ||
            !clv_boxes_meet(reach, clv_box_of_points(corners, fragment.count)))
            continue;
        double least, most;
        measure(plane, corners, fragment.count, &least, &most);
        if (least > -tolerance || most < tolerance)
            continue;
        clv_vec3 front[ROOM + 1], back[ROOM + 1];
        uint32_t front_count = clv_clip_polygon(corners, fragment.count, plane, front);
        uint32_t back_count =
            clv_clip_polygon(corners, fragment.count, clv_plane_flip(plane), back);
        fragments->list.items[i].count = 0;
        if (!clv_3mf_spend(solid->document, 64) ||
            !clv_3mf_polygons_add(solid->document, fragments, front, front_count, fragment.face) ||
            !clv_3mf_polygons_add(solid->document, fragments, back, back_count, fragment.face))
            return false;
    }
    return clv_3mf_spend(solid->document, count);
}

// The first `cut_count` polygons of `kept` are the cuts.
static bool add_face(clv_3mf_solid *solid, const clv_3mf_polygons *polyhedron, uint32_t index,
                     size_t cut_count, double tolerance, clv_3mf_polygons *kept)
{
    clv_3mf_polygons *fragments = &solid->fragments;
    clv_3mf_polygon face = polyhedron->list.items[index];
    clv_plane plane = solid->planes.items[index];
    fragments->list.count = fragments->corners.count = 0;
    if (!clv_3mf_spend(solid->document, cut_count) ||
        !clv_3mf_polygons_add(solid->document, fragments, polyhedron->corners.items + face.first,
                              face.count, face.face))
        return false;
    for (size_t i = 0; i < cut_count; i++) {
        const clv_vec3 *cut = kept->corners.items + kept->list.items[i].first;
        double least, most;
        measure(plane, cut, kept->list.items[i].count, &least, &most);
        if (most > -2 * tolerance &&
            !split_fragments(solid, cut, kept->list.items[i].count, tolerance))
            return false;
    }
    for (size_t i = 0; i < fragments->list.count; i++) {
        clv_3mf_polygon fragment = fragments->list.items[i];
        const clv_vec3 *corners = fragments->corners.items + fragment.first;
        if (!fragment.count)
            continue;
        // From just within, which settles a face that lies in the mesh's surface.
        clv_vec3 probe =
            clv_sub(centre_of(corners, fragment.count), clv_scale(plane.normal, tolerance));
        bool keeps;
        if (!is_kept(solid, probe, &keeps) ||
            (keeps &&
             !clv_3mf_polygons_add(solid->document, kept, corners, fragment.count, fragment.face)))
            return false;
    }
    return true;
}

static bool find_planes(clv_3mf_solid *solid, const clv_3mf_polygons *polyhedron)
{
    if (!clv_array_resize(solid->document->context, &solid->planes, polyhedron->list.count))
        return clv_fail_memory(solid->document->error);
    for (size_t i = 0; i < polyhedron->list.count; i++) {
        clv_3mf_polygon face = polyhedron->list.items[i];
        clv_plane plane = plane_of(polyhedron->corners.items + face.first, face.count);
        // The tip of a cone has no area, and bounds nothing.
        solid->planes.items[i] =
            clv_length(plane.normal) > 0 ? plane : (clv_plane){{0, 0, 0}, -1e300};
    }
    return true;
}

bool clv_3mf_solid_clip(clv_3mf_solid *solid, const clv_3mf_polygons *polyhedron,
                        clv_3mf_polygons *kept)
{
    const clv_points *corners = &polyhedron->corners;
    clv_box box = clv_box_of_points(corners->items, corners->count);
    double tolerance = TOLERANCE * clv_box_diagonal(box);
    kept->list.count = kept->corners.count = 0;
    if (!find_triangles(solid, box) ||
        (solid->near_triangles.count &&
         !(find_planes(solid, polyhedron) && add_cuts(solid, polyhedron, tolerance, kept))))
        return false;
    size_t cut_count = kept->list.count;
    bool keeps = true;
    bool ok = cut_count || is_kept(solid, centre_of(corners->items, corners->count), &keeps);
    for (uint32_t i = 0; ok && keeps && i < polyhedron->list.count; i++) {
        clv_3mf_polygon face = polyhedron->list.items[i];
        ok = cut_count ? add_face(solid, polyhedron, i, cut_count, tolerance, kept)
                       : clv_3mf_polygons_add(solid->document, kept, corners->items + face.first,
                                              face.count, face.face);
    }
    return ok;
}
