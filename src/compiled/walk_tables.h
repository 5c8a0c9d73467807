// Tables that speed up the walk of a tree. They are made again when a tree is loaded.
//
// Most nodes are in chunks, the subtrees of at most CLV_CHUNK_FRAGMENTS, where a walk would
// mispredict a branch at nearly every one. Packed nodes and fragments put a chunk in order without
// a walk.
#ifndef CLV_COMPILED_WALK_TABLES_H
#define CLV_COMPILED_WALK_TABLES_H

#include "base/memory.h"
#include "bsp/tree.h"

// A node that has a plane. Those of a subtree lie side by side, as their planes do.
typedef struct clv_packed_node {
    // Where its own fragments start, those of its front and back subtrees, and what follows. Only
    // the low byte of each index is kept.
    uint8_t starts[4];
    // The packed nodes of its subtree, with itself. 0 if that has to be walked: it is too large, or
    // has an unsorted leaf.
    uint8_t count;
} clv_packed_node;

// A fragment's mark. The order within a convex leaf depends on which way its fragments show.
enum {
    CLV_CONTINUES_LEAF = 1 << 0, // It is in the same convex leaf as the fragment before.
    CLV_FACES_IN = 1 << 1,       // It is in a convex leaf's back sublist.
};

typedef struct clv_packed_fragment {
    uint8_t mark;
    uint8_t move; // How far merging its node's two sublists takes it, modulo 256.
} clv_packed_fragment;

typedef enum clv_subtree_kind {
    CLV_SUBTREE_CHUNK, // The tables put the whole subtree in order.
    CLV_SUBTREE_LEAF,  // One that they do not.
    CLV_SUBTREE_NODE,
} clv_subtree_kind;

// All that the walk reads of a subtree's root. The nodes above the chunks lie far apart in the
// tree, and each would cost it several cache misses in a row. Here they arrive with their boxes.
typedef struct clv_packed_subtree {
    clv_tree_bound bound; // Only for a subtree that has one.
    clv_planef plane;     // Only for a root that has one.
    uint32_t back;        // As a node's.
    // The root's own, or those of the whole chunk.
    uint32_t first_fragment, end_fragment, first_cut, end_cut;
    uint32_t first_node;
    uint8_t node_count, kind;
    bool is_large;
} clv_packed_subtree;

typedef struct clv_walk_tables {
    clv_packed_node *nodes;         // One for each plane.
    clv_packed_fragment *fragments; // One for each fragment.
    clv_packed_subtree *subtrees;   // One for each bound.
} clv_walk_tables;

// The tree must be sound. False when memory runs out; the caller frees the arrays anyway.
bool clv_walk_tables_build(clv_context *context, const clv_tree *tree, clv_walk_tables *tables);

// For a subtree that is not empty. It needs only the tables' packed nodes.
clv_packed_subtree clv_pack_subtree(const clv_tree *tree, const clv_walk_tables *tables,
                                    clv_bounded branch);

#endif
