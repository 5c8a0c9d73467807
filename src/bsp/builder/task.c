// Top-down construction with an explicit stack (Fuchs, Kedem and Naylor, 1980). build_node() is
// the heart of it.
#include "bsp/builder/task.h"

#include "base/error.h"
#include "base/sort.h"
#include "bsp/bound.h"
#include "bsp/builder/split.h"

#include <assert.h>

enum {
    NODES_A_POLL = 4096,
    BACKDROP_DEPTH = 8, // Backdrops are chosen whatever they cut, so there must be few.
};

// Triangle indices leave this bit free.
#define BACK_SUBLIST 0x80000000U

typedef struct node_builder {
    clv_context *context;
    const clv_build_settings *settings;
    clv_build_scratch *scratch;
    clv_build_task *task;
    clv_arena *arena;            // For the parts of fragments that are cut.
    clv_pending_node pending;    // The one that is being built,
    clv_fragment_list fragments; // and its fragments, which lie just past the top of the stack.
} node_builder;

void clv_build_scratch_free(clv_context *context, clv_build_scratch *scratch)
{
    clv_arena_free(context, &scratch->kept);
    clv_arena_free(context, &scratch->temporary);
    clv_array_free(context, &scratch->pending_nodes);
    clv_array_free(context, &scratch->stack);
    clv_array_free(context, &scratch->sides);
    clv_array_free(context, &scratch->near);
    clv_array_free(context, &scratch->keys);
    clv_array_free(context, &scratch->sample.groups);
}

void clv_build_task_destroy(clv_context *context, clv_build_task *task)
{
    clv_free(context, task->fragments);
    clv_array_free(context, &task->nodes);
    clv_array_free(context, &task->draft_fragments);
    clv_array_free(context, &task->cuts);
    clv_array_free(context, &task->subtasks);
    clv_free(context, task);
}

// Marks a fragment as one of the next node's own. There must be room for its key.
static void add_to_list(const node_builder *job, size_t index, bool back_sublist)
{
    uint32_t key = job->fragments.items[index]->triangle | (back_sublist ? BACK_SUBLIST : 0);
    job->scratch->keys.items[job->scratch->keys.count++] = clv_keyed(key, (uint32_t)index);
}

static bool start_list(const node_builder *job, size_t count)
{
    job->scratch->keys.count = 0;
    return clv_array_reserve(job->context, &job->scratch->keys, 2 * count);
}

// Adds a node whose fragments are the listed fragments, each sublist in input order.
static bool add_node(const node_builder *job, clv_draft_node node)
{
    clv_build_task *task = job->task;
    uint64_t *keys = job->scratch->keys.items;
    size_t count = job->scratch->keys.count;
    if (count > 1)
        clv_sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++) {
        const clv_build_fragment *fragment = job->fragments.items[(uint32_t)keys[i]];
        node.back_facing += (keys[i] >> 32 & BACK_SUBLIST) != 0;
        clv_draft_fragment draft = {fragment->triangle, fragment->cut_count};
        if (!clv_array_push(job->context, &task->draft_fragments, draft))
            return false;
        for (uint32_t k = 0; k < fragment->cut_count; k++)
            if (!clv_array_push(job->context, &task->cuts, clv_fragment_cuts(fragment)[k]))
                return false;
    }
    node.front_facing = (uint32_t)count - node.back_facing;
    return clv_array_push(job->context, &task->nodes, node);
}

// `faces_in` may be NULL.
static bool add_leaf(const node_builder *job, clv_draft_kind kind, const bool *faces_in)
{
    if (!start_list(job, job->fragments.count))
        return false;
    for (size_t i = 0; i < job->fragments.count; i++)
        add_to_list(job, i, faces_in && faces_in[i]);
    return add_node(job, (clv_draft_node){.kind = kind});
}

