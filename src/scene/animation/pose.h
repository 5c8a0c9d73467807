// A node's deformable mesh at one moment: its joints' matrices, its morph weights and its bounds.
#ifndef CLV_SCENE_ANIMATION_POSE_H
#define CLV_SCENE_ANIMATION_POSE_H

#include "scene/animation/deform.h"
#include "scene/resolve.h"

// A skinned mesh owes nothing to its node's transform, which may even be singular. So it is posed
// in coordinates of its own: the world's, moved to one of its joints and scaled by a power of 2,
// where floats hold it well. They are mirrored if its joints are, so that its faces stay outward.
typedef struct clv_pose {
    const clv_mesh *mesh; // At rest.
    clv_node_id node;
    clv_node_id skinned; // The node whose skin it has, or CLV_NONE.
    // The posed vertices have these in place of the mesh's origin and the node's transform.
    clv_vec3 origin;
    clv_affine to_world;
    clv_box bounds;  // Holds them, with `origin` added and room to spare.
    clv_box morphed; // Holds what the targets add to any position.
} clv_pose;

// Poses a node whose mesh has a deformation, at the resolver's time, and writes a weight for each
// of its targets. False if it leaves the range of floats, and then it is not to be shown.
bool clv_pose_start(clv_pose *pose, clv_resolver *resolver, clv_node_id id, float *weights);

// These take an index into the deformation's joints, and need a skin. The first maps the mesh's
// positions to the world, and the second to the pose's.
clv_affine clv_pose_joint_to_world(const clv_pose *pose, clv_resolver *resolver, uint32_t joint);
clv_joint_matrix clv_pose_joint_matrix(const clv_pose *pose, clv_resolver *resolver,
                                       uint32_t joint);

// A box round some of the mesh's positions, grown to hold them after morphing.
static inline clv_box clv_pose_morph_box(const clv_pose *pose, clv_box box)
{
    return (clv_box){clv_add(box.min, pose->morphed.min), clv_add(box.max, pose->morphed.max)};
}

// The bounds without the origin.
static inline clv_box clv_pose_local_bounds(const clv_pose *pose)
{
    return (clv_box){clv_sub(pose->bounds.min, pose->origin),
                     clv_sub(pose->bounds.max, pose->origin)};
}

// The attributes that a posed mesh has of its own.
clv_attribute_set clv_pose_attributes(const clv_mesh *mesh);

enum { CLV_POSER_JOINTS = 512 };

// Gives posed positions one at a time, for what may not allocate. It fits on the stack.
typedef struct clv_poser {
    clv_pose pose;
    clv_resolver *resolver;
    float weights[CLV_MAX_TARGETS];
    uint32_t cached_joints[CLV_POSER_JOINTS]; // A direct-mapped cache of the matrices.
    clv_joint_matrix matrices[CLV_POSER_JOINTS];
} clv_poser;

// As clv_pose_start(). The poser goes on using the resolver.
bool clv_poser_start(clv_poser *poser, clv_resolver *resolver, clv_node_id id);
clv_vec3f clv_poser_position(clv_poser *poser, uint32_t vertex);

// A new mesh with all the posed vertices, which the caller releases. NULL when memory runs out.
clv_mesh *clv_poser_make_mesh(const clv_poser *poser);

#endif
