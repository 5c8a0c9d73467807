// What follows from a tree's nodes, fragments and geometry.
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

// What an earlier call worked out: arrays of clv_boxf, which may not be aligned.
typedef struct clv_known_boxes {
    const void *bounds, *runs;
    size_t bound_count, run_count;
    clv_box whole; // Of the geometry.
} clv_known_boxes;

// Fills in `bounds` and `runs`, with their counts. Nearly all the time goes on the boxes, so it
// takes the `known` ones if there are any and they could be the tree's. False when memory runs out.
bool clv_tree_add_bounds(clv_context *context, const clv_geometry *geometry,
                         const clv_known_boxes *known, clv_tree *tree);

#endif
