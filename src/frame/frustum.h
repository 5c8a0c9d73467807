// A camera, worked out for one viewport.
#ifndef CLV_FRAME_FRUSTUM_H
#define CLV_FRAME_FRUSTUM_H

#include "raster/shear.h"

// In view space the eye is at the origin, x runs right, y up, and z is minus the depth. A point
// shows at x = width / 2 + scale * x / depth and y = height / 2 - scale * y / depth, in pixels from
// the viewport's top left. An orthographic frustum leaves out the division.
typedef struct clv_frustum {
    clv_vec3 eye, right, up, forward; // In the world. The axes have unit length.
    double scale;
    clv_shear shear;
    double near_distance; // Nothing of less depth is drawn. Above 0, unless orthographic.
    double far_distance;  // Nor of greater. It may be infinite.
    double target_depth;
    int width, height;
    bool orthographic;
} clv_frustum;

static inline bool clv_frustum_has_depth(const clv_frustum *frustum, double depth)
{
    return depth >= frustum->near_distance && depth <= frustum->far_distance;
}

// From an object's coordinates to camera space. The eye is subtracted first, which keeps the digits
// of a scene that lies far from the origin.
static inline clv_affine clv_frustum_to_camera(const clv_frustum *frustum,
                                               const clv_affine *to_world)
{
    clv_affine from_eye = *to_world;
    from_eye.m[0][3] -= frustum->eye.x;
    from_eye.m[1][3] -= frustum->eye.y;
    from_eye.m[2][3] -= frustum->eye.z;
    clv_affine turn = {{{frustum->right.x, frustum->right.y, frustum->right.z, 0},
                        {frustum->up.x, frustum->up.y, frustum->up.z, 0},
                        {-frustum->forward.x, -frustum->forward.y, -frustum->forward.z, 0}}};
    return clv_affine_compose(&turn, &from_eye);
}

// And on to view space.
static inline clv_affine clv_frustum_to_view(const clv_frustum *frustum, const clv_affine *to_world)
{
    return clv_shear_map(&frustum->shear, clv_frustum_to_camera(frustum, to_world),
                         clv_shear_point);
}

// The frustum of `screen` nodes, whose x and y are pixels from the top left. It looks along +z and
// clips nothing.
static inline clv_frustum clv_frustum_for_screen(int width, int height)
{
    return (clv_frustum){.eye = {width / 2.0, height / 2.0, 0},
                         .right = {1, 0, 0},
                         .up = {0, -1, 0},
                         .forward = {0, 0, 1},
                         .scale = 1,
                         .near_distance = -1e30,
                         .far_distance = INFINITY,
                         .width = width,
                         .height = height,
                         .orthographic = true};
}

#endif
