// Making a merged mesh from its sources.
#ifndef CLV_COMPILED_FLATTEN_H
#define CLV_COMPILED_FLATTEN_H

#include "compiled/merged_mesh.h"

// A merged mesh that has only its sources so far. The caller releases it. NULL when memory runs
// out.
clv_merged_mesh *clv_merged_mesh_create(clv_context *context, const clv_part_source *sources,
                                        uint32_t count);

// Fills in everything but the tree.
bool clv_merge_parts(clv_context *context, clv_merged_mesh *merged, clv_error *error);

#endif
