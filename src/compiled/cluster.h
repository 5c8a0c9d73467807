// Clusters of whole triangles, for the sorts that need no tree.
#ifndef CLV_COMPILED_CLUSTER_H
#define CLV_COMPILED_CLUSTER_H

#include "compiled/merged_mesh.h"

// Gives each part of a merged mesh its hierarchy, and the merged mesh its bounds, and lays the
// arrays out in the clusters' order. False when memory runs out.
bool clv_cluster_parts(clv_context *context, clv_merged_mesh *merged);

#endif
