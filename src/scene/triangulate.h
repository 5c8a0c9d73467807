// Cutting a face of any shape into triangles.
#ifndef CLV_SCENE_TRIANGULATE_H
#define CLV_SCENE_TRIANGULATE_H

#include "scene/mesh.h"

// Twice a face's area, along the normal about which its corners run counter-clockwise. `vertices`
// index `positions`; NULL takes those in order.
clv_vec3 clv_polygon_normal(const clv_vec3f *positions, const uint32_t *vertices, uint32_t count);

// Working memory for faces of up to `max_corners`. One block: free it with clv_free().
typedef struct clv_triangulator clv_triangulator;
clv_triangulator *clv_triangulator_create(clv_context *context, uint32_t max_corners);

// Appends at most `count` - 2 triangles and their `input_edges` to the mesh, which has the room.
// `vertices` index `positions`, and so do the triangles.
//
// The face may be concave or bent, and may touch itself, as one does that reaches a hole by a slit.
// A corner on a straight edge stays a corner, since a neighbour may have one there. A face that
// crosses itself gets triangles too, which may overlap.
void clv_triangulate(clv_triangulator *triangulator, const clv_vec3f *positions,
                     const uint32_t *vertices, uint32_t count, clv_mesh *mesh);

static inline void clv_mesh_append_triangle(clv_mesh *mesh, uint32_t a, uint32_t b, uint32_t c,
                                            unsigned input_edges)
{
    mesh->input_edges[mesh->geometry.triangle_count] = (uint8_t)input_edges;
    mesh->geometry.triangles[mesh->geometry.triangle_count++] = (clv_triangle){{a, b, c}, 0};
}

#endif
