// Texture coordinates for LightWave's planar, cylindrical, spherical and cubic mappings.
#ifndef CLV_IMPORT_ASSIMP_PROJECTION_H
#define CLV_IMPORT_ASSIMP_PROJECTION_H

#include "import/assimp/model.h"

typedef struct clv_assimp_projection {
    int mapping; // An aiTextureMapping, which is 0 for a mesh's own coordinates.
    int axis;
    double repeats[2];                     // Round a cylinder or a sphere, and from pole to pole.
    const clv_assimp_projector *projector; // NULL fits it to the mesh.
} clv_assimp_projection;

// Faces must not share vertices, and those of Assimp's LightWave reader do not.
void clv_assimp_project(const clv_assimp_mesh *mesh, const clv_assimp_projection *projection,
                        clv_uv *uvs);

#endif
