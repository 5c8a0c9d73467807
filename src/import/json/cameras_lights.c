// Lights and cameras.
#include "base/image.h"
#include "import/json/reader.h"

#include <float.h>
#include <limits.h>

typedef struct parent_node {
    clv_json_reader *reader;
    clv_node_id node;
} parent_node;

// A light with no type is of the kind that its keys describe.
static clv_light_type implied_type(const clv_json *object)
{
    if (!clv_json_has(object, "position"))
        return CLV_DIRECTIONAL;
    return clv_json_has(object, "direction") ? CLV_SPOT : CLV_POINT;
}

static bool read_light(void *data, const clv_json *object)
{
    static const char *const keys[] = {"name",        "type",     "color", "intensity",
                                       "direction",   "position", "range", "angle",
                                       "inner_angle", "layers",   NULL};
    static const char *const types[] = {"ambient", "directional", "point", "spot", NULL};
    const parent_node *in = data;
    clv_light light = clv_light_default();
    int type = (int)implied_type(object);
    if (!clv_json_object(*object, keys) ||
        !clv_json_string(clv_json_member(object, "name"), &light.name) ||
        !clv_json_choice(clv_json_member(object, "type"), types, &type) ||
        !clv_json_color(clv_json_member(object, "color"), &light.color) ||
        !clv_json_float(clv_json_member(object, "intensity"), 0, FLT_MAX, &light.intensity) ||
        !clv_json_vector(clv_json_member(object, "direction"), &light.direction) ||
        !clv_json_vector(clv_json_member(object, "position"), &light.position) ||
        !clv_json_float(clv_json_member(object, "range"), 0, FLT_MAX, &light.range) ||
        !clv_json_float(clv_json_member(object, "angle"), 0, 90, &light.angle) ||
        !clv_json_float(clv_json_member(object, "inner_angle"), 0, 90, &light.inner_angle) ||
        !clv_json_read_layers(in->reader, clv_json_member(object, "layers"), &light.layers))
        return false;
    light.type = (clv_light_type)type;
    light.node = in->node;
    return clv_json_check(object,
                          clv_light_add(in->reader->scene, &light, in->reader->error) != CLV_NONE);
}

static bool read_lens(const clv_json *object, clv_camera *camera)
{
    return clv_json_vector(clv_json_member(object, "eye"), &camera->eye) &&
           clv_json_vector(clv_json_member(object, "target"), &camera->target) &&
           clv_json_vector(clv_json_member(object, "up"), &camera->up) &&
           clv_json_number(clv_json_member(object, "fov"), &camera->fov) &&
           clv_json_number(clv_json_member(object, "ortho"), &camera->ortho) &&
           clv_json_number(clv_json_member(object, "near"), &camera->near_distance) &&
           clv_json_number(clv_json_member(object, "far"), &camera->far_distance);
}

static bool read_texture_target(const clv_json *object, clv_camera *camera)
{
    clv_json size = clv_json_member(object, "size");
    if (!clv_json_string(clv_json_member(object, "texture"), &camera->texture))
        return false;
    if (camera->texture && camera->texture[0] == '@')
        camera->texture++; // Written as materials refer to it.
    if (!size.value)
        return true;
    if (!camera->texture)
        return clv_json_warn(&size, CLV_WARN_NO_EFFECT, "has no effect without \"texture\"");
    if (json_array_size(size.value) != 2)
        return clv_json_expected(&size, "[w, h]");
    return clv_json_int(clv_json_item(&size, 0), 1, INT_MAX, &camera->texture_width) &&
           clv_json_int(clv_json_item(&size, 1), 1, INT_MAX, &camera->texture_height) &&
           clv_json_check(&size, clv_image_check_size(camera->texture_width, camera->texture_height,
                                                      size.source->error));
}

static bool read_camera(void *data, const clv_json *object)
{
    static const char *const keys[] = {
        "name",     "eye",      "target", "up",         "fov",     "ortho", "near",    "far",
        "priority", "viewport", "layers", "background", "texture", "size",  "standby", NULL};
    const parent_node *in = data;
    clv_json_reader *reader = in->reader;
    clv_camera camera = clv_camera_default();
    if (!clv_json_object(*object, keys) ||
        !clv_json_string(clv_json_member(object, "name"), &camera.name) ||
        !read_lens(object, &camera) || !read_texture_target(object, &camera) ||
        !clv_json_int(clv_json_member(object, "priority"), INT_MIN, INT_MAX, &camera.priority) ||
        !clv_json_numbers(clv_json_member(object, "viewport"), "[x, y, w, h]", 4,
                          camera.viewport) ||
        !clv_json_read_layers(reader, clv_json_member(object, "layers"), &camera.layers) ||
        !clv_json_color(clv_json_member(object, "background"), &camera.background) ||
        !clv_json_bool(clv_json_member(object, "standby"), &camera.standby))
        return false;
    camera.node = in->node;
    camera.has_background = clv_json_has(object, "background");
    if (!camera.texture || !camera.texture[0]) {
        camera.standby |= !reader->load->is_first; // The picture is the first file's.
        reader->has_picture_camera |= !camera.standby;
    }
    return clv_json_check(object,
                          clv_camera_add(reader->scene, &camera, reader->error) != CLV_NONE);
}

bool clv_json_read_viewing(clv_json_reader *reader, const clv_json *object, clv_node_id node)
{
    parent_node in = {reader, node};
    return clv_json_each_item(clv_json_member(object, "lights"), read_light, &in) &&
           clv_json_each_item(clv_json_member(object, "cameras"), read_camera, &in);
}
