// The rasteriser's lighting at a single point, for outputs that have no pixels.
#ifndef CLV_RASTER_LIGHTING_H
#define CLV_RASTER_LIGHTING_H

#include "raster/shading.h"

// In the coordinates of the lights. The directions have unit length.
typedef struct clv_lit_point {
    clv_vec3 position;
    clv_vec3 normal; // On the side that is seen.
    clv_vec3 toward_eye;
} clv_lit_point;

// What `color` looks like under CLV_LIGHTING_LIGHTS, before anything emissive is added. A channel
// may pass 1, and alpha is kept.
clv_color clv_lit_color(clv_color color, float roughness, const clv_lit_point *point,
                        const clv_world_light *lights, size_t light_count);

#endif
