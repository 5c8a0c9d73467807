// What lets a mesh deform: the joints of each vertex, and its morph targets.
#ifndef CLV_SCENE_ANIMATION_DEFORMATION_H
#define CLV_SCENE_ANIMATION_DEFORMATION_H

#include "base/geometry.h"

#include <cleave/animation.h>

// Vertices are deformed in blocks of this many: whole triangles, and whole vectors of floats.
enum { CLV_BLOCK_VERTICES = 48 };

// What deforming changes.
typedef enum clv_deformed {
    CLV_DEFORMED_POSITIONS,
    CLV_DEFORMED_NORMALS,
    CLV_DEFORMED_TANGENTS,
    CLV_DEFORMED_KINDS,
} clv_deformed;

typedef struct clv_influence {
    uint32_t joint; // An index into the deformation's `joints`.
    float weight;
} clv_influence;

// What one morph target adds to one block. Most targets move a small part of their mesh.
typedef struct clv_morph_block {
    uint32_t block, target;
    clv_deformed kind;
    clv_vec3f deltas[CLV_BLOCK_VERTICES];
} clv_morph_block;

typedef struct clv_deformation {
    // So many for each vertex. Their weights are not negative, and add up to 1.
    clv_influence *influences;
    uint32_t influence_count;
    // Those of the skin's joints that the mesh uses, rising. CLV_NONE stands for the mesh's node.
    uint32_t *joints;
    uint32_t joint_count;
    clv_morph_block *morphs; // By block, kind and target. Each delta is finite.
    uint32_t morph_count, target_count;
    // Triangle n has the vertices from 3 n, and their normals are always the triangle's own.
    bool is_flat;

    // From clv_deformation_measure():
    clv_box *joint_boxes;   // Round the positions that each joint moves.
    clv_box *target_boxes;  // Round zero and each target's deltas of position.
    uint32_t *first_morphs; // By block, with one more at the end.
} clv_deformation;

static inline uint32_t clv_block_count(uint32_t vertex_count)
{
    return vertex_count / CLV_BLOCK_VERTICES + (vertex_count % CLV_BLOCK_VERTICES != 0);
}

static inline bool clv_mesh_def_deforms(const clv_mesh_def *def)
{
    return def->influence_count || def->target_count;
}

// Whether each triangle needs vertices of its own, for `is_flat`.
static inline bool clv_mesh_def_deforms_flat(const clv_mesh_def *def)
{
    return clv_mesh_def_deforms(def) && def->topology == CLV_POLYGONS && !def->normals &&
           def->crease_angle == 0;
}

bool clv_deformation_check(const clv_mesh_def *def, clv_error *error);

// For the geometry that was made of `def`. `sources` gives the caller's vertex for each of its own.
// NULL when memory runs out.
clv_deformation *clv_deformation_create(clv_context *context, const clv_mesh_def *def,
                                        const clv_geometry *geometry, const uint32_t *sources);

// The last step of that. False when memory runs out.
bool clv_deformation_measure(clv_context *context, clv_deformation *deformation,
                             const clv_geometry *geometry);

void clv_deformation_destroy(clv_context *context, clv_deformation *deformation);

#endif
