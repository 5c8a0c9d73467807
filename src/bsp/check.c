// The half of the validator that looks at geometry. It works from the finished tree alone, and
// shares none of the builder's decisions.
#include "bsp/check.h"

#include "base/error.h"
#include "base/memory.h"
#include "bsp/fragment.h"
#include "bsp/path.h"

// How far the fragments of one triangle have been seen to make it up.
typedef struct tally {
    uint32_t latest; // Its fragment that was seen last, plus 1.
    uint32_t open;   // The cuts of that fragment whose back side is still to come.
} tally;

typedef struct checker {
    clv_context *context;
    const clv_tree *tree;
    const clv_geometry *geometry;
    clv_tree_path path;
    uint32_t bounds[CLV_MAX_TREE_DEPTH + 1]; // By depth, the innermost bound that holds the node.
    double widest; // The greatest tolerance among the node's own fragments.
    tally *tallies;
    CLV_ARRAY(clv_vec3) leaf_corners;
    clv_error *error;
} checker;

// The fragments of a triangle come in depth-first order of its cuts. So each must take the last
// front side of the one before, turned to the back, and go on from there by front sides alone. If
// none is left open at the end, they cover the triangle once, exactly.
static bool continues_triangle(const checker *job, uint32_t index)
{
    const clv_fragment *fragments = job->tree->fragments, *own = &fragments[index];
    const clv_cut *cuts = job->tree->cuts + own->first_cut;
    uint32_t count = own[1].first_cut - own->first_cut, shared = 0;
    tally *state = &job->tallies[own->triangle];
    if (state->latest) {
        const clv_cut *earlier = job->tree->cuts + fragments[state->latest - 1].first_cut;
        shared = state->open;
        if (!shared || shared > count || cuts[shared - 1] != (earlier[shared - 1] | 1) ||
            memcmp(cuts, earlier, (shared - 1) * sizeof *cuts) != 0)
            return false;
    }
    *state = (tally){index + 1, 0};
    for (uint32_t i = 0; i < count; i++)
        if (!clv_cut_keeps_back(cuts[i]))
            state->open = i + 1;
        else if (i >= shared)
            return false;
    return true;
}

static bool lies_in_front(const clv_fragment_polygon *piece, clv_plane plane, double slack)
{
    for (uint32_t i = 0; i < piece->count; i++)
        if (!(clv_plane_distance(plane, piece->corners[i].position) >= -slack))
            return false;
    return true;
}

static bool lies_in_box(const clv_fragment_polygon *piece, clv_boxf box, double slack)
{
    clv_vec3 margin = {slack, slack, slack};
    clv_box loose = {clv_sub(clv_widen(box.min), margin), clv_add(clv_widen(box.max), margin)};
    for (uint32_t i = 0; i < piece->count; i++)
        if (!clv_box_holds(loose,
                           (clv_box){piece->corners[i].position, piece->corners[i].position}))
            return false;
    return true;
}

static double tolerance_of(const checker *job, uint32_t fragment)
{
    clv_vec3 corners[3];
    clv_triangle_corners(job->geometry, job->tree->fragments[fragment].triangle, corners);
    return clv_tolerance_in(job->tree, corners);
}

static bool is_boxed(const checker *job, const clv_fragment_polygon *piece, uint32_t index)
{
    const clv_tree *tree = job->tree;
    const clv_tree_bound *bound = &tree->bounds[job->bounds[job->path.depth]];
    double rounding = tolerance_of(job, index) / 1000;
    uint32_t run =
        (index - tree->nodes[job->path.subtree.first].first_fragment) / CLV_CHUNK_FRAGMENTS;
    return lies_in_box(piece, bound->box, rounding) &&
           (!clv_subtree_is_large(tree, job->path.subtree) ||
            lies_in_box(piece, tree->runs[bound->first_run + run], rounding));
}

static bool check_in_plane(const checker *job, const clv_fragment_polygon *piece, uint32_t index)
{
    const clv_tree *tree = job->tree;
    const clv_tree_node *node = &tree->nodes[job->path.subtree.first];
    clv_plane plane =
        clv_kept_side(tree, clv_cut_make(node->plane, index >= node->first_back_facing));
    if (!lies_in_front(piece, plane, job->widest) ||
        !lies_in_front(piece, clv_plane_flip(plane), job->widest))
        return clv_fail_node(job->error, &job->path, "fragment %u is not in its plane", index);
    clv_vec3 corners[3];
    clv_triangle_corners(job->geometry, tree->fragments[index].triangle, corners);
    return clv_dot(clv_area_normal(corners), plane.normal) > 0 ||
           clv_fail_node(job->error, &job->path, "fragment %u is in the wrong sublist", index);
}

