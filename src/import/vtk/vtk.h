// VTK's data sets. legacy.c and xml.c read their arrays, and cells.c makes a mesh of those.
#ifndef CLV_IMPORT_VTK_VTK_H
#define CLV_IMPORT_VTK_VTK_H

#include "import/mesh_builder.h"
#include "import/scalar.h"
#include "import/scanner.h"

typedef struct clv_vtk_type {
    clv_scalar scalar;
    bool is_wide; // A 64-bit integer, whose high half is the `scalar`.
} clv_vtk_type;

static inline size_t clv_vtk_size(clv_vtk_type type)
{
    return clv_scalar_size(type.scalar) << type.is_wide;
}

// Goes by the names of either kind of file. False for bits, strings and the unknown.
bool clv_vtk_find_type(clv_word name, clv_vtk_type *type);

double clv_vtk_read_value(const char *at, clv_vtk_type type, bool big_endian);

// Empty when zeroed.
typedef struct clv_vtk_array {
    double *items;
    size_t count, capacity;
    uint32_t width; // Numbers in a tuple.
    int rank;       // Of colours: see clv_vtk_color_rank().
} clv_vtk_array;

typedef enum clv_vtk_list {
    CLV_VTK_VERTICES, // The cells of polygonal data, in the order in which they are numbered.
    CLV_VTK_LINES,
    CLV_VTK_POLYGONS,
    CLV_VTK_STRIPS,
    CLV_VTK_CELLS, // Of an unstructured grid, with their `types`.
    CLV_VTK_LISTS,
} clv_vtk_list;

typedef enum clv_vtk_role {
    CLV_VTK_POINTS,
    CLV_VTK_NORMALS,
    CLV_VTK_POINT_COLORS,
    CLV_VTK_CELL_COLORS,
    CLV_VTK_TYPES,
    CLV_VTK_FACES,        // Of each polyhedron in turn, if they are not in its connectivity.
    CLV_VTK_CONNECTIVITY, // This and the next are the first of one for each list.
    CLV_VTK_ENDS = CLV_VTK_CONNECTIVITY + CLV_VTK_LISTS,
    CLV_VTK_ROLES = CLV_VTK_ENDS + CLV_VTK_LISTS,
} clv_vtk_role;

typedef struct clv_vtk_piece {
    clv_vtk_array arrays[CLV_VTK_ROLES];
    uint32_t dimensions[3]; // Of a structured grid, and otherwise 0.
    bool has_faces_apart;   // As XML files have.
} clv_vtk_piece;

// How surely an array holds colours: 0 if it does not, and most if it is the active scalars too.
int clv_vtk_color_rank(clv_word name, clv_vtk_type type, uint32_t width, bool is_active);
enum { CLV_VTK_SURE_RANK = 3 };

bool clv_vtk_add_piece(clv_load *load, const clv_vtk_piece *piece);
void clv_vtk_piece_free(clv_context *context, clv_vtk_piece *piece);

#endif
