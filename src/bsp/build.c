// The builder's passes in turn: gather shards, grow branches in rounds, assemble, add bounds.
//
// A node's choices depend on its shards and its place, and not on which branch it falls in. So the
// work may be divided to suit the threads.
#include "bsp/build.h"

#include "base/context.h"
#include "base/error.h"
#include "base/pool.h"
#include "bsp/bound.h"
#include "bsp/builder/assemble.h"
#include "bsp/builder/gather.h"

enum {
    LEAST_BUDGET = 100000,
    BRANCHES_A_THREAD = 16,
    LEAST_GRAIN = 512,
    MOST_GRAIN = 16384,
    MOST_FEEDINGS = 8,
    QUIET_TRIANGLES = 4096, // A smaller tree reports no progress unless it turns out to be slow.
};

typedef struct builder {
    clv_growth_rules rules;
    size_t budget;
    clv_workshop *shops;              // One a thread.
    CLV_ARRAY(clv_branch *) branches; // All of them, the root first.
    CLV_ARRAY(clv_branch *) round;    // Those that are growing now.
    atomic_bool failed, cancelled;
    pthread_mutex_t progress_lock; // Guards the next two.
    double done, done_a_shard;
} builder;

static bool report(builder *job, size_t shards_done)
{
    pthread_mutex_lock(&job->progress_lock);
    job->done = CLV_MIN(job->done + (double)shards_done * job->done_a_shard, 1);
    if (!job->cancelled && !clv_progress(job->rules.context, "building the tree", job->done))
        job->cancelled = job->failed = true;
    pthread_mutex_unlock(&job->progress_lock);
    return !job->failed;
}

static bool may_go_on(void *data)
{
    return report(data, 0);
}

static void grow_one(void *data, size_t index, int worker)
{
    builder *job = data;
    clv_branch *branch = job->round.items[index];
    if (job->failed || !clv_branch_grow(branch, &job->rules, &job->shops[worker]))
        job->failed = true;
    else if (job->branches.items[0]->bud.count >= QUIET_TRIANGLES)
        report(job, branch->bud.count);
}

static void destroy_grafts(clv_context *context, const clv_branch *branch)
{
    for (size_t i = 0; i < branch->grafts.count; i++)
        clv_branch_destroy(context, branch->grafts.items[i]);
}

static void adopt_grafts(builder *job, const clv_branch *branch)
{
    clv_context *context = job->rules.context;
    if (!clv_array_reserve(context, &job->branches, job->branches.count + branch->grafts.count)) {
        job->failed = true;
        destroy_grafts(context, branch);
        return;
    }
    for (size_t i = 0; i < branch->grafts.count; i++)
        job->branches.items[job->branches.count++] = branch->grafts.items[i];
}

// Grows the waiting branches of more than `least` shards. False if there are none, or on failure.
static bool grow_round(builder *job, size_t least)
{
    clv_context *context = job->rules.context;
    size_t shards = 0;
    job->round.count = 0;
    for (size_t i = 0; i < job->branches.count && !job->failed; i++) {
        clv_branch *branch = job->branches.items[i];
        if (!branch->shards || branch->starved || branch->bud.count <= least)
            continue;
        shards += branch->bud.count;
        job->failed = !clv_array_push(context, &job->round, branch);
    }
    if (!shards || job->failed)
        return false;
    // A round of trunk nodes is a small part of the work, and the round of whole subtrees the rest.
    job->done_a_shard = (1 - job->done) * (least ? 0.01 : 0.99) / (double)shards;
    clv_parallel_for(context, job->round.count, grow_one, job);
    for (size_t i = 0; i < job->round.count; i++)
        adopt_grafts(job, job->round.items[i]);
    return !job->failed;
}

