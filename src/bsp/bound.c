#include "bsp/bound.h"

#include "base/memory.h"
#include "base/pool.h"
#include "bsp/fragment.h"

enum { BOUNDS_A_JOB = 32 };

typedef struct bounding {
    clv_context *context;
    const clv_geometry *geometry;
    clv_tree *tree;
    CLV_ARRAY(clv_subtree) subtrees; // One a bound.
} bounding;

static uint32_t run_count_of(const clv_tree *tree, clv_subtree subtree)
{
    uint32_t own =
        clv_subtree_fragment_count(tree, (clv_subtree){subtree.first, subtree.first + 1});
    return clv_subtree_is_large(tree, subtree)
               ? (own + CLV_CHUNK_FRAGMENTS - 1) / CLV_CHUNK_FRAGMENTS
               : 0;
}

static bool list_subtrees(bounding *job)
{
    clv_subtree stack[CLV_MAX_TREE_DEPTH + 1] = {{0, job->tree->node_count}};
    for (size_t height = 1; height > 0;) {
        clv_subtree subtree = stack[--height];
        if (clv_subtree_is_empty(subtree))
            continue;
        if (!clv_array_push(job->context, &job->subtrees, subtree))
            return false;
        if (clv_subtree_is_large(job->tree, subtree)) {
            stack[height++] = clv_subtree_child(job->tree, subtree, true);
            stack[height++] = clv_subtree_child(job->tree, subtree, false);
        }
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

// Goes backwards, so that the children of a bound are on top of the stack when it is reached.
static void join_children(const bounding *job)
{
    clv_tree_bound *bounds = job->tree->bounds;
    uint32_t stack[CLV_MAX_TREE_DEPTH + 1] = {0}, height = 0;
    for (uint32_t i = job->tree->bound_count; i-- > 0;) {
        clv_subtree subtree = job->subtrees.items[i];
        while (height > 0 && job->subtrees.items[stack[height - 1]].first < subtree.end) {
            uint32_t child = stack[--height];
            if (job->subtrees.items[child].first == job->tree->nodes[subtree.first].back)
                bounds[i].back = child;
            bounds[i].box = clv_box_narrow(
                clv_box_union(clv_box_widen(bounds[i].box), clv_box_widen(bounds[child].box)));
        }
        stack[height++] = i;
    }
}

static bool allocate(const bounding *job)
{
    clv_tree *tree = job->tree;
    tree->bound_count = (uint32_t)job->subtrees.count;
    tree->bounds = clv_alloc(job->context, tree->bound_count, sizeof *tree->bounds);
    if (!tree->bounds)
        return false;
    tree->run_count = 0;
    for (uint32_t i = 0; i < tree->bound_count; i++) {
        tree->bounds[i] = (clv_tree_bound){.first_run = tree->run_count};
        tree->run_count += run_count_of(tree, job->subtrees.items[i]);
    }
    tree->runs = clv_alloc(job->context, tree->run_count, sizeof *tree->runs);
    return tree->runs != NULL;
}

bool clv_tree_add_bounds(clv_context *context, const clv_geometry *geometry, clv_tree *tree)
{
    bounding job = {.context = context, .geometry = geometry, .tree = tree};
    bool ok = list_subtrees(&job) && allocate(&job);
    if (ok) {
        size_t jobs = (job.subtrees.count + BOUNDS_A_JOB - 1) / BOUNDS_A_JOB;
        clv_parallel_for(context, jobs, box_some, &job);
        join_children(&job);
    }
    clv_array_free(context, &job.subtrees);
    return ok;
}
