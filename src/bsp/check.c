#include "bsp/check.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "bsp/fragment.h"

#define fail_node(error, path, fault, ...)                                                         \
    clv_fail(error, CLV_ERROR_FORMAT, "node %u: " fault, (path)->subtree.first, __VA_ARGS__)

// Going through a tree's nodes as they are stored, knowing the ancestors of each.
// Starts zeroed.
typedef struct tree_path {
    clv_subtree subtree; // Of the current node.
    uint32_t depth;      // The number of its ancestors.
    // For each ancestor, from the root down: its subtree, and its side that holds the node.
    clv_subtree ancestors[CLV_MAX_TREE_DEPTH];
    clv_cut sides[CLV_MAX_TREE_DEPTH];
} tree_path;

// Moves to the next node, or is false after the last. It reads only nodes that it has passed, so
// the caller can check each of them first. A node with children must have a depth below
// CLV_MAX_TREE_DEPTH.
static inline bool next_node(tree_path *path, const clv_tree *tree)
{
    if (path->subtree.end == 0) {
        path->subtree.end = tree->node_count;
        return tree->node_count > 0;
    }
    uint32_t next = path->subtree.first + 1;
    path->ancestors[path->depth++] = path->subtree;
    while (path->depth > 0 && path->ancestors[path->depth - 1].end == next)
        path->depth--;
    if (path->depth == 0)
        return false;
    clv_subtree parent = path->ancestors[path->depth - 1];
    bool is_back = next == tree->nodes[parent.first].back;
    path->subtree = clv_subtree_child(tree, parent, is_back);
    path->sides[path->depth - 1] = clv_cut_make(tree->nodes[parent.first].plane, is_back);
    return true;
}

// The half of the validator that needs no geometry. It trusts nothing but the arrays' lengths.

// The sides rise from the root down. This binary search has no branch to mispredict.
static inline bool has_side(const tree_path *path, clv_cut side)
{
    const clv_cut *at = path->sides;
    for (uint32_t count = path->depth; count > 1; count -= count / 2)
        at += at[count / 2] <= side ? count / 2 : 0;
    return path->depth > 0 && *at == side;
}

static bool check_cuts(const clv_tree *tree, const tree_path *path, uint32_t index,
                       clv_error *error)
{
    uint32_t first = tree->fragments[index].first_cut, end = tree->fragments[index + 1].first_cut;
    if (end < first || end > tree->cut_count || end - first > CLV_MAX_CUTS)
        return fail_node(error, path, "fragment %u has cuts %u to %u, of %u", index, first, end,
                         tree->cut_count);
    for (uint32_t i = first; i < end; i++)
        if (!has_side(path, tree->cuts[i]) || (i > first && tree->cuts[i] <= tree->cuts[i - 1]))
            return fail_node(error, path, "fragment %u has a cut that no ancestor made", index);
    return true;
}

static bool check_fragments(const clv_tree *tree, const tree_path *path, uint32_t triangle_count,
                            clv_error *error)
{
    const clv_tree_node *node = &tree->nodes[path->subtree.first];
    uint32_t first = node->first_fragment, middle = node->first_back_facing;
    uint32_t end = node[1].first_fragment;
    bool is_bare = first == end && path->subtree.end == path->subtree.first + 1;
    if (middle < first || end < middle || end > tree->fragment_count || is_bare ||
        (node->plane == CLV_UNSORTED_LEAF && middle != end))
        return fail_node(error, path, "its sublists are fragments %u to %u and on to %u, of %u",
                         first, middle, end, tree->fragment_count);
    for (uint32_t i = first; i < end; i++) {
        uint32_t triangle = tree->fragments[i].triangle;
        if (triangle >= triangle_count)
            return fail_node(error, path, "fragment %u is of triangle %u, but there are %u", i,
                             triangle, triangle_count);
        if (i != first && i != middle && triangle <= tree->fragments[i - 1].triangle)
            return fail_node(error, path, "fragment %u is out of input order", i);
        if (!check_cuts(tree, path, i, error))
            return false;
    }
    return true;
}

