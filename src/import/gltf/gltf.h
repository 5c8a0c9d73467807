// Turning a glTF document into a scene.
#ifndef CLV_IMPORT_GLTF_GLTF_H
#define CLV_IMPORT_GLTF_GLTF_H

#include "import/clips.h"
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

typedef struct clv_gltf_mesh {
    const json_t *json;  // NULL until it is made.
    size_t first, count; // Where its primitives are among the reader's parts.
    uint32_t target_count;
    uint32_t joints_needed; // One more than the highest joint that has any weight.
} clv_gltf_mesh;

typedef struct clv_gltf_node {
    uint32_t parent; // In the file, or CLV_NONE.
    clv_node_id id;  // CLV_NONE unless the scene shows it, or a skin needs it.
    size_t children_added;
    uint32_t target_count, joints_needed; // Its mesh's.
} clv_gltf_node;

// Materials and meshes are made at their first use.
typedef struct clv_gltf_reader {
    clv_gltf gltf;
    clv_gltf_material *materials;
    clv_gltf_mesh (*meshes)[2]; // For nodes without a skin, and with one.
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

// The mesh of a node. It has no parts if the node has none.
bool clv_gltf_use_mesh(clv_gltf_reader *reader, const json_t *node, bool is_skinned,
                       clv_gltf_mesh *mesh);

// Adds the nodes of the file's default scene, with their meshes, cameras and lights.
bool clv_gltf_add_nodes(clv_gltf_reader *reader);
bool clv_gltf_add_camera(const clv_gltf *gltf, const json_t *node, clv_node_id id);
bool clv_gltf_add_light(const clv_gltf *gltf, const json_t *node, clv_node_id id);

// A node has a matrix or a pose. The other is the identity.
bool clv_gltf_read_matrix(const clv_gltf *gltf, const json_t *node, clv_affine *map);
bool clv_gltf_read_pose(const clv_gltf *gltf, const json_t *node, clv_rest_pose *pose);

clv_affine clv_gltf_map_of_columns(const double matrix[16]);

// Gives the node that item `i` of a list names.
bool clv_gltf_follow_node(const clv_gltf *gltf, const json_t *list, size_t i, clv_gltf_entry *node);

// A joint may lie outside the scene. Then this adds it and its ancestors, with nothing to draw.
bool clv_gltf_add_joint(clv_gltf_reader *reader, clv_gltf_entry joint);

// Gives a node that has just been added the morph weights that it has at rest.
bool clv_gltf_set_weights(clv_gltf_reader *reader, clv_gltf_entry node, clv_gltf_mesh mesh);

// These give skins, and then tracks, to the nodes that have been added.
bool clv_gltf_bind_skins(clv_gltf_reader *reader);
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
    // Once it is decompressed: the stream's id for each attribute, and its number of vertices.
    const json_t *decoded_ids;
    uint32_t decoded_count;
} clv_gltf_primitive;

// Points the accessors of a Draco-compressed primitive at their values, which last until the next
// call. Other primitives stay as they are.
bool clv_gltf_decompress(clv_gltf *gltf, clv_gltf_primitive *primitive);

// The same, after that, for one more of its attributes.
bool clv_gltf_decompress_attribute(clv_gltf *gltf, const clv_gltf_primitive *primitive,
                                   const char *key, clv_accessor *accessor);

// Adds a primitive's morph targets, and if `is_skinned` its joints, to a builder that has its
// vertices. `source_vertices` has the file's vertex for each of those, or is empty if they are the
// same.
bool clv_gltf_read_deformation(clv_gltf *gltf, const clv_gltf_primitive *primitive,
                               const clv_indices *source_vertices, bool is_skinned,
                               clv_mesh_builder *builder);

#endif
