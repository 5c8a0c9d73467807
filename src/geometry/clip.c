#include "geometry/clip.h"

uint32_t clv_clip_polygon(const clv_vec3 *corners, uint32_t count, clv_plane plane, clv_vec3 *kept)
{
    double distances[3 + CLV_MAX_CUTS];
    for (uint32_t i = 0; i < count; i++)
        distances[i] = clv_plane_distance(plane, corners[i]);
    clv_corner_run run = clv_kept_corners(distances, count);
    uint32_t size = 0;
    for (uint32_t i = run.first; size < run.length; i = clv_next_corner(i, count))
        kept[size++] = corners[i];
    if (size == 0 || size == count)
        return size;
    uint32_t after = clv_next_corner(run.last, count);
    uint32_t before = clv_previous_corner(run.first, count);
    if (distances[run.last] > 0)
        kept[size++] = clv_edge_crossing(corners[run.last], distances[run.last], corners[after],
                                         distances[after]);
    if (distances[run.first] > 0)
        kept[size++] = clv_edge_crossing(corners[before], distances[before], corners[run.first],
                                         distances[run.first]);
    return size;
}
