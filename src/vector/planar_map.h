// The fragments of the surfaces as a planar map: neighbours share their points, and know each
// other.
#ifndef CLV_VECTOR_PLANAR_MAP_H
#define CLV_VECTOR_PLANAR_MAP_H

#include "vector/visibility.h"
#include "vector/welder.h"

typedef struct clv_planar_cell {
    const clv_face *face;
    clv_look look;
    uint32_t depth_layer;
    uint32_t group; // Rises in the order of drawing, like the next.
    uint32_t path;
    uint32_t first_side, side_count;
} clv_planar_cell;

// A side of a cell, from one point to the next on the way round it.
typedef struct clv_half_edge {
    uint32_t from, to;
    uint32_t across; // A cell of the same depth layer or, failing that, an opaque one; or CLV_NONE.
} clv_half_edge;

typedef struct clv_planar_map {
    const clv_visibility *visibility;
    clv_welder welder;                // It holds the points.
    CLV_ARRAY(clv_planar_cell) cells; // In the order of drawing.
    CLV_ARRAY(clv_half_edge) sides;
    bool is_linked; // Otherwise nothing is across any side.
} clv_planar_map;

// False when memory runs out. Free it either way.
bool clv_planar_map_build(clv_planar_map *map, const clv_visibility *visibility);

clv_box clv_planar_cell_box(const clv_planar_map *map, const clv_planar_cell *cell);

// The line along a side, moved `inset` pixels into its cell. A side on the viewport's border stays
// where it is, since nothing shows beyond it.
clv_plane clv_half_edge_inset(const clv_planar_map *map, const clv_half_edge *side, double inset);

void clv_planar_map_free(clv_planar_map *map);

// Whether it is opaque and drawn before all else, whatever lies in front of it.
static inline bool clv_planar_cell_comes_first(const clv_planar_cell *cell)
{
    return cell->group == 0;
}

#endif
