// A dynamic mesh as a merged mesh of one part, which is what drawing and queries take.
#ifndef CLV_COMPILED_LONE_MESH_H
#define CLV_COMPILED_LONE_MESH_H

#include "compiled/merged_mesh.h"

// It points into itself and into the mesh. It owns nothing, and cannot be retained.
typedef struct clv_lone_mesh {
    clv_merged_mesh merged;
    clv_part part;
    clv_part_source source;
} clv_lone_mesh;

// The mesh must have triangles. Takes constant time.
const clv_merged_mesh *clv_lone_mesh_init(clv_lone_mesh *lone, const clv_mesh *mesh);

#endif