static inline bool check_nesting(const clv_tree *tree, const tree_path *path, clv_error *error)
{
    clv_subtree subtree = path->subtree;
    const clv_tree_node *node = &tree->nodes[subtree.first];
    if (path->depth == CLV_MAX_TREE_DEPTH)
        return fail_node(error, path, "it is deeper than the limit of %d", CLV_MAX_TREE_DEPTH);
    if (node->back <= subtree.first || node->back > subtree.end)
        return fail_node(error, path, "its back subtree starts outside its own, at %u", node->back);
    return !clv_tree_is_leaf(node) || subtree.end == subtree.first + 1 ||
           fail_node(error, path, "a leaf has descendants, up to node %u", subtree.end);
}

// `planes` counts those of the nodes so far.
static bool check_plane(const clv_tree *tree, const tree_path *path, uint32_t *planes,
                        clv_error *error)
{
    const clv_tree_node *node = &tree->nodes[path->subtree.first];
    if (clv_tree_is_leaf(node))
        return true;
    if (node->plane != (*planes)++ || node->plane >= tree->plane_count)
        return fail_node(error, path, "plane %u is not its own", node->plane);
    return clv_plane_is_sound(tree->planes[node->plane]) ||
           fail_node(error, path, "plane %u is not finite, or its normal is not of unit length",
                     node->plane);
}

// Goes from the root down to a node.
static bool find_node(tree_path *path, const clv_tree *tree, uint32_t index, clv_error *error)
{
    for (path->subtree = (clv_subtree){0, tree->node_count}; path->subtree.first < index;) {
        if (!check_nesting(tree, path, error))
            return false;
        const clv_tree_node *node = &tree->nodes[path->subtree.first];
        path->ancestors[path->depth] = path->subtree;
        path->sides[path->depth++] = clv_cut_make(node->plane, index >= node->back);
        path->subtree = clv_subtree_child(tree, path->subtree, index >= node->back);
    }
    return true;
}

// If the nodes before this one are sound.
static uint32_t planes_before(const clv_tree *tree, uint32_t index)
{
    while (index > 0 && clv_tree_is_leaf(&tree->nodes[index - 1]))
        index--;
    return index > 0 ? tree->nodes[index - 1].plane + 1 : 0;
}

// Each thread checks a slice of the nodes. It relies on those before for its verdict, but never for
// its safety, and the first slice's fault is the one that is reported.
typedef struct link_checker {
    const clv_tree *tree;
    uint32_t triangle_count;
    uint32_t depths[CLV_MAX_SLICES];
    clv_error faults[CLV_MAX_SLICES];
} link_checker;

static void check_slice(void *data, clv_slice slice)
{
    link_checker *job = data;
    const clv_tree *tree = job->tree;
    clv_error *error = &job->faults[slice.index];
    error->code = CLV_OK;
    tree_path path = {0};
    uint32_t planes = planes_before(tree, (uint32_t)slice.first), depth = 0;
    for (bool more = find_node(&path, tree, (uint32_t)slice.first, error); more;) {
        more = check_nesting(tree, &path, error) && check_plane(tree, &path, &planes, error) &&
               check_fragments(tree, &path, job->triangle_count, error);
        depth = CLV_MAX(depth, path.depth + 1);
        more = more && path.subtree.first + 1 < slice.end && next_node(&path, tree);
    }
    job->depths[slice.index] = CLV_MIN(depth, CLV_MAX_TREE_DEPTH);
}

bool clv_tree_check_links(clv_context *context, const clv_tree *tree, uint32_t triangle_count,
                          uint32_t *depth, clv_error *error)
{
    link_checker job;
    job.tree = tree;
    job.triangle_count = triangle_count;
    size_t slices = clv_parallel_slices(context, tree->node_count, check_slice, &job);
    *depth = 0;
    for (size_t i = 0; i < slices; i++) {
        *depth = CLV_MAX(*depth, job.depths[i]);
        if (job.faults[i].code != CLV_OK)
            return clv_fail(error, job.faults[i].code, "%s", job.faults[i].message);
    }
    return (planes_before(tree, tree->node_count) == tree->plane_count &&
            tree->nodes[0].first_fragment == 0 && tree->fragments[0].first_cut == 0) ||
           clv_fail(error, CLV_ERROR_FORMAT, "some planes, fragments or cuts belong to no node");
}

