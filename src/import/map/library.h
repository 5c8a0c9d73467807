// The places where a map's textures may be: WAD files and image folders, and the palette.
#ifndef CLV_IMPORT_MAP_LIBRARY_H
#define CLV_IMPORT_MAP_LIBRARY_H

#include "import/import.h"
#include "import/map/wad.h"

typedef struct clv_library_wad {
    clv_wad wad; // The library owns its bytes.
    char *path, *identity;
} clv_library_wad;

typedef struct clv_library_lump {
    uint32_t wad, index;
} clv_library_lump;

// Empty when zeroed.
typedef struct clv_library {
    CLV_ARRAY(clv_library_wad) wads; // A later one overrides an earlier one.
    CLV_ARRAY(clv_library_lump) lumps;
    clv_names lump_names;
    CLV_ARRAY(char *) folders; // An earlier one overrides a later one.
    clv_names folder_identities;
    uint8_t palette[CLV_PALETTE_BYTES];
    bool has_palette;
} clv_library;

// Opens what the map lists, with ';' between paths, and what the load's options add. A fault in the
// first is a warning, and in the second an error. Free the library whatever the result.
bool clv_library_open(clv_load *load, const char *wads, const char *folders, clv_library *library);
void clv_library_free(clv_context *context, clv_library *library);

// The WAD that holds the texture with this lower-case name, or NULL.
const clv_library_wad *clv_library_find_lump(const clv_library *library, const char *name,
                                             clv_lump *lump);

// Gives "" if there is none that the map may read. False when memory runs out.
bool clv_library_find_image(clv_load *load, const clv_library *library, const char *name,
                            clv_path *found);

#endif
