#include "import/map/winding.h"

static int side_of(clv_vec3 point, clv_plane plane, double epsilon)
{
    double distance = clv_plane_distance(plane, point);
    return distance > epsilon ? CLV_IN_FRONT : distance < -epsilon ? CLV_BEHIND : 0;
}

int clv_winding_sides(clv_winding winding, clv_plane plane, double epsilon)
{
    int sides = 0;
    for (uint32_t i = 0; i < winding.count; i++)
        sides |= side_of(winding.corners[i], plane, epsilon);
    return sides;
}

clv_box clv_winding_box(clv_winding winding)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < winding.count; i++)
        box = clv_box_include(box, winding.corners[i]);
    return box;
}

clv_vec3 clv_winding_area(clv_winding winding)
{
    clv_vec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < winding.count; i++)
        sum = clv_add(sum, clv_cross(clv_sub(winding.corners[i - 1], winding.corners[0]),
                                     clv_sub(winding.corners[i], winding.corners[0])));
    return sum;
}

bool clv_winding_append(clv_context *context, clv_winding winding, clv_points *points)
{
    for (uint32_t i = 0; i < winding.count; i++)
        if (!clv_array_push(context, points, winding.corners[i]))
            return false;
    return true;
}

typedef struct winding_clipper {
    clv_context *context;
    const clv_vec3 *corners;
    clv_plane plane;
    double epsilon;
    clv_points *points;
    bool ok;
} winding_clipper;

static double distance_behind(void *data, uint32_t corner)
{
    const winding_clipper *job = data;
    double distance = clv_plane_distance(job->plane, job->corners[corner]);
    return fabs(distance) > job->epsilon ? -distance : 0;
}

static void keep_corner(void *data, clv_clip_edge edge)
{
    winding_clipper *job = data;
    job->ok &= clv_array_push(job->context, job->points, job->corners[edge.from]);
}

static void add_crossing(void *data, clv_clip_edge edge)
{
    winding_clipper *job = data;
    clv_vec3 point = clv_edge_crossing(job->corners[edge.from], edge.from_distance,
                                       job->corners[edge.to], edge.to_distance);
    // Most planes face along an axis, and those leave no doubt about that coordinate.
    clv_vec3 normal = job->plane.normal;
    if (normal.y == 0 && normal.z == 0)
        point.x = -job->plane.offset * normal.x;
    if (normal.x == 0 && normal.z == 0)
        point.y = -job->plane.offset * normal.y;
    if (normal.x == 0 && normal.y == 0)
        point.z = -job->plane.offset * normal.z;
    job->ok &= clv_array_push(job->context, job->points, point);
}

bool clv_winding_clip(clv_context *context, clv_winding winding, clv_plane plane, double epsilon,
                      clv_points *points)
{
    winding_clipper job = {context, winding.corners, plane, epsilon, points, true};
    clv_clip_by_plane((clv_clip_calls){distance_behind, keep_corner, add_crossing}, &job, 0,
                      winding.count);
    return job.ok;
}
