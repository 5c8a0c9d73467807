#include "import/lighting.h"

#include "import/mesh_builder.h"
#include "scene/animation/pose.h"

#include <float.h>
#include <stdio.h>

// Turns the failure to add something whose values are at fault into a warning.
static bool downgrade_to_warning(clv_load *load, clv_warning warning, const char *kind,
                                 const char *name)
{
    return load->error->code == CLV_ERROR_ARGUMENT &&
           clv_load_warn(load, warning, "left out %s \"%s\": %s", kind, name ? name : "",
                         load->error->message);
}

static bool is_free(const clv_scene *scene, const char *name)
{
    return name && *name && clv_scene_find(scene, CLV_CAMERAS, name) == CLV_NONE;
}

bool clv_add_model_camera(clv_load *load, clv_camera camera)
{
    char numbered[32];
    snprintf(numbered, sizeof numbered, "camera%zu", load->scene->cameras.count);
    if (!is_free(load->scene, camera.name))
        camera.name = clv_scene_name(load->scene, CLV_NODES, camera.node);
    if (!is_free(load->scene, camera.name))
        camera.name = numbered;
    camera.standby = true;
    return clv_camera_add(load->scene, &camera, load->error) != CLV_NONE ||
           downgrade_to_warning(load, CLV_WARN_BAD_CAMERA, "camera", camera.name);
}

bool clv_add_model_light(clv_load *load, clv_light light, clv_vec3 linear_color)
{
    double peak = CLV_MAX(CLV_MAX(linear_color.x, linear_color.y), CLV_MAX(linear_color.z, 1));
    light.color = (clv_color){clv_encode_channel(linear_color.x / peak),
                              clv_encode_channel(linear_color.y / peak),
                              clv_encode_channel(linear_color.z / peak), 1};
    light.intensity = (float)CLV_MIN(light.intensity * peak, FLT_MAX);
    if (light.intensity == 0 || (light.color.r == 0 && light.color.g == 0 && light.color.b == 0))
        return true;
    return clv_light_add(load->scene, &light, load->error) != CLV_NONE ||
           downgrade_to_warning(load, CLV_WARN_BAD_LIGHT, "light", light.name);
}

static clv_box bounds_in_world(clv_resolver *resolver, clv_node_id id, const clv_mesh *mesh)
{
    if (!mesh->deformation)
        return clv_map_box(&clv_resolve_node(resolver, id)->to_world, mesh->bounds);
    clv_pose pose;
    float weights[CLV_MAX_TARGETS];
    return clv_pose_start(&pose, resolver, id, weights) ? clv_map_box(&pose.to_world, pose.bounds)
                                                        : clv_box_empty();
}

static clv_box measure(clv_resolver *resolver, clv_node_id top)
{
    const clv_scene *scene = resolver->scene;
    clv_box box = clv_box_empty();
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true)) {
        clv_mesh_id mesh = scene->nodes.items[id].def.mesh;
        if (mesh == CLV_NONE || clv_box_is_empty(clv_scene_mesh(scene, mesh)->bounds))
            continue;
        if (!clv_resolve_node(resolver, id)->hidden)
            box = clv_box_union(box, bounds_in_world(resolver, id, clv_scene_mesh(scene, mesh)));
    }
    return box;
}

// A lamp within the model is judged from a typical distance.
static double strength_at(clv_resolver *resolver, const clv_light *light, clv_box box)
{
    if (!light->inverse_square || clv_box_is_empty(box))
        return light->intensity;
    const clv_affine *to_world = &clv_resolve_node(resolver, light->node)->to_world;
    clv_vec3 offset = clv_sub(clv_map_point(to_world, light->position), clv_box_centre(box));
    double distance = CLV_MAX(clv_length(offset), clv_box_diagonal(box) / 4);
    return distance > 0 ? light->intensity / (distance * distance) : light->intensity;
}

bool clv_set_auto_exposure(clv_load *load, clv_light_id first)
{
    clv_scene *scene = load->scene;
    if (first == scene->lights.count)
        return true;
    clv_light *lights = scene->lights.items + first,
              *end = scene->lights.items + scene->lights.count;
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, 0);
    clv_box box = measure(&resolver, load->node);
    double strongest = 0;
    for (const clv_light *light = lights; light < end; light++)
        if (!clv_resolve_node(&resolver, light->node)->hidden)
            strongest = fmax(fmax(strongest, 1), strength_at(&resolver, light, box));
    if (strongest == 0) { // Hidden lights alone would only keep the default ones away.
        for (clv_light *light = lights; light < end; light++)
            light->layers = 0;
        return true;
    }
    for (clv_light *light = lights; light < end; light++)
        light->intensity = (float)(light->intensity / strongest);
    return true;
}

static clv_material *material_of(const clv_scene *scene, const clv_node *node)
{
    return node->material == CLV_NONE ? NULL : &scene->materials.items[node->material];
}

bool clv_repair_zero_opacity(clv_load *load)
{
    const clv_scene *scene = load->scene;
    clv_node_id top = load->node;
    bool draws = false;
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true)) {
        const clv_node *node = &scene->nodes.items[id].def;
        const clv_material *material = material_of(scene, node);
        if (node->mesh != CLV_NONE && (!material || material->color.a > 0))
            return true;
        draws |= node->mesh != CLV_NONE;
    }
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true)) {
        clv_material *material = material_of(scene, &scene->nodes.items[id].def);
        if (material)
            material->color.a = 1;
    }
    return !draws || clv_load_warn(load, CLV_WARN_ZERO_OPACITY,
                                   "ignored the materials' opacity, which is 0 throughout");
}
