// Holding every exact way of drawing a scene to the ray caster, from every awkward place.
#ifndef CLV_TESTS_EXACT_H
#define CLV_TESTS_EXACT_H

#include "support/picture.h"
#include "support/scenes/cases.h"
#include "support/test.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef enum viewpoint {
    FROM_OUTSIDE,
    FROM_INSIDE,
    ORTHOGRAPHIC,
    ORTHOGRAPHIC_ALONG_AXIS, // Many planes are seen edge on.
    EYE_ON_PLANE,            // Two coordinates of the eye are 0.
    TINY_NEAR_DISTANCE,      // From inside, so that polygons reach far off the screen.
    NEAR_PLANE_CUTS,
    FAR_FROM_ORIGIN,
    VIEWPOINT_COUNT,
} viewpoint;

// A stage whose pen is where the viewpoint expects the scene to be.
stage *stage_for(viewpoint from);

// A random camera of that kind.
clv_camera camera_for(viewpoint from, uint64_t *seed);

// The walk and the per-pixel sort both match the rays, and the reference painter gives the walk's
// bytes. Returns the walk's picture.
clv_image assert_exact(const clv_scene *scene, const clv_view *view);

// For scenes that may have coinciding edges, or polygons seen edge on: see
// assert_like_rays_but_for().
clv_image assert_exact_but_for(int on_edges, const clv_scene *scene, const clv_view *view);

// The colour at a point of the world, as a level perspective camera at y = 0 sees it.
void assert_point(clv_image picture, const clv_camera *camera, clv_vec3 point, int red, int green,
                  int blue);

#endif
