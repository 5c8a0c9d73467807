#include "compiled/mesh_tree.h"

#include "base/error.h"
#include "base/pool.h"

static void free_mesh_tree(clv_context *context, void *object)
{
    clv_mesh_tree *bsp = object;
    clv_free(context, bsp->fragment_triangles);
    clv_free(context, bsp->tables.nodes);
    clv_free(context, bsp->tables.fragments);
    clv_free(context, bsp->tables.subtrees);
    clv_tree_free(context, &bsp->tree);
    clv_release(bsp->merged);
}

clv_mesh_tree *clv_mesh_tree_create(clv_context *context, const clv_merged_mesh *merged)
{
    clv_mesh_tree *bsp = clv_shared_create(context, sizeof *bsp, free_mesh_tree);
    if (bsp)
        bsp->merged = clv_retain(merged);
    return bsp;
}

static void copy_triangles(void *data, clv_slice slice)
{
    const clv_mesh_tree *bsp = data;
    const clv_triangle *triangles = bsp->merged->geometry.triangles;
    for (size_t i = slice.first; i < slice.end; i++)
        bsp->fragment_triangles[i] = triangles[bsp->tree.fragments[i].triangle];
}

bool clv_mesh_tree_lay_out(clv_context *context, clv_mesh_tree *bsp, clv_error *error)
{
    const clv_tree *tree = &bsp->tree;
    bsp->fragment_triangles = clv_alloc(context, tree->fragment_count, sizeof(clv_triangle));
    if (!bsp->fragment_triangles || !clv_walk_tables_build(context, tree, &bsp->tables))
        return clv_fail_memory(error);
    clv_parallel_slices(context, tree->fragment_count, copy_triangles, bsp);
    return true;
}

const clv_mesh_tree *clv_mesh_tree_build(clv_context *context, const clv_merged_mesh *merged,
                                         clv_tree_options options, clv_error *error)
{
    clv_mesh_tree *bsp = clv_mesh_tree_create(context, merged);
    if (!bsp) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    if (clv_tree_build(context, &merged->geometry, options, &bsp->tree, error) &&
        clv_mesh_tree_lay_out(context, bsp, error))
        return bsp;
    clv_release(bsp);
    return NULL;
}
