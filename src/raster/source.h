// Triangles, placed before a camera.
#ifndef CLV_RASTER_SOURCE_H
#define CLV_RASTER_SOURCE_H

#include "base/geometry.h"
#include "raster/shading.h"
#include "raster/shear.h"

// Pixels, without `right` and `bottom` themselves.
typedef struct clv_rect {
    int left, top, right, bottom;
} clv_rect;

static inline bool clv_rect_is_empty(clv_rect rect)
{
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

static inline clv_rect clv_rect_overlap(clv_rect a, clv_rect b)
{
    return (clv_rect){CLV_MAX(a.left, b.left), CLV_MAX(a.top, b.top), CLV_MIN(a.right, b.right),
                      CLV_MIN(a.bottom, b.bottom)};
}

static inline clv_rect clv_rect_union(clv_rect a, clv_rect b)
{
    return (clv_rect){CLV_MIN(a.left, b.left), CLV_MIN(a.top, b.top), CLV_MAX(a.right, b.right),
                      CLV_MAX(a.bottom, b.bottom)};
}

// Vertices snap to 1/256 pixel. Triangles are clipped this many pixels from the viewport's centre,
// which keeps a snapped coordinate within 22 bits.
enum { CLV_SUBPIXEL_BITS = 8, CLV_SUBPIXELS = 1 << CLV_SUBPIXEL_BITS, CLV_GUARD_BAND = 16000 };

// From view space to clip space, where a point is (x, y, depth). It shows at (x / w, y / w) pixels
// from the viewport's centre, with y down; w is the depth, or 1 in an orthographic view.
//
// Depths are compared as inverse depths, which are linear on the screen and rise toward the eye:
// (reference - depth) / w. It is measured from a depth within the scene, so a float keeps its
// digits however distant the eye is.
typedef struct clv_projection {
    int width, height;
    double scale; // As in a frustum, like the next.
    clv_shear shear;
    double unit;      // Multiplies lengths, so that floats have range for a scene of any size.
    double reference; // Times `unit`, like the next.
    float near_depth, far_depth;
    bool orthographic;
    // The view is so narrow that floats measured from the eye would be too coarse for it.
    bool eye_is_distant;
} clv_projection;

// From a pixel to its ray in camera space. At depth 1, or at any in an orthographic view, that has
//     y = (centre[1] - row) per_pixel[1]    and    x = (column - centre[0]) per_pixel[0] - slant y.
typedef struct clv_pixel_rays {
    float centre[2], per_pixel[2], slant;
} clv_pixel_rays;

static inline clv_pixel_rays clv_pixel_rays_of(const clv_projection *projection)
{
    const clv_shear *shear = &projection->shear;
    double per_pixel = (projection->orthographic ? projection->unit : 1) / projection->scale;
    return (clv_pixel_rays){
        {(float)((projection->width - 1) / 2.0 + shear->x_by_depth * projection->scale),
         (float)((projection->height - 1) / 2.0 - shear->y_by_depth * projection->scale)},
        {(float)(per_pixel / (1 + shear->x_by_x)), (float)per_pixel},
        (float)(shear->x_by_y / (1 + shear->x_by_x))};
}

// Both take and give depths times `unit`.
static inline double clv_inverse_depth_at(const clv_projection *projection, double depth)
{
    return (projection->reference - depth) / (projection->orthographic ? 1 : depth);
}

static inline double clv_depth_at(const clv_projection *projection, double inverse_depth)
{
    return projection->orthographic ? projection->reference - inverse_depth
                                    : projection->reference / (inverse_depth + 1);
}

typedef struct clv_source {
    const clv_projection *projection;
    const clv_geometry *geometry;
    const clv_placed_part *parts; // Their faces index the shaders of the pass.
    // What cuts the triangles into fragments, if anything does.
    const clv_fragment *fragments;
    const clv_cut *cuts;
    const clv_planef *planes;

    // The rest is set by clv_source_place().
    clv_affine to_clip;
    // The same map in floats, for positions less `anchor`. That point is on the view axis, at the
    // eye or beside distant geometry, so what is rounded is no larger than it has to be.
    clv_vec3f anchor;
    float rows[3][4];
    float anchor_rise; // The projection's reference, less the anchor's depth.
    float stretch;     // The most that a length grows on the way to view space, times `unit`.
    float normal_rows[3][3], tangent_rows[3][3]; // To camera space, with no care for length.
    // In the geometry's coordinates. With a weight of 0, it is the direction toward the eye.
    clv_vec3 eye;
    double eye_weight;
    bool mirrored;
} clv_source;

// The geometry lies within `radius` of `centre`, in its coordinates. The radius may be infinite.
void clv_source_place(clv_source *source, const clv_projection *projection,
                      const clv_affine *to_view, clv_vec3 centre, double radius);

// Dotted with a pixel's (x, y, 1), the first two over the total are the weights of corners 1 and 2
// at the point where its ray meets a triangle's plane.
typedef struct clv_weights {
    clv_vec3 of_corner[2], total;
    double volume; // Over it, the total is 1 / w.
    double w[3];
} clv_weights;

// With x and y measured from a point that is this far from the viewport's centre.
clv_weights clv_weights_of(const clv_source *source, const clv_vec3 corners[3], double x, double y);

// Positive if the eye is in front of a plane of the geometry's.
static inline double clv_eye_distance(const clv_source *source, clv_plane plane)
{
    return clv_dot(plane.normal, source->eye) + plane.offset * source->eye_weight;
}

#endif