// The half of the validator that looks at geometry. It works from the finished tree alone, and
// shares none of the builder's decisions.

// How far the fragments of one triangle have been seen to make it up.
typedef struct coverage_state {
    uint32_t latest; // Its fragment that was seen last, plus 1.
    uint32_t open;   // The cuts of that fragment whose back side is still to come.
} coverage_state;

typedef struct tree_checker {
    clv_context *context;
    const clv_tree *tree;
    const clv_geometry *geometry;
    tree_path path;
    uint32_t bounds[CLV_MAX_TREE_DEPTH + 1]; // By depth, the innermost bound that holds the node.
    double widest; // The greatest tolerance among the node's own fragments.
    coverage_state *coverage;
    CLV_ARRAY(clv_vec3) leaf_corners;
    clv_error *error;
} tree_checker;

// The fragments of a triangle come in depth-first order of its cuts. So each must take the last
// front side of the one before, turned to the back, and go on from there by front sides alone. If
// none is left open at the end, they cover the triangle once, exactly.
static bool continues_triangle(const tree_checker *job, uint32_t index)
{
    const clv_fragment *fragments = job->tree->fragments, *own = &fragments[index];
    const clv_cut *cuts = job->tree->cuts + own->first_cut;
    uint32_t count = own[1].first_cut - own->first_cut, shared = 0;
    coverage_state *state = &job->coverage[own->triangle];
    if (state->latest) {
        const clv_cut *earlier = job->tree->cuts + fragments[state->latest - 1].first_cut;
        shared = state->open;
        if (!shared || shared > count || cuts[shared - 1] != (earlier[shared - 1] | 1) ||
            memcmp(cuts, earlier, (shared - 1) * sizeof *cuts) != 0)
            return false;
    }
    *state = (coverage_state){index + 1, 0};
    for (uint32_t i = 0; i < count; i++)
        if (!clv_cut_keeps_back(cuts[i]))
            state->open = i + 1;
        else if (i >= shared)
            return false;
    return true;
}

static bool lies_in_front(const clv_fragment_polygon *polygon, clv_plane plane, double slack)
{
    for (uint32_t i = 0; i < polygon->count; i++)
        if (!(clv_plane_distance(plane, polygon->corners[i].position) >= -slack))
            return false;
    return true;
}

static bool lies_in_box(const clv_fragment_polygon *polygon, clv_boxf box, double slack)
{
    clv_vec3 margin = {slack, slack, slack};
    clv_box loose = {clv_sub(clv_widen(box.min), margin), clv_add(clv_widen(box.max), margin)};
    for (uint32_t i = 0; i < polygon->count; i++)
        if (!clv_box_holds(loose,
                           (clv_box){polygon->corners[i].position, polygon->corners[i].position}))
            return false;
    return true;
}

static double tolerance_of(const tree_checker *job, uint32_t fragment)
{
    clv_vec3 corners[3];
    clv_triangle_corners(job->geometry, job->tree->fragments[fragment].triangle, corners);
    return clv_tolerance_in(job->tree, corners);
}

static bool is_boxed(const tree_checker *job, const clv_fragment_polygon *polygon, uint32_t index)
{
    const clv_tree *tree = job->tree;
    const clv_tree_bound *bound = &tree->bounds[job->bounds[job->path.depth]];
    double rounding = tolerance_of(job, index) / 1000;
    uint32_t run =
        (index - tree->nodes[job->path.subtree.first].first_fragment) / CLV_CHUNK_FRAGMENTS;
    return lies_in_box(polygon, bound->box, rounding) &&
           (!clv_subtree_is_large(tree, job->path.subtree) ||
            lies_in_box(polygon, tree->runs[bound->first_run + run], rounding));
}