// Leaves the node to a task of its own.
static bool add_subtask(const node_builder *job, bool over_budget)
{
    clv_context *context = job->context;
    clv_build_task *subtask = clv_alloc(context, 1, sizeof *subtask);
    if (!subtask || !clv_array_push(context, &job->task->subtasks, subtask)) {
        clv_free(context, subtask);
        return false;
    }
    *subtask = (clv_build_task){.pending = job->pending, .over_budget = over_budget};
    subtask->fragments = clv_alloc_copy(context, job->fragments.items, job->fragments.count,
                                        sizeof *subtask->fragments);
    if (!subtask->fragments)
        return false;
    bool may_be_temporary = job->arena == &job->scratch->temporary && job->task->nodes.count;
    for (size_t i = 0; may_be_temporary && i < job->fragments.count; i++) {
        subtask->fragments[i] =
            clv_fragment_copy(context, &job->scratch->kept, subtask->fragments[i]);
        if (!subtask->fragments[i])
            return false;
    }
    return clv_array_push(context, &job->task->nodes, (clv_draft_node){.kind = CLV_DRAFT_SUBTASK});
}

// Replaces the node's fragments on the stack with its back child's and then its front child's.
static bool distribute_fragments(const node_builder *job, const clv_split *split,
                                 size_t front_count)
{
    const clv_build_fragment **fragments = job->fragments.items;
    const clv_build_fragment **backs = fragments, **fronts = fragments + job->fragments.count;
    clv_plane plane = clv_plane_widen(split->plane);
    for (size_t i = 0; i < job->fragments.count; i++) {
        const clv_build_fragment *front = fragments[i], *back = front;
        uint8_t side = split->sides[i];
        if (side == CLV_ACROSS) {
            front = clv_fragment_clip(job->context, job->arena, front, plane, job->pending.depth);
            back = clv_fragment_clip(job->context, job->arena, back, clv_plane_flip(plane),
                                     job->pending.depth);
            if (!front || !back)
                return false;
        }
        *fronts = front;
        fronts += (side & CLV_IN_FRONT) != 0;
        *backs = back;
        backs += (side & CLV_BEHIND) != 0;
    }
    memmove(backs, fronts - front_count, front_count * sizeof *fronts);
    return true;
}

static bool push_pending(const node_builder *job, clv_pending_node pending)
{
    job->scratch->stack.count += pending.count;
    return !pending.count || clv_array_push(job->context, &job->scratch->pending_nodes, pending);
}

static bool add_inner_node(const node_builder *job, const clv_split *split)
{
    assert(clv_split_makes_progress(split) && split->counts[CLV_ACROSS] <= job->pending.spare);
    size_t cut = split->counts[CLV_ACROSS], spare = job->pending.spare - cut;
    clv_pending_node front = {.count = split->counts[CLV_IN_FRONT] + cut,
                              .depth = job->pending.depth + 1};
    clv_pending_node back = {.count = split->counts[CLV_BEHIND] + cut, .depth = front.depth};
    front.widest = back.widest = split->widest;
    uint64_t state = ~job->pending.seed;
    front.seed = clv_next_random(&state);
    back.seed = clv_next_random(&state);
    front.spare = front.count ? (uint64_t)spare * front.count / (front.count + back.count) : 0;
    back.spare = spare - front.spare;

    if (!start_list(job, split->counts[CLV_IN_PLANE]))
        return false;
    for (size_t i = 0; job->scratch->keys.count < split->counts[CLV_IN_PLANE]; i++)
        if (split->sides[i] == CLV_IN_PLANE)
            add_to_list(job, i,
                        clv_fragment_facing(job->fragments.items[i], split->plane.normal) < 0);
    clv_draft_node node = {.plane = split->plane, .has_front = front.count, .has_back = back.count};
    return add_node(job, node) && distribute_fragments(job, split, front.count) &&
           push_pending(job, back) && push_pending(job, front);
}

// Coordinates near the ends of a float's range can leave no plane that a float can hold.
static bool is_usable(const clv_split *split)
{
    return clv_split_makes_progress(split) && !split->too_many_cuts &&
           clv_plane_is_sound(split->plane);
}

