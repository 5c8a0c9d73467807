// Choosing a node's plane, or finding that it needs none.
#ifndef CLV_BSP_BUILDER_CHOOSE_H
#define CLV_BSP_BUILDER_CHOOSE_H

#include "bsp/builder/fragments.h"

#include <cleave/compile.h>

// The test is quadratic, so larger sets are split without it.
enum { CLV_MAX_CONVEX_FRAGMENTS = 128 };

typedef enum clv_patch_shape {
    CLV_PATCH_OTHER,
    CLV_PATCH_WALL,   // Best split by the plane of `host`, which cuts none of them.
    CLV_PATCH_CONVEX, // As CLV_CONVEX_LEAF describes.
} clv_patch_shape;

typedef struct clv_patch {
    const clv_build_fragment *host;          // Not a needle. NULL only for a convex patch.
    bool faces_in[CLV_MAX_CONVEX_FRAGMENTS]; // By fragment, for a convex patch that has a host.
} clv_patch;

// Finds whether a set of fragments is convex, and so needs no more planes.
clv_patch_shape clv_examine_patch(clv_fragment_list fragments, clv_patch *patch);

// Backdrops: vast triangles, such as a floor, that pass through geometry of a finer scale.
//
// Their planes come first. Otherwise the model's planes would shred the floor, and could pass
// between it and a decal that its rounding has left a little way off it.
//
// Gives the plane of the first backdrop among the fragments. False if there is none.
bool clv_find_backdrop(const clv_geometry *geometry, const clv_scales *scales,
                       clv_fragment_list fragments, clv_planef *plane);

enum { CLV_MOST_SAMPLED = 1024, CLV_PLANE_BATCH = 8 };

// Four corners of a fragment, some of which may be repeats.
typedef struct clv_corner_group {
    clv_vec3f corners[4];
    bool continues; // The next one is of the same fragment.
} clv_corner_group;

// An even sample of a node's fragments, laid out for counting them against several planes at once.
// Empty when zeroed. Coordinates are in a typical fragment's tolerances from `origin`, so floats do
// at any scale.
typedef struct clv_sample {
    CLV_ARRAY(clv_corner_group) groups;
    uint32_t count; // Of fragments.
    clv_vec3 origin;
    double scale;
} clv_sample;

// The next of a sequence of random numbers, by SplitMix64.
static inline uint64_t clv_next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

// What stays the same through a build.
typedef struct clv_chooser {
    clv_effort effort;
    // By the fragments that a child gets: the cuts that it can be expected to need.
    float expected_cuts[CLV_MOST_SAMPLED + 1];
} clv_chooser;

void clv_chooser_start(clv_chooser *chooser, clv_effort effort, size_t fragment_count);

// The choice depends only on the fragments, the depth and the seed. `plane` is left alone if no
// candidate would do. `sample` is scratch space; false means that memory ran out.
bool clv_choose_plane(clv_context *context, const clv_chooser *chooser, clv_sample *sample,
                      clv_fragment_list fragments, uint32_t depth, uint64_t seed,
                      clv_planef *plane);

#endif
