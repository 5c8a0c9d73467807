// Going through a tree's nodes as they are stored, knowing the ancestors of each.
#ifndef CLV_BSP_PATH_H
#define CLV_BSP_PATH_H

#include "bsp/tree.h"

// Starts zeroed.
typedef struct clv_tree_path {
    clv_subtree subtree; // Of the current node.
    uint32_t depth;      // The number of its ancestors.
    // For each ancestor, from the root down: its subtree, and its side that holds the node.
    clv_subtree ancestors[CLV_MAX_TREE_DEPTH];
    clv_cut sides[CLV_MAX_TREE_DEPTH];
} clv_tree_path;

// Moves to the next node, or is false after the last. It reads only nodes that it has passed, so
// the caller can check each of them first. A node with children must have a depth below
// CLV_MAX_TREE_DEPTH.
static inline bool clv_tree_path_next(clv_tree_path *path, const clv_tree *tree)
{
    if (path->subtree.end == 0) {
        path->subtree.end = tree->node_count;
        return tree->node_count > 0;
    }
    uint32_t next = path->subtree.first + 1;
    path->ancestors[path->depth++] = path->subtree;
    while (path->depth > 0 && path->ancestors[path->depth - 1].end == next)
        path->depth--;
    if (path->depth == 0)
        return false;
    clv_subtree parent = path->ancestors[path->depth - 1];
    bool is_back = next == tree->nodes[parent.first].back;
    path->subtree = clv_subtree_child(tree, parent, is_back);
    path->sides[path->depth - 1] = clv_cut_make(tree->nodes[parent.first].plane, is_back);
    return true;
}

#endif
