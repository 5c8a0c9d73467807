// Dividing a scene's polygons into groups.
#ifndef CLV_COMPILED_GROUP_H
#define CLV_COMPILED_GROUP_H

#include "compiled/compiled.h"

// Given `is_instance`, fills in or replaces `groups`, all but their meshes and trees, and
// `part_nodes`, `first_part_refs` and `part_refs`. Returns the source of each entry of
// `part_nodes`, which the caller frees, or NULL on failure.
clv_part_source *clv_list_groups(const clv_scene *scene, clv_compiled *compiled, clv_error *error);

#endif
