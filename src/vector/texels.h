// Reading a stored texture: at a pixel as the rasteriser does, or over a whole triangle.
#ifndef CLV_VECTOR_TEXELS_H
#define CLV_VECTOR_TEXELS_H

#include "raster/shading.h"

// Texture coordinates are x and y here, since floats would lose the steps between pixels.

// `across` and `down` are how the coordinates change from one pixel to the next.
clv_color clv_filtered_texel(const clv_texture_map *map, clv_vec3 uv, clv_vec3 across,
                             clv_vec3 down);

// With `weighs_alpha`, what clear texels hold does not count. Without, the alpha is 1.
clv_color clv_mean_texel(const clv_texture_map *map, const clv_vec3 uvs[3], bool weighs_alpha);

// The bits that all the texels in a box of coordinates have, and those that any has.
typedef struct clv_texel_bits {
    uint32_t all, any;
    bool is_exact; // Otherwise they are those of a mipmap, since there are so many.
} clv_texel_bits;

clv_texel_bits clv_texel_bits_in(const clv_texture_map *map, clv_box uvs);

#endif
