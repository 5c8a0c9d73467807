// The cameras and lights that come with a model.
#ifndef CLV_IMPORT_LIGHTING_H
#define CLV_IMPORT_LIGHTING_H

#include "import/import.h"

// Adds a camera that draws only when it is asked for. It is named by the first of its own name, its
// node's and "cameraN" that no other camera has. One that cannot be used is a warning.
bool clv_add_model_camera(clv_load *load, clv_camera camera);

// Adds a light whose colour is linear, and may pass 1. One that cannot be used is a warning.
bool clv_add_model_light(clv_load *load, clv_light light, clv_vec3 linear_color);

// A model gives its lights in physical units, but neither an exposure nor the light of its
// surroundings. This dims the lights from `first` on until none burns out the middle of the model,
// and adds a little ambient light.
bool clv_set_auto_exposure(clv_load *load, clv_light_id first);

// Where every material of the input is wholly clear, makes them opaque and warns. Some programs
// write 0 for an opacity that they do not use, or write a transparency in its place.
bool clv_repair_zero_opacity(clv_load *load);

#endif
