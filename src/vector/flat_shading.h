// The one colour of a face. Colours are clv_pack_rgba(), with straight alpha.
#ifndef CLV_VECTOR_FLAT_SHADING_H
#define CLV_VECTOR_FLAT_SHADING_H

#include "vector/projected_item.h"

// Lit at its centre, with the mean of the texels that it shows. A cut-out is as opaque as the share
// of it that is no hole.
uint32_t clv_flat_shade_triangle(const clv_snapshot *snapshot, const clv_projected_item *item,
                                 const clv_shading *shading, uint32_t triangle, bool from_behind);

// For the part of a line, point or sprite that has this vertex colour and shows the texels between
// two uvs.
uint32_t clv_flat_shade_quad(const clv_shading *shading, uint32_t vertex_color, clv_uv from,
                             clv_uv to);

uint32_t clv_quantize_color(clv_color color);

// What `below` looks like through `above`. It keeps its alpha.
uint32_t clv_tint_color(uint32_t below, uint32_t above, clv_blend blend);

#endif
