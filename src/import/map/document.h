// A .map file as written: entities, which hold keys, brushes and patches.
#ifndef CLV_IMPORT_MAP_DOCUMENT_H
#define CLV_IMPORT_MAP_DOCUMENT_H

#include "import/import.h"
#include "import/map/texture_axes.h"

typedef struct clv_map_pair {
    const char *key, *value;
} clv_map_pair;

typedef struct clv_map_entity {
    uint32_t line, first_pair, pair_count;
    bool has_shapes, omits_shapes; // Brushes or patches.
    bool is_omitted;               // It then has no keys, and only keeps its number.
} clv_map_entity;

// Where a brush or a patch stands in the file. Both numbers count from 0, as editors do.
typedef struct clv_map_place {
    uint32_t entity, number, line;
} clv_map_place;

typedef struct clv_map_side {
    clv_plane plane; // It faces out of the brush. Points in one line leave the normal zero.
    clv_texture_axes projection;
    const char *texture;
    uint32_t contents, flags, value; // Quake 2's three numbers, or zeros.
} clv_map_side;

typedef struct clv_map_brush {
    clv_map_place place;
    uint32_t first_side, side_count;
} clv_map_brush;

typedef struct clv_control_point {
    clv_vec3 position;
    double u, v;
} clv_control_point;

// A grid of control points, row after row.
typedef struct clv_map_patch {
    clv_map_place place;
    const char *texture;
    uint32_t first_point, rows, columns;
} clv_map_patch;

// Empty when zeroed.
typedef struct clv_map_document {
    CLV_ARRAY(clv_map_entity) entities;
    CLV_ARRAY(clv_map_pair) pairs;
    CLV_ARRAY(clv_map_brush) brushes;
    CLV_ARRAY(clv_map_side) sides;
    CLV_ARRAY(clv_map_patch) patches;
    CLV_ARRAY(clv_control_point) points;
    char *strings;
    bool is_quake3; // Its faces have Quake 2's three numbers, but they mean nothing.
    bool is_quake2; // Unless it is Quake 3's.
} clv_map_document;

// A syntax error names its line. The entities of a compiled level are read as the games do, for
// which the end of a line means nothing. Free the document whatever the result.
bool clv_map_parse(clv_load *load, clv_bytes file, bool is_compiled, clv_map_document *document);
void clv_map_document_free(clv_context *context, clv_map_document *document);

// Takes out the layers that are omitted from export, and the brushes under `_omitbrushes`.
bool clv_map_omit(clv_load *load, clv_map_document *document);

// The worldspawn entity, or CLV_NONE.
uint32_t clv_map_find_world(const clv_map_document *document);

// Warns that a brush or a patch is left out, and why.
bool clv_map_warn_skipped(clv_load *load, clv_map_place place, const char *reason);

// Texture names ----------------------------------------------------------------------------------

enum { CLV_LONGEST_TEXTURE_NAME = 255 };

// How far a liquid's texture sways each way, in repeats.
#define CLV_LIQUID_WARP 0.125F

// A .map leaves out the folder that the game's own names start with.
const char *clv_without_textures_folder(const char *name);

// Keys -------------------------------------------------------------------------------------------
//
// Each of these takes one key or several spellings of it, as in "_minlight|light", and reads the
// first that the entity has. Letter case is ignored. The entity CLV_NONE has no keys.
// "~color" is both "color" and "_color", as the keys of light are to the compilers.

// "" if there is none.
const char *clv_map_text(const clv_map_document *document, uint32_t entity, const char *keys);

enum { CLV_MAP_NUMBERS = 4 };

// Returns how many numbers the value lists, or 0 if it is anything else. The rest are set to 0.
int clv_map_numbers(const clv_map_document *document, uint32_t entity, const char *keys,
                    double values[CLV_MAP_NUMBERS]);

double clv_map_number(const clv_map_document *document, uint32_t entity, const char *keys,
                      double otherwise);

// False, with `vector` zero, unless there are three numbers.
bool clv_map_vector(const clv_map_document *document, uint32_t entity, const char *keys,
                    clv_vec3 *vector);

// Channels from 0 to 1, written so or from 0 to 255. White if there is none.
clv_vec3 clv_map_color(const clv_map_document *document, uint32_t entity, const char *keys);

// Whether `text` is one of `patterns`, which '|' parts. One that ends in '*' is a prefix.
bool clv_map_matches(const char *text, const char *patterns);

bool clv_map_is_class(const clv_map_document *document, uint32_t entity, const char *patterns);

// Warns of each value that should be numbers and is not.
bool clv_map_check_keys(clv_load *load, const clv_map_document *document);

#endif
