// Shards: fragments on their way down the tree, with the corners that the builder works on.
#ifndef CLV_BSP_BUILDER_SHARD_H
#define CLV_BSP_BUILDER_SHARD_H

#include "base/memory.h"
#include "bsp/fragment.h"

// Never changed once made. After the corners come the depths of the nodes that cut it, as
// uint16_t: planes get their indices only when the whole tree is known.
typedef struct clv_shard {
    uint32_t triangle;
    uint16_t corner_count, cut_count;
    clv_vec3f normal;        // The triangle's, of unit length; zero for a needle.
    clv_tolerance tolerance; // The triangle's.
    clv_vec3 corners[];
} clv_shard;

typedef struct clv_shards {
    const clv_shard **items;
    size_t count;
} clv_shards;

// Memory for shards, which are freed all at once. Empty when zeroed.
typedef struct clv_arena {
    CLV_ARRAY(char *) blocks;
    size_t blocks_in_use, room; // `room` is what the last block in use has left.
} clv_arena;

// Forgets the shards, and keeps their memory for the next.
void clv_arena_clear(clv_arena *arena);
void clv_arena_free(clv_context *context, clv_arena *arena);

static inline size_t clv_shard_size(uint32_t corner_count, uint32_t cut_count)
{
    size_t cut_bytes = (cut_count * sizeof(uint16_t) + 7) / 8 * 8;
    return sizeof(clv_shard) + corner_count * sizeof(clv_vec3) + cut_bytes;
}

static inline const uint16_t *clv_shard_cuts(const clv_shard *shard)
{
    return (const uint16_t *)(shard->corners + shard->corner_count);
}

static inline bool clv_shard_is_needle(const clv_shard *shard)
{
    return shard->normal.x == 0 && shard->normal.y == 0 && shard->normal.z == 0;
}

// The cosine of the angle between a shard's normal and another.
static inline double clv_shard_facing(const clv_shard *shard, clv_vec3f normal)
{
    return clv_dot(clv_widen(shard->normal), clv_widen(normal));
}

// The least and the greatest distance of a shard's corners from a plane.
typedef struct clv_span {
    double low, high;
} clv_span;

static inline clv_span clv_shard_span(const clv_shard *shard, clv_plane plane)
{
    clv_span span = {INFINITY, -INFINITY};
    // Four corners at a time, since a loop of three, four or five is hard to predict.
    for (uint32_t first = 0, last = shard->corner_count - 1U; first <= last; first += 4) {
#pragma GCC unroll 4
        for (uint32_t i = first; i != first + 4; i++) {
            double distance = clv_plane_distance(plane, shard->corners[CLV_MIN(i, last)]);
            span = (clv_span){CLV_MIN(span.low, distance), CLV_MAX(span.high, distance)};
        }
    }
    return span;
}

static inline bool clv_span_is_within(clv_span span, double limit)
{
    return span.low >= -limit && span.high <= limit;
}

// The offset is found after the normal is rounded, so that the plane stays close to the point.
static inline clv_planef clv_plane_through(clv_vec3 point, clv_vec3f unit_normal)
{
    return (clv_planef){unit_normal, (float)-clv_dot(clv_widen(unit_normal), point)};
}

// Not for a needle.
static inline clv_planef clv_shard_plane(const clv_shard *shard)
{
    return clv_plane_through(shard->corners[0], shard->normal);
}

static inline bool clv_shard_lies_in(const clv_shard *shard, const clv_shard *host, double limit)
{
    return clv_span_is_within(clv_shard_span(shard, clv_plane_widen(clv_shard_plane(host))), limit);
}

// These two return NULL when memory runs out.
const clv_shard *clv_shard_copy(clv_context *context, clv_arena *arena, const clv_shard *shard);

// The part in front of the plane of a node at `depth`. The shard must reach to both sides.
const clv_shard *clv_shard_clip(clv_context *context, clv_arena *arena, const clv_shard *shard,
                                clv_plane plane, uint32_t depth);

#endif
