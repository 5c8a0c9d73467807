// Merging: places each part's vertices in the container's coordinates, closes T-junctions, groups
// the triangles into clusters, and lays the arrays out in the clusters' order.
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

static clv_vec3 point_in_container(const clv_part_source *source, uint32_t vertex)
{
    const clv_mesh *mesh = source->mesh;
    clv_vec3 point = clv_add(mesh->origin, clv_widen(mesh->geometry.positions[vertex]));
    return clv_map_point(&source->to_container, point);
}

static clv_vec3 choose_origin(const clv_merged_mesh *merged)
{
    clv_box box = clv_box_empty();
    clv_survey survey;
    clv_survey_start(&survey);
    for (uint32_t i = 0; i < merged->part_count; i++) {
        const clv_part_source *source = &merged->sources[i];
        box = clv_box_union(box, clv_map_box(&source->to_container, source->mesh->bounds));
        for (uint32_t k = 0; k < source->mesh->geometry.vertex_count; k++)
            clv_survey_add(&survey, point_in_container(source, k));
    }
    clv_vec3 centre = clv_box_centre(box);
    double diagonal = clv_box_diagonal(box);
    clv_vec3 usual = {origin_near(centre.x, diagonal), origin_near(centre.y, diagonal),
                      origin_near(centre.z, diagonal)};
    return clv_survey_origin(&survey, usual);
}

