// A compiled level of Quake, Half-Life, Quake 2 or Quake 3, in one form whatever its version.
//
// Every index and range has been checked against what it refers to, and every coordinate is finite.
// The nodes of a damaged file may still form a cycle, so a walk must count its steps.
#ifndef CLV_IMPORT_BSP_FILE_H
#define CLV_IMPORT_BSP_FILE_H

#include "import/map/map.h"

enum {
    CLV_BSP_STYLES = 4,     // Of a face.
    CLV_BSP_NO_STYLE = 255, // Ends them.
    CLV_BSP_HULLS = 4,      // A point's, and one for each size of box that the game has.
    CLV_BSP_PAGE_SIDE = 128,
    CLV_BSP_NAME = 64,
    CLV_BSP_NO_ROOT = INT32_MIN,
};

typedef struct clv_bsp_range {
    uint32_t first, count;
} clv_bsp_range;

// Bytes of the file.
typedef struct clv_bsp_lump {
    const uint8_t *bytes;
    size_t size;
} clv_bsp_lump;

// What Quake and Half-Life fill a leaf with. The later games have bits, such as CLV_Q2_WATER.
enum {
    CLV_BSP_EMPTY = -1,
    CLV_BSP_SOLID = -2,
    CLV_BSP_WATER = -3,
    CLV_BSP_SLIME = -4,
    CLV_BSP_LAVA = -5,
    CLV_BSP_SKY = -6,
};

// Collision --------------------------------------------------------------------------------------

// The child in front of the plane comes first. A negative one is, among nodes, the leaf -1 - child,
// and among clip nodes the contents themselves.
typedef struct clv_bsp_node {
    uint32_t plane;
    int32_t children[2];
} clv_bsp_node;

typedef struct clv_bsp_leaf {
    int32_t contents;      // 0 in Quake 3, whose brushes alone tell.
    clv_bsp_range brushes; // Of `leaf_brushes`.
} clv_bsp_leaf;

typedef struct clv_bsp_brush {
    uint32_t contents;
    clv_bsp_range sides; // Of `side_planes`, which face out of it.
} clv_bsp_brush;

// The world is the first, and each entity with brushes has another.
typedef struct clv_bsp_model {
    clv_box box;
    // As children: the root among the nodes, and then those among the clip nodes. Quake 2 has only
    // the first, and Quake 3 only the world's. Those that are lacking are CLV_BSP_NO_ROOT.
    int32_t roots[CLV_BSP_HULLS];
    clv_bsp_range faces;
    clv_bsp_range brushes; // Quake 3's alone.
} clv_bsp_model;

// What is drawn ----------------------------------------------------------------------------------

// One that Quake or Half-Life lists. Its `lump` has no bytes unless the picture is in the level.
typedef struct clv_bsp_texture {
    clv_lump lump;
    uint32_t width, height; // Or 0.
} clv_bsp_texture;

// A "texinfo", or one of Quake 3's shaders.
typedef struct clv_bsp_surface {
    char name[CLV_BSP_NAME + 1];
    float axes[2][4]; // From a point to texels, except in Quake 3.
    uint32_t flags, contents;
    uint32_t texture;    // Or CLV_NONE.
    uint32_t next_frame; // Quake 2's: another surface, or CLV_NONE.
} clv_bsp_surface;

// Before Quake 3 it has only a position.
typedef struct clv_bsp_vertex {
    clv_vec3f position;
    clv_uv uv, page_uv;
    uint8_t light[3];
} clv_bsp_vertex;

typedef enum clv_bsp_shape {
    CLV_BSP_POLYGON,   // `indices` run clockwise.
    CLV_BSP_PLANAR,    // `indices` are clockwise triangles in one plane.
    CLV_BSP_PATCH,     // `vertices` are rows of `columns` control points.
    CLV_BSP_TRIANGLES, // As CLV_BSP_PLANAR, in any planes.
    CLV_BSP_NOTHING,
} clv_bsp_shape;

typedef struct clv_bsp_face {
    clv_bsp_shape shape;
    uint32_t surface;
    clv_bsp_range vertices, indices; // An index counts from the first of these vertices.
    uint32_t columns;
    clv_vec3f normal; // If it is flat.
    uint8_t styles[CLV_BSP_STYLES];
    // Its first byte in the lighting or, in Quake 3, its page. CLV_NONE for none. Unchecked, since
    // the light may lie in other files.
    uint32_t light;
} clv_bsp_face;

// It borrows the file's bytes.
typedef struct clv_bsp_file {
    clv_game_family game;
    clv_bsp_lump whole, extensions, entities, lighting, light_grid;

    CLV_ARRAY(clv_plane) planes;
    CLV_ARRAY(clv_bsp_node) nodes, clip_nodes;
    CLV_ARRAY(clv_bsp_leaf) leaves;
    CLV_ARRAY(uint32_t) leaf_brushes, side_planes;
    CLV_ARRAY(clv_bsp_brush) brushes;
    CLV_ARRAY(clv_bsp_model) models; // At least one.

    CLV_ARRAY(clv_bsp_texture) textures;
    CLV_ARRAY(clv_bsp_surface) surfaces;
    CLV_ARRAY(clv_bsp_vertex) vertices;
    CLV_ARRAY(uint32_t) indices;
    CLV_ARRAY(clv_bsp_face) faces;
} clv_bsp_file;

// Faces may share vertices and entities models, but not so freely that a small file unpacks to any
// size. A level that is all patches has about 3 corners for each byte.
static inline size_t clv_bsp_most_corners(const clv_bsp_file *level)
{
    return CLV_MIN((1 << 16) + 8 * level->whole.size, (size_t)3 * CLV_MAX_TRIANGLES);
}

// Free `level` whatever the result.
bool clv_bsp_parse(clv_context *context, clv_bytes file, clv_bsp_file *level, clv_error *error);
void clv_bsp_file_free(clv_context *context, clv_bsp_file *level);

// One of the BSPX lumps that follow the usual ones, such as "BRUSHLIST". Empty if there is none.
clv_bsp_lump clv_bsp_extension(const clv_bsp_file *level, const char *name);

#endif
