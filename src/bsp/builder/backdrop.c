#include "bsp/builder/backdrop.h"

// A finer scale always lies round the origin.
static bool passes_origin(const clv_shard *shard, double radius)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < shard->corner_count; i++)
        box = clv_box_include(box, shard->corners[i]);
    radius += shard->tolerance.rounding;
    return clv_box_holds(clv_box_grow(box, radius), (clv_box){{0, 0, 0}, {0, 0, 0}}) &&
           fabsf(clv_shard_plane(shard).offset) <= radius;
}

// The offset is found before the normal is rounded, so that the plane is truest at the origin.
static clv_planef plane_of(const clv_geometry *geometry, const clv_shard *shard)
{
    clv_vec3 corners[3];
    clv_triangle_corners(geometry, shard->triangle, corners);
    clv_vec3 normal = clv_normalize(clv_area_normal(corners));
    return (clv_planef){shard->normal, (float)-clv_dot(normal, corners[0])};
}

static float scale_of(const clv_geometry *geometry, const clv_scales *scales,
                      const clv_shard *shard)
{
    clv_vec3 corners[3];
    clv_triangle_corners(geometry, shard->triangle, corners);
    return clv_limit_of_scale(scales, clv_extent_of(corners, 3));
}

bool clv_find_backdrop(const clv_geometry *geometry, const clv_scales *scales, clv_shards shards,
                       clv_planef *plane)
{
    float finest = INFINITY;
    for (size_t i = 0; i < shards.count && finest > scales->finest; i++)
        finest = fminf(finest, scale_of(geometry, scales, shards.items[i]));
    for (size_t i = 0; i < shards.count; i++) {
        const clv_shard *shard = shards.items[i];
        if (shard->tolerance.limit > finest && scale_of(geometry, scales, shard) > finest &&
            !clv_shard_is_needle(shard) && passes_origin(shard, finest / CLV_LIMIT_A_RADIUS)) {
            *plane = plane_of(geometry, shard);
            return true;
        }
    }
    return false;
}
