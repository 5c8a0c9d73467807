// Dividing a scene's polygons into groups.
#ifndef CLV_COMPILED_GROUP_H
#define CLV_COMPILED_GROUP_H

#include "compiled/compiled.h"

// Groups go by container in input order, then by layer. Those of instances come after all the
// others, by container, layer and input order.
//
// Given `is_instance`, fills in the rest of `compiled` but for the meshes and trees. It may be
// called again, if there were no instances. Returns the source of each entry of `part_nodes`, which
// the caller frees, or NULL on failure.
clv_part_source *clv_list_groups(const clv_scene *scene, clv_compiled *compiled, clv_error *error);

#endif
