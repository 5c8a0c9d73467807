// Writing small compiled levels, and the files of their games.
//
// A level has two models, each a square of side 64 that faces up from z = 0. The world's starts at
// the origin, and that of "*1" at x = 128. Textures run along x and down y, a texel a unit.
#ifndef CLV_TESTS_LEVELS_KIT_H
#define CLV_TESTS_LEVELS_KIT_H

#include "support/level.h"
#include "support/zip.h"

typedef enum bsp_format { QUAKE, BSP2, HALF_LIFE, QUAKE_2, QBISM, QUAKE_3, BSP_FORMATS } bsp_format;

enum { SAMPLES_A_FACE = 5 * 5, FIRST_INDEX = 100 };

typedef struct bsp_recipe {
    const char *world_keys, *entities; // As the file has them.
    // The faces show the first, which is "wall" unless given. In Quake and Half-Life the nth is in
    // the level, 16 texels square, and has the index FIRST_INDEX + 10 n. A sky is twice as wide.
    const char *textures[4];
    bsp_format format;
    uint32_t flags, contents;
    int shape, page;      // Of Quake 3's faces. The patch rises to z = 16 at x = 32.
    bool has_ramp;        // Each texel of the first has the index x + 16 y instead.
    bool is_external;     // The level has only their names and sizes.
    uint8_t second_style; // Adds 48 to every sample; 0 for none.
    bool has_no_light;
    bool has_extensions; // DECOUPLED_LM, which swaps x and y, and for Quake RGBLIGHTING.
    // The world also has a clip brush from x = 32 to 48, and water past y = 48 and up to z = 32.
    // With `has_extensions`, Quake's and Half-Life's clip brush is in BRUSHLIST too.
    bool has_volumes;
    bool has_lintel; // In place of the clip brush, Quake's tree is solid above z = 32.
    bool is_hollow;  // Nothing solid is behind the faces.
    // Quake 3's, with a step of 64, 64 and 32. At z = 0 its ambient light is 20 + 5 x / 8, and its
    // directed light 32 of red. Its points at z = -32 are in a wall.
    bool has_grid;
} bsp_recipe;

// The sample at (x, y) is this, and in colour it has half as much green and no blue. Quake 3 has
// half of it, in its page and at its vertices.
double kit_light(double x, double y);

test_bytes kit_bsp(bsp_recipe recipe);

// The same colours as RGBLIGHTING has.
test_bytes kit_lit(void);

// 16 texels square, all of one index.
test_bytes kit_wal(uint8_t index, const char *next_frame, uint32_t flags);

// With the colours of level_palette(), as is the next.
test_bytes kit_pcx(void);
test_bytes kit_palette(void);

// A picture of two by two squares, 8 texels across, from the top left.
test_bytes kit_png_of(const clv_color colors[4]);
test_bytes kit_png(clv_color color);

test_bytes kit_pak(const test_member *members);

// Writes a file in the test's folder, and any folders above it.
const char *kit_write(const char *name, test_bytes bytes);
test_bytes kit_text(const char *text);
test_member kit_member(const char *name, test_bytes bytes);

// Writes maps/a.bsp, and the palette of Quake or the palette and wall.wal of Quake 2, and loads it.
clv_scene *kit_load(bsp_recipe recipe);

// One pixel that looks down on a point of the floor.
clv_image kit_floor(const clv_scene *scene, double x, double y, double time);

// The pixel is the palette's colour at `index`, times these shares of 128, to within 2.
void assert_lit_index(clv_image pixel, int index, double red, double green, double blue);
#define assert_index(pixel, index) assert_lit_index(pixel, index, 128, 128, 128)

void assert_no_warnings(const clv_scene *scene);

#endif
