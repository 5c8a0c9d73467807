// How the textures of a level change with time and with the direction of view.
//
// An effect belongs to a texture and not to a material, so a restyled copy of a material keeps it.
// The texture's own texels are a still picture, for the writers that can show no more.
#ifndef CLV_SCENE_TEXTURE_EFFECT_H
#define CLV_SCENE_TEXTURE_EFFECT_H

#include "base/sky.h"
#include "base/texture.h"

#include <cleave/scene.h>

enum {
    CLV_MAX_FRAMES = 64,
    CLV_LIGHT_STYLES = 256,
    CLV_STYLE_STEPS_A_SECOND = 10,
    CLV_LARGEST_EFFECT_NUMBER = 1 << 20
};

typedef struct clv_cloud_layer {
    clv_texture_id texture;
    uint32_t blend;  // A clv_cloud_blend.
    float scale[2];  // From the projection's coordinates to repeats.
    float scroll[2]; // Repeats a second.
} clv_cloud_layer;

// What one style adds to one texel of a lightmap, at its normal brightness.
typedef struct clv_styled_light {
    uint32_t texel;
    uint8_t color[3], style;
} clv_styled_light;

// A count of 0 turns a part off. Of the textures that it names, only the still pictures are used.
typedef struct clv_texture_effect {
    // A flip book.
    const clv_texture_id *frames;
    uint32_t frame_count;
    float frame_rate;

    // Moving texture coordinates; see clv_flow.
    float scroll[2], warp;

    // A sky: a box, and clouds over it.
    float cloud_height; // As in clv_sky.
    const clv_texture_id *sides;
    const clv_cloud_layer *clouds;
    uint32_t side_count, cloud_count;

    // Light styles. A texel that `lights` names, in rising order, is the sum of its entries.
    const clv_styled_light *lights;
    uint32_t light_count;
    // One for each style, with commas between them. A letter lasts one step, and goes from 'a' for
    // dark through 'm' for normal. A style with no letters is normal.
    const char *patterns;
} clv_texture_effect;

typedef struct clv_shared_effect {
    clv_shared shared;
    clv_texture_effect def;
} clv_shared_effect;

// Gives a stored texture a copy of an effect, in place of any that it had. It checks every id and
// number, so they may come from a file.
bool clv_texture_set_effect(clv_scene *scene, clv_texture_id id, const clv_texture_effect *effect,
                            clv_error *error);

// The same for a stored texture that gets other texels too. `effect` may be NULL. A failure changes
// nothing.
bool clv_texture_replace(clv_scene *scene, clv_texture_id id, const clv_texture *texture,
                         const clv_texture_effect *effect, clv_error *error);

// Fails if the effect of another texture names this one.
bool clv_check_unused_by_effects(const clv_scene *scene, clv_texture_id id, clv_error *error);

// Puts them in the order that an effect needs. False when memory runs out.
bool clv_sort_styled_lights(clv_context *context, clv_styled_light *lights, size_t count);

// Whether `text` may stand as `patterns`. NULL may.
bool clv_are_style_patterns(const char *text);

static inline bool clv_effect_is_sky(const clv_texture_effect *effect)
{
    return effect->side_count || effect->cloud_count;
}

// Which of `count` things shows at `time`, when they go round at `rate` a second.
uint32_t clv_step_at(double time, double rate, uint32_t count);

// Writes the styled texels of a lightmap as they are at `time`.
void clv_apply_light_styles(const clv_texture_effect *effect, double time, uint32_t *texels);

#endif
