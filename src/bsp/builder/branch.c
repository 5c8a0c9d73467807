#include "bsp/builder/branch.h"

#include "base/sort.h"
#include "bsp/builder/backdrop.h"
#include "bsp/builder/convex.h"
#include "bsp/builder/coplanar.h"

enum {
    NODES_A_POLL = 4096,
    BACKDROP_DEPTH = 8, // Backdrops are chosen whatever they cut, so there must be few.
};

// Triangle indices leave this bit free.
#define BACK_SUBLIST 0x80000000U

typedef struct grower {
    clv_context *context;
    const clv_growth_rules *rules;
    clv_workshop *shop;
    clv_branch *branch;
    clv_arena *arena;  // For the parts of shards that are cut.
    clv_bud bud;       // The one that is growing,
    clv_shards shards; // and its shards, which lie just past the top of the stack.
} grower;

void clv_workshop_free(clv_context *context, clv_workshop *shop)
{
    clv_arena_free(context, &shop->lasting);
    clv_arena_free(context, &shop->passing);
    clv_array_free(context, &shop->buds);
    clv_array_free(context, &shop->stack);
    clv_array_free(context, &shop->sides);
    clv_array_free(context, &shop->near);
    clv_array_free(context, &shop->keys);
    clv_array_free(context, &shop->sample.quartets);
}

void clv_branch_destroy(clv_context *context, clv_branch *branch)
{
    clv_free(context, branch->shards);
    clv_array_free(context, &branch->nodes);
    clv_array_free(context, &branch->fragments);
    clv_array_free(context, &branch->cuts);
    clv_array_free(context, &branch->grafts);
    clv_free(context, branch);
}

// Marks a shard as one of the next node's own. There must be room for its key.
static void enlist(const grower *job, size_t index, bool back_sublist)
{
    uint32_t key = job->shards.items[index]->triangle | (back_sublist ? BACK_SUBLIST : 0);
    job->shop->keys.items[job->shop->keys.count++] = clv_keyed(key, (uint32_t)index);
}

static bool start_list(const grower *job, size_t count)
{
    job->shop->keys.count = 0;
    return clv_array_reserve(job->context, &job->shop->keys, 2 * count);
}

// Adds a node whose fragments are the enlisted shards, each sublist in input order.
static bool add_node(const grower *job, clv_draft_node node)
{
    clv_branch *branch = job->branch;
    uint64_t *keys = job->shop->keys.items;
    size_t count = job->shop->keys.count;
    if (count > 1)
        clv_sort_keyed(keys, keys + count, count);
    for (size_t i = 0; i < count; i++) {
        const clv_shard *shard = job->shards.items[(uint32_t)keys[i]];
        node.back_facing += (keys[i] >> 32 & BACK_SUBLIST) != 0;
        clv_draft_fragment fragment = {shard->triangle, shard->cut_count};
        if (!clv_array_push(job->context, &branch->fragments, fragment))
            return false;
        for (uint32_t k = 0; k < shard->cut_count; k++)
            if (!clv_array_push(job->context, &branch->cuts, clv_shard_cuts(shard)[k]))
                return false;
    }
    node.front_facing = (uint32_t)count - node.back_facing;
    return clv_array_push(job->context, &branch->nodes, node);
}

// `faces_in` may be NULL.
static bool add_leaf(const grower *job, clv_draft_kind kind, const bool *faces_in)
{
    if (!start_list(job, job->shards.count))
        return false;
    for (size_t i = 0; i < job->shards.count; i++)
        enlist(job, i, faces_in && faces_in[i]);
    return add_node(job, (clv_draft_node){.kind = kind});
}

// Leaves the bud to a branch of its own.
static bool add_graft(const grower *job, bool starved)
{
    clv_context *context = job->context;
    clv_branch *graft = clv_alloc(context, 1, sizeof *graft);
    if (!graft || !clv_array_push(context, &job->branch->grafts, graft)) {
        clv_free(context, graft);
        return false;
    }
    *graft = (clv_branch){.bud = job->bud, .starved = starved};
    graft->shards =
        clv_alloc_copy(context, job->shards.items, job->shards.count, sizeof *graft->shards);
    if (!graft->shards)
        return false;
    bool may_pass = job->arena == &job->shop->passing && job->branch->nodes.count;
    for (size_t i = 0; may_pass && i < job->shards.count; i++) {
        graft->shards[i] = clv_shard_copy(context, &job->shop->lasting, graft->shards[i]);
        if (!graft->shards[i])
            return false;
    }
    return clv_array_push(context, &job->branch->nodes, (clv_draft_node){.kind = CLV_DRAFT_GRAFT});
}