static bool allocate_geometry(clv_context *context, clv_merged_mesh *merged, clv_error *error)
{
    size_t vertices = 0, triangles = 0;
    clv_attribute_set attributes =
        clv_attribute_bit(CLV_POSITIONS) | clv_attribute_bit(CLV_NORMALS);
    for (uint32_t i = 0; i < merged->part_count; i++) {
        const clv_geometry *part = &merged->sources[i].mesh->geometry;
        vertices += part->vertex_count;
        triangles += part->triangle_count;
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
    bool allocated =
        clv_vertices_resize(context, to->attributes, attributes, vertices) &&
        (to->triangles = clv_alloc(context, triangles, sizeof *to->triangles)) &&
        (merged->input_edges = clv_alloc(context, triangles, sizeof *merged->input_edges)) &&
        (merged->parts = clv_alloc(context, merged->part_count, sizeof *merged->parts));
    return allocated || clv_fail_memory(error);
}

// A position depends only on the point and its transform, never on which mesh holds it, so meshes
// that share a point get the same bits.
static bool place_positions(const clv_part_source *source, clv_vec3 origin, clv_vec3f *out)
{
    const clv_mesh *mesh = source->mesh;
    for (uint32_t i = 0; i < mesh->geometry.vertex_count; i++) {
        clv_vec3 point = clv_sub(point_in_container(source, i), origin);
        if (!(fabs(point.x) <= FLT_MAX && fabs(point.y) <= FLT_MAX && fabs(point.z) <= FLT_MAX))
            return false;
        out[i] = clv_narrow(clv_add(point, (clv_vec3){0, 0, 0})); // Turns -0 into 0.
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

static void turn_normals(const clv_part_source *source, clv_vec3f *out)
{
    const clv_geometry *from = &source->mesh->geometry;
    if (only_translates(&source->to_container))
        return;
    clv_affine turn = clv_affine_for_normals(&source->to_container);
    for (uint32_t i = 0; i < from->vertex_count; i++) {
        clv_vec3 normal = clv_map_direction(&turn, clv_widen(out[i]));
        if (isnormal(clv_length(normal))) // Else the surface was squashed to nothing.
            out[i] = clv_narrow(clv_normalize(normal));
    }
}

static void append_triangles(clv_merged_mesh *merged, uint32_t part)
{
    const clv_mesh *mesh = merged->sources[part].mesh;
    clv_geometry *to = &merged->geometry;
    bool mirrored = clv_affine_determinant(&merged->sources[part].to_container) < 0;
    uint32_t base = to->vertex_count, count = mesh->geometry.triangle_count;
    merged->parts[part] = (clv_part){to->triangle_count, count, 0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = mesh->geometry.triangles[i].corners;
        uint8_t edges = mesh->input_edges[i];
        // Going round the other way swaps the last two corners, and the first and last edges.
        if (mirrored)
            edges = (uint8_t)((edges & 1) << 2 | (edges & 2) | (edges & 4) >> 2);
        merged->input_edges[to->triangle_count] = edges;
        to->triangles[to->triangle_count++] = (clv_triangle){
            {base + corners[0], base + corners[1 + mirrored], base + corners[2 - mirrored]}, part};
    }
}

static bool append_part(clv_merged_mesh *merged, uint32_t part, clv_error *error)
{
    const clv_part_source *source = &merged->sources[part];
    clv_geometry *to = &merged->geometry;
    const clv_geometry *from = &source->mesh->geometry;
    clv_vertices_copy(to->attributes, to->vertex_count, from->attributes, from->vertex_count);
    if (!place_positions(source, merged->origin, to->positions + to->vertex_count))
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "mesh \"%s\" is placed past the limit of %g for a coordinate",
                        source->mesh->name, FLT_MAX);
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (from->attributes[attribute] && clv_attribute_kind_of(attribute) == CLV_KIND_UNIT_VECTOR)
            turn_normals(source, clv_vertex_value(to->attributes, attribute, to->vertex_count));
    if (from->tangents && !only_translates(&source->to_container))
        clv_tangents_turn(to->tangents + to->vertex_count, from->vertex_count,
                          &source->to_container);
    append_triangles(merged, part);
    to->vertex_count += from->vertex_count;
    return true;
}

// Layout: input order often jumps about a model, which would cost drawing many cache misses -------

// In the order in which the clusters first use them. `sources` gets each new vertex's old number.
static void renumber_vertices(clv_merged_mesh *merged, uint32_t *places, uint32_t *sources)
{
    clv_geometry *geometry = &merged->geometry;
    uint32_t count = geometry->vertex_count, next = 0;
    memset(places, 0xFF, count * sizeof *places);
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        clv_triangle *triangle = &geometry->triangles[merged->clustered[i]];
        for (int corner = 0; corner < 3; corner++) {
            uint32_t *place = &places[triangle->corners[corner]];
            *place = *place == CLV_NONE ? next++ : *place;
            triangle->corners[corner] = *place;
        }
        merged->clustered_triangles[i] = *triangle;
    }
    for (uint32_t i = 0; i < count; i++)
        places[i] = places[i] == CLV_NONE ? next++ : places[i];
    for (uint32_t i = 0; i < count; i++)
        sources[places[i]] = i;
}

static bool lay_out_clusters(clv_context *context, clv_merged_mesh *merged)
{
    uint32_t count = merged->geometry.vertex_count;
    uint32_t *places = clv_alloc(context, count, sizeof *places);
    uint32_t *sources = clv_alloc(context, count, sizeof *sources);
    merged->clustered_triangles =
        clv_alloc(context, merged->geometry.triangle_count, sizeof(clv_triangle));
    bool allocated = places && sources && merged->clustered_triangles;
    if (allocated)
        renumber_vertices(merged, places, sources);
    allocated =
        allocated && clv_vertices_reorder(context, merged->geometry.attributes, sources, count);
    clv_free(context, places);
    clv_free(context, sources);
    return allocated;
}

static bool merge_parts(clv_context *context, clv_merged_mesh *merged, clv_error *error)
{
    if (!allocate_geometry(context, merged, error))
        return false;
    merged->origin = choose_origin(merged);
    for (uint32_t part = 0; part < merged->part_count; part++)
        if (!append_part(merged, part, error))
            return false;
    if (!clv_close_junctions(context, merged) || !clv_cluster_parts(context, merged))
        return clv_fail_memory(error);
    merged->scales = clv_scales_of(&merged->geometry, clv_box_widen(merged->bounds));
    return lay_out_clusters(context, merged) || clv_fail_memory(error);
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
