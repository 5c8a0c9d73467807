// Merging: places each part's vertices in the container's coordinates, closes T-junctions, and
// groups the triangles into clusters.
#include "compiled/merge.h"

#include "base/error.h"
#include "base/origin.h"
#include "compiled/cluster.h"
#include "compiled/junction.h"

#include <float.h>

// Leaves room for the vertices that closing junctions adds.
#define MAX_VERTICES (UINT32_MAX / 2)

static void free_merged_mesh(clv_context *context, void *object)
{
    clv_merged_mesh *merged = object;
    for (uint32_t i = 0; i < merged->part_count; i++)
        clv_release(merged->sources[i].mesh);
    clv_vertices_free(context, merged->geometry.attributes);
    const void *arrays[] = {merged->geometry.triangles,
                            merged->input_edges,
                            merged->parts,
                            merged->sources,
                            merged->clusters,
                            merged->clustered,
                            merged->clustered_triangles};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
}

// A round number near the centre, so that subtracting it loses no digit of a float. A coordinate
// that is small beside the merged mesh is left alone.
static double origin_near(double centre, double diagonal)
{
    if (!(fabs(centre) > diagonal) || !isnormal(diagonal))
        return fabs(centre) > diagonal ? centre : 0;
    int exponent;
    frexp(diagonal, &exponent);
    double step = ldexp(1, exponent - 2);
    return floor(centre / step + 0.5) * step;
}

// The vertices of all parts are numbered in turn, and so are the triangles. Threads take slices of
// those, which may start and end within a part.
typedef struct merger {
    clv_merged_mesh *merged;
    uint32_t *vertex_starts, *triangle_starts; // By part, and then the totals.
    uint32_t far_parts[CLV_MAX_SLICES];        // The first that floats cannot hold, or CLV_NONE.
} merger;

// A slice's share of one part, in the part's own numbers.
typedef struct part_share {
    uint32_t part, first, end;
} part_share;

// Takes the next share off the front of a slice. False if that is empty.
static bool take_share(const merger *job, const uint32_t *starts, clv_slice *slice,
                       part_share *share)
{
    if (slice->first == slice->end)
        return false;
    uint32_t part = 0;
    for (uint32_t past = job->merged->part_count; past - part > 1;) {
        uint32_t middle = part + (past - part) / 2;
        *(starts[middle] <= slice->first ? &part : &past) = middle;
    }
    size_t end = CLV_MIN(slice->end, starts[part + 1]);
    *share =
        (part_share){part, (uint32_t)slice->first - starts[part], (uint32_t)end - starts[part]};
    slice->first = end;
    return true;
}

static inline clv_vec3 point_in_container(const clv_part_source *source, uint32_t vertex)
{
    const clv_mesh *mesh = source->mesh;
    clv_vec3 point = clv_add(mesh->origin, clv_widen(mesh->geometry.positions[vertex]));
    return clv_map_point(&source->to_container, point);
}

static void survey_vertices(const void *data, clv_slice slice, clv_survey *survey)
{
    const merger *job = data;
    for (part_share share; take_share(job, job->vertex_starts, &slice, &share);)
        for (uint32_t i = share.first; i < share.end; i++)
            clv_survey_add(survey, point_in_container(&job->merged->sources[share.part], i));
}

static clv_vec3 choose_origin(clv_context *context, const merger *job)
{
    const clv_merged_mesh *merged = job->merged;
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < merged->part_count; i++) {
        const clv_part_source *source = &merged->sources[i];
        box = clv_box_union(box, clv_map_box(&source->to_container, source->mesh->bounds));
    }
    clv_survey survey;
    clv_survey_slices(context, merged->geometry.vertex_count, survey_vertices, job, &survey);
    clv_vec3 centre = clv_box_centre(box);
    double diagonal = clv_box_diagonal(box);
    clv_vec3 usual = {origin_near(centre.x, diagonal), origin_near(centre.y, diagonal),
                      origin_near(centre.z, diagonal)};
    return clv_survey_origin(&survey, usual);
}