// Replaces the bud's shards on the stack with its back child's and then its front child's.
static bool deal_shards(const grower *job, const clv_split *split, size_t front_count)
{
    const clv_shard **shards = job->shards.items;
    const clv_shard **backs = shards, **fronts = shards + job->shards.count;
    clv_plane plane = clv_plane_widen(split->plane);
    for (size_t i = 0; i < job->shards.count; i++) {
        const clv_shard *front = shards[i], *back = front;
        uint8_t side = split->sides[i];
        if (side == CLV_ACROSS) {
            front = clv_shard_clip(job->context, job->arena, front, plane, job->bud.depth);
            back = clv_shard_clip(job->context, job->arena, back, clv_plane_flip(plane),
                                  job->bud.depth);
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

static bool push_bud(const grower *job, clv_bud bud)
{
    job->shop->stack.count += bud.count;
    return !bud.count || clv_array_push(job->context, &job->shop->buds, bud);
}

static bool add_fork(const grower *job, const clv_split *split)
{
    size_t cut = split->counts[CLV_ACROSS], spare = job->bud.spare - cut;
    clv_bud front = {.count = split->counts[CLV_IN_FRONT] + cut, .depth = job->bud.depth + 1};
    clv_bud back = {.count = split->counts[CLV_BEHIND] + cut, .depth = front.depth};
    front.widest = back.widest = split->widest;
    uint64_t state = ~job->bud.seed;
    front.seed = clv_next_random(&state);
    back.seed = clv_next_random(&state);
    front.spare = front.count ? (uint64_t)spare * front.count / (front.count + back.count) : 0;
    back.spare = spare - front.spare;

    if (!start_list(job, split->counts[CLV_IN_PLANE]))
        return false;
    for (size_t i = 0; job->shop->keys.count < split->counts[CLV_IN_PLANE]; i++)
        if (split->sides[i] == CLV_IN_PLANE)
            enlist(job, i, clv_shard_facing(job->shards.items[i], split->plane.normal) < 0);
    clv_draft_node node = {.plane = split->plane, .has_front = front.count, .has_back = back.count};
    return add_node(job, node) && deal_shards(job, split, front.count) && push_bud(job, back) &&
           push_bud(job, front);
}

// Coordinates near the ends of a float's range can leave no plane that a float can hold.
static bool is_usable(const clv_split *split)
{
    return clv_split_makes_progress(split) && !split->too_many_cuts &&
           clv_plane_is_sound(split->plane);
}

static bool grow_bud(const grower *job)
{
    const clv_growth_rules *rules = job->rules;
    clv_patch patch;
    clv_patch_shape shape = clv_examine_patch(job->shards, &patch);
    if (shape == CLV_PATCH_CONVEX)
        return add_leaf(job, CLV_DRAFT_CONVEX, patch.host ? patch.faces_in : NULL);
    if (job->bud.depth + 1 == CLV_MAX_TREE_DEPTH)
        return add_leaf(job, CLV_DRAFT_UNSORTED, NULL);

    clv_split split = {.shards = job->shards,
                       .widest = job->bud.widest,
                       .sides = job->shop->sides.items,
                       .near = job->shop->near.items};
    clv_planef plane = clv_shard_plane(patch.host);
    bool has_backdrop = job->bud.depth < BACKDROP_DEPTH &&
                        rules->scales->finest < rules->scales->epsilon &&
                        clv_find_backdrop(rules->geometry, rules->scales, job->shards, &plane);
    if (shape != CLV_PATCH_WALL && !has_backdrop &&
        !clv_choose_plane(job->context, &rules->chooser, &job->shop->sample, job->shards,
                          job->bud.depth, job->bud.seed, &plane))
        return false;
    clv_split_by(&split, plane);
    if (!is_usable(&split)) // The choice was made in floats, and on a sample.
        clv_split_by(&split, clv_shard_plane(patch.host));
    clv_keep_coplanar_together(&split);
    if (!is_usable(&split))
        return add_leaf(job, CLV_DRAFT_UNSORTED, NULL);
    if (split.counts[CLV_ACROSS] > job->bud.spare)
        return rules->last_chance ? add_leaf(job, CLV_DRAFT_UNSORTED, NULL) : add_graft(job, true);
    return add_fork(job, &split);
}

static bool pop_bud(grower *job)
{
    clv_workshop *shop = job->shop;
    job->bud = shop->buds.items[--shop->buds.count];
    size_t count = job->bud.count;
    shop->stack.count -= count;
    if (!clv_array_reserve(job->context, &shop->stack, shop->stack.count + 2 * count))
        return false;
    job->shards = (clv_shards){shop->stack.items + shop->stack.count, count};
    return true;
}

// No bud has more shards than its parent, so the root's lists do for all.
static bool push_root(const grower *job)
{
    clv_workshop *shop = job->shop;
    clv_branch *branch = job->branch;
    size_t count = branch->bud.count;
    shop->stack.count = shop->buds.count = 0;
    if (!clv_array_reserve(job->context, &shop->stack, 2 * count) ||
        !clv_array_reserve(job->context, &shop->sides, count) ||
        !clv_array_reserve(job->context, &shop->near, count))
        return false;
    memcpy(shop->stack.items, branch->shards, count * sizeof *branch->shards);
    clv_free(job->context, branch->shards);
    branch->shards = NULL;
    return push_bud(job, branch->bud);
}

bool clv_branch_grow(clv_branch *branch, const clv_growth_rules *rules, clv_workshop *shop)
{
    bool is_trunk = branch->bud.count > rules->grain;
    grower job = {.context = rules->context,
                  .rules = rules,
                  .shop = shop,
                  .branch = branch,
                  .arena = is_trunk ? &shop->lasting : &shop->passing};
    clv_arena_clear(&shop->passing);
    bool ok = push_root(&job);
    while (ok && shop->buds.count) {
        ok = pop_bud(&job) &&
             (is_trunk && branch->nodes.count ? add_graft(&job, false) : grow_bud(&job));
        if (ok && branch->nodes.count % NODES_A_POLL == 0)
            ok = rules->may_go_on(rules->data);
    }
    return ok;
}
