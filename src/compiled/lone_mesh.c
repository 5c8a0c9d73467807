#include "compiled/lone_mesh.h"

#include <assert.h>

const clv_merged_mesh *clv_lone_mesh_init(clv_lone_mesh *lone, const clv_mesh *mesh)
{
    const clv_clusters *clusters = &mesh->clusters;
    assert(mesh->dynamic && clusters->node_count);
    lone->part = (clv_part){0, mesh->geometry.triangle_count, 0};
    lone->source = (clv_part_source){mesh, clv_affine_identity()};
    lone->merged =
        (clv_merged_mesh){.origin = mesh->origin,
                          .bounds = clusters->nodes->box,
                          .scales = clv_single_scale(clv_box_widen(clusters->nodes->box)),
                          .geometry = mesh->geometry,
                          .input_edges = mesh->input_edges,
                          .parts = &lone->part,
                          .sources = &lone->source,
                          .clusters = clusters->nodes,
                          .clustered = clusters->order,
                          .clustered_triangles = clusters->triangles,
                          .part_count = 1,
                          .cluster_count = clusters->node_count};
    return &lone->merged;
}
