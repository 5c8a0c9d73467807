// Sending dynamic items down a tree. Both functions are false when memory runs out.
#ifndef CLV_TRAVERSE_PARTITION_H
#define CLV_TRAVERSE_PARTITION_H

#include "traverse/items.h"

// Shares out the items of a node between its children, in their order: `children[0]` is for the one
// that is visited first. An item stays if it would be cut too often, or lies in the plane between
// two of the node's own polygons in input order.
bool clv_partition_items(clv_traversal *walk, const clv_stack_entry *node, bool back_first,
                         clv_item_range children[2], clv_item_range *staying);

// Pushes the children of a container, but not those that lie wholly outside its half-spaces.
bool clv_push_children(clv_traversal *walk, uint32_t container, uint32_t half_space);

#endif
