// The light that arrives from all round, blurred once for each of several roughnesses. This is the
// first factor of the split-sum approximation (Karis, 2013).
#ifndef CLV_BASE_ENVIRONMENT_H
#define CLV_BASE_ENVIRONMENT_H

#include "base/memory.h"
#include "base/vector.h"

// Level n is for a roughness of n / (levels - 1). The last one's lobe is the cosine, so it serves
// for diffuse light too.
enum { CLV_ENVIRONMENT_LEVELS = 8 };

// Linear red, green and blue. The fourth float lets the kernels read a texel as 16 bytes.
typedef struct clv_radiance {
    float channels[4];
} clv_radiance;

typedef struct clv_environment {
    clv_shared shared;
    // The picture as clv_environment_set() takes it, but no larger than the levels need. The same
    // levels can be made from it again.
    float *pixels;
    int width, height;
    // Each level is an octahedral map (Praun and Hoppe, 2003) with +y at its centre, x across and z
    // down. It has a border of one texel, so that filtering meets no seam.
    clv_radiance *texels;
    uint32_t sides[CLV_ENVIRONMENT_LEVELS]; // Without the border.
    uint32_t first_texels[CLV_ENVIRONMENT_LEVELS];
} clv_environment;

// The point of the octahedron at a place in such a map, from -1 to 1 each way.
static inline clv_vec3 clv_octahedron_point(double x, double z)
{
    double y = 1 - fabs(x) - fabs(z);
    return y >= 0 ? (clv_vec3){x, y, z}
                  : (clv_vec3){copysign(1 - fabs(z), x), y, copysign(1 - fabs(x), z)};
}

// The caller releases the result.
clv_environment *clv_environment_create(clv_context *context, const float *pixels, int width,
                                        int height, clv_error *error);

#endif
