// Few real solids are watertight. CAD programs leave cracks and T-junctions between their patches,
// and a scan has small holes. So a border that another runs along is a seam, which joins the two
// surfaces, and a shell is a solid if the borders that remain span no large opening.
#include "base/disjoint_sets.h"
#include "base/numbering.h"
#include "geometry/box_query.h"
#include "geometry/weld.h"
#include "section/body.h"

// A seam is narrower than both of these: a share of its longer edge, and of the mesh's diagonal.
static const double seam_share_of_edge = 0.1, seam_share_of_mesh = 0.01;
static const double least_parallel_cosine = 0.9;

// An opening is small if it is under this many squares of volume / area, or this share of the area.
// The end of a pipe is 4 pi such squares, however long the pipe is.
static const double small_opening = 6, negligible_opening = 5e-4;

enum { MOST_CANDIDATES = 512, LEAF_EDGES = 4 };

typedef struct mesh_border {
    clv_vec3 ends[2];
    uint32_t piece, vertex;
    bool is_seam;
} mesh_border;

typedef struct shell_finder {
    clv_body *body;
    clv_context *context;
    uint32_t *sets; // Of vertices.
    CLV_ARRAY(mesh_border) borders;
    clv_bvh index; // Of those.
} shell_finder;

// Borders ----------------------------------------------------------------------------------------

// Edge k of a triangle, between welded vertices.
static void edge_of(const clv_triangle *triangle, int k, const uint32_t *welded, uint32_t ends[2])
{
    ends[0] = welded[triangle->corners[k]];
    ends[1] = welded[triangle->corners[(k + 1) % 3]];
}

static uint64_t scramble(uint32_t vertex)
{
    return clv_hash_step(clv_hash_step(1, vertex), 0);
}

// Within a closed surface, the edges that leave a vertex go to the vertices that the others come
// from. A sum finds those where that fails, which spares most meshes a table of their edges.
static void join_triangles(const shell_finder *job, const clv_body_piece *piece,
                           const uint32_t *welded, uint64_t *balances)
{
    const clv_geometry *geometry = &piece->mesh->geometry;
    uint32_t base = piece->first_vertex;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        job->sets[base + i] = base + welded[i];
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t ends[2];
            edge_of(&geometry->triangles[i], k, welded, ends);
            balances[ends[0]] += scramble(ends[1]);
            balances[ends[1]] -= scramble(ends[0]);
            if (k)
                clv_sets_unite(job->sets, base + ends[0], base + ends[1]);
        }
    }
}

// A border is an edge with an odd number of triangles, however they are wound.
static bool list_borders(shell_finder *job, uint32_t index, const uint32_t *welded,
                         const uint64_t *balances)
{
    const clv_body_piece *piece = &job->body->pieces[index];
    const clv_geometry *geometry = &piece->mesh->geometry;
    clv_numbering edges = {0};
    CLV_ARRAY(int) windings = {0}; // How often each is run along from its lesser end, less back.
    bool ok = true;
    for (size_t i = 0; ok && i < 3 * (size_t)geometry->triangle_count; i++) {
        uint32_t ends[2], number;
        edge_of(&geometry->triangles[i / 3], (int)(i % 3), welded, ends);
        if (!balances[ends[0]] || !balances[ends[1]] || ends[0] == ends[1])
            continue;
        bool rises = ends[0] < ends[1];
        ok = clv_number(job->context, &edges, (clv_key){{ends[!rises], ends[rises]}}, &number) &&
             (number < windings.count || clv_array_push(job->context, &windings, 0));
        if (ok)
            windings.items[number] += rises ? 1 : -1;
    }
    for (size_t i = 0; ok && i < windings.count; i++) {
        const uint64_t *ends = edges.keys.items[i].words;
        mesh_border border = {.piece = index, .vertex = piece->first_vertex + (uint32_t)ends[0]};
        for (int k = 0; k < 2; k++)
            border.ends[k ^ (windings.items[i] < 0)] =
                clv_body_point(job->body, piece->mesh, geometry->positions[ends[k]]);
        ok = windings.items[i] % 2 == 0 || clv_array_push(job->context, &job->borders, border);
    }
    clv_numbering_free(job->context, &edges);
    clv_array_free(job->context, &windings);
    return ok;
}

static bool add_piece(shell_finder *job, uint32_t index)
{
    const clv_body_piece *piece = &job->body->pieces[index];
    const clv_geometry *geometry = &piece->mesh->geometry;
    if (!geometry->triangle_count)
        return true;
    uint32_t *welded = clv_alloc(job->context, geometry->vertex_count, sizeof *welded);
    uint64_t *balances = clv_alloc_zero(job->context, geometry->vertex_count, sizeof *balances);
    bool ok =
        welded && balances &&
        clv_find_equal_vertices(job->context, geometry, clv_attribute_bit(CLV_POSITIONS), welded);
    if (ok)
        join_triangles(job, piece, welded, balances);
    ok = ok && list_borders(job, index, welded, balances);
    clv_free(job->context, welded);
    clv_free(job->context, balances);
    return ok;
}

