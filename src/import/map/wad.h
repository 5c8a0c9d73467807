// The texture archives of Quake (WAD2) and Half-Life (WAD3), and the pixels of their textures.
// Nothing here allocates.
#ifndef CLV_IMPORT_MAP_WAD_H
#define CLV_IMPORT_MAP_WAD_H

#include "base/error.h"

enum {
    CLV_WAD_NAME = 16,           // The most bytes in a name.
    CLV_PALETTE_BYTES = 3 * 256, // Red, green and blue for each index.
};

typedef struct clv_wad {
    const uint8_t *bytes, *directory;
    size_t size;
    uint32_t lump_count;
    bool has_own_palettes; // One in each texture.
} clv_wad;

typedef enum clv_lump_kind { CLV_LUMP_OTHER, CLV_LUMP_TEXTURE, CLV_LUMP_PALETTE } clv_lump_kind;

typedef struct clv_lump {
    char name[CLV_WAD_NAME + 1]; // In lower case.
    clv_lump_kind kind;
    const uint8_t *bytes;
    size_t size;
    bool is_compressed, has_own_palette;
} clv_lump;

// One byte a texel, row after row from the top.
typedef struct clv_indexed_image {
    const uint8_t *indices;
    const uint8_t *palette; // NULL in a WAD2.
    int width, height;
} clv_indexed_image;

// Checks the header, and that every lump lies within the bytes, which `wad` borrows.
bool clv_wad_open(const void *bytes, size_t size, clv_wad *wad, clv_error *error);

clv_lump clv_wad_lump(const clv_wad *wad, uint32_t index);

// Finds the full-size image in a lump of the kind CLV_LUMP_TEXTURE.
bool clv_wad_image(const clv_lump *lump, clv_indexed_image *image, clv_error *error);

// Texels: each function fills an RGBA image of the right size ------------------------------------

// A texture is its lit colours plus its fullbright ones, and each layer is black where the other
// shows.
typedef struct clv_texel_rule {
    bool has_holes;       // Index 255 is clear.
    bool has_fullbrights; // Indices from 224 on ignore the light.
} clv_texel_rule;

void clv_texels_lit(const clv_indexed_image *from, clv_texel_rule rule, const clv_image *to);

// False if the layer is black throughout.
bool clv_texels_fullbright(const clv_indexed_image *from, clv_texel_rule rule, const clv_image *to);

// A Quake sky is two squares side by side, of which the left is laid over the right.
typedef enum clv_sky_part { CLV_SKY_BACK, CLV_SKY_FRONT, CLV_SKY_BOTH } clv_sky_part;
void clv_texels_sky(const clv_indexed_image *from, clv_sky_part part, const clv_image *to);

// What stands in for a missing texture.
enum { CLV_GRID_SIDE = 64 };
void clv_texels_grid(const clv_image *to);

#endif
