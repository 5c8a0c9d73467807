// The plane that gives a triangle's nearness at each sample, and how far rounding can have moved
// it.
//
// Two surfaces tie at a sample if their ranges of nearness overlap there. Each range follows from
// its own triangle's numbers, so a vast floor does not blur the order of a small model on it.
#ifndef CLV_RASTER_KERNEL_DEPTH_PLANE_H
#define CLV_RASTER_KERNEL_DEPTH_PLANE_H

#include "raster/kernel/boxes.h"

// How far a corner may lie from its true plane, as shares of three lengths.
#define STORED_ERROR 1e-7F    // Its coordinates, which are floats.
#define PROJECTED_ERROR 2e-7F // Its distance from the anchor, which is mapped in floats.
#define SAMPLED_ERROR 2e-7F   // The height of the view there, across which a plane is evaluated.

INLINE floats largest_part(points a)
{
    return max_floats(max_floats(magnitude(a.x), magnitude(a.y)), magnitude(a.z));
}

// Floats would give a triangle that reaches far past what shows of it the error of its far corner.
// Returns the error that is left: a level floor has none, however wide it is.
static float refine_depth_plane(const clv_source *source, const shapes *shape, int lane,
                                surfaces *surface)
{
    const clv_optics *optics = source->optics;
    clv_vec3 corners[3], extent = {0, 0, 0};
    double rise[3], nearest = INFINITY, farthest = optics->near_depth;
    for (int i = 0; i < 3; i++) {
        corners[i] = point_in_lane(&shape->position[i], lane);
        double depth = clv_map_point(&source->to_clip, corners[i]).z;
        rise[i] = optics->reference - depth;
        nearest = CLV_MIN(nearest, CLV_MAX(depth, optics->near_depth));
        farthest = CLV_MAX(farthest, depth);
        extent =
            (clv_vec3){CLV_MAX(extent.x, fabs(corners[i].x)), CLV_MAX(extent.y, fabs(corners[i].y)),
                       CLV_MAX(extent.z, fabs(corners[i].z))};
    }
    clv_weights weights =
        clv_weights_of(source, corners, surface->origin_x[lane] - (optics->width - 1) / 2.0,
                       surface->origin_y[lane] - (optics->height - 1) / 2.0);
    clv_vec3 plane = clv_add(clv_scale(weights.total, rise[0]),
                             clv_add(clv_scale(weights.of_corner[0], rise[1] - rise[0]),
                                     clv_scale(weights.of_corner[1], rise[2] - rise[0])));
    set_lane(&surface->nearness, lane, clv_scale(plane, 1 / weights.volume));
    surface->nearest[lane] = (float)clv_nearness_at(optics, nearest);
    surface->farthest[lane] = (float)clv_nearness_at(optics, farthest);

    clv_vec3 normal =
        clv_normalize(clv_cross(clv_sub(corners[1], corners[0]), clv_sub(corners[2], corners[0])));
    return STORED_ERROR * (float)(fabs(normal.x) * extent.x + fabs(normal.y) * extent.y +
                                  fabs(normal.z) * extent.z);
}

// `error` is along the normal. It moves the depth the more, the more nearly edge-on the plane is.
INLINE void set_up_slack(const clv_optics *optics, surfaces *surface, floats error)
{
    const points *plane = &surface->nearness;
    float view_height = (float)(optics->height / optics->scale);
    float per_depth = (float)(optics->scale / (optics->orthographic ? optics->unit : 1));
    floats at_centre = plane->z + 1 -
                       plane->x * (surface->origin_x - (float)(optics->width - 1) / 2) -
                       plane->y * (surface->origin_y - (float)(optics->height - 1) / 2);
    // In perspective, its length is the reference over the plane's distance from the eye.
    points normal = {plane->x * -per_depth, plane->y * per_depth,
                     optics->orthographic ? all_floats(1) : at_centre};
    floats steepness = square_root(dot(normal, normal)), most = all_floats(MOST_SLACK);
    surface->facing = times(normal, 1 / steepness);
    floats rounding = magnitude(plane->z) * 1e-7F;
    if (optics->orthographic) {
        error += SAMPLED_ERROR * view_height * (float)optics->unit;
        surface->slack_factor = all_floats(0);
        surface->slack = min_floats(error * steepness + rounding, most);
        return;
    }
    surface->slack_factor = min_floats(error * steepness * (float)(1 / optics->reference), most);
    surface->slack =
        surface->slack_factor + min_floats(steepness * (SAMPLED_ERROR * view_height) + rounding,
                                           (surface->farthest + 1) * most);
}

// The surface's weights must be ready.
INLINE void set_up_depth(const clv_source *source, const shapes *shape, surfaces *surface)
{
    const clv_optics *optics = source->optics;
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
    surface->nearness = times(plus(times(surface->total, rise[0]), across), 1 / surface->volume);

    floats nearness[3];
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++)
        nearness[corner] = rise[corner] * shape->inverse_w[corner];
    surface->nearest = max_floats(max_floats(nearness[0], nearness[1]), nearness[2]);
    surface->farthest = min_floats(min_floats(nearness[0], nearness[1]), nearness[2]);

    lane_set vast = shape->clipped;
    if (!optics->orthographic)
        vast |= lanes_of(surface->nearest + 1 > (surface->farthest + 1) * 8) & shape->live;
    for (; vast; vast &= vast - 1)
        error[first_of(vast)] = refine_depth_plane(source, shape, first_of(vast), surface);
    set_up_slack(optics, surface, error * source->stretch);
}

#endif
