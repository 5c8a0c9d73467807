// Turning a glTF document into a scene.
#ifndef CLV_IMPORT_GLTF_GLTF_H
#define CLV_IMPORT_GLTF_GLTF_H

#include "import/gltf/document.h"
#include "import/gltf/modes.h"
#include "import/mesh_builder.h"

// Which of a mesh's texture coordinates a texture reads, and the map that is baked into them.
typedef struct clv_gltf_placing {
    uint64_t set;
    double rows[2][3];
} clv_gltf_placing;

typedef struct clv_gltf_material {
    bool is_made;
    clv_material_id id;
    clv_gltf_placing placings[2]; // For `uvs` and `second_uvs`.
    bool uses_second, uses_tangents;
} clv_gltf_material;

// Where a mesh's primitives are among the reader's parts.
typedef struct clv_gltf_mesh {
    bool is_made;
    size_t first, count;
} clv_gltf_mesh;

// A node's translation, rotation and scale, in the order of its tracks.
typedef struct clv_gltf_pose {
    double values[CLV_TRACK_SLOTS][4];
} clv_gltf_pose;

typedef struct clv_gltf_node {
    uint32_t parent; // In the file, or CLV_NONE.
    clv_node_id id;  // CLV_NONE unless the scene shows it.
    size_t children_added;
    clv_affine rest_to_world; // Worked out when a skin first needs it.
    bool has_rest_to_world;
    bool is_joint;
    bool moves[CLV_TRACK_SLOTS]; // An animation has given it that track.
} clv_gltf_node;

// Materials and meshes are made at their first use.
typedef struct clv_gltf_reader {
    clv_gltf gltf;
    clv_gltf_material *materials;
    clv_gltf_mesh *meshes;
    clv_gltf_node *nodes;
    clv_submeshes parts;
    clv_mesh_builder builder;
    clv_texture_batch textures;
    uint32_t variant; // The one that was asked for, or CLV_NONE.
} clv_gltf_reader;

bool clv_gltf_choose_variant(clv_gltf_reader *reader);
bool clv_gltf_material_of(const clv_gltf_reader *reader, const json_t *primitive,
                          clv_gltf_entry *material);
bool clv_gltf_use_material(clv_gltf_reader *reader, clv_gltf_entry entry,
                           const clv_gltf_material **material);

// The mesh of a node, with the node's morph weights. It has no parts if the node has no mesh.
bool clv_gltf_use_mesh(clv_gltf_reader *reader, const json_t *node, clv_gltf_mesh *mesh);

// Adds the nodes of the file's default scene, with their meshes, cameras and lights.
bool clv_gltf_add_nodes(clv_gltf_reader *reader);
bool clv_gltf_add_camera(const clv_gltf *gltf, const json_t *node, clv_node_id id);
bool clv_gltf_add_light(const clv_gltf *gltf, const json_t *node, clv_node_id id);

// A node has a matrix or a pose. The other is the identity.
bool clv_gltf_read_matrix(const clv_gltf *gltf, const json_t *node, clv_affine *map);
bool clv_gltf_read_pose(const clv_gltf *gltf, const json_t *node, clv_gltf_pose *pose);

// A track of one key, which points into the pose.
clv_track clv_gltf_hold(const clv_gltf_pose *pose, int slot);

// Gives tracks to the nodes that have been added.
bool clv_gltf_animate(clv_gltf_reader *reader);

// Primitives --------------------------------------------------------------------------------------

enum {
    CLV_GLTF_POSITION,
    CLV_GLTF_NORMAL,
    CLV_GLTF_COLOR,
    CLV_GLTF_UV,
    CLV_GLTF_SECOND_UV,
    CLV_GLTF_TANGENT,
    CLV_GLTF_ATTRIBUTES,
};

typedef struct clv_gltf_primitive {
    const json_t *json;
    char keys[CLV_GLTF_ATTRIBUTES][32]; // Such as "TEXCOORD_1"; "" for one that is not needed.
    clv_accessor attributes[CLV_GLTF_ATTRIBUTES], indices;
    clv_mode mode;
} clv_gltf_primitive;

// Points the accessors of a Draco-compressed primitive at their values, which last until the next
// call. Other primitives stay as they are.
bool clv_gltf_decompress(clv_gltf *gltf, clv_gltf_primitive *primitive);

#endif
