// Turns the pieces of a tree into vertices and triangles.
#include "export/mesh/sorted.h"
#include "export/mesh/stitch.h"

// A ring with more corners is fanned round a new vertex, since choosing ears takes quadratic time.
enum { MOST_CORNERS_FOR_EARS = 16 };

typedef struct splitter {
    clv_sorted_mesh *mesh;
    const clv_geometry *geometry;
    clv_seams seams;
    clv_numbering vertices;
    size_t capacity; // Of the mesh's vertex arrays.
    clv_stitches ring;
    uint32_t triangle; // Of the ring.
    bool *is_done;     // By triangle, for those that stay whole.
} splitter;

clv_plane clv_triangle_plane(const clv_geometry *geometry, uint32_t triangle)
{
    const uint32_t *corners = geometry->triangles[triangle].corners;
    clv_vec3 first = clv_widen(geometry->positions[corners[0]]);
    clv_vec3 normal = clv_cross(clv_sub(clv_widen(geometry->positions[corners[1]]), first),
                                clv_sub(clv_widen(geometry->positions[corners[2]]), first));
    return (clv_plane){normal, -clv_dot(normal, first)};
}

static bool append_vertex(splitter *job, const clv_stitch *at)
{
    const clv_geometry *from = job->geometry;
    clv_geometry *to = &job->mesh->geometry;
    if (to->vertex_count == job->capacity) {
        job->capacity += job->capacity / 2 + 64;
        if (!clv_vertices_resize(job->mesh->context, to->attributes,
                                 clv_vertices_attributes(from->attributes), job->capacity))
            return false;
    }
    clv_vertex_mix mix = {.count = 3};
    memcpy(mix.vertices, from->triangles[job->triangle].corners, sizeof mix.vertices);
    memcpy(mix.weights, at->weights, sizeof mix.weights);
    clv_vertices_interpolate(to->attributes, to->vertex_count, from->attributes, &mix);
    to->positions[to->vertex_count++] = clv_narrow(clv_seams_position(&job->seams, at->point));
    return true;
}

// A vertex is its point and the vertices that it is mixed from, so triangles that shared an edge's
// vertices share the new ones on it too.
static clv_key vertex_key(const splitter *job, const clv_stitch *at)
{
    const uint32_t *from = job->geometry->triangles[job->triangle].corners;
    uint32_t lowest = CLV_NONE, highest = 0, used = 0;
    for (int k = 0; k < 3; k++) {
        if (at->weights[k] != 0) {
            lowest = CLV_MIN(lowest, from[k]);
            highest = CLV_MAX(highest, from[k]);
            used++;
        }
    }
    return used < 3 ? (clv_key){{at->point, lowest, highest}}
                    : (clv_key){{at->point, CLV_NONE, job->triangle}};
}

static bool add_triangle(splitter *job, const clv_stitch *a, const clv_stitch *b,
                         const clv_stitch *c)
{
    if (a->point == b->point || b->point == c->point || c->point == a->point)
        return true;
    clv_sorted_mesh *mesh = job->mesh;
    const clv_stitch *corners[] = {a, b, c};
    for (int k = 0; k < 3; k++) {
        uint32_t vertex;
        if (!clv_number(mesh->context, &job->vertices, vertex_key(job, corners[k]), &vertex) ||
            (vertex == mesh->geometry.vertex_count && !append_vertex(job, corners[k])) ||
            !clv_array_push(mesh->context, &mesh->indices, vertex))
            return false;
    }
    return mesh->indices.count < CLV_NONE;
}

// As a share of the source triangle.
static double area_of(const clv_stitch *a, const clv_stitch *b, const clv_stitch *c)
{
    return (b->weights[1] - a->weights[1]) * (c->weights[2] - a->weights[2]) -
           (b->weights[2] - a->weights[2]) * (c->weights[1] - a->weights[1]);
}

// Many of a ring's corners lie in line. The ear that comes nearest to halving it is neither flat
// itself nor leaves a flat remainder, either of which a rasteriser's rounding could turn over.
static size_t best_ear(const clv_stitch *ring, size_t count)
{
    double whole = 0, best = -INFINITY;
    for (size_t i = 2; i < count; i++)
        whole += area_of(&ring[0], &ring[i - 1], &ring[i]);
    size_t chosen = 0;
    for (size_t i = 0; i < count; i++) {
        double ear = area_of(&ring[(i + count - 1) % count], &ring[i], &ring[(i + 1) % count]);
        if (CLV_MIN(ear, whole - ear) > best) {
            best = CLV_MIN(ear, whole - ear);
            chosen = i;
        }
    }
    return chosen;
}

