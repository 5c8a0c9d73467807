// The validator. A fault fails with CLV_ERROR_FORMAT, and its message says where it is.
#ifndef CLV_BSP_CHECK_H
#define CLV_BSP_CHECK_H

#include "bsp/tree.h"

// Verifies all that makes a tree safe to walk, in linear time: every index, the nesting of the
// subtrees, the limits and the planes' numbers. It needs no bounds, and works out `depth`.
bool clv_tree_check_links(clv_context *context, const clv_tree *tree, uint32_t triangle_count,
                          uint32_t *depth, clv_error *error);

// Verifies that too, and all that makes the walk's order right.
bool clv_tree_check(clv_context *context, const clv_tree *tree, const clv_geometry *geometry,
                    clv_error *error);

#endif
