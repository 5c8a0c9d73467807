// The files of a level's game, known by names such as "gfx/palette.lmp". They are looked for loose
// in the level's folder, its ancestors and the caller's folders, and then in packs.
#ifndef CLV_IMPORT_MAP_GAME_H
#define CLV_IMPORT_MAP_GAME_H

#include "import/import.h"

// Levels lie some folders below their game's.
enum { CLV_MOST_FOLDERS_UP = 6 };

// Empty when zeroed. No pack but the level's own is opened until a file is missing from that.
typedef struct clv_game {
    clv_names packs; // The paths of the others, from the one that overrides all the rest.
    bool has_mounted_packs;
} clv_game;

void clv_game_free(clv_context *context, clv_game *game);

// Looks for `name` in the folder that is `steps` above the level's, whatever may be read.
bool clv_find_above(const clv_load *load, int steps, const char *name, clv_path *found);

// These try `stem` with each of a list of endings, which ends with NULL. They give "" if there is
// nothing that the level may read, and are false when memory runs out.
bool clv_game_find(clv_load *load, clv_game *game, const char *stem, const char *const *endings,
                   clv_path *found);
bool clv_game_find_in_folder(clv_load *load, const char *folder, const char *stem,
                             const char *const *endings, clv_path *found);
bool clv_game_find_packed(clv_load *load, clv_game *game, const char *stem,
                          const char *const *endings, clv_path *found);

// The same for a palette, which a mod may leave to the first pack of the game in `base_folder`.
bool clv_game_find_palette(clv_load *load, clv_game *game, const char *name,
                           const char *base_folder, clv_path *found);

// Appends the path of each shader script, from the one that overrides all the rest.
bool clv_game_list_scripts(clv_load *load, clv_game *game, clv_names *paths);

#endif
