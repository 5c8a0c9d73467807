// Binary hierarchies of boxes, built in one pass over things sorted along a Morton curve.
#ifndef CLV_COMPILED_CLUSTER_H
#define CLV_COMPILED_CLUSTER_H

#include "compiled/merged_mesh.h"

// The caller fills in all but `clusters`, and frees that.
typedef struct clv_clustering {
    clv_context *context;
    const clv_boxf *boxes; // One a thing.
    uint32_t *order;       // Receives the things' indices, so that each cluster is a range of it.
    uint32_t leaf_size;    // A cluster of at most this many things is a leaf.
    CLV_ARRAY(clv_cluster) clusters;
} clv_clustering;

// Appends the hierarchy of `count` things from `first` on, root first. No things add no cluster.
// False when memory runs out.
bool clv_cluster_range(clv_clustering *clustering, uint32_t first, uint32_t count);

// Gives each part of a merged mesh its hierarchy, and the merged mesh its bounds. False when memory
// runs out.
bool clv_cluster_parts(clv_context *context, clv_merged_mesh *merged);

#endif
