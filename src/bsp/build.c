// The builder's passes in turn: gather fragments, run tasks in rounds, assemble, add bounds.
//
// A node's choices depend on its fragments and its place, and not on which task it falls in. So the
// work may be divided to suit the threads.
#include "bsp/build.h"

#include "base/context.h"
#include "base/error.h"
#include "base/pool.h"
#include "bsp/bound.h"
#include "bsp/builder/task.h"

enum {
    LEAST_BUDGET = 100000,
    TASKS_A_THREAD = 16,
    LEAST_GRAIN = 512,
    MOST_GRAIN = 16384,
    MOST_SHARINGS = 8,
    QUIET_TRIANGLES = 4096, // A smaller tree reports no progress unless it turns out to be slow.
};

typedef struct tree_builder {
    clv_build_settings settings;
    size_t budget;
    clv_build_scratch *scratches;      // One a thread.
    CLV_ARRAY(clv_build_task *) tasks; // All of them, the root first.
    CLV_ARRAY(clv_build_task *) round; // Those that are running now.
    atomic_bool failed, cancelled;
    pthread_mutex_t progress_lock; // Guards the next two.
    double done, done_a_fragment;
} tree_builder;

static bool report(tree_builder *job, size_t fragments_done)
{
    pthread_mutex_lock(&job->progress_lock);
    job->done = CLV_MIN(job->done + (double)fragments_done * job->done_a_fragment, 1);
    if (!job->cancelled && !clv_progress(job->settings.context, "building the tree", job->done))
        job->cancelled = job->failed = true;
    pthread_mutex_unlock(&job->progress_lock);
    return !job->failed;
}

static bool may_go_on(void *data)
{
    return report(data, 0);
}

static void run_task(void *data, size_t index, int worker)
{
    tree_builder *job = data;
    clv_build_task *task = job->round.items[index];
    if (job->failed || !clv_build_task_run(task, &job->settings, &job->scratches[worker]))
        job->failed = true;
    else if (job->tasks.items[0]->pending.count >= QUIET_TRIANGLES)
        report(job, task->pending.count);
}

static void destroy_subtasks(clv_context *context, const clv_build_task *task)
{
    for (size_t i = 0; i < task->subtasks.count; i++)
        clv_build_task_destroy(context, task->subtasks.items[i]);
}

static void adopt_subtasks(tree_builder *job, const clv_build_task *task)
{
    clv_context *context = job->settings.context;
    if (!clv_array_reserve(context, &job->tasks, job->tasks.count + task->subtasks.count)) {
        job->failed = true;
        destroy_subtasks(context, task);
        return;
    }
    for (size_t i = 0; i < task->subtasks.count; i++)
        job->tasks.items[job->tasks.count++] = task->subtasks.items[i];
}

// Runs the waiting tasks of more than `least` fragments. False if there are none, or on failure.
static bool run_round(tree_builder *job, size_t least)
{
    clv_context *context = job->settings.context;
    size_t fragments = 0;
    job->round.count = 0;
    for (size_t i = 0; i < job->tasks.count && !job->failed; i++) {
        clv_build_task *task = job->tasks.items[i];
        if (!task->fragments || task->over_budget || task->pending.count <= least)
            continue;
        fragments += task->pending.count;
        job->failed = !clv_array_push(context, &job->round, task);
    }
    if (!fragments || job->failed)
        return false;
    // A round of large nodes is a small part of the work, and the round of whole subtrees the rest.
    job->done_a_fragment = (1 - job->done) * (least ? 0.01 : 0.99) / (double)fragments;
    clv_parallel_for(context, job->round.count, run_task, job);
    for (size_t i = 0; i < job->round.count; i++)
        adopt_subtasks(job, job->round.items[i]);
    return !job->failed;
}

// Shares what is left of the budget among the tasks that are over theirs. Without this, one tangle
// in a plain model would stay unsorted while most of the budget went unused. False if there are
// none.
static bool share_spare_budget(tree_builder *job, size_t *used)
{
    size_t waiting = 0, finished = 0;
    for (size_t i = 0; i < job->tasks.count; i++) {
        const clv_build_task *task = job->tasks.items[i];
        waiting += task->over_budget ? task->pending.count : 0;
        finished += task->draft_fragments.count;
    }
    *used = finished + waiting;
    for (size_t i = 0; waiting && i < job->tasks.count; i++) {
        clv_build_task *task = job->tasks.items[i];
        if (task->over_budget)
            task->pending.spare = (uint64_t)(job->budget - *used) * task->pending.count / waiting;
        task->over_budget = false;
    }
    return waiting > 0;
}

