// Loops are nested to find the holes. Each hole is joined to the loop round it by a slit (Eberly,
// "Triangulation by Ear Clipping", 2002), and the ear clipper does the rest.
#include "base/sort.h"
#include "geometry/box_query.h"
#include "geometry/triangulate.h"
#include "section/body.h"

typedef struct flat_loop {
    double area; // Negative if it runs clockwise.
    clv_box box;
    uint32_t rightmost; // One of its points.
    uint32_t outer;     // Itself, the loop in which it is a hole, or CLV_NONE if it bounds no cap.
} flat_loop;

typedef struct cap_maker {
    clv_body *body;
    const clv_loops *given;
    uint32_t plane;
    clv_vec3 normal;
    clv_vec3 *points; // In the plane, with a z of 0.
    flat_loop *loops;
    uint32_t *order;
    // For the cap in hand:
    clv_mesh *mesh;
    uint32_t *sources, *loop_of_vertex; // By vertex: its point, and its loop.
    uint32_t *ring, ring_count;         // The vertices of a loop with its slits and holes.
    clv_triangulator *triangulator;
} cap_maker;

// Positive if `point` is to the left of the line from `from` to `to`.
static double side_of(clv_vec3 from, clv_vec3 to, clv_vec3 point)
{
    return clv_cross(clv_sub(to, from), clv_sub(point, from)).z;
}

// Where an edge that is not level has the height `y`.
static double x_at(clv_vec3 from, clv_vec3 to, double y)
{
    return from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
}

static void flatten(cap_maker *job)
{
    // Off the axes, so that a slit seldom starts level with a corner.
    clv_vec3 aside =
        fabs(job->normal.x) < 0.5 ? (clv_vec3){1, 0.13, 0.07} : (clv_vec3){0.07, 1, 0.13};
    clv_vec3 up = clv_normalize(clv_cross(job->normal, aside)), right = clv_cross(up, job->normal);
    for (size_t i = 0; i < job->given->points.count; i++) {
        clv_vec3 point = clv_widen(job->given->points.items[i]);
        job->points[i] = (clv_vec3){clv_dot(point, right), clv_dot(point, up), 0};
    }
    for (size_t i = 0; i < job->given->loops.count; i++) {
        clv_loop loop = job->given->loops.items[i];
        const clv_vec3 *points = job->points + loop.first;
        flat_loop flat = {0, clv_box_empty(), 0, CLV_NONE};
        for (uint32_t k = 0; k < loop.count; k++) {
            flat.area += side_of(points[0], points[k], points[(k + 1) % loop.count]) / 2;
            flat.rightmost = points[k].x > points[flat.rightmost].x ? k : flat.rightmost;
            flat.box = clv_box_include(flat.box, points[k]);
        }
        job->loops[i] = flat;
    }
}

// Nesting ----------------------------------------------------------------------------------------

// Loops may touch, so three points of the inner one vote.
static bool encloses(const cap_maker *job, uint32_t outer, uint32_t inner)
{
    clv_box box = job->loops[outer].box;
    if (!clv_box_holds(clv_box_grow(box, 1e-4 * clv_box_diagonal(box)), job->loops[inner].box))
        return false;
    clv_loop around = job->given->loops.items[outer], within = job->given->loops.items[inner];
    const clv_vec3 *corners = job->points + around.first, *points = job->points + within.first;
    int votes = 0;
    for (uint32_t vote = 0; vote < 3; vote++) {
        uint32_t k = within.count / 3 * vote;
        clv_vec3 point = clv_lerp(points[k], points[(k + 1) % within.count], 0.5);
        bool inside = false;
        for (uint32_t last = around.count - 1, i = 0; i < around.count; last = i++)
            inside ^= (corners[last].y > point.y) != (corners[i].y > point.y) &&
                      x_at(corners[last], corners[i], point.y) > point.x;
        votes += inside;
    }
    return votes >= 2;
}

static uint32_t shell_of(const cap_maker *job, uint32_t loop)
{
    return job->given->loops.items[loop].shell;
}

