// Every primitive is split by each plane that crosses it, also where both sides are kept, so that
// neighbours agree and no T-junction is made.
#include "base/numbering.h"
#include "geometry/clip.h"
#include "section/body.h"

typedef struct mesh_splitter {
    clv_context *context;
    clv_split_rule rule;
    clv_plane_set cutting; // The planes, but for a cap's own.
    clv_mesh *mesh;        // It starts with all the old vertices.
    size_t vertex_room;
    uint32_t old_vertex_count;
    clv_numbering crossings;          // Of an edge and a plane. These are the new vertices.
    CLV_ARRAY(clv_plane_sides) sides; // By vertex.
    CLV_ARRAY(clv_triangle) triangles;
    CLV_ARRAY(uint8_t) input_edges;
    CLV_ARRAY(uint32_t) source_triangles, corners;
    uint32_t source_triangle;   // Of the face in hand.
    clv_plane_set solid_behind; // The planes behind which the solid of the face in hand goes on.
    bool drops_some;
} mesh_splitter;

static bool shows(const mesh_splitter *job, clv_plane_set in_front)
{
    clv_plane_set used = job->rule.planes->used, own = job->rule.own_plane;
    return clv_planes_keep(used, in_front | own) &&
           !(own && clv_planes_keep(used, in_front & ~own));
}

static double distance_of(const mesh_splitter *job, uint32_t vertex, uint32_t plane)
{
    return clv_section_distance(job->rule.planes, plane, job->mesh->geometry.positions[vertex]);
}

static bool add_sides(mesh_splitter *job, uint32_t vertex, clv_plane_set mask)
{
    clv_plane_sides own =
        clv_sides_of_point(job->rule.planes, job->mesh->geometry.positions[vertex]);
    return clv_array_push(job->context, &job->sides,
                          (clv_plane_sides){own.front & mask, own.back & mask});
}

// The vertex where a plane crosses an edge.
static bool find_crossing(mesh_splitter *job, uint32_t a, uint32_t b, uint32_t plane,
                          uint32_t *vertex)
{
    clv_geometry *geometry = &job->mesh->geometry;
    if (!clv_number(job->context, &job->crossings, (clv_key){{CLV_MIN(a, b), CLV_MAX(a, b), plane}},
                    vertex))
        return false;
    *vertex += job->old_vertex_count;
    if (*vertex < geometry->vertex_count)
        return true;
    if (*vertex == job->vertex_room &&
        !clv_vertices_resize(job->context, geometry->attributes,
                             clv_vertices_attributes(geometry->attributes),
                             job->vertex_room += job->vertex_room / 2 + 8))
        return false;
    geometry->vertex_count++;
    double from = distance_of(job, a, plane), to = distance_of(job, b, plane);
    clv_vertices_interpolate(geometry->attributes, *vertex, geometry->attributes,
                             &(clv_vertex_mix){2, {a, b}, {to / (to - from), from / (from - to)}});
    geometry->positions[*vertex] = clv_narrow(clv_edge_crossing(
        clv_widen(geometry->positions[a]), from, clv_widen(geometry->positions[b]), to));
    return add_sides(job, *vertex, job->cutting & ~clv_plane_bit(plane));
}

static clv_plane_sides sides_of(const mesh_splitter *job, const uint32_t *vertices, int count)
{
    clv_plane_sides all = {0, 0};
    for (int k = 0; k < count; k++) {
        all.front |= job->sides.items[vertices[k]].front;
        all.back |= job->sides.items[vertices[k]].back;
    }
    return all;
}

