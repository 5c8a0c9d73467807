// A shading state, made ready for one pass.
#ifndef CLV_RASTER_SHADER_H
#define CLV_RASTER_SHADER_H

#include "base/sky.h"
#include "raster/shading.h"

// What is interpolated across a triangle. Each is set up only for triangles that turn out to need
// it.
enum {
    CLV_NEEDS_WEIGHTS = 1 << 0,
    CLV_NEEDS_DEPTH = 1 << 1,
    CLV_NEEDS_HEADLIGHT = 1 << 2,
    CLV_NEEDS_NORMALS = 1 << 3,
    CLV_NEEDS_COLORS = 1 << 4,
    CLV_NEEDS_TINTS = 1 << 5, // In place of the vertex colours.
    CLV_NEEDS_UVS = 1 << 6,
    CLV_NEEDS_SECOND_UVS = 1 << 7,
    CLV_NEEDS_RANK = 1 << 8,
    CLV_NEEDS_TANGENTS = 1 << 9,
    CLV_NEEDS_SECOND_TANGENTS = 1 << 10, // Derived, where missing, from the second coordinates.
};

typedef enum clv_depth_test {
    CLV_TEST_NONE,
    CLV_TEST_NEARER, // Or in the same plane.
    CLV_TEST_VACANT, // No depth has been written.
} clv_depth_test;

// All zero for none.
typedef struct clv_fog {
    float thickness; // The density times the projection's reference depth.
    float over_sky;  // The share of a sky that it covers.
    clv_color color; // What the surface fades to.
} clv_fog;

typedef struct clv_shader {
    clv_shading shading; // No map is CLV_TEXELS_CAMERA: it has that camera's texture instead.
    const clv_detail_map *details;
    const clv_sky *sky;    // Or NULL.
    clv_vec3f sky_axes[3]; // In view space.
    clv_fog fog;
    uint32_t needs; // For the colour.
    clv_depth_test test;
    bool writes_depth;
    bool paints; // Otherwise it is there only to hide what lies behind.
    bool hides;  // What lies behind it in this pass need not be drawn.
} clv_shader;

// `tinted` takes a batch's tints for the vertex colours. Lights that have a position need
// CLV_NEEDS_DEPTH as well.
uint32_t clv_shader_needs(const clv_shader *shader, bool tinted);

#endif