// Seams ------------------------------------------------------------------------------------------

static double widest_seam(const shell_finder *job, const mesh_border *border)
{
    return fmin(seam_share_of_edge * clv_length(clv_sub(border->ends[1], border->ends[0])),
                seam_share_of_mesh *
                    clv_box_diagonal(job->body->pieces[border->piece].mesh->bounds));
}

static clv_box box_of_border(const shell_finder *job, const mesh_border *border)
{
    clv_box box = clv_box_include((clv_box){border->ends[0], border->ends[0]}, border->ends[1]);
    return clv_box_grow(box, widest_seam(job, border));
}

// From the middle of one border to another, or INFINITY if the two make no seam there.
static double seam_width(const shell_finder *job, const mesh_border *own, const mesh_border *other)
{
    clv_vec3 along = clv_sub(other->ends[1], other->ends[0]);
    clv_vec3 offset = clv_sub(clv_lerp(own->ends[0], own->ends[1], 0.5), other->ends[0]);
    double share = clv_dot(offset, along) / clv_dot(along, along);
    double cosine =
        clv_dot(clv_normalize(along), clv_normalize(clv_sub(own->ends[1], own->ends[0])));
    if (!(share > -1e-3 && share < 1 + 1e-3 && fabs(cosine) > least_parallel_cosine))
        return INFINITY;
    double width = clv_length(clv_sub(offset, clv_scale(along, clv_clamp(share, 0, 1))));
    double widest = fmax(widest_seam(job, own), widest_seam(job, other));
    // A partner in its own mesh is better than any in another, which may be a part that it touches.
    return width > widest ? INFINITY : own->piece == other->piece ? width : width + 2 * widest;
}

static void find_seam(shell_finder *job, mesh_border *own)
{
    clv_vec3 middle = clv_lerp(own->ends[0], own->ends[1], 0.5);
    clv_box_query query;
    clv_box_query_start(&query, &job->index,
                        clv_box_grow((clv_box){middle, middle}, widest_seam(job, own)));
    const mesh_border *best = NULL;
    double least = INFINITY;
    for (uint32_t found, tried = 0; tried < MOST_CANDIDATES && clv_box_query_next(&query, &found);
         tried++) {
        const mesh_border *other = &job->borders.items[found];
        double width = other == own ? INFINITY : seam_width(job, own, other);
        best = width < least ? other : best;
        least = fmin(least, width);
    }
    own->is_seam = best;
    if (best)
        clv_sets_unite(job->sets, own->vertex, best->vertex);
}

static bool find_seams(shell_finder *job)
{
    uint32_t count = (uint32_t)job->borders.count;
    clv_boxf *boxes = clv_alloc(job->context, count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < count; i++)
        boxes[i] = clv_box_narrow(box_of_border(job, &job->borders.items[i]));
    bool ok = clv_bvh_build(job->context, boxes, count, LEAF_EDGES, &job->index);
    for (uint32_t i = 0; ok && i < count; i++)
        find_seam(job, &job->borders.items[i]);
    return ok;
}

// Measuring --------------------------------------------------------------------------------------

// The triangles of a shell in one piece.
typedef struct shell_share {
    double area, largest, color[4];
    uint32_t piece, triangle;
} shell_share;

typedef struct shell_measure {
    clv_vec3 apex; // Of the tetrahedra that add up to its volume.
    double area, volume, opening;
    shell_share latest, best;
} shell_measure;

static void measure_triangle(const clv_body *body, uint32_t piece, uint32_t index,
                             shell_measure *measures)
{
    const clv_mesh *mesh = body->pieces[piece].mesh;
    const uint32_t *vertices = mesh->geometry.triangles[index].corners;
    clv_vec3 corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = clv_body_point(body, mesh, mesh->geometry.positions[vertices[k]]);
    shell_measure *shell =
        &measures[body->shell_of_vertex[body->pieces[piece].first_vertex + vertices[0]]];
    clv_vec3 normal = clv_cross(clv_sub(corners[1], corners[0]), clv_sub(corners[2], corners[0]));
    double area = clv_length(normal) / 2;
    if (shell->area == 0)
        shell->apex = corners[0];
    shell->area += area;
    shell->volume += clv_dot(normal, clv_sub(corners[0], shell->apex)) / 6;
    shell_share *share = &shell->latest;
    if (share->piece != piece)
        *share = (shell_share){.piece = piece};
    share->area += area;
    share->triangle = area > share->largest ? index : share->triangle;
    share->largest = fmax(share->largest, area);
    for (int k = 0; mesh->geometry.colors && k < 12; k++)
        share->color[k % 4] +=
            (mesh->geometry.colors[vertices[k / 4]] >> k % 4 * 8 & 255) * area / 3;
    if (share->area > shell->best.area)
        shell->best = *share;
}