// An edge at which the surface now ends is outlined like one of the input's.
static bool keep_triangle(mesh_splitter *job, const uint32_t corners[3], unsigned input_edges,
                          clv_plane_set in_front)
{
    for (int k = 0; k < 3; k++) {
        clv_plane_sides edge = sides_of(job, (uint32_t[]){corners[k], corners[(k + 1) % 3]}, 2);
        for (clv_plane_set rest = job->cutting & ~(edge.front | edge.back) &
                                  (job->sides.items[corners[(k + 2) % 3]].front |
                                   job->sides.items[corners[(k + 2) % 3]].back);
             rest; rest &= rest - 1)
            input_edges |= (unsigned)!shows(job, in_front ^ (rest & -rest)) << k;
    }
    return clv_array_push(job->context, &job->input_edges, (uint8_t)input_edges) &&
           clv_array_push(job->context, &job->source_triangles, job->source_triangle) &&
           clv_array_push(job->context, &job->triangles,
                          (clv_triangle){{corners[0], corners[1], corners[2]}, 0});
}

// `settled` has the planes that it has been split by, and its side of each.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than twice the number of planes.
static bool add_triangle(mesh_splitter *job, const uint32_t corners[3], unsigned input_edges,
                         clv_plane_sides settled)
{
    clv_plane_sides own = sides_of(job, corners, 3);
    clv_plane_set open = ~(settled.front | settled.back), crossing = own.front & own.back & open;
    if (!crossing) {
        clv_plane_set in_front =
            settled.front | (open & (own.front | ~(own.back | job->solid_behind)));
        if (shows(job, in_front))
            return keep_triangle(job, corners, input_edges, in_front);
        job->drops_some = true;
        return true;
    }
    // It is halved at an edge that the plane crosses, and one half may need that again.
    uint32_t plane = clv_first_plane(crossing), middle;
    clv_plane_set bit = clv_plane_bit(plane);
    int k = 0;
    for (; k < 2; k++) {
        clv_plane_sides edge = sides_of(job, &corners[k], 2);
        if (edge.front & edge.back & bit)
            break;
    }
    uint32_t a = corners[k], b = corners[(k + 1) % 3], c = corners[(k + 2) % 3];
    if (!find_crossing(job, a, b, plane, &middle))
        return false;
    unsigned edges = (input_edges | input_edges << 3) >> k;
    const uint32_t halves[2][3] = {{a, middle, c}, {middle, b, c}};
    for (int half = 0; half < 2; half++) {
        clv_plane_sides part = sides_of(job, halves[half], 3), next = settled;
        next.front |= part.front & ~part.back & bit;
        next.back |= part.back & ~part.front & bit;
        // Rounding must not make an earlier plane cross it again.
        next.front |= own.front & open & (bit - 1);
        next.back |= own.back & open & (bit - 1);
        if (!add_triangle(job, halves[half], edges & (half ? 3 : 5), next))
            return false;
    }
    return true;
}

// For a line, or a point as two equal ends.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the number of planes.
static bool add_line(mesh_splitter *job, const uint32_t ends[2], clv_plane_sides settled)
{
    clv_plane_sides own = sides_of(job, ends, 2);
    clv_plane_set open = ~(settled.front | settled.back), crossing = own.front & own.back & open;
    if (!crossing) {
        bool is_kept = shows(job, settled.front | (open & ~own.back));
        job->drops_some |= !is_kept;
        return !is_kept || clv_array_append(job->context, &job->corners, ends,
                                            (size_t)(job->mesh->topology == CLV_LINES ? 2 : 1));
    }
    uint32_t plane = clv_first_plane(crossing), middle;
    if (!find_crossing(job, ends[0], ends[1], plane, &middle))
        return false;
    for (int half = 0; half < 2; half++) {
        clv_plane_sides end = job->sides.items[ends[half]];
        clv_plane_sides next = {settled.front | (end.front & clv_plane_bit(plane)),
                                settled.back | (end.back & clv_plane_bit(plane))};
        if (!add_line(job, half ? (uint32_t[]){middle, ends[1]} : (uint32_t[]){ends[0], middle},
                      next))
            return false;
    }
    return true;
}

