// A deforming mesh keeps its hierarchy and only refits the boxes, until they have grown so loose
// that a new one pays (Lauterbach, Yoon, Tuft and Manocha, "RT-DEFORM", 2006). No picture depends
// on the hierarchy, and so none on what the mesh was before.
#include "scene/dynamic.h"

#include "base/float4.h"
#include "base/pool.h"

#include <assert.h>

enum { NODES_A_JOB = 512 }; // A mesh of up to about 10,000 triangles is one job.

// Boxes ------------------------------------------------------------------------------------------

// With an unused fourth lane.
static inline clv_float4 load_point(const clv_vec3f *position)
{
    clv_float4 loaded;
    memcpy(&loaded, position, sizeof loaded); // Positions have an entry to spare.
    return loaded;
}

static inline clv_boxf box_of_triangles(const clv_vec3f *positions, const clv_triangle *triangles,
                                        uint32_t count)
{
    clv_float4 low = load_point(&positions[triangles->corners[0]]), high = low;
    for (const clv_triangle *at = triangles; at < triangles + count; at++) {
        clv_float4 a = load_point(&positions[at->corners[0]]),
                   b = load_point(&positions[at->corners[1]]),
                   c = load_point(&positions[at->corners[2]]);
        low = clv_min4(clv_min4(clv_min4(a, b), c), low);
        high = clv_max4(clv_max4(clv_max4(a, b), c), high);
    }
    return (clv_boxf){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

typedef struct refitting {
    clv_mesh *mesh;
    bool copies_triangles;
} refitting;

static void refit_leaves(void *data, size_t index, int worker)
{
    (void)worker;
    const refitting *job = data;
    const clv_geometry *geometry = &job->mesh->geometry;
    const clv_clusters *clusters = &job->mesh->clusters;
    size_t first = index * NODES_A_JOB, end = CLV_MIN(first + NODES_A_JOB, clusters->node_count);
    for (clv_bvh_node *node = clusters->nodes + first; node < clusters->nodes + end; node++) {
        if (node->count > CLV_CLUSTER_TRIANGLES)
            continue;
        for (uint32_t i = node->first; job->copies_triangles && i < node->first + node->count; i++)
            clusters->triangles[i] = geometry->triangles[clusters->order[i]];
        node->box =
            box_of_triangles(geometry->positions, clusters->triangles + node->first, node->count);
    }
}

static void refit(clv_context *context, clv_mesh *mesh, bool copies_triangles)
{
    clv_bvh_node *nodes = mesh->clusters.nodes;
    size_t count = mesh->clusters.node_count, jobs = (count + NODES_A_JOB - 1) / NODES_A_JOB;
    refitting job = {mesh, copies_triangles};
    if (jobs == 1)
        refit_leaves(&job, 0, 0);
    else
        clv_parallel_for(context, jobs, refit_leaves, &job);
    for (size_t i = count; i-- > 0;)
        if (nodes[i].count > CLV_CLUSTER_TRIANGLES)
            nodes[i].box = clv_boxf_union(nodes[i + 1].box, nodes[nodes[i].second_child].box);
}

void clv_mesh_refit(clv_context *context, clv_mesh *mesh)
{
    if (!mesh->clusters.node_count) {
        clv_mesh_measure(mesh);
        return;
    }
    refit(context, mesh, false);
    clv_box box = clv_box_widen(mesh->clusters.nodes->box);
    mesh->bounds = (clv_box){clv_add(box.min, mesh->origin), clv_add(box.max, mesh->origin)};
}

// Hierarchies ------------------------------------------------------------------------------------

static double squared_diagonal(clv_boxf box)
{
    clv_vec3 size = clv_sub(clv_widen(box.max), clv_widen(box.min));
    return clv_dot(size, size);
}

// How many times over the leaves would cover the whole mesh in a picture, roughly.
static double looseness_of(const clv_clusters *clusters)
{
    double sum = 0, whole = squared_diagonal(clusters->nodes->box);
    for (uint32_t i = 0; i < clusters->node_count; i++)
        if (clusters->nodes[i].count <= CLV_CLUSTER_TRIANGLES)
            sum += squared_diagonal(clusters->nodes[i].box);
    return whole > 0 ? sum / whole : 0;
}

static bool build_clusters(clv_context *context, clv_mesh *mesh)
{
    const clv_geometry *geometry = &mesh->geometry;
    clv_clusters *clusters = &mesh->clusters;
    clv_boxf *boxes = clv_alloc(context, geometry->triangle_count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < geometry->triangle_count; i++)
        boxes[i] = box_of_triangles(geometry->positions, &geometry->triangles[i], 1);
    clv_bvh bvh;
    bool built =
        clv_bvh_build(context, boxes, geometry->triangle_count, CLV_CLUSTER_TRIANGLES, &bvh);
    clv_free(context, boxes);
    clv_free(context, clusters->nodes);
    clv_free(context, clusters->order);
    clusters->nodes = bvh.nodes.items;
    clusters->node_count = (uint32_t)bvh.nodes.count;
    clusters->order = bvh.order;
    if (!built)
        return false;
    for (uint32_t i = 0; i < geometry->triangle_count; i++)
        clusters->triangles[i] = geometry->triangles[clusters->order[i]];
    clusters->first_looseness = (float)looseness_of(clusters);
    return true;
}

// Any hierarchy over as many triangles is sound, once it is refitted.
static bool inherit_clusters(clv_context *context, clv_mesh *mesh, const clv_clusters *earlier)
{
    clv_clusters *clusters = &mesh->clusters;
    clusters->node_count = earlier->node_count;
    clusters->first_looseness = earlier->first_looseness;
    clusters->nodes =
        clv_alloc_copy(context, earlier->nodes, earlier->node_count, sizeof *earlier->nodes);
    clusters->order = clv_alloc_copy(context, earlier->order, mesh->geometry.triangle_count,
                                     sizeof *earlier->order);
    if (!clusters->nodes || !clusters->order)
        return false;
    refit(context, mesh, true);
    return looseness_of(clusters) <= 2.0 * clusters->first_looseness ||
           build_clusters(context, mesh);
}

bool clv_mesh_make_dynamic(clv_context *context, clv_mesh *mesh, const clv_mesh *earlier)
{
    uint32_t count = mesh->geometry.triangle_count;
    mesh->dynamic = true;
    mesh->close_junctions = false;
    if (!count)
        return true;
    mesh->clusters.triangles = clv_alloc(context, count, sizeof *mesh->clusters.triangles);
    if (!mesh->clusters.triangles)
        return false;
    return earlier && earlier->geometry.triangle_count == count
               ? inherit_clusters(context, mesh, &earlier->clusters)
               : build_clusters(context, mesh);
}

// Poses ------------------------------------------------------------------------------------------

static void free_posed(clv_context *context, void *object)
{
    const clv_mesh *posed = object;
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (posed->geometry.attributes[attribute] != posed->base->geometry.attributes[attribute])
            clv_free(context, posed->geometry.attributes[attribute]);
    clv_free(context, posed->clusters.nodes);
    clv_release(posed->base);
}

clv_mesh *clv_mesh_create_posed(clv_context *context, const clv_mesh *base, clv_attribute_set own)
{
    assert(base->dynamic);
    clv_mesh *posed = clv_shared_create(context, sizeof *posed, free_posed);
    if (!posed)
        return NULL;
    const size_t head = sizeof posed->shared;
    memcpy((char *)posed + head, (const char *)base + head, sizeof *posed - head);
    posed->base = clv_retain(base);
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (own & clv_attribute_bit(attribute))
            posed->geometry.attributes[attribute] = NULL;
    const clv_clusters *shared = &base->clusters;
    posed->clusters.nodes = NULL;
    if ((!shared->nodes ||
         (posed->clusters.nodes =
              clv_alloc_copy(context, shared->nodes, shared->node_count, sizeof *shared->nodes))) &&
        clv_vertices_resize(context, posed->geometry.attributes, own, base->geometry.vertex_count))
        return posed;
    clv_release(posed);
    return NULL;
}