static bool allocate_geometry(clv_context *context, const merger *job, clv_error *error)
{
    clv_merged_mesh *merged = job->merged;
    merged->parts = clv_alloc(context, merged->part_count, sizeof *merged->parts);
    if (!merged->parts)
        return clv_fail_memory(error);
    size_t vertices = 0, triangles = 0;
    clv_attribute_set attributes =
        clv_attribute_bit(CLV_POSITIONS) | clv_attribute_bit(CLV_NORMALS);
    for (uint32_t i = 0; i < merged->part_count; i++) {
        const clv_geometry *part = &merged->sources[i].mesh->geometry;
        merged->parts[i] = (clv_part){(uint32_t)triangles, part->triangle_count, 0};
        job->vertex_starts[i + 1] = (uint32_t)(vertices += part->vertex_count);
        job->triangle_starts[i + 1] = (uint32_t)(triangles += part->triangle_count);
        attributes |= clv_vertices_attributes(part->attributes);
    }
    if (triangles > CLV_MAX_TRIANGLES)
        return clv_fail(
            error, CLV_ERROR_LIMIT,
            "%zu triangles in one mesh, counting every instance, are past the limit of %d million",
            triangles, CLV_MAX_TRIANGLES / 1000000);
    if (vertices > MAX_VERTICES)
        return clv_fail(error, CLV_ERROR_LIMIT, "%zu vertices in one tree are past the limit of %u",
                        vertices, MAX_VERTICES);
    clv_geometry *to = &merged->geometry;
    to->vertex_count = (uint32_t)vertices;
    to->triangle_count = (uint32_t)triangles;
    bool allocated =
        clv_vertices_resize(context, to->attributes, attributes, vertices) &&
        (to->triangles = clv_alloc(context, triangles, sizeof *to->triangles)) &&
        (merged->input_edges = clv_alloc(context, triangles, sizeof *merged->input_edges));
    return allocated || clv_fail_memory(error);
}

// A position depends only on the point and its transform, never on which mesh holds it, so meshes
// that share a point get the same bits.
static bool place_positions(const clv_part_source *source, part_share share, clv_vec3 origin,
                            clv_vec3f *out)
{
    for (uint32_t i = share.first; i < share.end; i++) {
        clv_vec3 point = clv_sub(point_in_container(source, i), origin);
        if (!(fabs(point.x) <= FLT_MAX && fabs(point.y) <= FLT_MAX && fabs(point.z) <= FLT_MAX))
            return false;
        *out++ = clv_narrow(clv_add(point, (clv_vec3){0, 0, 0})); // Turns -0 into 0.
    }
    return true;
}

static bool only_translates(const clv_affine *map)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (map->m[row][column] != (row == column))
                return false;
    return true;
}

static void turn_normals(const clv_part_source *source, clv_vec3f *normals, uint32_t count)
{
    if (only_translates(&source->to_container))
        return;
    clv_affine turn = clv_affine_for_normals(&source->to_container);
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 normal = clv_map_direction(&turn, clv_widen(normals[i]));
        if (isnormal(clv_length(normal))) // Else the surface was squashed to nothing.
            normals[i] = clv_narrow(clv_normalize(normal));
    }
}

static bool place_share(const merger *job, part_share share)
{
    const clv_part_source *source = &job->merged->sources[share.part];
    const clv_geometry *from = &source->mesh->geometry, *to = &job->merged->geometry;
    uint32_t first = job->vertex_starts[share.part] + share.first, count = share.end - share.first;
    for (clv_attribute attribute = CLV_POSITIONS + 1; attribute < CLV_ATTRIBUTE_COUNT;
         attribute++) {
        if (!to->attributes[attribute])
            continue;
        void *values = clv_vertex_value(to->attributes, attribute, first);
        if (!from->attributes[attribute]) {
            clv_attribute_clear(attribute, values, count);
            continue;
        }
        memcpy(values, clv_vertex_value(from->attributes, attribute, share.first),
               count * clv_attribute_size(attribute));
        if (clv_attribute_kind_of(attribute) == CLV_KIND_UNIT_VECTOR)
            turn_normals(source, values, count);
        if (clv_attribute_kind_of(attribute) == CLV_KIND_TANGENT &&
            !only_translates(&source->to_container))
            clv_tangents_turn(values, count, &source->to_container);
    }
    return place_positions(source, share, job->merged->origin, to->positions + first);
}

