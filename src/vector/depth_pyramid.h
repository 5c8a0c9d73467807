// A conservative bound on how far the eye sees in each part of the picture (Greene, Kass and
// Miller, "Hierarchical Z-Buffer Visibility", 1993). Only a face that covers all of a cell counts
// for it, so what it calls hidden is hidden at any zoom.
#ifndef CLV_VECTOR_DEPTH_PYRAMID_H
#define CLV_VECTOR_DEPTH_PYRAMID_H

#include "vector/projected_scene.h"

enum { CLV_PYRAMID_LEVELS = 10 };

typedef struct clv_depth_pyramid {
    const clv_projected_scene *scene;
    int cell_size; // Of the first level, in pixels.
    int level_count;
    struct clv_pyramid_level {
        int width, height;
        double *limits; // By cell: nothing shows that has less inverse depth.
    } levels[CLV_PYRAMID_LEVELS];
} clv_depth_pyramid;

// False when memory runs out. Free it either way.
bool clv_depth_pyramid_build(clv_depth_pyramid *pyramid, const clv_projected_scene *scene);
void clv_depth_pyramid_free(clv_depth_pyramid *pyramid);

// Whether nothing shows of a convex part of a face.
bool clv_depth_pyramid_hides(const clv_depth_pyramid *pyramid, const clv_face *face,
                             const clv_vec3 *corners, uint32_t count);

#endif
