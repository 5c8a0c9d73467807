// Rays that meet caps too. The scene has none: they exist only in a frame that has cut it.
#include "base/sized.h"
#include "compiled/query.h"
#include "frame/capture.h"
#include "geometry/triangle.h"

#include <cleave/parts.h>

// Leaves `hit` alone unless the path meets the cap.
static bool trace_cap(const clv_placed_cap *cap, const clv_ray_segment *path, clv_hit *hit)
{
    clv_lone_mesh lone;
    const clv_merged_mesh *merged = clv_lone_mesh_init(&lone, cap->mesh);
    clv_affine from_origin = clv_affine_translation(merged->origin);
    clv_affine placement = clv_affine_compose(&cap->to_world, &from_origin);
    clv_ray_query query;
    if (!clv_ray_query_start(&query, &merged->geometry, &merged->scales, &placement, path, 0))
        return false;
    clv_ray_query_group(&query, &(clv_compile_group){.merged = merged});
    if (!query.found)
        return false;
    clv_vec3 corners[3];
    clv_triangle_corners(&merged->geometry, query.hit.triangle, corners);
    clv_affine turn = clv_affine_for_normals(&placement);
    clv_vec3 normal = clv_normalize(clv_map_direction(&turn, clv_area_normal(corners)));
    hit->node = cap->node;
    hit->material = cap->material;
    hit->distance = query.hit.distance;
    hit->point = clv_map_point(&placement, clv_blend_corners(corners, query.hit.weights));
    hit->normal = clv_scale(normal, query.hit.from_behind ? -1 : 1);
    hit->from_behind = query.hit.from_behind;
    return true;
}

bool clv_frame_cast_ray(const clv_frame *frame, const clv_scene *scene, const clv_ray *ray,
                        clv_hit *hit, clv_error *error)
{
    clv_ray own = clv_ray_default();
    clv_hit nearest = clv_hit_default();
    if (!clv_sized_read(clv_ray, &own, ray, error) || !clv_sized_check(clv_hit, hit, error) ||
        !clv_scene_cast_ray(scene, &own, &nearest, error))
        return false;
    clv_ray_segment path = {own.origin, clv_normalize(own.direction),
                            .end = own.length > 0 ? own.length : INFINITY};
    // Of the caps in one plane, the last is drawn on top, whatever rounding says.
    uint32_t plane_met = CLV_NONE;
    for (size_t i = own.solids ? 0 : frame->caps.count; i-- > 0;) {
        const clv_placed_cap *cap = &frame->caps.items[i];
        if (nearest.node != CLV_NONE)
            path.end = nearest.distance;
        if (cap->layers & own.layers && cap->plane != plane_met && trace_cap(cap, &path, &nearest))
            plane_met = cap->plane;
    }
    clv_sized_copy(hit, &nearest);
    return true;
}
