// What a frame keeps for the meshes that have joints or morph targets.
#ifndef CLV_FRAME_POSED_OBJECTS_H
#define CLV_FRAME_POSED_OBJECTS_H

#include "scene/animation/pose.h"

typedef struct clv_posed_object {
    uint32_t object;
    clv_pose pose;
    size_t first_weight, first_matrix;
    // Until it is deformed, the object draws this: the mesh at rest, with the pose's loose bounds.
    // It owns nothing.
    clv_mesh stand_in;
    clv_mesh *deformed; // NULL until then.
} clv_posed_object;

// The arrays keep their memory from one capture to the next.
typedef struct clv_frame_poses {
    CLV_ARRAY(clv_posed_object) objects;
    // For each of those, the mesh that it was last deformed into, or NULL. The frame owns them.
    CLV_ARRAY(clv_mesh *) meshes;
    CLV_ARRAY(float) weights;
    CLV_ARRAY(clv_joint_matrix) matrices;
    CLV_ARRAY(uint32_t) due; // The objects that are being deformed.
    // The nodes whose tracks are read beforehand, and the arrays of clv_sampled_nodes.
    CLV_ARRAY(clv_node_id) moving;
    CLV_ARRAY(uint32_t) places;
    CLV_ARRAY(clv_affine) to_parents;
} clv_frame_poses;

#endif
