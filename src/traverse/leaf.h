// What the walk needs to order the items that share a leaf. Whatever returns false is out of
// memory.
#ifndef CLV_TRAVERSE_LEAF_H
#define CLV_TRAVERSE_LEAF_H

#include "traverse/items.h"

// Gives the leaf's own fragments as one more item, with the corners of their box, and narrows the
// leaf's step to that.
clv_dynamic_item clv_measure_leaf(const clv_plan *plan, clv_step *leaf, clv_vec3f corners[8]);

// The order of the walk's insertion sort, in linear time. `items` has room for as many again.
bool clv_radix_sort_items(clv_traversal *walk, clv_dynamic_item *items, size_t count);

// Keeps the order for the next frame to start from.
void clv_record_order(clv_traversal *walk, const clv_dynamic_item *items, size_t count);

// The z of a bounding sphere can mislead where items overlap both on the screen and in depth. Moves
// those out of a leaf's sorted items, to the top of the stack, which has room for them.
bool clv_separate_overlapping(clv_traversal *walk, clv_stack_entry *leaf,
                              const clv_vec3f leaf_corners[8], clv_item_range *overlapping);

#endif
