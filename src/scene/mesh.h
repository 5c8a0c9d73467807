// A mesh as the scene keeps it: triangulated, with normals, and never changed again.
#ifndef CLV_SCENE_MESH_H
#define CLV_SCENE_MESH_H

#include "base/geometry.h"
#include "base/memory.h"
#include "geometry/bvh.h"

#include <cleave/scene.h>

enum { CLV_CLUSTER_TRIANGLES = 64 };

// The hierarchy of a dynamic mesh's triangles.
typedef struct clv_clusters {
    clv_bvh_node *nodes;
    uint32_t *order;         // Each triangle's index once.
    clv_triangle *triangles; // Copies of them, in that order.
    uint32_t node_count;
    float first_looseness; // As dynamic.c measures it, when the hierarchy was built.
} clv_clusters;

typedef struct clv_mesh {
    clv_shared shared;
    char *name;
    clv_topology topology;
    clv_vec3 origin; // Added to each position.
    clv_box bounds;  // Of the vertices, each of which is in use, with `origin` added.
    // Only polygons have triangles, all of part 0, and normals.
    clv_geometry geometry;
    // A byte a triangle. Bit k is set if the edge that leaves corner k is an edge of the input's
    // polygon, and clear if triangulation made it.
    uint8_t *input_edges;
    // NULL unless a section made it. By triangle: the one that it is cut from; CLV_NONE in a cap.
    uint32_t *source_triangles;
    uint32_t *corners;        // Vertex indices: two a line, or one a point or sprite.
    uint32_t primitive_count; // Triangles, lines, points or sprites.
    bool has_vertex_alpha;    // Some vertex colour is not opaque.
    bool close_junctions;
    bool dynamic;                        // See dynamic.h, for this and the next two.
    clv_clusters clusters;               // Empty unless it is dynamic and has triangles.
    const struct clv_mesh *base;         // What it is a pose of, or NULL.
    struct clv_deformation *deformation; // NULL unless it has joints or morph targets.
} clv_mesh;

// Whether it belongs in a compile group.
static inline bool clv_mesh_is_compiled(const clv_mesh *mesh)
{
    return mesh->topology == CLV_POLYGONS && !mesh->dynamic;
}

// Whether compiling may keep one copy of it for all the nodes that draw it. An instance of a tiny
// mesh would cost more than a copy, and T-junctions can be closed only among copies.
static inline bool clv_mesh_can_be_instanced(const clv_mesh *mesh)
{
    return mesh->geometry.triangle_count >= 32 && !mesh->close_junctions;
}

// The box of the positions, without `origin`.
static inline clv_box clv_mesh_local_bounds(const clv_mesh *mesh)
{
    return (clv_box){clv_sub(mesh->bounds.min, mesh->origin),
                     clv_sub(mesh->bounds.max, mesh->origin)};
}

// An empty mesh. Releasing it frees the name and the arrays that the caller has given it since.
clv_mesh *clv_mesh_create(clv_context *context);

// Checks a caller's arrays and makes a mesh of them, which is not dynamic yet. `*dropped` counts
// the primitives that it leaves out. The caller releases it. NULL on failure.
clv_mesh *clv_mesh_build(clv_context *context, const clv_mesh_def *def, uint32_t *dropped,
                         clv_error *error);

// A colour as a vertex holds it.
uint32_t clv_vertex_color(clv_color color);

// Works out `bounds` and `has_vertex_alpha` from the vertices.
void clv_mesh_measure(clv_mesh *mesh);

#endif
