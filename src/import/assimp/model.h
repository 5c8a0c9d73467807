// What Assimp made of a file. The helper that sends it has run a stranger's input through code that
// crashes, so nothing in its answer is trusted before model.c has checked it.
#ifndef CLV_IMPORT_ASSIMP_MODEL_H
#define CLV_IMPORT_ASSIMP_MODEL_H

#include "import/assimp/wire.h"
#include "import/helper/helper.h"
#include "scene/names.h"

typedef struct clv_assimp_property {
    const char *key, *text;
    const clv_wire_property *value;
} clv_assimp_property;

// Where a material's properties are, or a mesh's bones or targets.
typedef struct clv_assimp_range {
    size_t first, count;
} clv_assimp_range;

// An attribute is NULL, or has a value for each vertex. Faces have corners, and these are vertices.
typedef struct clv_assimp_mesh {
    const char *name;
    uint32_t material; // Or CLV_NONE.
    size_t vertex_count, face_count, corner_count;
    const clv_vec3 *positions;
    const float *normals, *colors[CLV_WIRE_SETS], *uvs[CLV_WIRE_SETS];
    const uint32_t *face_sizes, *corners;
    clv_assimp_range bones, targets; // Among the model's `deformers`.
} clv_assimp_mesh;

static inline const clv_wire_weight *clv_bone_weights(const clv_record *bone)
{
    return (const clv_wire_weight *)((const clv_affine *)bone->body + 1);
}

static inline size_t clv_bone_weight_count(const clv_record *bone)
{
    return (bone->size - sizeof(clv_affine)) / sizeof(clv_wire_weight);
}

static inline double clv_target_weight(const clv_record *target)
{
    float weight = ((const clv_wire_target *)target->body)->weight;
    return isfinite(weight) ? weight : 0;
}

typedef struct clv_assimp_node {
    const char *name;
    uint32_t parent; // An earlier node, or CLV_NONE.
    const clv_affine *transform;
    const uint32_t *meshes;
    size_t mesh_count;
    uint32_t visibility;
} clv_assimp_node;

// Where a LightWave surface's texture is projected from, in the file's own coordinates.
typedef struct clv_assimp_projector {
    clv_vec3 centre, size;
    clv_vec3 angles; // Heading, pitch and bank, in radians.
} clv_assimp_projector;

// Empty when zeroed.
typedef struct clv_assimp_model {
    clv_wire_summary summary;
    CLV_ARRAY(clv_record) images, cameras, lights;
    CLV_ARRAY(clv_record) deformers;
    CLV_ARRAY(clv_record) animation; // Each clip, followed by its keys.
    CLV_ARRAY(clv_assimp_range) materials;
    CLV_ARRAY(clv_assimp_property) properties;
    CLV_ARRAY(clv_assimp_mesh) meshes;
    CLV_ARRAY(clv_assimp_node) nodes;
    const char *writer; // May be NULL.

    // From supplement.c:
    bool places_from_root; // Its cameras and lights are not in the coordinates of their own nodes.
    CLV_ARRAY(clv_assimp_projector) projectors;
    clv_names projector_names; // Those of their materials.
} clv_assimp_model;

// Fills an empty model, which then points into `records`. Free it after a failure too.
bool clv_assimp_decode(clv_context *context, clv_bytes records, clv_assimp_model *model,
                       clv_error *error);

void clv_assimp_model_free(clv_context *context, clv_assimp_model *model);

#endif
