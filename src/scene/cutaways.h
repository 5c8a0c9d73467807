// Which of a scene's cutaways cut a node, and what they keep of it.
#ifndef CLV_SCENE_CUTAWAYS_H
#define CLV_SCENE_CUTAWAYS_H

#include "scene/scene.h"

// A bit for each that has planes and cuts the node's own mesh.
uint32_t clv_cutaways_of(const clv_scene *scene, const clv_node *node);

// Whether they keep a point of the world.
bool clv_cutaways_keep(const clv_scene *scene, uint32_t cutaways, clv_vec3 point);

static inline clv_plane clv_plane_of_half_space(clv_half_space half)
{
    return (clv_plane){half.normal, half.offset};
}

#endif
