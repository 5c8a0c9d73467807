// Choosing a side from which a flat or one-sided scene shows.
#ifndef CLV_SCENE_FACING_H
#define CLV_SCENE_FACING_H

#include "scene/scene.h"

enum { CLV_OCTANTS = 8 };

// Which of the directions towards the eye to take, all of unit length. It is the first, unless
// nearly all the scene's polygons are edge-on or culled from there.
int clv_choose_octant(const clv_scene *scene, double time, double diagonal,
                      const clv_vec3 to_eye[CLV_OCTANTS]);

#endif
