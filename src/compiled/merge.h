// Making a merged mesh from its sources.
#ifndef CLV_COMPILED_MERGE_H
#define CLV_COMPILED_MERGE_H

#include "compiled/merged_mesh.h"

// The caller releases it. NULL on failure.
const clv_merged_mesh *clv_merge_meshes(clv_context *context, const clv_part_source *sources,
                                        uint32_t count, clv_error *error);

#endif
