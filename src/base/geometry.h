// The plain data that the scene, the tree and the rasteriser hand to each other.
#ifndef CLV_BASE_GEOMETRY_H
#define CLV_BASE_GEOMETRY_H

#include "base/attributes.h"
#include "base/vector.h"

typedef struct clv_triangle {
    uint32_t corners[3]; // Vertex indices, counter-clockwise seen from the front.
    uint32_t part;       // Which of the geometry's objects it belongs to.
} clv_triangle;

// Indexed triangles in input order. Every position is finite.
typedef struct clv_geometry {
    // An array for each attribute, or NULL if no part has it. The kernels read a vector as 16
    // bytes, so `positions` and `normals` have one readable entry past `vertex_count`.
    union {
        clv_vertex_arrays attributes;
        struct { // Names for the first of them.
            clv_vec3f *positions, *normals;
            clv_uv *uvs[2];
            uint32_t *colors;
            clv_tangent *tangents;
        };
    };
    clv_triangle *triangles;
    uint32_t vertex_count, triangle_count;
} clv_geometry;

// One side of a plane: the plane's index times 2, plus 1 to keep what lies behind it.
typedef uint32_t clv_cut;

static inline clv_cut clv_cut_make(uint32_t plane, bool keeps_back)
{
    return plane << 1 | (uint32_t)keeps_back;
}

static inline uint32_t clv_cut_plane(clv_cut cut)
{
    return cut >> 1;
}

static inline bool clv_cut_keeps_back(clv_cut cut)
{
    return cut & 1;
}

// A convex piece of a triangle. It has no vertices of its own: it is the source triangle and the
// cuts that made it, which is why no cut can show. Its cuts end where the next fragment's begin.
typedef struct clv_fragment {
    uint32_t triangle;
    uint32_t first_cut;
} clv_fragment;

// No fragment has more.
enum { CLV_MAX_CUTS = 125 };

#endif
