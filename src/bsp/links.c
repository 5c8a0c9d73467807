// The half of the validator that needs no geometry. It trusts nothing but the arrays' lengths.
#include "bsp/check.h"

#include "base/error.h"
#include "bsp/path.h"

static bool check_cuts(const clv_tree *tree, const clv_tree_path *path, uint32_t index,
                       clv_error *error)
{
    uint32_t first = tree->fragments[index].first_cut, end = tree->fragments[index + 1].first_cut;
    if (end < first || end > tree->cut_count || end - first > CLV_MAX_CUTS)
        return clv_fail_node(error, path, "fragment %u has cuts %u to %u, of %u", index, first, end,
                             tree->cut_count);
    // Both lists rise, so each search starts after the last one's find.
    for (uint32_t i = first, low = 0; i < end; i++, low++) {
        for (uint32_t high = path->depth; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (path->sides[middle] < tree->cuts[i])
                low = middle + 1;
            else
                high = middle;
        }
        if (low >= path->depth || path->sides[low] != tree->cuts[i])
            return clv_fail_node(error, path, "fragment %u has a cut that no ancestor made", index);
    }
    return true;
}

static bool check_fragments(const clv_tree *tree, const clv_tree_path *path,
                            uint32_t triangle_count, clv_error *error)
{
    const clv_tree_node *node = &tree->nodes[path->subtree.first];
    uint32_t first = node->first_fragment, middle = node->first_back_facing;
    uint32_t end = node[1].first_fragment;
    bool is_bare = first == end && path->subtree.end == path->subtree.first + 1;
    if (middle < first || end < middle || end > tree->fragment_count || is_bare ||
        (node->plane == CLV_UNSORTED_LEAF && middle != end))
        return clv_fail_node(error, path, "its sublists are fragments %u to %u and on to %u, of %u",
                             first, middle, end, tree->fragment_count);
    for (uint32_t i = first; i < end; i++) {
        uint32_t triangle = tree->fragments[i].triangle;
        if (triangle >= triangle_count)
            return clv_fail_node(error, path, "fragment %u is of triangle %u, but there are %u", i,
                                 triangle, triangle_count);
        if (i != first && i != middle && triangle <= tree->fragments[i - 1].triangle)
            return clv_fail_node(error, path, "fragment %u is out of input order", i);
        if (!check_cuts(tree, path, i, error))
            return false;
    }
    return true;
}

// `planes` counts those of the nodes so far.
static bool check_node(const clv_tree *tree, const clv_tree_path *path, uint32_t *planes,
                       clv_error *error)
{
    clv_subtree subtree = path->subtree;
    const clv_tree_node *node = &tree->nodes[subtree.first];
    if (path->depth == CLV_MAX_TREE_DEPTH)
        return clv_fail_node(error, path, "it is deeper than the limit of %d", CLV_MAX_TREE_DEPTH);
    if (node->back <= subtree.first || node->back > subtree.end)
        return clv_fail_node(error, path, "its back subtree starts outside its own, at %u",
                             node->back);
    if (clv_tree_is_leaf(node))
        return subtree.end == subtree.first + 1 ||
               clv_fail_node(error, path, "a leaf has descendants, up to node %u", subtree.end);
    if (node->plane != (*planes)++ || node->plane >= tree->plane_count)
        return clv_fail_node(error, path, "plane %u is not its own", node->plane);
    return clv_plane_is_sound(tree->planes[node->plane]) ||
           clv_fail_node(error, path, "plane %u is not finite, or its normal is not of unit length",
                         node->plane);
}

bool clv_tree_check_links(const clv_tree *tree, uint32_t triangle_count, uint32_t *depth,
                          clv_error *error)
{
    clv_tree_path path = {0};
    uint32_t planes = 0;
    *depth = 0;
    while (clv_tree_path_next(&path, tree)) {
        if (!check_node(tree, &path, &planes, error) ||
            !check_fragments(tree, &path, triangle_count, error))
            return false;
        *depth = CLV_MAX(*depth, path.depth + 1);
    }
    return (planes == tree->plane_count && tree->nodes[0].first_fragment == 0 &&
            tree->fragments[0].first_cut == 0) ||
           clv_fail(error, CLV_ERROR_FORMAT, "some planes, fragments or cuts belong to no node");
}