// Shares what is left of the budget among the starved branches. Without this, one tangle in a plain
// model would stay unsorted while most of the budget went unused. False if none is starved.
static bool feed_starved(builder *job, size_t *used)
{
    size_t hungry = 0, finished = 0;
    for (size_t i = 0; i < job->branches.count; i++) {
        const clv_branch *branch = job->branches.items[i];
        hungry += branch->starved ? branch->bud.count : 0;
        finished += branch->fragments.count;
    }
    *used = finished + hungry;
    for (size_t i = 0; hungry && i < job->branches.count; i++) {
        clv_branch *branch = job->branches.items[i];
        if (branch->starved)
            branch->bud.spare = (uint64_t)(job->budget - *used) * branch->bud.count / hungry;
        branch->starved = false;
    }
    return hungry > 0;
}

static void grow_all(builder *job)
{
    size_t used = 0;
    for (int feeding = 1; !job->failed; feeding++) {
        while (grow_round(job, job->rules.grain))
            continue;
        grow_round(job, 0);
        size_t used_before = used;
        if (job->failed || !feed_starved(job, &used))
            return;
        job->rules.last_chance = used == used_before || feeding == MOST_FEEDINGS;
    }
}

// Takes over the list of shards.
static bool plant_root(builder *job, clv_shards shards)
{
    clv_context *context = job->rules.context;
    clv_branch *root = clv_alloc(context, 1, sizeof *root);
    if (!root || !clv_array_push(context, &job->branches, root)) {
        clv_free(context, root);
        clv_free(context, shards.items);
        return false;
    }
    *root = (clv_branch){.bud = {.count = shards.count,
                                 .spare = job->budget - shards.count,
                                 .widest = job->rules.scales->epsilon},
                         .shards = shards.items};
    size_t share = shards.count / ((size_t)clv_thread_count(context) * BRANCHES_A_THREAD);
    job->rules.grain = CLV_MIN(CLV_MAX(share, LEAST_GRAIN), MOST_GRAIN);
    return true;
}

// Everything but the branches is freed again, before the tree's arrays take its place.
static bool grow_branches(builder *job, const clv_geometry *geometry, clv_box box)
{
    clv_context *context = job->rules.context;
    size_t threads = (size_t)clv_thread_count(context);
    clv_shards shards;
    void *block = clv_gather_shards(context, geometry, box, job->rules.scales, &shards);
    job->shops = clv_alloc_zero(context, threads, sizeof *job->shops);
    job->failed = !plant_root(job, shards) || !block || !job->shops;
    grow_all(job);
    for (size_t i = 0; job->shops && i < threads; i++)
        clv_workshop_free(context, &job->shops[i]);
    clv_free(context, job->shops);
    clv_free(context, block);
    clv_array_free(context, &job->round);
    return !job->failed;
}

bool clv_tree_build(clv_context *context, const clv_geometry *geometry, clv_tree_options options,
                    clv_tree *tree, clv_error *error)
{
    clv_box box = clv_geometry_box(geometry);
    double triangles = geometry->triangle_count;
    *tree = (clv_tree){.scales = clv_scales_of(geometry, box)};
    builder job = {.rules = {.context = context,
                             .geometry = geometry,
                             .scales = &tree->scales,
                             .may_go_on = may_go_on,
                             .data = &job},
                   .budget = (size_t)clv_clamp(options.max_growth * triangles,
                                               CLV_MAX(triangles, LEAST_BUDGET), INT32_MAX)};
    clv_chooser_start(&job.rules.chooser, options.effort, geometry->triangle_count);
    pthread_mutex_init(&job.progress_lock, NULL);
    bool ok = grow_branches(&job, geometry, box);
    pthread_mutex_destroy(&job.progress_lock);
    if (!ok)
        (void)(job.cancelled ? clv_fail(error, CLV_ERROR_CANCELLED, "the build was cancelled")
                             : clv_fail_memory(error));
    ok = ok && clv_assemble_tree(context, job.branches.items, job.branches.count, tree, error);
    for (size_t i = 0; i < job.branches.count; i++)
        clv_branch_destroy(context, job.branches.items[i]);
    clv_array_free(context, &job.branches);
    ok = ok && (clv_tree_add_bounds(context, geometry, tree) || clv_fail_memory(error));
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
