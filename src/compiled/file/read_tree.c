// The section of a tree. Its merged mesh is made afresh from the meshes, and so need not be
// trusted. Its boxes only cull, so wrong ones can lose polygons but do no harm.
#include "compiled/file/read_tree.h"

#include "bsp/bound.h"
#include "bsp/check.h"
#include "scene/edit.h"

static void copy_item(clv_stored_array array, size_t index, void *item, size_t size)
{
    memcpy(item, (const char *)array.items + index * array.stride, size);
}

static bool read_source(clv_file_reader *in, const clv_stored_tree *stored, size_t part,
                        clv_part_source *source)
{
    clv_mesh_id id;
    copy_item(stored->meshes, part, &id, sizeof id);
    copy_item(stored->placements, part, &source->to_container, sizeof source->to_container);
    if (!clv_resolve_id(in, CLV_MESHES, &id))
        return false;
    source->mesh = clv_scene_mesh(in->scene, id);
    if (!source->mesh->geometry.triangle_count)
        return clv_fail_file(in, "a tree's mesh has no triangles");
    // A node's polygons are in one tree for each of its layers.
    in->merged_triangles += source->mesh->primitive_count;
    uint64_t most = CLV_MIN(in->scene->primitive_count, CLV_MAX_TRIANGLES);
    return in->merged_triangles <= most * in->ids[CLV_LAYERS].count ||
           clv_fail_file(in, "the trees have more triangles than the nodes");
}

static const clv_merged_mesh *read_merged_mesh(clv_file_reader *in, const clv_stored_tree *stored)
{
    clv_context *context = in->scene->context;
    size_t count = stored->meshes.count;
    if (!count || count != stored->placements.count) {
        (void)clv_fail_file(in, "a tree has %zu meshes in %zu places", count,
                            stored->placements.count);
        return NULL;
    }
    clv_part_source *sources = clv_alloc(context, count, sizeof *sources);
    bool ok = sources || clv_fail_memory(in->error);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_source(in, stored, i, &sources[i]);
    const clv_merged_mesh *merged =
        ok ? clv_merge_meshes(context, sources, (uint32_t)count, in->error) : NULL;
    clv_free(context, sources);
    return merged;
}

static bool read_arrays(clv_file_reader *in, const clv_stored_tree *stored, clv_tree *tree)
{
    if ((stored->nodes.count | stored->planes.count | stored->fragments.count |
         stored->cuts.count) > INT32_MAX)
        return clv_fail_file(in, "the tree is larger than any that can be built");
    *tree = (clv_tree){.node_count = (uint32_t)stored->nodes.count,
                       .plane_count = (uint32_t)stored->planes.count,
                       .fragment_count = (uint32_t)stored->fragments.count,
                       .cut_count = (uint32_t)stored->cuts.count,
                       .has_one_tolerance = stored->has_one_tolerance};
    return (tree->nodes = clv_copy_stored_array(in, stored->nodes, sizeof *tree->nodes)) &&
           (tree->planes = clv_copy_stored_array(in, stored->planes, sizeof *tree->planes)) &&
           (tree->fragments =
                clv_copy_stored_array(in, stored->fragments, sizeof *tree->fragments)) &&
           (tree->cuts = clv_copy_stored_array(in, stored->cuts, sizeof *tree->cuts));
}

static bool read_into(clv_file_reader *in, const clv_stored_tree *stored, clv_mesh_tree *bsp)
{
    clv_context *context = in->scene->context;
    const clv_merged_mesh *merged = bsp->merged;
    clv_tree *tree = &bsp->tree;
    if (!read_arrays(in, stored, tree))
        return false;
    // A release that flattens otherwise can still open the file, by building its own tree.
    if (stored->fingerprint != clv_merged_mesh_fingerprint(merged))
        return true;
    clv_tree_close_lists(tree);
    tree->scales = merged->scales;
    if (!clv_tree_check_links(context, tree, merged->geometry.triangle_count, &tree->depth,
                              in->error))
        return false;
    clv_known_boxes known = {stored->boxes.items, stored->run_boxes.items, stored->boxes.count,
                             stored->run_boxes.count, clv_box_widen(merged->bounds)};
    if (!clv_tree_add_bounds(context, &merged->geometry, &known, tree) ||
        !clv_array_push(context, &in->trees, bsp))
        return clv_fail_memory(in->error);
    clv_retain(bsp);
    return clv_mesh_tree_lay_out(context, bsp, in->error);
}

bool clv_add_stored_tree(clv_file_reader *in, const clv_stored_tree *stored)
{
    const clv_merged_mesh *merged = read_merged_mesh(in, stored);
    if (!merged)
        return false;
    clv_mesh_tree *bsp = clv_mesh_tree_create(in->scene->context, merged);
    bool ok = bsp ? read_into(in, stored, bsp) : clv_fail_memory(in->error);
    clv_release(bsp);
    clv_release(merged);
    return ok;
}
