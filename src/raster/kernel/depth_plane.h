// The plane that gives a triangle's inverse depth at each sample, and how far rounding can have
// moved it.
//
// Two surfaces tie at a sample if their ranges of inverse depth overlap there. Each range follows
// from its own triangle's numbers, so a vast floor does not blur the order of a small model on it.
#ifndef CLV_RASTER_KERNEL_DEPTH_PLANE_H
#define CLV_RASTER_KERNEL_DEPTH_PLANE_H

#include "raster/kernel/boxes.h"

// How far a corner may lie from its true plane, as shares of three lengths.
#define STORED_ERROR 1e-7F    // Its coordinates, which are floats.
#define PROJECTED_ERROR 2e-7F // Its distance from the anchor, which is mapped in floats.
#define SAMPLED_ERROR 2e-7F   // The height of the view there, across which a plane is evaluated.

#define NO_DEPTH (-INFINITY)

enum {
    DEPTH_NEEDS = CLV_NEEDS_WEIGHTS | CLV_NEEDS_DEPTH,
    ORDER_NEEDS = DEPTH_NEEDS | CLV_NEEDS_RANK
};

INLINE floats largest_part(points a)
{
    return max_floats(max_floats(magnitude(a.x), magnitude(a.y)), magnitude(a.z));
}

// Floats would give a triangle that reaches far past what shows of it the error of its far corner.
// Returns the error that is left: a level floor has none, however wide it is.
static float refine_depth_plane(const clv_source *source, const shapes *shape, int lane,
                                depth_planes *depth)
{
    const clv_projection *projection = source->projection;
    clv_vec3 corners[3], extent = {0, 0, 0};
    double rise[3], nearest = INFINITY, farthest = projection->near_depth;
    for (int i = 0; i < 3; i++) {
        corners[i] = point_in_lane(&shape->position[i], lane);
        double z = clv_map_point(&source->to_clip, corners[i]).z;
        rise[i] = projection->reference - z;
        nearest = CLV_MIN(nearest, CLV_MAX(z, projection->near_depth));
        farthest = CLV_MAX(farthest, z);
        extent =
            (clv_vec3){CLV_MAX(extent.x, fabs(corners[i].x)), CLV_MAX(extent.y, fabs(corners[i].y)),
                       CLV_MAX(extent.z, fabs(corners[i].z))};
    }
    clv_weights weights =
        clv_weights_of(source, corners, depth->origin_x[lane] - (projection->width - 1) / 2.0,
                       depth->origin_y[lane] - (projection->height - 1) / 2.0);
    clv_vec3 plane = clv_add(clv_scale(weights.total, rise[0]),
                             clv_add(clv_scale(weights.of_corner[0], rise[1] - rise[0]),
                                     clv_scale(weights.of_corner[1], rise[2] - rise[0])));
    set_lane(&depth->inverse_depth, lane, clv_scale(plane, 1 / weights.volume));
    depth->nearest[lane] = (float)clv_inverse_depth_at(projection, nearest);
    depth->farthest[lane] = (float)clv_inverse_depth_at(projection, farthest);

    clv_vec3 normal =
        clv_normalize(clv_cross(clv_sub(corners[1], corners[0]), clv_sub(corners[2], corners[0])));
    return STORED_ERROR * (float)(fabs(normal.x) * extent.x + fabs(normal.y) * extent.y +
                                  fabs(normal.z) * extent.z);
}

// `error` is along the normal. It moves the depth the more, the more nearly edge-on the plane is.
INLINE void set_up_slack(const clv_projection *projection, depth_planes *depth, floats error)
{
    const points *plane = &depth->inverse_depth;
    float view_height = (float)(projection->height / projection->scale);
    float per_depth =
        (float)(projection->scale / (projection->orthographic ? projection->unit : 1));
    floats at_centre = plane->z + 1 -
                       plane->x * (depth->origin_x - (float)(projection->width - 1) / 2) -
                       plane->y * (depth->origin_y - (float)(projection->height - 1) / 2);
    // In perspective, its length is the reference over the plane's distance from the eye.
    points normal = {plane->x * -per_depth, plane->y * per_depth,
                     projection->orthographic ? all_floats(1) : at_centre};
    floats steepness = square_root(dot(normal, normal)), most = all_floats(MOST_SLACK);
    depth->facing = times(normal, 1 / steepness);
    floats rounding = magnitude(plane->z) * 1e-7F;
    if (projection->orthographic) {
        error += SAMPLED_ERROR * view_height * (float)projection->unit;
        depth->slack_factor = all_floats(0);
        depth->slack = min_floats(error * steepness + rounding, most);
        return;
    }
    depth->slack_factor = min_floats(error * steepness * (float)(1 / projection->reference), most);
    depth->slack =
        depth->slack_factor + min_floats(steepness * (SAMPLED_ERROR * view_height) + rounding,
                                         (depth->farthest + 1) * most);
}

