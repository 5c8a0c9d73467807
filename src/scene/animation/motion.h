// Giving a node tracks, and what they make of it at a time.
#ifndef CLV_SCENE_ANIMATION_MOTION_H
#define CLV_SCENE_ANIMATION_MOTION_H

#include "scene/animation/track_set.h"

// Gives a node with no tracks those of another, which has the same animator's clips or a copy.
bool clv_node_share_motion(clv_scene *scene, clv_node_id id, clv_node_id owner, clv_error *error);

// From a node's coordinates to its parent's.
clv_affine clv_node_to_parent(const clv_scene *scene, clv_node_id id, double time);

// The first `count` morph weights of a node: its own, or those of the nearest ancestor with any.
void clv_node_weights(const clv_scene *scene, clv_node_id id, double time, float *weights,
                      uint32_t count);

// After this time nothing moves. It is infinite if a clip loops.
double clv_scene_motion_end(const clv_scene *scene);

#endif
