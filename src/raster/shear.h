// What a calibrated camera adds to a centred view with square pixels.
//
// Camera space has the eye at the origin and the lengths and angles of the world, so light is
// worked out there. View space is camera space sheared until the picture's centre lies on the z
// axis and its pixels are square. Depths, planes and the eye stay what they were, so all that
// clips, orders or covers works in view space and need not know.
#ifndef CLV_RASTER_SHEAR_H
#define CLV_RASTER_SHEAR_H

#include "base/vector.h"

// What is added to x and y, for each unit of x, y and depth. All zero but for clv_intrinsics.
typedef struct clv_shear {
    double x_by_x, x_by_y, x_by_depth, y_by_depth;
} clv_shear;

static inline bool clv_shear_is_none(const clv_shear *shear)
{
    return shear->x_by_x == 0 && shear->x_by_y == 0 && shear->x_by_depth == 0 &&
           shear->y_by_depth == 0;
}

// From camera space to view space.
static inline clv_vec3 clv_shear_point(const clv_shear *shear, clv_vec3 at)
{
    return (clv_vec3){at.x + shear->x_by_x * at.x + shear->x_by_y * at.y - shear->x_by_depth * at.z,
                      at.y - shear->y_by_depth * at.z, at.z};
}

// And back.
static inline clv_vec3 clv_unshear_point(const clv_shear *shear, clv_vec3 at)
{
    double y = at.y + shear->y_by_depth * at.z;
    return (clv_vec3){(at.x - shear->x_by_y * y + shear->x_by_depth * at.z) / (1 + shear->x_by_x),
                      y, at.z};
}

// `map`, followed by one of those two.
static inline clv_affine clv_shear_map(const clv_shear *shear, clv_affine map,
                                       clv_vec3 (*step)(const clv_shear *, clv_vec3))
{
    for (int i = 0; i < 4 && !clv_shear_is_none(shear); i++) {
        clv_vec3 column = step(shear, clv_affine_column(&map, i));
        map.m[0][i] = column.x;
        map.m[1][i] = column.y;
    }
    return map;
}

#endif
