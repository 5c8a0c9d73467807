#include "geometry/clip.h"

#include <assert.h>

uint32_t clv_keep_one_run(double *distances, uint32_t count)
{
    uint32_t first = 0;
    for (uint32_t i = 1; i < count; i++)
        first = distances[i] > distances[first] ? i : first;
    uint32_t length = 1, after = clv_next_corner(first, count);
    for (; length < count && distances[after] >= 0; length++)
        after = clv_next_corner(after, count);
    for (; length < count && distances[(first ? first : count) - 1] >= 0; length++)
        first = (first ? first : count) - 1;
    for (; length < count; length++, after = clv_next_corner(after, count))
        distances[after] = distances[after] < 0 ? distances[after] : -1;
    return first;
}

typedef struct point_clipper {
    const clv_vec3 *corners;
    const double *distances;
    clv_vec3 *end; // Of the result so far.
} point_clipper;

static double distance_of(void *data, uint32_t corner)
{
    const point_clipper *job = data;
    return job->distances[corner];
}

static void keep_corner(void *data, clv_clip_edge edge)
{
    point_clipper *job = data;
    *job->end++ = job->corners[edge.from];
}

static void add_crossing(void *data, clv_clip_edge edge)
{
    point_clipper *job = data;
    *job->end++ = clv_edge_crossing(job->corners[edge.from], edge.from_distance,
                                    job->corners[edge.to], edge.to_distance);
}

uint32_t clv_clip_polygon(const clv_vec3 *corners, uint32_t count, clv_plane plane, clv_vec3 *kept)
{
    assert(count <= CLV_MAX_FRAGMENT_CORNERS);
    double distances[CLV_MAX_FRAGMENT_CORNERS];
    for (uint32_t i = 0; i < count; i++)
        distances[i] = clv_plane_distance(plane, corners[i]);
    point_clipper job = {corners, distances, kept};
    clv_clip_by_plane((clv_clip_calls){distance_of, keep_corner, add_crossing}, &job,
                      clv_keep_one_run(distances, count), count);
    return (uint32_t)(job.end - kept);
}
