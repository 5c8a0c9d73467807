// What follows from a tree's nodes, fragments and geometry, and so is never stored.
#ifndef CLV_BSP_BOUND_H
#define CLV_BSP_BOUND_H

#include "bsp/tree.h"
#include "geometry/triangle.h"

// Fills in the extra node and the extra fragment at the ends of their arrays.
static inline void clv_tree_close_lists(clv_tree *tree)
{
    tree->nodes[tree->node_count] = (clv_tree_node){CLV_UNSORTED_LEAF, tree->node_count,
                                                    tree->fragment_count, tree->fragment_count};
    tree->fragments[tree->fragment_count] = (clv_fragment){0, tree->cut_count};
}

// Fills in `bounds` and `runs`, with their counts. False when memory runs out.
bool clv_tree_add_bounds(clv_context *context, const clv_geometry *geometry, clv_tree *tree);

#endif
