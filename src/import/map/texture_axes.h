// How a texture lies on a brush's side, in each of the four ways that files say it.
#ifndef CLV_IMPORT_MAP_TEXTURE_AXES_H
#define CLV_IMPORT_MAP_TEXTURE_AXES_H

#include "base/vector.h"

// A point's texture coordinates are its distances from two planes, whose normals have any length.
typedef struct clv_texture_axes {
    clv_plane u, v;
    bool in_texels; // Otherwise in repeats of the texture.
} clv_texture_axes;

// The two world axes along which a side is measured: all but the one that it faces most.
void clv_dominant_axes(clv_vec3 normal, int *across, int *up);

// The Standard format projects along a world axis.
clv_texture_axes clv_texture_axes_standard(clv_vec3 normal, const double shift[2], double degrees,
                                           const double scale[2]);

// Valve 220 gives each axis as x, y, z and a shift.
clv_texture_axes clv_texture_axes_valve(const double u[4], const double v[4],
                                        const double scale[2]);

// A brushDef gives two rows of a matrix, over a frame that the normal decides.
clv_texture_axes clv_texture_axes_matrix(clv_vec3 normal, const double u[3], const double v[3]);

// QuArK gives the points at texel (0, 0), at 128 texels to the right, and at 128 texels up.
clv_texture_axes clv_texture_axes_quark(clv_vec3 origin, clv_vec3 right, clv_vec3 up);

// Axes that would smear a line of texels over the face give way to the Standard format's default.
clv_texture_axes clv_texture_axes_repaired(clv_vec3 normal, clv_texture_axes axes);

#endif
