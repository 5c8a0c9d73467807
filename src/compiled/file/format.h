// What the writer and the readers of .clv files share: each kind of section as a struct, and a
// table of the records that hold its members. docs/file-format.md gives the layout.
#ifndef CLV_COMPILED_FILE_FORMAT_H
#define CLV_COMPILED_FILE_FORMAT_H

#include "compiled/compiled.h"
#include "scene/animation/clips.h"
#include "scene/animation/deformation.h"
#include "scene/entities.h"
#include "scene/level.h"
#include "scene/texture_effect.h"
#include "scene/volumes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "numbers are stored as they lie in memory");

// As in PNG, these bytes show a transfer that changed line ends or dropped the high bit.
#define CLV_FILE_MAGIC "\211CLV\r\n\032\n"

enum {
    CLV_FILE_VERSION = 2,
    CLV_MAGIC_BYTES = 8,
    CLV_HEADER_BYTES = CLV_MAGIC_BYTES + 4 + 8,
    CLV_CHECKSUM_BYTES = 8,
    CLV_CHECKSUM_BLOCK = 1 << 20, // Each is hashed by itself, so that threads can share them.
    CLV_TAG_BYTES = 4,
    CLV_RECORD_HEADER_BYTES = CLV_TAG_BYTES + 8,
    CLV_RECORD_ALIGNMENT = 4,
};

// The zeros that follow a record of `size` bytes.
static inline size_t clv_record_padding(uint64_t size)
{
    return -size % CLV_RECORD_ALIGNMENT;
}

// The sections ------------------------------------------------------------------------------------

// Where an array lies: in the scene when writing, and in the file's bytes when reading.
typedef struct clv_stored_array {
    const void *items; // NULL if it is absent. They may not be aligned.
    size_t count;
    size_t stride; // From one item to the next.
} clv_stored_array;

typedef struct clv_stored_texture {
    const char *name;
    int32_t size[2];
    clv_stored_array texels;
} clv_stored_texture;

typedef struct clv_stored_deformation {
    uint32_t influence_count, target_count;
    clv_stored_array influences, joints, morphs;
    bool is_flat;
} clv_stored_deformation;

typedef struct clv_stored_effect {
    clv_texture_effect def; // Without its arrays.
    clv_texture_id texture;
    clv_stored_array frames, sides, clouds, lights;
} clv_stored_effect;

typedef struct clv_stored_mesh {
    const char *name;
    clv_topology topology;
    clv_vec3 origin;
    bool close_junctions, dynamic;
    clv_stored_array attributes[CLV_ATTRIBUTE_COUNT];
    clv_stored_array triangles, input_edges; // Of polygons.
    clv_stored_array corners;                // Of anything else.
    clv_stored_deformation deformation;
} clv_stored_mesh;

typedef struct clv_stored_node {
    clv_node def;
    clv_node_id parent;
    bool is_animated;
    clv_uv probes[CLV_PROBES];
} clv_stored_node;

typedef struct clv_stored_track {
    clv_track def; // Without its keys.
    clv_node_id node;
    clv_stored_array times, values;
    clv_node_id like; // Unless CLV_NONE, the section stands for all the tracks of that node.
} clv_stored_track;

typedef struct clv_stored_clip {
    clv_clip def;
    clv_node_id node;
} clv_stored_clip;

typedef struct clv_stored_playing {
    clv_playing playing;
    clv_node_id node;
} clv_stored_playing;

typedef struct clv_stored_skin {
    clv_node_id node;
    clv_node_id like; // Unless CLV_NONE, the node whose matrices it shares.
    clv_stored_array joints, inverse_binds;
} clv_stored_skin;

typedef struct clv_stored_level {
    clv_level def; // Without its arrays.
    clv_stored_array lights, surfaces, styles, light_options, surface_options;
} clv_stored_level;

typedef struct clv_stored_entity {
    clv_node_id level, node;
    clv_stored_array text;
} clv_stored_entity;

