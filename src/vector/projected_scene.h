// What one camera sees, as flat polygons in the picture with one colour each. Outlines and vector
// figures find what hides what here, by geometry and not by samples.
#ifndef CLV_VECTOR_PROJECTED_SCENE_H
#define CLV_VECTOR_PROJECTED_SCENE_H

#include "vector/projected_item.h"
#include "vector/screen_bvh.h"
#include "vector/screen_polygon.h"
#include "vector/strokes.h"

typedef enum clv_face_kind {
    CLV_FACE_SURFACE, // A triangle.
    CLV_FACE_MARK,    // A point or a sprite.
    CLV_FACE_BAND,    // What a line covers.
} clv_face_kind;

typedef struct clv_face {
    clv_vec3 slope;  // Its nearness at (x, y) is slope . (x, y, 1).
    double lean;     // Turns a difference in nearness into a distance from its plane.
    float tolerance; // See clv_sketch_tolerance().
    float rounding;  // How far the rounding of its corners to floats can have moved its plane.
    uint32_t first_corner;
    uint32_t subject, primitive, paint;
    uint32_t color; // clv_pack_rgba().
    uint8_t corner_count;
    uint8_t kind; // A clv_face_kind.
    bool opaque;
} clv_face;

typedef struct clv_sketch {
    clv_context *context;
    const clv_snapshot *snapshot;
    const clv_shot *shot;
    clv_subjects subjects;
    CLV_ARRAY(clv_face) faces; // Clipped to the viewport, without those that are culled or clear.
    CLV_ARRAY(clv_vec3) corners;
    clv_strokes lines;                     // The scene's, whole.
    clv_clustering index;                  // Of the faces, with clv_sketch_height() as z.
    double size;                           // The diagonal of the world's box.
    double least_nearness, nearness_range; // Of the world's tier.
} clv_sketch;

// Work that grows with the square of the overlap is refused past this many steps.
static inline uint64_t clv_sketch_budget(size_t things)
{
    return 400000000 + 4000 * (uint64_t)things;
}

// The same for the pieces that such work keeps in memory.
static inline size_t clv_sketch_piece_limit(size_t things)
{
    return 2000000 + 16 * things;
}

// False when memory runs out. Free it either way.
bool clv_sketch_make(clv_sketch *sketch, clv_context *context, const clv_snapshot *snapshot,
                     const clv_shot *shot);
void clv_sketch_free(clv_sketch *sketch);

// The corners of a triangle in view space. Returns its paint, which is CLV_NONE if the subject's
// pass does not draw the side that is seen.
uint32_t clv_sketch_triangle(const clv_sketch *sketch, const clv_subject *subject,
                             uint32_t triangle, clv_vec3 corners[3], bool *from_behind);

// The distance in the world below which a thing cannot be told from one that lies in its plane.
// `reach` is how far its positions are from their origin, and `nearness` is that of its nearest
// point in the picture. It follows the thing and the view, so nothing else in the scene coarsens
// it.
float clv_sketch_tolerance(const clv_sketch *sketch, const clv_lens *lens, double reach,
                           double nearness);

// Never less for what is in front, in any tier.
double clv_sketch_height(const clv_sketch *sketch, uint32_t tier, double nearness);

static inline const clv_vec3 *clv_face_corners(const clv_sketch *sketch, const clv_face *face)
{
    return sketch->corners.items + face->first_corner;
}

static inline const clv_subject *clv_face_subject(const clv_sketch *sketch, const clv_face *face)
{
    return &sketch->subjects.items[face->subject];
}

static inline clv_material_id clv_face_material(const clv_sketch *sketch, const clv_face *face)
{
    return clv_face_subject(sketch, face)->item->item.material;
}

static inline clv_blend clv_face_blend(const clv_sketch *sketch, const clv_face *face)
{
    return sketch->snapshot->paints.items[face->paint].blend;
}

static inline double clv_face_nearness(const clv_face *face, clv_vec3 at)
{
    return face->slope.x * at.x + face->slope.y * at.y + face->slope.z;
}

// How much nearness a distance in front of a face's plane is worth, at a point of that nearness.
static inline double clv_face_margin(const clv_sketch *sketch, const clv_face *face,
                                     double nearness, double distance)
{
    return distance / face->lean *
           (clv_face_subject(sketch, face)->lens.orthographic ? 1 : nearness);
}

// No clv_face_tolerance() is more.
static inline double clv_face_most_tolerance(const clv_face *face)
{
    return CLV_MAX(face->tolerance, face->rounding);
}

// Whether some points are all as far from a face's plane, to within `tolerance`.
bool clv_face_is_parallel(const clv_sketch *sketch, const clv_face *face, const clv_vec3 *points,
                          uint32_t count, double tolerance);

// How close to a face's plane the points of a thing with tolerance `own` must be to lie in it. The
// finer tolerance counts, so that a vast floor swallows no detail of what stands on it. Rounding
// shifts such a floor but hardly tilts it, so it excuses only what is parallel.
static inline double clv_face_tolerance(const clv_sketch *sketch, const clv_face *face,
                                        const clv_vec3 *points, uint32_t count, double own)
{
    double finer = CLV_MIN(face->tolerance, own);
    return face->rounding > finer && clv_face_is_parallel(sketch, face, points, count, 2 * finer)
               ? face->rounding
               : finer;
}

#endif
