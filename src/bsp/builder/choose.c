// In the order in which a node asks: is the set convex, has it a backdrop, and which of several
// candidate planes costs least on a sample of it.
#include "bsp/builder/choose.h"

#include "bsp/builder/split.h"

// Convex sets.

enum { MOST_WALL_FRAGMENTS = 16, WALL_LIMITS = 25000 }; // At one scale, a fiftieth of the diagonal.

#define PARALLEL 0.99 // A cosine.

// The sides of a fragment's plane that the others reach.
static clv_plane_side sides_reached(clv_fragment_list fragments, size_t own)
{
    clv_plane plane = clv_plane_widen(clv_fragment_plane(fragments.items[own]));
    float tolerance = fragments.items[own]->tolerance.own;
    clv_plane_side sides = CLV_IN_PLANE;
    // Fragments that are close in the list are close in space, and the likeliest to show a dent.
    for (size_t step = 1, i = own; step < fragments.count && sides != CLV_ACROSS; step++) {
        i = i + 1 < fragments.count ? i + 1 : 0;
        const clv_build_fragment *other = fragments.items[i];
        sides |= clv_sides_of(clv_fragment_range(other, plane),
                              CLV_MIN(tolerance, other->tolerance.own));
    }
    return sides;
}

// A leaf keeps input order only within a sublist, and among fragments that face the same way.
static bool could_part_coplanar(clv_fragment_list fragments, const bool *faces_in)
{
    for (size_t i = 0; i < fragments.count; i++)
        for (size_t k = 0; k < i; k++) {
            const clv_build_fragment *a = fragments.items[i], *b = fragments.items[k];
            double facing = clv_fragment_facing(a, b->normal);
            if (fabs(facing) < PARALLEL || (facing > 0 && faces_in[i] == faces_in[k]))
                continue;
            double gap = 2 * clv_coplanar_within(a->tolerance, b->tolerance);
            if (clv_fragment_lies_in(a, b, gap) || clv_fragment_lies_in(b, a, gap))
                return true;
        }
    return false;
}

// A sprite or a container that shares a leaf with polygons is sorted against them sample by sample.
// That is likely where they are few and large, and there planes cost little.
static const clv_build_fragment *find_wall(clv_fragment_list fragments)
{
    for (size_t i = 0; fragments.count <= MOST_WALL_FRAGMENTS && i < fragments.count; i++) {
        double least = (double)WALL_LIMITS * fragments.items[i]->tolerance.limit;
        clv_vec3 normal = clv_area_normal(fragments.items[i]->corners);
        if (clv_length(normal) > least * least && !clv_fragment_is_needle(fragments.items[i]))
            return fragments.items[i];
    }
    return NULL;
}

clv_patch_shape clv_examine_patch(clv_fragment_list fragments, clv_patch *patch)
{
    patch->host = NULL;
    for (size_t i = 0; i < fragments.count; i++) {
        if (i < CLV_MAX_CONVEX_FRAGMENTS)
            patch->faces_in[i] = false;
        if (clv_fragment_is_needle(fragments.items[i]))
            continue;
        patch->host = fragments.items[i];
        if (fragments.count > CLV_MAX_CONVEX_FRAGMENTS)
            return CLV_PATCH_OTHER;
        clv_plane_side sides = sides_reached(fragments, i);
        if (sides == CLV_ACROSS)
            return CLV_PATCH_OTHER;
        if (sides == CLV_IN_PLANE && fragments.count > 1)
            return CLV_PATCH_WALL;
        patch->faces_in[i] = sides == CLV_IN_FRONT;
    }
    if (patch->host && could_part_coplanar(fragments, patch->faces_in))
        return CLV_PATCH_OTHER;
    const clv_build_fragment *wall = find_wall(fragments);
    patch->host = wall ? wall : patch->host;
    return wall ? CLV_PATCH_WALL : CLV_PATCH_CONVEX;
}

// Backdrops.

// A finer scale always lies round the origin.
static bool passes_origin(const clv_build_fragment *fragment, double radius)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < fragment->corner_count; i++)
        box = clv_box_include(box, fragment->corners[i]);
    radius += fragment->tolerance.rounding;
    return clv_box_holds(clv_box_grow(box, radius), (clv_box){{0, 0, 0}, {0, 0, 0}}) &&
           fabsf(clv_fragment_plane(fragment).offset) <= radius;
}

