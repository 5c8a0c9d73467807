#include "compiled/walk_tables.h"

#include "base/pool.h"

// More packed nodes than a chunk can count, and so also the count of a subtree that has to be
// walked.
enum { TOO_MANY = UINT8_MAX + 1 };

static void pack_leaf(const clv_tree_node *leaf, clv_packed_fragment *fragments)
{
    for (uint32_t i = leaf->first_fragment; i < leaf[1].first_fragment; i++)
        fragments[i].mark = (i > leaf->first_fragment ? CLV_CONTINUES_LEAF : 0) |
                            (i >= leaf->first_back_facing ? CLV_FACES_IN : 0);
}

// Fragments in one plane are painted in input order, whichever way they face.
static void pack_merging(const clv_tree *tree, const clv_tree_node *node,
                         clv_packed_fragment *fragments)
{
    uint32_t next[2] = {node->first_fragment, node->first_back_facing};
    const uint32_t end[2] = {node->first_back_facing, node[1].first_fragment};
    for (uint32_t place = node->first_fragment; place < end[1]; place++) {
        bool second = next[0] == end[0] ||
                      (next[1] < end[1] &&
                       tree->fragments[next[1]].triangle < tree->fragments[next[0]].triangle);
        uint32_t fragment = next[second]++;
        fragments[fragment].move = (uint8_t)(place - fragment);
    }
}

// Returns how many packed nodes the subtree has. Of a large one it packs only the root.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MAX_TREE_DEPTH.
static uint32_t pack_nodes(const clv_tree *tree, clv_subtree subtree, clv_walk_tables *tables)
{
    if (clv_subtree_is_empty(subtree))
        return 0;
    const clv_tree_node *node = &tree->nodes[subtree.first];
    if (node->plane == CLV_UNSORTED_LEAF)
        return TOO_MANY;
    if (node->plane == CLV_CONVEX_LEAF) {
        pack_leaf(node, tables->fragments);
        return 0;
    }
    uint32_t count = TOO_MANY;
    if (!clv_subtree_is_large(tree, subtree))
        count = 1 + pack_nodes(tree, clv_subtree_child(tree, subtree, false), tables) +
                pack_nodes(tree, clv_subtree_child(tree, subtree, true), tables);
    count = CLV_MIN(count, TOO_MANY);
    if (node->first_fragment < node->first_back_facing &&
        node->first_back_facing < node[1].first_fragment)
        pack_merging(tree, node, tables->fragments);
    tables->nodes[node->plane] =
        (clv_packed_node){{(uint8_t)node->first_fragment, (uint8_t)node[1].first_fragment,
                           (uint8_t)tree->nodes[node->back].first_fragment,
                           (uint8_t)tree->nodes[subtree.end].first_fragment},
                          count == TOO_MANY ? 0 : (uint8_t)count};
    return count;
}

clv_packed_subtree clv_pack_subtree(const clv_tree *tree, const clv_walk_tables *tables,
                                    clv_bounded branch)
{
    clv_subtree subtree = branch.nodes;
    const clv_tree_node *root = &tree->nodes[subtree.first];
    clv_packed_subtree packed = {.back = root->back,
                                 .first_fragment = root->first_fragment,
                                 .is_large = clv_subtree_is_large(tree, subtree)};
    if (branch.bound != CLV_NONE)
        packed.bound = tree->bounds[branch.bound];
    if (clv_tree_is_leaf(root)) {
        bool is_chunk = root->plane == CLV_CONVEX_LEAF && !packed.is_large;
        packed.kind = is_chunk ? CLV_SUBTREE_CHUNK : CLV_SUBTREE_LEAF;
    } else {
        packed.plane = tree->planes[root->plane];
        packed.first_node = root->plane;
        packed.node_count = tables->nodes[root->plane].count;
        packed.kind = packed.node_count ? CLV_SUBTREE_CHUNK : CLV_SUBTREE_NODE;
    }
    packed.end_fragment =
        (packed.kind == CLV_SUBTREE_CHUNK ? tree->nodes[subtree.end] : root[1]).first_fragment;
    packed.first_cut = tree->fragments[packed.first_fragment].first_cut;
    packed.end_cut = tree->fragments[packed.end_fragment].first_cut;
    return packed;
}

typedef struct tree_packing {
    const clv_tree *tree;
    clv_walk_tables *tables;
} tree_packing;

// Packs those of the subtrees with bounds whose roots are in the slice of nodes.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MAX_TREE_DEPTH.
static void pack_subtrees(const tree_packing *job, clv_bounded branch, const clv_slice *slice)
{
    if (branch.bound == CLV_NONE || branch.nodes.end <= slice->first ||
        branch.nodes.first >= slice->end)
        return;
    if (branch.nodes.first >= slice->first) {
        pack_nodes(job->tree, branch.nodes, job->tables);
        job->tables->subtrees[branch.bound] = clv_pack_subtree(job->tree, job->tables, branch);
    }
    for (int back = 0; back < 2; back++)
        pack_subtrees(job, clv_bounded_child(job->tree, branch, back), slice);
}

static void pack_slice(void *data, clv_slice slice)
{
    const tree_packing *job = data;
    pack_subtrees(job, (clv_bounded){{0, job->tree->node_count}, 0}, &slice);
}

bool clv_walk_tables_build(clv_context *context, const clv_tree *tree, clv_walk_tables *tables)
{
    tables->nodes = clv_alloc(context, tree->plane_count, sizeof *tables->nodes);
    tables->fragments = clv_alloc_zero(context, tree->fragment_count, sizeof *tables->fragments);
    tables->subtrees = clv_alloc(context, tree->bound_count, sizeof *tables->subtrees);
    if (!tables->nodes || !tables->fragments || !tables->subtrees)
        return false;
    clv_parallel_slices(context, tree->node_count, pack_slice, &(tree_packing){tree, tables});
    return true;
}
