// Turning what Assimp has read into a scene.
#ifndef CLV_IMPORT_ASSIMP_ADAPTER_H
#define CLV_IMPORT_ASSIMP_ADAPTER_H

#include "import/assimp/model.h"
#include "import/assimp/projection.h"
#include "import/mesh_builder.h"
#include "import/textures.h"

// Which of a mesh's texture coordinates a texture reads, and how they are moved.
typedef struct clv_assimp_placing {
    int set;
    float shift[2], scale[2], radians;
    clv_assimp_projection projection; // In place of those, unless its mapping is 0.
} clv_assimp_placing;

typedef struct clv_assimp_material {
    bool is_made;
    clv_material_id id;             // CLV_NONE for the one that Assimp makes up.
    clv_assimp_placing placings[2]; // For `uvs` and, if it `glows`, for `second_uvs`.
    bool glows;
} clv_assimp_material;

// Adds a model to the scene, as a clv_reader does a file.
bool clv_assimp_adapt(clv_load *load, const clv_assimp_model *model);

bool clv_assimp_add_material(clv_load *load, const clv_assimp_model *model, uint32_t index,
                             clv_texture_batch *textures, clv_assimp_material *material);

// Notes among the scene's files every image that a material names, whether or not it is drawn.
bool clv_assimp_note_images(clv_load *load, const clv_assimp_model *model);

// Fills an empty builder.
bool clv_assimp_read_mesh(clv_load *load, const clv_assimp_mesh *mesh,
                          const clv_assimp_material *material, clv_mesh_builder *builder);

#endif
