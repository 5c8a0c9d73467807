// What the readers of all formats share: the state of a load, files, paths and textures.
#ifndef CLV_IMPORT_IMPORT_H
#define CLV_IMPORT_IMPORT_H

#include "scene/notes.h"
#include "scene/scene.h"

#include <cleave/import.h>

// The contents of a file. One more byte, which is 0, can be read past the end.
typedef struct clv_bytes {
    char *bytes;
    size_t size;
} clv_bytes;

enum { CLV_DEFAULT_MATERIALS = 3 };

typedef struct clv_access clv_access; // See access.h.

// One input that is being read. An input that another includes has a clv_load of its own.
typedef struct clv_load {
    clv_scene *scene;
    clv_context *context;
    const clv_load_def *def; // With every field filled in.
    clv_error *error;        // Never NULL.
    const char *path;
    const char *member;    // Its name in its pack, or NULL.
    const char *file_path; // That of its pack if it lies in one, and otherwise the same.
    clv_access *access;    // The files that it may read; NULL for all.
    clv_node_id node;      // New, and named after the file. The reader adds its nodes under it.
    clv_settings settings; // The defaults, for the reader to change. The scene takes the first's.
    const struct clv_load *includer; // NULL for the input that the caller named.
    struct clv_memory_files *memory; // NULL unless the whole load is from memory.
    struct clv_load_cache *cache;    // The images and inputs that this call has read so far.
    uint64_t identity[2];            // The file's device and inode, which reveal a cycle.
    bool is_first;                   // The scene takes its settings.
    clv_material_id default_materials[CLV_DEFAULT_MATERIALS]; // For meshes that have none.
    bool default_is_one_sided, default_has_linear_colors;
    uint64_t moves, keys; // Counted towards their limits: see deformable.h and clips.h.
} clv_load;

// Reads the input at `path` under a new child of `parent`. A cycle is an error. A second include of
// a file may copy the first's nodes, so leave them unchanged but for the clip that they play.
//
// Scenes include each other too deeply for the C stack. So the text of a JSON scene is left in
// `scene`, for the caller to read into `included` and then to free; otherwise that stays empty.
bool clv_include_begin(clv_load *load, clv_node_id parent, const char *path, clv_load *included,
                       clv_bytes *scene);

// Follows each clv_include_begin(), with whether all went well. A failure ends the whole load.
bool clv_include_end(clv_load *included, bool ok);

// Adds a warning, with the path of the input and ": " before it. False when memory runs out.
bool clv_load_warn(clv_load *load, clv_warning warning, const char *format, ...) CLV_PRINTF(3);

// Reads a whole file. One that is missing or is a folder gives CLV_ERROR_IO, and an empty one
// CLV_ERROR_FORMAT. The message has the cause but not the path. Free `bytes` with clv_free().
bool clv_read_whole_file(clv_context *context, const char *path, clv_bytes *file, clv_error *error);

// The same for contents that are in memory.
bool clv_copy_whole_file(clv_context *context, clv_bytes contents, clv_bytes *file,
                         clv_error *error);

// The same as clv_read_whole_file(), but a pipe is refused too, since nobody may ever write to it.
bool clv_read_ordinary_file(clv_context *context, const char *path, clv_bytes *file,
                            clv_error *error);

// The same for an absolute path that was found to have no links. It fails if one has appeared
// since.
bool clv_read_without_links(clv_context *context, const char *path, clv_bytes *file,
                            clv_error *error);

// Maps an ordinary file, of which little will be read, into memory. No byte follows its end. With
// `without_links`, the path is as above.
bool clv_mmap_file(const char *path, bool without_links, clv_bytes *file, clv_error *error);
void clv_munmap_file(clv_bytes file);

// Whether `path` is an ordinary file that starts with these few bytes. No more of it is read.
bool clv_file_starts_with(const char *path, const char *signature);

// Reads a file that the input names, unless access.h refuses it, which gives CLV_ERROR_IO. It is
// noted among the scene's files, even if missing or refused.
bool clv_load_read(clv_load *load, const char *path, clv_bytes *file);

// Paths ------------------------------------------------------------------------------------------

// Room for any path that the system can open.
typedef struct clv_path {
    char text[4096];
} clv_path;

// What follows the last slash or backslash.
const char *clv_path_base(const char *path);

// What follows the last dot of the base name, or "".
const char *clv_path_extension(const char *path);

// The folder that holds `path`: "" for the current one, and otherwise with a slash at its end.
void clv_path_folder(const char *path, clv_path *folder);

bool clv_path_is_folder(const char *path);

// Undoes escapes such as "%20", and drops "file://".
void clv_uri_unescape(const char *uri, clv_path *name);

// Writes up to `room` bytes, with no terminator, and returns how many.
size_t clv_percent_decode(const char *text, char *bytes, size_t room);

// Looks for the file or folder `name` in `folder`, which need not end in a slash. It takes
// backslashes for slashes and, where nothing has the very name, any letter case or Unicode form. If
// there is none, the result is false and `found` is where it should have been.
bool clv_path_find(const clv_load *load, const char *folder, const char *name, clv_path *found);

// The same for a name that the file at `referrer` holds: it looks from that file's folder, and then
// for ever shorter tails of the name, down to the base name, as models are often moved.
bool clv_path_resolve(const clv_load *load, const char *referrer, const char *name,
                      clv_path *found);

// The same, but it passes over what the input may not read. After a false result, clv_load_read()
// of `found` tells whether it is missing or refused.
bool clv_load_find(const clv_load *load, const char *referrer, const char *name, clv_path *found);

// The same for a name that may have escapes such as "%20". Nothing is ever fetched.
bool clv_load_find_uri(const clv_load *load, const char *uri, clv_path *found);

// Note among the scene's files all that a name may mean, allowed or not, so that no output replaces
// it. Call one for every name in an input, used or not. False when memory runs out.
bool clv_load_note(clv_load *load, const char *referrer, const char *name);
bool clv_load_note_uri(clv_load *load, const char *uri);

// Makes the `.hdr` file at `path` the scene's environment.
bool clv_load_environment(clv_load *load, const char *path);

// Textures ---------------------------------------------------------------------------------------

// Gives the texture of the image file at `path`, which is decoded only once. A missing or damaged
// image gives CLV_NONE and a warning that names it. False for a lack of memory or a passed limit.
bool clv_load_texture(clv_load *load, const char *path, clv_texture_id *texture);

#endif
