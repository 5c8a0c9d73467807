// The fragments of the surfaces as a planar map: neighbours share their points, and know each
// other.
#ifndef CLV_VECTOR_PLANAR_MAP_H
#define CLV_VECTOR_PLANAR_MAP_H

#include "base/numbering.h"
#include "vector/visibility.h"

// In pixels. Points this close are one, and a point this close to an edge lies on it.
#define CLV_WELD_DISTANCE (1.0 / 512)

typedef struct clv_planar_cell {
    const clv_face *face;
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
    clv_numbering grid; // For welding. Each square holds the point of its number.
    CLV_ARRAY(clv_vec3) points;
    CLV_ARRAY(clv_planar_cell) cells; // In the order of drawing.
    CLV_ARRAY(clv_half_edge) sides;
} clv_planar_map;

// False when memory runs out, like the next. Free it either way.
bool clv_planar_map_build(clv_planar_map *map, const clv_visibility *visibility);

// Finds or adds the point at a place.
bool clv_planar_map_weld(clv_planar_map *map, clv_vec3 at, uint32_t *point);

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
