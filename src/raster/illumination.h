// The light in which a pass is shaded. It is in view space, and linear, with the exposure applied.
#ifndef CLV_RASTER_ILLUMINATION_H
#define CLV_RASTER_ILLUMINATION_H

#include "base/environment.h"
#include "raster/shadow_map.h"

#include <cleave/render.h>

// A directional, point or spot light. Its lengths are times the projection's unit.
typedef struct clv_view_light {
    clv_light_type type;
    clv_vec3f position, toward_light;
    float power[3];              // The light that leaves a white surface which faces it.
    float inverse_range_squared; // 0 for no end.
    float cos_outer, per_cos;
    bool inverse_square; // It fades with the square of the distance, and `power` holds at 1.
} clv_view_light;

// A round patch of the sky, of even, white radiance. The first two are over the sine of its angular
// radius.
typedef struct clv_sky_cap {
    clv_vec3f axis;
    float cosine;
    float half_radiance;
    float diffuse; // The radiance times the cube of that sine.
} clv_sky_cap;

enum { CLV_SOFT_BOXES = 3 };

// The default environment. Its parts add up, and are so simple that they are blurred by a formula.
typedef struct clv_studio {
    float mean; // The room's radiance in a direction is this, plus its dot product with the next.
    clv_vec3f gradient;
    float glossy_mean; // With half the radiance of each soft box.
    clv_sky_cap soft_boxes[CLV_SOFT_BOXES];
} clv_studio;

typedef struct clv_illumination {
    const clv_environment *environment; // NULL for the studio.
    float to_environment[3][3];
    float environment_gain;
    clv_studio studio;
    float ambient[3]; // The sum of the ambient lights.
    const clv_view_light *lights;
    uint32_t light_count;
    double unit; // The projection's.
    bool casts_shadows;
    clv_shadows shadows; // The renderer fills it in.
    bool has_ambient;
    bool needs_positions; // For shadows, or for lights that are not directional.
    float exposure;       // For what surfaces emit.
    clv_tonemap tonemap;
} clv_illumination;

#endif
