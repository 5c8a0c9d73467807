#include "vector/facets.h"

#include "base/numbering.h"

// An edge that waits for its twin.
typedef struct lone_edge {
    uint32_t face; // CLV_NONE if there is none.
    uint32_t side;
} lone_edge;

typedef struct pairing {
    clv_figure *figure;
    clv_numbering points, edges;
    CLV_ARRAY(lone_edge) waiting; // Two an edge, one for each direction.
    uint32_t *facets;             // By face: itself, or an earlier face of its facet.
} pairing;

static uint32_t facet_of(uint32_t *facets, uint32_t face)
{
    while (facets[face] != face)
        face = facets[face] = facets[facets[face]];
    return face;
}

static bool are_one_polygon(const clv_subject *subject, uint32_t a, uint32_t b)
{
    const uint32_t *own = subject->geometry->triangles[a].corners;
    const uint32_t *other = subject->geometry->triangles[b].corners;
    unsigned shared = 0;
    for (int k = 0; k < 3; k++)
        shared |= (unsigned)(own[k] == other[0] || own[k] == other[1] || own[k] == other[2]) << k;
    unsigned shared_edges = shared & (shared >> 1 | shared << 2);
    return subject->input_edges && (shared_edges & ~(unsigned)subject->input_edges[a]);
}

static bool have_one_normal(const clv_geometry *geometry, uint32_t a, uint32_t b)
{
    clv_vec3 first = clv_widen(geometry->normals[geometry->triangles[a].corners[0]]);
    for (int k = 1; k < 6; k++) {
        uint32_t vertex = geometry->triangles[k < 3 ? a : b].corners[k % 3];
        if (clv_length(clv_sub(clv_widen(geometry->normals[vertex]), first)) > 1e-4)
            return false;
    }
    return true;
}

static bool is_evenly_painted(const clv_sketch *sketch, const clv_face *face)
{
    const clv_paint *paint = &sketch->snapshot->paints.items[face->paint];
    clv_range lamps = clv_face_subject(sketch, face)->pass->lamps;
    for (uint32_t i = 0; paint->lighting == CLV_LIGHTING_LAMPS && i < lamps.count; i++)
        if (sketch->snapshot->lamps.items[lamps.first + i].type >= CLV_POINT)
            return false;
    return !paint->texture.source && !paint->emissive_texture.source && !paint->lightmap.source;
}

// Two triangles of one flat polygon, or of what looks like one, would otherwise differ by their
// texels or their highlights and show their diagonal.
static bool are_one_facet(const clv_sketch *sketch, const clv_face *a, const clv_face *b)
{
    const clv_subject *subject = clv_face_subject(sketch, a);
    return a->subject == b->subject && a->paint == b->paint &&
           !sketch->snapshot->paints.items[a->paint].vertex_colors &&
           have_one_normal(subject->geometry, a->primitive, b->primitive) &&
           (are_one_polygon(subject, a->primitive, b->primitive) || is_evenly_painted(sketch, a));
}

static void join(pairing *job, lone_edge a, lone_edge b)
{
    clv_figure *figure = job->figure;
    const clv_face *faces = figure->sketch.faces.items;
    figure->contours[a.face] &= ~(1U << a.side);
    figure->contours[b.face] &= ~(1U << b.side);
    if (are_one_facet(&figure->sketch, &faces[a.face], &faces[b.face])) {
        uint32_t first = facet_of(job->facets, a.face), second = facet_of(job->facets, b.face);
        job->facets[CLV_MAX(first, second)] = CLV_MIN(first, second);
    }
}

static bool pair_edge(pairing *job, lone_edge edge, uint32_t from, uint32_t to)
{
    clv_context *context = job->figure->context;
    const clv_sketch *sketch = &job->figure->sketch;
    const clv_face *face = &sketch->faces.items[edge.face];
    uint64_t likeness = (uint64_t)clv_face_subject(sketch, face)->tier << 1 | face->opaque;
    uint32_t number;
    if (!clv_number(context, &job->edges,
                    (clv_key){{CLV_MIN(from, to), CLV_MAX(from, to), likeness}}, &number))
        return false;
    while (job->waiting.count < 2 * job->edges.keys.count)
        if (!clv_array_push(context, &job->waiting, (lone_edge){CLV_NONE, 0}))
            return false;
    lone_edge *both = job->waiting.items + (size_t)2 * number, *twin = &both[from > to];
    if (twin->face == CLV_NONE) {
        both[from <= to] = edge;
    } else {
        join(job, edge, *twin);
        twin->face = CLV_NONE;
    }
    return true;
}

static bool pair_face(pairing *job, uint32_t index)
{
    const clv_sketch *sketch = &job->figure->sketch;
    const clv_face *face = &sketch->faces.items[index];
    uint32_t points[CLV_FLAT_CORNERS], count = face->corner_count;
    job->facets[index] = index;
    job->figure->contours[index] = (1U << count) - 1;
    if (face->kind != CLV_FACE_SURFACE)
        return true;
    for (uint32_t k = 0; k < count; k++)
        if (!clv_number(sketch->context, &job->points,
                        clv_point_key(clv_face_corners(sketch, face)[k]), &points[k]))
            return false;
    for (uint32_t k = 0; k < count; k++)
        if (!pair_edge(job, (lone_edge){index, k}, points[k], points[(k + 1) % count]))
            return false;
    return true;
}

typedef struct color_sum {
    double channels[4], area;
} color_sum;

static bool average_facets(const pairing *job)
{
    clv_sketch *sketch = &job->figure->sketch;
    color_sum *sums = clv_alloc_zero(sketch->context, sketch->faces.count, sizeof *sums);
    if (!sums)
        return false;
    for (uint32_t i = 0; i < sketch->faces.count; i++) {
        const clv_face *face = &sketch->faces.items[i];
        color_sum *sum = &sums[facet_of(job->facets, i)];
        double area = clv_flat_area(clv_face_corners(sketch, face), face->corner_count);
        for (int k = 0; k < 4; k++)
            sum->channels[k] += (face->color >> 8 * k & 255) * area;
        sum->area += area;
    }
    for (uint32_t i = 0; i < sketch->faces.count; i++) {
        const color_sum *sum = &sums[facet_of(job->facets, i)];
        uint32_t color = 0;
        for (int k = 0; k < 4; k++)
            color |= (uint32_t)clv_clamp(sum->channels[k] / sum->area + 0.5, 0, 255) << 8 * k;
        sketch->faces.items[i].color = color;
    }
    clv_free(sketch->context, sums);
    return true;
}

bool clv_figure_find_contours(clv_figure *figure)
{
    clv_context *context = figure->context;
    size_t count = figure->sketch.faces.count;
    pairing job = {.figure = figure, .facets = clv_alloc(context, count, sizeof *job.facets)};
    figure->contours = clv_alloc(context, count, sizeof *figure->contours);
    bool ok = job.facets && figure->contours;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = pair_face(&job, i);
    clv_numbering_free(context, &job.points);
    clv_numbering_free(context, &job.edges);
    clv_array_free(context, &job.waiting);
    ok = ok && average_facets(&job);
    for (uint32_t i = 0; ok && i < count; i++)
        job.facets[i] = facet_of(job.facets, i);
    figure->facets = job.facets;
    return ok;
}
