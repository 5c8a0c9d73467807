// The walk through a hierarchy of clusters, for the sorts that need no tree.
#include "traverse/batch.h"

static double centre_z(const clv_placement *placement, const clv_cluster *cluster)
{
    return clv_dot(clv_affine_row(&placement->to_view, 2),
                   clv_add(clv_widen(cluster->box.min), clv_widen(cluster->box.max)));
}

// The nearer child goes first, so that it may hide the other.
void clv_walk_clusters(clv_walker *walker)
{
    const clv_placement *placement = clv_walker_placement(walker);
    const clv_body *body = placement->body;
    const clv_box_list boxes = {body->clusters, sizeof *body->clusters, body->cluster_count};
    uint32_t stack[CLV_CLUSTER_DEPTH + 1] = {walker->step->first};
    for (size_t depth = 1; depth > 0; walker->nodes++) {
        uint32_t index = stack[--depth];
        const clv_cluster *cluster = &body->clusters[index];
        clv_rect rect = walker->tile_rect;
        float inverse_depth;
        if (!clv_walker_sees(walker, boxes, index, &rect, &inverse_depth))
            continue;
        if (cluster->count <= CLV_CLUSTER_TRIANGLES) {
            uint32_t first = cluster->first, end = first + cluster->count;
            clv_prefetch(body->clustered_triangles + first, body->clustered_triangles + end);
            rect = clv_rect_overlap(rect, walker->rect);
            if (!clv_rect_is_empty(rect))
                clv_walker_add_range(walker, first, end, false, rect, 0);
            continue;
        }
        uint32_t children[2] = {index + 1, cluster->second_child};
        bool second_nearer = centre_z(placement, &body->clusters[children[1]]) >
                             centre_z(placement, &body->clusters[children[0]]);
        stack[depth++] = children[!second_nearer];
        stack[depth++] = children[second_nearer];
    }
}
