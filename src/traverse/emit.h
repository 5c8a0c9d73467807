// The steps that draw dynamic items. Each function is false when memory runs out.
#ifndef CLV_TRAVERSE_EMIT_H
#define CLV_TRAVERSE_EMIT_H

#include "traverse/items.h"

// The step for all of a container's own tree, within its half-spaces.
bool clv_container_step(clv_traversal *walk, uint32_t container, uint32_t half_space,
                        clv_step *step);

// Adds a quad's step or, for a container, those of all that it holds, in the open group's sort
// mask.
bool clv_emit_item(clv_traversal *walk, clv_dynamic_item item, bool in_sort_mask);

// Opens a group with these items as its sort mask, and pushes the stack entry that closes it. So
// they are sorted sample by sample against all that is pushed afterwards.
bool clv_open_group(clv_traversal *walk, const clv_step *leaf, clv_item_range mask);

#endif
