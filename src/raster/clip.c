#include "raster/clip.h"

typedef struct vertex {
    clv_vec3 position;
    const clv_clip_corner *kept; // If it is a corner that was inside all along.
} vertex;

typedef struct outline {
    int count;
    vertex vertices[CLV_CLIPPED_CORNERS];
} outline;

enum { NEAR_PLANE, CLIP_PLANES = 5 };

static double w_of(const clv_projection *projection, clv_vec3 position)
{
    return projection->orthographic ? 1 : position.z;
}

static double distance_inside(const clv_projection *projection, int plane, const vertex *at)
{
    clv_vec3 position = at->position;
    double along = plane <= 2 ? position.x : position.y;
    double distance = plane == NEAR_PLANE ? position.z - projection->near_depth
                                          : CLV_GUARD_BAND * w_of(projection, position) +
                                                (plane & 1 ? along : -along);
    return at->kept ? CLV_MAX(distance, 0) : distance;
}

static void append(outline *shape, vertex next)
{
    if (shape->count < CLV_CLIPPED_CORNERS)
        shape->vertices[shape->count++] = next;
}

// Two triangles walk a shared edge in opposite directions, and only going from the inner end to
// the outer one gives both the same point.
static vertex crossing(const vertex *inner, double inner_distance, const vertex *outer,
                       double outer_distance)
{
    double share = inner_distance / (inner_distance - outer_distance);
    return (vertex){clv_lerp(inner->position, outer->position, share), NULL};
}

static outline clip_by(const clv_projection *projection, int plane, const outline *shape)
{
    outline clipped;
    clipped.count = 0;
    for (int i = 0; i < shape->count; i++) {
        const vertex *from = &shape->vertices[i], *to = &shape->vertices[(i + 1) % shape->count];
        double here = distance_inside(projection, plane, from);
        double there = distance_inside(projection, plane, to);
        if (here >= 0)
            append(&clipped, *from);
        if ((here >= 0) == (there >= 0))
            continue;
        vertex made = here >= 0 ? crossing(from, here, to, there) : crossing(to, there, from, here);
        if (plane == NEAR_PLANE)
            made.position.z = projection->near_depth; // Rounding must not bring it to 0.
        append(&clipped, made);
    }
    return clipped;
}

static int32_t snap(double from_centre, int side)
{
    double bounded = clv_clamp(from_centre, -CLV_GUARD_BAND, CLV_GUARD_BAND);
    return (int32_t)lrint(bounded * CLV_SUBPIXELS) + side * (CLV_SUBPIXELS / 2);
}

int64_t clv_clip_triangle(const clv_projection *projection, const clv_clip_corner corners[3],
                          clv_clipped *polygon)
{
    outline shape;
    shape.count = polygon->count = 0;
    for (int i = 0; i < 3; i++) {
        clv_vec3 position = corners[i].position;
        if (!clv_is_finite(position))
            return 0;
        append(&shape, (vertex){position, corners[i].inside ? &corners[i] : NULL});
    }
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        shape = clip_by(projection, plane, &shape);

    polygon->count = shape.count;
    for (int i = 0; i < shape.count; i++) {
        const vertex *at = &shape.vertices[i];
        double w = w_of(projection, at->position);
        polygon->corners[i] = at->kept
                                  ? at->kept->snapped
                                  : (clv_snapped){snap(at->position.x / w, projection->width),
                                                  snap(at->position.y / w, projection->height)};
    }
    int64_t area = 0;
    for (int i = 0; i < shape.count; i++) {
        clv_snapped from = polygon->corners[i], to = polygon->corners[(i + 1) % shape.count];
        area += (int64_t)from.x * to.y - (int64_t)to.x * from.y;
    }
    return area;
}
