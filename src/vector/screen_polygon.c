#include "vector/screen_polygon.h"

#include <assert.h>

clv_vec3 clv_screen_project(const clv_frustum *frustum, clv_vec3 point)
{
    double inverse_depth = frustum->orthographic ? point.z : -1 / point.z;
    double scale = frustum->orthographic ? frustum->scale : frustum->scale * inverse_depth;
    return (clv_vec3){frustum->width / 2.0 + point.x * scale,
                      frustum->height / 2.0 - point.y * scale, inverse_depth};
}

clv_plane clv_screen_near_plane(const clv_frustum *frustum)
{
    return (clv_plane){{0, 0, -1}, -frustum->near_distance};
}

clv_plane clv_screen_border(const clv_frustum *frustum, int side, double margin)
{
    const clv_plane borders[] = {{{1, 0, 0}, 0},
                                 {{0, 1, 0}, 0},
                                 {{-1, 0, 0}, frustum->width},
                                 {{0, -1, 0}, frustum->height}};
    return clv_line2d_inset(borders[side], -margin);
}

clv_plane clv_screen_guard_plane(const clv_frustum *frustum, int side)
{
    double reach = (frustum->width + frustum->height) / frustum->scale, sign = side & 1 ? 1 : -1;
    return (clv_plane){
        {side < 2 ? sign : 0, side < 2 ? 0 : sign, frustum->orthographic ? 0 : -reach},
        frustum->orthographic ? reach : 0};
}

clv_plane clv_line2d(clv_vec3 from, clv_vec3 to)
{
    clv_vec3 normal = clv_normalize((clv_vec3){from.y - to.y, to.x - from.x, 0});
    return (clv_plane){normal, -clv_dot(normal, from)};
}

double clv_area2d(const clv_vec3 *corners, uint32_t count)
{
    double twice = 0;
    for (uint32_t i = 2; i < count; i++)
        twice += clv_orient2d(corners[0], corners[i - 1], corners[i]);
    return twice / 2;
}

clv_box clv_box_of_points(const clv_vec3 *corners, uint32_t count)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < count; i++)
        box = clv_box_include(box, corners[i]);
    return box;
}

// Always from the inner end, since two polygons go along a shared edge in opposite directions.
static clv_vec3 crossing(clv_vec3 inside, double in_front, clv_vec3 outside, double behind)
{
    assert(in_front > 0 && behind < 0);
    return clv_lerp(inside, outside, in_front / (in_front - behind));
}

uint32_t clv_screen_clip_corners(const clv_vec3 *corners, uint32_t count, clv_plane plane,
                                 clv_vec3 *kept, uint32_t room)
{
    uint32_t taken = 0;
    double here = count ? clv_plane_distance(plane, corners[0]) : 0;
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 from = corners[i], to = corners[i + 1 < count ? i + 1 : 0];
        double next = clv_plane_distance(plane, to);
        if (here >= 0 && taken < room)
            kept[taken++] = from;
        if (here > 0 && next < 0 && taken < room)
            kept[taken++] = crossing(from, here, to, next);
        if (here < 0 && next > 0 && taken < room)
            kept[taken++] = crossing(to, next, from, here);
        here = next;
    }
    return taken;
}

bool clv_screen_clip(clv_screen_polygon *polygon, clv_plane plane)
{
    clv_vec3 kept[CLV_SCREEN_CORNERS];
    polygon->count =
        clv_screen_clip_corners(polygon->corners, polygon->count, plane, kept, CLV_SCREEN_CORNERS);
    memcpy(polygon->corners, kept, polygon->count * sizeof *kept);
    return polygon->count >= 3;
}

bool clv_screen_clip_segment(clv_vec3 ends[2], clv_plane plane)
{
    double first = clv_plane_distance(plane, ends[0]), second = clv_plane_distance(plane, ends[1]);
    if (first > 0 && second < 0)
        ends[1] = crossing(ends[0], first, ends[1], second);
    else if (first < 0 && second > 0)
        ends[0] = crossing(ends[1], second, ends[0], first);
    return first > 0 || second > 0;
}
