// The BSP tree of a set of triangles.
#ifndef CLV_BSP_TREE_H
#define CLV_BSP_TREE_H

#include "bsp/tolerance.h"

// In place of a node's plane, the two kinds of leaf.
//
// A convex leaf's fragments all lie on the surface of one convex solid, so those on its far side
// can be drawn before those on its near side. Its front sublist faces out of the solid, and its
// back sublist faces in. Fragments that overlap in one plane are never in different sublists.
#define CLV_CONVEX_LEAF (UINT32_MAX - 1)
// An unsorted leaf is what the budget left unsplit. All its fragments are in the front sublist.
#define CLV_UNSORTED_LEAF UINT32_MAX

// Nodes are stored depth first: a node, its front subtree, its back subtree. So a subtree is a
// range of nodes, which may be empty, and its fragments and their cuts are ranges too.
typedef struct clv_tree_node {
    uint32_t plane; // An index that rises from node to node, or a kind of leaf.
    uint32_t
        back; // Where the front subtree ends and the back one begins. A leaf's is the next node.
    // The node's own fragments, which lie in its plane: from `first_fragment` those that face the
    // plane's front, then from `first_back_facing` to the next node's `first_fragment` the others.
    // Each sublist is in input order.
    uint32_t first_fragment, first_back_facing;
} clv_tree_node;

// A subtree of at most this many fragments is drawn or culled whole.
enum { CLV_CHUNK_FRAGMENTS = 64 };

// The box of a subtree. The root has one, and so has each child of a large subtree, one with more
// than CLV_CHUNK_FRAGMENTS. They are stored depth first too: the front child's is the next.
//
// A box holds every point of its fragments, even if each cut moves outwards by its triangle's
// tolerance, and it lies within its parent's.
typedef struct clv_tree_bound {
    clv_boxf box;
    uint32_t
        back; // For a large subtree, the index of its back child's bound, if it has that child.
    // For a large subtree, the root node's own fragments are boxed in runs of CLV_CHUNK_FRAGMENTS,
    // as stored and across both sublists. This is the index of the first of those boxes.
    uint32_t first_run;
} clv_tree_bound;

// No tree is deeper. What would go past this, or past CLV_MAX_CUTS, stays unsorted.
enum { CLV_MAX_TREE_DEPTH = 512 };

// Immutable once built. A tree of no triangles has no nodes and no bounds.
typedef struct clv_tree {
    clv_tree_node *nodes;    // With one more at the end, of which only `first_fragment` counts.
    clv_planef *planes;      // Of unit normal. Each belongs to one node.
    clv_fragment *fragments; // With one more at the end, of which only `first_cut` counts.
    clv_cut *cuts;           // Of each fragment, every plane that cut it or an ancestor of it.
    clv_tree_bound *bounds;
    clv_boxf *runs;
    uint32_t node_count, plane_count, fragment_count, cut_count, bound_count, run_count;
    uint32_t depth; // Nodes on the longest path from the root: what a walk's stack must hold.
    clv_scales scales;
    bool has_one_tolerance; // It was stored by a builder that gave `epsilon` to every triangle.
} clv_tree;

// The nodes from `first` up to `end`.
typedef struct clv_subtree {
    uint32_t first, end;
} clv_subtree;

static inline bool clv_tree_is_leaf(const clv_tree_node *node)
{
    return node->plane >= CLV_CONVEX_LEAF;
}

static inline bool clv_subtree_is_empty(clv_subtree subtree)
{
    return subtree.first == subtree.end;
}

static inline clv_subtree clv_subtree_child(const clv_tree *tree, clv_subtree parent, bool back)
{
    uint32_t middle = tree->nodes[parent.first].back;
    return back ? (clv_subtree){middle, parent.end} : (clv_subtree){parent.first + 1, middle};
}

static inline uint32_t clv_subtree_fragment_count(const clv_tree *tree, clv_subtree subtree)
{
    return tree->nodes[subtree.end].first_fragment - tree->nodes[subtree.first].first_fragment;
}

static inline bool clv_subtree_is_large(const clv_tree *tree, clv_subtree subtree)
{
    return clv_subtree_fragment_count(tree, subtree) > CLV_CHUNK_FRAGMENTS;
}

// A subtree with its box, or with CLV_NONE if it is too small to have one.
typedef struct clv_bounded {
    clv_subtree nodes;
    uint32_t bound;
} clv_bounded;

static inline clv_bounded clv_bounded_child(const clv_tree *tree, clv_bounded parent, bool back)
{
    clv_bounded child = {clv_subtree_child(tree, parent.nodes, back), CLV_NONE};
    if (clv_subtree_is_large(tree, parent.nodes) && !clv_subtree_is_empty(child.nodes))
        child.bound = back ? tree->bounds[parent.bound].back : parent.bound + 1;
    return child;
}

// Whether a node may have this plane.
static inline bool clv_plane_is_sound(clv_planef plane)
{
    clv_vec3 normal = clv_widen(plane.normal);
    return isfinite(plane.offset) && fabs(clv_dot(normal, normal) - 1) < 1e-6;
}

#endif