static bool check_in_plane(const tree_checker *job, const clv_fragment_polygon *polygon,
                           uint32_t index)
{
    const clv_tree *tree = job->tree;
    const clv_tree_node *node = &tree->nodes[job->path.subtree.first];
    clv_plane plane =
        clv_kept_side(tree, clv_cut_make(node->plane, index >= node->first_back_facing));
    if (!lies_in_front(polygon, plane, job->widest) ||
        !lies_in_front(polygon, clv_plane_flip(plane), job->widest))
        return fail_node(job->error, &job->path, "fragment %u is not in its plane", index);
    clv_vec3 corners[3];
    clv_triangle_corners(job->geometry, tree->fragments[index].triangle, corners);
    return clv_dot(clv_area_normal(corners), plane.normal) > 0 ||
           fail_node(job->error, &job->path, "fragment %u is in the wrong sublist", index);
}

static bool check_fragment(tree_checker *job, uint32_t index)
{
    const clv_tree *tree = job->tree;
    const tree_path *path = &job->path;
    if (!continues_triangle(job, index))
        return fail_node(job->error, path,
                         "fragment %u leaves a gap in triangle %u, or covers part of it again",
                         index, tree->fragments[index].triangle);
    clv_fragment_polygon polygon;
    clv_fragment_polygon_of(tree, job->geometry, index, &polygon);
    double tolerance = tolerance_of(job, index);
    for (uint32_t i = 0; i < path->depth; i++)
        if (!lies_in_front(&polygon, clv_kept_side(tree, path->sides[i]), tolerance))
            return fail_node(job->error, path, "fragment %u is on the wrong side of node %u", index,
                             path->ancestors[i].first);
    if (!is_boxed(job, &polygon, index))
        return fail_node(job->error, path, "fragment %u sticks out of its box", index);

    const clv_tree_node *node = &tree->nodes[path->subtree.first];
    for (uint32_t i = 0; node->plane == CLV_CONVEX_LEAF && i < polygon.count; i++)
        if (!clv_array_push(job->context, &job->leaf_corners, polygon.corners[i].position))
            return clv_fail_memory(job->error);
    return clv_tree_is_leaf(node) || check_in_plane(job, &polygon, index);
}

static bool check_convex(const tree_checker *job, const clv_tree_node *node)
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
                return fail_node(job->error, &job->path, "the leaf is not convex at fragment %u",
                                 i);
    }
    return true;
}

static bool find_bound(tree_checker *job)
{
    const tree_path *path = &job->path;
    if (path->depth == 0)
        return true;
    const clv_tree_bound *bounds = job->tree->bounds;
    uint32_t outer = job->bounds[path->depth - 1], own = outer;
    if (clv_subtree_is_large(job->tree, path->ancestors[path->depth - 1]))
        own = clv_cut_keeps_back(path->sides[path->depth - 1]) ? bounds[outer].back : outer + 1;
    job->bounds[path->depth] = own;
    return (own < job->tree->bound_count &&
            clv_box_holds(clv_box_widen(bounds[outer].box), clv_box_widen(bounds[own].box))) ||
           fail_node(job->error, path, "bound %u is not within its parent's", own);
}

static bool check_nodes(tree_checker *job)
{
    while (next_node(&job->path, job->tree)) {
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

static bool check_triangles_are_whole(const tree_checker *job)
{
    for (uint32_t i = 0; i < job->geometry->triangle_count; i++) {
        clv_vec3 corners[3];
        clv_triangle_corners(job->geometry, i, corners);
        if (job->coverage[i].latest ? job->coverage[i].open : !clv_is_collapsed(corners))
            return clv_fail(job->error, CLV_ERROR_FORMAT, "triangle %u lacks a fragment", i);
    }
    return true;
}

bool clv_tree_check(clv_context *context, const clv_tree *tree, const clv_geometry *geometry,
                    clv_error *error)
{
    uint32_t depth;
    if (!clv_tree_check_links(context, tree, geometry->triangle_count, &depth, error))
        return false;
    if (depth != tree->depth)
        return clv_fail(error, CLV_ERROR_FORMAT, "the depth is %u, not %u", depth, tree->depth);
    tree_checker job = {.context = context, .tree = tree, .geometry = geometry, .error = error};
    job.coverage = clv_alloc_zero(context, geometry->triangle_count, sizeof *job.coverage);
    bool ok = (job.coverage || clv_fail_memory(error)) && check_nodes(&job) &&
              check_triangles_are_whole(&job);
    clv_free(context, job.coverage);
    clv_array_free(context, &job.leaf_corners);
    return ok;
}
