// Dividing the space of a map into convex cells, each wholly inside or outside every brush that
// seals it: a solid-leaf BSP tree, as the games' compilers build.
#ifndef CLV_IMPORT_MAP_CELLS_H
#define CLV_IMPORT_MAP_CELLS_H

#include "import/map/winding.h"

// The child in front comes first. A negative one is the cell -1 - child.
typedef struct clv_cell_node {
    clv_plane plane;
    int32_t children[2];
} clv_cell_node;

// A polygon on the stack of corners. It is empty when zeroed.
typedef struct clv_cell_piece {
    uint32_t first, count;
} clv_cell_piece;

typedef struct clv_cell_face {
    clv_cell_piece piece;
    const clv_plane *plane;
} clv_cell_face;

enum { CLV_MOST_CELL_DEPTH = 1536 };

// Empty when zeroed, but for `context` and `budget`.
typedef struct clv_cells {
    clv_context *context;
    clv_box box;                    // Cell 0 is all that lies beyond it.
    CLV_ARRAY(clv_cell_node) nodes; // The root first.
    uint32_t count;
    int64_t budget;                 // In tests of a polygon. Below 0, the results mean nothing.
    clv_points corners, spare;      // A stack, and room to clip in.
    CLV_ARRAY(clv_cell_face) faces; // A stack too.
} clv_cells;

static inline clv_winding clv_cell_winding(const clv_cells *cells, clv_cell_piece piece)
{
    return (clv_winding){cells->corners.items + piece.first, piece.count};
}

// All these are false when memory runs out.
bool clv_cells_push(clv_cells *cells, clv_winding winding, clv_cell_piece *piece);

// Gives the parts in front of a plane and behind it. A piece that lies in the plane goes to the
// side that it is `facing`.
bool clv_cells_split(clv_cells *cells, clv_cell_piece piece, clv_plane plane, clv_vec3 facing,
                     double epsilon, clv_cell_piece parts[2]);

// Builds the tree of the faces on the stack, of which there is at least one.
bool clv_cells_build(clv_cells *cells);
void clv_cells_free(clv_cells *cells);

#endif
