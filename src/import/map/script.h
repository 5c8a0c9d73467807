// Quake 3's shader scripts. The game draws a surface once for each stage of its shader. Here one
// stage is chosen to stand for them all, and another may glow.
#ifndef CLV_IMPORT_MAP_SCRIPT_H
#define CLV_IMPORT_MAP_SCRIPT_H

#include "import/cache.h"
#include "import/map/game.h"

enum { CLV_MAX_STAGES = 8, CLV_MAX_STAGE_IMAGES = 8 }; // As in the game.

// A stretch of a script's text. It is empty when zeroed.
typedef struct clv_script_word {
    const char *text;
    int length;
} clv_script_word;

// What a stage does to the colour behind it.
typedef enum clv_stage_blend {
    CLV_STAGE_REPLACES,
    CLV_STAGE_COVERS, // By its alpha.
    CLV_STAGE_ADDS,
    CLV_STAGE_ADDS_BY_ALPHA,
    CLV_STAGE_MULTIPLIES,
    CLV_STAGE_BRIGHTENS, // Multiplies by 1 plus its colour.
    CLV_STAGE_DARKENS,   // Multiplies by 1 less its colour or alpha.
    CLV_STAGE_MODULATES, // Multiplies by twice its colour, so that grey does nothing.
} clv_stage_blend;

typedef struct clv_script_stage {
    clv_script_word images[CLV_MAX_STAGE_IMAGES]; // With none it is white, or the lightmap.
    int image_count;
    float frame_rate;
    clv_stage_blend blend;
    clv_color color;
    float scale[2], scroll[2], warp; // Of its texture coordinates.
    bool is_lightmap, is_reflection, is_detail, moves;
    bool clamps, tests_alpha, writes_depth, takes_vertex_light;
} clv_script_stage;

// The surface parameters that matter here.
enum {
    CLV_SCRIPT_NO_DRAW = 1 << 0,
    CLV_SCRIPT_SKY = 1 << 1,
    CLV_SCRIPT_NOT_SOLID = 1 << 2,
    CLV_SCRIPT_WATER = 1 << 3,
    CLV_SCRIPT_SLIME = 1 << 4,
    CLV_SCRIPT_LAVA = 1 << 5,
    CLV_SCRIPT_FOG = 1 << 6,
    CLV_SCRIPT_PLAYER_CLIP = 1 << 7,
};

typedef struct clv_script {
    clv_script_stage stages[CLV_MAX_STAGES];
    int stage_count;
    uint32_t parameters;
    bool is_two_sided;
    clv_script_word editor_image, sky_box;
    float cloud_height;
    clv_color fog_color;

    // For baking, in the units of the game's tools.
    float surface_light, sky_light, sun_light;
    clv_vec3 sun_color;
    float sun_yaw, sun_rise;

    // What the stages come to.
    clv_script_stage base; // Its `blend` is that of the whole surface.
    clv_script_word glow;
    bool has_lightmap, has_vertex_light;
} clv_script;

// Empty when zeroed.
typedef struct clv_scripts {
    CLV_ARRAY(char *) texts;
    CLV_ARRAY(const char *) bodies; // Each follows a shader's opening brace.
    clv_names names;                // In lower case, without "textures/".
} clv_scripts;

// Finds the shaders in all the game's scripts. Free them whatever the result.
bool clv_scripts_open(clv_load *load, clv_game *game, clv_scripts *scripts);

// The same for one text, which it takes over. Shaders that are known already stay as they are.
bool clv_scripts_add(clv_context *context, clv_scripts *scripts, char *text);

void clv_scripts_free(clv_context *context, clv_scripts *scripts);

// False if there is no shader with this lower-case name. What it does not know, it passes over.
bool clv_scripts_find(const clv_scripts *scripts, const char *name, clv_script *script);

#endif