// The offset is found before the normal is rounded, so that the plane is truest at the origin.
static clv_planef plane_of(const clv_geometry *geometry, const clv_build_fragment *fragment)
{
    clv_vec3 corners[3];
    clv_triangle_corners(geometry, fragment->triangle, corners);
    clv_vec3 normal = clv_normalize(clv_area_normal(corners));
    return (clv_planef){fragment->normal, (float)-clv_dot(normal, corners[0])};
}

static float scale_of(const clv_geometry *geometry, const clv_scales *scales,
                      const clv_build_fragment *fragment)
{
    clv_vec3 corners[3];
    clv_triangle_corners(geometry, fragment->triangle, corners);
    return clv_limit_of_scale(scales, clv_extent_of(corners, 3));
}

bool clv_find_backdrop(const clv_geometry *geometry, const clv_scales *scales,
                       clv_fragment_list fragments, clv_planef *plane)
{
    float finest = INFINITY;
    for (size_t i = 0; i < fragments.count && finest > scales->finest; i++)
        finest = fminf(finest, scale_of(geometry, scales, fragments.items[i]));
    for (size_t i = 0; i < fragments.count; i++) {
        const clv_build_fragment *fragment = fragments.items[i];
        if (fragment->tolerance.limit > finest && scale_of(geometry, scales, fragment) > finest &&
            !clv_fragment_is_needle(fragment) &&
            passes_origin(fragment, finest / CLV_LIMIT_A_RADIUS)) {
            *plane = plane_of(geometry, fragment);
            return true;
        }
    }
    return false;
}

// Counting a sample against candidates.

// A plane that has not been rounded yet.
typedef struct candidate_plane {
    clv_vec3 point;
    clv_vec3 normal; // Of unit length.
} candidate_plane;

// For each plane of a batch, how many fragments reach in front of it, behind it, and both.
typedef struct side_counts {
    int32_t front[CLV_PLANE_BATCH], back[CLV_PLANE_BATCH], cut[CLV_PLANE_BATCH];
} side_counts;

// The width that every processor has.
enum { LANES = 4 };

typedef float four_floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t four_ints __attribute__((vector_size(LANES * sizeof(int32_t))));

// A point p is in front where normal . p > high, and behind where normal . p < low.
typedef struct slabs {
    four_floats x, y, z, low, high;
} slabs;

static clv_vec3 to_sample(const clv_sample *sample, clv_vec3 point)
{
    return clv_scale(clv_sub(point, sample->origin), sample->scale);
}

// Takes at most `most` fragments. False when memory runs out.
static bool sample_take(clv_context *context, clv_sample *sample, clv_fragment_list fragments,
                        size_t most)
{
    size_t stride = (fragments.count + most - 1) / most;
    // Where tolerances differ, the ends of the list are the likeliest to hold a far, vast fragment.
    const clv_build_fragment *typical = fragments.items[fragments.count / 2];
    if (typical->tolerance.own == fragments.items[0]->tolerance.own)
        typical = fragments.items[0];
    sample->origin = typical->corners[0];
    sample->scale = 1.0 / typical->tolerance.own;
    sample->groups.count = sample->count = 0;
    for (size_t i = 0; i < fragments.count; i += stride, sample->count++) {
        const clv_build_fragment *fragment = fragments.items[i];
        if (!clv_array_reserve(context, &sample->groups,
                               sample->groups.count + CLV_MAX_FRAGMENT_CORNERS / 4))
            return false;
        for (uint32_t first = 0, last = fragment->corner_count - 1U; first <= last; first += 4) {
            clv_corner_group *group = &sample->groups.items[sample->groups.count++];
#pragma GCC unroll 4
            for (uint32_t k = 0; k < 4; k++)
                group->corners[k] =
                    clv_narrow(to_sample(sample, fragment->corners[CLV_MIN(first + k, last)]));
            group->continues = first + 4 <= last;
        }
    }
    return true;
}

static slabs slabs_of(const clv_sample *sample, const candidate_plane planes[LANES])
{
    slabs out = {0};
    four_floats middle = {0};
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        out.x[i] = (float)planes[i].normal.x;
        out.y[i] = (float)planes[i].normal.y;
        out.z[i] = (float)planes[i].normal.z;
        middle[i] = (float)clv_dot(planes[i].normal, to_sample(sample, planes[i].point));
    }
    out.low = middle - 1;
    out.high = middle + 1;
    return out;
}

