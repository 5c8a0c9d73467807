// The rasteriser's physically based shading at a single point, for outputs that have no pixels.
#ifndef CLV_RASTER_LIGHTING_H
#define CLV_RASTER_LIGHTING_H

#include "base/attributes.h"
#include "raster/illumination.h"
#include "raster/shading.h"

// In the illumination's coordinates. The directions may have any length, and are those of the
// front.
typedef struct clv_lit_point {
    clv_vec3f position, normal, toward_eye;
    clv_tangent tangent;
    bool from_behind;
    clv_color vertex_color;           // sRGB-encoded; white if there is none.
    clv_color texels[CLV_SLOT_COUNT]; // As they are stored, for the slots that have a map.
} clv_lit_point;

// The colour of a shading state with CLV_LIGHTING_LIGHTS, whose detail maps start at `details`. Its
// alpha is straight, and is `alpha` for all but glass. Glass gets the colour and alpha that give
// the right result on a white page.
clv_color clv_lit_color(const clv_shading *shading, const clv_detail_map *details,
                        const clv_illumination *light, const clv_lit_point *point, float alpha);

// A lightmap's texel with the scene's lights added.
clv_color clv_with_dynamic_light(const clv_illumination *light, const clv_lit_point *point,
                                 clv_color baked);

#endif
