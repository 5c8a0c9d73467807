// The triangles that may be outlined, joined at their edges: a winged-edge structure (Baumgart,
// 1975) in view space. Triangles are neighbours wherever their corners coincide, in one mesh or
// not, and their winding does not matter.
#ifndef CLV_VECTOR_EDGE_GRAPH_H
#define CLV_VECTOR_EDGE_GRAPH_H

#include "base/numbering.h"
#include "vector/projected_scene.h"

// One triangle at an edge. Side k of triangle n is wing 3 n + k.
typedef struct clv_wing {
    uint32_t edge;
    uint32_t apex; // The triangle's third point.
    uint32_t next; // At the same edge, or CLV_NONE.
} clv_wing;

// What a stroke takes from the triangles that it lies on.
typedef struct clv_edge_origin {
    uint32_t item;
    float magnitude; // The greatest clv_vertex_magnitude().
    bool drawn;      // Not culled.
} clv_edge_origin;

typedef struct clv_winged_edge {
    uint32_t first_wing;
    clv_edge_origin origin;
    bool from_input;
    bool bounds_cap;
    bool is_outlined; // Set by the choice of feature edges.
} clv_winged_edge;

typedef struct clv_graph_triangle {
    clv_edge_origin origin;
    uint32_t primitive;
} clv_graph_triangle;

typedef struct clv_edge_graph {
    const clv_projected_scene *scene;
    double least_smooth_cosine;
    clv_numbering points, edge_keys;
    CLV_ARRAY(clv_winged_edge) edges;
    CLV_ARRAY(clv_wing) wings;
    CLV_ARRAY(clv_graph_triangle) triangles;
} clv_edge_graph;

// A piece of an outline, in view space.
typedef struct clv_view_segment {
    clv_vec3 ends[2];
    clv_edge_origin origin;
} clv_view_segment;

typedef CLV_ARRAY(clv_view_segment) clv_view_segments;

// False when memory runs out. Free it either way.
bool clv_edge_graph_build(clv_edge_graph *graph, const clv_projected_scene *scene,
                          double crease_angle);
void clv_edge_graph_free(clv_edge_graph *graph);

static inline const clv_shading *clv_front_shading_of(const clv_projected_scene *scene,
                                                      uint32_t item)
{
    return &scene->snapshot->shadings.items[scene->items.items[item].source->faces.sides[0]];
}

static inline const clv_edge_style *clv_edge_style_of(const clv_projected_scene *scene,
                                                      uint32_t item)
{
    return &clv_front_shading_of(scene, item)->outline;
}

// Of two items that share a line, the one whose style it takes: the one that outlines more, or
// wider.
static inline uint32_t clv_bolder_item(const clv_projected_scene *scene, uint32_t a, uint32_t b)
{
    const clv_edge_style *first = clv_edge_style_of(scene, a),
                         *second = clv_edge_style_of(scene, b);
    return (first->edges != second->edges ? second->edges > first->edges
                                          : second->width > first->width)
               ? b
               : a;
}

static inline clv_vec3 clv_graph_point(const clv_edge_graph *graph, uint64_t point)
{
    return clv_key_point(graph->points.keys.items[point]);
}

clv_view_segment clv_graph_segment(const clv_edge_graph *graph, uint32_t edge);

// The direction in which a wing leaves its edge, at right angles. Zero if it has no area.
clv_vec3 clv_wing_direction(const clv_edge_graph *graph, uint32_t wing);

// Whether the surface folds back at an edge, with all these wings on one side of it.
bool clv_is_silhouette(const clv_edge_graph *graph, const clv_vec3 ends[2],
                       const clv_vec3 *directions, int count);

// clv_projected_tolerance() at a point.
double clv_graph_tolerance(const clv_edge_graph *graph, clv_edge_origin origin, clv_vec3 at);

#endif
