// Adding a file's sections to a scene. read.c or version_1.c has parsed them, so their arrays lie
// within the file, but no value in them has been checked.
#ifndef CLV_COMPILED_FILE_READER_H
#define CLV_COMPILED_FILE_READER_H

#include "compiled/file/cursor.h"

// A texture of the scene, whose texels are still only in the file.
typedef struct clv_unfilled_texture {
    clv_texture *texture;
    clv_image image;
} clv_unfilled_texture;

typedef struct clv_file_reader {
    clv_scene *scene;
    clv_node_id parent;
    bool take_settings;
    // For each kind, the scene's id for each of the file's so far.
    CLV_ARRAY(uint32_t) ids[CLV_KINDS];
    // By material. They may name later ones, so they are set last.
    CLV_ARRAY(clv_material_id) backs;
    CLV_ARRAY(const clv_mesh_tree *) trees;
    CLV_ARRAY(clv_unfilled_texture) unfilled;
    uint64_t merged_triangles;
    clv_error *error; // Each function that fails fills it in.
} clv_file_reader;

// Fills those, on every core. Call it before anything reads a texture, and at the end.
void clv_fill_textures(clv_file_reader *in);

// Records the scene's id for the file's next thing of a kind. CLV_NONE is a failure to add it.
bool clv_note_id(clv_file_reader *in, clv_kind kind, uint32_t id);

// Turn the file's id into the scene's.
bool clv_resolve_id(clv_file_reader *in, clv_kind kind, uint32_t *id);
bool clv_resolve_id_or_none(clv_file_reader *in, clv_kind kind, uint32_t *id);

// A copy of an array whose items have `size` bytes, followed by one of zeros. The caller frees it.
void *clv_copy_stored_array(clv_file_reader *in, clv_stored_array array, size_t size);

#endif
