// Immutable texels with their mipmaps.
#ifndef CLV_BASE_TEXTURE_H
#define CLV_BASE_TEXTURE_H

#include "base/memory.h"
#include "base/vector.h"

#include <cleave/scene.h>

enum { CLV_MAX_MIP_LEVELS = 15 };

typedef struct clv_mip_level {
    int32_t width, height;
    uint32_t first_texel;
} clv_mip_level;

typedef struct clv_texture {
    clv_shared shared;
    // Every level, row after row from the top, as clv_pack_rgba() with straight alpha. One more
    // texel can be read past the end.
    uint32_t *texels;
    clv_mip_level levels[CLV_MAX_MIP_LEVELS]; // Each half the one before, down to 1x1.
    int level_count;
    bool has_alpha; // Some texel is not opaque.
} clv_texture;

// Copies the image and makes its mipmaps. The caller releases the result.
clv_texture *clv_texture_create(clv_context *context, const clv_image *image, clv_error *error);

// The same in steps, for a caller that writes the first level itself. The size must be valid.
clv_texture *clv_texture_allocate(clv_context *context, int width, int height, clv_error *error);
void clv_texture_make_mipmaps(clv_texture *texture);

// Takes new pixels of the same size. Only for a texture that has never been shared.
void clv_texture_fill(clv_texture *texture, const clv_image *image);

// The column or row that a coordinate lies in, of a level that has `size` of them.
static inline uint32_t clv_texel_index(double coordinate, clv_wrap wrap, int32_t size)
{
    if (wrap == CLV_WRAP_REPEAT)
        coordinate -= floor(coordinate);
    else if (wrap == CLV_WRAP_MIRROR)
        coordinate = fabs(coordinate - 2 * floor(coordinate / 2 + 0.5));
    return coordinate > 0 ? (uint32_t)CLV_MIN(coordinate * size, size - 1) : 0;
}

// The first level's colour, with u and v clamped from 0 to 1. A channel that holds `unit` gives 1.
clv_vec3 clv_texture_bilinear(const clv_texture *texture, double u, double v, double unit);

// The last mipmap.
static inline uint32_t clv_texture_mean(const clv_texture *texture)
{
    return texture->texels[texture->levels[texture->level_count - 1].first_texel];
}

#endif
