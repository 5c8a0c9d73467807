// A sky, whose colour depends on the direction of view alone. Its coordinates have z up.
#ifndef CLV_BASE_SKY_H
#define CLV_BASE_SKY_H

#include "base/texture.h"
#include "base/vector.h"

// The sides of a box lie toward +x, -x, +y, -y, +z and -z. Seen from inside, the first four are
// upright. The top is as one sees it on looking up from +x, and the bottom on looking down.
enum { CLV_SKY_SIDES = 6, CLV_MAX_CLOUDS = 4 };

typedef enum clv_cloud_blend {
    CLV_CLOUD_OPAQUE,
    CLV_CLOUD_OVER,
    CLV_CLOUD_ADD,
    CLV_CLOUD_MULTIPLY,
} clv_cloud_blend;

typedef struct clv_sky_layer {
    const clv_texture *texture;
    clv_cloud_blend blend;
    float scale[2], offset[2];
} clv_sky_layer;

// One at a moment.
typedef struct clv_sky {
    clv_vec3f axes[3];                       // In the world's coordinates.
    const clv_texture *sides[CLV_SKY_SIDES]; // All NULL for black.
    clv_sky_layer clouds[CLV_MAX_CLOUDS];    // From the farthest on.
    uint32_t cloud_count;
    // With 0, clouds lie on Quake's flattened sphere, and their coordinates are its x and y. Else
    // they lie so far above Quake 3's round world, and their coordinates are angles from its
    // centre.
    float cloud_height;
} clv_sky;

#endif
