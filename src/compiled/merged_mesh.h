// A merged mesh: the polygons of one compile group in one set of coordinates, ready to draw. Its
// BSP tree, if it has one, is a separate object: see mesh_tree.h.
#ifndef CLV_COMPILED_MERGED_MESH_H
#define CLV_COMPILED_MERGED_MESH_H

#include "base/memory.h"
#include "bsp/tolerance.h"
#include "geometry/bvh.h"
#include "scene/mesh.h"

// The triangles of one node's mesh.
typedef struct clv_part {
    uint32_t first_triangle, triangle_count;
    uint32_t root_cluster; // Meaningless for a part with no triangles.
} clv_part;

// What a part is made from. Two merged meshes with the same sources are the same.
typedef struct clv_part_source {
    const clv_mesh *mesh;
    clv_affine to_container;
} clv_part_source;

// Immutable, and shared by frames and by containers with the same contents. It knows nothing of
// materials.
typedef struct clv_merged_mesh {
    clv_shared shared;
    clv_vec3 origin; // Added to a position, it gives the container's coordinates.
    clv_boxf bounds;
    clv_scales scales;
    // Parts that a mirror placed have had their corners swapped, so they still face outwards.
    clv_geometry geometry;
    uint8_t *input_edges;     // As in clv_mesh.
    clv_part *parts;          // In input order.
    clv_part_source *sources; // One a part. The merged mesh holds on to their meshes.
    clv_bvh_node *clusters;
    uint32_t *clustered;               // Each triangle's index once.
    clv_triangle *clustered_triangles; // Copies of the triangles, in the order of `clustered`.
    uint32_t part_count, cluster_count;
    bool has_open_junctions; // There were too many to close.
} clv_merged_mesh;

#endif
