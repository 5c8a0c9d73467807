#include "raster/clip.h"

#include "geometry/clip.h"

typedef struct vertex {
    clv_vec3 position;
    const clv_clip_corner *kept; // If it is a corner that was inside all along.
} vertex;

typedef struct outline {
    int count;
    vertex vertices[CLV_CLIPPED_CORNERS];
} outline;

enum { NEAR_PLANE, FAR_PLANE = 5, CLIP_PLANES };

static double w_of(const clv_projection *projection, clv_vec3 position)
{
    return projection->orthographic ? 1 : position.z;
}

typedef struct view_clipper {
    const clv_projection *projection;
    int plane;
    const outline *shape;
    outline *clipped;
} view_clipper;

static inline double distance_inside(void *data, uint32_t corner)
{
    const view_clipper *job = data;
    const vertex *at = &job->shape->vertices[corner];
    clv_vec3 position = at->position;
    double along = job->plane <= 2 ? position.x : position.y;
    double distance = job->plane == NEAR_PLANE  ? position.z - job->projection->near_depth
                      : job->plane == FAR_PLANE ? job->projection->far_depth - position.z
                                                : CLV_GUARD_BAND * w_of(job->projection, position) +
                                                      (job->plane & 1 ? along : -along);
    return at->kept ? CLV_MAX(distance, 0) : distance;
}

static void append(outline *shape, vertex next)
{
    if (shape->count < CLV_CLIPPED_CORNERS)
        shape->vertices[shape->count++] = next;
}

static void keep_corner(void *data, clv_clip_edge edge)
{
    const view_clipper *job = data;
    append(job->clipped, job->shape->vertices[edge.from]);
}

static void add_crossing(void *data, clv_clip_edge edge)
{
    const view_clipper *job = data;
    const vertex *vertices = job->shape->vertices;
    clv_vec3 position =
        clv_edge_crossing_from_front(vertices[edge.from].position, edge.from_distance,
                                     vertices[edge.to].position, edge.to_distance);
    if (job->plane == NEAR_PLANE)
        position.z = job->projection->near_depth; // Rounding must not bring it to 0.
    append(job->clipped, (vertex){position, NULL});
}

static inline bool reaches_outside(const clv_projection *projection, int plane,
                                   const outline *shape)
{
    bool inside = true;
    for (uint32_t i = 0; i < (uint32_t)shape->count; i++)
        inside &= distance_inside(&(view_clipper){projection, plane, shape, NULL}, i) >= 0;
    return !inside;
}

static void clip_by(const clv_projection *projection, int plane, const outline *shape,
                    outline *clipped)
{
    clipped->count = 0;
    clv_clip_by_plane((clv_clip_calls){distance_inside, keep_corner, add_crossing},
                      &(view_clipper){projection, plane, shape, clipped}, 0,
                      (uint32_t)shape->count);
}

static int32_t snap(double from_centre, int side)
{
    double bounded = clv_clamp(from_centre, -CLV_GUARD_BAND, CLV_GUARD_BAND);
    return (int32_t)lrint(bounded * CLV_SUBPIXELS) + side * (CLV_SUBPIXELS / 2);
}

int64_t clv_clip_triangle(const clv_projection *projection, const clv_clip_corner corners[3],
                          clv_clipped *polygon)
{
    outline outlines[2], *shape = outlines;
    shape->count = polygon->count = 0;
    for (int i = 0; i < 3; i++) {
        clv_vec3 position = corners[i].position;
        if (!clv_is_finite(position))
            return 0;
        append(shape, (vertex){position, corners[i].inside ? &corners[i] : NULL});
    }
#pragma GCC unroll 6
    for (int plane = 0; plane < CLIP_PLANES; plane++) {
        if (!reaches_outside(projection, plane, shape))
            continue;
        outline *spare = &outlines[shape == outlines];
        clip_by(projection, plane, shape, spare);
        shape = spare;
    }

    polygon->count = shape->count;
    for (int i = 0; i < shape->count; i++) {
        const vertex *at = &shape->vertices[i];
        double w = w_of(projection, at->position);
        polygon->corners[i] = at->kept
                                  ? at->kept->snapped
                                  : (clv_snapped){snap(at->position.x / w, projection->width),
                                                  snap(at->position.y / w, projection->height)};
    }
    int64_t area = 0;
    for (int i = 0; i < shape->count; i++) {
        clv_snapped from = polygon->corners[i], to = polygon->corners[(i + 1) % shape->count];
        area += (int64_t)from.x * to.y - (int64_t)to.x * from.y;
    }
    return area;
}
