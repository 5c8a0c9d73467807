// How a surface is coloured: a material with the view's options applied.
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

// Texture coordinates that move. Each sways by `warp` along a sine of the other, which is two
// repeats long and starts at `phase` turns, and is then shifted.
typedef struct clv_flow {
    float offset[2], warp, phase;
} clv_flow;

typedef struct clv_texture_map {
    clv_texel_source source;
    const clv_texture *texture; // For CLV_TEXELS_STORED.
    uint32_t camera_pass;       // For CLV_TEXELS_CAMERA.
    clv_wrap wrap_u, wrap_v;
    clv_filter filter; // Never CLV_FILTER_AUTO.
    uint32_t uv_set;
    bool flows;
    clv_flow flow;
} clv_texture_map;

typedef enum clv_lighting {
    CLV_LIGHTING_NONE,
    CLV_LIGHTING_HEADLIGHT,
    CLV_LIGHTING_LIGHTS,
    CLV_LIGHTING_LIGHTMAP,
} clv_lighting;

// A stored texture in one of the detail slots.
typedef struct clv_detail_map {
    clv_slot slot;
    clv_texture_map map;
    float transform[2][3];
} clv_detail_map;

static const clv_detail_map clv_no_transform = {.transform = {{1, 0, 0}, {0, 1, 0}}};

static inline bool clv_same_transform(const float a[2][3], const float b[2][3])
{
    return a[0][0] == b[0][0] && a[0][1] == b[0][1] && a[0][2] == b[0][2] && a[1][0] == b[1][0] &&
           a[1][1] == b[1][1] && a[1][2] == b[1][2];
}

// What a material has to pay for.
enum {
    CLV_HAS_METAL = 1 << 0,
    CLV_HAS_EMISSION = 1 << 1,
    CLV_HAS_NORMAL_MAP = 1 << 2,
    CLV_HAS_SPECULAR = 1 << 3, // The non-metal's reflection is coloured or textured.
    CLV_HAS_TRANSMISSION = 1 << 4,
    CLV_HAS_VOLUME = 1 << 5,
    CLV_HAS_CLEARCOAT = 1 << 6,
    CLV_HAS_CLEARCOAT_MAP = 1 << 7, // A normal map.
    CLV_HAS_SHEEN = 1 << 8,
    CLV_HAS_IRIDESCENCE = 1 << 9,
    CLV_HAS_ANISOTROPY = 1 << 10,
    CLV_HAS_LEVEL_LIGHT = 1 << 11,

    CLV_USES_TANGENTS = CLV_HAS_NORMAL_MAP | CLV_HAS_CLEARCOAT_MAP | CLV_HAS_ANISOTROPY,
    CLV_USES_EXTENSIONS = ~(CLV_HAS_METAL | CLV_HAS_EMISSION | CLV_HAS_NORMAL_MAP),
};

// A material's numbers for CLV_LIGHTING_LIGHTS, with its colours in linear light.
typedef struct clv_brdf {
    uint32_t features;
    float color[3], emission[3];
    float roughness, metallic, normal_scale, occlusion_strength;
    float f0[3], specular; // The non-metal's reflectance head-on, and a factor for all angles.
    float transmission;
    float log_transmittance[3]; // Base 2, through the solid's whole thickness.
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[3], sheen_roughness;
    float iridescence, film_ior, film_thickness[2];
    float anisotropy, anisotropy_direction[2];
    float level_light[3]; // Multiplies the environment, for an object that stands in a level.
    uint32_t tangent_set; // The texture coordinates that missing tangents are derived from.
} clv_brdf;

// How a surface is outlined. No kernel reads it.
typedef struct clv_edge_style {
    clv_edges edges; // Never CLV_EDGES_AUTO.
    float width;
    clv_color color;
} clv_edge_style;

#define CLV_SLOT_MAP(slot, member, tag) clv_texture_map member;

// Other than for CLV_LIGHTING_LIGHTS, in sRGB:
//     colour = color x vertex colour x texture x light + emissive x emissive_texture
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
    clv_brdf brdf;
    // A range of the frame's detail maps, by rising slot. With any other lighting it has at most
    // the transmission's, whose red takes away up to `clearing` of the alpha.
    uint32_t first_detail, detail_count;
    float clearing;
    uint32_t sky; // One of the frame's, which stands in for `texture` if `is_sky`.
    bool is_sky;
    clv_alpha alpha; // CLV_ALPHA_IGNORE too where the texture and the vertices are all opaque.
    float cutoff;
    clv_blend blend;
    bool adds_lights;   // The scene's lights add to its lightmap.
    bool vertex_colors; // The mesh has them.
    bool linear_colors; // They are interpolated in linear light.
    bool translucent;   // What lies behind may show: it belongs to the transparent pass.
    bool is_stroke;     // That of lines. Segments of one polyline do not blend with each other.
    bool is_round;      // That of points which are discs.
    bool depth_test, depth_write;
    clv_edge_style outline;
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

// Whether it tints what lies behind it, channel by channel.
static inline bool clv_shading_is_glass(const clv_shading *shading)
{
    return shading->lighting == CLV_LIGHTING_LIGHTS && shading->blend == CLV_BLEND_OVER &&
           (shading->brdf.features & CLV_HAS_TRANSMISSION);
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

#endif
