#include "bsp/fragment.h"

static clv_fragment_corner crossing(const clv_fragment_polygon *piece, const double *distances,
                                    uint32_t from, uint32_t to, uint32_t edge)
{
    const clv_fragment_corner *a = &piece->corners[from], *b = &piece->corners[to];
    clv_fragment_corner corner = {
        .position = clv_edge_crossing(a->position, distances[from], b->position, distances[to]),
        .edge = edge};
    double t = distances[from] / (distances[from] - distances[to]);
    for (int i = 0; i < 3; i++)
        corner.weights[i] = a->weights[i] + t * (b->weights[i] - a->weights[i]);
    return corner;
}

void clv_fragment_polygon_clip(clv_fragment_polygon *piece, clv_plane plane, uint32_t edge)
{
    double distances[CLV_MAX_FRAGMENT_CORNERS];
    uint32_t count = piece->count;
    for (uint32_t i = 0; i < count; i++)
        distances[i] = clv_plane_distance(plane, piece->corners[i].position);
    clv_corner_run run = clv_kept_corners(distances, count);
    if (run.length == 0 || run.length == count) {
        piece->count = run.length;
        return;
    }

    clv_fragment_corner kept[CLV_MAX_FRAGMENT_CORNERS];
    uint32_t size = 0;
    for (uint32_t i = run.first; size < run.length; i = clv_next_corner(i, count))
        kept[size++] = piece->corners[i];
    if (distances[run.last] > 0)
        kept[size++] = crossing(piece, distances, run.last, clv_next_corner(run.last, count), edge);
    else
        kept[size - 1].edge = edge;
    uint32_t before = clv_previous_corner(run.first, count);
    if (distances[run.first] > 0)
        kept[size++] = crossing(piece, distances, before, run.first, piece->corners[before].edge);
    memcpy(piece->corners, kept, size * sizeof *kept);
    piece->count = size;
}

void clv_fragment_polygon_of(const clv_tree *tree, const clv_geometry *geometry, uint32_t fragment,
                             clv_fragment_polygon *piece)
{
    const clv_fragment *own = &tree->fragments[fragment];
    clv_vec3 corners[3];
    clv_triangle_corners(geometry, own->triangle, corners);
    piece->count = 3;
    for (uint32_t i = 0; i < 3; i++)
        piece->corners[i] = (clv_fragment_corner){corners[i], {i == 0, i == 1, i == 2}, i};
    for (uint32_t i = own->first_cut; i < own[1].first_cut; i++)
        clv_fragment_polygon_clip(piece, clv_kept_side(tree, tree->cuts[i]),
                                  CLV_EDGE_OF_CUT + clv_cut_plane(tree->cuts[i]));
}
