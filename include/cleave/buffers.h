/// What lies at each pixel: its depth, object, triangle and normal.
#ifndef CLEAVE_BUFFERS_H
#define CLEAVE_BUFFERS_H

#include <cleave/render.h>

/// The caller's arrays, each with a value for every pixel of the view, top row first and with no
/// gaps. Any may be NULL.
typedef struct clv_buffers {
    size_t struct_size;
    /// Along the view axis, in world units. Infinite where there is nothing.
    float *depth;
    /// The node that draws the surface. -1 where there is nothing, and for an immediate.
    int32_t *object;
    /// Its index in that node's mesh, once faces are cut into triangles and junctions are closed.
    /// -1 where there is nothing, and for a line, a point, a sprite or a section's cap.
    int32_t *triangle;
    /// x, y and z in the world: the vertices' normals interpolated, of unit length, on the side
    /// that is seen. A line, a point or a sprite faces the camera. Zero where there is nothing.
    float *normal;
} clv_buffers;

/// All NULL.
CLV_API clv_buffers clv_buffers_default(void);
CLV_API clv_buffers *clv_buffers_init(clv_buffers *buffers, size_t size);
#define clv_buffers_default() CLV_DEFAULT(clv_buffers, sizeof(clv_buffers))

/// Describes the surface that the picture of `view` has on top at each pixel's centre, however
/// translucent it is. The holes of cut-outs are holes. Outlines, skies, `screen` nodes and the
/// layers `background` and `skybox` count as nothing.
CLV_API bool clv_render_buffers(clv_renderer *renderer, const clv_scene *scene,
                                const clv_view *view, const clv_buffers *buffers, clv_error *error);

#endif
