// Clipping convex polyhedra by the volume of a mesh, under the positive fill rule.
#ifndef CLV_IMPORT_3MF_SOLID_H
#define CLV_IMPORT_3MF_SOLID_H

#include "geometry/bvh.h"
#include "import/3mf/document.h"

typedef struct clv_3mf_polygon {
    uint32_t first, count;
    uint32_t face; // The polyhedron's face that it is part of, or CLV_NONE for a cut.
} clv_3mf_polygon;

// Convex polygons, one after another. Empty when zeroed.
typedef struct clv_3mf_polygons {
    clv_points corners;
    CLV_ARRAY(clv_3mf_polygon) list;
} clv_3mf_polygons;

// `corners` must not be the list's own. Fewer than three add nothing.
bool clv_3mf_polygons_add(clv_3mf *document, clv_3mf_polygons *polygons, const clv_vec3 *corners,
                          uint32_t count, uint32_t face);
void clv_3mf_polygons_free(clv_context *context, clv_3mf_polygons *polygons);

// The unit normal of a polygon.
clv_vec3 clv_3mf_polygon_normal(const clv_vec3 *corners, uint32_t count);

// Fill in the first three members, and leave the rest zeroed.
typedef struct clv_3mf_solid {
    clv_3mf *document;
    const clv_3mf_object *mesh;
    bool keeps_outside;

    clv_bvh bvh;
    clv_indices near_triangles;
    CLV_ARRAY(clv_plane) planes;
    clv_3mf_polygons fragments;
} clv_3mf_solid;

bool clv_3mf_solid_prepare(clv_3mf_solid *solid);
void clv_3mf_solid_free(clv_3mf_solid *solid);

// Replaces `kept` with the surface of what is kept of a closed convex polyhedron.
bool clv_3mf_solid_clip(clv_3mf_solid *solid, const clv_3mf_polygons *polyhedron,
                        clv_3mf_polygons *kept);

#endif
