// How a surface is coloured: a material with the view's options applied, and the light on it.
#ifndef CLV_RASTER_SHADING_H
#define CLV_RASTER_SHADING_H

#include "base/material_tables.h"
#include "base/texture.h"
#include "base/vector.h"

#include <cleave/scene.h>

typedef enum clv_texel_source {
    CLV_TEXELS_NONE,
    CLV_TEXELS_STORED,
    CLV_TEXELS_CAMERA, // What another camera of the frame drew.
    CLV_TEXELS_COLOR,  // The picture as it stood at the capture, at the same pixel.
    CLV_TEXELS_DEPTH,  // Its depth, likewise.
} clv_texel_source;

typedef struct clv_texture_map {
    clv_texel_source source;
    const clv_texture *texture; // For CLV_TEXELS_STORED.
    uint32_t camera_pass;       // For CLV_TEXELS_CAMERA.
    clv_wrap wrap_u, wrap_v;
    clv_filter filter; // Never CLV_FILTER_AUTO.
    uint32_t uv_set;
} clv_texture_map;

typedef enum clv_lighting {
    CLV_LIGHTING_NONE,
    CLV_LIGHTING_HEADLIGHT,
    CLV_LIGHTING_LIGHTS,
    CLV_LIGHTING_LIGHTMAP,
} clv_lighting;

#define CLV_SLOT_MAP(slot, member, tag) clv_texture_map member;

// colour = color x vertex colour x texture x light + highlight + emissive x emissive_texture
typedef struct clv_shading {
    clv_color color, emissive; // Each channel from 0 to 1.
    // By slot, or by the name that a material has for it. One that takes no part in the colour is
    // CLV_TEXELS_NONE.
    union {
        clv_texture_map maps[CLV_COLOR_SLOT_COUNT];
        struct {
            CLV_COLOR_SLOTS(CLV_SLOT_MAP)
        };
    };
    clv_lighting lighting;
    float roughness;
    clv_alpha alpha; // CLV_ALPHA_IGNORE too where the texture and the vertices are all opaque.
    float cutoff;
    clv_blend blend;
    bool vertex_colors; // The mesh has them.
    bool linear_colors; // They are interpolated in linear light.
    bool translucent;   // What lies behind may show: it belongs to the transparent pass.
    bool depth_test, depth_write;
} clv_shading;

static inline bool clv_shading_reads(const clv_shading *shading, clv_texel_source source)
{
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        if (shading->maps[slot].source == source)
            return true;
    return false;
}

static inline bool clv_shading_reads_capture(const clv_shading *shading)
{
    return clv_shading_reads(shading, CLV_TEXELS_COLOR) ||
           clv_shading_reads(shading, CLV_TEXELS_DEPTH);
}

static inline bool clv_shading_is_textured(const clv_shading *shading)
{
    return clv_shading_reads(shading, CLV_TEXELS_STORED) ||
           clv_shading_reads(shading, CLV_TEXELS_CAMERA) || clv_shading_reads_capture(shading);
}

// The shading states of an object's front and back faces, by index. CLV_NONE is not drawn.
typedef struct clv_face_shadings {
    uint32_t sides[2];
} clv_face_shadings;

// How one part of a geometry is shaded in one place.
typedef struct clv_placed_part {
    clv_face_shadings faces; // Both sides are CLV_NONE if it is hidden.
    uint32_t submission;     // As in clv_item.
} clv_placed_part;

// A light, ready for shading. Light adds up linearly, and a surface shows its colour times the
// square root of the sum, which is close to the sRGB curve and exact on every machine.
typedef struct clv_world_light {
    clv_light_type type;
    clv_vec3 position;
    clv_vec3 direction; // Of unit length, the way that the light travels.
    float power[3];     // The square of each channel of the colour, times the intensity.
    float range;        // 0 for no end.
    float cos_outer, cos_inner;
    bool inverse_square;
} clv_world_light;

#endif
