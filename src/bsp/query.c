// The walk that takes a tracer through a tree, near side first. It tries whole triangles, so the
// cuts play no part and no ray can slip through one.
#include "bsp/ray_query.h"

typedef struct visit {
    clv_subtree subtree;
    uint32_t bound; // CLV_NONE within a small subtree.
    clv_ray_interval stretch;
} visit;

static void try_fragments(clv_ray_query *tracer, const clv_tree *tree, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        clv_ray_query_triangle(tracer, tree->fragments[i].triangle);
}

// `bound` is NULL unless the node's fragments are boxed in runs.
static void try_node(clv_ray_query *tracer, const clv_tree *tree, const clv_tree_node *node,
                     const clv_tree_bound *bound, clv_ray_interval stretch)
{
    uint32_t first = node->first_fragment, end = node[1].first_fragment;
    if (!bound) {
        try_fragments(tracer, tree, first, end);
        return;
    }
    for (uint32_t run = bound->first_run; first < end; first += CLV_CHUNK_FRAGMENTS, run++)
        if (clv_ray_query_needs(tracer, clv_ray_query_box(tracer, &tree->runs[run], stretch)))
            try_fragments(tracer, tree, first, CLV_MIN(first + CLV_CHUNK_FRAGMENTS, end));
}

// How far past a plane the tracer's centre can be while it touches what is on the near side.
static double margin_of(const clv_ray_query *tracer, clv_plane plane)
{
    double stretch = tracer->placement && tracer->radius > 0
                         ? clv_length(clv_plane_pull_back(&tracer->inverse, plane).normal)
                         : 1;
    return tracer->radius * stretch + 2.0 * tracer->scales->epsilon;
}

// Tries a node's own fragments, and pushes the children that the tracer reaches.
static visit *enter(clv_ray_query *tracer, const clv_tree *tree, visit at, visit *top)
{
    const clv_tree_node *node = &tree->nodes[at.subtree.first];
    const clv_tree_bound *bound =
        clv_subtree_is_large(tree, at.subtree) ? &tree->bounds[at.bound] : NULL;
    if (clv_tree_is_leaf(node)) {
        try_node(tracer, tree, node, bound, at.stretch);
        return top;
    }
    clv_plane plane = clv_plane_widen(tree->planes[node->plane]);
    double start = clv_plane_distance(plane, tracer->origin), margin = margin_of(tracer, plane);
    double rate = clv_dot(plane.normal, tracer->direction);
    visit children[2] = {{clv_subtree_child(tree, at.subtree, false),
                          bound ? at.bound + 1 : CLV_NONE,
                          clv_ray_interval_where(at.stretch, margin + start, rate)},
                         {clv_subtree_child(tree, at.subtree, true), bound ? bound->back : CLV_NONE,
                          clv_ray_interval_where(at.stretch, margin - start, -rate)}};
    clv_ray_interval both = {CLV_MAX(children[0].stretch.start, children[1].stretch.start),
                             CLV_MIN(children[0].stretch.end, children[1].stretch.end)};
    if (clv_ray_query_needs(tracer, both))
        try_node(tracer, tree, node, bound, both);
    for (int i = 0; i < 2; i++) {
        const visit *child = &children[i ^ (rate < 0)];
        if (!clv_subtree_is_empty(child->subtree) && clv_ray_query_needs(tracer, child->stretch))
            *top++ = *child;
    }
    return top;
}

void clv_ray_query_tree(clv_ray_query *tracer, const clv_tree *tree, bool any)
{
    visit stack[CLV_MAX_TREE_DEPTH + 1], *top = stack;
    if (tree->node_count)
        *top++ = (visit){{0, tree->node_count}, 0, {tracer->ray->start, tracer->end}};
    while (top > stack && !(any && tracer->found)) {
        visit at = *--top;
        if (at.bound != CLV_NONE)
            at.stretch = clv_ray_query_box(tracer, &tree->bounds[at.bound].box, at.stretch);
        if (clv_ray_query_needs(tracer, at.stretch))
            top = enter(tracer, tree, at, top);
    }
}

bool clv_tree_sweep(const clv_tree *tree, const clv_geometry *geometry, const clv_affine *placement,
                    const clv_ray_segment *ray, double radius, clv_triangle_hit *hit)
{
    clv_ray_query tracer;
    if (clv_ray_query_start(&tracer, geometry, &tree->scales, placement, ray, radius))
        clv_ray_query_tree(&tracer, tree, false);
    *hit = tracer.hit;
    return tracer.found;
}

bool clv_tree_cast(const clv_tree *tree, const clv_geometry *geometry, const clv_ray_segment *ray,
                   clv_triangle_hit *hit)
{
    return clv_tree_sweep(tree, geometry, NULL, ray, 0, hit);
}

bool clv_tree_blocks(const clv_tree *tree, const clv_geometry *geometry, const clv_ray_segment *ray)
{
    clv_ray_query tracer;
    if (clv_ray_query_start(&tracer, geometry, &tree->scales, NULL, ray, 0))
        clv_ray_query_tree(&tracer, tree, true);
    return tracer.found;
}
