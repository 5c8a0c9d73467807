// Which files an input may read. Models come from strangers, and what they read ends up in pictures
// and exports, so each is confined to its own folder, the `textures` folders beside it and its
// ancestors, and the folders that the caller allows. A scene file is the user's own, and is not.
// A level also reads its game's skyboxes, shader scripts and palette, and the packs mounted here.
#ifndef CLV_IMPORT_ACCESS_H
#define CLV_IMPORT_ACCESS_H

#include "import/pack.h"

// Fails unless each folder that `def` allows is one.
bool clv_access_check_def(const clv_load_def *def, clv_error *error);

// Confines the input, whose paths are set. Free `load->access` with clv_access_free(), after a
// failure too.
bool clv_access_confine(clv_load *load, bool is_level);
void clv_access_free(clv_context *context, clv_access *access);

// In place of confining it, for the user's own input. Only a load from memory then has an `access`.
bool clv_access_trust(clv_load *load);
bool clv_access_is_confined(const clv_access *access);

// Lets the input read the files of a pack, by paths that start with `path` and a colon. It takes
// over the pack, after a failure too.
bool clv_access_mount(clv_load *load, const char *path, clv_pack *pack);

// The pack that was mounted with exactly this path, or NULL.
const clv_pack *clv_access_pack(const clv_access *access, const char *path);

// Confines a model that lies in one of its includer's packs. It may read what the includer may.
bool clv_access_confine_packed(clv_load *load);

// Looks for a name that a file in such a pack holds: from that file's folder, then from the root
// of each pack, and then by its base name beside the file.
bool clv_access_find_packed(const clv_access *access, const char *referrer, const char *name,
                            clv_path *found);

// Gives the absolute path, free of links, at which `path` lies or would lie, and tells whether that
// may be read. The answer does not depend on whether the file exists. `real` is "" for a path that
// leads nowhere, such as a loop of links.
bool clv_access_locate(const clv_access *access, const char *path, clv_path *real);

// The same answer alone. A NULL `access` allows everything, here and below.
bool clv_access_allows(const clv_access *access, const char *path);

// Text that is the same for every path to one file, through links of either kind. What is
// missing or refused is known by its path alone, so that no cache can hand it out.
void clv_access_identify(const clv_access *access, const char *path, clv_path *identity);

// The same for a folder, whatever is written in it meanwhile.
void clv_access_identify_folder(const char *path, clv_path *identity);

// Fails with the message of a refusal, which does not have the path.
bool clv_access_refuse(clv_error *error);

// Reads an ordinary file if it is allowed. Any number of threads may read at once.
bool clv_access_read(clv_context *context, const clv_access *access, const char *path,
                     clv_bytes *file, clv_error *error);

#endif
