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

// Moves a point toward the eye by half the width, so that it shows on a surface that it lies in.
static inline clv_vec3 clv_lift(const clv_frustum *frustum, clv_vec3 point, double pixels)
{
    double step = pixels / 2 / frustum->scale;
    return frustum->orthographic ? (clv_vec3){point.x, point.y, point.z + step}
                                 : clv_scale(point, 1 - CLV_MIN(step, 0.5));
}

// The quad of one primitive of a loose item that is not made of polygons. `to_view` is
// clv_frustum_to_view() of the item's `to_world`. False if none of it can show.
bool clv_quad_of(const clv_frustum *frustum, const clv_draw_item *item, const clv_affine *to_view,
                 uint32_t primitive, clv_quad *quad);

// Except as a splat, a round point is a regular polygon, which is drawn as a fan of quads.
enum { CLV_DISC_CORNERS = 16, CLV_DISC_QUADS = CLV_DISC_CORNERS / 2 - 1 };

// A corner of the polygon with the area of the disc that fills a point's quad.
clv_vec3 clv_disc_corner(const clv_quad *quad, uint32_t corner);

// As clv_quad_of(), for an item that `is_round`, with CLV_DISC_QUADS a primitive.
bool clv_disc_quad_of(const clv_frustum *frustum, const clv_draw_item *item,
                      const clv_affine *to_view, uint32_t index, clv_quad *quad);

// Whether a segment of an item's lines is of one stroke with the segment before it.
static inline bool clv_segment_continues(const clv_draw_item *item, uint32_t segment)
{
    if (!segment || item->is_one_stroke)
        return segment;
    clv_vec3f end = item->geometry.positions[item->corners[2 * (size_t)segment - 1]];
    clv_vec3f start = item->geometry.positions[item->corners[2 * (size_t)segment]];
    return end.x == start.x && end.y == start.y && end.z == start.z;
}

#endif
