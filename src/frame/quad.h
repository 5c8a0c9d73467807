// The flat quadrilaterals that stand for sprites, points and lines.
#ifndef CLV_FRAME_QUAD_H
#define CLV_FRAME_QUAD_H

#include "frame/snapshot.h"

// Its triangles are 0, 1, 2 and 0, 2, 3.
typedef struct clv_quad {
    clv_vec3 corners[4]; // In view space, counter-clockwise as the eye sees them.
    clv_uv uvs[4];
    uint32_t colors[4]; // clv_pack_rgba().
} clv_quad;

// The quad of one primitive of a loose item that is not made of polygons. `to_view` is
// clv_frustum_to_view() of the item's `to_world`. False if none of it can show.
bool clv_quad_of(const clv_frustum *frustum, const clv_draw_item *item, const clv_affine *to_view,
                 uint32_t primitive, clv_quad *quad);

#endif
