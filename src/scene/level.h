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
};

typedef struct clv_level_surface {
    clv_mesh_id mesh;
    clv_texture_id texture; // It colours bounced light, and has the holes of a cut-out.
    uint32_t flags;
    float opacity;     // Below 1, its shadow is partial and takes its texture's colour.
    clv_vec3f minimum; // The least light that it gets, in red, green and blue.
} clv_level_surface;

typedef struct clv_level {
    clv_texture_id lightmap;
    uint32_t width, height;      // Of the lightmap, once baked.
    clv_vec3f skylight;          // On a floor that sees only sky, in red, green and blue.
    float bounce;                // Scales the light that surfaces pass on; 0 for none.
    float dirt;                  // Scales how much corners darken; 0 for not at all.
    float dirt_depth, dirt_gain; // How far off a wall counts, and an exponent. 0 is 128, and 1.
    clv_vec3f groundlight;       // As `skylight`, from the sky below the horizon.
    float scale;                 // The lightmap's texel for one unit of light.
    float gamma; // Above 1, it then lifts all that is not black or at its brightest.
    uint32_t light_count, surface_count;
    const clv_level_light *lights;
    const clv_level_surface *surfaces;
    const uint8_t *styles; // One for each light, where 0 is steady; NULL if all are.
    const char *patterns;  // Of the styles, as in clv_texture_effect.
} clv_level;

// Copies a level with its arrays. It checks every id, size and number, so they may come from a
// file.
bool clv_level_add(clv_scene *scene, const clv_level *level, clv_error *error);

// Forgets all but the first `count` levels.
void clv_levels_truncate(clv_scene *scene, size_t count);

// For a mesh or a texture that is to be removed.
bool clv_check_unused_by_levels(const clv_scene *scene, clv_kind kind, uint32_t id,
                                clv_error *error);

#endif
