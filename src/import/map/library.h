// The places where a level's textures may be: WAD files, image folders and packs. And the palettes.
#ifndef CLV_IMPORT_MAP_LIBRARY_H
#define CLV_IMPORT_MAP_LIBRARY_H

#include "import/map/game.h"
#include "import/map/wad.h"

typedef struct clv_library_wad {
    clv_wad wad; // The library owns its bytes.
    char *path, *identity;
} clv_library_wad;

typedef struct clv_library_lump {
    clv_lump lump;
    const char *path; // Of the file that holds it.
} clv_library_lump;

typedef enum clv_palette_kind { CLV_QUAKE_PALETTE, CLV_QUAKE_2_PALETTE } clv_palette_kind;

typedef struct clv_library_palette {
    uint8_t colors[CLV_PALETTE_BYTES];
    bool is_known, was_sought;
} clv_library_palette;

// Empty when zeroed.
typedef struct clv_library {
    CLV_ARRAY(clv_library_wad) wads; // A later one overrides an earlier one.
    CLV_ARRAY(clv_library_lump) lumps;
    clv_names lump_names;
    CLV_ARRAY(char *) folders; // An earlier one overrides a later one.
    clv_names folder_identities;
    clv_game game;
    clv_library_palette palettes[2]; // By kind.
    // A compiled level lists all its author's WADs, so there a missing one is only put on a list.
    bool lists_missing_wads;
    clv_names missing_wads;
} clv_library;

// Adds a texture that lies in the level itself, before the library is opened. It overrides all.
bool clv_library_embed(clv_load *load, clv_library *library, clv_lump lump);

// Opens what the map lists, with ';' between paths, and what the load's options add. A fault in the
// first is a warning, and in the second an error. Free the library whatever the result.
bool clv_library_open(clv_load *load, const char *wads, const char *folders, clv_library *library);
void clv_library_free(clv_context *context, clv_library *library);

bool clv_library_warn_of_missing_wads(clv_load *load, const clv_library *library);

// The texture with this lower-case name, or NULL.
const clv_library_lump *clv_library_find_lump(const clv_library *library, const char *name);

// The rest are false when memory runs out.

// Gives NULL if there is none.
bool clv_library_palette_of(clv_load *load, clv_library *library, clv_palette_kind kind,
                            const uint8_t **colors);

// These take a texture's name, and give "" if there is no file that the level may read.
bool clv_library_find_image(clv_load *load, clv_library *library, const char *name,
                            clv_path *found);
bool clv_library_find_wal(clv_load *load, clv_library *library, const char *name, clv_path *found);

// The same for an image's path in the game, whose extension counts for nothing.
bool clv_library_find_game_image(clv_load *load, clv_library *library, const char *name,
                                 clv_path *found);

#endif
