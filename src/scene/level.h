// What a map leaves in a scene until its light is baked.
//
// The map's materials already read the lightmap through their meshes' second uvs, but it is a
// single texel of even light. Baking replaces that texture and forgets the level. Everything here
// is in the coordinates of the meshes. Light is in Quake's units: a lamp's default is 300.
#ifndef CLV_SCENE_LEVEL_H
#define CLV_SCENE_LEVEL_H

#include "base/vector.h"

#include <cleave/scene.h>

// How a light of power p reaches a point at distance d, where x = d * `fade`.
typedef enum clv_falloff {
    CLV_FALLOFF_LINEAR,         // p - x
    CLV_FALLOFF_INVERSE,        // p * 128 / x
    CLV_FALLOFF_INVERSE_SQUARE, // p * (128 / x)^2
    CLV_FALLOFF_NONE,           // p
    CLV_FALLOFF_MINIMUM,        // What it can see gets at least p.
    CLV_FALLOFF_SOFT_SQUARE,    // p * (128 / (x + 128))^2
    CLV_FALLOFF_SUN,            // p, along `direction`, wherever that leads back to the sky.
} clv_falloff;

typedef struct clv_level_light {
    uint32_t falloff; // A clv_falloff.
    clv_vec3f position;
    clv_vec3f direction; // Of unit length: the way that a spot or a sun shines.
    clv_vec3f color;     // Red, green and blue, from 0 to 1.
    float power;         // Negative darkens.
    float fade;
    float cos_outer, cos_inner; // A spot fades between them. Both are -1 for other lights.
    float angle_scale;          // From 0 to 1: how much the angle of incidence matters.
    float spread;               // Softens a sun's shadows: the tangent of its angular radius.
} clv_level_light;

// Light reaches a surface only if they share a channel. Suns and bounced light are on this one.
enum { CLV_USUAL_CHANNEL = 1 };

// What few lights set.
typedef struct clv_light_options {
    uint32_t channels, shadow_channels; // Of the surfaces that it lights, and that stop it.
    uint32_t sky;                       // A sun shines only from skies of this number; or CLV_NONE.
    uint32_t bleeds;                    // Unless 0, it lights a surface from behind too.
    float bounce;                       // Scales what surfaces pass on of it.
    float dirt, dirt_gain;              // In place of the level's.
    float dirt_start, dirt_end;         // Dirt sets in between these distances from it.
    clv_texture_id slide[2];            // It projects the sum of these. CLV_NONE ends them.
    // Forward, right and down. An offset's products with the last two, over that with the first,
    // run from -1 to 1 across the slide.
    clv_vec3f slide_axes[3];
} clv_light_options;

enum {
    CLV_SURFACE_LIT = 1,         // Its second uvs lie in the lightmap.
    CLV_SURFACE_SHADOWS = 2,     // It stops light.
    CLV_SURFACE_CUTOUT = 4,      // But not where its texture is clear.
    CLV_SURFACE_SKY = 8,         // Sunlight and skylight come from it.
    CLV_SURFACE_BOTH_SIDES = 16, // Light on its back counts too.
    CLV_SURFACE_NO_DIRT = 32,
    CLV_SURFACE_NO_BOUNCE = 64,      // It passes no light on.
    CLV_SURFACE_ONLY_MINIMUM = 128,  // It gets no other light.
    CLV_SURFACE_CLEAN_MINIMUM = 256, // Dirt does not darken its least light.
    CLV_SURFACE_ADDS_MINIMUM = 512,  // That is added to the rest.
    // With either of these, it stops only the light that is bound for its own model, or the world.
    CLV_SURFACE_SHADOWS_SELF = 1024,
    CLV_SURFACE_SHADOWS_WORLD = 2048,
    CLV_SURFACE_PROP = 4096,  // It is part of a misc_model, or prop.
    CLV_SURFACE_PROBE = 8192, // It measures a prop's light: from all sides, and through all props.
};

typedef struct clv_level_surface {
    clv_mesh_id mesh;
    clv_texture_id texture; // It colours bounced light, and has the holes of a cut-out.
    uint32_t flags;
    float opacity;     // Below 1, its shadow is partial and takes its texture's colour.
    clv_vec3f minimum; // The least light that it gets, in red, green and blue.
} clv_level_surface;

// What few surfaces set.
typedef struct clv_surface_options {
    uint32_t channels;
    uint32_t model;       // A number that those of one entity share; CLV_NONE for the world.
    uint32_t sky;         // A number that those of one sky share.
    float maximum;        // The most light that it gets; 0 for no limit.
    float saturation;     // Of its light: 0 makes that grey.
    uint32_t uv_set;      // The one that its texture follows.
    clv_affine placement; // Of its mesh. Normals are not moved, so it is for props.
} clv_surface_options;

typedef struct clv_level {
    clv_texture_id lightmap;
    uint32_t width, height;      // Of the lightmap, once baked.
    clv_vec3f skylight;          // On a floor that sees only sky, in red, green and blue.
    float bounce;                // Scales the light that surfaces pass on; 0 for none.
    float dirt;                  // Scales how much corners darken; 0 for not at all.
    float dirt_depth, dirt_gain; // How far off a wall counts, and an exponent. 0 is 128, and 1.
    float dirt_angle;            // How far from the normal, in degrees, a wall counts. 0 is 90.
    float minimum_dirt;          // As `dirt`, for the least light, if it is greater.
    float bounce_color;          // From 0 to 1: how much a texture's colour tints bounced light.
    uint32_t more_bounces;       // After the first.
    uint32_t styles_bounce;      // Unless 0, the light of styles bounces too.
    clv_vec3f groundlight;       // As `skylight`, from the sky below the horizon.
    float scale;                 // The lightmap's texel for one unit of light.
    float gamma; // Above 1, it then lifts all that is not black or at its brightest.
    uint32_t light_count, surface_count;
    const clv_level_light *lights;
    const clv_level_surface *surfaces;
    // One for each light and surface. clv_level_add() takes NULL for the defaults.
    const clv_light_options *light_options;
    const clv_surface_options *surface_options;
    const uint8_t *styles; // One for each light, where 0 is steady; NULL if all are.
    const char *patterns;  // Of the styles, as in clv_texture_effect.
} clv_level;

// A fifth would add about a thirtieth to the light.
enum { CLV_MOST_BOUNCES = 4 };

clv_light_options clv_light_options_default(const clv_level *level);
clv_surface_options clv_surface_options_default(void);

// Copies a level with its arrays. It checks every id, size and number, so they may come from a
// file.
bool clv_level_add(clv_scene *scene, const clv_level *level, clv_error *error);

// Forgets all but the first `count` levels.
void clv_levels_truncate(clv_scene *scene, size_t count);

// For a mesh or a texture that is to be removed.
bool clv_check_unused_by_levels(const clv_scene *scene, clv_kind kind, uint32_t id,
                                clv_error *error);

#endif
