// The section of a tree. Its merged mesh is flattened afresh from the meshes, and its boxes are
// worked out again, so that neither has to be trusted.
#include "bsp/bound.h"
#include "bsp/check.h"
#include "compiled/file/input.h"
#include "scene/edit.h"

static bool read_source(clv_input *in, clv_part_source *source)
{
    clv_mesh_id id;
    if (!clv_take(in, &id, sizeof id) || !clv_resolve_id(in, CLV_MESHES, &id) ||
        !clv_take(in, &source->to_container, sizeof source->to_container))
        return false;
    source->mesh = in->scene->meshes.items[id];
    if (!source->mesh->geometry.triangle_count)
        return clv_fail_input(in, "a tree's mesh has no triangles");
    // A node's polygons are in one tree for each of its layers.
    in->merged_triangles += source->mesh->primitive_count;
    return in->merged_triangles <= in->scene->primitive_count * in->ids[CLV_LAYERS].count ||
           clv_fail_input(in, "the trees have more triangles than the nodes");
}

static const clv_merged_mesh *read_merged_mesh(clv_input *in)
{
    clv_context *context = in->scene->context;
    CLV_ARRAY(clv_part_source) sources = {0};
    uint32_t count = 0;
    bool ok =
        clv_take(in, &count, sizeof count) && (count || clv_fail_input(in, "a tree has no meshes"));
    for (uint32_t i = 0; ok && i < count; i++) {
        clv_part_source source;
        ok = read_source(in, &source) &&
             (clv_array_push(context, &sources, source) || clv_fail_memory(in->error));
    }
    const clv_merged_mesh *merged =
        ok ? clv_merge_meshes(context, sources.items, count, in->error) : NULL;
    clv_array_free(context, &sources);
    return merged;
}

static bool read_arrays(clv_input *in, clv_tree *tree)
{
    return clv_take_fields(in, clv_tree_fields, tree) &&
           (tree->nodes = clv_take_array(in, tree->node_count, sizeof *tree->nodes)) &&
           (tree->planes = clv_take_array(in, tree->plane_count, sizeof *tree->planes)) &&
           (tree->fragments = clv_take_array(in, tree->fragment_count, sizeof *tree->fragments)) &&
           (tree->cuts = clv_take_array(in, tree->cut_count, sizeof *tree->cuts));
}

// The first release ended the section before this field.
static bool read_tolerances(clv_input *in, clv_tree *tree)
{
    uint32_t kind = 0;
    if (in->at < in->end && !clv_take(in, &kind, sizeof kind))
        return false;
    tree->has_one_tolerance = kind == 0;
    return true;
}

static bool read_into(clv_input *in, clv_mesh_tree *bsp)
{
    clv_context *context = in->scene->context;
    const clv_merged_mesh *merged = bsp->merged;
    clv_tree *tree = &bsp->tree;
    uint64_t fingerprint;
    if (!clv_take(in, &fingerprint, sizeof fingerprint) || !read_arrays(in, tree) ||
        !read_tolerances(in, tree))
        return false;
    // A release that flattens otherwise can still open the file, by building its own tree.
    if (fingerprint != clv_merged_mesh_fingerprint(merged))
        return true;
    clv_tree_close_lists(tree);
    tree->scales = clv_scales_of(&merged->geometry, clv_geometry_box(&merged->geometry));
    if (!clv_tree_check_links(tree, merged->geometry.triangle_count, &tree->depth, in->error))
        return false;
    if (!clv_tree_add_bounds(context, &merged->geometry, tree) ||
        !clv_array_push(context, &in->trees, bsp))
        return clv_fail_memory(in->error);
    clv_retain(bsp);
    return clv_mesh_tree_lay_out(context, bsp, in->error);
}

bool clv_read_tree(clv_input *in)
{
    const clv_merged_mesh *merged = read_merged_mesh(in);
    if (!merged)
        return false;
    clv_mesh_tree *bsp = clv_mesh_tree_create(in->scene->context, merged);
    bool ok = bsp ? read_into(in, bsp) : clv_fail_memory(in->error);
    clv_release(bsp);
    clv_release(merged);
    return ok;
}
