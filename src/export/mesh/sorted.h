// The inside of a sorted mesh.
//
//     sorted.c    gathers the scene into one merged mesh with one tree
//     stitch.c    finds the corners that other pieces put on each piece's edges
//     split.c     turns the pieces into vertices and triangles
//     order.c     walks the tree for an eye
#ifndef CLV_EXPORT_MESH_SORTED_H
#define CLV_EXPORT_MESH_SORTED_H

#include "compiled/mesh_tree.h"

#include <cleave/sorted.h>

// The triangles that one fragment of the tree became.
typedef struct clv_index_span {
    uint32_t first_index, index_count;
    clv_material_id material;
    uint32_t triangle; // Of the merged mesh.
} clv_index_span;

struct clv_sorted_mesh {
    clv_context *context;
    const clv_merged_mesh *merged; // NULL if there is no polygon.
    const clv_mesh_tree *bsp;      // Likewise. It holds on to `merged`.
    clv_material_id *materials;    // One a part of the merged mesh.
    bool *is_whole; // Likewise, or NULL for none: each of its triangles is one span, in no order.
    bool left_some_out; // The scene also shows things whose shapes depend on the view.

    clv_vertices vertices;
    clv_geometry geometry;       // Those vertices, with no triangles.
    CLV_ARRAY(uint32_t) indices; // Span after span.

    // Each node's spans, in input order whichever way they face. None is empty.
    CLV_ARRAY(clv_index_span) spans;
    uint32_t *first_spans; // By node, with one more at the end.
    // By span: the plane of its triangle. In a convex leaf it faces out of the solid.
    CLV_ARRAY(clv_plane) planes;

    uint32_t *order; // The spans from far to near.
    bool has_looked;
};

// clv_sorted_mesh_create(), which can leave what is opaque uncut, for a depth buffer to sort.
clv_sorted_mesh *clv_sorted_mesh_make(const clv_scene *scene, const clv_sorted_def *def,
                                      bool keeps_opaque_whole, clv_error *error);

// Fills in the vertices and the spans from the merged mesh. False when memory runs out.
bool clv_sorted_mesh_split(clv_sorted_mesh *mesh);

// A point or, with a weight of 0, the direction toward an eye at infinity.
typedef struct clv_eye {
    clv_vec3 at;
    double weight;
} clv_eye;

// For an eye in the coordinates of the merged mesh.
static inline bool clv_eye_is_in_front(clv_eye eye, clv_plane plane)
{
    return clv_dot(plane.normal, eye.at) + eye.weight * plane.offset > 0;
}

// Its normal is twice the triangle's area long.
clv_plane clv_triangle_plane(const clv_geometry *geometry, uint32_t triangle);

#endif
