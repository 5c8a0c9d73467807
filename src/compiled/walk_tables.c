#include "compiled/walk_tables.h"

// More forks than a chunk can count, and so also the count of a subtree that has to be walked.
enum { TOO_MANY = UINT8_MAX + 1 };

static void note_leaf(const clv_tree_node *leaf, clv_fragment_note *notes)
{
    for (uint32_t i = leaf->first_fragment; i < leaf[1].first_fragment; i++)
        notes[i].mark = (i > leaf->first_fragment ? CLV_CONTINUES_LEAF : 0) |
                        (i >= leaf->first_back_facing ? CLV_FACES_IN : 0);
}

// Fragments in one plane are painted in input order, whichever way they face.
static void note_merging(const clv_tree *tree, const clv_tree_node *node, clv_fragment_note *notes)
{
    uint32_t next[2] = {node->first_fragment, node->first_back_facing};
    const uint32_t end[2] = {node->first_back_facing, node[1].first_fragment};
    for (uint32_t place = node->first_fragment; place < end[1]; place++) {
        bool second = next[0] == end[0] ||
                      (next[1] < end[1] &&
                       tree->fragments[next[1]].triangle < tree->fragments[next[0]].triangle);
        uint32_t fragment = next[second]++;
        notes[fragment].move = (uint8_t)(place - fragment);
    }
}

// Returns how many forks the subtree has.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MAX_TREE_DEPTH.
static uint32_t fill_in_forks(const clv_tree *tree, clv_subtree subtree, clv_walk_tables *tables)
{
    if (clv_subtree_is_empty(subtree))
        return 0;
    const clv_tree_node *node = &tree->nodes[subtree.first];
    if (node->plane == CLV_UNSORTED_LEAF)
        return TOO_MANY;
    if (node->plane == CLV_CONVEX_LEAF) {
        note_leaf(node, tables->notes);
        return 0;
    }
    uint32_t count = 1 + fill_in_forks(tree, clv_subtree_child(tree, subtree, false), tables) +
                     fill_in_forks(tree, clv_subtree_child(tree, subtree, true), tables);
    note_merging(tree, node, tables->notes);
    if (count > TOO_MANY || clv_subtree_is_large(tree, subtree))
        count = TOO_MANY;
    tables->forks[node->plane] =
        (clv_fork){{(uint8_t)node->first_fragment, (uint8_t)node[1].first_fragment,
                    (uint8_t)tree->nodes[node->back].first_fragment,
                    (uint8_t)tree->nodes[subtree.end].first_fragment},
                   count == TOO_MANY ? 0 : (uint8_t)count};
    return count;
}

clv_stem clv_stem_of(const clv_tree *tree, const clv_walk_tables *tables, clv_bounded branch)
{
    clv_subtree subtree = branch.nodes;
    const clv_tree_node *root = &tree->nodes[subtree.first];
    clv_stem stem = {.back = root->back,
                     .first_fragment = root->first_fragment,
                     .is_large = clv_subtree_is_large(tree, subtree)};
    if (branch.bound != CLV_NONE)
        stem.bound = tree->bounds[branch.bound];
    if (clv_tree_is_leaf(root)) {
        bool is_chunk = root->plane == CLV_CONVEX_LEAF && !stem.is_large;
        stem.kind = is_chunk ? CLV_STEM_CHUNK : CLV_STEM_LEAF;
    } else {
        stem.plane = tree->planes[root->plane];
        stem.first_fork = root->plane;
        stem.fork_count = tables->forks[root->plane].count;
        stem.kind = stem.fork_count ? CLV_STEM_CHUNK : CLV_STEM_FORK;
    }
    stem.end_fragment =
        (stem.kind == CLV_STEM_CHUNK ? tree->nodes[subtree.end] : root[1]).first_fragment;
    stem.first_cut = tree->fragments[stem.first_fragment].first_cut;
    stem.end_cut = tree->fragments[stem.end_fragment].first_cut;
    return stem;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MAX_TREE_DEPTH.
static void fill_in_stems(const clv_tree *tree, clv_bounded branch, clv_walk_tables *tables)
{
    if (branch.bound == CLV_NONE)
        return;
    clv_stem *stem = &tables->stems[branch.bound];
    *stem = clv_stem_of(tree, tables, branch);
    for (int back = 0; stem->kind == CLV_STEM_FORK && back < 2; back++)
        fill_in_stems(tree, clv_bounded_child(tree, branch, back), tables);
}

bool clv_walk_tables_build(clv_context *context, const clv_tree *tree, clv_walk_tables *tables)
{
    tables->forks = clv_alloc(context, tree->plane_count, sizeof *tables->forks);
    tables->notes = clv_alloc_zero(context, tree->fragment_count, sizeof *tables->notes);
    tables->stems = clv_alloc(context, tree->bound_count, sizeof *tables->stems);
    if (!tables->forks || !tables->notes || !tables->stems)
        return false;
    clv_bounded whole = {{0, tree->node_count}, tree->node_count ? 0 : CLV_NONE};
    fill_in_forks(tree, whole.nodes, tables);
    fill_in_stems(tree, whole, tables);
    return true;
}
