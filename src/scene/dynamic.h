// Dynamic meshes, whose polygons are in no compile group and get no tree. Each has a hierarchy of
// clusters, which is all that drawing and queries need.
//
// One never changes either: an update makes another, and a frame holds on to the one that it saw.
#ifndef CLV_SCENE_DYNAMIC_H
#define CLV_SCENE_DYNAMIC_H

#include "scene/mesh.h"

// Makes a mesh dynamic before it is shared. `earlier` is the dynamic one that it replaces, or NULL.
// False when memory runs out.
bool clv_mesh_make_dynamic(clv_context *context, clv_mesh *mesh, const clv_mesh *earlier);

// A pose of a dynamic mesh. It has arrays of its own for the attributes in `own`, and shares all
// else. The caller fills those with finite values, may move `origin`, and then refits it. Its only
// owner may do so again. NULL when memory runs out.
clv_mesh *clv_mesh_create_posed(clv_context *context, const clv_mesh *base, clv_attribute_set own);

// Brings `bounds` and the clusters' boxes up to date with the positions. It allocates nothing, and
// uses other threads only for a large mesh.
void clv_mesh_refit(clv_context *context, clv_mesh *mesh);

#endif
