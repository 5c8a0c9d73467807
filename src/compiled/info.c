// A compiled scene's figures, and the check of its trees.
#include "base/sized.h"
#include "bsp/check.h"
#include "compiled/compiled.h"

static void count_primitives(const clv_scene *scene, clv_info *info)
{
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true)) {
        clv_mesh_id mesh_id = scene->nodes.items[id].def.mesh;
        if (mesh_id == CLV_NONE)
            continue;
        const clv_mesh *mesh = clv_scene_mesh(scene, mesh_id);
        uint64_t *total = mesh->topology == CLV_POLYGONS ? &info->triangles
                          : mesh->topology == CLV_LINES  ? &info->lines
                                                         : &info->points;
        *total += mesh->primitive_count;
    }
}

static void count_tree(const clv_tree *tree, clv_info *info)
{
    info->fragments += tree->fragment_count;
    info->cuts += tree->cut_count;
    info->nodes += tree->node_count;
    info->leaves += tree->node_count - tree->plane_count;
    info->depth = CLV_MAX(info->depth, tree->depth);
    for (uint32_t i = 0; i < tree->node_count; i++)
        if (tree->nodes[i].plane == CLV_UNSORTED_LEAF)
            info->unresolved += clv_subtree_fragment_count(tree, (clv_subtree){i, i + 1});
}

static uint64_t bytes_of(const clv_tree *tree)
{
    return (tree->node_count + 1) * sizeof *tree->nodes + tree->plane_count * sizeof *tree->planes +
           (tree->fragment_count + 1) * sizeof *tree->fragments +
           tree->cut_count * sizeof *tree->cuts + tree->bound_count * sizeof *tree->bounds +
           tree->run_count * sizeof *tree->runs;
}

bool clv_scene_info(const clv_scene *scene, clv_info *info, clv_error *error)
{
    const clv_compiled *compiled = clv_require_compiled(scene, error);
    if (!clv_sized_check(clv_info, info, error) || !compiled)
        return false;
    clv_info sum = clv_info_default();
    sum.brushes = scene->brush_count;
    count_primitives(scene, &sum);
    for (size_t i = 0; i < compiled->groups.count; i++)
        if (compiled->groups.items[i].bsp)
            count_tree(&compiled->groups.items[i].bsp->tree, &sum);
    for (size_t i = 0; i < compiled->meshes.count; i++) {
        const clv_mesh_tree *bsp = compiled->meshes.items[i].bsp;
        sum.trees += bsp != NULL;
        sum.tree_bytes += bsp ? bytes_of(&bsp->tree) : 0;
    }
    clv_sized_copy(info, &sum);
    return true;
}

bool clv_scene_check(const clv_scene *scene, clv_error *error)
{
    const clv_compiled *compiled = clv_require_compiled(scene, error);
    for (size_t i = 0; compiled && i < compiled->meshes.count; i++) {
        const clv_mesh_tree *bsp = compiled->meshes.items[i].bsp;
        if (bsp && !clv_tree_check(scene->context, &bsp->tree, &bsp->merged->geometry, error)) {
            clv_error_prefix(error, "tree %zu", i);
            return false;
        }
    }
    return compiled != NULL;
}
