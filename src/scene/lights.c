// The scene's lights, and its environment.
#include "base/environment.h"
#include "base/sized.h"
#include "scene/edit.h"

static bool check(const clv_scene *scene, clv_light def, clv_error *error)
{
    bool is_aimed = def.type == CLV_DIRECTIONAL || def.type == CLV_SPOT;
    return clv_check_enum("type", def.type, CLV_SPOT, error) &&
           clv_check_id(scene, CLV_NODES, def.node, error) &&
           clv_check_vector("position", def.position, error) &&
           (is_aimed ? clv_check_direction("direction", def.direction, error)
                     : clv_check_vector("direction", def.direction, error)) &&
           clv_check_color("color", def.color, error) &&
           clv_check_size("intensity", def.intensity, error) &&
           clv_check_size("range", def.range, error) &&
           clv_check_range("angle", def.angle, 0, 90, error) &&
           (def.inner_angle < 0 ||
            clv_check_range("inner_angle", def.inner_angle, 0, def.angle, error));
}

static bool store(clv_scene *scene, clv_light_id id, const clv_light *light, clv_error *error)
{
    if (id >= CLV_MAX_LIGHTS)
        return clv_fail(error, CLV_ERROR_LIMIT, "a light is past the limit of %d lights",
                        CLV_MAX_LIGHTS);
    clv_light def =
        light && id < scene->lights.count ? scene->lights.items[id] : clv_light_default();
    if (!clv_sized_read(clv_light, &def, light, error) || !check(scene, def, error) ||
        !clv_scene_store(scene, CLV_LIGHTS, &scene->lights, id, def, error))
        return false;
    clv_scene_node *node = &scene->nodes.items[def.node];
    node->first_light = node->end_light ? CLV_MIN(node->first_light, id) : id;
    node->end_light = CLV_MAX(node->end_light, id + 1);
    return true;
}

clv_light_id clv_light_add(clv_scene *scene, const clv_light *light, clv_error *error)
{
    clv_light_id id = clv_scene_count(scene, CLV_LIGHTS);
    return store(scene, id, light, error) ? id : CLV_NONE;
}

bool clv_light_get(const clv_scene *scene, clv_light_id id, clv_light *light)
{
    return id < scene->lights.count && clv_sized_write(clv_light, light, &scene->lights.items[id]);
}

bool clv_light_set(clv_scene *scene, clv_light_id id, const clv_light *light, clv_error *error)
{
    return clv_check_id(scene, CLV_LIGHTS, id, error) && store(scene, id, light, error);
}

bool clv_environment_set(clv_scene *scene, const float *pixels, int width, int height,
                         clv_error *error)
{
    const clv_environment *made =
        pixels ? clv_environment_create(scene->context, pixels, width, height, error) : NULL;
    if (pixels && !made)
        return false;
    clv_release(scene->environment);
    scene->environment = made;
    return true;
}