static bool build_node(const node_builder *job)
{
    const clv_build_settings *settings = job->settings;
    clv_patch patch;
    clv_patch_shape shape = clv_examine_patch(job->fragments, &patch);
    if (shape == CLV_PATCH_CONVEX)
        return add_leaf(job, CLV_DRAFT_CONVEX, patch.host ? patch.faces_in : NULL);
    if (job->pending.depth + 1 == CLV_MAX_TREE_DEPTH)
        return add_leaf(job, CLV_DRAFT_UNSORTED, NULL);

    clv_split split = {.fragments = job->fragments,
                       .widest = job->pending.widest,
                       .sides = job->scratch->sides.items,
                       .near = job->scratch->near.items};
    clv_planef plane = clv_fragment_plane(patch.host);
    bool has_backdrop =
        job->pending.depth < BACKDROP_DEPTH &&
        settings->scales->finest < settings->scales->epsilon &&
        clv_find_backdrop(settings->geometry, settings->scales, job->fragments, &plane);
    if (shape != CLV_PATCH_WALL && !has_backdrop &&
        !clv_choose_plane(job->context, &settings->chooser, &job->scratch->sample, job->fragments,
                          job->pending.depth, job->pending.seed, &plane))
        return false;
    clv_split_by(&split, plane);
    if (!is_usable(&split)) // The choice was made in floats, and on a sample.
        clv_split_by(&split, clv_fragment_plane(patch.host));
    clv_keep_coplanar_together(&split);
    if (!is_usable(&split))
        return add_leaf(job, CLV_DRAFT_UNSORTED, NULL);
    if (split.counts[CLV_ACROSS] > job->pending.spare)
        return settings->last_chance ? add_leaf(job, CLV_DRAFT_UNSORTED, NULL)
                                     : add_subtask(job, true);
    return add_inner_node(job, &split);
}

static bool pop_pending(node_builder *job)
{
    clv_build_scratch *scratch = job->scratch;
    job->pending = scratch->pending_nodes.items[--scratch->pending_nodes.count];
    size_t count = job->pending.count;
    scratch->stack.count -= count;
    if (!clv_array_reserve(job->context, &scratch->stack, scratch->stack.count + 2 * count))
        return false;
    job->fragments = (clv_fragment_list){scratch->stack.items + scratch->stack.count, count};
    return true;
}

// No node has more fragments than its parent, so the root's lists do for all.
static bool push_root(const node_builder *job)
{
    clv_build_scratch *scratch = job->scratch;
    clv_build_task *task = job->task;
    size_t count = task->pending.count;
    scratch->stack.count = scratch->pending_nodes.count = 0;
    if (!clv_array_reserve(job->context, &scratch->stack, 2 * count) ||
        !clv_array_reserve(job->context, &scratch->sides, count) ||
        !clv_array_reserve(job->context, &scratch->near, count))
        return false;
    memcpy(scratch->stack.items, task->fragments, count * sizeof *task->fragments);
    clv_free(job->context, task->fragments);
    task->fragments = NULL;
    return push_pending(job, task->pending);
}

bool clv_build_task_run(clv_build_task *task, const clv_build_settings *settings,
                        clv_build_scratch *scratch)
{
    bool is_large = task->pending.count > settings->grain;
    node_builder job = {.context = settings->context,
                        .settings = settings,
                        .scratch = scratch,
                        .task = task,
                        .arena = is_large ? &scratch->kept : &scratch->temporary};
    assert(task->fragments);
    clv_arena_clear(&scratch->temporary);
    bool ok = push_root(&job);
    while (ok && scratch->pending_nodes.count) {
        ok = pop_pending(&job) &&
             (is_large && task->nodes.count ? add_subtask(&job, false) : build_node(&job));
        if (ok && task->nodes.count % NODES_A_POLL == 0)
            ok = settings->may_go_on(settings->data);
    }
    return ok;
}

// Assembling.

// How far a task has been read.
typedef struct task_cursor {
    const clv_build_task *task;
    size_t node, fragment, cut, subtask;
} task_cursor;

// An ancestor of the next node.
typedef struct ancestor {
    uint32_t node;
    clv_cut side; // The one that is being filled.
    bool has_back;
} ancestor;

typedef struct assembly {
    clv_tree *tree;
    CLV_ARRAY(task_cursor) cursors; // A stack, with the task that is being read on top.
    ancestor path[CLV_MAX_TREE_DEPTH];
    uint32_t depth;
} assembly;

