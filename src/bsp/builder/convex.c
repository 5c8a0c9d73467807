#include "bsp/builder/convex.h"

#include "bsp/builder/split.h"

enum { MOST_WALL_SHARDS = 16, WALL_LIMITS = 25000 }; // At one scale, a fiftieth of the diagonal.

#define PARALLEL 0.99 // A cosine.

// The sides of a shard's plane that the others reach.
static clv_plane_side sides_reached(clv_shards shards, size_t own)
{
    clv_plane plane = clv_plane_widen(clv_shard_plane(shards.items[own]));
    float tolerance = shards.items[own]->tolerance.own;
    clv_plane_side sides = CLV_IN_PLANE;
    // Shards that are close in the list are close in space, and the likeliest to show a dent.
    for (size_t step = 1, i = own; step < shards.count && sides != CLV_ACROSS; step++) {
        i = i + 1 < shards.count ? i + 1 : 0;
        const clv_shard *other = shards.items[i];
        sides |=
            clv_sides_of(clv_shard_span(other, plane), CLV_MIN(tolerance, other->tolerance.own));
    }
    return sides;
}

// A leaf keeps input order only within a sublist, and among shards that face the same way.
static bool could_part_coplanar(clv_shards shards, const bool *faces_in)
{
    for (size_t i = 0; i < shards.count; i++)
        for (size_t k = 0; k < i; k++) {
            const clv_shard *a = shards.items[i], *b = shards.items[k];
            double facing = clv_shard_facing(a, b->normal);
            if (fabs(facing) < PARALLEL || (facing > 0 && faces_in[i] == faces_in[k]))
                continue;
            double gap = 2 * clv_coplanar_within(a->tolerance, b->tolerance);
            if (clv_shard_lies_in(a, b, gap) || clv_shard_lies_in(b, a, gap))
                return true;
        }
    return false;
}

// A sprite or a container that shares a leaf with polygons is sorted against them sample by sample.
// That is likely where they are few and large, and there planes cost little.
static const clv_shard *find_wall(clv_shards shards)
{
    for (size_t i = 0; shards.count <= MOST_WALL_SHARDS && i < shards.count; i++) {
        double least = (double)WALL_LIMITS * shards.items[i]->tolerance.limit;
        clv_vec3 normal = clv_area_normal(shards.items[i]->corners);
        if (clv_length(normal) > least * least && !clv_shard_is_needle(shards.items[i]))
            return shards.items[i];
    }
    return NULL;
}

clv_patch_shape clv_examine_patch(clv_shards shards, clv_patch *patch)
{
    patch->host = NULL;
    for (size_t i = 0; i < shards.count; i++) {
        if (i < CLV_MAX_CONVEX_SHARDS)
            patch->faces_in[i] = false;
        if (clv_shard_is_needle(shards.items[i]))
            continue;
        patch->host = shards.items[i];
        if (shards.count > CLV_MAX_CONVEX_SHARDS)
            return CLV_PATCH_OTHER;
        clv_plane_side sides = sides_reached(shards, i);
        if (sides == CLV_ACROSS)
            return CLV_PATCH_OTHER;
        if (sides == CLV_IN_PLANE && shards.count > 1)
            return CLV_PATCH_WALL;
        patch->faces_in[i] = sides == CLV_IN_FRONT;
    }
    if (patch->host && could_part_coplanar(shards, patch->faces_in))
        return CLV_PATCH_OTHER;
    const clv_shard *wall = find_wall(shards);
    patch->host = wall ? wall : patch->host;
    return wall ? CLV_PATCH_WALL : CLV_PATCH_CONVEX;
}
