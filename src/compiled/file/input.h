// The state of reading a .clv file, and taking values from the current section.
#ifndef CLV_COMPILED_FILE_INPUT_H
#define CLV_COMPILED_FILE_INPUT_H

#include "compiled/file/format.h"

typedef struct clv_input {
    const uint8_t *at, *end; // What is left of the section.
    clv_scene *scene;
    clv_node_id parent;
    bool take_settings;
    // For each kind, the scene's id for each of the file's so far.
    CLV_ARRAY(uint32_t) ids[CLV_KINDS];
    // By material. They may name later ones, so they are set last.
    CLV_ARRAY(clv_material_id) backs;
    CLV_ARRAY(const clv_mesh_tree *) trees;
    uint64_t merged_triangles;
    clv_error *error;
} clv_input;

#define clv_fail_input(in, ...) clv_fail((in)->error, CLV_ERROR_FORMAT, __VA_ARGS__)

// Each of these fills in `error` when it fails.

// Passes over `count` items, and returns where they start. They may not be aligned.
const uint8_t *clv_take_items(clv_input *in, size_t count, size_t size);

bool clv_take(clv_input *in, void *value, size_t size);

// A copy of `count` items, followed by one of zeros. The caller frees it.
void *clv_take_array(clv_input *in, size_t count, size_t size);

// Strings point into the file's bytes.
bool clv_take_text(clv_input *in, const char **text);
bool clv_take_fields(clv_input *in, const clv_field *fields, void *record);

// Records the scene's id for the file's next thing of a kind. CLV_NONE is a failure to add it.
bool clv_note_id(clv_input *in, clv_kind kind, uint32_t id);

// Turn the file's id into the scene's.
bool clv_resolve_id(clv_input *in, clv_kind kind, uint32_t *id);
bool clv_resolve_id_or_none(clv_input *in, clv_kind kind, uint32_t *id);

// The readers of the sections.
bool clv_read_layer(clv_input *in);
bool clv_read_texture(clv_input *in);
bool clv_read_material(clv_input *in);
bool clv_read_mesh(clv_input *in);
bool clv_read_node(clv_input *in);
bool clv_read_light(clv_input *in);
bool clv_read_camera(clv_input *in);
bool clv_read_level(clv_input *in);
bool clv_read_settings(clv_input *in);
bool clv_read_tree(clv_input *in);

// Gives the materials their backs, after the last section.
bool clv_resolve_backs(clv_input *in);

#endif
