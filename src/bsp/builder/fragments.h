// Fragments on their way down the tree, with the corners that the builder works on.
#ifndef CLV_BSP_BUILDER_FRAGMENTS_H
#define CLV_BSP_BUILDER_FRAGMENTS_H

#include "base/memory.h"
#include "bsp/fragment.h"

// Never changed once made. After the corners come the depths of the nodes that cut it, as
// uint16_t: planes get their indices only when the whole tree is known.
typedef struct clv_build_fragment {
    uint32_t triangle;
    uint16_t corner_count, cut_count;
    clv_vec3f normal;        // The triangle's, of unit length; zero for a needle.
    clv_tolerance tolerance; // The triangle's.
    clv_vec3 corners[];
} clv_build_fragment;

typedef struct clv_fragment_list {
    const clv_build_fragment **items;
    size_t count;
} clv_fragment_list;

// Memory for fragments, which are freed all at once. Empty when zeroed.
typedef struct clv_arena {
    CLV_ARRAY(char *) blocks;
    size_t blocks_in_use, room; // `room` is what the last block in use has left.
} clv_arena;

// Forgets the fragments, and keeps their memory for the next.
void clv_arena_clear(clv_arena *arena);
void clv_arena_free(clv_context *context, clv_arena *arena);

static inline size_t clv_fragment_size(uint32_t corner_count, uint32_t cut_count)
{
    size_t cut_bytes = (cut_count * sizeof(uint16_t) + 7) / 8 * 8;
    return sizeof(clv_build_fragment) + corner_count * sizeof(clv_vec3) + cut_bytes;
}

static inline const uint16_t *clv_fragment_cuts(const clv_build_fragment *fragment)
{
    return (const uint16_t *)(fragment->corners + fragment->corner_count);
}

static inline bool clv_fragment_is_needle(const clv_build_fragment *fragment)
{
    return fragment->normal.x == 0 && fragment->normal.y == 0 && fragment->normal.z == 0;
}

// The cosine of the angle between a fragment's normal and another.
static inline double clv_fragment_facing(const clv_build_fragment *fragment, clv_vec3f normal)
{
    return clv_dot(clv_widen(fragment->normal), clv_widen(normal));
}

// The least and the greatest distance of a fragment's corners from a plane.
typedef struct clv_distance_range {
    double low, high;
} clv_distance_range;

static inline clv_distance_range clv_fragment_range(const clv_build_fragment *fragment,
                                                    clv_plane plane)
{
    clv_distance_range range = {INFINITY, -INFINITY};
    // Four corners at a time, since a loop of three, four or five is hard to predict.
    for (uint32_t first = 0, last = fragment->corner_count - 1U; first <= last; first += 4) {
#pragma GCC unroll 4
        for (uint32_t i = first; i != first + 4; i++) {
            double distance = clv_plane_distance(plane, fragment->corners[CLV_MIN(i, last)]);
            range =
                (clv_distance_range){CLV_MIN(range.low, distance), CLV_MAX(range.high, distance)};
        }
    }
    return range;
}

static inline bool clv_range_is_within(clv_distance_range range, double limit)
{
    return range.low >= -limit && range.high <= limit;
}

// The offset is found after the normal is rounded, so that the plane stays close to the point.
static inline clv_planef clv_plane_through(clv_vec3 point, clv_vec3f unit_normal)
{
    return (clv_planef){unit_normal, (float)-clv_dot(clv_widen(unit_normal), point)};
}

// Not for a needle.
static inline clv_planef clv_fragment_plane(const clv_build_fragment *fragment)
{
    return clv_plane_through(fragment->corners[0], fragment->normal);
}

static inline bool clv_fragment_lies_in(const clv_build_fragment *fragment,
                                        const clv_build_fragment *host, double limit)
{
    return clv_range_is_within(
        clv_fragment_range(fragment, clv_plane_widen(clv_fragment_plane(host))), limit);
}

// These two return NULL when memory runs out.
const clv_build_fragment *clv_fragment_copy(clv_context *context, clv_arena *arena,
                                            const clv_build_fragment *fragment);

// The part in front of the plane of a node at `depth`. The fragment must reach to both sides.
const clv_build_fragment *clv_fragment_clip(clv_context *context, clv_arena *arena,
                                            const clv_build_fragment *fragment, clv_plane plane,
                                            uint32_t depth);

// The first pass: a fragment for each triangle, in an order that depends only on where they lie.
//
// `box` holds the triangles, of which the collapsed ones are left out. Returns the block that holds
// the fragments, or NULL when memory runs out. The caller frees it and, even after a failure,
// `fragments->items`.
void *clv_gather_fragments(clv_context *context, const clv_geometry *geometry, clv_box box,
                           const clv_scales *scales, clv_fragment_list *fragments);

#endif
