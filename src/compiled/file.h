// Reading a .clv file, whose layout docs/file-format.md gives.
#ifndef CLV_COMPILED_FILE_H
#define CLV_COMPILED_FILE_H

#include <cleave/scene.h>

// Adds the scene that `bytes` hold, and offers its trees to clv_compile(). The children of the
// file's root become the last children of `parent`. With `take_settings`, the file's settings
// replace the scene's.
//
// Nothing in the file is trusted. A failure may leave nodes under `parent`, for the caller to
// remove, and its message does not name the file.
bool clv_file_read(clv_scene *scene, clv_node_id parent, const void *bytes, size_t size,
                   bool take_settings, clv_error *error);

// The checksum that a file of this version has after these bytes. False when memory runs out.
bool clv_file_checksum(clv_context *context, uint32_t version, const void *bytes, size_t size,
                       uint64_t *checksum);

#endif
