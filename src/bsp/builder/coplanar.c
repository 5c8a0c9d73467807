#include "bsp/builder/coplanar.h"

enum {
    MOST_REFITS = 8,   // Each widens the part of a sheet that lies in the plane about tenfold.
    MOST_CHANGES = 4,  // Two stacks of surfaces may each part the other.
    PAIRS_A_SHARD = 64 // Keeps the search linear.
};

// Whether an edge of `shard` has all of `other` outside it, give or take `margin`.
static bool an_edge_parts(const clv_shard *shard, const clv_shard *other, double margin)
{
    for (uint32_t i = 0; i < shard->corner_count; i++) {
        clv_vec3 from = shard->corners[i];
        clv_vec3 to = shard->corners[clv_next_corner(i, shard->corner_count)];
        clv_vec3 inward = clv_cross(clv_widen(shard->normal), clv_sub(to, from));
        clv_plane edge = {inward, -clv_dot(inward, from)};
        double length = clv_length(inward);
        if (length > margin && clv_shard_span(other, edge).high <= margin * length)
            return true;
    }
    return false;
}

// If the two overlap in one plane, the one whose plane holds both. Else NULL.
static const clv_shard *host_of(const clv_shard *a, const clv_shard *b)
{
    double gap = clv_coplanar_within(a->tolerance, b->tolerance);
    const clv_shard *host = clv_shard_lies_in(b, a, gap)   ? a
                            : clv_shard_lies_in(a, b, gap) ? b
                                                           : NULL;
    double margin = CLV_MIN(a->tolerance.own, b->tolerance.own);
    return host && !an_edge_parts(a, b, margin) && !an_edge_parts(b, a, margin) ? host : NULL;
}

// Two shards that are both cut count as parted, since a shallow cut falls in a different place on
// each.
static const clv_shard *find_parted_host(const clv_split *split)
{
    size_t allowance = PAIRS_A_SHARD * split->shards.count;
    for (size_t i = 0; i < split->near_count && allowance >= split->near_count; i++) {
        uint32_t a = split->near[i];
        if (split->sides[a] == CLV_IN_PLANE)
            continue;
        allowance -= split->near_count;
        for (size_t k = 0; k < split->near_count; k++) {
            uint32_t b = split->near[k];
            if (a == b || (split->sides[a] == split->sides[b] && split->sides[a] != CLV_ACROSS))
                continue;
            const clv_shard *host = host_of(split->shards.items[a], split->shards.items[b]);
            if (host)
                return host;
        }
    }
    return NULL;
}

// The corner of a shard in the plane that is farthest from the line through `from` along the unit
// vector `along`, or from the point `from` if that is zero.
static clv_vec3 farthest_corner(const clv_split *split, clv_vec3 from, clv_vec3 along)
{
    clv_vec3 farthest = from;
    double record = 0;
    for (size_t i = 0; i < split->near_count; i++) {
        const clv_shard *shard = split->shards.items[split->near[i]];
        for (uint32_t k = 0;
             split->sides[split->near[i]] == CLV_IN_PLANE && k < shard->corner_count; k++) {
            clv_vec3 offset = clv_sub(shard->corners[k], from);
            offset = clv_sub(offset, clv_scale(along, clv_dot(offset, along)));
            if (clv_dot(offset, offset) > record) {
                record = clv_dot(offset, offset);
                farthest = shard->corners[k];
            }
        }
    }
    return farthest;
}

// Fits the plane to three corners, far apart, of the shards that lie in it. Keeps the new plane
// only if it holds more shards.
static bool refit(clv_split *split)
{
    const clv_vec3 zero = {0, 0, 0};
    clv_vec3 corners[3];
    corners[0] = farthest_corner(split, zero, zero);
    corners[1] = farthest_corner(split, corners[0], zero);
    corners[2] = farthest_corner(split, corners[0], clv_normalize(clv_sub(corners[1], corners[0])));
    clv_vec3 normal = clv_normalize(clv_area_normal(corners));
    if (clv_same_point(normal, zero))
        return false;
    clv_planef before = split->plane;
    size_t held = split->counts[CLV_IN_PLANE];
    clv_split_by(split, clv_plane_through(corners[0], clv_narrow(normal)));
    if (split->counts[CLV_IN_PLANE] > held)
        return true;
    clv_split_by(split, before);
    return false;
}

static bool narrowly_misses_a_shard(const clv_split *split)
{
    clv_plane plane = clv_plane_widen(split->plane);
    for (size_t i = 0; i < split->near_count; i++) {
        const clv_shard *shard = split->shards.items[split->near[i]];
        if (split->sides[split->near[i]] != CLV_IN_PLANE &&
            clv_span_is_within(clv_shard_span(shard, plane), 4.0 * shard->tolerance.own))
            return true;
    }
    return false;
}

// The plane of one triangle of a fine, flat mesh holds only the triangles round it.
static void spread_over_sheet(clv_split *split)
{
    for (int i = 0; i < MOST_REFITS; i++)
        if (split->counts[CLV_IN_PLANE] < 2 || !narrowly_misses_a_shard(split) || !refit(split))
            return;
}

void clv_keep_coplanar_together(clv_split *split)
{
    spread_over_sheet(split);
    for (int i = 0; i < MOST_CHANGES; i++) {
        const clv_shard *host = find_parted_host(split);
        if (!host)
            return;
        clv_split_by(split, clv_shard_plane(host));
        spread_over_sheet(split);
    }
}
