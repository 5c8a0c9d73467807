// The skins of nodes. A skin's joints are the node's own, and its matrices may be shared.
#ifndef CLV_SCENE_ANIMATION_SKIN_H
#define CLV_SCENE_ANIMATION_SKIN_H

#include "base/memory.h"

#include <cleave/animation.h>

typedef struct clv_bind_pose {
    clv_shared shared;
    uint32_t joint_count;
    clv_affine inverse_binds[];
} clv_bind_pose;

// Gives a node a skin with the matrices of `binds`, and a copy of `joints`.
bool clv_node_bind(clv_scene *scene, clv_node_id id, const clv_bind_pose *binds,
                   const clv_node_id *joints, clv_error *error);

// Takes its skin away, if it has one. Its joints may have been removed already.
void clv_node_unbind(clv_scene *scene, clv_node_id id);

// Gives a node's `copy` the same skin, with each joint replaced by its own `copy` if it has one.
bool clv_node_copy_skin(clv_scene *scene, clv_node_id id, clv_error *error);

// Fails if a skin outside `top` and its descendants has a joint among them.
bool clv_check_joints_unused(clv_scene *scene, clv_node_id top, clv_error *error);

#endif