// The surface's weights must be ready.
INLINE void set_up_depth(const clv_source *source, const shapes *shape, surfaces *surface)
{
    const clv_projection *projection = source->projection;
    depth_planes *depth = &surface->depth;
    depth->origin_x = surface->origin_x;
    depth->origin_y = surface->origin_y;
    floats rise[3], error = {0}; // A corner's rise is the reference less its depth.
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        points anchored = minus(shape->position[corner], all_points(source->anchor));
        rise[corner] = source->anchor_rise - dot_row(source->rows[2], anchored);
        error = max_floats(error, largest_part(shape->position[corner]) * STORED_ERROR +
                                      largest_part(anchored) * PROJECTED_ERROR);
    }
    points across = plus(times(surface->weight[0], rise[1] - rise[0]),
                         times(surface->weight[1], rise[2] - rise[0]));
    depth->inverse_depth = times(plus(times(surface->total, rise[0]), across), 1 / surface->volume);

    floats inverse_depth[3];
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++)
        inverse_depth[corner] = rise[corner] * shape->inverse_w[corner];
    depth->nearest = max_floats(max_floats(inverse_depth[0], inverse_depth[1]), inverse_depth[2]);
    depth->farthest = min_floats(min_floats(inverse_depth[0], inverse_depth[1]), inverse_depth[2]);

    lane_set vast = shape->clipped;
    if (!projection->orthographic)
        vast |= lanes_of(depth->nearest + 1 > (depth->farthest + 1) * 8) & shape->live;
    for (; vast; vast &= vast - 1)
        error[first_of(vast)] = refine_depth_plane(source, shape, first_of(vast), depth);
    // With these finite, no range of inverse depth is NaN, and so all can be ordered.
    depth->nearest = clamp_floats(depth->nearest, -1e36F, 1e36F);
    depth->farthest = clamp_floats(depth->farthest, -1e36F, 1e36F);
    set_up_slack(projection, depth, error * source->stretch);
}

static void set_up_ranks(const clv_batch *batch, const shapes *shape, uint32_t first_slot,
                         depth_planes *depth)
{
    for (uint32_t lane = 0; lane < LANES; lane++) {
        depth->submission[lane] = batch->source->parts[shape->part[lane]].submission;
        depth->triangle[lane] = triangle_in(batch, first_slot + lane);
    }
}

// Reading a plane --------------------------------------------------------------------------------

INLINE depth_plane depth_plane_in(const depth_planes *all, uint32_t lane)
{
    return (depth_plane){
        all->origin_x[lane],
        all->origin_y[lane],
        {all->inverse_depth.x[lane], all->inverse_depth.y[lane], all->inverse_depth.z[lane]},
        all->farthest[lane],
        all->nearest[lane],
        all->slack_factor[lane],
        all->slack[lane],
        {all->facing.x[lane], all->facing.y[lane], all->facing.z[lane]},
        clv_rank(all->submission[lane], all->triangle[lane])};
}

INLINE depth_plane depth_plane_of(const clv_tile *tile, hit own)
{
    return depth_plane_in(&tile->surfaces.items[own.surface / LANES].depth, own.surface % LANES);
}

// Where one sample of a stamp's pixels lies, in pixels of the viewport.
typedef struct sample_points {
    floats x, y;
} sample_points;

INLINE sample_points samples_of(const clv_tile *tile, block_place where, uint32_t stamp,
                                int samples, int sample)
{
    clv_sample_offset offset = clv_sample_offset_of(samples, sample);
    floats x = tile->pixel_x[where.column][stamp % COLUMN_STAMPS];
    floats y = tile->pixel_y[where.band * BLOCK_STAMPS + stamp];
    return samples > 1 ? (sample_points){x + (float)offset.x / 16, y + (float)offset.y / 16}
                       : (sample_points){x, y};
}

// x and y are pixels from the plane's origin. A sample of a sliver can lie beside the true
// triangle, where its plane is far off. Hence the clamp.
INLINE floats inverse_depth_at(const depth_plane *plane, floats x, floats y)
{
    return clamp_floats(x * plane->inverse_depth.x + plane->inverse_depth.z +
                            y * plane->inverse_depth.y,
                        plane->farthest, plane->nearest);
}

typedef struct depth_range {
    floats least, most;
} depth_range;

INLINE depth_range range_at(const depth_plane *plane, sample_points at)
{
    floats inverse_depth = inverse_depth_at(plane, at.x - plane->origin_x, at.y - plane->origin_y);
    floats slack = inverse_depth * plane->slack_factor + plane->slack;
    return (depth_range){inverse_depth - slack, inverse_depth + slack};
}

// Ties -------------------------------------------------------------------------------------------

// Surfaces that tie and are parallel lie in one plane, and so are drawn by rank.
static bool are_parallel(const depth_plane *a, const depth_plane *b)
{
    return !(fabs(clv_dot(clv_widen(a->facing), clv_widen(b->facing))) < 0.9999);
}

// Those that merely cross go by the middles of their ranges and then by this, so that their order
// owes nothing to the input's. Negative puts `a` behind.
static int compare_shapes(const depth_plane *a, const depth_plane *b)
{
    // Each NaN counts as the same least value, so that the order stays total.
    const float of_a[2] = {CLV_MAX(a->facing.x, -2), CLV_MAX(a->facing.y, -2)};
    const float of_b[2] = {CLV_MAX(b->facing.x, -2), CLV_MAX(b->facing.y, -2)};
    for (int i = 0; i < 2; i++)
        if (of_a[i] != of_b[i])
            return of_a[i] < of_b[i] ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

#endif
