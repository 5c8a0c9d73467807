// The polyhedron that a brush's planes enclose.
//
// A great cube is clipped by one plane after another, and each cut is capped with the very
// edges that it left open. So it is closed however close two planes are. Finding each face on its
// own would not be: two faces disagree about where a shallow crease lies.
#ifndef CLV_IMPORT_MAP_POLYHEDRON_H
#define CLV_IMPORT_MAP_POLYHEDRON_H

#include "import/map/document.h"
#include "import/map/winding.h"

enum {
    CLV_MAP_EXTENT = 1 << 20, // Nothing in a map is this far from zero along an axis.
    CLV_MAX_BRUSH_SIDES = 1024,
};

// No corner is further than this from its face's plane.
#define CLV_POLYHEDRON_EPSILON 1e-6

typedef struct clv_facet {
    uint32_t side; // Counted within the brush.
    uint32_t first_corner, corner_count;
} clv_facet;

typedef struct clv_polyhedron {
    clv_points corners;
    CLV_ARRAY(clv_facet) facets;
} clv_polyhedron;

typedef struct clv_open_edge {
    clv_vec3 from, to;
} clv_open_edge;

// Empty when zeroed. It keeps its memory from one brush to the next.
typedef struct clv_polyhedron_builder {
    clv_polyhedron shape, next;
    CLV_ARRAY(clv_open_edge) open_edges;
} clv_polyhedron_builder;

// Leaves the result in `hull->shape` and sets `fault` to NULL, or to why the brush is bad. A side
// that cuts nothing off has no facet. False when memory runs out.
bool clv_polyhedron_from_planes(clv_context *context, clv_polyhedron_builder *builder,
                                const clv_map_side *sides, uint32_t side_count, const char **fault);

// Copies the winding, as a facet of side 0. False when memory runs out.
bool clv_polyhedron_add_facet(clv_context *context, clv_polyhedron *shape, clv_winding winding);

void clv_polyhedron_free(clv_context *context, clv_polyhedron *shape);
void clv_polyhedron_builder_free(clv_context *context, clv_polyhedron_builder *builder);

static inline clv_winding clv_facet_winding(const clv_polyhedron *shape, clv_facet facet)
{
    return (clv_winding){shape->corners.items + facet.first_corner, facet.corner_count};
}

#endif
