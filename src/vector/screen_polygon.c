#include "vector/screen_polygon.h"

#include "geometry/clip.h"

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

clv_plane clv_screen_far_plane(const clv_frustum *frustum)
{
    return (clv_plane){{0, 0, 1}, frustum->far_distance};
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

static bool lies_outside(const clv_vec3 *corners, uint32_t count, const clv_vec3 *border,
                         uint32_t border_count)
{
    for (uint32_t last = border_count - 1, i = 0; i < border_count; last = i++) {
        double length = fabs(border[i].x - border[last].x) + fabs(border[i].y - border[last].y);
        uint32_t k = 0;
        while (k < count && clv_orient2d(corners[k], border[last], border[i]) < 1e-3 * length)
            k++;
        if (k == count && length > 1e-9)
            return true;
    }
    return false;
}

bool clv_polygons_overlap(const clv_vec3 *a, uint32_t a_count, const clv_vec3 *b, uint32_t b_count)
{
    return !lies_outside(a, a_count, b, b_count) && !lies_outside(b, b_count, a, a_count);
}

typedef struct screen_clipper {
    const clv_vec3 *corners;
    clv_plane plane;
    clv_vec3 *kept;
    uint32_t count, room; // Of `kept`.
} screen_clipper;

static double distance_of(void *data, uint32_t corner)
{
    const screen_clipper *job = data;
    return clv_plane_distance(job->plane, job->corners[corner]);
}

static void keep_corner(void *data, clv_clip_edge edge)
{
    screen_clipper *job = data;
    if (job->count < job->room)
        job->kept[job->count++] = job->corners[edge.from];
}

static void add_crossing(void *data, clv_clip_edge edge)
{
    screen_clipper *job = data;
    if (job->count < job->room)
        job->kept[job->count++] = clv_edge_crossing_from_front(
            job->corners[edge.from], edge.from_distance, job->corners[edge.to], edge.to_distance);
}

uint32_t clv_screen_clip_corners(const clv_vec3 *corners, uint32_t count, clv_plane plane,
                                 clv_vec3 *kept, uint32_t room)
{
    screen_clipper job = {corners, plane, kept, 0, room};
    clv_clip_by_plane((clv_clip_calls){distance_of, keep_corner, add_crossing}, &job, 0, count);
    return job.count;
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
    if ((first > 0 && second < 0) || (first < 0 && second > 0))
        ends[second < 0] = clv_edge_crossing_from_front(ends[0], first, ends[1], second);
    return first > 0 || second > 0;
}
