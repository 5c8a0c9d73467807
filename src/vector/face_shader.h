// The colours of one triangle or sprite, as the rasteriser would give them. They are
// clv_pack_rgba(), with straight alpha.
#ifndef CLV_VECTOR_FACE_SHADER_H
#define CLV_VECTOR_FACE_SHADER_H

#include "frame/quad.h"
#include "vector/projected_item.h"

typedef struct clv_face_shader {
    const clv_snapshot *snapshot;
    const clv_projected_item *item;
    const clv_shading *shading;
    const clv_detail_map *details;
    bool from_behind;
    // At each corner. Positions and directions are in view space.
    clv_vec3 positions[3], normals[3], uvs[2][3];
    clv_color colors[3];
    // These are set by clv_face_shader_place(). Dotted with a point's (x, y, 1), the first are the
    // corners' weights, times some number.
    clv_vec3 weights[3], tangents[3];
    float handedness;
    const uint32_t *vertices; // NULL for a quad.
} clv_face_shader;

// `corners` are the triangle's, in view space.
void clv_shader_of_triangle(clv_face_shader *shader, const clv_snapshot *snapshot,
                            const clv_projected_item *item, uint32_t shading, uint32_t triangle,
                            const clv_vec3 corners[3], bool from_behind);

// For a quad of one colour. Its corners 0, 1 and 3 stand for all of it.
void clv_shader_of_quad(clv_face_shader *shader, const clv_snapshot *snapshot,
                        const clv_projected_item *item, const clv_quad *quad, uint32_t color);

// Lit at its centre, with the mean of the texels that it shows. A cut-out is as opaque as the share
// of it that is no hole.
uint32_t clv_shade_whole(const clv_face_shader *shader);

// Whether alpha may change across a face, or from one to the next.
static inline bool clv_alpha_varies(const clv_shading *shading)
{
    return shading->alpha != CLV_ALPHA_IGNORE || clv_shading_is_glass(shading) ||
           (shading->detail_count && shading->clearing > 0);
}

typedef struct clv_alpha_bounds {
    uint8_t least; // Where alpha varies, it is 0 or 255.
    bool is_clear;
} clv_alpha_bounds;

// `whole` is clv_shade_whole().
clv_alpha_bounds clv_alpha_bounds_of(const clv_face_shader *shader, uint32_t whole);

// Whether some texture may change across it.
bool clv_shows_texture(const clv_face_shader *shader);

// Makes it ready for the next.
void clv_face_shader_place(clv_face_shader *shader);

// At a point of the picture, which may lie a little outside it.
uint32_t clv_shade_at(const clv_face_shader *shader, double x, double y);

#endif
