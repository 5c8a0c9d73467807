// The exact order of a pass whose geometry has trees.
#ifndef CLV_TRAVERSE_WALK_H
#define CLV_TRAVERSE_WALK_H

#include "traverse/items.h"

// Lists the plan's steps. False when memory runs out.
bool clv_walk(clv_traversal *walk, clv_plan *plan, bool visits_every_node);

#endif
