// The light in a level's open space, at the points of a lattice. Quake 3 lights its models by it.
#ifndef CLV_SCENE_LIGHT_GRID_H
#define CLV_SCENE_LIGHT_GRID_H

#include "base/geometry.h"

typedef struct clv_lattice {
    clv_vec3f origin, step;
    uint32_t counts[3];
} clv_lattice;

typedef struct clv_grid_point {
    uint8_t light[3]; // As a lightmap's texel.
    uint8_t is_open;  // 0 in a wall, where the light means nothing.
} clv_grid_point;

// There is none if it has no points. They run along x, then y, then z.
typedef struct clv_light_grid {
    clv_lattice lattice;
    const clv_grid_point *points;
    size_t point_count;
} clv_light_grid;

bool clv_light_grid_is_sound(const clv_light_grid *grid);

// Trilinear, among the open points. False if none is within a step of `point`.
bool clv_light_grid_sample(const clv_light_grid *grid, clv_vec3 point, clv_vec3 *light);

#endif