static bool add_primitive(mesh_splitter *job, const clv_mesh *from, size_t index)
{
    const clv_plane_sides none = {0, 0};
    if (from->topology == CLV_LINES)
        return add_line(job, &from->corners[2 * index], none);
    if (from->topology != CLV_POLYGONS)
        return add_line(job, (uint32_t[]){from->corners[index], from->corners[index]}, none);
    const uint32_t *corners = from->geometry.triangles[index].corners;
    const clv_shell *shell =
        job->rule.shells ? &job->rule.shells[job->rule.shell_of_vertex[corners[0]]] : NULL;
    job->solid_behind = shell && shell->is_solid ? shell->sides.back : 0;
    job->source_triangle = from->source_triangles ? from->source_triangles[index] : (uint32_t)index;
    return add_triangle(job, corners, from->input_edges[index], none);
}

static bool copy_vertices(mesh_splitter *job, const clv_mesh *from)
{
    clv_geometry *to = &job->mesh->geometry;
    uint32_t count = to->vertex_count = job->old_vertex_count = from->geometry.vertex_count;
    job->vertex_room = (size_t)count + count / 16;
    if (!clv_vertices_resize(job->context, to->attributes,
                             clv_vertices_attributes(from->geometry.attributes),
                             job->vertex_room) ||
        !clv_array_reserve(job->context, &job->sides, job->vertex_room))
        return false;
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (to->attributes[attribute])
            memcpy(to->attributes[attribute], from->geometry.attributes[attribute],
                   count * clv_attribute_size(attribute));
    for (uint32_t i = 0; i < count; i++)
        if (!add_sides(job, i, job->cutting))
            return false;
    return true;
}

// Numbers the vertices in the order of their first use, and drops the rest.
static bool drop_unused(const mesh_splitter *job)
{
    clv_mesh *mesh = job->mesh;
    size_t count = mesh->geometry.vertex_count;
    uint32_t *numbers = clv_alloc(job->context, count, 2 * sizeof *numbers), used = 0;
    if (!numbers)
        return false;
    memset(numbers, 0xFF, count * sizeof *numbers);
    for (size_t i = 0; i < 3 * job->triangles.count + job->corners.count; i++) {
        uint32_t *corner =
            mesh->corners ? &mesh->corners[i] : &mesh->geometry.triangles[i / 3].corners[i % 3];
        if (numbers[*corner] == CLV_NONE) {
            numbers[count + used] = *corner;
            numbers[*corner] = used++;
        }
        *corner = numbers[*corner];
    }
    mesh->geometry.vertex_count = used;
    bool ok = clv_vertices_reorder(job->context, mesh->geometry.attributes, numbers + count, used);
    clv_free(job->context, numbers);
    return ok;
}

static bool split(mesh_splitter *job, const clv_mesh *from)
{
    clv_mesh *mesh = job->mesh;
    mesh->topology = from->topology;
    mesh->origin = from->origin;
    bool ok = (mesh->name = clv_string_copy(job->context, from->name)) && copy_vertices(job, from);
    for (size_t i = 0; ok && i < from->primitive_count; i++)
        ok = add_primitive(job, from, i);
    mesh->geometry.triangles = job->triangles.items;
    mesh->geometry.triangle_count = (uint32_t)job->triangles.count;
    mesh->input_edges = job->input_edges.items;
    mesh->source_triangles = job->source_triangles.items;
    mesh->corners = job->corners.items;
    mesh->primitive_count = (uint32_t)(job->triangles.count +
                                       job->corners.count / (mesh->topology == CLV_LINES ? 2 : 1));
    if (!ok || !job->drops_some || !mesh->primitive_count)
        return ok;
    if (!drop_unused(job))
        return false;
    clv_mesh_measure(mesh);
    return true;
}

bool clv_split_mesh(clv_context *context, const clv_mesh *mesh, clv_split_rule rule,
                    const clv_mesh **kept)
{
    mesh_splitter job = {context, rule, rule.planes->used & ~rule.own_plane,
                         .mesh = clv_mesh_create(context)};
    bool ok = job.mesh && split(&job, mesh);
    *kept = ok && job.mesh->primitive_count ? clv_retain(job.drops_some ? job.mesh : mesh) : NULL;
    clv_release(job.mesh);
    clv_numbering_free(context, &job.crossings);
    clv_array_free(context, &job.sides);
    return ok;
}
