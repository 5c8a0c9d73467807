// A room to bake. Its walls are grey 128, so a pixel equals the lightmap's texel, which at a gamma
// of 1 is half of the light.
#ifndef CLV_TESTS_BAKE_KIT_H
#define CLV_TESTS_BAKE_KIT_H

#include "support/level.h"

extern const clv_color grey;

// From -192 to 192 across, and 192 high.
test_bytes room_with(const char *world_keys, const char *roof);

clv_scene *bake(test_bytes map);

clv_image floor_at(const clv_scene *scene, double x, double y);
int light_at(const clv_scene *scene, double x, double y); // Its red.

#endif
