// The oracle: a ray caster that says what a view of a scene should look like.
//
// It shares no code with the renderer. It reads a scene's description into a plain list of
// triangles, finds every hit of each sample's ray in double precision, sorts the hits, and blends
// them in real numbers. It needs no tree, so the scene need not be compiled.
//
// It knows polygons, sprites, points, lines, animation, skins, morphs, textures read by the nearest
// or linear filter, cut-outs, emission, the three blends, and the unlit and headlight shadings. It
// treats all layers as one in exact order, and knows nothing of lights, mipmaps, viewports or
// `screen` nodes.
#ifndef CLV_TESTS_RAY_H
#define CLV_TESTS_RAY_H

#include <cleave/render.h>

typedef struct ray_caster ray_caster;

// The view must name a camera in world coordinates. The scene must outlive the caster.
ray_caster *ray_caster_create(const clv_scene *scene, const clv_view *view);
void ray_caster_destroy(ray_caster *caster);

// Red, green and blue times alpha, then alpha, each from 0 to 1.
typedef struct ray_color {
    double channels[4];
} ray_color;

// `covered` says whether any of its rays hits something.
ray_color ray_cast_pixel(ray_caster *caster, int x, int y, bool *covered);

// Whether a renderer can be held to the pixel's colour: it stays the same when the samples move
// 1/64 pixel, when surfaces too close to have an order change places, and when an alpha that is
// within one level of its cutoff falls the other way.
bool ray_pixel_is_stable(ray_caster *caster, int x, int y);

typedef struct ray_verdict {
    long covered; // Pixels in which a ray hit something.
    long wrong;   // Stable pixels that differ.
    // Those of them with a sample within 1/256 pixel of an edge. Snapping can show a step there
    // that is edge on, part two edges that coincide, or read a texture just past its border,
    // though no nearby ray sees a change.
    long on_edges;
    long excused; // Pixels that differ, but are not stable.
    // The wrong pixel that differs most.
    int x, y;
    double difference;
} ray_verdict;

// Compares an RGBA picture with the rays. A channel may differ by `tolerance` out of 255. Unless it
// is NULL, `marks` gets the rays' picture with wrong pixels in magenta and excused ones in yellow.
ray_verdict ray_judge(ray_caster *caster, const clv_image *picture, double tolerance,
                      const clv_image *marks);

#endif