typedef struct clv_stored_volumes {
    clv_node_id node;
    clv_node_id like; // Unless CLV_NONE, the node whose volumes it shares.
    clv_stored_array nodes, volumes, barriers, corners;
    clv_volume hull;
    clv_lattice lattice;
    clv_stored_array grid_points;
} clv_stored_volumes;

typedef struct clv_stored_settings {
    clv_settings def;
    uint64_t brush_count;
    int32_t environment_size[2];
    clv_stored_array environment; // Of three floats a pixel.
    clv_stored_array explode_keys;
} clv_stored_settings;

typedef struct clv_stored_tree {
    clv_stored_array meshes, placements; // One of each a part.
    uint64_t fingerprint;
    clv_stored_array nodes, planes, fragments, cuts;
    clv_stored_array boxes, run_boxes;
    bool has_one_tolerance;
} clv_stored_tree;

typedef enum clv_section_kind {
    CLV_SECTION_LAYER,
    CLV_SECTION_TEXTURE,
    CLV_SECTION_EFFECT,
    CLV_SECTION_MATERIAL,
    CLV_SECTION_MESH,
    CLV_SECTION_NODE,
    CLV_SECTION_TRACK,
    CLV_SECTION_LIGHT,
    CLV_SECTION_CAMERA,
    CLV_SECTION_LEVEL,
    CLV_SECTION_ENTITY,
    CLV_SECTION_SETTINGS,
    CLV_SECTION_TREE,
    CLV_SECTION_CLIP,
    CLV_SECTION_PLAYING,
    CLV_SECTION_SKIN,
    CLV_SECTION_VOLUMES,
    CLV_SECTION_CUTAWAY,
    CLV_SECTION_KINDS
} clv_section_kind;

typedef union clv_section {
    clv_layer layer;
    clv_stored_texture texture;
    clv_stored_effect effect;
    clv_material material;
    clv_stored_mesh mesh;
    clv_stored_node node;
    clv_stored_track track;
    clv_stored_clip clip;
    clv_stored_playing playing;
    clv_stored_skin skin;
    clv_cutaway cutaway;
    clv_light light;
    clv_camera camera;
    clv_stored_level level;
    clv_stored_entity entity;
    clv_stored_volumes volumes;
    clv_stored_settings settings;
    clv_stored_tree tree;
} clv_section;

// What a section with no records means. No string in it is NULL.
void clv_section_default(clv_section_kind kind, clv_section *section);

// The tables --------------------------------------------------------------------------------------

typedef enum clv_field_type {
    CLV_FIELD_NUMBERS, // Numbers of 4 or 8 bytes, with no padding between them.
    CLV_FIELD_FLAG,    // A bool.
    CLV_FIELD_TEXT,    // A string. NULL is stored as "".
    CLV_FIELD_ARRAY,   // A clv_stored_array.
} clv_field_type;

// A member of a section, and the record that holds it.
typedef struct clv_field {
    const char *tag;
    clv_field_type type;
    uint16_t offset;
    uint16_t size; // Of the member or, for an array, of one item.
} clv_field;

typedef struct clv_section_table {
    const char *tag;
    const clv_field *fields; // Up to one with no tag.
} clv_section_table;

extern const clv_section_table clv_section_tables[CLV_SECTION_KINDS];

// A tag need not end with a zero. For one that they do not know, these give CLV_SECTION_KINDS and
// NULL.
clv_section_kind clv_find_section(const char *tag);
const clv_field *clv_find_field(clv_section_kind kind, const char *tag);

// Whether a field is as in `defaults`, and so needs no record.
bool clv_field_is_default(const clv_field *field, const clv_section *section,
                          const clv_section *defaults);

// For any topology but polygons.
static inline size_t clv_corners_a_primitive(clv_topology topology)
{
    return topology == CLV_LINES ? 2 : 1;
}

// A hash of all that a merged mesh's tree was built from: its triangles' corners, however they are
// indexed.
uint64_t clv_merged_mesh_fingerprint(const clv_merged_mesh *merged);

#endif
