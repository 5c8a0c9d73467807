// The cameras and lights of glTF nodes. Both face along their node's -z.
#include "base/maths.h"
#include "import/gltf/gltf.h"
#include "import/lighting.h"

#include <float.h>

static double degrees_of(double radians)
{
    return radians * 180 / CLV_PI;
}

// The picture's shape sets the width of the view.
static bool read_camera(const clv_gltf *gltf, const json_t *json, clv_camera *camera)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    int type = 0;
    if (!clv_gltf_choice(gltf, json, "type", types, &type))
        return false;
    const json_t *lens = json_object_get(json, types[type]);
    double field = CLV_PI / 4, half_height = 1;
    if (!clv_gltf_number(gltf, lens, "yfov", &field) ||
        !clv_gltf_number(gltf, lens, "ymag", &half_height) ||
        !clv_gltf_number(gltf, lens, "znear", &camera->near_distance) ||
        !clv_gltf_number(gltf, lens, "zfar", &camera->far_distance))
        return false;
    if (camera->far_distance <= camera->near_distance) // Some programs write 0 or -1 for no limit.
        camera->far_distance = 0;
    camera->name = clv_gltf_name(json);
    camera->fov = degrees_of(field);
    camera->ortho = type == 1 ? 2 * fabs(half_height) : 0;
    return true;
}

bool clv_gltf_add_camera(const clv_gltf *gltf, const json_t *node, clv_node_id id)
{
    clv_gltf_entry entry;
    if (!clv_gltf_link(gltf, node, "camera", CLV_GLTF_CAMERAS, &entry))
        return false;
    clv_camera camera = clv_camera_default();
    camera.node = id;
    camera.eye = (clv_vec3){0, 0, 0};
    camera.target = (clv_vec3){0, 0, -1};
    camera.up = (clv_vec3){0, 1, 0};
    return !entry.json ||
           ((read_camera(gltf, entry.json, &camera) || clv_gltf_blame(gltf, entry)) &&
            clv_add_model_camera(gltf->load, camera));
}

static bool read_light(const clv_gltf *gltf, const json_t *json, clv_light *light, double *color)
{
    static const char *const names[] = {"point", "spot", "directional", NULL};
    static const clv_light_type types[] = {CLV_POINT, CLV_SPOT, CLV_DIRECTIONAL};
    const json_t *spot = json_object_get(json, "spot");
    double intensity = 1, range = 0, inner = 0, outer = CLV_PI / 4;
    int type = 0;
    if (!clv_gltf_choice(gltf, json, "type", names, &type) ||
        !clv_gltf_numbers(gltf, json, "color", color, 3) ||
        !clv_gltf_number(gltf, json, "intensity", &intensity) ||
        !clv_gltf_number(gltf, json, "range", &range) ||
        !clv_gltf_number(gltf, spot, "innerConeAngle", &inner) ||
        !clv_gltf_number(gltf, spot, "outerConeAngle", &outer))
        return false;
    light->name = clv_gltf_name(json);
    light->type = types[type];
    light->inverse_square = light->type != CLV_DIRECTIONAL;
    light->intensity = (float)clv_clamp(intensity, 0, FLT_MAX);
    light->range = (float)clv_clamp(range, 0, FLT_MAX);
    light->angle = (float)clv_clamp(degrees_of(outer), 0, 90);
    light->inner_angle = (float)clv_clamp(degrees_of(inner), 0, light->angle);
    return true;
}

bool clv_gltf_add_light(const clv_gltf *gltf, const json_t *node, clv_node_id id)
{
    clv_gltf_entry entry;
    if (!clv_gltf_link(gltf, clv_gltf_extension(node, "KHR_lights_punctual"), "light",
                       CLV_GLTF_LIGHTS, &entry))
        return false;
    clv_light light = clv_light_default();
    light.node = id;
    light.direction = (clv_vec3){0, 0, -1};
    double color[3] = {1, 1, 1};
    if (!entry.json)
        return true;
    if (!read_light(gltf, entry.json, &light, color))
        return clv_gltf_blame(gltf, entry);
    light.intensity /= (float)CLV_PI; // A white surface spreads one lux over pi steradians.
    return clv_add_model_light(gltf->load, light, (clv_vec3){color[0], color[1], color[2]});
}
