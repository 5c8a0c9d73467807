// Making the normals that a mesh lacks.
#ifndef CLV_GEOMETRY_NORMALS_NORMALS_H
#define CLV_GEOMETRY_NORMALS_NORMALS_H

#include "base/geometry.h"
#include "base/memory.h"

typedef struct clv_smooth_vertex {
    uint32_t source; // The vertex that has its other attributes.
    clv_vec3f normal;
} clv_smooth_vertex;

typedef CLV_ARRAY(clv_smooth_vertex) clv_smooth_vertices;

// Gives a normal to each corner whose vertex has a zero one. Faces that meet at a position share a
// normal there if a chain of edges no sharper than `crease_angle` joins them, or if all lie within
// half that angle of their mean. The order of the faces changes no bit of it.
//
// Rewrites the triangles to index `vertices`, where equal vertices are merged and those on a
// crease are split. They come in the order in which the triangles first use them. False when
// memory runs out.
bool clv_make_normals(clv_context *context, clv_geometry *geometry, double crease_angle,
                      clv_smooth_vertices *vertices);

#endif
