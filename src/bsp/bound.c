#include "bsp/bound.h"

#include "base/memory.h"
#include "base/pool.h"
#include "bsp/fragment.h"
#include "geometry/bvh.h"

enum { BOUNDS_A_JOB = 32 };

typedef struct bounding {
    clv_context *context;
    const clv_geometry *geometry;
    clv_tree *tree;
    CLV_ARRAY(clv_subtree) subtrees;  // One a bound.
    CLV_ARRAY(clv_tree_bound) bounds; // For the tree to take over.
} bounding;

// A subtree that is still to be listed.
typedef struct unlisted_subtree {
    clv_subtree nodes;
    uint32_t back_of; // The bound whose back child it is, or CLV_NONE.
} unlisted_subtree;

// Fills in all of each bound but its box.
static bool list_bounds(bounding *job)
{
    clv_tree *tree = job->tree;
    tree->run_count = 0;
    unlisted_subtree stack[CLV_MAX_TREE_DEPTH + 1] = {{{0, tree->node_count}, CLV_NONE}};
    for (size_t height = 1; height > 0;) {
        unlisted_subtree next = stack[--height];
        if (clv_subtree_is_empty(next.nodes))
            continue;
        uint32_t index = (uint32_t)job->bounds.count;
        if (!clv_array_push(job->context, &job->subtrees, next.nodes) ||
            !clv_array_push(job->context, &job->bounds,
                            (clv_tree_bound){.first_run = tree->run_count}))
            return false;
        if (next.back_of != CLV_NONE)
            job->bounds.items[next.back_of].back = index;
        if (!clv_subtree_is_large(tree, next.nodes))
            continue;
        clv_subtree root = {next.nodes.first, next.nodes.first + 1};
        tree->run_count += (clv_subtree_fragment_count(tree, root) + CLV_CHUNK_FRAGMENTS - 1) /
                           CLV_CHUNK_FRAGMENTS;
        stack[height++] = (unlisted_subtree){clv_subtree_child(tree, next.nodes, true), index};
        stack[height++] = (unlisted_subtree){clv_subtree_child(tree, next.nodes, false), CLV_NONE};
    }
    return true;
}

static clv_box include_points(clv_box box, const clv_vec3 *points, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        box = clv_box_include(box, points[i]);
    return box;
}

static clv_box include_fragment(const bounding *job, clv_box box, const clv_fragment *fragment)
{
    clv_vec3 corners[2][CLV_MAX_FRAGMENT_CORNERS];
    clv_triangle_corners(job->geometry, fragment->triangle, corners[0]);
    clv_box with_triangle = include_points(box, corners[0], 3);
    uint32_t count = 3, cuts = fragment[1].first_cut - fragment->first_cut;
    if (cuts == 0 || clv_box_holds(box, with_triangle))
        return with_triangle;
    double tolerance = clv_tolerance_in(job->tree, corners[0]);
    for (uint32_t i = 0; i < cuts; i++) {
        clv_plane plane = clv_kept_side(job->tree, job->tree->cuts[fragment->first_cut + i]);
        plane.offset += tolerance;
        count = clv_clip_polygon(corners[i % 2], count, plane, corners[(i + 1) % 2]);
    }
    // Only a forged file has a fragment that its cuts leave nothing of.
    return count ? include_points(box, corners[cuts % 2], count) : with_triangle;
}

static clv_box box_of_fragments(const bounding *job, uint32_t first, uint32_t end)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = first; i < end; i++)
        box = include_fragment(job, box, &job->tree->fragments[i]);
    return box;
}

// A large subtree gets the box of its root's own fragments, for now.
static clv_box box_of_own_fragments(const bounding *job, clv_subtree subtree, uint32_t run)
{
    const clv_tree *tree = job->tree;
    uint32_t first = tree->nodes[subtree.first].first_fragment;
    if (!clv_subtree_is_large(tree, subtree))
        return box_of_fragments(job, first, tree->nodes[subtree.end].first_fragment);
    clv_box all = clv_box_empty();
    uint32_t end = tree->nodes[subtree.first + 1].first_fragment;
    for (; first < end; first += CLV_CHUNK_FRAGMENTS) {
        clv_box box = box_of_fragments(job, first, CLV_MIN(first + CLV_CHUNK_FRAGMENTS, end));
        tree->runs[run++] = clv_box_narrow(box);
        all = clv_box_union(all, box);
    }
    return all;
}

static void box_some(void *data, size_t index, int worker)
{
    (void)worker;
    const bounding *job = data;
    size_t end = CLV_MIN((index + 1) * BOUNDS_A_JOB, job->subtrees.count);
    for (size_t i = index * BOUNDS_A_JOB; i < end; i++) {
        clv_tree_bound *bound = &job->tree->bounds[i];
        clv_box box = box_of_own_fragments(job, job->subtrees.items[i], bound->first_run);
        bound->box = clv_box_narrow(box);
    }
}

// Goes backwards, so that a bound's children are whole when it is reached.
static void join_children(const bounding *job)
{
    clv_tree_bound *bounds = job->tree->bounds;
    const clv_subtree *subtrees = job->subtrees.items;
    for (uint32_t count = job->tree->bound_count, i = count; i-- > 0;) {
        if (i + 1 < count && subtrees[i + 1].first < subtrees[i].end)
            bounds[i].box = clv_boxf_union(bounds[i].box, bounds[i + 1].box);
        if (bounds[i].back)
            bounds[i].box = clv_boxf_union(bounds[i].box, bounds[bounds[i].back].box);
    }
}

static bool take_box(const void *boxes, size_t index, clv_box room, clv_boxf *box)
{
    memcpy(box, (const char *)boxes + index * sizeof *box, sizeof *box);
    clv_box wide = clv_box_widen(*box);
    return clv_box_holds(room, wide) && clv_boxes_meet(wide, wide);
}

static bool take_boxes(const clv_known_boxes *known, const clv_tree *tree)
{
    bool ok = known->bound_count == tree->bound_count && known->run_count == tree->run_count;
    // The corners that cuts make are rounded outwards.
    clv_box room = clv_box_grow(known->whole, tree->scales.epsilon);
    for (size_t i = 0; ok && i < tree->bound_count; i++)
        ok = take_box(known->bounds, i, room, &tree->bounds[i].box);
    for (size_t i = 0; ok && i < tree->run_count; i++)
        ok = take_box(known->runs, i, room, &tree->runs[i]);
    return ok;
}

bool clv_tree_add_bounds(clv_context *context, const clv_geometry *geometry,
                         const clv_known_boxes *known, clv_tree *tree)
{
    bounding job = {.context = context, .geometry = geometry, .tree = tree};
    bool ok =
        list_bounds(&job) && (tree->runs = clv_alloc(context, tree->run_count, sizeof *tree->runs));
    tree->bounds = job.bounds.items;
    tree->bound_count = (uint32_t)job.bounds.count;
    if (ok && !(known && take_boxes(known, tree)))
        clv_parallel_for(context, (job.subtrees.count + BOUNDS_A_JOB - 1) / BOUNDS_A_JOB, box_some,
                         &job);
    if (ok)
        join_children(&job);
    clv_array_free(context, &job.subtrees);
    return ok;
}