static void place_vertices(void *data, clv_slice slice)
{
    merger *job = data;
    uint32_t *far_part = &job->far_parts[slice.index];
    *far_part = CLV_NONE;
    for (part_share share; take_share(job, job->vertex_starts, &slice, &share);)
        if (!place_share(job, share))
            *far_part = CLV_MIN(*far_part, share.part);
}

static void copy_share(const merger *job, part_share share)
{
    const clv_part_source *source = &job->merged->sources[share.part];
    const clv_triangle *from = source->mesh->geometry.triangles;
    const uint8_t *from_edges = source->mesh->input_edges;
    clv_triangle *to = job->merged->geometry.triangles + job->triangle_starts[share.part];
    uint8_t *to_edges = job->merged->input_edges + job->triangle_starts[share.part];
    bool mirrored = clv_affine_determinant(&source->to_container) < 0;
    uint32_t base = job->vertex_starts[share.part];
    for (uint32_t i = share.first; i < share.end; i++) {
        const uint32_t *corners = from[i].corners;
        uint8_t edges = from_edges[i];
        // Going round the other way swaps the last two corners, and the first and last edges.
        if (mirrored)
            edges = (uint8_t)((edges & 1) << 2 | (edges & 2) | (edges & 4) >> 2);
        to_edges[i] = edges;
        to[i] = (clv_triangle){
            {base + corners[0], base + corners[1 + mirrored], base + corners[2 - mirrored]},
            share.part};
    }
}

static void copy_triangles(void *data, clv_slice slice)
{
    const merger *job = data;
    for (part_share share; take_share(job, job->triangle_starts, &slice, &share);)
        copy_share(job, share);
}

static bool place_parts(clv_context *context, merger *job, clv_error *error)
{
    clv_merged_mesh *merged = job->merged;
    if (!allocate_geometry(context, job, error))
        return false;
    merged->origin = choose_origin(context, job);
    size_t slices =
        clv_parallel_slices(context, merged->geometry.vertex_count, place_vertices, job);
    for (size_t i = 0; i < slices; i++)
        if (job->far_parts[i] != CLV_NONE)
            return clv_fail(error, CLV_ERROR_LIMIT,
                            "mesh \"%s\" is placed past the limit of %g for a coordinate",
                            merged->sources[job->far_parts[i]].mesh->name, FLT_MAX);
    clv_parallel_slices(context, merged->geometry.triangle_count, copy_triangles, job);
    return true;
}

static bool merge_parts(clv_context *context, clv_merged_mesh *merged, clv_error *error)
{
    size_t count = (size_t)merged->part_count + 1;
    uint32_t *starts = clv_alloc_zero(context, 2 * count, sizeof *starts);
    if (!starts)
        return clv_fail_memory(error);
    bool placed = place_parts(context, &(merger){merged, starts, starts + count, {0}}, error);
    clv_free(context, starts);
    if (!placed)
        return false;
    if (!clv_close_junctions(context, merged) || !clv_cluster_parts(context, merged))
        return clv_fail_memory(error);
    merged->scales = clv_scales_of(context, &merged->geometry, clv_box_widen(merged->bounds));
    return true;
}

const clv_merged_mesh *clv_merge_meshes(clv_context *context, const clv_part_source *sources,
                                        uint32_t count, clv_error *error)
{
    clv_merged_mesh *merged = clv_shared_create(context, sizeof *merged, free_merged_mesh);
    if (merged && (merged->sources = clv_alloc_copy(context, sources, count, sizeof *sources))) {
        merged->part_count = count;
        for (uint32_t i = 0; i < count; i++)
            clv_retain(sources[i].mesh);
        if (merge_parts(context, merged, error))
            return merged;
    } else {
        (void)clv_fail_memory(error);
    }
    clv_release(merged);
    return NULL;
}
