// Morphing, and then linear blend skinning (Magnenat-Thalmann, Laperriere and Thalmann, 1988), as
// glTF specifies them.
//
// A SIMD vector holds one column of a joint's matrix, or one vertex. So there is nothing to gather
// or transpose, and the four lanes that every processor has give the same bits on all of them.
#ifndef CLV_SCENE_ANIMATION_DEFORM_H
#define CLV_SCENE_ANIMATION_DEFORM_H

#include "base/float4.h"
#include "scene/animation/deformation.h"

typedef struct clv_joint_matrix {
    clv_float4 columns[4]; // Each is x, y, z and 0.
} clv_joint_matrix;

typedef struct clv_deformer {
    const clv_geometry *rest;
    const clv_deformation *deformation;
    const float *weights;             // One for each target.
    const clv_joint_matrix *matrices; // One for each of the deformation's joints; NULL for no skin.
} clv_deformer;

// Writes the positions, normals and tangents of the blocks from `first` up to `end`.
void clv_deform_blocks(const clv_deformer *deformer, uint32_t first, uint32_t end,
                       const clv_geometry *out);

typedef const clv_joint_matrix *clv_matrix_lookup(void *data, uint32_t joint);

// The position that clv_deform_blocks() gives one vertex, to the bit. The matrices come from
// `lookup`, which is NULL for no skin.
clv_vec3f clv_deform_position(const clv_deformer *deformer, uint32_t vertex,
                              clv_matrix_lookup *lookup, void *data);

#endif
