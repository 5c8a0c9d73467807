// Cutting a face of any shape into triangles.
#ifndef CLV_GEOMETRY_TRIANGULATE_H
#define CLV_GEOMETRY_TRIANGULATE_H

#include "base/geometry.h"
#include "base/memory.h"

// Twice a face's area, along the normal about which its corners run counter-clockwise. `vertices`
// index `positions`; NULL takes those in order.
clv_vec3 clv_polygon_normal(const clv_vec3f *positions, const uint32_t *vertices, uint32_t count);

// Where triangles are appended. Both arrays have the room.
typedef struct clv_triangle_list {
    clv_geometry *geometry;
    uint8_t *input_edges; // A byte a triangle. Bit k: the edge that leaves corner k is the face's.
} clv_triangle_list;

static inline void clv_append_triangle(clv_triangle_list list, uint32_t a, uint32_t b, uint32_t c,
                                       unsigned input_edges)
{
    list.input_edges[list.geometry->triangle_count] = (uint8_t)input_edges;
    list.geometry->triangles[list.geometry->triangle_count++] = (clv_triangle){{a, b, c}, 0};
}

// Working memory for faces of up to `max_corners`. One block: free it with clv_free().
typedef struct clv_triangulator clv_triangulator;
clv_triangulator *clv_triangulator_create(clv_context *context, uint32_t max_corners);

// Appends at most `count` - 2 triangles. `vertices` index `positions`, and so do the triangles.
//
// The face may be concave or bent, and may touch itself, as one does that reaches a hole by a slit.
// A corner on a straight edge stays a corner, since a neighbour may have one there. A face that
// crosses itself gets triangles too, which may overlap.
void clv_triangulate(clv_triangulator *triangulator, const clv_vec3f *positions,
                     const uint32_t *vertices, uint32_t count, clv_triangle_list list);

#endif