static void run_all(tree_builder *job)
{
    size_t used = 0;
    for (int sharing = 1; !job->failed; sharing++) {
        while (run_round(job, job->settings.grain))
            continue;
        run_round(job, 0);
        size_t used_before = used;
        if (job->failed || !share_spare_budget(job, &used))
            return;
        job->settings.last_chance = used == used_before || sharing == MOST_SHARINGS;
    }
}

// Takes over the list of fragments.
static bool add_root_task(tree_builder *job, clv_fragment_list fragments)
{
    clv_context *context = job->settings.context;
    clv_build_task *root = clv_alloc(context, 1, sizeof *root);
    if (!root || !clv_array_push(context, &job->tasks, root)) {
        clv_free(context, root);
        clv_free(context, fragments.items);
        return false;
    }
    *root = (clv_build_task){.pending = {.count = fragments.count,
                                         .spare = job->budget - fragments.count,
                                         .widest = job->settings.scales->epsilon},
                             .fragments = fragments.items};
    size_t share = fragments.count / ((size_t)clv_thread_count(context) * TASKS_A_THREAD);
    job->settings.grain = CLV_MIN(CLV_MAX(share, LEAST_GRAIN), MOST_GRAIN);
    return true;
}

// Everything but the tasks is freed again, before the tree's arrays take its place.
static bool build_tasks(tree_builder *job, const clv_geometry *geometry, clv_box box)
{
    clv_context *context = job->settings.context;
    size_t threads = (size_t)clv_thread_count(context);
    clv_fragment_list fragments;
    void *block = clv_gather_fragments(context, geometry, box, job->settings.scales, &fragments);
    job->scratches = clv_alloc_zero(context, threads, sizeof *job->scratches);
    job->failed = !add_root_task(job, fragments) || !block || !job->scratches;
    run_all(job);
    for (size_t i = 0; job->scratches && i < threads; i++)
        clv_build_scratch_free(context, &job->scratches[i]);
    clv_free(context, job->scratches);
    clv_free(context, block);
    clv_array_free(context, &job->round);
    return !job->failed;
}

bool clv_tree_build(clv_context *context, const clv_geometry *geometry, clv_tree_options options,
                    clv_tree *tree, clv_error *error)
{
    clv_box box = clv_geometry_box(geometry);
    double triangles = geometry->triangle_count;
    *tree = (clv_tree){.scales = clv_scales_of(context, geometry, box)};
    tree_builder job = {.settings = {.context = context,
                                     .geometry = geometry,
                                     .scales = &tree->scales,
                                     .may_go_on = may_go_on,
                                     .data = &job},
                        .budget = (size_t)clv_clamp(options.max_growth * triangles,
                                                    CLV_MAX(triangles, LEAST_BUDGET), INT32_MAX)};
    clv_chooser_start(&job.settings.chooser, options.effort, geometry->triangle_count);
    pthread_mutex_init(&job.progress_lock, NULL);
    bool ok = build_tasks(&job, geometry, box);
    pthread_mutex_destroy(&job.progress_lock);
    if (!ok)
        (void)(job.cancelled ? clv_fail(error, CLV_ERROR_CANCELLED, "the build was cancelled")
                             : clv_fail_memory(error));
    ok = ok && clv_assemble_tree(context, job.tasks.items, job.tasks.count, tree, error);
    for (size_t i = 0; i < job.tasks.count; i++)
        clv_build_task_destroy(context, job.tasks.items[i]);
    clv_array_free(context, &job.tasks);
    ok = ok && (clv_tree_add_bounds(context, geometry, NULL, tree) || clv_fail_memory(error));
    if (!ok)
        clv_tree_free(context, tree);
    return ok;
}

void clv_tree_free(clv_context *context, clv_tree *tree)
{
    clv_free(context, tree->nodes);
    clv_free(context, tree->planes);
    clv_free(context, tree->fragments);
    clv_free(context, tree->cuts);
    clv_free(context, tree->bounds);
    clv_free(context, tree->runs);
    *tree = (clv_tree){0};
}
