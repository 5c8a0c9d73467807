// Shadow maps (Williams, 1978). A source of light has many, each from another part of it, and their
// mean is a soft shadow with no noise. Points are in view space, times the projection's unit.
#ifndef CLV_RASTER_SHADOW_MAP_H
#define CLV_RASTER_SHADOW_MAP_H

#include "base/environment.h"

// Each kind says what a point (x, y, z) of the map's own coordinates has for a texel and for a
// nearness to the light.
typedef enum clv_shadow_kind {
    CLV_SHADOW_PARALLEL,    // (x, y), and z.
    CLV_SHADOW_PERSPECTIVE, // (x, y) x focal / z from the middle, and 1 / z.
    // The same for six square faces, one below another. Face 2a + s looks along axis a, backward if
    // s is 1, and has the two following axes for x and y.
    CLV_SHADOW_CUBE,
} clv_shadow_kind;

// All the translucent surfaces that lie before the opaque one, at a square of four texels.
typedef struct clv_shadow_tint {
    float nearest, farthest;
    uint32_t transmittance; // Linear red, green and blue, in 10 bits each.
} clv_shadow_tint;

#define CLV_NO_CASTER (-1e30F)

typedef struct clv_shadow_map {
    clv_shadow_kind kind;
    float rows[3][4]; // To its own coordinates.
    float focal;
    float texel_size; // In perspective, at a z of 1.
    int32_t width,
        height;      // Of one face. Both are even, and nothing is drawn in its outermost texels.
    float *nearness; // Of the nearest opaque surface. A texel's centre has whole coordinates.
    clv_shadow_tint *tints; // NULL if nothing is translucent. One more can be read past the end.
    // For a part of the environment: where it is, and its share of the light.
    clv_vec3f toward_light;
    float weight[3];
} clv_shadow_map;

typedef struct clv_shadow_set {
    const clv_shadow_map *maps;
    uint32_t count;
} clv_shadow_set;

// A square that is not drawn, but for the shadows that fall on it.
typedef struct clv_ground {
    clv_vec3f corner, up;   // The first is the centre of texel (0, 0).
    clv_vec3f across, down; // From one texel to the next.
    int32_t side;           // 0 for no ground.
    clv_radiance *shade;    // The share of the light that is lost. None is at the border.
} clv_ground;

typedef struct clv_shadows {
    clv_shadow_set environment;
    float mean_radiance[3];       // Of the environment.
    const clv_shadow_set *lights; // One for each of the illumination's.
    clv_ground ground;
} clv_shadows;

#endif
