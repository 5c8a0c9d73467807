// The archives that games keep their files in: Quake's .pak, and Quake 3's .pk3, which is a zip.
// A file in one has a path such as "id1/pak0.pak:maps/start.bsp".
#ifndef CLV_IMPORT_PACK_H
#define CLV_IMPORT_PACK_H

#include "import/import.h"

// Any number of threads may read from it.
typedef struct clv_pack clv_pack;

bool clv_has_pack_extension(const char *path);

// The length of the pack's own path at the start of `path`, or 0 if that names no file in a pack.
// A file that really has the whole name is no such path.
size_t clv_pack_path_length(const char *path);

// Reads no more than its directory. With `without_links`, `path` is as for
// clv_read_without_links(). No message here has the path.
clv_pack *clv_pack_open(clv_context *context, const char *path, bool without_links,
                        clv_error *error);

// The same for bytes that outlive it.
clv_pack *clv_pack_of_bytes(clv_context *context, clv_bytes file, clv_error *error);

void clv_pack_close(clv_pack *pack); // Accepts NULL.

uint32_t clv_pack_count(const clv_pack *pack);
const char *clv_pack_name(const clv_pack *pack, uint32_t member);

// CLV_NONE if there is none. Letters match in any case, and a backslash is a slash.
uint32_t clv_pack_find(const clv_pack *pack, const char *name);

// Fails unless it has exactly one compiled level.
bool clv_pack_only_level(const clv_pack *pack, const char **name, clv_error *error);

// As clv_read_whole_file().
bool clv_pack_read(const clv_pack *pack, const char *name, clv_bytes *file, clv_error *error);

#endif
