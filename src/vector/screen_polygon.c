#include "vector/screen_polygon.h"

clv_vec3 clv_flat_project(const clv_lens *lens, clv_vec3 point)
{
    double nearness = lens->orthographic ? point.z : -1 / point.z;
    double scale = lens->orthographic ? lens->scale : lens->scale * nearness;
    return (clv_vec3){lens->width / 2.0 + point.x * scale, lens->height / 2.0 - point.y * scale,
                      nearness};
}

clv_plane clv_flat_near_plane(const clv_lens *lens)
{
    return (clv_plane){{0, 0, -1}, -lens->near_distance};
}

clv_plane clv_flat_border(const clv_lens *lens, int side, double margin)
{
    const clv_plane borders[] = {
        {{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{-1, 0, 0}, lens->width}, {{0, -1, 0}, lens->height}};
    return clv_flat_inset(borders[side], -margin);
}

clv_plane clv_flat_guard_plane(const clv_lens *lens, int side)
{
    double reach = (lens->width + lens->height) / lens->scale, sign = side & 1 ? 1 : -1;
    return (clv_plane){{side < 2 ? sign : 0, side < 2 ? 0 : sign, lens->orthographic ? 0 : -reach},
                       lens->orthographic ? reach : 0};
}

clv_plane clv_flat_line(clv_vec3 from, clv_vec3 to)
{
    clv_vec3 normal = clv_normalize((clv_vec3){from.y - to.y, to.x - from.x, 0});
    return (clv_plane){normal, -clv_dot(normal, from)};
}

double clv_flat_area(const clv_vec3 *corners, uint32_t count)
{
    double twice = 0;
    for (uint32_t i = 2; i < count; i++)
        twice += clv_flat_turn(corners[0], corners[i - 1], corners[i]);
    return twice / 2;
}

clv_box clv_flat_box(const clv_vec3 *corners, uint32_t count)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < count; i++)
        box = clv_box_include(box, corners[i]);
    return box;
}

static clv_vec3 crossing(clv_vec3 inside, double height, clv_vec3 outside, double depth)
{
    return clv_lerp(inside, outside, height / (height - depth));
}

uint32_t clv_flat_cut(const clv_vec3 *corners, uint32_t count, clv_plane plane, clv_vec3 *kept,
                      uint32_t room)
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

bool clv_flat_clip(clv_flat *polygon, clv_plane plane)
{
    clv_vec3 kept[CLV_FLAT_CORNERS];
    polygon->count = clv_flat_cut(polygon->corners, polygon->count, plane, kept, CLV_FLAT_CORNERS);
    memcpy(polygon->corners, kept, polygon->count * sizeof *kept);
    return polygon->count >= 3;
}

bool clv_flat_clip_segment(clv_vec3 ends[2], clv_plane plane)
{
    double first = clv_plane_distance(plane, ends[0]), second = clv_plane_distance(plane, ends[1]);
    if (first > 0 && second < 0)
        ends[1] = crossing(ends[0], first, ends[1], second);
    else if (first < 0 && second > 0)
        ends[0] = crossing(ends[1], second, ends[0], first);
    return first > 0 || second > 0;
}
