// The order of a pass that needs no tree.
#ifndef CLV_TRAVERSE_TREELESS_H
#define CLV_TRAVERSE_TREELESS_H

#include "traverse/plan.h"

// Lists the plan's steps. `keys` is working memory. False when memory runs out.
bool clv_list_treeless(clv_plan *plan, clv_keys *keys);

#endif
