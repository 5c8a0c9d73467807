#include "compiled/cluster.h"

static clv_boxf join_boxes(clv_boxf a, clv_boxf b)
{
    clv_box both = clv_box_union(clv_box_widen(a), clv_box_widen(b));
    return (clv_boxf){clv_narrow(both.min), clv_narrow(both.max)};
}

static clv_boxf box_of_triangle(const clv_geometry *geometry, uint32_t triangle)
{
    const uint32_t *corners = geometry->triangles[triangle].corners;
    clv_vec3f a = geometry->positions[corners[0]], b = geometry->positions[corners[1]],
              c = geometry->positions[corners[2]];
    return join_boxes(join_boxes((clv_boxf){a, a}, (clv_boxf){b, b}), (clv_boxf){c, c});
}

static bool cluster_parts(clv_bvh *clustering, clv_merged_mesh *merged)
{
    clv_box bounds = clv_box_empty();
    for (uint32_t i = 0; i < merged->part_count; i++) {
        clv_part *part = &merged->parts[i];
        part->root_cluster = (uint32_t)clustering->nodes.count;
        if (!clv_bvh_add_range(clustering, part->first_triangle, part->triangle_count))
            return false;
        if (part->root_cluster < clustering->nodes.count)
            bounds = clv_box_union(bounds,
                                   clv_box_widen(clustering->nodes.items[part->root_cluster].box));
    }
    merged->bounds = clv_box_narrow(bounds);
    return true;
}

bool clv_cluster_parts(clv_context *context, clv_merged_mesh *merged)
{
    uint32_t count = merged->geometry.triangle_count;
    clv_boxf *boxes = clv_alloc(context, count, sizeof *boxes);
    merged->clustered = clv_alloc(context, count, sizeof *merged->clustered);
    for (uint32_t i = 0; boxes && i < count; i++)
        boxes[i] = box_of_triangle(&merged->geometry, i);
    clv_bvh clustering = {context, boxes, merged->clustered, CLV_CLUSTER_TRIANGLES, {0}};
    bool done = boxes && merged->clustered && cluster_parts(&clustering, merged);
    merged->clusters = clustering.nodes.items;
    merged->cluster_count = (uint32_t)clustering.nodes.count;
    clv_free(context, boxes);
    return done;
}
