// DXF: records.c splits the file into records of groups, sections.c reads its layers and blocks,
// entities.c their geometry, and drawing.c adds that to the scene.
#ifndef CLV_IMPORT_DXF_DXF_H
#define CLV_IMPORT_DXF_DXF_H

#include "import/cache.h"
#include "import/dxf/records.h"
#include "import/mesh_builder.h"

// A colour is 0xRRGGBB, or one of these. The plain one is black on white, and white on black.
enum { CLV_DXF_PLAIN = 1 << 24, CLV_DXF_BY_LAYER, CLV_DXF_BY_BLOCK };

// An opacity is from 0 to 1, or one of these.
enum { CLV_DXF_LAYER_OPACITY = -1, CLV_DXF_BLOCK_OPACITY = -2 };

// The first layer, "0", stands in a block for that of the INSERT.
typedef struct clv_dxf_layer {
    char *name;
    uint32_t color;
    float opacity;
    bool is_off, is_frozen;
} clv_dxf_layer;

typedef struct clv_dxf_style {
    uint32_t layer, color;
    float opacity;
} clv_dxf_style;

// A point, a line or a face.
typedef struct clv_dxf_primitive {
    clv_dxf_style style;
    uint32_t count;
} clv_dxf_primitive;

typedef struct clv_dxf_insert {
    clv_dxf_style style;
    uint32_t block, columns, rows;
    clv_affine placement;
    clv_vec3 scale, spacing;
} clv_dxf_insert;

typedef struct clv_dxf_block {
    clv_vec3 base;
    clv_points corners;
    CLV_ARRAY(clv_dxf_primitive) primitives;
    CLV_ARRAY(clv_dxf_insert) inserts;
    bool is_defined, is_entered;
    int depth;   // Once measured, of the blocks within it and itself.
    double size; // Its primitives and inserts, counting every copy.
} clv_dxf_block;

// Of a polyface mesh, whose vertices may come later.
typedef struct clv_dxf_face {
    double corners[4]; // From 1; 0 for none.
    uint32_t color;
} clv_dxf_face;

typedef struct clv_dxf {
    clv_load *load;
    clv_dxf_records records;
    clv_index layer_names, block_names; // In lower case.
    CLV_ARRAY(clv_dxf_layer) layers;
    CLV_ARRAY(clv_dxf_block) blocks; // The first is the drawing itself.
    uint32_t open_block;
    int code_page; // Of its names; 0 for UTF-8.
    uint64_t primitive_count;
    size_t solid_count; // Of the entities that are left out.

    // Of the entity that is being read:
    clv_dxf_style style;
    bool is_hidden;
    clv_points path, vertices;
    CLV_ARRAY(clv_dxf_face) faces;
} clv_dxf;

// sections.c. These find a name in any letter case, or add it.
bool clv_dxf_find_layer(clv_dxf *dxf, clv_word name, uint32_t *layer);
bool clv_dxf_find_block(clv_dxf *dxf, clv_word name, uint32_t *block);

// names.c
int clv_dxf_code_page(const clv_dxf_records *header);

// As UTF-8, which the caller frees; NULL when memory runs out.
char *clv_dxf_name(const clv_dxf *dxf, clv_word word);

// entities.c

// The colour of the current record, or `usual` if it gives none.
uint32_t clv_dxf_color(const clv_dxf_records *records, uint32_t usual);

// What a transparency means, be it an entity's or a layer's.
float clv_dxf_opacity(double transparency);

// Reads the current record, and those that belong to it, and moves to the one after.
bool clv_dxf_read_entity(clv_dxf *dxf);

// curves.c. These append points to `path`.
bool clv_dxf_add_point(clv_dxf *dxf, clv_vec3 point);

// centre + u cos(a) + v sin(a), from one angle on to the other. Degrees.
bool clv_dxf_add_arc(clv_dxf *dxf, clv_vec3 centre, clv_vec3 u, clv_vec3 v, double from, double to);

// On from the last point. The bulge is the tangent of a quarter of the arc's angle.
bool clv_dxf_add_bulge(clv_dxf *dxf, double bulge, clv_vec3 to);

bool clv_dxf_add_spline(clv_dxf *dxf);

// drawing.c
bool clv_dxf_add_drawing(clv_dxf *dxf);

#endif
