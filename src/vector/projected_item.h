// The items that one camera draws, each with its map to view space and its place in the order.
#ifndef CLV_VECTOR_PROJECTED_ITEM_H
#define CLV_VECTOR_PROJECTED_ITEM_H

#include "frame/snapshot.h"

// A higher priority is in front of a lower one, whatever their depths. This is the priority of all
// that shares the depth buffer; backgrounds are below it, and overlays above.
enum { CLV_WORLD_PRIORITY = 1 << 30 };

// An item of the camera pass, with what its primitives have in common.
typedef struct clv_projected_item {
    const clv_draw_item *source;
    const clv_draw_pass *pass;
    const clv_geometry *geometry;
    const uint8_t *input_edges; // NULL if every edge is one.
    clv_range primitives;
    clv_frustum frustum;
    clv_affine to_world, to_view, normals_to_world;
    bool mirrored;
    uint32_t priority;
    uint64_t input_order; // Of surfaces in one plane, the higher is on top.
} clv_projected_item;

typedef CLV_ARRAY(clv_projected_item) clv_projected_items;

// Appends a camera pass's items. `size` is the diagonal of the box round those that share the depth
// buffer. False when memory runs out.
bool clv_project_items(clv_context *context, const clv_snapshot *snapshot,
                       const clv_camera_pass *camera_pass, clv_projected_items *items,
                       double *size);

// How far a vertex is from the origin of its floats, as a distance in the world.
double clv_vertex_magnitude(const clv_projected_item *item, uint32_t vertex);

#endif