static bool check_fragment(checker *job, uint32_t index)
{
    const clv_tree *tree = job->tree;
    const clv_tree_path *path = &job->path;
    if (!continues_triangle(job, index))
        return clv_fail_node(job->error, path,
                             "fragment %u leaves a gap in triangle %u, or covers part of it again",
                             index, tree->fragments[index].triangle);
    clv_fragment_polygon piece;
    clv_fragment_polygon_of(tree, job->geometry, index, &piece);
    double tolerance = tolerance_of(job, index);
    for (uint32_t i = 0; i < path->depth; i++)
        if (!lies_in_front(&piece, clv_kept_side(tree, path->sides[i]), tolerance))
            return clv_fail_node(job->error, path, "fragment %u is on the wrong side of node %u",
                                 index, path->ancestors[i].first);
    if (!is_boxed(job, &piece, index))
        return clv_fail_node(job->error, path, "fragment %u sticks out of its box", index);

    const clv_tree_node *node = &tree->nodes[path->subtree.first];
    for (uint32_t i = 0; node->plane == CLV_CONVEX_LEAF && i < piece.count; i++)
        if (!clv_array_push(job->context, &job->leaf_corners, piece.corners[i].position))
            return clv_fail_memory(job->error);
    return clv_tree_is_leaf(node) || check_in_plane(job, &piece, index);
}

static bool check_convex(const checker *job, const clv_tree_node *node)
{
    const clv_tree *tree = job->tree;
    // The builder rounds the planes that it tests convexity with, and this file does not.
    double slack = job->widest + CLV_MIN(job->widest, tree->scales.epsilon / 2.0);
    for (uint32_t i = node->first_fragment; i < node[1].first_fragment; i++) {
        clv_vec3 corners[3];
        clv_triangle_corners(job->geometry, tree->fragments[i].triangle, corners);
        if (clv_is_needle(corners, clv_tolerance_in(tree, corners)))
            continue;
        clv_vec3 outward = clv_scale(clv_normalize(clv_area_normal(corners)),
                                     i < node->first_back_facing ? 1 : -1);
        for (size_t k = 0; k < job->leaf_corners.count; k++)
            if (clv_dot(outward, clv_sub(job->leaf_corners.items[k], corners[0])) > slack)
                return clv_fail_node(job->error, &job->path,
                                     "the leaf is not convex at fragment %u", i);
    }
    return true;
}

static bool find_bound(checker *job)
{
    const clv_tree_path *path = &job->path;
    if (path->depth == 0)
        return true;
    const clv_tree_bound *bounds = job->tree->bounds;
    uint32_t outer = job->bounds[path->depth - 1], own = outer;
    if (clv_subtree_is_large(job->tree, path->ancestors[path->depth - 1]))
        own = clv_cut_keeps_back(path->sides[path->depth - 1]) ? bounds[outer].back : outer + 1;
    job->bounds[path->depth] = own;
    return (own < job->tree->bound_count &&
            clv_box_holds(clv_box_widen(bounds[outer].box), clv_box_widen(bounds[own].box))) ||
           clv_fail_node(job->error, path, "bound %u is not within its parent's", own);
}

static bool check_nodes(checker *job)
{
    while (clv_tree_path_next(&job->path, job->tree)) {
        const clv_tree_node *node = &job->tree->nodes[job->path.subtree.first];
        job->leaf_corners.count = 0;
        job->widest = 0;
        for (uint32_t i = node->first_fragment; i < node[1].first_fragment; i++)
            job->widest = fmax(job->widest, tolerance_of(job, i));
        if (!find_bound(job))
            return false;
        for (uint32_t i = node->first_fragment; i < node[1].first_fragment; i++)
            if (!check_fragment(job, i))
                return false;
        if (node->plane == CLV_CONVEX_LEAF && !check_convex(job, node))
            return false;
    }
    return true;
}

static bool check_triangles_are_whole(const checker *job)
{
    for (uint32_t i = 0; i < job->geometry->triangle_count; i++) {
        clv_vec3 corners[3];
        clv_triangle_corners(job->geometry, i, corners);
        if (job->tallies[i].latest ? job->tallies[i].open : !clv_is_collapsed(corners))
            return clv_fail(job->error, CLV_ERROR_FORMAT, "triangle %u lacks a fragment", i);
    }
    return true;
}

bool clv_tree_check(clv_context *context, const clv_tree *tree, const clv_geometry *geometry,
                    clv_error *error)
{
    uint32_t depth;
    if (!clv_tree_check_links(tree, geometry->triangle_count, &depth, error))
        return false;
    if (depth != tree->depth)
        return clv_fail(error, CLV_ERROR_FORMAT, "the depth is %u, not %u", depth, tree->depth);
    checker job = {.context = context, .tree = tree, .geometry = geometry, .error = error};
    job.tallies = clv_alloc_zero(context, geometry->triangle_count, sizeof *job.tallies);
    bool ok = (job.tallies || clv_fail_memory(error)) && check_nodes(&job) &&
              check_triangles_are_whole(&job);
    clv_free(context, job.tallies);
    clv_array_free(context, &job.leaf_corners);
    return ok;
}
