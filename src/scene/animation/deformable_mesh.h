// The steps of building a mesh that has joints or morph targets.
//
// Building drops, welds and splits vertices, and knows only their attributes. But two that are
// equal at rest may part in a pose, as closed lips do. Corners keep their order throughout, so they
// tell afterwards which of the caller's vertices each one was.
#ifndef CLV_SCENE_ANIMATION_DEFORMABLE_MESH_H
#define CLV_SCENE_ANIMATION_DEFORMABLE_MESH_H

#include "scene/animation/deformation.h"

// The vertices of a mesh that is being built, and the corners that index them.
typedef struct clv_mesh_corners {
    clv_geometry *geometry;
    uint32_t *loose; // Those of lines, points or sprites. If NULL, they are the triangles'.
    uint32_t count;
} clv_mesh_corners;

// The vertex of each corner, while those are still the caller's. NULL when memory runs out.
uint32_t *clv_mesh_corners_copy(clv_context *context, const clv_mesh_corners *corners);

// Given that list, parts the finished vertices again as far as needed, and returns their
// deformation. NULL when memory runs out.
clv_deformation *clv_make_deformable(clv_context *context, const clv_mesh_corners *corners,
                                     const clv_mesh_def *def, const uint32_t *given_corners);

#endif
