#include "bsp/builder/split.h"

// Cosines of 2 and 25 degrees.
#define NEARLY_PARALLEL 0.9994
#define ROUGHLY_PARALLEL 0.9

// The shards that come near a plane.
typedef struct contact {
    float limit, widest; // The least limit, and the greatest tolerance.
    float thickness;     // Of the plane: the greatest tolerance of those that lie in it.
} contact;

// A shard of a coarser scale is held to the limit of the finer. Its rounding excuses it only for
// lying in the plane: the far corners of a floor say nothing of one that is beside the model.
static double tolerance_under(const clv_shard *shard, clv_plane plane, clv_span span, float limit)
{
    if (shard->tolerance.own <= limit)
        return shard->tolerance.own;
    clv_vec3 extent = clv_extent_of(shard->corners, shard->corner_count);
    double loose = clv_clamp(clv_rounding_along(plane.normal, extent), limit, shard->tolerance.own);
    return clv_span_is_within(span, loose) ? loose : limit;
}

static clv_plane_side side_of_touching(clv_split *split, uint32_t index, clv_span span,
                                       double tolerance, contact *found)
{
    const clv_shard *shard = split->shards.items[index];
    found->limit = CLV_MIN(found->limit, shard->tolerance.limit);
    found->widest = CLV_MAX(found->widest, shard->tolerance.own);
    double facing = fabs(clv_shard_facing(shard, split->plane.normal));
    if (facing > NEARLY_PARALLEL)
        split->near[split->near_count++] = index;
    clv_plane_side side = clv_sides_of(span, tolerance);
    split->too_many_cuts |= side == CLV_ACROSS && shard->cut_count == CLV_MAX_CUTS;
    if (side != CLV_IN_PLANE)
        return side;
    // Neither of the node's sublists would tell which way a needle faces, or a shard so small that
    // it stands across the plane.
    if (facing < ROUGHLY_PARALLEL)
        return span.low + span.high < 0 ? CLV_BEHIND : CLV_IN_FRONT;
    float thickness = CLV_MAX((float)tolerance, shard->tolerance.rounding);
    found->thickness = CLV_MAX(found->thickness, thickness);
    return CLV_IN_PLANE;
}

static contact classify(clv_split *split, float limit)
{
    split->near_count = 0;
    split->too_many_cuts = false;
    memset(split->counts, 0, sizeof split->counts);
    clv_plane plane = clv_plane_widen(split->plane);
    contact found = {.limit = INFINITY};
    double reach = split->widest;
    float widest = 0;
    for (uint32_t i = 0; i < split->shards.count; i++) {
        const clv_shard *shard = split->shards.items[i];
        clv_span span = clv_shard_span(shard, plane);
        clv_plane_side side = span.low > 0 ? CLV_IN_FRONT : CLV_BEHIND;
        if (CLV_MAX(span.low, -span.high) <= reach)
            side = side_of_touching(split, i, span, tolerance_under(shard, plane, span, limit),
                                    &found);
        split->sides[i] = (uint8_t)side;
        split->counts[side]++;
        widest = CLV_MAX(widest, shard->tolerance.own);
    }
    split->widest = widest;
    return found;
}

// A wall is no more exact for having a small decal on it. So what is parallel to the plane, by its
// own tolerance, need only be as close as the wall's.
static void take_in_decals(clv_split *split, float thickness)
{
    clv_plane plane = clv_plane_widen(split->plane);
    for (size_t i = 0; i < split->near_count; i++) {
        const clv_shard *shard = split->shards.items[split->near[i]];
        uint8_t *side = &split->sides[split->near[i]];
        if (*side == CLV_IN_PLANE || shard->tolerance.own >= thickness)
            continue;
        clv_span span = clv_shard_span(shard, plane);
        if (clv_span_is_within(span, thickness) &&
            span.high - span.low <= 2 * shard->tolerance.own) {
            split->counts[*side]--;
            split->counts[ *side = CLV_IN_PLANE]++;
        }
    }
}

void clv_split_by(clv_split *split, clv_planef plane)
{
    split->plane = plane;
    contact found = classify(split, INFINITY);
    if (found.widest > found.limit)
        found = classify(split, found.limit);
    take_in_decals(split, found.thickness);
}
