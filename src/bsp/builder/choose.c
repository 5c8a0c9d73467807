#include "bsp/builder/choose.h"

// Each kind of candidate passes through a corner of some shard.
typedef enum kind {
    FACE, // The shard's own plane, which takes it out of the children.
    AXIS, // Square to an axis, like most faces of buildings and machines.
    // These hold an edge, so they part the shard from its neighbour without cutting either.
    UPRIGHT, // Square to the shard.
    LEANING, // Square to another shard.
    PLUMB,   // Along an axis.
    FOLD,    // Through a corner of another shard.
} kind;

// The kinds that won most often at each size of node, on scanned, machined and built models.
static const struct {
    size_t most_shards;
    kind kinds[CLV_PLANE_BATCH];
} line_ups[] = {
    {12, {FACE, FACE, FACE, FACE, FACE, FACE, FOLD, FOLD}},
    {256, {FACE, FACE, FOLD, FOLD, UPRIGHT, UPRIGHT, PLUMB, LEANING}},
    {SIZE_MAX, {FACE, AXIS, AXIS, UPRIGHT, UPRIGHT, PLUMB, PLUMB, LEANING}},
};

static const struct {
    size_t quarter_batches_a_shard, most_batches;
    size_t content_below; // In a node of fewer shards, the first plane that cuts none will do.
    // A plane through a surface of n shards cuts about sqrt(n), and a sample must show a few.
    double sampled_a_root;
} efforts[] = {
    [CLV_EFFORT_FAST] = {1, 4, 9, 6},
    [CLV_EFFORT_BEST] = {8, 40, 4, 12},
};

enum {
    LEAST_SAMPLED = 64,
    EASY_DEPTH = 32, // Past it, balance counts for more and more.
};

void clv_chooser_start(clv_chooser *chooser, clv_effort effort, size_t shard_count)
{
    chooser->effort = effort;
    // n shards end as about n^1.17 fragments. The power is made of square roots, 1 + 11/64.
    for (size_t n = 0; n <= CLV_MIN(shard_count, CLV_MOST_SAMPLED); n++) {
        float size = (float)n, eighth = sqrtf(sqrtf(sqrtf(size))), small = sqrtf(sqrtf(eighth));
        chooser->expected_cuts[n] = size * eighth * small * sqrtf(small) - size;
    }
}

// Scales 16 random bits to a number below `limit`.
static uint32_t below(uint64_t bits, uint32_t limit)
{
    return (uint32_t)(bits & 0xFFFF) * limit >> 16;
}

static const clv_shard *shard_at(clv_shards shards, uint32_t fraction)
{
    return shards.items[(uint64_t)fraction * shards.count >> 32];
}

static clv_candidate make_candidate(kind wanted, const clv_shard *shard, const clv_shard *other,
                                    uint64_t bits)
{
    if (wanted == FACE && !clv_shard_is_needle(shard))
        return (clv_candidate){shard->corners[0], clv_widen(shard->normal)};
    static const clv_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t corner = below(bits, shard->corner_count);
    clv_vec3 from = shard->corners[corner], axis = axes[below(bits >> 16, 3)];
    if (wanted == AXIS)
        return (clv_candidate){from, axis};
    clv_vec3 edge = clv_sub(shard->corners[clv_next_corner(corner, shard->corner_count)], from);
    clv_vec3 within = wanted == UPRIGHT   ? clv_widen(shard->normal)
                      : wanted == LEANING ? clv_widen(other->normal)
                      : wanted == FOLD
                          ? clv_sub(other->corners[below(bits >> 16, other->corner_count)], from)
                          : axis;
    clv_vec3 normal = clv_cross(edge, within);
    double length = clv_length(normal);
    return (clv_candidate){from, length > 0 ? clv_scale(normal, 1 / length) : axis};
}

// The state of one node's search.
typedef struct contest {
    const clv_chooser *chooser;
    const clv_sample *sample;
    clv_shards shards;
    const kind *kinds;
    uint64_t random;
    uint32_t turn;   // Steps by the golden ratio, so that no shard comes twice before it must.
    float imbalance; // The cost of each shard in the larger child.
    float best_cost;
    int32_t best_cuts;
    clv_candidate best;
} contest;

static void run_batch(contest *job)
{
    clv_candidate planes[CLV_PLANE_BATCH];
    for (int i = 0; i < CLV_PLANE_BATCH; i++) {
        uint64_t bits = clv_next_random(&job->random);
        job->turn += 0x9E3779B9U;
        planes[i] = make_candidate(job->kinds[i], shard_at(job->shards, job->turn),
                                   shard_at(job->shards, (uint32_t)(bits >> 32)), bits);
    }
    clv_tallies tallies;
    clv_sample_count(job->sample, planes, &tallies);
    const float *expected = job->chooser->expected_cuts;
    int winner = -1;
    for (int i = 0; i < CLV_PLANE_BATCH; i++) {
        int32_t larger = CLV_MAX(tallies.front[i], tallies.back[i]);
        float cost = (float)tallies.cut[i] + expected[tallies.front[i]] +
                     expected[tallies.back[i]] + job->imbalance * (float)larger;
        bool wins = (larger < (int32_t)job->sample->count) & (cost < job->best_cost);
        job->best_cost = wins ? cost : job->best_cost;
        winner = wins ? i : winner;
    }
    if (winner >= 0) {
        job->best = planes[winner];
        job->best_cuts = tallies.cut[winner];
    }
}

bool clv_choose_plane(clv_context *context, const clv_chooser *chooser, clv_sample *sample,
                      clv_shards shards, uint32_t depth, uint64_t seed, clv_planef *plane)
{
    clv_effort effort = chooser->effort;
    double wanted = LEAST_SAMPLED + efforts[effort].sampled_a_root * sqrt((double)shards.count);
    if (!clv_sample_take(context, sample, shards, (size_t)CLV_MIN(wanted, CLV_MOST_SAMPLED)))
        return false;
    size_t line_up = 0;
    while (shards.count > line_ups[line_up].most_shards)
        line_up++;
    contest job = {.chooser = chooser,
                   .sample = sample,
                   .shards = shards,
                   .kinds = line_ups[line_up].kinds,
                   .random = seed,
                   .turn = (uint32_t)seed,
                   .imbalance = depth > EASY_DEPTH ? (float)(depth - EASY_DEPTH) / 48 : 0,
                   .best_cost = INFINITY,
                   .best_cuts = -1};
    size_t batches = CLV_MIN((shards.count * efforts[effort].quarter_batches_a_shard + 1) / 4,
                             efforts[effort].most_batches);
    for (size_t i = 0; i < CLV_MAX(batches, 1); i++) {
        run_batch(&job);
        if (job.best_cuts == 0 && shards.count < efforts[effort].content_below)
            break;
    }
    if (job.best_cuts >= 0)
        *plane = clv_plane_through(job.best.point, clv_narrow(job.best.normal));
    return true;
}
