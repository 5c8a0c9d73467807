// What one camera sees, as flat polygons in the picture with one colour each. Outlines and vector
// figures find what hides what here, by geometry and not by samples.
#ifndef CLV_VECTOR_PROJECTED_SCENE_H
#define CLV_VECTOR_PROJECTED_SCENE_H

#include "vector/face_shader.h"
#include "vector/screen_bvh.h"
#include "vector/screen_polygon.h"
#include "vector/strokes.h"

typedef enum clv_face_kind {
    CLV_FACE_SURFACE, // A triangle.
    CLV_FACE_POINT,   // A point or a sprite.
    CLV_FACE_LINE,    // What a line covers.
} clv_face_kind;

typedef struct clv_face {
    clv_vec3 depth_plane; // Its inverse depth at (x, y) is depth_plane . (x, y, 1).
    double eye_distance;  // From its plane. In an orthographic view, the cosine of its tilt.
    float tolerance;      // See clv_projected_tolerance().
    float rounding;       // How far the rounding of its corners to floats can have moved its plane.
    uint32_t first_corner;
    uint32_t item, primitive, shading;
    uint32_t color;    // clv_pack_rgba().
    uint32_t polyline; // For a translucent line, a number from 1 that only its stroke has.
    uint8_t corner_count;
    uint8_t kind;        // A clv_face_kind.
    uint8_t least_alpha; // As in clv_alpha_bounds.
    bool opaque; // Where alpha varies, only if all of its item is, so that no seam parts them.
} clv_face;

typedef struct clv_projected_scene {
    clv_context *context;
    const clv_snapshot *snapshot;
    const clv_camera_pass *camera_pass;
    clv_projected_items items;
    CLV_ARRAY(clv_face) faces; // Clipped to the viewport, without those that are culled or clear.
    CLV_ARRAY(clv_vec3) corners;
    clv_strokes lines;                               // The scene's, whole.
    clv_screen_bvh index;                            // Of the faces, with clv_depth_key() as z.
    double size;                                     // The diagonal of the world's box.
    double least_inverse_depth, inverse_depth_range; // Of the world's priority.
} clv_projected_scene;

// Work that grows with the square of the overlap is refused past this many steps.
static inline uint64_t clv_overlap_step_limit(size_t primitives)
{
    return 400000000 + 4000 * (uint64_t)primitives;
}

// The same for the fragments that such work keeps in memory.
static inline size_t clv_overlap_fragment_limit(size_t primitives)
{
    return 2000000 + 16 * primitives;
}

// False when memory runs out. Free it either way.
bool clv_projected_scene_make(clv_projected_scene *scene, clv_context *context,
                              const clv_snapshot *snapshot, const clv_camera_pass *camera_pass);
void clv_projected_scene_free(clv_projected_scene *scene);

// The corners of a triangle in view space. Returns its shading state, which is CLV_NONE if the
// item's pass does not draw the side that is seen.
uint32_t clv_triangle_in_view(const clv_projected_scene *scene, const clv_projected_item *item,
                              uint32_t triangle, clv_vec3 corners[3], bool *from_behind);

// Ready for clv_shade_at().
void clv_shader_of_face(clv_face_shader *shader, const clv_projected_scene *scene, uint32_t face);

// The distance in the world below which a thing cannot be told from one that lies in its plane.
// `magnitude` is how far its positions are from their origin, and `inverse_depth` is that of its
// nearest point in the picture. It follows the thing and the view, so nothing else in the scene
// coarsens it.
float clv_projected_tolerance(const clv_projected_scene *scene, const clv_frustum *frustum,
                              double magnitude, double inverse_depth);

// Priority and inverse depth as one number, which is never less for what is in front.
double clv_depth_key(const clv_projected_scene *scene, uint32_t priority, double inverse_depth);

static inline const clv_vec3 *clv_face_corners(const clv_projected_scene *scene,
                                               const clv_face *face)
{
    return scene->corners.items + face->first_corner;
}

static inline const clv_projected_item *clv_face_item(const clv_projected_scene *scene,
                                                      const clv_face *face)
{
    return &scene->items.items[face->item];
}

static inline clv_blend clv_face_blend(const clv_projected_scene *scene, const clv_face *face)
{
    return scene->snapshot->shadings.items[face->shading].blend;
}

// What shows less than this through the surfaces in front of it is under half a level of 255.
#define CLV_LEAST_SHARE (1.0 / 512)

// The most that shows through a face of what is behind it.
static inline double clv_face_transmittance(const clv_projected_scene *scene, const clv_face *face)
{
    return clv_face_blend(scene, face) == CLV_BLEND_OVER ? 1 - face->least_alpha / 255.0 : 1;
}

// A line behind a face that has next to no holes is hidden, since it cannot be cut at them.
static inline bool clv_face_hides_lines(const clv_projected_scene *scene, const clv_face *face)
{
    return face->opaque || ((face->least_alpha == 255 || face->color >> 24 == 255) &&
                            clv_face_blend(scene, face) == CLV_BLEND_OVER);
}

static inline double clv_face_inverse_depth(const clv_face *face, clv_vec3 at)
{
    return face->depth_plane.x * at.x + face->depth_plane.y * at.y + face->depth_plane.z;
}

// How much inverse depth a distance in front of a face's plane is worth, at a point of that inverse
// depth.
static inline double clv_face_margin(const clv_projected_scene *scene, const clv_face *face,
                                     double inverse_depth, double distance)
{
    return distance / face->eye_distance *
           (clv_face_item(scene, face)->frustum.orthographic ? 1 : inverse_depth);
}

// No clv_face_tolerance() is more.
static inline double clv_face_most_tolerance(const clv_face *face)
{
    return CLV_MAX(face->tolerance, face->rounding);
}

// Whether some points are all as far from a face's plane, to within `tolerance`.
bool clv_face_is_parallel(const clv_projected_scene *scene, const clv_face *face,
                          const clv_vec3 *points, uint32_t count, double tolerance);

// How close to a face's plane the points of a thing with tolerance `own` must be to lie in it. The
// finer tolerance counts, so that a vast floor swallows no detail of what stands on it. Rounding
// shifts such a floor but hardly tilts it, so it excuses only what is parallel.
static inline double clv_face_tolerance(const clv_projected_scene *scene, const clv_face *face,
                                        const clv_vec3 *points, uint32_t count, double own)
{
    double finer = CLV_MIN(face->tolerance, own);
    return face->rounding > finer && clv_face_is_parallel(scene, face, points, count, 2 * finer)
               ? face->rounding
               : finer;
}

typedef enum clv_depth_relation { CLV_BEHIND, CLV_IN_FRONT, CLV_BY_DEPTH } clv_depth_relation;

// How `other` stands to `face`. `coplanar` says that input order has decided it.
clv_depth_relation clv_face_relation(const clv_projected_scene *scene, const clv_face *face,
                                     const clv_face *other, bool *coplanar);

#endif
