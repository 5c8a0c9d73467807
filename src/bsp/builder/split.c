#include "bsp/builder/split.h"

// Cosines of 2 and 25 degrees.
#define NEARLY_PARALLEL 0.9994
#define ROUGHLY_PARALLEL 0.9

// The fragments that come near a plane.
typedef struct contact {
    float limit, widest; // The least limit, and the greatest tolerance.
    float thickness;     // Of the plane: the greatest tolerance of those that lie in it.
} contact;

// A fragment of a coarser scale is held to the limit of the finer. Its rounding excuses it only for
// lying in the plane: the far corners of a floor say nothing of one that is beside the model.
static double tolerance_under(const clv_build_fragment *fragment, clv_plane plane,
                              clv_distance_range range, float limit)
{
    if (fragment->tolerance.own <= limit)
        return fragment->tolerance.own;
    clv_vec3 extent = clv_extent_of(fragment->corners, fragment->corner_count);
    double loose =
        clv_clamp(clv_rounding_along(plane.normal, extent), limit, fragment->tolerance.own);
    return clv_range_is_within(range, loose) ? loose : limit;
}

static clv_plane_side side_of_touching(clv_split *split, uint32_t index, clv_distance_range range,
                                       double tolerance, contact *found)
{
    const clv_build_fragment *fragment = split->fragments.items[index];
    found->limit = CLV_MIN(found->limit, fragment->tolerance.limit);
    found->widest = CLV_MAX(found->widest, fragment->tolerance.own);
    double facing = fabs(clv_fragment_facing(fragment, split->plane.normal));
    if (facing > NEARLY_PARALLEL)
        split->near[split->near_count++] = index;
    clv_plane_side side = clv_sides_of(range, tolerance);
    split->too_many_cuts |= side == CLV_ACROSS && fragment->cut_count == CLV_MAX_CUTS;
    if (side != CLV_IN_PLANE)
        return side;
    // Neither of the node's sublists would tell which way a needle faces, or a fragment so small
    // that it stands across the plane.
    if (facing < ROUGHLY_PARALLEL)
        return range.low + range.high < 0 ? CLV_BEHIND : CLV_IN_FRONT;
    float thickness = CLV_MAX((float)tolerance, fragment->tolerance.rounding);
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
    for (uint32_t i = 0; i < split->fragments.count; i++) {
        const clv_build_fragment *fragment = split->fragments.items[i];
        clv_distance_range range = clv_fragment_range(fragment, plane);
        clv_plane_side side = range.low > 0 ? CLV_IN_FRONT : CLV_BEHIND;
        if (CLV_MAX(range.low, -range.high) <= reach)
            side = side_of_touching(split, i, range, tolerance_under(fragment, plane, range, limit),
                                    &found);
        split->sides[i] = (uint8_t)side;
        split->counts[side]++;
        widest = CLV_MAX(widest, fragment->tolerance.own);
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
        const clv_build_fragment *fragment = split->fragments.items[split->near[i]];
        uint8_t *side = &split->sides[split->near[i]];
        if (*side == CLV_IN_PLANE || fragment->tolerance.own >= thickness)
            continue;
        clv_distance_range range = clv_fragment_range(fragment, plane);
        if (clv_range_is_within(range, thickness) &&
            range.high - range.low <= 2 * fragment->tolerance.own) {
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

// Keeping surfaces that overlap in one plane together.
//
// They draw in input order only if they end in one node. Closeness is not transitive, so a plane at
// a slight angle to them can hold one and not the other. The plane of a small triangle is always at
// such an angle to the large one under it, since its corners were rounded.

enum {
    MOST_REFITS = 8,      // Each widens the part of a sheet that lies in the plane about tenfold.
    MOST_CHANGES = 4,     // Two stacks of surfaces may each part the other.
    PAIRS_A_FRAGMENT = 64 // Keeps the search linear.
};

// Whether an edge of `fragment` has all of `other` outside it, give or take `margin`.
static bool an_edge_parts(const clv_build_fragment *fragment, const clv_build_fragment *other,
                          double margin)
{
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        clv_vec3 from = fragment->corners[i];
        clv_vec3 to = fragment->corners[clv_next_corner(i, fragment->corner_count)];
        clv_vec3 inward = clv_cross(clv_widen(fragment->normal), clv_sub(to, from));
        clv_plane edge = {inward, -clv_dot(inward, from)};
        double length = clv_length(inward);
        if (length > margin && clv_fragment_range(other, edge).high <= margin * length)
            return true;
    }
    return false;
}

// If the two overlap in one plane, the one whose plane holds both. Else NULL.
static const clv_build_fragment *host_of(const clv_build_fragment *a, const clv_build_fragment *b)
{
    double gap = clv_coplanar_within(a->tolerance, b->tolerance);
    const clv_build_fragment *host = clv_fragment_lies_in(b, a, gap)   ? a
                                     : clv_fragment_lies_in(a, b, gap) ? b
                                                                       : NULL;
    double margin = CLV_MIN(a->tolerance.own, b->tolerance.own);
    return host && !an_edge_parts(a, b, margin) && !an_edge_parts(b, a, margin) ? host : NULL;
}

// Two fragments that are both cut count as parted, since a shallow cut falls in a different place
// on each.
static const clv_build_fragment *find_parted_host(const clv_split *split)
{
    size_t allowance = PAIRS_A_FRAGMENT * split->fragments.count;
    for (size_t i = 0; i < split->near_count && allowance >= split->near_count; i++) {
        uint32_t a = split->near[i];
        if (split->sides[a] == CLV_IN_PLANE)
            continue;
        allowance -= split->near_count;
        for (size_t k = 0; k < split->near_count; k++) {
            uint32_t b = split->near[k];
            if (a == b || (split->sides[a] == split->sides[b] && split->sides[a] != CLV_ACROSS))
                continue;
            const clv_build_fragment *host =
                host_of(split->fragments.items[a], split->fragments.items[b]);
            if (host)
                return host;
        }
    }
    return NULL;
}

// The corner of a fragment in the plane that is farthest from the line through `from` along the
// unit vector `along`, or from the point `from` if that is zero.
static clv_vec3 farthest_corner(const clv_split *split, clv_vec3 from, clv_vec3 along)
{
    clv_vec3 farthest = from;
    double record = 0;
    for (size_t i = 0; i < split->near_count; i++) {
        const clv_build_fragment *fragment = split->fragments.items[split->near[i]];
        for (uint32_t k = 0;
             split->sides[split->near[i]] == CLV_IN_PLANE && k < fragment->corner_count; k++) {
            clv_vec3 offset = clv_sub(fragment->corners[k], from);
            offset = clv_sub(offset, clv_scale(along, clv_dot(offset, along)));
            if (clv_dot(offset, offset) > record) {
                record = clv_dot(offset, offset);
                farthest = fragment->corners[k];
            }
        }
    }
    return farthest;
}

// Fits the plane to three corners, far apart, of the fragments that lie in it. Keeps the new plane
// only if it holds more fragments.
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

static bool narrowly_misses_a_fragment(const clv_split *split)
{
    clv_plane plane = clv_plane_widen(split->plane);
    for (size_t i = 0; i < split->near_count; i++) {
        const clv_build_fragment *fragment = split->fragments.items[split->near[i]];
        if (split->sides[split->near[i]] != CLV_IN_PLANE &&
            clv_range_is_within(clv_fragment_range(fragment, plane), 4.0 * fragment->tolerance.own))
            return true;
    }
    return false;
}

// The plane of one triangle of a fine, flat mesh holds only the triangles round it.
static void spread_over_sheet(clv_split *split)
{
    for (int i = 0; i < MOST_REFITS; i++)
        if (split->counts[CLV_IN_PLANE] < 2 || !narrowly_misses_a_fragment(split) || !refit(split))
            return;
}

void clv_keep_coplanar_together(clv_split *split)
{
    spread_over_sheet(split);
    for (int i = 0; i < MOST_CHANGES; i++) {
        const clv_build_fragment *host = find_parted_host(split);
        if (!host)
            return;
        clv_split_by(split, clv_fragment_plane(host));
        spread_over_sheet(split);
    }
}
