// Textures as images. SVG and PDF can map an image only affinely, and cannot light it. So each
// chart, the part of a smooth patch that shows in one group, is shaded at the figure's own pixels,
// and its exact outline is filled with that image. Perspective, mipmaps and light are then the
// picture's, and a figure's size follows its pixels and not its textures or its triangles.
#ifndef CLV_VECTOR_CHARTS_H
#define CLV_VECTOR_CHARTS_H

#include "vector/display_list.h"
#include "vector/visibility.h"

// Gives looks to these of the visible fragments, which are of surfaces or sprites. What would take
// too much memory keeps its mean colour, and is noted. False when memory runs out.
bool clv_paint_charts(clv_visibility *visibility, const uint32_t *fragments, size_t count,
                      clv_figure *figure);

#endif