static void count_lanes(const clv_sample *sample, slabs planes, side_counts *counts, int first)
{
    // A comparison gives -1 for true.
    four_ints fronts = {0}, backs = {0}, cuts = {0}, front = {0}, back = {0};
    for (size_t i = 0; i < sample->groups.count; i++) {
        const clv_corner_group *group = &sample->groups.items[i];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++) {
            clv_vec3f corner = group->corners[k];
            four_floats height = planes.x * corner.x + planes.y * corner.y + planes.z * corner.z;
            front |= height > planes.high;
            back |= height < planes.low;
        }
        if (group->continues)
            continue;
        fronts -= front;
        backs -= back;
        cuts -= front & back;
        front = back = (four_ints){0};
    }
    memcpy(counts->front + first, &fronts, sizeof fronts);
    memcpy(counts->back + first, &backs, sizeof backs);
    memcpy(counts->cut + first, &cuts, sizeof cuts);
}

static void sample_count(const clv_sample *sample, const candidate_plane planes[CLV_PLANE_BATCH],
                         side_counts *counts)
{
    for (int first = 0; first < CLV_PLANE_BATCH; first += LANES)
        count_lanes(sample, slabs_of(sample, planes + first), counts, first);
}

// The search for the best candidate.

// Each kind of candidate passes through a corner of some fragment.
typedef enum candidate_kind {
    FACE, // The fragment's own plane, which takes it out of the children.
    AXIS, // Square to an axis, like most faces of buildings and machines.
    // These hold an edge, so they part the fragment from its neighbour without cutting either.
    UPRIGHT, // Square to the fragment.
    LEANING, // Square to another fragment.
    PLUMB,   // Along an axis.
    FOLD,    // Through a corner of another fragment.
} candidate_kind;

// The kinds that won most often at each size of node, on scanned, machined and built models.
static const struct {
    size_t most_fragments;
    candidate_kind kinds[CLV_PLANE_BATCH];
} mixes[] = {
    {12, {FACE, FACE, FACE, FACE, FACE, FACE, FOLD, FOLD}},
    {256, {FACE, FACE, FOLD, FOLD, UPRIGHT, UPRIGHT, PLUMB, LEANING}},
    {SIZE_MAX, {FACE, AXIS, AXIS, UPRIGHT, UPRIGHT, PLUMB, PLUMB, LEANING}},
};

static const struct {
    size_t quarter_batches_a_fragment, most_batches;
    size_t content_below; // In a node of fewer fragments, the first plane that cuts none will do.
    // A plane through a surface of n fragments cuts about sqrt(n), and a sample must show a few.
    double sampled_a_root;
} efforts[] = {
    [CLV_EFFORT_FAST] = {1, 4, 9, 6},
    [CLV_EFFORT_BEST] = {8, 40, 4, 12},
};

enum {
    LEAST_SAMPLED = 64,
    EASY_DEPTH = 32, // Past it, balance counts for more and more.
};

void clv_chooser_start(clv_chooser *chooser, clv_effort effort, size_t fragment_count)
{
    chooser->effort = effort;
    // n fragments end as about n^1.17 fragments. The power is made of square roots, 1 + 11/64.
    for (size_t n = 0; n <= CLV_MIN(fragment_count, CLV_MOST_SAMPLED); n++) {
        float size = (float)n, eighth = sqrtf(sqrtf(sqrtf(size))), small = sqrtf(sqrtf(eighth));
        chooser->expected_cuts[n] = size * eighth * small * sqrtf(small) - size;
    }
}

// Scales 16 random bits to a number below `limit`.
static uint32_t below(uint64_t bits, uint32_t limit)
{
    return (uint32_t)(bits & 0xFFFF) * limit >> 16;
}

static const clv_build_fragment *fragment_at(clv_fragment_list fragments, uint32_t fraction)
{
    return fragments.items[(uint64_t)fraction * fragments.count >> 32];
}

