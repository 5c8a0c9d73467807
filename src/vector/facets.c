#include "vector/facets.h"

#include "base/disjoint_sets.h"
#include "base/numbering.h"

#include <assert.h>

static_assert(CLV_SCREEN_CORNERS < 32, "a face's contours must fit in a word");

// An edge that waits for its twin.
typedef struct lone_edge {
    uint32_t face; // CLV_NONE if there is none.
    uint32_t side;
} lone_edge;

typedef struct edge_pairing {
    clv_visibility *visibility;
    clv_numbering points, edges;
    CLV_ARRAY(lone_edge) waiting; // Two an edge, one for each direction.
} edge_pairing;

static bool are_one_polygon(const clv_projected_item *item, uint32_t a, uint32_t b)
{
    const uint32_t *own = item->geometry->triangles[a].corners;
    const uint32_t *other = item->geometry->triangles[b].corners;
    unsigned shared = 0;
    for (int k = 0; k < 3; k++)
        shared |= (unsigned)(own[k] == other[0] || own[k] == other[1] || own[k] == other[2]) << k;
    unsigned shared_edges = shared & (shared >> 1 | shared << 2);
    return item->input_edges && (shared_edges & ~(unsigned)item->input_edges[a]);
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

static bool is_evenly_painted(const clv_projected_scene *scene, const clv_face *face)
{
    const clv_shading *shading = &scene->snapshot->shadings.items[face->shading];
    if (shading->lighting == CLV_LIGHTING_LIGHTS &&
        clv_face_item(scene, face)->pass->illumination.needs_positions)
        return false;
    return !clv_shading_is_textured(shading) && !shading->detail_count;
}

// Two triangles of one flat polygon, or of what looks like one, would otherwise differ by their
// texels or their highlights and show their diagonal.
static bool are_one_facet(const clv_projected_scene *scene, const clv_face *a, const clv_face *b)
{
    const clv_projected_item *item = clv_face_item(scene, a);
    return a->item == b->item && a->shading == b->shading &&
           !scene->snapshot->shadings.items[a->shading].vertex_colors &&
           have_one_normal(item->geometry, a->primitive, b->primitive) &&
           (are_one_polygon(item, a->primitive, b->primitive) || is_evenly_painted(scene, a));
}

// In view space, times some number.
static clv_vec3 normal_of(const clv_frustum *frustum, const clv_face *face)
{
    clv_vec3 slope = face->depth_plane;
    double at_centre =
        clv_face_inverse_depth(face, (clv_vec3){frustum->width / 2.0, frustum->height / 2.0, 0});
    return (clv_vec3){-slope.x * frustum->scale, slope.y * frustum->scale,
                      frustum->orthographic ? 1 : at_centre};
}

// Only what may be shaded as an image needs patches.
static bool are_one_patch(const clv_projected_scene *scene, const clv_face *a, const clv_face *b)
{
    const double least_cosine = 0.8;
    const clv_shading *shading = &scene->snapshot->shadings.items[a->shading];
    const clv_frustum *frustum = &clv_face_item(scene, a)->frustum;
    return a->shading == b->shading &&
           (shading->vertex_colors || shading->detail_count || clv_shading_is_textured(shading)) &&
           clv_dot(clv_normalize(normal_of(frustum, a)), clv_normalize(normal_of(frustum, b))) >
               least_cosine;
}

static void join(edge_pairing *job, lone_edge a, lone_edge b)
{
    clv_visibility *visibility = job->visibility;
    const clv_face *faces = visibility->scene.faces.items;
    visibility->contours[a.face] &= ~(1U << a.side);
    visibility->contours[b.face] &= ~(1U << b.side);
    clv_sets_unite(visibility->sheets, a.face, b.face);
    if (are_one_patch(&visibility->scene, &faces[a.face], &faces[b.face]))
        clv_sets_unite(visibility->patches, a.face, b.face);
    if (are_one_facet(&visibility->scene, &faces[a.face], &faces[b.face]))
        clv_sets_unite(visibility->facets, a.face, b.face);
}

static bool pair_edge(edge_pairing *job, lone_edge edge, uint32_t from, uint32_t to)
{
    clv_context *context = job->visibility->context;
    const clv_projected_scene *scene = &job->visibility->scene;
    const clv_face *face = &scene->faces.items[edge.face];
    uint64_t likeness =
        (uint64_t)clv_face_item(scene, face)->priority << 9 | face->least_alpha << 1 | face->opaque;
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

static bool pair_face(edge_pairing *job, uint32_t index)
{
    const clv_projected_scene *scene = &job->visibility->scene;
    const clv_face *face = &scene->faces.items[index];
    uint32_t points[CLV_SCREEN_CORNERS], count = face->corner_count;
    job->visibility->facets[index] = job->visibility->patches[index] =
        job->visibility->sheets[index] = index;
    job->visibility->contours[index] = (1U << count) - 1;
    if (face->kind != CLV_FACE_SURFACE)
        return true;
    for (uint32_t k = 0; k < count; k++)
        if (!clv_number(scene->context, &job->points,
                        clv_point_key(clv_face_corners(scene, face)[k]), &points[k]))
            return false;
    for (uint32_t k = 0; k < count; k++)
        if (!pair_edge(job, (lone_edge){index, k}, points[k], points[(k + 1) % count]))
            return false;
    return true;
}

typedef struct facet_color_sum {
    double channels[4], area;
} facet_color_sum;

static bool average_facets(clv_visibility *visibility)
{
    clv_projected_scene *scene = &visibility->scene;
    facet_color_sum *sums = clv_alloc_zero(scene->context, scene->faces.count, sizeof *sums);
    if (!sums)
        return false;
    for (uint32_t i = 0; i < scene->faces.count; i++) {
        const clv_face *face = &scene->faces.items[i];
        facet_color_sum *sum = &sums[visibility->facets[i]];
        double area = clv_area2d(clv_face_corners(scene, face), face->corner_count);
        for (int k = 0; k < 4; k++)
            sum->channels[k] += (face->color >> 8 * k & 255) * area;
        sum->area += area;
    }
    for (uint32_t i = 0; i < scene->faces.count; i++) {
        const facet_color_sum *sum = &sums[visibility->facets[i]];
        uint32_t color = 0;
        for (int k = 0; k < 4; k++)
            color |= (uint32_t)clv_clamp(sum->channels[k] / sum->area + 0.5, 0, 255) << 8 * k;
        scene->faces.items[i].color = color;
    }
    clv_free(scene->context, sums);
    return true;
}

bool clv_find_facets(clv_visibility *visibility)
{
    clv_context *context = visibility->context;
    size_t count = visibility->scene.faces.count;
    edge_pairing job = {.visibility = visibility};
    visibility->facets = clv_alloc(context, count, sizeof *visibility->facets);
    visibility->patches = clv_alloc(context, count, sizeof *visibility->patches);
    visibility->sheets = clv_alloc(context, count, sizeof *visibility->sheets);
    visibility->contours = clv_alloc(context, count, sizeof *visibility->contours);
    bool ok =
        visibility->facets && visibility->patches && visibility->sheets && visibility->contours;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = pair_face(&job, i);
    clv_numbering_free(context, &job.points);
    clv_numbering_free(context, &job.edges);
    clv_array_free(context, &job.waiting);
    for (uint32_t i = 0; ok && i < count; i++) {
        visibility->facets[i] = clv_set_root(visibility->facets, i);
        visibility->patches[i] = clv_set_root(visibility->patches, i);
        visibility->sheets[i] = clv_set_root(visibility->sheets, i);
    }
    return ok && average_facets(visibility);
}