// Joins a border to the nearest that goes on from one of its ends, across no more than a seam.
static void join_at_end(const shell_finder *job, uint32_t *sets, uint32_t index, int end)
{
    const mesh_border *own = &job->borders.items[index];
    const uint32_t *shells = job->body->shell_of_vertex;
    clv_vec3 point = own->ends[end];
    double least = widest_seam(job, own);
    uint32_t best = index;
    clv_box_query query;
    clv_box_query_start(&query, &job->index, clv_box_grow((clv_box){point, point}, least));
    for (uint32_t found, tried = 0; tried < MOST_CANDIDATES && clv_box_query_next(&query, &found);
         tried++) {
        const mesh_border *other = &job->borders.items[found];
        double gap = fmin(clv_length(clv_sub(other->ends[0], point)),
                          clv_length(clv_sub(other->ends[1], point)));
        if (other != own && !other->is_seam && gap < least &&
            shells[other->vertex] == shells[own->vertex]) {
            best = found;
            least = gap;
        }
    }
    clv_sets_unite(sets, index, best);
}

// An opening is a chain of borders that are no seams, and its size is their vector area.
static bool measure_openings(const shell_finder *job, shell_measure *measures)
{
    const mesh_border *borders = job->borders.items;
    uint32_t count = (uint32_t)job->borders.count;
    uint32_t *sets = clv_alloc(job->context, count, sizeof *sets);
    clv_vec3 *areas = sets ? clv_alloc_zero(job->context, count, sizeof *areas) : NULL;
    for (uint32_t i = 0; areas && i < count; i++)
        sets[i] = i;
    for (uint32_t i = 0; areas && i < count; i++)
        for (int end = 0; end < 2 && !borders[i].is_seam; end++)
            join_at_end(job, sets, i, end);
    // A root comes before the rest of its set, so it is complete when it is reached from behind.
    for (uint32_t i = count; areas && i-- > 0;) {
        uint32_t root = clv_set_root(sets, i);
        clv_vec3 hub = borders[root].ends[0];
        areas[root] = clv_add(areas[root], clv_cross(clv_sub(borders[i].ends[0], hub),
                                                     clv_sub(borders[i].ends[1], hub)));
        shell_measure *shell = &measures[job->body->shell_of_vertex[borders[i].vertex]];
        shell->opening = fmax(shell->opening, clv_length(areas[i]) / 2);
    }
    clv_free(job->context, sets);
    clv_free(job->context, areas);
    return areas != NULL;
}

static clv_shell shell_of(const shell_measure *measure)
{
    const shell_share *best = &measure->best;
    clv_shell shell = {.piece = best->piece, .triangle = best->triangle};
    if (!(measure->area > 0))
        return shell;
    double depth = measure->volume / measure->area;
    shell.is_solid =
        measure->opening <= fmax(small_opening * depth * depth, negligible_opening * measure->area);
    for (int channel = 0; channel < 4; channel++)
        shell.color |= (uint32_t)clv_clamp(best->color[channel] / best->area + 0.5, 0, 255)
                       << 8 * channel;
    return shell;
}

static bool measure_shells(const shell_finder *job)
{
    clv_body *body = job->body;
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->vertex_count; i++) // No member comes before its parent.
        job->sets[i] = job->sets[i] == i ? count++ : job->sets[job->sets[i]];
    body->shell_of_vertex = job->sets;
    shell_measure *measures = clv_alloc_zero(job->context, count, sizeof *measures);
    for (uint32_t piece = 0; measures && piece < body->piece_count; piece++)
        for (uint32_t i = 0; i < body->pieces[piece].mesh->geometry.triangle_count; i++)
            measure_triangle(body, piece, i, measures);
    bool ok = measures && measure_openings(job, measures) &&
              clv_array_resize(job->context, &body->shells, count);
    for (uint32_t i = 0; ok && i < count; i++)
        body->shells.items[i] = shell_of(&measures[i]);
    clv_free(job->context, measures);
    return ok;
}

bool clv_find_shells(clv_body *body)
{
    shell_finder job = {body, body->context,
                        .sets = clv_alloc(body->context, body->vertex_count, sizeof *job.sets)};
    bool ok = job.sets;
    for (uint32_t i = 0; ok && i < body->piece_count; i++)
        ok = add_piece(&job, i);
    ok = ok && find_seams(&job) && measure_shells(&job);
    clv_array_free(body->context, &job.borders);
    clv_bvh_free(&job.index);
    if (!ok) {
        clv_free(body->context, job.sets);
        body->shell_of_vertex = NULL;
    }
    return ok;
}
