// PLY: header.c reads what the elements hold and rows.c their values, which ply.c gathers and
// objects.c adds to the scene.
#ifndef CLV_IMPORT_PLY_PLY_H
#define CLV_IMPORT_PLY_PLY_H

#include "import/point_cloud.h"
#include "import/read_ahead.h"
#include "import/scalar.h"

// What a property means, whichever of its names it goes by.
typedef enum clv_ply_role {
    CLV_PLY_X,
    CLV_PLY_Y,
    CLV_PLY_Z,
    CLV_PLY_NX,
    CLV_PLY_NY,
    CLV_PLY_NZ,
    CLV_PLY_RED,
    CLV_PLY_GREEN,
    CLV_PLY_BLUE,
    CLV_PLY_ALPHA,
    CLV_PLY_U,
    CLV_PLY_V,
    CLV_PLY_FROM, // The ends of an edge.
    CLV_PLY_TO,
    CLV_PLY_TEXTURE, // Which of the header's textures a face has.
    CLV_PLY_CORNERS, // This and the next are lists.
    CLV_PLY_CORNER_UVS,
    CLV_PLY_UNUSED,
    CLV_PLY_ROLES,
} clv_ply_role;

typedef struct clv_ply_property {
    clv_ply_role role;
    clv_scalar type, count_type;
    bool is_list;
} clv_ply_property;

typedef struct clv_ply_element {
    clv_word name;
    uint64_t count;
    size_t first_property, property_count;
    bool has[CLV_PLY_ROLES];
    clv_scalar types[CLV_PLY_ROLES];
    bool has_harmonics; // Its colours are those of Gaussian splats.
} clv_ply_element;

typedef enum clv_ply_format { CLV_PLY_ASCII, CLV_PLY_LITTLE, CLV_PLY_BIG } clv_ply_format;

// How the rows of a text body lie on its lines, in the order in which they are tried. Were all
// allowed at once, a value too few or too many would shift all that follow.
typedef enum clv_ply_layout {
    CLV_PLY_ROW_A_LINE,
    CLV_PLY_WRAPPED_ROWS,
    CLV_PLY_SHARED_LINES,
    CLV_PLY_LONG_ROWS, // Lines have more values than the header declares.
} clv_ply_layout;

typedef struct clv_ply {
    clv_ply_format format;
    clv_ply_layout layout;
    bool has_vertices;
    uint64_t vertex_count;
    CLV_ARRAY(clv_ply_element) elements;
    CLV_ARRAY(clv_ply_property) properties;
    CLV_ARRAY(clv_word) textures; // From "comment TextureFile" lines.
    clv_scanner body;             // At the next row.
    clv_text_records lines;       // Of a text body.
} clv_ply;

// Refuses counts that are past the limit, or for which the file has no room. The caller frees the
// arrays of `ply`, which starts zeroed, after a failure too.
bool clv_ply_read_header(clv_load *load, clv_bytes file, clv_ply *ply);

// Only the roles that the element has are filled in.
typedef struct clv_ply_row {
    double values[CLV_PLY_ROLES];
    clv_numbers corners, corner_uvs;
} clv_ply_row;

// Call these round each pass over the body.
void clv_ply_rows_open(clv_context *context, clv_ply *ply);
void clv_ply_rows_close(clv_ply *ply);

// A faster way through the usual binary faces, which have only indices. It stops before the first
// row that is in any way odd, and returns how many it has appended.
uint64_t clv_ply_read_plain_faces(clv_context *context, clv_ply *ply,
                                  const clv_ply_element *element, clv_mesh_builder *builder);

bool clv_ply_read_row(clv_context *context, clv_ply *ply, const clv_ply_element *element,
                      clv_ply_row *row);

typedef struct clv_ply_model {
    clv_mesh_builder builder;
    clv_point_cloud cloud; // In its place, if no element but the vertices draws.
    // What faces, their corners and edges have of their own, if anything. Those of strips, which
    // have none, may leave these short.
    clv_colors face_colors, edge_colors;
    CLV_ARRAY(clv_uv) corner_uvs;
    clv_indices face_textures; // The count of textures stands for none.
} clv_ply_model;

bool clv_ply_add(clv_load *load, const clv_ply *ply, clv_ply_model *model);

#endif