// The smallest loop round it, of its own shell if there is one; or CLV_NONE.
static uint32_t find_parent(const cap_maker *job, const clv_bvh *index, uint32_t own)
{
    uint32_t best = CLV_NONE;
    bool best_is_kin = false;
    clv_box_query query;
    clv_box_query_start(&query, index, job->loops[own].box);
    for (uint32_t found; clv_box_query_next(&query, &found);) {
        double area = fabs(job->loops[found].area);
        bool is_kin = shell_of(job, found) == shell_of(job, own);
        bool is_better = best == CLV_NONE ||
                         (is_kin == best_is_kin ? area < fabs(job->loops[best].area) : is_kin);
        if (area > fabs(job->loops[own].area) && is_better && encloses(job, found, own)) {
            best = found;
            best_is_kin = is_kin;
        }
    }
    return best;
}

// Within one shell, solid and hole alternate. Another shell is a cavity if it faces the other way,
// and otherwise a solid within a solid.
static uint32_t find_outer(const cap_maker *job, const clv_bvh *index, uint32_t own)
{
    double area = job->loops[own].area;
    uint32_t parent = area == 0 ? CLV_NONE : find_parent(job, index, own);
    if (parent == CLV_NONE || job->loops[parent].outer != parent)
        return area > 0 || (area < 0 && !job->body->is_level) ? own : CLV_NONE;
    bool is_hole =
        shell_of(job, parent) == shell_of(job, own) || (area > 0) != (job->loops[parent].area > 0);
    return is_hole ? parent : own;
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_falling_area(void *loops, uint32_t a, uint32_t b)
{
    return compare(fabs(((flat_loop *)loops)[b].area), fabs(((flat_loop *)loops)[a].area));
}

static uint32_t cap_of(const cap_maker *job, uint32_t loop)
{
    return job->loops[loop].outer == CLV_NONE ? CLV_NONE : shell_of(job, job->loops[loop].outer);
}

// Each outer loop comes before its holes, and those come from right to left.
static int by_cap(void *data, uint32_t a, uint32_t b)
{
    const cap_maker *job = data;
    const flat_loop *first = &job->loops[a], *second = &job->loops[b];
    if (cap_of(job, a) != cap_of(job, b))
        return compare(cap_of(job, a), cap_of(job, b));
    if (first->outer != second->outer)
        return compare(first->outer, second->outer);
    if (first->outer == a || second->outer == b)
        return (second->outer == b) - (first->outer == a);
    return compare(second->box.max.x, first->box.max.x);
}

static bool nest(cap_maker *job)
{
    uint32_t count = (uint32_t)job->given->loops.count;
    clv_boxf *boxes = clv_alloc(job->body->context, count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < count; i++) {
        boxes[i] = clv_box_narrow(job->loops[i].box);
        job->order[i] = i;
    }
    clv_bvh index;
    bool ok = clv_bvh_build(job->body->context, boxes, count, 4, &index);
    if (ok) {
        clv_sort_indices(job->order, job->order + count, count, by_falling_area, job->loops);
        for (uint32_t i = 0; i < count; i++)
            job->loops[job->order[i]].outer = find_outer(job, &index, job->order[i]);
        clv_sort_indices(job->order, job->order + count, count, by_cap, job);
    }
    clv_bvh_free(&index);
    return ok;
}

// Slits ------------------------------------------------------------------------------------------

static clv_vec3 ring_point(const cap_maker *job, uint32_t place)
{
    return job->points
        [job->sources[job->ring[place < job->ring_count ? place : place - job->ring_count]]];
}

// A corner may be in the ring several times, and only one of those opens toward a point.
static bool opens_toward(const cap_maker *job, uint32_t place, clv_vec3 point)
{
    clv_vec3 before = ring_point(job, place + job->ring_count - 1), corner = ring_point(job, place),
             after = ring_point(job, place + 1);
    bool past_first = side_of(before, corner, point) >= 0;
    bool past_second = side_of(corner, after, point) >= 0;
    return side_of(before, corner, after) > 0 ? past_first && past_second
                                              : past_first || past_second;
}

// A place in the ring that can be seen from a point within it, or CLV_NONE. A ray to the right
// meets an edge. Its far end will do, unless a corner hides that: then the one nearest the ray.
static uint32_t find_slit(const cap_maker *job, clv_vec3 start)
{
    uint32_t best = CLV_NONE;
    clv_vec3 hit = {INFINITY, start.y, 0};
    for (uint32_t i = 0; i < job->ring_count; i++) {
        clv_vec3 from = ring_point(job, i), to = ring_point(job, i + 1);
        if (!(from.y <= start.y && start.y <= to.y && from.y < to.y))
            continue;
        double x = x_at(from, to, start.y);
        if (x >= start.x && x < hit.x) {
            hit.x = x;
            best = from.x > to.x ? i : (i + 1) % job->ring_count;
        }
    }
    if (best == CLV_NONE)
        return best;
    clv_vec3 end = ring_point(job, best);
    double sign = end.y < start.y ? -1 : 1, least_slope = INFINITY, least_x = INFINITY;
    for (uint32_t i = 0; i < job->ring_count; i++) {
        clv_vec3 corner = ring_point(job, i);
        double rise = sign * (corner.y - start.y);
        if (corner.x <= start.x || corner.x > end.x || rise < 0 ||
            sign * side_of(hit, end, corner) < 0 || sign * side_of(end, start, corner) < 0)
            continue;
        double slope = rise / (corner.x - start.x);
        if ((slope < least_slope || (slope == least_slope && corner.x < least_x)) &&
            opens_toward(job, i, start)) {
            best = i;
            least_slope = slope;
            least_x = corner.x;
        }
    }
    return best;
}

// Gives the mesh a loop's points from the rightmost on: clockwise for a hole, and otherwise not.
static void add_loop(cap_maker *job, uint32_t index)
{
    clv_loop loop = job->given->loops.items[index];
    const flat_loop *flat = &job->loops[index];
    bool is_hole = flat->outer != index;
    uint32_t place = 0;
    if (is_hole && (place = find_slit(job, job->points[loop.first + flat->rightmost])) == CLV_NONE)
        return;
    uint32_t *ring = job->ring + place;
    if (is_hole) {
        memmove(ring + loop.count + 2, ring, (job->ring_count - place) * sizeof *ring);
        ring++;
        ring[loop.count] = job->mesh->geometry.vertex_count;
    }
    job->ring_count += loop.count + 2 * is_hole;
    for (uint32_t k = 0; k < loop.count; k++) {
        uint32_t vertex = ring[k] = job->mesh->geometry.vertex_count++;
        uint32_t step = (flat->area < 0) == is_hole ? k : loop.count - k;
        job->sources[vertex] = loop.first + (flat->rightmost + step) % loop.count;
        job->loop_of_vertex[vertex] = index;
        job->mesh->geometry.positions[vertex] = job->given->points.items[job->sources[vertex]];
    }
}

// Meshes -----------------------------------------------------------------------------------------

static void fill_ring(cap_maker *job)
{
    clv_mesh *mesh = job->mesh;
    clv_geometry *geometry = &mesh->geometry;
    uint32_t first = geometry->triangle_count;
    clv_triangulate(job->triangulator, geometry->positions, job->ring, job->ring_count,
                    (clv_triangle_list){geometry, mesh->input_edges});
    for (uint32_t i = first; i < geometry->triangle_count; i++) {
        const uint32_t *corners = geometry->triangles[i].corners;
        for (int k = 0; k < 3; k++)
            if (job->loop_of_vertex[corners[k]] != job->loop_of_vertex[corners[(k + 1) % 3]])
                mesh->input_edges[i] &= (uint8_t) ~(1U << k); // A slit is not outlined.
    }
    job->ring_count = 0;
}

// A cap has one look all over: its shell's mean colour, and the texels of one point of that.
static void paint(const cap_maker *job, const clv_shell *shell, const clv_geometry *from)
{
    const clv_geometry *to = &job->mesh->geometry;
    const uint32_t *corners = from->triangles[shell->triangle].corners;
    clv_vertex_mix middle = {3, {corners[0], corners[1], corners[2]}, {1.0 / 3, 1.0 / 3, 1.0 / 3}};
    for (uint32_t i = 0; i < to->vertex_count; i++) {
        clv_vertices_interpolate(to->attributes, i, from->attributes, &middle);
        to->normals[i] = clv_narrow(job->normal);
        if (to->colors)
            to->colors[i] = shell->color;
        if (to->tangents)
            to->tangents[i] = (clv_tangent){{0, 0, 0}, 0};
    }
}

static bool make_cap(cap_maker *job, const uint32_t *loops, uint32_t count)
{
    clv_body *body = job->body;
    clv_context *context = body->context;
    const clv_shell *shell = &body->shells.items[cap_of(job, *loops)];
    const clv_mesh *like = body->pieces[shell->piece].mesh;
    size_t corners = 0;
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        corners += job->given->loops.items[loops[i]].count + 2;
        box = clv_box_union(box, job->loops[loops[i]].box);
    }
    clv_mesh *mesh = job->mesh = clv_mesh_create(context);
    clv_cap cap = {mesh, shell->piece, job->plane, clv_box_diagonal(box)};
    if (!mesh || !clv_array_push(context, &body->caps, cap)) {
        clv_release(mesh);
        return false;
    }
    if (!(mesh->name = clv_string_copy(context, like->name)) ||
        !(mesh->input_edges = clv_alloc(context, corners, 1)) ||
        !(mesh->source_triangles = clv_alloc(context, corners, sizeof(uint32_t))) ||
        !(mesh->geometry.triangles = clv_alloc(context, corners, sizeof(clv_triangle))) ||
        !clv_vertices_resize(context, mesh->geometry.attributes,
                             clv_vertices_attributes(like->geometry.attributes), corners))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        add_loop(job, loops[i]);
        if (i + 1 == count || job->loops[loops[i + 1]].outer != job->loops[loops[i]].outer)
            fill_ring(job);
    }
    for (uint32_t i = 0; i < mesh->geometry.triangle_count; i++)
        mesh->source_triangles[i] = CLV_NONE;
    paint(job, shell, &like->geometry);
    mesh->origin = body->pieces->mesh->origin;
    mesh->primitive_count = mesh->geometry.triangle_count;
    clv_mesh_measure(mesh);
    return clv_vertices_resize(context, mesh->geometry.attributes,
                               clv_vertices_attributes(mesh->geometry.attributes),
                               mesh->geometry.vertex_count);
}

