#include "import/bsp/versions.h"

// clang-format off
static const clv_bsp_version quake = {CLV_GAME_QUAKE, 4, 15, {
    [CLV_ROLE_ENTITIES]     = {0, 1, ""},
    [CLV_ROLE_PLANES]       = {1, 20, "ffff"},
    [CLV_ROLE_TEXTURES]     = {2, 1, ""},
    [CLV_ROLE_VERTICES]     = {3, 12, "fff"},
    [CLV_ROLE_NODES]        = {5, 24, "ihh"},
    [CLV_ROLE_SURFACES]     = {6, 40, "ffffffffii"},
    [CLV_ROLE_FACES]        = {7, 20, "hhihhbbbbi"},
    [CLV_ROLE_LIGHTING]     = {8, 1, ""},
    [CLV_ROLE_CLIP_NODES]   = {9, 8, "ihh"},
    [CLV_ROLE_LEAVES]       = {10, 28, "i"},
    [CLV_ROLE_EDGES]        = {12, 4, "hh"},
    [CLV_ROLE_INDICES]      = {13, 4, "i"},
    [CLV_ROLE_MODELS]       = {14, 64, "ffffff...iiii.ii"},
}};

static const clv_bsp_version quake_2 = {CLV_GAME_QUAKE_2, 8, 19, {
    [CLV_ROLE_ENTITIES]     = {0, 1, ""},
    [CLV_ROLE_PLANES]       = {1, 20, "ffff"},
    [CLV_ROLE_VERTICES]     = {2, 12, "fff"},
    [CLV_ROLE_NODES]        = {4, 28, "iii"},
    [CLV_ROLE_SURFACES]     = {5, 76, "ffffffffi.........i"},
    [CLV_ROLE_FACES]        = {6, 20, "hhihhbbbbi"},
    [CLV_ROLE_LIGHTING]     = {7, 1, ""},
    [CLV_ROLE_LEAVES]       = {8, 28, "i.....hh"},
    [CLV_ROLE_LEAF_BRUSHES] = {10, 2, "h"},
    [CLV_ROLE_EDGES]        = {11, 4, "hh"},
    [CLV_ROLE_INDICES]      = {12, 4, "i"},
    [CLV_ROLE_MODELS]       = {13, 48, "ffffff...iii"},
    [CLV_ROLE_BRUSHES]      = {14, 12, "iii"},
    [CLV_ROLE_SIDES]        = {15, 4, "h"},
}};

static const clv_bsp_version quake_3 = {CLV_GAME_QUAKE_3, 8, 17, {
    [CLV_ROLE_ENTITIES]     = {0, 1, ""},
    [CLV_ROLE_SURFACES]     = {1, 72, "................ii"},
    [CLV_ROLE_PLANES]       = {2, 16, "ffff"},
    [CLV_ROLE_NODES]        = {3, 36, "iii"},
    [CLV_ROLE_LEAVES]       = {4, 48, "i.........ii"},
    [CLV_ROLE_LEAF_BRUSHES] = {6, 4, "i"},
    [CLV_ROLE_MODELS]       = {7, 40, "ffffffiiii"},
    [CLV_ROLE_BRUSHES]      = {8, 12, "iii"},
    [CLV_ROLE_SIDES]        = {9, 8, "i"},
    [CLV_ROLE_VERTICES]     = {10, 44, "fffffff...bbb"},
    [CLV_ROLE_INDICES]      = {11, 4, "i"},
    [CLV_ROLE_FACES]        = {13, 104, "i.iiiiii.............fffii"},
    [CLV_ROLE_LIGHTING]     = {14, 1, ""},
    [CLV_ROLE_LIGHT_GRID]   = {15, 1, ""},
}};
// clang-format on

static void resize(clv_bsp_version *version, clv_lump_role role, int size, const char *fields)
{
    version->lumps[role].size = size;
    version->lumps[role].fields = fields;
}

// The versions for large levels have 32-bit indices.
static void widen(clv_bsp_version *version, int node_size, int leaf_size)
{
    resize(version, CLV_ROLE_FACES, 28, "iiiiibbbbi");
    resize(version, CLV_ROLE_EDGES, 8, "ii");
    resize(version, CLV_ROLE_NODES, node_size, "iii");
    if (version->game == CLV_GAME_QUAKE) {
        resize(version, CLV_ROLE_CLIP_NODES, 12, "iii");
        resize(version, CLV_ROLE_LEAVES, leaf_size, "i");
        return;
    }
    resize(version, CLV_ROLE_LEAVES, leaf_size, "i..........ii");
    resize(version, CLV_ROLE_LEAF_BRUSHES, 4, "i");
    resize(version, CLV_ROLE_SIDES, 8, "i");
}

static bool refuse(const char *start, const int32_t numbers[2], clv_error *error)
{
    static const char *const others[][2] = {{"IBSP", "IBSP"},
                                            {"VBSP", "the Source engine's format"},
                                            {"RBSP", "Raven's format"},
                                            {"FBSP", "Qfusion's format"}};
    for (size_t i = 0; i < CLV_COUNT_OF(others); i++)
        if (!memcmp(start, others[i][0], 4))
            return clv_fail(error, CLV_ERROR_UNSUPPORTED,
                            "version %d of %s is not read: only the levels of Quake, Half-Life, "
                            "Quake 2 and Quake 3 are",
                            numbers[1], others[i][1]);
    return clv_fail(error, CLV_ERROR_FORMAT,
                    "is not a compiled level of Quake, Half-Life, Quake 2 or Quake 3");
}

bool clv_bsp_version_of(clv_bytes file, clv_bsp_version *version, clv_error *error)
{
    int32_t numbers[2] = {0};
    memcpy(numbers, file.bytes, CLV_MIN(file.size, sizeof numbers));
    const char *start = (const char *)numbers;
    bool is_ids = !memcmp(start, "IBSP", 4);
    *version = quake;
    if (numbers[0] == 30) {
        version->game = CLV_GAME_HALF_LIFE;
    } else if (!memcmp(start, "BSP2", 4)) {
        widen(version, 44, 44);
    } else if (!memcmp(start, "2PSB", 4)) {
        widen(version, 32, 32);
    } else if ((is_ids || !memcmp(start, "QBSP", 4)) && numbers[1] == 38) {
        *version = quake_2;
        if (!is_ids)
            widen(version, 44, 52);
    } else if (is_ids && numbers[1] == 46) {
        *version = quake_3;
    } else if (numbers[0] != 29) {
        return refuse(start, numbers, error);
    }
    return true;
}