static bool clip_ears(splitter *job)
{
    clv_stitch *ring = job->ring.items;
    for (size_t count = job->ring.count; count >= 3; count--) {
        size_t ear = count == 3 ? 1 : best_ear(ring, count);
        if (!add_triangle(job, &ring[(ear + count - 1) % count], &ring[ear],
                          &ring[(ear + 1) % count]))
            return false;
        memmove(ring + ear, ring + ear + 1, (count - ear - 1) * sizeof *ring);
    }
    return true;
}

static bool fan_round_centre(splitter *job)
{
    const clv_stitch *ring = job->ring.items;
    size_t count = job->ring.count;
    clv_stitch centre = {0};
    clv_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        sum = clv_add(sum, clv_seams_position(&job->seams, ring[i].point));
        for (int k = 0; k < 3; k++)
            centre.weights[k] += ring[i].weights[k] / (double)count;
    }
    clv_vec3 position = clv_widen(clv_narrow(clv_scale(sum, 1 / (double)count)));
    if (!clv_number(job->mesh->context, &job->seams.points, clv_point_key(position), &centre.point))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_triangle(job, &centre, &ring[i], &ring[(i + 1) % count]))
            return false;
    return true;
}

// The first of its fragments stands for it.
static bool add_whole_triangle(splitter *job)
{
    clv_stitch corners[3] = {{0}};
    for (int k = 0; k < 3; k++) {
        corners[k].point =
            job->seams.point_of_vertex[job->geometry->triangles[job->triangle].corners[k]];
        corners[k].weights[k] = 1;
    }
    bool was_done = job->is_done[job->triangle];
    job->is_done[job->triangle] = true;
    return was_done || add_triangle(job, &corners[0], &corners[1], &corners[2]);
}

static bool add_piece(splitter *job, uint32_t fragment)
{
    const bool *is_whole = job->mesh->is_whole;
    if (is_whole && is_whole[job->geometry->triangles[job->triangle].part])
        return add_whole_triangle(job);
    return clv_seams_ring(&job->seams, fragment, &job->ring) &&
           (job->ring.count > MOST_CORNERS_FOR_EARS ? fan_round_centre(job) : clip_ears(job));
}

static bool split_fragment(splitter *job, uint32_t fragment, bool faces_in)
{
    clv_sorted_mesh *mesh = job->mesh;
    job->triangle = mesh->bsp->tree.fragments[fragment].triangle;
    uint32_t first = (uint32_t)mesh->indices.count;
    if (!add_piece(job, fragment))
        return false;
    clv_index_span span = {first, (uint32_t)mesh->indices.count - first,
                           mesh->materials[job->geometry->triangles[job->triangle].part],
                           job->triangle};
    clv_plane plane = clv_triangle_plane(job->geometry, job->triangle);
    if (faces_in)
        plane = (clv_plane){clv_scale(plane.normal, -1), -plane.offset};
    return !span.index_count || (clv_array_push(mesh->context, &mesh->spans, span) &&
                                 clv_array_push(mesh->context, &mesh->planes, plane));
}

// Merges the node's two sublists into input order.
static bool split_node(splitter *job, const clv_tree *tree, uint32_t index)
{
    const clv_tree_node *node = &tree->nodes[index];
    uint32_t front = node->first_fragment, middle = node->first_back_facing;
    uint32_t back = middle, end = node[1].first_fragment;
    while (front < middle || back < end) {
        bool takes_back = front == middle || (back < end && tree->fragments[back].triangle <
                                                                tree->fragments[front].triangle);
        if (!split_fragment(job, takes_back ? back++ : front++, takes_back))
            return false;
    }
    job->mesh->first_spans[index + 1] = (uint32_t)job->mesh->spans.count;
    return true;
}

bool clv_sorted_mesh_split(clv_sorted_mesh *mesh)
{
    const clv_merged_mesh *merged = mesh->merged;
    splitter job = {.mesh = mesh,
                    .geometry = &merged->geometry,
                    .seams = {.context = mesh->context,
                              .bsp = mesh->bsp,
                              .shift = clv_sub(merged->origin, mesh->vertices.origin)}};
    mesh->first_spans = clv_alloc_zero(mesh->context, (size_t)mesh->bsp->tree.node_count + 1,
                                       sizeof *mesh->first_spans);
    job.is_done =
        clv_alloc_zero(mesh->context, mesh->is_whole ? merged->geometry.triangle_count : 0, 1);
    bool ok = mesh->first_spans && job.is_done && clv_seams_find(&job.seams);
    for (uint32_t node = 0; ok && node < mesh->bsp->tree.node_count; node++)
        ok = split_node(&job, &mesh->bsp->tree, node);
    clv_seams_free(&job.seams);
    clv_numbering_free(mesh->context, &job.vertices);
    clv_array_free(mesh->context, &job.ring);
    clv_free(mesh->context, job.is_done);
    return ok;
}
