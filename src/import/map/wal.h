// Quake 2's textures, and the picture that holds their palette. Nothing here allocates.
#ifndef CLV_IMPORT_MAP_WAL_H
#define CLV_IMPORT_MAP_WAL_H

#include "import/map/wad.h"

enum { CLV_WAL_NAME = 32 };

typedef struct clv_wal {
    clv_indexed_image image;           // It borrows the bytes, and has no palette.
    char next_frame[CLV_WAL_NAME + 1]; // A texture's name, or "".
    uint32_t flags, contents;          // For the faces of a .map that give none of their own.
} clv_wal;

bool clv_wal_open(const void *bytes, size_t size, clv_wal *wal, clv_error *error);

// The palette in a bare palette file or at the end of a PCX picture, or NULL.
const uint8_t *clv_palette_in(const void *bytes, size_t size);

#endif