static candidate_plane make_candidate(candidate_kind wanted, const clv_build_fragment *fragment,
                                      const clv_build_fragment *other, uint64_t bits)
{
    if (wanted == FACE && !clv_fragment_is_needle(fragment))
        return (candidate_plane){fragment->corners[0], clv_widen(fragment->normal)};
    static const clv_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t corner = below(bits, fragment->corner_count);
    clv_vec3 from = fragment->corners[corner], axis = axes[below(bits >> 16, 3)];
    if (wanted == AXIS)
        return (candidate_plane){from, axis};
    clv_vec3 edge =
        clv_sub(fragment->corners[clv_next_corner(corner, fragment->corner_count)], from);
    clv_vec3 within = wanted == UPRIGHT   ? clv_widen(fragment->normal)
                      : wanted == LEANING ? clv_widen(other->normal)
                      : wanted == FOLD
                          ? clv_sub(other->corners[below(bits >> 16, other->corner_count)], from)
                          : axis;
    clv_vec3 normal = clv_cross(edge, within);
    double length = clv_length(normal);
    return (candidate_plane){from, length > 0 ? clv_scale(normal, 1 / length) : axis};
}

// The state of one node's search.
typedef struct plane_search {
    const clv_chooser *chooser;
    const clv_sample *sample;
    clv_fragment_list fragments;
    const candidate_kind *kinds;
    uint64_t random;
    uint32_t turn;   // Steps by the golden ratio, so that no fragment comes twice before it must.
    float imbalance; // The cost of each fragment in the larger child.
    float best_cost;
    int32_t best_cuts;
    candidate_plane best;
} plane_search;

static void run_batch(plane_search *job)
{
    candidate_plane planes[CLV_PLANE_BATCH];
    for (int i = 0; i < CLV_PLANE_BATCH; i++) {
        uint64_t bits = clv_next_random(&job->random);
        job->turn += 0x9E3779B9U;
        planes[i] = make_candidate(job->kinds[i], fragment_at(job->fragments, job->turn),
                                   fragment_at(job->fragments, (uint32_t)(bits >> 32)), bits);
    }
    side_counts counts;
    sample_count(job->sample, planes, &counts);
    const float *expected = job->chooser->expected_cuts;
    int winner = -1;
    for (int i = 0; i < CLV_PLANE_BATCH; i++) {
        int32_t larger = CLV_MAX(counts.front[i], counts.back[i]);
        float cost = (float)counts.cut[i] + expected[counts.front[i]] + expected[counts.back[i]] +
                     job->imbalance * (float)larger;
        bool wins = (larger < (int32_t)job->sample->count) & (cost < job->best_cost);
        job->best_cost = wins ? cost : job->best_cost;
        winner = wins ? i : winner;
    }
    if (winner >= 0) {
        job->best = planes[winner];
        job->best_cuts = counts.cut[winner];
    }
}

bool clv_choose_plane(clv_context *context, const clv_chooser *chooser, clv_sample *sample,
                      clv_fragment_list fragments, uint32_t depth, uint64_t seed, clv_planef *plane)
{
    clv_effort effort = chooser->effort;
    double wanted = LEAST_SAMPLED + efforts[effort].sampled_a_root * sqrt((double)fragments.count);
    if (!sample_take(context, sample, fragments, (size_t)CLV_MIN(wanted, CLV_MOST_SAMPLED)))
        return false;
    size_t mix = 0;
    while (fragments.count > mixes[mix].most_fragments)
        mix++;
    plane_search job = {.chooser = chooser,
                        .sample = sample,
                        .fragments = fragments,
                        .kinds = mixes[mix].kinds,
                        .random = seed,
                        .turn = (uint32_t)seed,
                        .imbalance = depth > EASY_DEPTH ? (float)(depth - EASY_DEPTH) / 48 : 0,
                        .best_cost = INFINITY,
                        .best_cuts = -1};
    size_t batches = CLV_MIN((fragments.count * efforts[effort].quarter_batches_a_fragment + 1) / 4,
                             efforts[effort].most_batches);
    for (size_t i = 0; i < CLV_MAX(batches, 1); i++) {
        run_batch(&job);
        if (job.best_cuts == 0 && fragments.count < efforts[effort].content_below)
            break;
    }
    if (job.best_cuts >= 0)
        *plane = clv_plane_through(job.best.point, clv_narrow(job.best.normal));
    return true;
}
