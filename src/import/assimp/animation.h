// Assimp's bones, morph targets and animations.
#ifndef CLV_IMPORT_ASSIMP_ANIMATION_H
#define CLV_IMPORT_ASSIMP_ANIMATION_H

#include "import/assimp/model.h"
#include "import/cache.h"
#include "import/mesh_builder.h"

// A node of the scene that draws a mesh with bones or targets.
typedef struct clv_assimp_deformed {
    clv_node_id id;
    const clv_assimp_mesh *mesh;
    clv_node_id holder; // What the model's node became: `id`, or its parent.
} clv_assimp_deformed;

typedef struct clv_assimp_rig {
    clv_load *load;
    const clv_assimp_model *model;
    const clv_index *nodes; // The scene's, by name.
    CLV_ARRAY(clv_assimp_deformed) deformed;
} clv_assimp_rig;

// deformation.c

// Adds a mesh's bones and targets to a builder that has its vertices.
bool clv_assimp_read_deformation(clv_load *load, const clv_assimp_model *model,
                                 const clv_assimp_mesh *mesh, clv_mesh_builder *builder);

// Gives the deformed nodes their skins and their weights at rest, once all nodes are there.
bool clv_assimp_bind(const clv_assimp_rig *rig);

// animation.c

// Adds the clips, after that.
bool clv_assimp_animate(const clv_assimp_rig *rig);

// lost_animation.c

// Warns if the file has animation of a kind that Assimp passes over in silence.
bool clv_warn_of_lost_animation(clv_load *load, clv_bytes file);

#endif
