#include "compiled/layout.h"

#include "base/error.h"

// Moves each item of a vertex array, if there is one, to its new place.
static void move_items(void *items, size_t size, const uint32_t *places, uint32_t count,
                       char *spare)
{
    if (!items)
        return;
    memcpy(spare, items, count * size);
    for (uint32_t i = 0; i < count; i++)
        memcpy((char *)items + places[i] * size, spare + i * size, size);
}

// In the order in which the clusters first use them.
static void renumber_vertices(clv_merged_mesh *merged, uint32_t *places, char *spare)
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
    move_items(geometry->positions, sizeof(clv_vec3f), places, count, spare);
    move_items(geometry->normals, sizeof(clv_vec3f), places, count, spare);
    move_items(geometry->uvs[0], sizeof(clv_uv), places, count, spare);
    move_items(geometry->uvs[1], sizeof(clv_uv), places, count, spare);
    move_items(geometry->colors, sizeof(uint32_t), places, count, spare);
}

bool clv_lay_out_clusters(clv_context *context, clv_merged_mesh *merged)
{
    uint32_t *places = clv_alloc(context, merged->geometry.vertex_count, sizeof *places);
    char *spare = clv_alloc(context, merged->geometry.vertex_count, sizeof(clv_vec3f));
    merged->clustered_triangles =
        clv_alloc(context, merged->geometry.triangle_count, sizeof(clv_triangle));
    bool allocated = places && spare && merged->clustered_triangles;
    if (allocated)
        renumber_vertices(merged, places, spare);
    clv_free(context, places);
    clv_free(context, spare);
    return allocated;
}

bool clv_lay_out_fragments(clv_context *context, clv_merged_mesh *merged, clv_error *error)
{
    const clv_tree *tree = &merged->tree;
    merged->fragment_triangles = clv_alloc(context, tree->fragment_count, sizeof(clv_triangle));
    if (!merged->fragment_triangles || !clv_walk_tables_build(context, tree, &merged->tables))
        return clv_fail_memory(error);
    for (uint32_t i = 0; i < tree->fragment_count; i++)
        merged->fragment_triangles[i] = merged->geometry.triangles[tree->fragments[i].triangle];
    return true;
}
