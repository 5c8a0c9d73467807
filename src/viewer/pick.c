#include "viewer/pick.h"

#include "cli/common/message.h"
#include "viewer/vector.h"

#include <cleave/parts.h>

enum { MOST_CULLED_FACES = 256 };

static bool is_culled(const clv_scene *scene, const clv_view *view, const clv_hit *hit)
{
    if (!hit->from_behind || view->cull != CLV_CULL_AUTO)
        return hit->from_behind && view->cull == CLV_CULL_BACK;
    clv_material material = clv_material_default();
    clv_material_get(scene, hit->material, &material);
    return view->opacity < 0 && !material.double_sided && material.back == CLV_NONE;
}

// A ray meets back faces that the picture leaves out, so it goes on through them.
static bool find_shown(const clv_scene *scene, const clv_view *view, const clv_frame *frame,
                       clv_ray ray, clv_hit *hit)
{
    for (int i = 0; i < MOST_CULLED_FACES; i++) {
        if (!clv_frame_cast_ray(frame, scene, &ray, hit, NULL) || hit->node == CLV_NONE)
            return false;
        if (!is_culled(scene, view, hit))
            return true;
        ray.origin = vec_step(hit->point, 1e-6 * hit->distance, ray.direction);
    }
    return false;
}

// The node's name, or else its mesh's or its nearest named ancestor's.
static const char *object_name(const clv_scene *scene, clv_node_id id)
{
    clv_node node = clv_node_default();
    clv_node_get(scene, id, &node);
    const char *name = clv_scene_name(scene, CLV_NODES, id);
    if (!*name)
        name = clv_scene_name(scene, CLV_MESHES, node.mesh);
    while (!*name && (id = clv_node_parent(scene, id)) != CLV_NONE)
        name = clv_scene_name(scene, CLV_NODES, id);
    return name;
}

static const char *material_name(const clv_scene *scene, const clv_hit *hit)
{
    clv_material material = clv_material_default();
    if (!clv_material_get(scene, hit->material, &material))
        return "default";
    bool shows_back = hit->from_behind && material.back != CLV_NONE;
    const char *name =
        clv_scene_name(scene, CLV_MATERIALS, shows_back ? material.back : hit->material);
    return *name ? name : "unnamed";
}

bool pick_describe(const clv_scene *scene, const clv_view *view, const clv_frame *frame, double x,
                   double y, char *text, size_t size)
{
    clv_ray ray = clv_ray_default();
    ray.time = view->time;
    ray.layers = view->layers & (view->camera ? view->camera->layers : CLV_ALL_LAYERS);
    clv_hit hit = clv_hit_default();
    if (!clv_frame_ray(frame, x, y, &ray.origin, &ray.direction) ||
        !find_shown(scene, view, frame, ray, &hit))
        return false;
    snprintf(text, size, "object '%s', material '%s', node %u, at %g,%g,%g",
             object_name(scene, hit.node), material_name(scene, &hit), hit.node, hit.point.x,
             hit.point.y, hit.point.z);
    return true;
}
