// How far an exploded view has moved the parts.
#ifndef CLV_SCENE_EXPLODE_H
#define CLV_SCENE_EXPLODE_H

#include "scene/scene.h"

double clv_explode_factor(const clv_scene *scene, double time);

// The time of the last key, if the factor ever changes; otherwise 0.
static inline double clv_explode_end(const clv_scene *scene)
{
    size_t count = scene->explode_keys.count;
    return count > 1 ? scene->explode_keys.items[count - 1].time : 0;
}

// As clv_scene_explode(), but it gives no node a vector.
bool clv_scene_set_explode_keys(clv_scene *scene, const clv_explode_key *keys, size_t count,
                                clv_error *error);

#endif
