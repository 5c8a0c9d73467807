// Where each version of the compiled level keeps what.
#ifndef CLV_IMPORT_BSP_VERSIONS_H
#define CLV_IMPORT_BSP_VERSIONS_H

#include "import/map/map.h"

typedef enum clv_lump_role {
    CLV_ROLE_ENTITIES,
    CLV_ROLE_LIGHTING,
    CLV_ROLE_LIGHT_GRID,
    CLV_ROLE_TEXTURES,
    CLV_ROLE_SURFACES,
    CLV_ROLE_PLANES,
    CLV_ROLE_VERTICES,
    CLV_ROLE_EDGES,
    CLV_ROLE_INDICES,
    CLV_ROLE_FACES,
    CLV_ROLE_SIDES,
    CLV_ROLE_BRUSHES,
    CLV_ROLE_LEAF_BRUSHES,
    CLV_ROLE_LEAVES,
    CLV_ROLE_NODES,
    CLV_ROLE_CLIP_NODES,
    CLV_ROLE_MODELS,
    CLV_LUMP_ROLES
} clv_lump_role;

// `fields` spells the start of a record. 'b' is a byte, 'h' an unsigned 16-bit
// number, 'i' a signed 32-bit one and 'f' a float. '.' passes over 4 bytes.
typedef struct clv_lump_layout {
    int number; // In the header.
    int size;   // Of a record; 0 if the version lacks the lump.
    const char *fields;
} clv_lump_layout;

typedef struct clv_bsp_version {
    clv_game_family game;
    int header_start, lump_count;
    clv_lump_layout lumps[CLV_LUMP_ROLES];
} clv_bsp_version;

// Goes by the first bytes of the file, and names the cause of a refusal.
bool clv_bsp_version_of(clv_bytes file, clv_bsp_version *version, clv_error *error);

#endif
