#include "bsp/fragment.h"

typedef struct fragment_clipper {
    const clv_fragment_corner *corners;
    const double *distances;
    uint32_t new_edge;
    clv_fragment_corner *end; // Of the result so far.
} fragment_clipper;

static double distance_of(void *data, uint32_t corner)
{
    const fragment_clipper *job = data;
    return job->distances[corner];
}

static void keep_corner(void *data, clv_clip_edge edge)
{
    fragment_clipper *job = data;
    clv_fragment_corner *corner = job->end++;
    *corner = job->corners[edge.from];
    if (edge.from_distance == 0 && edge.to_distance < 0)
        corner->edge = job->new_edge;
}

static void add_crossing(void *data, clv_clip_edge edge)
{
    fragment_clipper *job = data;
    const clv_fragment_corner *a = &job->corners[edge.from], *b = &job->corners[edge.to];
    clv_fragment_corner *corner = job->end++;
    corner->position =
        clv_edge_crossing(a->position, edge.from_distance, b->position, edge.to_distance);
    corner->edge = edge.to_distance < 0 ? job->new_edge : a->edge;
    double t = edge.from_distance / (edge.from_distance - edge.to_distance);
    for (int i = 0; i < 3; i++)
        corner->weights[i] = a->weights[i] + t * (b->weights[i] - a->weights[i]);
}

// Keeps what lies in front of `plane`, and marks the new edge with `new_edge`.
static void clip(clv_fragment_polygon *polygon, clv_plane plane, uint32_t new_edge)
{
    double distances[CLV_MAX_FRAGMENT_CORNERS];
    uint32_t count = polygon->count;
    bool is_cut = false;
    for (uint32_t i = 0; i < count; i++) {
        distances[i] = clv_plane_distance(plane, polygon->corners[i].position);
        is_cut |= distances[i] < 0;
    }
    if (!is_cut)
        return;
    clv_fragment_corner kept[CLV_MAX_FRAGMENT_CORNERS];
    fragment_clipper job = {polygon->corners, distances, new_edge, kept};
    clv_clip_by_plane((clv_clip_calls){distance_of, keep_corner, add_crossing}, &job,
                      clv_keep_one_run(distances, count), count);
    polygon->count = (uint32_t)(job.end - kept);
    memcpy(polygon->corners, kept, polygon->count * sizeof *kept);
}

void clv_fragment_polygon_of(const clv_tree *tree, const clv_geometry *geometry, uint32_t fragment,
                             clv_fragment_polygon *polygon)
{
    const clv_fragment *own = &tree->fragments[fragment];
    clv_vec3 corners[3];
    clv_triangle_corners(geometry, own->triangle, corners);
    polygon->count = 3;
    for (uint32_t i = 0; i < 3; i++)
        polygon->corners[i] = (clv_fragment_corner){corners[i], {i == 0, i == 1, i == 2}, i};
    for (uint32_t i = own->first_cut; i < own[1].first_cut; i++)
        clip(polygon, clv_kept_side(tree, tree->cuts[i]),
             CLV_EDGE_OF_CUT + clv_cut_plane(tree->cuts[i]));
}
