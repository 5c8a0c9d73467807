// The picture that a lamp projects.
#ifndef CLV_BAKE_SLIDE_H
#define CLV_BAKE_SLIDE_H

#include "scene/level.h"

// Middle grey passes all of the lamp's light.
enum { CLV_SLIDE_GAIN = 2 };

// From 0 to 1, for light that leaves the lamp in a direction. Black beyond the picture's edges.
clv_vec3 clv_slide_color(const clv_scene *scene, const clv_light_options *options,
                         clv_vec3 direction);

#endif
