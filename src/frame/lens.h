// A camera, worked out for one viewport.
#ifndef CLV_FRAME_LENS_H
#define CLV_FRAME_LENS_H

#include "base/vector.h"

// In view space the eye is at the origin, x runs right, y up, and z is minus the depth. A point
// shows at x = width / 2 + scale * x / depth and y = height / 2 - scale * y / depth, in pixels from
// the viewport's top left. An orthographic lens leaves out the division.
typedef struct clv_lens {
    clv_vec3 eye, right, up, forward; // In the world. The axes have unit length.
    double scale;
    double near_distance; // Nothing of less depth is drawn. Above 0, unless orthographic.
    double target_depth;
    int width, height;
    bool orthographic;
} clv_lens;

// From an object's coordinates to view space. The eye is subtracted first, which keeps the digits
// of a scene that lies far from the origin.
static inline clv_affine clv_lens_to_view(const clv_lens *lens, const clv_affine *to_world)
{
    clv_affine from_eye = *to_world;
    from_eye.m[0][3] -= lens->eye.x;
    from_eye.m[1][3] -= lens->eye.y;
    from_eye.m[2][3] -= lens->eye.z;
    clv_affine turn = {{{lens->right.x, lens->right.y, lens->right.z, 0},
                        {lens->up.x, lens->up.y, lens->up.z, 0},
                        {-lens->forward.x, -lens->forward.y, -lens->forward.z, 0}}};
    return clv_affine_compose(&turn, &from_eye);
}

// The lens of `screen` nodes, whose x and y are pixels from the top left. It looks along +z and
// clips nothing.
static inline clv_lens clv_lens_for_screen(int width, int height)
{
    return (clv_lens){.eye = {width / 2.0, height / 2.0, 0},
                      .right = {1, 0, 0},
                      .up = {0, -1, 0},
                      .forward = {0, 0, 1},
                      .scale = 1,
                      .near_distance = -1e30,
                      .width = width,
                      .height = height,
                      .orthographic = true};
}

#endif