bool clv_fill_loops(clv_body *body, uint32_t plane, const clv_loops *loops)
{
    clv_context *context = body->context;
    uint32_t count = (uint32_t)loops->loops.count;
    size_t corners = loops->points.count + 2 * (size_t)count;
    if (!count)
        return true;
    cap_maker job = {.body = body,
                     .given = loops,
                     .plane = plane,
                     .normal = clv_normalize(clv_scale(body->planes[plane].normal, -1)),
                     .points = clv_alloc(context, corners, sizeof *job.points),
                     .loops = clv_alloc(context, count, sizeof *job.loops),
                     .order = clv_alloc(context, count, 2 * sizeof *job.order),
                     .ring = clv_alloc(context, corners, 3 * sizeof *job.ring),
                     .triangulator = clv_triangulator_create(context, (uint32_t)corners)};
    bool ok = job.points && job.loops && job.order && job.ring && job.triangulator;
    if (ok) {
        job.sources = job.ring + corners;
        job.loop_of_vertex = job.sources + corners;
        flatten(&job);
        ok = nest(&job);
    }
    for (uint32_t first = 0, end = 0; ok && first < count; first = end) {
        uint32_t cap = cap_of(&job, job.order[first]);
        while (end < count && cap_of(&job, job.order[end]) == cap)
            end++;
        ok = cap == CLV_NONE || make_cap(&job, job.order + first, end - first);
    }
    const void *arrays[] = {job.points, job.loops, job.order, job.ring, job.triangulator};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
    return ok;
}