static bool allocate(clv_context *context, clv_build_task *const *tasks, size_t count,
                     clv_tree *tree, clv_error *error)
{
    uint64_t nodes = 0, planes = 0, fragments = 0, cuts = 0;
    for (size_t i = 0; i < count; i++) {
        const clv_build_task *task = tasks[i];
        nodes += task->nodes.count - task->subtasks.count;
        fragments += task->draft_fragments.count;
        cuts += task->cuts.count;
        for (size_t k = 0; k < task->nodes.count; k++)
            planes += task->nodes.items[k].kind == CLV_DRAFT_PLANE;
    }
    if (cuts > INT32_MAX || nodes > INT32_MAX)
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "the tree would have over 2 billion cuts or nodes; lower max_growth");
    tree->nodes = clv_alloc(context, nodes + 1, sizeof *tree->nodes);
    tree->planes = clv_alloc(context, planes, sizeof *tree->planes);
    tree->fragments = clv_alloc(context, fragments + 1, sizeof *tree->fragments);
    tree->cuts = clv_alloc(context, cuts, sizeof *tree->cuts);
    return (tree->nodes && tree->planes && tree->fragments && tree->cuts) || clv_fail_memory(error);
}

static void copy_fragments(assembly *job, task_cursor *from, uint32_t count)
{
    clv_tree *tree = job->tree;
    for (uint32_t i = 0; i < count; i++) {
        clv_draft_fragment draft = from->task->draft_fragments.items[from->fragment++];
        tree->fragments[tree->fragment_count++] = (clv_fragment){draft.triangle, tree->cut_count};
        for (uint32_t k = 0; k < draft.cut_count; k++)
            tree->cuts[tree->cut_count++] = job->path[from->task->cuts.items[from->cut++]].side;
    }
}

// After a subtree ends, goes up to the nearest ancestor whose back subtree is still to come.
static void climb(assembly *job)
{
    for (; job->depth > 0; job->depth--) {
        ancestor *parent = &job->path[job->depth - 1];
        if (clv_cut_keeps_back(parent->side))
            continue;
        job->tree->nodes[parent->node].back = job->tree->node_count;
        parent->side = clv_cut_make(clv_cut_plane(parent->side), true);
        if (parent->has_back)
            return;
    }
}

static void copy_node(assembly *job, task_cursor *from, const clv_draft_node *draft)
{
    clv_tree *tree = job->tree;
    uint32_t index = tree->node_count++;
    clv_tree_node *node = &tree->nodes[index];
    *node = (clv_tree_node){draft->kind == CLV_DRAFT_CONVEX ? CLV_CONVEX_LEAF : CLV_UNSORTED_LEAF,
                            index + 1, tree->fragment_count,
                            tree->fragment_count + draft->front_facing};
    copy_fragments(job, from, draft->front_facing + draft->back_facing);
    tree->depth = CLV_MAX(tree->depth, job->depth + 1);
    if (draft->kind == CLV_DRAFT_PLANE) {
        node->plane = tree->plane_count++;
        tree->planes[node->plane] = draft->plane;
        job->path[job->depth++] =
            (ancestor){index, clv_cut_make(node->plane, false), draft->has_back};
    }
    if (!draft->has_front)
        climb(job);
}

static bool copy_tasks(clv_context *context, assembly *job, const clv_build_task *root)
{
    bool ok = clv_array_push(context, &job->cursors, (task_cursor){.task = root});
    while (ok && job->cursors.count) {
        task_cursor *from = &job->cursors.items[job->cursors.count - 1];
        if (from->node == from->task->nodes.count) {
            job->cursors.count--;
            continue;
        }
        const clv_draft_node *draft = &from->task->nodes.items[from->node++];
        if (draft->kind == CLV_DRAFT_SUBTASK) {
            task_cursor subtask = {.task = from->task->subtasks.items[from->subtask++]};
            ok = clv_array_push(context, &job->cursors, subtask);
        } else {
            copy_node(job, from, draft);
        }
    }
    clv_array_free(context, &job->cursors);
    return ok;
}

bool clv_assemble_tree(clv_context *context, clv_build_task *const *tasks, size_t count,
                       clv_tree *tree, clv_error *error)
{
    assembly job = {.tree = tree};
    if (!allocate(context, tasks, count, tree, error))
        return false;
    if (!copy_tasks(context, &job, tasks[0]))
        return clv_fail_memory(error);
    clv_tree_close_lists(tree);
    return true;
}
