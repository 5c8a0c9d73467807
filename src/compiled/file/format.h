// What the writer and the reader of .clv files share. docs/file-format.md gives the layout.
#ifndef CLV_COMPILED_FILE_FORMAT_H
#define CLV_COMPILED_FILE_FORMAT_H

#include "compiled/compiled.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "numbers are stored as they lie in memory");

// As in PNG, these bytes show a transfer that changed line ends or dropped the high bit.
#define CLV_FILE_MAGIC "\211CLV\r\n\032\n"

enum {
    CLV_FILE_VERSION = 1,
    CLV_MAGIC_BYTES = 8,
    CLV_HEADER_BYTES = CLV_MAGIC_BYTES + 4 + 8,
    CLV_CHECKSUM_BYTES = 8,
    CLV_TAG_BYTES = 4,
};

typedef enum clv_field_kind {
    CLV_FIELD_END,
    CLV_FIELD_NUMBERS, // Numbers of 4 or 8 bytes, with no padding between them.
    CLV_FIELD_FLAG,    // A bool.
    CLV_FIELD_TEXT,    // A string. NULL is stored as "".
} clv_field_kind;

// One member of a struct. A list of them lays the struct out in a file, for writing and reading.
typedef struct clv_field {
    clv_field_kind kind;
    uint16_t offset, size;
} clv_field;

extern const clv_field clv_settings_fields[], clv_layer_fields[], clv_material_fields[],
    clv_mesh_fields[], clv_node_fields[], clv_track_fields[], clv_light_fields[],
    clv_camera_fields[], clv_level_fields[], clv_tree_fields[];

// Which of a mesh's optional arrays are stored.
enum { CLV_HAS_UVS = 1, CLV_HAS_SECOND_UVS = 2, CLV_HAS_COLORS = 4 };

static inline size_t clv_track_value_count(const clv_track *track)
{
    return (size_t)track->key_count * (track->interpolation == CLV_CUBIC ? 3 : 1) *
           (track->channel == CLV_ROTATION ? 4 : 3);
}

// For a mesh that is not of polygons.
static inline size_t clv_mesh_corner_count(const clv_mesh *mesh)
{
    return (size_t)mesh->primitive_count * (mesh->topology == CLV_LINES ? 2 : 1);
}

// A hash of all that a merged mesh's tree was built from: its triangles' corners, however they are
// indexed.
uint64_t clv_merged_mesh_fingerprint(const clv_merged_mesh *merged);

#endif
