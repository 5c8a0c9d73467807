// Finding the strays of a scene: slivers and points so far from the rest that framing them would
// shrink it to nothing, and so slight that they would not show either.
#ifndef CLV_SCENE_STRAYS_H
#define CLV_SCENE_STRAYS_H

#include "scene/scene.h"

// Returns how many primitives are strays. If there are any, `rest` is the box of all other
// vertices.
uint64_t clv_find_strays(const clv_scene *scene, double time, clv_box *rest);

#endif
